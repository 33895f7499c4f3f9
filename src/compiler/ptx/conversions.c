/* cvt. */
#include "compiler/ptx/instruction.h"

#include <float.h>

#define CONVERTED "s8 u8 " PTX_INTEGERS " " PTX_REALS
#define WHOLE_ROUNDINGS "rni rzi rmi rpi"

static LLVMTypeRef float_type(const struct ptx_instruction *in)
{
    return LLVMFloatTypeInContext(in->unit->context);
}

static LLVMValueRef magnitude(struct ptx_instruction *in, LLVMValueRef real)
{
    return ptx_intrinsic(in, "llvm.fabs", VALUES(real));
}

static LLVMValueRef at_least_float(struct ptx_instruction *in, LLVMValueRef real)
{
    bool is_short = type_bits(in->unit, LLVMTypeOf(real)) < 32;
    return is_short ? LLVMBuildFPExt(in->builder, real, float_type(in), "") : real;
}

/* ---- To integers ---- */

static LLVMValueRef convert_integer(struct ptx_instruction *in, LLVMValueRef value,
                                    struct ptx_type from, struct ptx_type to)
{
    bool is_signed = from.class == PTX_SIGNED, to_signed = to.class == PTX_SIGNED;
    if (ptx_take(in, "sat")) {
        if (is_signed)
            value = ptx_clamp(in, value, to.bits < from.bits ? to.bits : from.bits, to_signed);
        else if (to.bits - to_signed < from.bits)
            value = ptx_at_most(in, value, (int64_t)(UINT64_MAX >> (64 - to.bits + to_signed)));
    }
    return ptx_resize(in, value, to.bits, is_signed);
}

static LLVMValueRef round_to_whole(struct ptx_instruction *in, LLVMValueRef real,
                                   enum ptx_rounding rounding)
{
    static const char *const names[] = {"llvm.rint", "llvm.trunc", "llvm.floor", "llvm.ceil"};
    return ptx_intrinsic(in, names[rounding], VALUES(real));
}

/* It always saturates. */
static LLVMValueRef real_to_integer(struct ptx_instruction *in, LLVMValueRef real,
                                    struct ptx_type to)
{
    bool to_signed = to.class == PTX_SIGNED;
    enum ptx_rounding rounding = ptx_need_choice(in, WHOLE_ROUNDINGS);
    ptx_take(in, "sat");
    real = at_least_float(in, real);
    if (rounding != PTX_TO_ZERO)
        real = round_to_whole(in, real, rounding);
    bool is_short = to.bits < 32;
    LLVMTypeRef type = is_short ? int_type(in->unit, 32) : to.llvm;
    LLVMValueRef whole =
        build_intrinsic(in->unit, to_signed || is_short ? "llvm.fptosi.sat" : "llvm.fptoui.sat",
                        TYPES(type, LLVMTypeOf(real)), VALUES(real));
    if (!is_short)
        return whole;
    whole = ptx_resize(in, ptx_clamp(in, whole, to.bits, to_signed), to.bits, false);
    if (LLVMTypeOf(real) == float_type(in))
        return whole;
    /* From a double, a NaN gives the top bit at every width. */
    LLVMValueRef is_nan = LLVMBuildFCmp(in->builder, LLVMRealUNO, real, real, "");
    return ptx_select(in, is_nan, int_like(to.llvm, 1 << (to.bits - 1)), whole);
}

/* Clamps two words, and shifts them into a third. */
static void lower_pack(struct ptx_instruction *in)
{
    ptx_need_choice(in, "pack");
    ptx_need_choice(in, "sat");
    int choice = ptx_need_choice(in, "u2 s2 u4 s4 u8 s8 u16 s16");
    unsigned bits = 2U << choice / 2, count = bits == 16 ? 3 : 4;
    ptx_take_type(in, "s32");
    ptx_take(in, "b32");
    ptx_expect_operands(in, count, count);
    LLVMValueRef packed = bits == 16 ? const_int(in->unit, 32, 0) : ptx_read_word(in, 3);
    for (unsigned i = 1; i <= 2; i++) {
        LLVMValueRef field = ptx_clamp(in, ptx_read_word(in, i), bits, choice % 2);
        field = build_by(in->unit, field, LLVMAnd, (1 << bits) - 1);
        packed = LLVMBuildOr(in->builder, build_by(in->unit, packed, LLVMShl, bits), field, "");
    }
    ptx_write(in, 0, packed);
}

