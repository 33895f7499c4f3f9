/* Moving sums into mma's layout and out again costs several times as much as a product. So for each
 * step that enters, this pass looks for the same sums in that layout already: it follows them back,
 * through phis and through arithmetic that treats all slots alike, to steps that leave. On the way
 * each phi and operation gets a *twin*, which does the same in mma's layout.
 *
 * A thread's twins hold other lanes' sums. So a phi can have one only if whole waves come to it, by
 * one edge. The steps that leave are then mostly dead, or wanted only after their loops. */
#include "compiler/nvptx/tensor.h"

#include "compiler/ir/build.h"
#include "compiler/ir/primitive.h"

#include <string.h>

enum { MOST_OPERATIONS = 6, MOST_OPERANDS = 3 };

/* A scalar, with the index 0, or an element of a vector. */
struct element {
    LLVMValueRef value;
    int64_t index;
};

/* What a lane has in each slot. */
struct sums {
    struct element at[MOST_SLOTS];
};

struct twin_phi {
    struct matrix_form form;
    struct sums sums;
    LLVMValueRef twin;
};

struct chains {
    struct unit *unit;
    struct flow flow;
    struct map varying;
    ARRAY(struct twin_phi) phis;
    /* Of the step in hand. */
    struct matrix_form form;
    unsigned slots;
    LLVMTypeRef type;
};

static unsigned length_of(LLVMValueRef value)
{
    return is_vector(LLVMTypeOf(value)) ? LLVMGetVectorSize(LLVMTypeOf(value)) : 1;
}

/* Looks through the instructions that only place elements. */
static struct element element_of(LLVMValueRef value, int64_t index)
{
    int64_t place;
    if (LLVMIsAExtractElementInst(value) && integer_constant(LLVMGetOperand(value, 1), &place))
        return element_of(LLVMGetOperand(value, 0), place);
    if (LLVMIsAInsertElementInst(value) && integer_constant(LLVMGetOperand(value, 2), &place))
        return place == index ? element_of(LLVMGetOperand(value, 1), 0)
                              : element_of(LLVMGetOperand(value, 0), index);
    if (LLVMIsAShuffleVectorInst(value) &&
        (place = LLVMGetMaskValue(value, (unsigned)index)) >= 0) {
        unsigned length = length_of(LLVMGetOperand(value, 0));
        return element_of(LLVMGetOperand(value, (unsigned)place / length), place % length);
    }
    return (struct element){value, index};
}

static LLVMValueRef build_element_value(struct unit *unit, struct element element)
{
    if (!is_vector(LLVMTypeOf(element.value)))
        return element.value;
    return LLVMBuildExtractElement(unit->builder, element.value, const_int(unit, 32, element.index),
                                   "");
}

static LLVMTypeRef type_of_slots(const struct sums *sums)
{
    return scalar_type(LLVMTypeOf(sums->at[0].value));
}

/* Of a phi, the value that comes from the block of that number in the first slot's phi. */
static struct sums operand_of(const struct chains *pass, const struct sums *sums, unsigned number)
{
    struct sums operand = {0};
    for (unsigned slot = 0; slot < pass->slots; slot++) {
        LLVMValueRef user = sums->at[slot].value;
        LLVMValueRef value =
            LLVMIsAPHINode(user)
                ? incoming_value(user, LLVMGetIncomingBlock(sums->at[0].value, number))
                : LLVMGetOperand(user, number);
        operand.at[slot] = element_of(value, length_of(value) > 1 ? sums->at[slot].index : 0);
    }
    return operand;
}

static bool have_one_layout(struct matrix_form a, struct matrix_form b)
{
    return a.size == b.size && a.products == b.products && a.a == b.a;
}

static bool have_left(const struct chains *pass, const struct sums *sums)
{
    LLVMValueRef step = sums->at[0].value;
    for (unsigned slot = 0; slot < pass->slots; slot++)
        if (sums->at[slot].value != step || sums->at[slot].index != slot)
            return false;
    return is_step(step, STEP_LEAVE) && have_one_layout(matrix_form_of(step), pass->form);
}

