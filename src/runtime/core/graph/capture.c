/* A session lasts from hipStreamBeginCapture to hipStreamEndCapture on its origin stream. Other
 * streams enter it by waiting for an event that it recorded. The program can destroy the graph and
 * its nodes meanwhile, so a session knows them only by their handles. */
#include "runtime/core/graph/capture.h"

typedef ARRAY(hipGraphNode_t) frontier;

struct session {
    unsigned long long id;
    hipStreamCaptureMode mode;
    uint64_t thread;
    hipGraph_t graph;
    bool owns_graph;
    bool invalidated;
    bool dependencies_replaced;
    ARRAY(struct stream *) streams; /* the origin is first */
    ARRAY(struct event *) events;   /* retained; some may have been recorded elsewhere since */
};

/* A stream's part in a session. */
struct capture {
    struct session *session;
    frontier latest; /* what its next node will depend on */
    frontier frees;  /* its free nodes, which all that it captures later will follow */
};

struct captured_event {
    struct session *session;
    frontier nodes;
};

atomic_uint capture_count;
static ARRAY(struct session *) sessions;

static _Thread_local hipStreamCaptureMode thread_mode;

/* Unlike a pthread_t, this is never reused. */
static uint64_t thread_number(void)
{
    static uint64_t latest;
    static _Thread_local uint64_t number;
    if (!number)
        number = ++latest;
    return number;
}

hipStreamCaptureMode capture_exchange_mode(hipStreamCaptureMode mode)
{
    hipStreamCaptureMode old = thread_mode;
    thread_mode = mode;
    return old;
}

/* Adds the nodes that the frontier lacks, and drops those that have been destroyed. */
static hipError_t frontier_add(frontier *set, const hipGraphNode_t *nodes, size_t count)
{
    frontier merged = {0};
    if (!array_reserve(&merged, set->count + count))
        return hipErrorOutOfMemory;
    uint64_t present = graph_new_mark();
    for (size_t i = 0; i < set->count + count; i++) {
        struct node *node = node_find(i < set->count ? set->items[i] : nodes[i - set->count]);
        if (node && node->mark != present) {
            node->mark = present;
            merged.items[merged.count++] = node->handle;
        }
    }
    array_free(set);
    *set = merged;
    return hipSuccess;
}

static hipError_t invalidate(struct session *session, hipError_t error)
{
    session->invalidated = true;
    return error;
}

static bool is_active(const struct session *session)
{
    return !session->invalidated && graph_find(session->graph);
}

static hipError_t enter(struct session *session, struct stream *stream)
{
    struct capture *capture = calloc(1, sizeof *capture);
    if (!capture || !array_push(&session->streams, stream)) {
        free(capture);
        return hipErrorOutOfMemory;
    }
    capture->session = session;
    stream->capture = capture;
    return hipSuccess;
}

static void leave(struct stream *stream)
{
    struct capture *capture = atomic_exchange(&stream->capture, NULL);
    array_free(&capture->latest);
    array_free(&capture->frees);
    free(capture);
}

static void forget_event(struct event *event)
{
    struct captured_event *captured = atomic_exchange(&event->capture, NULL);
    if (captured)
        array_free(&captured->nodes);
    free(captured);
}

static struct session *session_of_event(struct event *event)
{
    struct captured_event *captured = event->capture;
    return captured ? captured->session : NULL;
}

static struct session *session_of_stream(struct stream *stream)
{
    struct capture *capture = stream->capture;
    return capture ? capture->session : NULL;
}

static void close_session(struct session *session)
{
    for (size_t i = 0; i < session->streams.count; i++)
        leave(session->streams.items[i]);
    for (size_t i = 0; i < session->events.count; i++) {
        if (session_of_event(session->events.items[i]) == session)
            forget_event(session->events.items[i]);
        event_release(session->events.items[i]);
    }
    struct graph *graph = graph_find(session->graph);
    if (graph && session->owns_graph)
        graph_destroy(graph);
    for (size_t i = 0; i < sessions.count; i++)
        if (sessions.items[i] == session)
            array_swap_remove(&sessions, i);
    capture_count = sessions.count;
    array_free(&session->streams);
    array_free(&session->events);
    free(session);
}

