// What the tiled gemms of HIP and CUDA share: the tiles in shared memory, and each wave's part.
#ifndef ROSEHIP_BENCH_GEMMS_TILING_H
#define ROSEHIP_BENCH_GEMMS_TILING_H

// Of matrices of n x n. A block makes `tile` x `tile` sums, and its waves lie in two columns. A is
// stored by rows.
template <int n_, int tile_, int waves_, bool b_by_columns_> struct Tiling {
    static constexpr int n = n_, tile = tile_, waves = waves_, depth = 32, padding = 8;
    static constexpr bool b_by_columns = b_by_columns_;
    static constexpr int b_rows = b_by_columns ? tile : depth;
    static constexpr int b_columns = b_by_columns ? depth : tile;
    static constexpr int wave_rows = tile / (waves / 2), wave_columns = tile / 2;
};

template <class T, int threads, class Half, int rows, int pitch>
__device__ void stage(Half (&to)[rows][pitch], const Half *from)
{
    constexpr int each = sizeof(uint4) / sizeof(Half), chunks = (pitch - T::padding) / each;
#pragma unroll
    for (int i = 0; i < rows * chunks; i += threads) {
        int row = (i + threadIdx.x) / chunks, column = (i + threadIdx.x) % chunks * each;
        *(uint4 *)&to[row][column] = *(const uint4 *)&from[row * T::n + column];
    }
}

#endif
