/* Where streams, events and devices hand over to stream capture. */
#ifndef ROSEHIP_RUNTIME_CORE_GRAPH_CAPTURE_RULES_H
#define ROSEHIP_RUNTIME_CORE_GRAPH_CAPTURE_RULES_H

#include "runtime/core/stream.h"

/* Captures in progress in the process. */
extern atomic_uint capture_count;

/* Takes the place of the submit when the stream is capturing, and when the command waits for an
 * event whose `capture` is set. */
hipError_t capture_command(struct stream *stream, const struct command *command);

/* The checks below return hipSuccess or, having invalidated what they must, the call's error.
 * They are called only while capture_count is not zero. */

/* hipStreamSynchronize or hipStreamQuery, on any stream. */
hipError_t capture_check_stream_wait(struct stream *stream);
/* hipEventSynchronize or hipEventQuery, on any event. */
hipError_t capture_check_event_wait(struct event *event);
/* hipDeviceSynchronize. */
hipError_t capture_check_device_wait(void);

/* A stream whose `capture` is set is being destroyed. */
void capture_forget_stream(struct stream *stream);
/* An event whose `capture` is set is being freed, or recorded outside a capture. */
void capture_forget_event(struct event *event);

#endif
