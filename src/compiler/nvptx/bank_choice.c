/* Chooses the loads for which the constant bank beats the read-only cache. Both see the same
 * memory, so a wrong choice costs only time.
 *
 * At a fixed address the bank is nearly as fast as a register. With an index it takes a turn for
 * each address in the warp, and even one address can cost ten times the cache's time once warps
 * drift apart in a large table. So a load goes there if its address is fixed, or will be when its
 * loop is unrolled, or if the variable is small and the lanes agree on the index. */
#include "compiler/nvptx/bank.h"

#include "base/text.h"
#include "compiler/ir/build.h"

#include <string.h>

/* A loop with at most this many for each such load gains from being unrolled. */
enum { DENSE_INSTRUCTIONS = 6 };

static bool is_loop_of_its_own(LLVMBasicBlockRef block)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
        if (LLVMGetSuccessor(branch, i) == block)
            return true;
    return false;
}

static bool is_kept_rolled(LLVMBasicBlockRef loop)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(loop);
    LLVMValueRef hints = LLVMGetMetadata(branch, metadata_kind(branch, "llvm.loop"));
    for (int i = 1; hints && i < LLVMGetNumOperands(hints); i++) {
        LLVMValueRef hint = LLVMGetOperand(hints, (unsigned)i);
        unsigned length;
        const char *name = LLVMIsAMDNode(hint) && LLVMGetNumOperands(hint) == 1
                               ? LLVMGetMDString(LLVMGetOperand(hint, 0), &length)
                               : NULL;
        if (name && !strncmp(name, "llvm.loop.unroll.disable", length))
            return true;
    }
    return false;
}

static void add_unknown(struct map *unknown, LLVMValueRef value)
{
    value_list left = {0};
    PUSH(&left, value);
    while (left.count) {
        value = left.items[--left.count];
        if (map_get(unknown, value) || calls(value, BANK_MARKER))
            continue;
        MAP_PUT(unknown, value, value);
        FOR_USERS (user, value)
            PUSH(&left, user);
        if (LLVMIsATerminatorInst(value))
            FOR_PHIS (phi, LLVMGetInstructionParent(value))
                PUSH(&left, phi);
    }
    array_free(&left);
}

/* The values that are no constants even once the loops of one block are unrolled. */
static struct map find_unknown(LLVMValueRef function)
{
    struct map unknown = {0};
    for (LLVMValueRef p = LLVMGetFirstParam(function); p; p = LLVMGetNextParam(p))
        add_unknown(&unknown, p);
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block)) {
        bool unrolls = is_loop_of_its_own(block);
        FOR_BLOCK (instruction, block)
            if (LLVMIsAPHINode(instruction)
                    ? !unrolls
                    : address_of(instruction) || LLVMIsACallInst(instruction) ||
                          LLVMIsAAllocaInst(instruction))
                add_unknown(&unknown, instruction);
    }
    return unknown;
}

static bool is_dense_loop(const struct reader *reader, const struct map *unknown,
                          LLVMBasicBlockRef block)
{
    unsigned instructions = 0, loads = 0;
    FOR_BLOCK (instruction, block) {
        instructions += !LLVMIsAGetElementPtrInst(instruction);
        loads += is_candidate(reader, instruction) && !map_get(unknown, address_of(instruction));
    }
    return is_loop_of_its_own(block) && !map_get(unknown, LLVMGetBasicBlockTerminator(block)) &&
           loads * DENSE_INSTRUCTIONS >= instructions && !is_kept_rolled(block);
}

/* The driver does so too, but only if it can count the turns. LLVM limits the size. */
bool unroll_dense_loops(const struct reader *reader)
{
    value_list functions = {0};
    FOR_FUNCTIONS (function, reader->unit->module) {
        struct map unknown = find_unknown(function);
        bool any = false;
        FOR_INSTRUCTIONS (branch, function) {
            if (LLVMIsABranchInst(branch) &&
                is_dense_loop(reader, &unknown, LLVMGetInstructionParent(branch))) {
                ask_for_unrolling(reader->unit, branch);
                any = true;
            }
        }
        if (any)
            PUSH(&functions, function);
        map_free(&unknown);
    }
    for (size_t i = 0; i < functions.count; i++)
        unit_run_llvm_on(reader->unit, functions.items[i], "loop(loop-unroll-full),instsimplify");
    bool any = functions.count > 0;
    array_free(&functions);
    return any;
}

/* Whether lanes may get different results from the same operands. */
static bool tells_lanes_apart(LLVMValueRef instruction)
{
    static const char *const names[] = {"llvm.nvvm.read.ptx.sreg.tid",
                                        "llvm.nvvm.read.ptx.sreg.lane", "llvm.nvvm.atomic"};
    if (!LLVMIsACallInst(instruction))
        return LLVMIsAAllocaInst(instruction) ||
               (address_of(instruction) && !LLVMIsALoadInst(instruction));
    LLVMValueRef callee = callee_of(instruction);
    if (!callee || !LLVMGetIntrinsicID(callee))
        return true;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (string_after(name_of(callee), names[i]))
            return true;
    return false;
}

/* The flow tree needs the blocks in a shape that would cost speed, so it is built of a copy. */
static void choose_loads(const struct reader *reader, LLVMValueRef function, struct unit *scratch,
                         LLVMValueRef copy, value_list *chosen)
{
    value_list loads = {0}, copies = {0};
    LLVMValueRef same = first_instruction(copy);
    FOR_INSTRUCTIONS (instruction, function) {
        if (is_candidate(reader, instruction)) {
            PUSH(&loads, instruction);
            PUSH(&copies, same);
        }
        same = next_instruction(same);
    }
    if (!loads.count)
        return;

    struct flow flow;
    struct map varying = {0};
    build_plain_flow(scratch, copy, &flow);
    for (LLVMValueRef p = LLVMGetFirstParam(copy); p; p = LLVMGetNextParam(p))
        if (LLVMGetFunctionCallConv(copy) != LLVMPTXKernelCallConv)
            MAP_PUT(&varying, p, p);
    FOR_INSTRUCTIONS (instruction, copy) {
        if (calls(instruction, BANK_MARKER))
            LLVMSetOperand(instruction, 0, LLVMConstNull(LLVMTypeOf(instruction)));
        else if (tells_lanes_apart(instruction))
            MAP_PUT(&varying, instruction, instruction);
    }
    spread_varying(&flow, &varying);
    struct map unknown = find_unknown(function);
    for (size_t i = 0; i < loads.count; i++) {
        LLVMValueRef address = address_of(loads.items[i]);
        bool may_wander = map_get(&reader->in_large, address) && map_get(&unknown, address);
        if (!may_wander && !map_get(&varying, copies.items[i]))
            PUSH(chosen, loads.items[i]);
    }
    map_free(&unknown);
    map_free(&varying);
    array_free(&loads);
    array_free(&copies);
}

value_list choose_bank_loads(const struct reader *reader)
{
    value_list chosen = {0};
    struct unit scratch = *reader->unit;
    scratch.module = LLVMCloneModule(reader->unit->module);
    LLVMValueRef copy = LLVMGetFirstFunction(scratch.module);
    FOR_FUNCTIONS (function, reader->unit->module) {
        if (!LLVMIsDeclaration(function))
            choose_loads(reader, function, &scratch, copy, &chosen);
        copy = LLVMGetNextFunction(copy);
    }
    LLVMDisposeModule(scratch.module);
    return chosen;
}
