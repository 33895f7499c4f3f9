/* A texture or surface object is the address of a struct texture_descriptor in device memory, which
 * kernels sample in software. A texture reference is a device variable that holds such an object.
 */
#ifndef ROSEHIP_RUNTIME_CORE_IMAGE_TEXTURE_H
#define ROSEHIP_RUNTIME_CORE_IMAGE_TEXTURE_H

#include "runtime/core/device.h"

struct module;

/* What the program said about a texture. */
struct texture_source {
    hipResourceDesc resource;
    hipTextureDesc sampling;
    struct hipResourceViewDesc view; /* all zero if there is none */
};

/* On the current device. A surface is a texture that is never sampled. */
hipError_t texture_create(const struct texture_source *source, hipTextureObject_t *out_object);
/* Waits for the device first. NULL is ignored. */
hipError_t texture_destroy(const void *object);
/* hipErrorInvalidValue unless `object` is alive. */
hipError_t texture_source_of(const void *object, struct texture_source *out_source);

void textures_reset_device(struct device *device);

/* The host side of a module's texture reference, which lasts as long as the module. */
hipError_t texture_reference_of_module(struct module *module, const char *name,
                                       textureReference **out_reference);
/* The module is being unloaded, and its device is idle. */
void texture_references_forget(struct module *module);

/* Gives a reference a new object made from `source`, or with NULL none. */
hipError_t texture_reference_bind(textureReference *reference, const struct texture_source *source);

#endif
