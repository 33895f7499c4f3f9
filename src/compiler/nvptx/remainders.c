/* An AMD chip computes a remainder as what is left of the dividend, so x % 0 is x. NVIDIA's gives
 * all ones, which turns an index into an empty range into a wild address. This follows LLVM's
 * optimiser, which would make the remainder again. */
#include "compiler/nvptx/passes.h"

#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

static void define_remainder(struct unit *unit, LLVMValueRef remainder)
{
    LLVMValueRef dividend = LLVMGetOperand(remainder, 0), divisor = LLVMGetOperand(remainder, 1);
    build_before(unit, remainder);
    LLVMOpcode divide = opcode_of(remainder) == LLVMURem ? LLVMUDiv : LLVMSDiv;
    LLVMValueRef quotient = LLVMBuildBinOp(unit->builder, divide, dividend, divisor, "");
    LLVMValueRef whole = LLVMBuildMul(unit->builder, quotient, divisor, "");
    replace_instruction(remainder, LLVMBuildSub(unit->builder, dividend, whole, ""));
}

void nvptx_define_remainders(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module)
        FOR_INSTRUCTIONS (instruction, function)
            if ((opcode_of(instruction) == LLVMURem || opcode_of(instruction) == LLVMSRem) &&
                !LLVMIsConstant(LLVMGetOperand(instruction, 1)))
                define_remainder(unit, instruction);
}
