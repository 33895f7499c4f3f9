/* A timetable lays a graph and its children out on strands, each of which a launch plays on one
 * stream. Strand 0 is the stream given to the launch. A timetable does not change while a launch
 * holds it, so launches read it with no lock. */
#ifndef ROSEHIP_RUNTIME_CORE_GRAPH_TIMETABLE_H
#define ROSEHIP_RUNTIME_CORE_GRAPH_TIMETABLE_H

#include "runtime/core/graph/sections.h"

enum {
    /* Independent nodes beyond this many share strands. */
    PARALLEL_STRANDS = 16,
    /* The rest are for devices that have no strand yet. */
    MAX_STRANDS = 32,
};

/* In this order, a step waits for an event, does an action or a section and records an event.
 * Each is optional. Events and sections are numbered from 1. */
struct step {
    struct action *action;
    uint32_t section;
    uint32_t strand;
    uint32_t awaited, signalled;
    uint32_t flags; /* added to those of the action's commands */
};

struct timetable {
    size_t references;
    ARRAY(struct step) steps; /* in an order in which they can be submitted */
    ARRAY(struct section) sections;
    struct device *strand_devices[MAX_STRANDS];
    uint32_t strand_count, event_count;
    /* By strand: the event, if any, that ends its pageable copies. */
    uint32_t awaited_by_caller[MAX_STRANDS];
    ARRAY(struct action *) memory_actions; /* allocations and frees, in order; owned by the steps */
    user_references user_objects;
};

/* Takes time linear in the nodes and edges. `device` is that of strand 0. */
hipError_t timetable_create(struct graph *graph, struct device *device,
                            struct timetable **out_timetable);
/* Takes in a change to one of its nodes, unless that needs a new timetable. */
bool timetable_refresh(struct timetable *timetable, const struct node *node);
void timetable_release(struct timetable *timetable);

#endif
