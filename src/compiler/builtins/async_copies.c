/* cp.async. The chip lets a copy finish as late as the wait for it, and here it finishes at once.
 */
#include "compiler/builtins/tensors.h"

#include "compiler/builtins/accesses.h"
#include "compiler/ir/async_marks.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

/* `target` may be NULL. */
static void build_mark(const struct library *library, enum async_event event, LLVMValueRef target,
                       int64_t amount)
{
    struct unit *unit = library->unit;
    LLVMValueRef none = LLVMConstNull(LLVMPointerTypeInContext(unit->context, SPACE_SHARED));
    if (library->is_checked)
        build_call(unit, ASYNC_MARK, void_type(unit),
                   VALUES(const_int(unit, 32, event), target ?: none, const_int(unit, 64, amount)));
}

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
    build_mark(library, ASYNC_STARTED, target, bytes);
    replace_instruction(call, NULL);
}

void rewrite_async_order(struct library *library, LLVMValueRef call)
{
    int64_t pending = 0;
    if (!operand_count(call)) /* wait_all commits first */
        build_mark(library, ASYNC_COMMITTED, NULL, 0);
    else
        integer_constant(LLVMGetOperand(call, 0), &pending);
    if (tensor_instruction_of(call).operation == TENSOR_WAIT)
        build_mark(library, ASYNC_AWAITED, NULL, pending);
    replace_instruction(call, NULL);
}
