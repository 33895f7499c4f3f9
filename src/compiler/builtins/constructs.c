/* What no back end runs, besides the builtins and assembly that the rewriters give up on. */
#include "compiler/builtins/library.h"

#include "base/text.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/primitive.h"
#include "compiler/ir/registers.h"

/* LLVM's own intrinsics that ask about the stack, registers or modes of a real machine. */
static const char *const machine_intrinsics[] = {
    "llvm.returnaddress",
    "llvm.frameaddress",
    "llvm.addressofreturnaddress",
    "llvm.get.rounding",
    "llvm.set.rounding",
    "llvm.read_register",
    "llvm.read_volatile_register",
    "llvm.write_register",
    "llvm.clear_cache",
    "llvm.eh",
    "llvm.experimental.constrained",
};

static void note(struct library *library, LLVMValueRef instruction, const char *reason)
{
    require_memory(reason != NULL);
    PUSH(&library->refusals, (struct refusal){instruction, reason});
}

/* At each instruction that uses `value`, perhaps through constant expressions. */
static void note_uses(struct library *library, LLVMValueRef value, const char *reason)
{
    FOR_USERS (user, value) {
        if (LLVMIsAInstruction(user))
            note(library, user, reason);
        else if (LLVMIsAConstantExpr(user))
            note_uses(library, user, reason);
    }
}

static void note_undefined(struct library *library, LLVMValueRef global)
{
    const char *name = name_of(global);
    if (has_prefix(name, "__rosehip_"))
        note_uses(
            library, global,
            string_format("'%s' has no row in abi/primitives.def, and is not in the device library",
                          name));
    else
        note_uses(library, global,
                  string_format("undefined device %s '%s' (one in another file needs -fgpu-rdc)",
                                LLVMIsAFunction(global) ? "function" : "variable", name));
}

static void check_call(struct library *library, LLVMValueRef call)
{
    LLVMValueRef callee = callee_of(call);
    LLVMTypeRef type = LLVMGetCalledFunctionType(call);
    if (callee && LLVMGetIntrinsicID(callee)) {
        for (size_t i = 0; i < COUNT_OF(machine_intrinsics); i++)
            if (calls(call, machine_intrinsics[i]))
                note_unsupported(library, call, "the builtin", name_of(callee));
        if (calls(call, "llvm.va_start") || calls(call, "llvm.va_copy"))
            note(library, call, "a variable argument list is not supported");
    } else if (LLVMIsFunctionVarArg(type) && !primitive_of(call)) {
        note(library, call, "a call with variable arguments is not supported");
    } else if (callee && type != LLVMGlobalGetValueType(callee)) {
        note_unsupported(library, call, "a call with the wrong type of", name_of(callee));
    }
}

static void check_instruction(struct library *library, LLVMValueRef instruction)
{
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMCall: check_call(library, instruction); break;
    case LLVMVAArg: note(library, instruction, "a variable argument list is not supported"); break;
    case LLVMIndirectBr: note(library, instruction, "a computed goto is not supported"); break;
    case LLVMCallBr: note(library, instruction, "asm goto is not supported"); break;
    default: break;
    }
}

void note_unsupported_constructs(struct library *library)
{
    LLVMModuleRef module = library->unit->module;
    FOR_FUNCTIONS (function, module) {
        if (LLVMIsDeclaration(function) && !is_back_end_function(library, function) &&
            !library_defines(library, function) && !is_m0_function(function))
            note_undefined(library, function);
        FOR_INSTRUCTIONS (instruction, function)
            check_instruction(library, instruction);
    }
    FOR_GLOBALS (global, module)
        if (LLVMIsDeclaration(global) && space_of(global) != SPACE_SHARED)
            note_undefined(library, global);
}
