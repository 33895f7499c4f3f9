/* Nodes are placed in dependency order, with vector clocks. A node joins a strand whose last step
 * it depends on anyway, so until the strands run out no node waits for one that it is independent
 * of. Empty, disabled and child graph nodes take no step: they only pass clocks on. All the
 * nodes of a section take one step. */
#include "runtime/core/graph/timetable.h"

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

/* In all of these, `clock` goes in as what must come first and comes out as what has been done. */
static hipError_t place_step(struct builder *builder, struct step step, struct device *device,
                             struct clock *clock)
{
    struct timetable *timetable = builder->timetable;
    TRY(choose_strand(builder, clock, device, &step.strand));
    TRY(wait_for(builder, step.strand, clock));
    TRY(add_step(timetable, step));
    clock->step[step.strand] = builder->strands[step.strand].step[step.strand] =
        timetable->steps.count;
    if (step.action && step.action->writes_pageable)
        builder->pageable_copies.step[step.strand] = timetable->steps.count;
    return hipSuccess;
}

static hipError_t place_node(struct builder *builder, const struct node *node, struct clock *clock)
{
    struct action *action = node->action;
    if (node->child)
        return place_graph(builder, node->child, clock);
    if (node->disabled || action->command_count == 0)
        return hipSuccess;
    TRY(node_check_residency(node));
    struct step step = {.action = action, .flags = node_flags(node)};
    TRY(place_step(builder, step, action->device, clock));
    action_retain(action);
    return hipSuccess;
}

static hipError_t place_section(struct builder *builder, const node_list *nodes,
                                struct clock *clock)
{
    struct timetable *timetable = builder->timetable;
    struct device *device = timetable->strand_devices[0];
    if (!array_push(&timetable->sections, (struct section){.device = device}))
        return hipErrorOutOfMemory;
    uint32_t number = timetable->sections.count;
    TRY(section_fill(&timetable->sections.items[number - 1], number, nodes,
                     &timetable->user_objects));
    return place_step(builder, (struct step){.section = number}, device, clock);
}

/* The step does nothing, and only keeps the action alive. */
static hipError_t list_memory(struct timetable *timetable, struct action *action)
{
    if (!array_push(&timetable->memory_actions, action))
        return hipErrorOutOfMemory;
    TRY(add_step(timetable, (struct step){.action = action}));
    action_retain(action);
    return hipSuccess;
}

/* `clocks` are zeroed, so one that counts the first step is that of a node already placed. `search`
 * is NULL if the back end has no sections. */
static hipError_t place_in_order(struct builder *builder, const node_list *order,
                                 struct section_search *search, struct clock *clocks,
                                 struct clock *clock)
{
    const struct clock start = *clock;
    for (size_t place = 0; place < order->count; place++) {
        struct node *node = order->items[place];
        if (node->action->memory)
            TRY(list_memory(builder->timetable, node->action));
        if (search && clocks[place].step[0])
            continue;
        clocks[place] = start;
        for (size_t i = 0; i < node->dependencies.count; i++)
            merge(&clocks[place], &clocks[node->dependencies.items[i]->index]);
        const node_list *members = search ? section_search_from(search, node) : NULL;
        TRY(members ? place_section(builder, members, &clocks[place])
                    : place_node(builder, node, &clocks[place]));
        for (size_t i = 1; members && i < members->count; i++)
            clocks[members->items[i]->index] = clocks[place];
        merge(clock, &clocks[place]);
    }
    return hipSuccess;
}

static hipError_t place_nodes(struct builder *builder, const node_list *order, struct clock *clock)
{
    struct clock *clocks = calloc(order->count + 1, sizeof *clocks);
    struct section_search *search =
        backend->sections ? section_search_begin(order, builder->timetable->strand_devices[0])
                          : NULL;
    hipError_t error = clocks && (search || !backend->sections)
                           ? place_in_order(builder, order, search, clocks, clock)
                           : hipErrorOutOfMemory;
    section_search_end(search);
    free(clocks);
    return error;
}

static hipError_t place_graph(struct builder *builder, struct graph *graph, struct clock *clock)
{
    TRY(user_references_copy(&builder->timetable->user_objects, &graph->user_objects));
    node_list order;
    hipError_t error = graph_order(graph, &order);
    if (error == hipSuccess)
        error = place_nodes(builder, &order, clock);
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

bool timetable_refresh(struct timetable *timetable, const struct node *node)
{
    return timetable->references == 1 && node->section &&
           node->section <= timetable->sections.count &&
           section_refresh(&timetable->sections.items[node->section - 1], node);
}

void timetable_release(struct timetable *timetable)
{
    if (!timetable || --timetable->references > 0)
        return;
    for (size_t i = 0; i < timetable->steps.count; i++)
        action_release(timetable->steps.items[i].action);
    array_free(&timetable->steps);
    for (size_t i = 0; i < timetable->sections.count; i++)
        section_free(&timetable->sections.items[i]);
    array_free(&timetable->sections);
    array_free(&timetable->memory_actions);
    user_references_drop(&timetable->user_objects);
    free(timetable);
}
