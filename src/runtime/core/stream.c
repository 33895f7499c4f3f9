#include "runtime/core/stream.h"

#include "runtime/core/handle.h"
#include "runtime/core/skipped.h"

#include <stdlib.h>

const struct capturer *stream_capturer;

static pthread_mutex_t published_lock = PTHREAD_MUTEX_INITIALIZER;
static struct stream *published[MAX_DEVICES];

/* Each thread's value is its default stream on every device, as handles: a reset may end them. */
static pthread_key_t per_thread_key;

static void destroy_per_thread_streams(void *data)
{
    hipStream_t *handles = data;
    for (int i = 0; i < device_count; i++)
        stream_destroy_published(handles[i]);
    free(data);
}

__attribute__((constructor)) static void prepare_streams(void)
{
    hold_across_fork(&published_lock, RANK_STREAM);
    pthread_key_create(&per_thread_key, destroy_per_thread_streams);
}

static hipError_t open_stream(const struct stream *model, struct stream **out_stream)
{
    static _Atomic uint64_t latest_id;
    struct stream *stream = malloc(sizeof *stream);
    if (!stream)
        return hipErrorOutOfMemory;
    *stream = *model;
    stream->id = ++latest_id;
    stream->wait_policy = hipSyncPolicyAuto;
    hipError_t result = backend->stream_open(stream);
    if (result == hipSuccess)
        *out_stream = stream;
    else
        free(stream);
    return result;
}

hipError_t null_stream_open(struct device *device)
{
    return open_stream(&(struct stream){.device = device, .is_null = true}, &device->null_stream);
}

hipError_t stream_create(struct device *device, unsigned flags, int priority,
                         struct stream **out_stream)
{
    return open_stream(&(struct stream){.device = device, .flags = flags, .priority = priority},
                       out_stream);
}

void stream_destroy(struct stream *stream)
{
    if (stream->capture)
        stream_capturer->forget_stream(stream);
    backend->stream_close(stream);
    free(stream->cu_mask);
    free(stream);
}

hipError_t stream_publish(struct stream *stream, hipStream_t *out_handle)
{
    pthread_mutex_lock(&published_lock);
    hipStream_t handle = stream->handle = handle_open(HANDLE_STREAM, stream);
    if (handle) {
        struct stream **first = &published[stream->device->ordinal];
        stream->next = *first;
        if (*first)
            (*first)->previous = stream;
        *first = stream;
        *out_handle = handle;
    }
    pthread_mutex_unlock(&published_lock);
    if (!handle)
        stream_destroy(stream);
    return handle ? hipSuccess : hipErrorOutOfMemory;
}

bool stream_destroy_published(hipStream_t handle)
{
    pthread_mutex_lock(&published_lock);
    struct stream *stream = handle_close(HANDLE_STREAM, handle);
    if (stream) {
        if (stream->next)
            stream->next->previous = stream->previous;
        if (stream->previous)
            stream->previous->next = stream->next;
        else
            published[stream->device->ordinal] = stream->next;
    }
    pthread_mutex_unlock(&published_lock);
    if (stream)
        stream_destroy(stream);
    return stream != NULL;
}

void streams_destroy_published(const struct device *device)
{
    for (;;) {
        pthread_mutex_lock(&published_lock);
        const struct stream *first = published[device->ordinal];
        hipStream_t handle = first ? first->handle : NULL;
        pthread_mutex_unlock(&published_lock);
        if (!handle)
            return;
        stream_destroy_published(handle);
    }
}

static hipError_t find_per_thread_stream(struct stream **out_stream)
{
    hipStream_t *handles = pthread_getspecific(per_thread_key);
    if (!handles) {
        handles = calloc((size_t)device_count, sizeof(hipStream_t));
        if (!handles || pthread_setspecific(per_thread_key, (void *)handles) != 0) {
            free((void *)handles);
            return hipErrorOutOfMemory;
        }
    }
    *out_stream = handle_find(HANDLE_STREAM, handles[this_thread.device]);
    if (*out_stream)
        return hipSuccess;
    TRY(stream_create(current_device(), hipStreamDefault, 0, out_stream));
    return stream_publish(*out_stream, &handles[this_thread.device]);
}

hipError_t stream_find_named(hipStream_t handle, struct stream **out_stream)
{
    if (handle == hipStreamPerThread)
        return find_per_thread_stream(out_stream);
    *out_stream = handle == hipStreamLegacy ? current_device()->null_stream
                                            : handle_find(HANDLE_STREAM, handle);
    return *out_stream ? hipSuccess : hipErrorContextIsDestroyed;
}

void stream_note_submitted(struct stream *stream, const struct command *command)
{
    if (any_skipped())
        skipped_follow(stream, command);
    if (command->kind != COMMAND_EVENT_RECORD)
        return;
    if (command->event->capture)
        stream_capturer->forget_event(command->event);
    atomic_store_explicit(&command->event->recorded, true, memory_order_release);
}

static bool waits_for_captured_event(const struct command *command)
{
    return command->kind == COMMAND_EVENT_WAIT && command->event->capture;
}

static __attribute__((noinline)) hipError_t submit_and_note(struct stream *stream,
                                                            const struct command *command)
{
    TRY(backend->submit(stream, command));
    stream_note_submitted(stream, command);
    return hipSuccess;
}

hipError_t stream_submit(struct stream *stream, const struct command *command)
{
    if (unlikely(stream->capture || waits_for_captured_event(command)))
        return stream_capturer->submit(stream, command);
    if (command->kind == COMMAND_EVENT_RECORD || any_skipped())
        return submit_and_note(stream, command);
    return backend->submit(stream, command);
}

hipError_t stream_wait(struct stream *stream, enum wait_mode mode)
{
    return backend->stream_wait(stream, mode);
}

bool stream_is_idle(struct stream *stream)
{
    return !backend->needs_all_orderings && stream_wait(stream, WAIT_POLL) != hipErrorNotReady;
}
