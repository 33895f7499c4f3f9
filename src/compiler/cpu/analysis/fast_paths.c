#include "compiler/cpu/analysis/fast_paths.h"

#include "abi/check_list.h"
#include "compiler/cpu/analysis/indices.h"
#include "compiler/cpu/analysis/linear.h"
#include "compiler/cpu/analysis/steps.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/kernel_args.h"

#include <string.h>

/* The most scalar instructions of a function that are copied. */
enum { MOST_COPIED = 3000 };
/* The longest loop that is copied only to test its end on scalars. */
enum { SHORT_LOOP = 200 };
/* The most users that are followed from an index in search of an address. */
enum { MOST_VISITED = 200 };

struct draft {
    struct fast_path *path;
    const struct node *root;
    struct map ready; /* the subtree's instructions that can be computed at its start */
    unsigned size, bounds_tests;
    bool gains, compares;
};

bool finds_bounds(const struct plan *plan, LLVMValueRef instruction)
{
    bool loads = LLVMIsALoadInst(instruction);
    LLVMValueRef call = loads ? base_object(address_of(instruction)) : instruction;
    return calls_primitive(call, PRIMITIVE_CHECK_DYNAMIC) ||
           (calls_primitive(call, PRIMITIVE_CHECK_FIND) && !(loads && plan->options->frees));
}

bool is_hoisted(const struct analysis *analysis, LLVMValueRef instruction)
{
    for (; analysis; analysis = analysis->outer)
        if (map_get(&analysis->hoisted, instruction))
            return true;
    return false;
}

const struct analysis **likely_analyses(const struct analysis *analysis)
{
    const struct analysis **likely = ALLOCATE(const struct analysis *, analysis->flow.count);
    for (unsigned i = 0; i < analysis->flow.count; i++) {
        const struct node *node = analysis->flow.nodes[i];
        const struct analysis *around = node->parent ? likely[node->parent->index] : analysis;
        const struct fast_path *path = fast_path_at(around, node);
        likely[i] = path ? &path->analysis : around;
    }
    return likely;
}

/* Whether it has its value, and its shape, before the fast path starts. */
static bool is_given(const struct draft *draft, LLVMValueRef value)
{
    const struct analysis *outer = draft->path->analysis.outer;
    if (!LLVMIsAInstruction(value) || is_hoisted(outer, value))
        return true;
    const struct node *node = flow_node(&outer->flow, LLVMGetInstructionParent(value));
    return !subtree_holds(draft->root, node) || (node == draft->root && LLVMIsAPHINode(value));
}

static bool is_ready(const struct draft *draft, LLVMValueRef value)
{
    return map_get(&draft->ready, value) ||
           (is_given(draft, value) && shape_of(&draft->path->analysis, value).level < LEVEL_LANE);
}

/* A member of an argument or of a constant, such as the views that a functor has captured. */
static bool is_always_readable(const struct analysis *analysis, LLVMValueRef load)
{
    struct linear place = linear_form(analysis, address_of(load));
    LLVMTypeRef object = NULL;
    if (LLVMIsAGlobalVariable(place.base) && space_of(place.base) == SPACE_CONSTANT)
        object = LLVMGlobalGetValueType(place.base);
    else if (LLVMIsAArgument(place.base) && is_kernel(analysis->function))
        object = kernel_arg_byref_type(analysis->function, parameter_number(place.base));
    LLVMTargetDataRef layout = analysis->plan->layout;
    return object && !place.index && place.constant >= 0 &&
           (uint64_t)place.constant + LLVMStoreSizeOfType(layout, LLVMTypeOf(load)) <=
               LLVMABISizeOfType(layout, object);
}

/* `is_first`: the subtree starts with it, but for instructions that change nothing. */
static bool can_hoist(const struct draft *draft, LLVMValueRef instruction, bool is_first)
{
    const struct analysis *analysis = &draft->path->analysis;
    if (finds_bounds(analysis->plan, instruction)) {
        if (!is_uniform(shape_of(analysis->outer, instruction)))
            return false;
    } else if (LLVMIsALoadInst(instruction)) {
        if (observes_wave(instruction) || !is_uniform(shape_of(analysis->outer, instruction)) ||
            (!is_first && !is_always_readable(analysis, instruction)))
            return false;
    } else if (!is_pure(instruction) || LLVMIsAAllocaInst(instruction)) {
        return false;
    }
    for (unsigned i = 0; i < operand_count(instruction); i++)
        if (!is_ready(draft, LLVMGetOperand(instruction, i)))
            return false;
    return true;
}

