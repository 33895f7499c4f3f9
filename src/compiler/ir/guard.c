#include "compiler/ir/guard.h"

#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

#include <string.h>

static void merge_result(struct unit *unit, LLVMValueRef value, LLVMValueRef otherwise,
                         LLVMBasicBlockRef other, LLVMBasicBlockRef tail)
{
    LLVMBasicBlockRef guarded = LLVMGetInstructionParent(value);
    LLVMValueRef phi = NULL;
    value_list users = {0};
    FOR_USERS (user, value)
        if (LLVMGetInstructionParent(user) != guarded)
            PUSH(&users, user);
    if (users.count) {
        LLVMPositionBuilderBeforeInstrAndDbgRecords(unit->builder, LLVMGetFirstInstruction(tail));
        phi = LLVMBuildPhi(unit->builder, LLVMTypeOf(value), "");
        LLVMAddIncoming(phi, (LLVMValueRef[]){value, otherwise ?: LLVMConstNull(LLVMTypeOf(value))},
                        (LLVMBasicBlockRef[]){guarded, other}, 2);
    }
    for (size_t u = 0; u < users.count; u++)
        replace_operand(users.items[u], value, phi);
    array_free(&users);
}

static void apply(struct unit *unit, const struct guard *guard, const char *name)
{
    LLVMBasicBlockRef tail = LLVMGetInstructionParent(guard->first);
    LLVMBasicBlockRef head = split_block_before(unit, guard->first);
    LLVMMetadataRef head_line = LLVMGetCurrentDebugLocation2(unit->builder);
    LLVMBasicBlockRef guarded = split_block_before(unit, LLVMGetNextInstruction(guard->last));
    LLVMSetValueName2(LLVMBasicBlockAsValue(guarded), name, strlen(name));
    LLVMBuildBr(unit->builder, tail);
    LLVMBasicBlockRef other = head;
    LLVMValueRef copy = NULL;
    if (guard->repeats_last) {
        other = LLVMInsertBasicBlockInContext(unit->context, guarded, "");
        copy = LLVMInstructionClone(guard->last);
        LLVMPositionBuilderAtEnd(unit->builder, other);
        LLVMInsertIntoBuilder(unit->builder, copy);
        LLVMBuildBr(unit->builder, tail);
    }
    LLVMPositionBuilderAtEnd(unit->builder, head);
    LLVMSetCurrentDebugLocation2(unit->builder, head_line);
    LLVMBuildCondBr(unit->builder, guard->condition, guarded, copy ? other : tail);
    FOR_BLOCK (instruction, guarded)
        merge_result(unit, instruction, instruction == guard->last ? copy : NULL, other, tail);
}

void guards_apply(struct unit *unit, guard_list *guards, const char *name)
{
    for (size_t i = 0; i < guards->count; i++)
        apply(unit, &guards->items[i], name);
    guards->count = 0;
}
