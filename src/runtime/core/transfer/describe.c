/* Checks copies and fills against the allocations that they touch, and turns them into commands. */
#include "runtime/core/image/array.h"
#include "runtime/core/module/module.h"
#include "runtime/core/transfer/transfer.h"

#include <limits.h>

enum access { READ, WRITE };

static bool is_empty(hipExtent extent)
{
    return extent.width == 0 || extent.height == 0 || extent.depth == 0;
}

static bool fits(size_t offset, size_t size, size_t limit)
{
    return offset <= limit && size <= limit - offset;
}

/* The offset of (x, y, z); false if that overflows. */
static bool offset_of(const struct copy_side *side, size_t x, size_t y, size_t z,
                      size_t *out_offset)
{
    size_t in_rows;
    size_t in_slices;
    return !__builtin_mul_overflow(y, side->pitch, &in_rows) &&
           !__builtin_mul_overflow(z, side->slice_pitch, &in_slices) &&
           !__builtin_add_overflow(in_rows, in_slices, out_offset) &&
           !__builtin_add_overflow(*out_offset, x, out_offset);
}

/* A transfer may run on from one mapping into the next, but from no other allocation. */
static hipError_t check_reach(struct allocation *allocation, const char *address, size_t size,
                              enum access access)
{
    for (;;) {
        bool mapped = allocation->kind == MEMORY_MAPPED;
        if (mapped && !(access == WRITE ? allocation->writers : allocation->readers))
            return hipErrorUnknown;
        size_t left = range_left(&allocation->range, address);
        if (size <= left)
            return hipSuccess;
        address += left;
        size -= left;
        if (!mapped || !memory_find(address, allocation) || allocation->kind != MEMORY_MAPPED)
            return hipErrorInvalidValue;
    }
}

static enum place place_of(enum memory_kind kind)
{
    if (memory_is_on_host(kind))
        return PLACE_PINNED;
    return kind == MEMORY_MANAGED ? PLACE_MANAGED : PLACE_DEVICE;
}

static hipError_t locate_memory(const struct copy_operand *operand, hipExtent extent,
                                enum access access, struct copy_side *side,
                                struct transfer_end *end)
{
    size_t start;
    size_t reach;
    size_t rows = operand->rows > extent.height ? operand->rows : extent.height;
    side->pitch = operand->pitch ? operand->pitch : extent.width;
    if (!operand->pointer || side->pitch < extent.width ||
        __builtin_mul_overflow(side->pitch, rows, &side->slice_pitch) ||
        !offset_of(side, operand->x, operand->y, operand->z, &start) ||
        !offset_of(side, extent.width, extent.height - 1, extent.depth - 1, &reach) ||
        __builtin_add_overflow(start, reach, &reach) ||
        !fits((uintptr_t)operand->pointer, reach, PTRDIFF_MAX))
        return hipErrorInvalidValue;
    side->address = (char *)operand->pointer + start;

    struct allocation allocation;
    if (!memory_find(operand->pointer, &allocation)) {
        *end = (struct transfer_end){.place = PLACE_PAGEABLE};
        return operand->type == hipMemoryTypeDevice ? hipErrorInvalidValue : hipSuccess;
    }
    *end = (struct transfer_end){place_of(allocation.kind), allocation.device,
                                 allocation.sync_memory_operations};
    return check_reach(&allocation, operand->pointer, reach, access);
}

static hipError_t locate_array(const struct copy_operand *operand, hipExtent extent,
                               struct copy_side *side, struct transfer_end *end)
{
    const struct array *array = array_find(operand->pointer);
    if (!array)
        return hipErrorInvalidValue;
    hipExtent size = array_size(array);
    /* Programs also copy the layers of a 1-D array as rows, which is the same memory. */
    if (array->extent.height == 0 && operand->z == 0 && extent.depth == 1)
        size = (hipExtent){size.width, size.depth, 1};
    if (!fits(operand->x, extent.width, size.width) ||
        !fits(operand->y, extent.height, size.height) ||
        !fits(operand->z, extent.depth, size.depth))
        return hipErrorInvalidValue;
    side->pitch = array->pitch;
    side->slice_pitch = array->pitch * size.height;
    side->address = array->storage->range.base + operand->x + operand->y * side->pitch +
                    operand->z * side->slice_pitch;
    *end = (struct transfer_end){.place = PLACE_ARRAY, .device = array->storage->device};
    return hipSuccess;
}

