/* What a back end with texture units does for textures. Those read the same memory as the software
 * sampler, so no copy has to be kept up to date. */
#ifndef ROSEHIP_RUNTIME_CORE_IMAGE_TEXTURE_BACKEND_H
#define ROSEHIP_RUNTIME_CORE_IMAGE_TEXTURE_BACKEND_H

#include "runtime/core/backend.h"
#include "runtime/core/image/texture_describe.h"

struct texture_backend {
    size_t alignment, pitch_alignment; /* what the units need of an array and of its rows */
    size_t tag_limit;                  /* a power of two */

    /* If the units can serve the texture, adds to its image and sets `out_tag`: what the object's
     * address is to be, modulo tag_limit. Any `out_native` that it sets goes to `close`. */
    hipError_t (*open)(struct device *device, hipResourceType type, struct texture_image *image,
                       size_t *out_tag, void **out_native);
    /* No work uses the texture. A lock is held. */
    void (*close)(struct device *device, void *native);
};

#endif
