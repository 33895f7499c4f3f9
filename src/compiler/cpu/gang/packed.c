/* The primitives on packed words. A vector of lanes is taken for a longer one of their elements. */
#include "compiler/cpu/gang/operation.h"

#include "compiler/cpu/analysis/packed.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/primitive.h"

enum { LOW_BITS = 0x7f7f7f7f, EVEN_BYTES = 0x00ff00ff, DEEPEST = 4 };

static int64_t constant_operand(LLVMValueRef call, unsigned operand)
{
    return LLVMConstIntGetSExtValue(LLVMGetOperand(call, operand));
}

/* Where the floats are neighbours in memory, this undoes the shuffles that took them apart. */
static LLVMValueRef round_to_pairs(struct widener *w, const LLVMValueRef *words)
{
    LLVMTypeRef single = LLVMFloatTypeInContext(w->unit->context);
    LLVMValueRef low = as_vector_of(w->unit, words[0], single), indices[2 * MAX_LANES];
    unsigned lanes = LLVMGetVectorSize(LLVMTypeOf(low));
    for (unsigned i = 0; i < 2 * lanes; i++)
        indices[i] = const_int(w->unit, 32, i / 2 + i % 2 * lanes);
    LLVMValueRef both =
        LLVMBuildShuffleVector(w->builder, low, as_vector_of(w->unit, words[1], single),
                               LLVMConstVector(indices, 2 * lanes), "");
    LLVMTypeRef half = packed_element_type(w->unit, PACKED_HALF);
    return LLVMBuildFPTrunc(w->builder, both, type_like(LLVMTypeOf(both), half), "");
}

/* Without arithmetic on halves this is made in floats, where the product is exact. That is the
 * chip's fused result, unless the float's rounding lands just halfway between two halves. */
static LLVMValueRef contract(struct widener *w, LLVMValueRef *halves)
{
    LLVMTypeRef type = LLVMTypeOf(halves[0]);
    if (w->plan->target->computes_halves)
        return build_intrinsic(w->unit, "llvm.fma", TYPES(type), halves, MOST_PACKED_OPERANDS);
    LLVMTypeRef floats = type_like(type, LLVMFloatTypeInContext(w->unit->context));
    LLVMValueRef wide[MOST_PACKED_OPERANDS];
    for (unsigned i = 0; i < MOST_PACKED_OPERANDS; i++)
        wide[i] = LLVMBuildFPExt(w->builder, halves[i], floats, "");
    LLVMValueRef sum =
        build_intrinsic(w->unit, "llvm.fmuladd", TYPES(floats), wide, MOST_PACKED_OPERANDS);
    return LLVMBuildFPTrunc(w->builder, sum, type, "");
}

LLVMValueRef build_packed(struct widener *w, LLVMValueRef call, LLVMValueRef *operands,
                          LLVMTypeRef type)
{
    int number = (int)constant_operand(call, PACKED_OPERATION);
    if (number == PACKED_FROM_FLOATS)
        return LLVMBuildBitCast(w->builder, round_to_pairs(w, operands + PACKED_FIRST_WORD), type,
                                "");
    LLVMTypeRef element =
        packed_element_type(w->unit, (enum packed_element)constant_operand(call, PACKED_ELEMENT));
    LLVMValueRef vectors[MOST_PACKED_OPERANDS];
    for (unsigned i = 0; i < MOST_PACKED_OPERANDS; i++)
        vectors[i] = as_vector_of(w->unit, operands[PACKED_FIRST_WORD + i], element);
    LLVMValueRef result = number == PACKED_CONTRACTED
                              ? contract(w, vectors)
                              : build_packed_operation(w->unit, number, vectors);
    if (number >= FIRST_PACKED_COMPARISON) {
        LLVMTypeRef bits = int_type(w->unit, type_bits(w->unit, element));
        result = LLVMBuildSExt(w->builder, result, type_like(LLVMTypeOf(result), bits), "");
    }
    return LLVMBuildBitCast(w->builder, result, type, "");
}

/* The bits of a word of the scalar code that may be set. */
static uint32_t possible_bits(LLVMValueRef word, unsigned depth)
{
    int64_t n;
    if (integer_constant(word, &n))
        return (uint32_t)n;
    if (!LLVMIsABinaryOperator(word) || depth == DEEPEST)
        return UINT32_MAX;
    uint32_t a = possible_bits(LLVMGetOperand(word, 0), depth + 1);
    LLVMValueRef b = LLVMGetOperand(word, 1);
    bool shifts = integer_constant(b, &n) && n >= 0 && n < PACKED_BITS;
    switch (opcode_of(word)) {
    case LLVMAnd: return a & possible_bits(b, depth + 1);
    case LLVMOr:
    case LLVMXor: return a | possible_bits(b, depth + 1);
    case LLVMShl: return shifts ? a << n : UINT32_MAX;
    case LLVMLShr: return shifts ? a >> n : UINT32_MAX;
    default: return UINT32_MAX;
    }
}