static hipError_t locate(const struct copy_operand *operand, hipExtent extent, enum access access,
                         struct copy_side *side, struct transfer_end *end)
{
    switch (operand->type) {
    case hipMemoryTypeArray: return locate_array(operand, extent, side, end);
    case hipMemoryTypeHost:
    case hipMemoryTypeDevice:
    case hipMemoryTypeManaged:
    case hipMemoryTypeUnified: return locate_memory(operand, extent, access, side, end);
    default: return hipErrorInvalidValue;
    }
}

static hipMemcpyKind direction_between(enum place to, enum place from)
{
    if (to == PLACE_MANAGED || from == PLACE_MANAGED)
        return hipMemcpyDefault;
    if (from <= PLACE_PINNED)
        return to <= PLACE_PINNED ? hipMemcpyHostToHost : hipMemcpyHostToDevice;
    return to <= PLACE_PINNED ? hipMemcpyDeviceToHost : hipMemcpyDeviceToDevice;
}

hipError_t copy_describe(const struct copy_operand *to, const struct copy_operand *from,
                         hipExtent extent, struct transfer *out_transfer)
{
    *out_transfer = (struct transfer){
        .command.kind = COMMAND_COPY, .empty = is_empty(extent), .host_waits = true};
    if (out_transfer->empty)
        return hipSuccess;
    struct copy_command *copy = &out_transfer->command.copy;
    TRY(locate(from, extent, READ, &copy->from, &out_transfer->from));
    TRY(locate(to, extent, WRITE, &copy->to, &out_transfer->to));
    copy->width = extent.width;
    copy->height = extent.height;
    copy->depth = extent.depth;
    copy->direction = direction_between(out_transfer->to.place, out_transfer->from.place);
    return hipSuccess;
}

hipError_t copy_types_of_kind(hipMemcpyKind kind, hipMemoryType *out_to, hipMemoryType *out_from)
{
    if (kind == hipMemcpyDeviceToDeviceNoCU)
        kind = hipMemcpyDeviceToDevice;
    if ((unsigned)kind > hipMemcpyDefault)
        return hipErrorInvalidMemcpyDirection;
    bool both = kind == hipMemcpyDeviceToDevice;
    *out_to = both || kind == hipMemcpyHostToDevice ? hipMemoryTypeDevice : hipMemoryTypeUnified;
    *out_from = both || kind == hipMemcpyDeviceToHost ? hipMemoryTypeDevice : hipMemoryTypeUnified;
    return hipSuccess;
}

/* The host need not wait for such a copy, unless the program has asked it to. */
static bool stays_on_one_device(const struct transfer *transfer)
{
    const struct transfer_end *to = &transfer->to;
    const struct transfer_end *from = &transfer->from;
    return to->place == PLACE_DEVICE && from->place == PLACE_DEVICE && to->device == from->device &&
           !to->sync_memory_operations && !from->sync_memory_operations;
}

