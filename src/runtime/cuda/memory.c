/* Allocating memory of all kinds, asking about it, advice, pools, and sharing it between processes.
 */
#include "runtime/cuda/face.h"

#include "runtime/core/memory/memory.h"

cudaError_t cudaMalloc(void **ptr, size_t size)
{
    return CUDA(hipMalloc(ptr, size), ptr, size);
}

cudaError_t cudaMallocPitch(void **ptr, size_t *pitch, size_t width, size_t height)
{
    return CUDA(hipMallocPitch(ptr, pitch, width, height), ptr, pitch, width, height);
}

cudaError_t cudaMalloc3D(cudaPitchedPtr *pitched, cudaExtent extent)
{
    return CUDA(hipMalloc3D(TWIN(pitched), AS(hipExtent, extent)), pitched, extent);
}

cudaError_t cudaMallocManaged(void **ptr, size_t size, unsigned int flags)
{
    return CUDA(size ? hipMallocManaged(ptr, size, flags) : API_STORE(ptr, NULL), ptr, size, flags);
}

cudaError_t cudaMallocHost(void **ptr, size_t size)
{
    return CUDA(hipMallocHost(ptr, size), ptr, size);
}

cudaError_t cudaHostAlloc(void **ptr, size_t size, unsigned int flags)
{
    return CUDA(hipHostAlloc(ptr, size, flags), ptr, size, flags);
}

/* HIP frees any kind of memory with either call. */
hipError_t cuda_free(void *address, bool is_on_host)
{
    struct allocation found;
    if (address && memory_find(address, &found) && memory_is_on_host(found.kind) != is_on_host)
        return hipErrorInvalidValue;
    return hipFree(address);
}

cudaError_t cudaFree(void *ptr)
{
    return CUDA(cuda_free(ptr, false), ptr);
}

cudaError_t cudaFreeHost(void *ptr)
{
    return CUDA(cuda_free(ptr, true), ptr);
}

/* HIP counts how often memory is registered. */
hipError_t cuda_register(void *address, size_t size, unsigned flags)
{
    struct allocation found;
    if (size && (memory_find(address, &found) || memory_find((char *)address + size - 1, &found)))
        return found.kind == MEMORY_REGISTERED ? hipErrorHostMemoryAlreadyRegistered
                                               : hipErrorInvalidValue;
    return hipHostRegister(address, size, flags);
}

cudaError_t cudaHostRegister(void *ptr, size_t size, unsigned int flags)
{
    return CUDA(cuda_register(ptr, size, flags), ptr, size, flags);
}

cudaError_t cudaHostUnregister(void *ptr)
{
    return CUDA(hipHostUnregister(ptr), ptr);
}

cudaError_t cudaMemGetInfo(size_t *available, size_t *total)
{
    return CUDA(hipMemGetInfo(available, total), available, total);
}

/* ---- Pointers and symbols ---- */

cudaError_t cudaHostGetDevicePointer(void **ptr, void *host, unsigned int flags)
{
    return CUDA(hipHostGetDevicePointer(ptr, host, flags), ptr, host, flags);
}

cudaError_t cudaHostGetFlags(unsigned int *flags, void *ptr)
{
    return CUDA(hipHostGetFlags(flags, ptr), flags, ptr);
}

static hipError_t describe(cudaPointerAttributes *out, const void *address)
{
    hipPointerAttribute_t found = {.device = cudaInvalidDeviceId};
    if (address)
        TRY(hipPointerGetAttributes(&found, address));
    if (found.type == hipMemoryTypeUnregistered)
        found.hostPointer = (void *)address;
    return API_STORE(out, ((cudaPointerAttributes){found.type, found.device, found.devicePointer,
                                                   found.hostPointer}));
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *ptr)
{
    return CUDA(describe(attributes, ptr), attributes, ptr);
}

cudaError_t cudaGetSymbolAddress(void **ptr, const void *symbol)
{
    return CUDA(hipGetSymbolAddress(ptr, symbol), ptr, symbol);
}

cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol)
{
    return CUDA(hipGetSymbolSize(size, symbol), size, symbol);
}

/* ---- Advice ---- */

cudaError_t cudaMemAdvise(const void *ptr, size_t size, cudaMemoryAdvise advice, int device)
{
    return CUDA(hipMemAdvise(ptr, size, advice, device), ptr, size, advice, device);
}

cudaError_t cudaMemAdvise_v2(const void *ptr, size_t size, cudaMemoryAdvise advice,
                             cudaMemLocation location)
{
    return CUDA(hipMemAdvise_v2(ptr, size, advice, AS(hipMemLocation, location)), ptr, size, advice,
                location);
}

/* The type and the id of a location are two views of what HIP gives as one number. */
static hipError_t get_range_attribute(int *out_value, size_t value_size,
                                      cudaMemRangeAttribute attribute, const void *address,
                                      size_t size)
{
    if (attribute < cudaMemRangeAttributePreferredLocationType)
        return hipMemRangeGetAttribute(out_value, value_size, attribute, address, size);
    if (attribute > cudaMemRangeAttributeLastPrefetchLocationId)
        return hipErrorInvalidValue;
    TRY(hipMemRangeGetAttribute(out_value, value_size,
                                attribute <= cudaMemRangeAttributePreferredLocationId
                                    ? hipMemRangeAttributePreferredLocation
                                    : hipMemRangeAttributeLastPrefetchLocation,
                                address, size));
    if (attribute == cudaMemRangeAttributePreferredLocationId ||
        attribute == cudaMemRangeAttributeLastPrefetchLocationId)
        return hipSuccess;
    if (*out_value == cudaInvalidDeviceId)
        *out_value = cudaMemLocationTypeInvalid;
    else
        *out_value =
            *out_value == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
    return hipSuccess;
}

