// Bound by memory bandwidth.
__global__ void triad(GLOBAL float *a, GLOBAL const float *b, GLOBAL const float *c, float s, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        a[i] = b[i] + s * c[i];
}
