/* The driver API's devices and contexts. As in HIP, a context is another name for its device. */
#include "runtime/cuda/driver.h"

#include "base/text.h"
#include "runtime/core/device.h"

#include <stdio.h>

enum { CONTEXT_VERSION = 3020 };

CUresult cuInit(unsigned int flags)
{
    return CU_DESPITE_FAULT(hipInit(flags), flags);
}

CUresult cuDriverGetVersion(int *version)
{
    return CU_DESPITE_FAULT(API_STORE(version, CUDA_VERSION), version);
}

CUresult cuDeviceGetCount(int *count)
{
    return CU_DESPITE_FAULT(hipGetDeviceCount(count), count);
}

CUresult cuDeviceGet(CUdevice *device, int ordinal)
{
    return CU_DESPITE_FAULT(hipDeviceGet(device, ordinal), device, ordinal);
}

CUresult cuDeviceGetName(char *name, int size, CUdevice device)
{
    return CU_DESPITE_FAULT(hipDeviceGetName(name, size, device), name, size, device);
}

CUresult cuDeviceGetUuid(CUuuid *uuid, CUdevice device)
{
    return CU_DESPITE_FAULT(hipDeviceGetUuid(TWIN(uuid), device), uuid, device);
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice device)
{
    return CU_DESPITE_FAULT(hipDeviceTotalMem(bytes, device), bytes, device);
}

CUresult cuDeviceGetPCIBusId(char *busId, int size, CUdevice device)
{
    return CU_DESPITE_FAULT(hipDeviceGetPCIBusId(busId, size, device), busId, size, device);
}

CUresult cuDeviceGetByPCIBusId(CUdevice *device, const char *busId)
{
    return CU_DESPITE_FAULT(hipDeviceGetByPCIBusId(device, busId), device, busId);
}

/* The runtime API has the same numbers, and lacks a few. */
static hipError_t get_attribute(int *out_value, CUdevice_attribute attribute, int ordinal)
{
    TRY(cuda_get_attribute(out_value, attribute, ordinal));
    switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED:
        return hipDeviceGetAttribute(out_value, hipDeviceAttributeVirtualMemoryManagementSupported,
                                     ordinal);
    case CU_DEVICE_ATTRIBUTE_CAN_USE_64_BIT_STREAM_MEM_OPS:
    case CU_DEVICE_ATTRIBUTE_CAN_USE_STREAM_WAIT_VALUE_NOR:
        return hipDeviceGetAttribute(out_value, hipDeviceAttributeCanUseStreamWaitValue, ordinal);
    default: return hipSuccess;
    }
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device)
{
    return CU_DESPITE_FAULT(get_attribute(value, attribute, device), value, attribute, device);
}

CUresult cuDeviceComputeCapability(int *major, int *minor, CUdevice device)
{
    return CU_DESPITE_FAULT(
        cuda_get_attribute(major, cudaDevAttrComputeCapabilityMajor, device)
            ?: cuda_get_attribute(minor, cudaDevAttrComputeCapabilityMinor, device),
        major, minor, device);
}

CUresult cuDeviceCanAccessPeer(int *can, CUdevice device, CUdevice peer)
{
    return CU_DESPITE_FAULT(hipDeviceCanAccessPeer(can, device, peer), can, device, peer);
}

/* ---- Contexts ---- */

CUresult cuCtxCreate(CUcontext *context, unsigned int flags, CUdevice device)
{
    return CU_DESPITE_FAULT(device_find(device) ? hipCtxCreate(context, flags, device)
                                                : hipErrorInvalidDevice,
                            context, flags, device);
}

CUresult cuCtxDestroy(CUcontext context)
{
    return CU_DESPITE_FAULT(hipCtxDestroy(context), context);
}

CUresult cuCtxPushCurrent(CUcontext context)
{
    return CU_DESPITE_FAULT(hipCtxPushCurrent(context), context);
}

/* Below the thread's stack lies the context of its current device. */
CUresult cuCtxPopCurrent(CUcontext *context)
{
    return CU_DESPITE_FAULT(
        hipCtxPopCurrent(context) && context ? hipCtxGetCurrent(context) : hipSuccess, context);
}

CUresult cuCtxSetCurrent(CUcontext context)
{
    return CU_DESPITE_FAULT(hipCtxSetCurrent(context), context);
}

