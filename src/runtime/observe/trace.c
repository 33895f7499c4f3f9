/* Times each kernel, library call, copy and fill with a pair of events, which works on any back
 * end. */
#include "runtime/observe/observe.h"

#include "base/thread.h"
#include "runtime/core/module/module.h"
#include "runtime/core/stream.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    /* Elapsed times are floats, so they are taken from an event that is never much older. */
    ANCHOR_MS = 50,
    SLOW_PREPARATION_NS = 200000,
    EXIT_WAIT_MS = 2000,
    FIRST_STREAM_TRACK = 1 << 30, /* above every thread's id */
    NAMED_TRACKS = 256,
};

/* Work whose times are not known yet. */
struct pending {
    struct event *start, *stop;
    const char *category;
    struct text name, arguments;
    uint64_t track;
    struct pending *next;
};

static const struct backend *inner;
static struct backend outer;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct pending *oldest, **end = &oldest;
static struct anchor {
    struct event *event;
    double ns;
} anchors[MAX_DEVICES];
static uint64_t named_streams[NAMED_TRACKS];
static uint64_t flushed_ns;
static bool exiting;

static void add_event(const char *category, const char *name, const char *arguments, uint64_t track,
                      double start_ns, double ns)
{
    bool is_kernel = !strcmp(category, "kernel") || !strcmp(category, "library");
    timeline_add(&(struct timeline_event){PHASE_WHOLE, category, name, arguments, track,
                                          (uint64_t)start_ns, (uint64_t)ns,
                                          .is_kernel = is_kernel});
}

static uint64_t track_of(const struct stream *stream)
{
    uint64_t track = FIRST_STREAM_TRACK + stream->id;
    if (named_streams[stream->id % NAMED_TRACKS] == stream->id)
        return track;
    named_streams[stream->id % NAMED_TRACKS] = stream->id;
    struct text name = {0};
    text_printf(&name, "device %d, ", stream->device->ordinal);
    if (stream->handle)
        text_printf(&name, "stream %p", (void *)stream->handle);
    else
        text_add(&name, stream->is_null ? "null stream" : "internal stream");
    timeline_name("thread_name", track, text_string(&name));
    text_free(&name);
    return track;
}

static void pending_free(struct pending *work)
{
    if (work->start)
        event_release(work->start);
    if (work->stop)
        event_release(work->stop);
    text_free(&work->name);
    text_free(&work->arguments);
    free(work);
}

static void add_finished(struct pending *work)
{
    struct anchor *anchor = &anchors[work->start->device->ordinal];
    float offset_ms, ms;
    if (inner->event_elapsed(anchor->event, work->start, &offset_ms) != hipSuccess ||
        inner->event_elapsed(work->start, work->stop, &ms) != hipSuccess)
        return;
    double start_ns = anchor->ns + offset_ms * 1e6;
    add_event(work->category, text_string(&work->name), text_string(&work->arguments), work->track,
              start_ns, ms * 1e6);
    if (offset_ms > ANCHOR_MS) {
        struct event *earlier = anchor->event;
        *anchor = (struct anchor){work->start, start_ns};
        work->start = earlier;
    }
}

static void flush(void)
{
    for (end = &oldest; *end;) {
        struct pending *work = *end;
        if (inner->event_wait(work->stop, WAIT_POLL) == hipErrorNotReady) {
            end = &work->next;
            continue;
        }
        *end = work->next;
        add_finished(work);
        pending_free(work);
    }
    timeline_flush();
    flushed_ns = now_ns();
}

void trace_call(const struct api_call *call, uint64_t start_ns, uint64_t end_ns)
{
    struct text plain = {0}, arguments = {0};
    add_call_arguments(&plain, call);
    text_add(&arguments, "\"arguments\": ");
    text_add_json(&arguments, text_string(&plain));
    text_printf(&arguments, ", \"result\": \"%s\"", call_result_name(call));
    pthread_mutex_lock(&lock);
    add_event("api", call->name, text_string(&arguments), (uint64_t)thread_number(),
              (double)start_ns, (double)(end_ns - start_ns));
    if (exiting || end_ns > flushed_ns + TIMELINE_FLUSH_NS)
        flush();
    pthread_mutex_unlock(&lock);
    text_free(&plain);
    text_free(&arguments);
}

static hipError_t record(struct stream *stream, struct event **out_event)
{
    TRY(event_create(stream->device, 0, out_event));
    return inner->submit(stream, &(struct command){COMMAND_EVENT_RECORD, .event = *out_event});
}

