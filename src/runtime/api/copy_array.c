/* The copies that name an array in their parameters. Offsets and widths are in bytes. */
#include "runtime/api/transfer.h"
#include "runtime/core/image/array.h"

static struct copy_operand on_host(const void *pointer)
{
    return (struct copy_operand){.type = hipMemoryTypeHost, .pointer = pointer};
}

static struct copy_operand on_device(const void *pointer)
{
    return (struct copy_operand){.type = hipMemoryTypeDevice, .pointer = pointer};
}

/* Within the first row of each array. */
static hipError_t copy_row(struct copy_operand to, struct copy_operand from, size_t size,
                           struct variant variant)
{
    return to.pointer && from.pointer ? run_copy(variant, to, from, size, 1) : hipErrorInvalidValue;
}

hipError_t hipMemcpyHtoA(hipArray_t dstArray, size_t dstOffset, const void *srcHost, size_t count)
{
    return API(copy_row(in_array(dstArray, dstOffset, 0), on_host(srcHost), count, SYNC), dstArray,
               dstOffset, srcHost, count);
}

hipError_t hipMemcpyHtoAAsync(hipArray_t dstArray, size_t dstOffset, const void *srcHost,
                              size_t count, hipStream_t stream)
{
    return API(copy_row(in_array(dstArray, dstOffset, 0), on_host(srcHost), count, ASYNC(stream)),
               dstArray, dstOffset, srcHost, count, stream);
}

hipError_t hipMemcpyAtoH(void *dstHost, hipArray_t srcArray, size_t srcOffset, size_t count)
{
    return API(copy_row(on_host(dstHost), in_array(srcArray, srcOffset, 0), count, SYNC), dstHost,
               srcArray, srcOffset, count);
}

hipError_t hipMemcpyAtoHAsync(void *dstHost, hipArray_t srcArray, size_t srcOffset, size_t count,
                              hipStream_t stream)
{
    return API(copy_row(on_host(dstHost), in_array(srcArray, srcOffset, 0), count, ASYNC(stream)),
               dstHost, srcArray, srcOffset, count, stream);
}

hipError_t hipMemcpyDtoA(hipArray_t dstArray, size_t dstOffset, hipDeviceptr_t srcDevice,
                         size_t count)
{
    return API(copy_row(in_array(dstArray, dstOffset, 0), on_device(srcDevice), count, SYNC),
               dstArray, dstOffset, srcDevice, count);
}

hipError_t hipMemcpyAtoD(hipDeviceptr_t dstDevice, hipArray_t srcArray, size_t srcOffset,
                         size_t count)
{
    return API(copy_row(on_device(dstDevice), in_array(srcArray, srcOffset, 0), count, SYNC),
               dstDevice, srcArray, srcOffset, count);
}

hipError_t hipMemcpyAtoA(hipArray_t dstArray, size_t dstOffset, hipArray_t srcArray,
                         size_t srcOffset, size_t count)
{
    return API(
        copy_row(in_array(dstArray, dstOffset, 0), in_array(srcArray, srcOffset, 0), count, SYNC),
        dstArray, dstOffset, srcArray, srcOffset, count);
}

static hipError_t copy_with_array(enum direction direction, struct copy_operand array,
                                  struct copy_operand memory, size_t width, size_t height,
                                  hipMemcpyKind kind, struct variant variant)
{
    hipMemoryType to;
    hipMemoryType from;
    TRY(copy_types_of_kind(kind, &to, &from));
    memory.type = direction == TO_ARRAY ? from : to;
    return direction == TO_ARRAY ? run_copy(variant, array, memory, width, height)
                                 : run_copy(variant, memory, array, width, height);
}

static hipError_t copy_2d(enum direction direction, struct copy_operand array, const void *memory,
                          size_t pitch, size_t width, size_t height, hipMemcpyKind kind,
                          struct variant variant)
{
    if (!array.pointer)
        return hipErrorInvalidHandle;
    if (!memory)
        return hipErrorInvalidValue;
    if (pitch == 0 || pitch < width)
        return hipErrorInvalidPitchValue;
    return copy_with_array(direction, array,
                           (struct copy_operand){.pointer = memory, .pitch = pitch}, width, height,
                           kind, variant);
}

hipError_t hipMemcpy2DToArray(hipArray_t dst, size_t wOffset, size_t hOffset, const void *src,
                              size_t spitch, size_t width, size_t height, hipMemcpyKind kind)
{
    return API(
        copy_2d(TO_ARRAY, in_array(dst, wOffset, hOffset), src, spitch, width, height, kind, SYNC),
        dst, wOffset, hOffset, src, spitch, width, height, kind);
}

hipError_t hipMemcpy2DToArray_spt(hipArray_t dst, size_t wOffset, size_t hOffset, const void *src,
                                  size_t spitch, size_t width, size_t height, hipMemcpyKind kind)
{
    return API(copy_2d(TO_ARRAY, in_array(dst, wOffset, hOffset), src, spitch, width, height, kind,
                       SYNC_PER_THREAD),
               dst, wOffset, hOffset, src, spitch, width, height, kind);
}

hipError_t hipMemcpy2DToArrayAsync(hipArray_t dst, size_t wOffset, size_t hOffset, const void *src,
                                   size_t spitch, size_t width, size_t height, hipMemcpyKind kind,
                                   hipStream_t stream)
{
    return API(copy_2d(TO_ARRAY, in_array(dst, wOffset, hOffset), src, spitch, width, height, kind,
                       ASYNC(stream)),
               dst, wOffset, hOffset, src, spitch, width, height, kind, stream);
}

