#include "runtime/cpu/backend.h"

#include "runtime/cpu/host.h"
#include "runtime/cpu/scheduler.h"
#include "runtime/cpu/services.h"
#include "runtime/cpu/transfer.h"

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
        was_idle &= !queue_sets[i].busy;
    if (in_child)
        scheduler_forget_threads();
    unlock();
    return was_idle;
}

static hipError_t wait_for_set(const struct queue_set *set, enum queue_kind last_kind,
                               enum wait_mode mode)
{
    if (!atomic_load_explicit(&set->busy, memory_order_acquire))
        return hipSuccess;
    lock();
    uint64_t id = set->latest_id;
    struct point point;
    while ((point = queue_set_unfinished(set, last_kind, id)).task && mode == WAIT_BLOCK)
        scheduler_wait(point, last_kind == QUEUE_NON_BLOCKING ? set : NULL, id);
    if (point.task)
        scheduler_give_all_cores();
    unlock();
    return point.task ? hipErrorNotReady : hipSuccess;
}

static hipError_t device_wait(struct device *device)
{
    const struct queue_set *set = device->native;
    /* A host function would be waiting for itself, and so would a signal handler that calls exit on
     * top of a kernel. */
    if (atomic_load_explicit(&set->busy, memory_order_relaxed) &&
        (scheduler_owns_thread() || executor_is_at_work()))
        return hipErrorNotSupported;
    return wait_for_set(set, QUEUE_NON_BLOCKING, WAIT_BLOCK);
}

static hipError_t stream_open(struct stream *stream)
{
    struct queue *queue = stream->native = calloc(1, sizeof *queue);
    if (!queue)
        return hipErrorOutOfMemory;
    queue->set = stream->device->native;
    queue->kind = stream->is_null                        ? QUEUE_NULL
                  : stream->flags & hipStreamNonBlocking ? QUEUE_NON_BLOCKING
                                                         : QUEUE_BLOCKING;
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

/* Called with the lock held, and releases it. */
static __attribute__((noinline)) hipError_t enqueue(struct queue *queue,
                                                    const struct command *command,
                                                    struct variant *variant)
{
    while (queue->length >= QUEUE_LIMIT && !scheduler_owns_thread()) {
        struct task *task = queue->head;
        for (int i = 1; i < QUEUE_RELIEF; i++)
            task = task->next;
        scheduler_wait(point_of(task), NULL, 0);
    }
    struct point end;
    hipError_t result = queue_push(queue, command, variant, &end);
    if (result == hipSuccess && ((command->flags & COMMAND_BLOCKING) || queue->slow_count == 0))
        scheduler_wait(end, NULL, 0);
    else
        scheduler_kick();
    unlock();
    return result;
}

static hipError_t prepare_kernel(const struct kernel_command *kernel)
{
    struct variant *variant;
    return variant_get(kernel, &variant);
}

static hipError_t submit_kernel(struct queue *queue, const struct command *command)
{
    enum { LAUNCH_NS = 20 };
    const struct kernel_command *kernel = &command->kernel;
    struct variant *variant;
    TRY(variant_get(kernel, &variant));
    const struct cpu_kernel *code = atomic_load_explicit(&variant->code, memory_order_acquire);
    struct executor *executor = executor_get(kernel_stack_size(code));
    if (unlikely(!executor))
        return hipErrorLaunchOutOfResources;

    uint64_t blocks = block_count(kernel);
    uint64_t block_cost =
        (uint64_t)code->cost * kernel->block[0] * kernel->block[1] * kernel->block[2];
    bool tiny = blocks <= TINY_INSTRUCTIONS && block_cost - 1 < TINY_INSTRUCTIONS &&
                blocks * block_cost <= TINY_INSTRUCTIONS && !code->flags && variant->shape &&
                !(command->flags & COMMAND_COOPERATIVE);
    lock();
    if (!tiny || !queue_is_clear(queue))
        return enqueue(queue, command, variant);
    struct cpu_launch launch = launch_of(kernel);
    executor_run(executor, kernel->function, code, &launch, 0, blocks);
    variant_spend(variant, LAUNCH_NS + blocks * block_cost / INSTRUCTIONS_PER_NS);
    unlock();
    return hipSuccess;
}

/* Does the command here and now if it is tiny. The queue is clear. */
static bool run_if_tiny(const struct command *command)
{
    if (command->kind == COMMAND_EVENT_RECORD) {
        struct mark *mark = command->event->native;
        mark_detach(mark);
        if (!(command->event->flags & hipEventDisableTiming))
            mark->time_ns = now_ns();
        return true;
    }
    if (command->kind != COMMAND_COPY && command->kind != COMMAND_FILL)
        return false;
    size_t size = transfer_size(command);
    if (size == 0 || size > TINY_BYTES)
        return false;
    if (command->kind == COMMAND_COPY)
        cpu_copy_part(&command->copy, 0, size);
    else
        cpu_fill_part(&command->fill, 0, size);
    return true;
}

static __attribute__((noinline)) hipError_t submit_other(struct queue *queue,
                                                         const struct command *command)
{
    lock();
    if (!queue_is_clear(queue) || !run_if_tiny(command))
        return enqueue(queue, command, NULL);
    unlock();
    return hipSuccess;
}

static hipError_t submit(struct stream *stream, const struct command *command)
{
    return command->kind == COMMAND_KERNEL ? submit_kernel(stream->native, command)
                                           : submit_other(stream->native, command);
}

/* Called with the lock held, and releases it. */
static hipError_t wait_for_point(struct point point, enum wait_mode mode)
{
    bool pending = !point_reached(point);
    if (pending && mode == WAIT_BLOCK)
        scheduler_wait(point, NULL, 0);
    else if (pending)
        scheduler_give_all_cores();
    unlock();
    return pending && mode == WAIT_POLL ? hipErrorNotReady : hipSuccess;
}

static hipError_t wait_for_stream(struct stream *stream, enum wait_mode mode)
{
    const struct queue *queue = stream->native;
    if (queue->kind == QUEUE_NULL)
        return wait_for_set(queue->set, QUEUE_BLOCKING, mode);
    lock();
    return wait_for_point(point_of(queue->tail), mode);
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
    lock();
    return wait_for_point(((struct mark *)event->native)->point, mode);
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
    .start = start,
    .device_open = device_open,
    .device_wait = device_wait,
    .device_reset = device_heap_clear,
    .before_fork = before_fork,
    .after_fork = after_fork,
    .stream_open = stream_open,
    .stream_close = stream_close,
    .submit = submit,
    .kernel_prepare = prepare_kernel,
    .stream_wait = wait_for_stream,
    .event_open = event_open,
    .event_close = event_close,
    .event_wait = wait_for_event,
    .event_elapsed = event_elapsed,
    .module_close = unload_module,
    .occupancy = occupancy,
};
