/* Decides how long the caller of a copy or fill waits, and what else it is ordered with. */
#include "runtime/core/memory/memory.h"
#include "runtime/core/transfer/transfer.h"
#include "runtime/core/skipped.h"

static bool caller_must_wait(const struct transfer *transfer, enum transfer_mode mode)
{
    enum place to = transfer->to.place, from = transfer->from.place;
    if (mode == TRANSFER_SYNC && transfer->host_waits)
        return true;
    return to == PLACE_PAGEABLE || (from == PLACE_PAGEABLE && to == PLACE_PINNED);
}

static hipError_t submit(struct stream *stream, const struct transfer *transfer,
                         enum transfer_mode mode)
{
    if (caller_must_wait(transfer, mode))
        return stream_submit_and_wait(stream, transfer->command);
    if (!backend->memory->submit_transfer)
        return stream_submit(stream, &transfer->command);
    struct transfer_leeway leeway = {.may_wait = mode == TRANSFER_SYNC,
                                     .from_pageable = transfer->from.place == PLACE_PAGEABLE};
    return backend->memory->submit_transfer(stream, &transfer->command, leeway);
}

/* Makes the later work of `waiter` follow the work that is now in `first`. */
static hipError_t order_after(struct stream *waiter, struct stream *first)
{
    if (stream_is_idle(first))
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

/* The caller has waited for the transfer, and so for a kernel before it. */
static hipError_t tell_skipped(struct stream *stream, const struct transfer *transfer)
{
    TRY(skipped_tell_stream(stream, WAIT_BLOCK));
    if (is_foreign(&transfer->from, stream))
        return skipped_tell_stream(transfer->from.device->null_stream, WAIT_BLOCK);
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
        TRY(submit_across_devices(stream, transfer, mode));
    else
        TRY(submit(stream, transfer, mode));
    if (any_skipped() && caller_must_wait(transfer, mode))
        return tell_skipped(stream, transfer);
    return hipSuccess;
}
