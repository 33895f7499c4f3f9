/* The table of allocations, and what a back end does for memory. Code in core/ and api/ never reads
 * or writes device memory itself. */
#ifndef ROSEHIP_RUNTIME_CORE_MEMORY_MEMORY_H
#define ROSEHIP_RUNTIME_CORE_MEMORY_MEMORY_H

#include "runtime/core/memory/range_map.h"
#include "runtime/core/stream.h"

enum memory_kind {
    MEMORY_DEVICE,
    MEMORY_MANAGED,
    MEMORY_PINNED,
    MEMORY_REGISTERED, /* the program's own pages */
    MEMORY_MAPPED,     /* by hipMemMap */
    MEMORY_IMPORTED,   /* another process's device memory */
};

struct allocation;
struct page_advice;

/* A pool, a graph or another part of the runtime that an allocation goes back to. */
struct allocation_owner {
    /* Takes the allocation, already unlisted, from hipFreeAsync on `stream` or, with NULL and the
     * device idle, from hipFree. No lock is held. A failure lists the allocation again. If there
     * is no such function the program cannot free the allocation. */
    hipError_t (*take_back)(struct allocation *allocation, struct stream *stream);
    bool survives_reset; /* else hipDeviceReset calls take_back, or destroys the allocation */
};

struct allocation {
    struct range range; /* exactly what the program asked for */
    enum memory_kind kind;
    unsigned flags; /* as the program gave them */
    struct device *device;
    char *device_base;         /* range.base, unless the back end maps registered pages elsewhere */
    uint64_t id;               /* new each time that it is listed */
    size_t pitch, rows;        /* of a pitched allocation, else 0 */
    uint64_t readers, writers; /* of mapped memory: a bit for each device that has access */
    bool sync_memory_operations;
    struct page_advice *advice; /* of managed memory, once there is any; from malloc */
    const struct allocation_owner *owner;
    void *owner_data;
    void *native;
};

/* What names an exported allocation to other processes. */
struct memory_export {
    unsigned char bytes[HIP_IPC_HANDLE_SIZE];
};

/* What hipMemCreate makes. */
struct physical_memory {
    struct device *device;
    size_t size;
    hipMemAllocationProp properties;
    hipMemGenericAllocationHandle_t handle; /* NULL while only mappings keep it */
    unsigned handle_references, mappings;
    void *native;
};

/* What a copy or fill leaves open, when HIP does not make its caller wait for it. */
struct transfer_leeway {
    bool may_wait;      /* it is a form without Async */
    bool from_pageable; /* the caller may change the source once the call has returned */
};

struct memory_backend {
    /* A pool takes new memory, and not a freed block, until it holds this many bytes of those. */
    size_t pool_quarantine;

    /* Given kind, device, flags and range.size, sets range.base to a multiple of `alignment`, with
     * some readable bytes after the range. For MEMORY_REGISTERED, range.base is given instead. May
     * set device_base. */
    hipError_t (*allocate)(struct allocation *allocation, size_t alignment);
    /* Undoes allocate, import or map. No work uses the memory. */
    void (*release)(struct allocation *allocation);
    hipError_t (*measure)(struct device *device, size_t *out_free, size_t *out_total);

    /* Optional: zeroes new memory without touching it. Returns false if a fill is to do it. */
    bool (*clear)(void *address, size_t size);

    /* Optional: takes such a transfer, and passes it on to stream_submit in the way that suits the
     * device. Without it, every submit has finished with pageable memory when it returns. */
    hipError_t (*submit_transfer)(struct stream *stream, const struct command *command,
                                  struct transfer_leeway leeway);

    /* Optional, to follow what the program may use: an allocation is about to be listed, is about
     * to be unlisted by hipFreeAsync, or has been unlisted. The last is under the table's lock. */
    void (*on_list)(const struct allocation *allocation);
    void (*on_free_in_stream)(const struct allocation *allocation, struct stream *stream);
    void (*on_unlist)(const struct allocation *allocation);

    /* Optional: lets `device` reach the memory of the pools of `owner`, now and from now on. */
    hipError_t (*share_pools)(struct device *owner, struct device *device);

