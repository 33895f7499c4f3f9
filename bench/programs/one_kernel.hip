// The least program with a kernel, for the times to build and to start.
#include <hip/hip_runtime.h>

__global__ void vote(int *out)
{
    out[threadIdx.x] = __any(threadIdx.x == 77);
}

int main()
{
    int *out, first;
    if (hipMalloc(&out, 4096) != hipSuccess)
        return 1;
    vote<<<1, 1024>>>(out);
    return hipMemcpy(&first, out, sizeof first, hipMemcpyDeviceToHost) != hipSuccess || first != 0;
}
