/* Copies a block's instructions for the two lanes of a pair. From one wave operation to the next no
 * lane can tell what the others have done, so each runs that stretch in one go. */
#include "compiler/nvptx/pairs.h"

#include "compiler/ir/build.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/inspect.h"

/* From `first` up to, but without, `end`. */
struct stretch {
    LLVMValueRef first, end;
};

// NOLINTBEGIN(bugprone-macro-parentheses): the first argument names a variable.
#define FOR_STRETCH(i, stretch)                                                                    \
    for (LLVMValueRef i = (stretch).first; i != (stretch).end; i = LLVMGetNextInstruction(i))
// NOLINTEND(bugprone-macro-parentheses)

LLVMValueRef lane_value(const struct pairer *pairer, LLVMValueRef original, int half)
{
    LLVMValueRef copy = map_get(&pairer->copies[half], original);
    return copy ? copy : original;
}

struct pair pair_value(const struct pairer *pairer, LLVMValueRef original)
{
    return (struct pair){
        {lane_value(pairer, original, LOWER), lane_value(pairer, original, UPPER)}};
}

void set_pair_value(struct pairer *pairer, LLVMValueRef original, struct pair value)
{
    for (int half = 0; half < HALVES; half++)
        MAP_PUT(&pairer->copies[half], original, value.of[half]);
}

static bool is_always(const struct unit *unit, LLVMValueRef active)
{
    return active == const_int(unit, 1, 1);
}

LLVMValueRef build_if_active(struct unit *unit, LLVMValueRef active, LLVMValueRef value,
                             LLVMValueRef otherwise)
{
    return is_always(unit, active) ? value
                                   : LLVMBuildSelect(unit->builder, active, value, otherwise, "");
}

bool is_harmless(LLVMValueRef instruction)
{
    return is_pure(instruction) && !is_division(instruction) && !LLVMIsAAllocaInst(instruction);
}

static LLVMValueRef copy_instruction(struct pairer *pairer, LLVMValueRef original, int half)
{
    LLVMValueRef copy;
    if (asks_position(original)) {
        copy = build_position(pairer->unit, original, half);
    } else {
        copy = LLVMInstructionClone(original);
        for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(copy); i++)
            LLVMSetOperand(copy, i, lane_value(pairer, LLVMGetOperand(copy, i), half));
        LLVMInsertIntoBuilderWithName(pairer->unit->builder, copy, name_of(original));
    }
    MAP_PUT(&pairer->copies[half], original, copy);
    pairer->in_step &= is_pure(original);
    return copy;
}

void pair_variables(struct pairer *pairer)
{
    FOR_BLOCK (instruction, pairer->flow.nodes[0]->block)
        for (int half = 0; half < HALVES && is_fixed_variable(instruction); half++)
            copy_instruction(pairer, instruction, half);
}

/* An inactive lane passes values that were never set. */
static void allow_undefined(LLVMValueRef call)
{
    for (unsigned index = 0; index <= operand_count(call); index++)
        LLVMRemoveCallSiteEnumAttribute(call, index, attribute_kind("noundef"));
}

static bool is_for_each_lane(const struct pairer *pairer, LLVMValueRef instruction)
{
    return lanes_differ(pairer, instruction) && !is_fixed_variable(instruction);
}

static void copy_unguarded(struct pairer *pairer, struct stretch stretch, int half)
{
    FOR_STRETCH (instruction, stretch) {
        if (!is_for_each_lane(pairer, instruction))
            continue;
        LLVMValueRef copy = copy_instruction(pairer, instruction, half);
        if (LLVMIsACallInst(copy))
            allow_undefined(copy);
    }
}

static void copy_guarded(struct pairer *pairer, struct stretch stretch, int half,
                         LLVMValueRef active)
{
    struct unit *unit = pairer->unit;
    LLVMBasicBlockRef from[] = {build_block(unit, "guarded"), LLVMGetInsertBlock(unit->builder)};
    LLVMBasicBlockRef after = build_block(unit, "unguarded");
    LLVMBuildCondBr(unit->builder, active, from[0], after);
    LLVMPositionBuilderAtEnd(unit->builder, from[0]);
    copy_unguarded(pairer, stretch, half);
    LLVMBuildBr(unit->builder, after);
    LLVMPositionBuilderAtEnd(unit->builder, after);
    FOR_STRETCH (instruction, stretch) {
        if (!is_for_each_lane(pairer, instruction) || !LLVMGetFirstUse(instruction))
            continue;
        LLVMTypeRef type = LLVMTypeOf(instruction);
        LLVMValueRef phi = LLVMBuildPhi(unit->builder, type, "");
        LLVMValueRef values[] = {lane_value(pairer, instruction, half), LLVMGetUndef(type)};
        LLVMAddIncoming(phi, values, from, COUNT_OF(from));
        MAP_PUT(&pairer->copies[half], instruction, phi);
    }
}

static void copy_in_turns(struct pairer *pairer, struct stretch stretch, struct pair active)
{
    bool needs_guard = false;
    FOR_STRETCH (instruction, stretch) {
        if (!lanes_differ(pairer, instruction))
            MAP_PUT(&pairer->copies[UPPER], instruction,
                    copy_instruction(pairer, instruction, LOWER));
        needs_guard |= is_for_each_lane(pairer, instruction) && !is_harmless(instruction);
    }
    for (int half = 0; half < HALVES; half++) {
        if (needs_guard && !is_always(pairer->unit, active.of[half]))
            copy_guarded(pairer, stretch, half, active.of[half]);
        else
            copy_unguarded(pairer, stretch, half);
    }
}

/* The upper lane's first loads could not pass the lower lane's stores later, so they go ahead. */
static void copy_stretch(struct pairer *pairer, struct stretch stretch, struct pair active)
{
    LLVMValueRef middle = stretch.first;
    while (is_always(pairer->unit, active.of[LOWER]) && middle != stretch.end &&
           (LLVMIsALoadInst(middle) || is_pure(middle)))
        middle = LLVMGetNextInstruction(middle);
    copy_in_turns(pairer, (struct stretch){stretch.first, middle}, active);
    copy_in_turns(pairer, (struct stretch){middle, stretch.end}, active);
}

static void copy_in_step(struct pairer *pairer, LLVMValueRef instruction, struct pair active)
{
    bring_in_step(pairer);
    copy_in_turns(pairer, (struct stretch){instruction, LLVMGetNextInstruction(instruction)},
                  active);
    if (LLVMIsAFenceInst(instruction) && is_block_scoped(instruction))
        pairer->in_step = true;
    bring_in_step(pairer);
}

void pair_block(struct pairer *pairer, LLVMBasicBlockRef block, struct pair active)
{
    struct stretch body = {LLVMGetFirstInstruction(block), LLVMGetBasicBlockTerminator(block)};
    while (LLVMIsAPHINode(body.first))
        body.first = LLVMGetNextInstruction(body.first);
    if (runs_alone(active)) {
        FOR_STRETCH (instruction, body)
            copy_instruction(pairer, instruction, active.of[LOWER] ? LOWER : UPPER);
        return;
    }
    pairer->in_step = false;
    LLVMValueRef first = body.first;
    FOR_STRETCH (instruction, body) {
        if (!is_wave_operation(pairer->versions, instruction))
            continue;
        copy_stretch(pairer, (struct stretch){first, instruction}, active);
        if (orders_lanes(instruction))
            copy_in_step(pairer, instruction, active);
        else
            pair_wave_operation(pairer, instruction, active);
        first = LLVMGetNextInstruction(instruction);
    }
    copy_stretch(pairer, (struct stretch){first, body.end}, active);
}
