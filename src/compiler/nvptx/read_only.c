/* The driver's compiler knows nothing of __restrict__. It moves a load above a store only if the
 * load goes through the read-only cache, which LLVM chooses for a __restrict__ argument that is
 * marked as only read. LLVM gives up that mark once the address is used as a number, as programs do
 * to test its alignment. This pass follows the number too. */
#include "compiler/nvptx/passes.h"

#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

static bool derives_value(LLVMValueRef user)
{
    return LLVMIsAGetElementPtrInst(user) || LLVMIsACastInst(user) || LLVMIsABinaryOperator(user) ||
           LLVMIsAPHINode(user) || LLVMIsASelectInst(user) || opcode_of(user) == LLVMFreeze;
}

static bool only_reads(LLVMValueRef user)
{
    return LLVMIsAICmpInst(user) || (LLVMIsALoadInst(user) && is_ordinary_access(user));
}

static bool is_only_read(LLVMValueRef argument)
{
    struct map seen = {0};
    value_list derived = {0};
    bool only_read = true;
    PUSH(&derived, argument);
    for (size_t i = 0; only_read && i < derived.count; i++) {
        FOR_USERS (user, derived.items[i]) {
            if (!derives_value(user)) {
                only_read &= only_reads(user);
            } else if (!map_get(&seen, user)) {
                MAP_PUT(&seen, user, user);
                PUSH(&derived, user);
            }
        }
    }
    map_free(&seen);
    array_free(&derived);
    return only_read;
}

void nvptx_mark_read_only(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module)
        for (LLVMValueRef p = LLVMGetFirstParam(function); p; p = LLVMGetNextParam(p))
            if (LLVMGetFirstUse(p) && is_parameter_with(p, "noalias") &&
                !is_parameter_with(p, "readnone") && !is_parameter_with(p, "writeonly") &&
                is_only_read(p))
                add_attribute(function, parameter_number(p) + 1, "readonly", 0);
}
