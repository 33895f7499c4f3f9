/* Finds where the lanes that a branch sends different ways meet again, and iterates that with the
 * shapes of values until neither changes.
 *
 * From each branch, a label for each way out moves forwards through the nodes in their order. A
 * node that two labels reach is a join and gets a label of its own. The lanes are together again
 * when only one node is pending; the nodes before that are the branch's region. A loop that ends
 * while lanes are pending both inside and outside it is one that lanes leave at different times. */
#include "compiler/cpu/analysis/plan.h"

#include "base/invariant.h"
#include "compiler/cpu/analysis/analysis.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/inspect.h"

#include <string.h>

struct spread {
    struct analysis *analysis;
    const struct node *branch;
    enum level level;
    const void **labels, **again; /* by node index: on arrival, and on a header's back edge */
    unsigned pending;
    bool barrier; /* the region holds one */
};

static void raise_to(enum level *level, enum level least)
{
    *level = wider(*level, least);
}

static void send(struct spread *spread, const struct node *from, const struct node *to,
                 const void *label)
{
    bool back = to->index <= from->index;
    if (back && !subtree_holds(to, spread->branch))
        return;
    const void **slot = back ? &spread->again[to->index] : &spread->labels[to->index];
    if (!*slot) {
        *slot = label;
        spread->pending++;
    } else if (*slot != label && !back) {
        *slot = to;
        raise_to(&spread->analysis->courses[to->index].join, spread->level);
    }
}

static void leave_loop(struct spread *spread, const struct node *header)
{
    struct analysis *analysis = spread->analysis;
    raise_to(&analysis->courses[header->index].guard, spread->level);
    if (spread->level > LEVEL_BLOCK && analysis->courses[header->index].barrier_below)
        analysis->barriers_diverge = true;
    ASSERT(spread->pending > 1);
    spread->pending--;
    for (unsigned i = header->index; i < header->end; i++) {
        const struct node *node = analysis->flow.nodes[i];
        for (size_t s = 0; s < node->successors.count; s++) {
            const struct node *exit = node->successors.items[s];
            if (subtree_holds(header, exit))
                continue;
            send(spread, node, exit, &spread->again[header->index]);
            raise_to(&analysis->courses[exit->index].join, spread->level);
        }
    }
}

static void visit(struct spread *spread, const struct node *node)
{
    struct course *course = &spread->analysis->courses[node->index];
    if (node->parent->index <= spread->branch->index)
        raise_to(&course->guard, spread->level);
    spread->barrier |= course->barrier;
    /* Lanes that end here never rejoin the others, so they stay pending. */
    if (node->successors.count)
        spread->pending--;
    for (size_t s = 0; s < node->successors.count; s++)
        send(spread, node, node->successors.items[s], spread->labels[node->index]);
}

static bool touches_memory(const struct node *node)
{
    FOR_BLOCK (instruction, node->block)
        if (!is_pure(instruction) && !LLVMIsAPHINode(instruction))
            return true;
    return false;
}

/* Whether the lanes that go the first way meet no barrier, and have nothing left to do once the
 * others come to one. */
static bool is_early_exit(const struct analysis *analysis, const struct node *branch)
{
    const struct node *exit = branch->successors.items[0];
    if (analysis->courses[exit->index].barrier_ahead)
        return false;
    bool *reached = ALLOCATE(bool, analysis->flow.count), passed = false, clean = true;
    reached[exit->index] = true;
    for (unsigned i = branch->index + 1; clean && i < analysis->flow.count; i++) {
        const struct node *node = analysis->flow.nodes[i];
        passed |= analysis->courses[i].barrier;
        clean = !(reached[i] && passed && touches_memory(node));
        for (size_t s = 0; reached[i] && s < node->successors.count; s++)
            reached[node->successors.items[s]->index] = true;
    }
    free(reached);
    return clean;
}

static void spread_branch(struct analysis *analysis, const struct node *branch, enum level level)
{
    unsigned count = analysis->flow.count;
    const void **labels = ALLOCATE(const void *, 2 * (size_t)count);
    struct spread spread = {.analysis = analysis,
                            .branch = branch,
                            .level = level,
                            .labels = labels,
                            .again = labels + count};
    for (size_t s = 0; s < branch->successors.count; s++)
        send(&spread, branch, branch->successors.items[s], &branch->successors.items[s]);
    const struct node *loop = branch->loop;
    for (unsigned i = branch->index + 1; spread.pending > 1; i++) {
        for (; loop && loop->end == i && spread.pending > 1; loop = loop->outer)
            if (spread.again[loop->index])
                leave_loop(&spread, loop);
        if (i == count)
            break;
        if (labels[i] && spread.pending > 1)
            visit(&spread, analysis->flow.nodes[i]);
    }
    free((void *)labels);
    if (spread.barrier && level > LEVEL_BLOCK &&
        (level == LEVEL_GANG || !is_early_exit(analysis, branch)))
        analysis->barriers_diverge = true;
}

