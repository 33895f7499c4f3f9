// With callee.hip, one program of -fgpu-rdc objects, or one code object linked by hiprtc.
#include <hip/hip_runtime.h>

extern __device__ int base;
__device__ int lanes_times(int factor);

extern "C" __global__ void compute(int *out)
{
    *out = base + lanes_times(10);
}

int main()
{
    int *out;
    if (hipHostMalloc(&out, sizeof *out) != hipSuccess)
        return 1;
    compute<<<1, 1>>>(out);
    return hipDeviceSynchronize() != hipSuccess || printf("%d\n", *out) < 0;
}
