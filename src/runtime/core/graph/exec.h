/* An executable graph: a private copy of a graph, with a timetable and streams to launch it. */
#ifndef ROSEHIP_RUNTIME_CORE_GRAPH_EXEC_H
#define ROSEHIP_RUNTIME_CORE_GRAPH_EXEC_H

#include "runtime/core/graph/graph.h"

struct exec {
    hipGraphExec_t handle;
    unsigned long long flags;
    struct graph *graph;
    struct map nodes;            /* by the handle of the node that each was copied from */
    struct timetable *timetable; /* may be NULL after a change, until the next launch */
    struct strands *idle_strands;
};

/* NULL if the handle is null, stale or foreign. */
struct exec *exec_find(hipGraphExec_t handle);
/* The copy of a node of the graph that `exec`, which may be NULL, was made from. */
struct node *exec_find_node(const struct exec *exec, hipGraphNode_t original);

hipError_t exec_create(struct graph *graph, unsigned long long flags, struct exec **out_exec);
/* Launches in flight go on. */
void exec_destroy(struct exec *exec);

/* These change `node`, which is one of exec->nodes, for later launches. A failure changes nothing.
 */
hipError_t exec_set_action(struct exec *exec, struct node *node, struct action *action);
void exec_set_enabled(struct exec *exec, struct node *node, bool enabled);

/* Takes every action from `graph`, if that has the same shape. Otherwise it changes nothing, and
 * `out_culprit` is the node of `graph` that differs, if there is one. */
hipGraphExecUpdateResult exec_update(struct exec *exec, struct graph *graph,
                                     hipGraphNode_t *out_culprit);

/* The next launch makes another. */
void exec_forget_timetable(struct exec *exec);

/* Call these two without the graph lock. The first does ahead of time what it can of a launch in
 * `stream`. With NULL that is any stream of the current device, and none is given work. */
hipError_t exec_upload(hipGraphExec_t handle, struct stream *stream);
hipError_t exec_launch(hipGraphExec_t handle, struct stream *stream);

#endif
