/* cp.async. The chip lets a copy finish as late as the wait for it, and here it finishes at once.
 */
#include "compiler/builtins/tensors.h"

#include "compiler/builtins/accesses.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

void rewrite_async_copy(struct library *library, LLVMValueRef call)
{
    struct unit *unit = library->unit;
    LLVMBuilderRef builder = unit->builder;
    unsigned bytes = tensor_instruction_of(call).count;
    LLVMValueRef target = LLVMGetOperand(call, 0), source = LLVMGetOperand(call, 1);
    LLVMValueRef all = const_int(unit, 32, bytes);
    LLVMValueRef wanted = operand_count(call) > 2 ? LLVMGetOperand(call, 2) : all;
    LLVMValueRef is_whole = LLVMBuildICmp(builder, LLVMIntUGE, wanted, all, "");
    LLVMValueRef is_part = LLVMBuildICmp(builder, LLVMIntULT, build_by(unit, wanted, LLVMSub, 1),
                                         const_int(unit, 32, bytes - 1), "");

    LLVMValueRef load = LLVMBuildLoad2(builder, access_type(unit, bytes), source, "");
    LLVMSetAlignment(load, bytes);
    LLVMSetAlignment(LLVMBuildStore(builder, load, target), bytes);
    if (wanted != all) {
        add_guard(library, load, load, is_whole);
        LLVMValueRef part = LLVMBuildMemCpy(builder, target, 1, source, 1, wanted);
        add_guard(library, part, part, is_part);
    }
    replace_instruction(call, NULL);
}

void rewrite_async_order(struct library *library, LLVMValueRef call)
{
    (void)library;
    replace_instruction(call, NULL);
}
