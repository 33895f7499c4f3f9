/* Textures over linear and pitched memory, and the instructions that read them. They have a card's
 * limits, missing channels, borders and flushing, but blend with exact weights. */
#include "machine.h"

#include <math.h>
#include <string.h>

enum { ALIGNMENT = 512, PITCH_ALIGNMENT = 32, MOST_COLUMNS = 1 << 17, MOST_ROWS = 65000 };
enum { MOST_TEXELS = 1 << 28 }; /* of linear memory */
enum { CHANNELS = 4, CORNERS = 4, STEPS = 256 };

/* Operands, after the four results. */
enum { HANDLE = CHANNELS, X, Y };

struct texture {
    const struct texture *self; /* tells a handle from garbage */
    struct driver_resource resource;
    struct driver_sampling sampling;
    struct type type;
};

static struct type type_of_format(unsigned format)
{
    switch (format) {
    case HIP_AD_FORMAT_UNSIGNED_INT8: return (struct type){KIND_UNSIGNED, 8, false};
    case HIP_AD_FORMAT_UNSIGNED_INT16: return (struct type){KIND_UNSIGNED, 16, false};
    case HIP_AD_FORMAT_UNSIGNED_INT32: return (struct type){KIND_UNSIGNED, 32, false};
    case HIP_AD_FORMAT_SIGNED_INT8: return (struct type){KIND_SIGNED, 8, false};
    case HIP_AD_FORMAT_SIGNED_INT16: return (struct type){KIND_SIGNED, 16, false};
    case HIP_AD_FORMAT_SIGNED_INT32: return (struct type){KIND_SIGNED, 32, false};
    case HIP_AD_FORMAT_HALF: return (struct type){KIND_FLOAT, 16, false};
    default: return (struct type){KIND_FLOAT, 32, false};
    }
}

static size_t linear_texels(const struct driver_resource *resource)
{
    return resource->width / resource->channels / (type_of_format(resource->format).bits / 8);
}

static bool fits_units(const struct driver_resource *resource)
{
    if (resource->type == CU_RESOURCE_TYPE_LINEAR)
        return linear_texels(resource) <= MOST_TEXELS;
    return resource->pitch % PITCH_ALIGNMENT == 0 && resource->width <= MOST_COLUMNS &&
           resource->height <= MOST_ROWS;
}

int cuTexObjectCreate(struct texture **texture, const struct driver_resource *resource,
                      const struct driver_sampling *sampling)
{
    if ((uintptr_t)resource->address % ALIGNMENT || !fits_units(resource))
        return CUDA_ERROR_INVALID_VALUE;
    *texture = allocate(sizeof **texture);
    **texture = (struct texture){*texture, *resource, *sampling, type_of_format(resource->format)};
    return CUDA_SUCCESS;
}

int cuTexObjectDestroy(struct texture *texture)
{
    explicit_bzero(texture, sizeof *texture);
    free(texture);
    return CUDA_SUCCESS;
}

static const struct texture *texture_of(const struct thread *thread, unsigned type)
{
    const struct texture *texture = (const struct texture *)(uintptr_t)get(thread, HANDLE);
    if (!texture || texture->self != texture || texture->resource.type != type)
        fault(thread, CUDA_ERROR_ILLEGAL_ADDRESS, "%p is no such texture", (void *)texture);
    return texture;
}

static const struct type single = {KIND_FLOAT, 32, false};

/* A channel that the format lacks is 0, even the fourth. */
static uint32_t read_texel(struct thread *thread, const struct texture *texture, int64_t column,
                           int64_t row, unsigned channel)
{
    const struct driver_resource *resource = &texture->resource;
    struct type type = texture->type;
    if (channel >= resource->channels)
        return 0;
    if (column < 0 || row < 0)
        return type.bits == single.bits ? texture->sampling.border[channel] : 0;
    size_t size = type.bits / 8;
    uintptr_t address = (uintptr_t)resource->address + row * resource->pitch +
                        (column * resource->channels + channel) * size;
    uint64_t bits = 0;
    memcpy(&bits, locate(thread, SPACE_GLOBAL, address, size), size);
    if (type.bits == single.bits)
        return bits;
    if (type.kind == KIND_FLOAT)
        return encode_real(decode_real(bits, type, false), single, false);
    int64_t value = (int64_t)extend(bits, type);
    if (texture->sampling.flags & CU_TRSF_READ_AS_INTEGER)
        return value;
    double largest = (double)low_bits(UINT64_MAX, type.bits - (type.kind == KIND_SIGNED));
    return encode_real(fmax((double)value / largest, -1), single, false);
}

