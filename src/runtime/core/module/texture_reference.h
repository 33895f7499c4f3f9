/* A texture reference is a device variable that holds a texture object. */
#ifndef ROSEHIP_RUNTIME_CORE_MODULE_TEXTURE_REFERENCE_H
#define ROSEHIP_RUNTIME_CORE_MODULE_TEXTURE_REFERENCE_H

#include "runtime/core/image/texture.h"
#include "runtime/core/module/module.h"

/* The host side of a module's texture reference, which lasts as long as the module. */
hipError_t texture_reference_of_module(struct module *module, const char *name,
                                       textureReference **out_reference);
/* The module is being unloaded, and its device is idle. */
void texture_references_forget(struct module *module);

/* Gives a reference a new object made from `source`, or with NULL none. */
hipError_t texture_reference_bind(textureReference *reference, const struct texture_source *source);

#endif
