/* Takes every choice that LLVM would have over a floating-point result. Which products fuse with
 * which sums, and what fast-math may estimate, is decided here, in the code of one thread, and no
 * fast-math flag is left. So later passes and the code generator can only make a kernel faster or
 * slower, and every way of compiling it gives the same bits. Only the sign and payload of a
 * computed NaN stay open, as in IEEE 754. */
#include "compiler/cpu/prepare/prepare.h"

#include "compiler/cpu/prepare/fusions.h"
#include "compiler/cpu/target/options.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/primitive.h"
#include "compiler/ir/rounding.h"

static bool has_flag(LLVMValueRef instruction, LLVMFastMathFlags flag)
{
    return (LLVMGetFastMathFlags(instruction) & flag) != 0;
}

static bool is_half(LLVMValueRef value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMHalfTypeKind;
}

static bool target_fuses(const struct unit *unit, LLVMValueRef value)
{
    const struct target *target = &options_of(unit)->target;
    return is_half(value) ? target->computes_halves : target->fuses_products;
}

/* One side of a sum. */
struct term {
    LLVMValueRef whole;
    LLVMValueRef product; /* the same, or what it negates; NULL unless it is one that may fuse */
};

static struct term term_of(LLVMValueRef sum, unsigned side)
{
    LLVMValueRef whole = LLVMGetOperand(sum, side);
    LLVMValueRef product = opcode_of(whole) == LLVMFNeg ? LLVMGetOperand(whole, 0) : whole;
    bool may_fuse = LLVMIsAInstruction(product) && opcode_of(product) == LLVMFMul &&
                    has_flag(product, LLVMFastMathAllowContract);
    return (struct term){whole, may_fuse ? product : NULL};
}

/* A product that is needed elsewhere, or was moved out of a loop, is cheaper left as it is. In
 * checked code, the tests have split the blocks. */
static bool serves_only(const struct unit *unit, LLVMValueRef value, LLVMValueRef sum)
{
    return !LLVMGetNextUse(LLVMGetFirstUse(value)) &&
           (options_of(unit)->checks ||
            LLVMGetInstructionParent(value) == LLVMGetInstructionParent(sum));
}

static bool wants_fusing(const struct unit *unit, LLVMValueRef sum, struct term term)
{
    const struct cpu_options *options = options_of(unit);
    if (!term.product)
        return false;
    enum fusion unchecked = options->checks && options->fusions
                                ? fusion_recall(options->fusions, sum, term.product)
                                : FUSION_UNKNOWN;
    if (unchecked != FUSION_UNKNOWN)
        return unchecked == FUSION_MADE;
    return serves_only(unit, term.whole, sum) && serves_only(unit, term.product, sum);
}

static LLVMValueRef negate_if(struct unit *unit, bool negates, LLVMValueRef value)
{
    return negates ? LLVMBuildFNeg(unit->builder, value, "") : value;
}

static void erase_if_unused(LLVMValueRef instruction)
{
    if (!LLVMGetFirstUse(instruction))
        LLVMInstructionEraseFromParent(instruction);
}

static void fuse_side(struct unit *unit, LLVMValueRef sum, unsigned side, struct term term)
{
    LLVMValueRef product = term.product;
    bool is_negated = term.whole != product;
    bool subtracts = opcode_of(sum) == LLVMFSub;
    /* The second factor is the likelier to be a constant. */
    LLVMValueRef factor =
        negate_if(unit, is_negated != (subtracts && side == 1), LLVMGetOperand(product, 1));
    LLVMValueRef addend = negate_if(unit, subtracts && side == 0, LLVMGetOperand(sum, 1 - side));
    replace_instruction(sum, build_fused(unit, LLVMGetOperand(product, 0), factor, addend));
    if (is_negated)
        erase_if_unused(term.whole);
    erase_if_unused(product);
}

