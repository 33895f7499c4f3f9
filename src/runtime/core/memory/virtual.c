#include "runtime/core/memory/virtual.h"

#include "base/array.h"
#include "runtime/core/handle.h"

struct reservation {
    struct range range;
    ARRAY(struct allocation *) mappings; /* the owner_data of each is its physical memory */
};

/* Guards the reservations, and the handle and counts of physical memory. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct range_map reservations;

static const struct allocation_owner freed_by_unmapping = {.survives_reset = true};

__attribute__((constructor)) static void register_lock(void)
{
    hold_across_fork(&lock, RANK_MEMORY);
}

/* Evaluates `call` under the lock. */
#define LOCKED(call)                                                                               \
    __extension__({                                                                                \
        pthread_mutex_lock(&lock);                                                                 \
        hipError_t locked_result = (call);                                                         \
        pthread_mutex_unlock(&lock);                                                               \
        locked_result;                                                                             \
    })

hipError_t virtual_reserve(void *hint, size_t size, size_t alignment, void **out_base)
{
    void *base;
    TRY(backend->memory->reserve(hint, size, alignment, &base));
    struct reservation *reservation = calloc(1, sizeof *reservation);
    hipError_t result = hipErrorOutOfMemory;
    if (reservation) {
        reservation->range = (struct range){.base = base, .size = size};
        result = LOCKED(range_map_insert(&reservations, &reservation->range) ? hipSuccess : result);
    }
    if (result == hipSuccess) {
        *out_base = base;
    } else {
        backend->memory->unreserve(base, size);
        free(reservation);
    }
    return result;
}

/* The one that holds the whole range, or NULL. */
static struct reservation *reservation_of(const void *base, size_t size)
{
    struct range *range = range_map_find(&reservations, base);
    return range && size <= range_left(range, base) ? (struct reservation *)range : NULL;
}

static void destroy_if_unused(struct physical_memory *physical)
{
    if (physical->handle_references || physical->mappings)
        return;
    backend->memory->physical_destroy(physical);
    free(physical);
}

static hipError_t add_handle_reference(struct physical_memory *physical,
                                       hipMemGenericAllocationHandle_t *out_handle)
{
    if (!physical->handle)
        physical->handle = handle_open(HANDLE_PHYSICAL_MEMORY, physical);
    if (!physical->handle) {
        destroy_if_unused(physical);
        return hipErrorOutOfMemory;
    }
    physical->handle_references++;
    *out_handle = physical->handle;
    return hipSuccess;
}

hipError_t physical_create(const hipMemAllocationProp *properties, size_t size, int descriptor,
                           hipMemGenericAllocationHandle_t *out_handle)
{
    struct physical_memory *physical = malloc(sizeof *physical);
    if (!physical)
        return hipErrorOutOfMemory;
    *physical = (struct physical_memory){
        .device = device_at(properties->location), .size = size, .properties = *properties};
    hipError_t result = descriptor < 0 ? backend->memory->physical_create(physical)
                                       : backend->memory->physical_import(physical, descriptor);
    if (result == hipSuccess)
        return add_handle_reference(physical, out_handle);
    free(physical);
    return result;
}

struct physical_memory *physical_find(hipMemGenericAllocationHandle_t handle)
{
    return handle_find(HANDLE_PHYSICAL_MEMORY, handle);
}

static hipError_t retain(const void *address, hipMemGenericAllocationHandle_t *out_handle)
{
    struct allocation mapping;
    if (!memory_find(address, &mapping) || mapping.owner != &freed_by_unmapping)
        return hipErrorInvalidValue;
    return add_handle_reference(mapping.owner_data, out_handle);
}

hipError_t physical_retain(const void *address, hipMemGenericAllocationHandle_t *out_handle)
{
    return LOCKED(retain(address, out_handle));
}

static hipError_t release(struct physical_memory *physical)
{
    if (!physical)
        return hipErrorInvalidValue;
    if (--physical->handle_references == 0) {
        handle_close(HANDLE_PHYSICAL_MEMORY, physical->handle);
        physical->handle = NULL;
        destroy_if_unused(physical);
    }
    return hipSuccess;
}

hipError_t physical_release(hipMemGenericAllocationHandle_t handle)
{
    return LOCKED(release(physical_find(handle)));
}

static bool overlaps(const struct range *range, const char *base, size_t size)
{
    return range->base < base + size && base < range->base + range->size;
}

