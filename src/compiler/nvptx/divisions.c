/* The driver's compiler ends each correctly rounded division or square root with a branch to a slow
 * case, and moves nothing across that. An unrolled loop then still runs one iteration at a time.
 * This pass brings independent ones together, with what they need, and gives each such batch one
 * branch. Those with one divisor then share its reciprocal too, and a loop can do without.
 * devlib/nvptx/divisions.c has the arithmetic, and the results stay bit for bit the same. */
#include "compiler/nvptx/passes.h"

#include "compiler/ir/build.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/inspect.h"

#include <stdio.h>
#include <stdlib.h>

/* Each member and each instruction that moves up may take a register. Pairs, and doubles, lose more
 * by that than they gain. */
enum { FEWEST_MEMBERS = 3, MOST_MEMBERS = 4, FARTHEST = 200 };
enum { MOST_OPERANDS = 2, NAME_SIZE = 64 };

struct member {
    LLVMValueRef instruction, guess;
    const char *kind; /* as the library's functions name it */
    LLVMValueRef operands[MOST_OPERANDS];
    unsigned count;
};

struct batch {
    struct unit *unit;
    struct member members[MOST_MEMBERS];
    unsigned count;
    /* Each instruction from the first member on is in one of these: it can go before that, or not.
     */
    struct map movable, pinned;
    value_list stores;
};

static bool is_one(LLVMValueRef value)
{
    return value == real_like(LLVMTypeOf(value), 1);
}

static bool read_member(LLVMValueRef instruction, struct member *out)
{
    bool is_root = is_exact_root(instruction);
    if ((opcode_of(instruction) != LLVMFDiv && !is_root) ||
        LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMFloatTypeKind ||
        LLVMGetFastMathFlags(instruction) & LLVMFastMathApproxFunc)
        return false;
    LLVMValueRef x = LLVMGetOperand(instruction, 0), y = LLVMGetOperand(instruction, 1);
    if (is_root)
        *out = (struct member){instruction, .kind = "root", {x}, 1};
    else if (is_one(x))
        *out = (struct member){instruction, .kind = "invert", {y}, 1};
    else
        *out = (struct member){instruction, .kind = "divide", {x, y}, 2};
    return true;
}

/* No other such object overlaps it. */
static bool is_distinct(LLVMValueRef object)
{
    return LLVMIsAAllocaInst(object) || LLVMIsAGlobalVariable(object) ||
           is_parameter_with(object, "noalias");
}

static bool may_overlap(LLVMTargetDataRef layout, LLVMValueRef load, LLVMValueRef store)
{
    LLVMValueRef from = address_of(load), to = address_of(store);
    if (LLVMGetMetadata(load, metadata_kind(load, "invariant.load")) ||
        (space_of(from) != space_of(to) && space_of(from) != SPACE_FLAT &&
         space_of(to) != SPACE_FLAT))
        return false;
    if (base_object(from) != base_object(to))
        return !is_distinct(base_object(from)) || !is_distinct(base_object(to));
    struct offset_pointer read = split_offset(layout, from), written = split_offset(layout, to);
    int64_t gap = written.bytes - read.bytes;
    return read.base != written.base ||
           (gap < (int64_t)LLVMStoreSizeOfType(layout, accessed_type(load)) &&
            -gap < (int64_t)LLVMStoreSizeOfType(layout, accessed_type(store)));
}

static bool can_move(const struct batch *batch, LLVMValueRef instruction)
{
    for (unsigned i = 0; i < operand_count(instruction); i++)
        if (map_get(&batch->pinned, LLVMGetOperand(instruction, i)))
            return false;
    if (!LLVMIsALoadInst(instruction))
        return !LLVMIsAStoreInst(instruction);
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(batch->unit->module);
    for (size_t i = 0; i < batch->stores.count; i++)
        if (may_overlap(layout, instruction, batch->stores.items[i]))
            return false;
    return true;
}

static void move_operands(struct batch *batch, LLVMValueRef user)
{
    for (unsigned i = 0; i < operand_count(user); i++) {
        LLVMValueRef operand = LLVMGetOperand(user, i);
        if (!map_get(&batch->movable, operand))
            continue;
        map_remove(&batch->movable, operand);
        move_operands(batch, operand);
        build_moved(batch->unit, operand);
    }
}

/* LLVM does not call NVIDIA's arithmetic speculatable, so is_pure would not do for calls. */
static bool can_be_passed(LLVMValueRef instruction)
{
    LLVMValueRef callee = callee_of(instruction);
    if (callee) {
        LLVMAttributeRef memory = LLVMGetEnumAttributeAtIndex(callee, LLVMAttributeFunctionIndex,
                                                              attribute_kind("memory"));
        return LLVMGetIntrinsicID(callee) && memory && LLVMGetEnumAttributeValue(memory) == 0 &&
               !has_attribute(callee, "convergent");
    }
    return is_ordinary_access(instruction) ||
           (is_pure(instruction) && !LLVMIsAAllocaInst(instruction) &&
            !LLVMIsATerminatorInst(instruction));
}

