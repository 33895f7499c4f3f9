/* Finds the atomics that may take effect after their block has ended. Blocks have no order, so
 * another could only tell through a later access or fence of the block itself. */
#include "compiler/cpu/analysis/deferral.h"

#include "compiler/cpu/analysis/analysis.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/primitive.h"

#include <llvm-c/Target.h>

static const struct operation operations[] = {
    {LLVMAtomicRMWBinOpAdd, LLVMAdd, LLVMAdd, NULL},
    {LLVMAtomicRMWBinOpSub, LLVMAdd, LLVMSub, NULL},
    {LLVMAtomicRMWBinOpAnd, LLVMAnd, LLVMAnd, NULL},
    {LLVMAtomicRMWBinOpOr, LLVMOr, LLVMOr, NULL},
    {LLVMAtomicRMWBinOpXor, LLVMXor, LLVMXor, NULL},
    {LLVMAtomicRMWBinOpMax, 0, 0, "llvm.smax"},
    {LLVMAtomicRMWBinOpMin, 0, 0, "llvm.smin"},
    {LLVMAtomicRMWBinOpUMax, 0, 0, "llvm.umax"},
    {LLVMAtomicRMWBinOpUMin, 0, 0, "llvm.umin"},
    {LLVMAtomicRMWBinOpFAdd, LLVMFAdd, LLVMFAdd, NULL},
    {LLVMAtomicRMWBinOpFSub, LLVMFAdd, LLVMFSub, NULL},
    {LLVMAtomicRMWBinOpFMax, 0, 0, "llvm.maxnum"},
    {LLVMAtomicRMWBinOpFMin, 0, 0, "llvm.minnum"},
};

const struct operation *operation_of(LLVMValueRef atomic)
{
    for (size_t i = 0; LLVMIsAAtomicRMWInst(atomic) && i < COUNT_OF(operations); i++)
        if (operations[i].kind == LLVMGetAtomicRMWBinOp(atomic))
            return &operations[i];
    return NULL;
}

bool is_blind_update(LLVMValueRef instruction)
{
    return operation_of(instruction) && !LLVMGetFirstUse(instruction) &&
           !LLVMGetVolatile(instruction) &&
           LLVMGetOrdering(instruction) == LLVMAtomicOrderingMonotonic;
}

bool is_same_update(LLVMValueRef atomic, LLVMValueRef other)
{
    return operation_of(atomic) == operation_of(other) && LLVMTypeOf(atomic) == LLVMTypeOf(other);
}

bool is_common_sum(const struct analysis *analysis, LLVMValueRef instruction)
{
    return rounds(operation_of(instruction)) &&
           shape_of(analysis, address_of(instruction)).stride == 0;
}

static bool is_named(LLVMValueRef object)
{
    return LLVMIsAArgument(object) || LLVMIsAGlobalVariable(object);
}

static bool are_apart(LLVMValueRef a, LLVMValueRef b)
{
    return a != b && is_named(a) && is_named(b) &&
           (is_parameter_with(a, "noalias") || is_parameter_with(b, "noalias") ||
            (LLVMIsAGlobalVariable(a) && LLVMIsAGlobalVariable(b)));
}

static bool could_tell(LLVMValueRef atomic, LLVMValueRef later)
{
    LLVMValueRef pointer = address_of(later);
    if (LLVMIsAFenceInst(later))
        return !is_block_scoped(later);
    if (LLVMIsACallInst(later)) {
        bool touches_memory = !callee_of(later) || !LLVMIsDeclaration(callee_of(later)) ||
                              has_effect(later, EFFECT_SERVICE);
        for (unsigned i = 0; i < operand_count(later); i++)
            touches_memory |= is_pointer(LLVMTypeOf(LLVMGetOperand(later, i)));
        return touches_memory;
    }
    if (!pointer || is_block_memory(pointer) || space_of(pointer) == SPACE_CONSTANT)
        return false;
    if (is_blind_update(later) && is_same_update(atomic, later))
        return false;
    if (!is_blind_update(later) && (LLVMGetVolatile(later) || LLVMIsAtomic(later)))
        return true;
    return !are_apart(base_object(address_of(atomic)), base_object(pointer));
}

/* The nodes' order runs every edge forwards but those that close loops. */
static bool is_last_word(const struct flow *flow, LLVMValueRef atomic)
{
    const struct node *first = flow_node(flow, LLVMGetInstructionParent(atomic));
    bool after = first->loop;
    for (const struct node *loop = first->loop; loop; loop = loop->outer)
        first = loop;
    for (unsigned i = first->index; i < flow->count; i++) {
        FOR_BLOCK (instruction, flow->nodes[i]->block) {
            if (after && could_tell(atomic, instruction))
                return false;
            after |= instruction == atomic;
        }
    }
    return true;
}

static bool suits_deferral(const struct analysis *analysis, LLVMValueRef atomic)
{
    LLVMValueRef pointer = address_of(atomic);
    LLVMTypeRef type = LLVMTypeOf(atomic);
    uint64_t bits = LLVMSizeOfTypeInBits(analysis->plan->layout, type);
    /* A flat pointer may be to memory that the next block takes over. */
    bool global = space_of(pointer) == SPACE_GLOBAL || LLVMIsAArgument(base_object(pointer));
    bool for_host = LLVMGetAtomicSyncScopeID(atomic) ==
                    LLVMGetSyncScopeID(analysis->plan->unit->context, "", 0);
    /* Floats are worth the wait only if few addresses get them. */
    bool regroups = is_integer(type) || shape_of(analysis, pointer).stride == 0;
    return global && !for_host && regroups && !is_composite(type) && (bits == 32 || bits == 64);
}

static struct pending_table *table_for(struct plan *plan, LLVMValueRef atomic)
{
    for (size_t i = 0; i < plan->pending.count; i++) {
        struct pending_table *table = plan->pending.items[i];
        if (table->operation == operation_of(atomic) && table->type == LLVMTypeOf(atomic))
            return table;
    }
    struct pending_table *table = ALLOCATE(struct pending_table, 1);
    *table = (struct pending_table){.operation = operation_of(atomic),
                                    .type = LLVMTypeOf(atomic),
                                    .number = (unsigned)plan->pending.count};
    PUSH(&plan->pending, table);
    return table;
}

void plan_deferral(const struct unit *unit)
{
    struct plan *plan = unit->plan;
    if (plan->coroutines || plan->options->debug)
        return;
    const struct analysis *analysis = map_get(&plan->analyses, plan->unit->kernel);
    /* A search that reads its best result so far would only get slower with an old one. */
    struct map read = {0};
    FOR_INSTRUCTIONS (instruction, analysis->function)
        if (address_of(instruction) && LLVMGetFirstUse(instruction))
            MAP_PUT(&read, base_object(address_of(instruction)), instruction);
    FOR_INSTRUCTIONS (instruction, analysis->function)
        if (is_blind_update(instruction) && suits_deferral(analysis, instruction) &&
            !map_get(&read, base_object(address_of(instruction))) &&
            is_last_word(&analysis->flow, instruction))
            MAP_PUT(&plan->deferred, instruction, table_for(plan, instruction));
    map_free(&read);
}