static hipError_t map(char *base, size_t size, struct physical_memory *physical)
{
    struct reservation *reservation = reservation_of(base, size);
    if (!reservation || !physical || size > physical->size ||
        ((uintptr_t)base | size) % backend->memory->granularity(physical->device) != 0)
        return hipErrorInvalidValue;
    for (size_t i = 0; i < reservation->mappings.count; i++) {
        if (overlaps(&reservation->mappings.items[i]->range, base, size))
            return hipErrorInvalidValue;
    }
    if (!array_reserve(&reservation->mappings, reservation->mappings.count + 1))
        return hipErrorOutOfMemory;
    struct allocation *mapping = malloc(sizeof *mapping);
    if (!mapping)
        return hipErrorOutOfMemory;
    *mapping = (struct allocation){.range = {.base = base, .size = size},
                                   .kind = MEMORY_MAPPED,
                                   .device = physical->device,
                                   .owner = &freed_by_unmapping,
                                   .owner_data = physical};
    hipError_t result = backend->memory->map(mapping, physical);
    if (result != hipSuccess) {
        free(mapping);
        return result;
    }
    result = allocation_list(mapping);
    if (result != hipSuccess) {
        allocation_destroy(mapping);
        return result;
    }
    reservation->mappings.items[reservation->mappings.count++] = mapping;
    physical->mappings++;
    return hipSuccess;
}

hipError_t virtual_map(void *base, size_t size, hipMemGenericAllocationHandle_t handle)
{
    return LOCKED(map(base, size, physical_find(handle)));
}

static bool is_run_of_mappings(const char *base, size_t size)
{
    struct allocation mapping;
    if (!reservation_of(base, size))
        return false;
    for (const char *at = base; at < base + size; at += mapping.range.size) {
        if (!memory_find(at, &mapping) || mapping.owner != &freed_by_unmapping ||
            mapping.range.base != at || mapping.range.size > size - (size_t)(at - base))
            return false;
    }
    return true;
}

static void unmap_within(struct reservation *reservation, const char *base, size_t size)
{
    for (size_t i = reservation->mappings.count; i-- > 0;) {
        struct allocation *mapping = reservation->mappings.items[i];
        if (!overlaps(&mapping->range, base, size))
            continue;
        struct physical_memory *physical = mapping->owner_data;
        array_swap_remove(&reservation->mappings, i);
        allocation_unlist(mapping);
        allocation_destroy(mapping);
        physical->mappings--;
        destroy_if_unused(physical);
    }
}

static hipError_t unmap(char *base, size_t size)
{
    if (!is_run_of_mappings(base, size))
        return hipErrorInvalidValue;
    unmap_within(reservation_of(base, size), base, size);
    return hipSuccess;
}

hipError_t virtual_unmap(void *base, size_t size)
{
    struct allocation first;
    if (!memory_find(base, &first))
        return hipErrorInvalidValue;
    TRY(memory_wait_until_unused(&first));
    return LOCKED(unmap(base, size));
}

static hipError_t unreserve(char *base)
{
    struct reservation *reservation = reservation_of(base, 1);
    if (!reservation || reservation->range.base != base)
        return hipErrorInvalidValue;
    unmap_within(reservation, base, reservation->range.size);
    range_map_remove(&reservations, &reservation->range);
    backend->memory->unreserve(base, reservation->range.size);
    array_free(&reservation->mappings);
    free(reservation);
    return hipSuccess;
}

hipError_t virtual_unreserve(void *base)
{
    return LOCKED(unreserve(base));
}

static hipError_t grant_access(struct allocation *mapping, void *context)
{
    const hipMemAccessDesc *grant = context;
    uint64_t device = UINT64_C(1) << grant->location.id;
    mapping->readers &= ~device;
    mapping->writers &= ~device;
    if (grant->flags != hipMemAccessFlagsProtNone)
        mapping->readers |= device;
    if (grant->flags == hipMemAccessFlagsProtReadWrite)
        mapping->writers |= device;
    if (grant->location.id != mapping->device->ordinal)
        memory_note_use_across_devices();
    return hipSuccess;
}

static hipError_t set_access(char *base, size_t size, const hipMemAccessDesc *grants, size_t count)
{
    if (!is_run_of_mappings(base, size))
        return hipErrorInvalidValue;
    struct allocation mapping;
    for (char *at = base; at < base + size; at += mapping.range.size) {
        for (size_t i = 0; i < count; i++)
            TRY(memory_visit(at, grant_access, (void *)&grants[i], hipErrorInvalidValue));
        if (!memory_find(at, &mapping))
            return hipErrorInvalidValue;
        TRY(backend->memory->protect(&mapping));
    }
    return hipSuccess;
}

hipError_t virtual_set_access(void *base, size_t size, const hipMemAccessDesc *grants, size_t count)
{
    return LOCKED(set_access(base, size, grants, count));
}
