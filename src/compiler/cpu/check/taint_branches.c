/* A branch on a tainted value need not be a use. If its arms do nothing but compute, as those of
 * max() do, it is a select by another name, and the values that it chooses take on its taint. And
 * the first half of `a && b` decides nothing if the second is false. */
#include "compiler/cpu/check/taint.h"

#include "compiler/cpu/check/locals.h"
#include "compiler/ir/build.h"
#include "compiler/ir/effects.h"

#include <llvm-c/DebugInfo.h>

enum { MOST_ARM_NODES = 32, MOST_SPECULATED = 12 };

struct branch {
    bool is_known;
    const struct node *join;
    bool is_in_arm;                /* of a branch with a join */
    LLVMValueRef condition, entry; /* taints, once they are built */
};

static struct branch *branch_at(struct checker *c, const struct node *node)
{
    if (!map_get(&c->branches, node))
        MAP_PUT(&c->branches, node, ALLOCATE(struct branch, 1));
    return map_get(&c->branches, node);
}

static bool only_computes(const struct checker *c, LLVMValueRef instruction)
{
    LLVMValueRef callee = callee_of(instruction);
    if (LLVMIsAStoreInst(instruction))
        return LLVMIsAAllocaInst(base_object(address_of(instruction))) ||
               map_get(&c->taint_arrays, base_object(address_of(instruction)));
    if (LLVMIsATerminatorInst(instruction))
        return LLVMIsABranchInst(instruction);
    return is_pure(instruction) || LLVMIsAPHINode(instruction) || is_mark(instruction) ||
           (LLVMIsALoadInst(instruction) && !observes_wave(instruction)) ||
           calls(instruction, "llvm.lifetime") || (callee && is_arithmetic(callee));
}

/* Goes through the nodes in their order, until all paths from `start` have come to one. */
static const struct node *find_join(struct checker *c, const struct node *start)
{
    const struct node *arms[MOST_ARM_NODES + 2] = {start};
    unsigned done = 0, count = 1;
    do {
        const struct node *node = arms[done++];
        FOR_BLOCK (instruction, node->block)
            if (node != start && (node_is_header(node) || !only_computes(c, instruction)))
                return NULL;
        for (size_t s = 0; s < node->successors.count; s++) {
            const struct node *next = node->successors.items[s];
            unsigned at = done;
            while (at < count && arms[at]->index < next->index)
                at++;
            if (next->index <= node->index || count > MOST_ARM_NODES)
                return NULL;
            if (at < count && arms[at] == next)
                continue;
            for (unsigned i = count++; i > at; i--)
                arms[i] = arms[i - 1];
            arms[at] = next;
        }
    } while (done + 1 < count);
    for (unsigned i = 1; i < done; i++)
        branch_at(c, arms[i])->is_in_arm = true;
    return arms[done];
}

const struct node *branch_join(struct checker *c, const struct node *node)
{
    struct branch *branch = branch_at(c, node);
    if (!branch->is_known && node->successors.count == 2)
        branch->join = find_join(c, node);
    branch->is_known = true;
    return branch->join;
}

/* ---- a && b ---- */

static bool can_speculate(const struct node *node)
{
    unsigned count = 0;
    FOR_BLOCK (instruction, node->block)
        if (!is_pure(instruction) || is_division(instruction) || LLVMIsAAllocaInst(instruction) ||
            ++count > MOST_SPECULATED)
            return false;
    return node->predecessors.count == 1;
}

static void speculate(struct checker *c, const struct node *node, LLVMValueRef branch)
{
    for (LLVMValueRef moved;
         !LLVMIsATerminatorInst(moved = LLVMGetFirstInstruction(node->block));) {
        LLVMPositionBuilderBefore(c->builder, branch);
        LLVMSetCurrentDebugLocation2(c->builder, LLVMInstructionGetDebugLoc(moved));
        LLVMInstructionRemoveFromParent(moved);
        LLVMInsertIntoBuilder(c->builder, moved);
        taint_instruction(c, moved);
    }
    build_before(c->unit, branch);
}

