/* What kernels may call of the runtime API. They cannot launch kernels. */
#ifndef ROSEHIP_CUDA_CUDA_DEVICE_RUNTIME_API_H
#define ROSEHIP_CUDA_CUDA_DEVICE_RUNTIME_API_H

#include "cuda_runtime_api.h"

#if defined(__clang__) && defined(__CUDA__)
/* A kernel starts only when the one before it has ended, so neither has anything to do. */
static __device__ __forceinline__ void cudaGridDependencySynchronize(void) {}
static __device__ __forceinline__ void cudaTriggerProgrammaticLaunchCompletion(void) {}

/* CUB and Thrust name these. The symbol is the error of a build in which a kernel reaches one. */
#define __ROSEHIP_NESTED(name)                                                                     \
    __asm__("rosehip.refused: " #name ": Rosehip does not support dynamic parallelism")
__device__ void *cudaGetParameterBuffer(size_t alignment, size_t size)
    __ROSEHIP_NESTED(cudaGetParameterBuffer);
__device__ cudaError_t cudaLaunchDevice(void *kernel, void *parameters, dim3 grid, dim3 block,
                                        unsigned shared_bytes, cudaStream_t stream)
    __ROSEHIP_NESTED(cudaLaunchDevice);
__device__ cudaError_t __cudaDeviceSynchronizeDeprecationAvoidance(void)
    __ROSEHIP_NESTED(cudaDeviceSynchronize);
#undef __ROSEHIP_NESTED
#endif

#endif
