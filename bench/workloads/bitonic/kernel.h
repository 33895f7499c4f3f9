// Sorts each block's keys in shared memory: many barriers, and partners found by exclusive or.
__global__ void bitonic(GLOBAL int *out, GLOBAL const int *in)
{
    __shared__ int keys[256];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + threadIdx.x;
    keys[t] = in[i];
    __syncthreads();
    for (int run = 2; run <= 256; run *= 2) {
        for (int gap = run / 2; gap > 0; gap /= 2) {
            int partner = t ^ gap;
            if (partner > t) {
                int mine = keys[t], other = keys[partner];
                if ((mine > other) == ((t & run) == 0)) {
                    keys[t] = other;
                    keys[partner] = mine;
                }
            }
            __syncthreads();
        }
    }
    out[i] = keys[t];
}
