/* Where memory calls hand over to stream capture. Copies and fills go through stream_submit. */
#ifndef ROSEHIP_RUNTIME_CORE_MEMORY_CAPTURE_H
#define ROSEHIP_RUNTIME_CORE_MEMORY_CAPTURE_H

#include "runtime/core/graph/capture_rules.h"

/* As the checks of capture_hooks.h: called only while capture_count is not zero. */

/* A call that the capture modes forbid, such as hipMalloc or hipFree. */
hipError_t capture_check_unsafe_call(void);
/* A copy or fill that has no stream parameter, such as hipMemcpy. */
hipError_t capture_check_synchronous_transfer(void);

/* hipMallocAsync and hipFreeAsync on a stream whose `capture` is set. */
hipError_t capture_allocate(struct stream *stream, const hipMemPoolProps *pool, size_t size,
                            void **out_address);
hipError_t capture_free(struct stream *stream, void *address);

static inline hipError_t refuse_during_capture(void)
{
    return unlikely(capture_count) ? capture_check_unsafe_call() : hipSuccess;
}

#endif