/* Bytes below 128 are the same with a sign and without. Unpacked weights of few bits are such. */
static bool has_small_bytes(LLVMValueRef word)
{
    return !(possible_bits(word, 0) & ~(uint32_t)LOW_BITS);
}

static LLVMValueRef masked(struct widener *w, LLVMValueRef words, int32_t mask)
{
    return LLVMBuildAnd(w->builder, words, int_like(LLVMTypeOf(words), mask), "");
}

static LLVMValueRef odd_bytes(struct widener *w, LLVMValueRef words)
{
    LLVMValueRef shorts = as_vector_of(w->unit, words, int_type(w->unit, 16));
    shorts = LLVMBuildLShr(w->builder, shorts, int_like(LLVMTypeOf(shorts), 8), "");
    return LLVMBuildBitCast(w->builder, shorts, LLVMTypeOf(words), "");
}

static LLVMValueRef dot_unsigned(struct widener *w, LLVMValueRef a, LLVMValueRef b)
{
    const struct target *target = w->plan->target;
    LLVMValueRef even = masked(w, a, EVEN_BYTES);
    even = target->dot_shorts(w->unit, even, masked(w, b, EVEN_BYTES));
    LLVMValueRef odd = odd_bytes(w, a);
    return LLVMBuildAdd(w->builder, even, target->dot_shorts(w->unit, odd, odd_bytes(w, b)), "");
}

/* The top bit of a byte of `a` is worth 128, or -128 with a sign. Those of `b` have a sign. */
static LLVMValueRef dot_in_two(struct widener *w, LLVMValueRef a, bool is_signed, LLVMValueRef b)
{
    const struct target *target = w->plan->target;
    LLVMValueRef low = target->dot_bytes(w->unit, masked(w, a, LOW_BITS), b);
    LLVMValueRef high = target->dot_bytes(w->unit, masked(w, a, ~LOW_BITS), b);
    return LLVMBuildBinOp(w->builder, is_signed ? LLVMSub : LLVMAdd, low, high, "");
}

static LLVMValueRef dot_bytes(struct widener *w, LLVMValueRef call, const LLVMValueRef *operands)
{
    const struct target *target = w->plan->target;
    bool small[2], is_signed[2] = {calls_primitive(call, PRIMITIVE_DOT_SIGNED),
                                   !calls_primitive(call, PRIMITIVE_DOT_UNSIGNED)};
    for (unsigned i = 0; i < 2; i++)
        small[i] = has_small_bytes(LLVMGetOperand(call, i));
    if (target->dot_any_bytes) /* like signs cost least */
        return target->dot_any_bytes(
            w->unit, (struct factor){operands[0], is_signed[small[0]]},
            (struct factor){operands[1], is_signed[small[0] || !small[1]]});
    for (unsigned i = 0; i < 2; i++) {
        bool fits = small[i] || (!is_signed[i] && target->dots_all_bytes);
        if (fits && (is_signed[!i] || small[!i]))
            return target->dot_bytes(w->unit, operands[i], operands[!i]);
    }
    return is_signed[1] ? dot_in_two(w, operands[0], is_signed[0], operands[1])
                        : dot_unsigned(w, operands[0], operands[1]);
}

static LLVMValueRef call_hook(struct widener *w, LLVMValueRef call, const LLVMValueRef *operands)
{
    const struct target *target = w->plan->target;
    if (!target->dot_shorts)
        fail_at(NULL, "internal: the device library was not linked");
    if (calls_primitive(call, PRIMITIVE_PICK_BYTES))
        return target->pick_bytes(w->unit, operands[0], operands[1], operands[2]);
    if (calls_primitive(call, PRIMITIVE_DOT_SHORTS))
        return target->dot_shorts(w->unit, operands[0], operands[1]);
    return dot_bytes(w, call, operands);
}

LLVMValueRef build_packed_by_hook(struct widener *w, LLVMValueRef call, LLVMValueRef *operands,
                                  LLVMTypeRef type)
{
    if (is_vector(type) && LLVMGetVectorSize(type) >= FEWEST_HOOK_LANES)
        return call_hook(w, call, operands);
    LLVMValueRef vectors[MOST_PACKED_OPERANDS] = {0}, word = NULL;
    for (unsigned i = 0; i < operand_count(call); i++) {
        word = LLVMBuildBitCast(w->builder, operands[i], int_type(w->unit, PACKED_BITS), "");
        vectors[i] = build_splat(w->unit, word, FEWEST_HOOK_LANES);
    }
    word = LLVMBuildExtractElement(w->builder, call_hook(w, call, vectors),
                                   const_int(w->unit, 32, 0), "");
    return LLVMBuildBitCast(w->builder, word, type, "");
}
