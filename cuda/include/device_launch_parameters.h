/* The built-in variables. Other compilers get their declarations, so that they can read device
 * functions in a shared header. */
#ifndef ROSEHIP_CUDA_DEVICE_LAUNCH_PARAMETERS_H
#define ROSEHIP_CUDA_DEVICE_LAUNCH_PARAMETERS_H

#include "vector_types.h"

#if defined(__clang__) && defined(__CUDA__)
#include "detail/ids.h"
#else
extern const uint3 threadIdx, blockIdx;
extern const dim3 blockDim, gridDim;
extern const int warpSize;
#endif

#endif