static hipError_t check_nodes(const struct graph *graph, const hipGraphNode_t *nodes, size_t count)
{
    if (count && (!nodes || count > graph->node_count))
        return hipErrorInvalidValue;
    for (size_t i = 0; i < count; i++) {
        const struct node *node = node_find(nodes[i]);
        if (!node || node->graph != graph)
            return hipErrorInvalidValue;
    }
    return hipSuccess;
}

static hipError_t open_session(struct session *session, struct stream *stream, struct graph *graph,
                               const hipGraphNode_t *dependencies, size_t count)
{
    session->owns_graph = !graph;
    if (!graph)
        TRY(graph_create(&graph));
    session->graph = graph->handle;
    TRY(check_nodes(graph, dependencies, count));
    TRY(enter(session, stream));
    if (!array_push(&sessions, session))
        return hipErrorOutOfMemory;
    capture_count = sessions.count;
    return frontier_add(&atomic_load(&stream->capture)->latest, dependencies, count);
}

hipError_t capture_begin(struct stream *stream, hipStreamCaptureMode mode, struct graph *graph,
                         const hipGraphNode_t *dependencies, size_t count)
{
    static unsigned long long latest_id;
    if (stream->is_null)
        return hipErrorStreamCaptureUnsupported;
    if ((unsigned)mode > hipStreamCaptureModeRelaxed)
        return hipErrorInvalidValue;
    if (stream->capture)
        return hipErrorIllegalState;
    struct session *session = malloc(sizeof *session);
    if (!session)
        return hipErrorOutOfMemory;
    *session = (struct session){.id = ++latest_id, .mode = mode, .thread = thread_number()};
    hipError_t error = open_session(session, stream, graph, dependencies, count);
    if (error != hipSuccess)
        close_session(session);
    return error;
}

/* Whether some stream ends in a node that nothing follows and that the origin has not waited for.
 */
static bool has_loose_end(const struct session *session)
{
    uint64_t joined = graph_new_mark();
    for (size_t i = 0; i < session->streams.count; i++) {
        const frontier *latest = &atomic_load(&session->streams.items[i]->capture)->latest;
        for (size_t j = 0; j < latest->count; j++) {
            struct node *node = node_find(latest->items[j]);
            if (node && i == 0)
                node->mark = joined;
            else if (node && node->mark != joined && node->dependents.count == 0)
                return true;
        }
    }
    return false;
}

hipError_t capture_end(struct stream *stream, hipGraph_t *out_graph)
{
    struct session *session = session_of_stream(stream);
    if (!session)
        return hipErrorIllegalState;
    if (session->streams.items[0] != stream)
        return hipErrorStreamCaptureUnmatched;
    if (session->mode != hipStreamCaptureModeRelaxed && session->thread != thread_number())
        return hipErrorStreamCaptureWrongThread;

    hipError_t error = hipSuccess;
    if (!is_active(session))
        error = hipErrorStreamCaptureInvalidated;
    else if (!session->dependencies_replaced && has_loose_end(session))
        error = hipErrorStreamCaptureUnjoined;
    else
        session->owns_graph = false;
    /* A program that gave its own graph keeps its handle. */
    *out_graph = session->owns_graph ? NULL : session->graph;
    close_session(session);
    return error;
}

static hipError_t find_active(struct stream *stream, struct capture **out_capture)
{
    *out_capture = stream->capture;
    if (!*out_capture)
        return hipErrorIllegalState;
    return is_active((*out_capture)->session) ? hipSuccess : hipErrorStreamCaptureInvalidated;
}

static hipError_t append(struct stream *stream, struct description description)
{
    struct capture *capture;
    TRY(find_active(stream, &capture));
    TRY(description.error);
    frontier *latest = &capture->latest;
    if (latest->count != 1 || !node_find(latest->items[0]))
        TRY(frontier_add(latest, NULL, 0));
    if (!array_reserve(latest, 1))
        return hipErrorOutOfMemory;
    struct node *node;
    TRY(graph_add_node(graph_find(capture->session->graph), description.action, latest->items,
                       latest->count, &node));
    if (node->action->type == hipGraphNodeTypeKernel)
        node->attributes.cooperative = (node->action->commands[0].flags & COMMAND_COOPERATIVE) != 0;
    if (node->action->type == hipGraphNodeTypeMemFree)
        (void)array_push(&capture->frees, node->handle); /* a failure only forgoes reuse */
    latest->items[0] = node->handle;
    latest->count = 1;
    return hipSuccess;
}

