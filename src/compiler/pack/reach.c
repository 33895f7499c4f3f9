/* The things of interest are few and functions many, so the search runs from a value up to the
 * kernels. A call through a pointer may reach any function whose address is taken. */
#include "compiler/pack/reach.h"

bool pack_is_address_taken(LLVMValueRef function)
{
    for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!LLVMIsACallInst(user) || use != LLVMGetOperandUse(user, LLVMGetNumOperands(user) - 1))
            return true;
    }
    return false;
}

struct reach reach_start(LLVMModuleRef module)
{
    struct reach reach = {0};
    FOR_FUNCTIONS (f, module) {
        bool found = false;
        FOR_INSTRUCTIONS (i, f)
            found |= LLVMIsACallInst(i) && !LLVMIsAFunction(LLVMGetCalledValue(i)) &&
                     !LLVMIsAInlineAsm(LLVMGetCalledValue(i));
        if (found)
            PUSH(&reach.indirect_callers, f);
    }
    return reach;
}

void reach_add(struct reach *reach, LLVMValueRef value)
{
    if (LLVMIsAInstruction(value))
        value = function_of(value);
    if (reach_holds(reach, value))
        return;
    MAP_PUT(&reach->reached, value, value);
    if (LLVMIsAFunction(value) && is_kernel(value))
        return;
    FOR_USERS (user, value)
        if (!LLVMIsAGlobalVariable(user) || space_of(user) == SPACE_SHARED)
            reach_add(reach, user);
    if (LLVMIsAFunction(value) && pack_is_address_taken(value))
        for (size_t i = 0; i < reach->indirect_callers.count; i++)
            reach_add(reach, reach->indirect_callers.items[i]);
}

bool reach_holds(const struct reach *reach, LLVMValueRef function)
{
    return map_get(&reach->reached, function) != NULL;
}

void reach_clear(struct reach *reach)
{
    map_free(&reach->reached);
}

void reach_free(struct reach *reach)
{
    reach_clear(reach);
    array_free(&reach->indirect_callers);
}
