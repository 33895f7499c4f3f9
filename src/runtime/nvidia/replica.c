#include "runtime/nvidia/replica.h"

#include "base/map.h"

static hipError_t put_part(const struct sink *sink, const struct section_part *part)
{
    for (size_t i = 0; i < part->command_count; i++) {
        struct command command = part->commands[i];
        command.flags |= part->flags;
        TRY(put_command(sink, &command));
    }
    return hipSuccess;
}

/* ---- Changing one ---- */

struct changer {
    void *executable;
    struct gpu_node *next, *end;
};

static hipError_t change_node(const struct sink *sink, struct operation operation)
{
    struct changer *changer = sink->target;
    if (changer->next == changer->end)
        return hipErrorGraphExecUpdateFailure;
    return gpu_node_set(changer->next++, sink->device, changer->executable, operation);
}

/* We never have the driver disable a node: in version 580 other nodes may then run out of order, or
 * after the launch has ended. A disabled part has idle kernels, or no nodes at all. */
static hipError_t change_part(struct replica *replica, struct replica_part *known,
                              const struct section_part *part)
{
    /* The driver may look at the kernel that a node had before. */
    if (replica->modules_closed != gpu_of(replica->device)->modules_closed)
        return hipErrorGraphExecUpdateFailure;
    struct gpu_node *first = replica->nodes.items + known->first_node;
    struct changer changer = {replica->executable, first, first + known->node_count};
    if (part->disabled) {
        while (changer.next < changer.end)
            TRY(gpu_node_idle(changer.next++, replica->device, replica->executable));
    } else {
        TRY(put_part(&(struct sink){change_node, replica->device, &changer}, part));
    }
    known->version = part->version;
    known->disabled = part->disabled;
    return changer.next == changer.end ? hipSuccess : hipErrorGraphExecUpdateFailure;
}

hipError_t replica_update(struct replica *replica, const struct section *section)
{
    if (replica->device != section->device || replica->parts.count != section->parts.count)
        return hipErrorGraphExecUpdateFailure;
    for (size_t i = 0; i < section->parts.count; i++) {
        const struct section_part *part = &section->parts.items[i];
        struct replica_part *known = &replica->parts.items[i];
        if (known->identity != part->identity)
            return hipErrorGraphExecUpdateFailure;
        if (known->disabled != part->disabled ||
            (!part->disabled && known->version != part->version))
            TRY(change_part(replica, known, part));
    }
    return hipSuccess;
}

/* ---- Making one ---- */

struct builder {
    struct replica *replica;
    ARRAY(void *) after; /* the nodes that the next one follows; there is room for one at least */
};

static hipError_t add_node(const struct sink *sink, struct operation operation)
{
    struct builder *builder = sink->target;
    struct replica *replica = builder->replica;
    if (!array_push(&replica->nodes, (struct gpu_node){0}))
        return hipErrorOutOfMemory;
    struct gpu_node *node = &replica->nodes.items[replica->nodes.count - 1];
    struct gpu_node_place place = {&replica->graph, builder->after.items, builder->after.count};
    TRY(gpu_node_add(node, sink->device, place, operation));
    builder->after.items[0] = node->handle;
    builder->after.count = 1;
    return hipSuccess;
}

/* Parts with no node of their own can lead to one node twice, which the driver refuses. */
static hipError_t gather_dependencies(struct builder *builder, const struct section *section,
                                      const struct section_part *part)
{
    if (!array_reserve(&builder->after, part->dependency_count + 1))
        return hipErrorOutOfMemory;
    struct map seen = {0};
    bool has_room = true;
    builder->after.count = 0;
    for (size_t i = 0; i < part->dependency_count && has_room; i++) {
        size_t place = section->dependencies.items[part->first_dependency + i];
        void *node = builder->replica->parts.items[place].end;
        if (!node || map_get(&seen, node))
            continue;
        builder->after.items[builder->after.count++] = node;
        has_room = i + 1 == part->dependency_count || map_put(&seen, node, node);
    }
    map_free(&seen);
    return has_room ? hipSuccess : hipErrorOutOfMemory;
}

static hipError_t add_part(struct builder *builder, const struct section *section,
                           const struct section_part *part)
{
    struct replica *replica = builder->replica;
    struct replica_part known = {part->identity, part->version, part->disabled,
                                 .first_node = replica->nodes.count};
    TRY(gather_dependencies(builder, section, part));
    if (!part->disabled)
        TRY(put_part(&(struct sink){add_node, replica->device, builder}, part));
    known.node_count = replica->nodes.count - known.first_node;
    if (builder->after.count > 1)
        TRY(DRIVER(cuGraphAddEmptyNode, &known.end, replica->graph, builder->after.items,
                   builder->after.count));
    else if (builder->after.count == 1)
        known.end = builder->after.items[0];
    return array_push(&replica->parts, known) ? hipSuccess : hipErrorOutOfMemory;
}

static hipError_t build(struct builder *builder, const struct section *section)
{
    struct replica *replica = builder->replica;
    TRY(event_create(replica->device, hipEventDisableTiming, &replica->done));
    TRY(DRIVER(cuGraphCreate, &replica->graph, 0));
    for (size_t i = 0; i < section->parts.count; i++)
        TRY(add_part(builder, section, &section->parts.items[i]));
    return DRIVER(cuGraphInstantiateWithFlags, &replica->executable, replica->graph, 0);
}

hipError_t replica_create(const struct section *section, struct replica **out_replica)
{
    struct replica *replica = malloc(sizeof *replica);
    if (!replica)
        return hipErrorOutOfMemory;
    *replica = (struct replica){section->device,
                                .modules_closed = gpu_of(section->device)->modules_closed};
    struct builder builder = {.replica = replica};
    hipError_t result = build(&builder, section);
    array_free(&builder.after);
    if (result == hipSuccess)
        *out_replica = replica;
    else
        replica_destroy(replica);
    return result;
}

void replica_destroy(struct replica *replica)
{
    gpu_dispose(replica->device, driver.cuGraphExecDestroy, replica->executable);
    gpu_dispose(replica->device, driver.cuGraphDestroy, replica->graph);
    for (size_t i = 0; i < replica->nodes.count; i++)
        gpu_node_free(&replica->nodes.items[i]);
    if (replica->done)
        event_release(replica->done);
    array_free(&replica->nodes);
    array_free(&replica->parts);
    free(replica);
}
