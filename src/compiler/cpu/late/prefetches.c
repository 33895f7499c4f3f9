#include "compiler/cpu/late/late.h"

#include "compiler/ir/inspect.h"

void remove_repeated_prefetches(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module) {
        struct map last_block = {0};
        FOR_INSTRUCTIONS (instruction, function) {
            if (!calls(instruction, "llvm.prefetch"))
                continue;
            LLVMValueRef line = LLVMGetOperand(instruction, 0);
            LLVMBasicBlockRef block = LLVMGetInstructionParent(instruction);
            if (map_get(&last_block, line) == block)
                LLVMInstructionEraseFromParent(instruction);
            MAP_PUT(&last_block, line, block);
        }
        map_free(&last_block);
    }
}
