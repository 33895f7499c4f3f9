/* For nvptx, a structure is passed as a flat pointer with `byval`, which implies a copy. Yet
 * Clang's caller has always constructed the parameter, and will destroy it: a second copy would
 * lose its address, and hide from the destructor that it was moved from. */
#include "compiler/import/passes.h"

#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>

static LLVMAttributeRef parameter_attribute(LLVMValueRef function, unsigned index, const char *name)
{
    return LLVMGetEnumAttributeAtIndex(function, index + 1, attribute_kind(name));
}

/* NULL unless the parameter has `byval`. */
static LLVMTypeRef structure_type(LLVMValueRef function, unsigned index)
{
    LLVMAttributeRef byval = parameter_attribute(function, index, "byval");
    return byval ? LLVMGetTypeAttributeValue(byval) : NULL;
}

static unsigned structure_alignment(const struct unit *unit, LLVMValueRef function, unsigned index)
{
    LLVMAttributeRef stated = parameter_attribute(function, index, "align");
    return stated ? (unsigned)LLVMGetEnumAttributeValue(stated)
                  : LLVMABIAlignmentOfType(unit->layout, structure_type(function, index));
}

static void build_at_start(struct unit *unit, LLVMValueRef function)
{
    LLVMValueRef first = first_instruction(function);
    while (LLVMIsAAllocaInst(first))
        first = LLVMGetNextInstruction(first);
    LLVMPositionBuilderBeforeInstrAndDbgRecords(unit->builder, first);
    LLVMSetCurrentDebugLocation2(unit->builder, NULL);
}

/* The uses of `parameter` get a local copy of what `source` points to. The two may be one. */
static void use_copy(struct unit *unit, LLVMValueRef parameter, LLVMValueRef source)
{
    LLVMValueRef function = LLVMGetParamParent(parameter);
    unsigned index = parameter_number(parameter);
    LLVMTypeRef type = structure_type(function, index);
    unsigned alignment = structure_alignment(unit, function, index);

    build_at_start(unit, LLVMGetParamParent(source));
    LLVMValueRef copy = LLVMBuildAlloca(unit->builder, type, "");
    LLVMSetAlignment(copy, alignment);
    LLVMValueRef flat = LLVMBuildAddrSpaceCast(unit->builder, copy, pointer_type(unit), "");
    replace_by_local(parameter, flat);
    LLVMBuildMemCpy(unit->builder, flat, alignment, source, alignment,
                    const_int(unit, 64, (int64_t)LLVMABISizeOfType(unit->layout, type)));
}

static bool is_only_read(LLVMValueRef pointer)
{
    FOR_USERS (user, pointer) {
        bool is_copied = LLVMIsAMemCpyInst(user) && LLVMGetOperand(user, 0) != pointer;
        if (LLVMIsAGetElementPtrInst(user) ? !is_only_read(user)
                                           : !LLVMIsALoadInst(user) && !is_copied)
            return false;
    }
    return true;
}

/* A debugger shows only a function's own variables. So one built with -G copies where that cannot
 * be noticed. */
static void import_function(struct unit *unit, LLVMValueRef function)
{
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        if (structure_type(function, i) && has_attribute(function, "optnone") &&
            is_only_read(LLVMGetParam(function, i)))
            use_copy(unit, LLVMGetParam(function, i), LLVMGetParam(function, i));
        LLVMRemoveEnumAttributeAtIndex(function, i + 1, attribute_kind("byval"));
    }
}

static void import_calls(LLVMValueRef function)
{
    FOR_INSTRUCTIONS (call, function)
        for (unsigned i = 0; LLVMIsACallInst(call) && i < operand_count(call); i++)
            LLVMRemoveCallSiteEnumAttribute(call, i + 1, attribute_kind("byval"));
}

static LLVMTypeRef kernel_type(const struct unit *unit, LLVMValueRef kernel)
{
    unsigned count = LLVMCountParams(kernel);
    LLVMTypeRef *types = ALLOCATE(LLVMTypeRef, count + 1);
    for (unsigned i = 0; i < count; i++) {
        types[i] = LLVMTypeOf(LLVMGetParam(kernel, i));
        if (types[i] == pointer_type(unit))
            types[i] = LLVMPointerTypeInContext(
                unit->context, structure_type(kernel, i) ? SPACE_CONSTANT : SPACE_GLOBAL);
    }
    return LLVMFunctionType(void_type(unit), types, count, false);
}

static void import_kernel_parameter(struct unit *unit, LLVMValueRef kernel, LLVMValueRef old,
                                    unsigned index)
{
    static const char grid_constant[] = "nvvm.grid_constant";
    LLVMValueRef parameter = LLVMGetParam(kernel, index), replaced = LLVMGetParam(old, index);
    copy_attributes(kernel, old, index + 1);
    LLVMTypeRef structure = structure_type(old, index);
    if (!structure) {
        build_at_start(unit, kernel);
        LLVMReplaceAllUsesWith(replaced, reinterpret(unit, parameter, LLVMTypeOf(replaced)));
        return;
    }
    use_copy(unit, replaced, parameter);
    LLVMRemoveEnumAttributeAtIndex(kernel, index + 1, attribute_kind("byval"));
    LLVMRemoveStringAttributeAtIndex(kernel, index + 1, grid_constant, sizeof grid_constant - 1);
    LLVMAddAttributeAtIndex(
        kernel, index + 1,
        LLVMCreateTypeAttribute(unit->context, attribute_kind("byref"), structure));
}

static void import_kernel(struct unit *unit, LLVMValueRef old)
{
    LLVMValueRef kernel = move_to_type(unit, old, kernel_type(unit, old));
    LLVMSetFunctionCallConv(kernel, LLVMAMDGPUKERNELCallConv);
    LLVMSetSubprogram(kernel, LLVMGetSubprogram(old));
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++)
        import_kernel_parameter(unit, kernel, old, i);
    LLVMReplaceAllUsesWith(old, kernel);
    LLVMDeleteFunction(old);
}

void import_parameters(struct unit *unit)
{
    for (LLVMValueRef f = LLVMGetFirstFunction(unit->module), next; f; f = next) {
        next = LLVMGetNextFunction(f);
        import_calls(f);
        if (LLVMGetFunctionCallConv(f) == LLVMPTXKernelCallConv && !LLVMIsDeclaration(f))
            import_kernel(unit, f);
        else
            import_function(unit, f);
    }
}
