/* A zone starts with a branch that parts lanes, and takes in each node from which a lane could
 * still help one that waits. It then grows until it has one way in. A barrier that a whole warp
 * comes to together ends it, so a kernel that has such barriers seldom needs coroutines for a zone.
 */
#include "compiler/cpu/warps/zones.h"

#include "compiler/ir/build.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/waits.h"

struct draft {
    const struct node *entry;
    bool *holds; /* by node */
    LLVMValueRef branch;
};

void add_to_zone(struct zone *zone, LLVMBasicBlockRef block)
{
    PUSH(&zone->blocks, block);
    MAP_PUT(&zone->members, block, block);
}

static LLVMValueRef past_fence(LLVMValueRef call, LLVMValueRef neighbour)
{
    bool has_fences = is_barrier(call) || calls_primitive(call, PRIMITIVE_WARP_SYNC);
    return has_fences && neighbour && LLVMIsAFenceInst(neighbour) && is_block_scoped(neighbour)
               ? neighbour
               : call;
}

LLVMValueRef start_of_stop(LLVMValueRef call)
{
    return past_fence(call, LLVMGetPreviousInstruction(call));
}

LLVMValueRef end_of_stop(LLVMValueRef call)
{
    return past_fence(call, LLVMGetNextInstruction(call));
}

static void split_at_barriers(struct unit *unit, LLVMValueRef function)
{
    value_list barriers = {0};
    FOR_INSTRUCTIONS (instruction, function)
        if (is_barrier(instruction))
            PUSH(&barriers, instruction);
    for (size_t i = 0; i < barriers.count; i++) {
        split_block_before(unit, start_of_stop(barriers.items[i]));
        LLVMBuildBr(unit->builder, LLVMGetInstructionParent(barriers.items[i]));
    }
    array_free(&barriers);
}

/* The nodes at whose start a lane could yet help another. */
static bool *find_helpers(const struct flow *flow, const struct parting *parting)
{
    bool *helps = ALLOCATE(bool, flow->count), *ends = ALLOCATE(bool, flow->count);
    for (unsigned i = 0; i < flow->count; i++) {
        const struct node *node = flow->nodes[i];
        helps[i] = parting->in_spin && node_is_header(node) && loop_may_spin(flow, node);
        FOR_BLOCK (instruction, node->block) {
            ends[i] |= is_barrier(instruction) && !parting->at_barrier;
            bool has_effects = may_signal(instruction) || has_effect(instruction, EFFECT_TRAP);
            helps[i] |= !ends[i] && (kind_of(instruction) != NO_KIND ||
                                     (has_effects && (parting->in_spin || parting->at_barrier)));
        }
    }
    spread_backwards(flow, helps, ends);
    return helps;
}

static void grow(const struct flow *flow, const bool *helps, struct draft *draft)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (unsigned i = 0; i < flow->count; i++) {
            const struct node *node = flow->nodes[i];
            for (size_t s = 0; s < node->successors.count; s++) {
                unsigned next = node->successors.items[s]->index;
                if ((draft->holds[i] || node == draft->entry) && helps[next] && !draft->holds[next])
                    changed = draft->holds[next] = true;
            }
        }
        for (unsigned i = 0; i < flow->count; i++) {
            while (draft->holds[i] && (draft->holds[draft->entry->index] ||
                                       !node_dominates(draft->entry, flow->nodes[i]))) {
                draft->entry = draft->entry->dominator;
                changed = true;
            }
        }
        for (unsigned i = flow->count; i-- > 0;) {
            const struct node *node = flow->nodes[i];
            for (size_t p = 0; draft->holds[i] && p < node->predecessors.count; p++) {
                const struct node *from = node->predecessors.items[p];
                if (from != draft->entry && !draft->holds[from->index])
                    changed = draft->holds[from->index] = true;
            }
        }
    }
}

/* Returns whether they overlap, and `draft` has taken in the other's nodes. */
static bool absorb(const struct flow *flow, struct draft *draft, const struct draft *other)
{
    bool overlap = draft->holds[other->entry->index] || other->holds[draft->entry->index];
    for (unsigned i = 0; i < flow->count; i++)
        overlap |= draft->holds[i] && other->holds[i];
    for (unsigned i = 0; overlap && i < flow->count; i++)
        draft->holds[i] |= other->holds[i];
    return overlap;
}

