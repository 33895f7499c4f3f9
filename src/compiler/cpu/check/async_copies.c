/* Tells the runtime when cp.async starts a copy, and when its thread has waited for it. */
#include "compiler/cpu/check/checker.h"

#include "compiler/ir/async_marks.h"
#include "compiler/ir/build.h"

static uint64_t constant_operand(LLVMValueRef mark, unsigned operand)
{
    return LLVMConstIntGetZExtValue(LLVMGetOperand(mark, operand));
}

void instrument_async_mark(struct checker *c, LLVMValueRef mark)
{
    if (!wants(c, CHECK_RACE))
        return;
    uint32_t amount = (uint32_t)constant_operand(mark, ASYNC_AMOUNT);
    build_before(c->unit, mark);
    switch ((enum async_event)constant_operand(mark, ASYNC_EVENT)) {
    case ASYNC_STARTED: {
        struct check_site site = {
            .action = ACTION_WRITE, .size = amount, .align = amount, .has_value = true};
        build_service(c, CHECK_ASYNC_START, site_add(c, mark, site),
                      (struct operands){.address = LLVMGetOperand(mark, ASYNC_TARGET)});
        break;
    }
    case ASYNC_COMMITTED: build_service(c, CHECK_ASYNC_COMMIT, 0, (struct operands){0}); break;
    case ASYNC_AWAITED: build_service(c, CHECK_ASYNC_WAIT, amount, (struct operands){0}); break;
    }
}

void remove_async_marks(struct unit *unit)
{
    LLVMValueRef function = LLVMGetNamedFunction(unit->module, ASYNC_MARK);
    if (!function)
        return;
    for (LLVMUseRef use; (use = LLVMGetFirstUse(function));)
        LLVMInstructionEraseFromParent(LLVMGetUser(use));
    LLVMDeleteFunction(function);
}
