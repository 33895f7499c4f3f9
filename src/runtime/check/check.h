/* What the rest of the runtime sees of the checker. It wraps the CPU's back end to learn what
 * orders what, so a launch that is not checked passes none of this code. */
#ifndef ROSEHIP_RUNTIME_CHECK_CHECK_H
#define ROSEHIP_RUNTIME_CHECK_CHECK_H

#include "abi/check_list.h"
#include "runtime/core/memory/memory.h"
#include "runtime/cpu/heap.h"

/* Bits of check_list.h. Fixed once the runtime has started; the rest needs one of them set. */
extern unsigned active_checks;

/* Reads ROSEHIP_CHECK and its companions. */
hipError_t check_configure(void);
const struct backend *check_wrap_backend(const struct backend *cpu);

void check_listed(const struct allocation *allocation);
void check_unlisted(const struct allocation *allocation);
/* Before hipFreeAsync unlists it. */
void check_free_in_stream(const struct allocation *allocation, struct stream *stream);
/* Takes the place of heap_free, and keeps the addresses from being used again soon. */
void check_release(const struct allocation *allocation, struct heap_span span, bool remapped);

/* `operation` is a kernel command's `check`. */
void check_kernel_finished(void *operation);

/* A kernel's malloc and free. */
void *check_heap_allocate(size_t size);
void check_heap_free(void *address);

#endif
