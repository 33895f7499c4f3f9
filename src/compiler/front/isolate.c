#include "compiler/front/front.h"

#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

#include <llvm-c/Comdat.h>
#include <llvm-c/DebugInfo.h>

static void strip_attributes(LLVMValueRef function)
{
    static const char *const unwanted[] = {"optnone",         "noinline",      "target-cpu",
                                           "target-features", "frame-pointer", "minsize",
                                           "optsize",         "optdebug"};
    for (size_t i = 0; i < COUNT_OF(unwanted); i++)
        remove_attribute(function, unwanted[i]);
}

/* -Og keeps values alive with fake uses, and the attribute `annotate` leaves notes for tools. */
static void strip_marks(LLVMValueRef function)
{
    FOR_INSTRUCTIONS (instruction, function) {
        if (calls(instruction, "llvm.fake.use") || calls(instruction, "llvm.var.annotation"))
            LLVMInstructionEraseFromParent(instruction);
        else if (calls(instruction, "llvm.ptr.annotation") || calls(instruction, "llvm.annotation"))
            replace_instruction(instruction, LLVMGetOperand(instruction, 0));
    }
}

static void make_internal(LLVMValueRef global)
{
    LLVMSetVisibility(global, LLVMDefaultVisibility);
    LLVMSetLinkage(global, LLVMInternalLinkage);
}

void front_isolate(struct unit *unit)
{
    const char *name = unit->kernel_name;
    if (name) {
        unit->kernel = LLVMGetNamedFunction(unit->module, name);
        if (!unit->kernel || !is_kernel(unit->kernel) || LLVMIsDeclaration(unit->kernel))
            fail_at(NULL, "the code has no kernel %s", name);
    }
    FOR_FUNCTIONS (function, unit->module) {
        if (LLVMIsDeclaration(function))
            continue;
        bool kept = name ? function == unit->kernel : is_kernel(function);
        LLVMSetComdat(function, NULL);
        make_internal(function);
        if (kept)
            LLVMSetLinkage(function, LLVMExternalLinkage);
        strip_attributes(function);
        strip_marks(function);
    }
    for (LLVMValueRef alias = LLVMGetFirstGlobalAlias(unit->module); alias;
         alias = LLVMGetNextGlobalAlias(alias))
        make_internal(alias);
    LLVMValueRef next;
    for (LLVMValueRef global = LLVMGetFirstGlobal(unit->module); global; global = next) {
        next = LLVMGetNextGlobal(global);
        LLVMSetComdat(global, NULL);
        if (LLVMGetLinkage(global) == LLVMAppendingLinkage) {
            LLVMDeleteGlobal(global);
        } else if (!LLVMIsDeclaration(global)) {
            make_internal(global);
        }
    }
}

void front_strip_debug_info(struct unit *unit)
{
    LLVMStripModuleDebugInfo(unit->module);
}
