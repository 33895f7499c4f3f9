/* Texture sampling and surface addressing in software, for texture.c and nvptx/texture.c.
 *
 * A wave nearly always samples one texture, so every test of the descriptor is a uniform branch.
 * Callers pass constants for `shape` and `channels`, and the rest folds away. */
#ifndef ROSEHIP_DEVLIB_SAMPLER_H
#define ROSEHIP_DEVLIB_SAMPLER_H

#include "abi/texture_descriptor.h"

#include <stdbool.h>
#include <stddef.h>

#define INLINE __attribute__((always_inline))

typedef uint32_t texel __attribute__((ext_vector_type(4)));
typedef float float4 __attribute__((ext_vector_type(4)));
typedef int32_t int4 __attribute__((ext_vector_type(4)));

/* A place in a texture, as the caller's coordinates give it. */
struct position {
    float4 at;
    int32_t slice;
    uint32_t axes;
    bool on_cube;
};

static INLINE uint32_t bits_of(float value) { return __builtin_bit_cast(uint32_t, value); }

static INLINE int32_t clamp_index(int32_t index, int32_t count)
{
    index = index < 0 ? 0 : index;
    return index < count ? index : count - 1;
}

static INLINE float clamp_float(float value, float lowest, float highest)
{
    return __builtin_fminf(__builtin_fmaxf(value, lowest), highest);
}

/* The rounded quotient of two integers of up to 16 bits. The file that includes this defines it. */
static INLINE float normalize(float value, float largest);

/* Reads the aligned word around a channel of any width, because that is the load which CPUs can
 * gather. Allocations end in slack, so the word exists. */
static INLINE uint32_t read_channel(const struct texture_descriptor *texture, const char *texel_at,
                                    uint32_t channel)
{
    const char *at = texel_at + (size_t)channel * texture->channel_bytes;
    if (texture->channel_bytes == 4)
        return *(const uint32_t *)at;

    uint32_t misalignment = (uintptr_t)at & 3;
    uint32_t spare_bits = 32 - 8 * texture->channel_bytes;
    uint32_t top = *(const uint32_t *)(at - misalignment) << (spare_bits - 8 * misalignment);
    uint32_t as_unsigned = top >> spare_bits;
    int32_t as_signed = (int32_t)top >> spare_bits;
    uint32_t decoding = texture->decoding;
    if (decoding <= TEXEL_SIGNED)
        return decoding == TEXEL_SIGNED ? (uint32_t)as_signed : as_unsigned;
    if (decoding == TEXEL_HALF)
        return bits_of((float)__builtin_bit_cast(_Float16, (uint16_t)as_unsigned));
    if (decoding == TEXEL_SRGB && channel < 3)
        return bits_of(texture->srgb_table[as_unsigned]);
    bool is_signed = decoding == TEXEL_SIGNED_NORMALIZED;
    float largest = (float)(UINT32_MAX >> spare_bits >> is_signed);
    float value = (float)(is_signed ? as_signed : (int32_t)as_unsigned);
    return bits_of(__builtin_fmaxf(normalize(value, largest), -1.0F));
}

/* Channels that the format lacks read as (0, 0, 0, 1). */
static INLINE uint32_t read_any_channel(const struct texture_descriptor *texture,
                                        const char *texel_at, uint32_t channel)
{
    if (channel == 0 || channel < texture->channels)
        return read_channel(texture, texel_at, channel);
    uint32_t one = texture->decoding >= TEXEL_FLOAT ? bits_of(1.0F) : 1;
    return channel == 3 ? one : 0;
}

static INLINE texel read_texel(const struct texture_descriptor *texture, const char *at,
                               uint32_t channels)
{
    return (texel){read_any_channel(texture, at, 0),
                   channels > 1 ? read_any_channel(texture, at, 1) : 0,
                   channels > 2 ? read_any_channel(texture, at, 2) : 0,
                   channels > 3 ? read_any_channel(texture, at, 3) : 0};
}

static INLINE char *texel_address(const struct texture_descriptor *texture,
                                  const struct texture_level *level, int4 index)
{
    return level->data + (uint32_t)index.z * level->slice_pitch +
           (uint32_t)index.y * level->row_pitch +
           (uint64_t)(uint32_t)index.x * texture->channel_bytes * texture->channels;
}

