/* What a texture or surface object points to, in device memory. The runtime writes it and the
 * device library reads it. Programs with embedded PTX hold this layout, so it must not change. */
#ifndef ROSEHIP_ABI_TEXTURE_DESCRIPTOR_H
#define ROSEHIP_ABI_TEXTURE_DESCRIPTOR_H

#include <stdint.h>

/* How a stored channel becomes the 32 bits that a kernel receives. */
enum texel_decoding {
    TEXEL_UNSIGNED,
    TEXEL_SIGNED,
    TEXEL_FLOAT, /* this and the rest give a float */
    TEXEL_HALF,
    TEXEL_UNSIGNED_NORMALIZED,
    TEXEL_SIGNED_NORMALIZED,
    TEXEL_SRGB,
};

/* The values of hipTextureAddressMode. */
enum texture_address {
    TEXTURE_WRAP,
    TEXTURE_CLAMP,
    TEXTURE_MIRROR,
    TEXTURE_BORDER,
};

/* What a read takes a texture for: a number of dimensions, or this. */
enum { SHAPE_CUBE = 4 };

enum { TEXTURE_MAX_LEVELS = 32, TEXTURE_SRGB_VALUES = 256 };

/* A slice is one z of a 3-D image, one layer, or one face of one layer of a cubemap. */
struct texture_level {
    char *data;
    uint64_t row_pitch, slice_pitch;
    int32_t extent[3]; /* texels, rows and slices; none is 0 */
    uint32_t unused;
};

struct texture_descriptor {
    uint32_t channel_bytes, channels;
    uint32_t decoding;   /* enum texel_decoding */
    uint32_t address[3]; /* enum texture_address */
    uint32_t normalized_coordinates;
    uint32_t blend_texels, blend_levels; /* only if the decoding gives a float */
    float level_bias, lowest_level, highest_level;
    uint32_t border[4];      /* decoded */
    const float *srgb_table; /* for TEXEL_SRGB: the linear value of each byte */
    struct texture_level levels[TEXTURE_MAX_LEVELS];
};

#endif
