/* The hidden parameters of functions, and the entries that the driver launches. */
#include "compiler/nvptx/passes.h"

#include "abi/nvidia_kernel.h"
#include "base/text.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/kernel_args.h"
#include "compiler/nvptx/address_forms.h"

#include <llvm-c/Target.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

/* What is left of a kernel beside its entries. No kernel can have this name. */
#define BODY "kernel.body"

enum { MOST_PARAMETER_BYTES = 32764 };

LLVMValueRef launch_parameter(LLVMValueRef function)
{
    return LLVMGetParam(function, LLVMCountParams(function) - HIDDEN_PARAMETERS);
}

LLVMValueRef lanes_parameter(LLVMValueRef function)
{
    return LLVMGetLastParam(function);
}

LLVMValueRef build_launch_field(struct unit *unit, size_t offset, LLVMTypeRef type)
{
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInsertBlock(unit->builder));
    LLVMValueRef address =
        build_byte_offset(unit, launch_parameter(function), const_int(unit, 64, (int64_t)offset));
    LLVMValueRef field = LLVMBuildLoad2(unit->builder, type, address, "");
    mark_invariant(unit, field);
    return field;
}

void build_mark(struct unit *unit, const char *mark, const char *numbers)
{
    char *text = string_format("%s%s", mark, numbers);
    require_memory(text != NULL);
    LLVMTypeRef type = LLVMFunctionType(void_type(unit), NONE, false);
    LLVMValueRef comment = LLVMGetInlineAsm(type, text, strlen(text), "", 0, true, false, 0, false);
    LLVMBuildCall2(unit->builder, type, comment, NONE, "");
    free(text);
}

void add_with_callers(struct map *functions, LLVMValueRef function)
{
    if (map_get(functions, function))
        return;
    MAP_PUT(functions, function, function);
    FOR_USERS (call, function)
        add_with_callers(functions, function_of(call));
}

static void add_type_attribute(struct unit *unit, LLVMValueRef function, unsigned index,
                               const char *name, uint64_t size)
{
    unsigned kind = attribute_kind(name);
    LLVMTypeRef bytes = LLVMArrayType2(int_type(unit, 8), size);
    LLVMAddAttributeAtIndex(function, index + 1,
                            LLVMCreateTypeAttribute(unit->context, kind, bytes));
}

/* A struct argument is described by its size and alignment, which no data layout can change. */
static void describe_kernel_parameters(struct unit *unit, LLVMValueRef kernel, LLVMValueRef old)
{
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(unit->module);
    for (unsigned i = 0; i < LLVMCountParams(old); i++) {
        LLVMTypeRef type = kernel_arg_byref_type(old, i);
        if (type)
            add_attribute(kernel, i + 1, "align", LLVMABIAlignmentOfType(layout, type));
        copy_attributes(kernel, old, i + 1);
        if (type)
            add_type_attribute(unit, kernel, i, "byref", LLVMABISizeOfType(layout, type));
    }
}

static LLVMValueRef extend(struct unit *unit, LLVMValueRef old)
{
    LLVMTypeRef type = LLVMGlobalGetValueType(old), flat = pointer_type(unit);
    if (LLVMIsFunctionVarArg(type))
        fail_at(NULL, "the variadic function '%s' is not supported on NVIDIA", name_of(old));
    unsigned count = LLVMCountParams(old);
    LLVMTypeRef types[count + HIDDEN_PARAMETERS];
    LLVMGetParamTypes(type, types);
    for (unsigned i = 0; i < count; i++)
        if (is_kernel(old) && types[i] == LLVMPointerTypeInContext(unit->context, SPACE_CONSTANT))
            types[i] = flat;
    types[count] = flat;
    types[count + 1] = int_type(unit, 32);

    LLVMValueRef function = move_to_type(
        unit, old,
        LLVMFunctionType(LLVMGetReturnType(type), types, count + HIDDEN_PARAMETERS, false));
    remove_attribute(function, "memory");
    if (is_kernel(old))
        describe_kernel_parameters(unit, function, old);
    build_before(unit, first_instruction(function));
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef was = LLVMGetParam(old, i);
        LLVMReplaceAllUsesWith(was, LLVMBuildPointerCast(unit->builder, LLVMGetParam(function, i),
                                                         LLVMTypeOf(was), ""));
    }
    return function;
}