hipError_t hipMemcpy2DToArrayAsync_spt(hipArray_t dst, size_t wOffset, size_t hOffset,
                                       const void *src, size_t spitch, size_t width, size_t height,
                                       hipMemcpyKind kind, hipStream_t stream)
{
    return API(copy_2d(TO_ARRAY, in_array(dst, wOffset, hOffset), src, spitch, width, height, kind,
                       ASYNC_PER_THREAD(stream)),
               dst, wOffset, hOffset, src, spitch, width, height, kind, stream);
}

hipError_t hipMemcpy2DFromArray(void *dst, size_t dpitch, hipArray_const_t src, size_t wOffset,
                                size_t hOffset, size_t width, size_t height, hipMemcpyKind kind)
{
    return API(copy_2d(FROM_ARRAY, in_array(src, wOffset, hOffset), dst, dpitch, width, height,
                       kind, SYNC),
               dst, dpitch, src, wOffset, hOffset, width, height, kind);
}

hipError_t hipMemcpy2DFromArray_spt(void *dst, size_t dpitch, hipArray_const_t src, size_t wOffset,
                                    size_t hOffset, size_t width, size_t height, hipMemcpyKind kind)
{
    return API(copy_2d(FROM_ARRAY, in_array(src, wOffset, hOffset), dst, dpitch, width, height,
                       kind, SYNC_PER_THREAD),
               dst, dpitch, src, wOffset, hOffset, width, height, kind);
}

hipError_t hipMemcpy2DFromArrayAsync(void *dst, size_t dpitch, hipArray_const_t src, size_t wOffset,
                                     size_t hOffset, size_t width, size_t height,
                                     hipMemcpyKind kind, hipStream_t stream)
{
    return API(copy_2d(FROM_ARRAY, in_array(src, wOffset, hOffset), dst, dpitch, width, height,
                       kind, ASYNC(stream)),
               dst, dpitch, src, wOffset, hOffset, width, height, kind, stream);
}

hipError_t hipMemcpy2DFromArrayAsync_spt(void *dst, size_t dpitch, hipArray_const_t src,
                                         size_t wOffset, size_t hOffset, size_t width,
                                         size_t height, hipMemcpyKind kind, hipStream_t stream)
{
    return API(copy_2d(FROM_ARRAY, in_array(src, wOffset, hOffset), dst, dpitch, width, height,
                       kind, ASYNC_PER_THREAD(stream)),
               dst, dpitch, src, wOffset, hOffset, width, height, kind, stream);
}

static hipError_t copy_between_arrays(struct copy_operand to, struct copy_operand from,
                                      size_t width, size_t height, hipMemcpyKind kind)
{
    if (!to.pointer || !from.pointer)
        return hipErrorInvalidHandle;
    hipMemoryType ignored;
    TRY(copy_types_of_kind(kind, &ignored, &ignored));
    return run_copy(SYNC, to, from, width, height);
}

hipError_t hipMemcpy2DArrayToArray(hipArray_t dst, size_t wOffsetDst, size_t hOffsetDst,
                                   hipArray_const_t src, size_t wOffsetSrc, size_t hOffsetSrc,
                                   size_t width, size_t height, hipMemcpyKind kind)
{
    return API(copy_between_arrays(in_array(dst, wOffsetDst, hOffsetDst),
                                   in_array(src, wOffsetSrc, hOffsetSrc), width, height, kind),
               dst, wOffsetDst, hOffsetDst, src, wOffsetSrc, hOffsetSrc, width, height, kind);
}

hipError_t copy_run(enum direction direction, struct copy_operand at, const char *memory,
                    size_t size, hipMemcpyKind kind, struct variant variant)
{
    const struct array *array = array_find(at.pointer);
    if (!array || !memory)
        return hipErrorInvalidValue;
    hipExtent whole = array_size(array);
    struct allocation allocation;
    if (at.x >= whole.width || at.y >= whole.height ||
        size > (whole.height - at.y) * whole.width - at.x ||
        (memory_find(memory, &allocation) && size > range_left(&allocation.range, memory)))
        return hipErrorInvalidValue;
    do {
        size_t width = size < whole.width - at.x ? size : whole.width - at.x;
        size_t height = width == whole.width ? size / width : 1;
        TRY(copy_with_array(direction, at, on_host(memory), width, height, kind, variant));
        memory += width * height;
        size -= width * height;
        at = in_array(at.pointer, 0, at.y + height);
    } while (size);
    return hipSuccess;
}

hipError_t hipMemcpyToArray(hipArray_t dst, size_t wOffset, size_t hOffset, const void *src,
                            size_t count, hipMemcpyKind kind)
{
    return API(copy_run(TO_ARRAY, in_array(dst, wOffset, hOffset), src, count, kind, SYNC), dst,
               wOffset, hOffset, src, count, kind);
}

hipError_t hipMemcpyFromArray(void *dst, hipArray_const_t src, size_t wOffset, size_t hOffset,
                              size_t count, hipMemcpyKind kind)
{
    return API(copy_run(FROM_ARRAY, in_array(src, wOffset, hOffset), dst, count, kind, SYNC), dst,
               src, wOffset, hOffset, count, kind);
}

hipError_t hipMemcpyFromArray_spt(void *dst, hipArray_const_t src, size_t wOffset, size_t hOffset,
                                  size_t count, hipMemcpyKind kind)
{
    return API(
        copy_run(FROM_ARRAY, in_array(src, wOffset, hOffset), dst, count, kind, SYNC_PER_THREAD),
        dst, src, wOffset, hOffset, count, kind);
}
