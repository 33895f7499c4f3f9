/* Textures and surfaces on NVIDIA. The functions of the device library are replaced by ones that
 * keep the software sampler out of line. Each __nvptx_texture_* function takes the same parameters
 * as one of them, and the pass use-texture-units calls it for an object with the right tags. */
#include "abi/nvidia_texture.h"
#include "devlib/sampler.h"

#define OUT_OF_LINE __attribute__((noinline))

typedef const struct nvidia_texture *object;

/* A division would call a subroutine, with registers of its own. One correction is enough, since
 * such a quotient never lies close to halfway between two floats. */
static INLINE float normalize(float value, float largest)
{
    float inverse = __nvvm_rcp_approx_ftz_f(largest);
    float estimate = value * inverse;
    return __builtin_fmaf(__builtin_fmaf(-estimate, largest, value), inverse, estimate);
}

typedef texel level_sampler(object texture, int32_t level, float x, float y, float z,
                            int32_t slice);

/* What the second level needs waits in local memory, to leave its registers to the first. */
static INLINE texel sample_levels(level_sampler *sample, object texture, struct position position,
                                  float level)
{
    float4 at = position.at;
    level = clamp_level(&texture->descriptor, level);
    if (!texture->descriptor.blend_levels)
        return sample(texture, (int32_t)(level + 0.5F), at.x, at.y, at.z, position.slice);
    volatile struct {
        object texture;
        float level, x, y, z;
        int32_t slice;
    } kept = {texture, level, at.x, at.y, at.z, position.slice};
    volatile texel lower = sample(texture, (int32_t)level, at.x, at.y, at.z, position.slice);
    texel upper = sample(kept.texture, (int32_t)__builtin_ceilf(kept.level), kept.x, kept.y, kept.z,
                         kept.slice);
    level = kept.level;
    float weight = level - __builtin_floorf(level);
    return (texel)((1 - weight) * (float4)lower + weight * (float4)upper);
}

/* A kernel needs as many registers as its hungriest callee, so each form of read has its own. The
 * pass limit-registers knows them by their names. */
#define SAMPLER(shape, channels)                                                                   \
    static OUT_OF_LINE texel level_##shape##_##channels(object texture, int32_t level, float x,    \
                                                        float y, float z, int32_t slice)           \
    {                                                                                              \
        bool on_cube = (shape) == SHAPE_CUBE;                                                      \
        struct position position = {{x, y, z, 0}, slice, on_cube ? 2 : (shape), on_cube};          \
        return sample_level(&texture->descriptor, level, position, channels);                      \
    }                                                                                              \
    static OUT_OF_LINE texel __nvptx_sampler_##shape##_##channels(                                 \
        object texture, float x, float y, float z, int32_t layer, float level)                     \
    {                                                                                              \
        return sample_levels(level_##shape##_##channels, texture,                                  \
                             position_of(&texture->descriptor, shape, x, y, z, layer), level);     \
    }