hipError_t capture_action(struct stream *stream, struct description description)
{
    hipError_t error = append(stream, description);
    action_release(description.action);
    return error;
}

struct graph_memory *capture_take_freed(struct stream *stream, int device, size_t size)
{
    enum { MOST_SEARCHED = 256 };
    struct capture *capture = stream->capture;
    frontier *frees = capture ? &capture->frees : NULL;
    for (size_t back = 1; frees && back <= frees->count && back <= MOST_SEARCHED; back++) {
        size_t i = frees->count - back;
        const struct node *node = node_find(frees->items[i]);
        const hipMemAllocNodeParams *freed = node ? &node->action->parameters.allocation : NULL;
        if (freed && freed->bytesize == size && freed->poolProps.location.id == device) {
            array_swap_remove(frees, i);
            return node->action->memory;
        }
    }
    return NULL;
}

static hipError_t record_event(struct stream *stream, struct event *event)
{
    struct capture *capture;
    TRY(find_active(stream, &capture));
    struct session *session = capture->session;
    if (session_of_event(event) != session) {
        if (!array_push(&session->events, event))
            return hipErrorOutOfMemory;
        event_retain(event);
    }
    forget_event(event);
    struct captured_event *captured = calloc(1, sizeof *captured);
    if (!captured)
        return hipErrorOutOfMemory;
    captured->session = session;
    event->capture = captured;
    return frontier_add(&captured->nodes, capture->latest.items, capture->latest.count);
}

/* An event that was recorded outside any capture is waited for in earnest, as on ROCm. */
static hipError_t wait_for_event(struct stream *stream, struct event *event, bool *out_in_earnest)
{
    struct session *own = session_of_stream(stream), *session = session_of_event(event);
    if ((own && !is_active(own)) || (session && !is_active(session)))
        return hipErrorStreamCaptureInvalidated;
    *out_in_earnest = !session;
    if (!session)
        return hipSuccess;
    if (stream->is_null)
        return invalidate(session, hipErrorStreamCaptureImplicit);
    if (own && own != session)
        return invalidate(own, hipErrorStreamCaptureMerge);
    if (!own)
        TRY(enter(session, stream));
    const frontier *nodes = &atomic_load(&event->capture)->nodes;
    return frontier_add(&atomic_load(&stream->capture)->latest, nodes->items, nodes->count);
}

static hipError_t capture_command(struct stream *stream, const struct command *command)
{
    if (command->kind == COMMAND_EVENT_RECORD)
        return WITH_GRAPH_LOCK(record_event(stream, command->event));
    if (command->kind == COMMAND_EVENT_WAIT) {
        bool in_earnest = false;
        TRY(WITH_GRAPH_LOCK(wait_for_event(stream, command->event, &in_earnest)));
        return in_earnest && command->event->recorded ? backend->submit(stream, command)
                                                      : hipSuccess;
    }
    struct description description = action_of_command(command);
    return WITH_GRAPH_LOCK(capture_action(stream, description));
}

/* Whether the device's null stream would have to wait for one of the session's streams. */
static bool blocks_null_stream(const struct session *session, const struct device *device)
{
    for (size_t i = 0; i < session->streams.count; i++) {
        const struct stream *stream = session->streams.items[i];
        if (stream->device == device && !(stream->flags & hipStreamNonBlocking))
            return true;
    }
    return false;
}

hipError_t capture_describe(struct stream *stream, struct capture_info *out_info)
{
    *out_info = (struct capture_info){hipStreamCaptureStatusNone, .id = 0};
    for (size_t i = 0; stream->is_null && i < sessions.count; i++)
        if (is_active(sessions.items[i]) && blocks_null_stream(sessions.items[i], stream->device))
            return hipErrorStreamCaptureImplicit;
    const struct capture *capture = stream->capture;
    if (capture && is_active(capture->session))
        *out_info = (struct capture_info){hipStreamCaptureStatusActive, capture->session->id,
                                          capture->session->graph, capture->latest.items,
                                          capture->latest.count};
    else if (capture)
        out_info->status = hipStreamCaptureStatusInvalidated;
    return hipSuccess;
}

