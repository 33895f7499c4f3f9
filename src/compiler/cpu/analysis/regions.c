/* Chooses the subtrees whose lanes run one after another, as plain scalar code. Some always do,
 * since vectors would lose even with every lane active. Others have both forms, and the number of
 * active lanes decides at run time: a loop leaves its vectors when too few lanes remain in it. */
#include "compiler/cpu/analysis/regions.h"

#include "compiler/cpu/analysis/cost.h"
#include "compiler/cpu/analysis/fast_paths.h"
#include "compiler/cpu/analysis/lockstep.h"
#include "compiler/cpu/analysis/walks.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/waits.h"

#include <math.h>

static const double uneven_rounds = 1.5; /* the last lane's rounds in a loop, over the average */
static const double busy_arm = 0.85;     /* how often some lane takes an arm of an erratic branch */
static const double handover_cycles = 4; /* for a lane, into scalar code and out again */
static const double caution = 0.6;       /* scalar code must be this much of the time, or less */

enum {
    LEAST_WORK = 40,    /* cycles; a second form gains little for shorter code */
    LONG_LOOP = 1500,   /* instructions; so long a loop of uneven rounds keeps few lanes together */
    LONG_LOOP_GAIN = 4, /* unless vectors are judged so many times as fast */
    LEAST_LEAN = 30,    /* instructions; fewer are no shorter as scalar code, with the handover */
    WALK_GAIN = 5,      /* from vectors across the rounds of a scalar loop */
    COPIES = 2,         /* the second forms add up to at most so many times their function */
};

/* Of a subtree. */
struct estimate {
    const struct analysis *likely; /* of the innermost fast path that holds its root */
    struct cost cost;              /* with the cheaper form of each subtree below */
    bool is_bound;                 /* something in it needs the lanes together */
    bool waits;   /* a loop in it may be waiting, though perhaps only on a counter */
    bool updates; /* it has an atomic */
    bool watches; /* it could see that another lane has not yet run */
};

struct chooser {
    struct plan *plan;
    const struct analysis *analysis;
    struct estimate *estimates; /* by node index */
    struct map *functions;      /* function -> the estimate of its whole body */
    double budget;
};

static const struct estimate *estimate_function(struct plan *plan, struct map *functions,
                                                LLVMValueRef function);

static enum level guard_of(const struct chooser *chooser, const struct node *node)
{
    return chooser->estimates[node->index].likely->courses[node->index].guard;
}

static bool is_uneven_loop(const struct chooser *chooser, const struct node *node)
{
    return node_is_header(node) && guard_of(chooser, node) == LEVEL_LANE;
}

static bool is_arm(const struct chooser *chooser, const struct node *node)
{
    return !node_is_header(node) && guard_of(chooser, node) != LEVEL_NONE;
}

static bool is_erratic_arm(const struct chooser *chooser, const struct node *node)
{
    if (!is_arm(chooser, node) || node->parent->successors.count < 2)
        return false;
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(node->parent->block);
    return is_erratic(chooser->estimates[node->parent->index].likely, LLVMGetCondition(branch));
}

static bool may_start_region(const struct chooser *chooser, const struct node *node)
{
    return !chooser->estimates[node->index].is_bound &&
           (!node->parent || node_is_header(node) || is_arm(chooser, node));
}

static double time_in_turns(const struct chooser *chooser, const struct node *node)
{
    double handover = node->parent ? handover_cycles : 0;
    return (chooser->estimates[node->index].cost.scalar + handover) * gang_size(chooser->plan);
}

static bool vectors_lose(const struct chooser *chooser, const struct node *node)
{
    return time_in_turns(chooser, node) < chooser->estimates[node->index].cost.vector;
}

static void add_estimate(struct estimate *sum, struct estimate part, double scalar_weight,
                         double vector_weight)
{
    add_cost(&sum->cost, part.cost, scalar_weight, vector_weight);
    sum->is_bound |= part.is_bound;
    sum->waits |= part.waits;
    sum->updates |= part.updates;
    sum->watches |= part.watches;
}

static void add_own_code(const struct chooser *chooser, const struct node *node,
                         struct estimate *sum)
{
    const struct course *course = &chooser->analysis->courses[node->index];
    sum->is_bound = course->barrier;
    sum->waits = course->waits;
    FOR_BLOCK (instruction, node->block) {
        add_cost(&sum->cost, instruction_cost(chooser->estimates[node->index].likely, instruction),
                 1, 1);
        sum->is_bound |= observes_wave(instruction) && !is_relaxed_store(instruction);
        sum->updates |= LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction);
        sum->watches |= may_watch_others(instruction);
        LLVMValueRef callee = callee_of(instruction);
        if (!callee || LLVMIsDeclaration(callee))
            continue;
        const struct estimate *body = estimate_function(chooser->plan, chooser->functions, callee);
        add_estimate(sum, *body, 1, 1);
    }
}

