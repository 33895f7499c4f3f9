// Reads of textures among wave operations and barriers, where a kernel has a second body for
// objects that the texture units serve. It must hold on every back end.
#include "../memory/support.h"

#include <hip/hip_runtime.h>

namespace
{

constexpr int kThreads = 128, kTexels = 2 * kThreads;

struct Pair {
    hipTextureObject_t first, second;
};

__constant__ hipTextureObject_t in_constant;

__device__ __noinline__ int fetch_apart(hipTextureObject_t texture, int x)
{
    return tex1Dfetch<int>(texture, x);
}

// `pair.second` is null unless `has_second`.
__global__ void mix(Pair pair, bool has_second, int *out)
{
    __shared__ int passed[kThreads];
    const int t = int(threadIdx.x);
    int value = tex1Dfetch<int>(pair.first, t);
    if (has_second && t % 3 == 0)
        value += tex1Dfetch<int>(pair.second, t);
    passed[t] = __shfl_xor(value, warpSize - 1);
    __syncthreads();
    out[t] = passed[kThreads - 1 - t] + fetch_apart(t % 2 ? pair.first : in_constant, t) +
             tex1Dfetch<int>(in_constant, 0);
}

hipTextureObject_t texture_at(int *memory)
{
    hipResourceDesc resource = {};
    resource.resType = hipResourceTypeLinear;
    resource.res.linear = {memory, hipCreateChannelDesc<int>(), kThreads * sizeof(int)};
    const hipTextureDesc sampling = {};
    hipTextureObject_t texture;
    CHECK_HIP(hipCreateTextureObject(&texture, &resource, &sampling, nullptr));
    return texture;
}

} // namespace

int main()
{
    // The units take memory that is aligned to 512 bytes, so they serve only one of the textures.
    constexpr int kUnitAlignment = 512, kShift = kUnitAlignment / 2 / sizeof(int);
    int *memory, *out, wave;
    CHECK_HIP(hipDeviceGetAttribute(&wave, hipDeviceAttributeWarpSize, 0));
    CHECK_HIP(hipMallocManaged(&memory, kTexels * sizeof(int) + kUnitAlignment));
    CHECK_HIP(hipMallocManaged(&out, kThreads * sizeof(int)));
    memory += -uintptr_t(memory) % kUnitAlignment / sizeof(int);
    for (int i = 0; i < kTexels; i++)
        memory[i] = i * i + 1;
    const int *texels[] = {memory, memory + kShift};
    const hipTextureObject_t textures[] = {texture_at(memory), texture_at(memory + kShift),
                                           nullptr};

    for (int round = 0; round < 12; round++) {
        const int first = round % 2, constant = round / 2 % 2, second = round / 4;
        const bool has_second = textures[second] != nullptr;
        CHECK_HIP(hipMemcpyToSymbol(in_constant, &textures[constant], sizeof in_constant));
        mix<<<1, kThreads>>>(Pair{textures[first], textures[second]}, has_second, out);
        CHECK_HIP(hipDeviceSynchronize());
        for (int t = 0; t < kThreads; t++) {
            const int from = (kThreads - 1 - t) ^ (wave - 1);
            const int added = has_second && from % 3 == 0 ? texels[second][from] : 0;
            CHECK_EQ(out[t], texels[first][from] + added + texels[t % 2 ? first : constant][t] +
                                 texels[constant][0]);
        }
    }
    return check_status();
}
