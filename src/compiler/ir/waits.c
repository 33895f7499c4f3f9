#include "compiler/ir/waits.h"

#include "compiler/ir/effects.h"
#include "compiler/ir/inspect.h"

#include <string.h>

struct taint {
    const struct flow *flow;
    const struct node *header;
    bool plain_loads_poll, ignores_contests;
    bool needs_writer;    /* clocks, tickets and the fences of a wave do not count */
    bool trusts_counters; /* it does not wait if every round also tests something else */
    LLVMValueRef suspect; /* a load that counts as a poll, or NULL */
    struct map values;
    bool memory, control;
};

static bool is_poll(LLVMValueRef instruction)
{
    return LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction) ||
           reads_clock(instruction) || (LLVMIsALoadInst(instruction) && observes_wave(instruction));
}

static bool reads_global_memory(LLVMValueRef instruction)
{
    if (!LLVMIsALoadInst(instruction))
        return false;
    LLVMValueRef from = base_object(address_of(instruction));
    return !is_block_memory(from) && space_of(from) != SPACE_CONSTANT;
}

static bool draws_ticket(LLVMValueRef instruction)
{
    int64_t step;
    return LLVMIsAAtomicRMWInst(instruction) &&
           LLVMGetAtomicRMWBinOp(instruction) == LLVMAtomicRMWBinOpAdd &&
           integer_constant(LLVMGetOperand(instruction, 1), &step) && step > 0;
}

/* Whether it draws a ticket, takes a lock whose free state is 0, or retries an update with the
 * value that it saw. Only threads that are running can make those fail. */
static bool is_contest(LLVMValueRef instruction)
{
    int64_t number;
    if (LLVMIsAAtomicCmpXchgInst(instruction)) {
        LLVMValueRef expected = LLVMGetOperand(instruction, 1);
        return expected != LLVMGetOperand(instruction, 2) &&
               (LLVMIsAPHINode(expected) || LLVMIsNull(expected));
    }
    return draws_ticket(instruction) ||
           (LLVMIsAAtomicRMWInst(instruction) &&
            LLVMGetAtomicRMWBinOp(instruction) == LLVMAtomicRMWBinOpXchg &&
            integer_constant(LLVMGetOperand(instruction, 1), &number) && number != 0);
}

bool may_watch_others(LLVMValueRef instruction)
{
    if (reads_global_memory(instruction) && passes_caches(instruction))
        return true;
    return is_poll(instruction) && LLVMGetFirstUse(instruction) && !draws_ticket(instruction);
}

static bool is_invariant(const struct taint *taint, LLVMValueRef value, int depth)
{
    enum { DEEPEST = 4 };
    if (!LLVMIsAInstruction(value) ||
        !subtree_holds(taint->header, flow_node(taint->flow, LLVMGetInstructionParent(value))))
        return true;
    bool invariant = is_pure(value) && depth < DEEPEST;
    for (unsigned i = 0; invariant && i < operand_count(value); i++)
        invariant = is_invariant(taint, LLVMGetOperand(value, i), depth + 1);
    return invariant;
}

static bool polls_in_loop(const struct taint *taint, LLVMValueRef instruction)
{
    if (taint->ignores_contests && is_contest(instruction))
        return false;
    if (taint->needs_writer && (reads_clock(instruction) || draws_ticket(instruction)))
        return false;
    if (is_poll(instruction) || instruction == taint->suspect)
        return true;
    if (!reads_global_memory(instruction))
        return false;
    return taint->plain_loads_poll ||
           (passes_caches(instruction) && is_invariant(taint, address_of(instruction), 0));
}

static bool makes_reads_polls(LLVMValueRef instruction)
{
    return (LLVMIsAFenceInst(instruction) && observes_wave(instruction)) ||
           has_effect(instruction, EFFECT_SLEEP) || is_volatile_transfer(instruction);
}

static bool function_polls(LLVMValueRef function, struct map *seen)
{
    if (map_get(seen, function))
        return false;
    MAP_PUT(seen, function, function);
    FOR_INSTRUCTIONS (instruction, function) {
        LLVMValueRef callee = callee_of(instruction);
        if (is_poll(instruction) || makes_reads_polls(instruction) ||
            (callee && function_polls(callee, seen)))
            return true;
    }
    return false;
}

bool function_may_poll(LLVMValueRef function)
{
    struct map seen = {0};
    bool polls = function_polls(function, &seen);
    map_free(&seen);
    return polls;
}

static bool calls_function(LLVMValueRef instruction)
{
    return callee_of(instruction) && !LLVMIsDeclaration(callee_of(instruction));
}

static bool calls_poller(LLVMValueRef instruction)
{
    return callee_of(instruction) && function_may_poll(callee_of(instruction));
}

