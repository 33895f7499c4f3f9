// Kernels whose emitted code is checked by emitted_code.sh.
#include <hip/hip_runtime.h>

#define KERNEL extern "C" __global__ void

KERNEL guarded(float *out, const float *in, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = 2 * in[i];
}

KERNEL tiles(float *out, const float *in, int width)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    out[y * width + x] = in[y * width + x] + in[y];
}

KERNEL records(float4 *out, const float4 *in)
{
    float4 value = in[threadIdx.x];
    out[threadIdx.x] = make_float4(value.y, value.z + 1, value.w, value.x);
}

__constant__ int table[24];
KERNEL small_table(int *data)
{
    data[threadIdx.x] = table[data[threadIdx.x] % 24];
}

KERNEL local_array(int *data, int n)
{
    int kept[300];
    for (int i = 0; i < n; i++)
        kept[i] = data[i * blockDim.x + threadIdx.x];
    data[threadIdx.x] = kept[n / 2];
}

KERNEL one_atomic(int *total, const int *in)
{
    atomicAdd_system(total, in[threadIdx.x]);
}

KERNEL histogram(int *bins, const int *in)
{
    atomicAdd(&bins[in[threadIdx.x]], 1);
}

KERNEL reduction(int *data, int staying)
{
    __shared__ int sums[256];
    if ((int)threadIdx.x >= staying)
        return;
    sums[threadIdx.x] = data[threadIdx.x];
    for (unsigned reach = blockDim.x / 2; reach; reach /= 2) {
        __syncthreads();
        if (threadIdx.x < reach)
            sums[threadIdx.x] += sums[threadIdx.x + reach];
    }
    data[threadIdx.x] = sums[0];
}

KERNEL indirect(float *out, const float *in, const int *where)
{
    out[threadIdx.x] = in[where[threadIdx.x]]; // GATHER
}

KERNEL waiting(volatile int *flag)
{
    while (!*flag) {
    }
}

KERNEL halves(_Float16 *x, const double *y)
{
    const _Float16 own = x[threadIdx.x], other = _Float16(y[threadIdx.x]);
    x[threadIdx.x] = __builtin_fmaxf16(__builtin_fmaf16(own, other, own), other);
}