static void settle_sum(struct unit *unit, LLVMValueRef sum)
{
    const struct cpu_options *options = options_of(unit);
    if (!target_fuses(unit, sum) || !has_flag(sum, LLVMFastMathAllowContract))
        return;
    const struct term terms[] = {term_of(sum, 0), term_of(sum, 1)};
    unsigned chosen = 0;
    while (chosen < COUNT_OF(terms) && !wants_fusing(unit, sum, terms[chosen]))
        chosen++;
    for (unsigned side = 0; side < COUNT_OF(terms) && options->fusions && !options->checks; side++)
        fusion_note(options->fusions, sum, terms[side].product, side == chosen);
    if (chosen < COUNT_OF(terms))
        fuse_side(unit, sum, chosen, terms[chosen]);
}

/* Halves always fuse here, as on the chip: late/halves.c sees to that. */
static void settle_multiply_add(struct unit *unit, LLVMValueRef call)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef a = LLVMGetOperand(call, 0), b = LLVMGetOperand(call, 1);
    LLVMValueRef c = LLVMGetOperand(call, 2);
    if (is_half(call) || target_fuses(unit, call))
        replace_instruction(call, build_fused(unit, a, b, c));
    else
        replace_instruction(call, LLVMBuildFAdd(builder, LLVMBuildFMul(builder, a, b, ""), c, ""));
}

static void settle_extreme(struct unit *unit, LLVMValueRef call, LLVMRealPredicate wins)
{
    struct extreme extreme = {.wins = wins,
                              .has_no_nans = has_flag(call, LLVMFastMathNoNaNs),
                              .computes_halves = options_of(unit)->target.computes_halves,
                              .is_instruction = options_of(unit)->target.has_extremes};
    replace_instruction(
        call, build_extreme(unit, extreme, LLVMGetOperand(call, 0), LLVMGetOperand(call, 1)));
}

/* The estimate and one Newton step: good to about 22 bits, and NaN for zero and infinity. */
static LLVMValueRef estimate_reciprocal_root(struct unit *unit, LLVMValueRef x)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef type = LLVMTypeOf(x);
    if (options_of(unit)->target.reciprocal_root)
        return build_intrinsic(unit, primitive_name(PRIMITIVE_RECIPROCAL_ROOT), TYPES(type),
                               VALUES(x));
    LLVMValueRef guess =
        build_const_call(unit, primitive_name(PRIMITIVE_ROOT_ESTIMATE), type, VALUES(x));
    LLVMValueRef root = LLVMBuildFNeg(builder, LLVMBuildFMul(builder, x, guess, ""), "");
    LLVMValueRef error = build_fused(unit, root, guess, real_like(type, 1));
    return build_fused(unit, LLVMBuildFMul(builder, guess, real_like(type, 0.5), ""), error, guess);
}

static bool may_estimate(const struct unit *unit, LLVMValueRef quotient)
{
    const struct target *target = &options_of(unit)->target;
    LLVMValueRef divisor = LLVMGetOperand(quotient, 1);
    return (target->estimate_reciprocal_root || target->reciprocal_root) &&
           target->fuses_products && LLVMGetTypeKind(LLVMTypeOf(quotient)) == LLVMFloatTypeKind &&
           calls(divisor, "llvm.sqrt") && has_flag(divisor, LLVMFastMathApproxFunc) &&
           has_flag(quotient, LLVMFastMathNoInfs);
}

/* Whether one reciprocal may serve several divisions, or several rounds of a loop. */
static bool divisor_may_recur(LLVMValueRef quotient)
{
    LLVMValueRef divisor = LLVMGetOperand(quotient, 1);
    if (!LLVMIsAInstruction(divisor) ||
        LLVMGetInstructionParent(divisor) != LLVMGetInstructionParent(quotient))
        return true;
    FOR_USERS (user, divisor)
        if (user != quotient && opcode_of(user) == LLVMFDiv && LLVMGetOperand(user, 1) == divisor)
            return true;
    return false;
}

