/* The part of CUDA's driver API that programs use beside the runtime API. Anything else is an error
 * at build time. */
#ifndef ROSEHIP_CUDA_CUDA_H
#define ROSEHIP_CUDA_CUDA_H

/* Programs test for this name to learn that the API is there. */
#define __cuda_cuda_h__

#define CUDA_VERSION 12040

#include "detail/driver_api_types.h"

#include <stdlib.h>

#define CUDAAPI
#define CUDA_CB

/* The runtime may load NVIDIA's own driver, so these functions have other symbols than that. */
#define __CU_PREFIX "__rosehip_"
#define __CU_SYMBOL(name) __asm__(__CU_PREFIX #name)

__CUDA_BEGIN_API

CUresult cuGetErrorName(CUresult error, const char **name) __CU_SYMBOL(cuGetErrorName);
CUresult cuGetErrorString(CUresult error, const char **text) __CU_SYMBOL(cuGetErrorString);

/* Devices. */
CUresult cuInit(unsigned int flags) __CU_SYMBOL(cuInit);
CUresult cuDriverGetVersion(int *version) __CU_SYMBOL(cuDriverGetVersion);
CUresult cuDeviceGetCount(int *count) __CU_SYMBOL(cuDeviceGetCount);
CUresult cuDeviceGet(CUdevice *device, int ordinal) __CU_SYMBOL(cuDeviceGet);
CUresult cuDeviceGetName(char *name, int size, CUdevice device) __CU_SYMBOL(cuDeviceGetName);
CUresult cuDeviceGetUuid(CUuuid *uuid, CUdevice device) __CU_SYMBOL(cuDeviceGetUuid);
CUresult cuDeviceTotalMem(size_t *bytes, CUdevice device) __CU_SYMBOL(cuDeviceTotalMem);
CUresult cuDeviceGetPCIBusId(char *busId, int size, CUdevice device)
    __CU_SYMBOL(cuDeviceGetPCIBusId);
CUresult cuDeviceGetByPCIBusId(CUdevice *device, const char *busId)
    __CU_SYMBOL(cuDeviceGetByPCIBusId);
CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device)
    __CU_SYMBOL(cuDeviceGetAttribute);
CUresult cuDeviceComputeCapability(int *major, int *minor, CUdevice device)
    __CU_SYMBOL(cuDeviceComputeCapability);
CUresult cuDeviceCanAccessPeer(int *can, CUdevice device, CUdevice peer)
    __CU_SYMBOL(cuDeviceCanAccessPeer);

/* Contexts, each of which is another name for its device. */
CUresult cuCtxCreate(CUcontext *context, unsigned int flags, CUdevice device)
    __CU_SYMBOL(cuCtxCreate);
CUresult cuCtxDestroy(CUcontext context) __CU_SYMBOL(cuCtxDestroy);
CUresult cuCtxPushCurrent(CUcontext context) __CU_SYMBOL(cuCtxPushCurrent);
CUresult cuCtxPopCurrent(CUcontext *context) __CU_SYMBOL(cuCtxPopCurrent);
CUresult cuCtxSetCurrent(CUcontext context) __CU_SYMBOL(cuCtxSetCurrent);
CUresult cuCtxGetCurrent(CUcontext *context) __CU_SYMBOL(cuCtxGetCurrent);
CUresult cuCtxGetDevice(CUdevice *device) __CU_SYMBOL(cuCtxGetDevice);
CUresult cuCtxGetFlags(unsigned int *flags) __CU_SYMBOL(cuCtxGetFlags);
CUresult cuCtxGetApiVersion(CUcontext context, unsigned int *version)
    __CU_SYMBOL(cuCtxGetApiVersion);
CUresult cuCtxSynchronize(void) __CU_SYMBOL(cuCtxSynchronize);
CUresult cuCtxGetLimit(size_t *value, CUlimit limit) __CU_SYMBOL(cuCtxGetLimit);
CUresult cuCtxSetLimit(CUlimit limit, size_t value) __CU_SYMBOL(cuCtxSetLimit);
CUresult cuCtxGetStreamPriorityRange(int *least, int *greatest)
    __CU_SYMBOL(cuCtxGetStreamPriorityRange);
CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned int flags)
    __CU_SYMBOL(cuCtxEnablePeerAccess);
CUresult cuCtxDisablePeerAccess(CUcontext peer) __CU_SYMBOL(cuCtxDisablePeerAccess);
CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device)
    __CU_SYMBOL(cuDevicePrimaryCtxRetain);
CUresult cuDevicePrimaryCtxRelease(CUdevice device) __CU_SYMBOL(cuDevicePrimaryCtxRelease);
CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned int *flags, int *active)
    __CU_SYMBOL(cuDevicePrimaryCtxGetState);
CUresult cuDevicePrimaryCtxSetFlags(CUdevice device, unsigned int flags)
    __CU_SYMBOL(cuDevicePrimaryCtxSetFlags);
CUresult cuDevicePrimaryCtxReset(CUdevice device) __CU_SYMBOL(cuDevicePrimaryCtxReset);

/* The function of a name. */
CUresult cuGetProcAddress(const char *name, void **function, int version, cuuint64_t flags,
                          CUdriverProcAddressQueryResult *status) __CU_SYMBOL(cuGetProcAddress);

/* Memory. */
CUresult cuMemAlloc(CUdeviceptr *ptr, size_t size) __CU_SYMBOL(cuMemAlloc);
CUresult cuMemAllocPitch(CUdeviceptr *ptr, size_t *pitch, size_t width, size_t height,
                         unsigned int elementSize) __CU_SYMBOL(cuMemAllocPitch);
CUresult cuMemAllocManaged(CUdeviceptr *ptr, size_t size, unsigned int flags)
    __CU_SYMBOL(cuMemAllocManaged);
CUresult cuMemAllocHost(void **ptr, size_t size) __CU_SYMBOL(cuMemAllocHost);
CUresult cuMemHostAlloc(void **ptr, size_t size, unsigned int flags) __CU_SYMBOL(cuMemHostAlloc);
CUresult cuMemAllocAsync(CUdeviceptr *ptr, size_t size, CUstream stream)
    __CU_SYMBOL(cuMemAllocAsync);
CUresult cuMemFree(CUdeviceptr ptr) __CU_SYMBOL(cuMemFree);
CUresult cuMemFreeHost(void *ptr) __CU_SYMBOL(cuMemFreeHost);
CUresult cuMemFreeAsync(CUdeviceptr ptr, CUstream stream) __CU_SYMBOL(cuMemFreeAsync);
CUresult cuMemHostRegister(void *ptr, size_t size, unsigned int flags)
    __CU_SYMBOL(cuMemHostRegister);
CUresult cuMemHostUnregister(void *ptr) __CU_SYMBOL(cuMemHostUnregister);
CUresult cuMemHostGetDevicePointer(CUdeviceptr *ptr, void *host, unsigned int flags)
    __CU_SYMBOL(cuMemHostGetDevicePointer);
CUresult cuMemGetInfo(size_t *available, size_t *total) __CU_SYMBOL(cuMemGetInfo);
CUresult cuMemGetAddressRange(CUdeviceptr *base, size_t *size, CUdeviceptr ptr)
    __CU_SYMBOL(cuMemGetAddressRange);
CUresult cuMemAdvise(CUdeviceptr ptr, size_t size, CUmem_advise advice, CUdevice device)
    __CU_SYMBOL(cuMemAdvise);
CUresult cuMemPrefetchAsync(CUdeviceptr ptr, size_t size, CUdevice device, CUstream stream)
    __CU_SYMBOL(cuMemPrefetchAsync);

/* Copies, and fills that count elements. */
CUresult cuMemcpy(CUdeviceptr dst, CUdeviceptr src, size_t size) __CU_SYMBOL(cuMemcpy);
CUresult cuMemcpyAsync(CUdeviceptr dst, CUdeviceptr src, size_t size, CUstream stream)
    __CU_SYMBOL(cuMemcpyAsync);
