/* Where the ways through a branch or switch only do a little arithmetic, it is quicker to do all of
 * it and select. Lanes then do not part, so they need no vote or barrier to rejoin, and loads can
 * overlap from one round of a loop to the next. LLVM goes only as far as a few instructions, and
 * makes a switch of `if (c == 'a') ... else if (c == 'b') ...`, which the driver's compiler keeps.
 */
#include "compiler/nvptx/passes.h"

#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

/* Instructions that may be done for each branch that is saved, and in all. */
enum { WORK_PER_BRANCH = 8, MOST_WORK = 24 };

static bool is_double(LLVMValueRef value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMDoubleTypeKind;
}

/* Most chips are slow at doubles. */
static bool is_quick_and_safe(LLVMValueRef instruction)
{
    LLVMOpcode opcode = opcode_of(instruction);
    if (is_composite(LLVMTypeOf(instruction)))
        return false;
    if (LLVMIsABinaryOperator(instruction))
        return !is_division(instruction) && opcode != LLVMFDiv && opcode != LLVMFRem &&
               !is_double(instruction);
    return LLVMIsACastInst(instruction) || LLVMIsACmpInst(instruction) || opcode == LLVMSelect ||
           opcode == LLVMFNeg || opcode == LLVMGetElementPtr;
}

/* Whether the block could be part of the one that `choice` ends, but for its plain branch. */
static bool is_arm(LLVMValueRef choice, LLVMBasicBlockRef block)
{
    FOR_USERS (user, LLVMBasicBlockAsValue(block))
        if (user != choice)
            return false;
    LLVMValueRef instruction = LLVMGetFirstInstruction(block);
    while (is_quick_and_safe(instruction))
        instruction = LLVMGetNextInstruction(instruction);
    return LLVMIsABranchInst(instruction) && !LLVMIsConditional(instruction);
}

/* One way through the choice. Way 0 is a switch's default, or that of a true condition. */
struct way {
    LLVMBasicBlockRef last, end; /* it leads from the first of these into the second */
};

static struct way way_of(LLVMValueRef choice, unsigned index)
{
    LLVMBasicBlockRef target = LLVMGetSuccessor(choice, index);
    if (!is_arm(choice, target))
        return (struct way){LLVMGetInstructionParent(choice), target};
    return (struct way){target, LLVMGetSuccessor(LLVMGetBasicBlockTerminator(target), 0)};
}

static bool is_worth_flattening(LLVMValueRef choice)
{
    unsigned count = LLVMGetNumSuccessors(choice), work = 0;
    if (count < 2 || count > MOST_WORK)
        return false;
    struct way usual = way_of(choice, 0);
    for (unsigned i = 0; i < count; i++) {
        struct way way = way_of(choice, i);
        if (way.end != usual.end)
            return false;
        FOR_PHIS (phi, way.end)
            work += incoming_value(phi, way.last) != incoming_value(phi, usual.last);
        if (way.last != LLVMGetInstructionParent(choice))
            FOR_BLOCK (instruction, way.last)
                work += !LLVMIsATerminatorInst(instruction);
    }
    return work <= MOST_WORK && work <= (count - 1) * WORK_PER_BRANCH;
}

static LLVMValueRef build_takes(struct unit *unit, LLVMValueRef choice, unsigned index)
{
    if (LLVMIsABranchInst(choice))
        return LLVMBuildNot(unit->builder, LLVMGetCondition(choice), "");
    return LLVMBuildICmp(unit->builder, LLVMIntEQ, LLVMGetOperand(choice, 0),
                         LLVMGetSwitchCaseValue(choice, index), "");
}

static bool is_among(LLVMBasicBlockRef block, const struct way *ways, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        if (ways[i].last == block)
            return true;
    return false;
}

/* Replaces the phi by one that has a single value for all the ways. */
static void select_value(struct unit *unit, LLVMValueRef choice, const struct way *ways,
                         LLVMValueRef phi)
{
    unsigned count = LLVMGetNumSuccessors(choice);
    LLVMValueRef otherwise = incoming_value(phi, ways[0].last), chosen = otherwise;
    build_before(unit, choice);
    for (unsigned i = 1; i < count; i++) {
        LLVMValueRef value = incoming_value(phi, ways[i].last);
        if (value != otherwise)
            chosen =
                LLVMBuildSelect(unit->builder, build_takes(unit, choice, i), value, chosen, "");
    }
    build_before(unit, phi);
    LLVMValueRef fewer = LLVMBuildPhi(unit->builder, LLVMTypeOf(phi), "");
    LLVMBasicBlockRef from = LLVMGetInstructionParent(choice);
    LLVMAddIncoming(fewer, &chosen, &from, 1);
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef value = LLVMGetIncomingValue(phi, i);
        from = LLVMGetIncomingBlock(phi, i);
        if (!is_among(from, ways, count))
            LLVMAddIncoming(fewer, &value, &from, 1);
    }
    replace_instruction(phi, fewer);
}

static void flatten(struct unit *unit, LLVMValueRef choice)
{
    struct way ways[MOST_WORK];
    unsigned count = LLVMGetNumSuccessors(choice);
    LLVMBasicBlockRef head = LLVMGetInstructionParent(choice);
    value_list arms = {0};
    build_before(unit, choice);
    for (unsigned i = 0; i < count; i++) {
        ways[i] = way_of(choice, i);
        LLVMBasicBlockRef arm = ways[i].last;
        if (arm == head || is_among(arm, ways, i))
            continue;
        PUSH(&arms, LLVMBasicBlockAsValue(arm));
        while (LLVMGetFirstInstruction(arm) != LLVMGetLastInstruction(arm))
            build_moved(unit, LLVMGetFirstInstruction(arm));
    }
    LLVMValueRef phi = LLVMGetFirstInstruction(ways[0].end);
    while (LLVMIsAPHINode(phi)) {
        LLVMValueRef next = LLVMGetNextInstruction(phi);
        select_value(unit, choice, ways, phi);
        phi = next;
    }
    build_before(unit, choice);
    LLVMBuildBr(unit->builder, ways[0].end);
    LLVMInstructionEraseFromParent(choice);
    for (size_t i = 0; i < arms.count; i++)
        LLVMDeleteBasicBlock(LLVMValueAsBasicBlock(arms.items[i]));
    array_free(&arms);
}

void nvptx_flatten_branches(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module) {
        for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
             block = LLVMGetNextBasicBlock(block)) {
            LLVMValueRef choice = LLVMGetBasicBlockTerminator(block);
            if ((LLVMIsASwitchInst(choice) || LLVMIsABranchInst(choice)) &&
                is_worth_flattening(choice))
                flatten(unit, choice);
        }
    }
}
