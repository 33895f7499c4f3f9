// cp.async, ldmatrix and wmma.
#include "scenario.h"

#include <cuda_pipeline.h>
#include <mma.h>

namespace wmma = nvcuda::wmma;

// ---- Two stages are copied, and then the first is read

enum order { wait_then_barrier, barrier_then_wait, barriers_around_wait };

__global__ void stage(const int *in, int *out, unsigned pending, order how, unsigned distance)
{
    __shared__ int stages[2][64];
    for (int i = 0; i < 2; i++) {
        __pipeline_memcpy_async(&stages[i][threadIdx.x], in + threadIdx.x, 4); // waits_too_little
        __pipeline_commit();
    }
    if (how != wait_then_barrier)
        __syncthreads();
    __pipeline_wait_prior(pending);
    if (how != barrier_then_wait)
        __syncthreads();
    out[64 * blockIdx.x + threadIdx.x] = stages[0][threadIdx.x ^ distance]; // waits_too_little
}

static void stage(unsigned pending, order how, unsigned distance)
{
    stage<<<3, 64>>>(zeroed<int>(64), zeroed<int>(3 * 64), pending, how, distance);
}

// clang-format off
SCENARIO(waits_enough, "nothing")
{ stage(1, wait_then_barrier, 33); stage(1, barriers_around_wait, 33); stage(0, barrier_then_wait, 0); }
SCENARIO(waits_too_little, "race")
{ stage(2, wait_then_barrier, 0); }
SCENARIO(no_barrier_after_wait, "race")
{ stage(0, barrier_then_wait, 1); }
// clang-format on

// ---- A product of which only `rows` rows are wanted

__global__ void product(float *out, unsigned written, unsigned rows, unsigned stride)
{
    __shared__ __align__(32) half factors[2][16 * 16];
    __shared__ __align__(32) float sums[16 * 16];
    for (unsigned i = threadIdx.x; i < 16 * 16; i += 32) {
        factors[1][i] = 2;
        if (i < 16 * written)
            factors[0][i] = 1;
    }
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> b;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> c;
    wmma::fill_fragment(c, 0);
    wmma::load_matrix_sync(a, factors[0], 16);     // unwritten_row
    wmma::load_matrix_sync(b, factors[1], stride); // long_stride
    wmma::mma_sync(c, a, b, c);
    wmma::store_matrix_sync(sums, c, 16, wmma::mem_row_major);
    for (unsigned i = threadIdx.x; i < 16 * rows; i += 32)
        out[i] = sums[i];
}

// clang-format off
SCENARIO(unused_padding, "nothing")
{ float *out = zeroed<float>(256); product<<<1, 32>>>(out, 11, 11, 16); EXPECT(fetch(out + 170) == 32); }
SCENARIO(unwritten_row, "uninitialized")
{ product<<<1, 32>>>(zeroed<float>(256), 11, 12, 16); }
SCENARIO(long_stride, "out-of-bounds")
{ product<<<1, 32>>>(zeroed<float>(256), 16, 16, 24); }
// clang-format on

// ---- Each warp loads rows that the other has written

__global__ void load_rows(unsigned *out, bool waits, unsigned first)
{
    __shared__ uint4 rows[64];
    rows[threadIdx.x] = {1, 2, 3, 4}; // rows_of_other_warp
    if (waits)
        __syncthreads();
    const unsigned row = __cvta_generic_to_shared(&rows[first + (threadIdx.x ^ 32)]);
    unsigned x, y;
    asm volatile("ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%0, %1}, [%2];" // rows_of_other_warp
                 : "=r"(x), "=r"(y)
                 : "r"(row));
    out[threadIdx.x] = x + y;
}

// clang-format off
SCENARIO(unused_rows_beyond_end, "nothing")
{ load_rows<<<1, 64>>>(zeroed<unsigned>(64), true, 16); }
SCENARIO(row_beyond_end, "uninitialized")
{ load_rows<<<1, 64>>>(zeroed<unsigned>(64), true, 17); }
SCENARIO(rows_of_other_warp, "race")
{ load_rows<<<1, 64>>>(zeroed<unsigned>(64), false, 0); }
// clang-format on
