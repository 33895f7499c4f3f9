/* Address space, physical memory and the mappings between them. Arguments are validated as far as
 * they can be without this module's tables. All of it outlasts hipDeviceReset. */
#ifndef ROSEHIP_RUNTIME_CORE_MEMORY_VIRTUAL_H
#define ROSEHIP_RUNTIME_CORE_MEMORY_VIRTUAL_H

#include "runtime/core/memory/memory.h"

hipError_t virtual_reserve(void *hint, size_t size, size_t alignment, void **out_base);
/* Also unmaps whatever is still mapped there. */
hipError_t virtual_unreserve(void *base);

/* New memory of `size` bytes or, if `descriptor` is not negative, another process's. */
hipError_t physical_create(const hipMemAllocationProp *properties, size_t size, int descriptor,
                           hipMemGenericAllocationHandle_t *out_handle);
/* NULL if the handle is null, stale or foreign. */
struct physical_memory *physical_find(hipMemGenericAllocationHandle_t handle);
/* Adds a reference to the handle of what is mapped at `address`. */
hipError_t physical_retain(const void *address, hipMemGenericAllocationHandle_t *out_handle);
/* The memory lasts as long as its mappings. */
hipError_t physical_release(hipMemGenericAllocationHandle_t handle);

hipError_t virtual_map(void *base, size_t size, hipMemGenericAllocationHandle_t handle);

/* The range of each is a run of whole mappings. */
hipError_t virtual_unmap(void *base, size_t size);
hipError_t virtual_set_access(void *base, size_t size, const hipMemAccessDesc *grants,
                              size_t count);

#endif
