#include "runtime/core/image/texture_describe.h"

#include "runtime/core/image/array.h"

#include <string.h>

_Static_assert((int)TEXTURE_WRAP == hipAddressModeWrap &&
                   (int)TEXTURE_CLAMP == hipAddressModeClamp &&
                   (int)TEXTURE_MIRROR == hipAddressModeMirror &&
                   (int)TEXTURE_BORDER == hipAddressModeBorder,
               "the descriptor holds HIP's address modes");

static hipError_t describe_memory(void *address, struct format format, size_t width, size_t height,
                                  size_t pitch, struct texture_level *out_level)
{
    struct allocation allocation;
    size_t row = width * format_size(format);
    size_t reach;
    if ((uintptr_t)address % MEMORY_ALIGNMENT != 0 || width == 0 || height == 0 || pitch < row ||
        __builtin_mul_overflow(height - 1, pitch, &reach) ||
        __builtin_add_overflow(reach, row, &reach) || !memory_find(address, &allocation) ||
        (reach > range_left(&allocation.range, address) && allocation.kind != MEMORY_MAPPED))
        return hipErrorInvalidValue;
    *out_level = (struct texture_level){
        .data = address, .row_pitch = pitch, .extent = {(int32_t)width, (int32_t)height, 1}};
    return hipSuccess;
}

static hipError_t describe_linear(const hipResourceDesc *resource, struct format *out_format,
                                  struct texture_level *out_level)
{
    size_t size = resource->res.linear.sizeInBytes;
    TRY(format_of_channels(&resource->res.linear.desc, out_format));
    size_t width = size / format_size(*out_format);
    if (width > INT32_MAX)
        return hipErrorInvalidValue;
    return describe_memory(resource->res.linear.devPtr, *out_format, width, 1, size, out_level);
}

static hipError_t describe_pitched(const hipResourceDesc *resource, const struct device *device,
                                   struct format *out_format, struct texture_level *out_level)
{
    size_t width = resource->res.pitch2D.width;
    size_t height = resource->res.pitch2D.height;
    size_t pitch = resource->res.pitch2D.pitchInBytes;
    const int *most = device->properties.maxTexture2D;
    TRY(format_of_channels(&resource->res.pitch2D.desc, out_format));
    if (width > (size_t)most[0] || height > (size_t)most[1] ||
        pitch % device->properties.texturePitchAlignment != 0)
        return hipErrorInvalidValue;
    return describe_memory(resource->res.pitch2D.devPtr, *out_format, width, height, pitch,
                           out_level);
}

/* The part of `count` items that a view selects; a `last` of 0 means to the end. */
static hipError_t select_run(unsigned first, unsigned last, size_t count, size_t *out_count)
{
    size_t end = last ? (size_t)last + 1 : count;
    if (first >= end || end > count)
        return hipErrorInvalidValue;
    *out_count = end - first;
    return hipSuccess;
}

static hipError_t describe_array(const struct array *array, const struct hipResourceViewDesc *view,
                                 struct format *out_format, struct texture_level *out_level)
{
    if (!array)
        return hipErrorInvalidValue;
    *out_format = array->format;
    if (view->format != hipResViewFormatNone)
        TRY(format_of_view(view->format, out_format));
    if (format_size(*out_format) != format_size(array->format))
        return hipErrorInvalidValue;
    hipExtent size = array_size(array);
    char *data = array->storage->range.base;
    if (array->flags & hipArrayLayered) {
        size_t faces = array->flags & hipArrayCubemap ? 6 : 1;
        TRY(select_run(view->firstLayer, view->lastLayer, size.depth / faces, &size.depth));
        size.depth *= faces;
        data += view->firstLayer * faces * array->pitch * size.height;
    }
    *out_level = (struct texture_level){
        .data = data,
        .row_pitch = array->pitch,
        .slice_pitch = array->pitch * size.height,
        .extent = {(int32_t)array->extent.width, (int32_t)size.height, (int32_t)size.depth}};
    return hipSuccess;
}

static float clamp(float value, float lowest, float highest)
{
    value = value > lowest ? value : lowest;
    return value < highest ? value : highest;
}

static hipError_t describe_mipmapped(const struct texture_source *source, struct format *out_format,
                                     struct texture_descriptor *descriptor)
{
    const hipTextureDesc *sampling = &source->sampling;
    const struct hipResourceViewDesc *view = &source->view;
    const struct mipmapped_array *array = mipmapped_array_find(source->resource.res.mipmap.mipmap);
    size_t count;
    if (!array)
        return hipErrorInvalidValue;
    TRY(select_run(view->firstMipmapLevel, view->lastMipmapLevel, array->level_count, &count));
    for (size_t i = 0; i < count; i++)
        TRY(describe_array(array->levels[view->firstMipmapLevel + i], view, out_format,
                           &descriptor->levels[i]));
    /* ROCm ignores the clamps, so its programs leave the upper one 0 and expect every level. */
    float last = (float)(count - 1);
    bool is_clamped = sampling->maxMipmapLevelClamp > 0 || this_thread.in_cuda_call;
    float highest = is_clamped ? sampling->maxMipmapLevelClamp : last;
    descriptor->highest_level = clamp(highest, 0, last);
    descriptor->lowest_level = clamp(sampling->minMipmapLevelClamp, 0, descriptor->highest_level);
    descriptor->level_bias = sampling->mipmapLevelBias;
    descriptor->blend_levels = sampling->mipmapFilterMode == hipFilterModeLinear && count > 1;
    return hipSuccess;
}

