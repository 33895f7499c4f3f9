/* The tensor-core builtins of CUDA source stay as they are, where the card has them. */
#include "compiler/nvptx/passes.h"

#include "base/text.h"
#include "compiler/builtins/tensor_names.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

#include <stdio.h>
#include <string.h>

enum { FIRST_FP8_DEPTH = 32, TEXT_SIZE = 128 };

static bool is_on_card(const struct unit *unit, const struct tensor_instruction *in)
{
    return in->oldest_chip <= nvptx_plan(unit)->chip;
}

/* The layouts of wmma are the card's own, so all of a module's calls must be native, or none. */
static bool has_all_wmma(const struct unit *unit)
{
    struct tensor_instruction in;
    FOR_FUNCTIONS (function, unit->module)
        if (parse_tensor_name(name_of(function), &in) && in.is_wmma && !is_on_card(unit, &in))
            return false;
    return true;
}

bool has_tensor_instruction(const struct unit *unit, const char *name)
{
    struct tensor_instruction in;
    return parse_tensor_name(name, &in) && is_on_card(unit, &in) &&
           (!in.is_wmma || has_all_wmma(unit));
}

bool has_tensor_calls(const struct unit *unit)
{
    struct tensor_instruction in;
    FOR_FUNCTIONS (function, unit->module)
        if (parse_tensor_name(name_of(function), &in))
            return true;
    return false;
}

const char *ptx_for_tensor_calls(const struct unit *unit)
{
    const char *needed = NULL;
    struct tensor_instruction in;
    FOR_FUNCTIONS (function, unit->module) {
        if (!parse_tensor_name(name_of(function), &in) || !is_on_card(unit, &in) ||
            (in.types[0] != NUMBER_E4M3 && in.types[0] != NUMBER_E5M2))
            continue;
        if (in.has_half_sums || in.depth != FIRST_FP8_DEPTH)
            return "+ptx87";
        needed = "+ptx84";
    }
    return needed;
}

/* LLVM's builtins have no prefetch. */
static void add_prefetch(struct unit *unit, LLVMValueRef call, const struct tensor_instruction *in)
{
    LLVMAttributeRef attribute = LLVMGetCallSiteStringAttribute(
        call, LLVMAttributeFunctionIndex, PREFETCH_ATTRIBUTE, strlen(PREFETCH_ATTRIBUTE));
    if (!attribute)
        return;
    unsigned length, count = operand_count(call);
    const char *qualifier = LLVMGetStringAttributeValue(attribute, &length);
    char text[TEXT_SIZE];
    snprintf(text, sizeof text, "cp.async.%s.shared.global.%.*s [$0], [$1], %u%s;",
             calls(call, "llvm.nvvm.cp.async.cg") ? "cg" : "ca", (int)length, qualifier, in->count,
             count > 2 ? ", $2" : "");
    const char *constraints = count > 2 ? "r,l,r,~{memory}" : "r,l,~{memory}";
    LLVMTypeRef type = LLVMGetCalledFunctionType(call);
    LLVMValueRef statement = LLVMGetInlineAsm(type, text, strlen(text), constraints,
                                              strlen(constraints), true, false, 0, false);
    LLVMValueRef operands[] = {LLVMGetOperand(call, 0), LLVMGetOperand(call, 1),
                               LLVMGetOperand(call, count - 1)};
    build_before(unit, call);
    LLVMBuildCall2(unit->builder, type, statement, operands, count, "");
    replace_instruction(call, NULL);
}

static void take_address(struct unit *unit, LLVMValueRef call, LLVMValueRef address)
{
    LLVMTypeRef type = LLVMTypeOf(address);
    LLVMValueRef builtin =
        LLVMGetIntrinsicDeclaration(unit->module, LLVMGetIntrinsicID(callee_of(call)), &type, 1);
    LLVMValueRef operands[2 + MOST_INPUT_WORDS] = {address};
    for (unsigned i = 1; i < operand_count(call); i++)
        operands[i] = LLVMGetOperand(call, i);
    build_before(unit, call);
    LLVMValueRef made = build_call_to(unit, builtin, operands, operand_count(call));
    add_attribute(made, LLVMAttributeFunctionIndex, "convergent", 0);
    replace_instruction(call, made);
}

/* The card loads a fragment from shared memory in one instruction, if the PTX names that space.
 * LLVM finds spaces only for plain accesses, so each call gets one as a probe. */
static void name_spaces(struct unit *unit, LLVMValueRef function, const value_list *accesses)
{
    value_list probes = {0};
    for (size_t i = 0; i < accesses->count; i++) {
        build_before(unit, accesses->items[i]);
        PUSH(&probes, LLVMBuildLoad2(unit->builder, int_type(unit, 8),
                                     LLVMGetOperand(accesses->items[i], 0), ""));
    }
    unit_run_llvm_on(unit, function, "infer-address-spaces");
    for (size_t i = 0; i < accesses->count; i++) {
        LLVMValueRef address = address_of(probes.items[i]);
        LLVMInstructionEraseFromParent(probes.items[i]);
        if (space_of(address) == SPACE_SHARED || space_of(address) == SPACE_GLOBAL)
            take_address(unit, accesses->items[i], address);
    }
    array_free(&probes);
}

/* NVIDIA's assembler takes a fragment's store for each lane's own, and would hand a later load what
 * that lane stored before, though another has overwritten it. */
static void show_to_warp(struct unit *unit, LLVMValueRef store)
{
    build_before(unit, LLVMGetNextInstruction(store));
    build_intrinsic(unit, "llvm.nvvm.bar.warp.sync", NONE, VALUES(const_int(unit, 32, -1)));
}

void nvptx_refine_tensor_calls(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module) {
        value_list accesses = {0};
        FOR_INSTRUCTIONS (call, function) {
            struct tensor_instruction in;
            if (!callee_of(call) || !parse_tensor_name(name_of(callee_of(call)), &in))
                continue;
            if (in.operation == TENSOR_COPY)
                add_prefetch(unit, call, &in);
            else if (in.operation == TENSOR_LOAD || in.operation == TENSOR_STORE)
                PUSH(&accesses, call);
            if (in.operation == TENSOR_STORE)
                show_to_warp(unit, call);
        }
        if (accesses.count)
            name_spaces(unit, function, &accesses);
        array_free(&accesses);
    }
}