static hipError_t get_range_attributes(void **out_values, const size_t *value_sizes,
                                       const cudaMemRangeAttribute *attributes, size_t count,
                                       const void *address, size_t size)
{
    if (!out_values || !value_sizes || !attributes || count == 0)
        return hipErrorInvalidValue;
    for (size_t i = 0; i < count; i++)
        TRY(get_range_attribute(out_values[i], value_sizes[i], attributes[i], address, size));
    return hipSuccess;
}

cudaError_t cudaMemRangeGetAttribute(void *value, size_t valueSize, cudaMemRangeAttribute attribute,
                                     const void *ptr, size_t size)
{
    return CUDA(get_range_attribute(value, valueSize, attribute, ptr, size), value, valueSize,
                attribute, ptr, size);
}

cudaError_t cudaMemRangeGetAttributes(void **values, size_t *valueSizes,
                                      cudaMemRangeAttribute *attributes, size_t count,
                                      const void *ptr, size_t size)
{
    return CUDA(get_range_attributes(values, valueSizes, attributes, count, ptr, size), values,
                valueSizes, attributes, count, ptr, size);
}

/* ---- Pools ---- */

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device)
{
    return CUDA(hipDeviceGetDefaultMemPool(pool, device), pool, device);
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int device)
{
    return CUDA(hipDeviceGetMemPool(pool, device), pool, device);
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool)
{
    return CUDA(hipDeviceSetMemPool(device, pool), device, pool);
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const cudaMemPoolProps *properties)
{
    return CUDA(hipMemPoolCreate(pool, TWIN(properties)), pool, properties);
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool)
{
    return CUDA(hipMemPoolDestroy(pool), pool);
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t bytesKept)
{
    return CUDA(hipMemPoolTrimTo(pool, bytesKept), pool, bytesKept);
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void *value)
{
    return CUDA(hipMemPoolGetAttribute(pool, attribute, value), pool, attribute, value);
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void *value)
{
    return CUDA(hipMemPoolSetAttribute(pool, attribute, value), pool, attribute, value);
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags *flags, cudaMemPool_t pool,
                                 cudaMemLocation *location)
{
    return CUDA(hipMemPoolGetAccess(TWIN(flags), pool, TWIN(location)), flags, pool, location);
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc *access, size_t count)
{
    return CUDA(hipMemPoolSetAccess(pool, TWIN(access), count), pool, access, count);
}

/* ---- Between processes ---- */

cudaError_t cudaMemPoolExportToShareableHandle(void *shareable, cudaMemPool_t pool,
                                               cudaMemAllocationHandleType type, unsigned int flags)
{
    return CUDA(hipMemPoolExportToShareableHandle(shareable, pool, type, flags), shareable, pool,
                type, flags);
}

cudaError_t cudaMemPoolImportFromShareableHandle(cudaMemPool_t *pool, void *shareable,
                                                 cudaMemAllocationHandleType type,
                                                 unsigned int flags)
{
    return CUDA(hipMemPoolImportFromShareableHandle(pool, shareable, type, flags), pool, shareable,
                type, flags);
}

cudaError_t cudaMemPoolExportPointer(cudaMemPoolPtrExportData *exported, void *ptr)
{
    return CUDA(hipMemPoolExportPointer(TWIN(exported), ptr), exported, ptr);
}

cudaError_t cudaMemPoolImportPointer(void **ptr, cudaMemPool_t pool,
                                     cudaMemPoolPtrExportData *exported)
{
    return CUDA(hipMemPoolImportPointer(ptr, pool, TWIN(exported)), ptr, pool, exported);
}

cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t *handle, void *ptr)
{
    return CUDA(hipIpcGetMemHandle(TWIN(handle), ptr), handle, ptr);
}

cudaError_t cudaIpcOpenMemHandle(void **ptr, cudaIpcMemHandle_t handle, unsigned int flags)
{
    return CUDA(hipIpcOpenMemHandle(ptr, AS(hipIpcMemHandle_t, handle), flags), ptr, handle, flags);
}

cudaError_t cudaIpcCloseMemHandle(void *ptr)
{
    return CUDA(hipIpcCloseMemHandle(ptr), ptr);
}

cudaError_t cudaIpcGetEventHandle(cudaIpcEventHandle_t *handle, cudaEvent_t event)
{
    return CUDA(hipIpcGetEventHandle(TWIN(handle), event), handle, event);
}

cudaError_t cudaIpcOpenEventHandle(cudaEvent_t *event, cudaIpcEventHandle_t handle)
{
    return CUDA(hipIpcOpenEventHandle(event, AS(hipIpcEventHandle_t, handle)), event, handle);
}