/* A thread takes one of the arms, and is taken to favour the longer ones: the short ones tend to
 * handle errors and edges. */
static void add_children(const struct chooser *chooser, const struct node *node,
                         struct estimate *sum)
{
    struct node *const *nodes = chooser->analysis->flow.nodes;
    double arms = 1;
    for (unsigned i = node->index + 1; i < node->end; i = nodes[i]->end)
        arms += is_arm(chooser, nodes[i]) ? chooser->estimates[i].cost.scalar : 0;
    for (unsigned i = node->index + 1; i < node->end; i = nodes[i]->end) {
        struct estimate child = chooser->estimates[i];
        if (may_start_region(chooser, nodes[i]) && vectors_lose(chooser, nodes[i]))
            child.cost.vector = child.cost.in_turns = time_in_turns(chooser, nodes[i]);
        double share = is_arm(chooser, nodes[i]) ? child.cost.scalar / arms : 1;
        add_estimate(sum, child, share,
                     is_erratic_arm(chooser, nodes[i]) ? fmax(share, busy_arm) : share);
    }
}

static void estimate_nodes(struct chooser *chooser)
{
    const struct flow *flow = &chooser->analysis->flow;
    const struct analysis **likely = likely_analyses(chooser->analysis);
    for (unsigned i = 0; i < flow->count; i++)
        chooser->estimates[i].likely = likely[i];
    for (unsigned i = flow->count; i-- > 0;) {
        const struct node *node = flow->nodes[i];
        struct estimate once = {0};
        add_own_code(chooser, node, &once);
        add_children(chooser, node, &once);
        double rounds = node_is_header(node) ? USUAL_ROUNDS : 1;
        once.is_bound |= once.waits && once.watches;
        if (is_walk(chooser->analysis, node))
            once.cost.scalar /= WALK_GAIN;
        add_estimate(&chooser->estimates[i], once, rounds,
                     is_uneven_loop(chooser, node) ? rounds * uneven_rounds : rounds);
    }
}

/* A recursive call counts as what is known of its function so far, which is nothing. */
static const struct estimate *estimate_function(struct plan *plan, struct map *functions,
                                                LLVMValueRef function)
{
    struct estimate *estimates = map_get(functions, function);
    if (estimates)
        return estimates;
    const struct analysis *analysis = map_get(&plan->analyses, function);
    estimates = ALLOCATE(struct estimate, analysis->flow.count);
    estimates[0].is_bound = analysis->courses[0].barrier_below;
    MAP_PUT(functions, function, estimates);
    estimate_nodes(&(struct chooser){plan, analysis, estimates, functions, 0});
    return estimates;
}

/* Whether scalar code can pass on all that leaves the subtree. It has no first lane of a part. */
static bool has_plain_exits(const struct analysis *analysis, const struct node *root)
{
    for (unsigned i = root->index; i < root->end; i++) {
        const struct node *node = analysis->flow.nodes[i];
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(node->block);
        if (LLVMIsAReturnInst(terminator) && LLVMGetNumOperands(terminator))
            return false;
        for (size_t s = 0; s < node->successors.count; s++) {
            const struct node *next = node->successors.items[s];
            if (subtree_holds(root, next))
                continue;
            FOR_PHIS (phi, next->block)
                if (shape_of(analysis, phi).level == LEVEL_PART)
                    return false;
        }
    }
    return true;
}

const struct region *region_at(const struct analysis *analysis, const struct node *node)
{
    const struct region *region = map_get(&analysis->plan->regions, node);
    bool has_own_shapes = analysis->outer != NULL;
    return region && (!has_own_shapes || has_plain_exits(analysis, node)) ? region : NULL;
}

static bool is_long_loop(const struct chooser *chooser, const struct node *node)
{
    struct cost cost = chooser->estimates[node->index].cost;
    return is_uneven_loop(chooser, node) && cost.size > LONG_LOOP &&
           time_in_turns(chooser, node) < LONG_LOOP_GAIN * cost.vector;
}

/* With at most this many active lanes, scalar code is faster. */
static unsigned break_even(const struct chooser *chooser, const struct node *node)
{
    struct cost cost = chooser->estimates[node->index].cost;
    double vector = cost.vector - cost.in_turns;
    vector /= is_uneven_loop(chooser, node) ? uneven_rounds : 1;
    double lanes = caution * vector / (cost.scalar + handover_cycles);
    return (unsigned)fmin(lanes, gang_size(chooser->plan) - 1);
}

static const char *why_vectors_lose(const struct chooser *chooser, const struct node *node)
{
    struct cost cost = chooser->estimates[node->index].cost;
    for (unsigned i = node->index; i < node->end; i++)
        if (is_walk(chooser->analysis, chooser->analysis->flow.nodes[i]))
            return "each thread walks along memory, so the vectors hold a loop's rounds";
    return 2 * cost.scattered > cost.vector ? "vectors would mostly gather and scatter"
                                            : "the lanes go different ways";
}

