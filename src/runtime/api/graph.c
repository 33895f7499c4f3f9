/* Graphs as wholes: making them, their edges, what they contain, and user objects. */
#include "base/file.h"
#include "runtime/api/api.h"
#include "runtime/core/graph/graph.h"

static hipError_t create(hipGraph_t *out_graph, unsigned flags)
{
    if (!out_graph || flags)
        return hipErrorInvalidValue;
    struct graph *graph;
    TRY(graph_create(&graph));
    *out_graph = graph->handle;
    return hipSuccess;
}

hipError_t hipGraphCreate(hipGraph_t *graph, unsigned int flags)
{
    return API(WITH_GRAPH_LOCK(create(graph, flags)), graph, flags);
}

static hipError_t destroy_graph(hipGraph_t handle)
{
    struct graph *graph = graph_find(handle);
    if (!graph)
        return handle ? hipErrorIllegalState : hipErrorInvalidValue;
    if (graph->is_child)
        return hipErrorInvalidValue;
    graph_destroy(graph);
    return hipSuccess;
}

hipError_t hipGraphDestroy(hipGraph_t graph)
{
    return API(WITH_GRAPH_LOCK(destroy_graph(graph)), graph);
}

static hipError_t make_clone(hipGraph_t *out_clone, struct graph *graph)
{
    if (!out_clone || !graph)
        return hipErrorInvalidValue;
    struct graph *copy;
    TRY(graph_clone(graph, NULL, &copy));
    *out_clone = copy->handle;
    return hipSuccess;
}

hipError_t hipGraphClone(hipGraph_t *clone, hipGraph_t graph)
{
    return API(WITH_GRAPH_LOCK(make_clone(clone, graph_find(graph))), clone, graph);
}

static hipError_t find_in_clone(hipGraphNode_t *out_node, const struct node *original,
                                const struct graph *clone)
{
    const struct node *found =
        original && clone ? map_get(&clone->clones, original->identity) : NULL;
    if (!out_node || !found)
        return hipErrorInvalidValue;
    *out_node = found->handle;
    return hipSuccess;
}

hipError_t hipGraphNodeFindInClone(hipGraphNode_t *found, hipGraphNode_t original, hipGraph_t clone)
{
    return API(WITH_GRAPH_LOCK(find_in_clone(found, node_find(original), graph_find(clone))), found,
               original, clone);
}

static hipError_t destroy_node(struct node *node)
{
    if (!node)
        return hipErrorInvalidValue;
    if (node->action->memory)
        return hipErrorNotSupported;
    node_destroy(node);
    return hipSuccess;
}

hipError_t hipGraphDestroyNode(hipGraphNode_t node)
{
    return API(WITH_GRAPH_LOCK(destroy_node(node_find(node))), node);
}

hipError_t hipGraphAddDependencies(hipGraph_t graph, const hipGraphNode_t *from,
                                   const hipGraphNode_t *to, size_t count)
{
    return API(WITH_GRAPH_LOCK(graph_add_edges(graph_find(graph), from, to, count)), graph, from,
               to, count);
}

hipError_t hipGraphRemoveDependencies(hipGraph_t graph, const hipGraphNode_t *from,
                                      const hipGraphNode_t *to, size_t count)
{
    return API(WITH_GRAPH_LOCK(graph_remove_edges(graph_find(graph), from, to, count)), graph, from,
               to, count);
}

/* Ends a list of `total` items that was written as far as its capacity, *count, allowed. */
static void finish_list(hipGraphNode_t *list, size_t *count, size_t total)
{
    for (size_t i = total; list && i < *count; i++)
        list[i] = NULL;
    if (!list || total < *count)
        *count = total;
}

static hipError_t report_nodes(const node_list *nodes, hipGraphNode_t *out_nodes, size_t *count)
{
    if (!nodes || !count)
        return hipErrorInvalidValue;
    for (size_t i = 0; out_nodes && i < nodes->count && i < *count; i++)
        out_nodes[i] = nodes->items[i]->handle;
    finish_list(out_nodes, count, nodes->count);
    return hipSuccess;
}

static hipError_t get_nodes(struct graph *graph, hipGraphNode_t *out_nodes, size_t *count)
{
    if (!graph)
        return hipErrorInvalidValue;
    node_list order;
    hipError_t error = graph_order(graph, &order);
    if (error == hipSuccess)
        error = report_nodes(&order, out_nodes, count);
    array_free(&order);
    return error;
}

hipError_t hipGraphGetNodes(hipGraph_t graph, hipGraphNode_t *nodes, size_t *count)
{
    return API(WITH_GRAPH_LOCK(get_nodes(graph_find(graph), nodes, count)), graph, nodes, count);
}

static hipError_t get_roots(const struct graph *graph, hipGraphNode_t *out_nodes, size_t *count)
{
    if (!graph || !count)
        return hipErrorInvalidValue;
    size_t total = 0;
    for (const struct node *node = graph->first; node; node = node->next) {
        if (node->dependencies.count > 0)
            continue;
        if (out_nodes && total < *count)
            out_nodes[total] = node->handle;
        total++;
    }
    finish_list(out_nodes, count, total);
    return hipSuccess;
}

hipError_t hipGraphGetRootNodes(hipGraph_t graph, hipGraphNode_t *nodes, size_t *count)
{
    return API(WITH_GRAPH_LOCK(get_roots(graph_find(graph), nodes, count)), graph, nodes, count);
}

