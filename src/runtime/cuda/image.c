/* Arrays, and texture and surface objects. */
#include "runtime/cuda/face.h"

#include "runtime/core/image/array.h"

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind)
{
    return (cudaChannelFormatDesc){x, y, z, w, kind};
}

static hipError_t read_format(const hipChannelFormatDesc *channels, struct format *out_format)
{
    if (!channels)
        return hipErrorInvalidValue;
    return format_of_channels(channels, out_format) ? hipErrorInvalidChannelDescriptor : hipSuccess;
}

static hipError_t create_array(cudaArray_t *out_array, const cudaChannelFormatDesc *channels,
                               hipExtent extent, unsigned flags)
{
    TRY(read_format(TWIN(channels), &(struct format){0}));
    return hipMalloc3DArray(out_array, TWIN(channels), extent, flags);
}

cudaError_t cudaMallocArray(cudaArray_t *array, const cudaChannelFormatDesc *format, size_t width,
                            size_t height, unsigned int flags)
{
    return CUDA(create_array(array, format, (hipExtent){width, height, 0}, flags), array, format,
                width, height, flags);
}

cudaError_t cudaMalloc3DArray(cudaArray_t *array, const cudaChannelFormatDesc *format,
                              cudaExtent extent, unsigned int flags)
{
    return CUDA(create_array(array, format, AS(hipExtent, extent), flags), array, format, extent,
                flags);
}

cudaError_t cudaFreeArray(cudaArray_t array)
{
    return CUDA(array ? hipFreeArray(array) : hipSuccess, array);
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc *format, cudaExtent *extent, unsigned int *flags,
                             cudaArray_t array)
{
    return CUDA(hipArrayGetInfo(TWIN(format), TWIN(extent), flags, array), format, extent, flags,
                array);
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc *format, cudaArray_const_t array)
{
    return CUDA(hipGetChannelDesc(TWIN(format), array), format, array);
}

/* Levels past the one of a single element are left out. */
static hipError_t create_mipmap(cudaMipmappedArray_t *out_mipmap,
                                const cudaChannelFormatDesc *channels, hipExtent extent,
                                unsigned levels, unsigned flags)
{
    TRY(read_format(TWIN(channels), &(struct format){0}));
    size_t depth = flags & (cudaArrayLayered | cudaArrayCubemap) ? 0 : extent.depth;
    unsigned most = 64 - (unsigned)__builtin_clzll(extent.width | extent.height | depth | 1);
    return hipMallocMipmappedArray(out_mipmap, TWIN(channels), extent,
                                   levels < most ? levels : most, flags);
}

cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t *mipmap,
                                     const cudaChannelFormatDesc *format, cudaExtent extent,
                                     unsigned int levels, unsigned int flags)
{
    return CUDA(create_mipmap(mipmap, format, AS(hipExtent, extent), levels, flags), mipmap, format,
                extent, levels, flags);
}

cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t mipmap)
{
    return CUDA(mipmap ? hipFreeMipmappedArray(mipmap) : hipSuccess, mipmap);
}

cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t *array, cudaMipmappedArray_const_t mipmap,
                                       unsigned int level)
{
    return CUDA(hipGetMipmappedArrayLevel(array, mipmap, level), array, mipmap, level);
}

/* ---- Objects, which are numbers here and pointers in HIP ---- */

static hipError_t format_of_resource(const hipResourceDesc *resource, struct format *out_format)
{
    const struct array *array = NULL;
    const struct mipmapped_array *mipmapped;
    switch (resource->resType) {
    case hipResourceTypeLinear: return read_format(&resource->res.linear.desc, out_format);
    case hipResourceTypePitch2D: return read_format(&resource->res.pitch2D.desc, out_format);
    case hipResourceTypeArray: array = array_find(resource->res.array.array); break;
    case hipResourceTypeMipmappedArray:
        mipmapped = mipmapped_array_find(resource->res.mipmap.mipmap);
        array = mipmapped ? mipmapped->levels[0] : NULL;
        break;
    default: return hipErrorInvalidValue;
    }
    return array ? API_STORE(out_format, array->format) : hipErrorInvalidHandle;
}

/* HIP ignores a setting that the format cannot have. */
static hipError_t check_sampling(const cudaTextureDesc *sampling, const cudaResourceDesc *resource,
                                 const cudaResourceViewDesc *view)
{
    struct format format;
    TRY(format_of_resource(TWIN(resource), &format));
    if (view && view->format != cudaResViewFormatNone)
        TRY(format_of_view(view->format, &format));
    bool is_integer = format.kind != hipChannelFormatKindFloat;
    bool normalizes = sampling->readMode == cudaReadModeNormalizedFloat;
    bool blends =
        sampling->filterMode == cudaFilterModeLinear && resource->resType != cudaResourceTypeLinear;
    if (normalizes && (!is_integer || format.channel_bytes == sizeof(uint32_t)))
        return (hipError_t)cudaErrorInvalidNormSetting;
    if (blends && is_integer && !normalizes)
        return (hipError_t)cudaErrorInvalidFilterSetting;
    return blends && sampling->seamlessCubemap ? hipErrorNotSupported : hipSuccess;
}

static hipError_t create_texture(cudaTextureObject_t *out_object, const cudaResourceDesc *resource,
                                 const cudaTextureDesc *sampling, const cudaResourceViewDesc *view)
{
    TRY(out_object && resource && sampling ? check_sampling(sampling, resource, view)
                                           : hipErrorInvalidValue);
    return hipCreateTextureObject(TWIN(out_object), TWIN(resource), TWIN(sampling), TWIN(view));
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t *object, const cudaResourceDesc *resource,
                                    const cudaTextureDesc *sampling,
                                    const cudaResourceViewDesc *view)
{
    return CUDA(create_texture(object, resource, sampling, view), object, resource, sampling, view);
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t object)
{
    return CUDA(hipDestroyTextureObject(pointer_of(object)), object);
}

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc *resource, cudaTextureObject_t object)
{
    return CUDA(hipGetTextureObjectResourceDesc(TWIN(resource), pointer_of(object)), resource,
                object);
}

cudaError_t cudaGetTextureObjectResourceViewDesc(cudaResourceViewDesc *view,
                                                 cudaTextureObject_t object)
{
    return CUDA(hipGetTextureObjectResourceViewDesc(TWIN(view), pointer_of(object)), view, object);
}

/* HIP's description is the first part of CUDA's. */
static hipError_t get_sampling(cudaTextureDesc *out_sampling, cudaTextureObject_t object)
{
    TRY(hipGetTextureObjectTextureDesc(TWIN(out_sampling), pointer_of(object)));
    out_sampling->disableTrilinearOptimization = out_sampling->seamlessCubemap = 0;
    return hipSuccess;
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc *sampling, cudaTextureObject_t object)
{
    return CUDA(get_sampling(sampling, object), sampling, object);
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *object, const cudaResourceDesc *resource)
{
    return CUDA(hipCreateSurfaceObject(TWIN(object), TWIN(resource)), object, resource);
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t object)
{
    return CUDA(hipDestroySurfaceObject(pointer_of(object)), object);
}

cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc *resource, cudaSurfaceObject_t object)
{
    return CUDA(hipGetTextureObjectResourceDesc(TWIN(resource), pointer_of(object)), resource,
                object);
}
