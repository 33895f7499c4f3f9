/* What orders threads: fences, and the reads that wait for a flag. */
#include "compiler/cpu/check/checker.h"

#include "compiler/cpu/analysis/analysis.h"
#include "compiler/ir/build.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/waits.h"

#include <string.h>

/* ---- Reads that programs mean as atomic ---- */

struct search {
    struct map seen;
    bool volatile_only; /* else any load, but only through copies of its bits */
};

/* A record or a union reaches a compare-and-swap as one integer, put together from its parts. */
static bool only_moves_bits(LLVMValueRef value)
{
    LLVMOpcode opcode = opcode_of(value);
    bool masks_or_shifts = opcode == LLVMAnd || opcode == LLVMShl || opcode == LLVMLShr;
    return LLVMIsACastInst(value) || opcode == LLVMPHI || opcode == LLVMOr ||
           opcode == LLVMInsertElement || opcode == LLVMExtractElement ||
           (masks_or_shifts && LLVMIsConstant(LLVMGetOperand(value, 1)));
}

static void mark_sources(struct checker *c, struct search *search, LLVMValueRef value)
{
    if (!LLVMIsAInstruction(value) || map_get(&search->seen, value))
        return;
    MAP_PUT(&search->seen, value, value);
    /* A compare-and-swap of a value that it has read only tries again. */
    bool updates = LLVMIsAAtomicRMWInst(value) ||
                   (LLVMIsAAtomicCmpXchgInst(value) && LLVMIsConstant(LLVMGetOperand(value, 1)));
    if (updates && search->volatile_only)
        MAP_PUT(&c->polls, value, value);
    if (LLVMIsALoadInst(value)) {
        if (!search->volatile_only || LLVMGetVolatile(value))
            MAP_PUT(&c->polls, value, value);
        LLVMValueRef object = base_object(address_of(value));
        if (LLVMIsAAllocaInst(object))
            mark_sources(c, search, object);
    } else if (LLVMIsAAllocaInst(value)) {
        FOR_INSTRUCTIONS (store, c->function)
            if (LLVMIsAStoreInst(store) && base_object(address_of(store)) == value)
                mark_sources(c, search, LLVMGetOperand(store, 0));
    } else if (search->volatile_only || only_moves_bits(value)) {
        for (unsigned i = 0; i < operand_count(value); i++)
            mark_sources(c, search, LLVMGetOperand(value, i));
    }
}

static bool releases(LLVMValueRef instruction)
{
    LLVMAtomicOrdering ordering = LLVMIsAAtomicCmpXchgInst(instruction)
                                      ? LLVMGetCmpXchgSuccessOrdering(instruction)
                                      : LLVMGetOrdering(instruction);
    bool of_barrier = LLVMIsAFenceInst(instruction) && !observes_wave(instruction);
    return ordering >= LLVMAtomicOrderingRelease && !LLVMIsALoadInst(instruction) && !of_barrier &&
           !is_fence_of_meeting(instruction);
}

/* Those are the volatile reads and the updates that steer a waiting loop, and the first guess of a
 * loop around a compare-and-swap. */
void find_polls(struct checker *c)
{
    struct search waits = {.volatile_only = true}, guesses = {0};
    c->releases_to_device = false;
    bool *loop_may_wait =
        ALLOCATE(bool, c->flow.count); /* by header, which comes first in its loop */
    for (unsigned i = 0; i < c->flow.count; i++) {
        const struct node *node = c->flow.nodes[i];
        loop_may_wait[i] = node_is_header(node) && loop_waits(&c->flow, node);
        if (node->loop && loop_may_wait[node->loop->index])
            mark_sources(c, &waits, LLVMGetBasicBlockTerminator(node->block));
        FOR_BLOCK (instruction, node->block) {
            if (LLVMIsAAtomicCmpXchgInst(instruction))
                mark_sources(c, &guesses, LLVMGetOperand(instruction, 1));
            if (node->loop && loop_may_wait_on(&c->flow, node->loop, instruction))
                MAP_PUT(&c->rereads, instruction, instruction);
            if (LLVMIsAFenceInst(instruction) || address_of(instruction))
                c->releases_to_device |= releases(instruction) && !is_block_scoped(instruction);
        }
    }
    free(loop_may_wait);
    map_free(&waits.seen);
    map_free(&guesses.seen);
}

bool polls_its_address(const struct checker *c, LLVMValueRef access)
{
    if (!LLVMIsALoadInst(access))
        return map_get(&c->polls, access);
    return LLVMGetVolatile(access) || LLVMGetOrdering(access) != LLVMAtomicOrderingNotAtomic ||
           map_get(&c->rereads, access);
}

