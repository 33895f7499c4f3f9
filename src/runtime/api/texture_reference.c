/* Texture references. Binding one makes a texture object from the settings that it then holds; the
 * hipTexRefSet calls make a new object at once if the reference is bound. */
#include "runtime/api/api.h"
#include "runtime/api/texture_flags.h"
#include "runtime/core/image/array.h"
#include "runtime/core/module/module.h"
#include "runtime/core/module/texture_reference.h"

#include <string.h>

/* HIP declares the reference const, and writes to it. */
static hipError_t bind(const textureReference *reference, struct texture_source source)
{
    if (!reference)
        return hipErrorInvalidValue;
    hipTextureDesc *sampling = &source.sampling;
    memcpy(sampling->addressMode, reference->addressMode, sizeof sampling->addressMode);
    sampling->filterMode = reference->filterMode;
    sampling->readMode = reference->readMode;
    sampling->sRGB = reference->sRGB;
    sampling->normalizedCoords = reference->normalized;
    sampling->maxAnisotropy = reference->maxAnisotropy;
    sampling->mipmapFilterMode = reference->mipmapFilterMode;
    sampling->mipmapLevelBias = reference->mipmapLevelBias;
    sampling->minMipmapLevelClamp = reference->minMipmapLevelClamp;
    sampling->maxMipmapLevelClamp = reference->maxMipmapLevelClamp;
    return texture_reference_bind((textureReference *)reference, &source);
}

/* Moves `address` back to where a texture may start. The program must take the offset. */
static hipError_t align(const void **address, size_t *out_offset, size_t *out_shift)
{
    *out_shift = (uintptr_t)*address % MEMORY_ALIGNMENT;
    if (*out_shift && !out_offset)
        return hipErrorInvalidValue;
    if (out_offset)
        *out_offset = *out_shift;
    *address = (const char *)*address - *out_shift;
    return hipSuccess;
}

static hipError_t bind_linear(size_t *out_offset, const textureReference *reference,
                              const void *address, const hipChannelFormatDesc *channels,
                              size_t size)
{
    struct allocation allocation;
    size_t shift;
    if (!channels || !memory_find(address, &allocation))
        return hipErrorInvalidValue;
    /* The size defaults to UINT_MAX, which stands for all that there is. */
    size_t left = range_left(&allocation.range, address);
    TRY(align(&address, out_offset, &shift));
    hipResourceDesc resource = {
        .resType = hipResourceTypeLinear,
        .res.linear = {(void *)address, *channels, shift + (size < left ? size : left)}};
    return bind(reference, (struct texture_source){.resource = resource});
}

hipError_t hipBindTexture(size_t *offset, const textureReference *tex, const void *devPtr,
                          const hipChannelFormatDesc *desc, size_t size)
{
    return API(bind_linear(offset, tex, devPtr, desc, size), offset, tex, devPtr, desc, size);
}

static hipError_t bind_pitched(size_t *out_offset, const textureReference *reference,
                               const void *address, const hipChannelFormatDesc *channels,
                               size_t width, size_t height, size_t pitch)
{
    struct format format;
    size_t shift;
    TRY(format_of_channels(channels, &format));
    TRY(align(&address, out_offset, &shift));
    hipResourceDesc resource = {.resType = hipResourceTypePitch2D,
                                .res.pitch2D = {(void *)address, *channels,
                                                shift / format_size(format) + width, height,
                                                pitch}};
    return bind(reference, (struct texture_source){.resource = resource});
}

hipError_t hipBindTexture2D(size_t *offset, const textureReference *tex, const void *devPtr,
                            const hipChannelFormatDesc *desc, size_t width, size_t height,
                            size_t pitch)
{
    return API(bind_pitched(offset, tex, devPtr, desc, width, height, pitch), offset, tex, devPtr,
               desc, width, height, pitch);
}

static hipResourceDesc of_array(hipArray_const_t array)
{
    return (hipResourceDesc){.resType = hipResourceTypeArray, .res.array = {(hipArray_t)array}};
}

static hipResourceDesc of_mipmapped(hipMipmappedArray_const_t array)
{
    return (hipResourceDesc){.resType = hipResourceTypeMipmappedArray,
                             .res.mipmap = {(hipMipmappedArray_t)array}};
}

