#include "runtime/core/module/texture_reference.h"

#include "base/map.h"
#include "runtime/core/memory/memory.h"

#include <stdlib.h>

/* A reference that hipModuleGetTexRef has handed out. */
struct module_reference {
    textureReference reference;
    struct module *module;
    struct variable variable;
};

/* Guards the maps. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct map module_references, module_references_by_variable;

__attribute__((constructor)) static void register_lock(void)
{
    hold_across_fork(&lock, RANK_MEMORY);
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

void texture_references_forget(struct module *module)
{
    if (module->data)
        textures_unbind(module->data, module->image->data_size);
    pthread_mutex_lock(&lock);
    map_remove_if(&module_references, free_if_of_module, module);
    pthread_mutex_unlock(&lock);
}

/* A reference is either a module's or the host shadow of a variable on the current device. */
static hipError_t locate_reference(const textureReference *reference, struct device **out_device,
                                   void **out_variable)
{
    struct variable variable = {0};
    pthread_mutex_lock(&lock);
    const struct module_reference *of_module = map_get(&module_references, reference);
    *out_device = of_module ? of_module->module->device : current_device();
    if (of_module)
        variable = of_module->variable;
    pthread_mutex_unlock(&lock);
    if (!variable.address)
        TRY(variable_of_symbol(reference, *out_device, &variable));
    *out_variable = variable.address;
    return variable.size == sizeof *reference ? hipSuccess : hipErrorInvalidTexture;
}

hipError_t texture_reference_bind(textureReference *reference, const struct texture_source *source)
{
    struct device *device;
    void *variable;
    TRY(locate_reference(reference, &device, &variable));
    const void *previous = texture_bound_to(variable);
    hipTextureObject_t object = NULL;
    if (source)
        TRY(texture_bind(device, variable, source, &object));
    reference->textureObject = object;
    /* This waits for the kernels that were launched with the old binding. */
    TRY(texture_destroy(previous));
    return memory_upload(device, variable, reference, sizeof *reference);
}