/* ---- To reals ---- */

/* Rounds to nearest, and steps to the neighbour if that went the wrong way. */
static LLVMValueRef narrow(struct ptx_instruction *in, LLVMValueRef real, LLVMTypeRef type,
                           enum ptx_rounding rounding)
{
    LLVMBuilderRef builder = in->builder;
    LLVMValueRef nearest = LLVMBuildFPCast(builder, real, type, "");
    if (rounding == PTX_NEAREST ||
        type_bits(in->unit, type) >= type_bits(in->unit, LLVMTypeOf(real)))
        return nearest;
    LLVMValueRef size = magnitude(in, real);
    LLVMValueRef got = magnitude(in, LLVMBuildFPExt(builder, nearest, LLVMTypeOf(real), ""));
    LLVMValueRef bits = ptx_bits_of(in, nearest);
    unsigned width = type_bits(in->unit, type);
    LLVMValueRef step =
        ptx_resize(in, LLVMBuildFCmp(builder, LLVMRealOGT, got, size, ""), width, true);
    if (rounding != PTX_TO_ZERO) {
        LLVMValueRef grows = ptx_test(in, bits, rounding == PTX_UP ? LLVMIntSGE : LLVMIntSLT, 0);
        LLVMValueRef falls_short = LLVMBuildFCmp(builder, LLVMRealOLT, got, size, "");
        step = ptx_select(in, grows, ptx_resize(in, falls_short, width, false), step);
    }
    return LLVMBuildBitCast(builder, LLVMBuildAdd(builder, bits, step, ""), type, "");
}

/* The two words of a long integer are exact as doubles, and only their sum rounds. A narrower type
 * must see no more of the lowest bits than whether there are any. */
static LLVMValueRef long_to_double(struct ptx_instruction *in, LLVMValueRef value, bool is_signed,
                                   LLVMTypeRef final, enum ptx_rounding rounding)
{
    enum { LOST_BITS = 64 - DBL_MANT_DIG, LOST = (1 << LOST_BITS) - 1 };
    struct unit *unit = in->unit;
    LLVMBuilderRef builder = in->builder;
    LLVMTypeRef type = LLVMDoubleTypeInContext(unit->context);
    LLVMOpcode cast = is_signed ? LLVMSIToFP : LLVMUIToFP;
    if (final != type) {
        LLVMValueRef size =
            is_signed ? ptx_intrinsic(in, "llvm.abs", VALUES(value, const_int(unit, 1, false)))
                      : value;
        LLVMValueRef any = build_by(unit, build_by(unit, value, LLVMAnd, LOST), LLVMAdd, LOST);
        LLVMValueRef odd = build_by(unit, LLVMBuildOr(builder, value, any, ""), LLVMAnd, ~LOST);
        value = ptx_select(in, ptx_test(in, size, LLVMIntULT, 1LL << DBL_MANT_DIG), value, odd);
        return LLVMBuildCast(builder, cast, value, type, "");
    }
    LLVMValueRef high = LLVMBuildCast(
        builder, cast, build_by(unit, value, LLVMAnd, ~(int64_t)UINT32_MAX), type, "");
    LLVMValueRef low = LLVMBuildUIToFP(builder, ptx_resize(in, value, 32, false), type, "");
    return ptx_directed(in, "add", rounding, VALUES(high, low));
}

static LLVMValueRef integer_to_real(struct ptx_instruction *in, LLVMValueRef value,
                                    struct ptx_type from, LLVMTypeRef type)
{
    bool is_signed = from.class == PTX_SIGNED;
    enum ptx_rounding rounding = ptx_need_choice(in, PTX_ROUNDINGS);
    LLVMOpcode cast = is_signed ? LLVMSIToFP : LLVMUIToFP;
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    /* An integer that a float cannot hold is far beyond the halves. */
    LLVMTypeRef exact = from.bits < 32 || kind == LLVMHalfTypeKind
                            ? float_type(in)
                            : LLVMDoubleTypeInContext(in->unit->context);
    if (rounding == PTX_NEAREST && (kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind))
        return LLVMBuildCast(in->builder, cast, value, type, "");
    LLVMValueRef real = from.bits == 64 && kind != LLVMHalfTypeKind
                            ? long_to_double(in, value, is_signed, type, rounding)
                            : LLVMBuildCast(in->builder, cast, value, exact, "");
    return narrow(in, real, type, rounding);
}