CUresult cuCtxGetCurrent(CUcontext *context)
{
    return CU_DESPITE_FAULT(hipCtxGetCurrent(context), context);
}

CUresult cuCtxGetDevice(CUdevice *device)
{
    return CU_DESPITE_FAULT(hipCtxGetDevice(device), device);
}

CUresult cuCtxGetFlags(unsigned int *flags)
{
    return CU_DESPITE_FAULT(hipGetDeviceFlags(flags), flags);
}

CUresult cuCtxGetApiVersion(CUcontext context, unsigned int *version)
{
    return CU_DESPITE_FAULT(context && !device_of_context(context)
                                ? hipErrorInvalidContext
                                : API_STORE(version, CONTEXT_VERSION),
                            context, version);
}

CUresult cuCtxSynchronize(void)
{
    return CU(hipCtxSynchronize());
}

CUresult cuCtxGetLimit(size_t *value, CUlimit limit)
{
    return CU(cuda_get_limit(value, limit), value, limit);
}

CUresult cuCtxSetLimit(CUlimit limit, size_t value)
{
    return CU(cuda_set_limit(limit, value), limit, value);
}

CUresult cuCtxGetStreamPriorityRange(int *least, int *greatest)
{
    return CU(cuda_get_priority_range(least, greatest), least, greatest);
}

CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned int flags)
{
    return CU(hipCtxEnablePeerAccess(peer, flags), peer, flags);
}

CUresult cuCtxDisablePeerAccess(CUcontext peer)
{
    return CU(hipCtxDisablePeerAccess(peer), peer);
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device)
{
    return CU_DESPITE_FAULT(hipDevicePrimaryCtxRetain(context, device), context, device);
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device)
{
    return CU_DESPITE_FAULT(hipDevicePrimaryCtxRelease(device), device);
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned int *flags, int *active)
{
    return CU_DESPITE_FAULT(hipDevicePrimaryCtxGetState(device, flags, active), device, flags,
                            active);
}

CUresult cuDevicePrimaryCtxSetFlags(CUdevice device, unsigned int flags)
{
    return CU_DESPITE_FAULT(cuda_set_flags_of(device, flags), device, flags);
}

static hipError_t reset(int ordinal)
{
    int current = this_thread.device;
    TRY(hipSetDevice(ordinal));
    hipError_t result = cuda_reset_device();
    this_thread.device = current;
    return result;
}

CUresult cuDevicePrimaryCtxReset(CUdevice device)
{
    return CU_DESPITE_FAULT(reset(device), device);
}

/* ---- Functions by name ---- */

/* A name that we lack is no error: the address is then null. */
static hipError_t get_address(const char *name, void **out_address, int version,
                              unsigned long long flags, CUdriverProcAddressQueryResult *out_status)
{
    enum { LONGEST_SYMBOL = 128 };
    if (!name || !out_address || version > CUDA_VERSION ||
        flags > CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM)
        return hipErrorInvalidValue;
    char symbol[LONGEST_SYMBOL];
    snprintf(symbol, sizeof symbol, __CU_PREFIX "%s", name);
    *out_address = string_after(name, "cu") ? api_find_export(symbol) : NULL;
    if (out_status)
        *out_status =
            *out_address ? CU_GET_PROC_ADDRESS_SUCCESS : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
    return hipSuccess;
}

CUresult cuGetProcAddress(const char *name, void **function, int version, cuuint64_t flags,
                          CUdriverProcAddressQueryResult *status)
{
    return CU_DESPITE_FAULT(get_address(name, function, version, flags, status), name, function,
                            version, flags, status);
}

cudaError_t cudaGetDriverEntryPoint(const char *name, void **function, unsigned long long flags,
                                    cudaDriverEntryPointQueryResult *status)
{
    return CUDA_DESPITE_FAULT(get_address(name, function, CUDA_VERSION, flags, TWIN(status)), name,
                              function, flags, status);
}

cudaError_t cudaGetDriverEntryPointByVersion(const char *name, void **function,
                                             unsigned int version, unsigned long long flags,
                                             cudaDriverEntryPointQueryResult *status)
{
    return CUDA_DESPITE_FAULT(get_address(name, function, (int)version, flags, TWIN(status)), name,
                              function, version, flags, status);
}
