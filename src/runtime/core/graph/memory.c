#include "runtime/core/graph/memory.h"

#include "runtime/core/graph/capture.h"
#include "runtime/core/graph/capture_rules.h"
#include "runtime/core/memory/cleanup.h"
#include "runtime/core/memory/memory.h"

struct graph_memory {
    struct allocation *allocation; /* listed for as long as this lives */
    size_t references;             /* one an action, and one while it is allocated */
    bool allocated;
    bool has_free_node;
};

/* No memory is cached, so what is reserved is what is used. Only the peaks can differ. */
static struct usage {
    uint64_t current, used_peak, reserved_peak;
} usages[MAX_DEVICES];

static void release(struct graph_memory *memory)
{
    if (--memory->references > 0)
        return;
    allocation_unlist(memory->allocation);
    allocation_destroy(memory->allocation);
    free(memory);
}

static void mark_allocated(struct graph_memory *memory)
{
    struct usage *usage = &usages[memory->allocation->device->ordinal];
    memory->allocated = true;
    memory->references++;
    usage->current += memory->allocation->range.size;
    if (usage->used_peak < usage->current)
        usage->used_peak = usage->current;
    if (usage->reserved_peak < usage->current)
        usage->reserved_peak = usage->current;
}

/* The caller takes over the reference that being allocated held. */
static void mark_free(struct graph_memory *memory)
{
    memory->allocated = false;
    usages[memory->allocation->device->ordinal].current -= memory->allocation->range.size;
}

static void release_when_unused(void *memory)
{
    graph_lock();
    release(memory);
    graph_unlock();
}

static hipError_t free_outside_graph(struct graph_memory *memory)
{
    if (!memory->allocated)
        return hipErrorInvalidValue;
    TRY(allocation_list(memory->allocation));
    mark_free(memory);
    return hipSuccess;
}

static hipError_t take_back(struct allocation *allocation, struct stream *stream)
{
    struct graph_memory *memory = allocation->owner_data;
    TRY(WITH_GRAPH_LOCK(free_outside_graph(memory)));
    if (stream) {
        if (cleanup_after(stream, (struct host_command){release_when_unused, memory}) == hipSuccess)
            return hipSuccess;
        stream_wait(stream, WAIT_BLOCK);
    }
    release_when_unused(memory);
    return hipSuccess;
}

static const struct allocation_owner graph_owner = {.take_back = take_back};

static hipError_t allocate(struct device *device, size_t size, struct graph_memory **out_memory)
{
    struct graph_memory *memory = calloc(1, sizeof *memory);
    if (!memory)
        return hipErrorOutOfMemory;
    struct allocation model = {.range.size = size,
                               .kind = MEMORY_DEVICE,
                               .device = device,
                               .owner = &graph_owner,
                               .owner_data = memory};
    hipError_t error = allocation_create(&model, MEMORY_ALIGNMENT, &memory->allocation);
    if (error == hipSuccess) {
        error = allocation_list(memory->allocation);
        if (error != hipSuccess)
            allocation_destroy(memory->allocation);
    }
    if (error != hipSuccess) {
        free(memory);
        return error;
    }
    memory->references = 1;
    *out_memory = memory;
    return hipSuccess;
}

static hipError_t set_up_allocation(struct action *action, hipMemAllocNodeParams parameters)
{
    const hipMemPoolProps *pool = &parameters.poolProps;
    struct device *device = device_find(pool->location.id);
    if (!device || parameters.bytesize == 0 || pool->allocType != hipMemAllocationTypePinned ||
        pool->location.type != hipMemLocationTypeDevice ||
        parameters.accessDescCount > (size_t)device_count ||
        (parameters.accessDescCount && !parameters.accessDescs))
        return hipErrorInvalidValue;
    /* As on ROCm, the descriptors are only read back, as the pointer that was given. */
    TRY(allocate(device, parameters.bytesize, &action->memory));
    parameters.dptr = action->memory->allocation->range.base;
    action->parameters.allocation = parameters;
    return hipSuccess;
}

struct description action_of_allocation(const hipMemAllocNodeParams *parameters)
{
    if (!parameters)
        return description_of_error(hipErrorInvalidValue);
    struct description made = action_of_type(hipGraphNodeTypeMemAlloc, 0);
    if (made.action)
        made.error = set_up_allocation(made.action, *parameters);
    return made;
}