static hipError_t bind_view(const textureReference *reference, hipResourceDesc resource,
                            const hipChannelFormatDesc *channels)
{
    struct format format;
    TRY(format_of_channels(channels, &format));
    return bind(reference,
                (struct texture_source){.resource = resource, .view.format = format_view(format)});
}

hipError_t hipBindTextureToArray(const textureReference *tex, hipArray_const_t array,
                                 const hipChannelFormatDesc *desc)
{
    return API(bind_view(tex, of_array(array), desc), tex, array, desc);
}

hipError_t hipBindTextureToMipmappedArray(const textureReference *tex,
                                          hipMipmappedArray_const_t mipmappedArray,
                                          const hipChannelFormatDesc *desc)
{
    return API(bind_view(tex, of_mipmapped(mipmappedArray), desc), tex, mipmappedArray, desc);
}

hipError_t hipUnbindTexture(const textureReference *tex)
{
    return API(tex ? texture_reference_bind((textureReference *)tex, NULL) : hipErrorInvalidValue,
               tex);
}

static hipError_t get_of_symbol(const textureReference **out_reference, const void *symbol)
{
    struct variable variable;
    TRY(out_reference ? variable_of_symbol(symbol, current_device(), &variable)
                      : hipErrorInvalidValue);
    *out_reference = symbol;
    return hipSuccess;
}

hipError_t hipGetTextureReference(const textureReference **texref, const void *symbol)
{
    return API(get_of_symbol(texref, symbol), texref, symbol);
}

static hipError_t get_of_module(textureReference **out_reference, hipModule_t handle,
                                const char *name)
{
    if (!out_reference || !name || !*name)
        return hipErrorInvalidValue;
    struct module *module = module_find(handle);
    return module ? texture_reference_of_module(module, name, out_reference)
                  : hipErrorInvalidHandle;
}

hipError_t hipModuleGetTexRef(textureReference **texRef, hipModule_t hmod, const char *name)
{
    return API(get_of_module(texRef, hmod, name), texRef, hmod, name);
}

static hipError_t channels_of(const textureReference *reference, hipChannelFormatDesc *out_channels)
{
    struct format format;
    if (!reference)
        return hipErrorInvalidValue;
    /* A reference declared in the program has only the channels of its type. */
    *out_channels = reference->channelDesc;
    if (format_of_driver(reference->format, (unsigned)reference->numChannels, &format) ==
        hipSuccess)
        *out_channels = format_channels(format);
    return hipSuccess;
}

static hipError_t set_address(size_t *out_offset, textureReference *reference, const void *address,
                              size_t size)
{
    hipChannelFormatDesc channels;
    TRY(channels_of(reference, &channels));
    return bind_linear(out_offset, reference, address, &channels, size);
}

hipError_t hipTexRefSetAddress(size_t *ByteOffset, textureReference *texRef, hipDeviceptr_t dptr,
                               size_t bytes)
{
    return API(set_address(ByteOffset, texRef, dptr, bytes), ByteOffset, texRef, dptr, bytes);
}

static hipError_t set_address_2d(textureReference *reference, const HIP_ARRAY_DESCRIPTOR *shape,
                                 const void *address, size_t pitch)
{
    struct format format;
    TRY(shape ? format_of_driver(shape->Format, shape->NumChannels, &format)
              : hipErrorInvalidValue);
    hipChannelFormatDesc channels = format_channels(format);
    return bind_pitched(NULL, reference, address, &channels, shape->Width, shape->Height, pitch);
}

hipError_t hipTexRefSetAddress2D(textureReference *texRef, const HIP_ARRAY_DESCRIPTOR *desc,
                                 hipDeviceptr_t dptr, size_t Pitch)
{
    return API(set_address_2d(texRef, desc, dptr, Pitch), texRef, desc, dptr, Pitch);
}

/* The reference takes on the format of `first`, the array or its first level. */
static hipError_t set_array(textureReference *reference, hipResourceDesc resource,
                            const struct array *first, unsigned flags)
{
    if (!first || flags != HIP_TRSA_OVERRIDE_FORMAT)
        return hipErrorInvalidValue;
    TRY(bind(reference, (struct texture_source){.resource = resource}));
    reference->format = first->format.type;
    reference->numChannels = (int)first->format.channels;
    return hipSuccess;
}

