/* The functions of cuda.bc become part of the program, as those of HIP's headers are. So the
 * checker sees through them, and they may change from one release to the next. */
#include "compiler/import/passes.h"

#include "base/text.h"
#include "compiler/builtins/library.h"
#include "compiler/builtins/tensor_names.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/primitive.h"
#include "compiler/ir/refusal.h"

#include <stdlib.h>
#include <string.h>

#define BUILTIN_PREFIX "llvm.nvvm."
#define LIBRARY_MARK "rosehip-cuda-library"

/* NULL if the library has none. */
static LLVMValueRef declare_counterpart(struct unit *unit, LLVMModuleRef library,
                                        LLVMValueRef builtin)
{
    char *name = string_format("__nvvm_%s", string_after(name_of(builtin), BUILTIN_PREFIX));
    require_memory(name != NULL);
    for (char *dot = name; (dot = strchr(dot, '.'));)
        *dot = '_';
    LLVMValueRef definition = LLVMGetNamedFunction(library, name);
    LLVMValueRef declared = definition ? LLVMGetNamedFunction(unit->module, name) : NULL;
    if (definition && !declared)
        declared = LLVMAddFunction(unit->module, name, LLVMGlobalGetValueType(definition));
    free(name);
    return declared;
}

static void redirect(struct unit *unit, LLVMValueRef call, LLVMValueRef counterpart)
{
    LLVMValueRef operands[MAX_OPERANDS];
    for (unsigned i = 0; i < LLVMCountParams(counterpart); i++)
        operands[i] = LLVMGetOperand(call, i);
    build_before(unit, call);
    LLVMValueRef result = call_with_bits(unit, counterpart, operands);
    LLVMTypeRef type = LLVMTypeOf(call);
    replace_instruction(call, is_void(type) ? NULL : as_result(unit, result, type));
}

/* LLVM does not know that a warp runs these together. */
static void keep_convergent(LLVMValueRef builtin, const struct tensor_instruction *tensor)
{
    if (tensor->operation < TENSOR_COPY)
        FOR_USERS (call, builtin)
            add_attribute(call, LLVMAttributeFunctionIndex, "convergent", 0);
}

static void translate_builtin(struct unit *unit, LLVMModuleRef library, LLVMValueRef builtin)
{
    LLVMValueRef counterpart = declare_counterpart(unit, library, builtin);
    struct tensor_instruction tensor;
    if (parse_tensor_name(name_of(builtin), &tensor)) {
        keep_convergent(builtin, &tensor);
        return;
    }
    if (!counterpart && primitive_named(name_of(builtin)))
        return;
    for (LLVMUseRef use; (use = LLVMGetFirstUse(builtin));) {
        if (counterpart)
            redirect(unit, LLVMGetUser(use), counterpart);
        else
            refuse_if_reached(unit, LLVMGetUser(use), "the builtin '%s' is not supported",
                              name_of(builtin));
    }
}

/* Clang takes every call for convergent and for a use of memory, and C cannot say otherwise. */
static void describe_calls(LLVMValueRef function)
{
    FOR_INSTRUCTIONS (call, function) {
        const struct primitive *primitive =
            callee_of(call) ? primitive_named(name_of(callee_of(call))) : NULL;
        if (primitive && primitive->effect == EFFECT_NONE) {
            remove_attribute(call, "convergent");
            remove_attribute(callee_of(call), "convergent");
        } else if (mask_of(call) || calls_primitive(call, PRIMITIVE_ACTIVE_LANES)) {
            mark_lane_call(call);
        } else if (calls_primitive(call, PRIMITIVE_NAMED_BARRIER)) {
            mark_lane_call(call);
            remove_attribute(callee_of(call), "memory");
        }
    }
}

static void adopt(const struct unit *unit, LLVMValueRef function)
{
    describe_calls(function);
    remove_attribute(function, LIBRARY_MARK);
    remove_attribute(function, "denormal-fp-math");
    LLVMSetVisibility(function, LLVMDefaultVisibility);
    LLVMSetLinkage(function, LLVMInternalLinkage);
    if (!has_attribute(function, "noinline"))
        add_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline", 0);
    if (unit->some_flush && !unit->some_keep)
        LLVMAddTargetDependentFunctionAttr(function, FLUSH_ATTRIBUTE, FLUSH_MODE);
}

void import_builtins(struct unit *unit)
{
    LLVMModuleRef library = library_open(unit, "lib/rosehip/cuda.bc");
    FOR_FUNCTIONS (function, unit->module)
        if (string_after(name_of(function), BUILTIN_PREFIX))
            translate_builtin(unit, library, function);
    library_link_marked(unit, library, LIBRARY_MARK);
    FOR_FUNCTIONS (function, unit->module)
        if (string_attribute(function, LIBRARY_MARK))
            adopt(unit, function);
}