static LLVMValueRef keep_finite(struct ptx_instruction *in, LLVMValueRef real, double largest)
{
    LLVMValueRef most = real_like(LLVMTypeOf(real), largest);
    LLVMValueRef is_beyond = LLVMBuildFCmp(in->builder, LLVMRealOGT, magnitude(in, real), most, "");
    return ptx_select(in, is_beyond, ptx_intrinsic(in, "llvm.copysign", VALUES(most, real)), real);
}

struct real_conversion {
    int rounding, whole_rounding;
    bool keeps_finite;
};

static LLVMValueRef convert_real(struct ptx_instruction *in, LLVMValueRef real, LLVMTypeRef type,
                                 struct real_conversion conversion)
{
    const double largest_half = 0x1.ffcp15, largest_bfloat = 0x1.fep127;
    if (LLVMTypeOf(real) == type && conversion.whole_rounding == PTX_ABSENT)
        return real;
    real = at_least_float(in, real);
    if (conversion.whole_rounding != PTX_ABSENT)
        real = round_to_whole(in, real, conversion.whole_rounding);
    if (conversion.keeps_finite)
        real = keep_finite(
            in, real, LLVMGetTypeKind(type) == LLVMHalfTypeKind ? largest_half : largest_bfloat);
    return narrow(in, real, type,
                  conversion.rounding == PTX_ABSENT ? PTX_NEAREST : conversion.rounding);
}

static LLVMValueRef read_source(struct ptx_instruction *in, unsigned index, struct ptx_type type,
                                bool flushes)
{
    LLVMValueRef value = ptx_read_operand(in, ptx_operand(in, index), type.llvm, PTX_WIDER);
    return flushes && type.llvm == float_type(in) ? ptx_flush(in, value) : value;
}

/* The first source of a pair goes to the upper half. */
static LLVMValueRef convert_reals(struct ptx_instruction *in, struct ptx_type from,
                                  struct ptx_type to, bool flushes)
{
    struct real_conversion conversion = {ptx_take_choice(in, PTX_ROUNDINGS),
                                         ptx_take_choice(in, WHOLE_ROUNDINGS),
                                         .keeps_finite = false};
    conversion.keeps_finite =
        type_bits(in->unit, scalar_type(to.llvm)) == 16 && ptx_take(in, "satfinite");
    if (!is_vector(to.llvm))
        return convert_real(in, read_source(in, 1, from, flushes), to.llvm, conversion);
    LLVMValueRef pair = LLVMGetPoison(to.llvm);
    for (unsigned i = 0; i < 2; i++) {
        LLVMValueRef one = convert_real(in, read_source(in, 2 - i, from, flushes),
                                        scalar_type(to.llvm), conversion);
        pair = LLVMBuildInsertElement(in->builder, pair, one, const_int(in->unit, 32, i), "");
    }
    return pair;
}

static LLVMValueRef convert_to_real(struct ptx_instruction *in, struct ptx_type from,
                                    struct ptx_type to, bool flushes)
{
    LLVMValueRef real = from.class == PTX_REAL
                            ? convert_reals(in, from, to, flushes)
                            : integer_to_real(in, read_source(in, 1, from, false), from, to.llvm);
    if (flushes && to.llvm == float_type(in))
        real = ptx_flush(in, real);
    if (ptx_take(in, "relu"))
        real = ptx_rectify(in, real);
    return ptx_take(in, "sat") ? ptx_saturate(in, real) : real;
}

static void lower_conversion(struct ptx_instruction *in)
{
    struct ptx_type to = ptx_take_type(in, CONVERTED);
    struct ptx_type from =
        ptx_take_type(in, is_vector(to.llvm) ? "f32" : "s8 u8 " PTX_INTEGERS " f16 bf16 f32 f64");
    /* The chip ignores it on the way to a half. */
    bool flushes = ptx_take(in, "ftz") && LLVMGetTypeKind(to.llvm) != LLVMHalfTypeKind;
    unsigned count = is_vector(to.llvm) ? 3 : 2;
    ptx_expect_operands(in, count, count);
    LLVMValueRef result;
    if (to.class == PTX_REAL)
        result = convert_to_real(in, from, to, flushes);
    else if (from.class == PTX_REAL)
        result = real_to_integer(in, read_source(in, 1, from, flushes), to);
    else
        result = convert_integer(in, read_source(in, 1, from, false), from, to);
    ptx_write_operand(in, ptx_operand(in, 0), result,
                      to.class == PTX_SIGNED ? PTX_WIDER_SIGNED : PTX_WIDER);
}

