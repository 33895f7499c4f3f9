/* What orders threads: fences, and the reads that wait for a flag. */
#include "compiler/cpu/check/checker.h"

#include "compiler/cpu/analysis/analysis.h"
#include "compiler/ir/build.h"
#include "compiler/ir/effects.h"

/* ---- Reads that programs mean as atomic ---- */

struct search {
    struct map seen;
    bool volatile_only; /* else any load, but only through phis and casts */
};

static void mark_sources(struct checker *c, struct search *search, LLVMValueRef value)
{
    if (!LLVMIsAInstruction(value) || map_get(&search->seen, value))
        return;
    MAP_PUT(&search->seen, value, value);
    if (LLVMIsALoadInst(value)) {
        if (!search->volatile_only || LLVMGetVolatile(value))
            MAP_PUT(&c->polls, value, value);
    } else if (search->volatile_only || LLVMIsAPHINode(value) || LLVMIsACastInst(value)) {
        for (unsigned i = 0; i < operand_count(value); i++)
            mark_sources(c, search, LLVMGetOperand(value, i));
    }
}

/* Those are the volatile reads that steer a waiting loop, and the first guess of a loop around a
 * compare-and-swap. */
void find_polls(struct checker *c)
{
    struct search waits = {.volatile_only = true}, guesses = {0};
    bool *loop_may_wait =
        ALLOCATE(bool, c->flow.count); /* by header, which comes first in its loop */
    for (unsigned i = 0; i < c->flow.count; i++) {
        const struct node *node = c->flow.nodes[i];
        loop_may_wait[i] = node_is_header(node) && loop_waits(&c->flow, node);
        if (node->loop && loop_may_wait[node->loop->index])
            mark_sources(c, &waits, LLVMGetBasicBlockTerminator(node->block));
        FOR_BLOCK (instruction, node->block)
            if (LLVMIsAAtomicCmpXchgInst(instruction))
                mark_sources(c, &guesses, LLVMGetOperand(instruction, 1));
    }
    free(loop_may_wait);
    map_free(&waits.seen);
    map_free(&guesses.seen);
}

void build_release(struct checker *c, LLVMValueRef instruction)
{
    LLVMAtomicOrdering ordering = LLVMIsAAtomicCmpXchgInst(instruction)
                                      ? LLVMGetCmpXchgSuccessOrdering(instruction)
                                      : LLVMGetOrdering(instruction);
    bool of_barrier = LLVMIsAFenceInst(instruction) && !observes_wave(instruction);
    if (ordering < LLVMAtomicOrderingRelease || LLVMIsALoadInst(instruction) || of_barrier)
        return;
    build_before(c->unit, instruction);
    build_service(c, CHECK_FENCE, !is_block_scoped(instruction), (struct operands){0});
}
