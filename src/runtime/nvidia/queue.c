/* Streams. HIP's null stream is the driver's legacy one, which has the same rules. */
#include "runtime/nvidia/operation.h"

#include <stdlib.h>

/* The driver has no flag that lets kernels of one stream overlap. So a run of such kernels takes
 * turns on this many side streams, which wait for what came before the run, and the stream itself
 * waits for each kernel. */
enum { SIDE_STREAMS = 4 };

struct gpu_queue {
    void *handle;
    uint64_t number;
    pthread_mutex_t lock; /* guards the rest, and keeps host functions in order */
    void *staging;
    void *sides[SIDE_STREAMS];
    void *run_start, *kernel_end; /* events */
    uint64_t run_epoch, run_length;
};

void *gpu_queue_handle(const struct stream *stream)
{
    return ((const struct gpu_queue *)stream->native)->handle;
}

/* NVIDIA has no priority below the usual one. */
static hipError_t create_stream(const struct stream *stream, unsigned flags, void **out_handle)
{
    return DRIVER(cuStreamCreateWithPriority, out_handle, flags, stream->priority < 0 ? -1 : 0);
}

hipError_t gpu_queue_open(struct stream *stream)
{
    static _Atomic uint64_t opened;
    void *handle = NULL;
    if (!stream->is_null) {
        TRY(gpu_enter(stream->device));
        TRY(create_stream(stream, stream->flags & hipStreamNonBlocking ? CU_STREAM_NON_BLOCKING : 0,
                          &handle));
    }
    struct gpu_queue *queue = stream->native = malloc(sizeof *queue);
    if (queue)
        *queue = (struct gpu_queue){handle, ++opened, .lock = PTHREAD_MUTEX_INITIALIZER};
    else if (handle)
        driver.cuStreamDestroy(handle);
    return queue ? hipSuccess : hipErrorOutOfMemory;
}

void gpu_queue_close(struct stream *stream)
{
    struct gpu_queue *queue = stream->native;
    gpu_dispose(stream->device, driver.cuStreamDestroy, queue->handle);
    for (size_t i = 0; i < SIDE_STREAMS; i++)
        gpu_dispose(stream->device, driver.cuStreamDestroy, queue->sides[i]);
    gpu_dispose(stream->device, driver.cuEventDestroy, queue->run_start);
    gpu_dispose(stream->device, driver.cuEventDestroy, queue->kernel_end);
    if (queue->staging)
        gpu_dispose_later(stream->device, driver.cuMemFreeHost, queue->staging);
    free(queue);
}

static hipError_t record(void **event, void *stream)
{
    if (!*event)
        TRY(DRIVER(cuEventCreate, event, CU_EVENT_DISABLE_TIMING));
    return DRIVER(cuEventRecord, *event, stream);
}

static hipError_t launch_aside(struct stream *stream, const struct command *command)
{
    struct gpu_queue *queue = stream->native;
    uint64_t epoch = gpu_of(stream->device)->epoch;
    if (!queue->run_length || queue->run_epoch != epoch) {
        TRY(record(&queue->run_start, queue->handle));
        queue->run_epoch = epoch;
        queue->run_length = 0;
    }
    /* All are made at once: making a stream may wait for the kernels that are running. */
    for (size_t i = 0; i < SIDE_STREAMS; i++)
        if (!queue->sides[i])
            TRY(create_stream(stream, CU_STREAM_NON_BLOCKING, &queue->sides[i]));
    void *side = queue->sides[queue->run_length++ % SIDE_STREAMS];
    TRY(DRIVER(cuStreamWaitEvent, side, queue->run_start, 0));
    struct sink sink = sink_of_stream(stream->device, side);
    TRY(put_kernel(&sink, command));
    TRY(record(&queue->kernel_end, side));
    return DRIVER(cuStreamWaitEvent, queue->handle, queue->kernel_end, 0);
}

static hipError_t launch_in_any_order(struct stream *stream, const struct command *command)
{
    struct gpu_queue *queue = stream->native;
    pthread_mutex_lock(&queue->lock);
    hipError_t result = launch_aside(stream, command);
    pthread_mutex_unlock(&queue->lock);
    return result;
}

static hipError_t add_host_function(const struct stream *stream, struct host_command command)
{
    struct gpu_queue *queue = stream->native;
    pthread_mutex_lock(&queue->lock);
    hipError_t result = submit_host_function(stream->device, queue->number, queue->handle, command);
    pthread_mutex_unlock(&queue->lock);
    return result;
}

static hipError_t add_staged_copy(const struct stream *stream, struct copy_command copy)
{
    struct gpu_queue *queue = stream->native;
    pthread_mutex_lock(&queue->lock);
    hipError_t result =
        submit_staged_copy(stream->device, queue->number, queue->handle, &queue->staging, copy);
    pthread_mutex_unlock(&queue->lock);
    return result;
}

static hipError_t enqueue(const struct stream *stream, const struct command *command)
{
    void *handle = gpu_queue_handle(stream);
    if (command->kind == COMMAND_HOST)
        return add_host_function(stream, command->host);
    if (command->kind == COMMAND_COPY && copy_needs_staging(command))
        return add_staged_copy(stream, command->copy);
    struct sink sink = sink_of_stream(stream->device, handle);
    return put_command(&sink, command);
}

hipError_t gpu_queue_submit(struct stream *stream, const struct command *command)
{
    TRY(gpu_enter(stream->device));
    if (unlikely(command->flags & COMMAND_ANY_ORDER) && command->kind == COMMAND_KERNEL) {
        TRY(launch_in_any_order(stream, command));
    } else {
        hipError_t result = enqueue(stream, command);
        if (unlikely(result != hipSuccess))
            return gpu_after_wait(stream->device, result);
        if (command->kind != COMMAND_EVENT_RECORD)
            gpu_note_ordered_work(stream->device);
    }
    return command->flags & COMMAND_BLOCKING ? gpu_queue_wait(stream, WAIT_BLOCK) : hipSuccess;
}

hipError_t gpu_queue_wait(struct stream *stream, enum wait_mode mode)
{
    TRY(gpu_enter(stream->device));
    void *handle = gpu_queue_handle(stream);
    return gpu_after_wait(stream->device, mode == WAIT_BLOCK ? DRIVER(cuStreamSynchronize, handle)
                                                             : DRIVER(cuStreamQuery, handle));
}
