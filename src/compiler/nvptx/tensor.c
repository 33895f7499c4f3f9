/* Makes shuffles and mma.sync of the steps of matrix products. By now a step is a call for all the
 * lanes of a thread, which are one or two:
 *
 *   {each lane's sums} = rosehip.matrix.*(i64 form, each lane's sums, each lane's words)
 *
 * Every step moves its inputs anew, by calls that LLVM takes for pure. It merges those of a
 * fragment that several products use, and takes out of a loop those that do not change in it. */
#include "compiler/nvptx/tensor.h"

#include "abi/nvidia_kernel.h"
#include "compiler/ir/build.h"

#include <stdio.h>

#define PENDING_STEP "rosehip.matrix"

enum { FACTORS = 2 };

LLVMValueRef build_warp_product(struct unit *unit, LLVMValueRef call)
{
    LLVMValueRef operands[MATRIX_WORDS + MOST_MATRIX_WORDS];
    for (unsigned i = 0; i < operand_count(call); i++)
        operands[i] = LLVMGetOperand(call, i);
    char name[64];
    snprintf(name, sizeof name, PENDING_STEP ".single.%llx",
             LLVMConstIntGetZExtValue(LLVMGetOperand(call, MATRIX_FORM)));
    LLVMTypeRef type = LLVMStructTypeInContext(unit->context, TYPES(LLVMTypeOf(call)), false);
    LLVMValueRef step = build_warp_call(unit, name, type, operands, operand_count(call));
    return LLVMBuildExtractValue(unit->builder, step, 0, "");
}

unsigned lanes_of_thread(struct matrix_form form)
{
    return matrix_wave_size(form) / NVIDIA_WARP_SIZE;
}

unsigned operand_of_input(struct matrix_form form, enum matrix_input input, unsigned lane)
{
    return MATRIX_SUMS + lanes_of_thread(form) + lane * matrix_word_count(form) +
           matrix_layout(form, input).first_word;
}

static LLVMTypeRef type_of_sums(const struct unit *unit, struct matrix_form form)
{
    return int_type(unit, type_bits(unit, working_type(unit, form.a)));
}

static struct fragment take_input(struct unit *unit, LLVMValueRef step, enum matrix_input input)
{
    struct matrix_form form = matrix_form_of(step);
    struct matrix_layout held = matrix_layout(form, input);
    struct fragment fragment = {.layout = wave_layout_of_input(form, input)};
    unsigned lanes = lanes_of_thread(form), count = 0;
    for (unsigned lane = 0; lane < lanes; lane++) {
        unsigned first = operand_of_input(form, input, lane);
        LLVMValueRef words[MOST_INPUT_WORDS];
        for (unsigned i = 0; i < held.words; i++)
            words[i] = LLVMGetOperand(step, first + i);
        if (held.type == NUMBER_F64)
            fragment.items[count++] = reinterpret(unit, build_number(unit, held.type, words, 0),
                                                  type_of_sums(unit, form));
        else
            for (unsigned i = 0; i < held.words; i++)
                fragment.items[count++] = words[i];
    }
    return fragment;
}

static void multiply(struct unit *unit, const struct flow *flow, LLVMValueRef step,
                     LLVMValueRef *sums)
{
    struct matrix_form form = matrix_form_of(step);
    struct fragment factors[FACTORS];
    struct origin origins[FACTORS];
    bool is_loaded[FACTORS];
    for (int input = INPUT_A; input <= INPUT_B; input++) {
        factors[input] = take_input(unit, step, input);
        is_loaded[input] =
            fills_quad(form) && find_origin(unit, flow, &factors[input], step, &origins[input]);
    }
    /* A quad that loads neighbouring words keeps to different banks. */
    unsigned neighbours = 1;
    if (is_loaded[INPUT_A] && is_loaded[INPUT_B] && form.a != NUMBER_F64)
        neighbours = matrix_layout(form, INPUT_A).words;
    neighbours = neighbours < QUAD ? neighbours : QUAD;
    value_list items[FACTORS] = {0};
    for (int input = INPUT_A; input <= INPUT_B; input++) {
        if (is_loaded[input])
            build_loaded_input(unit, flow, &factors[input], &origins[input], neighbours);
        else
            build_mma_input(unit, &factors[input], neighbours);
        build_before(unit, step);
        for (unsigned i = 0; i < item_count(&factors[input].layout); i++)
            PUSH(&items[input], factors[input].items[i]);
        build_mma_numbers(unit, form, input == INPUT_A ? form.a : form.b, &items[input]);
    }
    build_mma_products(unit, form, &items[INPUT_A], &items[INPUT_B], sums);
    array_free(&items[INPUT_A]);
    array_free(&items[INPUT_B]);
}

static void lower_step(struct unit *unit, const struct flow *flow, LLVMValueRef step)
{
    LLVMBuilderRef builder = unit->builder;
    struct matrix_form form = matrix_form_of(step);
    struct layout in_wave = wave_layout_of_sums(unit, form), in_mma = mma_layout_of_sums(form);
    struct fragment sums = {.layout = form.step == STEP_ENTER ? in_wave : in_mma};
    unsigned slots = matrix_sum_slots(form);
    build_before(unit, step);
    for (unsigned i = 0; i < item_count(&sums.layout); i++) {
        LLVMValueRef sum =
            LLVMBuildExtractElement(builder, LLVMGetOperand(step, MATRIX_SUMS + i / slots),
                                    const_int(unit, 32, i % slots), "");
        sums.items[i] = reinterpret(unit, sum, type_of_sums(unit, form));
    }

    if (form.step == STEP_MULTIPLY)
        multiply(unit, flow, step, sums.items);
    else
        build_rearranged(unit, &sums, form.step == STEP_ENTER ? in_mma : in_wave);

    LLVMValueRef result = LLVMGetPoison(LLVMTypeOf(step));
    for (unsigned lane = 0; lane < lanes_of_thread(form); lane++) {
        LLVMValueRef vector = LLVMGetPoison(LLVMTypeOf(LLVMGetOperand(step, MATRIX_SUMS)));
        for (unsigned slot = 0; slot < slots; slot++) {
            LLVMValueRef sum =
                reinterpret(unit, sums.items[lane * slots + slot], working_type(unit, form.a));
            vector = LLVMBuildInsertElement(builder, vector, sum, const_int(unit, 32, slot), "");
        }
        result = LLVMBuildInsertValue(builder, result, vector, lane, "");
    }
    replace_instruction(step, result);
}

static bool has_steps(LLVMValueRef function)
{
    FOR_INSTRUCTIONS (instruction, function)
        if (calls(instruction, PENDING_STEP))
            return true;
    return false;
}

static void lower_in(struct unit *unit, LLVMValueRef function)
{
    /* Addresses that differ by a constant come to share their base. */
    unit_run_llvm_on(unit, function, "separate-const-offset-from-gep,early-cse");
    struct flow flow;
    build_plain_flow(unit, function, &flow);
    value_list steps = {0};
    FOR_INSTRUCTIONS (instruction, function)
        if (calls(instruction, PENDING_STEP))
            PUSH(&steps, instruction);
    merge_factor_loads(unit, &flow, &steps);
    flow_build(&flow, function);
    for (size_t i = 0; i < steps.count; i++)
        lower_step(unit, &flow, steps.items[i]);
    array_free(&steps);
    unit_run_llvm_on(unit, function, "early-cse<memssa>,adce,loop-mssa(licm),early-cse");
    finish_moves(unit);
}

void nvptx_lower_products(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module)
        if (has_steps(function))
            lower_in(unit, function);
}
