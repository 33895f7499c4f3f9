#include "harness.h"

void workload()
{
    const int side = scaled(128, 4096);
    const size_t row = side * sizeof(float);
    auto in = random_floats(side * side, 0, 1), out = poisoned<float>(side * side);
    const hipChannelFormatDesc format = hipCreateChannelDesc<float>();
    hipResourceDesc resource = {};
    resource.resType = hipResourceTypeArray;
    hipArray_t &array = resource.res.array.array;
    CHECK_CALL(hipMallocArray(&array, &format, side, side));
    CHECK_CALL(
        hipMemcpy2DToArray(array, 0, 0, in.host.data(), row, row, side, hipMemcpyHostToDevice));
    hipTextureDesc sampling = {};
    sampling.addressMode[0] = sampling.addressMode[1] = hipAddressModeClamp;
    sampling.filterMode = hipFilterModeLinear;
    hipTextureObject_t image;
    CHECK_CALL(hipCreateTextureObject(&image, &resource, &sampling, nullptr));

    const dim3 block(16, 16), grid(side / 16, side / 16);
    measure(KERNEL(blur, grid, block, out.device, image, side), out);
    const auto texel = [&](int x, int y) {
        return in[std::clamp(y, 0, side - 1) * side + std::clamp(x, 0, side - 1)];
    };
    verify(out, [&](int i) {
        const int column = i % side, line = i / side;
        double sum = 0;
        for (int step = 0; step < kSamples; step++) {
            const double x = column + step * double(kStepX) - 0.5;
            const double y = line + step * double(kStepY) - 0.5;
            const int left = int(std::floor(x)), top = int(std::floor(y));
            const auto across = [&](int at) {
                return (left + 1 - x) * texel(left, at) + (x - left) * texel(left + 1, at);
            };
            sum += (top + 1 - y) * across(top) + (y - top) * across(top + 1);
        }
        return near(out[i], sum, 1e-5);
    });
}
