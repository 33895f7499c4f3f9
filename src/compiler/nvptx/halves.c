/* NVIDIA computes with two 16-bit floats at once. By now a __half2 is two scalars, which are cut
 * from a word and put back into one with shifts. This spells those two steps as vector operations,
 * from which LLVM's SLP vectoriser finds all that lies between. */
#include "compiler/nvptx/passes.h"

#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

enum { HALF_BITS = 16, WORD_BITS = 32 };

static bool is_short_float(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMHalfTypeKind || LLVMGetTypeKind(type) == LLVMBFloatTypeKind;
}

/* What `value` is the result of that operation on, or NULL. */
static LLVMValueRef source_of(LLVMValueRef value, LLVMOpcode opcode)
{
    return value && opcode_of(value) == opcode ? LLVMGetOperand(value, 0) : NULL;
}

static LLVMValueRef unshifted(LLVMValueRef value, LLVMOpcode shift)
{
    LLVMValueRef source = source_of(value, shift);
    return source && LLVMGetOperand(value, 1) == int_like(LLVMTypeOf(value), HALF_BITS) ? source
                                                                                        : NULL;
}

/* The 16-bit float whose bits are the lower half of the word, or NULL. */
static LLVMValueRef widened_float(LLVMValueRef word)
{
    LLVMValueRef real = source_of(source_of(word, LLVMZExt), LLVMBitCast);
    return real && is_short_float(LLVMTypeOf(real)) ? real : NULL;
}

static bool pack(struct unit *unit, LLVMValueRef word, unsigned lower_operand)
{
    LLVMValueRef lower = widened_float(LLVMGetOperand(word, lower_operand));
    LLVMValueRef upper = widened_float(unshifted(LLVMGetOperand(word, !lower_operand), LLVMShl));
    if (!lower || !upper || LLVMTypeOf(lower) != LLVMTypeOf(upper))
        return false;
    build_before(unit, word);
    LLVMValueRef both = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(lower), 2));
    both = LLVMBuildInsertElement(unit->builder, both, lower, const_int(unit, 32, 0), "");
    both = LLVMBuildInsertElement(unit->builder, both, upper, const_int(unit, 32, 1), "");
    replace_instruction(word, LLVMBuildBitCast(unit->builder, both, LLVMTypeOf(word), ""));
    return true;
}

static bool unpack(struct unit *unit, LLVMValueRef real)
{
    LLVMValueRef cut = source_of(LLVMGetOperand(real, 0), LLVMTrunc);
    if (!cut || LLVMTypeOf(cut) != int_type(unit, WORD_BITS))
        return false;
    LLVMValueRef shifted = unshifted(cut, LLVMLShr);
    build_before(unit, real);
    LLVMValueRef both = as_vector_of(unit, shifted ? shifted : cut, LLVMTypeOf(real));
    replace_instruction(real, LLVMBuildExtractElement(unit->builder, both,
                                                      const_int(unit, 32, shifted != NULL), ""));
    return true;
}

bool nvptx_vectorize_halves(struct unit *unit)
{
    bool any = false;
    FOR_FUNCTIONS (function, unit->module) {
        FOR_INSTRUCTIONS (instruction, function) {
            LLVMTypeRef type = LLVMTypeOf(instruction);
            any |= is_short_float(type);
            if (opcode_of(instruction) == LLVMBitCast && is_short_float(type))
                unpack(unit, instruction);
            else if (opcode_of(instruction) == LLVMOr && type == int_type(unit, WORD_BITS))
                (void)(pack(unit, instruction, 0) || pack(unit, instruction, 1));
        }
    }
    return any;
}