CUresult cuMemcpyHtoD(CUdeviceptr dst, const void *src, size_t size) __CU_SYMBOL(cuMemcpyHtoD);
CUresult cuMemcpyHtoDAsync(CUdeviceptr dst, const void *src, size_t size, CUstream stream)
    __CU_SYMBOL(cuMemcpyHtoDAsync);
CUresult cuMemcpyDtoH(void *dst, CUdeviceptr src, size_t size) __CU_SYMBOL(cuMemcpyDtoH);
CUresult cuMemcpyDtoHAsync(void *dst, CUdeviceptr src, size_t size, CUstream stream)
    __CU_SYMBOL(cuMemcpyDtoHAsync);
CUresult cuMemcpyDtoD(CUdeviceptr dst, CUdeviceptr src, size_t size) __CU_SYMBOL(cuMemcpyDtoD);
CUresult cuMemcpyDtoDAsync(CUdeviceptr dst, CUdeviceptr src, size_t size, CUstream stream)
    __CU_SYMBOL(cuMemcpyDtoDAsync);
CUresult cuMemcpyPeer(CUdeviceptr dst, CUcontext dstContext, CUdeviceptr src, CUcontext srcContext,
                      size_t size) __CU_SYMBOL(cuMemcpyPeer);
CUresult cuMemcpyPeerAsync(CUdeviceptr dst, CUcontext dstContext, CUdeviceptr src,
                           CUcontext srcContext, size_t size, CUstream stream)
    __CU_SYMBOL(cuMemcpyPeerAsync);
CUresult cuMemcpy2D(const CUDA_MEMCPY2D *copy) __CU_SYMBOL(cuMemcpy2D);
CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D *copy, CUstream stream) __CU_SYMBOL(cuMemcpy2DAsync);
CUresult cuMemsetD8(CUdeviceptr dst, unsigned char value, size_t count) __CU_SYMBOL(cuMemsetD8);
CUresult cuMemsetD8Async(CUdeviceptr dst, unsigned char value, size_t count, CUstream stream)
    __CU_SYMBOL(cuMemsetD8Async);
CUresult cuMemsetD16(CUdeviceptr dst, unsigned short value, size_t count) __CU_SYMBOL(cuMemsetD16);
CUresult cuMemsetD16Async(CUdeviceptr dst, unsigned short value, size_t count, CUstream stream)
    __CU_SYMBOL(cuMemsetD16Async);
CUresult cuMemsetD32(CUdeviceptr dst, unsigned int value, size_t count) __CU_SYMBOL(cuMemsetD32);
CUresult cuMemsetD32Async(CUdeviceptr dst, unsigned int value, size_t count, CUstream stream)
    __CU_SYMBOL(cuMemsetD32Async);

/* Pointers. */
CUresult cuPointerGetAttribute(void *value, CUpointer_attribute attribute, CUdeviceptr ptr)
    __CU_SYMBOL(cuPointerGetAttribute);
CUresult cuPointerGetAttributes(unsigned int count, CUpointer_attribute *attributes, void **values,
                                CUdeviceptr ptr) __CU_SYMBOL(cuPointerGetAttributes);
CUresult cuPointerSetAttribute(const void *value, CUpointer_attribute attribute, CUdeviceptr ptr)
    __CU_SYMBOL(cuPointerSetAttribute);

/* Virtual memory. */
CUresult cuMemGetAllocationGranularity(size_t *granularity, const CUmemAllocationProp *properties,
                                       CUmemAllocationGranularity_flags which)
    __CU_SYMBOL(cuMemGetAllocationGranularity);
CUresult cuMemAddressReserve(CUdeviceptr *ptr, size_t size, size_t alignment, CUdeviceptr hint,
                             unsigned long long flags) __CU_SYMBOL(cuMemAddressReserve);
CUresult cuMemAddressFree(CUdeviceptr ptr, size_t size) __CU_SYMBOL(cuMemAddressFree);
CUresult cuMemCreate(CUmemGenericAllocationHandle *handle, size_t size,
                     const CUmemAllocationProp *properties, unsigned long long flags)
    __CU_SYMBOL(cuMemCreate);