/* ---- The formats of the tensor cores ---- */

static void lower_to_tf32(struct ptx_instruction *in)
{
    enum { DROPPED_BITS = 13, HALF_STEP = 1 << (DROPPED_BITS - 1) };
    enum rounding { TIES_AWAY, TIES_TO_EVEN, TO_ZERO };
    const double largest = 0x1.ffcp127;
    struct unit *unit = in->unit;
    enum rounding rounding = ptx_need_choice(in, "rna rn rz");
    ptx_need_choice(in, "tf32");
    LLVMValueRef real = ptx_read(in, 1, ptx_take_type(in, "f32").llvm);
    ptx_expect_operands(in, 2, 2);
    if (ptx_take(in, "satfinite"))
        real = keep_finite(in, real, largest);
    if (ptx_take(in, "relu"))
        real = ptx_rectify(in, real);
    LLVMValueRef bits = ptx_bits_of(in, real), rounded = bits;
    if (rounding == TIES_TO_EVEN)
        rounded = LLVMBuildAdd(
            in->builder, bits,
            build_by(unit, build_by(unit, bits, LLVMLShr, DROPPED_BITS), LLVMAnd, 1), "");
    if (rounding != TO_ZERO)
        rounded =
            build_by(unit, rounded, LLVMAdd, rounding == TIES_AWAY ? HALF_STEP : HALF_STEP - 1);
    LLVMValueRef is_nan = LLVMBuildFCmp(in->builder, LLVMRealUNO, real, real, "");
    rounded = ptx_select(in, is_nan, rounding == TIES_AWAY ? bits : const_int(unit, 32, INT32_MAX),
                         rounded);
    ptx_write(in, 0, build_by(unit, rounded, LLVMAnd, -(1 << DROPPED_BITS)));
}

/* src/devlib/cuda/small_floats.c converts one element. */
static void lower_fp8(struct ptx_instruction *in)
{
    struct unit *unit = in->unit;
    LLVMBuilderRef builder = in->builder;
    ptx_need_choice(in, "rn");
    bool is_e5m2 = ptx_need_choice(in, "e4m3x2 e5m2x2"), rectifies = ptx_take(in, "relu");
    bool narrows = ptx_take(in, "satfinite");
    struct ptx_type wide = ptx_take_type(in, narrows ? "f32 f16x2" : "f16x2");
    LLVMTypeRef word = int_type(unit, 32), bytes = LLVMVectorType(int_type(unit, 8), 2);
    unsigned count = is_vector(wide.llvm) ? 2 : 3;
    ptx_expect_operands(in, count, count);
    LLVMValueRef results = LLVMGetPoison(narrows ? bytes : wide.llvm);
    for (unsigned i = 0; i < 2; i++) {
        LLVMValueRef index = const_int(unit, 32, i);
        LLVMValueRef one =
            count == 3 ? ptx_read(in, 2 - i, wide.llvm)
                       : LLVMBuildExtractElement(
                             builder, ptx_read(in, 1, narrows ? wide.llvm : bytes), index, "");
        one = narrows ? at_least_float(in, one)
                      : build_call(unit, is_e5m2 ? "__ptx_from_e5m2" : "__ptx_from_e4m3",
                                   float_type(in), VALUES(ptx_resize(in, one, 32, false)));
        one = rectifies ? ptx_rectify(in, one) : one;
        one = narrows ? ptx_resize(in,
                                   build_call(unit, is_e5m2 ? "__ptx_to_e5m2" : "__ptx_to_e4m3",
                                              word, VALUES(one)),
                                   8, false)
                      : LLVMBuildFPTrunc(builder, one, scalar_type(wide.llvm), "");
        results = LLVMBuildInsertElement(builder, results, one, index, "");
    }
    ptx_write(in, 0, results);
}

const struct ptx_opcode ptx_conversions[] = {
    {"cvt", lower_pack, .only_with = "pack"},
    {"cvt", lower_to_tf32, .only_with = "tf32"},
    {"cvt", lower_fp8, .only_with = "e4m3x2 e5m2x2"},
    {"cvt", .lower = lower_conversion},
    {0},
};
