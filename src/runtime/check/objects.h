/* What the checker knows of each allocation, which outlives it so that stale pointers are known. */
#ifndef ROSEHIP_RUNTIME_CHECK_OBJECTS_H
#define ROSEHIP_RUNTIME_CHECK_OBJECTS_H

#include "abi/cpu_check.h"
#include "runtime/check/origin.h"
#include "runtime/check/pattern.h"
#include "runtime/core/memory/memory.h"
#include "runtime/cpu/heap.h"

enum {
    BOUNDS_ALLOCATION = BOUNDS_RUNTIME_FIRST, /* `about` is a struct object */
    BOUNDS_ALL_SHARED,
    BOUNDS_DYNAMIC_SHARED,
    BOUNDS_STACK,
    BOUNDS_NOWHERE,
};

struct object {
    struct range range; /* with one byte more, for a pointer just past the end */
    size_t size;
    struct check_bounds alive, dead;
    struct check_bounds inner; /* the same as `alive`, for pointers to anywhere but the start */
    enum memory_kind kind;
    bool on_heap, internal;
    bool is_coherent;      /* device memory that was asked for with a flag, such as fine-grained */
    uint64_t born;         /* the first serial that can use it */
    _Atomic uint64_t died; /* the first that cannot; UINT64_MAX while it is allocated */
    struct origin allocated, freed;
    struct shadow shadow;
    struct pattern pattern;
    bool is_freed_in_stream; /* and so given its pattern again, in that stream */

    struct object *earlier, *later; /* a pool's uses of the same address */
    struct object *next_dying;
    uint64_t unused_from;
    bool dying, dropped;
};

/* Of a shadow of global memory. */
static inline struct object *object_of(const struct shadow *shadow)
{
    return (struct object *)((char *)shadow - offsetof(struct object, shadow));
}

/* Whether it is meant for the host's own loads and stores too. */
static inline bool object_is_on_host(const struct object *object)
{
    return object->kind == MEMORY_MANAGED || memory_is_on_host(object->kind) || object->is_coherent;
}

void objects_start(void);

void object_list_allocation(const struct allocation *allocation);
void object_unlist_allocation(const struct allocation *allocation);
/* Takes the place of heap_free, and keeps the addresses from being used again soon. */
void object_release_pages(const struct allocation *allocation, struct heap_span span,
                          bool remapped);

/* A kernel's malloc and free. */
void *object_kernel_malloc(size_t size);
void object_kernel_free(void *address);

/* The object that an operation with this serial finds at `address` or just before, or NULL. */
struct object *object_find(uint64_t address, uint64_t serial);

static inline bool object_is_alive(const struct object *object, uint64_t serial)
{
    return serial < atomic_load_explicit(&object->died, memory_order_relaxed) && object->alive.size;
}

/* Another process may write to it from now on. */
void object_share(const void *address);
/* hipFreeAsync is about to unlist it. */
void object_free_in_stream(const void *address);

/* No operation below `serial` is running. */
void objects_collect(uint64_t serial);
/* No operation is. */
void objects_forget_accesses(void);
void objects_report_leaks(void);

#endif