/* -1 for the border. */
static int64_t resolve(double index, double count, unsigned mode)
{
    if (mode == CU_TR_ADDRESS_MODE_BORDER)
        return index >= 0 && index < count ? (int64_t)index : -1;
    if (mode == CU_TR_ADDRESS_MODE_CLAMP)
        return (int64_t)fmin(fmax(index, 0), count - 1);
    double phase = fmod(fmod(index, 2 * count) + 2 * count, 2 * count);
    bool is_reflected = mode == CU_TR_ADDRESS_MODE_MIRROR && phase >= count;
    return (int64_t)(is_reflected ? 2 * count - 1 - phase : fmod(phase, count));
}

/* The two texels around a coordinate, and the weight of the second. */
struct span {
    int64_t texels[2];
    double weight;
};

static struct span find_span(const struct thread *thread, const struct texture *texture,
                             unsigned axis, bool between)
{
    double count = (double)(axis == 0 ? texture->resource.width : texture->resource.height);
    double at = decode_real(get(thread, X + axis), single, true);
    unsigned mode = texture->sampling.address[axis];
    bool repeats = mode == CU_TR_ADDRESS_MODE_WRAP || mode == CU_TR_ADDRESS_MODE_MIRROR;
    if (isnan(at) || (repeats && isinf(at)))
        at = 0;
    if (texture->sampling.flags & CU_TRSF_NORMALIZED_COORDINATES)
        at = (repeats ? fmod(at, 2) : at) * count;
    else if (repeats)
        mode = CU_TR_ADDRESS_MODE_CLAMP;
    at = fmin(fmax(at, -4 * count), 4 * count);
    if (between)
        at = floor((at - 0.5) * STEPS + 0.5) / STEPS;
    double whole = floor(at);
    return (struct span){{resolve(whole, count, mode), resolve(whole + 1, count, mode)},
                         between ? at - whole : 0};
}

static void fetch(struct thread *thread, const struct instruction *in)
{
    (void)in;
    const struct texture *texture = texture_of(thread, CU_RESOURCE_TYPE_LINEAR);
    uint32_t column = get(thread, X);
    size_t count = linear_texels(&texture->resource);
    for (unsigned channel = 0; channel < CHANNELS; channel++)
        set(thread, channel, column < count ? read_texel(thread, texture, column, 0, channel) : 0);
}

static void sample(struct thread *thread, const struct instruction *in)
{
    (void)in;
    const struct texture *texture = texture_of(thread, CU_RESOURCE_TYPE_PITCH2D);
    bool blends = texture->sampling.filter == CU_TR_FILTER_MODE_LINEAR;
    struct span x = find_span(thread, texture, 0, blends),
                y = find_span(thread, texture, 1, blends);
    for (unsigned channel = 0; channel < CHANNELS; channel++) {
        double sum = 0;
        for (unsigned corner = 0; blends && corner < CORNERS; corner++) {
            unsigned right = corner % 2, below = corner / 2;
            double weight = (right ? x.weight : 1 - x.weight) * (below ? y.weight : 1 - y.weight);
            uint32_t bits = read_texel(thread, texture, x.texels[right], y.texels[below], channel);
            sum += weight == 0 ? 0 : weight * decode_real(bits, single, true);
        }
        set(thread, channel,
            blends ? encode_real(sum, single, true)
                   : read_texel(thread, texture, x.texels[0], y.texels[0], channel));
    }
}

/* Anticlockwise, from the lower left. */
static void gather(struct thread *thread, const struct instruction *in)
{
    static const unsigned right[CORNERS] = {0, 1, 1, 0}, below[CORNERS] = {1, 1, 0, 0};
    const struct texture *texture = texture_of(thread, CU_RESOURCE_TYPE_PITCH2D);
    struct span x = find_span(thread, texture, 0, true), y = find_span(thread, texture, 1, true);
    for (unsigned corner = 0; corner < CORNERS; corner++) {
        uint32_t bits = read_texel(thread, texture, x.texels[right[corner]],
                                   y.texels[below[corner]], in->opcode->variant);
        bool flushes = texture->resource.format == HIP_AD_FORMAT_FLOAT;
        set(thread, corner,
            flushes ? encode_real(decode_real(bits, single, true), single, true) : bits);
    }
}

const struct opcode texture_opcodes[] = {
    {"tex.1d", .execute = fetch},
    {"tex.2d", .execute = sample},
    {"tld4.r.2d", .execute = gather, .variant = 0},
    {"tld4.g.2d", .execute = gather, .variant = 1},
    {"tld4.b.2d", .execute = gather, .variant = 2},
    {"tld4.a.2d", .execute = gather, .variant = 3},
    {0},
};
