#include "compiler/ir/pointer_origins.h"

static void follow(LLVMValueRef pointer, struct map *seen, value_list *origins)
{
    LLVMValueRef root = base_object(pointer);
    if (LLVMIsNull(root) || LLVMIsUndef(root) || map_get(seen, root))
        return;
    MAP_PUT(seen, root, root);
    bool is_typed = is_block_memory(root) || space_of(root) == SPACE_CONSTANT;
    if (!is_typed && (LLVMIsAPHINode(root) || LLVMIsASelectInst(root) || LLVMIsAFreezeInst(root))) {
        for (unsigned i = LLVMIsASelectInst(root) ? 1 : 0; i < operand_count(root); i++)
            follow(LLVMGetOperand(root, i), seen, origins);
    } else if (!is_typed && LLVMIsAArgument(root) && !is_kernel(LLVMGetParamParent(root))) {
        unsigned number = parameter_number(root);
        FOR_USERS (call, LLVMGetParamParent(root))
            if (number < operand_count(call) &&
                is_pointer(LLVMTypeOf(LLVMGetOperand(call, number))))
                follow(LLVMGetOperand(call, number), seen, origins);
    } else {
        PUSH(origins, root);
    }
}

value_list pointer_origins(LLVMValueRef pointer)
{
    struct map seen = {0};
    value_list origins = {0};
    follow(pointer, &seen, &origins);
    map_free(&seen);
    return origins;
}
