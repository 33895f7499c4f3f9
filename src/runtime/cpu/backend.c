#include "runtime/cpu/backend.h"

#include "runtime/cpu/host.h"
#include "runtime/cpu/scheduler.h"
#include "runtime/cpu/services.h"
#include "runtime/cpu/submit.h"
#include "runtime/cpu/waiter.h"

#include <stdlib.h>

const struct cpu_checker *cpu_checker;

static struct queue_set queue_sets[MAX_DEVICES];

static hipError_t start(int *out_device_count, struct text *reason)
{
    (void)reason;
    long count = 1;
    TRY(setting_number("ROSEHIP_CPU_DEVICES", MAX_DEVICES, &count));
    *out_device_count = (int)count;
    return host_count_cores();
}

static hipError_t device_open(struct device *device)
{
    hipDeviceProp_t *properties = &device->properties;
    host_name(properties->name, sizeof properties->name);
    properties->multiProcessorCount = (int)core_count;
    properties->maxThreadsPerMultiProcessor = RESIDENT_THREADS;
    properties->maxBlocksPerMultiProcessor = RESIDENT_BLOCKS;
    device->native = &queue_sets[device->ordinal];
    size_t free_bytes;
    return cpu_memory.measure(device, &free_bytes, &properties->totalGlobalMem);
}

static void before_fork(void)
{
    lock();
}

/* Work that was in flight would never finish in the child. */
static bool after_fork(bool in_child)
{
    bool was_idle = true;
    for (int i = 0; i < device_count; i++)
        if (queue_set_is_busy(&queue_sets[i]))
            was_idle = false;
    if (in_child)
        scheduler_forget_threads();
    unlock();
    return was_idle;
}

/* Waits for the tasks that the set's queues have now, in those of the kinds up to `last_kind`. */
static __attribute__((noinline)) hipError_t wait_for_busy_set(const struct queue_set *set,
                                                              enum queue_kind last_kind,
                                                              enum wait_mode mode)
{
    const struct queue_set *awaited_whole = last_kind == QUEUE_NON_BLOCKING ? set : NULL;
    uint64_t id = 0;
    do {
        struct waiter waiter;
        lock();
        if (!id)
            id = set->latest_id;
        struct point point = queue_set_unfinished(set, last_kind, id);
        if (point.task && mode == WAIT_BLOCK)
            waiter_begin(&waiter, point, awaited_whole, id);
        else if (point.task)
            scheduler_give_all_cores();
        unlock();

        if (!point.task)
            break;
        if (mode == WAIT_POLL)
            return hipErrorNotReady;
        waiter_finish(&waiter);
    } while (queue_set_is_busy(set));
    return hipSuccess;
}

static hipError_t wait_for_set(const struct queue_set *set, enum queue_kind last_kind,
                               enum wait_mode mode)
{
    return queue_set_is_busy(set) ? wait_for_busy_set(set, last_kind, mode) : hipSuccess;
}

static hipError_t device_wait(struct device *device)
{
    const struct queue_set *set = device->native;
    /* A host function would be waiting for itself, and so would a signal handler that calls exit on
     * top of a kernel. */
    if (queue_set_is_busy(set) && (scheduler_owns_thread() || executor_is_at_work()))
        return hipErrorNotSupported;
    return wait_for_set(set, QUEUE_NON_BLOCKING, WAIT_BLOCK);
}

static enum queue_kind queue_kind_of(const struct stream *stream)
{
    if (stream->is_null)
        return QUEUE_NULL;
    return stream->flags & hipStreamNonBlocking ? QUEUE_NON_BLOCKING : QUEUE_BLOCKING;
}

static hipError_t stream_open(struct stream *stream)
{
    struct queue *queue = stream->native = calloc(1, sizeof *queue);
    if (!queue)
        return hipErrorOutOfMemory;
    queue->set = stream->device->native;
    queue->kind = queue_kind_of(stream);
    queue->urgent = stream->priority < 0;
    if (stream->is_null)
        queue->set->null = queue;
    return hipSuccess;
}

static void stream_close(struct stream *stream)
{
    lock();
    queue_close(stream->native);
    unlock();
}

static hipError_t prepare_kernel(const struct kernel_command *kernel)
{
    struct variant *variant;
    return variant_get(kernel, &variant);
}

