/* Programs keep their fragments in local arrays, and walk those with short loops that they count on
 * the compiler to unroll. The passes that follow can trace sums only once they are values. */
#include "compiler/nvptx/tensor.h"

#include "base/text.h"
#include "compiler/builtins/tensor_names.h"
#include "compiler/ir/build.h"
#include "compiler/ir/primitive.h"

enum { MOST_TURNS = 128, DEEPEST = 6, ROUNDS = 3 };

/* Whether the branch compares with a small constant, or with a place in a local array. */
static bool has_near_bound(LLVMBasicBlockRef block)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    if (!LLVMIsABranchInst(branch) || !LLVMIsConditional(branch) ||
        !LLVMIsAICmpInst(LLVMGetCondition(branch)))
        return false;
    LLVMValueRef bound = LLVMGetOperand(LLVMGetCondition(branch), 1);
    int64_t number;
    if (is_pointer(LLVMTypeOf(bound)))
        return LLVMIsAAllocaInst(base_object(bound)) != NULL;
    return integer_constant(bound, &number) && number > 0 && number <= MOST_TURNS;
}

static bool leads_into_array(LLVMValueRef value, unsigned depth)
{
    FOR_USERS (user, value) {
        bool is_place = LLVMIsAGetElementPtrInst(user) != NULL;
        if (is_place && LLVMIsAAllocaInst(base_object(user)))
            return true;
        if ((LLVMIsABinaryOperator(user) || LLVMIsACastInst(user)) && depth < DEEPEST &&
            leads_into_array(user, depth + 1))
            return true;
    }
    return false;
}

static bool walks_array(const struct node *header)
{
    FOR_PHIS (phi, header->block) {
        bool is_place = false;
        for (unsigned i = 0; is_pointer(LLVMTypeOf(phi)) && i < LLVMCountIncoming(phi); i++)
            is_place |= LLVMIsAAllocaInst(base_object(LLVMGetIncomingValue(phi, i))) != NULL;
        if (is_place || leads_into_array(phi, 0))
            return true;
    }
    return false;
}

static void mark_loops(struct unit *unit, LLVMValueRef function)
{
    struct flow flow;
    build_plain_flow(unit, function, &flow);
    for (unsigned i = 0; i < flow.count; i++) {
        const struct node *latch = flow.nodes[i], *header = latch->loop;
        if (!header || latch->successors.count != 1 || latch->successors.items[0] != header)
            continue;
        if (walks_array(header) &&
            (has_near_bound(header->block) || has_near_bound(latch->dominator->block)))
            ask_for_unrolling(unit, LLVMGetBasicBlockTerminator(latch->block));
    }
}

bool has_products(LLVMValueRef function)
{
    FOR_INSTRUCTIONS (instruction, function)
        if (calls_primitive(instruction, PRIMITIVE_MATRIX))
            return true;
    return false;
}

static bool has_arrays(LLVMValueRef function)
{
    FOR_INSTRUCTIONS (instruction, function)
        if (LLVMIsAAllocaInst(instruction))
            return true;
    return false;
}

static bool asks_for_unrolling(LLVMValueRef branch)
{
    LLVMValueRef loop = LLVMGetMetadata(branch, metadata_kind(branch, "llvm.loop"));
    for (int i = 1; loop && i < LLVMGetNumOperands(loop); i++) {
        LLVMValueRef hint = LLVMGetOperand(loop, (unsigned)i);
        LLVMValueRef name = LLVMGetNumOperands(hint) ? LLVMGetOperand(hint, 0) : NULL;
        unsigned length;
        const char *text = name ? LLVMGetMDString(name, &length) : NULL;
        if (text && string_after(text, "llvm.loop.unroll."))
            return true;
    }
    return false;
}

/* Whether the loop has a barrier, and a product of CUDA source. */
static bool multiplies_tiles(const struct flow *flow, const struct node *header)
{
    bool multiplies = false, waits = false;
    for (unsigned i = header->index; i < header->end; i++) {
        FOR_BLOCK (call, flow->nodes[i]->block) {
            struct tensor_instruction in;
            multiplies |= callee_of(call) && parse_tensor_name(name_of(callee_of(call)), &in) &&
                          in.operation == TENSOR_PRODUCT;
            waits |= has_effect(call, EFFECT_BARRIER);
        }
    }
    return multiplies && waits;
}

/* LLVM takes a product for one instruction. Nothing moves across the barriers of a second copy,
 * which only costs registers. */
void nvptx_keep_tile_loops(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module) {
        if (LLVMIsDeclaration(function))
            continue;
        struct flow flow;
        flow_build(&flow, function);
        for (unsigned i = 0; i < flow.count; i++) {
            const struct node *header = flow.nodes[i];
            if (!node_is_header(header) || !multiplies_tiles(&flow, header) || walks_array(header))
                continue;
            for (size_t k = 0; k < header->predecessors.count; k++) {
                const struct node *latch = header->predecessors.items[k];
                LLVMValueRef branch = LLVMGetBasicBlockTerminator(latch->block);
                if (subtree_holds(header, latch) && !asks_for_unrolling(branch))
                    keep_rolled(unit, branch);
            }
        }
    }
}

/* None of these passes threads a jump, so lanes still meet where they did. */
void nvptx_promote_fragments(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module) {
        for (int round = 0; round < ROUNDS && has_products(function) && has_arrays(function);
             round++) {
            mark_loops(unit, function);
            unit_run_llvm_on(unit, function,
                             "loop(loop-unroll-full),sroa<preserve-cfg>,early-cse," COMBINE
                             ",sroa<preserve-cfg>,adce");
        }
    }
}
