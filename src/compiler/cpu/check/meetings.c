/* Tells the runtime where some of a block's threads meet, in a CUDA kernel: the lanes of a mask, or
 * the warps of a named barrier. */
#include "compiler/cpu/check/checker.h"

#include "abi/primitives.h"
#include "compiler/ir/build.h"
#include "compiler/ir/primitive.h"

static void instrument_lanes(struct checker *c, LLVMValueRef call, LLVMValueRef mask)
{
    bool syncs = calls_primitive(call, PRIMITIVE_WARP_SYNC);
    uint32_t site =
        site_add(c, call, (struct check_site){.action = syncs ? ACTION_SYNC_WARP : ACTION_OTHER});
    build_after_barrier(c, call);
    build_service(c, CHECK_MEETING, site, (struct operands){.taint = mask});
}

/* Its mask is the lanes that are there, since any that are not have a finding of their own. */
static void instrument_product(struct checker *c, LLVMValueRef call)
{
    build_before(c->unit, call);
    instrument_lanes(c, call, build_ballot(c->unit, const_int(c->unit, 1, 1)));
}

static LLVMValueRef wide_operand(struct checker *c, LLVMValueRef call, unsigned operand)
{
    return LLVMBuildZExt(c->builder, LLVMGetOperand(call, operand), int_type(c->unit, 64), "");
}

static void instrument_named_barrier(struct checker *c, LLVMValueRef call)
{
    bool waits = barrier_flags(call) & BARRIER_WAITS;
    uint32_t site = site_add(c, call, (struct check_site){.action = ACTION_OTHER});
    LLVMValueRef before = LLVMGetPreviousInstruction(call);
    /* The fences on both sides stay next to it. */
    build_before(c->unit, before && LLVMIsAFenceInst(before) ? before : call);
    struct operands operands = {.value = wide_operand(c, call, NAMED_NUMBER),
                                .size = wide_operand(c, call, NAMED_THREADS),
                                .taint = const_int(c->unit, 32, waits)};
    build_service(c, CHECK_ARRIVAL, site, operands);
    if (!waits)
        return;
    build_after_barrier(c, call);
    build_service(c, CHECK_DEPARTURE, site, operands);
}

void instrument_meeting(struct checker *c, LLVMValueRef instruction)
{
    if (!c->unit->is_cuda || !wants(c, CHECK_RACE | CHECK_SYNC))
        return;
    if (mask_of(instruction))
        instrument_lanes(c, instruction, mask_of(instruction));
    else if (calls_primitive(instruction, PRIMITIVE_MATRIX))
        instrument_product(c, instruction);
    else if (calls_primitive(instruction, PRIMITIVE_NAMED_BARRIER))
        instrument_named_barrier(c, instruction);
}

bool is_barrier_of_all(LLVMValueRef instruction)
{
    return calls_primitive(instruction, PRIMITIVE_BARRIER);
}

bool is_fence_of_meeting(LLVMValueRef instruction)
{
    if (!LLVMIsAFenceInst(instruction))
        return false;
    LLVMValueRef next = LLVMGetNextInstruction(instruction);
    return calls_primitive(next, PRIMITIVE_WARP_SYNC);
}