/* A direction always meets a cube's face. Only a filter reaches past its edge, and as in CUDA it
 * then follows the address mode within that face. */
static INLINE uint32_t address_mode(const struct texture_descriptor *texture,
                                    struct position position, uint32_t axis, bool between)
{
    return position.on_cube && !between ? TEXTURE_CLAMP : texture->address[axis];
}

/* Where a sample falls on one axis: the two texels that it lies between (-1 for the border) and
 * the weight of the second. */
struct span {
    int32_t first, second;
    float weight;
};

/* `index` is at most one period outside the texture. */
static INLINE int32_t resolve_index(int32_t index, int32_t count, uint32_t mode)
{
    if (mode == TEXTURE_BORDER)
        return (uint32_t)index < (uint32_t)count ? index : -1;
    if (mode == TEXTURE_WRAP) {
        index += index < 0 ? count : 0;
        index -= index >= count ? count : 0;
    } else if (mode == TEXTURE_MIRROR) {
        index -= index >= 2 * count ? 2 * count : 0;
        index = index >= count ? 2 * count - 1 - index : index;
    }
    return clamp_index(index, count);
}

static INLINE struct span locate(const struct texture_descriptor *texture,
                                 const struct texture_level *level, struct position position,
                                 uint32_t axis, bool between)
{
    if (axis >= position.axes) {
        int32_t index = axis == 2 ? clamp_index(position.slice, level->extent[2]) : 0;
        return (struct span){index, index, 0};
    }
    int32_t count = level->extent[axis];
    uint32_t mode = address_mode(texture, position, axis, between);
    float at = position.at[axis];
    if (mode == TEXTURE_WRAP)
        at -= __builtin_floorf(at);
    else if (mode == TEXTURE_MIRROR)
        at -= 2 * __builtin_floorf(0.5F * at);
    if (texture->normalized_coordinates || position.on_cube)
        at *= (float)count;
    /* The chip keeps 8 bits of a position between texels. */
    if (between)
        at = __builtin_rintf((at - 0.5F) * 256) / 256;
    at = clamp_float(at, -2, 2 * (float)count + 1);
    float whole = __builtin_floorf(at);
    return (struct span){resolve_index((int32_t)whole, count, mode),
                         resolve_index((int32_t)whole + 1, count, mode), at - whole};
}

static INLINE texel texel_or_border(const struct texture_descriptor *texture,
                                    const struct texture_level *level, int4 index,
                                    uint32_t channels)
{
    bool outside = (index.x | index.y | index.z) < 0;
    if (outside)
        return (texel){texture->border[0], texture->border[1], texture->border[2],
                       texture->border[3]};
    return read_texel(texture, texel_address(texture, level, index), channels);
}

static INLINE float corner_weight(struct span span, bool second)
{
    return second ? span.weight : 1 - span.weight;
}

static INLINE texel sample_level(const struct texture_descriptor *texture, int32_t level_index,
                                 struct position position, uint32_t channels)
{
    const struct texture_level *level = &texture->levels[level_index];
    bool blend = texture->blend_texels;
    struct span x = locate(texture, level, position, 0, blend);
    struct span y = locate(texture, level, position, 1, blend);
    struct span z = locate(texture, level, position, 2, blend);
    if (!blend)
        return texel_or_border(texture, level, (int4){x.first, y.first, z.first, 0}, channels);

    float4 sum = 0;
#pragma nounroll
    for (uint32_t corner = 0; corner < 1U << position.axes; corner++) {
        int4 index = {corner & 1 ? x.second : x.first, corner & 2 ? y.second : y.first,
                      corner & 4 ? z.second : z.first, 0};
        float weight = corner_weight(x, corner & 1) * corner_weight(y, corner & 2) *
                       corner_weight(z, corner & 4);
        /* An infinity or NaN in a texel of no weight must not reach the result. */
        float4 value = (float4)texel_or_border(texture, level, index, channels);
        sum = weight == 0 ? sum : sum + weight * value;
    }
    return (texel)sum;
}

