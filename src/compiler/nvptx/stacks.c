/* The driver's compiler takes the stack pointer for a constant when it moves arithmetic on a copy
 * of it, even past the next alloca. An address then names the wrong array. A value that has come
 * through a shuffle is no such copy, so each thread sends these addresses to itself. */
#include "compiler/nvptx/passes.h"

#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

static bool reads_stack_pointer(LLVMValueRef instruction)
{
    return LLVMIsAAllocaInst(instruction) ? !is_fixed_variable(instruction)
                                          : calls(instruction, "llvm.stacksave");
}

static void pin(struct unit *unit, LLVMValueRef address)
{
    LLVMTypeRef type = LLVMTypeOf(address);
    build_before(unit, LLVMGetNextInstruction(address));
    LLVMValueRef number =
        LLVMBuildPtrToInt(unit->builder, address, int_type(unit, type_bits(unit, type)), "");
    LLVMValueRef lanes = build_intrinsic(unit, "llvm.nvvm.activemask", NONE, NONE);
    LLVMValueRef same = build_read_lane(unit, lanes, number, build_register(unit, "laneid"));
    LLVMReplaceAllUsesWith(address, LLVMBuildIntToPtr(unit->builder, same, type, ""));
    LLVMSetOperand(number, 0, address);
}

void nvptx_pin_stack_addresses(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module)
        FOR_INSTRUCTIONS (instruction, function)
            if (reads_stack_pointer(instruction) && LLVMGetFirstUse(instruction))
                pin(unit, instruction);
}
