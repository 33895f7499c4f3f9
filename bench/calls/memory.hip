// Transfers and textures, beside plain code.
#include "timing.h"

#include <hip/hip_runtime.h>

#include <vector>

constexpr int kEdge = 512;
constexpr float kTexel = 3;

static void transfers()
{
    const size_t size = size_t(repeats(256)) << 20;
    std::vector<char> from(size, 1), to(size, 2);
    void *device;
    CHECK_CALL(hipMalloc(&device, size));
    double plain_copy = best_time([&] { memcpy(to.data(), from.data(), size); });
    double copy =
        best_time([&] { CHECK_CALL(hipMemcpy(device, from.data(), size, hipMemcpyHostToDevice)); });
    CHECK_CALL(hipMemcpy(to.data(), device, size, hipMemcpyDeviceToHost));
    CHECK(from == to);
    double plain_fill = best_time([&] { memset(to.data(), 3, size); });
    double fill = best_time([&] {
        CHECK_CALL(hipMemset(device, 3, size));
        CHECK_CALL(hipDeviceSynchronize());
    });
    CHECK_CALL(hipMemcpy(from.data(), device, size, hipMemcpyDeviceToHost));
    CHECK(from == to);
    printf("| `hipMemcpy`, 256 MiB | %.1f GB/s | `memcpy`: %.1f GB/s |\n", size / copy,
           size / plain_copy);
    printf("| `hipMemset`, 256 MiB | %.1f GB/s | `memset`: %.1f GB/s |\n", size / fill,
           size / plain_fill);
    CHECK_CALL(hipFree(device));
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
    CHECK_CALL(hipCreateTextureObject(&texture, &resource, &sampling, nullptr));
    std::vector<float> found(kEdge * kEdge);
    float *out = in + found.size();
    CHECK_CALL(hipMemset(out, 0, kEdge * row));
    double time = best_time([&] {
        read<How><<<dim3(kEdge / 32, kEdge / 8), dim3(32, 8)>>>(in, texture, out);
        CHECK_CALL(hipDeviceSynchronize());
    });
    CHECK_CALL(hipMemcpy(found.data(), out, kEdge * row, hipMemcpyDeviceToHost));
    for (const float texel : found)
        CHECK(std::abs(texel - kTexel) < 1e-5);
    CHECK_CALL(hipDestroyTextureObject(texture));
    return time / (kEdge * kEdge);
}

static void textures()
{
    const std::vector<float> texels(kEdge * kEdge, kTexel);
    const size_t size = texels.size() * sizeof(float);
    float *image;
    CHECK_CALL(hipMalloc(&image, 2 * size));
    CHECK_CALL(hipMemcpy(image, texels.data(), size, hipMemcpyHostToDevice));
    printf("| a float by `tex1Dfetch` | %.2f ns | through a pointer: %.2f ns |\n",
           per_read<Read::fetch>(image, hipFilterModePoint),
           per_read<Read::pointer>(image, hipFilterModePoint));
    printf("| a float by `tex2D`, point | %.2f ns | |\n",
           per_read<Read::sample>(image, hipFilterModePoint));
    printf("| a float by `tex2D`, linear | %.2f ns | |\n",
           per_read<Read::sample>(image, hipFilterModeLinear));
}

int main()
{
    puts("| Work | Rosehip | For comparison |\n|---|--:|---|");
    transfers();
    textures();
}
