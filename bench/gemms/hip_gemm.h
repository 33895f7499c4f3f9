// A tiled half-precision gemm on the MFMA and WMMA builtins.
#ifndef ROSEHIP_BENCH_GEMMS_HIP_GEMM_H
#define ROSEHIP_BENCH_GEMMS_HIP_GEMM_H

#include <hip/hip_runtime.h>

#include "tiling.h"

using Half = _Float16;
template <class T, int count> using Vector = T __attribute__((ext_vector_type(count)));

// A lane has `factors` neighbouring numbers of a line, and its sums in runs of `run` rows.
template <int side_, int depth_, int factors_, int wave_, int run_> struct Shape {
    static constexpr int side = side_, depth = depth_, factors = factors_, wave = wave_, run = run_;
    using Factors = Vector<Half, factors>;
    using Sums = Vector<float, side * side / wave>;
};

#if WMMA == 11
struct Small : Shape<16, 16, 16, 32, 1> {
    __device__ static Sums multiply_add(Factors a, Factors b, Sums c)
    {
        return __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(a, b, c);
    }
};
#elif WMMA == 12
struct Small : Shape<16, 16, 8, 32, 8> {
    __device__ static Sums multiply_add(Factors a, Factors b, Sums c)
    {
        return __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12(a, b, c);
    }
};
#else
struct Small : Shape<16, 16, 4, 64, 4> {
    __device__ static Sums multiply_add(Factors a, Factors b, Sums c)
    {
        return __builtin_amdgcn_mfma_f32_16x16x16f16(a, b, c, 0, 0, 0);
    }
};
struct Large : Shape<32, 8, 4, 64, 4> {
    __device__ static Sums multiply_add(Factors a, Factors b, Sums c)
    {
        return __builtin_amdgcn_mfma_f32_32x32x8f16(a, b, c, 0, 0, 0);
    }
};
#endif

template <class S, class T> __global__ void gemm(const Half *a, const Half *b, float *c)
{
    constexpr int n = T::n, across = T::wave_columns / S::side, down = T::wave_rows / S::side;
    __shared__ alignas(16) Half a_tile[T::tile][T::depth + T::padding];
    __shared__ alignas(16) Half b_tile[T::b_rows][T::b_columns + T::padding];
    int lane = threadIdx.x % S::wave, wave = threadIdx.x / S::wave;
    int line = lane % S::side, group = lane / S::side;
    int top = wave / 2 * T::wave_rows, left = wave % 2 * T::wave_columns;
    a += blockIdx.y * T::tile * n;
    b += blockIdx.x * T::tile * (T::b_by_columns ? n : 1);
    typename S::Sums sums[down][across] = {};
    for (int start = 0; start < n; start += T::depth) {
        stage<T, T::waves * S::wave>(a_tile, a + start);
        stage<T, T::waves * S::wave>(b_tile, b + start * (T::b_by_columns ? 1 : n));
        __syncthreads();
        for (int step = 0; step < T::depth; step += S::depth) {
            int k = step + group * S::factors % S::depth;
            typename S::Factors rows[down], columns[across];
#pragma unroll
            for (int slot = 0; slot < S::factors; slot++) {
#pragma unroll
                for (int i = 0; i < down; i++)
                    rows[i][slot] = a_tile[top + i * S::side + line][k + slot];
#pragma unroll
                for (int j = 0, x = left + line; j < across; j++, x += S::side)
                    columns[j][slot] = T::b_by_columns ? b_tile[x][k + slot] : b_tile[k + slot][x];
            }
#pragma unroll
            for (int i = 0; i < down * across; i++) {
                auto &sum = sums[i / across][i % across];
                sum = S::multiply_add(rows[i / across], columns[i % across], sum);
            }
        }
        __syncthreads();
    }
    c += (blockIdx.y * T::tile + top) * n + blockIdx.x * T::tile + left + line;
#pragma unroll
    for (int i = 0; i < down * across; i++)
#pragma unroll
        for (int slot = 0; slot < S::side * S::side / S::wave; slot++) {
            int row = (slot / S::run * (S::wave / S::side) + group) * S::run + slot % S::run;
            c[(i / across * S::side + row) * n + i % across * S::side] =
                sums[i / across][i % across][slot];
        }
}

#endif
