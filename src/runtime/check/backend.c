/* The checker's back end: the CPU's, with a clock for each stream, event and device. */
#include "base/check_names.h"
#include "runtime/check/block.h"
#include "runtime/check/check.h"
#include "runtime/check/findings.h"
#include "runtime/check/host_race.h"
#include "runtime/check/host_watch.h"
#include "runtime/check/solitude.h"
#include "runtime/check/times.h"
#include "runtime/core/native.h"

/* A stale pointer is known only while its address is not used again. */
enum { POOL_QUARANTINE_BYTES = 64 << 20 };

static const struct backend *inner;
static struct backend outer;
static struct memory_backend outer_memory;

/* Under order_lock: the clocks of streams and events, and what each device has been given. */
static struct map clocks;
static struct {
    struct clock all, blocking; /* the second without the non-blocking streams */
} submitted[MAX_DEVICES];

unsigned active_checks;

static struct clock *clock_of(const void *stream_or_event)
{
    struct clock *clock = map_get(&clocks, stream_or_event);
    if (!clock) {
        clock = calloc(1, sizeof *clock);
        check_need(clock && map_put(&clocks, stream_or_event, clock));
    }
    return clock;
}

static void forget_clock(const void *stream_or_event)
{
    host_watch_pause();
    pthread_mutex_lock(&order_lock);
    struct clock *clock = map_remove(&clocks, stream_or_event);
    pthread_mutex_unlock(&order_lock);
    if (clock)
        clock_free(clock);
    free(clock);
}

/* The stream's clock, raised to all that its next command will follow. */
static struct clock *clock_ahead_of(const struct stream *stream)
{
    struct clock *clock = clock_of(stream);
    clock_join(clock, &host_clock);
    if (stream->is_null)
        clock_join(clock, &submitted[stream->device->ordinal].blocking);
    else if (!(stream->flags & hipStreamNonBlocking))
        clock_join(clock, clock_of(stream->device->null_stream));
    return clock;
}

/* After the command has really been submitted, so that a wait that sees it does wait for it. */
static void publish(const struct stream *stream, const struct clock *after, bool waited)
{
    clock_join(clock_of(stream), after);
    clock_join(&submitted[stream->device->ordinal].all, after);
    if (!(stream->flags & hipStreamNonBlocking))
        clock_join(&submitted[stream->device->ordinal].blocking, after);
    if (waited)
        clock_join(&host_clock, after);
    operations_collect();
}

static void work_finished(void *data)
{
    struct operation *operation = data;
    pattern_restore(operation);
    operation->done = true;
}

static bool native_may_run(const void *operation)
{
    return !((const struct operation *)operation)->is_refused;
}

/* A host function can tell the program how far its stream has come. Whoever ended a wait for a
 * value had finished some work first, and there is no telling which. */
static void observe(void *data)
{
    struct operation *operation = data;
    enum command_kind kind = operation->command.kind;
    if (kind != COMMAND_HOST && kind != COMMAND_WAIT_VALUE) {
        transfer_run(operation);
        work_finished(operation);
        return;
    }
    struct host_command host = operation->command.host; /* a done operation may be freed */
    pthread_mutex_lock(&order_lock);
    clock_add(&host_clock, operation);
    if (kind == COMMAND_WAIT_VALUE)
        operations_learn_finished();
    operation->done = true;
    pthread_mutex_unlock(&order_lock);
    if (kind != COMMAND_HOST)
        return;
    running_host_functions++;
    host.function(host.data);
    running_host_functions--;
}

static void observe_native(void *data)
{
    struct operation *operation = data;
    check_native(operation);
    native_drop(&operation->command.native.call);
}

/* The operation is done only with the call itself, which asks it whether to run. */
static hipError_t run_native(struct stream *stream, struct operation *operation)
{
    struct command checked = operation->command;
    checked.native.check = operation;
    check_need(native_keep(&operation->command.native.call));
    struct command first = {COMMAND_HOST, .host = {observe_native, operation}};
    check_need(inner->submit(stream, &first) == hipSuccess);
    check_need(inner->submit(stream, &checked) == hipSuccess);
    return hipSuccess;
}

