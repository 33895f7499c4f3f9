// CUDA source. The lanes of a warp need not move in step, so this sum needs its __syncwarp:
//
//   nvcc warp_sum.cu -o sum
//   rosehip check ./sum trust-the-warp
//   rosehip check ./sum
#include <cstdio>

constexpr int lanes = 32;

__managed__ int total;

__global__ void sum(bool wait)
{
    __shared__ int partial[lanes];
    const int lane = threadIdx.x;
    partial[lane] = lane + 1;
    for (int step = lanes / 2; step > 0; step /= 2) {
        if (wait)
            __syncwarp();
        if (lane < step)
            partial[lane] += partial[lane + step];
    }
    if (lane == 0)
        total = partial[0];
}

int main(int argc, char **)
{
    sum<<<1, lanes>>>(argc < 2);
    const bool ran = cudaGetLastError() == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess;
    const bool right = ran && total == lanes * (lanes + 1) / 2;
    puts(right ? "PASS" : "FAIL");
    return right ? 0 : 1;
}
