/* __syncthreads promises that a warp comes to one instruction together. Where it stands in both
 * arms of a branch, the card takes each arm's lanes for the whole warp, and lets them through too
 * soon. The barrier without that promise waits for all the lanes, as the CPU's does. */
#include "compiler/nvptx/passes.h"

#include "abi/primitives.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/primitive.h"

static bool is_named_barrier(LLVMValueRef instruction)
{
    return calls_primitive(instruction, PRIMITIVE_NAMED_BARRIER);
}

static bool has_barriers_in_two_blocks(LLVMValueRef function)
{
    LLVMBasicBlockRef block = NULL;
    FOR_INSTRUCTIONS (instruction, function) {
        if (!is_named_barrier(instruction))
            continue;
        if (block && block != LLVMGetInstructionParent(instruction))
            return true;
        block = LLVMGetInstructionParent(instruction);
    }
    return false;
}

/* Whether the branch's successor starts an arm of its own, which has a barrier for all threads. */
static bool arm_has_barrier(const struct flow *flow, const struct node *branch, size_t successor)
{
    const struct node *arm = branch->successors.items[successor];
    for (unsigned i = arm->index; arm->parent == branch && i < arm->end; i++)
        FOR_BLOCK (call, flow->nodes[i]->block)
            if (is_named_barrier(call) && barrier_flags(call) & BARRIER_OF_ALL)
                return true;
    return false;
}

static bool has_barrier_in_both_arms(struct unit *unit, LLVMValueRef function)
{
    struct flow flow;
    struct map varying;
    build_plain_flow(unit, function, &flow);
    find_agreement(&flow, function, &varying);
    bool has = false;
    for (unsigned i = 0; !has && i < flow.count; i++) {
        const struct node *node = flow.nodes[i];
        has = node->successors.count == 2 &&
              map_get(&varying, LLVMGetBasicBlockTerminator(node->block)) &&
              arm_has_barrier(&flow, node, 0) && arm_has_barrier(&flow, node, 1);
    }
    map_free(&varying);
    return has;
}

void nvptx_unalign_barriers(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module) {
        if (!has_barriers_in_two_blocks(function) || !has_barrier_in_both_arms(unit, function))
            continue;
        FOR_INSTRUCTIONS (call, function)
            if (is_named_barrier(call) && barrier_flags(call) & BARRIER_OF_ALL)
                LLVMSetOperand(call, NAMED_FLAGS,
                               const_int(unit, 32, barrier_flags(call) & ~BARRIER_ALIGNED));
    }
}