/* Only the compiler knows which arrays it can take apart, so a kernel that has any is compiled. */
static hipError_t function_describe(struct function *function, hipFuncAttributes *attributes)
{
    enum { USUAL_BLOCK = 256 };
    const struct bundle_kernel *kernel = function->kernel;
    if (kernel->flags & BUNDLE_KERNEL_SMALL_LOCALS)
        return hipSuccess;
    uint32_t threads = kernel->max_threads < USUAL_BLOCK ? kernel->max_threads : USUAL_BLOCK;
    struct kernel_command usual = {.function = function, .block = {threads, 1, 1}};
    struct variant *variant;
    TRY(variant_get(&usual, &variant));
    attributes->localSizeBytes = variant->code->private_bytes;
    return hipSuccess;
}

/* With the lock held. Returns whether the point is still to come. */
static inline bool begin_wait(struct waiter *waiter, struct point point, enum wait_mode mode)
{
    if (point_reached(point))
        return false;
    if (mode == WAIT_BLOCK)
        waiter_begin(waiter, point, NULL, 0);
    else
        scheduler_give_all_cores();
    return true;
}

/* Without it, if the point was still to come. */
static hipError_t finish_wait(struct waiter *waiter, enum wait_mode mode)
{
    if (mode == WAIT_POLL)
        return hipErrorNotReady;
    waiter_finish(waiter);
    return hipSuccess;
}

static hipError_t wait_for_stream(struct stream *stream, enum wait_mode mode)
{
    const struct queue *queue = stream->native;
    if (queue->kind == QUEUE_NULL)
        return wait_for_set(queue->set, QUEUE_BLOCKING, mode);
    struct waiter waiter;
    lock();
    bool pending = begin_wait(&waiter, point_of(queue->tail), mode);
    unlock();
    return pending ? finish_wait(&waiter, mode) : hipSuccess;
}

static hipError_t event_open(struct event *event)
{
    event->native = calloc(1, sizeof(struct mark));
    return event->native ? hipSuccess : hipErrorOutOfMemory;
}

static void event_close(struct event *event)
{
    lock();
    mark_detach(event->native);
    unlock();
    free(event->native);
}

static hipError_t wait_for_event(struct event *event, enum wait_mode mode)
{
    const struct mark *mark = event->native;
    struct waiter waiter;
    lock();
    bool pending = begin_wait(&waiter, mark->point, mode);
    unlock();
    return pending ? finish_wait(&waiter, mode) : hipSuccess;
}

static hipError_t event_elapsed(struct event *start_event, struct event *stop_event, float *out_ms)
{
    const double ns_per_ms = 1e6;
    const struct mark *from = start_event->native, *to = stop_event->native;
    lock();
    bool reached = point_reached(from->point) && point_reached(to->point);
    if (reached)
        *out_ms = (float)((double)(int64_t)(to->time_ns - from->time_ns) / ns_per_ms);
    unlock();
    return reached ? hipSuccess : hipErrorNotReady;
}

static void unload_module(struct module *module)
{
    for (uint32_t i = 0; i < module->image->kernel_count; i++)
        variants_free(&module->functions[i]);
}

/* The limits of the chip's compute unit, so that a grid sized for it behaves alike here. */
static hipError_t occupancy(struct function *function, uint32_t block_size, size_t dynamic_shared,
                            int *out_blocks)
{
    size_t wave = function->module->image->wave_size;
    size_t blocks = RESIDENT_THREADS / ((block_size + wave - 1) / wave * wave);
    size_t shared = function->kernel->static_shared + dynamic_shared;
    size_t all_shared = function->module->device->properties.maxSharedMemoryPerMultiProcessor;
    if (shared && all_shared / shared < blocks)
        blocks = all_shared / shared;
    *out_blocks = blocks < RESIDENT_BLOCKS ? (int)blocks : RESIDENT_BLOCKS;
    return hipSuccess;
}

const struct backend cpu_backend = {
    .name = "cpu",
    .memory = &cpu_memory,
    .runs_any_wave_size = true,
    .shares_host_memory = true,
    .start = start,
    .device_open = device_open,
    .device_wait = device_wait,
    .device_reset = device_heap_clear,
    .before_fork = before_fork,
    .after_fork = after_fork,
    .stream_open = stream_open,
    .stream_close = stream_close,
    .submit = cpu_submit,
    .kernel_prepare = prepare_kernel,
    .stream_wait = wait_for_stream,
    .event_open = event_open,
    .event_close = event_close,
    .event_wait = wait_for_event,
    .event_elapsed = event_elapsed,
    .module_close = unload_module,
    .function_describe = function_describe,
    .occupancy = occupancy,
};
