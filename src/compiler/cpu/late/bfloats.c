#include "compiler/cpu/late/late.h"

#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/rounding.h"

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
