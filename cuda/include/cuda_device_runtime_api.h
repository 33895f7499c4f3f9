/* What kernels may call of the runtime API. They cannot launch kernels. */
#ifndef ROSEHIP_CUDA_CUDA_DEVICE_RUNTIME_API_H
#define ROSEHIP_CUDA_CUDA_DEVICE_RUNTIME_API_H

#include "cuda_runtime_api.h"

#if defined(__clang__) && defined(__CUDA__)
/* A kernel starts only when the one before it has ended, so neither has anything to do. */
static __device__ __forceinline__ void cudaGridDependencySynchronize(void) {}
static __device__ __forceinline__ void cudaTriggerProgrammaticLaunchCompletion(void) {}

/* CUB and Thrust name these, and with relocatable device code Clang takes the first two for the
 * halves of a launch in any function that the device might call. The symbol is the error of a build
 * in which a kernel reaches one. */
#define __ROSEHIP_NESTED(what)                                                                     \
    __asm__("rosehip.refused: " what ": Rosehip does not support dynamic parallelism")
extern "C" __device__ void *cudaGetParameterBuffer(size_t alignment, size_t size)
    __ROSEHIP_NESTED("a kernel launch in device code");
extern "C" __device__ cudaError_t cudaLaunchDevice(void *kernel, void *parameters, dim3 grid,
                                                   dim3 block, unsigned int sharedBytes = 0,
                                                   cudaStream_t stream = 0)
    __ROSEHIP_NESTED("a kernel launch in device code");
__device__ cudaError_t __cudaDeviceSynchronizeDeprecationAvoidance(void)
    __ROSEHIP_NESTED("cudaDeviceSynchronize");
#undef __ROSEHIP_NESTED
#endif

#endif
