// HIP, and CUDA under HIP's names.
#ifndef ROSEHIP_BENCH_BACKEND_HIP_H
#define ROSEHIP_BENCH_BACKEND_HIP_H

#ifdef BACKEND_CUDA
#include <cuda_runtime.h>
#define hipDeviceSynchronize cudaDeviceSynchronize
#define hipGetLastError cudaGetLastError
#define hipMalloc cudaMalloc
#define hipMemcpy cudaMemcpy
#define hipMemcpyDeviceToHost cudaMemcpyDeviceToHost
#define hipMemcpyHostToDevice cudaMemcpyHostToDevice
#define hipMemcpyToSymbol cudaMemcpyToSymbol
#define __shfl_down(value, delta) __shfl_down_sync(0xffffffff, value, delta)

#define hipGraph_t cudaGraph_t
#define hipGraphExec_t cudaGraphExec_t
#define hipGraphInstantiateWithFlags cudaGraphInstantiateWithFlags
#define hipGraphLaunch cudaGraphLaunch
#define hipStream_t cudaStream_t
#define hipStreamBeginCapture cudaStreamBeginCapture
#define hipStreamCaptureModeGlobal cudaStreamCaptureModeGlobal
#define hipStreamCreate cudaStreamCreate
#define hipStreamEndCapture cudaStreamEndCapture

#define hipArray_t cudaArray_t
#define hipAddressModeClamp cudaAddressModeClamp
#define hipChannelFormatDesc cudaChannelFormatDesc
#define hipCreateChannelDesc cudaCreateChannelDesc
#define hipCreateTextureObject cudaCreateTextureObject
#define hipFilterModeLinear cudaFilterModeLinear
#define hipMallocArray cudaMallocArray
#define hipMemcpy2DToArray cudaMemcpy2DToArray
#define hipReadModeElementType cudaReadModeElementType
#define hipResourceDesc cudaResourceDesc
#define hipResourceTypeArray cudaResourceTypeArray
#define hipTextureDesc cudaTextureDesc
#define hipTextureObject_t cudaTextureObject_t
#else
#include <hip/hip_runtime.h>
#endif

#include "timing.h"

#define GLOBAL // where OpenCL C needs __global
#include "kernel.h"

#define KERNEL(name, grid, block, ...) [&] { name<<<dim3(grid), dim3(block)>>>(__VA_ARGS__); }

inline void synchronize()
{
    CHECK_CALL(hipGetLastError());
    CHECK_CALL(hipDeviceSynchronize());
}

inline void *allocate(size_t bytes)
{
    void *device;
    CHECK_CALL(hipMalloc(&device, bytes));
    return device;
}

inline void upload(void *device, const void *host, size_t bytes)
{
    CHECK_CALL(hipMemcpy(device, host, bytes, hipMemcpyHostToDevice));
    synchronize(); // the copy may return before its last part has arrived
}

inline void download(void *host, void *device, size_t bytes)
{
    CHECK_CALL(hipMemcpy(host, device, bytes, hipMemcpyDeviceToHost));
}

#endif
