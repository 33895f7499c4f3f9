/* Arithmetic that the CPU lacks, would trap on or would do lane by lane. */
#include "compiler/cpu/widen.h"

#include <math.h>

static LLVMValueRef equals(struct widener *w, LLVMValueRef value, int64_t number)
{
    return LLVMBuildICmp(w->builder, LLVMIntEQ, value, int_like(LLVMTypeOf(value), number), "");
}

/* A double holds the quotient of two 32-bit numbers well enough to truncate it. For a divisor that
 * the lanes share, a reciprocal does too once it is raised a little: a quotient that is not whole
 * lies at least 2^-32 of itself below the next number. */
static LLVMValueRef divide_as_doubles(struct widener *w, LLVMValueRef a, LLVMValueRef b,
                                      bool is_signed)
{
    LLVMBuilderRef builder = w->builder;
    LLVMTypeRef real = LLVMDoubleTypeInContext(w->unit->context), type = LLVMTypeOf(a);
    LLVMOpcode to_real = is_signed ? LLVMSIToFP : LLVMUIToFP;
    LLVMValueRef top = LLVMBuildCast(builder, to_real, a, type_like(type, real), "");
    LLVMValueRef bottom = LLVMBuildCast(builder, to_real, b, type_like(LLVMTypeOf(b), real), "");
    LLVMValueRef quotient =
        is_vector(LLVMTypeOf(b))
            ? LLVMBuildFDiv(builder, top, bottom, "")
            : LLVMBuildFMul(
                  builder, top,
                  splat(w, LLVMBuildFDiv(builder, real_like(real, 1 + 0x1p-40), bottom, "")), "");
    return LLVMBuildCast(builder, is_signed ? LLVMFPToSI : LLVMFPToUI, quotient, type, "");
}

static LLVMValueRef like_dividend(struct widener *w, LLVMValueRef a, LLVMValueRef b)
{
    return LLVMTypeOf(a) == LLVMTypeOf(b) ? b : splat(w, b);
}

/* Wide numbers mostly hold small values. */
static LLVMValueRef divide_wide(struct widener *w, LLVMValueRef a, LLVMValueRef b, bool is_signed)
{
    LLVMBuilderRef builder = w->builder;
    LLVMTypeRef type = LLVMTypeOf(a), narrow = int_type(w->unit, 32);
    LLVMValueRef both = LLVMBuildOr(builder, a, like_dividend(w, a, b), "");
    LLVMValueRef large = LLVMBuildICmp(builder, LLVMIntUGT, both, int_like(type, INT32_MAX), "");
    large = blend(w, w->part, large, LLVMConstNull(LLVMTypeOf(large)));
    struct choice slow = choice_begin(w, LLVMBuildFreeze(builder, vector_any(w, large), ""));
    choice_expect(w, &slow, false);
    LLVMValueRef exact =
        LLVMBuildBinOp(builder, is_signed ? LLVMSDiv : LLVMUDiv, a, like_dividend(w, a, b), "");
    choice_else(w, &slow);
    LLVMValueRef quick =
        divide_as_doubles(w, LLVMBuildTrunc(builder, a, type_like(type, narrow), ""),
                          LLVMBuildTrunc(builder, b, type_like(LLVMTypeOf(b), narrow), ""), true);
    quick = LLVMBuildZExt(builder, quick, type, "");
    choice_end(w, &slow, &exact, &quick, 1);
    return exact;
}

/* `b` is safe to divide by, and may be a scalar beside a vector `a`. */
static LLVMValueRef divide(struct widener *w, LLVMValueRef a, LLVMValueRef b, bool is_signed,
                           bool widened)
{
    if (!widened)
        return LLVMBuildBinOp(w->builder, is_signed ? LLVMSDiv : LLVMUDiv, a, b, "");
    if (LLVMGetIntTypeWidth(scalar_type(LLVMTypeOf(a))) <= 32)
        return divide_as_doubles(w, a, b, is_signed);
    return divide_wide(w, a, b, is_signed);
}

