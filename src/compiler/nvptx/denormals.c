/* NVIDIA's instructions flush denormals for nothing, so the front end need not spell that out. */
#include "compiler/nvptx/passes.h"

#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

#include <string.h>

/* Inlining demands one mode throughout, and so denormals are flushed only if every kernel asks. */
void nvptx_take_flush_mode(struct unit *unit)
{
    bool all = true;
    FOR_FUNCTIONS (function, unit->module)
        all &= !is_kernel(function) || is_built_to_flush(function);
    FOR_FUNCTIONS (function, unit->module)
        if (all)
            remove_attribute(function, FLUSH_ATTRIBUTE);
    nvptx_plan(unit)->flushes_denormals = all;
}

/* LLVM inlines a library function only where these agree. */
void nvptx_unify_attributes(struct unit *unit)
{
    bool flush = nvptx_plan(unit)->flushes_denormals;
    static const char *const unwanted[] = {"target-cpu",    "target-features", "denormal-fp-math",
                                           FLUSH_ATTRIBUTE, "frame-pointer",   "no-builtins"};
    FOR_FUNCTIONS (function, unit->module) {
        for (size_t i = 0; i < COUNT_OF(unwanted); i++)
            remove_attribute(function, unwanted[i]);
        if (flush && !LLVMIsDeclaration(function))
            LLVMAddTargetDependentFunctionAttr(function, FLUSH_ATTRIBUTE, FLUSH_MODE);
    }
    if (flush)
        LLVMAddModuleFlag(unit->module, LLVMModuleFlagBehaviorOverride, "nvvm-reflect-ftz",
                          strlen("nvvm-reflect-ftz"), LLVMValueAsMetadata(const_int(unit, 32, 1)));
}

/* Beside an operand of this size a denormal is lost in rounding, and no sum is a denormal. */
#define SWAMPS_DENORMALS 0x1p-100

static bool flushes_denormals(LLVMValueRef atomic)
{
    return LLVMIsAAtomicRMWInst(atomic) &&
           LLVMGetAtomicRMWBinOp(atomic) == LLVMAtomicRMWBinOpFAdd &&
           LLVMGetTypeKind(LLVMTypeOf(atomic)) == LLVMFloatTypeKind &&
           space_of(address_of(atomic)) != SPACE_SHARED;
}

static void keep_denormals(struct unit *unit, LLVMValueRef atomic)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef type = LLVMTypeOf(atomic);
    LLVMValueRef value = LLVMGetOperand(atomic, 1);
    order_by_fences(unit, atomic);
    build_before(unit, atomic);
    LLVMValueRef size = build_intrinsic(unit, "llvm.fabs", TYPES(type), VALUES(value));
    LLVMValueRef tiny =
        LLVMBuildFCmp(builder, LLVMRealOLT, size, real_like(type, SWAMPS_DENORMALS), "");
    LLVMValueRef flat = LLVMBuildPointerCast(builder, address_of(atomic), pointer_type(unit), "");
    add_rare_case(unit, atomic, tiny,
                  build_call(unit, "__nvptx_add_tiny", type, VALUES(flat, value)));
}

void nvptx_keep_atomic_denormals(struct unit *unit)
{
    value_list atomics = {0};
    FOR_FUNCTIONS (function, unit->module)
        FOR_INSTRUCTIONS (instruction, function)
            if (!nvptx_plan(unit)->flushes_denormals && flushes_denormals(instruction))
                PUSH(&atomics, instruction);
    for (size_t i = 0; i < atomics.count; i++)
        keep_denormals(unit, atomics.items[i]);
    array_free(&atomics);
}
