/* Names for the driver API's objects. The timeline does not show them. */
#ifndef ROSEHIP_CUDA_NVTOOLSEXTCUDA_H
#define ROSEHIP_CUDA_NVTOOLSEXTCUDA_H

#include "../cuda.h"
#include "nvToolsExt.h"

__NVTX_UNSHOWN_NAME(CuDevice, CUdevice)
__NVTX_UNSHOWN_NAME(CuContext, CUcontext)
__NVTX_UNSHOWN_NAME(CuStream, CUstream)
__NVTX_UNSHOWN_NAME(CuEvent, CUevent)

#define nvtxNameCuDevice __NVTX_WIDTH(nvtxNameCuDevice)
#define nvtxNameCuContext __NVTX_WIDTH(nvtxNameCuContext)
#define nvtxNameCuStream __NVTX_WIDTH(nvtxNameCuStream)
#define nvtxNameCuEvent __NVTX_WIDTH(nvtxNameCuEvent)

#endif
