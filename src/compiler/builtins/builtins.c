#include "compiler/builtins/builtins.h"

#include "compiler/builtins/library.h"
#include "compiler/builtins/matrix_table.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

/* If the rewriter gives up, this takes away what it has built so far. */
static void attempt(struct library *library, rewriter *rewrite, LLVMValueRef instruction)
{
    LLVMValueRef previous = LLVMGetPreviousInstruction(instruction);
    jmp_buf abandon;
    library->abandon = &abandon;
    if (setjmp(abandon)) {
        while (LLVMGetPreviousInstruction(instruction) != previous)
            LLVMInstructionEraseFromParent(LLVMGetPreviousInstruction(instruction));
        library->guards.count = 0;
    } else {
        build_before(library->unit, instruction);
        rewrite(library, instruction);
        guards_apply(library->unit, &library->guards, "guarded");
    }
    library->abandon = NULL;
}

bool is_assembly(LLVMValueRef instruction)
{
    return LLVMIsACallInst(instruction) && LLVMIsAInlineAsm(LLVMGetCalledValue(instruction));
}

static rewriter *early_rewriter(LLVMValueRef instruction)
{
    rewriter *rewrite = wave_state_rewriter(instruction);
    return rewrite                      ? rewrite
           : is_assembly(instruction)   ? rewrite_assembly
           : is_conversion(instruction) ? rewrite_conversion
                                        : access_rewriter(instruction);
}

/* This goes first, since it may call other intrinsics. */
static void translate_accesses(struct library *library)
{
    FOR_FUNCTIONS (function, library->unit->module) {
        FOR_INSTRUCTIONS (instruction, function) {
            rewriter *rewrite = early_rewriter(instruction);
            if (rewrite)
                attempt(library, rewrite, instruction);
        }
    }
}

static void rewrite_instruction(struct library *library, LLVMValueRef instruction)
{
    if (LLVMGetInstructionOpcode(instruction) == LLVMFRem)
        attempt(library, rewrite_remainder, instruction);
    else if (calls(instruction, "__ocml_pow_f32") && LLVMIsDeclaration(callee_of(instruction)))
        attempt(library, rewrite_power, instruction);
}

static void rewrite_function(struct library *library, LLVMValueRef function)
{
    if (LLVMGetIntrinsicID(function) && !library->provided(library->unit, name_of(function)))
        for (LLVMUseRef use = LLVMGetFirstUse(function), next; use; use = next) {
            next = LLVMGetNextUse(use);
            if (!access_rewriter(LLVMGetUser(use)))
                attempt(library, rewrite_intrinsic, LLVMGetUser(use));
        }
    FOR_INSTRUCTIONS (i, function)
        rewrite_instruction(library, i);
}

static void rewrite_module(struct library *library)
{
    library->refusals.count = 0;
    translate_accesses(library);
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
    array_free(&library->guards);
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

void builtins_translate_accesses(struct unit *unit)
{
    struct library library = {.unit = unit, .is_checked = true};
    translate_accesses(&library);
    close_library(&library);
    array_free(&library.refusals);
}

void builtins_translate_matrices(struct unit *unit)
{
    struct library library = {.unit = unit, .is_checked = true};
    FOR_FUNCTIONS (function, unit->module)
        FOR_INSTRUCTIONS (instruction, function)
            if (matrix_instruction_of(instruction))
                attempt(&library, rewrite_matrix, instruction);
            else if (tensor_rewriter(instruction))
                attempt(&library, tensor_rewriter(instruction), instruction);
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
