/* The builtins that mean something only in a kernel's own body: the size of its shared variables,
 * the address of its arguments, and its end. Their callers are inlined. One that is left in a
 * recursive function, or in one that is called through a pointer, is for the back end to refuse. */
#include "compiler/pack/pack.h"

#include "compiler/builtins/builtins.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/kernel_args.h"
#include "compiler/pack/reach.h"

static const char shared_size[] = "llvm.amdgcn.groupstaticsize";
static const char argument_address[] = "llvm.amdgcn.kernarg.segment.ptr";

static bool needs_kernel(LLVMValueRef instruction)
{
    return calls(instruction, shared_size) || calls(instruction, argument_address) ||
           builtins_ends_wave(instruction);
}

static void force_inlining(LLVMValueRef function)
{
    remove_attribute(function, "optnone");
    remove_attribute(function, "noinline");
    add_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline", 0);
    FOR_USERS (user, function)
        if (callee_of(user) == function)
            remove_attribute(user, "noinline");
}

void pack_inline_kernel_builtins(struct unit *unit)
{
    struct reach reach = {0}; /* by direct calls only */
    FOR_FUNCTIONS (function, unit->module)
        FOR_INSTRUCTIONS (instruction, function)
            if (!is_kernel(function) && needs_kernel(instruction))
                reach_add(&reach, instruction);
    if (!reach.reached.count)
        return;
    /* The back ends choose for themselves what else to inline. */
    FOR_FUNCTIONS (function, unit->module) {
        remove_attribute(function, "alwaysinline");
        if (reach_holds(&reach, function) && !is_kernel(function))
            force_inlining(function);
    }
    reach_free(&reach);
    unit_run_llvm(unit, "always-inline");
}

/* Makes the first parameter a struct of all the arguments' bytes, and loads each from there. The
 * others stay as unused bytes, since NVIDIA's driver is given an address for each argument. */
static LLVMValueRef gather_arguments(struct unit *unit, LLVMValueRef old,
                                     const struct bundle_kernel *layout)
{
    LLVMTypeRef byte = int_type(unit, 8), types[layout->arg_count];
    types[0] = LLVMPointerTypeInContext(unit->context, SPACE_CONSTANT);
    for (uint32_t i = 1; i < layout->arg_count; i++)
        types[i] = byte;
    LLVMValueRef kernel =
        move_to_type(unit, old, LLVMFunctionType(void_type(unit), types, layout->arg_count, false));
    copy_metadata(kernel, old);
    add_attribute(kernel, 1, "align", layout->args_align);
    LLVMAddAttributeAtIndex(kernel, 1,
                            LLVMCreateTypeAttribute(unit->context, attribute_kind("byref"),
                                                    LLVMArrayType2(byte, layout->args_size)));

    build_past_declarations(unit, first_instruction(kernel));
    for (uint32_t i = 0; i < layout->arg_count; i++) {
        LLVMValueRef was = LLVMGetParam(old, i);
        LLVMValueRef now = build_byte_offset(unit, LLVMGetParam(kernel, 0),
                                             const_int(unit, 64, layout->args[i].offset));
        if (!kernel_arg_byref_type(old, i))
            now = LLVMBuildLoad2(unit->builder, LLVMTypeOf(was), now, "");
        LLVMReplaceAllUsesWith(was, now);
    }
    LLVMReplaceAllUsesWith(old, kernel);
    LLVMDeleteFunction(old);
    return kernel;
}

static bool is_called_in(LLVMValueRef builtin, LLVMValueRef kernel)
{
    FOR_USERS (call, builtin)
        if (function_of(call) == kernel)
            return true;
    return false;
}

static void answer(LLVMValueRef kernel, const char *builtin, LLVMValueRef value)
{
    FOR_INSTRUCTIONS (call, kernel)
        if (calls(call, builtin))
            replace_instruction(call, value);
}

void pack_answer_kernel_builtins(struct unit *unit, const struct bundle_image *image)
{
    LLVMValueRef address = LLVMGetNamedFunction(unit->module, argument_address);
    bool asks_for_size = LLVMGetNamedFunction(unit->module, shared_size) != NULL;
    for (uint32_t i = 0; i < image->kernel_count; i++) {
        const struct bundle_kernel *layout = &image->kernels[i];
        LLVMValueRef kernel = LLVMGetNamedFunction(unit->module, layout->name);
        if (asks_for_size)
            answer(kernel, shared_size, const_int(unit, 32, layout->static_shared));
        if (address && layout->arg_count && is_called_in(address, kernel)) {
            kernel = gather_arguments(unit, kernel, layout);
            answer(kernel, argument_address, LLVMGetParam(kernel, 0));
        }
    }
}
