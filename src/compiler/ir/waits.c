#include "compiler/ir/waits.h"

#include "compiler/ir/effects.h"
#include "compiler/ir/inspect.h"

struct taint {
    const struct flow *flow;
    const struct node *header;
    bool plain_loads_poll, ignores_contests;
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

static bool taints_memory(const struct taint *taint, LLVMValueRef instruction)
{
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
    bool waits = false, exits = false;
    for (unsigned i = header->index; i < header->end; i++) {
        const struct node *node = flow->nodes[i];
        for (size_t s = 0; s < node->successors.count; s++) {
            if (subtree_holds(header, node->successors.items[s]))
                continue;
            exits = true;
            waits |= map_get(&taint.values, LLVMGetBasicBlockTerminator(node->block)) ||
                     (taint.control && !node_dominates(node, latch));
        }
    }
    map_free(&taint.values);
    return waits || !exits;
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

bool loop_may_wait_on(const struct flow *flow, const struct node *header, LLVMValueRef load)
{
    const struct taint loop = {.flow = flow, .header = header, .suspect = load};
    if (!reads_global_memory(load) || !is_invariant(&loop, address_of(load), 0))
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
