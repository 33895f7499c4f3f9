#include "runtime/core/graph/graph.h"

#include "runtime/core/handle.h"
#include "runtime/core/module/launch.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

__attribute__((constructor)) static void guard_lock(void)
{
    hold_across_fork(&lock, RANK_GRAPH);
}

void graph_lock(void)
{
    pthread_mutex_lock(&lock);
}

void graph_unlock(void)
{
    struct user_object *dead = user_objects_take_dead();
    pthread_mutex_unlock(&lock);
    user_objects_finish(dead);
}

struct graph *graph_find(hipGraph_t handle)
{
    return handle_find(HANDLE_GRAPH, handle);
}

struct node *node_find(hipGraphNode_t handle)
{
    return handle_find(HANDLE_GRAPH_NODE, handle);
}

hipError_t node_check_residency(const struct node *node)
{
    if (!node->attributes.cooperative || node->disabled || node->action->command_count == 0)
        return hipSuccess;
    return launch_check_cooperative(&node->action->commands[0].kernel);
}

uint64_t graph_new_mark(void)
{
    static uint64_t latest;
    return ++latest;
}

static struct graph *new_graph(bool with_handle)
{
    struct graph *graph = calloc(1, sizeof *graph);
    if (!graph || !with_handle)
        return graph;
    graph->handle = handle_open(HANDLE_GRAPH, graph);
    if (graph->handle)
        return graph;
    free(graph);
    return NULL;
}

hipError_t graph_create(struct graph **out_graph)
{
    *out_graph = new_graph(true);
    return *out_graph ? hipSuccess : hipErrorOutOfMemory;
}

/* Leaves the lists of the graph and of the node's neighbours alone. */
static void free_node(struct node *node)
{
    handle_close(HANDLE_GRAPH_NODE, node->handle);
    if (node->child)
        graph_destroy(node->child);
    action_release(node->action);
    array_free(&node->dependencies);
    array_free(&node->dependents);
    free(node->view);
    free(node);
}

void graph_destroy(struct graph *graph)
{
    handle_close(HANDLE_GRAPH, graph->handle);
    for (struct node *node = graph->first, *next; node; node = next) {
        next = node->next;
        free_node(node);
    }
    user_references_drop(&graph->user_objects);
    map_free(&graph->clones);
    free(graph);
}

static struct node *append_node(struct graph *graph, struct action *action)
{
    struct node *node = calloc(1, sizeof *node);
    if (!node)
        return NULL;
    if (graph->handle) {
        node->handle = handle_open(HANDLE_GRAPH_NODE, node);
        if (!node->handle) {
            free(node);
            return NULL;
        }
    }
    node->identity = node->handle;
    node->graph = graph;
    node->action = action_retain(action);
    node->previous = graph->last;
    if (graph->last)
        graph->last->next = node;
    else
        graph->first = node;
    graph->last = node;
    graph->node_count++;
    if (action->memory)
        graph->memory_node_count++;
    return node;
}

static size_t position_in(const node_list *list, const struct node *node)
{
    size_t i = list->count;
    while (i > 0 && list->items[i - 1] != node)
        i--;
    return i - 1;
}

/* Keeps the order, which decides how hipGraphExecUpdate pairs nodes. */
static void remove_from(node_list *list, const struct node *node)
{
    size_t at = position_in(list, node);
    list->count--;
    memmove((void *)&list->items[at], (void *)&list->items[at + 1],
            (list->count - at) * sizeof *list->items);
}

static bool has_edge(const struct node *from, const struct node *to)
{
    if (from->dependents.count < to->dependencies.count)
        return position_in(&from->dependents, to) != SIZE_MAX;
    return position_in(&to->dependencies, from) != SIZE_MAX;
}

static hipError_t link_nodes(struct node *from, struct node *to)
{
    if (!array_reserve(&to->dependencies, to->dependencies.count + 1) ||
        !array_push(&from->dependents, to))
        return hipErrorOutOfMemory;
    to->dependencies.items[to->dependencies.count++] = from;
    return hipSuccess;
}

