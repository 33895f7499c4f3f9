/* Saturating conversions to integers, which LLVM would spell out at length. */
#include "compiler/nvptx/passes.h"

#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

#include <math.h>
#include <stdio.h>

enum { NAME_SIZE = 64 };

/* LLVM expands only the plain conversion to more than 64 bits. */
static LLVMValueRef build_long_conversion(struct unit *unit, LLVMValueRef real, LLVMTypeRef type,
                                          bool is_signed)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef wide = LLVMDoubleTypeInContext(unit->context);
    double end = ldexp(1, (int)LLVMGetIntTypeWidth(type) - is_signed);
    LLVMValueRef most =
        LLVMBuildLShr(builder, LLVMConstAllOnes(type), int_like(type, is_signed), "");
    real = LLVMBuildFPCast(builder, real, wide, "");
    LLVMValueRef result =
        LLVMBuildCast(builder, is_signed ? LLVMFPToSI : LLVMFPToUI, real, type, "");
    const struct {
        LLVMRealPredicate test;
        double bound;
        LLVMValueRef result;
    } limits[] = {{LLVMRealOGE, end, most},
                  {LLVMRealOLE, is_signed ? -end : 0, LLVMConstNot(most)},
                  {LLVMRealUNO, 0, LLVMConstNull(type)}};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        LLVMValueRef beyond =
            LLVMBuildFCmp(builder, limits[i].test, real, real_like(wide, limits[i].bound), "");
        result = LLVMBuildSelect(builder, beyond, limits[i].result, result, "");
    }
    return result;
}

/* PTX's conversions saturate, which LLVM does not know. Only from float to 32 bits is NaN 0,
 * as it always is for HIP. */
static void lower_conversion(struct unit *unit, LLVMValueRef call, bool is_signed)
{
    LLVMValueRef real = LLVMGetOperand(call, 0);
    LLVMTypeRef type = LLVMTypeOf(call);
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(real));
    bool wide = type == int_type(unit, 64);
    if (is_integer(type) && LLVMGetIntTypeWidth(type) > 64) {
        replace_instruction(call, build_long_conversion(unit, real, type, is_signed));
        return;
    }
    if ((kind != LLVMFloatTypeKind && kind != LLVMDoubleTypeKind) ||
        (!wide && type != int_type(unit, 32)))
        return;
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "llvm.nvvm.%c2%s%s.rz", kind == LLVMFloatTypeKind ? 'f' : 'd',
             is_signed ? "" : "u", wide ? "ll" : "i");
    LLVMValueRef result = build_intrinsic(unit, name, NONE, VALUES(real));
    if (!unit->is_cuda && (wide || kind == LLVMDoubleTypeKind))
        result = LLVMBuildSelect(unit->builder,
                                 LLVMBuildFCmp(unit->builder, LLVMRealORD, real, real, ""), result,
                                 LLVMConstNull(type), "");
    replace_instruction(call, result);
}

void nvptx_lower_conversions(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module) {
        FOR_INSTRUCTIONS (instruction, function) {
            bool is_signed = calls(instruction, "llvm.fptosi.sat");
            if (!is_signed && !calls(instruction, "llvm.fptoui.sat"))
                continue;
            build_before(unit, instruction);
            lower_conversion(unit, instruction, is_signed);
        }
    }
}
