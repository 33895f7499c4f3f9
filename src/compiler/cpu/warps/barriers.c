/* All live threads must come to such a barrier before any goes on, so its number does not matter.
 */
#include "compiler/cpu/warps/warps.h"

#include "abi/primitives.h"
#include "compiler/ir/build.h"
#include "compiler/ir/guard.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/primitive.h"

#include <string.h>

#define VOTES_VARIABLE "rosehip.votes"

static unsigned block_scope(const struct unit *unit)
{
    return LLVMGetSyncScopeID(unit->context, "workgroup", strlen("workgroup"));
}

void build_barrier_fence(struct unit *unit, LLVMAtomicOrdering order)
{
    LLVMBuildFenceSyncScope(unit->builder, order, block_scope(unit), "");
}

static void build_block_barrier(struct unit *unit)
{
    build_barrier_fence(unit, LLVMAtomicOrderingRelease);
    build_intrinsic(unit, primitive_name(PRIMITIVE_BARRIER), NONE, NONE);
    build_barrier_fence(unit, LLVMAtomicOrderingAcquire);
}

static LLVMValueRef votes_variable(struct unit *unit)
{
    LLVMValueRef votes = LLVMGetNamedGlobal(unit->module, VOTES_VARIABLE);
    if (votes)
        return votes;
    LLVMTypeRef word = int_type(unit, 32);
    votes = LLVMAddGlobalInAddressSpace(unit->module, word, VOTES_VARIABLE, SPACE_SHARED);
    LLVMSetInitializer(votes, LLVMGetUndef(word));
    LLVMSetLinkage(votes, LLVMInternalLinkage);
    LLVMSetAlignment(votes, sizeof(uint32_t));
    return votes;
}

/* Any thread may have returned already, so the first of the lanes that are here does the work. The
 * first barrier keeps the reset away from warps that are still reading the previous count. */
static void count_votes(struct unit *unit, LLVMValueRef call, guard_list *guards)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef word = LLVMTypeOf(call);
    LLVMValueRef votes = votes_variable(unit), yes = const_int(unit, 1, 1);
    LLVMValueRef before = LLVMGetPreviousInstruction(call);
    build_before(unit, before && LLVMIsAFenceInst(before) ? before : call);
    LLVMValueRef here =
        build_intrinsic(unit, "llvm.ctpop", TYPES(word),
                        VALUES(build_ballot(unit, LLVMGetOperand(call, NAMED_VOTE))));
    LLVMValueRef first =
        build_intrinsic(unit, "llvm.cttz", TYPES(word), VALUES(build_ballot(unit, yes), yes));
    LLVMValueRef leads = LLVMBuildICmp(builder, LLVMIntEQ, build_lane_number(unit), first, "");
    build_before(unit, call);
    build_block_barrier(unit);
    LLVMValueRef reset = LLVMBuildStore(builder, int_like(word, 0), votes);
    PUSH(guards, (struct guard){reset, reset, leads, false});
    build_block_barrier(unit);
    LLVMValueRef sum = LLVMBuildAtomicRMWSyncScope(builder, LLVMAtomicRMWBinOpAdd, votes, here,
                                                   LLVMAtomicOrderingMonotonic, block_scope(unit));
    PUSH(guards, (struct guard){sum, sum, leads, false});
    build_block_barrier(unit);
    LLVMValueRef after = LLVMGetNextInstruction(call);
    build_before(unit, LLVMIsAFenceInst(after) ? LLVMGetNextInstruction(after) : after);
    replace_instruction(call, LLVMBuildLoad2(builder, word, votes, ""));
}

void lower_block_barriers(struct unit *unit)
{
    LLVMValueRef named =
        LLVMGetNamedFunction(unit->module, primitive_name(PRIMITIVE_NAMED_BARRIER));
    value_list calls = {0};
    guard_list guards = {0};
    if (named)
        FOR_USERS (call, named)
            if (barrier_flags(call) & BARRIER_OF_ALL)
                PUSH(&calls, call);
    for (size_t i = 0; i < calls.count; i++) {
        if (barrier_flags(calls.items[i]) & BARRIER_COUNTS) {
            count_votes(unit, calls.items[i], &guards);
            continue;
        }
        build_before(unit, calls.items[i]);
        LLVMValueRef barrier = build_intrinsic(unit, primitive_name(PRIMITIVE_BARRIER), NONE, NONE);
        if (!(barrier_flags(calls.items[i]) & BARRIER_ALIGNED))
            set_metadata(unit, barrier, METADATA_UNALIGNED, NONE);
        replace_instruction(calls.items[i], const_int(unit, 32, 0));
    }
    guards_apply(unit, &guards, "leader");
    array_free(&guards);
    array_free(&calls);
}
