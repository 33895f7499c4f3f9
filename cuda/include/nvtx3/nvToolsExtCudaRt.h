/* Names for the runtime API's objects. The timeline does not show them. */
#ifndef ROSEHIP_CUDA_NVTOOLSEXTCUDART_H
#define ROSEHIP_CUDA_NVTOOLSEXTCUDART_H

#include "../driver_types.h"
#include "nvToolsExt.h"

__NVTX_UNSHOWN_NAME(CudaDevice, int)
__NVTX_UNSHOWN_NAME(CudaStream, cudaStream_t)
__NVTX_UNSHOWN_NAME(CudaEvent, cudaEvent_t)

#define nvtxNameCudaDevice __NVTX_WIDTH(nvtxNameCudaDevice)
#define nvtxNameCudaStream __NVTX_WIDTH(nvtxNameCudaStream)
#define nvtxNameCudaEvent __NVTX_WIDTH(nvtxNameCudaEvent)

#endif
