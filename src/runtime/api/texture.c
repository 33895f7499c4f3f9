/* Texture and surface objects. The driver-style calls translate to and from the runtime's types. */
#include "runtime/api/api.h"
#include "runtime/api/texture_flags.h"
#include "runtime/core/image/array.h"
#include "runtime/core/image/texture.h"

#include <string.h>

static hipError_t create(hipTextureObject_t *out_object, const hipResourceDesc *resource,
                         const hipTextureDesc *sampling, const struct hipResourceViewDesc *view)
{
    if (!out_object || !resource || !sampling)
        return hipErrorInvalidValue;
    if (view && resource->resType != hipResourceTypeArray &&
        resource->resType != hipResourceTypeMipmappedArray)
        return hipErrorInvalidValue;
    struct texture_source source = {.resource = *resource, .sampling = *sampling};
    if (view)
        source.view = *view;
    return texture_create(&source, out_object);
}

hipError_t hipCreateTextureObject(hipTextureObject_t *pTexObject, const hipResourceDesc *pResDesc,
                                  const hipTextureDesc *pTexDesc,
                                  const struct hipResourceViewDesc *pResViewDesc)
{
    return API(create(pTexObject, pResDesc, pTexDesc, pResViewDesc), pTexObject, pResDesc, pTexDesc,
               pResViewDesc);
}

hipError_t hipDestroyTextureObject(hipTextureObject_t textureObject)
{
    return API(texture_destroy(textureObject), textureObject);
}

hipError_t hipTexObjectDestroy(hipTextureObject_t textureObject)
{
    return API(texture_destroy(textureObject), textureObject);
}

/* Copies out the member of the object's struct texture_source that lies at `offset`. */
static hipError_t get_part(void *out_part, size_t offset, size_t size, hipTextureObject_t object)
{
    struct texture_source source;
    TRY(out_part ? texture_source_of(object, &source) : hipErrorInvalidValue);
    memcpy(out_part, (char *)&source + offset, size);
    return hipSuccess;
}

#define GET_PART(member, out, object)                                                              \
    get_part(out, offsetof(struct texture_source, member), sizeof *(out), object)

hipError_t hipGetTextureObjectResourceDesc(hipResourceDesc *pResDesc,
                                           hipTextureObject_t textureObject)
{
    return API(GET_PART(resource, pResDesc, textureObject), pResDesc, textureObject);
}

hipError_t hipGetTextureObjectTextureDesc(hipTextureDesc *pTexDesc,
                                          hipTextureObject_t textureObject)
{
    return API(GET_PART(sampling, pTexDesc, textureObject), pTexDesc, textureObject);
}

hipError_t hipGetTextureObjectResourceViewDesc(struct hipResourceViewDesc *pResViewDesc,
                                               hipTextureObject_t textureObject)
{
    return API(GET_PART(view, pResViewDesc, textureObject), pResViewDesc, textureObject);
}

static hipError_t channels_of_driver(hipArray_Format type, unsigned count,
                                     hipChannelFormatDesc *out_channels)
{
    struct format format;
    TRY(format_of_driver(type, count, &format));
    *out_channels = format_channels(format);
    return hipSuccess;
}

static hipError_t resource_of_driver(const HIP_RESOURCE_DESC *in, hipResourceDesc *out)
{
    *out = (hipResourceDesc){.resType = (hipResourceType)in->resType};
    switch (in->resType) {
    case HIP_RESOURCE_TYPE_ARRAY: out->res.array.array = in->res.array.hArray; return hipSuccess;
    case HIP_RESOURCE_TYPE_MIPMAPPED_ARRAY:
        out->res.mipmap.mipmap = in->res.mipmap.hMipmappedArray;
        return hipSuccess;
    case HIP_RESOURCE_TYPE_LINEAR:
        out->res.linear.devPtr = in->res.linear.devPtr;
        out->res.linear.sizeInBytes = in->res.linear.sizeInBytes;
        return channels_of_driver(in->res.linear.format, in->res.linear.numChannels,
                                  &out->res.linear.desc);
    case HIP_RESOURCE_TYPE_PITCH2D:
        out->res.pitch2D.devPtr = in->res.pitch2D.devPtr;
        out->res.pitch2D.width = in->res.pitch2D.width;
        out->res.pitch2D.height = in->res.pitch2D.height;
        out->res.pitch2D.pitchInBytes = in->res.pitch2D.pitchInBytes;
        return channels_of_driver(in->res.pitch2D.format, in->res.pitch2D.numChannels,
                                  &out->res.pitch2D.desc);
    default: return hipErrorInvalidValue;
    }
}

static hipError_t driver_of_channels(const hipChannelFormatDesc *channels,
                                     hipArray_Format *out_type, unsigned *out_count)
{
    struct format format;
    TRY(format_of_channels(channels, &format));
    *out_type = format.type;
    *out_count = format.channels;
    return hipSuccess;
}

static hipError_t get_driver_resource(HIP_RESOURCE_DESC *out, hipTextureObject_t object)
{
    hipResourceDesc in;
    TRY(out ? GET_PART(resource, &in, object) : hipErrorInvalidValue);
    memset(out, 0, sizeof *out);
    out->resType = (HIPresourcetype)in.resType;
    switch (in.resType) {
    case hipResourceTypeArray: out->res.array.hArray = in.res.array.array; return hipSuccess;
    case hipResourceTypeMipmappedArray:
        out->res.mipmap.hMipmappedArray = in.res.mipmap.mipmap;
        return hipSuccess;
    case hipResourceTypeLinear:
        out->res.linear.devPtr = in.res.linear.devPtr;
        out->res.linear.sizeInBytes = in.res.linear.sizeInBytes;
        return driver_of_channels(&in.res.linear.desc, &out->res.linear.format,
                                  &out->res.linear.numChannels);
    default:
        out->res.pitch2D.devPtr = in.res.pitch2D.devPtr;
        out->res.pitch2D.width = in.res.pitch2D.width;
        out->res.pitch2D.height = in.res.pitch2D.height;
        out->res.pitch2D.pitchInBytes = in.res.pitch2D.pitchInBytes;
        return driver_of_channels(&in.res.pitch2D.desc, &out->res.pitch2D.format,
                                  &out->res.pitch2D.numChannels);
    }
}

