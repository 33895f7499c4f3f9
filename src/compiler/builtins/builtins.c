#include "compiler/builtins/builtins.h"

#include "compiler/builtins/library.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

typedef void rewriter(struct library *library, LLVMValueRef instruction);

/* If the rewriter gives up, this takes away what it has built so far. */
static void attempt(struct library *library, rewriter *rewrite, LLVMValueRef instruction)
{
    LLVMValueRef previous = LLVMGetPreviousInstruction(instruction);
    jmp_buf abandon;
    library->abandon = &abandon;
    if (setjmp(abandon)) {
        while (LLVMGetPreviousInstruction(instruction) != previous)
            LLVMInstructionEraseFromParent(LLVMGetPreviousInstruction(instruction));
    } else {
        build_before(library->unit, instruction);
        rewrite(library, instruction);
    }
    library->abandon = NULL;
}

static bool is_assembly(LLVMValueRef instruction)
{
    return LLVMIsACallInst(instruction) && LLVMIsAInlineAsm(LLVMGetCalledValue(instruction));
}

static void rewrite_instruction(struct library *library, LLVMValueRef instruction)
{
    if (LLVMGetInstructionOpcode(instruction) == LLVMFRem)
        attempt(library, rewrite_remainder, instruction);
    else if (calls(instruction, "__ocml_pow_f32") && LLVMIsDeclaration(callee_of(instruction)))
        attempt(library, rewrite_power, instruction);
    else if (is_assembly(instruction))
        attempt(library, rewrite_assembly, instruction);
}

static void rewrite_function(struct library *library, LLVMValueRef function)
{
    if (LLVMGetIntrinsicID(function) && !library->provided(library->unit, name_of(function)))
        for (LLVMUseRef use = LLVMGetFirstUse(function), next; use; use = next) {
            next = LLVMGetNextUse(use);
            attempt(library, rewrite_intrinsic, LLVMGetUser(use));
        }
    FOR_INSTRUCTIONS (i, function)
        rewrite_instruction(library, i);
}

static void rewrite_module(struct library *library)
{
    library->refusals.count = 0;
    FOR_FUNCTIONS (f, library->unit->module)
        rewrite_function(library, f);
}

static void drop_unused_declarations(LLVMModuleRef module)
{
    for (LLVMValueRef f = LLVMGetFirstFunction(module), next; f; f = next) {
        next = LLVMGetNextFunction(f);
        if (LLVMIsDeclaration(f) && !LLVMGetFirstUse(f))
            LLVMDeleteFunction(f);
    }
}

static void close_library(struct library *library)
{
    if (library->module)
        LLVMDisposeModule(library->module);
    LLVMClearInsertionPosition(library->unit->builder);
    LLVMSetCurrentDebugLocation2(library->unit->builder, NULL);
}

static void finish(struct library *library)
{
    struct unit *unit = library->unit;
    drop_unused_declarations(unit->module);
    note_unsupported_constructs(library);
    unit->has_unsupported = library->refusals.count != 0;
    close_library(library);
}

void builtins_translate_assembly(struct unit *unit)
{
    struct library library = {.unit = unit};
    FOR_FUNCTIONS (function, unit->module)
        FOR_INSTRUCTIONS (instruction, function)
            if (is_assembly(instruction))
                attempt(&library, rewrite_assembly, instruction);
    close_library(&library);
    array_free(&library.refusals);
}

void builtins_link(struct unit *unit, provided_function *provided)
{
    struct library library = {.unit = unit, .provided = provided};
    do { /* library functions may themselves use intrinsics that need rewriting */
        rewrite_module(&library);
    } while (library_link(&library));
    finish(&library);
    array_free(&library.refusals);
}

refusal_list builtins_find_refusals(struct unit *unit, provided_function *provided)
{
    struct library library = {.unit = unit, .provided = provided};
    rewrite_module(&library);
    finish(&library);
    return library.refusals;
}

void builtins_refuse(struct unit *unit, provided_function *provided)
{
    refusal_list refusals = builtins_find_refusals(unit, provided);
    if (refusals.count) {
        struct refusal first = refusals.items[0];
        fail_at(first.instruction, "%s (in %s)", first.reason,
                name_of(function_of(first.instruction)));
    }
    array_free(&refusals);
}