hipError_t copy_describe_linear(void *to, const void *from, size_t size, hipMemcpyKind kind,
                                struct transfer *out_transfer)
{
    /* As on ROCm, the pointers decide the direction. The kind matters only if both are unknown,
     * when it shows that one of them is stale or wrong. CUDA holds each side to it. */
    hipMemoryType to_type = hipMemoryTypeUnified;
    hipMemoryType from_type = hipMemoryTypeUnified;
    if (size && to && from)
        TRY(copy_types_of_kind(kind, &to_type, &from_type));
    TRY(copy_describe(&(struct copy_operand){.type = hipMemoryTypeUnified, .pointer = to},
                      &(struct copy_operand){.type = hipMemoryTypeUnified, .pointer = from},
                      (hipExtent){size, 1, 1}, out_transfer));
    bool to_pageable = out_transfer->to.place == PLACE_PAGEABLE;
    bool from_pageable = out_transfer->from.place == PLACE_PAGEABLE;
    bool is_belied = (to_pageable && to_type == hipMemoryTypeDevice) ||
                     (from_pageable && from_type == hipMemoryTypeDevice);
    if (is_belied && ((to_pageable && from_pageable) || this_thread.in_cuda_call))
        return hipErrorInvalidValue;
    out_transfer->host_waits = !stays_on_one_device(out_transfer);
    return hipSuccess;
}

/* Makes an operand of one side of a hipMemcpy3DParms, whose array positions count elements. */
static hipError_t operand_3d(hipArray_t handle, hipPitchedPtr memory, hipPos position,
                             struct copy_operand *operand, size_t *element_size)
{
    if (!handle == !memory.ptr)
        return hipErrorInvalidValue;
    *operand = (struct copy_operand){operand->type, memory.ptr,   position.x,  position.y,
                                     position.z,    memory.pitch, memory.ysize};
    if (!handle)
        return hipSuccess;
    const struct array *array = array_find(handle);
    if (!array || (*element_size && *element_size != format_size(array->format)))
        return hipErrorInvalidValue;
    *element_size = format_size(array->format);
    operand->type = hipMemoryTypeArray;
    operand->pointer = handle;
    return __builtin_mul_overflow(position.x, *element_size, &operand->x) ? hipErrorInvalidValue
                                                                          : hipSuccess;
}

/* Whether the extent stays within the rows and slices that the program says the memory has. */
static bool keeps_to_layout(const struct copy_operand *operand, hipExtent extent)
{
    return fits(operand->x, extent.width, operand->pitch) &&
           (operand->rows == 0 || is_empty(extent) || extent.height <= operand->rows);
}

hipError_t copy_describe_3d(const hipMemcpy3DParms *parameters, struct transfer *out_transfer)
{
    if (!parameters)
        return hipErrorInvalidValue;
    const hipMemcpy3DParms *p = parameters;
    struct copy_operand to = {0};
    struct copy_operand from = {0};
    size_t element_size = 0;
    hipExtent extent = p->extent;
    hipError_t direction = copy_types_of_kind(p->kind, &to.type, &from.type);
    TRY(operand_3d(p->srcArray, p->srcPtr, p->srcPos, &from, &element_size));
    TRY(operand_3d(p->dstArray, p->dstPtr, p->dstPos, &to, &element_size));
    if (from.pitch < p->srcPtr.xsize || to.pitch < p->dstPtr.xsize)
        return hipErrorInvalidPitchValue;
    if (from.pitch >= INT_MAX || to.pitch >= INT_MAX)
        return hipErrorInvalidValue;
    if (element_size ? __builtin_mul_overflow(extent.width, element_size, &extent.width)
                     : !keeps_to_layout(&to, extent) || !keeps_to_layout(&from, extent))
        return hipErrorInvalidValue;
    TRY(direction);
    TRY(copy_describe(&to, &from, extent, out_transfer));
    out_transfer->host_waits = !stays_on_one_device(out_transfer);
    return hipSuccess;
}

static const void *driver_pointer(hipMemoryType type, const void *host, hipDeviceptr_t device,
                                  hipArray_t array)
{
    if (type == hipMemoryTypeArray)
        return array;
    return type == hipMemoryTypeHost ? host : device;
}

