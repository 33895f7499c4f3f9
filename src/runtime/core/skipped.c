#include "runtime/core/skipped.h"

/* All that one device has skipped since the matter was last closed. */
struct skip {
    hipError_t error;                /* the first; hipSuccess if there is none */
    uint64_t first_serial, serial;   /* waits note the latest that they have told */
    uint64_t stream_id;              /* 0 if there were several */
    bool holds_null_stream;          /* a wait for the null stream covers them all */
    const struct function *function; /* NULL if unknown, or if there were several */
    const struct thread_state *thread;
    bool was_read; /* by that thread */
    bool is_fault; /* every wait tells it, until the device is reset */
};

_Atomic uint64_t devices_with_skips;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct skip skips[MAX_DEVICES];
static uint64_t latest_serial;

__attribute__((constructor)) static void guard_lock(void)
{
    hold_across_fork(&lock, RANK_HANDLE);
}

static void add_skip(const struct stream *stream, const struct function *function, hipError_t error)
{
    struct skip *skip = &skips[stream->device->ordinal];
    if (skip->error == hipSuccess)
        *skip = (struct skip){.error = error,
                              .first_serial = latest_serial + 1,
                              .stream_id = stream->id,
                              .holds_null_stream = true,
                              .function = function,
                              .thread = &this_thread};
    if (skip->stream_id != stream->id)
        skip->stream_id = 0;
    if (stream->flags & hipStreamNonBlocking)
        skip->holds_null_stream = false;
    if (skip->function != function || skip->thread != &this_thread)
        skip->function = NULL;
    skip->was_read = false;
    skip->serial = ++latest_serial;
    devices_with_skips |= UINT64_C(1) << stream->device->ordinal;
}

static void close_skip(const struct device *device)
{
    if (skips[device->ordinal].is_fault)
        return;
    skips[device->ordinal] = (struct skip){0};
    devices_with_skips &= ~(UINT64_C(1) << device->ordinal);
}

hipError_t skipped_note(struct stream *stream, const struct function *function, hipError_t error)
{
    if (stream->capture)
        stream_capturer->invalidate(stream); /* its graph would lack the kernel at every launch */
    pthread_mutex_lock(&lock);
    add_skip(stream, function, error);
    pthread_mutex_unlock(&lock);
    return error;
}

bool skipped_note_fault(struct device *device, hipError_t error)
{
    pthread_mutex_lock(&lock);
    bool is_first = !device->has_faulted;
    if (is_first) {
        skips[device->ordinal] = (struct skip){.error = error, .is_fault = true};
        devices_with_skips |= UINT64_C(1) << device->ordinal;
        device->has_faulted = true;
    }
    pthread_mutex_unlock(&lock);
    return is_first;
}

void skipped_follow(struct stream *stream, const struct command *command)
{
    pthread_mutex_lock(&lock);
    if (command->kind == COMMAND_KERNEL) {
        const struct skip *own = &skips[stream->device->ordinal];
        if (own->was_read && own->function == command->kernel.function)
            close_skip(stream->device);
    } else if (command->kind == COMMAND_EVENT_WAIT && command->event->device != stream->device) {
        hipError_t foreign = skips[command->event->device->ordinal].error;
        if (foreign != hipSuccess)
            add_skip(stream, NULL, foreign);
    } else if (command->kind == COMMAND_EVENT_RECORD) {
        command->event->skip_followed = latest_serial;
    }
    pthread_mutex_unlock(&lock);
}

void skipped_error_read(void)
{
    pthread_mutex_lock(&lock);
    for (int i = 0; i < device_count; i++)
        if (skips[i].thread == &this_thread && skips[i].error == this_thread.last_error)
            skips[i].was_read = true;
    pthread_mutex_unlock(&lock);
}

void skipped_forget(struct device *device)
{
    pthread_mutex_lock(&lock);
    device->has_faulted = skips[device->ordinal].is_fault = false;
    close_skip(device);
    pthread_mutex_unlock(&lock);
}

hipError_t skipped_tell_device(struct device *device)
{
    pthread_mutex_lock(&lock);
    hipError_t error = skips[device->ordinal].error;
    close_skip(device);
    pthread_mutex_unlock(&lock);
    return error;
}

static hipError_t tell(const struct device *device, uint64_t *told, bool covers,
                       enum wait_mode mode)
{
    const struct skip *skip = &skips[device->ordinal];
    hipError_t error = *told == skip->serial && !skip->is_fault ? hipSuccess : skip->error;
    if (mode == WAIT_BLOCK) {
        *told = skip->serial;
        if (covers)
            close_skip(device);
    }
    return error;
}

hipError_t skipped_tell_stream(struct stream *stream, enum wait_mode mode)
{
    pthread_mutex_lock(&lock);
    const struct skip *skip = &skips[stream->device->ordinal];
    bool covers = skip->stream_id == stream->id || (stream->is_null && skip->holds_null_stream);
    hipError_t error = tell(stream->device, &stream->skip_told, covers, mode);
    pthread_mutex_unlock(&lock);
    return error;
}

hipError_t skipped_tell_event(struct event *event, enum wait_mode mode)
{
    pthread_mutex_lock(&lock);
    const struct skip *skip = &skips[event->device->ordinal];
    /* An event that was recorded before the kernel says nothing about it. */
    hipError_t error = hipSuccess;
    if (event->skip_followed >= skip->first_serial)
        error = tell(event->device, &event->skip_told,
                     skip->stream_id && skip->stream_id == event->position.stream_id, mode);
    pthread_mutex_unlock(&lock);
    return error;
}