/* Never traps: x / 0 is all ones, x % 0 is x, and the lowest number divided by -1 is itself. */
LLVMValueRef build_division(struct widener *w, LLVMValueRef division, LLVMValueRef a,
                            LLVMValueRef b)
{
    LLVMBuilderRef builder = w->builder;
    LLVMOpcode opcode = opcode_of(division);
    LLVMTypeRef type = LLVMTypeOf(a);
    bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
    bool widened = is_vector(type) && !is_vector(LLVMTypeOf(division));
    LLVMValueRef divisor = LLVMGetOperand(division, 1);
    int64_t number;
    if (integer_constant(divisor, &number) && number != 0 && number != -1 &&
        (!widened || LLVMGetIntTypeWidth(scalar_type(type)) <= 32 || !(number & (number - 1))))
        return LLVMBuildBinOp(builder, opcode, a, b, "");
    if (widened && shape(w, divisor).level < LEVEL_LANE && !shape(w, divisor).offsets)
        b = get_scalar(w, divisor, w->part);

    a = LLVMBuildFreeze(builder, a, "");
    b = LLVMBuildFreeze(builder, b, "");
    LLVMValueRef zero = equals(w, b, 0), negates = equals(w, b, -1);
    LLVMValueRef unsafe = is_signed ? LLVMBuildOr(builder, zero, negates, "") : zero;
    LLVMValueRef safe = LLVMBuildSelect(builder, unsafe, int_like(LLVMTypeOf(b), 1), b, "");
    LLVMValueRef quotient = divide(w, a, safe, is_signed, widened);
    if (is_signed)
        quotient = LLVMBuildSelect(builder, negates, LLVMBuildNeg(builder, a, ""), quotient, "");
    if (opcode == LLVMURem || opcode == LLVMSRem)
        return LLVMBuildSub(builder, a, LLVMBuildMul(builder, quotient, like_dividend(w, a, b), ""),
                            "");
    return LLVMBuildSelect(builder, zero, LLVMConstAllOnes(type), quotient, "");
}

LLVMValueRef build_saturating_conversion(struct widener *w, LLVMValueRef real, LLVMTypeRef type,
                                         bool is_signed)
{
    LLVMBuilderRef builder = w->builder;
    unsigned bits = LLVMGetIntTypeWidth(scalar_type(type));
    if (bits > 64)
        return NULL;
    if (LLVMGetTypeKind(scalar_type(LLVMTypeOf(real))) != LLVMDoubleTypeKind)
        real = LLVMBuildFPCast(builder, real,
                               type_like(type, LLVMFloatTypeInContext(w->unit->context)), "");
    double end = ldexp(1, (int)bits - is_signed);
    int64_t most = (int64_t)(UINT64_MAX >> (64 - bits + is_signed));
    LLVMValueRef lowest = real_like(LLVMTypeOf(real), is_signed ? -end : 0);
    LLVMValueRef above = LLVMBuildFCmp(builder, LLVMRealOGT, real, lowest, "");
    LLVMValueRef result =
        LLVMBuildCast(builder, is_signed ? LLVMFPToSI : LLVMFPToUI,
                      LLVMBuildSelect(builder, above, real, lowest, ""), type, "");
    LLVMValueRef beyond =
        LLVMBuildFCmp(builder, LLVMRealOGE, real, real_like(LLVMTypeOf(real), end), "");
    result = LLVMBuildSelect(builder, beyond, int_like(type, most), result, "");
    if (!is_signed)
        return result;
    return LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealUNO, real, real, ""),
                           LLVMConstNull(type), result, "");
}

