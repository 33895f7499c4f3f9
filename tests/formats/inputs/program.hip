// A program that leans on each thing that docs/formats.md freezes. The argument `race` or `assert`
// makes it go wrong in that way.
#include "check.h"

#include <hip/hip_cooperative_groups.h>
#include <hip/hip_runtime.h>

#include <cassert>

constexpr int kBlock = 128, kSide = 4;

// Every kernel leaves its results here, so a wrong one is named by its place.
__device__ int results[16];

static void expect(std::initializer_list<int> wanted, const char *kernel)
{
    int got[std::size(results)], place = 0;
    CHECK_HIP(hipGetLastError());
    CHECK_HIP(hipMemcpyFromSymbol(got, results, sizeof got));
    for (const int value : wanted) {
        CHECK_MSG(got[place] == value, "%s: result %d is %d, not %d", kernel, place, got[place],
                  value);
        place++;
    }
}

__global__ void lanes()
{
    extern __shared__ int staged[];
    const int t = threadIdx.y * blockDim.x + threadIdx.x, lane = __lane_id();
    const int row_shift_right = 0x111;
    staged[t] = t;
    __syncthreads();
    const int found[] = {
        int(__popcll(__ballot(lane % 2))),
        __shfl_xor(t, 5),
        __builtin_amdgcn_readfirstlane(lane + 7),
        __builtin_amdgcn_readlane(lane * 2, 9),
        __builtin_amdgcn_ds_permute(4 * ((lane + 1) % warpSize), t),
        __builtin_amdgcn_update_dpp(-1, t, row_shift_right, 0xf, 0xf, false),
        __any(lane == 3) + 2 * __all(lane == 3),
        __syncthreads_count(t < 40),
        staged[kBlock - 1 - t],
        int(gridDim.x * 100 + blockDim.y * 10 + blockIdx.x),
        int(__rosehip_dynamic_shared_size()),
    };
    if (t == 66 && blockIdx.x == 2)
        memcpy(results, found, sizeof found);
}

__global__ void math(float x, double y)
{
    float sine, cosine;
    sincosf(x, &sine, &cosine);
    const double found[] = {expf(x), sine, cosine, rsqrtf(x), __fmaf_rz(x, x, x), log(y), erf(y)};
    for (unsigned i = 0; i < std::size(found); i++)
        results[i] = int(found[i] * 1000);
    asm("v_add3_u32 %0, %1, %1, %1" : "=v"(results[7]) : "v"(int(x)));
}

struct Shape {
    __device__ virtual int corners() const { return 0; }
};
struct Square : Shape {
    __device__ int corners() const override { return 4; }
};
struct Padded {
    char small;
    alignas(16) double large;
};

static __device__ int twice(int x)
{
    return 2 * x;
}
static __device__ int negated(int x)
{
    return -x;
}

__device__ int (*operations[])(int) = {twice, negated};
__device__ int primes[] = {2, 3, 5};
__device__ int *last_prime = &primes[2];
__constant__ int from_host;
__managed__ int on_both = 11;

__global__ void __launch_bounds__(64) variables(char which, Padded padded)
{
    Shape *shape = which ? new Square : new Shape;
    results[0] = operations[which](*last_prime) + operations[!which](100);
    results[1] = shape->corners();
    results[2] = from_host + on_both++;
    results[3] = padded.small + int(padded.large);
    results[4] = printf("%s %d %.1f\n", "printed", which, padded.large);
    results[5] = clock64() > 0 && wall_clock64() > 0;
    free(shape);
}

__global__ void assertion(int count)
{
    assert(count == 0);
}

__global__ void images(hipTextureObject_t texture, hipSurfaceObject_t surface)
{
    float texel = 0;
    if (surface)
        surf2Dread(&texel, surface, 3 * sizeof texel, 2);
    results[0] = int(texel);
    results[1] = int(tex2D<float>(texture, 2, 2));
}

__global__ void groups()
{
    const auto grid = cooperative_groups::this_grid();
    const auto tile =
        cooperative_groups::tiled_partition<8>(cooperative_groups::this_thread_block());
    atomicAdd(&results[15], tile.shfl(int(tile.thread_rank()), 3));
    grid.sync();
    if (grid.thread_rank() == 0)
        results[0] = results[15];
}

__global__ void race()
{
    __shared__ int staged[kBlock];
    staged[threadIdx.x] = 1;
    atomicAdd(results, staged[kBlock - 1 - threadIdx.x]);
}

static void run_variables()
{
    const int thousand = 1000;
    hipFuncAttributes attributes;
    CHECK_HIP(hipMemcpyToSymbol(from_host, &thousand, sizeof thousand));
    variables<<<1, 1>>>(1, {2, 40.5});
    expect({195, 4, 1011, 42, 15, 1}, "variables");
    CHECK_EQ(on_both, 12);
    CHECK_HIP(hipFuncGetAttributes(&attributes, reinterpret_cast<void *>(variables)));
    CHECK_EQ(attributes.maxThreadsPerBlock, 64);
}

static void run_images()
{
    float texels[kSide * kSide];
    for (int i = 0; i < kSide * kSide; i++)
        texels[i] = float(10 * i);
    const size_t row = kSide * sizeof(float);
    const hipChannelFormatDesc format = hipCreateChannelDesc<float>();
    hipResourceDesc resource = {};
    hipArray_t &array = resource.res.array.array;
    CHECK_HIP(hipMallocArray(&array, &format, kSide, kSide, hipArraySurfaceLoadStore));
    CHECK_HIP(hipMemcpy2DToArray(array, 0, 0, texels, row, row, kSide, hipMemcpyHostToDevice));
    hipTextureDesc sampling = {};
    sampling.filterMode = hipFilterModeLinear;
    hipTextureObject_t texture;
    hipSurfaceObject_t surface = nullptr;
    CHECK_HIP(hipCreateTextureObject(&texture, &resource, &sampling, nullptr));
    if (!getenv("ROSEHIP_CHECK")) // the checker takes a surface for a wild pointer
        CHECK_HIP(hipCreateSurfaceObject(&surface, &resource));
    images<<<1, 1>>>(texture, surface);
    expect({surface ? 110 : 0, 75}, "images");
}

int main(int argc, char **argv)
{
    if (argc > 1) {
        if (strcmp(argv[1], "race") == 0)
            race<<<1, kBlock>>>();
        else
            assertion<<<1, 1>>>(argc);
        return hipDeviceSynchronize();
    }
    hipDeviceProp_t device;
    CHECK_HIP(hipGetDeviceProperties(&device, 0));
    lanes<<<3, dim3(kBlock / 4, 4), kBlock * sizeof(int)>>>();
    expect({device.warpSize / 2, 71, 7, 18, 65, 65, 1, 40, 61, 342, 512}, "lanes");
    math<<<1, 1>>>(2, 0.5);
    expect({7389, 909, -416, 707, 6000, -693, 520, 6}, "math");
    run_variables();
    run_images();
    CHECK_HIP(hipLaunchCooperativeKernel(groups, 4, kBlock, nullptr, 0, nullptr));
    expect({4 * kBlock * 3}, "groups");
    printf("waves of %d\n", device.warpSize);
    return check_status();
}
