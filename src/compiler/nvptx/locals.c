/* A barrier stands between two fences, since LLVM takes no call to touch the memory of a
 * __restrict__ argument. But a fence also holds the accesses to a thread's local arrays in place,
 * which no other thread can see. Once LLVM has made its use of __restrict__, the promise can go for
 * the memory that is written, and the fences with it. */
#include "compiler/nvptx/passes.h"

#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

static void remove_compiler_fence(LLVMValueRef instruction)
{
    if (LLVMIsAFenceInst(instruction) && LLVMIsAtomicSingleThread(instruction))
        LLVMInstructionEraseFromParent(instruction);
}

static void promote(struct unit *unit, LLVMValueRef function, const value_list *barriers)
{
    for (unsigned index = 1; index <= LLVMCountParams(function); index++)
        if (!is_parameter_with(LLVMGetParam(function, index - 1), "readonly"))
            LLVMRemoveEnumAttributeAtIndex(function, index, attribute_kind("noalias"));
    for (size_t i = 0; i < barriers->count; i++) {
        LLVMValueRef barrier = barriers->items[i];
        LLVMSetMetadata(barrier, metadata_kind(barrier, "noalias"), NULL);
        remove_compiler_fence(LLVMGetPreviousInstruction(barrier));
        remove_compiler_fence(LLVMGetNextInstruction(barrier));
    }
    unit_run_llvm_on(unit, function, "loop-mssa(licm),gvn,dse,infer-alignment");
}

void nvptx_promote_locals(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module) {
        value_list barriers = {0};
        bool has_locals = false;
        FOR_INSTRUCTIONS (instruction, function) {
            has_locals |= LLVMIsAAllocaInst(instruction) != NULL;
            if (calls(instruction, "llvm.nvvm.barrier.cta.sync"))
                PUSH(&barriers, instruction);
        }
        if (has_locals && barriers.count)
            promote(unit, function, &barriers);
        array_free(&barriers);
    }
}
