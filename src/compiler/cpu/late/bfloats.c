#include "compiler/cpu/late/late.h"

#include "compiler/cpu/target/options.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/rounding.h"

static bool is_bfloat(LLVMValueRef value)
{
    return LLVMGetTypeKind(scalar_type(LLVMTypeOf(value))) == LLVMBFloatTypeKind;
}

static bool uses_bfloat(const struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module)
        FOR_INSTRUCTIONS (instruction, function)
            if (is_bfloat(instruction))
                return true;
    return false;
}

/* The code generator does bfloat arithmetic in floats, and calls this to round. A half is returned
 * in the same register. */
void define_bfloat_rounding(struct unit *unit)
{
    if (!uses_bfloat(unit))
        return;
    LLVMTypeRef half = LLVMHalfTypeInContext(unit->context);
    LLVMValueRef function =
        build_function(unit, "__truncsfbf2", half, TYPES(LLVMFloatTypeInContext(unit->context)));
    LLVMSetLinkage(function, LLVMExternalLinkage);
    LLVMSetVisibility(function, LLVMHiddenVisibility);
    LLVMBuildRet(unit->builder, build_bfloat(unit, LLVMGetParam(function, 0), half));
}

/* Takes bfloats, or their bits. */
static LLVMValueRef extend_bits(struct unit *unit, LLVMValueRef value)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef type = LLVMTypeOf(value);
    value = LLVMBuildBitCast(builder, value, type_like(type, int_type(unit, 16)), "");
    value = LLVMBuildZExt(builder, value, type_like(type, int_type(unit, 32)), "");
    return LLVMBuildBitCast(builder, build_by(unit, value, LLVMShl, 16),
                            type_like(type, LLVMFloatTypeInContext(unit->context)), "");
}

static void compare_as_floats(struct unit *unit, LLVMValueRef comparison)
{
    build_before(unit, comparison);
    for (unsigned i = 0; i < 2; i++)
        LLVMSetOperand(comparison, i, extend_bits(unit, LLVMGetOperand(comparison, i)));
}

static void compute_as_floats(struct unit *unit, LLVMValueRef operation)
{
    build_before(unit, operation);
    LLVMValueRef a = extend_bits(unit, LLVMGetOperand(operation, 0));
    LLVMValueRef b = extend_bits(unit, LLVMGetOperand(operation, 1));
    LLVMValueRef result = LLVMBuildBinOp(unit->builder, opcode_of(operation), a, b, "");
    replace_instruction(operation, build_bfloat(unit, result, LLVMTypeOf(operation)));
}

static void add_by_swapping(struct unit *unit, LLVMValueRef atomic)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef type = LLVMTypeOf(atomic), word = int_type(unit, type_bits(unit, type));
    LLVMTypeRef shorts = type_like(type, int_type(unit, 16));
    LLVMBasicBlockRef rest = LLVMGetInstructionParent(atomic),
                      head = split_block_before(unit, atomic);
    LLVMBasicBlockRef retry = LLVMInsertBasicBlockInContext(unit->context, rest, "retry");
    LLVMValueRef addend = extend_bits(unit, LLVMGetOperand(atomic, 1));
    LLVMValueRef first = LLVMBuildLoad2(builder, word, address_of(atomic), "");
    LLVMSetOrdering(first, LLVMAtomicOrderingMonotonic);
    LLVMBuildBr(builder, retry);

    LLVMPositionBuilderAtEnd(builder, retry);
    LLVMValueRef seen = LLVMBuildPhi(builder, word, "");
    LLVMValueRef sum = LLVMBuildFAdd(
        builder, extend_bits(unit, LLVMBuildBitCast(builder, seen, shorts, "")), addend, "");
    sum = LLVMBuildBitCast(builder, build_bfloat(unit, sum, shorts), word, "");
    LLVMValueRef swap =
        LLVMBuildAtomicCmpXchg(builder, address_of(atomic), seen, sum, LLVMGetOrdering(atomic),
                               LLVMAtomicOrderingMonotonic, false);
    LLVMValueRef found = LLVMBuildExtractValue(builder, swap, 0, "");
    LLVMAddIncoming(seen, (LLVMValueRef[]){first, found}, (LLVMBasicBlockRef[]){head, retry}, 2);
    LLVMBuildCondBr(builder, LLVMBuildExtractValue(builder, swap, 1, ""), rest, retry);
    build_before(unit, atomic);
    replace_instruction(atomic, LLVMBuildBitCast(builder, seen, type, ""));
}

/* LLVM takes an extended bfloat for one that is no signalling NaN, though a shift leaves it one. An
 * instruction for extremes would then give NaN in place of the other operand. */
static void hide_extension(struct unit *unit, LLVMValueRef instruction)
{
    static const char *const extremes[] = {"llvm.minimumnum", "llvm.maximumnum"};
    LLVMTypeRef type = LLVMTypeOf(instruction);
    if (opcode_of(instruction) == LLVMFPExt && is_bfloat(LLVMGetOperand(instruction, 0))) {
        build_before(unit, instruction);
        LLVMValueRef single = extend_bits(unit, LLVMGetOperand(instruction, 0));
        replace_instruction(instruction, LLVMBuildFPCast(unit->builder, single, type, ""));
        return;
    }
    for (size_t i = 0; i < COUNT_OF(extremes); i++) {
        if (!is_bfloat(instruction) || !calls(instruction, extremes[i]))
            continue;
        build_before(unit, instruction);
        LLVMValueRef a = extend_bits(unit, LLVMGetOperand(instruction, 0));
        LLVMValueRef b = extend_bits(unit, LLVMGetOperand(instruction, 1));
        LLVMValueRef result =
            build_intrinsic(unit, extremes[i], TYPES(LLVMTypeOf(a)), VALUES(a, b));
        replace_instruction(instruction, build_bfloat(unit, result, type));
        return;
    }
}

void spell_out_bfloats(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module) {
        FOR_INSTRUCTIONS (instruction, function) {
            if (LLVMIsAFCmpInst(instruction) && is_bfloat(LLVMGetOperand(instruction, 0)))
                compare_as_floats(unit, instruction);
            else if (LLVMIsABinaryOperator(instruction) && is_bfloat(instruction))
                compute_as_floats(unit, instruction);
            else if (LLVMIsAAtomicRMWInst(instruction) && is_bfloat(instruction) &&
                     LLVMGetAtomicRMWBinOp(instruction) == LLVMAtomicRMWBinOpFAdd)
                add_by_swapping(unit, instruction);
            else if (options_of(unit)->target.has_extremes)
                hide_extension(unit, instruction);
        }
    }
}
