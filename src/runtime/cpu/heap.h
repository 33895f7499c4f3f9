/* Where the CPU back end's memory comes from. Thread-safe. */
#ifndef ROSEHIP_RUNTIME_CPU_HEAP_H
#define ROSEHIP_RUNTIME_CPU_HEAP_H

#include <stdbool.h>
#include <stddef.h>

/* Whole pages that belong to one allocation alone, so that they can be shared or protected
 * without touching a neighbour. */
struct heap_span {
    char *base;
    size_t size;
};

/* GPUs forgive a read a little outside an allocation, and programs have come to rely on it. */
enum { HEAP_SLACK = 256 };

/* Returns `size` bytes, with HEAP_SLACK readable on both sides, at a multiple of `alignment`: a
 * power of two from 256 up. Returns NULL when out of memory. */
void *heap_allocate(size_t size, size_t alignment, struct heap_span *out_span);

/* `remapped` says that the span's pages have been replaced by a shared mapping. */
void heap_free(struct heap_span span, bool remapped);

/* Leaves wide gaps between all spans, if the process may have that many addresses. Call it before
 * the first allocation. */
void heap_spread_out(void);
/* Whether the address is in such a span or gap. */
bool heap_is_spread_over(const void *address);

/* Maps zeroed, private memory at a multiple of `alignment`, at `hint` if that is free. */
void *heap_map_aligned(void *hint, size_t size, size_t alignment, int protection);
/* Puts such memory in place of whatever is mapped there. */
bool heap_map_over(void *base, size_t size, int protection);

#endif