/* The face that a direction points at (+x, -x, +y, -y, +z, -z), and where on it. */
static INLINE struct position cube_position(float x, float y, float z, int32_t layer)
{
    float size_x = __builtin_fabsf(x);
    float size_y = __builtin_fabsf(y);
    float size_z = __builtin_fabsf(z);
    bool along_z = size_z >= size_x && size_z >= size_y;
    bool along_y = !along_z && size_y >= size_x;
    float major = x;
    float across = x < 0 ? z : -z;
    float down = -y;
    int32_t face = 0;
    if (along_y) {
        major = y;
        across = x;
        down = y < 0 ? -z : z;
        face = 2;
    } else if (along_z) {
        major = z;
        across = z < 0 ? -x : x;
        face = 4;
    }
    float4 at = (float4){across, down, 0, 0} / __builtin_fabsf(major) * 0.5F + 0.5F;
    return (struct position){at, 6 * layer + face + (major < 0), 2, true};
}

static INLINE struct position position_of(const struct texture_descriptor *texture, uint32_t shape,
                                          float x, float y, float z, int32_t layer)
{
    if (shape == SHAPE_CUBE)
        return cube_position(x, y, z, clamp_index(layer, texture->levels[0].extent[2] / 6));
    return (struct position){{x, y, z, 0}, layer, shape, false};
}

static INLINE float clamp_level(const struct texture_descriptor *texture, float level)
{
    return clamp_float(level + texture->level_bias, texture->lowest_level, texture->highest_level);
}

/* One channel of the four texels that a linear filter would blend. */
static INLINE texel gather_texels(const struct texture_descriptor *texture, float x, float y,
                                  int32_t channel)
{
    const struct texture_level *level = &texture->levels[0];
    struct position position = {{x, y, 0, 0}, 0, 2, false};
    struct span column = locate(texture, level, position, 0, true);
    struct span row = locate(texture, level, position, 1, true);
    texel result = 0;
#pragma nounroll
    for (uint32_t corner = 0; corner < 4; corner++) {
        int4 index = {corner == 1 || corner == 2 ? column.second : column.first,
                      corner < 2 ? row.second : row.first, 0, 0};
        uint32_t value = (index.x | index.y) < 0
                             ? texture->border[channel & 3]
                             : read_any_channel(texture, texel_address(texture, level, index),
                                                (uint32_t)channel & 3);
        result = (texel){result.y, result.z, result.w, value};
    }
    return result;
}

/* Texel `x` of linear memory, or zero outside it. */
static INLINE texel fetch_texel(const struct texture_descriptor *texture, uint32_t channels,
                                int32_t x)
{
    const struct texture_level *level = &texture->levels[0];
    if ((uint32_t)x >= (uint32_t)level->extent[0])
        return 0;
    /* With the stride a constant, neighbouring lanes share one load. */
    if (texture->channel_bytes == 4 && texture->channels == channels) {
        const uint32_t *at = (const uint32_t *)level->data + (int64_t)x * channels;
        return (texel){at[0], channels > 1 ? at[1] : 0, channels > 2 ? at[2] : 0,
                       channels > 3 ? at[3] : 0};
    }
    return read_texel(texture, texel_address(texture, level, (int4){x, 0, 0, 0}), channels);
}

/* The values of hipSurfaceBoundaryMode. */
enum { BOUNDARY_ZERO, BOUNDARY_TRAP, BOUNDARY_CLAMP };

/* The address of `size` bytes at byte `x` of a row, or NULL if the access is to be dropped. */
static INLINE void *surface_address(const struct texture_descriptor *surface, uint32_t size,
                                    int32_t x, int32_t y, int32_t slice, int32_t boundary)
{
    const struct texture_level *level = &surface->levels[0];
    int32_t row_bytes = level->extent[0] * (int32_t)(surface->channel_bytes * surface->channels);
    int32_t columns = row_bytes / (int32_t)size;
    int32_t column = (x & -(int32_t)size) / (int32_t)size;
    if (boundary == BOUNDARY_CLAMP) {
        column = clamp_index(column, columns);
        y = clamp_index(y, level->extent[1]);
        slice = clamp_index(slice, level->extent[2]);
    }
    if ((uint32_t)column < (uint32_t)columns && (uint32_t)y < (uint32_t)level->extent[1] &&
        (uint32_t)slice < (uint32_t)level->extent[2])
        return texel_address(surface, level, (int4){0, y, slice, 0}) + (size_t)column * size;
    if (boundary == BOUNDARY_TRAP)
        __builtin_trap();
    return NULL;
}

#endif
