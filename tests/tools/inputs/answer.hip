// Prints what a kernel makes of VALUE, and the wave size.
#include <hip/hip_runtime.h>

#ifndef VALUE
#define VALUE 42
#endif

__managed__ int results[2];

static __global__ void report()
{
    results[0] = VALUE;
    results[1] = warpSize;
}

int main()
{
    report<<<1, 1>>>();
    if (hipGetLastError() != hipSuccess || hipDeviceSynchronize() != hipSuccess)
        return 1;
    printf("%d %d\n", results[0], results[1]);
}