/* Ties the device's clock to the host's, in a stream that has nothing else to do. */
static hipError_t anchor_device(struct device *device)
{
    struct anchor *anchor = &anchors[device->ordinal];
    if (anchor->event)
        return hipSuccess;
    struct stream *stream;
    TRY(stream_create(device, hipStreamNonBlocking, 0, &stream));
    hipError_t result = record(stream, &anchor->event);
    if (result == hipSuccess)
        result = inner->event_wait(anchor->event, WAIT_BLOCK);
    anchor->ns = (double)now_ns();
    stream_destroy(stream);
    return result;
}

static void describe(struct pending *work, const struct command *command)
{
    static const char *const directions[] = {"host to host", "host to device", "device to host",
                                             "device to device"};
    const struct kernel_command *kernel = &command->kernel;
    const struct copy_command *copy = &command->copy;
    const struct fill_command *fill = &command->fill;
    if (command->kind == COMMAND_KERNEL) {
        work->category = "kernel";
        text_add_demangled(&work->name, kernel->function->kernel->name);
        text_printf(&work->arguments,
                    "\"grid\": [%u, %u, %u], \"block\": [%u, %u, %u], \"dynamic shared bytes\": %u",
                    kernel->grid[0], kernel->grid[1], kernel->grid[2], kernel->block[0],
                    kernel->block[1], kernel->block[2], kernel->dynamic_shared);
    } else if (command->kind == COMMAND_COPY) {
        work->category = "copy";
        text_add(&work->name, "copy");
        if (copy->direction < COUNT_OF(directions))
            text_printf(&work->name, " %s", directions[copy->direction]);
        text_printf(&work->arguments, "\"bytes\": %zu", copy->width * copy->height * copy->depth);
    } else if (command->kind == COMMAND_FILL) {
        work->category = "fill";
        text_add(&work->name, "fill");
        text_printf(&work->arguments, "\"bytes\": %zu", fill->width * fill->height * fill->depth);
    } else if (command->kind == COMMAND_NATIVE) {
        work->category = "library";
        text_add(&work->name, command->native.call.name);
    } else {
        work->category = "host";
        text_add(&work->name, "host function");
    }
}

/* Keeps the time that a kernel takes to compile and load out of the time that it runs. */
static hipError_t prepare(const struct kernel_command *kernel)
{
    uint64_t start_ns = now_ns();
    TRY(inner->kernel_prepare(kernel));
    uint64_t ns = now_ns() - start_ns;
    if (ns > SLOW_PREPARATION_NS) {
        add_event("compile", "compile or load", "", (uint64_t)thread_number(), (double)start_ns,
                  (double)ns);
    }
    return hipSuccess;
}

static hipError_t submit(struct stream *stream, const struct command *command)
{
    if (command->kind > COMMAND_HOST)
        return inner->submit(stream, command);
    if (command->kind == COMMAND_KERNEL)
        TRY(prepare(&command->kernel));
    struct pending *work = calloc(1, sizeof *work);
    if (!work)
        return hipErrorOutOfMemory;
    describe(work, command);
    pthread_mutex_lock(&lock);
    hipError_t result = anchor_device(stream->device);
    work->track = track_of(stream);
    pthread_mutex_unlock(&lock);
    if (result == hipSuccess)
        result = record(stream, &work->start);
    if (result == hipSuccess)
        result = inner->submit(stream, command);
    if (result != hipSuccess || record(stream, &work->stop) != hipSuccess) {
        pending_free(work);
        return result;
    }
    pthread_mutex_lock(&lock);
    *end = work;
    end = &work->next;
    pthread_mutex_unlock(&lock);
    return hipSuccess;
}

static void finish(void)
{
    pthread_mutex_lock(&lock);
    exiting = true;
    flush();
    for (int waited = 0; oldest && waited < EXIT_WAIT_MS; waited++) {
        pthread_mutex_unlock(&lock);
        usleep(1000);
        pthread_mutex_lock(&lock);
        flush();
    }
    pthread_mutex_unlock(&lock);
}

/* The parent writes what it has gathered. */
static void forget_in_child(void)
{
    oldest = NULL;
    end = &oldest;
    memset(named_streams, 0, sizeof named_streams);
}

void trace_start(void)
{
    hold_across_fork(&lock, RANK_STREAM);
    pthread_atfork(NULL, NULL, forget_in_child);
    atexit(finish);
    inner = backend;
    outer = *inner;
    outer.submit = submit;
    outer.sections = NULL; /* each node of a graph is timed alone */
    backend = &outer;
}
