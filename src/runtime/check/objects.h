/* The checker's record of each allocation, which outlives it so that stale pointers are known. */
#ifndef ROSEHIP_RUNTIME_CHECK_OBJECTS_H
#define ROSEHIP_RUNTIME_CHECK_OBJECTS_H

#include "abi/cpu_check.h"
#include "runtime/check/origin.h"
#include "runtime/core/memory/memory.h"
#include "runtime/cpu/heap.h"

enum {
    BOUNDS_ALLOCATION = BOUNDS_RUNTIME_FIRST, /* `about` is a struct object */
    BOUNDS_ALL_SHARED,
    BOUNDS_DYNAMIC_SHARED,
    BOUNDS_STACK,
    BOUNDS_NOWHERE,
};

enum {
    WORD_BYTES = 4,
    CELLS = 3,         /* accesses remembered for each word */
    GROUP_WORDS = 16,  /* checked at once */
    LOCKED_WORDS = 64, /* under one lock */
};

enum byte_state { BYTE_UNWRITTEN, BYTE_TAINTED, BYTE_WRITTEN = UINT8_MAX };

/* What is remembered of the bytes from `base` up to `end`. */
struct shadow {
    uint64_t base, end;
    uint8_t *states;        /* by byte; NULL if all count as written */
    uint32_t *taints;       /* of shared memory, by word: why a byte is BYTE_TAINTED */
    uint64_t *cells[CELLS]; /* by word; NULL without CHECK_RACE */
    atomic_bool *locks;     /* NULL in shared memory */
    void *memory;
    size_t memory_size;
};

struct object {
    struct range range; /* with one byte more, for a pointer just past the end */
    size_t size;
    struct check_bounds alive, dead;
    enum memory_kind kind;
    bool on_heap, internal;
    uint64_t born;         /* the first serial that can use it */
    _Atomic uint64_t died; /* the first that cannot; UINT64_MAX while it is allocated */
    struct origin allocated, freed;
    struct shadow shadow;

    struct object *earlier, *later; /* a pool's uses of the same address */
    struct object *next_dying;
    uint64_t unused_from;
    bool dying, dropped;
};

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

/* No operation below `serial` is running. */
void objects_collect(uint64_t serial);
/* No operation is. */
void objects_forget_accesses(void);
void objects_report_leaks(void);

void shadow_create(struct shadow *shadow, size_t size, bool has_states, bool is_shared);
void shadow_forget_accesses(const struct shadow *shadow, size_t size);
void shadow_free(struct shadow *shadow);

#endif
