#include "compiler/ir/kernel_args.h"

#include "compiler/ir/inspect.h"

#include <inttypes.h>
#include <llvm-c/Target.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static LLVMAttributeRef parameter_attribute(LLVMValueRef kernel, unsigned index, const char *name)
{
    unsigned kind = attribute_kind(name);
    return LLVMGetEnumAttributeAtIndex(kernel, index + 1, kind);
}

LLVMTypeRef kernel_arg_byref_type(LLVMValueRef kernel, unsigned index)
{
    LLVMAttributeRef byref = parameter_attribute(kernel, index, "byref");
    return byref ? LLVMGetTypeAttributeValue(byref) : NULL;
}

unsigned kernel_arg_layout(LLVMModuleRef module, LLVMValueRef kernel, struct bundle_arg *out,
                           unsigned *out_align)
{
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(module);
    unsigned end = 0;
    *out_align = 1;
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++) {
        LLVMTypeRef type = kernel_arg_byref_type(kernel, i);
        LLVMAttributeRef stated = type ? parameter_attribute(kernel, i, "align") : NULL;
        if (!type)
            type = LLVMTypeOf(LLVMGetParam(kernel, i));
        unsigned align = stated ? (unsigned)LLVMGetEnumAttributeValue(stated)
                                : LLVMABIAlignmentOfType(layout, type);
        out[i].offset = (end + align - 1) / align * align;
        out[i].size = (uint32_t)LLVMABISizeOfType(layout, type);
        end = out[i].offset + out[i].size;
        if (align > *out_align)
            *out_align = align;
    }
    return end;
}

int64_t kernel_arg_place(const struct unit *unit, LLVMValueRef kernel,
                         const struct bundle_arg *arguments, LLVMValueRef pointer)
{
    while (LLVMIsAIntToPtrInst(pointer) || LLVMIsAPtrToIntInst(pointer))
        pointer = LLVMGetOperand(pointer, 0);
    if (type_bits(unit, LLVMTypeOf(pointer)) != 8 * sizeof(void *))
        return NO_ARGUMENT;
    bool is_member = LLVMIsALoadInst(pointer) != NULL;
    LLVMValueRef place = is_member ? address_of(pointer) : pointer;
    int64_t offset = 0;
    for (; place != base_object(place); place = LLVMGetOperand(place, 0)) {
        if (opcode_of(place) != LLVMGetElementPtr)
            continue;
        struct gep gep = gep_terms(unit->layout, place);
        if (gep.count)
            return NO_ARGUMENT;
        offset += gep.constant;
    }
    if (!LLVMIsAArgument(place) || LLVMGetParamParent(place) != kernel)
        return NO_ARGUMENT;
    unsigned number = parameter_number(place);
    bool is_by_value = kernel_arg_byref_type(kernel, number) != NULL;
    if (is_member != is_by_value || offset < 0 ||
        (uint64_t)offset + sizeof(void *) > arguments[number].size)
        return NO_ARGUMENT;
    return arguments[number].offset + offset;
}

static const char bound_key[] = "amdgpu-flat-work-group-size"; /* "least,most" */

uint32_t kernel_launch_bound(LLVMValueRef kernel)
{
    const char *sizes = string_attribute(kernel, bound_key);
    const char *comma = sizes ? strchr(sizes, ',') : NULL;
    unsigned long bound = comma ? strtoul(comma + 1, NULL, 10) : 0;
    return bound && bound < DEFAULT_MAX_THREADS ? (uint32_t)bound : DEFAULT_MAX_THREADS;
}

void set_kernel_launch_bound(LLVMValueRef kernel, uint32_t bound)
{
    char range[sizeof "1,4294967295"];
    snprintf(range, sizeof range, "1,%" PRIu32, bound);
    LLVMAddTargetDependentFunctionAttr(kernel, bound_key, range);
}
