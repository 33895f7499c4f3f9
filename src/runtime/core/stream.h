/* Streams and events. */
#ifndef ROSEHIP_RUNTIME_CORE_STREAM_H
#define ROSEHIP_RUNTIME_CORE_STREAM_H

#include "runtime/core/backend.h"
#include "runtime/core/device.h"

struct capture;
struct captured_event;
struct shared_event;

/* A place in a stream, counted in the process's calls of hipFreeAsync. Pools use it as a hint, so
 * its two halves need not change together. */
struct free_point {
    _Atomic uint64_t stream_id, frees;
};

/* CUDA's attributes of a stream that are kept for the asking. */
struct stream_hints {
    hipAccessPolicyWindow window;
    hipLaunchMemSyncDomain domain;
    hipLaunchMemSyncDomainMap domains;
};

struct stream {
    struct device *device;
    void *native;
    _Atomic(struct capture *) capture; /* while it is capturing; the capturer sets it */
    hipStream_t handle;                /* NULL for a null stream and for the runtime's own */
    unsigned flags;                    /* hipStreamNonBlocking */
    int priority;
    _Atomic hipSynchronizationPolicy wait_policy; /* kept for the asking */
    bool is_null;
    uint64_t id;                    /* never reused */
    struct free_point followed;     /* the record that it last waited for */
    uint64_t skip_told;             /* skipped.c's */
    uint32_t *cu_mask;              /* NULL unless the program gave one */
    struct stream *previous, *next; /* among the streams that have a handle */
    struct stream_hints hints;
};

/* Resolves the null, legacy and per-thread streams too, on the current device. A stale or foreign
 * handle gives hipErrorContextIsDestroyed, as on ROCm. */
hipError_t stream_find_named(hipStream_t handle, struct stream **out_stream);

static inline hipError_t stream_find(hipStream_t handle, struct stream **out_stream)
{
    if (handle)
        return stream_find_named(handle, out_stream);
    *out_stream = current_device()->null_stream;
    return hipSuccess;
}

/* A stream with no handle, for the runtime's own use; hipDeviceReset leaves it alone. */
hipError_t stream_create(struct device *device, unsigned flags, int priority,
                         struct stream **out_stream);
/* Does not wait: the work in flight goes on. */
void stream_destroy(struct stream *stream);

/* Gives a new stream to the program, or destroys it and fails. */
hipError_t stream_publish(struct stream *stream, hipStream_t *out_handle);
/* Returns false if the handle was not open. */
bool stream_destroy_published(hipStream_t handle);
void streams_destroy_published(const struct device *device);

hipError_t null_stream_open(struct device *device);

/* The way to give a stream a command: it is captured, or runs in order with the stream's earlier
 * work and under the null stream's rules. May hold the caller back while the queue is long. */
hipError_t stream_submit(struct stream *stream, const struct command *command);

/* Keeps stream_submit's books for a command that has reached the back end in a section. */
void stream_note_submitted(struct stream *stream, const struct command *command);

/* As stream_submit, and returns when the command has finished. */
static inline hipError_t stream_submit_and_wait(struct stream *stream, struct command command)
{
    command.flags |= COMMAND_BLOCKING;
    return stream_submit(stream, &command);
}

/* hipStreamSynchronize and hipStreamQuery, without the capture rules. */
hipError_t stream_wait(struct stream *stream, enum wait_mode mode);

/* Whether the stream's work is known to have finished, so that nothing need be ordered after it. */
bool stream_is_idle(struct stream *stream);

struct event {
    struct device *device;
    void *native;
    /* If its latest record was captured. The capturer sets and frees it. */
    _Atomic(struct captured_event *) capture;
    hipEvent_t handle; /* NULL for the runtime's own; stale once the program has destroyed it */
    unsigned flags;    /* hipEventDisableTiming and its kin */
    struct shared_event *shared;       /* of an interprocess event */
    struct free_point position;        /* of its latest record */
    uint64_t skip_followed, skip_told; /* skipped.c's */
    atomic_bool recorded;
    atomic_uint references;
};

/* NULL if the handle is null, stale or foreign. */
struct event *event_find(hipEvent_t handle);

/* An event with no handle and one reference. */
hipError_t event_create(struct device *device, unsigned flags, struct event **out_event);
void event_retain(struct event *event);
/* The last release may come while records and waits are in flight. */
void event_release(struct event *event);

/* Shorthands for stream_submit. */
hipError_t event_record(struct event *event, struct stream *stream);
hipError_t stream_wait_event(struct stream *stream, struct event *event);

/* hipEventSynchronize and hipEventQuery, without the capture rules. */
hipError_t event_wait(struct event *event, enum wait_mode mode);

/* The owner of the `capture` of streams and events. It is called only where one of those is set. */
struct capturer {
    /* Takes the back end's place for a command in such a stream, or a wait for such an event. */
    hipError_t (*submit)(struct stream *stream, const struct command *command);
    /* A command for the stream has been lost. */
    void (*invalidate)(struct stream *stream);
    /* The stream is being destroyed. */
    void (*forget_stream)(struct stream *stream);
    /* The event is being freed, or recorded outside a capture. */
    void (*forget_event)(struct event *event);
};

/* Set while the runtime starts. */
extern const struct capturer *stream_capturer;

#endif
