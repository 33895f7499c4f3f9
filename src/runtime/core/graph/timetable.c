/* Nodes are placed in dependency order, with vector clocks. A node joins a strand whose last step
 * it depends on anyway, so until the strands run out no node waits for one that it is independent
 * of. Empty, disabled and child graph nodes take no step: they only pass clocks on. */
#include "runtime/core/graph/timetable.h"

#include "runtime/core/module/launch.h"

/* For each strand, the latest step that is known to have finished, counted from 1. */
struct clock {
    uint32_t step[MAX_STRANDS];
};

struct builder {
    struct timetable *timetable;
    struct clock strands[MAX_STRANDS]; /* as of the end of each strand */
    struct clock pageable_copies;
};

static void merge(struct clock *into, const struct clock *other)
{
    for (int strand = 0; strand < MAX_STRANDS; strand++)
        if (into->step[strand] < other->step[strand])
            into->step[strand] = other->step[strand];
}

static uint32_t last_step(const struct builder *builder, uint32_t strand)
{
    return builder->strands[strand].step[strand];
}

/* `device` is NULL for work that any device can do. */
static hipError_t choose_strand(struct builder *builder, const struct clock *needed,
                                struct device *device, uint32_t *out_strand)
{
    struct timetable *timetable = builder->timetable;
    uint32_t idlest = MAX_STRANDS;
    for (uint32_t strand = 0; strand < timetable->strand_count; strand++) {
        if (device && timetable->strand_devices[strand] != device)
            continue;
        *out_strand = strand;
        if (needed->step[strand] == last_step(builder, strand))
            return hipSuccess;
        if (idlest == MAX_STRANDS || last_step(builder, strand) < last_step(builder, idlest))
            idlest = strand;
    }
    if (idlest != MAX_STRANDS && timetable->strand_count >= PARALLEL_STRANDS) {
        *out_strand = idlest;
        return hipSuccess;
    }
    if (timetable->strand_count == MAX_STRANDS)
        return hipErrorNotSupported;
    *out_strand = timetable->strand_count++;
    timetable->strand_devices[*out_strand] = device ? device : timetable->strand_devices[0];
    return hipSuccess;
}

static hipError_t add_step(struct timetable *timetable, struct step step)
{
    return timetable->steps.count < UINT32_MAX && array_push(&timetable->steps, step)
               ? hipSuccess
               : hipErrorOutOfMemory;
}

static uint32_t event_after(struct timetable *timetable, uint32_t step_number)
{
    struct step *step = &timetable->steps.items[step_number - 1];
    if (!step->signalled)
        step->signalled = ++timetable->event_count;
    return step->signalled;
}

static hipError_t wait_for(struct builder *builder, uint32_t strand, const struct clock *needed)
{
    struct timetable *timetable = builder->timetable;
    for (uint32_t other = 0; other < timetable->strand_count; other++) {
        if (needed->step[other] <= builder->strands[strand].step[other])
            continue;
        uint32_t event = event_after(timetable, needed->step[other]);
        TRY(add_step(timetable, (struct step){.strand = strand, .awaited = event}));
    }
    merge(&builder->strands[strand], needed);
    return hipSuccess;
}

static hipError_t place_graph(struct builder *builder, struct graph *graph, struct clock *clock);

/* In both of these, `clock` goes in as what must come first and comes out as what has been done. */
static hipError_t place_node(struct builder *builder, const struct node *node, struct clock *clock)
{
    struct timetable *timetable = builder->timetable;
    struct action *action = node->action;
    if (node->child)
        return place_graph(builder, node->child, clock);
    if (action->memory) {
        /* The step does nothing, and only keeps the action alive. */
        if (!array_push(&timetable->memory_actions, action))
            return hipErrorOutOfMemory;
        TRY(add_step(timetable, (struct step){.action = action}));
        action_retain(action);
    }
    if (node->disabled || action->command_count == 0)
        return hipSuccess;

    if (node->attributes.cooperative)
        TRY(launch_check_cooperative(&action->commands[0].kernel));
    struct step step = {.action = action,
                        .flags = node->attributes.cooperative ? COMMAND_COOPERATIVE : 0};
    TRY(choose_strand(builder, clock, action->device, &step.strand));
    TRY(wait_for(builder, step.strand, clock));
    TRY(add_step(timetable, step));
    action_retain(action);
    clock->step[step.strand] = builder->strands[step.strand].step[step.strand] =
        timetable->steps.count;
    if (action->writes_pageable)
        builder->pageable_copies.step[step.strand] = timetable->steps.count;
    return hipSuccess;
}

static hipError_t place_in_order(struct builder *builder, const node_list *order,
                                 struct clock *clocks, struct clock *clock)
{
    const struct clock start = *clock;
    for (size_t place = 0; place < order->count; place++) {
        const struct node *node = order->items[place];
        clocks[place] = start;
        for (size_t i = 0; i < node->dependencies.count; i++)
            merge(&clocks[place], &clocks[node->dependencies.items[i]->index]);
        TRY(place_node(builder, node, &clocks[place]));
        merge(clock, &clocks[place]);
    }
    return hipSuccess;
}

static hipError_t place_graph(struct builder *builder, struct graph *graph, struct clock *clock)
{
    TRY(user_references_copy(&builder->timetable->user_objects, &graph->user_objects));
    node_list order;
    hipError_t error = graph_order(graph, &order);
    struct clock *clocks = calloc(order.count + 1, sizeof *clocks);
    if (error == hipSuccess)
        error = clocks ? place_in_order(builder, &order, clocks, clock) : hipErrorOutOfMemory;
    free(clocks);
    array_free(&order);
    return error;
}

static hipError_t lay_out(struct timetable *timetable, struct graph *graph)
{
    /* The first step stands for the work that the stream had before the launch. */
    struct clock clock = {{1}};
    struct builder builder = {.timetable = timetable, .strands = {clock}};
    TRY(add_step(timetable, (struct step){0}));
    TRY(place_graph(&builder, graph, &clock));
    for (uint32_t strand = 0; strand < timetable->strand_count; strand++)
        if (builder.pageable_copies.step[strand])
            timetable->awaited_by_caller[strand] =
                event_after(timetable, builder.pageable_copies.step[strand]);
    return wait_for(&builder, 0, &clock);
}

hipError_t timetable_create(struct graph *graph, struct device *device,
                            struct timetable **out_timetable)
{
    struct timetable *timetable = malloc(sizeof *timetable);
    if (!timetable)
        return hipErrorOutOfMemory;
    *timetable = (struct timetable){.references = 1, .strand_devices = {device}, .strand_count = 1};
    hipError_t error = lay_out(timetable, graph);
    if (error == hipSuccess)
        *out_timetable = timetable;
    else
        timetable_release(timetable);
    return error;
}

void timetable_release(struct timetable *timetable)
{
    if (!timetable || --timetable->references > 0)
        return;
    for (size_t i = 0; i < timetable->steps.count; i++)
        action_release(timetable->steps.items[i].action);
    array_free(&timetable->steps);
    array_free(&timetable->memory_actions);
    user_references_drop(&timetable->user_objects);
    free(timetable);
}