/* Its `most_lanes` is 0 if vectors are to stay. */
static struct region wanted_region(const struct chooser *chooser, const struct node *node)
{
    const struct cpu_options *options = chooser->plan->options;
    struct cost cost = chooser->estimates[node->index].cost;
    unsigned all = gang_size(chooser->plan);
    if (!may_start_region(chooser, node))
        return (struct region){0};
    if (is_forced(options, STRATEGY_SCALAR) ||
        (is_forced(options, STRATEGY_SCALAR_REGIONS) && node->parent))
        return (struct region){all, "it was asked for"};
    if (is_forced(options, STRATEGY_FEW_LANES))
        return (struct region){guard_of(chooser, node) == LEVEL_LANE ? all / 2 : 0,
                               "it was asked for"};
    if (is_long_loop(chooser, node))
        return (struct region){all, "a long loop that lanes leave at different times"};
    if (vectors_lose(chooser, node))
        return (struct region){all, why_vectors_lose(chooser, node)};
    unsigned lanes = break_even(chooser, node);
    bool thins_out = is_uneven_loop(chooser, node) || is_erratic_arm(chooser, node);
    /* One lane's arithmetic takes about as long in a vector, but its gathers take far longer. */
    unsigned least = cost.scattered > 0 ? 1 : 2;
    if (!thins_out || lanes < least || cost.scalar < LEAST_WORK)
        return (struct region){0};
    return (struct region){lanes, "vectors would be mostly idle"};
}

static bool lanes_may_part(struct chooser *chooser, const struct node *node)
{
    if (!has_plain_exits(chooser->analysis, node))
        return false;
    struct meeting meeting = lanes_meet_in(chooser->analysis, node);
    meeting.is_unseen |= chooser->estimates[node->index].waits;
    if (meeting.is_seen || (meeting.is_unseen && !is_long_loop(chooser, node)))
        return false;
    chooser->plan->regions_need_apart |= meeting.if_arguments_overlap;
    chooser->plan->trusts_lanes |= meeting.is_unseen;
    return true;
}

static void choose_regions(struct chooser *chooser)
{
    const struct flow *flow = &chooser->analysis->flow;
    for (unsigned i = 0; i < flow->count;) {
        const struct node *node = flow->nodes[i];
        struct region region = wanted_region(chooser, node);
        bool has_vectors = region.most_lanes < gang_size(chooser->plan);
        double copied = has_vectors ? chooser->estimates[i].cost.size : 0;
        if (!region.most_lanes || copied > chooser->budget || !lanes_may_part(chooser, node)) {
            i++;
            continue;
        }
        struct region *chosen = ALLOCATE(struct region, 1);
        *chosen = region;
        MAP_PUT(&chooser->plan->regions, node, chosen);
        chooser->budget -= copied;
        i = has_vectors ? i + 1 : node->end;
    }
}

/* Scalar code is a fraction of the size. These regions ask nothing of a launch, since the good code
 * may take over at any block, and they hold no atomic, whose order could show in a sum. */
static void add_lean_regions(const struct chooser *chooser)
{
    const struct flow *flow = &chooser->analysis->flow;
    for (unsigned i = 0; i < flow->count;) {
        const struct node *node = flow->nodes[i];
        const struct estimate *estimate = &chooser->estimates[i];
        bool may_part = may_start_region(chooser, node) && !estimate->waits && !estimate->updates &&
                        estimate->cost.size >= LEAST_LEAN &&
                        has_plain_exits(chooser->analysis, node);
        struct meeting meeting =
            may_part ? lanes_meet_in(chooser->analysis, node) : (struct meeting){0};
        if (!may_part || meeting.is_seen || meeting.is_unseen || meeting.if_arguments_overlap) {
            i++;
            continue;
        }
        struct region *chosen = ALLOCATE(struct region, 1);
        *chosen = (struct region){gang_size(chooser->plan), "lean code is short"};
        MAP_PUT(&chooser->plan->regions, node, chosen);
        i = node->end;
    }
}

void plan_regions(const struct unit *unit)
{
    struct plan *plan = unit->plan;
    const struct cpu_options *options = plan->options;
    if (options->checks || options->debug || is_forced(options, STRATEGY_VECTORS))
        return;
    struct map functions = {0};
    FOR_FUNCTIONS (function, unit->module) {
        if (LLVMIsDeclaration(function))
            continue;
        estimate_function(plan, &functions, function);
        struct chooser chooser = {plan, map_get(&plan->analyses, function),
                                  map_get(&functions, function), &functions,
                                  COPIES * instruction_count(function)};
        choose_regions(&chooser);
        if (options->lean)
            add_lean_regions(&chooser);
    }
    map_free(&functions);
}