static bool update_branch(struct analysis *analysis, const struct node *node)
{
    if (node->successors.count < 2)
        return false;
    LLVMValueRef condition = LLVMGetCondition(LLVMGetBasicBlockTerminator(node->block));
    enum level level = shape_of(analysis, condition).level;
    if (level == LEVEL_PART)
        level = analysis->plan->is_of_tiles ? LEVEL_GANG : LEVEL_LANE;
    if (level <= analysis->courses[node->index].branch)
        return false;
    analysis->courses[node->index].branch = level;
    spread_branch(analysis, node, level);
    return true;
}

static bool update_shape(struct analysis *analysis, LLVMValueRef instruction)
{
    struct shape *shape = map_get(&analysis->shapes, instruction);
    if (!shape) {
        shape = ALLOCATE(struct shape, 1);
        MAP_PUT(&analysis->shapes, instruction, shape);
    }
    struct shape before = *shape;
    *shape = merge_shapes(analysis->plan, before, infer_shape(analysis, instruction));
    ASSERT(shape->level >= before.level);
    return !same_shape(analysis->plan, before, *shape);
}

/* IR that is given to this pass alone may lack the form that the passes before it leave. */
static void require_normal_form(const struct flow *flow)
{
    for (unsigned i = 0; i < flow->count; i++) {
        const struct node *node = flow->nodes[i];
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(node->block);
        if (node->successors.count && !LLVMIsABranchInst(terminator))
            fail_at(terminator, "internal: a block ends in something else than a branch");
        for (size_t s = 0; s < node->successors.count; s++) {
            const struct node *next = node->successors.items[s];
            if (next->index <= i && !(node_is_header(next) && subtree_holds(next, node)))
                fail_at(terminator, "internal: a loop has more than one way in");
        }
    }
}

static bool is_well_formed(struct shape shape)
{
    if (shape.offsets)
        return shape.level == LEVEL_PART && shape.offsets[0] == 0;
    return shape.level != LEVEL_NONE;
}

/* A fast path takes the others as they are. */
static bool is_open(const struct analysis *analysis, LLVMValueRef instruction)
{
    if (!analysis->outer)
        return !is_void(LLVMTypeOf(instruction));
    return map_get(&analysis->shapes, instruction) && !map_get(&analysis->hoisted, instruction);
}

static void settle(struct analysis *analysis, const struct node *root)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (unsigned i = root->index; i < root->end; i++) {
            const struct node *node = analysis->flow.nodes[i];
            FOR_BLOCK (instruction, node->block)
                if (is_open(analysis, instruction))
                    changed |= update_shape(analysis, instruction);
            changed |= update_branch(analysis, node);
        }
    }
}

/* Its branches part no more lanes than before, so they raise nothing outside it. */
void analyse_subtree(struct analysis *analysis, const struct node *root)
{
    analysis->courses = ALLOCATE(struct course, analysis->flow.count);
    memcpy(analysis->courses, analysis->outer->courses,
           analysis->flow.count * sizeof(struct course));
    for (unsigned i = root->index; i < root->end; i++) {
        analysis->courses[i].branch = LEVEL_NONE;
        if (i > root->index)
            analysis->courses[i].join = analysis->courses[i].guard = LEVEL_NONE;
    }
    settle(analysis, root);
}

static struct analysis *analyse_function(const struct plan *plan, LLVMValueRef function)
{
    struct analysis *analysis = ALLOCATE(struct analysis, 1);
    *analysis = (struct analysis){.plan = plan, .function = function};
    flow_build(&analysis->flow, function);
    require_normal_form(&analysis->flow);
    analysis->courses = find_barriers(&analysis->flow);
    settle(analysis, analysis->flow.nodes[0]);
    for (struct map_entry *entry = NULL;
         DEBUG_BUILD && (entry = map_next(&analysis->shapes, entry));)
        ASSERT(is_well_formed(*(const struct shape *)entry->value));
    return analysis;
}

const struct analysis *analyse_tiles(const struct unit *unit, LLVMValueRef function, unsigned lanes)
{
    struct plan *plan = ALLOCATE(struct plan, 1);
    *plan = (struct plan){.unit = unit,
                          .options = options_of(unit),
                          .target = &options_of(unit)->target,
                          .layout = unit->layout,
                          .is_of_tiles = true,
                          .lanes = lanes};
    return analyse_function(plan, function);
}

const struct analysis *one_thread_analysis(const struct analysis *analysis)
{
    struct analysis *view = ALLOCATE(struct analysis, 1);
    *view = *analysis;
    view->is_one_thread = true;
    return view;
}

void plan_shapes(const struct unit *unit)
{
    struct plan *plan = unit->plan;
    FOR_FUNCTIONS (function, unit->module)
        if (!LLVMIsDeclaration(function))
            MAP_PUT(&plan->analyses, function, analyse_function(plan, function));
}
