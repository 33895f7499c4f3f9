/* Chooses how each instruction is widened. */
#include "compiler/cpu/widen/function.h"

#include "base/invariant.h"
#include "compiler/cpu/gang/composite.h"
#include "compiler/cpu/gang/explain.h"
#include "compiler/cpu/gang/lanes.h"
#include "compiler/cpu/gang/mask.h"
#include "compiler/cpu/gang/operation.h"
#include "compiler/cpu/gang/values.h"
#include "compiler/cpu/memory/memory.h"
#include "compiler/cpu/memory/ordering.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/inspect.h"

/* Each lane has its own copy, and so has each gang if gangs take turns at barriers. */
static void widen_alloca(struct widener *w, LLVMValueRef alloca)
{
    const struct plan *plan = w->plan;
    unsigned lanes = is_one_thread(w) && !is_interleaved(alloca) ? 1 : plan->lanes;
    int64_t part_bytes = (int64_t)private_size(plan->layout, alloca) * lanes;
    int64_t gang_bytes = part_bytes * (is_one_thread(w) ? 1 : plan->parts);
    bool per_gang = w->loops_over_gangs && plan->has_barriers;
    LLVMValueRef memory = map_get(&w->storage, alloca);
    if (!memory) {
        uint64_t bytes = (uint64_t)gang_bytes * (per_gang ? most_gangs(plan) : 1);
        memory = stack_memory(w, LLVMArrayType2(int_type(w->unit, 8), bytes));
        unsigned align = LLVMGetAlignment(alloca);
        LLVMSetAlignment(memory, align > CACHE_LINE ? align : CACHE_LINE);
        MAP_PUT(&w->storage, alloca, memory);
    }
    if (per_gang)
        memory = LLVMBuildInBoundsGEP2(w->builder,
                                       LLVMArrayType2(int_type(w->unit, 8), (uint64_t)gang_bytes),
                                       memory, &w->gang, 1, "");
    LLVMValueRef parts[MAX_PARTS];
    FOR_PARTS (p, w)
        parts[p] = build_byte_offset(w->unit, memory, const_int(w->unit, 64, part_bytes * p));
    set_items(w, alloca, parts);
}

static bool touches_composite(LLVMValueRef instruction)
{
    bool composite = is_composite(LLVMTypeOf(instruction));
    for (unsigned i = 0; i < operand_count(instruction); i++)
        composite |= is_composite(LLVMTypeOf(LLVMGetOperand(instruction, i)));
    return composite;
}

static LLVMValueRef compute_one_lane(struct widener *w, LLVMValueRef instruction,
                                     LLVMValueRef *operands, void *unused)
{
    (void)unused;
    return build_operation(w, instruction, operands, target_type(w, LLVMTypeOf(instruction)));
}

static void widen_operation(struct widener *w, LLVMValueRef instruction)
{
    bool by_leaves = shape(w, instruction).level == LEVEL_LANE && touches_composite(instruction);
    bool widened = by_leaves ? widen_composite(w, instruction)
                             : widen_elementwise(w, instruction, build_operation);
    if (widened)
        return;
    explain(w, instruction, "lane by lane", "the operation has no vector form");
    each_lane(w, instruction, compute_one_lane, NULL);
}

static void widen_by_opcode(struct widener *w, LLVMValueRef instruction)
{
    switch (opcode_of(instruction)) {
    case LLVMAlloca: widen_alloca(w, instruction); return;
    case LLVMLoad: widen_load(w, instruction); return;
    case LLVMStore: widen_store(w, instruction); return;
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg: widen_atomic(w, instruction); return;
    case LLVMFence: widen_fence(w, instruction); return;
    case LLVMVAArg:
        fail_at(instruction, "variable argument lists are not supported in device code");
    case LLVMCall:
        if (primitive_of(instruction))
            widen_primitive(w, instruction);
        else if (is_pure(instruction))
            widen_operation(w, instruction);
        else
            widen_call(w, instruction);
        return;
    default: widen_operation(w, instruction); return;
    }
}

void widen_instruction(struct widener *w, LLVMValueRef instruction)
{
    ASSERT(w->piece.open && mask_is_well_formed(w, &w->mask));
    order_before(w, instruction);
    widen_by_opcode(w, instruction);
    order_after(w, instruction);
}
