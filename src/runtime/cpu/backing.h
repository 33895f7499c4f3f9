/* The pages behind an allocation. Where pages are large, small allocations have one between them,
 * so that each takes no more memory than on any other machine. Thread-safe. */
#ifndef ROSEHIP_RUNTIME_CPU_BACKING_H
#define ROSEHIP_RUNTIME_CPU_BACKING_H

#include "runtime/cpu/heap.h"

/* The `native` of an allocation with pages, and of physical memory. */
struct backing {
    struct heap_span span;
    int file;         /* the memory file behind the span, if it is kept open, else -1 */
    bool imported;    /* and so paid for by another process */
    bool is_crowded;  /* it is one page, for several allocations */
    unsigned holders; /* of a crowded one */
};

/* With no span and no file. Returns NULL when out of memory. */
struct backing *backing_new(void);
/* Closes the file, and leaves the span alone. Takes NULL too. */
void backing_delete(struct backing *backing);

/* As heap_allocate. */
void *backing_allocate(size_t size, size_t alignment, bool may_crowd, struct backing **out_backing);
/* For an allocation that is freed. Returns whether it was the last in the span. */
bool backing_leave(struct backing *backing);
/* No more allocations are to come into the span. */
void backing_close(struct backing *backing);

#endif
