// A gemm as CUDA programmers tune it by hand: cp.async fills three stages of swizzled tiles ahead
// of their use, ldmatrix reads them, and mma.sync multiplies.
#ifndef ROSEHIP_BENCH_GEMMS_PTX_GEMM_H
#define ROSEHIP_BENCH_GEMMS_PTX_GEMM_H

#include "cuda_gemm.h"

constexpr int stages = 3, chunk = 8; // halves in 16 bytes

// Where a chunk lies in a tile whose rows have `chunks`, so that 8 rows keep to different banks.
template <int chunks> __device__ unsigned swizzled(unsigned row, unsigned column)
{
    constexpr int rows_in_bank_line = chunks < 8 ? 8 / chunks : 1, kept = chunks < 8 ? chunks : 8;
    return (row * chunks + (column ^ row / rows_in_bank_line % kept)) * chunk * sizeof(Half);
}

template <int rows, int chunks, int threads, int n>
__device__ void start_copy(unsigned tile, const Half *from)
{
#pragma unroll
    for (int first = 0; first < rows * chunks; first += threads) {
        unsigned row = (first + threadIdx.x) / chunks, column = threadIdx.x % chunks;
        asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16;" ::"r"(
                         tile + swizzled<chunks>(row, column)),
                     "l"(from + row * n + column * chunk));
    }
}

template <bool transposed> __device__ void load_squares(unsigned (&to)[4], unsigned address)
{
    if (transposed)
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
                     : "r"(address));
    else
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
                     : "r"(address));
}

__device__ inline void multiply(float (&sums)[4], const unsigned *a, const unsigned *b)
{
    asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, "
                 "{%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                 : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
}

template <class T>
__global__ __launch_bounds__(T::waves * 32) void pipelined_gemm(const Half *a, const Half *b,
                                                                float *c)
{
    constexpr int n = T::n, threads = T::waves * 32, steps = n / T::depth;
    constexpr int down = T::wave_rows / 16, across = T::wave_columns / 8;
    constexpr int a_chunks = T::depth / chunk, b_chunks = T::b_columns / chunk;
    constexpr unsigned tile_bytes = T::tile * T::depth * sizeof(Half);
    __shared__ __align__(128) char tiles[stages * 2 * tile_bytes];
    const unsigned base = unsigned(__cvta_generic_to_shared(tiles));
    const unsigned lane = threadIdx.x % 32, wave = threadIdx.x / 32;
    const unsigned top = wave / 2 * T::wave_rows, left = wave % 2 * T::wave_columns;
    a += blockIdx.y * T::tile * n;
    b += blockIdx.x * T::tile * (T::b_by_columns ? n : 1);
    auto start_step = [&](int step) {
        const unsigned stage = base + step % stages * 2 * tile_bytes;
        if (step < steps) {
            start_copy<T::tile, a_chunks, threads, n>(stage, a + step * T::depth);
            start_copy<T::b_rows, b_chunks, threads, n>(
                stage + tile_bytes, b + step * T::depth * (T::b_by_columns ? 1 : n));
        }
        asm volatile("cp.async.commit_group;");
    };
    float sums[down][across][4] = {};
    for (int step = 0; step < stages - 1; step++)
        start_step(step);
    for (int step = 0; step < steps; step++) {
        asm volatile("cp.async.wait_group %0;" ::"n"(stages - 2) : "memory");
        __syncthreads();
        start_step(step + stages - 1);
        const unsigned a_tile = base + step % stages * 2 * tile_bytes, b_tile = a_tile + tile_bytes;
#pragma unroll
        for (int k = 0; k < T::depth; k += 16) {
            unsigned rows[down][4], columns[across / 2][4];
#pragma unroll
            for (int i = 0; i < down; i++)
                load_squares<false>(rows[i], a_tile + swizzled<a_chunks>(top + i * 16 + lane % 16,
                                                                         k / chunk + lane / 16));
#pragma unroll
            for (int j = 0; j < across / 2; j++) {
                const unsigned x = left + j * 16 + lane / 16 * 8;
                load_squares<!T::b_by_columns>(
                    columns[j],
                    b_tile + (T::b_by_columns
                                  ? swizzled<b_chunks>(x + lane % 8, k / chunk + lane / 8 % 2)
                                  : swizzled<b_chunks>(k + lane % 16, x / chunk)));
            }
#pragma unroll
            for (int i = 0; i < down * across; i++)
                multiply(sums[i / across][i % across], rows[i / across],
                         &columns[i % across / 2][i % 2 * 2]);
        }
    }
    c += (blockIdx.y * T::tile + top + lane / 4) * n + blockIdx.x * T::tile + left + lane % 4 * 2;
#pragma unroll
    for (int i = 0; i < down * across * 2; i++) {
        const float *pair = &sums[i / 2 / across][i / 2 % across][i % 2 * 2];
        *reinterpret_cast<float2 *>(c + (i / 2 / across * 16 + i % 2 * 8) * n +
                                    i / 2 % across * 8) = {pair[0], pair[1]};
    }
}

#endif