hipError_t capture_set_dependencies(struct stream *stream, const hipGraphNode_t *nodes,
                                    size_t count, bool replace)
{
    struct capture *capture;
    TRY(find_active(stream, &capture));
    TRY(check_nodes(graph_find(capture->session->graph), nodes, count));
    if (replace) {
        capture->latest.count = capture->frees.count = 0;
        capture->session->dependencies_replaced = true;
    }
    return frontier_add(&capture->latest, nodes, count);
}

static bool forbids_unsafe_calls(const struct session *session)
{
    if (thread_mode == hipStreamCaptureModeRelaxed || session->mode == hipStreamCaptureModeRelaxed)
        return false;
    return session->thread == thread_number() || (thread_mode == hipStreamCaptureModeGlobal &&
                                                  session->mode == hipStreamCaptureModeGlobal);
}

/* Invalidates each session that `conflicts` picks, or all if that is NULL. Returns `error` if there
 * was one. */
static hipError_t check_sessions(bool (*conflicts)(const struct session *), hipError_t error)
{
    hipError_t result = hipSuccess;
    graph_lock();
    for (size_t i = 0; i < sessions.count; i++)
        if (!conflicts || conflicts(sessions.items[i]))
            result = invalidate(sessions.items[i], error);
    graph_unlock();
    return result;
}

hipError_t capture_check_unsafe_call(void)
{
    return check_sessions(forbids_unsafe_calls, hipErrorStreamCaptureUnsupported);
}

static bool holds_up_null_stream(const struct session *session)
{
    for (size_t i = 0; i < session->streams.count; i++) {
        const struct stream *stream = session->streams.items[i];
        if (stream->device == current_device() && !(stream->flags & hipStreamNonBlocking))
            return true;
    }
    return false;
}

/* ROCm refuses these two during any capture, whatever its mode, thread, device or stream flags. */
hipError_t capture_check_synchronous_transfer(void)
{
    return check_sessions(this_thread.in_cuda_call ? holds_up_null_stream : NULL,
                          hipErrorStreamCaptureImplicit);
}

hipError_t capture_check_device_wait(void)
{
    return check_sessions(NULL, hipErrorStreamCaptureUnsupported);
}

static hipError_t refuse_if_any(struct session *session, hipError_t error)
{
    return session ? invalidate(session, error) : hipSuccess;
}

hipError_t capture_check_stream_wait(struct stream *stream)
{
    if (stream->is_null)
        return hipSuccess;
    TRY(WITH_GRAPH_LOCK(
        refuse_if_any(session_of_stream(stream), hipErrorStreamCaptureUnsupported)));
    return capture_check_unsafe_call();
}

hipError_t capture_check_event_wait(struct event *event)
{
    return WITH_GRAPH_LOCK(refuse_if_any(session_of_event(event), hipErrorCapturedEvent));
}

static void capture_forget_stream(struct stream *stream)
{
    graph_lock();
    struct session *session = session_of_stream(stream);
    if (session && session->streams.items[0] == stream) {
        close_session(session);
    } else if (session) {
        for (size_t i = 1; i < session->streams.count; i++)
            if (session->streams.items[i] == stream)
                array_swap_remove(&session->streams, i);
        leave(stream);
    }
    graph_unlock();
}

static void capture_invalidate(struct stream *stream)
{
    (void)WITH_GRAPH_LOCK(
        refuse_if_any(session_of_stream(stream), hipErrorStreamCaptureInvalidated));
}

static void capture_forget_event(struct event *event)
{
    graph_lock();
    forget_event(event);
    graph_unlock();
}

const struct capturer graph_capturer = {
    .submit = capture_command,
    .invalidate = capture_invalidate,
    .forget_stream = capture_forget_stream,
    .forget_event = capture_forget_event,
};