static void unlink_nodes(struct node *from, struct node *to)
{
    remove_from(&from->dependents, to);
    remove_from(&to->dependencies, from);
}

void node_destroy(struct node *node)
{
    struct graph *graph = node->graph;
    for (size_t i = 0; i < node->dependencies.count; i++)
        remove_from(&node->dependencies.items[i]->dependents, node);
    for (size_t i = 0; i < node->dependents.count; i++)
        remove_from(&node->dependents.items[i]->dependencies, node);
    if (node->previous)
        node->previous->next = node->next;
    else
        graph->first = node->next;
    if (node->next)
        node->next->previous = node->previous;
    else
        graph->last = node->previous;
    graph->node_count--;
    if (node->action->memory)
        graph->memory_node_count--;
    map_remove(&graph->clones, node->identity);
    free_node(node);
}

static hipError_t clone_node(struct graph *clone, const struct node *original,
                             struct map *by_handle, struct node **out_node)
{
    struct node *node = append_node(clone, original->action);
    if (!node)
        return hipErrorOutOfMemory;
    *out_node = node;
    node->identity = original->identity;
    node->attributes = original->attributes;
    node->disabled = original->disabled;
    if (!(by_handle ? map_put(by_handle, original->handle, node)
                    : map_put(&clone->clones, node->identity, node)))
        return hipErrorOutOfMemory;
    if (original->child) {
        TRY(graph_clone(original->child, by_handle, &node->child));
        node->child->is_child = true;
    }
    return hipSuccess;
}

static bool clone_list(node_list *to, const node_list *from, struct node *const *copies)
{
    if (!array_reserve(to, from->count))
        return false;
    for (; to->count < from->count; to->count++)
        to->items[to->count] = copies[from->items[to->count]->index];
    return true;
}

/* `copies` has room for a pointer a node. */
static hipError_t fill_clone(struct graph *clone, struct graph *graph, struct map *by_handle,
                             struct node **copies)
{
    size_t count = 0;
    for (struct node *node = graph->first; node; node = node->next) {
        node->index = count++;
        TRY(clone_node(clone, node, by_handle, &copies[node->index]));
    }
    for (struct node *node = graph->first, *copy = clone->first; node && copy;
         node = node->next, copy = copy->next)
        if (!clone_list(&copy->dependencies, &node->dependencies, copies) ||
            !clone_list(&copy->dependents, &node->dependents, copies))
            return hipErrorOutOfMemory;
    return user_references_copy(&clone->user_objects, &graph->user_objects);
}

hipError_t graph_clone(struct graph *graph, struct map *by_handle, struct graph **out_clone)
{
    /* An allocation has one address, so it cannot be in two graphs. */
    if (graph->memory_node_count && !by_handle)
        return hipErrorNotSupported;
    struct graph *clone = new_graph(!by_handle);
    if (!clone)
        return hipErrorOutOfMemory;
    struct node **copies = (struct node **)calloc(graph->node_count + 1, sizeof *copies);
    hipError_t error = copies ? fill_clone(clone, graph, by_handle, copies) : hipErrorOutOfMemory;
    free((void *)copies);
    if (error == hipSuccess)
        *out_clone = clone;
    else
        graph_destroy(clone);
    return error;
}

static hipError_t clone_child(const struct action *action, struct graph **out_child)
{
    *out_child = NULL;
    if (action->type != hipGraphNodeTypeGraph)
        return hipSuccess;
    TRY(graph_clone(action->child, NULL, out_child));
    (*out_child)->is_child = true;
    return hipSuccess;
}

hipError_t node_set_action(struct node *node, struct action *action)
{
    struct graph *child;
    TRY(clone_child(action, &child));
    if (node->child)
        graph_destroy(node->child);
    node->child = child;
    action_replace(&node->action, action);
    return hipSuccess;
}

