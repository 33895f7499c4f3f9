/* Nodes are placed in dependency order, with vector clocks. A node joins a lane whose last step it
 * depends on anyway, so until the lanes run out no node waits for one that it is independent of.
 * Empty, disabled and child graph nodes take no step: they only pass clocks on. */
#include "runtime/core/graph/timetable.h"

/* For each lane, the latest step that is known to have finished, counted from 1. */
struct clock {
    uint32_t step[MAX_LANES];
};

struct planner {
    struct plan *plan;
    struct clock lanes[MAX_LANES]; /* as of the end of each lane */
    struct clock pageable_copies;
};

static void merge(struct clock *into, const struct clock *other)
{
    for (int lane = 0; lane < MAX_LANES; lane++)
        if (into->step[lane] < other->step[lane])
            into->step[lane] = other->step[lane];
}

static uint32_t last_step(const struct planner *planner, uint32_t lane)
{
    return planner->lanes[lane].step[lane];
}

/* `device` is NULL for work that any device can do. */
static hipError_t choose_lane(struct planner *planner, const struct clock *needed,
                              struct device *device, uint32_t *out_lane)
{
    struct plan *plan = planner->plan;
    uint32_t idlest = MAX_LANES;
    for (uint32_t lane = 0; lane < plan->lane_count; lane++) {
        if (device && plan->lane_devices[lane] != device)
            continue;
        *out_lane = lane;
        if (needed->step[lane] == last_step(planner, lane))
            return hipSuccess;
        if (idlest == MAX_LANES || last_step(planner, lane) < last_step(planner, idlest))
            idlest = lane;
    }
    if (idlest != MAX_LANES && plan->lane_count >= PARALLEL_LANES) {
        *out_lane = idlest;
        return hipSuccess;
    }
    if (plan->lane_count == MAX_LANES)
        return hipErrorNotSupported;
    *out_lane = plan->lane_count++;
    plan->lane_devices[*out_lane] = device ? device : plan->lane_devices[0];
    return hipSuccess;
}

static hipError_t add_step(struct plan *plan, struct step step)
{
    return plan->steps.count < UINT32_MAX && array_push(&plan->steps, step) ? hipSuccess
                                                                            : hipErrorOutOfMemory;
}

static uint32_t event_after(struct plan *plan, uint32_t step_number)
{
    struct step *step = &plan->steps.items[step_number - 1];
    if (!step->signalled)
        step->signalled = ++plan->event_count;
    return step->signalled;
}

static hipError_t wait_for(struct planner *planner, uint32_t lane, const struct clock *needed)
{
    struct plan *plan = planner->plan;
    for (uint32_t other = 0; other < plan->lane_count; other++) {
        if (needed->step[other] <= planner->lanes[lane].step[other])
            continue;
        uint32_t event = event_after(plan, needed->step[other]);
        TRY(add_step(plan, (struct step){.lane = lane, .awaited = event}));
    }
    merge(&planner->lanes[lane], needed);
    return hipSuccess;
}

static hipError_t place_graph(struct planner *planner, struct graph *graph, struct clock *clock);

/* In both of these, `clock` goes in as what must come first and comes out as what has been done. */
static hipError_t place_node(struct planner *planner, const struct node *node, struct clock *clock)
{
    struct plan *plan = planner->plan;
    struct action *action = node->action;
    if (node->child)
        return place_graph(planner, node->child, clock);
    if (action->memory) {
        /* The step does nothing, and only keeps the action alive. */
        if (!array_push(&plan->memory_actions, action))
            return hipErrorOutOfMemory;
        TRY(add_step(plan, (struct step){.action = action}));
        action_retain(action);
    }
    if (node->disabled || action->command_count == 0)
        return hipSuccess;

    struct step step = {.action = action,
                        .flags = node->attributes.cooperative ? COMMAND_COOPERATIVE : 0};
    TRY(choose_lane(planner, clock, action->device, &step.lane));
    TRY(wait_for(planner, step.lane, clock));
    TRY(add_step(plan, step));
    action_retain(action);
    clock->step[step.lane] = planner->lanes[step.lane].step[step.lane] = plan->steps.count;
    if (action->writes_pageable)
        planner->pageable_copies.step[step.lane] = plan->steps.count;
    return hipSuccess;
}

static hipError_t place_in_order(struct planner *planner, const node_list *order,
                                 struct clock *clocks, struct clock *clock)
{
    const struct clock start = *clock;
    for (size_t place = 0; place < order->count; place++) {
        const struct node *node = order->items[place];
        clocks[place] = start;
        for (size_t i = 0; i < node->dependencies.count; i++)
            merge(&clocks[place], &clocks[node->dependencies.items[i]->index]);
        TRY(place_node(planner, node, &clocks[place]));
        merge(clock, &clocks[place]);
    }
    return hipSuccess;
}

static hipError_t place_graph(struct planner *planner, struct graph *graph, struct clock *clock)
{
    TRY(user_references_copy(&planner->plan->user_objects, &graph->user_objects));
    node_list order;
    hipError_t error = graph_order(graph, &order);
    struct clock *clocks = calloc(order.count + 1, sizeof *clocks);
    if (error == hipSuccess)
        error = clocks ? place_in_order(planner, &order, clocks, clock) : hipErrorOutOfMemory;
    free(clocks);
    array_free(&order);
    return error;
}

static hipError_t lay_out(struct plan *plan, struct graph *graph)
{
    /* The first step stands for the work that the stream had before the launch. */
    struct clock clock = {{1}};
    struct planner planner = {.plan = plan, .lanes = {clock}};
    TRY(add_step(plan, (struct step){0}));
    TRY(place_graph(&planner, graph, &clock));
    for (uint32_t lane = 0; lane < plan->lane_count; lane++)
        if (planner.pageable_copies.step[lane])
            plan->awaited_by_caller[lane] = event_after(plan, planner.pageable_copies.step[lane]);
    return wait_for(&planner, 0, &clock);
}

hipError_t plan_create(struct graph *graph, struct device *device, struct plan **out_plan)
{
    struct plan *plan = malloc(sizeof *plan);
    if (!plan)
        return hipErrorOutOfMemory;
    *plan = (struct plan){.references = 1, .lane_devices = {device}, .lane_count = 1};
    hipError_t error = lay_out(plan, graph);
    if (error == hipSuccess)
        *out_plan = plan;
    else
        plan_release(plan);
    return error;
}

void plan_release(struct plan *plan)
{
    if (!plan || --plan->references > 0)
        return;
    for (size_t i = 0; i < plan->steps.count; i++)
        action_release(plan->steps.items[i].action);
    array_free(&plan->steps);
    array_free(&plan->memory_actions);
    user_references_drop(&plan->user_objects);
    free(plan);
}