/* Rounds in integer code: older libgcc lacks the call, and some CPUs' instruction flushes. */
LLVMValueRef build_bfloat(struct unit *unit, LLVMValueRef real, LLVMTypeRef type)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef word = type_like(type, int_type(unit, 32));
    LLVMValueRef single =
        LLVMBuildFPCast(builder, real, type_like(type, LLVMFloatTypeInContext(unit->context)), "");
    LLVMValueRef bits = LLVMBuildBitCast(builder, single, word, ""), shift = int_like(word, 16);
    if (single != real) {
        /* Rounding to odd first keeps the second rounding right. */
        LLVMValueRef back = LLVMBuildFPExt(builder, single, LLVMTypeOf(real), "");
        LLVMValueRef grew = LLVMBuildFCmp(
            builder, LLVMRealOGT,
            build_intrinsic(unit, "llvm.fabs", TYPES(LLVMTypeOf(real)), VALUES(back)),
            build_intrinsic(unit, "llvm.fabs", TYPES(LLVMTypeOf(real)), VALUES(real)), "");
        LLVMValueRef inexact = LLVMBuildFCmp(builder, LLVMRealONE, back, real, "");
        bits = LLVMBuildSub(builder, bits, LLVMBuildZExt(builder, grew, word, ""), "");
        bits = LLVMBuildOr(builder, bits, LLVMBuildZExt(builder, inexact, word, ""), "");
    }
    LLVMValueRef odd =
        LLVMBuildAnd(builder, LLVMBuildLShr(builder, bits, shift, ""), int_like(word, 1), "");
    LLVMValueRef rounded =
        LLVMBuildAdd(builder, LLVMBuildAdd(builder, bits, odd, ""), int_like(word, 0x7fff), "");
    rounded =
        LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealUNO, real, real, ""),
                        LLVMBuildOr(builder, bits, int_like(word, 0x400000), ""), rounded, "");
    rounded = LLVMBuildLShr(builder, rounded, shift, "");
    return LLVMBuildBitCast(
        builder, LLVMBuildTrunc(builder, rounded, type_like(type, int_type(unit, 16)), ""), type,
        "");
}

static bool uses_bfloat(const struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module)
        FOR_INSTRUCTIONS (instruction, function)
            if (LLVMGetTypeKind(scalar_type(LLVMTypeOf(instruction))) == LLVMBFloatTypeKind)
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

/* AVX-512's 14-bit estimate and one Newton step give the chip's 1 ULP. */
LLVMValueRef build_reciprocal_root(struct widener *w, LLVMValueRef x)
{
    struct unit *unit = w->unit;
    LLVMBuilderRef builder = w->builder;
    LLVMTypeRef type = LLVMTypeOf(x);
    if (!w->plan->target.avx512 || LLVMGetTypeKind(scalar_type(type)) != LLVMFloatTypeKind)
        return LLVMBuildFDiv(builder, real_like(type, 1),
                             build_intrinsic(unit, "llvm.sqrt", TYPES(type), VALUES(x)), "");
    if (!is_vector(type))
        return LLVMBuildExtractElement(builder, build_reciprocal_root(w, splat(w, x)),
                                       const_int(unit, 32, 0), "");
    unsigned lanes = w->plan->lanes;
    LLVMValueRef guess = build_intrinsic(
        unit, lanes == 16 ? "llvm.x86.avx512.rsqrt14.ps.512" : "llvm.x86.avx512.rsqrt14.ps.256",
        NONE, VALUES(x, LLVMConstNull(type), const_int(unit, lanes, -1)));
    LLVMValueRef root = LLVMBuildFNeg(builder, LLVMBuildFMul(builder, x, guess, ""), "");
    LLVMValueRef error =
        build_intrinsic(unit, "llvm.fma", TYPES(type), VALUES(root, guess, real_like(type, 1)));
    LLVMValueRef half = LLVMBuildFMul(builder, guess, real_like(type, 0.5), "");
    LLVMValueRef better =
        build_intrinsic(unit, "llvm.fma", TYPES(type), VALUES(half, error, guess));
    /* For zero and infinity the estimate is exact and the step gives NaN. */
    return LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealORD, error, error, ""), better,
                           guess, "");
}

/* x * 2^n, which AVX-512 has as one instruction. */
LLVMValueRef build_scale(struct widener *w, LLVMValueRef x, LLVMValueRef n)
{
    enum { CURRENT_ROUNDING = 4 };
    struct unit *unit = w->unit;
    if (!is_vector(LLVMTypeOf(x)))
        return LLVMBuildExtractElement(w->builder, build_scale(w, splat(w, x), splat(w, n)),
                                       const_int(unit, 32, 0), "");
    unsigned lanes = w->plan->lanes;
    LLVMValueRef operands[] = {x, n, LLVMConstNull(LLVMTypeOf(x)), const_int(unit, lanes, -1),
                               const_int(unit, 32, CURRENT_ROUNDING)};
    if (lanes == 16)
        return build_intrinsic(unit, "llvm.x86.avx512.mask.scalef.ps.512", NONE, operands, 5);
    return build_intrinsic(unit, "llvm.x86.avx512.mask.scalef.ps.256", NONE, operands, 4);
}
