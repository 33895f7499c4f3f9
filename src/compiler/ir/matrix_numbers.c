#include "compiler/ir/matrix_numbers.h"

#include "base/invariant.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

#include <math.h>

enum { WORD_BITS = 32, FLOAT_FRACTION_BITS = 23, FLOAT_BIAS = 127 };

/* Which codes of a small float are no finite numbers. */
enum specials { NO_SPECIALS, TOP_EXPONENT, TOP_MAGNITUDE, NEGATIVE_ZERO };

static const struct format {
    unsigned bits, fraction_bits, bias;
    enum specials specials;
} formats[] = {
    [NUMBER_E4M3] = {8, 3, 7, TOP_MAGNITUDE},
    [NUMBER_E5M2] = {8, 2, 15, TOP_EXPONENT},
    [NUMBER_E2M3] = {6, 3, 1, NO_SPECIALS},
    [NUMBER_E3M2] = {6, 2, 3, NO_SPECIALS},
    [NUMBER_E2M1] = {4, 1, 1, NO_SPECIALS},
    [NUMBER_E4M3_FNUZ] = {8, 3, 8, NEGATIVE_ZERO},
    [NUMBER_E5M2_FNUZ] = {8, 2, 16, NEGATIVE_ZERO},
    [NUMBER_E8M0] = {.bits = 8},
    [NUMBER_F16] = {.bits = 16, .fraction_bits = 10},
    [NUMBER_BF16] = {.bits = 16, .fraction_bits = 7},
    [NUMBER_F32] = {.bits = 32},
    [NUMBER_F64] = {.bits = 64},
    [NUMBER_I8] = {.bits = 8},
    [NUMBER_U8] = {.bits = 8},
    [NUMBER_I4] = {.bits = 4},
    [NUMBER_U4] = {.bits = 4},
    [NUMBER_U2] = {.bits = 2},
    [NUMBER_AND_BITS] = {.bits = 32},
    [NUMBER_XOR_BITS] = {.bits = 32},
};

unsigned number_bits(enum number_type type)
{
    return formats[type].bits;
}

bool is_whole_number(enum number_type type)
{
    return type >= NUMBER_I8;
}

LLVMTypeRef working_type(const struct unit *unit, enum number_type type)
{
    return is_whole_number(type) ? int_type(unit, WORD_BITS)
           : type == NUMBER_F64  ? LLVMDoubleTypeInContext(unit->context)
                                 : LLVMFloatTypeInContext(unit->context);
}

static LLVMValueRef compare(struct unit *unit, LLVMValueRef value, LLVMIntPredicate predicate,
                            int64_t constant)
{
    return LLVMBuildICmp(unit->builder, predicate, value, int_like(LLVMTypeOf(value), constant),
                         "");
}

static LLVMValueRef as(struct unit *unit, LLVMValueRef value, LLVMTypeRef element)
{
    return LLVMBuildBitCast(unit->builder, value, type_like(LLVMTypeOf(value), element), "");
}

static LLVMValueRef as_float(struct unit *unit, LLVMValueRef bits)
{
    return as(unit, bits, LLVMFloatTypeInContext(unit->context));
}

static LLVMValueRef unless(struct unit *unit, LLVMValueRef value, LLVMValueRef is_special,
                           double special)
{
    return LLVMBuildSelect(unit->builder, is_special, real_like(LLVMTypeOf(value), special), value,
                           "");
}

/* The slot's bits at the top of a word, above those of other slots. */
static LLVMValueRef build_top_bits(struct unit *unit, const LLVMValueRef *words, unsigned bits,
                                   unsigned slot)
{
    unsigned start = slot * bits, last = start + bits - 1;
    unsigned shift = WORD_BITS - 1 - last % WORD_BITS;
    LLVMValueRef top = build_by(unit, words[last / WORD_BITS], LLVMShl, shift);
    if (start / WORD_BITS == last / WORD_BITS)
        return top;
    return LLVMBuildOr(unit->builder, top,
                       build_by(unit, words[start / WORD_BITS], LLVMLShr, WORD_BITS - shift), "");
}

static LLVMValueRef build_small_float(struct unit *unit, struct format format, LLVMValueRef code)
{
    LLVMBuilderRef builder = unit->builder;
    int64_t sign = 1 << (format.bits - 1), least_normal = 1 << format.fraction_bits;
    LLVMValueRef magnitude = build_by(unit, code, LLVMAnd, sign - 1);
    LLVMValueRef moved =
        build_by(unit, magnitude, LLVMShl, FLOAT_FRACTION_BITS - format.fraction_bits);
    LLVMValueRef normal = as_float(
        unit, build_by(unit, moved, LLVMAdd, (FLOAT_BIAS - format.bias) << FLOAT_FRACTION_BITS));
    LLVMTypeRef type = LLVMTypeOf(normal);
    LLVMValueRef step = real_like(type, 2.0 / (double)(least_normal << format.bias));
    LLVMValueRef denormal =
        LLVMBuildFMul(builder, LLVMBuildSIToFP(builder, magnitude, type, ""), step, "");
    LLVMValueRef value = LLVMBuildSelect(
        builder, compare(unit, magnitude, LLVMIntSLT, least_normal), denormal, normal, "");
    switch (format.specials) {
    case TOP_EXPONENT:
        value =
            unless(unit, value, compare(unit, magnitude, LLVMIntEQ, sign - least_normal), INFINITY);
        value = unless(unit, value, compare(unit, magnitude, LLVMIntSGT, sign - least_normal), NAN);
        break;
    case TOP_MAGNITUDE:
        value = unless(unit, value, compare(unit, magnitude, LLVMIntEQ, sign - 1), NAN);
        break;
    case NEGATIVE_ZERO:
        value = unless(unit, value, compare(unit, code, LLVMIntEQ, sign), NAN);
        break;
    case NO_SPECIALS: break;
    }
    LLVMValueRef top =
        build_by(unit, build_by(unit, code, LLVMAnd, sign), LLVMShl, WORD_BITS - format.bits);
    return as_float(unit,
                    LLVMBuildOr(builder, as(unit, value, int_type(unit, WORD_BITS)), top, ""));
}

