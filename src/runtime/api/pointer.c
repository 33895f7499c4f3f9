/* Questions about pointers and symbols. */
#include "runtime/api/api.h"
#include "runtime/core/image/array.h"
#include "runtime/core/module/module.h"

#include <string.h>

static bool host_can_use(const struct allocation *allocation)
{
    return memory_is_on_host(allocation->kind) || allocation->kind == MEMORY_MANAGED;
}

static void *device_pointer(const struct allocation *allocation, const void *address)
{
    return allocation->device_base + ((const char *)address - allocation->range.base);
}

static hipError_t describe(hipPointerAttribute_t *out_attributes, const void *address)
{
    if (!out_attributes || !address)
        return hipErrorInvalidValue;
    struct allocation allocation;
    if (!memory_find(address, &allocation)) {
        *out_attributes = (hipPointerAttribute_t){.type = hipMemoryTypeUnregistered,
                                                  .device = hipInvalidDeviceId};
        return hipSuccess;
    }
    *out_attributes = (hipPointerAttribute_t){
        .type = memory_is_on_host(allocation.kind) ? hipMemoryTypeHost : hipMemoryTypeDevice,
        .device = allocation.device->ordinal,
        .devicePointer = device_pointer(&allocation, address),
        .hostPointer = host_can_use(&allocation) ? (void *)address : NULL,
        .isManaged = allocation.kind == MEMORY_MANAGED,
        .allocationFlags = allocation.flags,
    };
    if (out_attributes->isManaged)
        out_attributes->type = hipMemoryTypeManaged;
    return hipSuccess;
}

hipError_t hipPointerGetAttributes(hipPointerAttribute_t *attributes, const void *ptr)
{
    return API(describe(attributes, ptr), attributes, ptr);
}

/* An attribute's value, in as many bytes as ROCm writes: programs size their variables by that. */
struct answer {
    uint64_t value;
    size_t size;
};

static hipError_t answer_for(hipPointer_attribute attribute, const struct allocation *allocation,
                             const void *address, struct answer *out)
{
    switch (attribute) {
    case HIP_POINTER_ATTRIBUTE_MEMORY_TYPE:
        *out = (struct answer){host_can_use(allocation) ? hipMemoryTypeHost : hipMemoryTypeDevice,
                               sizeof(uint32_t)};
        return hipSuccess;
    case HIP_POINTER_ATTRIBUTE_DEVICE_POINTER:
        *out = (struct answer){(uintptr_t)device_pointer(allocation, address), sizeof(void *)};
        return hipSuccess;
    case HIP_POINTER_ATTRIBUTE_HOST_POINTER:
        *out = (struct answer){host_can_use(allocation) ? (uintptr_t)address : 0, sizeof(void *)};
        return out->value ? hipSuccess : hipErrorInvalidValue;
    case HIP_POINTER_ATTRIBUTE_SYNC_MEMOPS:
        *out = (struct answer){allocation->sync_memory_operations, sizeof(bool)};
        return hipSuccess;
    case HIP_POINTER_ATTRIBUTE_BUFFER_ID:
        *out = (struct answer){allocation->id, sizeof(uint32_t)};
        return hipSuccess;
    case HIP_POINTER_ATTRIBUTE_IS_MANAGED:
        *out = (struct answer){allocation->kind == MEMORY_MANAGED, sizeof(bool)};
        return hipSuccess;
    case HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
        *out = (struct answer){(uint32_t)allocation->device->ordinal, sizeof(int)};
        return hipSuccess;
    case HIP_POINTER_ATTRIBUTE_RANGE_START_ADDR:
        *out = (struct answer){(uintptr_t)allocation->range.base, sizeof(void *)};
        return hipSuccess;
    case HIP_POINTER_ATTRIBUTE_RANGE_SIZE:
        *out = (struct answer){allocation->range.size, sizeof(uint32_t)};
        return hipSuccess;
    case HIP_POINTER_ATTRIBUTE_MAPPED:
        *out = (struct answer){true, sizeof(bool)};
        return hipSuccess;
    case HIP_POINTER_ATTRIBUTE_ACCESS_FLAGS:
        *out = (struct answer){allocation->flags, sizeof(uint32_t)};
        return hipSuccess;
    case HIP_POINTER_ATTRIBUTE_CONTEXT:
    case HIP_POINTER_ATTRIBUTE_P2P_TOKENS:
    case HIP_POINTER_ATTRIBUTE_IS_LEGACY_HIP_IPC_CAPABLE:
    case HIP_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES:
    case HIP_POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE:
    case HIP_POINTER_ATTRIBUTE_MEMPOOL_HANDLE: return hipErrorNotSupported;
    default: return hipErrorInvalidValue;
    }
}

/* An unknown pointer gets a null answer as well as an error. */
static hipError_t answer_for_unknown(hipPointer_attribute attribute, const void *address,
                                     struct answer *out)
{
    struct allocation nothing = {
        .range.base = (char *)address, .kind = MEMORY_PINNED, .device = current_device()};
    nothing.device_base = nothing.range.base;
    TRY(answer_for(attribute, &nothing, address, out));
    out->value =
        attribute == HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL ? (uint32_t)hipInvalidDeviceId : 0;
    if (attribute == HIP_POINTER_ATTRIBUTE_MEMORY_TYPE && array_find(address)) {
        out->value = hipMemoryTypeArray;
        return hipSuccess;
    }
    return attribute == HIP_POINTER_ATTRIBUTE_ACCESS_FLAGS ? hipSuccess : hipErrorInvalidValue;
}

