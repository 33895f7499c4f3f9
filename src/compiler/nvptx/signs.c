/* NVIDIA's neg and abs are arithmetic, and turn every NaN into one. AMD's only change a bit, and so
 * does the integer code that LLVM makes them of, which may be handling numbers kept in floats. So
 * where the result's bits are stored or read, they become integer operations. */
#include "compiler/nvptx/passes.h"

#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

static bool changes_sign(LLVMValueRef value)
{
    return opcode_of(value) == LLVMFNeg || calls(value, "llvm.fabs");
}

static LLVMValueRef build_bits(struct unit *unit, LLVMValueRef real)
{
    LLVMTypeRef type = LLVMTypeOf(real);
    unsigned bits = type_bits(unit, scalar_type(type));
    LLVMTypeRef integers = type_like(type, int_type(unit, bits));
    if (!changes_sign(real))
        return LLVMBuildBitCast(unit->builder, real, integers, "");
    uint64_t sign = UINT64_C(1) << (bits - 1);
    LLVMValueRef given = build_bits(unit, LLVMGetOperand(real, 0));
    return opcode_of(real) == LLVMFNeg
               ? LLVMBuildXor(unit->builder, given, int_like(integers, (int64_t)sign), "")
               : LLVMBuildAnd(unit->builder, given, int_like(integers, (int64_t)(sign - 1)), "");
}

void nvptx_keep_nan_bits(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module) {
        FOR_INSTRUCTIONS (user, function) {
            if ((!LLVMIsAStoreInst(user) && !LLVMIsABitCastInst(user)) ||
                !changes_sign(LLVMGetOperand(user, 0)))
                continue;
            build_before(unit, user);
            LLVMValueRef bits = build_bits(unit, LLVMGetOperand(user, 0));
            if (LLVMIsAStoreInst(user))
                LLVMSetOperand(user, 0, bits);
            else
                replace_instruction(user,
                                    LLVMBuildBitCast(unit->builder, bits, LLVMTypeOf(user), ""));
        }
    }
}