static struct node *node_in(const struct graph *graph, hipGraphNode_t handle)
{
    struct node *node = node_find(handle);
    return node && node->graph == graph ? node : NULL;
}

hipError_t graph_add_node(struct graph *graph, struct action *action,
                          const hipGraphNode_t *dependencies, size_t count, struct node **out_node)
{
    if (count && !dependencies)
        return hipErrorInvalidValue;
    uint64_t seen = graph_new_mark();
    for (size_t i = 0; i < count; i++) {
        struct node *dependency = node_in(graph, dependencies[i]);
        if (!dependency || dependency->mark == seen)
            return hipErrorInvalidValue;
        dependency->mark = seen;
    }
    if (action->memory && graph->is_child)
        return hipErrorNotSupported;

    /* The child is copied first, because it may be this very graph. */
    struct graph *child;
    TRY(clone_child(action, &child));
    struct node *node = append_node(graph, action);
    if (!node) {
        if (child)
            graph_destroy(child);
        return hipErrorOutOfMemory;
    }
    node->child = child;
    for (size_t i = 0; i < count; i++) {
        if (link_nodes(node_find(dependencies[i]), node) != hipSuccess) {
            node_destroy(node);
            return hipErrorOutOfMemory;
        }
    }
    *out_node = node;
    return hipSuccess;
}

static hipError_t check_edges(const struct graph *graph, const hipGraphNode_t *from,
                              const hipGraphNode_t *to, size_t count)
{
    if (!graph || (count && (!from || !to)))
        return hipErrorInvalidValue;
    for (size_t i = 0; i < count; i++)
        if (from[i] == to[i] || !node_in(graph, from[i]) || !node_in(graph, to[i]))
            return hipErrorInvalidValue;
    return hipSuccess;
}

hipError_t graph_add_edges(struct graph *graph, const hipGraphNode_t *from,
                           const hipGraphNode_t *to, size_t count)
{
    TRY(check_edges(graph, from, to, count));
    for (size_t i = 0; i < count; i++) {
        struct node *tail = node_find(from[i]), *head = node_find(to[i]);
        hipError_t error = has_edge(tail, head) ? hipErrorInvalidValue : link_nodes(tail, head);
        if (error != hipSuccess) {
            while (i--)
                unlink_nodes(node_find(from[i]), node_find(to[i]));
            return error;
        }
    }
    return hipSuccess;
}

hipError_t graph_remove_edges(struct graph *graph, const hipGraphNode_t *from,
                              const hipGraphNode_t *to, size_t count)
{
    TRY(check_edges(graph, from, to, count));
    for (size_t i = 0; i < count; i++) {
        struct node *tail = node_find(from[i]), *head = node_find(to[i]);
        if (!has_edge(tail, head)) {
            /* Cannot fail: the lists have kept their room. */
            while (i--)
                link_nodes(node_find(from[i]), node_find(to[i]));
            return hipErrorInvalidValue;
        }
        unlink_nodes(tail, head);
    }
    return hipSuccess;
}

hipError_t graph_order(struct graph *graph, node_list *out_order)
{
    *out_order = (node_list){0};
    if (!array_reserve(out_order, graph->node_count))
        return hipErrorOutOfMemory;
    /* Until a node is visited, its index counts the dependencies that have not been. */
    for (struct node *node = graph->first; node; node = node->next) {
        node->index = node->dependencies.count;
        if (node->index == 0)
            out_order->items[out_order->count++] = node;
    }
    for (size_t place = 0; place < out_order->count; place++) {
        struct node *node = out_order->items[place];
        node->index = place;
        for (size_t i = 0; i < node->dependents.count; i++)
            if (--node->dependents.items[i]->index == 0)
                out_order->items[out_order->count++] = node->dependents.items[i];
    }
    return out_order->count == graph->node_count ? hipSuccess : hipErrorInvalidValue;
}