static bool has_tainted_operand(const struct taint *taint, LLVMValueRef instruction)
{
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        if (map_get(&taint->values, LLVMGetOperand(instruction, (unsigned)i)))
            return true;
    return false;
}

static bool is_fence_of_wave(LLVMValueRef instruction)
{
    static const char scope[] = "wavefront";
    return LLVMIsAFenceInst(instruction) &&
           LLVMGetAtomicSyncScopeID(instruction) ==
               LLVMGetSyncScopeID(LLVMGetTypeContext(LLVMTypeOf(instruction)), scope,
                                  strlen(scope));
}

static bool taints_memory(const struct taint *taint, LLVMValueRef instruction)
{
    if (taint->needs_writer && is_fence_of_wave(instruction))
        return false;
    bool writes =
        (address_of(instruction) && !LLVMIsALoadInst(instruction)) || calls_function(instruction);
    bool may_copy = calls_function(instruction) || LLVMIsAMemCpyInst(instruction);
    return makes_reads_polls(instruction) || calls_poller(instruction) ||
           (may_copy && taint->plain_loads_poll) ||
           (writes && (taint->control || has_tainted_operand(taint, instruction)));
}

static bool is_tainted(const struct taint *taint, LLVMValueRef instruction, bool in_header)
{
    return polls_in_loop(taint, instruction) || calls_poller(instruction) ||
           has_tainted_operand(taint, instruction) ||
           (taint->memory && (LLVMIsALoadInst(instruction) || calls_function(instruction))) ||
           (taint->control && !in_header && LLVMIsAPHINode(instruction));
}

static bool spread_taint(struct taint *taint, const struct node *node)
{
    bool changed = false;
    FOR_BLOCK (instruction, node->block) {
        if (!taint->memory && taints_memory(taint, instruction))
            changed = taint->memory = true;
        if (map_get(&taint->values, instruction) ||
            !is_tainted(taint, instruction, node_is_header(node)))
            continue;
        MAP_PUT(&taint->values, instruction, instruction);
        changed = true;
        taint->control |= LLVMIsABranchInst(instruction) != NULL;
    }
    return changed;
}

static bool runs_every_round(const struct node *header, const struct node *node)
{
    for (size_t p = 0; p < header->predecessors.count; p++) {
        const struct node *from = header->predecessors.items[p];
        if (subtree_holds(header, from) && !node_dominates(node, from))
            return false;
    }
    return true;
}

/* Finds the two terms of an `and` or `or`, either of which can give the condition that `truth`. */
static bool find_terms(LLVMValueRef condition, bool truth, LLVMValueRef *out_terms)
{
    LLVMOpcode opcode = opcode_of(condition);
    bool selects = opcode == LLVMSelect && LLVMGetOperand(condition, truth ? 1 : 2) ==
                                               LLVMConstInt(LLVMTypeOf(condition), truth, false);
    if (!selects && opcode != (truth ? LLVMOr : LLVMAnd))
        return false;
    out_terms[0] = LLVMGetOperand(condition, 0);
    out_terms[1] = LLVMGetOperand(condition, selects && truth ? 2 : 1);
    return true;
}

/* Whether something that changes, and is no poll, can give the condition that `truth`. A phi is
 * what `a && b` leaves, where b has a block of its own. */
static bool is_counted(const struct taint *taint, LLVMValueRef condition, bool truth)
{
    LLVMValueRef terms[2];
    if (!map_get(&taint->values, condition))
        return !is_invariant(taint, condition, 0);
    if (find_terms(condition, truth, terms))
        return is_counted(taint, terms[0], truth) || is_counted(taint, terms[1], truth);
    for (unsigned i = 0; LLVMIsAPHINode(condition) && i < LLVMCountIncoming(condition); i++) {
        const struct node *from = flow_node(taint->flow, LLVMGetIncomingBlock(condition, i));
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(from->block);
        if (LLVMGetIncomingValue(condition, i) ==
                LLVMConstInt(LLVMTypeOf(condition), truth, false) &&
            from->successors.count == 2 && runs_every_round(taint->header, from) &&
            !map_get(&taint->values, branch) && !is_invariant(taint, LLVMGetCondition(branch), 0))
            return true;
    }
    return false;
}

static bool exits_by_itself(const struct taint *taint, const struct node *node, size_t successor)
{
    return node->successors.count == 2 && runs_every_round(taint->header, node) &&
           is_counted(taint, LLVMGetCondition(LLVMGetBasicBlockTerminator(node->block)),
                      successor == 0);
}