static void redirect_calls(struct unit *unit, LLVMValueRef old, LLVMValueRef function)
{
    unsigned count = LLVMCountParams(old);
    LLVMValueRef arguments[count + HIDDEN_PARAMETERS];
    for (LLVMUseRef use; (use = LLVMGetFirstUse(old));) {
        LLVMValueRef call = LLVMGetUser(use);
        if (callee_of(call) != old || LLVMGetNumArgOperands(call) != count)
            fail_at(NULL, "'%s' is used as a function of another type", name_of(function));
        for (unsigned i = 0; i < count; i++)
            arguments[i] = LLVMGetOperand(call, i);
        arguments[count] = launch_parameter(function_of(call));
        arguments[count + 1] = const_int(unit, 32, 0);
        build_before(unit, call);
        replace_instruction(call,
                            build_call_to(unit, function, arguments, count + HIDDEN_PARAMETERS));
    }
    LLVMDeleteFunction(old);
}

void refuse_kernels(struct unit *unit, bool (*can_run)(const struct unit *, LLVMValueRef kernel),
                    const char *reason)
{
    for (LLVMValueRef kernel = LLVMGetFirstFunction(unit->module), next; kernel; kernel = next) {
        next = LLVMGetNextFunction(kernel);
        if (!is_kernel(kernel) || can_run(unit, kernel))
            continue;
        if (unit->kernel_name)
            fail_at(NULL, "kernel %s cannot run on an NVIDIA GPU: %s", name_of(kernel), reason);
        fprintf(stderr, "rosehip-kc: warning: kernel %s cannot run on an NVIDIA GPU: %s\n",
                name_of(kernel), reason);
        LLVMDeleteFunction(kernel);
    }
}

static bool arguments_fit(const struct unit *unit, LLVMValueRef kernel)
{
    struct bundle_arg arguments[LLVMCountParams(kernel) + 1];
    unsigned alignment;
    size_t size = kernel_arg_layout(unit->module, kernel, arguments, &alignment);
    size += -size % _Alignof(struct nvidia_launch);
    return size + sizeof(struct nvidia_launch) <= MOST_PARAMETER_BYTES;
}

void nvptx_add_hidden_parameters(struct unit *unit)
{
    refuse_kernels(unit, arguments_fit, "its arguments take too much of the 32,764 bytes allowed");
    value_list old = {0}, extended = {0};
    FOR_FUNCTIONS (function, unit->module)
        if (!LLVMIsDeclaration(function))
            PUSH(&old, function);
    for (size_t i = 0; i < old.count; i++)
        PUSH(&extended, extend(unit, old.items[i]));
    for (size_t i = 0; i < old.count; i++)
        redirect_calls(unit, old.items[i], extended.items[i]);
    unit->kernel = NULL; /* it has been replaced */
    array_free(&old);
    array_free(&extended);
}

/* A constant of the grid may be read through a pointer, with no copy for each thread. */
static void pass_by_value(struct unit *unit, LLVMValueRef entry, unsigned index, uint64_t size)
{
    static const char key[] = "nvvm.grid_constant";
    add_type_attribute(unit, entry, index, "byval", size);
    add_attribute(entry, index + 1, "readonly", 0);
    LLVMAddAttributeAtIndex(entry, index + 1,
                            LLVMCreateStringAttribute(unit->context, key, sizeof key - 1, "", 0));
}

static void remove_parameter_attribute(LLVMValueRef function, unsigned index, const char *name)
{
    LLVMRemoveEnumAttributeAtIndex(function, index + 1, attribute_kind(name));
}

LLVMValueRef build_present_lanes(struct unit *unit)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef size = build_register(unit, "ntid.x");
    size = LLVMBuildMul(builder, size, build_register(unit, "ntid.y"), "");
    size = LLVMBuildMul(builder, size, build_register(unit, "ntid.z"), "");
    LLVMValueRef end = build_by(unit, build_thread_rank(unit), LLVMAnd, -NVIDIA_WARP_SIZE);
    end = LLVMBuildAdd(builder, end, const_int(unit, 32, NVIDIA_WARP_SIZE), "");
    LLVMValueRef missing =
        build_intrinsic(unit, "llvm.usub.sat", TYPES(int_type(unit, 32)), VALUES(end, size));
    return LLVMBuildLShr(builder, all_lanes(unit), missing, "");
}