static void hoist(struct draft *draft, LLVMValueRef value)
{
    struct fast_path *path = draft->path;
    if (!map_get(&draft->ready, value) || map_get(&path->analysis.hoisted, value))
        return;
    MAP_PUT(&path->analysis.hoisted, value, value);
    for (unsigned i = 0; i < operand_count(value); i++)
        hoist(draft, LLVMGetOperand(value, i));
    PUSH(&path->hoisted, value);
}

static bool leads_to_address(LLVMValueRef value, int *budget)
{
    FOR_USERS (user, value) {
        if (address_of(user) == value)
            return true;
        LLVMTypeRef type = LLVMTypeOf(user);
        bool is_number = is_pointer(type) || (is_integer(type) && !LLVMIsAICmpInst(user));
        if (is_number && is_pure(user) && --*budget > 0 && leads_to_address(user, budget))
            return true;
    }
    return false;
}

/* Whether it saves vector divisions, or the checks and gathers of an access. */
static bool pays_for_copy(const struct analysis *analysis, const struct assumption *assumption)
{
    LLVMValueRef instruction = assumption->instruction;
    LLVMValueRef index = assumed_index(assumption);
    int budget = MOST_VISITED;
    if (is_forced(analysis->plan->options, STRATEGY_FAST_PATHS))
        return true;
    if (assumption->kind == ASSUME_ONE_SIDE || !shape_of(analysis, index).offsets)
        return false;
    /* A bounds test is of the widened index, however sure that is to be in order. */
    if (assumption->kind == ASSUME_NO_WRAP && !analysis->plan->options->checks) {
        bool is_signed = opcode_of(instruction) == LLVMSExt;
        if (widens_exactly(analysis, index, is_signed) ||
            (!is_signed && LLVMGetNNeg(instruction) && widens_exactly(analysis, index, true)))
            return false;
    }
    return assumption->kind == ASSUME_ONE_ROW || leads_to_address(instruction, &budget);
}

static void adopt(struct draft *draft, struct assumption assumption)
{
    struct analysis *analysis = &draft->path->analysis;
    LLVMValueRef instruction = assumption.instruction;
    struct assumption *kept = ALLOCATE(struct assumption, 1);
    *kept = assumption;
    MAP_PUT(&draft->path->assumptions, instruction, kept);
    draft->gains |= pays_for_copy(analysis, kept);
    draft->compares |= assumption.kind == ASSUME_ONE_SIDE;
    *(struct shape *)map_get(&analysis->shapes, instruction) = assumption.shape;
    set_steps(analysis, instruction, assumption.steps);
    MAP_PUT(&draft->ready, instruction, instruction);
    hoist(draft, assumption.prepared.dividend);
    hoist(draft, assumption.prepared.factor);
    hoist(draft, instruction);
}

static void try_to_assume(struct draft *draft, LLVMValueRef instruction)
{
    struct analysis *analysis = &draft->path->analysis;
    struct shape *shape = map_get(&analysis->shapes, instruction);
    *shape = infer_shape(analysis, instruction);
    find_steps(analysis, instruction);
    struct assumption found;
    if (find_assumption(analysis, instruction, &found))
        adopt(draft, found);
    else if (shape->level < LEVEL_LANE)
        MAP_PUT(&draft->ready, instruction, instruction);
}

/* It has several instructions, and those before the last differ from lane to lane. */
static void try_prepared_division(struct draft *draft, LLVMValueRef shift)
{
    struct prepared_division readings[2];
    struct assumption found;
    for (unsigned i = match_prepared_division(shift, readings); i-- > 0;) {
        if (is_ready(draft, readings[i].dividend) && is_ready(draft, readings[i].factor) &&
            is_ready(draft, LLVMGetOperand(shift, 1)) &&
            assume_prepared_division(&draft->path->analysis, shift, readings[i], &found)) {
            adopt(draft, found);
            return;
        }
    }
}

/* Whether it is a truth that only the checker's bounds tests use. */
static bool is_part_of_bounds_test(LLVMValueRef instruction)
{
    FOR_USERS (user, instruction)
        if (!calls_primitive(user, PRIMITIVE_CHECK_HOLDS) &&
            (LLVMTypeOf(user) != LLVMTypeOf(instruction) || LLVMIsAPHINode(user) ||
             !is_part_of_bounds_test(user)))
            return false;
    return LLVMGetFirstUse(instruction) && is_integer(LLVMTypeOf(instruction)) &&
           LLVMGetIntTypeWidth(LLVMTypeOf(instruction)) == 1;
}

