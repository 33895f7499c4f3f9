#include "runtime/core/graph/exec.h"

#include "runtime/core/graph/capture.h"
#include "runtime/core/graph/memory.h"
#include "runtime/core/graph/timetable.h"
#include "runtime/core/handle.h"
#include "runtime/core/memory/cleanup.h"
#include "runtime/core/skipped.h"

/* The side streams and the events of a launch, made on first use. A launch borrows a set while it
 * submits, so two threads can launch one graph at once. */
struct strands {
    struct stream *streams[MAX_STRANDS];
    ARRAY(struct event *) events;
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

static void forget_timetable(struct exec *exec)
{
    timetable_release(exec->timetable);
    exec->timetable = NULL;
}

hipError_t exec_prepare(struct exec *exec, struct device *device)
{
    if (exec->timetable && exec->timetable->strand_devices[0] == device)
        return hipSuccess;
    forget_timetable(exec);
    return timetable_create(exec->graph, device, &exec->timetable);
}

static hipError_t set_up(struct exec *exec, struct graph *graph)
{
    TRY(graph_clone(graph, &exec->nodes, &exec->graph));
    TRY(exec_prepare(exec, current_device()));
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
    forget_timetable(exec);
    if (exec->graph)
        graph_destroy(exec->graph);
    map_free(&exec->nodes);
    for (struct strands *strands = exec->idle_strands, *next; strands; strands = next) {
        next = strands->next_idle;
        strands_destroy(strands);
    }
    free(exec);
}

/* An update pairs the nodes of two graphs by their place in graph_order. It walks them twice: to
 * compare, and then to apply. */
struct update {
    bool applying;
    hipGraphNode_t culprit;
};

static bool same_dependencies(const node_list *old_order, const struct node *old,
                              const struct node *fresh)
{
    if (old->dependencies.count != fresh->dependencies.count)
        return false;
    uint64_t wanted = graph_new_mark();
    for (size_t i = 0; i < old->dependencies.count; i++)
        old->dependencies.items[i]->mark = wanted;
    for (size_t i = 0; i < fresh->dependencies.count; i++)
        if (old_order->items[fresh->dependencies.items[i]->index]->mark != wanted)
            return false;
    return true;
}

static hipGraphExecUpdateResult update_graph(struct update *update, struct graph *old,
                                             struct graph *fresh);

static hipGraphExecUpdateResult update_node(struct update *update, const node_list *old_order,
                                            struct node *old, const struct node *fresh)
{
    update->culprit = fresh->handle;
    if (update->applying) {
        action_replace(&old->action, fresh->action);
        old->attributes = fresh->attributes;
    } else if (old->action->type != fresh->action->type) {
        return hipGraphExecUpdateErrorNodeTypeChanged;
    } else if (old->action->type == hipGraphNodeTypeKernel &&
               old->action->device != fresh->action->device) {
        return hipGraphExecUpdateErrorUnsupportedFunctionChange;
    } else if (!action_may_replace(old->action, fresh->action)) {
        return hipGraphExecUpdateErrorParametersChanged;
    } else if (!same_dependencies(old_order, old, fresh)) {
        return hipGraphExecUpdateErrorTopologyChanged;
    }
    return old->child ? update_graph(update, old->child, fresh->child) : hipGraphExecUpdateSuccess;
}

static hipError_t replace_user_objects(struct graph *old, const struct graph *fresh)
{
    user_references before = old->user_objects;
    old->user_objects = (user_references){0};
    hipError_t error = user_references_copy(&old->user_objects, &fresh->user_objects);
    user_references_drop(&before);
    return error;
}

static hipGraphExecUpdateResult update_graph(struct update *update, struct graph *old,
                                             struct graph *fresh)
{
    if (old->node_count != fresh->node_count)
        return hipGraphExecUpdateErrorTopologyChanged;
    node_list old_order = {0}, fresh_order = {0};
    hipGraphExecUpdateResult result = hipGraphExecUpdateSuccess;
    if (graph_order(old, &old_order) != hipSuccess ||
        graph_order(fresh, &fresh_order) != hipSuccess ||
        (update->applying && replace_user_objects(old, fresh) != hipSuccess))
        result = hipGraphExecUpdateError;
    for (size_t i = 0; result == hipGraphExecUpdateSuccess && i < old_order.count; i++)
        result = update_node(update, &old_order, old_order.items[i], fresh_order.items[i]);
    array_free(&old_order);
    array_free(&fresh_order);
    return result;
}

static hipGraphExecUpdateResult compare_and_apply(struct exec *exec, struct graph *old,
                                                  struct graph *fresh, hipGraphNode_t *out_culprit)
{
    struct update update = {0};
    hipGraphExecUpdateResult result = update_graph(&update, old, fresh);
    *out_culprit = result == hipGraphExecUpdateSuccess ? NULL : update.culprit;
    if (result != hipGraphExecUpdateSuccess)
        return result;
    forget_timetable(exec);
    update.applying = true;
    return update_graph(&update, old, fresh);
}

hipGraphExecUpdateResult exec_update(struct exec *exec, struct graph *graph,
                                     hipGraphNode_t *out_culprit)
{
    return compare_and_apply(exec, exec->graph, graph, out_culprit);
}

hipError_t exec_set_action(struct exec *exec, struct node *node, struct action *action)
{
    if (node->child) {
        hipGraphNode_t culprit;
        /* ROCm's code for a child of another shape. */
        return compare_and_apply(exec, node->child, action->child, &culprit) ==
                       hipGraphExecUpdateSuccess
                   ? hipSuccess
                   : hipErrorUnknown;
    }
    if (!action_may_patch(node->action, action))
        return hipErrorInvalidValue;
    forget_timetable(exec);
    action_replace(&node->action, action);
    return hipSuccess;
}

void exec_set_enabled(struct exec *exec, struct node *node, bool enabled)
{
    forget_timetable(exec);
    node->disabled = !enabled;
}

struct launch {
    struct stream *stream;
    struct timetable *timetable; /* retained */
    struct strands *strands;     /* borrowed; NULL if the timetable has no events */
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

static hipError_t begin_launch(hipGraphExec_t handle, struct launch *launch)
{
    struct exec *exec = exec_find(handle);
    if (!exec)
        return hipErrorInvalidValue;
    TRY(exec_prepare(exec, launch->stream->device));
    struct timetable *timetable = exec->timetable;
    if (timetable->event_count > 0) {
        if (!exec->idle_strands)
            exec->idle_strands = calloc(1, sizeof *exec->idle_strands);
        if (!exec->idle_strands)
            return hipErrorOutOfMemory;
        TRY(equip(exec->idle_strands, timetable));
    }
    TRY(graph_memory_launch(timetable->memory_actions.items, timetable->memory_actions.count,
                            exec->flags & hipGraphInstantiateFlagAutoFreeOnLaunch));
    if (timetable->event_count > 0) {
        launch->strands = exec->idle_strands;
        exec->idle_strands = launch->strands->next_idle;
    }
    launch->timetable = timetable;
    timetable->references++;
    return hipSuccess;
}

/* After a failure no more actions start, but the strands still join, so that waiting for the stream
 * waits for all that did. */
static hipError_t submit_steps(const struct launch *launch)
{
    hipError_t error = hipSuccess;
    struct strands *strands = launch->strands;
    for (size_t i = 0; i < launch->timetable->steps.count; i++) {
        const struct step *step = &launch->timetable->steps.items[i];
        struct stream *stream =
            strands && step->strand ? strands->streams[step->strand] : launch->stream;
        if (strands && step->awaited)
            TRY(stream_wait_event(stream, strands->events.items[step->awaited - 1]));
        if (step->action && error == hipSuccess)
            error = action_submit(step->action, step->flags, stream);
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

static void return_strands(hipGraphExec_t handle, struct strands *strands)
{
    struct exec *exec = exec_find(handle);
    if (!exec) {
        strands_destroy(strands);
        return;
    }
    strands->next_idle = exec->idle_strands;
    exec->idle_strands = strands;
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
    bool handed_over = hand_timetable_to_stream(&launch);

    graph_lock();
    if (launch.strands)
        return_strands(handle, launch.strands);
    if (!handed_over)
        timetable_release(launch.timetable);
    graph_unlock();
    return error;
}