static hipError_t run(struct stream *stream, struct operation *operation,
                      const struct command *command)
{
    if (command->kind == COMMAND_NATIVE)
        return run_native(stream, operation);
    struct command checked = {COMMAND_HOST, command->flags & COMMAND_BLOCKING,
                              .host = {observe, operation}};
    if (command->kind == COMMAND_KERNEL) {
        checked = *command;
        checked.kernel.check = operation;
    }
    hipError_t result =
        command->kind == COMMAND_WAIT_VALUE ? inner->submit(stream, command) : hipSuccess;
    if (result == hipSuccess)
        result = inner->submit(stream, &checked);
    if (result != hipSuccess)
        operation->done = true;
    return result;
}

static struct origin origin_of(const struct command *command)
{
    const struct native_call *call = &command->native.call;
    if (command->kind == COMMAND_NATIVE)
        return origin_capture_in_library(call->name, call->routine);
    return command->kind == COMMAND_KERNEL ? (struct origin){0} : origin_capture();
}

static hipError_t submit_operation(struct stream *stream, const struct command *command)
{
    struct clock after = {0};
    struct origin origin = origin_of(command);
    pthread_mutex_lock(&order_lock);
    struct operation *operation = operation_create(stream, command, clock_ahead_of(stream));
    operation->origin = origin;
    clock_add(&after, operation);
    if (command->flags & COMMAND_BLOCKING)
        solitude_await(&after);
    pthread_mutex_unlock(&order_lock);
    hipError_t result = run(stream, operation, command);
    pthread_mutex_lock(&order_lock);
    publish(stream, &after, result == hipSuccess && (command->flags & COMMAND_BLOCKING));
    pthread_mutex_unlock(&order_lock);
    clock_free(&after);
    return result;
}

static hipError_t submit_event_command(struct stream *stream, const struct command *command)
{
    struct clock after = {0};
    pthread_mutex_lock(&order_lock);
    clock_join(&after, clock_ahead_of(stream));
    if (command->kind == COMMAND_EVENT_WAIT)
        clock_join(&after, clock_of(command->event));
    pthread_mutex_unlock(&order_lock);
    hipError_t result = inner->submit(stream, command);
    pthread_mutex_lock(&order_lock);
    publish(stream, &after, false);
    if (command->kind == COMMAND_EVENT_RECORD) {
        struct clock earlier = *clock_of(command->event);
        *clock_of(command->event) = after;
        after = earlier;
    }
    pthread_mutex_unlock(&order_lock);
    clock_free(&after);
    return result;
}

static hipError_t submit(struct stream *stream, const struct command *command)
{
    host_watch_pause();
    if (command->kind == COMMAND_EVENT_RECORD || command->kind == COMMAND_EVENT_WAIT)
        return submit_event_command(stream, command);
    bool has_bounds = command->kind == COMMAND_KERNEL || command->kind == COMMAND_NATIVE;
    if (!has_bounds && !(active_checks & (CHECK_INIT | CHECK_RACE)))
        return inner->submit(stream, command);
    return submit_operation(stream, command);
}

/* Freeing conflicts with every access, as a fill would; one with no element size marks it. */
static void free_in_stream(const struct allocation *allocation, struct stream *stream)
{
    host_watch_pause();
    size_t size = allocation->range.size;
    struct fill_command fill = {{allocation->range.base, size, size}, size, 1, 1, 0, 0};
    object_free_in_stream(allocation->range.base);
    if (active_checks & (CHECK_INIT | CHECK_RACE))
        submit_operation(stream, &(struct command){COMMAND_FILL, .fill = fill});
}

static hipError_t learn(hipError_t result, struct clock *awaited, bool tells_program)
{
    pthread_mutex_lock(&order_lock);
    if (result == hipSuccess && tells_program)
        clock_join(&host_clock, awaited);
    operations_collect();
    pthread_mutex_unlock(&order_lock);
    clock_free(awaited);
    return result;
}

static void announce_wait(const struct clock *awaited, enum wait_mode mode)
{
    if (mode == WAIT_BLOCK)
        solitude_await(awaited);
    else
        solitude_poll();
}