/* If it finds enough members, leaves the operands of all before the first. */
static void gather(struct batch *batch)
{
    LLVMValueRef first = batch->members[0].instruction;
    LLVMValueRef instruction = LLVMGetNextInstruction(first);
    build_before(batch->unit, first);
    MAP_PUT(&batch->pinned, first, first);
    for (unsigned distance = 0;
         distance < FARTHEST && batch->count < MOST_MEMBERS && can_be_passed(instruction);
         distance++, instruction = LLVMGetNextInstruction(instruction)) {
        bool moves = can_move(batch, instruction);
        bool divides = read_member(instruction, &batch->members[batch->count]);
        batch->count += moves && divides;
        MAP_PUT(moves && !divides ? &batch->movable : &batch->pinned, instruction, instruction);
        if (LLVMIsAStoreInst(instruction))
            PUSH(&batch->stores, instruction);
    }
    for (unsigned i = 1; batch->count >= FEWEST_MEMBERS && i < batch->count; i++)
        move_operands(batch, batch->members[i].instruction);
    map_free(&batch->movable);
    map_free(&batch->pinned);
    array_free(&batch->stores);
}

/* Passes the member's guess, once it has one, and its operands. */
static LLVMValueRef build_part(struct unit *unit, const struct member *member, const char *part,
                               LLVMTypeRef result)
{
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "__nvptx_%s_%s_f32", member->kind, part);
    LLVMValueRef arguments[] = {member->guess, member->operands[0], member->operands[1]};
    LLVMValueRef call = member->guess
                            ? build_call(unit, name, result, arguments, member->count + 1)
                            : build_call(unit, name, result, &arguments[1], member->count);
    LLVMAddCallSiteAttribute(
        call, LLVMAttributeFunctionIndex,
        LLVMCreateEnumAttribute(unit->context, attribute_kind("alwaysinline"), 0));
    return call;
}

/* Returns the last instruction that it has made. */
static LLVMValueRef expand(struct batch *batch)
{
    struct unit *unit = batch->unit;
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef first = batch->members[0].instruction, all_sure = const_int(unit, 1, 1);
    LLVMBasicBlockRef join = LLVMGetInstructionParent(first);
    LLVMBasicBlockRef from[] = {split_block_before(unit, first),
                                LLVMInsertBasicBlockInContext(unit->context, join, "mend")};
    for (struct member *member = batch->members; member < batch->members + batch->count; member++) {
        member->guess = build_part(unit, member, "guess", LLVMTypeOf(member->instruction));
        LLVMValueRef sure = build_part(unit, member, "is_sure", int_type(unit, 1));
        all_sure = LLVMBuildAnd(builder, sure, all_sure, "");
    }
    mark_second_likely(
        unit, LLVMBuildCondBr(builder, LLVMBuildNot(builder, all_sure, ""), from[1], join));
    LLVMPositionBuilderAtEnd(builder, from[1]);
    LLVMValueRef mended = LLVMBuildBr(builder, join), result = NULL;
    for (struct member *member = batch->members; member < batch->members + batch->count; member++) {
        LLVMTypeRef type = LLVMTypeOf(member->instruction);
        build_before(unit, mended);
        LLVMValueRef cases[] = {member->guess, build_part(unit, member, "mend", type)};
        build_before(unit, first);
        result = LLVMBuildPhi(builder, type, "");
        LLVMAddIncoming(result, cases, from, COUNT_OF(from));
        LLVMReplaceAllUsesWith(member->instruction, result);
    }
    for (unsigned i = 0; i < batch->count; i++)
        LLVMInstructionEraseFromParent(batch->members[i].instruction);
    return result;
}

static bool divides_often(LLVMValueRef function)
{
    struct member member;
    unsigned count = 0;
    FOR_INSTRUCTIONS (instruction, function)
        count += read_member(instruction, &member);
    return count >= FEWEST_MEMBERS;
}

static bool batch_function(struct unit *unit, LLVMValueRef function)
{
    bool changed = false;
    /* The addresses of an unrolled loop then differ by constants. */
    unit_run_llvm_on(unit, function, "separate-const-offset-from-gep,early-cse");
    for (LLVMValueRef at = first_instruction(function); at; at = next_instruction(at)) {
        struct batch batch = {unit, .count = 1};
        if (!read_member(at, &batch.members[0]))
            continue;
        gather(&batch);
        if (batch.count < FEWEST_MEMBERS)
            continue;
        at = expand(&batch);
        changed = true;
    }
    return changed;
}

bool nvptx_batch_divisions(struct unit *unit)
{
    /* The library's tests were optimised for numbers that are not flushed. */
    if (nvptx_plan(unit)->flushes_denormals)
        return false;
    bool changed = false;
    FOR_FUNCTIONS (function, unit->module)
        if (divides_often(function))
            changed |= batch_function(unit, function);
    if (changed)
        nvptx_link_libraries(unit);
    return changed;
}
