#include "runtime/core/module/module.h"

#include "base/arch.h"
#include "base/text.h"
#include "runtime/core/handle.h"
#include "runtime/core/memory/memory.h"
#include "runtime/core/module/texture_reference.h"

#include <stdlib.h>
#include <string.h>

static const struct bundle_variable *find_variable(const struct bundle_image *image,
                                                   const char *name, const char *suffix)
{
    for (uint32_t i = 0; i < image->variable_count; i++) {
        const char *rest = string_after(image->variables[i].name, name);
        if (rest && !strcmp(rest, suffix))
            return &image->variables[i];
    }
    return NULL;
}

static hipError_t fill_data_segment(const struct module *module)
{
    const struct bundle_image *image = module->image;
    if (image->relocation_count == 0 && image->data_initialized == 0)
        return hipSuccess;
    if (image->relocation_count == 0)
        return memory_upload(module->device, module->data, image->data, image->data_initialized);
    size_t size = image->data_initialized;
    for (uint32_t i = 0; i < image->relocation_count; i++)
        if (size < image->relocations[i].offset + sizeof(void *))
            size = image->relocations[i].offset + sizeof(void *);
    char *start = calloc(1, size + 1);
    if (!start)
        return hipErrorOutOfMemory;
    if (image->data_initialized)
        memcpy(start, image->data, image->data_initialized);
    for (uint32_t i = 0; i < image->relocation_count; i++) {
        uintptr_t target = (uintptr_t)module->data + image->relocations[i].target;
        memcpy(start + image->relocations[i].offset, &target, sizeof target);
    }
    hipError_t result = memory_upload(module->device, module->data, start, size);
    free(start);
    return result;
}

static void copy_first_value(const struct bundle_image *image, const struct bundle_variable *value,
                             void *zeros)
{
    if (value->offset >= image->data_initialized)
        return;
    size_t stored = image->data_initialized - value->offset;
    memcpy(zeros, (const char *)image->data + value->offset,
           stored < value->size ? stored : value->size);
}

void image_copy_managed(const struct bundle_image *image, const char *name, void *zeros,
                        size_t size)
{
    const struct bundle_variable *value = find_variable(image, name, BUNDLE_MANAGED_SUFFIX);
    if (value && value->size == size)
        copy_first_value(image, value, zeros);
}

static hipError_t allocate_managed(const struct module *module, const struct bundle_variable *value,
                                   void **out_address)
{
    const struct bundle_image *image = module->image;
    TRY(memory_allocate_internal(module->device, value->size ? value->size : 1, image->data_align,
                                 true, out_address));
    copy_first_value(image, value, *out_address);
    return hipSuccess;
}

static hipError_t bind_managed(struct module *module, const struct bundle_variable *value,
                               const struct managed_variable *registered, size_t registered_count)
{
    const struct bundle_image *image = module->image;
    char *name = strndup(value->name, strlen(value->name) - strlen(BUNDLE_MANAGED_SUFFIX));
    if (!name)
        return hipErrorOutOfMemory;
    const struct bundle_variable *pointer = find_variable(image, name, "");
    free(name);
    if (!pointer || pointer->size != sizeof(void *))
        return hipSuccess;

    void *address = NULL;
    for (size_t i = 0; i < registered_count && !address; i++)
        if (!strcmp(registered[i].name, pointer->name))
            address = registered[i].address;
    if (!address) {
        if (!module->managed && !(module->managed = calloc(image->variable_count, sizeof(void *))))
            return hipErrorOutOfMemory;
        void **owned = &module->managed[pointer - image->variables];
        if (!*owned)
            TRY(allocate_managed(module, value, owned));
        address = *owned;
    }
    return memory_upload(module->device, (char *)module->data + pointer->offset, (void *)&address,
                         sizeof address);
}

static void find_bank(struct module *module)
{
    const struct bundle_image *image = module->image;
    size_t start = SIZE_MAX, end = 0;
    for (uint32_t i = 0; i < image->variable_count; i++) {
        const struct bundle_variable *variable = &image->variables[i];
        if (!(variable->flags & BUNDLE_VARIABLE_BANKED))
            continue;
        if (start > variable->offset)
            start = variable->offset;
        if (end < variable->offset + variable->size)
            end = variable->offset + variable->size;
    }
    if (start > end)
        return;
    module->bank = (char *)module->data + start;
    module->bank_offset = start;
    module->bank_size = end - start;
}

static hipError_t fill_variables(struct module *module, const struct managed_variable *registered,
                                 size_t registered_count)
{
    const struct bundle_image *image = module->image;
    if (image->data_size)
        TRY(fill_data_segment(module));
    for (uint32_t i = 0; i < image->variable_count; i++)
        if (string_ends_with(image->variables[i].name, BUNDLE_MANAGED_SUFFIX))
            TRY(bind_managed(module, &image->variables[i], registered, registered_count));
    return hipSuccess;
}

