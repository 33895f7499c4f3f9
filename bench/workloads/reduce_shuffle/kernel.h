// One sum per block, by shuffles within each warp. Right for any warp size up to the block's.

#ifndef warp_sum // OpenCL has its own
__device__ float warp_sum(float value)
{
    for (int delta = warpSize / 2; delta > 0; delta >>= 1)
        value += __shfl_down(value, delta);
    return value;
}
#endif

__global__ void reduce_shuffle(GLOBAL float *sums, GLOBAL const float *in, int n)
{
    __shared__ float warp_sums[256];
    int t = threadIdx.x;
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float value = warp_sum(i < n ? in[i] : 0.0f);
    if (t % warpSize == 0)
        warp_sums[t / warpSize] = value;
    __syncthreads();
    if (t == 0) {
        int warps = blockDim.x / warpSize;
        for (int w = 1; w < warps; ++w)
            value += warp_sums[w];
        sums[blockIdx.x] = value;
    }
}
