#include "compiler/ir/effects.h"

#include "compiler/ir/inspect.h"

static bool is_pure_call(LLVMValueRef call)
{
    const struct primitive *primitive = primitive_of(call);
    if (primitive)
        return primitive->effect == EFFECT_NONE;
    LLVMValueRef callee = callee_of(call);
    return callee && LLVMIsDeclaration(callee) && has_attribute(callee, "speculatable") &&
           !has_attribute(callee, "convergent");
}

bool is_pure(LLVMValueRef instruction)
{
    switch (opcode_of(instruction)) {
    case LLVMLoad:
    case LLVMStore:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg:
    case LLVMFence:
    case LLVMPHI:
    case LLVMVAArg: return false;
    case LLVMCall: return is_pure_call(instruction);
    default: return true;
    }
}

static LLVMValueRef past_fences(LLVMValueRef instruction, LLVMValueRef (*step)(LLVMValueRef))
{
    while (instruction && LLVMIsAFenceInst(instruction))
        instruction = step(instruction);
    return instruction;
}

static bool belongs_to_barrier(LLVMValueRef fence)
{
    LLVMValueRef before = past_fences(fence, LLVMGetPreviousInstruction);
    return is_block_scoped(fence) && (is_barrier(past_fences(fence, LLVMGetNextInstruction)) ||
                                      (before && is_barrier(before)));
}

static bool primitive_observes_wave(const struct primitive *primitive)
{
    return primitive->effect == EFFECT_LANES || primitive->effect == EFFECT_MEETING ||
           primitive->effect == EFFECT_SLEEP || primitive->id == PRIMITIVE_NAMED_BARRIER ||
           primitive->result == RESULT_LANE_NUMBER;
}

bool observes_wave(LLVMValueRef instruction)
{
    const struct primitive *primitive = primitive_of(instruction);
    switch (opcode_of(instruction)) {
    case LLVMLoad:
    case LLVMStore:
        return LLVMGetVolatile(instruction) ||
               LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic;
    case LLVMFence: return !belongs_to_barrier(instruction);
    case LLVMAtomicCmpXchg: return true;
    case LLVMAtomicRMW: return LLVMGetAtomicRMWBinOp(instruction) == LLVMAtomicRMWBinOpXchg;
    case LLVMCall:
        return primitive ? primitive_observes_wave(primitive) : is_volatile_transfer(instruction);
    default: return false;
    }
}

bool any_observes_wave(const struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module)
        FOR_INSTRUCTIONS (instruction, function)
            if (observes_wave(instruction))
                return true;
    return false;
}