#define SAMPLERS(shape) SAMPLER(shape, 1) SAMPLER(shape, 4)
#define CALL_SAMPLER(shape)                                                                        \
    (channels == 1 ? __nvptx_sampler_##shape##_1(texture, x, y, z, layer, level)                   \
                   : __nvptx_sampler_##shape##_4(texture, x, y, z, layer, level))

SAMPLERS(1)
SAMPLERS(2)
SAMPLERS(3)
SAMPLERS(SHAPE_CUBE)

INLINE texel __rosehip_texture_sample(object texture, uint32_t shape, uint32_t channels, float x,
                                      float y, float z, int32_t layer, float level)
{
    switch (shape) {
    case 1: return CALL_SAMPLER(1);
    case 2: return CALL_SAMPLER(2);
    case 3: return CALL_SAMPLER(3);
    default: return CALL_SAMPLER(SHAPE_CUBE);
    }
}

static OUT_OF_LINE texel __nvptx_sampler_gather(object texture, float x, float y, int32_t channel)
{
    return gather_texels(&texture->descriptor, x, y, channel);
}

INLINE texel __rosehip_texture_gather(object texture, float x, float y, int32_t channel)
{
    return __nvptx_sampler_gather(texture, x, y, channel);
}

/* This one is shorter than a call. */
INLINE texel __rosehip_texture_fetch(object texture, uint32_t channels, int32_t x)
{
    return fetch_texel(&texture->descriptor, channels, x);
}

/* Nothing in an object changes while a kernel runs, so these loads can leave a loop that stores. */
#define FIXED(field)                                                                               \
    _Generic((field),                                                                              \
        float: __nvvm_ldg_f,                                                                       \
        int32_t: __nvvm_ldg_i,                                                                     \
        uint32_t: __nvvm_ldg_ui,                                                                   \
        uint64_t: __nvvm_ldg_ull)(&(field))

/* The same for a struct that is aligned as a texel. */
static INLINE void read_fixed(void *to, const void *from, size_t size)
{
    for (size_t i = 0; i < size / sizeof(texel); i++) {
        texel part = __nvvm_ldg_ui4((const texel *)from + i);
        __builtin_memcpy((texel *)to + i, &part, sizeof part);
    }
}

/* Plain loads and stores are faster than the surface instructions, which would need the driver's
 * arrays. The masks change nothing, but tell guard-alignment that rows are aligned. */
INLINE void *__rosehip_surface_address(const struct texture_descriptor *surface, uint32_t size,
                                       int32_t x, int32_t y, int32_t slice, int32_t boundary)
{
    typedef __attribute__((address_space(1))) char *global;
    const struct texture_level *level = &surface->levels[0];
    struct texture_descriptor copy;
    copy.channel_bytes = FIXED(surface->channel_bytes);
    copy.channels = FIXED(surface->channels);
    copy.levels[0] = (struct texture_level){
        .data = (char *)(global)(FIXED(*(const uint64_t *)&level->data) & -sizeof(texel)),
        .row_pitch = FIXED(level->row_pitch) & -sizeof(texel),
        .slice_pitch = FIXED(level->slice_pitch) & -sizeof(texel),
        .extent = {FIXED(level->extent[0]), FIXED(level->extent[1]), FIXED(level->extent[2])}};
    __builtin_assume(copy.levels[0].data != NULL);
    return surface_address(&copy, size, x, y, slice, boundary);
}

/* The units return the bits of the texture's own type, whatever the instruction names. */
#define READ(instruction, coordinates, ...)                                                        \
    __extension__({                                                                                \
        uint32_t r, g, b, a;                                                                       \
        __asm__(instruction " {%0, %1, %2, %3}, [%4, {" coordinates "}];"                          \
                : "=r"(r), "=r"(g), "=r"(b), "=r"(a)                                               \
                : __VA_ARGS__);                                                                    \
        (texel){r, g, b, a};                                                                       \
    })
#define READ_2D(name, handle, x, y)                                                                \
    READ(name ".2d.v4.u32.f32", "%5, %6", "l"(handle), "f"(x), "f"(y))

INLINE texel __nvptx_texture_fetch(object texture, uint32_t channels, int32_t x)
{
    (void)channels;
    return READ("tex.1d.v4.u32.s32", "%5", "l"(FIXED(texture->planes[0].handle)), "r"(x));
}

INLINE texel __nvptx_texture_gather(object texture, float x, float y, int32_t channel)
{
    struct nvidia_plane plane;
    read_fixed(&plane, &texture->gather, sizeof plane);
    x *= plane.scale[0];
    y *= plane.scale[1];
    switch (channel & 3) {
    case 0: return READ_2D("tld4.r", plane.handle, x, y);
    case 1: return READ_2D("tld4.g", plane.handle, x, y);
    case 2: return READ_2D("tld4.b", plane.handle, x, y);
    default: return READ_2D("tld4.a", plane.handle, x, y);
    }
}

static INLINE texel sample_plane(object texture, int32_t level, uint32_t shape, float x, float y)
{
    struct nvidia_plane plane;
    read_fixed(&plane, &texture->planes[level], sizeof plane);
    return READ_2D("tex", plane.handle, x * plane.scale[0], shape == 1 ? 0.5F : y * plane.scale[1]);
}

/* For one or two dimensions, layer 0 and level 0. */
INLINE texel __nvptx_texture_plane(object texture, uint32_t shape, uint32_t channels, float x,
                                   float y, float z, int32_t layer, float level)
{
    (void)channels, (void)z, (void)layer, (void)level;
    return sample_plane(texture, 0, shape, x, y);
}

/* An infinity or NaN of no weight must not reach the result. */
static INLINE texel blend(texel first, texel second, float weight)
{
    float4 sum =
        __builtin_elementwise_fma((float4)weight, (float4)second, (1 - weight) * (float4)first);
    return weight == 0 ? first : (texel)sum;
}

/* The same for any level. */
INLINE texel __nvptx_texture_levels(object texture, uint32_t shape, uint32_t channels, float x,
                                    float y, float z, int32_t layer, float level)
{
    (void)channels, (void)z, (void)layer;
    const struct texture_descriptor *descriptor = &texture->descriptor;
    level = clamp_float(level + FIXED(descriptor->level_bias), 0, FIXED(descriptor->highest_level));
    if (!FIXED(descriptor->blend_levels))
        return sample_plane(texture, (int32_t)(level + 0.5F), shape, x, y);
    int32_t lower = (int32_t)level;
    float weight = level - (float)lower;
    return blend(sample_plane(texture, lower, shape, x, y),
                 sample_plane(texture, lower + (weight != 0), shape, x, y), weight);
}

/* Takes a position to texels. Returns false if the sample needs a texel from beyond an edge. */
static INLINE bool enter_stack(const struct nvidia_stack *stack, struct position *position)
{
    if (stack->wraps && !position->on_cube) {
        for (uint32_t axis = 0; axis < position->axes; axis++)
            if (stack->wraps >> axis & 1)
                position->at[axis] -= __builtin_floorf(position->at[axis]);
    }
    bool inside = true;
    for (uint32_t axis = 0; axis < position->axes; axis++) {
        float at =
            position->at[axis] * (position->on_cube ? (float)stack->rows : stack->scale[axis]);
        position->at[axis] = clamp_float(at, stack->lowest, stack->highest[axis]);
        inside &= (position->at[axis] == at) | (stack->clamps >> axis & 1);
    }
    return inside;
}

/* For a volume, a cubemap or any layer. A sheet knows nothing of the edges of its slices, so the
 * few samples that cross one go to the software sampler, unless they clamp. */
INLINE texel __nvptx_texture_stack(object texture, uint32_t shape, uint32_t channels, float x,
                                   float y, float z, int32_t layer, float level)
{
    enum { FRACTION_BITS = 8, STEPS = 1 << FRACTION_BITS };
    struct nvidia_stack stack;
    read_fixed(&stack, &texture->stack, sizeof stack);
    struct position position = {
        {x, shape == 1 ? 0.5F : y, z, 0}, clamp_index(layer, stack.slices), shape, false};
    if (shape == SHAPE_CUBE) {
        position = cube_position(x, y, z, clamp_index(layer, stack.slices / 6));
        position.slice = clamp_index(position.slice, stack.slices);
    }
    if (__builtin_expect(!enter_stack(&stack, &position), false))
        return __rosehip_texture_sample(texture, shape, channels, x, y, z, layer, level);

    /* Adding half a step rounds the depth as a filter does. */
    int32_t depth = (int32_t)__builtin_fmaf(position.at.z, STEPS, stack.lowest * (1 - STEPS));
    int32_t slice = shape == 3 ? depth >> FRACTION_BITS : position.slice;
    uint32_t sheet = (uint32_t)slice >> stack.sheet_shift;
    uint64_t handle = FIXED(texture->sheets[sheet]);
    /* Rounding up could reach the next texel. */
    float top = (float)((slice - (int32_t)(sheet << stack.sheet_shift)) * stack.rows);
    float row = __nvvm_add_rm_f(top, position.at.y);
    if (shape != 3 || stack.lowest == 0)
        return READ_2D("tex", handle, position.at.x, row);
    return blend(READ_2D("tex", handle, position.at.x, row),
                 READ_2D("tex", handle, position.at.x, __nvvm_add_rm_f(row, (float)stack.rows)),
                 (float)(depth & (STEPS - 1)) / STEPS);
}
