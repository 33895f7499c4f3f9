/* A gemm copies its tiles from global to shared memory, a few loads and stores for each thread. The
 * lanes of a wave may have to meet between those stores, and the driver's compiler moves no load
 * past a meeting. Each load would then wait for the one before. So the stores go after the loads.
 */
#include "compiler/nvptx/tensor.h"

#include "compiler/ir/build.h"
#include "compiler/ir/effects.h"

enum { MOST_HELD = 8 }; /* each keeps a few registers busy */

static bool is_access_to(LLVMValueRef instruction, LLVMOpcode opcode, unsigned space)
{
    return opcode_of(instruction) == opcode && is_ordinary_access(instruction) &&
           space_of(address_of(instruction)) == space;
}

static void delay_stores(struct unit *unit, LLVMBasicBlockRef block)
{
    LLVMValueRef held[MOST_HELD];
    unsigned count = 0;
    FOR_BLOCK (instruction, block) {
        bool is_store = is_access_to(instruction, LLVMStore, SPACE_SHARED);
        if (is_store && count < MOST_HELD) {
            held[count++] = instruction;
        } else if (is_store || LLVMIsATerminatorInst(instruction) ||
                   !(is_pure(instruction) || is_access_to(instruction, LLVMLoad, SPACE_GLOBAL))) {
            build_before(unit, instruction);
            for (unsigned i = 0; i < count; i++)
                build_moved(unit, held[i]);
            held[0] = instruction;
            count = is_store ? 1 : 0;
        }
    }
}

void nvptx_load_tiles_first(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module) {
        if (!has_products(function))
            continue;
        widen_copies_in(unit, function);
        for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
             block = LLVMGetNextBasicBlock(block))
            delay_stores(unit, block);
    }
}
