/* The driver API's memory: allocations, copies, fills, questions about pointers, and virtual
 * memory. */
#include "runtime/cuda/driver.h"

#include "runtime/core/memory/memory.h"

CUresult cuMemAlloc(CUdeviceptr *ptr, size_t size)
{
    return CU(size ? hipMalloc(TWIN(ptr), size) : hipErrorInvalidValue, ptr, size);
}

CUresult cuMemAllocPitch(CUdeviceptr *ptr, size_t *pitch, size_t width, size_t height,
                         unsigned int elementSize)
{
    return CU(hipMemAllocPitch(TWIN(ptr), pitch, width, height, elementSize), ptr, pitch, width,
              height, elementSize);
}

CUresult cuMemAllocManaged(CUdeviceptr *ptr, size_t size, unsigned int flags)
{
    return CU(hipMallocManaged(TWIN(ptr), size, flags), ptr, size, flags);
}

CUresult cuMemAllocHost(void **ptr, size_t size)
{
    return CU(hipMemAllocHost(ptr, size), ptr, size);
}

CUresult cuMemHostAlloc(void **ptr, size_t size, unsigned int flags)
{
    return CU(hipHostAlloc(ptr, size, flags), ptr, size, flags);
}

CUresult cuMemAllocAsync(CUdeviceptr *ptr, size_t size, CUstream stream)
{
    return CU(hipMallocAsync(TWIN(ptr), size, stream), ptr, size, stream);
}

CUresult cuMemFree(CUdeviceptr ptr)
{
    return CU(cuda_free(pointer_of(ptr), false), ptr);
}

CUresult cuMemFreeHost(void *ptr)
{
    return CU(cuda_free(ptr, true), ptr);
}

CUresult cuMemFreeAsync(CUdeviceptr ptr, CUstream stream)
{
    return CU(hipFreeAsync(pointer_of(ptr), stream), ptr, stream);
}

CUresult cuMemHostRegister(void *ptr, size_t size, unsigned int flags)
{
    return CU(cuda_register(ptr, size, flags), ptr, size, flags);
}

CUresult cuMemHostUnregister(void *ptr)
{
    return CU(hipHostUnregister(ptr), ptr);
}

CUresult cuMemHostGetDevicePointer(CUdeviceptr *ptr, void *host, unsigned int flags)
{
    return CU(hipHostGetDevicePointer(TWIN(ptr), host, flags), ptr, host, flags);
}

CUresult cuMemGetInfo(size_t *available, size_t *total)
{
    return CU(hipMemGetInfo(available, total), available, total);
}

CUresult cuMemGetAddressRange(CUdeviceptr *base, size_t *size, CUdeviceptr ptr)
{
    return CU(hipMemGetAddressRange(TWIN(base), size, pointer_of(ptr)), base, size, ptr);
}

CUresult cuMemAdvise(CUdeviceptr ptr, size_t size, CUmem_advise advice, CUdevice device)
{
    return CU(hipMemAdvise(pointer_of(ptr), size, advice, device), ptr, size, advice, device);
}

CUresult cuMemPrefetchAsync(CUdeviceptr ptr, size_t size, CUdevice device, CUstream stream)
{
    return CU(hipMemPrefetchAsync(pointer_of(ptr), size, device, stream), ptr, size, device,
              stream);
}

/* ---- Copies and fills ---- */

CUresult cuMemcpy(CUdeviceptr dst, CUdeviceptr src, size_t size)
{
    return CU(hipMemcpy(pointer_of(dst), pointer_of(src), size, hipMemcpyDefault), dst, src, size);
}

CUresult cuMemcpyAsync(CUdeviceptr dst, CUdeviceptr src, size_t size, CUstream stream)
{
    return CU(hipMemcpyAsync(pointer_of(dst), pointer_of(src), size, hipMemcpyDefault, stream), dst,
              src, size, stream);
}