/* Whether all lanes of a wave run the block together, if they came to the function so. */
static bool is_whole(const struct chains *pass, LLVMBasicBlockRef block)
{
    bool *deciding = ALLOCATE(bool, pass->flow.count), whole = true;
    mark_deciders(&pass->flow, flow_node(&pass->flow, block), deciding);
    for (unsigned i = 0; i < pass->flow.count; i++)
        whole &= !deciding[i] ||
                 !map_get(&pass->varying, LLVMGetBasicBlockTerminator(pass->flow.nodes[i]->block));
    free(deciding);
    return whole;
}

static bool are_phis(const struct chains *pass, const struct sums *sums)
{
    LLVMValueRef first = sums->at[0].value;
    for (unsigned slot = 0; slot < pass->slots; slot++)
        if (!LLVMIsAPHINode(sums->at[slot].value) ||
            LLVMGetInstructionParent(sums->at[slot].value) != LLVMGetInstructionParent(first))
            return false;
    for (unsigned i = 0; i < LLVMCountIncoming(first); i++)
        if (!is_whole(pass, LLVMGetIncomingBlock(first, i)))
            return false;
    return true;
}

/* The name of the intrinsic that it calls, if that is one which sums commonly go through. */
static const char *intrinsic_of(LLVMValueRef value)
{
    static const char *const names[] = {"llvm.fmuladd", "llvm.fma", "llvm.sadd.sat"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (calls(value, names[i]))
            return names[i];
    return NULL;
}

/* Whether it works on each element alone, and its operands fit in the place of sums. */
static bool is_operation(const struct chains *pass, LLVMValueRef value)
{
    if (!LLVMIsABinaryOperator(value) && !LLVMIsAUnaryOperator(value) && !intrinsic_of(value) &&
        !LLVMIsASelectInst(value) &&
        !(LLVMIsACastInst(value) && length_of(value) == length_of(LLVMGetOperand(value, 0))))
        return false;
    for (unsigned i = 0; i < operand_count(value); i++) {
        LLVMTypeRef type = scalar_type(LLVMTypeOf(LLVMGetOperand(value, i)));
        if (is_pointer(type) || is_composite(type) ||
            type_bits(pass->unit, type) > type_bits(pass->unit, scalar_type(pass->type)))
            return false;
    }
    return true;
}

static bool are_operations(const struct chains *pass, const struct sums *sums)
{
    LLVMValueRef first = sums->at[0].value;
    for (unsigned slot = 0; slot < pass->slots; slot++) {
        LLVMValueRef value = sums->at[slot].value;
        if (!is_operation(pass, value) || opcode_of(value) != opcode_of(first) ||
            callee_of(value) != callee_of(first) ||
            LLVMTypeOf(LLVMGetOperand(value, 0)) != LLVMTypeOf(LLVMGetOperand(first, 0)))
            return false;
    }
    return true;
}

/* `operations` have been passed since the last phi. */
static bool search(const struct chains *pass, const struct sums *sums, unsigned operations,
                   struct map *seen)
{
    LLVMValueRef first = sums->at[0].value;
    if (have_left(pass, sums))
        return true;
    if (map_get(seen, first))
        return false;
    MAP_PUT(seen, first, first);
    bool phis = are_phis(pass, sums);
    if (!phis && (operations == MOST_OPERATIONS || !are_operations(pass, sums)))
        return false;
    for (unsigned i = 0; i < operand_count(first); i++) {
        struct sums operand = operand_of(pass, sums, i);
        if (search(pass, &operand, phis ? 0 : operations + 1, seen))
            return true;
    }
    return false;
}

static bool come_of_product(const struct chains *pass, const struct sums *sums, unsigned operations)
{
    struct map seen = {0};
    bool found = search(pass, sums, operations, &seen);
    map_free(&seen);
    return found;
}

/* The same bits in each element, cut or extended. */
static LLVMValueRef build_as(struct unit *unit, LLVMValueRef vector, LLVMTypeRef element)
{
    LLVMTypeRef from = LLVMTypeOf(vector);
    if (scalar_type(from) == element)
        return vector;
    LLVMTypeRef source = type_like(from, int_type(unit, type_bits(unit, scalar_type(from))));
    LLVMTypeRef target = type_like(from, int_type(unit, type_bits(unit, element)));
    vector = LLVMBuildBitCast(unit->builder, vector, source, "");
    vector = LLVMBuildIntCast2(unit->builder, vector, target, false, "");
    return LLVMBuildBitCast(unit->builder, vector, type_like(from, element), "");
}

static LLVMValueRef build_step(struct chains *pass, enum matrix_step step, LLVMValueRef sums)
{
    LLVMValueRef wide = build_as(pass->unit, sums, scalar_type(pass->type));
    return build_as(pass->unit, build_sums_step(pass->unit, pass->form, step, wide),
                    scalar_type(LLVMTypeOf(sums)));
}

/* A number that all slots of all lanes have is the same in any layout. */
static LLVMValueRef build_entered(struct chains *pass, const struct sums *sums)
{
    struct unit *unit = pass->unit;
    LLVMValueRef vector = LLVMGetPoison(type_like(pass->type, type_of_slots(sums)));
    LLVMValueRef common = build_element_value(unit, sums->at[0]);
    bool is_common = LLVMIsConstant(common) ||
                     (LLVMIsAArgument(common) && is_kernel(LLVMGetParamParent(common)));
    for (unsigned slot = 0; slot < pass->slots; slot++) {
        LLVMValueRef sum = build_element_value(unit, sums->at[slot]);
        vector = LLVMBuildInsertElement(unit->builder, vector, sum, const_int(unit, 32, slot), "");
        is_common &= sum == common;
    }
    return is_common ? vector : build_step(pass, STEP_ENTER, vector);
}

static LLVMValueRef build_twin(struct chains *pass, const struct sums *sums, unsigned operations,
                               LLVMValueRef user);

static LLVMValueRef build_twin_of_phis(struct chains *pass, const struct sums *sums)
{
    for (size_t i = 0; i < pass->phis.count; i++)
        if (have_one_layout(pass->phis.items[i].form, pass->form) &&
            !memcmp(&pass->phis.items[i].sums, sums, sizeof *sums))
            return pass->phis.items[i].twin;
    LLVMValueRef first = sums->at[0].value;
    build_before(pass->unit, first);
    LLVMValueRef twin =
        LLVMBuildPhi(pass->unit->builder, type_like(pass->type, type_of_slots(sums)), "sums");
    PUSH(&pass->phis, (struct twin_phi){pass->form, *sums, twin});
    for (unsigned i = 0; i < LLVMCountIncoming(first); i++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(first, i);
        struct sums incoming = operand_of(pass, sums, i);
        LLVMValueRef value = build_twin(pass, &incoming, 0, LLVMGetBasicBlockTerminator(from));
        LLVMAddIncoming(twin, &value, &from, 1);
    }
    return twin;
}

static LLVMValueRef build_twin_of_operations(struct chains *pass, const struct sums *sums,
                                             unsigned operations, LLVMValueRef user)
{
    LLVMBuilderRef builder = pass->unit->builder;
    LLVMValueRef first = sums->at[0].value, operands[MOST_OPERANDS] = {0};
    for (unsigned i = 0; i < operand_count(first); i++) {
        struct sums operand = operand_of(pass, sums, i);
        operands[i] = build_twin(pass, &operand, operations + 1, user);
    }
    LLVMTypeRef type = type_like(pass->type, type_of_slots(sums));
    build_before(pass->unit, user);
    if (LLVMIsACastInst(first))
        return LLVMBuildCast(builder, opcode_of(first), operands[0], type, "");
    switch (opcode_of(first)) {
    case LLVMFNeg: return LLVMBuildFNeg(builder, operands[0], "");
    case LLVMSelect: return LLVMBuildSelect(builder, operands[0], operands[1], operands[2], "");
    case LLVMCall:
        return build_intrinsic(pass->unit, intrinsic_of(first), TYPES(type), operands,
                               operand_count(first));
    default: return LLVMBuildBinOp(builder, opcode_of(first), operands[0], operands[1], "");
    }
}

/* A vector of the sums in mma's layout, for an instruction that whole waves run. */
static LLVMValueRef build_twin(struct chains *pass, const struct sums *sums, unsigned operations,
                               LLVMValueRef user)
{
    if (have_left(pass, sums))
        return LLVMGetOperand(sums->at[0].value, MATRIX_SUMS);
    if (!come_of_product(pass, sums, operations)) {
        build_before(pass->unit, user);
        return build_entered(pass, sums);
    }
    if (LLVMIsAPHINode(sums->at[0].value))
        return build_twin_of_phis(pass, sums);
    return build_twin_of_operations(pass, sums, operations, user);
}

static void take_form(struct chains *pass, struct matrix_form form)
{
    pass->form = form;
    pass->slots = matrix_sum_slots(form);
    pass->type = LLVMVectorType(working_type(pass->unit, form.a), pass->slots);
}

static void bypass(struct chains *pass, LLVMValueRef step)
{
    take_form(pass, matrix_form_of(step));
    struct sums sums = {0};
    for (unsigned slot = 0; slot < pass->slots; slot++)
        sums.at[slot] = element_of(LLVMGetOperand(step, MATRIX_SUMS), slot);
    replace_instruction(step, build_twin(pass, &sums, 0, step));
}

/* Other users of the old phis take their sums from the twin, or the loop would carry both. */
static void retire(struct chains *pass, const struct twin_phi *phis)
{
    struct unit *unit = pass->unit;
    take_form(pass, phis->form);
    build_past_declarations(unit, phis->twin);
    LLVMValueRef left = build_step(pass, STEP_LEAVE, phis->twin);
    for (unsigned slot = pass->slots; slot-- > 0;) {
        struct element old = phis->sums.at[slot];
        build_before(unit, LLVMGetNextInstruction(left));
        LLVMValueRef sum = build_element_value(unit, (struct element){left, slot});
        bool is_part = is_vector(LLVMTypeOf(old.value));
        if (is_part)
            sum = LLVMBuildInsertElement(unit->builder, old.value, sum,
                                         const_int(unit, 32, old.index), "");
        LLVMReplaceAllUsesWith(old.value, sum);
        if (is_part)
            LLVMSetOperand(sum, 0, old.value);
    }
}

/* LLVM moves a pure call only to where its loop is entered or left, which whole waves do too. */
static void move_steps_out_of_loops(struct unit *unit, LLVMValueRef function)
{
    value_list movers = {0};
    FOR_INSTRUCTIONS (instruction, function)
        if (is_step(instruction, STEP_ENTER) || is_step(instruction, STEP_LEAVE))
            PUSH(&movers, callee_of(instruction));
    for (size_t i = 0; i < movers.count; i++) {
        remove_attribute(movers.items[i], "convergent");
        add_attribute(movers.items[i], LLVMAttributeFunctionIndex, "speculatable", 0);
    }
    unit_run_llvm_on(unit, function, COMBINE ",early-cse,adce,loop-mssa(licm),instsimplify,adce");
    for (size_t i = 0; i < movers.count; i++) {
        remove_attribute(movers.items[i], "speculatable");
        add_attribute(movers.items[i], LLVMAttributeFunctionIndex, "convergent", 0);
    }
    array_free(&movers);
}

static void chain_sums(struct unit *unit, LLVMValueRef function, const value_list *entering)
{
    struct chains pass = {.unit = unit};
    build_plain_flow(unit, function, &pass.flow);
    find_agreement(&pass.flow, function, &pass.varying);
    for (size_t i = 0; i < entering->count; i++)
        bypass(&pass, entering->items[i]);
    for (size_t i = 0; i < pass.phis.count; i++)
        retire(&pass, &pass.phis.items[i]);
    array_free(&pass.phis);
    map_free(&pass.varying);
    move_steps_out_of_loops(unit, function);
}

void nvptx_chain_sums(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module) {
        value_list entering = {0};
        FOR_INSTRUCTIONS (instruction, function)
            if (is_step(instruction, STEP_ENTER))
                PUSH(&entering, instruction);
        if (entering.count)
            chain_sums(unit, function, &entering);
        array_free(&entering);
    }
}