static LLVMValueRef is_soundly(struct checker *c, LLVMValueRef truth, LLVMValueRef wanted)
{
    LLVMValueRef frozen = LLVMBuildFreeze(c->builder, truth, "");
    return LLVMBuildAnd(c->builder, LLVMBuildICmp(c->builder, LLVMIntEQ, frozen, wanted, ""),
                        LLVMBuildIsNull(c->builder, taint_when_used(c, truth), ""), "");
}

/* Builds whether going from `from` through `detour` comes to the same as going straight to `goal`.
 * Returns NULL if that cannot be told. */
static LLVMValueRef build_is_detour(struct checker *c, const struct node *from,
                                    const struct node *detour, const struct node *goal)
{
    size_t way = 0, ways = detour->successors.count;
    while (way < ways && detour->successors.items[way] != goal)
        way++;
    if (way == ways || !can_speculate(detour))
        return NULL;
    speculate(c, detour, LLVMGetBasicBlockTerminator(from->block));
    LLVMValueRef same = const_int(c->unit, 1, 1);
    if (ways == 2) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(detour->block);
        same = is_soundly(c, LLVMGetCondition(branch),
                          const_int(c->unit, 1, LLVMGetSuccessor(branch, 0) == goal->block));
        LLVMValueRef later = build_is_detour(c, from, detour->successors.items[!way], goal);
        same = later ? LLVMBuildOr(c->builder, same, later, "") : same;
    }
    FOR_PHIS (phi, goal->block) {
        LLVMValueRef straight = incoming_value(phi, from->block);
        LLVMValueRef other = incoming_value(phi, detour->block);
        if (straight == other)
            continue;
        if (!LLVMIsAConstantInt(straight))
            return NULL;
        same = LLVMBuildAnd(c->builder, same, is_soundly(c, other, straight), "");
    }
    return same;
}

LLVMValueRef taint_of_condition(struct checker *c, const struct node *node)
{
    LLVMValueRef taint =
        taint_when_used(c, LLVMGetCondition(LLVMGetBasicBlockTerminator(node->block)));
    for (size_t s = 0; s < 2 && node->successors.count == 2 && !LLVMIsNull(taint); s++) {
        LLVMValueRef is_idle =
            build_is_detour(c, node, node->successors.items[s], node->successors.items[!s]);
        if (is_idle)
            taint = taint_unless(c, is_idle, taint);
    }
    if (branch_join(c, node))
        branch_at(c, node)->condition = taint;
    return taint;
}

/* ---- The choices that lead somewhere ---- */

static LLVMValueRef merge_entries(struct checker *c, const struct node *node)
{
    unsigned count = (unsigned)node->predecessors.count;
    LLVMValueRef taints[count];
    LLVMBasicBlockRef blocks[count];
    bool agree = true;
    for (unsigned i = 0; i < count; i++) {
        blocks[i] = node->predecessors.items[i]->block;
        taints[i] = taint_of_exit(c, blocks[i]);
        agree &= taints[i] == taints[0];
    }
    if (agree)
        return taints[0];
    build_before(c->unit, LLVMGetFirstInstruction(node->block));
    LLVMValueRef phi = LLVMBuildPhi(c->builder, LLVMTypeOf(taints[0]), "");
    LLVMAddIncoming(phi, taints, blocks, count);
    return phi;
}

LLVMValueRef taint_of_entry(struct checker *c, LLVMBasicBlockRef block)
{
    const struct node *node = flow_node(&c->flow, block);
    struct branch *branch = branch_at(c, node);
    if (!branch->is_in_arm)
        return const_int(c->unit, 32, 0);
    /* Where its arms meet, a choice has been made. */
    if (!branch->entry)
        branch->entry = branch_join(c, node->dominator) == node
                            ? taint_of_entry(c, node->dominator->block)
                            : merge_entries(c, node);
    return branch->entry;
}

LLVMValueRef taint_of_exit(struct checker *c, LLVMBasicBlockRef block)
{
    LLVMValueRef entry = taint_of_entry(c, block);
    LLVMValueRef condition = branch_at(c, flow_node(&c->flow, block))->condition;
    build_before(c->unit, LLVMGetBasicBlockTerminator(block));
    return condition ? taint_mix(c, entry, condition) : entry;
}