/* Instructions of a whole warp, which the importer has spelt with AMD's. */
static bool needs_whole_warp(LLVMValueRef instruction)
{
    return calls_primitive(instruction, PRIMITIVE_MATRIX) ||
           calls_primitive(instruction, PRIMITIVE_PULL);
}

static void add_calls(struct unit *unit, struct zone *zone, LLVMBasicBlockRef block)
{
    bool is_whole = false;
    FOR_BLOCK (instruction, block) {
        if (needs_whole_warp(instruction) && !is_whole) {
            build_before(unit, instruction);
            LLVMValueRef sync = build_call(unit, primitive_name(PRIMITIVE_WARP_SYNC),
                                           void_type(unit), VALUES(const_int(unit, 32, -1)));
            PUSH(&zone->calls, sync);
            is_whole = true;
        } else if (kind_of(instruction) != NO_KIND) {
            PUSH(&zone->calls, instruction);
            is_whole = false;
        }
    }
}

static void add_loop(struct zone *zone, const struct flow *flow, const struct node *header,
                     bool spins)
{
    struct zone_loop loop = {.spins = spins,
                             .polls_one_address = loop_polls_one_address(flow, header)};
    for (size_t p = 0; p < header->predecessors.count; p++) {
        const struct node *from = header->predecessors.items[p];
        *(subtree_holds(header, from) ? &loop.latch : &loop.before) = from->block;
    }
    PUSH(&zone->loops, loop);
    zone->waits |= loop_waits(flow, header) ||
                   (loop_ends_on_load(flow, header) && loop_only_watches(flow, header));
}

static struct zone settle(struct unit *unit, const struct flow *flow, const struct draft *draft)
{
    struct zone zone = {.entry = draft->entry->block, .line = user_source_line(draft->branch)};
    bool *has_stop = ALLOCATE(bool, flow->count); /* of a header: anywhere in its loop */
    for (unsigned i = 0; i < flow->count; i++) {
        size_t before = zone.calls.count;
        if (draft->holds[i]) {
            add_to_zone(&zone, flow->nodes[i]->block);
            add_calls(unit, &zone, flow->nodes[i]->block);
        }
        if (zone.calls.count > before && flow->nodes[i]->loop)
            has_stop[flow->nodes[i]->loop->index] = true;
    }
    for (unsigned i = flow->count; i-- > 0;) {
        const struct node *header = flow->nodes[i];
        if (!draft->holds[i] || !node_is_header(header))
            continue;
        bool spins = loop_may_spin(flow, header);
        if (spins || has_stop[i])
            add_loop(&zone, flow, header, spins);
        if ((spins || has_stop[i]) && header->outer)
            has_stop[header->outer->index] = true;
    }
    return zone;
}

zone_list find_zones(struct unit *unit, LLVMValueRef function, const struct parting *parting)
{
    split_at_barriers(unit, function);
    unit_run_llvm_on(unit, function, "break-crit-edges");
    struct flow flow;
    flow_build(&flow, function);
    const bool *helps = find_helpers(&flow, parting);
    ARRAY(struct draft) drafts = {0};
    for (size_t b = 0; b < parting->branches.count; b++) {
        const struct node *branch =
            flow_node(&flow, LLVMGetInstructionParent(parting->branches.items[b]));
        bool is_covered = false;
        for (size_t d = 0; d < drafts.count; d++)
            is_covered |= drafts.items[d].holds[branch->index] || drafts.items[d].entry == branch;
        if (is_covered)
            continue;
        struct draft draft = {branch, ALLOCATE(bool, flow.count), parting->branches.items[b]};
        grow(&flow, helps, &draft);
        for (size_t d = drafts.count; d-- > 0;) {
            if (!absorb(&flow, &draft, &drafts.items[d]))
                continue;
            grow(&flow, helps, &draft);
            array_swap_remove(&drafts, d);
            d = drafts.count;
        }
        PUSH(&drafts, draft);
    }
    zone_list zones = {0};
    for (size_t d = 0; d < drafts.count; d++) {
        struct zone zone = settle(unit, &flow, &drafts.items[d]);
        if (zone.calls.count || zone.loops.count)
            PUSH(&zones, zone);
    }
    array_free(&drafts);
    return zones;
}