    /* Optional hints about managed memory; `target` is NULL for the host. */
    hipError_t (*advise)(const void *address, size_t size, hipMemoryAdvise advice,
                         struct device *target);
    hipError_t (*prefetch)(struct stream *stream, const void *address, size_t size,
                           struct device *target);

    /* The rest is optional, by group. Exporting twice gives the same bytes. */
    hipError_t (*export)(const struct allocation *allocation, size_t offset,
                         struct memory_export *out_export);
    bool (*exported_here)(const struct memory_export *export);
    /* Given the device, sets the range to the exported allocation from its offset on. */
    hipError_t (*import)(struct allocation *allocation, const struct memory_export *export);

    size_t (*granularity)(struct device *device);
    hipError_t (*reserve)(void *hint, size_t size, size_t alignment, void **out_base);
    void (*unreserve)(void *base, size_t size);
    hipError_t (*physical_create)(struct physical_memory *physical);
    /* Sets the size too. The caller keeps its descriptor. */
    hipError_t (*physical_import)(struct physical_memory *physical, int descriptor);
    hipError_t (*physical_export)(struct physical_memory *physical, int *out_descriptor);
    void (*physical_destroy)(struct physical_memory *physical);
    /* Puts the start of `physical` at the allocation's range, with no access. */
    hipError_t (*map)(struct allocation *allocation, struct physical_memory *physical);
    /* Applies the allocation's readers and writers. */
    hipError_t (*protect)(const struct allocation *allocation);
};

/* An allocation is made, listed, unlisted and destroyed; an owner may list it more than once. The
 * program can use it only while it is listed. All memory passes through these four. */

/* Takes memory as `model` describes it (see the back end's allocate); other fields are copied. */
hipError_t allocation_create(const struct allocation *model, size_t alignment,
                             struct allocation **out_allocation);
hipError_t allocation_list(struct allocation *allocation);
void allocation_unlist(struct allocation *allocation);
/* It is unlisted, and no work uses it. */
void allocation_destroy(struct allocation *allocation);

/* allocation_create and allocation_list. A size of 0 gives NULL. */
hipError_t memory_allocate(const struct allocation *model, void **out_address);

/* Copies out the listed allocation that holds `address`, if there is one. */
bool memory_find(const void *address, struct allocation *out_allocation);

/* Runs `visit` on the listed allocation that holds `address`, under the table's lock, where it may
 * change anything but the range. Gives `if_absent` when there is none. */
hipError_t memory_visit(const void *address,
                        hipError_t (*visit)(struct allocation *allocation, void *context),
                        void *context, hipError_t if_absent);

/* Unlists and returns the allocation that memory_find copied, or NULL if that has gone. */
struct allocation *memory_claim(const struct allocation *found);

/* Waits for all the work that may use an allocation. */
hipError_t memory_wait_until_unused(const struct allocation *allocation);
/* A stream is about to use memory of another device, so waiting must take in every device. */
void memory_note_use_across_devices(void);

/* hipFree or, given a stream that is not capturing, hipFreeAsync. */
hipError_t memory_free(void *address, struct stream *stream);

/* Zeroed memory that pointer queries know, but that neither the program nor a reset can free. */
hipError_t memory_allocate_internal(struct device *device, size_t size, size_t alignment,
                                    bool managed, void **out_address);
/* No work uses it. NULL is ignored. */
void memory_free_internal(void *address);

/* For the runtime's own data: done on return, whatever the program's streams are doing. */
hipError_t memory_upload(struct device *device, void *to, const void *from, size_t size);
hipError_t memory_copy(struct device *device, void *to, const void *from, size_t size);
hipError_t memory_zero(struct device *device, void *to, size_t size);

/* No work uses the device's memory. Frees its allocations and pools. */
void memory_reset_device(struct device *device);

static inline bool memory_is_on_host(enum memory_kind kind)
{
    return kind == MEMORY_PINNED || kind == MEMORY_REGISTERED;
}

/* NULL unless the location is a device that exists. */
static inline struct device *device_at(hipMemLocation location)
{
    return location.type == hipMemLocationTypeDevice ? device_find(location.id) : NULL;
}

#endif