static hipError_t describe_levels(const struct texture_source *source, const struct device *device,
                                  struct format *out_format, struct texture_descriptor *descriptor)
{
    const hipResourceDesc *resource = &source->resource;
    switch (resource->resType) {
    case hipResourceTypeArray:
        return describe_array(array_find(resource->res.array.array), &source->view, out_format,
                              descriptor->levels);
    case hipResourceTypeMipmappedArray: return describe_mipmapped(source, out_format, descriptor);
    case hipResourceTypeLinear: return describe_linear(resource, out_format, descriptor->levels);
    case hipResourceTypePitch2D:
        return describe_pitched(resource, device, out_format, descriptor->levels);
    default: return hipErrorInvalidValue;
    }
}

static enum texel_decoding decoding_of(struct format format, const hipTextureDesc *sampling)
{
    bool is_signed = format.kind == hipChannelFormatKindSigned;
    if (format.kind == hipChannelFormatKindFloat)
        return format.channel_bytes == 4 ? TEXEL_FLOAT : TEXEL_HALF;
    if (sampling->readMode != hipReadModeNormalizedFloat || format.channel_bytes == 4)
        return is_signed ? TEXEL_SIGNED : TEXEL_UNSIGNED;
    if (sampling->sRGB && format.type == HIP_AD_FORMAT_UNSIGNED_INT8 && format.channels == 4)
        return TEXEL_SRGB;
    return is_signed ? TEXEL_SIGNED_NORMALIZED : TEXEL_UNSIGNED_NORMALIZED;
}

/* IEC 61966-2-1. x^2.4 is x^2 times its fifth root, by Newton's method: the runtime has no other
 * use for libm. */
static float linear_of_srgb(double value)
{
    if (value <= 0.04045)
        return (float)(value / 12.92);
    double base = (value + 0.055) / 1.055;
    double square = base * base;
    double root = 1;
    for (int step = 0; step < 16; step++)
        root = (4 * root + square / (root * root * root * root)) / 5;
    return (float)(square * root);
}

static uint32_t border_bits(float colour, enum texel_decoding decoding)
{
    if (decoding < TEXEL_FLOAT)
        return (uint32_t)(int64_t)clamp(colour, (float)INT32_MIN, (float)UINT32_MAX);
    uint32_t bits;
    memcpy(&bits, &colour, sizeof bits);
    return bits;
}

static hipError_t describe_sampling(const struct texture_source *source,
                                    struct texture_descriptor *descriptor)
{
    const hipTextureDesc *sampling = &source->sampling;
    bool is_linear_memory = source->resource.resType == hipResourceTypeLinear;
    bool gives_floats = descriptor->decoding >= TEXEL_FLOAT;
    if (sampling->maxAnisotropy > 1 && !this_thread.in_cuda_call)
        return hipErrorNotSupported;
    descriptor->normalized_coordinates = sampling->normalizedCoords && !is_linear_memory;
    descriptor->blend_texels =
        sampling->filterMode == hipFilterModeLinear && gives_floats && !is_linear_memory;
    descriptor->blend_levels &= gives_floats;
    for (size_t axis = 0; axis < COUNT_OF(descriptor->address); axis++) {
        unsigned mode = sampling->addressMode[axis];
        /* Repeating is defined only for normalized coordinates. */
        bool usable =
            mode == TEXTURE_BORDER || (mode < TEXTURE_BORDER && descriptor->normalized_coordinates);
        descriptor->address[axis] = usable ? mode : TEXTURE_CLAMP;
    }
    for (size_t i = 0; i < COUNT_OF(descriptor->border); i++)
        descriptor->border[i] = border_bits(sampling->borderColor[i], descriptor->decoding);
    return hipSuccess;
}

hipError_t texture_describe(const struct texture_source *source, const struct device *device,
                            struct texture_image *out_image)
{
    struct texture_descriptor *descriptor = &out_image->descriptor;
    struct format format = {0};
    *descriptor = (struct texture_descriptor){0};
    TRY(describe_levels(source, device, &format, descriptor));
    descriptor->channel_bytes = format.channel_bytes;
    descriptor->channels = format.channels;
    descriptor->decoding = decoding_of(format, &source->sampling);
    TRY(describe_sampling(source, descriptor));
    out_image->format = format;
    out_image->size = sizeof *descriptor;
    for (int i = 0; descriptor->decoding == TEXEL_SRGB && i < TEXTURE_SRGB_VALUES; i++) {
        float value = linear_of_srgb(i / (TEXTURE_SRGB_VALUES - 1.0));
        memcpy(out_image->bytes + out_image->size, &value, sizeof value);
        out_image->size += sizeof value;
    }
    return hipSuccess;
}

void texture_image_place(struct texture_image *image, void *address)
{
    image->descriptor.srgb_table = (const float *)((struct texture_descriptor *)address + 1);
}