/* Unlike what is ready, such a value may differ from lane to lane. */
static bool can_compute_first(const struct draft *draft, LLVMValueRef value, int *budget)
{
    if (is_given(draft, value) || map_get(&draft->ready, value))
        return true;
    bool can = --*budget > 0 && is_pure(value) && !LLVMIsAAllocaInst(value) && !is_division(value);
    for (unsigned i = 0; can && i < operand_count(value); i++)
        can = can_compute_first(draft, LLVMGetOperand(value, i), budget);
    return can;
}

static void compute_first(struct draft *draft, LLVMValueRef value)
{
    struct analysis *analysis = &draft->path->analysis;
    hoist(draft, value);
    if (is_given(draft, value) || map_get(&analysis->hoisted, value))
        return;
    for (unsigned i = 0; i < operand_count(value); i++)
        compute_first(draft, LLVMGetOperand(value, i));
    *(struct shape *)map_get(&analysis->shapes, value) = infer_shape(analysis, value);
    find_steps(analysis, value);
    MAP_PUT(&analysis->hoisted, value, value);
    PUSH(&draft->path->hoisted, value);
}

/* With all its tests made at the start, the fast path is the same code as without checks. */
static void try_to_assume_sound(struct draft *draft, LLVMValueRef test)
{
    int budget = MOST_VISITED;
    if (!can_compute_first(draft, LLVMGetOperand(test, 0), &budget))
        return;
    compute_first(draft, test);
    struct assumption *kept = ALLOCATE(struct assumption, 1);
    *kept = (struct assumption){.kind = ASSUME_SOUND, .instruction = test};
    MAP_PUT(&draft->path->assumptions, test, kept);
    draft->gains |= ++draft->bounds_tests > 1;
}

/* How float atomics are grouped follows the shapes of their addresses, and decides the rounding. */
static bool bars_fast_path(LLVMValueRef instruction)
{
    return LLVMIsAAtomicRMWInst(instruction) && !is_integer(LLVMTypeOf(instruction));
}

static bool make_assumptions(struct draft *draft)
{
    struct analysis *analysis = &draft->path->analysis;
    for (unsigned i = draft->root->index; i < draft->root->end; i++) {
        bool is_first = i == draft->root->index;
        if (analysis->outer->courses[i].waits)
            return false;
        FOR_BLOCK (instruction, analysis->flow.nodes[i]->block) {
            if (bars_fast_path(instruction) || ++draft->size > MOST_COPIED)
                return false;
            if (!is_void(LLVMTypeOf(instruction)) && !is_given(draft, instruction)) {
                MAP_PUT(&analysis->shapes, instruction, ALLOCATE(struct shape, 1));
                if (calls_primitive(instruction, PRIMITIVE_CHECK_HOLDS))
                    try_to_assume_sound(draft, instruction);
                else if (can_hoist(draft, instruction, is_first) &&
                         !is_part_of_bounds_test(instruction))
                    try_to_assume(draft, instruction);
                else
                    try_prepared_division(draft, instruction);
            }
            is_first &= is_pure(instruction) || LLVMIsAPHINode(instruction) ||
                        finds_bounds(analysis->plan, instruction) ||
                        (LLVMIsALoadInst(instruction) && !observes_wave(instruction));
        }
    }
    return true;
}

static void find_all_steps(struct analysis *analysis, const struct node *root)
{
    for (unsigned i = root->index; i < root->end; i++)
        FOR_BLOCK (instruction, analysis->flow.nodes[i]->block)
            if (map_get(&analysis->shapes, instruction) && !is_hoisted(analysis, instruction))
                find_steps(analysis, instruction);
}

/* What leaves the subtree goes into slots of the outer shapes, and records were found by those. */
static bool fits_outer_plan(const struct analysis *analysis)
{
    for (struct map_entry *entry = NULL; (entry = map_next(&analysis->shapes, entry));) {
        LLVMValueRef value = (LLVMValueRef)entry->key;
        struct shape inner = shape_of(analysis, value), outer = shape_of(analysis->outer, value);
        if (merge_shapes(analysis->plan, outer, inner).level != outer.level ||
            (map_get(&analysis->plan->records, value) && inner.level != outer.level))
            return false;
    }
    return true;
}

static bool find_fast_paths(struct analysis *analysis, const struct node *node, bool may_start,
                            unsigned *budget);

