// HIP, and CUDA under HIP's names.
#ifndef ROSEHIP_BENCH_BACKEND_HIP_H
#define ROSEHIP_BENCH_BACKEND_HIP_H

#ifdef BACKEND_CUDA
#include <cuda_runtime.h>
#define hipMalloc cudaMalloc
#define hipMemcpy cudaMemcpy
#define hipMemcpyHostToDevice cudaMemcpyHostToDevice
#define hipMemcpyDeviceToHost cudaMemcpyDeviceToHost
#define hipGetLastError cudaGetLastError
#define hipDeviceSynchronize cudaDeviceSynchronize
#define __shfl_down(value, delta) __shfl_down_sync(0xffffffff, value, delta)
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
