// Kernels whose PTX ptx.sh reads.
#include <hip/hip_runtime.h>

#define KERNEL extern "C" __global__ void

KERNEL plain(int *__restrict__ out, const float *__restrict__ in)
{
    __shared__ float tile[256];
    const unsigned t = threadIdx.x;
    tile[t] = t < 200 ? in[t] : 0;
    __syncthreads();
    atomicAdd(out, int(tile[255 - t]));
}

KERNEL uniform_shuffles(float *cells, int rounds)
{
    float sum = cells[threadIdx.x];
#pragma unroll 1
    for (int round = 0; round < rounds; round++)
        sum += __shfl_down(sum, 4) + __shfl_up(sum, 3, 8) + __shfl_xor(sum, 16) + __shfl(sum, 5);
    cells[threadIdx.x] = sum;
}

KERNEL divergent_shuffle(float *cells)
{
    if (cells[threadIdx.x] > 0)
        cells[threadIdx.x] = __shfl_down(cells[threadIdx.x], 1);
}

KERNEL lockstep(int *out)
{
    __shared__ volatile int cells[64];
    cells[threadIdx.x] = *out;
    out[threadIdx.x] = cells[threadIdx.x ^ 1];
}

KERNEL scopes(int *cells)
{
    atomicAdd_system(cells, 1);
    __hip_atomic_fetch_or(cells + 1, 1, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_AGENT);
}

KERNEL wait_on_clock(int *cells, long long ticks)
{
    const long long start = clock64();
    while (clock64() - start < ticks) {
    }
    cells[0] = cells[1];
}

KERNEL __launch_bounds__(128) math(float *cells)
{
    cells[0] = expf(cells[0]) + rsqrtf(cells[1]) * cells[2];
}

KERNEL vectors(float4 *cells, float *words, int rows)
{
    for (int row = 0; row < rows; row++)
        reinterpret_cast<float4 *>(words + 4 * rows * threadIdx.x)[row] = cells[threadIdx.x + row];
}

KERNEL windows(float4 *cells, const float *words)
{
    cells[threadIdx.x] = *reinterpret_cast<const float4 *>(words + threadIdx.x);
}

KERNEL wide(volatile __int128 *cells)
{
    cells[0] = cells[1];
}

KERNEL low_bits(int *word, short *half, char *byte, double x, float y, int z)
{
    *word = __double2loint(x * x);
    *half = short(__float_as_int(y * y));
    *byte = char(z * z);
}

extern "C" __global__ void short_signs(short *values)
{
    values[0] = short(-values[0]);
    values[2] = __builtin_elementwise_abs(values[2]);
}
