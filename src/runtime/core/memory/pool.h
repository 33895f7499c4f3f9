/* Stream-ordered allocation. A pool keeps freed blocks, each with an event that says when its
 * stream has finished with it: that stream may have the block again at once, any other when it
 * has finished, or by waiting for the event.
 */
#ifndef ROSEHIP_RUNTIME_CORE_MEMORY_POOL_H
#define ROSEHIP_RUNTIME_CORE_MEMORY_POOL_H

#include "runtime/core/memory/memory.h"

struct pool;

/* What a program can set, and what goes with a pool to another process. */
struct pool_settings {
    hipMemPoolProps properties;
    uint64_t identity; /* among the pools of all processes; never 0 */
    uint64_t release_threshold;
    int follow_event_dependencies, allow_opportunistic, allow_internal_dependencies;
    unsigned char access[MAX_DEVICES]; /* hipMemAccessFlags */
};

/* Fills in HIP's defaults; the properties are valid. */
struct pool_settings pool_default_settings(const hipMemPoolProps *properties);

hipError_t pool_create(const struct pool_settings *settings, hipMemPool_t *out_handle);
/* Its allocations stay valid until they are freed. */
hipError_t pool_destroy(hipMemPool_t handle);

/* NULL if the handle is null, stale or foreign. */
struct pool *pool_find(hipMemPool_t handle);
struct pool_settings pool_settings(struct pool *pool);

/* That of the pool which the allocation is from, or 0. */
uint64_t pool_identity_of(const struct allocation *allocation);

/* The device's default pool, and the one that hipMallocAsync uses. */
hipError_t pool_default(struct device *device, hipMemPool_t *out_handle);
hipError_t pool_current(struct device *device, hipMemPool_t *out_handle);
hipError_t pool_make_current(struct device *device, struct pool *pool);

/* The memory goes back through memory_free. */
hipError_t pool_allocate(struct pool *pool, struct stream *stream, size_t size, void **out_address);

hipError_t pool_get_attribute(struct pool *pool, hipMemPoolAttr attribute, void *out_value);
hipError_t pool_set_attribute(struct pool *pool, hipMemPoolAttr attribute, const void *value);
hipError_t pool_set_access(struct pool *pool, struct device *device, hipMemAccessFlags access);

/* Releases unused blocks until no more than `bytes` of them are left. */
void pool_trim(struct pool *pool, size_t bytes);

/* The program records an event, or makes a stream wait for one. That stream may then have the
 * blocks that were freed before the record. */
void pools_note_record(struct event *event, const struct stream *stream);
void pools_note_wait(struct stream *stream, const struct event *event);

/* The program has waited for a stream, event or device: pools shrink to their thresholds. */
void pools_trim_after_wait(void);

/* The device is idle, and its allocations are back in their pools. */
void pools_reset_device(struct device *device);

#endif
