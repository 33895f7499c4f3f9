/* Graphs as programs build them: nodes, edges and clones.
 *
 * One lock guards every graph, executable graph, capture, user object and graph allocation, and the
 * functions of those modules need it unless they say otherwise. It is never held while work is
 * submitted or a program's function runs. */
#ifndef ROSEHIP_RUNTIME_CORE_GRAPH_GRAPH_H
#define ROSEHIP_RUNTIME_CORE_GRAPH_GRAPH_H

#include "base/map.h"
#include "runtime/core/graph/action.h"
#include "runtime/core/graph/user_object.h"

void graph_lock(void);
/* Also runs the destructors of the user objects that died meanwhile. */
void graph_unlock(void);

#define WITH_GRAPH_LOCK(call)                                                                      \
    __extension__({                                                                                \
        graph_lock();                                                                              \
        hipError_t locked_result = (call);                                                         \
        graph_unlock();                                                                            \
        locked_result;                                                                             \
    })

typedef ARRAY(struct node *) node_list;

struct kernel_attributes {
    hipAccessPolicyWindow window;
    int cooperative, priority;
};

struct node {
    struct graph *graph;
    struct action *action;
    struct graph *child; /* owned, in a child graph node */
    node_list dependencies, dependents;
    struct node *previous, *next; /* in order of creation */
    hipGraphNode_t handle;        /* NULL inside an executable graph */
    const void *identity;         /* shared with the node's clones */
    struct kernel_attributes attributes;
    struct argument_view *view; /* what hipGraphKernelNodeGetParams last lent out */
    bool disabled;
    /* In an executable graph: the section that it was last put in, counted from 1, its place
     * there, and how often its work has changed. */
    uint32_t section;
    size_t part;
    uint64_t version;
    size_t index;  /* scratch, for the walk in progress */
    uint64_t mark; /* scratch: see graph_new_mark */
};

struct graph {
    hipGraph_t handle; /* NULL inside an executable graph */
    struct node *first, *last;
    size_t node_count, memory_node_count;
    struct map clones; /* the nodes that cloning made, by identity */
    user_references user_objects;
    bool is_child;
    hipGraphExec_t latest_exec;
};

/* What its attributes add to the flags of its commands. */
static inline uint32_t node_flags(const struct node *node)
{
    return node->attributes.cooperative ? COMMAND_COOPERATIVE : 0;
}

/* Fails if it is to run cooperatively, and its grid is too large for that. */
hipError_t node_check_residency(const struct node *node);

/* NULL if the handle is null, stale or foreign. */
struct graph *graph_find(hipGraph_t handle);
struct node *node_find(hipGraphNode_t handle);

/* A value that no node's `mark` has yet, to tell the nodes seen from the rest. */
uint64_t graph_new_mark(void);

hipError_t graph_create(struct graph **out_graph);
void graph_destroy(struct graph *graph);

/* Copies a graph and its children. With `by_handle` the copy is for an executable graph: it has no
 * handles, and the map leads from each original's handle to its copy. */
hipError_t graph_clone(struct graph *graph, struct map *by_handle, struct graph **out_clone);

/* The node takes its own reference to the action. A failure changes nothing. */
hipError_t graph_add_node(struct graph *graph, struct action *action,
                          const hipGraphNode_t *dependencies, size_t count, struct node **out_node);
/* Gives the node another action of its type and, if that is a child graph, a copy of the child. */
hipError_t node_set_action(struct node *node, struct action *action);
void node_destroy(struct node *node);

/* Each changes all of the edges or none. */
hipError_t graph_add_edges(struct graph *graph, const hipGraphNode_t *from,
                           const hipGraphNode_t *to, size_t count);
hipError_t graph_remove_edges(struct graph *graph, const hipGraphNode_t *from,
                              const hipGraphNode_t *to, size_t count);

/* Lists the nodes breadth first, each after its dependencies, and sets each node's index to its
 * place. A cycle gives hipErrorInvalidValue. The caller frees the list, whatever the result. */
hipError_t graph_order(struct graph *graph, node_list *out_order);

/* Describes the graph in Graphviz's language. `flags` are hipGraphDebugDotFlags. */
struct text;
void graph_write_dot(struct graph *graph, unsigned flags, struct text *out);

#endif
