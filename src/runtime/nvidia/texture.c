/* Makes the driver's textures over the memory of ours. Whatever the units would answer otherwise
 * than the software sampler, beyond the rounding of a filter, is left to that, and so is what the
 * driver refuses: memory that is misaligned or too large for it. */
#include "abi/nvidia_texture.h"
#include "runtime/core/image/texture_backend.h"
#include "runtime/nvidia/gpu.h"

#include <stdlib.h>
#include <string.h>

_Static_assert((int)TEXTURE_WRAP == CU_TR_ADDRESS_MODE_WRAP &&
                   (int)TEXTURE_CLAMP == CU_TR_ADDRESS_MODE_CLAMP &&
                   (int)TEXTURE_MIRROR == CU_TR_ADDRESS_MODE_MIRROR &&
                   (int)TEXTURE_BORDER == CU_TR_ADDRESS_MODE_BORDER,
               "the address modes pass unchanged");
_Static_assert(sizeof(struct nvidia_texture) <= sizeof((struct texture_image){0}.bytes),
               "an image has room for the handles");

/* What the driver asks of a texture's address and pitch, on every chip so far. */
enum { TEXTURE_ALIGNMENT = 512, PITCH_ALIGNMENT = 32 };

/* Up to this row of a sheet, a float holds the 9 bits of fraction that a filter looks at. */
enum { SHEET_ROWS = 1 << 15 };

/* The `native` of a texture. */
struct handles {
    size_t count;
    void *items[NVIDIA_MAX_PLANES + NVIDIA_MAX_SHEETS + 1];
};

struct maker {
    struct nvidia_texture texture;
    struct format format;
    struct handles *handles;
};

static bool make_handle(struct maker *maker, struct driver_resource resource,
                        struct driver_sampling sampling, uint64_t *out_handle)
{
    const struct texture_descriptor *descriptor = &maker->texture.descriptor;
    resource.format = maker->format.type; /* HIP has CUDA's numbers */
    resource.channels = maker->format.channels;
    sampling.filter = descriptor->blend_texels ? CU_TR_FILTER_MODE_LINEAR : CU_TR_FILTER_MODE_POINT;
    if (descriptor->decoding < TEXEL_FLOAT)
        sampling.flags |= CU_TRSF_READ_AS_INTEGER;
    void *handle = NULL;
    if (driver.cuTexObjectCreate(&handle, &resource, &sampling, NULL) != CUDA_SUCCESS)
        return false;
    maker->handles->items[maker->handles->count++] = handle;
    *out_handle = (uintptr_t)handle;
    return true;
}

static struct driver_resource slices_of(const struct texture_level *level, size_t first,
                                        size_t count)
{
    return (struct driver_resource){.type = CU_RESOURCE_TYPE_PITCH2D,
                                    .address = level->data + first * level->slice_pitch,
                                    .width = (size_t)level->extent[0],
                                    .height = count * (size_t)level->extent[1],
                                    .pitch = level->row_pitch};
}

static const struct driver_sampling clamped = {
    .address = {CU_TR_ADDRESS_MODE_CLAMP, CU_TR_ADDRESS_MODE_CLAMP, CU_TR_ADDRESS_MODE_CLAMP}};

static bool make_linear(struct maker *maker)
{
    const struct texture_level *level = maker->texture.descriptor.levels;
    struct driver_resource resource = {.type = CU_RESOURCE_TYPE_LINEAR,
                                       .address = level->data,
                                       .width = level->extent[0] * format_size(maker->format)};
    return make_handle(maker, resource, clamped, &maker->texture.planes[0].handle);
}

/* The units round a border to the texture's format, and have none for a channel that it lacks. */
static bool keeps_border(const struct texture_descriptor *descriptor)
{
    if (descriptor->address[0] != TEXTURE_BORDER && descriptor->address[1] != TEXTURE_BORDER)
        return true;
    uint32_t exact = descriptor->channel_bytes == sizeof(uint32_t) ? descriptor->channels : 0;
    for (uint32_t i = exact; i < COUNT_OF(descriptor->border); i++)
        if (descriptor->border[i])
            return false;
    return true;
}