/* An exponent alone. The least is a denormal float, and the greatest NaN. */
static LLVMValueRef build_scale(struct unit *unit, LLVMValueRef code)
{
    LLVMValueRef power = as_float(unit, build_by(unit, code, LLVMShl, FLOAT_FRACTION_BITS));
    power = unless(unit, power, compare(unit, code, LLVMIntEQ, 0), 0x1p-127);
    return unless(unit, power, compare(unit, code, LLVMIntEQ, UINT8_MAX), NAN);
}

static LLVMValueRef build_double(struct unit *unit, LLVMValueRef low, LLVMValueRef high)
{
    LLVMTypeRef wide = type_like(LLVMTypeOf(low), int_type(unit, 2 * WORD_BITS));
    high = build_by(unit, LLVMBuildZExt(unit->builder, high, wide, ""), LLVMShl, WORD_BITS);
    low = LLVMBuildZExt(unit->builder, low, wide, "");
    return as(unit, LLVMBuildOr(unit->builder, high, low, ""), working_type(unit, NUMBER_F64));
}

static LLVMValueRef build_half(struct unit *unit, LLVMValueRef code)
{
    LLVMTypeRef type = LLVMTypeOf(code);
    code = LLVMBuildTrunc(unit->builder, code, type_like(type, int_type(unit, 16)), "");
    return LLVMBuildFPExt(unit->builder, as(unit, code, LLVMHalfTypeInContext(unit->context)),
                          type_like(type, working_type(unit, NUMBER_F16)), "");
}

LLVMValueRef build_number(struct unit *unit, enum number_type type, const LLVMValueRef *words,
                          unsigned slot)
{
    if (type == NUMBER_F64)
        return build_double(unit, words[2 * (size_t)slot], words[2 * (size_t)slot + 1]);
    if (type == NUMBER_F32)
        return as_float(unit, words[slot]);
    unsigned bits = number_bits(type);
    bool is_signed = type == NUMBER_I8 || type == NUMBER_I4;
    LLVMValueRef code = build_by(unit, build_top_bits(unit, words, bits, slot),
                                 is_signed ? LLVMAShr : LLVMLShr, WORD_BITS - bits);
    switch (type) {
    case NUMBER_F16: return build_half(unit, code);
    case NUMBER_BF16: return as_float(unit, build_by(unit, code, LLVMShl, WORD_BITS - bits));
    case NUMBER_E8M0: return build_scale(unit, code);
    default: return is_whole_number(type) ? code : build_small_float(unit, formats[type], code);
    }
}

LLVMValueRef build_flushed_word(struct unit *unit, enum number_type type, LLVMValueRef word)
{
    ASSERT(number_bits(type) == 16);
    LLVMValueRef pair = as_vector_of(unit, word, int_type(unit, 16));
    int64_t exponent = INT16_MAX >> formats[type].fraction_bits << formats[type].fraction_bits;
    LLVMValueRef is_tiny = compare(unit, build_by(unit, pair, LLVMAnd, exponent), LLVMIntEQ, 0);
    pair = LLVMBuildSelect(unit->builder, is_tiny, LLVMConstNull(LLVMTypeOf(pair)), pair, "");
    return LLVMBuildBitCast(unit->builder, pair, LLVMTypeOf(word), "");
}

LLVMValueRef build_product_step(struct unit *unit, enum number_type type, LLVMValueRef sum,
                                LLVMValueRef a, LLVMValueRef b)
{
    if (type == NUMBER_AND_BITS || type == NUMBER_XOR_BITS) {
        LLVMValueRef bits =
            LLVMBuildBinOp(unit->builder, type == NUMBER_AND_BITS ? LLVMAnd : LLVMXor, a, b, "");
        LLVMValueRef count =
            build_intrinsic(unit, "llvm.ctpop", TYPES(LLVMTypeOf(sum)), VALUES(bits));
        return LLVMBuildAdd(unit->builder, sum, count, "");
    }
    if (is_whole_number(type))
        return LLVMBuildAdd(unit->builder, sum, LLVMBuildMul(unit->builder, a, b, ""), "");
    /* A product of the others is exact as a float, so a CPU that cannot fuse need not. */
    bool rounds = type == NUMBER_BF16 || type == NUMBER_F32 || type == NUMBER_F64;
    return build_intrinsic(unit, rounds ? "llvm.fma" : "llvm.fmuladd", TYPES(LLVMTypeOf(sum)),
                           VALUES(a, b, sum));
}

LLVMValueRef build_scaled_step(struct unit *unit, LLVMValueRef sum, LLVMValueRef products,
                               LLVMValueRef a_scale, LLVMValueRef b_scale)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef type = LLVMTypeOf(sum), wide = type_like(type, working_type(unit, NUMBER_F64));
    LLVMValueRef scale = LLVMBuildFMul(builder, LLVMBuildFPExt(builder, a_scale, wide, ""),
                                       LLVMBuildFPExt(builder, b_scale, wide, ""), "");
    products = LLVMBuildFMul(builder, LLVMBuildFPExt(builder, products, wide, ""), scale, "");
    return LLVMBuildFAdd(builder, sum, LLVMBuildFPTrunc(builder, products, type, ""), "");
}
