// A code object that gives the same result as caller.hip with callee.hip.
#include <hip/hip_runtime.h>

__device__ int base = 1000;

extern "C" __global__ void compute(int *out)
{
    *out = base + 10 * warpSize;
}
