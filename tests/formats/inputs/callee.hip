// What caller.hip lacks.
#include <hip/hip_runtime.h>

__device__ int base = 1000;

__device__ int lanes_times(int factor)
{
    return warpSize * factor;
}
