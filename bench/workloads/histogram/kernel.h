// Counts bytes with atomics: first into the block's shared bins, then into the global ones.
__global__ void histogram(GLOBAL unsigned *bins, GLOBAL const unsigned char *in, int n)
{
    __shared__ unsigned counts[256];
    int t = threadIdx.x;
    counts[t] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&counts[in[i]], 1u);
    __syncthreads();
    atomicAdd(&bins[t], counts[t]);
}
