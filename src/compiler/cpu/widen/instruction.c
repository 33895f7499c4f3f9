/* Chooses how each instruction is widened. */
#include "compiler/cpu/widen/widen.h"

/* Each lane has its own copy, and so has each gang if gangs take turns at barriers. */
static void widen_alloca(struct widener *w, LLVMValueRef alloca)
{
    const struct plan *plan = w->plan;
    int64_t part_bytes = (int64_t)private_size(plan, alloca) * plan->lanes;
    int64_t gang_bytes = part_bytes * plan->parts;
    bool per_gang = w->loops_over_gangs && plan->has_barriers;
    LLVMValueRef memory = map_get(&w->storage, alloca);
    if (!memory) {
        uint64_t bytes = (uint64_t)gang_bytes * (per_gang ? most_gangs(plan) : 1);
        memory = stack_memory(w, LLVMArrayType2(int_type(w->unit, 8), bytes));
        LLVMSetAlignment(memory, LLVMGetAlignment(alloca) > 64 ? LLVMGetAlignment(alloca) : 64);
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

/* A select needs no vector for a condition that is the same across the part. */
static enum level operand_level(const struct widener *w, LLVMValueRef instruction, unsigned i)
{
    bool scalar_condition = i == 0 && LLVMIsASelectInst(instruction) &&
                            shape(w, LLVMGetOperand(instruction, 0)).level < LEVEL_LANE;
    return scalar_condition ? LEVEL_PART : shape(w, instruction).level;
}

static bool widen_operation(struct widener *w, LLVMValueRef instruction)
{
    enum level level = shape(w, instruction).level;
    LLVMTypeRef type = LLVMTypeOf(instruction);
    if (level == LEVEL_LANE && touches_composite(instruction))
        return widen_composite(w, instruction);
    unsigned count = operand_count(instruction);
    LLVMValueRef items[MAX_PARTS], operands[count + 1];
    for (unsigned p = 0; p < item_count(w, type, level); p++) {
        for (unsigned i = 0; i < count; i++)
            operands[i] =
                get_item(w, LLVMGetOperand(instruction, i), operand_level(w, instruction, i), p);
        w->part = p;
        items[p] = build_operation(w, instruction, operands, item_type(w, type, level, p));
        if (!items[p])
            return false;
    }
    set_items(w, instruction, items);
    return true;
}

void widen_instruction(struct widener *w, LLVMValueRef instruction)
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
        if (widen_primitive(w, instruction) || widen_wave_operation(w, instruction))
            return;
        if (!is_pure(instruction)) {
            widen_call(w, instruction);
            return;
        }
        break;
    default: break;
    }
    if (!widen_operation(w, instruction))
        widen_lane_by_lane(w, instruction, "the operation has no vector form");
}
