#include "runtime/core/graph/exec.h"

#include "runtime/core/graph/capture.h"
#include "runtime/core/graph/memory.h"
#include "runtime/core/graph/timetable.h"
#include "runtime/core/handle.h"
#include "runtime/core/memory/cleanup.h"

/* The side streams and the events of a launch, made on first use. A launch borrows a set while it
 * submits, so two threads can launch one graph at once. */
struct lanes {
    struct stream *streams[MAX_LANES];
    ARRAY(struct event *) events;
    struct lanes *next_idle;
};

static void lanes_destroy(struct lanes *lanes)
{
    for (int i = 0; i < MAX_LANES; i++)
        if (lanes->streams[i])
            stream_destroy(lanes->streams[i]);
    for (size_t i = 0; i < lanes->events.count; i++)
        if (lanes->events.items[i])
            event_release(lanes->events.items[i]);
    array_free(&lanes->events);
    free(lanes);
}

struct exec *exec_find(hipGraphExec_t handle)
{
    return handle_find(HANDLE_GRAPH_EXEC, handle);
}

struct node *exec_find_node(const struct exec *exec, hipGraphNode_t original)
{
    return exec && node_find(original) ? map_get(&exec->nodes, original) : NULL;
}

static void forget_plan(struct exec *exec)
{
    plan_release(exec->plan);
    exec->plan = NULL;
}

hipError_t exec_prepare(struct exec *exec, struct device *device)
{
    if (exec->plan && exec->plan->lane_devices[0] == device)
        return hipSuccess;
    forget_plan(exec);
    return plan_create(exec->graph, device, &exec->plan);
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
    forget_plan(exec);
    if (exec->graph)
        graph_destroy(exec->graph);
    map_free(&exec->nodes);
    for (struct lanes *lanes = exec->idle_lanes, *next; lanes; lanes = next) {
        next = lanes->next_idle;
        lanes_destroy(lanes);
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
    forget_plan(exec);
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
    forget_plan(exec);
    action_replace(&node->action, action);
    return hipSuccess;
}

void exec_set_enabled(struct exec *exec, struct node *node, bool enabled)
{
    forget_plan(exec);
    node->disabled = !enabled;
}

struct launch {
    struct stream *stream;
    struct plan *plan;   /* retained */
    struct lanes *lanes; /* borrowed; NULL if the plan has no events */
};

/* Makes the streams and events that the plan needs and the set lacks. */
static hipError_t equip(struct lanes *lanes, const struct plan *plan)
{
    for (uint32_t lane = 1; lane < plan->lane_count; lane++) {
        struct stream **stream = &lanes->streams[lane];
        if (*stream && (*stream)->device == plan->lane_devices[lane])
            continue;
        if (*stream)
            stream_destroy(*stream);
        *stream = NULL;
        TRY(stream_create(plan->lane_devices[lane], hipStreamNonBlocking, 0, stream));
    }
    while (lanes->events.count < plan->event_count)
        if (!array_push(&lanes->events, NULL))
            return hipErrorOutOfMemory;
    for (size_t i = 0; i < plan->steps.count; i++) {
        const struct step *step = &plan->steps.items[i];
        if (!step->signalled)
            continue;
        struct event **event = &lanes->events.items[step->signalled - 1];
        if (*event && (*event)->device == plan->lane_devices[step->lane])
            continue;
        if (*event)
            event_release(*event);
        *event = NULL;
        TRY(event_create(plan->lane_devices[step->lane], hipEventDisableTiming, event));
    }
    return hipSuccess;
}

static hipError_t begin_launch(hipGraphExec_t handle, struct launch *launch)
{
    struct exec *exec = exec_find(handle);
    if (!exec)
        return hipErrorInvalidValue;
    TRY(exec_prepare(exec, launch->stream->device));
    struct plan *plan = exec->plan;
    if (plan->event_count > 0) {
        if (!exec->idle_lanes)
            exec->idle_lanes = calloc(1, sizeof *exec->idle_lanes);
        if (!exec->idle_lanes)
            return hipErrorOutOfMemory;
        TRY(equip(exec->idle_lanes, plan));
    }
    TRY(graph_memory_launch(plan->memory_actions.items, plan->memory_actions.count,
                            exec->flags & hipGraphInstantiateFlagAutoFreeOnLaunch));
    if (plan->event_count > 0) {
        launch->lanes = exec->idle_lanes;
        exec->idle_lanes = launch->lanes->next_idle;
    }
    launch->plan = plan;
    plan->references++;
    return hipSuccess;
}

/* After a failure no more actions start, but the lanes still join, so that waiting for the stream
 * waits for all that did. */
static hipError_t submit_steps(const struct launch *launch)
{
    hipError_t error = hipSuccess;
    struct lanes *lanes = launch->lanes;
    for (size_t i = 0; i < launch->plan->steps.count; i++) {
        const struct step *step = &launch->plan->steps.items[i];
        struct stream *stream = lanes && step->lane ? lanes->streams[step->lane] : launch->stream;
        if (lanes && step->awaited)
            TRY(stream_wait_event(stream, lanes->events.items[step->awaited - 1]));
        if (step->action && error == hipSuccess)
            error = action_submit(step->action, step->flags, stream);
        if (lanes && step->signalled)
            TRY(event_record(lanes->events.items[step->signalled - 1], stream));
    }
    return error;
}

static hipError_t wait_for_pageable_copies(const struct launch *launch)
{
    for (uint32_t lane = 0; launch->lanes && lane < launch->plan->lane_count; lane++) {
        uint32_t event = launch->plan->awaited_by_caller[lane];
        if (event)
            TRY(event_wait(launch->lanes->events.items[event - 1], WAIT_BLOCK));
    }
    return hipSuccess;
}

static void release_plan_in_stream(void *plan)
{
    graph_lock();
    plan_release(plan);
    graph_unlock();
}

/* Memory and user objects must outlive the work, which may outlive the executable graph. Returns
 * whether the stream has taken over the launch's reference to the plan. */
static bool hand_plan_to_stream(const struct launch *launch)
{
    if (!launch->plan->memory_actions.count && !launch->plan->user_objects.count)
        return false;
    struct host_command release = {release_plan_in_stream, launch->plan};
    if (cleanup_after(launch->stream, release) == hipSuccess)
        return true;
    stream_wait(launch->stream, WAIT_BLOCK);
    return false;
}

static void return_lanes(hipGraphExec_t handle, struct lanes *lanes)
{
    struct exec *exec = exec_find(handle);
    if (!exec) {
        lanes_destroy(lanes);
        return;
    }
    lanes->next_idle = exec->idle_lanes;
    exec->idle_lanes = lanes;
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
    bool handed_over = hand_plan_to_stream(&launch);

    graph_lock();
    if (launch.lanes)
        return_lanes(handle, launch.lanes);
    if (!handed_over)
        plan_release(launch.plan);
    graph_unlock();
    return error;
}
