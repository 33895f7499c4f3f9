// Inclusive prefix sums within each block (Hillis and Steele).
__global__ void scan(GLOBAL int *out, GLOBAL const int *in, int n)
{
    __shared__ int sums[256];
    int t = threadIdx.x;
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    sums[t] = i < n ? in[i] : 0;
    __syncthreads();
    for (int offset = 1; offset < 256; offset <<= 1) {
        int before = t >= offset ? sums[t - offset] : 0;
        __syncthreads();
        sums[t] += before;
        __syncthreads();
    }
    if (i < n)
        out[i] = sums[t];
}
