/* What nvcc's language has and Clang's lacks. The driver's dialect.c rewrites the rest. */
#ifndef ROSEHIP_CUDA_DETAIL_DIALECT_H
#define ROSEHIP_CUDA_DETAIL_DIALECT_H

#include "../driver_types.h"

/* nvcc puts a stand-in for such a lambda into host code, and libraries test for that. Here each
 * lambda is itself on both sides. */
#define __nv_is_extended_device_lambda_closure_type(...) false
#define __nv_is_extended_host_device_lambda_closure_type(...) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false

/* With relocatable device code, Clang takes these for the halves of a launch in any function that
 * the device might call. It is an error, in the words of their symbol, if a kernel reaches one. */
#ifdef __CUDACC_RDC__
#define __ROSEHIP_NO_LAUNCH                                                                        \
    __asm__("rosehip.refused: a kernel launch in device code: "                                    \
            "Rosehip does not support dynamic parallelism")
extern "C" __device__ void *cudaGetParameterBuffer(size_t alignment,
                                                   size_t size) __ROSEHIP_NO_LAUNCH;
extern "C" __device__ cudaError_t cudaLaunchDevice(void *kernel, void *parameters, dim3 grid,
                                                   dim3 block, unsigned int sharedBytes = 0,
                                                   cudaStream_t stream = 0) __ROSEHIP_NO_LAUNCH;
#undef __ROSEHIP_NO_LAUNCH
#endif

#endif
