/* Copies and fills are work for the host's own cores. One that the caller may wait for is then
 * quickest in that caller, and there is no driver to keep a copy of pageable memory. */
#include "runtime/cpu/staging.h"

#include <stdlib.h>
#include <string.h>

/* ROCm takes a private copy of a small pageable source and returns, so programs queue such copies
 * behind work that waits for the host. Beyond these limits the caller waits. */
#define LARGEST_STAGED ((size_t)1 << 20)
#define ALL_STAGED ((size_t)16 << 20)

struct staged {
    struct staged *next;
    struct event *copied;
    size_t size; /* with this header */
    char bytes[];
};

static struct {
    pthread_mutex_t lock;
    struct staged *oldest, **end;
    size_t size;
} staging = {.lock = PTHREAD_MUTEX_INITIALIZER, .end = &staging.oldest};

__attribute__((constructor)) static void register_lock(void)
{
    hold_across_fork(&staging.lock, RANK_MEMORY);
}

/* Frees what has been copied, and says whether there is then room for `size` more bytes. */
static bool staging_has_room(size_t size)
{
    pthread_mutex_lock(&staging.lock);
    while (staging.oldest && event_wait(staging.oldest->copied, WAIT_POLL) != hipErrorNotReady) {
        struct staged *done = staging.oldest;
        staging.oldest = done->next;
        staging.size -= done->size;
        event_release(done->copied);
        free(done);
    }
    if (!staging.oldest)
        staging.end = &staging.oldest;
    bool room = staging.size + size <= ALL_STAGED;
    pthread_mutex_unlock(&staging.lock);
    return room;
}

/* Gathers the source's rows, and points the command at the result. NULL if it cannot. */
static struct staged *stage(struct stream *stream, struct copy_command *copy)
{
    size_t size = copy->width * copy->height * copy->depth;
    if (size > LARGEST_STAGED || !staging_has_room(size))
        return NULL;
    struct staged *staged = malloc(sizeof *staged + size);
    if (!staged)
        return NULL;
    *staged = (struct staged){.size = sizeof *staged + size};
    if (event_create(stream->device, hipEventDisableTiming, &staged->copied) != hipSuccess) {
        free(staged);
        return NULL;
    }
    for (size_t row = 0; row < copy->height * copy->depth; row++) {
        size_t offset =
            row / copy->height * copy->from.slice_pitch + row % copy->height * copy->from.pitch;
        memcpy(staged->bytes + row * copy->width, (char *)copy->from.address + offset, copy->width);
    }
    copy->from = (struct copy_side){staged->bytes, copy->width, copy->width * copy->height};
    return staged;
}

/* A stream with no work of its own may still have to wait for the null stream's. */
static bool is_free_to_run(struct stream *stream)
{
    bool follows_null_stream = !stream->is_null && !(stream->flags & hipStreamNonBlocking);
    return stream_is_idle(stream) &&
           (!follows_null_stream || stream_is_idle(stream->device->null_stream));
}

static hipError_t submit_from_pageable(struct stream *stream, struct command command)
{
    struct staged *staged = is_free_to_run(stream) ? NULL : stage(stream, &command.copy);
    if (!staged)
        return stream_submit_and_wait(stream, command);
    hipError_t result = stream_submit(stream, &command);
    if (result == hipSuccess && event_record(staged->copied, stream) != hipSuccess)
        result = stream_wait(stream, WAIT_BLOCK);
    pthread_mutex_lock(&staging.lock);
    *staging.end = staged;
    staging.end = &staged->next;
    staging.size += staged->size;
    pthread_mutex_unlock(&staging.lock);
    return result;
}

hipError_t staging_submit(struct stream *stream, const struct command *command,
                          struct transfer_leeway leeway)
{
    if (leeway.may_wait && stream_is_idle(stream))
        return stream_submit_and_wait(stream, *command);
    if (leeway.from_pageable)
        return submit_from_pageable(stream, *command);
    return stream_submit(stream, command);
}
