/* Flushing each operand and result in code costs several times the arithmetic. The CPU has a mode
 * that does it for nothing, but to doubles too, and to the floats that stand in for bfloat16. */
#include "compiler/cpu/prepare/prepare.h"

#include "compiler/cpu/target/options.h"
#include "compiler/ir/inspect.h"

/* A double within one expression, as in `x * 0.5`, is made from floats and becomes one again. */
static bool may_hold_denormal(LLVMValueRef instruction, LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(scalar_type(type))) {
    case LLVMBFloatTypeKind: return true;
    case LLVMFloatTypeKind: return is_vector(type) && callee_of(instruction); /* a matrix */
    case LLVMDoubleTypeKind: break;
    default: return false;
    }
    switch (opcode_of(instruction)) {
    case LLVMFPExt:
    case LLVMFPTrunc:
    case LLVMSIToFP:
    case LLVMUIToFP:
    case LLVMFPToSI:
    case LLVMFPToUI:
    case LLVMFNeg:
    case LLVMFAdd:
    case LLVMFSub:
    case LLVMFMul:
    case LLVMFDiv:
    case LLVMFCmp: return false;
    default: return true;
    }
}

static bool keeps_other_denormals(LLVMValueRef function)
{
    FOR_INSTRUCTIONS (instruction, function) {
        if (may_hold_denormal(instruction, LLVMTypeOf(instruction)))
            return true;
        for (unsigned i = 0; i < operand_count(instruction); i++)
            if (may_hold_denormal(instruction, LLVMTypeOf(LLVMGetOperand(instruction, i))))
                return true;
    }
    return false;
}

void choose_flush_mode(struct unit *unit)
{
    bool suits = options_of(unit)->target.has_flush_mode;
    FOR_FUNCTIONS (function, unit->module)
        if (suits && !LLVMIsDeclaration(function))
            suits = is_built_to_flush(function) && !keeps_other_denormals(function);
    unit->runs_in_flush_mode = suits;
}