hipError_t hipTexRefSetArray(textureReference *texRef, hipArray_const_t array, unsigned flags)
{
    return API(set_array(texRef, of_array(array), array_find(array), flags), texRef, array, flags);
}

static hipError_t set_mipmapped(textureReference *reference, hipMipmappedArray_t handle,
                                unsigned flags)
{
    const struct mipmapped_array *array = mipmapped_array_find(handle);
    return set_array(reference, of_mipmapped(handle), array ? array->levels[0] : NULL, flags);
}

hipError_t hipTexRefSetMipmappedArray(textureReference *texRef,
                                      struct hipMipmappedArray *mipmappedArray, unsigned flags)
{
    return API(set_mipmapped(texRef, mipmappedArray, flags), texRef, mipmappedArray, flags);
}

/* Brings the object of a bound reference up to date with the reference's settings. */
static hipError_t refresh(textureReference *reference)
{
    struct texture_source source;
    if (texture_source_of(reference->textureObject, &source) != hipSuccess)
        return hipSuccess;
    return bind(reference, source);
}

/* Evaluates the assignments, which use `reference`, unless that is null. */
#define SET(reference, ...) ((reference) ? (__VA_ARGS__, refresh(reference)) : hipErrorInvalidValue)

hipError_t hipTexRefSetAddressMode(textureReference *texRef, int dim, hipTextureAddressMode am)
{
    return API(dim < 0 || dim > 2 ? hipErrorInvalidValue
                                  : SET(texRef, texRef->addressMode[dim] = am),
               texRef, dim, am);
}

hipError_t hipTexRefSetFilterMode(textureReference *texRef, hipTextureFilterMode fm)
{
    return API(SET(texRef, texRef->filterMode = fm), texRef, fm);
}

hipError_t hipTexRefSetFlags(textureReference *texRef, unsigned flags)
{
    return API(SET(texRef, texture_flags_unpack(flags, &texRef->readMode, &texRef->normalized,
                                                &texRef->sRGB)),
               texRef, flags);
}

/* The one setting that a bound reference can refuse. If it stayed, every later one would fail. */
static hipError_t set_anisotropy(textureReference *reference, unsigned anisotropy)
{
    if (!reference)
        return hipErrorInvalidValue;
    unsigned before = reference->maxAnisotropy;
    reference->maxAnisotropy = anisotropy;
    hipError_t result = refresh(reference);
    if (result != hipSuccess)
        reference->maxAnisotropy = before;
    return result;
}

hipError_t hipTexRefSetMaxAnisotropy(textureReference *texRef, unsigned maxAniso)
{
    return API(set_anisotropy(texRef, maxAniso), texRef, maxAniso);
}

hipError_t hipTexRefSetMipmapFilterMode(textureReference *texRef, hipTextureFilterMode fm)
{
    return API(SET(texRef, texRef->mipmapFilterMode = fm), texRef, fm);
}

hipError_t hipTexRefSetMipmapLevelBias(textureReference *texRef, float bias)
{
    return API(SET(texRef, texRef->mipmapLevelBias = bias), texRef, bias);
}

hipError_t hipTexRefSetMipmapLevelClamp(textureReference *texRef, float lowest, float highest)
{
    return API(
        SET(texRef, texRef->minMipmapLevelClamp = lowest, texRef->maxMipmapLevelClamp = highest),
        texRef, lowest, highest);
}

static hipError_t set_format(textureReference *reference, hipArray_Format type, int channels)
{
    if (!reference)
        return hipErrorInvalidValue;
    reference->format = type;
    reference->numChannels = channels;
    /* Only linear memory has no format but the reference's. */
    struct texture_source source;
    if (texture_source_of(reference->textureObject, &source) != hipSuccess ||
        source.resource.resType != hipResourceTypeLinear)
        return hipSuccess;
    TRY(channels_of(reference, &source.resource.res.linear.desc));
    return bind(reference, source);
}

hipError_t hipTexRefSetFormat(textureReference *texRef, hipArray_Format fmt,
                              int NumPackedComponents)
{
    return API(set_format(texRef, fmt, NumPackedComponents), texRef, fmt, NumPackedComponents);
}

/* textureReference has no room for a colour; texture objects have one. */
hipError_t hipTexRefSetBorderColor(textureReference *texRef, float *pBorderColor)
{
    return API(texRef && pBorderColor ? hipErrorNotSupported : hipErrorInvalidValue, texRef,
               pBorderColor);
}