static bool find_in_children(struct analysis *analysis, const struct node *node, unsigned *budget)
{
    bool found = false, follows_barrier = analysis->courses[node->index].barrier_below;
    for (unsigned i = node->index + 1; i < node->end; i = analysis->flow.nodes[i]->end)
        found |= find_fast_paths(analysis, analysis->flow.nodes[i], follows_barrier, budget);
    return found;
}

static struct draft begin_draft(const struct analysis *outer, const struct node *root)
{
    struct draft draft = {.path = ALLOCATE(struct fast_path, 1), .root = root};
    draft.path->analysis = (struct analysis){
        .plan = outer->plan, .function = outer->function, .flow = outer->flow, .outer = outer};
    return draft;
}

static void discard(struct fast_path *path)
{
    map_free(&path->analysis.shapes);
    map_free(&path->analysis.steps);
    map_free(&path->analysis.hoisted);
    map_free(&path->assumptions);
    array_free(&path->hoisted);
    free(path->analysis.courses);
    free(path);
}

/* Whether a loop in the subtree would have a fast path. */
static bool leads_to_fast_path(const struct analysis *analysis, const struct node *root,
                               unsigned budget)
{
    bool gains = false;
    for (unsigned i = root->index + 1; !gains && i < root->end; i++) {
        if (!node_is_header(analysis->flow.nodes[i]))
            continue;
        struct draft draft = begin_draft(analysis, analysis->flow.nodes[i]);
        gains = make_assumptions(&draft) && draft.gains && draft.size <= budget;
        map_free(&draft.ready);
        discard(draft.path);
    }
    return gains;
}

bool assumes_end_of_loop(const struct fast_path *path, const struct node *header)
{
    if (!path || !node_is_header(header) || header->successors.count != 2 ||
        (subtree_holds(header, header->successors.items[0]) &&
         subtree_holds(header, header->successors.items[1])))
        return false;
    const struct assumption *assumption =
        map_get(&path->assumptions, LLVMGetCondition(LLVMGetBasicBlockTerminator(header->block)));
    return assumption && assumption->kind == ASSUME_ONE_SIDE && !assumption->by_part &&
           assumption->lowest != assumption->highest;
}

/* Where a wave shares out a row, each round would compare vectors to learn that all lanes go on. */
static bool spares_masks(const struct draft *draft)
{
    return draft->size <= SHORT_LOOP && draft->path->analysis.plan->observes_wave &&
           assumes_end_of_loop(draft->path, draft->root) && !strides_over_grid(draft->root);
}

static bool start_fast_path(struct analysis *outer, const struct node *root, unsigned *budget)
{
    struct draft draft = begin_draft(outer, root);
    struct fast_path *path = draft.path;
    struct analysis *analysis = &path->analysis;
    bool pays = make_assumptions(&draft) && draft.size <= *budget &&
                (draft.gains || spares_masks(&draft) ||
                 (draft.compares && leads_to_fast_path(outer, root, *budget - draft.size)));
    map_free(&draft.ready);
    if (pays)
        analyse_subtree(analysis, root);
    if (!pays || !fits_outer_plan(analysis)) {
        discard(path);
        return false;
    }
    *budget -= draft.size;
    find_all_steps(analysis, root);
    MAP_PUT(&outer->fast_paths, root, path);
    find_in_children(analysis, root, budget);
    return true;
}

/* Its divisor may have been loaded too late for a fast path further up. */
static bool divides_vectors(const struct analysis *analysis, const struct node *node)
{
    FOR_BLOCK (instruction, node->block)
        if (is_division(instruction) && shape_of(analysis, instruction).level == LEVEL_LANE &&
            shape_of(analysis, LLVMGetOperand(instruction, 0)).offsets)
            return true;
    return false;
}

static bool find_fast_paths(struct analysis *analysis, const struct node *node, bool may_start,
                            unsigned *budget)
{
    may_start = may_start || node_is_header(node) || divides_vectors(analysis, node);
    if (may_start && !analysis->courses[node->index].barrier_below &&
        start_fast_path(analysis, node, budget))
        return true;
    return find_in_children(analysis, node, budget);
}

void plan_fast_paths(const struct unit *unit)
{
    const struct plan *plan = unit->plan;
    struct analysis *analysis = map_get(&plan->analyses, unit->kernel);
    if ((plan->options->checks & ~CHECK_MEMORY) || plan->options->debug)
        return;
    unsigned budget = MOST_COPIED;
    find_all_steps(analysis, analysis->flow.nodes[0]);
    if (find_fast_paths(analysis, analysis->flow.nodes[0], true, &budget) || plan->options->checks)
        return;
    map_free(&analysis->steps);
    analysis->steps = (struct map){0};
}
