/* A plan lays a graph and its children out on lanes, each of which a launch plays on one stream.
 * Lane 0 is the stream given to the launch. A plan never changes, so launches read it with no lock.
 */
#ifndef ROSEHIP_RUNTIME_CORE_GRAPH_TIMETABLE_H
#define ROSEHIP_RUNTIME_CORE_GRAPH_TIMETABLE_H

#include "runtime/core/graph/graph.h"

enum {
    /* Independent nodes beyond this many share lanes. */
    PARALLEL_LANES = 16,
    /* The rest are for devices that have no lane yet. */
    MAX_LANES = 32,
};

/* In this order, a step waits for an event, does an action and records an event. Each is optional.
 * Events are numbered from 1. */
struct step {
    struct action *action;
    uint32_t lane;
    uint32_t awaited, signalled;
    uint32_t flags; /* added to those of the action's commands */
};

struct plan {
    size_t references;
    ARRAY(struct step) steps; /* in an order in which they can be submitted */
    struct device *lane_devices[MAX_LANES];
    uint32_t lane_count, event_count;
    uint32_t
        awaited_by_caller[MAX_LANES]; /* the event, if any, that ends a lane's pageable copies */
    ARRAY(struct action *) memory_actions; /* allocations and frees, in order; owned by the steps */
    user_references user_objects;
};

/* Takes time linear in the nodes and edges. `device` is that of lane 0. */
hipError_t plan_create(struct graph *graph, struct device *device, struct plan **out_plan);
void plan_release(struct plan *plan);

#endif