static void set_first_attributes(struct function *function)
{
    size_t all = function->module->device->properties.sharedMemPerBlock;
    uint32_t used = function->kernel->static_shared;
    function->max_dynamic_shared = used < all ? (uint32_t)all - used : 0;
    function->preferred_carveout = function->module->is_cuda ? -1 : 0;
}

static hipError_t load(struct module *module, const struct managed_variable *registered,
                       size_t registered_count)
{
    const struct bundle_image *image = module->image;
    const struct arch *built_for = arch_find(image->arch);
    module->is_cuda = built_for && built_for->is_cuda;
    module->functions = calloc(image->kernel_count + 1, sizeof *module->functions);
    if (!module->functions)
        return hipErrorOutOfMemory;
    for (uint32_t i = 0; i < image->kernel_count; i++) {
        module->functions[i] = (struct function){.module = module, .kernel = &image->kernels[i]};
        set_first_attributes(&module->functions[i]);
    }
    if (image->data_size) {
        TRY(memory_allocate_internal(module->device, image->data_size, image->data_align, false,
                                     &module->data));
        find_bank(module);
    }
    TRY(fill_variables(module, registered, registered_count));
    return backend->module_open ? backend->module_open(module) : hipSuccess;
}

hipError_t module_refresh(struct module *module, const struct managed_variable *registered,
                          size_t registered_count)
{
    const struct bundle_image *image = module->image;
    if (!image->data_size)
        return hipSuccess;
    TRY(memory_zero(module->device, module->data, image->data_size));
    TRY(fill_variables(module, registered, registered_count));
    const char *unmoved = (char *)module->data + module->bank_offset;
    if (!module->bank || module->bank == unmoved)
        return hipSuccess;
    return memory_copy(module->device, module->bank, unmoved, module->bank_size);
}

static void module_free(struct module *module)
{
    for (uint32_t i = 0; module->managed && i < module->image->variable_count; i++)
        memory_free_internal(module->managed[i]);
    memory_free_internal(module->data);
    free((void *)module->managed);
    free(module->functions);
    code_object_free(&module->code);
    free(module);
}

hipError_t module_open(struct device *device, const struct bundle_image *image,
                       const struct managed_variable *registered, size_t registered_count,
                       struct module **out_module)
{
    struct module *module = malloc(sizeof *module);
    if (!module)
        return hipErrorOutOfMemory;
    *module = (struct module){.device = device, .image = image};
    hipError_t result = load(module, registered, registered_count);
    if (result == hipSuccess)
        *out_module = module;
    else
        module_free(module);
    return result;
}

void module_close(struct module *module)
{
    for (uint32_t i = 0; i < module->image->kernel_count; i++)
        if (module->functions[i].handle)
            handle_close(HANDLE_FUNCTION, module->functions[i].handle);
    texture_references_forget(module);
    backend->module_close(module);
    module_free(module);
}

struct module *module_publish(_Atomic(struct module *) *slot, struct module *fresh)
{
    struct module *winner = NULL;
    if (atomic_compare_exchange_strong(slot, &winner, fresh))
        return fresh;
    module_close(fresh);
    return winner;
}

struct module *module_find(hipModule_t handle)
{
    return handle_find(HANDLE_MODULE, handle);
}

struct function *function_find(hipFunction_t handle)
{
    return handle_find(HANDLE_FUNCTION, handle);
}

hipFunction_t function_handle(struct function *function)
{
    if (!function->handle) {
        hipFunction_t none = NULL, fresh = handle_open(HANDLE_FUNCTION, function);
        if (!atomic_compare_exchange_strong(&function->handle, &none, fresh))
            handle_close(HANDLE_FUNCTION, fresh);
    }
    return function->handle;
}

struct function *module_find_function(struct module *module, const char *name)
{
    for (uint32_t i = 0; i < module->image->kernel_count; i++)
        if (!strcmp(module->image->kernels[i].name, name))
            return &module->functions[i];
    return NULL;
}

hipError_t module_find_variable(struct module *module, const char *name,
                                struct variable *out_variable)
{
    const struct bundle_variable *variable = find_variable(module->image, name, "");
    if (!variable)
        return hipErrorNotFound;
    if (variable->flags & BUNDLE_VARIABLE_BANKED && backend->module_place_bank) {
        TRY(backend->module_place_bank(module));
        size_t offset = variable->offset - module->bank_offset;
        *out_variable = (struct variable){(char *)module->bank + offset, variable->size};
        return hipSuccess;
    }
    void *managed = module->managed ? module->managed[variable - module->image->variables] : NULL;
    if (managed)
        *out_variable = (struct variable){
            managed, find_variable(module->image, name, BUNDLE_MANAGED_SUFFIX)->size};
    else
        *out_variable = (struct variable){(char *)module->data + variable->offset, variable->size};
    return hipSuccess;
}
