// What memory calls cost as allocations pile up, and transfers and textures beside plain code.
//
//   build/bin/hipcc bench/memory.hip -o memory && ./memory
#include "../tests/support/check.h"
#include "timing.h"

#include <hip/hip_runtime.h>

#include <vector>

constexpr int kCalls = 20000, kEdge = 512;

template <class Call> static double per_call(Call call)
{
    return best_time([&] {
               for (int i = 0; i < kCalls; i++)
                   call(i);
           }) /
           kCalls;
}

static void calls_among(std::vector<void *> &live, size_t count)
{
    while (live.size() < count) {
        live.push_back(nullptr);
        CHECK_HIP(hipMalloc(&live.back(), size_t(64) << live.size() % 8));
    }
    void *memory;
    double allocation = per_call([&](int) {
        CHECK_HIP(hipMalloc(&memory, 1000));
        CHECK_HIP(hipFree(memory));
    });
    double ordered = per_call([&](int) {
        CHECK_HIP(hipMallocAsync(&memory, 1000, nullptr));
        CHECK_HIP(hipFreeAsync(memory, nullptr));
    });
    double copy = per_call([&](int i) {
        CHECK_HIP(
            hipMemcpy(live[size_t(i) % 64 * (count / 64)], &i, sizeof i, hipMemcpyHostToDevice));
    });
    printf("%7zu live: malloc and free %.0f ns, stream-ordered %.0f ns, 4-byte copy %.0f ns\n",
           count, allocation, ordered, copy);
}

static void transfers()
{
    const size_t size = size_t(256) << 20;
    std::vector<char> from(size, 1), to(size, 2);
    void *device;
    CHECK_HIP(hipMalloc(&device, size));
    double plain_copy = best_time([&] { memcpy(to.data(), from.data(), size); });
    double copy =
        best_time([&] { CHECK_HIP(hipMemcpy(device, from.data(), size, hipMemcpyHostToDevice)); });
    double plain_fill = best_time([&] { memset(to.data(), 3, size); });
    double fill = best_time([&] {
        CHECK_HIP(hipMemset(device, 3, size));
        CHECK_HIP(hipDeviceSynchronize());
    });
    CHECK_HIP(hipMemcpy(from.data(), device, size, hipMemcpyDeviceToHost));
    CHECK(from == to);
    printf("256 MiB: hipMemcpy %.1f GB/s (memcpy %.1f), hipMemset %.1f GB/s (memset %.1f)\n",
           size / copy, size / plain_copy, size / fill, size / plain_fill);
    CHECK_HIP(hipFree(device));
}

enum class Read { pointer, fetch, sample };

template <Read How> __global__ void read(const float *in, hipTextureObject_t texture, float *out)
{
    int x = int(blockIdx.x * blockDim.x + threadIdx.x),
        y = int(blockIdx.y * blockDim.y + threadIdx.y);
    int i = y * kEdge + x;
    if (How == Read::sample)
        out[i] = tex2D<float>(texture, float(x) + 0.3F, float(y) + 0.7F);
    else
        out[i] = How == Read::fetch ? tex1Dfetch<float>(texture, i) : in[i];
}

template <Read How> static double per_read(float *in, hipTextureFilterMode filter)
{
    const size_t row = kEdge * sizeof(float);
    hipResourceDesc resource = {};
    resource.resType = How == Read::sample ? hipResourceTypePitch2D : hipResourceTypeLinear;
    if (How == Read::sample)
        resource.res.pitch2D = {in, hipCreateChannelDesc<float>(), kEdge, kEdge, row};
    else
        resource.res.linear = {in, hipCreateChannelDesc<float>(), kEdge * row};
    hipTextureDesc sampling = {};
    sampling.filterMode = filter;
    hipTextureObject_t texture;
    CHECK_HIP(hipCreateTextureObject(&texture, &resource, &sampling, nullptr));
    double time = best_time([&] {
        read<How><<<dim3(kEdge / 32, kEdge / 8), dim3(32, 8)>>>(in, texture, in + kEdge * kEdge);
        CHECK_HIP(hipDeviceSynchronize());
    });
    CHECK_HIP(hipDestroyTextureObject(texture));
    return time / (kEdge * kEdge);
}

int main()
{
    transfers();
    float *image;
    CHECK_HIP(hipMalloc(&image, 2 * sizeof(float) * kEdge * kEdge));
    CHECK_HIP(hipMemset(image, 0, sizeof(float) * kEdge * kEdge));
    printf("a float: pointer %.2f ns, tex1Dfetch %.2f ns, tex2D point %.2f ns, linear %.2f ns\n",
           per_read<Read::pointer>(image, hipFilterModePoint),
           per_read<Read::fetch>(image, hipFilterModePoint),
           per_read<Read::sample>(image, hipFilterModePoint),
           per_read<Read::sample>(image, hipFilterModeLinear));
    std::vector<void *> live;
    calls_among(live, 10000);
    calls_among(live, 100000);
    return check_status();
}
