#include "runtime/core/graph/exec.h"

#include "runtime/core/graph/capture.h"
#include "runtime/core/graph/memory.h"
#include "runtime/core/graph/timetable.h"
#include "runtime/core/handle.h"
#include "runtime/core/memory/cleanup.h"
#include "runtime/core/skipped.h"

/* The side streams, the events and the back end's sections of a launch, made on first use. A launch
 * borrows a set while it submits, so two threads can launch one graph at once. */
struct strands {
    struct stream *streams[MAX_STRANDS];
    ARRAY(struct event *) events;
    ARRAY(void *) sections;
    struct strands *next_idle;
};

static void strands_destroy(struct strands *strands)
{
    for (int i = 0; i < MAX_STRANDS; i++)
        if (strands->streams[i])
            stream_destroy(strands->streams[i]);
    for (size_t i = 0; i < strands->events.count; i++)
        if (strands->events.items[i])
            event_release(strands->events.items[i]);
    array_free(&strands->events);
    for (size_t i = 0; i < strands->sections.count; i++)
        backend->sections->close(strands->sections.items[i]);
    array_free(&strands->sections);
    free(strands);
}

struct exec *exec_find(hipGraphExec_t handle)
{
    return handle_find(HANDLE_GRAPH_EXEC, handle);
}

struct node *exec_find_node(const struct exec *exec, hipGraphNode_t original)
{
    return exec && node_find(original) ? map_get(&exec->nodes, original) : NULL;
}

void exec_forget_timetable(struct exec *exec)
{
    timetable_release(exec->timetable);
    exec->timetable = NULL;
}

/* Makes sure that there is a timetable for launching on this device. */
static hipError_t prepare(struct exec *exec, struct device *device)
{
    if (exec->timetable && exec->timetable->strand_devices[0] == device)
        return hipSuccess;
    exec_forget_timetable(exec);
    return timetable_create(exec->graph, device, &exec->timetable);
}

static hipError_t set_up(struct exec *exec, struct graph *graph)
{
    TRY(graph_clone(graph, &exec->nodes, &exec->graph));
    TRY(prepare(exec, current_device()));
    exec->handle = handle_open(HANDLE_GRAPH_EXEC, exec);
    return exec->handle ? hipSuccess : hipErrorOutOfMemory;
}

hipError_t exec_create(struct graph *graph, unsigned long long flags, struct exec **out_exec)
{
    if (graph->memory_node_count && exec_find(graph->latest_exec))
        return hipErrorNotSupported;
    struct exec *exec = calloc(1, sizeof *exec);
    if (!exec)
        return hipErrorOutOfMemory;
    exec->flags = flags;
    hipError_t error = set_up(exec, graph);
    if (error != hipSuccess) {
        exec_destroy(exec);
        return error;
    }
    graph->latest_exec = exec->handle;
    *out_exec = exec;
    return hipSuccess;
}

void exec_destroy(struct exec *exec)
{
    handle_close(HANDLE_GRAPH_EXEC, exec->handle);
    exec_forget_timetable(exec);
    if (exec->graph)
        graph_destroy(exec->graph);
    map_free(&exec->nodes);
    for (struct strands *strands = exec->idle_strands, *next; strands; strands = next) {
        next = strands->next_idle;
        strands_destroy(strands);
    }
    free(exec);
}

struct launch {
    struct stream *stream;
    struct timetable *timetable; /* retained */
    struct strands *strands;     /* borrowed; NULL if the timetable has no events or sections */
};

/* Makes the streams and events that the timetable needs and the set lacks. */
static hipError_t equip(struct strands *strands, const struct timetable *timetable)
{
    for (uint32_t strand = 1; strand < timetable->strand_count; strand++) {
        struct stream **stream = &strands->streams[strand];
        if (*stream && (*stream)->device == timetable->strand_devices[strand])
            continue;
        if (*stream)
            stream_destroy(*stream);
        *stream = NULL;
        TRY(stream_create(timetable->strand_devices[strand], hipStreamNonBlocking, 0, stream));
    }
    while (strands->sections.count < timetable->sections.count)
        if (!array_push(&strands->sections, NULL))
            return hipErrorOutOfMemory;
    while (strands->events.count < timetable->event_count)
        if (!array_push(&strands->events, NULL))
            return hipErrorOutOfMemory;
    for (size_t i = 0; i < timetable->steps.count; i++) {
        const struct step *step = &timetable->steps.items[i];
        if (!step->signalled)
            continue;
        struct event **event = &strands->events.items[step->signalled - 1];
        if (*event && (*event)->device == timetable->strand_devices[step->strand])
            continue;
        if (*event)
            event_release(*event);
        *event = NULL;
        TRY(event_create(timetable->strand_devices[step->strand], hipEventDisableTiming, event));
    }
    return hipSuccess;
}

static hipError_t borrow(struct exec *exec, struct launch *launch, struct device *device)
{
    TRY(prepare(exec, device));
    struct timetable *timetable = exec->timetable;
    if (timetable->event_count > 0 || timetable->sections.count > 0) {
        if (!exec->idle_strands)
            exec->idle_strands = calloc(1, sizeof *exec->idle_strands);
        if (!exec->idle_strands)
            return hipErrorOutOfMemory;
        TRY(equip(exec->idle_strands, timetable));
        launch->strands = exec->idle_strands;
        exec->idle_strands = launch->strands->next_idle;
    }
    launch->timetable = timetable;
    timetable->references++;
    return hipSuccess;
}