static hipError_t set_up_free(struct action *action, void *address)
{
    struct allocation found;
    if (!memory_find(address, &found) || found.owner != &graph_owner || found.range.base != address)
        return hipErrorInvalidValue;
    struct graph_memory *memory = found.owner_data;
    if (memory->has_free_node)
        return hipErrorInvalidValue;
    memory->has_free_node = true;
    memory->references++;
    action->memory = memory;
    action->parameters.allocation =
        (hipMemAllocNodeParams){.poolProps.location.id = found.device->ordinal,
                                .bytesize = found.range.size,
                                .dptr = address};
    return hipSuccess;
}

struct description action_of_free(void *address)
{
    struct description made = action_of_type(hipGraphNodeTypeMemFree, 0);
    if (made.action)
        made.error = WITH_GRAPH_LOCK(set_up_free(made.action, address));
    return made;
}

void graph_memory_forget(const struct action *action)
{
    if (action->type == hipGraphNodeTypeMemFree)
        action->memory->has_free_node = false;
    release(action->memory);
}

hipError_t graph_memory_launch(struct action *const *actions, size_t count, bool auto_free)
{
    for (size_t i = 0; i < count && !auto_free; i++)
        if (actions[i]->type == hipGraphNodeTypeMemAlloc && actions[i]->memory->allocated)
            return hipErrorInvalidValue;
    for (size_t i = 0; i < count; i++) {
        struct graph_memory *memory = actions[i]->memory;
        if (memory->allocated) {
            mark_free(memory);
            memory->references--; /* never the last: the action has one */
        }
        if (actions[i]->type == hipGraphNodeTypeMemAlloc)
            mark_allocated(memory);
    }
    return hipSuccess;
}

hipError_t graph_memory_get(const struct device *device, hipGraphMemAttributeType attribute,
                            uint64_t *out_bytes)
{
    const struct usage *usage = &usages[device->ordinal];
    switch (attribute) {
    case hipGraphMemAttrUsedMemCurrent:
    case hipGraphMemAttrReservedMemCurrent: *out_bytes = usage->current; return hipSuccess;
    case hipGraphMemAttrUsedMemHigh: *out_bytes = usage->used_peak; return hipSuccess;
    case hipGraphMemAttrReservedMemHigh: *out_bytes = usage->reserved_peak; return hipSuccess;
    }
    return hipErrorInvalidValue;
}

hipError_t graph_memory_set(const struct device *device, hipGraphMemAttributeType attribute,
                            const uint64_t *bytes)
{
    struct usage *usage = &usages[device->ordinal];
    if ((attribute != hipGraphMemAttrUsedMemHigh && attribute != hipGraphMemAttrReservedMemHigh) ||
        !bytes || *bytes != 0)
        return hipErrorInvalidValue;
    if (attribute == hipGraphMemAttrUsedMemHigh)
        usage->used_peak = usage->current;
    else
        usage->reserved_peak = usage->current;
    return hipSuccess;
}

/* Without this, a captured loop would take new memory in each of its rounds. Gives hipErrorNotFound
 * if the stream has freed nothing that suits. */
static hipError_t allocate_again(struct stream *stream, hipMemAllocNodeParams *parameters)
{
    struct graph_memory *memory =
        capture_take_freed(stream, parameters->poolProps.location.id, parameters->bytesize);
    if (!memory)
        return hipErrorNotFound;
    parameters->dptr = memory->allocation->range.base;
    struct description made = action_of_type(hipGraphNodeTypeMemAlloc, 0);
    if (made.action) {
        made.action->parameters.allocation = *parameters;
        made.action->memory = memory;
        memory->references++;
        memory->has_free_node = false;
    }
    return capture_action(stream, made);
}

hipError_t capture_allocate(struct stream *stream, const hipMemPoolProps *pool, size_t size,
                            void **out_address)
{
    hipMemAllocNodeParams parameters = {.poolProps = *pool, .bytesize = size};
    hipError_t error = WITH_GRAPH_LOCK(allocate_again(stream, &parameters));
    if (error == hipErrorNotFound) {
        struct description made = action_of_allocation(&parameters);
        parameters.dptr = made.action ? made.action->parameters.allocation.dptr : NULL;
        error = WITH_GRAPH_LOCK(capture_action(stream, made));
    }
    if (error == hipSuccess)
        *out_address = parameters.dptr;
    return error;
}

hipError_t capture_free(struct stream *stream, void *address)
{
    struct description made = action_of_free(address);
    return WITH_GRAPH_LOCK(capture_action(stream, made));
}
