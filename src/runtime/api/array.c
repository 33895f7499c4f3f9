/* Arrays and mipmapped arrays. */
#include "runtime/api/api.h"
#include "runtime/core/graph/capture_rules.h"
#include "runtime/core/image/array.h"

hipChannelFormatDesc hipCreateChannelDesc(int x, int y, int z, int w, hipChannelFormatKind f)
{
    return (hipChannelFormatDesc){x, y, z, w, f};
}

/* What a program asks for, in either of HIP's spellings. */
struct request {
    hipError_t validity;
    struct format format;
    hipExtent extent;
    unsigned flags;
};

static struct request runtime_request(const hipChannelFormatDesc *channels, hipExtent extent,
                                      unsigned flags)
{
    struct request request = {.extent = extent, .flags = flags};
    request.validity = format_of_channels(channels, &request.format);
    return request;
}

static struct request driver_request(const HIP_ARRAY3D_DESCRIPTOR *descriptor)
{
    if (!descriptor)
        return (struct request){.validity = hipErrorInvalidValue};
    struct request request = {.extent = {descriptor->Width, descriptor->Height, descriptor->Depth},
                              .flags = descriptor->Flags};
    request.validity =
        format_of_driver(descriptor->Format, descriptor->NumChannels, &request.format);
    return request;
}

static struct request driver_request_2d(const HIP_ARRAY_DESCRIPTOR *descriptor)
{
    if (!descriptor)
        return driver_request(NULL);
    return driver_request(&(HIP_ARRAY3D_DESCRIPTOR){
        descriptor->Width, descriptor->Height, 0, descriptor->Format, descriptor->NumChannels, 0});
}

static hipError_t create(hipArray_t *out_array, struct request request)
{
    TRY(refuse_during_capture());
    TRY(out_array ? request.validity : hipErrorInvalidValue);
    return array_create(request.format, request.extent, request.flags, out_array);
}

hipError_t hipMallocArray(hipArray_t *array, const hipChannelFormatDesc *desc, size_t width,
                          size_t height, unsigned flags)
{
    return API(create(array, runtime_request(desc, (hipExtent){width, height, 0}, flags)), array,
               desc, width, height, flags);
}

hipError_t hipMalloc3DArray(hipArray_t *array, const hipChannelFormatDesc *desc, hipExtent extent,
                            unsigned flags)
{
    return API(create(array, runtime_request(desc, extent, flags)), array, desc, extent, flags);
}

hipError_t hipArrayCreate(hipArray_t *array, const HIP_ARRAY_DESCRIPTOR *descriptor)
{
    return API(create(array, driver_request_2d(descriptor)), array, descriptor);
}

hipError_t hipArray3DCreate(hipArray_t *array, const HIP_ARRAY3D_DESCRIPTOR *descriptor)
{
    return API(create(array, driver_request(descriptor)), array, descriptor);
}

static hipError_t destroy(hipArray_t array)
{
    TRY(refuse_during_capture());
    return array_destroy(array);
}

hipError_t hipFreeArray(hipArray_t array)
{
    return API(destroy(array), array);
}

hipError_t hipArrayDestroy(hipArray_t array)
{
    return API(destroy(array), array);
}

static hipError_t get_info(hipChannelFormatDesc *out_channels, hipExtent *out_extent,
                           unsigned *out_flags, hipArray_const_t handle)
{
    const struct array *array = array_find(handle);
    if (!array)
        return hipErrorInvalidHandle;
    if (out_channels)
        *out_channels = format_channels(array->format);
    if (out_extent)
        *out_extent = array->extent;
    if (out_flags)
        *out_flags = array->flags;
    return hipSuccess;
}

hipError_t hipArrayGetInfo(hipChannelFormatDesc *desc, hipExtent *extent, unsigned *flags,
                           hipArray_t array)
{
    return API(get_info(desc, extent, flags, array), desc, extent, flags, array);
}

hipError_t hipGetChannelDesc(hipChannelFormatDesc *desc, hipArray_const_t array)
{
    return API(desc ? get_info(desc, NULL, NULL, array) : hipErrorInvalidValue, desc, array);
}