static hipError_t get_edges(const struct graph *graph, hipGraphNode_t *from, hipGraphNode_t *to,
                            size_t *count)
{
    if (!graph || !count || !from != !to)
        return hipErrorInvalidValue;
    size_t total = 0;
    for (const struct node *node = graph->first; node; node = node->next) {
        for (size_t i = 0; from && to && i < node->dependents.count && total + i < *count; i++) {
            from[total + i] = node->handle;
            to[total + i] = node->dependents.items[i]->handle;
        }
        total += node->dependents.count;
    }
    size_t capacity = from ? *count : 0;
    finish_list(from, &capacity, total);
    finish_list(to, count, total);
    return hipSuccess;
}

hipError_t hipGraphGetEdges(hipGraph_t graph, hipGraphNode_t *from, hipGraphNode_t *to,
                            size_t *count)
{
    return API(WITH_GRAPH_LOCK(get_edges(graph_find(graph), from, to, count)), graph, from, to,
               count);
}

static hipError_t get_dependencies(const struct node *node, hipGraphNode_t *out_nodes,
                                   size_t *count)
{
    return report_nodes(node ? &node->dependencies : NULL, out_nodes, count);
}

hipError_t hipGraphNodeGetDependencies(hipGraphNode_t node, hipGraphNode_t *nodes, size_t *count)
{
    return API(WITH_GRAPH_LOCK(get_dependencies(node_find(node), nodes, count)), node, nodes,
               count);
}

static hipError_t get_dependents(const struct node *node, hipGraphNode_t *out_nodes, size_t *count)
{
    return report_nodes(node ? &node->dependents : NULL, out_nodes, count);
}

hipError_t hipGraphNodeGetDependentNodes(hipGraphNode_t node, hipGraphNode_t *nodes, size_t *count)
{
    return API(WITH_GRAPH_LOCK(get_dependents(node_find(node), nodes, count)), node, nodes, count);
}

static hipError_t describe_in_dot(struct graph *graph, unsigned flags, struct text *out)
{
    if (!graph)
        return hipErrorInvalidValue;
    graph_write_dot(graph, flags, out);
    return out->failed ? hipErrorOutOfMemory : hipSuccess;
}

static hipError_t print_dot(hipGraph_t graph, const char *path, unsigned flags)
{
    if (!path)
        return hipErrorInvalidValue;
    struct text dot = {0};
    hipError_t error = WITH_GRAPH_LOCK(describe_in_dot(graph_find(graph), flags, &dot));
    if (error == hipSuccess && file_write(path, dot.data, dot.size) != 0)
        error = hipErrorOperatingSystem;
    text_free(&dot);
    return error;
}

hipError_t hipGraphDebugDotPrint(hipGraph_t graph, const char *path, unsigned int flags)
{
    return API(print_dot(graph, path, flags), graph, path, flags);
}

static hipError_t check_references(const void *object, unsigned count)
{
    return object && count > 0 && count <= INT_MAX ? hipSuccess : hipErrorInvalidValue;
}

static hipError_t create_object(hipUserObject_t *out_object, void *data, hipHostFn_t destructor,
                                unsigned references, unsigned flags)
{
    TRY(check_references((void *)out_object, references));
    if (!destructor || flags != hipUserObjectNoDestructorSync)
        return hipErrorInvalidValue;
    return user_object_create(data, destructor, references, out_object);
}

hipError_t hipUserObjectCreate(hipUserObject_t *object, void *ptr, hipHostFn_t destroy,
                               unsigned int references, unsigned int flags)
{
    return API(WITH_GRAPH_LOCK(create_object(object, ptr, destroy, references, flags)), object, ptr,
               destroy, references, flags);
}

static hipError_t count_object(void (*change)(hipUserObject_t, uint64_t), hipUserObject_t object,
                               unsigned count)
{
    TRY(check_references(object, count));
    change(object, count);
    return hipSuccess;
}

hipError_t hipUserObjectRetain(hipUserObject_t object, unsigned int count)
{
    return API(WITH_GRAPH_LOCK(count_object(user_object_retain, object, count)), object, count);
}

hipError_t hipUserObjectRelease(hipUserObject_t object, unsigned int count)
{
    return API(WITH_GRAPH_LOCK(count_object(user_object_release, object, count)), object, count);
}

static hipError_t retain_in_graph(struct graph *graph, hipUserObject_t object, unsigned count,
                                  unsigned flags)
{
    TRY(check_references(object, count));
    if (!graph || (flags != 0 && flags != hipGraphUserObjectMove))
        return hipErrorInvalidValue;
    TRY(user_references_adopt(&graph->user_objects, object, count));
    if (flags != hipGraphUserObjectMove)
        user_object_retain(object, count);
    return hipSuccess;
}

hipError_t hipGraphRetainUserObject(hipGraph_t graph, hipUserObject_t object, unsigned int count,
                                    unsigned int flags)
{
    return API(WITH_GRAPH_LOCK(retain_in_graph(graph_find(graph), object, count, flags)), graph,
               object, count, flags);
}

static hipError_t release_from_graph(struct graph *graph, hipUserObject_t object, unsigned count)
{
    TRY(check_references(object, count));
    if (!graph)
        return hipErrorInvalidValue;
    user_references_release(&graph->user_objects, object, count);
    return hipSuccess;
}

hipError_t hipGraphReleaseUserObject(hipGraph_t graph, hipUserObject_t object, unsigned int count)
{
    return API(WITH_GRAPH_LOCK(release_from_graph(graph_find(graph), object, count)), graph, object,
               count);
}
