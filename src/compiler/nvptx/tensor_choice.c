/* mma.sync needs every thread of the warp, and so do sums that stay in its layout, since each
 * thread then holds those of others. Programs keep their waves whole at a product, but often by a
 * test that the compiler cannot see through, such as one of threadIdx.x / warpSize.
 *
 * So a function with products gets a *careful* copy, in which they are portable. The original votes
 * at its start, and at each branch that decides about a product and on which lanes could part. If
 * any is missing or they do part, the wave goes over to the same place in the copy, and stays.
 *
 * The copy costs registers, unless it is entered only at the start: then the entry for whole waves
 * drops it. So a kernel counts on the shape of its blocks, if that settles all those branches. */
#include "compiler/nvptx/tensor.h"

#include "compiler/ir/build.h"
#include "compiler/ir/primitive.h"

#include <stdio.h>

enum { DEEPEST_IN_LINE = 4 }; /* of the products that never use the tensor cores */

static bool is_latch_around(const struct node *latch, const struct node *node)
{
    const struct node *next = latch->successors.count == 1 ? latch->successors.items[0] : NULL;
    return next && next->index <= latch->index && subtree_holds(next, node);
}

/* Finds the nodes from which a lane may miss `node`, for good or until a loop's next turn. */
static void find_ways_past(const struct flow *flow, const struct node *node, bool *misses)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (unsigned i = flow->count; i-- > 0;) {
            const struct node *from = flow->nodes[i];
            bool may = i > node->index || !from->successors.count || is_latch_around(from, node);
            for (size_t j = 0; j < from->successors.count; j++)
                may |= misses[from->successors.items[j]->index];
            if (may && from != node && !misses[i])
                changed = misses[i] = true;
        }
    }
}

void mark_deciders(const struct flow *flow, const struct node *node, bool *deciding)
{
    bool *misses = ALLOCATE(bool, flow->count);
    find_ways_past(flow, node, misses);
    for (unsigned i = 0; i < flow->count; i++) {
        const struct node *branch = flow->nodes[i];
        if (deciding[i] || branch->successors.count < 2)
            continue;
        const struct node *yes = branch->successors.items[0], *no = branch->successors.items[1];
        deciding[i] = misses[yes->index] != misses[no->index];
        for (const struct node *loop = node->loop; loop; loop = loop->outer)
            deciding[i] |= subtree_holds(loop, yes) != subtree_holds(loop, no);
        if (deciding[i])
            mark_deciders(flow, branch, deciding);
    }
    free(misses);
    if (node->loop)
        mark_deciders(flow, node->loop->dominator, deciding);
}

LLVMValueRef build_sums_step(struct unit *unit, struct matrix_form product, enum matrix_step step,
                             LLVMValueRef sums)
{
    enum number_type type = is_whole_number(product.a) ? NUMBER_I8
                            : product.a == NUMBER_F64  ? NUMBER_F64
                                                       : NUMBER_F32;
    struct matrix_form form = {.family = product.family,
                               .size = product.size,
                               .products = product.products,
                               .a = type,
                               .b = type,
                               .step = step};
    return build_matrix_call(unit, form, sums, NULL);
}

bool is_step(LLVMValueRef value, enum matrix_step step)
{
    return calls_primitive(value, PRIMITIVE_MATRIX) && matrix_form_of(value).step == step;
}

static bool is_chosen(const struct unit *unit, LLVMValueRef instruction)
{
    return is_step(instruction, STEP_ALL) && suits_tensor_cores(unit, matrix_form_of(instruction));
}

static void cut_into_steps(struct unit *unit, LLVMValueRef product)
{
    struct matrix_form form = matrix_form_of(product);
    LLVMValueRef words[MOST_MATRIX_WORDS], sums = LLVMGetOperand(product, MATRIX_SUMS);
    for (unsigned i = 0; i < matrix_word_count(form); i++)
        words[i] = LLVMGetOperand(product, MATRIX_WORDS + i);
    form.step = STEP_MULTIPLY;
    build_before(unit, product);
    sums = build_matrix_call(unit, form, build_sums_step(unit, form, STEP_ENTER, sums), words);
    replace_instruction(product, build_sums_step(unit, form, STEP_LEAVE, sums));
}

