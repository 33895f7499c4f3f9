// The functions of the device language that touch memory or other lanes.
#include "cuda_check.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <complex>
#include <cstring>

constexpr int blocks = 3, threads = 64, total = blocks * threads;
constexpr unsigned whole_warp = 0xffffffff;

struct Totals {
    int sum, least, swapped;
    unsigned up, down, bits, in_block[blocks];
    unsigned long long wide;
    long long most;
    unsigned short narrow;
    float real, exchanged;
    double precise;
    float2 pair;
    half one_half;
    half2 halves;
    nv_bfloat16 one_bfloat;
    nv_bfloat162 bfloats;
};

__global__ void update(Totals *totals)
{
    const int id = blockIdx.x * threads + threadIdx.x;
    atomicSub_system(&totals->sum, id);
    atomicMin(&totals->least, -id);
    atomicCAS(&totals->swapped, 0, 7);
    atomicInc(&totals->up, 9);
    atomicDec(&totals->down, 9);
    atomicXor(&totals->bits, 1U << id % 31);
    atomicAdd_block(&totals->in_block[blockIdx.x], 2);
    atomicAdd(&totals->wide, 1ULL << 32);
    atomicMax(&totals->most, (long long)id << 40);
    for (unsigned short seen = 0, was; (was = atomicCAS(&totals->narrow, seen, seen + 1)) != seen;)
        seen = was;
    atomicAdd(&totals->real, 0.5F);
    atomicExch(&totals->exchanged, 1.5F);
    atomicAdd(&totals->precise, 0.25);
    atomicAdd(&totals->pair, make_float2(1, 2));
    atomicAdd(&totals->one_half, half(1));
    atomicAdd(&totals->halves, half2(1, -2));
    atomicAdd(&totals->one_bfloat, nv_bfloat16(1));
    atomicAdd(&totals->bfloats, nv_bfloat162(1, -2));
}

static void check_atomics()
{
    Totals *t = managed_array<Totals>(1);
    update<<<blocks, threads>>>(t);
    CHECK_KERNELS();
    CHECK(t->sum == -total * (total - 1) / 2 && t->least == 1 - total && t->swapped == 7);
    CHECK(t->up == total % 10 && t->down == 10 - total % 10 && t->bits == (1U << total % 31) - 1);
    CHECK(t->in_block[blocks - 1] == 2 * threads && t->narrow == total);
    CHECK(t->wide >> 32 == total && t->most >> 40 == total - 1);
    CHECK(t->real == total * 0.5F && t->exchanged == 1.5F && t->precise == total * 0.25);
    CHECK(t->pair.x == total && t->pair.y == 2 * total);
    CHECK(t->one_half == half(total) && t->halves == half2(total, -2 * total));
    CHECK(t->one_bfloat == nv_bfloat16(total) && t->bfloats == nv_bfloat162(total, -2 * total));
}

// Keeps the line of a check that fails in a kernel.
#define EXPECT(...) ((__VA_ARGS__) ? 0 : atomicMax(failed_line, __LINE__))

template <class T> __device__ void shuffle(int *failed_line, T scale)
{
    const int lane = threadIdx.x % warpSize;
    const auto of = [=](int source) { return T(source) * scale; };
    EXPECT(__shfl_sync(whole_warp, of(lane), 11, 8) == of(lane / 8 * 8 + 3));
    EXPECT(__shfl_up_sync(whole_warp, of(lane), 3, 16) == of(lane % 16 < 3 ? lane : lane - 3));
    EXPECT(__shfl_down_sync(whole_warp, of(lane), 5) == of(lane + 5 < warpSize ? lane + 5 : lane));
    EXPECT(__shfl_xor_sync(whole_warp, of(lane), 8, 8) == of(lane & ~8));
}

