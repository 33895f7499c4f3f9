/* Finds the branches on which the active lanes of a wave cannot part, so that lockstep costs
 * nothing there. Everything starts as uniform, and walks of the flow tree mark what is not, until
 * one marks nothing. A phi varies if an input does, or if lanes that had parted meet at it. */
#include "compiler/nvptx/passes.h"

#include "compiler/ir/effects.h"
#include "compiler/ir/inspect.h"

typedef ARRAY(const struct node *) node_list;

struct analysis {
    const struct flow *flow;
    struct agreement *nodes;
    struct map varying;
    bool (*rule)(const struct analysis *analysis, LLVMValueRef instruction); /* does it vary? */
    bool changed;
};

static bool varies(const struct analysis *analysis, LLVMValueRef value)
{
    return map_get(&analysis->varying, value) != NULL;
}

static bool any_operand_varies(const struct analysis *analysis, LLVMValueRef instruction)
{
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(instruction); i++)
        if (varies(analysis, LLVMGetOperand(instruction, i)))
            return true;
    return false;
}

static bool primitive_varies(const struct analysis *analysis, LLVMValueRef call)
{
    switch (primitive_of(call)->result) {
    case RESULT_BLOCK: return false;
    case RESULT_WAVE: return calls_primitive(call, PRIMITIVE_ACTIVE_LANES);
    case RESULT_MASK: return varies(analysis, mask_of(call));
    case RESULT_SOURCE: return varies(analysis, source_lane(call));
    case RESULT_OPERANDS: return any_operand_varies(analysis, call);
    case RESULT_CLOCK: /* NVIDIA lets the lanes drift apart */
    case RESULT_GANG:
    case RESULT_THREAD_INDEX:
    case RESULT_LANE_NUMBER:
    case RESULT_LANE:
    case RESULT_NONE: break;
    }
    return true;
}

static bool call_varies(const struct analysis *analysis, LLVMValueRef call)
{
    if (primitive_of(call))
        return primitive_varies(analysis, call);
    return !is_pure(call) || any_operand_varies(analysis, call);
}

static bool reads_constant(LLVMValueRef access)
{
    return space_of(address_of(access)) == SPACE_CONSTANT ||
           LLVMGetMetadata(access, metadata_kind(access, "invariant.load"));
}

/* Lanes that NVIDIA has let drift apart may load different values from one address. */
static bool instruction_varies(const struct analysis *analysis, LLVMValueRef instruction)
{
    if (LLVMIsACallInst(instruction))
        return call_varies(analysis, instruction);
    return LLVMIsAAllocaInst(instruction) || LLVMIsAVAArgInst(instruction) ||
           (address_of(instruction) && !reads_constant(instruction)) ||
           any_operand_varies(analysis, instruction);
}

static void mark_block(struct analysis *analysis, const struct node *node, bool meeting)
{
    FOR_BLOCK (instruction, node->block) {
        if (varies(analysis, instruction))
            continue;
        if ((meeting && LLVMIsAPHINode(instruction)) || analysis->rule(analysis, instruction)) {
            MAP_PUT(&analysis->varying, instruction, instruction);
            analysis->changed = true;
        }
    }
}

static void remove_target(node_list *targets, const struct node *node)
{
    for (size_t i = targets->count; i-- > 0;)
        if (targets->items[i] == node)
            array_swap_remove(targets, i);
}

static bool only_returns(const struct node *node)
{
    LLVMValueRef first = LLVMGetFirstInstruction(node->block);
    while (calls(first, "llvm.lifetime.end"))
        first = LLVMGetNextInstruction(first);
    if (LLVMIsABranchInst(first) && node->successors.count == 1 && !node_is_header(node))
        return only_returns(node->successors.items[0]);
    return LLVMIsAReturnInst(first) != NULL;
}

static bool all_return(const node_list *targets)
{
    for (size_t i = 0; i < targets->count; i++)
        if (targets->items[i] && !only_returns(targets->items[i]))
            return false;
    return true;
}

/* Adds the targets of the edges that leave the subtree to `exits`, with NULL for a return. Returns
 * whether the lanes that enter the subtree all take the same one of those edges at the same time.
 */
static bool walk(struct analysis *analysis, const struct node *node, bool meeting, node_list *exits)
{
    mark_block(analysis, node, meeting && !node_is_header(node));
    LLVMValueRef first = LLVMGetFirstInstruction(node->block);
    analysis->nodes[node->index].follows_parting = meeting;
    analysis->nodes[node->index].source_varies =
        calls_primitive(first, PRIMITIVE_READ_LANE) && varies(analysis, source_lane(first));
    bool together = !varies(analysis, LLVMGetBasicBlockTerminator(node->block));
    node_list targets = {0};
    for (size_t i = 0; i < node->successors.count; i++)
        PUSH(&targets, node->successors.items[i]);
    if (LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(node->block)))
        PUSH(&targets, NULL);
    for (unsigned i = node->index + 1; i < node->end; i = analysis->flow->nodes[i]->end) {
        const struct node *child = analysis->flow->nodes[i];
        remove_target(&targets, child);
        bool arrives = together || !targets.count;
        analysis->nodes[i].arrives = arrives;
        analysis->nodes[i].others_return = all_return(&targets);
        together = walk(analysis, child, !together, &targets) && arrives;
    }
    analysis->nodes[node->index].leaves = together;
    remove_target(&targets, node);
    for (size_t i = 0; i < targets.count; i++)
        PUSH(exits, targets.items[i]);
    array_free(&targets);
    return together;
}

static void settle(struct analysis *analysis)
{
    node_list none = {0};
    analysis->nodes = ALLOCATE(struct agreement, analysis->flow->count);
    do {
        analysis->changed = false;
        walk(analysis, analysis->flow->nodes[0], false, &none);
    } while (analysis->changed);
    array_free(&none);
}

void spread_varying(const struct flow *flow, struct map *varying)
{
    struct analysis analysis = {.flow = flow, .varying = *varying, .rule = any_operand_varies};
    settle(&analysis);
    *varying = analysis.varying;
}

struct agreement *find_agreement(const struct flow *flow, LLVMValueRef function,
                                 struct map *out_varying)
{
    struct analysis analysis = {.flow = flow, .rule = instruction_varies};
    for (LLVMValueRef p = LLVMGetFirstParam(function); p; p = LLVMGetNextParam(p))
        if (!is_kernel(function))
            MAP_PUT(&analysis.varying, p, p);
    settle(&analysis);
    if (out_varying)
        *out_varying = analysis.varying;
    else
        map_free(&analysis.varying);
    return analysis.nodes;
}