hipError_t hipTexRefGetBorderColor(float *pBorderColor, const textureReference *texRef)
{
    return API(texRef && pBorderColor ? hipErrorNotSupported : hipErrorInvalidValue, pBorderColor,
               texRef);
}

/* Evaluates the assignments if `valid`. */
#define GET(valid, ...) ((valid) ? (__VA_ARGS__, hipSuccess) : hipErrorInvalidValue)

hipError_t hipTexRefGetAddressMode(hipTextureAddressMode *pam, const textureReference *texRef,
                                   int dim)
{
    return API(GET(pam && texRef && dim >= 0 && dim <= 2, *pam = texRef->addressMode[dim]), pam,
               texRef, dim);
}

hipError_t hipTexRefGetFilterMode(hipTextureFilterMode *pfm, const textureReference *texRef)
{
    return API(GET(pfm && texRef, *pfm = texRef->filterMode), pfm, texRef);
}

hipError_t hipTexRefGetFlags(unsigned *pFlags, const textureReference *texRef)
{
    return API(GET(pFlags && texRef, *pFlags = texture_flags_pack(
                                         texRef->readMode, texRef->normalized, texRef->sRGB)),
               pFlags, texRef);
}

hipError_t hipTexRefGetFormat(hipArray_Format *pFormat, int *pNumChannels,
                              const textureReference *texRef)
{
    return API(GET(pFormat && pNumChannels && texRef, *pFormat = texRef->format,
                   *pNumChannels = texRef->numChannels),
               pFormat, pNumChannels, texRef);
}

hipError_t hipTexRefGetMaxAnisotropy(int *pmaxAniso, const textureReference *texRef)
{
    return API(GET(pmaxAniso && texRef, *pmaxAniso = (int)texRef->maxAnisotropy), pmaxAniso,
               texRef);
}

hipError_t hipTexRefGetMipmapFilterMode(hipTextureFilterMode *pfm, const textureReference *texRef)
{
    return API(GET(pfm && texRef, *pfm = texRef->mipmapFilterMode), pfm, texRef);
}

hipError_t hipTexRefGetMipmapLevelBias(float *pbias, const textureReference *texRef)
{
    return API(GET(pbias && texRef, *pbias = texRef->mipmapLevelBias), pbias, texRef);
}

hipError_t hipTexRefGetMipmapLevelClamp(float *lowest, float *highest,
                                        const textureReference *texRef)
{
    return API(GET(lowest && highest && texRef, *lowest = texRef->minMipmapLevelClamp,
                   *highest = texRef->maxMipmapLevelClamp),
               lowest, highest, texRef);
}

/* Always 0, as on ROCm: only the call that binds reports an offset. */
hipError_t hipGetTextureAlignmentOffset(size_t *offset, const textureReference *texRef)
{
    return API(GET(offset && texRef, *offset = 0), offset, texRef);
}

/* Every kind of resource starts with its handle or address. */
static hipError_t get_bound(void *out_pointer, const textureReference *reference,
                            hipResourceType type, hipResourceType or_type)
{
    struct texture_source source;
    TRY(out_pointer && reference ? texture_source_of(reference->textureObject, &source)
                                 : hipErrorInvalidValue);
    if (source.resource.resType != type && source.resource.resType != or_type)
        return hipErrorInvalidValue;
    memcpy(out_pointer, &source.resource.res, sizeof(void *));
    return hipSuccess;
}

hipError_t hipTexRefGetAddress(hipDeviceptr_t *dev_ptr, const textureReference *texRef)
{
    return API(get_bound((void *)dev_ptr, texRef, hipResourceTypeLinear, hipResourceTypePitch2D),
               dev_ptr, texRef);
}

hipError_t hipTexRefGetArray(hipArray_t *pArray, const textureReference *texRef)
{
    return API(get_bound((void *)pArray, texRef, hipResourceTypeArray, hipResourceTypeArray),
               pArray, texRef);
}

hipError_t hipTexRefGetMipMappedArray(hipMipmappedArray_t *pArray, const textureReference *texRef)
{
    return API(get_bound((void *)pArray, texRef, hipResourceTypeMipmappedArray,
                         hipResourceTypeMipmappedArray),
               pArray, texRef);
}
