/* A section is flat: the nodes of a child graph lie between two empty parts. */
#include "runtime/core/graph/sections.h"

#define NO_PART SIZE_MAX

struct filler {
    struct section *section;
    uint32_t number;
    user_references *user_objects;
};

/* A library's call cannot be changed in place. One that has changed is likely to do so again, and
 * replaying it is cheaper than making its section anew each time. */
bool node_suits_section(const struct node *node, const struct device *device)
{
    if (action_native_call(node->action) && (node->version || node->disabled))
        return false;
    return action_suits_section(node->action, device);
}

static void take_work(struct section_part *part, const struct node *node)
{
    part->version = node->version;
    part->commands = node->action->commands;
    part->command_count = node->action->command_count;
    part->flags = node_flags(node);
    part->disabled = node->disabled;
    action_replace(&part->action, node->action);
}

static hipError_t add_part(const struct filler *filler, struct node *node)
{
    struct section *section = filler->section;
    struct section_part part = {node, .first_dependency = section->dependencies.count};
    if (!array_push(&section->parts, part))
        return hipErrorOutOfMemory;
    node->section = filler->number;
    node->part = section->parts.count - 1;
    take_work(&section->parts.items[node->part], node);
    return node_check_residency(node);
}

/* Makes the latest part depend on another. */
static hipError_t follow(struct section *section, size_t part)
{
    if (!array_push(&section->dependencies, part))
        return hipErrorOutOfMemory;
    section->parts.items[section->parts.count - 1].dependency_count++;
    return hipSuccess;
}

static hipError_t add_nodes(const struct filler *filler, const node_list *nodes, size_t start);

/* The node's part is the one before its child, and becomes the one after it. */
static hipError_t add_child_in_order(const struct filler *filler, struct node *node,
                                     const node_list *order)
{
    size_t start = node->part;
    TRY(user_references_copy(filler->user_objects, &node->child->user_objects));
    TRY(add_nodes(filler, order, start));
    TRY(add_part(filler, node));
    for (size_t i = 0; i < order->count; i++)
        if (order->items[i]->dependents.count == 0)
            TRY(follow(filler->section, order->items[i]->part));
    return order->count ? hipSuccess : follow(filler->section, start);
}

static hipError_t add_child(const struct filler *filler, struct node *node)
{
    node_list order;
    hipError_t error = graph_order(node->child, &order);
    if (error == hipSuccess)
        error = add_child_in_order(filler, node, &order);
    array_free(&order);
    return error;
}

/* Roots depend on the part `start`. What the first node depends on is outside the section. */
static hipError_t add_nodes(const struct filler *filler, const node_list *nodes, size_t start)
{
    for (size_t i = 0; i < nodes->count; i++) {
        struct node *node = nodes->items[i];
        TRY(add_part(filler, node));
        for (size_t j = 0; i > 0 && j < node->dependencies.count; j++)
            TRY(follow(filler->section, node->dependencies.items[j]->part));
        if (node->dependencies.count == 0 && start != NO_PART)
            TRY(follow(filler->section, start));
        if (node->child)
            TRY(add_child(filler, node));
    }
    return hipSuccess;
}

hipError_t section_fill(struct section *section, uint32_t number, const node_list *nodes,
                        user_references *user_objects)
{
    return add_nodes(&(struct filler){section, number, user_objects}, nodes, NO_PART);
}

void section_free(struct section *section)
{
    for (size_t i = 0; i < section->parts.count; i++)
        action_release(section->parts.items[i].action);
    array_free(&section->parts);
    array_free(&section->dependencies);
}

/* A new timetable must list the memory of a node, and see that a cooperative grid fits. */
bool section_refresh(struct section *section, const struct node *node)
{
    if (node->part >= section->parts.count || section->parts.items[node->part].identity != node ||
        node->action->memory || node->attributes.cooperative ||
        !node_suits_section(node, section->device))
        return false;
    take_work(&section->parts.items[node->part], node);
    return true;
}

static bool prepare(const struct section *section, void **native, struct stream *stream)
{
    for (size_t i = 0; i < section->parts.count; i++)
        if (action_check(section->parts.items[i].action) != hipSuccess)
            return false;
    return backend->sections->prepare(native, section, stream) == hipSuccess;
}

void section_upload(const struct section *section, void **native, struct stream *stream)
{
    if (prepare(section, native, stream) && stream)
        (void)backend->sections->upload(*native, stream);
}

/* This runs what comes before a command that cannot run, and gives that command's own error. */
static hipError_t submit_one_by_one(const struct section *section, struct stream *stream)
{
    for (size_t i = 0; i < section->parts.count; i++) {
        const struct section_part *part = &section->parts.items[i];
        if (!part->disabled)
            TRY(action_submit(part->action, part->flags, stream));
    }
    return hipSuccess;
}

hipError_t section_submit(const struct section *section, void **native, struct stream *stream)
{
    if (!prepare(section, native, stream))
        return submit_one_by_one(section, stream);
    TRY(backend->sections->launch(*native, stream));
    for (size_t i = 0; i < section->parts.count; i++) {
        const struct section_part *part = &section->parts.items[i];
        for (size_t j = 0; !part->disabled && j < part->command_count; j++)
            stream_note_submitted(stream, &part->commands[j]);
    }
    return hipSuccess;
}
