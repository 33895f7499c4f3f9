/* Checks what a program says about a texture, and makes the descriptor that kernels read. */
#ifndef ROSEHIP_RUNTIME_CORE_IMAGE_TEXTURE_DESCRIBE_H
#define ROSEHIP_RUNTIME_CORE_IMAGE_TEXTURE_DESCRIBE_H

#include "abi/texture_descriptor.h"
#include "runtime/core/image/format.h"
#include "runtime/core/image/texture.h"

/* A descriptor and what follows it, ready to be copied to a device: an sRGB table, or what the
 * back end adds. */
struct texture_image {
    struct format format;
    size_t size;
    union {
        struct texture_descriptor descriptor;
        char bytes[sizeof(struct texture_descriptor) + TEXTURE_SRGB_VALUES * sizeof(float)];
    };
};

hipError_t texture_describe(const struct texture_source *source, const struct device *device,
                            struct texture_image *out_image);

/* Sets the image's inner pointer for the address that it will have on the device. */
void texture_image_place(struct texture_image *image, void *address);

#endif
