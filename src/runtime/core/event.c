#include "runtime/core/handle.h"
#include "runtime/core/shared_event.h"

#include <stdlib.h>

struct event *event_find(hipEvent_t handle)
{
    return handle_find(HANDLE_EVENT, handle);
}

hipError_t event_create(struct device *device, unsigned flags, struct event **out_event)
{
    struct event *event = malloc(sizeof *event);
    if (!event)
        return hipErrorOutOfMemory;
    *event = (struct event){.device = device, .flags = flags, .references = 1};
    hipError_t result = backend->event_open(event);
    if (result == hipSuccess)
        *out_event = event;
    else
        free(event);
    return result;
}

void event_retain(struct event *event)
{
    event->references++;
}

void event_release(struct event *event)
{
    if (--event->references > 0)
        return;
    if (event->capture)
        stream_capturer->forget_event(event);
    if (event->shared)
        shared_event_release(event->shared);
    backend->event_close(event);
    free(event);
}

hipError_t event_record(struct event *event, struct stream *stream)
{
    if (unlikely(event->shared) && !stream->capture)
        TRY(shared_event_record(event->shared, stream));
    return stream_submit(stream, &(struct command){.kind = COMMAND_EVENT_RECORD, .event = event});
}

hipError_t stream_wait_event(struct stream *stream, struct event *event)
{
    if (unlikely(event->shared) && !stream->capture && !event->capture)
        TRY(shared_event_hold_stream(event->shared, stream));
    return stream_submit(stream, &(struct command){.kind = COMMAND_EVENT_WAIT, .event = event});
}

hipError_t event_wait(struct event *event, enum wait_mode mode)
{
    TRY(backend->event_wait(event, mode));
    return unlikely(event->shared) ? shared_event_wait(event->shared, mode) : hipSuccess;
}