CUresult cuMemRelease(CUmemGenericAllocationHandle handle) __CU_SYMBOL(cuMemRelease);
CUresult cuMemRetainAllocationHandle(CUmemGenericAllocationHandle *handle, void *ptr)
    __CU_SYMBOL(cuMemRetainAllocationHandle);
CUresult cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp *properties,
                                                CUmemGenericAllocationHandle handle)
    __CU_SYMBOL(cuMemGetAllocationPropertiesFromHandle);
CUresult cuMemExportToShareableHandle(void *shareable, CUmemGenericAllocationHandle handle,
                                      CUmemAllocationHandleType type, unsigned long long flags)
    __CU_SYMBOL(cuMemExportToShareableHandle);
CUresult cuMemImportFromShareableHandle(CUmemGenericAllocationHandle *handle, void *shareable,
                                        CUmemAllocationHandleType type)
    __CU_SYMBOL(cuMemImportFromShareableHandle);
CUresult cuMemMap(CUdeviceptr ptr, size_t size, size_t offset, CUmemGenericAllocationHandle handle,
                  unsigned long long flags) __CU_SYMBOL(cuMemMap);
CUresult cuMemUnmap(CUdeviceptr ptr, size_t size) __CU_SYMBOL(cuMemUnmap);
CUresult cuMemSetAccess(CUdeviceptr ptr, size_t size, const CUmemAccessDesc *access, size_t count)
    __CU_SYMBOL(cuMemSetAccess);
CUresult cuMemGetAccess(unsigned long long *flags, const CUmemLocation *location, CUdeviceptr ptr)
    __CU_SYMBOL(cuMemGetAccess);

/* Streams and events. */
CUresult cuStreamCreate(CUstream *stream, unsigned int flags) __CU_SYMBOL(cuStreamCreate);
CUresult cuStreamCreateWithPriority(CUstream *stream, unsigned int flags, int priority)
    __CU_SYMBOL(cuStreamCreateWithPriority);
CUresult cuStreamDestroy(CUstream stream) __CU_SYMBOL(cuStreamDestroy);
CUresult cuStreamGetPriority(CUstream stream, int *priority) __CU_SYMBOL(cuStreamGetPriority);
CUresult cuStreamGetFlags(CUstream stream, unsigned int *flags) __CU_SYMBOL(cuStreamGetFlags);
CUresult cuStreamGetCtx(CUstream stream, CUcontext *context) __CU_SYMBOL(cuStreamGetCtx);
CUresult cuStreamQuery(CUstream stream) __CU_SYMBOL(cuStreamQuery);
CUresult cuStreamSynchronize(CUstream stream) __CU_SYMBOL(cuStreamSynchronize);
CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned int flags)
    __CU_SYMBOL(cuStreamWaitEvent);
CUresult cuStreamAddCallback(CUstream stream, CUstreamCallback callback, void *userData,
                             unsigned int flags) __CU_SYMBOL(cuStreamAddCallback);
CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void *userData)
    __CU_SYMBOL(cuLaunchHostFunc);
CUresult cuStreamWaitValue32(CUstream stream, CUdeviceptr address, cuuint32_t value,
                             unsigned int flags) __CU_SYMBOL(cuStreamWaitValue32);
CUresult cuStreamWaitValue64(CUstream stream, CUdeviceptr address, cuuint64_t value,
                             unsigned int flags) __CU_SYMBOL(cuStreamWaitValue64);
CUresult cuStreamWriteValue32(CUstream stream, CUdeviceptr address, cuuint32_t value,
                              unsigned int flags) __CU_SYMBOL(cuStreamWriteValue32);
CUresult cuStreamWriteValue64(CUstream stream, CUdeviceptr address, cuuint64_t value,
                              unsigned int flags) __CU_SYMBOL(cuStreamWriteValue64);