/* The members that hipTextureDesc and HIP_TEXTURE_DESC share, with enums of equal values. */
#define COPY_SAMPLING(to, from)                                                                    \
    do {                                                                                           \
        memcpy((to)->addressMode, (from)->addressMode, sizeof(to)->addressMode);                   \
        memcpy((to)->borderColor, (from)->borderColor, sizeof(to)->borderColor);                   \
        (to)->filterMode = (unsigned)(from)->filterMode;                                           \
        (to)->mipmapFilterMode = (unsigned)(from)->mipmapFilterMode;                               \
        (to)->maxAnisotropy = (from)->maxAnisotropy;                                               \
        (to)->mipmapLevelBias = (from)->mipmapLevelBias;                                           \
        (to)->minMipmapLevelClamp = (from)->minMipmapLevelClamp;                                   \
        (to)->maxMipmapLevelClamp = (from)->maxMipmapLevelClamp;                                   \
    } while (0)

/* HIP_RESOURCE_VIEW_DESC is hipResourceViewDesc followed by reserved words. */
_Static_assert(offsetof(HIP_RESOURCE_VIEW_DESC, reserved) == sizeof(struct hipResourceViewDesc),
               "the two views must match");

static hipError_t create_driver(hipTextureObject_t *out_object, const HIP_RESOURCE_DESC *resource,
                                const HIP_TEXTURE_DESC *sampling,
                                const HIP_RESOURCE_VIEW_DESC *view)
{
    if (!resource || !sampling)
        return hipErrorInvalidValue;
    struct texture_source source = {0};
    TRY(resource_of_driver(resource, &source.resource));
    COPY_SAMPLING(&source.sampling, sampling);
    texture_flags_unpack(sampling->flags, &source.sampling.readMode,
                         &source.sampling.normalizedCoords, &source.sampling.sRGB);
    if (view)
        memcpy(&source.view, view, sizeof source.view);
    return create(out_object, &source.resource, &source.sampling, view ? &source.view : NULL);
}

hipError_t hipTexObjectCreate(hipTextureObject_t *pTexObject, const HIP_RESOURCE_DESC *pResDesc,
                              const HIP_TEXTURE_DESC *pTexDesc,
                              const HIP_RESOURCE_VIEW_DESC *pResViewDesc)
{
    return API(create_driver(pTexObject, pResDesc, pTexDesc, pResViewDesc), pTexObject, pResDesc,
               pTexDesc, pResViewDesc);
}

hipError_t hipTexObjectGetResourceDesc(HIP_RESOURCE_DESC *pResDesc,
                                       hipTextureObject_t textureObject)
{
    return API(get_driver_resource(pResDesc, textureObject), pResDesc, textureObject);
}

static hipError_t get_driver_sampling(HIP_TEXTURE_DESC *out, hipTextureObject_t object)
{
    hipTextureDesc in;
    TRY(out ? GET_PART(sampling, &in, object) : hipErrorInvalidValue);
    *out =
        (HIP_TEXTURE_DESC){.flags = texture_flags_pack(in.readMode, in.normalizedCoords, in.sRGB)};
    COPY_SAMPLING(out, &in);
    return hipSuccess;
}

hipError_t hipTexObjectGetTextureDesc(HIP_TEXTURE_DESC *pTexDesc, hipTextureObject_t textureObject)
{
    return API(get_driver_sampling(pTexDesc, textureObject), pTexDesc, textureObject);
}

static hipError_t get_driver_view(HIP_RESOURCE_VIEW_DESC *out, hipTextureObject_t object)
{
    TRY(GET_PART(view, (struct hipResourceViewDesc *)out, object));
    memset(out->reserved, 0, sizeof out->reserved);
    return hipSuccess;
}

hipError_t hipTexObjectGetResourceViewDesc(HIP_RESOURCE_VIEW_DESC *pResViewDesc,
                                           hipTextureObject_t textureObject)
{
    return API(get_driver_view(pResViewDesc, textureObject), pResViewDesc, textureObject);
}

static hipError_t create_surface(hipSurfaceObject_t *out_object, const hipResourceDesc *resource)
{
    if (!out_object || !resource || resource->resType != hipResourceTypeArray)
        return hipErrorInvalidValue;
    const struct array *array = array_find(resource->res.array.array);
    if (!array || (array->flags != hipArrayDefault && !(array->flags & hipArraySurfaceLoadStore)))
        return hipErrorInvalidValue;
    hipTextureObject_t object;
    TRY(texture_create(&(struct texture_source){.resource = *resource, .is_surface = true},
                       &object));
    *out_object = (hipSurfaceObject_t)object;
    return hipSuccess;
}

hipError_t hipCreateSurfaceObject(hipSurfaceObject_t *pSurfObject, const hipResourceDesc *pResDesc)
{
    return API(create_surface(pSurfObject, pResDesc), pSurfObject, pResDesc);
}

hipError_t hipDestroySurfaceObject(hipSurfaceObject_t surfaceObject)
{
    return API(texture_destroy(surfaceObject), surfaceObject);
}
