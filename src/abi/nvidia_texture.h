/* A texture object that NVIDIA's texture units serve. The runtime makes textures of the driver over
 * the memory that the descriptor names, and puts their handles after it. Bundles store PTX that
 * reads all this, so it may only grow at the end. */
#ifndef ROSEHIP_ABI_NVIDIA_TEXTURE_H
#define ROSEHIP_ABI_NVIDIA_TEXTURE_H

#include "abi/texture_descriptor.h"

/* The low bits of the object's address say what the units can do with it, so a kernel can test an
 * object that it may never use. Any other texture or surface has zeros in the first four. */
enum {
    NVIDIA_TEXTURE_LINEAR = 1 << 4, /* `planes[0]` is linear memory, for tex1Dfetch */
    NVIDIA_TEXTURE_PLANES = 1 << 5, /* `planes` has each level, and level 0 means the first */
    NVIDIA_TEXTURE_STACK = 1 << 6,  /* `stack` and `sheets` have the only level */
    NVIDIA_TEXTURE_ONE_ROW = 1 << 7,
    NVIDIA_TEXTURE_FOUR_CHANNELS = 1 << 8, /* the units give 0 for a missing fourth, and not 1 */
    NVIDIA_TEXTURE_OWNER = 7 << 9,         /* a handle means nothing on any other device */
    NVIDIA_TEXTURE_GATHER = 1 << 12,       /* `gather` is set; only beside NVIDIA_TEXTURE_PLANES */
    NVIDIA_TEXTURE_TAGS = 1 << 13,
};

/* What the objects of a device have under NVIDIA_TEXTURE_OWNER, if it fits there. */
static inline uint32_t nvidia_texture_owner(int ordinal)
{
    return (uint32_t)ordinal * (NVIDIA_TEXTURE_OWNER & -NVIDIA_TEXTURE_OWNER);
}

/* The first slice of a level, with the program's address modes. */
struct nvidia_plane {
    _Alignas(16) uint64_t handle;
    float scale[2]; /* from the program's coordinates to those that the handle takes */
};

/* A sheet is a 2-D texture that takes texels for coordinates, and whose rows are those of several
 * slices. It ends with the first slice of the next sheet, so that neighbours always share one. */
struct nvidia_stack {
    _Alignas(16) float scale[3]; /* from the program's coordinates to texels */
    uint32_t sheet_shift;        /* a sheet starts every 1 << sheet_shift slices */
    float highest[3];            /* beyond this, a sample depends on the address mode */
    float lowest;                /* the same below, on every axis; 0 unless texels are blended */
    uint32_t wraps, clamps;      /* a bit for each axis with that mode */
    int32_t rows, slices;
};

enum { NVIDIA_MAX_PLANES = 16, NVIDIA_MAX_SHEETS = 64 };

struct nvidia_texture {
    struct texture_descriptor descriptor;
    struct nvidia_plane planes[NVIDIA_MAX_PLANES];
    struct nvidia_stack stack;
    uint64_t sheets[NVIDIA_MAX_SHEETS];
    struct nvidia_plane gather; /* the first level again, with no filter */
};

#endif
