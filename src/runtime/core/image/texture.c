#include "runtime/core/image/texture.h"

#include "base/map.h"
#include "runtime/core/image/texture_backend.h"
#include "runtime/core/memory/memory.h"

#include <stdlib.h>

struct texture {
    struct texture_source source;
    struct device *device;
    void *object;
    void *variable; /* the device's copy of the reference that it is bound to, or NULL */
    void *native;
};

/* Guards the maps. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct map textures_by_object, textures_by_variable;

__attribute__((constructor)) static void register_lock(void)
{
    hold_across_fork(&lock, RANK_MEMORY);
}

static hipError_t upload_descriptor(struct texture *texture)
{
    struct texture_image image;
    TRY(texture_describe(&texture->source, texture->device, &image));
    size_t tag = 0;
    if (backend->textures && !texture->source.is_surface)
        TRY(backend->textures->open(texture->device, texture->source.resource.resType, &image, &tag,
                                    &texture->native));
    size_t slack = tag ? backend->textures->tag_limit : 0;
    TRY(memory_allocate_internal(texture->device, image.size + slack, MEMORY_ALIGNMENT, false,
                                 &texture->object));
    if (tag)
        texture->object = (char *)texture->object + (tag - (uintptr_t)texture->object) % slack;
    texture_image_place(&image, texture->object);
    return memory_upload(texture->device, texture->object, image.bytes, image.size);
}

static void release(struct texture *texture)
{
    if (texture->native)
        backend->textures->close(texture->device, texture->native);
    memory_free_internal(texture->object);
    free(texture);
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
    if (result == hipSuccess)
        *out_object = object;
    else
        release(texture);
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
    release(texture);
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

hipError_t texture_bind(struct device *device, void *variable, const struct texture_source *source,
                        hipTextureObject_t *out_object)
{
    return create((struct texture){*source, device, .variable = variable}, out_object);
}

void *texture_bound_to(const void *variable)
{
    struct texture found;
    return find(&textures_by_variable, variable, &found) ? found.object : NULL;
}

static bool free_if_bound_within(void *value, void *context)
{
    struct texture *texture = value;
    const struct range *variables = context;
    bool found = (uintptr_t)texture->variable - (uintptr_t)variables->base < variables->size;
    if (found)
        texture_free(texture);
    return found;
}

void textures_unbind(void *variables, size_t size)
{
    struct range range = {.base = variables, .size = size};
    pthread_mutex_lock(&lock);
    if (textures_by_variable.count)
        map_remove_if(&textures_by_object, free_if_bound_within, &range);
    pthread_mutex_unlock(&lock);
}
