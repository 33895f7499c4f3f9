/* Decides how long the caller of a copy or fill waits, and what else the transfer is ordered with.
 */
#include "runtime/core/memory/memory.h"
#include "runtime/core/transfer/transfer.h"
#include "runtime/check/check.h"

#include <stdlib.h>
#include <string.h>

/* ROCm takes a private copy of a small pageable source and returns, so programs queue such copies
 * behind work that waits for the host. Beyond these limits the caller waits. */
#define LARGEST_STAGED ((size_t)1 << 20)
#define ALL_STAGED ((size_t)16 << 20)

struct staged {
    struct staged *next;
    struct event *copied;
    size_t size; /* of this record */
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

static hipError_t submit_and_wait(struct stream *stream, struct command command)
{
    command.flags |= COMMAND_BLOCKING;
    return stream_submit(stream, &command);
}

static bool is_idle(struct stream *stream)
{
    /* The checker must see the order that HIP promises, not the one that happened. */
    return !(active_checks & CHECK_RACE) && stream_wait(stream, WAIT_POLL) != hipErrorNotReady;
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

static hipError_t submit_from_pageable(struct stream *stream, struct command command)
{
    /* A stream with no work of its own may still have to wait for the null stream's. */
    bool free_to_run =
        is_idle(stream) && (stream->is_null || stream->flags & hipStreamNonBlocking ||
                            is_idle(stream->device->null_stream));
    struct staged *staged = free_to_run ? NULL : stage(stream, &command.copy);
    if (!staged)
        return submit_and_wait(stream, command);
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

static hipError_t submit(struct stream *stream, const struct transfer *transfer,
                         enum transfer_mode mode)
{
    bool on_host = backend->memory->on_host;
    enum place to = transfer->to.place;
    enum place from = transfer->from.place;
    if (mode == TRANSFER_SYNC && (transfer->host_waits || (on_host && is_idle(stream))))
        return submit_and_wait(stream, transfer->command);
    if (to == PLACE_PAGEABLE || (from == PLACE_PAGEABLE && to == PLACE_PINNED))
        return submit_and_wait(stream, transfer->command);
    if (from == PLACE_PAGEABLE && on_host)
        return submit_from_pageable(stream, transfer->command);
    return stream_submit(stream, &transfer->command);
}

/* Makes the later work of `waiter` follow the work that is now in `first`. */
static hipError_t order_after(struct stream *waiter, struct stream *first)
{
    if (is_idle(first))
        return hipSuccess;
    struct event *event;
    TRY(event_create(first->device, hipEventDisableTiming, &event));
    hipError_t result = event_record(event, first);
    if (result == hipSuccess)
        result = stream_wait_event(waiter, event);
    event_release(event);
    return result;
}

static bool is_foreign(const struct transfer_end *end, const struct stream *stream)
{
    return end->device && end->device != stream->device;
}

/* ROCm runs a transfer of another device's memory in that device's null stream, unless it is an
 * asynchronous copy between two devices. */
static hipError_t submit_across_devices(struct stream *stream, const struct transfer *transfer,
                                        enum transfer_mode mode)
{
    memory_note_use_across_devices();
    const struct transfer_end *ends[] = {&transfer->to, &transfer->from};
    bool between_devices = ends[0]->place >= PLACE_DEVICE && ends[1]->place >= PLACE_DEVICE &&
                           ends[0]->device != ends[1]->device;
    struct stream *others[COUNT_OF(ends)];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(ends) && (mode == TRANSFER_SYNC || !between_devices); i++) {
        if (ends[i]->place >= PLACE_DEVICE && is_foreign(ends[i], stream))
            others[count++] = ends[i]->device->null_stream;
    }
    for (size_t i = 0; i < count; i++)
        TRY(order_after(stream, others[i]));
    TRY(submit(stream, transfer, mode));
    for (size_t i = 0; i < count; i++)
        TRY(order_after(others[i], stream));
    return hipSuccess;
}

hipError_t transfer_submit(struct stream *stream, const struct transfer *transfer,
                           enum transfer_mode mode)
{
    if (transfer->empty)
        return hipSuccess;
    if (unlikely(stream->capture))
        return stream_submit(stream, &transfer->command);
    if (unlikely(is_foreign(&transfer->to, stream) || is_foreign(&transfer->from, stream)))
        return submit_across_devices(stream, transfer, mode);
    return submit(stream, transfer, mode);
}

/* One stream a device, made when first needed and kept. It never holds the program's work. */
static hipError_t submit_privately(struct device *device, struct command command)
{
    static _Atomic(struct stream *) streams[MAX_DEVICES];
    struct stream *stream = streams[device->ordinal];
    if (!stream) {
        struct stream *made;
        TRY(stream_create(device, hipStreamNonBlocking, 0, &made));
        if (atomic_compare_exchange_strong(&streams[device->ordinal], &stream, made))
            stream = made;
        else
            stream_destroy(made);
    }
    return submit_and_wait(stream, command);
}

hipError_t transfer_upload(struct device *device, void *to, const void *from, size_t size)
{
    struct copy_command copy = {{to, size, size},     {(void *)from, size, size}, size, 1, 1,
                                hipMemcpyHostToDevice};
    return submit_privately(device, (struct command){.kind = COMMAND_COPY, .copy = copy});
}

hipError_t transfer_zero(struct device *device, void *to, size_t size)
{
    struct fill_command fill = {{to, size, size}, size, 1, 1, .pattern = 0, .element_size = 1};
    return submit_privately(device, (struct command){.kind = COMMAND_FILL, .fill = fill});
}
