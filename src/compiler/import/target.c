/* What the module and its functions say of their target. */
#include "compiler/import/passes.h"

#include "base/arch.h"
#include "base/text.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/kernel_args.h"

#include <llvm-c/Target.h>
#include <stdlib.h>

/* amdgcn aligns it to 8 bytes, and Clang has laid out structures for 16. */
#define CUDA_INT128 "-i128:128"

void import_layout(struct unit *unit)
{
    LLVMTargetDataRef amdgcn = LLVMCreateTargetDataLayout(unit->machine);
    char *layout = string_format("%s" CUDA_INT128, LLVMCopyStringRepOfTargetData(amdgcn));
    require_memory(layout != NULL);
    LLVMSetDataLayout(unit->module, layout);
    unit->layout = LLVMCreateTargetData(layout);
    free(layout);
}

static void bound_launches(LLVMValueRef kernel)
{
    static const char key[] = "nvvm.maxntid";
    const char *threads = string_attribute(kernel, key);
    set_kernel_launch_bound(kernel,
                            threads ? (uint32_t)strtoul(threads, NULL, 10) : DEFAULT_MAX_THREADS);
    remove_attribute(kernel, key);
}

void import_target(struct unit *unit)
{
    LLVMSetTarget(unit->module, AMDGCN_TRIPLE);
    FOR_FUNCTIONS (function, unit->module) {
        remove_attribute(function, "frame-pointer");
        remove_attribute(function, "target-cpu");
        remove_attribute(function, "target-features");
        if (LLVMIsDeclaration(function))
            continue;
        LLVMAddTargetDependentFunctionAttr(function, "target-cpu", ARCH_DEFAULT);
        LLVMAddTargetDependentFunctionAttr(function, "target-features", "+wavefrontsize32");
        LLVMAddTargetDependentFunctionAttr(function, CUDA_ATTRIBUTE, "");
        if (is_kernel(function))
            bound_launches(function);
    }
}