static bool ends_on_poll(struct taint taint)
{
    const struct flow *flow = taint.flow;
    const struct node *header = taint.header;
    for (bool changed = true; changed;) {
        changed = false;
        for (unsigned i = header->index; i < header->end; i++)
            changed |= spread_taint(&taint, flow->nodes[i]);
    }
    const struct node *latch = flow->nodes[header->end - 1];
    bool waits = false, exits = false, ends = false;
    for (unsigned i = header->index; i < header->end; i++) {
        const struct node *node = flow->nodes[i];
        for (size_t s = 0; s < node->successors.count; s++) {
            if (subtree_holds(header, node->successors.items[s]))
                continue;
            exits = true;
            ends |= taint.trusts_counters && exits_by_itself(&taint, node, s);
            waits |= map_get(&taint.values, LLVMGetBasicBlockTerminator(node->block)) ||
                     (taint.control && !node_dominates(node, latch));
        }
    }
    map_free(&taint.values);
    return (waits && !ends) || !exits;
}

bool loop_waits(const struct flow *flow, const struct node *header)
{
    return ends_on_poll((struct taint){.flow = flow, .header = header});
}

bool loop_awaits_signal(const struct flow *flow, const struct node *header)
{
    return ends_on_poll((struct taint){.flow = flow, .header = header, .ignores_contests = true});
}

bool loop_ends_on_load(const struct flow *flow, const struct node *header)
{
    return ends_on_poll((struct taint){.flow = flow, .header = header, .plain_loads_poll = true});
}

static LLVMValueRef uncast(LLVMValueRef value)
{
    while (LLVMIsACastInst(value))
        value = LLVMGetOperand(value, 0);
    return value;
}

enum { SWAP_SEEN, SWAP_SUCCEEDED };

/* The compare-and-swap of which `value` is that result, or NULL. */
static LLVMValueRef swap_behind(LLVMValueRef value, unsigned result)
{
    value = uncast(value);
    return LLVMIsAExtractValueInst(value) && LLVMGetIndices(value)[0] == result
               ? LLVMIsAAtomicCmpXchgInst(LLVMGetOperand(value, 0))
               : NULL;
}

static LLVMValueRef swap_compared_by(LLVMValueRef comparison)
{
    for (unsigned i = 0; i < 2; i++) {
        LLVMValueRef swap = swap_behind(LLVMGetOperand(comparison, i), SWAP_SEEN);
        if (swap && uncast(LLVMGetOperand(swap, 1)) == uncast(LLVMGetOperand(comparison, 1 - i)))
            return swap;
    }
    return NULL;
}

/* A compare-and-swap whose success gives the condition that `truth`, or NULL. */
static LLVMValueRef swap_deciding(LLVMValueRef condition, bool truth)
{
    LLVMOpcode opcode = opcode_of(condition);
    LLVMValueRef terms[2];
    if (opcode == LLVMICmp && LLVMGetICmpPredicate(condition) == (truth ? LLVMIntEQ : LLVMIntNE))
        return swap_compared_by(condition);
    if (opcode == LLVMFCmp &&
        LLVMGetFCmpPredicate(condition) == (truth ? LLVMRealOEQ : LLVMRealUNE))
        return swap_compared_by(condition);
    if (opcode == LLVMXor &&
        LLVMGetOperand(condition, 1) == LLVMConstAllOnes(LLVMTypeOf(condition)))
        return swap_deciding(LLVMGetOperand(condition, 0), !truth);
    if (find_terms(condition, truth, terms))
        return swap_deciding(terms[0], truth) ?: swap_deciding(terms[1], truth);
    return truth ? swap_behind(condition, SWAP_SUCCEEDED) : NULL;
}

/* A way out of a loop, which lanes take if the condition has the value `leaves`. */
struct way_out {
    const struct taint *loop;
    LLVMValueRef condition, leaves;
};

/* Whether a lane can bring that input to the phi, and has been round or goes on to do so. A phi as
 * the condition is what `a && b` leaves. */
static bool goes_round(const struct way_out *way, LLVMValueRef phi, unsigned input)
{
    LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, input);
    if (!subtree_holds(way->loop->header, flow_node(way->loop->flow, from)))
        return false;
    return !LLVMIsAPHINode(way->condition) ||
           LLVMGetInstructionParent(way->condition) != LLVMGetInstructionParent(phi) ||
           incoming_value(way->condition, from) != way->leaves;
}

/* Whether `value` is what the swap's address held in this round or the one before. */
static bool is_fresh(const struct way_out *way, LLVMValueRef swap, LLVMValueRef value, int depth)
{
    value = uncast(value);
    if (swap_behind(value, SWAP_SEEN) == swap)
        return true;
    if (is_invariant(way->loop, value, 0))
        return false;
    if (LLVMIsALoadInst(value))
        return uncast(address_of(value)) == uncast(address_of(swap));
    bool fresh = LLVMIsAPHINode(value) && depth > 0;
    for (unsigned i = 0; fresh && i < LLVMCountIncoming(value); i++)
        fresh = !goes_round(way, value, i) ||
                is_fresh(way, swap, LLVMGetIncomingValue(value, i), depth - 1);
    return fresh;
}