hipError_t copy_describe_driver(const HIP_MEMCPY3D *parameters, struct transfer *out_transfer)
{
    if (!parameters)
        return hipErrorInvalidValue;
    const HIP_MEMCPY3D *p = parameters;
    const void *target = driver_pointer(p->dstMemoryType, p->dstHost, p->dstDevice, p->dstArray);
    const void *source = driver_pointer(p->srcMemoryType, p->srcHost, p->srcDevice, p->srcArray);
    struct copy_operand to = {p->dstMemoryType, target,      p->dstXInBytes, p->dstY,
                              p->dstZ,          p->dstPitch, p->dstHeight};
    struct copy_operand from = {p->srcMemoryType, source,      p->srcXInBytes, p->srcY,
                                p->srcZ,          p->srcPitch, p->srcHeight};
    return copy_describe(&to, &from, (hipExtent){p->WidthInBytes, p->Height, p->Depth},
                         out_transfer);
}

static hipError_t locate_symbol(struct device *device, const void *symbol, size_t size,
                                size_t offset, hipMemcpyKind kind, hipMemcpyKind host_kind,
                                void **out_address)
{
    if (kind != host_kind && kind != hipMemcpyDefault && kind != hipMemcpyDeviceToDevice &&
        kind != hipMemcpyDeviceToDeviceNoCU)
        return hipErrorInvalidMemcpyDirection;
    struct variable variable;
    TRY(variable_of_symbol(symbol, device, &variable));
    if (!fits(offset, size, variable.size))
        return hipErrorInvalidValue;
    *out_address = (char *)variable.address + offset;
    return hipSuccess;
}

hipError_t copy_describe_to_symbol(struct device *device, const void *symbol, const void *from,
                                   size_t size, size_t offset, hipMemcpyKind kind,
                                   struct transfer *out_transfer)
{
    void *to;
    TRY(locate_symbol(device, symbol, size, offset, kind, hipMemcpyHostToDevice, &to));
    return copy_describe_linear(to, from, size, kind, out_transfer);
}

hipError_t copy_describe_from_symbol(struct device *device, void *to, const void *symbol,
                                     size_t size, size_t offset, hipMemcpyKind kind,
                                     struct transfer *out_transfer)
{
    void *from;
    TRY(locate_symbol(device, symbol, size, offset, kind, hipMemcpyDeviceToHost, &from));
    return copy_describe_linear(to, from, size, kind, out_transfer);
}

/* In HIP, the rows of a pitched allocation end with its first slice. */
static bool runs_into_next_slice(hipPitchedPtr to, size_t height)
{
    struct allocation allocation;
    return height > 1 && !this_thread.in_cuda_call && memory_find(to.ptr, &allocation) &&
           allocation.rows && allocation.pitch == to.pitch && height > allocation.rows;
}

hipError_t fill_describe(hipPitchedPtr to, hipExtent extent, uint32_t pattern,
                         uint32_t element_size, struct transfer *out_transfer)
{
    *out_transfer = (struct transfer){.command.kind = COMMAND_FILL, .empty = is_empty(extent)};
    if (out_transfer->empty)
        return hipSuccess;
    if (__builtin_mul_overflow(extent.width, element_size, &extent.width) ||
        runs_into_next_slice(to, extent.height))
        return hipErrorInvalidValue;
    struct fill_command *fill = &out_transfer->command.fill;
    *fill = (struct fill_command){.width = extent.width,
                                  .height = extent.height,
                                  .depth = extent.depth,
                                  .pattern = pattern & UINT32_MAX >> (32 - 8 * element_size),
                                  .element_size = element_size};
    struct copy_operand operand = {
        .type = hipMemoryTypeDevice, .pointer = to.ptr, .pitch = to.pitch, .rows = to.ysize};
    TRY(locate_memory(&operand, extent, WRITE, &fill->to, &out_transfer->to));
    out_transfer->from = out_transfer->to;
    out_transfer->host_waits =
        out_transfer->to.place != PLACE_DEVICE || out_transfer->to.sync_memory_operations;
    return hipSuccess;
}