static hipError_t device_wait(struct device *device)
{
    host_watch_pause();
    struct clock awaited = {0};
    pthread_mutex_lock(&order_lock);
    clock_join(&awaited, &submitted[device->ordinal].all);
    announce_wait(&awaited, WAIT_BLOCK);
    pthread_mutex_unlock(&order_lock);
    return learn(inner->device_wait(device), &awaited, true);
}

static hipError_t wait_for_stream(struct stream *stream, enum wait_mode mode)
{
    host_watch_pause();
    struct clock awaited = {0};
    pthread_mutex_lock(&order_lock);
    clock_join(&awaited,
               stream->is_null ? &submitted[stream->device->ordinal].blocking : clock_of(stream));
    announce_wait(&awaited, mode);
    pthread_mutex_unlock(&order_lock);
    return learn(inner->stream_wait(stream, mode), &awaited, true);
}

/* What the runtime finds out from its own events by chance must not hide a race. */
static hipError_t wait_for_event(struct event *event, enum wait_mode mode)
{
    host_watch_pause();
    struct clock awaited = {0};
    pthread_mutex_lock(&order_lock);
    clock_join(&awaited, clock_of(event));
    announce_wait(&awaited, mode);
    pthread_mutex_unlock(&order_lock);
    return learn(inner->event_wait(event, mode), &awaited, mode == WAIT_BLOCK || event->handle);
}

/* A time is given only once both have happened. */
static hipError_t measure_events(struct event *start, struct event *stop, float *out_ms)
{
    host_watch_pause();
    struct clock awaited = {0};
    pthread_mutex_lock(&order_lock);
    clock_join(&awaited, clock_of(start));
    clock_join(&awaited, clock_of(stop));
    pthread_mutex_unlock(&order_lock);
    return learn(inner->event_elapsed(start, stop, out_ms), &awaited, true);
}

static void stream_close(struct stream *stream)
{
    forget_clock(stream);
    inner->stream_close(stream);
}

static void event_close(struct event *event)
{
    forget_clock(event);
    inner->event_close(event);
}

static hipError_t export(const struct allocation *allocation, size_t offset,
                         struct memory_export *out_export)
{
    host_watch_pause();
    object_share(allocation->range.base);
    return inner->memory->export(allocation, offset, out_export);
}

hipError_t check_configure(void)
{
    const char *list = getenv("ROSEHIP_CHECK");
    unsigned checks;
    if (!list || !*list)
        return hipSuccess;
    if (!check_list_parse(list, &checks)) {
        report("ROSEHIP_CHECK is '%s', but must be " CHECK_LIST_HELP, list);
        return hipErrorNotInitialized;
    }
    TRY(findings_configure());
    hold_across_fork(&order_lock, RANK_BACKEND);
    objects_start();
    times_start();
    if (checks & CHECK_RACE)
        host_watch_start();
    active_checks = checks;
    return hipSuccess;
}

const struct backend *check_wrap_backend(const struct backend *cpu)
{
    inner = cpu;
    outer_memory = *cpu->memory;
    outer_memory.pool_quarantine = active_checks & CHECK_MEMORY ? POOL_QUARANTINE_BYTES : 0;
    outer_memory.on_list = object_list_allocation;
    outer_memory.on_free_in_stream = free_in_stream;
    outer_memory.on_unlist = object_unlist_allocation;
    outer_memory.export = export;
    outer_memory.clear = NULL; /* a fill marks the bytes as written */
    outer = *cpu;
    outer.memory = &outer_memory;
    /* Races are judged by the order that HIP promises, not by the one that happened. */
    outer.needs_all_orderings = active_checks & CHECK_RACE;
    outer.device_wait = device_wait;
    outer.stream_close = stream_close;
    outer.submit = submit;
    outer.stream_wait = wait_for_stream;
    outer.event_close = event_close;
    outer.event_wait = wait_for_event;
    outer.event_elapsed = measure_events;
    return &outer;
}

const struct cpu_checker *check_cpu_parts(void)
{
    static struct cpu_checker parts = {
        .work_finished = work_finished,
        .native_may_run = native_may_run,
        .release_pages = object_release_pages,
        .kernel_malloc = object_kernel_malloc,
        .kernel_free = object_kernel_free,
    };
    parts.compiled_checks = active_checks & CHECK_ALL;
    return &parts;
}