static bool follows_update(const struct way_out *way, LLVMValueRef condition)
{
    enum { DEEPEST = 3 };
    LLVMValueRef swap = swap_deciding(condition, !LLVMIsNull(way->leaves));
    return swap && is_fresh(way, swap, LLVMGetOperand(swap, 1), DEEPEST);
}

/* Such a loop goes round only when another thread has got on. */
static bool ends_with_update(const struct taint *loop, const struct node *node)
{
    if (node->successors.count != 2 || !runs_every_round(loop->header, node))
        return false;
    bool stays_if_true = subtree_holds(loop->header, node->successors.items[0]);
    if (stays_if_true == subtree_holds(loop->header, node->successors.items[1]))
        return false;
    LLVMValueRef condition = LLVMGetCondition(LLVMGetBasicBlockTerminator(node->block));
    const struct way_out way = {loop, condition,
                                LLVMConstInt(LLVMTypeOf(condition), !stays_if_true, false)};
    if (!LLVMIsAPHINode(condition))
        return follows_update(&way, condition);
    bool follows = !is_invariant(loop, condition, 0);
    for (unsigned i = 0; follows && i < LLVMCountIncoming(condition); i++)
        follows = !goes_round(&way, condition, i) ||
                  follows_update(&way, LLVMGetIncomingValue(condition, i));
    return follows;
}

bool loop_polls_one_address(const struct flow *flow, const struct node *header)
{
    const struct taint loop = {.flow = flow, .header = header};
    for (unsigned i = header->index; i < header->end; i++)
        FOR_BLOCK (poll, flow->nodes[i]->block)
            if (address_of(poll) && may_watch_others(poll) &&
                is_invariant(&loop, address_of(poll), 0))
                return true;
    return false;
}

bool loop_may_spin(const struct flow *flow, const struct node *header)
{
    const struct taint loop = {.flow = flow,
                               .header = header,
                               .needs_writer = true,
                               .trusts_counters = !loop_polls_one_address(flow, header)};
    for (unsigned i = header->index; i < header->end; i++)
        if (ends_with_update(&loop, flow->nodes[i]))
            return false;
    return ends_on_poll(loop);
}

static bool is_counter(const struct node *header, LLVMValueRef value)
{
    if (LLVMIsACastInst(value) || opcode_of(value) == LLVMAdd)
        return is_counter(header, LLVMGetOperand(value, 0));
    return LLVMIsAPHINode(value) && LLVMGetInstructionParent(value) == header->block &&
           (opcode_of(LLVMGetIncomingValue(value, 0)) == LLVMAdd ||
            opcode_of(LLVMGetIncomingValue(value, 1)) == LLVMAdd);
}

static bool compares_counter(const struct node *header, LLVMValueRef instruction)
{
    return LLVMIsAICmpInst(instruction) && (is_counter(header, LLVMGetOperand(instruction, 0)) ||
                                            is_counter(header, LLVMGetOperand(instruction, 1)));
}

bool loop_rereads(const struct flow *flow, const struct node *header, LLVMValueRef load)
{
    const struct taint loop = {.flow = flow, .header = header};
    return reads_global_memory(load) && is_invariant(&loop, address_of(load), 0);
}

bool loop_may_wait_on(const struct flow *flow, const struct node *header, LLVMValueRef load)
{
    const struct taint loop = {.flow = flow, .header = header, .suspect = load};
    if (!loop_rereads(flow, header, load))
        return false;
    for (unsigned i = header->index; i < header->end && !passes_caches(load); i++)
        FOR_BLOCK (instruction, flow->nodes[i]->block)
            if (compares_counter(header, instruction))
                return false;
    return (passes_caches(load) || !loop_waits(flow, header)) && ends_on_poll(loop);
}

static bool does_work(const struct taint *loop, LLVMValueRef instruction)
{
    if (LLVMIsAICmpInst(instruction))
        return compares_counter(loop->header, instruction);
    LLVMValueRef address = address_of(instruction);
    if (!address || is_block_memory(address))
        return calls_function(instruction) || LLVMIsAMemIntrinsic(instruction);
    return !LLVMIsALoadInst(instruction) || !is_invariant(loop, address, 0);
}

bool loop_only_watches(const struct flow *flow, const struct node *header)
{
    const struct taint loop = {.flow = flow, .header = header};
    for (unsigned i = header->index; i < header->end; i++)
        FOR_BLOCK (instruction, flow->nodes[i]->block)
            if (does_work(&loop, instruction))
                return false;
    return true;
}