static bool repeats(uint32_t mode)
{
    return mode == TEXTURE_WRAP || mode == TEXTURE_MIRROR;
}

/* A program leaves the mode of an unused axis 0, which is to wrap. */
static uint32_t simplest_mode(uint32_t mode, int32_t extent)
{
    return extent == 1 && repeats(mode) ? TEXTURE_CLAMP : mode;
}

/* The units cut a normalized coordinate short, so that 3.0F / 7 of 7 texels falls in texel 2. The
 * kernel therefore scales it, unless the texture repeats, which they do only with such coordinates.
 * A filter then hides the loss, and so does an extent that is a power of two. */
static bool make_plane(struct maker *maker, size_t index)
{
    const struct texture_descriptor *descriptor = &maker->texture.descriptor;
    const struct texture_level *level = &descriptor->levels[index];
    struct nvidia_plane *plane = &maker->texture.planes[index];
    struct driver_sampling sampling = clamped;
    for (size_t axis = 0; axis < COUNT_OF(plane->scale); axis++)
        sampling.address[axis] = simplest_mode(descriptor->address[axis], level->extent[axis]);
    bool units_scale = repeats(sampling.address[0]) || repeats(sampling.address[1]);
    sampling.flags = units_scale ? CU_TRSF_NORMALIZED_COORDINATES : 0;
    memcpy(sampling.border, descriptor->border, sizeof sampling.border);
    for (size_t axis = 0; axis < COUNT_OF(plane->scale); axis++) {
        int32_t extent = level->extent[axis];
        if (units_scale && !descriptor->blend_texels && __builtin_popcount((uint32_t)extent) != 1)
            return false;
        plane->scale[axis] = descriptor->normalized_coordinates && !units_scale ? (float)extent : 1;
    }
    return make_handle(maker, slices_of(level, 0, 1), sampling, &plane->handle);
}

static bool make_planes(struct maker *maker)
{
    const struct texture_descriptor *descriptor = &maker->texture.descriptor;
    if (descriptor->level_bias > 0 || descriptor->lowest_level > 0 || !keeps_border(descriptor))
        return false;
    for (size_t i = 0; descriptor->levels[i].data; i++)
        if (i == NVIDIA_MAX_PLANES || !make_plane(maker, i))
            return false;
    return true;
}

static bool is_signed_byte(const struct texture_descriptor *descriptor)
{
    return descriptor->decoding == TEXEL_SIGNED_NORMALIZED && descriptor->channel_bytes == 1;
}

/* A gather passes through the filter, which flushes denormals, so floats are read as integers. It
 * widens normalized signed bytes inexactly. And it picks texels, as a point filter does. */
static bool make_gather(struct maker *maker)
{
    struct maker plain = *maker;
    struct texture_descriptor *descriptor = &plain.texture.descriptor;
    descriptor->blend_texels = false;
    if (descriptor->decoding == TEXEL_FLOAT) {
        descriptor->decoding = TEXEL_UNSIGNED;
        plain.format.type = HIP_AD_FORMAT_UNSIGNED_INT32;
    }
    if (is_signed_byte(descriptor) || !make_plane(&plain, 0))
        return false;
    maker->texture.gather = plain.texture.planes[0];
    return true;
}

static float just_below(float positive)
{
    uint32_t bits;
    memcpy(&bits, &positive, sizeof bits);
    bits--;
    memcpy(&positive, &bits, sizeof bits);
    return positive;
}

