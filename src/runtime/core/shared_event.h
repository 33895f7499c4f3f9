/* The part of an interprocess event that other processes see: a page that counts its records. It is
 * built on host functions, and so works alike on every back end. */
#ifndef ROSEHIP_RUNTIME_CORE_SHARED_EVENT_H
#define ROSEHIP_RUNTIME_CORE_SHARED_EVENT_H

#include "runtime/core/stream.h"

hipError_t shared_event_create(struct shared_event **out_shared);
void shared_event_release(struct shared_event *shared);

/* The handle can be opened, by another process of the same user, for as long as the event lives. */
void shared_event_export(const struct shared_event *shared, hipIpcEventHandle_t *out_handle);
hipError_t shared_event_open(const hipIpcEventHandle_t *handle, struct shared_event **out_shared);

hipError_t shared_event_record(struct shared_event *shared, struct stream *stream);
/* These two are for the latest record, by any process. */
hipError_t shared_event_hold_stream(struct shared_event *shared, struct stream *stream);
hipError_t shared_event_wait(struct shared_event *shared, enum wait_mode mode);

#endif
