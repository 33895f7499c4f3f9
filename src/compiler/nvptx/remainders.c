/* An AMD chip computes a remainder as what is left of the dividend, so x % 0 is x. NVIDIA's gives
 * all ones, which turns an index into an empty range into a wild address. So the divisor of the
 * greatest size stands in for 0. This follows LLVM's optimiser, to which no divisor is 0. */
#include "compiler/nvptx/passes.h"

#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

static LLVMValueRef build_stand_in(struct unit *unit, LLVMValueRef divisor, bool is_signed)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef greatest = LLVMConstAllOnes(LLVMTypeOf(divisor));
    if (is_signed)
        greatest = LLVMConstNot(build_by(unit, greatest, LLVMLShr, 1));
    return LLVMBuildSelect(builder, LLVMBuildIsNull(builder, divisor, ""), greatest, divisor, "");
}

/* Quotients by the same divisor change with it, so that they still share its reciprocal. */
static void define_remainders(struct unit *unit, LLVMValueRef function, bool is_signed)
{
    LLVMOpcode remainder = is_signed ? LLVMSRem : LLVMURem;
    LLVMOpcode quotient = is_signed ? LLVMSDiv : LLVMUDiv;
    struct map divisors = {0};
    FOR_INSTRUCTIONS (instruction, function)
        if (opcode_of(instruction) == remainder && !LLVMIsConstant(LLVMGetOperand(instruction, 1)))
            MAP_PUT(&divisors, LLVMGetOperand(instruction, 1), instruction);
    FOR_INSTRUCTIONS (instruction, function) {
        if ((opcode_of(instruction) != remainder && opcode_of(instruction) != quotient) ||
            !map_get(&divisors, LLVMGetOperand(instruction, 1)))
            continue;
        build_before(unit, instruction);
        LLVMSetOperand(instruction, 1,
                       build_stand_in(unit, LLVMGetOperand(instruction, 1), is_signed));
    }
    map_free(&divisors);
}

void nvptx_define_remainders(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module) {
        define_remainders(unit, function, false);
        define_remainders(unit, function, true);
    }
}