static struct nvidia_stack describe_stack(const struct texture_descriptor *descriptor)
{
    const int32_t *extent = descriptor->levels[0].extent;
    struct nvidia_stack stack = {
        .lowest = descriptor->blend_texels ? 0.5F : 0, .rows = extent[1], .slices = extent[2]};
    for (size_t axis = 0; axis < COUNT_OF(stack.scale); axis++) {
        float count = (float)extent[axis];
        stack.scale[axis] = descriptor->normalized_coordinates ? count : 1;
        stack.highest[axis] = descriptor->blend_texels ? count - stack.lowest : just_below(count);
        stack.wraps |= (uint32_t)(descriptor->address[axis] == TEXTURE_WRAP) << axis;
        stack.clamps |= (uint32_t)(descriptor->address[axis] == TEXTURE_CLAMP) << axis;
    }
    while (stack.rows << (stack.sheet_shift + 1) <= SHEET_ROWS)
        stack.sheet_shift++;
    return stack;
}

/* A handle for each slice would be simpler, but lanes that name different handles take turns. */
static bool make_stack(struct maker *maker)
{
    const struct texture_descriptor *descriptor = &maker->texture.descriptor;
    size_t slices = (size_t)descriptor->levels[0].extent[2];
    if (slices == 1 || descriptor->highest_level > 0)
        return false;
    maker->texture.stack = describe_stack(descriptor);
    size_t step = (size_t)1 << maker->texture.stack.sheet_shift;
    if (slices > step * NVIDIA_MAX_SHEETS)
        return false;
    for (size_t first = 0; first < slices; first += step) {
        size_t count = slices - first > step ? step + 1 : slices - first;
        if (!make_handle(maker, slices_of(descriptor->levels, first, count), clamped,
                         &maker->texture.sheets[first / step]))
            return false;
    }
    return true;
}

/* The units decode sRGB to 8 bits, and blend a signed byte of -128 as less than -1. */
static bool decodes_alike(const struct texture_descriptor *descriptor)
{
    return descriptor->decoding != TEXEL_SRGB &&
           !(is_signed_byte(descriptor) && descriptor->blend_texels);
}

static hipError_t open_texture(struct device *device, hipResourceType type,
                               struct texture_image *image, size_t *out_tag, void **out_native)
{
    const struct texture_descriptor *descriptor = &image->descriptor;
    size_t owner = nvidia_texture_owner(device->ordinal), served;
    if (owner > NVIDIA_TEXTURE_OWNER || !decodes_alike(descriptor))
        return hipSuccess;
    TRY(gpu_enter(device));
    struct maker maker = {
        {.descriptor = *descriptor}, image->format, calloc(1, sizeof *maker.handles)};
    if (!maker.handles)
        return hipErrorOutOfMemory;
    *out_native = maker.handles;
    if (type == hipResourceTypeLinear) {
        served = make_linear(&maker) ? NVIDIA_TEXTURE_LINEAR : 0;
    } else {
        served = make_planes(&maker) ? NVIDIA_TEXTURE_PLANES : 0;
        served |= served && make_gather(&maker) ? NVIDIA_TEXTURE_GATHER : 0;
        served |= make_stack(&maker) ? NVIDIA_TEXTURE_STACK : 0;
    }
    if (!served)
        return hipSuccess;
    *out_tag = owner | served |
               (descriptor->levels[0].extent[1] == 1 ? NVIDIA_TEXTURE_ONE_ROW : 0) |
               (descriptor->channels == 4 ? NVIDIA_TEXTURE_FOUR_CHANNELS : 0);
    image->size = sizeof maker.texture;
    memcpy(image->bytes, &maker.texture, image->size);
    return hipSuccess;
}

static void close_texture(struct device *device, void *native)
{
    struct handles *handles = native;
    for (size_t i = 0; i < handles->count; i++)
        gpu_dispose(device, driver.cuTexObjectDestroy, handles->items[i]);
    free(handles);
}

const struct texture_backend nvidia_textures = {
    .alignment = TEXTURE_ALIGNMENT,
    .pitch_alignment = PITCH_ALIGNMENT,
    .tag_limit = NVIDIA_TEXTURE_TAGS,
    .open = open_texture,
    .close = close_texture,
};