CUresult cuMemcpyHtoD(CUdeviceptr dst, const void *src, size_t size)
{
    return CU(hipMemcpyHtoD(pointer_of(dst), src, size), dst, src, size);
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr dst, const void *src, size_t size, CUstream stream)
{
    return CU(hipMemcpyHtoDAsync(pointer_of(dst), src, size, stream), dst, src, size, stream);
}

CUresult cuMemcpyDtoH(void *dst, CUdeviceptr src, size_t size)
{
    return CU(hipMemcpyDtoH(dst, pointer_of(src), size), dst, src, size);
}

CUresult cuMemcpyDtoHAsync(void *dst, CUdeviceptr src, size_t size, CUstream stream)
{
    return CU(hipMemcpyDtoHAsync(dst, pointer_of(src), size, stream), dst, src, size, stream);
}

CUresult cuMemcpyDtoD(CUdeviceptr dst, CUdeviceptr src, size_t size)
{
    return CU(hipMemcpyDtoD(pointer_of(dst), pointer_of(src), size), dst, src, size);
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr dst, CUdeviceptr src, size_t size, CUstream stream)
{
    return CU(hipMemcpyDtoDAsync(pointer_of(dst), pointer_of(src), size, stream), dst, src, size,
              stream);
}

static hipError_t copy_peer(CUdeviceptr to, CUcontext to_context, CUdeviceptr from,
                            CUcontext from_context, size_t size, hipStream_t stream)
{
    const struct device *target = device_of_context(to_context),
                        *source = device_of_context(from_context);
    if (!target || !source)
        return hipErrorInvalidContext;
    return hipMemcpyPeerAsync(pointer_of(to), target->ordinal, pointer_of(from), source->ordinal,
                              size, stream);
}

CUresult cuMemcpyPeer(CUdeviceptr dst, CUcontext dstContext, CUdeviceptr src, CUcontext srcContext,
                      size_t size)
{
    return CU(copy_peer(dst, dstContext, src, srcContext, size, NULL) ?: hipStreamSynchronize(NULL),
              dst, dstContext, src, srcContext, size);
}

CUresult cuMemcpyPeerAsync(CUdeviceptr dst, CUcontext dstContext, CUdeviceptr src,
                           CUcontext srcContext, size_t size, CUstream stream)
{
    return CU(copy_peer(dst, dstContext, src, srcContext, size, stream), dst, dstContext, src,
              srcContext, size, stream);
}

static hipMemoryType memory_type_of(CUmemorytype type)
{
    if (type == CU_MEMORYTYPE_ARRAY)
        return hipMemoryTypeArray;
    return type == CU_MEMORYTYPE_UNIFIED ? hipMemoryTypeUnified : (hipMemoryType)type;
}

/* Fills in `out` and returns it, or returns NULL if it is given that. */
static const hip_Memcpy2D *copy_of(const CUDA_MEMCPY2D *in, hip_Memcpy2D *out)
{
    _Static_assert(sizeof *in == sizeof *out, "only the numbers of the types differ");
    if (!in)
        return NULL;
    *out = AS(hip_Memcpy2D, *in);
    out->srcMemoryType = memory_type_of(in->srcMemoryType);
    out->dstMemoryType = memory_type_of(in->dstMemoryType);
    return out;
}

CUresult cuMemcpy2D(const CUDA_MEMCPY2D *copy)
{
    return CU(hipMemcpyParam2D(copy_of(copy, &(hip_Memcpy2D){0})), copy);
}

CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D *copy, CUstream stream)
{
    return CU(hipMemcpyParam2DAsync(copy_of(copy, &(hip_Memcpy2D){0}), stream), copy, stream);
}

CUresult cuMemsetD8(CUdeviceptr dst, unsigned char value, size_t count)
{
    return CU(hipMemsetD8(pointer_of(dst), value, count), dst, value, count);
}