bool is_atomic_with_host(LLVMValueRef access)
{
    if (!LLVMIsAtomic(access))
        return false;
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(access));
    unsigned scope = LLVMGetAtomicSyncScopeID(access);
    return scope == LLVMGetSyncScopeID(context, "", 0) ||
           scope == LLVMGetSyncScopeID(context, "one-as", strlen("one-as"));
}

/* How far the two searches below follow a value. */
enum { MOST_STEPS = 8 };

static bool is_equality(LLVMValueRef comparison)
{
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
    return predicate == LLVMIntEQ || predicate == LLVMIntNE;
}

/* One thread often draws for its block, and leaves the number in a shared variable. */
static bool is_compared(LLVMValueRef value, bool only_for_equality, unsigned steps)
{
    FOR_USERS (user, value) {
        LLVMOpcode opcode = opcode_of(user);
        if (opcode == LLVMICmp && (!only_for_equality || is_equality(user)))
            return true;
        LLVMValueRef next = NULL;
        if (opcode == LLVMStore && LLVMGetOperand(user, 0) == value &&
            space_of(base_object(address_of(user))) == SPACE_SHARED)
            next = base_object(address_of(user));
        else if (LLVMIsACastInst(user) || opcode == LLVMAddrSpaceCast || opcode == LLVMPHI ||
                 opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMGetElementPtr ||
                 (opcode == LLVMLoad && space_of(base_object(value)) == SPACE_SHARED))
            next = user;
        if (next && steps && is_compared(next, only_for_equality, steps - 1))
            return true;
    }
    return false;
}

/* In shared memory, a comparison of size mostly guards the end of a list that all append to. */
bool watches_its_address(LLVMValueRef access)
{
    return !LLVMIsAAtomicRMWInst(access) ||
           LLVMGetAtomicRMWBinOp(access) == LLVMAtomicRMWBinOpXchg ||
           is_compared(access, is_block_memory(base_object(address_of(access))), MOST_STEPS);
}

/* Nothing has merged common expressions yet. */
static bool is_spelt_alike(LLVMValueRef a, LLVMValueRef b, unsigned steps)
{
    if (a == b)
        return true;
    if (!steps || !LLVMIsAInstruction(a) || opcode_of(a) != opcode_of(b) || LLVMIsAPHINode(a) ||
        LLVMIsAAllocaInst(a) || LLVMGetNumOperands(a) != LLVMGetNumOperands(b))
        return false;
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(a); i++)
        if (!is_spelt_alike(LLVMGetOperand(a, i), LLVMGetOperand(b, i), steps - 1))
            return false;
    return true;
}

static LLVMValueRef before_casts(LLVMValueRef value)
{
    while (LLVMIsACastInst(value))
        value = LLVMGetOperand(value, 0);
    return value;
}

static bool has_term_from(LLVMValueRef sum, LLVMValueRef address, unsigned steps)
{
    sum = before_casts(sum);
    LLVMOpcode opcode = opcode_of(sum);
    bool fuses = calls(sum, "llvm.fmuladd") || calls(sum, "llvm.fma");
    if (!steps || !(fuses || opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMFAdd ||
                    opcode == LLVMFSub))
        return false;
    unsigned end = opcode == LLVMSub || opcode == LLVMFSub ? 1 : operand_count(sum);
    for (unsigned i = fuses ? end - 1 : 0; i < end; i++) {
        LLVMValueRef term = before_casts(LLVMGetOperand(sum, i));
        if (LLVMIsALoadInst(term) ? is_spelt_alike(address_of(term), address, 2 * MOST_STEPS)
                                  : has_term_from(term, address, steps - 1))
            return true;
    }
    return false;
}

bool adds_to_its_address(LLVMValueRef access)
{
    if (LLVMIsAStoreInst(access))
        return has_term_from(LLVMGetOperand(access, 0), address_of(access), MOST_STEPS / 2);
    if (!LLVMIsAAtomicRMWInst(access) || LLVMIsNull(LLVMGetOperand(access, 1)))
        return false;
    LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(access);
    return operation == LLVMAtomicRMWBinOpAdd || operation == LLVMAtomicRMWBinOpSub ||
           operation == LLVMAtomicRMWBinOpFAdd || operation == LLVMAtomicRMWBinOpUIncWrap ||
           operation == LLVMAtomicRMWBinOpUDecWrap;
}

void build_release(struct checker *c, LLVMValueRef instruction)
{
    if (!releases(instruction))
        return;
    build_before(c->unit, instruction);
    build_service(c, CHECK_FENCE, !is_block_scoped(instruction), (struct operands){0});
}
