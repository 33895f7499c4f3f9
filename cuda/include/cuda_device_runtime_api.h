/* What kernels may call of the runtime API. They cannot launch kernels. */
#ifndef ROSEHIP_CUDA_CUDA_DEVICE_RUNTIME_API_H
#define ROSEHIP_CUDA_CUDA_DEVICE_RUNTIME_API_H

#include "cuda_runtime_api.h"

#if defined(__clang__) && defined(__CUDA__)
/* A kernel starts only when the one before it has ended, so neither has anything to do. */
static __device__ __forceinline__ void cudaGridDependencySynchronize(void) {}
static __device__ __forceinline__ void cudaTriggerProgrammaticLaunchCompletion(void) {}
#endif

#endif
