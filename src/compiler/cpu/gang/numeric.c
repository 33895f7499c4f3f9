/* Floating-point arithmetic that the CPU lacks or would do lane by lane. */
#include "compiler/cpu/widen/widen.h"
#include "compiler/ir/inspect.h"

#include <math.h>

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

LLVMValueRef build_odd(struct unit *unit, LLVMValueRef nearest, LLVMValueRef grew,
                       LLVMValueRef inexact)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef word = type_like(LLVMTypeOf(nearest), int_type(unit, 32));
    LLVMValueRef bits = LLVMBuildBitCast(builder, nearest, word, "");
    bits = LLVMBuildSub(builder, bits, LLVMBuildZExt(builder, grew, word, ""), "");
    bits = LLVMBuildOr(builder, bits, LLVMBuildZExt(builder, inexact, word, ""), "");
    return LLVMBuildBitCast(builder, bits, LLVMTypeOf(nearest), "");
}

LLVMValueRef build_odd_float(struct unit *unit, LLVMValueRef real)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef type = LLVMTypeOf(real);
    LLVMValueRef single =
        LLVMBuildFPCast(builder, real, type_like(type, LLVMFloatTypeInContext(unit->context)), "");
    if (single == real)
        return real;
    LLVMValueRef back = LLVMBuildFPExt(builder, single, type, "");
    LLVMValueRef grew = LLVMBuildFCmp(
        builder, LLVMRealOGT, build_intrinsic(unit, "llvm.fabs", TYPES(type), VALUES(back)),
        build_intrinsic(unit, "llvm.fabs", TYPES(type), VALUES(real)), "");
    return build_odd(unit, single, grew, LLVMBuildFCmp(builder, LLVMRealONE, back, real, ""));
}

/* Rounds in integer code: older libgcc lacks the call, and some CPUs' instruction flushes. */
LLVMValueRef build_bfloat(struct unit *unit, LLVMValueRef real, LLVMTypeRef type)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef word = type_like(type, int_type(unit, 32));
    LLVMValueRef bits = LLVMBuildBitCast(builder, build_odd_float(unit, real), word, "");
    LLVMValueRef shift = int_like(word, 16);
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