__global__ void exchange(int *failed_line)
{
    const int lane = threadIdx.x % warpSize;
    shuffle(failed_line, 3U);
    shuffle(failed_line, 0x100000001LL);
    shuffle(failed_line, 0.1);
    shuffle(failed_line, half(0.5F));
    EXPECT(__shfl_xor(nv_bfloat162(lane, -lane), 1) == nv_bfloat162(lane ^ 1, -(lane ^ 1)));
    EXPECT(__ballot(lane < 3) == 7);
    EXPECT(__any(lane == 9) + __all(lane) == 1);
    EXPECT(__uni_sync(whole_warp, threadIdx.x < 32));
    int all_match;
    EXPECT(__match_any_sync(whole_warp, (lane & 16) * 1e100) == 0xffffU << lane / 16 * 16);
    EXPECT(__match_all_sync(whole_warp, 1.5F, &all_match) == whole_warp && all_match);
    EXPECT(__reduce_min_sync(whole_warp, lane - 4) == -4);
    EXPECT(__reduce_min_sync(whole_warp, lane - 4U) == 0);
    EXPECT(__syncthreads_count(lane < 5) == 10);
    EXPECT(__syncthreads_and(threadIdx.x) + 2 * __syncthreads_or(threadIdx.x == 40) == 2);
}

struct alignas(128) Aligned {
    int value;
};

__global__ void use_memory(int *failed_line, float4 *global)
{
    __shared__ int shared[2];
    __stcs(global, make_float4(1, 2, 3, 4));
    __stwt(&global[1].y, 5);
    EXPECT(__ldcg(global).w == 4 && __ldcv(&global[1].y) == 5 && __ldlu(&global->x) == 1);
    EXPECT(__isShared(shared) && !__isGlobal(shared) && __isGlobal(global) && !__isLocal(global));
    EXPECT(__cvta_shared_to_generic(__cvta_generic_to_shared(shared) + sizeof(int)) == shared + 1);

    Aligned *aligned = new Aligned[3];
    int *plain = static_cast<int *>(std::malloc(2 * sizeof(int)));
    memset(plain, 1, 2 * sizeof(int));
    std::memcpy(&aligned[2].value, plain + 1, sizeof(int));
    volatile size_t address = size_t(aligned);
    EXPECT(address % alignof(Aligned) == 0 && aligned[2].value == 0x01010101);
    free(plain);
    delete[] aligned;

    const std::complex<float> z(global->z, global->w);
    EXPECT(std::abs(z * z / z - z) < 1e-5F);
    const long long before = clock64();
    __nanosleep(100);
    EXPECT(clock64() > before);
}

constexpr int width = 4, height = 2;

__global__ void paint(cudaSurfaceObject_t surface)
{
    const int x = threadIdx.x, y = threadIdx.y;
    surf2Dwrite(make_uchar4(x, y, 51, 255), surface, x * sizeof(uchar4), y);
    surf2Dwrite(uchar4(), surface, width * sizeof(uchar4), y, cudaBoundaryModeZero);
}

__global__ void look(int *failed_line, cudaSurfaceObject_t surface, cudaTextureObject_t texture)
{
    EXPECT(surf2Dread<uchar4>(surface, 400, 1, cudaBoundaryModeClamp).x == width - 1);
    EXPECT(surf2Dread<uchar4>(surface, 400, 1, cudaBoundaryModeZero).w == 0);
    bool is_resident = false;
    const uchar4 texel = tex2D<uchar4>(texture, 2.5F, 1.5F, &is_resident);
    EXPECT(texel.x == 2 && texel.y == 1 && texel.z == 51 && texel.w == 255 && is_resident);
    EXPECT(tex2Dgather<uchar4>(texture, 2, 1).y == 2);
}

static void look_at_image(int *failed_line)
{
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<uchar4>();
    cudaResourceDesc resource = {};
    CHECK_CUDA(cudaMallocArray(&resource.res.array.array, &format, width, height,
                               cudaArraySurfaceLoadStore | cudaArrayTextureGather));
    const cudaTextureDesc sampling = {};
    cudaSurfaceObject_t surface;
    cudaTextureObject_t texture;
    CHECK_CUDA(cudaCreateSurfaceObject(&surface, &resource));
    CHECK_CUDA(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
    paint<<<1, dim3(width, height)>>>(surface);
    look<<<1, 1>>>(failed_line, surface, texture);
}

int main()
{
    check_atomics();
    int *failed_lines = managed_array<int>(3);
    exchange<<<1, threads>>>(&failed_lines[0]);
    use_memory<<<1, 1>>>(&failed_lines[1], managed_array<float4>(2));
    look_at_image(&failed_lines[2]);
    CHECK_KERNELS();
    for (int kernel = 0; kernel < 3; kernel++)
        CHECK_EQ(failed_lines[kernel], 0);
    return check_status();
}
