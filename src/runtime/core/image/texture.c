#include "runtime/core/image/texture.h"

#include "base/map.h"
#include "runtime/core/memory/memory.h"
#include "runtime/core/module/module.h"
#include "runtime/core/image/texture_describe.h"
#include "runtime/core/transfer/transfer.h"

#include <stdlib.h>

struct texture {
    struct texture_source source;
    struct device *device;
    void *object;
    void *variable; /* the device's copy of the reference that it is bound to, or NULL */
};

/* A reference that hipModuleGetTexRef has handed out. */
struct module_reference {
    textureReference reference;
    struct module *module;
    struct variable variable;
};

/* Guards the maps. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct map textures_by_object, textures_by_variable;
static struct map module_references, module_references_by_variable;

__attribute__((constructor)) static void register_lock(void)
{
    hold_across_fork(&lock, RANK_MEMORY);
}

static hipError_t upload_descriptor(struct texture *texture)
{
    struct texture_image image;
    TRY(texture_describe(&texture->source, texture->device, &image));
    TRY(memory_allocate_internal(texture->device, image.size, MEMORY_ALIGNMENT, false,
                                 &texture->object));
    texture_image_place(&image, texture->object);
    return transfer_upload(texture->device, texture->object, image.bytes, image.size);
}

static hipError_t create(struct texture model, hipTextureObject_t *out_object)
{
    struct texture *texture = malloc(sizeof *texture);
    if (!texture)
        return hipErrorOutOfMemory;
    *texture = model;
    hipError_t result = upload_descriptor(texture);
    void *object = texture->object;
    if (result == hipSuccess) {
        pthread_mutex_lock(&lock);
        if (!map_put(&textures_by_object, object, texture) ||
            (model.variable && !map_put(&textures_by_variable, model.variable, texture))) {
            map_remove(&textures_by_object, object);
            result = hipErrorOutOfMemory;
        }
        pthread_mutex_unlock(&lock);
    }
    if (result == hipSuccess) {
        *out_object = object;
    } else {
        memory_free_internal(object);
        free(texture);
    }
    return result;
}

hipError_t texture_create(const struct texture_source *source, hipTextureObject_t *out_object)
{
    return create((struct texture){.source = *source, .device = current_device()}, out_object);
}

/* Under the lock, once it is out of textures_by_object. */
static void texture_free(struct texture *texture)
{
    if (map_get(&textures_by_variable, texture->variable) == texture)
        map_remove(&textures_by_variable, texture->variable);
    memory_free_internal(texture->object);
    free(texture);
}

static bool find(const struct map *map, const void *key, struct texture *out_texture)
{
    pthread_mutex_lock(&lock);
    const struct texture *texture = map_get(map, key);
    if (texture)
        *out_texture = *texture;
    pthread_mutex_unlock(&lock);
    return texture;
}

hipError_t texture_destroy(const void *object)
{
    struct texture found;
    if (!find(&textures_by_object, object, &found))
        return object ? hipErrorInvalidValue : hipSuccess;
    TRY(memory_wait_until_unused(&(struct allocation){.device = found.device}));
    pthread_mutex_lock(&lock);
    struct texture *texture = map_remove(&textures_by_object, object);
    hipError_t result = texture ? hipSuccess : hipErrorInvalidValue;
    if (texture)
        texture_free(texture);
    pthread_mutex_unlock(&lock);
    return result;
}

hipError_t texture_source_of(const void *object, struct texture_source *out_source)
{
    struct texture found;
    if (!find(&textures_by_object, object, &found))
        return hipErrorInvalidValue;
    *out_source = found.source;
    return hipSuccess;
}

static bool free_if_on_device(void *texture, void *device)
{
    bool found = ((struct texture *)texture)->device == device;
    if (found)
        texture_free(texture);
    return found;
}

void textures_reset_device(struct device *device)
{
    pthread_mutex_lock(&lock);
    map_remove_if(&textures_by_object, free_if_on_device, device);
    pthread_mutex_unlock(&lock);
}

static struct module_reference *module_reference_new(struct module *module,
                                                     struct variable variable)
{
    struct module_reference *made = malloc(sizeof *made);
    if (!made)
        return NULL;
    *made = (struct module_reference){.module = module, .variable = variable};
    made->reference.format = HIP_AD_FORMAT_FLOAT;
    made->reference.numChannels = 1;
    if (map_put(&module_references, made, made) &&
        map_put(&module_references_by_variable, variable.address, made))
        return made;
    map_remove(&module_references, made);
    free(made);
    return NULL;
}

hipError_t texture_reference_of_module(struct module *module, const char *name,
                                       textureReference **out_reference)
{
    struct variable variable;
    TRY(module_find_variable(module, name, &variable));
    if (variable.size != sizeof(textureReference))
        return hipErrorNotFound;
    pthread_mutex_lock(&lock);
    struct module_reference *found = map_get(&module_references_by_variable, variable.address);
    if (!found)
        found = module_reference_new(module, variable);
    pthread_mutex_unlock(&lock);
    if (!found)
        return hipErrorOutOfMemory;
    *out_reference = &found->reference;
    return hipSuccess;
}

static bool free_if_of_module(void *value, void *module)
{
    struct module_reference *reference = value;
    if (reference->module != module)
        return false;
    map_remove(&module_references_by_variable, reference->variable.address);
    free(reference);
    return true;
}

static bool free_if_bound_in_module(void *value, void *context)
{
    struct texture *texture = value;
    const struct module *module = context;
    bool found = (uintptr_t)texture->variable - (uintptr_t)module->data < module->image->data_size;
    if (found)
        texture_free(texture);
    return found;
}

void texture_references_forget(struct module *module)
{
    pthread_mutex_lock(&lock);
    if (textures_by_variable.count && module->data)
        map_remove_if(&textures_by_object, free_if_bound_in_module, module);
    map_remove_if(&module_references, free_if_of_module, module);
    pthread_mutex_unlock(&lock);
}

/* A reference is either a module's or the host shadow of a variable on the current device. */
static hipError_t locate_reference(const textureReference *reference, struct texture *out_model)
{
    struct variable variable = {0};
    pthread_mutex_lock(&lock);
    const struct module_reference *of_module = map_get(&module_references, reference);
    out_model->device = of_module ? of_module->module->device : current_device();
    if (of_module)
        variable = of_module->variable;
    pthread_mutex_unlock(&lock);
    if (!variable.address)
        TRY(variable_of_symbol(reference, out_model->device, &variable));
    out_model->variable = variable.address;
    return variable.size == sizeof *reference ? hipSuccess : hipErrorInvalidTexture;
}

hipError_t texture_reference_bind(textureReference *reference, const struct texture_source *source)
{
    struct texture model = {0};
    struct texture previous = {0};
    hipTextureObject_t object = NULL;
    TRY(locate_reference(reference, &model));
    find(&textures_by_variable, model.variable, &previous);
    if (source) {
        model.source = *source;
        TRY(create(model, &object));
    }
    reference->textureObject = object;
    /* This waits for the kernels that were launched with the old binding. */
    TRY(texture_destroy(previous.object));
    return transfer_upload(model.device, model.variable, reference, sizeof *reference);
}
