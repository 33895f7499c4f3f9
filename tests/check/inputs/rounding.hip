// Prints sums of products, in the forms where the checks come between a product and its sum.
#include <hip/hip_runtime.h>

#include <cstdio>

constexpr int THREADS = 128, FORMS = 12, STEPS = 9;

#define CROSS(p, q) ((p)[0] * (q)[1] - (p)[1] * (q)[0])

__device__ float scaled(float x, float by)
{
    return x * by;
}

__global__ void sums(float *__restrict__ out, const float *__restrict__ in, float factor)
{
    __shared__ float tile[THREADS];
    const int t = int(threadIdx.x);
    const float *a = in + t, *b = in + 2 * THREADS - t;
    float *own = out + FORMS * t;
    tile[t] = a[0];
    __syncthreads();
    own[0] = a[0] * b[0] + a[1];
    own[1] = a[1] * b[1] + a[2] * b[2];
    own[2] = a[3] * 3.14F - b[3] * 1.59F;
    own[3] = CROSS(a + 4, b + 4);
    own[4] = a[6] * b[6] + a[7]; // the same product twice, once its loads are merged
    own[5] = a[6] * b[6] - b[7];
    own[6] = (a[8] + 0.3F) * 0.7F + b[8];
    own[7] = scaled(a[9], factor) + tile[THREADS - 1 - t];
    own[8] = -(a[10] * b[10]) + (t % 3 ? a[11] * 0.9F : 0.1F);
    float moving = 0, steady = 0, both = 0;
    for (int i = 0; i < STEPS + t % 2; i++) {
        moving += a[i] * tile[i];
        steady += a[12] * factor; // leaves the loop, once its load has
        both = both * 0.37F + b[i] * 1.1F;
    }
    own[9] = moving;
    own[10] = steady;
    own[11] = both;
}

int main()
{
    float *in, *out;
    if (hipMallocManaged(&in, 3 * THREADS * sizeof(float)) != hipSuccess ||
        hipMallocManaged(&out, FORMS * THREADS * sizeof(float)) != hipSuccess)
        return 1;
    for (int i = 0; i < 3 * THREADS; i++)
        in[i] = float(i * 7919 % 1009) / 313 - 1.5F;
    sums<<<1, THREADS>>>(out, in, 1.2345F);
    if (hipDeviceSynchronize() != hipSuccess)
        return 1;
    for (int i = 0; i < FORMS * THREADS; i++)
        printf("form %d: %a\n", i % FORMS, out[i]);
}