/* The portable form is long. Out of line, it is compiled once and claims few registers. */
static void move_out_of_line(struct unit *unit, LLVMValueRef product)
{
    unsigned count = operand_count(product) - MATRIX_SUMS;
    LLVMValueRef operands[1 + MOST_MATRIX_WORDS], parameters[1 + MOST_MATRIX_WORDS];
    LLVMTypeRef types[1 + MOST_MATRIX_WORDS];
    for (unsigned i = 0; i < count; i++) {
        operands[i] = LLVMGetOperand(product, MATRIX_SUMS + i);
        types[i] = LLVMTypeOf(operands[i]);
    }
    char name[64];
    snprintf(name, sizeof name, "portable.product.%llx",
             LLVMConstIntGetZExtValue(LLVMGetOperand(product, MATRIX_FORM)));
    LLVMValueRef function = LLVMGetNamedFunction(unit->module, name);
    if (!function) {
        function = build_function(unit, name, LLVMTypeOf(product), types, count);
        add_attribute(function, LLVMAttributeFunctionIndex, "noinline", 0);
        add_attribute(function, LLVMAttributeFunctionIndex, "convergent", 0);
        LLVMGetParams(function, parameters);
        LLVMBuildRet(unit->builder, build_matrix_call(unit, matrix_form_of(product), parameters[0],
                                                      parameters + 1));
    }
    build_before(unit, product);
    replace_instruction(product, build_call_to(unit, function, operands, count));
}

/* A wave enters the copy at its start, and each loop at its header, so that the copy's lanes meet
 * where the original's would. A *signpost* at each of these leads on to the place that it is for.
 */
struct careful_copy {
    struct unit *unit;
    struct map copies;
    struct map signposts; /* the copy of a block -> the switch before it */
    LLVMValueRef place;   /* a variable: the number of the node whose branch is next, or 0 */
    LLVMValueRef first_signpost;
};

static LLVMValueRef signpost_before(struct careful_copy *copy, LLVMBasicBlockRef original)
{
    struct unit *unit = copy->unit;
    LLVMValueRef key = map_get(&copy->copies, LLVMBasicBlockAsValue(original));
    LLVMValueRef signpost = map_get(&copy->signposts, key);
    if (signpost)
        return signpost;
    LLVMBasicBlockRef block = LLVMValueAsBasicBlock(key);
    split_block_before(unit, LLVMGetFirstInstruction(block));
    LLVMValueRef place = LLVMBuildLoad2(unit->builder, int_type(unit, 32), copy->place, "");
    signpost = LLVMBuildSwitch(unit->builder, place, block, 1);
    MAP_PUT(&copy->signposts, key, signpost);
    return signpost;
}

/* Leads to the copy of `node`, which holds a branch and loads its condition. */
static void add_way(struct careful_copy *copy, const struct node *node, LLVMValueRef number)
{
    struct unit *unit = copy->unit;
    LLVMBasicBlockRef next =
        LLVMValueAsBasicBlock(map_get(&copy->copies, LLVMBasicBlockAsValue(node->block)));
    build_before(unit, LLVMGetFirstInstruction(next));
    LLVMBuildStore(unit->builder, const_int(unit, 32, 0), copy->place);
    for (const struct node *loop = node->loop; loop; loop = loop->outer) {
        LLVMValueRef signpost = signpost_before(copy, loop->block);
        LLVMAddCase(signpost, number, next);
        next = LLVMGetInstructionParent(signpost);
    }
    LLVMAddCase(copy->first_signpost, number, next);
}

static LLVMValueRef build_is_all(struct unit *unit, LLVMValueRef lanes)
{
    return LLVMBuildICmp(unit->builder, LLVMIntEQ, lanes, LLVMConstAllOnes(LLVMTypeOf(lanes)), "");
}

static void guard_branch(struct careful_copy *copy, LLVMValueRef branch, LLVMValueRef number)
{
    struct unit *unit = copy->unit;
    LLVMBuilderRef builder = unit->builder;
    split_block_before(unit, branch);
    LLVMBasicBlockRef parted = build_block(unit, "parted");
    LLVMValueRef lanes = build_ballot(unit, LLVMGetCondition(branch));
    LLVMValueRef all = build_is_all(unit, lanes);
    LLVMBuildCondBr(builder, LLVMBuildOr(builder, all, LLVMBuildIsNull(builder, lanes, ""), ""),
                    LLVMGetInstructionParent(branch), parted);
    LLVMSetCondition(branch, all);
    LLVMPositionBuilderAtEnd(builder, parted);
    LLVMBuildStore(builder, number, copy->place);
    LLVMBuildBr(builder, LLVMGetInstructionParent(copy->first_signpost));
}

