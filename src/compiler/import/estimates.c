/* nvcc's -prec-div=false and -prec-sqrt=false loosen single precision alone, which no flag of
 * Clang's does. So the driver marks the functions, and here their operations get LLVM's flags. */
#include "compiler/import/passes.h"

#include "base/bundle.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

static void allow(LLVMValueRef instruction, LLVMFastMathFlags flags)
{
    if (LLVMGetTypeKind(scalar_type(LLVMTypeOf(instruction))) == LLVMFloatTypeKind)
        LLVMSetFastMathFlags(instruction, LLVMGetFastMathFlags(instruction) | flags);
}

void import_estimates(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module) {
        bool divisions = string_attribute(function, BUNDLE_APPROXIMATE_DIVISION) != NULL;
        bool roots = string_attribute(function, BUNDLE_APPROXIMATE_ROOT) != NULL;
        FOR_INSTRUCTIONS (instruction, function) {
            if (divisions && opcode_of(instruction) == LLVMFDiv)
                allow(instruction, LLVMFastMathApproxFunc | LLVMFastMathAllowReciprocal);
            else if (roots && calls(instruction, "llvm.sqrt"))
                allow(instruction, LLVMFastMathApproxFunc);
        }
        remove_attribute(function, BUNDLE_APPROXIMATE_DIVISION);
        remove_attribute(function, BUNDLE_APPROXIMATE_ROOT);
    }
}