CUresult cuMemsetD8Async(CUdeviceptr dst, unsigned char value, size_t count, CUstream stream)
{
    return CU(hipMemsetD8Async(pointer_of(dst), value, count, stream), dst, value, count, stream);
}

CUresult cuMemsetD16(CUdeviceptr dst, unsigned short value, size_t count)
{
    return CU(hipMemsetD16(pointer_of(dst), value, count), dst, value, count);
}

CUresult cuMemsetD16Async(CUdeviceptr dst, unsigned short value, size_t count, CUstream stream)
{
    return CU(hipMemsetD16Async(pointer_of(dst), value, count, stream), dst, value, count, stream);
}

CUresult cuMemsetD32(CUdeviceptr dst, unsigned int value, size_t count)
{
    return CU(hipMemsetD32(pointer_of(dst), (int)value, count), dst, value, count);
}

CUresult cuMemsetD32Async(CUdeviceptr dst, unsigned int value, size_t count, CUstream stream)
{
    return CU(hipMemsetD32Async(pointer_of(dst), (int)value, count, stream), dst, value, count,
              stream);
}

/* ---- Pointers. HIP's answers have other sizes ---- */

#define ANSWER(type, value) (*(type *)out = (type)(value), hipSuccess)

/* An unknown pointer has a `found` of all zeros. */
static hipError_t answer(void *out, CUpointer_attribute attribute, const struct allocation *found,
                         const char *address)
{
    const struct device *device = found->device;
    bool is_managed = device && found->kind == MEMORY_MANAGED;
    bool is_on_host = device && memory_is_on_host(found->kind);
    if (!out)
        return hipErrorInvalidValue;
    switch (attribute) {
    case CU_POINTER_ATTRIBUTE_CONTEXT: return ANSWER(CUcontext, device ? device->context : NULL);
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
        return ANSWER(unsigned, is_on_host ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE * !!device);
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
        return ANSWER(char *, device ? found->device_base + (address - found->range.base) : NULL);
    case CU_POINTER_ATTRIBUTE_HOST_POINTER:
        return ANSWER(const char *, is_on_host || is_managed ? address : NULL);
    case CU_POINTER_ATTRIBUTE_SYNC_MEMOPS: return ANSWER(unsigned, found->sync_memory_operations);
    case CU_POINTER_ATTRIBUTE_BUFFER_ID: return ANSWER(unsigned long long, found->id);
    case CU_POINTER_ATTRIBUTE_IS_MANAGED: return ANSWER(unsigned, is_managed);
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
        return ANSWER(int, device ? device->ordinal : CU_DEVICE_INVALID);
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR: return ANSWER(char *, found->range.base);
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE: return ANSWER(size_t, found->range.size);
    case CU_POINTER_ATTRIBUTE_MAPPED: return ANSWER(bool, device);
    default: return hipErrorNotSupported;
    }
}

static hipError_t get_attribute(void *out, CUpointer_attribute attribute, const void *address)
{
    struct allocation found;
    if (!memory_find(address, &found))
        return hipErrorInvalidValue;
    bool host_can_use = memory_is_on_host(found.kind) || found.kind == MEMORY_MANAGED;
    if (attribute == CU_POINTER_ATTRIBUTE_HOST_POINTER && !host_can_use)
        return hipErrorInvalidValue;
    return answer(out, attribute, &found, address);
}

static hipError_t get_attributes(unsigned count, const CUpointer_attribute *attributes,
                                 void **out_values, const void *address)
{
    struct allocation found;
    if (!attributes || !out_values)
        return hipErrorInvalidValue;
    if (!memory_find(address, &found))
        found = (struct allocation){0};
    for (unsigned i = 0; i < count; i++)
        TRY(answer(out_values[i], attributes[i], &found, address));
    return hipSuccess;
}

CUresult cuPointerGetAttribute(void *value, CUpointer_attribute attribute, CUdeviceptr ptr)
{
    return CU(get_attribute(value, attribute, pointer_of(ptr)), value, attribute, ptr);
}