static void mark_what_it_counts_on(struct unit *unit, LLVMValueRef kernel)
{
    const char *apart = string_attribute(kernel, APART_ATTRIBUTE);
    bool needs_rows = string_attribute(kernel, WHOLE_ROWS_ATTRIBUTE) != NULL;
    if (!apart && !needs_rows)
        return;
    char *pointers = NULL;
    unsigned long shapes = apart ? strtoul(apart, &pointers, 10) : ALL_AXES;
    char *numbers = string_format(" %lu%s", shapes | (needs_rows ? NVIDIA_WHOLE_ROWS : 0),
                                  pointers ? pointers : "");
    require_memory(numbers != NULL);
    build_mark(unit, NVIDIA_APART_MARK, numbers);
    free(numbers);
}

static void add_entry(struct unit *unit, LLVMValueRef kernel, const char *name, bool ragged)
{
    unsigned count = LLVMCountParams(kernel) - HIDDEN_PARAMETERS;
    LLVMTypeRef types[count + HIDDEN_PARAMETERS];
    LLVMGetParamTypes(LLVMGlobalGetValueType(kernel), types);
    char *entry_name = string_format("%s%s", name, ragged ? NVIDIA_RAGGED_SUFFIX : "");
    require_memory(entry_name != NULL);
    nvidia_make_entry_name(entry_name);
    LLVMValueRef entry = build_function(unit, entry_name, void_type(unit), types, count + 1);
    free(entry_name);
    LLVMSetLinkage(entry, LLVMExternalLinkage);
    LLVMSetFunctionCallConv(entry, LLVMPTXKernelCallConv);
    add_attribute(entry, LLVMAttributeFunctionIndex, "convergent", 0);
    for (unsigned i = 0; i < count; i++) {
        copy_attributes(entry, kernel, i + 1);
        remove_parameter_attribute(entry, i, "byref");
        LLVMTypeRef bytes = kernel_arg_byref_type(kernel, i);
        if (bytes)
            pass_by_value(unit, entry, i, LLVMGetArrayLength2(bytes));
    }
    pass_by_value(unit, entry, count, sizeof(struct nvidia_launch));
    add_attribute(entry, count + 1, "align", _Alignof(struct nvidia_launch));

    /* With no bound the driver spends registers freely, and the runtime reins it in if it must. */
    uint32_t bound = kernel_launch_bound(kernel);
    if (bound < DEFAULT_MAX_THREADS) {
        char *text = string_format("%u", bound);
        require_memory(text != NULL);
        LLVMAddTargetDependentFunctionAttr(entry, "nvvm.maxntid", text);
        free(text);
    }

    mark_what_it_counts_on(unit, kernel);

    LLVMValueRef arguments[count + HIDDEN_PARAMETERS];
    LLVMGetParams(entry, arguments);
    arguments[count + 1] = ragged ? build_present_lanes(unit) : all_lanes(unit);
    build_call_to(unit, kernel, arguments, count + HIDDEN_PARAMETERS);
    LLVMBuildRetVoid(unit->builder);
}

void nvptx_add_entries(struct unit *unit)
{
    FOR_FUNCTIONS (kernel, unit->module) {
        if (!is_kernel(kernel))
            continue;
        char *name = string_format("%s", name_of(kernel));
        require_memory(name != NULL);
        LLVMSetValueName2(kernel, BODY, strlen(BODY));
        LLVMSetFunctionCallConv(kernel, LLVMCCallConv);
        LLVMSetLinkage(kernel, LLVMInternalLinkage);
        add_attribute(kernel, LLVMAttributeFunctionIndex, "alwaysinline", 0);
        add_entry(unit, kernel, name, false);
        if (LLVMGetFirstUse(lanes_parameter(kernel)) && !nvptx_plan(unit)->whole_waves)
            add_entry(unit, kernel, name, true);
        free(name);
        for (unsigned i = 0; i < LLVMCountParams(kernel); i++) {
            remove_parameter_attribute(kernel, i, "byref");
            remove_parameter_attribute(kernel, i, "noalias");
        }
    }
}
