/* A kernel gets as many registers as its hungriest path, and ptxas is lavish with them in a
 * function that is called. The software sampler, which seldom runs, would so halve the warps that
 * hide the latency of the texture units. A kernel that calls nothing else, and that only in its
 * careful body, is held to what its own code needs, and the sampler spills. */
#include "compiler/nvptx/passes.h"

#include "base/text.h"
#include "compiler/ir/inspect.h"

#include <stdlib.h>
#include <string.h>

#define SAMPLER_PREFIX "__nvptx_sampler_"

/* Under the least, no more warps fit. Over the most, the sampler is not what costs. The spare ones
 * are for what ptxas expands, such as a division, and for loads that it starts early. */
enum { LEAST_REGISTERS = 32, MOST_REGISTERS = 64, SPARE_REGISTERS = 12 };
enum { REGISTER_STEP = 8, REGISTER_BITS = 32 };

/* Instructions are numbered through the function. */
struct block {
    LLVMBasicBlockRef ir;
    unsigned first, last;
    LLVMValueRef value; /* the latest that was found live here */
    unsigned until;     /* and where that dies */
};

struct liveness {
    struct map places; /* of instructions: their entries in `changes` */
    struct map blocks;
    int *changes; /* how many more registers are live after each instruction than before */
};

static unsigned place_of(const struct liveness *live, LLVMValueRef instruction)
{
    return (unsigned)((int *)map_get(&live->places, instruction) - live->changes);
}

static struct block *block_of(const struct liveness *live, LLVMValueRef instruction)
{
    return map_get(&live->blocks, LLVMGetInstructionParent(instruction));
}

/* Notes that `value` is live in the block up to `place`, and so on every way there. */
static void extend(struct liveness *live, LLVMValueRef value, int size, struct block *block,
                   unsigned place)
{
    if (block->value != value) {
        bool is_home = block == block_of(live, value);
        block->value = value;
        block->until = is_home ? place_of(live, value) : block->first;
        if (!is_home) {
            FOR_USERS (branch, LLVMBasicBlockAsValue(block->ir)) {
                struct block *before = block_of(live, branch);
                extend(live, value, size, before, before->last + 1);
            }
        }
    }
    if (place > block->until) {
        live->changes[block->until] += size;
        live->changes[place] -= size;
        block->until = place;
    }
}

static void add_life(const struct unit *unit, struct liveness *live, LLVMValueRef value)
{
    if (!LLVMGetFirstUse(value) || !LLVMTypeIsSized(LLVMTypeOf(value)))
        return;
    unsigned bits = type_bits(unit, LLVMTypeOf(value));
    int size = bits == 1 ? 0 : (int)((bits + REGISTER_BITS - 1) / REGISTER_BITS);
    FOR_USERS (user, value) {
        if (!LLVMIsAPHINode(user)) {
            extend(live, value, size, block_of(live, user), place_of(live, user));
            continue;
        }
        for (unsigned i = 0; i < LLVMCountIncoming(user); i++) {
            struct block *from = map_get(&live->blocks, LLVMGetIncomingBlock(user, i));
            if (LLVMGetIncomingValue(user, i) == value)
                extend(live, value, size, from, from->last + 1);
        }
    }
}

/* Parameters take none: they stay in the constant bank. */
static int most_live_registers(const struct unit *unit, LLVMValueRef entry)
{
    struct liveness live = {.changes = ALLOCATE(int, instruction_count(entry) + 1)};
    unsigned count = 0;
    for (LLVMBasicBlockRef ir = LLVMGetFirstBasicBlock(entry); ir; ir = LLVMGetNextBasicBlock(ir)) {
        struct block *block = ALLOCATE(struct block, 1);
        *block = (struct block){.ir = ir, .first = count};
        FOR_BLOCK (instruction, ir)
            MAP_PUT(&live.places, instruction, &live.changes[count++]);
        block->last = count - 1;
        MAP_PUT(&live.blocks, ir, block);
    }
    FOR_INSTRUCTIONS (value, entry)
        add_life(unit, &live, value);
    int most = 0, now = 0;
    for (unsigned i = 0; i < count; i++) {
        now += live.changes[i];
        most = now > most ? now : most;
    }
    map_free(&live.places);
    map_free(&live.blocks);
    return most;
}

static bool calls_only_sampler(LLVMValueRef function)
{
    bool samples = false;
    FOR_INSTRUCTIONS (instruction, function) {
        LLVMValueRef callee = callee_of(instruction);
        if (!callee || LLVMGetIntrinsicID(callee))
            continue;
        if (!string_after(name_of(callee), SAMPLER_PREFIX))
            return false;
        samples = true;
    }
    return samples;
}

static bool is_careful_mark(LLVMValueRef instruction)
{
    if (!LLVMIsACallInst(instruction) || !LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)))
        return false;
    size_t length;
    return !strcmp(LLVMGetInlineAsmAsmString(LLVMGetCalledValue(instruction), &length),
                   CAREFUL_MARK);
}

/* Whether a way from the block leads to a call without entering the careful body. */
static bool reaches_call(LLVMBasicBlockRef block, struct map *seen)
{
    if (map_get(seen, block))
        return false;
    MAP_PUT(seen, block, block);
    FOR_BLOCK (instruction, block) {
        if (is_careful_mark(instruction))
            return false;
        if (callee_of(instruction) && !LLVMGetIntrinsicID(callee_of(instruction)))
            return true;
    }
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
        if (reaches_call(LLVMGetSuccessor(branch, i), seen))
            return true;
    return false;
}

/* Values that are live across a call are spilled wherever they are used. */
static bool usual_path_calls(LLVMValueRef entry)
{
    struct map seen = {0};
    bool found = reaches_call(LLVMGetEntryBasicBlock(entry), &seen);
    map_free(&seen);
    return found;
}

void nvptx_limit_registers(struct unit *unit)
{
    FOR_FUNCTIONS (entry, unit->module) {
        if (LLVMGetFunctionCallConv(entry) != LLVMPTXKernelCallConv || !calls_only_sampler(entry) ||
            instruction_count(entry) > LARGEST_COPIED || usual_path_calls(entry))
            continue;
        int needed = most_live_registers(unit, entry) + SPARE_REGISTERS;
        int limit = LEAST_REGISTERS;
        while (limit < needed)
            limit += REGISTER_STEP;
        if (limit > MOST_REGISTERS)
            continue;
        char *text = string_format("%d", limit);
        require_memory(text != NULL);
        LLVMAddTargetDependentFunctionAttr(entry, "nvvm.maxnreg", text);
        free(text);
    }
}
