/* What calls must do differently while streams capture. These functions take the graph lock. */
#ifndef ROSEHIP_RUNTIME_CORE_GRAPH_CAPTURE_RULES_H
#define ROSEHIP_RUNTIME_CORE_GRAPH_CAPTURE_RULES_H

#include "runtime/core/stream.h"

/* What stream_capturer is set to. */
extern const struct capturer graph_capturer;

/* hipMallocAsync and hipFreeAsync on a stream whose `capture` is set. */
hipError_t capture_allocate(struct stream *stream, const hipMemPoolProps *pool, size_t size,
                            void **out_address);
hipError_t capture_free(struct stream *stream, void *address);

/* Captures in progress in the process. */
extern atomic_uint capture_count;

/* The checks below return hipSuccess or, having invalidated what they must, the call's error.
 * They are called only while capture_count is not zero. */

/* hipStreamSynchronize or hipStreamQuery, on any stream. */
hipError_t capture_check_stream_wait(struct stream *stream);
/* hipEventSynchronize or hipEventQuery, on any event. */
hipError_t capture_check_event_wait(struct event *event);
/* hipDeviceSynchronize. */
hipError_t capture_check_device_wait(void);
/* A copy or fill that has no stream parameter, such as hipMemcpy. */
hipError_t capture_check_synchronous_transfer(void);
/* A call that the capture modes forbid, such as hipMalloc or hipFree. */
hipError_t capture_check_unsafe_call(void);

static inline hipError_t refuse_during_capture(void)
{
    return unlikely(capture_count) ? capture_check_unsafe_call() : hipSuccess;
}

#endif
