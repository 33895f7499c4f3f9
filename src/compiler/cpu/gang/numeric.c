/* Floating-point arithmetic that the CPU lacks or would do lane by lane. */
#include "compiler/cpu/gang/operation.h"

#include "compiler/ir/inspect.h"

#include <math.h>

/* The least integer becomes the greatest by flipping its bits. */
static LLVMValueRef truncate_and_repair(struct widener *w, LLVMValueRef real, LLVMTypeRef type)
{
    LLVMBuilderRef builder = w->builder;
    LLVMValueRef result = w->plan->target->truncate(w->unit, real);
    LLVMValueRef beyond =
        LLVMBuildFCmp(builder, LLVMRealOGE, real, real_like(LLVMTypeOf(real), 0x1p31), "");
    result = LLVMBuildXor(builder, result, LLVMBuildSExt(builder, beyond, type, ""), "");
    LLVMValueRef is_number = LLVMBuildFCmp(builder, LLVMRealORD, real, real, "");
    return LLVMBuildAnd(builder, result, LLVMBuildSExt(builder, is_number, type, ""), "");
}

/* LLVM would go lane by lane where the integers are narrower than a double. */
static LLVMValueRef convert_and_clamp(struct widener *w, LLVMValueRef real, LLVMTypeRef type,
                                      bool is_signed)
{
    struct unit *unit = w->unit;
    unsigned bits = LLVMGetIntTypeWidth(scalar_type(type));
    unsigned own_bits = bits > 32 ? 64 : type_bits(unit, scalar_type(LLVMTypeOf(real)));
    LLVMTypeRef own = type_like(type, int_type(unit, own_bits));
    LLVMValueRef result = build_intrinsic(unit, is_signed ? "llvm.fptosi.sat" : "llvm.fptoui.sat",
                                          TYPES(own, LLVMTypeOf(real)), VALUES(real));
    if (bits == own_bits)
        return result;
    int64_t most = (int64_t)(UINT64_MAX >> (64 - bits + is_signed));
    result = build_intrinsic(unit, is_signed ? "llvm.smin" : "llvm.umin", TYPES(own),
                             VALUES(result, int_like(own, most)));
    if (is_signed)
        result =
            build_intrinsic(unit, "llvm.smax", TYPES(own), VALUES(result, int_like(own, ~most)));
    return LLVMBuildTrunc(w->builder, result, type, "");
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
    if (w->plan->target->saturates)
        return convert_and_clamp(w, real, type, is_signed);
    if (w->plan->target->truncate && is_signed && bits == 32 &&
        LLVMGetTypeKind(scalar_type(LLVMTypeOf(real))) == LLVMFloatTypeKind &&
        LLVMGetVectorSize(type) >= FEWEST_HOOK_LANES)
        return truncate_and_repair(w, real, type);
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

LLVMValueRef build_root_estimate(struct widener *w, LLVMValueRef x)
{
    const struct target *target = w->plan->target;
    LLVMTypeRef type = LLVMTypeOf(x);
    if (is_vector(type) && LLVMGetVectorSize(type) >= FEWEST_HOOK_LANES)
        return target->estimate_reciprocal_root(w->unit, x);
    x = LLVMBuildBitCast(w->builder, x, scalar_type(type), "");
    x = target->estimate_reciprocal_root(w->unit, build_splat(w->unit, x, FEWEST_HOOK_LANES));
    x = LLVMBuildExtractElement(w->builder, x, const_int(w->unit, 32, 0), "");
    return LLVMBuildBitCast(w->builder, x, type, "");
}

/* Each half of the number becomes the low bits of a power of two. Only the last sum rounds. */
LLVMValueRef build_double_from_long(struct widener *w, LLVMValueRef number, LLVMTypeRef type,
                                    bool is_signed)
{
    static const int64_t two_to_52 = 0x4330000000000000, two_to_84 = 0x4530000000000000;
    LLVMBuilderRef builder = w->builder;
    LLVMTypeRef longs = LLVMTypeOf(number);
    LLVMValueRef low = LLVMBuildAnd(builder, number, int_like(longs, UINT32_MAX), "");
    low = LLVMBuildOr(builder, low, int_like(longs, two_to_52), "");
    LLVMValueRef high = LLVMBuildLShr(builder, number, int_like(longs, 32), "");
    int64_t sign_bit = is_signed ? INT64_C(1) << 31 : 0; /* flipping it adds 2^63 */
    high = LLVMBuildXor(builder, high, int_like(longs, two_to_84 | sign_bit), "");
    double excess = 0x1p84 + (is_signed ? 0x1p63 : 0) + 0x1p52;
    high = LLVMBuildFSub(builder, LLVMBuildBitCast(builder, high, type, ""),
                         real_like(type, excess), "");
    return LLVMBuildFAdd(builder, high, LLVMBuildBitCast(builder, low, type, ""), "");
}

/* A 14-bit estimate and one Newton step give the chip's 1 ULP. */
LLVMValueRef build_reciprocal_root(struct widener *w, LLVMValueRef x)
{
    struct unit *unit = w->unit;
    LLVMBuilderRef builder = w->builder;
    LLVMTypeRef type = LLVMTypeOf(x);
    const struct target *target = w->plan->target;
    bool is_float = LLVMGetTypeKind(scalar_type(type)) == LLVMFloatTypeKind;
    if (target->reciprocal_root && is_float)
        return target->reciprocal_root(unit, x);
    if (!target->estimates_finely || !is_float)
        return LLVMBuildFDiv(builder, real_like(type, 1),
                             build_intrinsic(unit, "llvm.sqrt", TYPES(type), VALUES(x)), "");
    if (!is_vector(type))
        return LLVMBuildExtractElement(builder, build_reciprocal_root(w, splat(w, x)),
                                       const_int(unit, 32, 0), "");
    LLVMValueRef guess = target->estimate_reciprocal_root(unit, x);
    LLVMValueRef root = LLVMBuildFNeg(builder, LLVMBuildFMul(builder, x, guess, ""), "");
    LLVMValueRef error = build_fused(unit, root, guess, real_like(type, 1));
    LLVMValueRef half = LLVMBuildFMul(builder, guess, real_like(type, 0.5), "");
    LLVMValueRef better = build_fused(unit, half, error, guess);
    /* For zero and infinity the estimate is exact and the step gives NaN. */
    return LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealORD, error, error, ""), better,
                           guess, "");
}

LLVMValueRef build_scale(struct widener *w, LLVMValueRef x, LLVMValueRef n)
{
    if (!w->plan->target->scale)
        fail_at(NULL, "internal: the device library was not linked");
    if (is_vector(LLVMTypeOf(x)))
        return w->plan->target->scale(w->unit, x, n);
    LLVMValueRef exponents = splat(w, n);
    return LLVMBuildExtractElement(w->builder, build_scale(w, splat(w, x), exponents),
                                   const_int(w->unit, 32, 0), "");
}
