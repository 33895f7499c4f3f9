/* A texture or surface object is the address of a struct texture_descriptor in device memory. That
 * is all that kernels need to sample it in software, and a back end may add to it. */
#ifndef ROSEHIP_RUNTIME_CORE_IMAGE_TEXTURE_H
#define ROSEHIP_RUNTIME_CORE_IMAGE_TEXTURE_H

#include "runtime/core/device.h"

/* What the program said about a texture. */
struct texture_source {
    hipResourceDesc resource;
    hipTextureDesc sampling;
    struct hipResourceViewDesc view; /* all zero if there is none */
    bool is_surface;                 /* and so is never sampled */
};

/* On the current device. */
hipError_t texture_create(const struct texture_source *source, hipTextureObject_t *out_object);
/* Waits for the device first. NULL is ignored. */
hipError_t texture_destroy(const void *object);
/* hipErrorInvalidValue unless `object` is alive. */
hipError_t texture_source_of(const void *object, struct texture_source *out_source);

void textures_reset_device(struct device *device);

/* As texture_create, for the texture reference at `variable` in the device's memory. It becomes the
 * object that is bound there, and an earlier one stays until it is destroyed. */
hipError_t texture_bind(struct device *device, void *variable, const struct texture_source *source,
                        hipTextureObject_t *out_object);
/* NULL if there is none. */
void *texture_bound_to(const void *variable);
/* Destroys the objects that are bound within these bytes. No work uses them. */
void textures_unbind(void *variables, size_t size);

#endif