static bool rows_settle(struct unit *unit, LLVMValueRef function, const struct map *varying,
                        const value_list *branches)
{
    bool settle = is_kernel(function) && !nvptx_plan(unit)->arguments_overlap && branches->count;
    for (size_t i = 0; settle && i < branches->count; i++)
        settle = is_same_in_row(unit, varying, LLVMGetCondition(branches->items[i]));
    return settle;
}

/* A vote shows the passes that follow that the lanes agree. */
static void settle_branch(struct unit *unit, LLVMValueRef branch)
{
    build_before(unit, branch);
    LLVMValueRef lanes = build_ballot(unit, LLVMGetCondition(branch));
    LLVMSetCondition(branch, LLVMBuildIsNotNull(unit->builder, lanes, ""));
}

static value_list find_branches_to_guard(struct unit *unit, LLVMValueRef function)
{
    struct flow flow;
    build_plain_flow(unit, function, &flow);
    bool *deciding = ALLOCATE(bool, flow.count);
    for (unsigned i = 0; i < flow.count; i++) {
        bool has_product = false;
        FOR_BLOCK (instruction, flow.nodes[i]->block)
            has_product |= is_chosen(unit, instruction);
        if (has_product)
            mark_deciders(&flow, flow.nodes[i], deciding);
    }
    struct map varying;
    find_agreement(&flow, function, &varying);
    value_list branches = {0};
    for (unsigned i = 0; i < flow.count; i++) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(flow.nodes[i]->block);
        if (deciding[i] && map_get(&varying, branch))
            PUSH(&branches, branch);
    }
    if (rows_settle(unit, function, &varying, &branches)) {
        LLVMAddTargetDependentFunctionAttr(function, WHOLE_ROWS_ATTRIBUTE, "");
        for (size_t i = 0; i < branches.count; i++)
            settle_branch(unit, branches.items[i]);
        branches.count = 0;
    }
    map_free(&varying);
    return branches;
}

static void choose_in(struct unit *unit, LLVMValueRef function, const value_list *products)
{
    LLVMBuilderRef builder = unit->builder;
    struct flow flow;
    value_list branches = find_branches_to_guard(unit, function);
    for (size_t i = 0; i < branches.count; i++)
        split_before(unit, branches.items[i]);
    flow_build(&flow, function);
    /* With every value in memory, edges can be added freely. This adds no block. */
    unit_run_llvm_on(unit, function, "reg2mem");

    struct careful_copy copy = {.unit = unit};
    LLVMBasicBlockRef start = open_entry(unit, function), entry = LLVMGetInsertBlock(builder);
    copy.place = LLVMBuildAlloca(builder, int_type(unit, 32), "place");
    LLVMBuildStore(builder, const_int(unit, 32, 0), copy.place);
    copy_body(unit, function, &copy.copies);
    copy.first_signpost = signpost_before(&copy, start);
    LLVMPositionBuilderAtEnd(builder, entry);
    LLVMBuildCondBr(builder, build_is_all(unit, build_ballot(unit, const_int(unit, 1, 1))), start,
                    LLVMGetInstructionParent(copy.first_signpost));
    for (size_t i = 0; i < branches.count; i++) {
        const struct node *node = flow_node(&flow, LLVMGetInstructionParent(branches.items[i]));
        add_way(&copy, node, const_int(unit, 32, node->index));
        guard_branch(&copy, branches.items[i], const_int(unit, 32, node->index));
    }
    for (size_t i = 0; i < products->count; i++) {
        move_out_of_line(unit, map_get(&copy.copies, products->items[i]));
        cut_into_steps(unit, products->items[i]);
    }
    unit_run_llvm_on(unit, function, "mem2reg");
    array_free(&branches);
    map_free(&copy.copies);
    map_free(&copy.signposts);
}

void nvptx_choose_tensor_cores(struct unit *unit)
{
    value_list functions = {0}; /* without those that this pass adds */
    FOR_FUNCTIONS (function, unit->module)
        PUSH(&functions, function);
    for (size_t i = 0; i < functions.count; i++) {
        value_list products = {0};
        FOR_INSTRUCTIONS (instruction, functions.items[i]) {
            if (is_chosen(unit, instruction))
                PUSH(&products, instruction);
            else if (is_step(instruction, STEP_ALL) &&
                     matrix_form_of(instruction).depth > DEEPEST_IN_LINE)
                move_out_of_line(unit, instruction);
        }
        if (products.count)
            choose_in(unit, functions.items[i], &products);
        array_free(&products);
    }
    array_free(&functions);
}