CUresult cuEventCreate(CUevent *event, unsigned int flags) __CU_SYMBOL(cuEventCreate);
CUresult cuEventDestroy(CUevent event) __CU_SYMBOL(cuEventDestroy);
CUresult cuEventRecord(CUevent event, CUstream stream) __CU_SYMBOL(cuEventRecord);
CUresult cuEventQuery(CUevent event) __CU_SYMBOL(cuEventQuery);
CUresult cuEventSynchronize(CUevent event) __CU_SYMBOL(cuEventSynchronize);
CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent stop)
    __CU_SYMBOL(cuEventElapsedTime);

/* Kernels, whose handles come from cudaGetFuncBySymbol. */
CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function)
    __CU_SYMBOL(cuFuncGetAttribute);
CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value)
    __CU_SYMBOL(cuFuncSetAttribute);
CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, CUfunction function,
                                                     int blockSize, size_t sharedBytes)
    __CU_SYMBOL(cuOccupancyMaxActiveBlocksPerMultiprocessor);
CUresult cuLaunchKernel(CUfunction function, unsigned int gridX, unsigned int gridY,
                        unsigned int gridZ, unsigned int blockX, unsigned int blockY,
                        unsigned int blockZ, unsigned int sharedBytes, CUstream stream, void **args,
                        void **extra) __CU_SYMBOL(cuLaunchKernel);

__CUDA_REFUSED(CUresult, cuModuleLoad, "the driver API's modules")
__CUDA_REFUSED(CUresult, cuModuleLoadData, "the driver API's modules")
__CUDA_REFUSED(CUresult, cuModuleLoadDataEx, "the driver API's modules")
__CUDA_REFUSED(CUresult, cuModuleLoadFatBinary, "the driver API's modules")
__CUDA_REFUSED(CUresult, cuModuleUnload, "the driver API's modules")
__CUDA_REFUSED(CUresult, cuModuleGetFunction, "the driver API's modules")
__CUDA_REFUSED(CUresult, cuModuleGetGlobal, "the driver API's modules")
__CUDA_REFUSED(CUresult, cuLinkCreate, "the driver API's modules")
__CUDA_REFUSED(CUresult, cuLinkAddData, "the driver API's modules")
__CUDA_REFUSED(CUresult, cuLinkAddFile, "the driver API's modules")
__CUDA_REFUSED(CUresult, cuLinkComplete, "the driver API's modules")
__CUDA_REFUSED(CUresult, cuLinkDestroy, "the driver API's modules")
__CUDA_REFUSED(CUresult, cuLibraryLoadData, "the driver API's modules")
__CUDA_REFUSED(CUresult, cuLibraryLoadFromFile, "the driver API's modules")

__CUDA_REFUSED(CUresult, cuTensorMapEncodeTiled, "Hopper's tensor maps")
__CUDA_REFUSED(CUresult, cuTensorMapEncodeIm2col, "Hopper's tensor maps")

__CUDA_END_API

/* Programs also use the names of NVIDIA's symbols. */
#define cuCtxCreate_v2 cuCtxCreate
#define cuCtxDestroy_v2 cuCtxDestroy
#define cuCtxPushCurrent_v2 cuCtxPushCurrent
#define cuCtxPopCurrent_v2 cuCtxPopCurrent
#define cuDeviceTotalMem_v2 cuDeviceTotalMem
#define cuMemAlloc_v2 cuMemAlloc
#define cuMemFree_v2 cuMemFree
#define cuMemGetInfo_v2 cuMemGetInfo
#define cuMemcpyHtoD_v2 cuMemcpyHtoD
#define cuMemcpyDtoH_v2 cuMemcpyDtoH
#define cuMemcpyDtoD_v2 cuMemcpyDtoD
#define cuGetProcAddress_v2 cuGetProcAddress

#ifdef __cplusplus
/* As in CUDA 13. */
inline CUresult cuCtxCreate(CUcontext *context, CUctxCreateParams *params, unsigned int flags,
                            CUdevice device)
{
    if (params && (params->numExecAffinityParams || params->cigParams))
        return CUDA_ERROR_NOT_SUPPORTED;
    return cuCtxCreate(context, flags, device);
}
#endif

#endif
