#include "runtime/core/memory/memory.h"

#include "runtime/core/memory/pool.h"

#include <stdlib.h>

/* Pools and other owners hold their own locks when they take this one, hence its rank. */
static pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;
static struct range_map table;
static uint64_t last_id;
static atomic_bool used_across_devices;

static const struct allocation_owner runtime_itself = {.survives_reset = true};

__attribute__((constructor)) static void register_lock(void)
{
    hold_across_fork(&table_lock, RANK_HANDLE);
}

hipError_t allocation_create(const struct allocation *model, size_t alignment,
                             struct allocation **out_allocation)
{
    struct allocation *allocation = malloc(sizeof *allocation);
    if (!allocation)
        return hipErrorOutOfMemory;
    *allocation = *model;
    hipError_t result = backend->memory->allocate(allocation, alignment);
    if (result != hipSuccess) {
        free(allocation);
        return result;
    }
    *out_allocation = allocation;
    return hipSuccess;
}

hipError_t allocation_list(struct allocation *allocation)
{
    if (!allocation->device_base)
        allocation->device_base = allocation->range.base;
    if (unlikely(backend->memory->on_list))
        backend->memory->on_list(allocation);
    pthread_mutex_lock(&table_lock);
    allocation->id = ++last_id;
    bool listed = range_map_insert(&table, &allocation->range);
    pthread_mutex_unlock(&table_lock);
    return listed ? hipSuccess : hipErrorOutOfMemory;
}

/* The caller holds the table's lock. */
static void unlist(struct range *range)
{
    range_map_remove(&table, range);
    if (unlikely(backend->memory->on_unlist))
        backend->memory->on_unlist((struct allocation *)range);
}

void allocation_unlist(struct allocation *allocation)
{
    pthread_mutex_lock(&table_lock);
    unlist(&allocation->range);
    pthread_mutex_unlock(&table_lock);
}

void allocation_destroy(struct allocation *allocation)
{
    backend->memory->release(allocation);
    free(allocation->advice);
    free(allocation);
}

static hipError_t create_and_list(const struct allocation *model, size_t alignment,
                                  void **out_address)
{
    struct allocation *allocation;
    *out_address = NULL;
    if (model->range.size == 0)
        return hipSuccess;
    TRY(allocation_create(model, alignment, &allocation));
    void *address = allocation->range.base;
    hipError_t result = allocation_list(allocation);
    if (result == hipSuccess)
        *out_address = address;
    else
        allocation_destroy(allocation);
    return result;
}

hipError_t memory_allocate(const struct allocation *model, void **out_address)
{
    return create_and_list(model, MEMORY_ALIGNMENT, out_address);
}

hipError_t memory_visit(const void *address,
                        hipError_t (*visit)(struct allocation *allocation, void *context),
                        void *context, hipError_t if_absent)
{
    pthread_mutex_lock(&table_lock);
    struct allocation *allocation = (struct allocation *)range_map_find(&table, address);
    hipError_t result = allocation ? visit(allocation, context) : if_absent;
    pthread_mutex_unlock(&table_lock);
    return result;
}

static hipError_t copy_out(struct allocation *allocation, void *out_allocation)
{
    *(struct allocation *)out_allocation = *allocation;
    return hipSuccess;
}

bool memory_find(const void *address, struct allocation *out_allocation)
{
    return memory_visit(address, copy_out, out_allocation, hipErrorNotFound) == hipSuccess;
}

struct allocation *memory_claim(const struct allocation *found)
{
    pthread_mutex_lock(&table_lock);
    struct range *range = range_map_starting_at(&table, found->range.base, found->range.size, NULL);
    while (range && ((struct allocation *)range)->id != found->id)
        range = range_map_starting_at(&table, found->range.base, found->range.size, range);
    if (range)
        unlist(range);
    pthread_mutex_unlock(&table_lock);
    return (struct allocation *)range;
}

void memory_note_use_across_devices(void)
{
    used_across_devices = true;
}

hipError_t memory_wait_until_unused(const struct allocation *allocation)
{
    if (!used_across_devices)
        return device_synchronize(allocation->device);
    for (int i = 0; i < device_count; i++)
        TRY(device_synchronize(&devices[i]));
    return hipSuccess;
}

static hipError_t give_back(struct allocation *allocation, struct stream *stream)
{
    if (!allocation->owner || !allocation->owner->take_back) {
        allocation_destroy(allocation);
        return hipSuccess;
    }
    hipError_t result = allocation->owner->take_back(allocation, stream);
    if (result != hipSuccess)
        TRY(allocation_list(allocation));
    return result;
}

hipError_t memory_free(void *address, struct stream *stream)
{
    struct allocation found;
    if (!memory_find(address, &found) || found.range.base != address)
        return hipErrorInvalidValue;
    if (found.owner ? !found.owner->take_back : found.kind == MEMORY_REGISTERED)
        return hipErrorInvalidValue;
    if (stream && stream->device != found.device)
        memory_note_use_across_devices();
    /* Only an owner can put off the reuse of memory until a stream has finished with it. */
    if (!stream || !found.owner)
        TRY(memory_wait_until_unused(&found));
    else if (unlikely(backend->memory->on_free_in_stream))
        backend->memory->on_free_in_stream(&found, stream);
    struct allocation *allocation = memory_claim(&found);
    return allocation ? give_back(allocation, stream) : hipErrorInvalidValue;
}

hipError_t memory_allocate_internal(struct device *device, size_t size, size_t alignment,
                                    bool managed, void **out_address)
{
    struct allocation model = {.range.size = size,
                               .kind = managed ? MEMORY_MANAGED : MEMORY_DEVICE,
                               .device = device,
                               .owner = &runtime_itself};
    TRY(create_and_list(&model, alignment > MEMORY_ALIGNMENT ? alignment : MEMORY_ALIGNMENT,
                        out_address));
    if (size == 0 || (backend->memory->clear && backend->memory->clear(*out_address, size)))
        return hipSuccess;
    hipError_t result = memory_zero(device, *out_address, size);
    if (result != hipSuccess) {
        memory_free_internal(*out_address);
        *out_address = NULL;
    }
    return result;
}

void memory_free_internal(void *address)
{
    struct allocation found;
    struct allocation *allocation = memory_find(address, &found) ? memory_claim(&found) : NULL;
    if (allocation)
        allocation_destroy(allocation);
}

struct sweep {
    struct device *device;
    struct range *unlisted; /* linked through `next` */
};

static void unlist_if_reset(struct range *range, void *context)
{
    struct sweep *sweep = context;
    const struct allocation *allocation = (struct allocation *)range;
    if (allocation->device != sweep->device ||
        (allocation->owner && allocation->owner->survives_reset))
        return;
    unlist(range);
    range->next = sweep->unlisted;
    sweep->unlisted = range;
}

void memory_reset_device(struct device *device)
{
    struct sweep sweep = {device, NULL};
    pthread_mutex_lock(&table_lock);
    range_map_each(&table, unlist_if_reset, &sweep);
    pthread_mutex_unlock(&table_lock);
    while (sweep.unlisted) {
        struct allocation *allocation = (struct allocation *)sweep.unlisted;
        sweep.unlisted = allocation->range.next;
        (void)give_back(allocation, NULL);
    }
    pools_reset_device(device);
}
