#include "compiler/cpu/memory/ordering.h"

#include "compiler/cpu/gang/values.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/waits.h"

static bool acquires(LLVMAtomicOrdering order)
{
    return order >= LLVMAtomicOrderingAcquire && order != LLVMAtomicOrderingRelease;
}

static bool releases(LLVMAtomicOrdering order)
{
    return order >= LLVMAtomicOrderingRelease;
}

static bool is_update(LLVMValueRef instruction)
{
    return LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction);
}

/* Whether another block or the host may be at the other end. */
static bool may_signal(const struct widener *w, LLVMValueRef access)
{
    if (!address_of(access) || is_block_memory(address_of(access)) ||
        map_get(&w->plan->deferred, access))
        return false;
    return LLVMGetVolatile(access) || (LLVMIsAtomic(access) && !is_block_scoped(access));
}

/* A plain load polls in a loop with a fence or a sleep, and wherever it reads the host's memory. */
static bool rereads_flag(const struct widener *w, LLVMValueRef load)
{
    const struct flow *flow = &w->analysis->flow;
    const struct node *loop = flow_node(flow, LLVMGetInstructionParent(load))->loop;
    if (!loop || LLVMIsAtomic(load) || !loop_rereads(flow, loop, load))
        return false;
    return w->analysis->courses[loop->index].waits || loop_may_wait_on(flow, loop, load);
}

/* LLVM puts a loop's first round, or its first test, before the loop. */
static bool reads_flag(const struct widener *w, LLVMValueRef load)
{
    LLVMValueRef address = address_of(load);
    if (!w->plan->may_poll || LLVMIsNull(address) || LLVMIsUndef(address))
        return false;
    FOR_USERS (other, address)
        if (LLVMIsALoadInst(other) && function_of(other) == function_of(load) &&
            rereads_flag(w, other))
            return true;
    return false;
}

/* `operand` is 0 for where it writes, and 1 for where it reads. */
static bool transfer_may_signal(LLVMValueRef call, unsigned operand)
{
    if (!is_volatile_transfer(call))
        return false;
    LLVMValueRef pointer = LLVMGetOperand(call, operand);
    return is_pointer(LLVMTypeOf(pointer)) && !is_block_memory(pointer);
}

static bool wants_release(const struct widener *w, LLVMValueRef instruction)
{
    return (!LLVMIsALoadInst(instruction) && may_signal(w, instruction)) ||
           transfer_may_signal(instruction, 0);
}

static bool wants_acquire(const struct widener *w, LLVMValueRef instruction)
{
    return (LLVMGetFirstUse(instruction) && may_signal(w, instruction)) ||
           (LLVMIsALoadInst(instruction) && reads_flag(w, instruction)) ||
           transfer_may_signal(instruction, 1);
}

/* An update of one address is mostly one instruction, which is quicker with an order of its own
 * than between fences. */
static bool orders_itself(const struct widener *w, LLVMValueRef instruction)
{
    return is_update(instruction) &&
           (is_one_thread(w) || is_uniform(shape(w, address_of(instruction))));
}

static bool needs_fences(const struct widener *w, LLVMValueRef instruction)
{
    return w->plan->target->orders_weakly && !orders_itself(w, instruction);
}

/* For a compare-and-swap, that of its success or its failure. */
static LLVMAtomicOrdering own_order(LLVMValueRef instruction, bool fails)
{
    if (LLVMIsAAtomicCmpXchgInst(instruction))
        return fails ? LLVMGetCmpXchgFailureOrdering(instruction)
                     : LLVMGetCmpXchgSuccessOrdering(instruction);
    return address_of(instruction) ? LLVMGetOrdering(instruction) : LLVMAtomicOrderingNotAtomic;
}

void order_before(struct widener *w, LLVMValueRef instruction)
{
    if (needs_fences(w, instruction) && wants_release(w, instruction) &&
        !releases(own_order(instruction, false)))
        LLVMBuildFence(w->builder, LLVMAtomicOrderingRelease, false, "");
}

void order_after(struct widener *w, LLVMValueRef instruction)
{
    if (needs_fences(w, instruction) && wants_acquire(w, instruction) &&
        !(acquires(own_order(instruction, false)) && acquires(own_order(instruction, true))))
        LLVMBuildFence(w->builder, LLVMAtomicOrderingAcquire, false, "");
}

static bool is_strengthened(const struct widener *w, LLVMValueRef atomic, LLVMAtomicOrdering own)
{
    return w->plan->target->orders_weakly && orders_itself(w, atomic) && may_signal(w, atomic) &&
           own != LLVMAtomicOrderingSequentiallyConsistent;
}

LLVMAtomicOrdering order_of_update(const struct widener *w, LLVMValueRef atomic)
{
    LLVMAtomicOrdering own = own_order(atomic, false);
    if (!is_strengthened(w, atomic, own))
        return own;
    return acquires(own) || LLVMGetFirstUse(atomic) ? LLVMAtomicOrderingAcquireRelease
                                                    : LLVMAtomicOrderingRelease;
}

LLVMAtomicOrdering order_of_failed_swap(const struct widener *w, LLVMValueRef swap)
{
    LLVMAtomicOrdering own = own_order(swap, true);
    return is_strengthened(w, swap, own) && LLVMGetFirstUse(swap) ? LLVMAtomicOrderingAcquire : own;
}

void order_deferred(struct widener *w)
{
    if (w->plan->target->orders_weakly)
        LLVMBuildFence(w->builder, LLVMAtomicOrderingRelease, false, "");
}
