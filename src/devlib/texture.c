/* What textures.h and surfaces.h call. Stored bitcode holds these names and signatures. */
#include "devlib/sampler.h"

static INLINE float normalize(float value, float largest) { return value / largest; }

INLINE texel __rosehip_texture_sample(const struct texture_descriptor *texture, uint32_t shape,
                                      uint32_t channels, float x, float y, float z, int32_t layer,
                                      float level)
{
    struct position position = position_of(texture, shape, x, y, z, layer);
    level = clamp_level(texture, level);
    bool blend = texture->blend_levels;
    float lower = __builtin_floorf(blend ? level : level + 0.5F);
    float weight = level - lower;
    texel result = 0;
#pragma nounroll
    for (uint32_t upper = 0; upper <= blend; upper++) {
        int32_t index = (int32_t)(upper ? __builtin_ceilf(level) : lower);
        texel value = sample_level(texture, index, position, channels);
        result = upper ? (texel)((1 - weight) * (float4)result + weight * (float4)value) : value;
    }
    return result;
}

float __ocml_log2_f32(float x);

/* The level at which the longer of two gradients spans one texel. */
INLINE float __rosehip_texture_level(const struct texture_descriptor *texture, uint32_t shape,
                                     float4 at, float4 dx, float4 dy)
{
    const int32_t *extent = texture->levels[0].extent;
    float4 scale = 1;
    if (shape == SHAPE_CUBE) {
        float major = __builtin_fmaxf(__builtin_fabsf(at.x), __builtin_fabsf(at.y));
        scale = 0.5F * (float)extent[0] / __builtin_fmaxf(major, __builtin_fabsf(at.z));
    } else if (texture->normalized_coordinates) {
        scale = (float4){(float)extent[0], (float)extent[1], (float)extent[2], 0};
    }
    dx *= scale;
    dy *= scale;
    dx *= dx;
    dy *= dy;
    return 0.5F * __ocml_log2_f32(__builtin_fmaxf(dx.x + dx.y + dx.z, dy.x + dy.y + dy.z));
}

INLINE texel __rosehip_texture_gather(const struct texture_descriptor *texture, float x, float y,
                                      int32_t channel)
{
    return gather_texels(texture, x, y, channel);
}

INLINE texel __rosehip_texture_fetch(const struct texture_descriptor *texture, uint32_t channels,
                                     int32_t x)
{
    return fetch_texel(texture, channels, x);
}

INLINE void *__rosehip_surface_address(const struct texture_descriptor *surface, uint32_t size,
                                       int32_t x, int32_t y, int32_t slice, int32_t boundary)
{
    return surface_address(surface, size, x, y, slice, boundary);
}