static hipError_t get_attribute(void *out_value, hipPointer_attribute attribute,
                                const void *address)
{
    if (!out_value || !address)
        return hipErrorInvalidValue;
    struct allocation allocation;
    struct answer answer = {0};
    hipError_t result = memory_find(address, &allocation)
                            ? answer_for(attribute, &allocation, address, &answer)
                            : answer_for_unknown(attribute, address, &answer);
    memcpy(out_value, &answer.value, answer.size); /* the low bytes come first, as on the chip */
    return result;
}

hipError_t hipPointerGetAttribute(void *data, hipPointer_attribute attribute, hipDeviceptr_t ptr)
{
    return API(get_attribute(data, attribute, ptr), data, attribute, ptr);
}

static hipError_t get_attributes(unsigned count, const hipPointer_attribute *attributes,
                                 void **out_values, const void *address)
{
    if (count == 0 || !attributes || !out_values || !address)
        return hipErrorInvalidValue;
    /* This form reports an attribute that does not apply by its null value alone. */
    for (unsigned i = 0; i < count; i++)
        (void)get_attribute(out_values[i], attributes[i], address);
    return hipSuccess;
}

hipError_t hipDrvPointerGetAttributes(unsigned numAttributes, hipPointer_attribute *attributes,
                                      void **data, hipDeviceptr_t ptr)
{
    return API(get_attributes(numAttributes, attributes, data, ptr), numAttributes, attributes,
               data, ptr);
}

static hipError_t set_sync(struct allocation *allocation, void *value)
{
    allocation->sync_memory_operations = *(const unsigned *)value;
    return hipSuccess;
}

static hipError_t set_attribute(const void *value, hipPointer_attribute attribute,
                                const void *address)
{
    if (!value || !address || attribute != HIP_POINTER_ATTRIBUTE_SYNC_MEMOPS ||
        *(const unsigned *)value > 1)
        return hipErrorInvalidValue;
    return memory_visit(address, set_sync, (void *)value, hipErrorInvalidDevicePointer);
}

hipError_t hipPointerSetAttribute(const void *value, hipPointer_attribute attribute,
                                  hipDeviceptr_t ptr)
{
    return API(set_attribute(value, attribute, ptr), value, attribute, ptr);
}

static hipError_t get_range(void **out_base, size_t *out_size, const void *address,
                            hipError_t if_unknown)
{
    struct allocation allocation;
    if (!memory_find(address, &allocation))
        return if_unknown;
    if (out_base)
        *out_base = allocation.range.base;
    if (out_size)
        *out_size = allocation.range.size;
    return hipSuccess;
}

hipError_t hipMemGetAddressRange(hipDeviceptr_t *pbase, size_t *psize, hipDeviceptr_t dptr)
{
    return API(get_range(pbase, psize, dptr, hipErrorNotFound), pbase, psize, dptr);
}

hipError_t hipMemPtrGetInfo(void *ptr, size_t *size)
{
    return API(size ? get_range(NULL, size, ptr, hipErrorInvalidValue) : hipErrorInvalidValue, ptr,
               size);
}

static hipError_t get_device_pointer(void **out_pointer, const void *address, unsigned flags)
{
    struct allocation allocation;
    if (!out_pointer || flags != 0 || !memory_find(address, &allocation))
        return hipErrorInvalidValue;
    *out_pointer = device_pointer(&allocation, address);
    return hipSuccess;
}

hipError_t hipHostGetDevicePointer(void **devPtr, void *hstPtr, unsigned flags)
{
    return API(get_device_pointer(devPtr, hstPtr, flags), devPtr, hstPtr, flags);
}

static hipError_t get_host_flags(unsigned *out_flags, const void *address)
{
    struct allocation allocation;
    if (!out_flags || !memory_find(address, &allocation) ||
        (allocation.kind != MEMORY_PINNED && allocation.kind != MEMORY_MANAGED))
        return hipErrorInvalidValue;
    *out_flags = allocation.flags;
    return hipSuccess;
}

hipError_t hipHostGetFlags(unsigned *flagsPtr, void *hostPtr)
{
    return API(get_host_flags(flagsPtr, hostPtr), flagsPtr, hostPtr);
}

static hipError_t get_symbol(void **out_address, size_t *out_size, const void *symbol)
{
    if (!out_address && !out_size)
        return hipErrorInvalidValue;
    struct variable variable;
    TRY(variable_of_symbol(symbol, current_device(), &variable));
    if (out_address)
        *out_address = variable.address;
    else
        *out_size = variable.size;
    return hipSuccess;
}

hipError_t hipGetSymbolAddress(void **devPtr, const void *symbol)
{
    return API(get_symbol(devPtr, NULL, symbol), devPtr, symbol);
}

hipError_t hipGetSymbolSize(size_t *size, const void *symbol)
{
    return API(get_symbol(NULL, size, symbol), size, symbol);
}
