/* Whether the threads of a block agree about its barriers.
 *
 * Each thread counts the barriers that it passes. One that comes to a barrier with too low a count
 * went around an earlier one. If it comes to none again it may simply have returned, unless it
 * joins the others in a *tail*: the last barrier, or work that follows it.
 *
 * The chip counts the waves that have come to any barrier. So it is no fault for whole waves to
 * wait on different lines, or to run a barrier apart, as long as their counts agree in the end. */
#include "compiler/cpu/check/checker.h"

#include "compiler/cpu/analysis/analysis.h"
#include "compiler/ir/build.h"
#include "compiler/ir/effects.h"

static LLVMValueRef load_count(struct checker *c)
{
    if (!c->counts_barriers)
        return const_int(c->unit, 32, -1);
    return LLVMBuildLoad2(c->builder, int_type(c->unit, 32), c->barrier_count, "");
}

/* The fences on both sides stay next to it. */
void build_after_barrier(struct checker *c, LLVMValueRef barrier)
{
    LLVMValueRef next = LLVMGetNextInstruction(barrier);
    build_before(c->unit, LLVMIsAFenceInst(next) ? LLVMGetNextInstruction(next) : next);
}

static void instrument_barrier(struct checker *c, LLVMValueRef barrier)
{
    build_after_barrier(c, barrier);
    LLVMValueRef count = load_count(c);
    bool is_unaligned = LLVMGetMetadata(barrier, metadata_kind(barrier, METADATA_UNALIGNED));
    struct check_site site = {.action = is_unaligned ? ACTION_UNALIGNED_BARRIER : ACTION_OTHER};
    build_service(c, CHECK_BARRIER, site_add(c, barrier, site), (struct operands){.taint = count});
    if (c->counts_barriers)
        LLVMBuildStore(c->builder, LLVMBuildAdd(c->builder, count, const_int(c->unit, 32, 1), ""),
                       c->barrier_count);
}

static void mark_predecessors(const struct node *node, bool *marks)
{
    if (marks[node->index])
        return;
    marks[node->index] = true;
    for (size_t i = 0; i < node->predecessors.count; i++)
        mark_predecessors(node->predecessors.items[i], marks);
}

/* A loop with a barrier is left by its own condition only: any other way out may be a return. */
static void mark_successors(const struct node *node, const bool *leads_to_barrier, bool *marks)
{
    if (marks[node->index])
        return;
    marks[node->index] = true;
    for (size_t i = 0; i < node->successors.count; i++) {
        const struct node *next = node->successors.items[i];
        bool breaks_out = node->loop && !node_is_header(node) && !subtree_holds(node->loop, next);
        if (!breaks_out || !leads_to_barrier[node->index])
            mark_successors(next, leads_to_barrier, marks);
    }
}

static LLVMValueRef first_visible_write(const struct node *node)
{
    FOR_BLOCK (instruction, node->block) {
        LLVMValueRef target = LLVMIsAMemIntrinsic(instruction) ? LLVMGetOperand(instruction, 0)
                                                               : address_of(instruction);
        if (target && !LLVMIsALoadInst(instruction) && !LLVMIsAAllocaInst(base_object(target)))
            return instruction;
    }
    return NULL;
}

/* The node's last barrier, if none can follow it. */
static LLVMValueRef final_barrier(const struct node *node, const bool *leads_to_barrier)
{
    for (size_t i = 0; i < node->successors.count; i++)
        if (leads_to_barrier[node->successors.items[i]->index])
            return NULL;
    LLVMValueRef last = NULL;
    FOR_BLOCK (instruction, node->block)
        if (is_barrier_of_all(instruction))
            last = instruction;
    return last;
}

static void instrument_tails(struct checker *c, const value_list *barriers)
{
    const struct flow *flow = &c->flow;
    bool *before = ALLOCATE(bool, flow->count), *after = ALLOCATE(bool, flow->count);
    for (size_t i = 0; i < barriers->count; i++)
        mark_predecessors(flow_node(flow, LLVMGetInstructionParent(barriers->items[i])), before);
    for (size_t i = 0; i < barriers->count; i++)
        mark_successors(flow_node(flow, LLVMGetInstructionParent(barriers->items[i])), before,
                        after);
    for (unsigned i = 0, tails = 0; i < flow->count && tails < CHECK_MOST_TAILS; i++) {
        LLVMValueRef tail = NULL;
        if (before[i])
            tail = final_barrier(flow->nodes[i], before);
        else if (after[i])
            tail = first_visible_write(flow->nodes[i]);
        if (!tail)
            continue;
        if (is_barrier(tail))
            build_after_barrier(c, tail);
        else
            build_before(c->unit, tail);
        build_service(
            c, CHECK_TAIL, site_add(c, tail, (struct check_site){.action = ACTION_OTHER}),
            (struct operands){.value = const_int(c->unit, 64, tails++), .taint = load_count(c)});
    }
    free(before);
    free(after);
}

void instrument_barriers(struct checker *c)
{
    value_list barriers = {0};
    FOR_INSTRUCTIONS (instruction, c->function)
        if (is_barrier_of_all(instruction))
            PUSH(&barriers, instruction);
    if (barriers.count && c->counts_barriers) {
        build_before(c->unit, first_instruction(c->function));
        c->barrier_count = LLVMBuildAlloca(c->builder, int_type(c->unit, 32), "barriers");
        build_after(c, c->barrier_count);
        LLVMBuildStore(c->builder, const_int(c->unit, 32, 0), c->barrier_count);
        instrument_tails(c, &barriers);
    }
    for (size_t i = 0; i < barriers.count; i++)
        instrument_barrier(c, barriers.items[i]);
    array_free(&barriers);
}
