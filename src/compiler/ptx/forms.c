#include "compiler/ptx/instruction.h"

#include <float.h>
#include <stdarg.h>
#include <stdio.h>

enum { LONGEST_NAME = 96 };

LLVMValueRef ptx_builtin(struct ptx_instruction *in, LLVMValueRef *arguments, unsigned count,
                         const char *format, ...)
{
    static const char prefix[] = "llvm.nvvm.";
    char name[sizeof prefix + LONGEST_NAME];
    va_list parts;
    va_start(parts, format);
    vsnprintf(name + sprintf(name, "%s", prefix), LONGEST_NAME, format, parts);
    va_end(parts);
    return build_intrinsic(in->unit, name, NONE, arguments, count);
}

LLVMValueRef ptx_intrinsic(struct ptx_instruction *in, const char *name, LLVMValueRef *arguments,
                           unsigned count)
{
    return build_intrinsic(in->unit, name, TYPES(LLVMTypeOf(arguments[0])), arguments, count);
}

/* ---- Integers ---- */

LLVMValueRef ptx_resize(struct ptx_instruction *in, LLVMValueRef integer, unsigned bits,
                        bool is_signed)
{
    LLVMTypeRef type = type_like(LLVMTypeOf(integer), int_type(in->unit, bits));
    return LLVMBuildIntCast2(in->builder, integer, type, is_signed, "");
}

LLVMValueRef ptx_clamp(struct ptx_instruction *in, LLVMValueRef integer, unsigned bits,
                       bool to_signed)
{
    LLVMTypeRef type = LLVMTypeOf(integer);
    int64_t most = (int64_t)(UINT64_MAX >> (64 - bits + to_signed));
    integer =
        ptx_intrinsic(in, "llvm.smax", VALUES(integer, int_like(type, to_signed ? ~most : 0)));
    if (bits >= LLVMGetIntTypeWidth(scalar_type(type)))
        return integer;
    return ptx_intrinsic(in, "llvm.smin", VALUES(integer, int_like(type, most)));
}

LLVMValueRef ptx_field(struct ptx_instruction *in, LLVMValueRef word, unsigned number,
                       unsigned bits, bool is_signed)
{
    LLVMValueRef field = build_by(in->unit, word, LLVMLShr, (int64_t)number * bits);
    return ptx_resize(in, ptx_resize(in, field, bits, false), 32, is_signed);
}

LLVMValueRef ptx_at_most(struct ptx_instruction *in, LLVMValueRef integer, int64_t most)
{
    return ptx_intrinsic(in, "llvm.umin", VALUES(integer, int_like(LLVMTypeOf(integer), most)));
}

LLVMValueRef ptx_select(struct ptx_instruction *in, LLVMValueRef condition, LLVMValueRef chosen,
                        LLVMValueRef other)
{
    return LLVMBuildSelect(in->builder, condition, chosen, other, "");
}

LLVMValueRef ptx_test(struct ptx_instruction *in, LLVMValueRef integer, LLVMIntPredicate predicate,
                      int64_t constant)
{
    return LLVMBuildICmp(in->builder, predicate, integer, int_like(LLVMTypeOf(integer), constant),
                         "");
}

/* ---- Reals ---- */

LLVMValueRef ptx_bits_of(struct ptx_instruction *in, LLVMValueRef real)
{
    LLVMTypeRef type = LLVMTypeOf(real);
    LLVMTypeRef word = int_type(in->unit, type_bits(in->unit, scalar_type(type)));
    return LLVMBuildBitCast(in->builder, real, type_like(type, word), "");
}

LLVMValueRef ptx_flush(struct ptx_instruction *in, LLVMValueRef real)
{
    LLVMTypeRef type = LLVMTypeOf(real);
    LLVMTypeKind kind = LLVMGetTypeKind(scalar_type(type));
    double least = kind == LLVMHalfTypeKind     ? 0x1p-14
                   : kind == LLVMDoubleTypeKind ? DBL_MIN
                                                : FLT_MIN;
    LLVMValueRef is_tiny =
        LLVMBuildFCmp(in->builder, LLVMRealOLT, ptx_intrinsic(in, "llvm.fabs", VALUES(real)),
                      real_like(type, least), "");
    LLVMValueRef zero = ptx_intrinsic(in, "llvm.copysign", VALUES(LLVMConstNull(type), real));
    return ptx_select(in, is_tiny, zero, real);
}

LLVMValueRef ptx_saturate(struct ptx_instruction *in, LLVMValueRef real)
{
    LLVMValueRef zero = LLVMConstNull(LLVMTypeOf(real)), one = real_like(LLVMTypeOf(real), 1);
    real = ptx_select(in, LLVMBuildFCmp(in->builder, LLVMRealOGT, real, zero, ""), real, zero);
    return ptx_select(in, LLVMBuildFCmp(in->builder, LLVMRealOLT, real, one, ""), real, one);
}

/* A NaN stays one. */
LLVMValueRef ptx_rectify(struct ptx_instruction *in, LLVMValueRef real)
{
    LLVMValueRef zero = LLVMConstNull(LLVMTypeOf(real));
    return ptx_select(in, LLVMBuildFCmp(in->builder, LLVMRealOLE, real, zero, ""), zero, real);
}

LLVMValueRef ptx_directed(struct ptx_instruction *in, const char *operation,
                          enum ptx_rounding rounding, LLVMValueRef *arguments, unsigned count)
{
    static const char *const modes[] = {
        [PTX_TO_ZERO] = "rtz", [PTX_DOWN] = "rtn", [PTX_UP] = "rtp"};
    LLVMTypeRef type = LLVMTypeOf(arguments[0]);
    char name[LONGEST_NAME];
    snprintf(name, sizeof name, "__ocml_%s_%s_f%u", operation, modes[rounding],
             type_bits(in->unit, type));
    return build_const_call(in->unit, name, type, arguments, count);
}
