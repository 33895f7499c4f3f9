#include "compiler/builtins/builtins.h"

#include "compiler/builtins/library.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

static void rewrite_instruction(struct library *library, LLVMValueRef instruction)
{
    void (*rewrite)(struct library *, LLVMValueRef) = NULL;
    if (LLVMGetInstructionOpcode(instruction) == LLVMFRem)
        rewrite = rewrite_remainder;
    else if (calls(instruction, "__ocml_pow_f32") && LLVMIsDeclaration(callee_of(instruction)))
        rewrite = rewrite_power;
    else if (LLVMIsACallInst(instruction) && LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)))
        rewrite = rewrite_assembly;
    if (rewrite) {
        build_before(library->unit, instruction);
        rewrite(library, instruction);
    }
}

static void rewrite_function(struct library *library, LLVMValueRef function)
{
    if (LLVMGetIntrinsicID(function) && !library->provided(library->unit, name_of(function)))
        for (LLVMUseRef use = LLVMGetFirstUse(function), next; use; use = next) {
            next = LLVMGetNextUse(use);
            build_before(library->unit, LLVMGetUser(use));
            rewrite_intrinsic(library, LLVMGetUser(use));
        }
    FOR_INSTRUCTIONS (i, function)
        rewrite_instruction(library, i);
}

_Noreturn static void fail_undefined(LLVMValueRef user, const char *name)
{
    if (has_prefix(name, "__rosehip_"))
        fail_at(user, "'%s' has no row in abi/primitives.def, and is not in the device library",
                name);
    fail_at(user, "undefined device function '%s' (one in another file needs -fgpu-rdc)", name);
}

/* Drops the declarations that nothing uses, and reports those that nothing will define. */
static void settle_declarations(struct library *library)
{
    for (LLVMValueRef f = LLVMGetFirstFunction(library->unit->module), next; f; f = next) {
        next = LLVMGetNextFunction(f);
        if (!LLVMIsDeclaration(f))
            continue;
        LLVMUseRef use = LLVMGetFirstUse(f);
        if (!use)
            LLVMDeleteFunction(f);
        else if (!is_back_end_function(library, f))
            fail_undefined(LLVMIsAInstruction(LLVMGetUser(use)), name_of(f));
    }
}

void builtins_link(struct unit *unit, provided_function *provided)
{
    struct library library = {.unit = unit, .provided = provided};
    do { /* library functions may themselves use intrinsics that need rewriting */
        FOR_FUNCTIONS (f, unit->module)
            rewrite_function(&library, f);
    } while (library_link(&library));
    if (library.module)
        LLVMDisposeModule(library.module);
    settle_declarations(&library);
    LLVMClearInsertionPosition(unit->builder);
    LLVMSetCurrentDebugLocation2(unit->builder, NULL);
}
