/* CUDA's warps and barriers: each primitive is one of NVIDIA's instructions, with the program's own
 * mask. */
#include "compiler/nvptx/passes.h"

#include "abi/primitives.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/primitive.h"

#include <stdio.h>

enum { FIRST_CHIP_WITH_REDUX = 80 };

/* Not build_vote, which takes all the named lanes for live. */
LLVMValueRef build_masked_vote(struct unit *unit, LLVMValueRef call)
{
    return build_intrinsic(unit, "llvm.nvvm.vote.ballot.sync", NONE,
                           VALUES(mask_of(call), LLVMGetOperand(call, 0)));
}

LLVMValueRef build_masked_shuffle(struct unit *unit, LLVMValueRef call)
{
    return build_native_shuffle(unit, required_constant(call, SHUFFLED_MODE, SHUFFLE_MODES),
                                mask_of(call), LLVMGetOperand(call, SHUFFLED_VALUE),
                                LLVMGetOperand(call, SHUFFLED_SELECTOR),
                                LLVMGetOperand(call, SHUFFLED_LIMITS));
}

LLVMValueRef build_masked_match(struct unit *unit, LLVMValueRef call)
{
    return build_intrinsic(unit, "llvm.nvvm.match.any.sync.i32", NONE,
                           VALUES(mask_of(call), LLVMGetOperand(call, 0)));
}

LLVMValueRef build_masked_reduction(struct unit *unit, LLVMValueRef call)
{
    static const char *const names[REDUCE_SAME] = {
        "llvm.nvvm.redux.sync.add",  "llvm.nvvm.redux.sync.min",  "llvm.nvvm.redux.sync.max",
        "llvm.nvvm.redux.sync.umin", "llvm.nvvm.redux.sync.umax", "llvm.nvvm.redux.sync.and",
        "llvm.nvvm.redux.sync.or",   "llvm.nvvm.redux.sync.xor"};
    unsigned kind = required_constant(call, REDUCED_KIND, REDUCTIONS);
    LLVMValueRef value = LLVMGetOperand(call, REDUCED_VALUE), mask = mask_of(call);
    if (kind == REDUCE_SAME) {
        LLVMValueRef both =
            build_intrinsic(unit, "llvm.nvvm.match.all.sync.i32p", NONE, VALUES(mask, value));
        return LLVMBuildExtractValue(unit->builder, both, 0, "");
    }
    if (nvptx_plan(unit)->chip < FIRST_CHIP_WITH_REDUX)
        return build_warp_call(unit, "__nvptx_reduce", LLVMTypeOf(call),
                               VALUES(value, const_int(unit, 32, kind), mask));
    return build_intrinsic(unit, names[kind], NONE, VALUES(value, mask));
}

LLVMValueRef build_named_barrier(struct unit *unit, LLVMValueRef call)
{
    unsigned flags = barrier_flags(call), count = 0;
    const char *kind = flags & BARRIER_COUNTS  ? "red.popc"
                       : flags & BARRIER_WAITS ? "sync"
                                               : "arrive";
    char name[64];
    snprintf(name, sizeof name, "llvm.nvvm.barrier.cta.%s%s.%s", kind,
             flags & BARRIER_ALIGNED ? ".aligned" : "", flags & BARRIER_OF_ALL ? "all" : "count");
    LLVMValueRef operands[NAMED_FLAGS];
    operands[count++] = LLVMGetOperand(call, NAMED_NUMBER);
    if (!(flags & BARRIER_OF_ALL))
        operands[count++] = LLVMGetOperand(call, NAMED_THREADS);
    if (flags & BARRIER_COUNTS)
        operands[count++] = LLVMGetOperand(call, NAMED_VOTE);
    build_compiler_fence(unit);
    LLVMValueRef votes = build_intrinsic(unit, name, NONE, operands, count);
    build_compiler_fence(unit);
    return flags & BARRIER_COUNTS ? votes : const_int(unit, 32, 0);
}