static void give_back(hipGraphExec_t handle, const struct launch *launch)
{
    struct exec *exec = launch->strands ? exec_find(handle) : NULL;
    if (exec) {
        launch->strands->next_idle = exec->idle_strands;
        exec->idle_strands = launch->strands;
    } else if (launch->strands) {
        strands_destroy(launch->strands);
    }
    timetable_release(launch->timetable);
}

static hipError_t begin_launch(hipGraphExec_t handle, struct launch *launch)
{
    struct exec *exec = exec_find(handle);
    if (!exec)
        return hipErrorInvalidValue;
    TRY(borrow(exec, launch, launch->stream->device));
    const struct timetable *timetable = launch->timetable;
    hipError_t error =
        graph_memory_launch(timetable->memory_actions.items, timetable->memory_actions.count,
                            exec->flags & hipGraphInstantiateFlagAutoFreeOnLaunch);
    if (error != hipSuccess)
        give_back(handle, launch);
    return error;
}

static struct stream *stream_of(const struct launch *launch, const struct step *step)
{
    return launch->strands && step->strand ? launch->strands->streams[step->strand]
                                           : launch->stream;
}

/* After a failure no more actions start, but the strands still join, so that waiting for the stream
 * waits for all that did. */
static hipError_t submit_steps(const struct launch *launch)
{
    hipError_t error = hipSuccess;
    struct strands *strands = launch->strands;
    for (size_t i = 0; i < launch->timetable->steps.count; i++) {
        const struct step *step = &launch->timetable->steps.items[i];
        struct stream *stream = stream_of(launch, step);
        if (strands && step->awaited)
            TRY(stream_wait_event(stream, strands->events.items[step->awaited - 1]));
        if (step->action && error == hipSuccess)
            error = action_submit(step->action, step->flags, stream);
        if (strands && step->section && error == hipSuccess)
            error = section_submit(&launch->timetable->sections.items[step->section - 1],
                                   &strands->sections.items[step->section - 1], stream);
        if (strands && step->signalled)
            TRY(event_record(strands->events.items[step->signalled - 1], stream));
    }
    return error;
}

static hipError_t wait_for_pageable_copies(const struct launch *launch)
{
    for (uint32_t strand = 0; launch->strands && strand < launch->timetable->strand_count;
         strand++) {
        uint32_t event = launch->timetable->awaited_by_caller[strand];
        if (event)
            TRY(event_wait(launch->strands->events.items[event - 1], WAIT_BLOCK));
    }
    return hipSuccess;
}

static void release_timetable_in_stream(void *timetable)
{
    graph_lock();
    timetable_release(timetable);
    graph_unlock();
}

/* Memory and user objects must outlive the work, which may outlive the executable graph. Returns
 * whether the stream has taken over the launch's reference to the timetable. */
static bool hand_timetable_to_stream(const struct launch *launch)
{
    if (!launch->timetable->memory_actions.count && !launch->timetable->user_objects.count)
        return false;
    struct host_command release = {release_timetable_in_stream, launch->timetable};
    if (cleanup_after(launch->stream, release) == hipSuccess)
        return true;
    stream_wait(launch->stream, WAIT_BLOCK);
    return false;
}

/* A captured launch becomes a child graph node. */
static hipError_t capture_launch(hipGraphExec_t handle, struct stream *stream)
{
    struct exec *exec = exec_find(handle);
    return exec ? capture_action(stream, action_of_child(exec->graph)) : hipErrorInvalidValue;
}

hipError_t exec_launch(hipGraphExec_t handle, struct stream *stream)
{
    if (stream->capture)
        return WITH_GRAPH_LOCK(capture_launch(handle, stream));

    struct launch launch = {.stream = stream};
    TRY(WITH_GRAPH_LOCK(begin_launch(handle, &launch)));
    hipError_t error = submit_steps(&launch);
    if (error == hipSuccess)
        error = wait_for_pageable_copies(&launch);
    if (error != hipSuccess && error != hipErrorCapturedEvent)
        skipped_note(stream, NULL, error);
    if (hand_timetable_to_stream(&launch))
        launch.timetable = NULL;

    graph_lock();
    give_back(handle, &launch);
    graph_unlock();
    return error;
}

/* Strands are worth making ahead of a launch only for the sake of sections. */
static hipError_t begin_upload(hipGraphExec_t handle, struct launch *launch)
{
    struct exec *exec = exec_find(handle);
    if (!exec)
        return hipErrorInvalidValue;
    struct device *device = launch->stream ? launch->stream->device : current_device();
    TRY(prepare(exec, device));
    return exec->timetable->sections.count ? borrow(exec, launch, device) : hipSuccess;
}

hipError_t exec_upload(hipGraphExec_t handle, struct stream *stream)
{
    struct launch launch = {.stream = stream};
    TRY(WITH_GRAPH_LOCK(begin_upload(handle, &launch)));
    if (!launch.strands)
        return hipSuccess;
    for (size_t i = 0; i < launch.timetable->steps.count; i++) {
        const struct step *step = &launch.timetable->steps.items[i];
        if (step->section)
            section_upload(&launch.timetable->sections.items[step->section - 1],
                           &launch.strands->sections.items[step->section - 1],
                           stream ? stream_of(&launch, step) : NULL);
    }
    graph_lock();
    give_back(handle, &launch);
    graph_unlock();
    return hipSuccess;
}