static hipError_t get_descriptor(HIP_ARRAY_DESCRIPTOR *out_2d, HIP_ARRAY3D_DESCRIPTOR *out_3d,
                                 hipArray_t handle)
{
    TRY(refuse_during_capture());
    const struct array *array = array_find(handle);
    if (!array)
        return hipErrorInvalidHandle;
    hipExtent extent = array->extent;
    struct format format = array->format;
    if (out_2d)
        *out_2d = (HIP_ARRAY_DESCRIPTOR){extent.width, extent.height, format.type, format.channels};
    if (out_3d)
        *out_3d = (HIP_ARRAY3D_DESCRIPTOR){extent.width, extent.height,   extent.depth,
                                           format.type,  format.channels, array->flags};
    return out_2d || out_3d ? hipSuccess : hipErrorInvalidValue;
}

hipError_t hipArrayGetDescriptor(HIP_ARRAY_DESCRIPTOR *descriptor, hipArray_t array)
{
    return API(get_descriptor(descriptor, NULL, array), descriptor, array);
}

hipError_t hipArray3DGetDescriptor(HIP_ARRAY3D_DESCRIPTOR *descriptor, hipArray_t array)
{
    return API(get_descriptor(NULL, descriptor, array), descriptor, array);
}

static hipError_t create_mipmapped(hipMipmappedArray_t *out_array, struct request request,
                                   unsigned level_count)
{
    TRY(refuse_during_capture());
    TRY(out_array ? request.validity : hipErrorInvalidValue);
    return mipmapped_array_create(request.format, request.extent, request.flags, level_count,
                                  out_array);
}

hipError_t hipMallocMipmappedArray(hipMipmappedArray_t *mipmappedArray,
                                   const hipChannelFormatDesc *desc, hipExtent extent,
                                   unsigned numLevels, unsigned flags)
{
    return API(create_mipmapped(mipmappedArray, runtime_request(desc, extent, flags), numLevels),
               mipmappedArray, desc, extent, numLevels, flags);
}

hipError_t hipMipmappedArrayCreate(hipMipmappedArray_t *mipmappedArray,
                                   HIP_ARRAY3D_DESCRIPTOR *descriptor, unsigned numLevels)
{
    return API(create_mipmapped(mipmappedArray, driver_request(descriptor), numLevels),
               mipmappedArray, descriptor, numLevels);
}

static hipError_t destroy_mipmapped(hipMipmappedArray_t array)
{
    TRY(refuse_during_capture());
    return mipmapped_array_destroy(array);
}

hipError_t hipFreeMipmappedArray(hipMipmappedArray_t mipmappedArray)
{
    return API(destroy_mipmapped(mipmappedArray), mipmappedArray);
}

hipError_t hipMipmappedArrayDestroy(hipMipmappedArray_t mipmappedArray)
{
    return API(destroy_mipmapped(mipmappedArray), mipmappedArray);
}

static hipError_t get_level(hipArray_t *out_array, hipMipmappedArray_const_t handle, unsigned level)
{
    if (!out_array)
        return hipErrorInvalidValue;
    const struct mipmapped_array *mipmapped = mipmapped_array_find(handle);
    if (!mipmapped)
        return hipErrorInvalidHandle;
    if (level >= mipmapped->level_count)
        return hipErrorInvalidValue;
    *out_array = mipmapped->levels[level]->handle;
    return hipSuccess;
}

hipError_t hipGetMipmappedArrayLevel(hipArray_t *levelArray,
                                     hipMipmappedArray_const_t mipmappedArray, unsigned level)
{
    return API(get_level(levelArray, mipmappedArray, level), levelArray, mipmappedArray, level);
}

hipError_t hipMipmappedArrayGetLevel(hipArray_t *levelArray, hipMipmappedArray_t mipmappedArray,
                                     unsigned level)
{
    return API(get_level(levelArray, mipmappedArray, level), levelArray, mipmappedArray, level);
}
