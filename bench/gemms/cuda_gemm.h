// The gemm of hip_gemm.h, written with CUDA's wmma. A warp takes the part of a wave.
#ifndef ROSEHIP_BENCH_GEMMS_CUDA_GEMM_H
#define ROSEHIP_BENCH_GEMMS_CUDA_GEMM_H

#include <mma.h>
#include <type_traits>

#include "tiling.h"

using Half = __half;

struct Small {
    static constexpr int side = 16, wave = 32;
};

template <class S, class T> __global__ void gemm(const Half *a, const Half *b, float *c)
{
    using namespace nvcuda::wmma;
    using OrderOfB = std::conditional_t<T::b_by_columns, col_major, row_major>;
    constexpr int n = T::n, side = S::side;
    constexpr int across = T::wave_columns / side, down = T::wave_rows / side;
    constexpr int a_pitch = T::depth + T::padding, b_pitch = T::b_columns + T::padding;
    __shared__ __align__(32) Half a_tile[T::tile][a_pitch];
    __shared__ __align__(32) Half b_tile[T::b_rows][b_pitch];
    int wave = threadIdx.x / S::wave;
    int top = wave / 2 * T::wave_rows, left = wave % 2 * T::wave_columns;
    a += blockIdx.y * T::tile * n;
    b += blockIdx.x * T::tile * (T::b_by_columns ? n : 1);
    fragment<accumulator, side, side, side, float> sums[down][across];
#pragma unroll
    for (int i = 0; i < down * across; i++)
        fill_fragment(sums[i / across][i % across], 0);
    for (int start = 0; start < n; start += T::depth) {
        stage<T, T::waves * S::wave>(a_tile, a + start);
        stage<T, T::waves * S::wave>(b_tile, b + start * (T::b_by_columns ? 1 : n));
        __syncthreads();
#pragma unroll
        for (int k = 0; k < T::depth; k += side) {
            fragment<matrix_a, side, side, side, Half, row_major> rows[down];
            fragment<matrix_b, side, side, side, Half, OrderOfB> columns[across];
#pragma unroll
            for (int i = 0; i < down; i++)
                load_matrix_sync(rows[i], &a_tile[top + i * side][k], a_pitch);
#pragma unroll
            for (int j = 0, x = left; j < across; j++, x += side)
                load_matrix_sync(columns[j], T::b_by_columns ? &b_tile[x][k] : &b_tile[k][x],
                                 b_pitch);
#pragma unroll
            for (int i = 0; i < down * across; i++) {
                auto &sum = sums[i / across][i % across];
                mma_sync(sum, rows[i / across], columns[i % across], sum);
            }
        }
        __syncthreads();
    }
    c += (blockIdx.y * T::tile + top) * n + blockIdx.x * T::tile + left;
#pragma unroll
    for (int i = 0; i < down * across; i++)
        store_matrix_sync(c + i / across * side * n + i % across * side,
                          sums[i / across][i % across], n, mem_row_major);
}

#endif