CUresult cuPointerGetAttributes(unsigned int count, CUpointer_attribute *attributes, void **values,
                                CUdeviceptr ptr)
{
    return CU(get_attributes(count, attributes, values, pointer_of(ptr)), count, attributes, values,
              ptr);
}

CUresult cuPointerSetAttribute(const void *value, CUpointer_attribute attribute, CUdeviceptr ptr)
{
    return CU(hipPointerSetAttribute(value, attribute, pointer_of(ptr)), value, attribute, ptr);
}

/* ---- Virtual memory ---- */

CUresult cuMemGetAllocationGranularity(size_t *granularity, const CUmemAllocationProp *properties,
                                       CUmemAllocationGranularity_flags which)
{
    return CU(hipMemGetAllocationGranularity(granularity, TWIN(properties), which), granularity,
              properties, which);
}

CUresult cuMemAddressReserve(CUdeviceptr *ptr, size_t size, size_t alignment, CUdeviceptr hint,
                             unsigned long long flags)
{
    return CU(hipMemAddressReserve(TWIN(ptr), size, alignment, pointer_of(hint), flags), ptr, size,
              alignment, hint, flags);
}

CUresult cuMemAddressFree(CUdeviceptr ptr, size_t size)
{
    return CU(hipMemAddressFree(pointer_of(ptr), size), ptr, size);
}

CUresult cuMemCreate(CUmemGenericAllocationHandle *handle, size_t size,
                     const CUmemAllocationProp *properties, unsigned long long flags)
{
    return CU(hipMemCreate(TWIN(handle), size, TWIN(properties), flags), handle, size, properties,
              flags);
}

CUresult cuMemRelease(CUmemGenericAllocationHandle handle)
{
    return CU(hipMemRelease(pointer_of(handle)), handle);
}

CUresult cuMemRetainAllocationHandle(CUmemGenericAllocationHandle *handle, void *ptr)
{
    return CU(hipMemRetainAllocationHandle(TWIN(handle), ptr), handle, ptr);
}

CUresult cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp *properties,
                                                CUmemGenericAllocationHandle handle)
{
    return CU(hipMemGetAllocationPropertiesFromHandle(TWIN(properties), pointer_of(handle)),
              properties, handle);
}

CUresult cuMemExportToShareableHandle(void *shareable, CUmemGenericAllocationHandle handle,
                                      CUmemAllocationHandleType type, unsigned long long flags)
{
    return CU(hipMemExportToShareableHandle(shareable, pointer_of(handle), type, flags), shareable,
              handle, type, flags);
}

CUresult cuMemImportFromShareableHandle(CUmemGenericAllocationHandle *handle, void *shareable,
                                        CUmemAllocationHandleType type)
{
    return CU(hipMemImportFromShareableHandle(TWIN(handle), shareable, type), handle, shareable,
              type);
}

CUresult cuMemMap(CUdeviceptr ptr, size_t size, size_t offset, CUmemGenericAllocationHandle handle,
                  unsigned long long flags)
{
    return CU(hipMemMap(pointer_of(ptr), size, offset, pointer_of(handle), flags), ptr, size,
              offset, handle, flags);
}

CUresult cuMemUnmap(CUdeviceptr ptr, size_t size)
{
    return CU(hipMemUnmap(pointer_of(ptr), size), ptr, size);
}

CUresult cuMemSetAccess(CUdeviceptr ptr, size_t size, const CUmemAccessDesc *access, size_t count)
{
    return CU(hipMemSetAccess(pointer_of(ptr), size, TWIN(access), count), ptr, size, access,
              count);
}

CUresult cuMemGetAccess(unsigned long long *flags, const CUmemLocation *location, CUdeviceptr ptr)
{
    return CU(hipMemGetAccess(flags, TWIN(location), pointer_of(ptr)), flags, location, ptr);
}
