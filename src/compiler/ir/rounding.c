#include "compiler/ir/rounding.h"

#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

#include <math.h>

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

static bool is_known_number(LLVMValueRef value)
{
    LLVMBool is_inexact;
    return LLVMIsAConstantFP(value) && !isnan(LLVMConstRealGetDouble(value, &is_inexact));
}

LLVMValueRef build_extreme(struct unit *unit, struct extreme extreme, LLVMValueRef a,
                           LLVMValueRef b)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef type = LLVMTypeOf(a);
    if (LLVMGetTypeKind(scalar_type(type)) == LLVMHalfTypeKind && !extreme.computes_halves)
        type = type_like(type, LLVMFloatTypeInContext(unit->context));
    LLVMValueRef of_ties = LLVMBuildFPCast(builder, is_known_number(b) ? b : a, type, "");
    LLVMValueRef rival = LLVMBuildFPCast(builder, is_known_number(b) ? a : b, type, "");
    if (extreme.is_instruction) {
        const char *name = extreme.wins == LLVMRealOLT ? "llvm.minimumnum" : "llvm.maximumnum";
        return LLVMBuildFPCast(builder,
                               build_intrinsic(unit, name, TYPES(type), VALUES(rival, of_ties)),
                               LLVMTypeOf(a), "");
    }
    LLVMValueRef wins = LLVMBuildFCmp(builder, extreme.wins, rival, of_ties, "");
    LLVMValueRef result = LLVMBuildSelect(builder, wins, rival, of_ties, "");
    if (!is_known_number(of_ties) && !extreme.has_no_nans) {
        LLVMValueRef is_nan = LLVMBuildFCmp(builder, LLVMRealUNO, of_ties, of_ties, "");
        result = LLVMBuildSelect(builder, is_nan, rival, result, "");
    }
    return LLVMBuildFPCast(builder, result, LLVMTypeOf(a), "");
}