/* Under fast-math the chip too multiplies by a reciprocal. */
static void settle_quotient(struct unit *unit, LLVMValueRef quotient)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef one = real_like(LLVMTypeOf(quotient), 1), reciprocal;
    LLVMValueRef dividend = LLVMGetOperand(quotient, 0), divisor = LLVMGetOperand(quotient, 1);
    if (!has_flag(quotient, LLVMFastMathAllowReciprocal) || is_half(quotient))
        return;
    if (may_estimate(unit, quotient))
        reciprocal = estimate_reciprocal_root(unit, LLVMGetOperand(divisor, 0));
    else if (divisor_may_recur(quotient))
        reciprocal = LLVMBuildFDiv(builder, one, divisor, "");
    else
        return;
    LLVMValueRef result =
        dividend == one ? reciprocal : LLVMBuildFMul(builder, dividend, reciprocal, "");
    if (dividend != one && LLVMIsAInstruction(result))
        LLVMSetFastMathFlags(result, LLVMGetFastMathFlags(quotient));
    replace_instruction(quotient, result);
}

static void settle(struct unit *unit, LLVMValueRef instruction)
{
    build_before(unit, instruction);
    if (opcode_of(instruction) == LLVMFAdd || opcode_of(instruction) == LLVMFSub)
        settle_sum(unit, instruction);
    else if (opcode_of(instruction) == LLVMFDiv)
        settle_quotient(unit, instruction);
    else if (calls(instruction, "llvm.fmuladd"))
        settle_multiply_add(unit, instruction);
    else if (calls(instruction, "llvm.minnum"))
        settle_extreme(unit, instruction, LLVMRealOLT);
    else if (calls(instruction, "llvm.maxnum"))
        settle_extreme(unit, instruction, LLVMRealOGT);
}

static LLVMValueRef copy_phi(struct unit *unit, LLVMValueRef phi)
{
    LLVMValueRef copy = LLVMBuildPhi(unit->builder, LLVMTypeOf(phi), "");
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef value = LLVMGetIncomingValue(phi, i);
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
        LLVMAddIncoming(copy, &value, &from, 1);
    }
    return copy;
}

/* The C API can add flags, but not take them away. Returns NULL for a call of a function with a
 * body, which the widener makes afresh. */
static LLVMValueRef copy_without_flags(struct unit *unit, LLVMValueRef instruction)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef callee = callee_of(instruction);
    unsigned count = operand_count(instruction);
    LLVMValueRef operands[count + 1];
    for (unsigned i = 0; i < count; i++)
        operands[i] = LLVMGetOperand(instruction, i);
    if (LLVMIsABinaryOperator(instruction))
        return LLVMBuildBinOp(builder, opcode_of(instruction), operands[0], operands[1], "");
    if (LLVMIsACastInst(instruction))
        return LLVMBuildCast(builder, opcode_of(instruction), operands[0], LLVMTypeOf(instruction),
                             "");
    if (callee && LLVMIsDeclaration(callee))
        return build_call_to(unit, callee, operands, count);
    switch (opcode_of(instruction)) {
    case LLVMFNeg: return LLVMBuildFNeg(builder, operands[0], "");
    case LLVMFCmp:
        return LLVMBuildFCmp(builder, LLVMGetFCmpPredicate(instruction), operands[0], operands[1],
                             "");
    case LLVMSelect: return LLVMBuildSelect(builder, operands[0], operands[1], operands[2], "");
    case LLVMPHI: return copy_phi(unit, instruction);
    default: return NULL;
    }
}

static void remove_flags(struct unit *unit, LLVMValueRef instruction)
{
    build_before(unit, instruction);
    LLVMValueRef copy = copy_without_flags(unit, instruction);
    if (copy)
        replace_instruction(instruction, copy);
}

void settle_floats(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module) {
        if (options_of(unit)->checks)
            fusions_expose_products(unit, function);
        FOR_INSTRUCTIONS (instruction, function)
            if (LLVMCanValueUseFastMathFlags(instruction))
                settle(unit, instruction);
        FOR_INSTRUCTIONS (instruction, function)
            if (LLVMCanValueUseFastMathFlags(instruction) && has_flag(instruction, LLVMFastMathAll))
                remove_flags(unit, instruction);
    }
}
