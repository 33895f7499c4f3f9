/* The control flow of a paired function.
 *
 * The top of the flow tree is *joint*: the whole warp goes through it together, and each thread
 * knows which of its lanes are active. Where the lanes agree on a branch it stays a branch. Where
 * they may not, each notes where it is going, and the warp visits every node that some lane comes
 * to, in the tree's order. A subtree that does nothing with the wave, and that lanes may enter or
 * leave apart, is not joint: each thread runs a plain copy of it for one lane, then for the other.
 *
 * Phis, and those notes, pass through variables until the function is complete. */
#include "compiler/nvptx/pairs.h"

#include "base/invariant.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

struct stop {
    bool needs_wave; /* somewhere in its subtree */
    bool is_joint;
    LLVMBasicBlockRef start; /* of its latest copy */
    struct pair comes;       /* variables, if lanes may come here while others do not */
};

struct router {
    struct pairer *pairer;
    struct unit *unit;
    struct stop *stops;           /* indexed as the nodes */
    struct map variables[HALVES]; /* of each phi */
    struct pair result;           /* variables, unless the function has none */
};

/* The lanes that have entered `root`, for as long as they stay together. */
struct company {
    const struct node *root;
    struct pair active;
    LLVMBasicBlockRef done; /* where the warp goes on when they have left */
};

static bool shrinks(const struct router *router, const struct node *node)
{
    return node_is_header(node) && !router->pairer->agreement[node->index].leaves;
}

static bool keeps_company(const struct router *router, const struct node *node)
{
    return router->pairer->agreement[node->index].arrives && !shrinks(router, node);
}

/* Threads with no active lane need a joint loop's counters too. */
static bool leads_back(const struct node *node)
{
    const struct node *header = node->parent->loop;
    for (size_t i = 0; header && i < header->predecessors.count; i++)
        if (subtree_holds(node, header->predecessors.items[i]))
            return true;
    return false;
}

static void choose_joint_nodes(struct router *router)
{
    const struct flow *flow = &router->pairer->flow;
    for (unsigned i = flow->count; i-- > 1;) {
        const struct node *node = flow->nodes[i];
        FOR_BLOCK (instruction, node->block)
            router->stops[i].needs_wave |=
                is_wave_operation(router->pairer->versions, instruction) || may_poll(instruction);
        router->stops[node->parent->index].needs_wave |= router->stops[i].needs_wave;
    }
    router->stops[0].is_joint = true;
    for (unsigned i = 1; i < flow->count; i++) {
        const struct node *node = flow->nodes[i];
        router->stops[i].is_joint =
            router->stops[node->parent->index].is_joint &&
            (router->stops[i].needs_wave || keeps_company(router, node) || leads_back(node));
    }
}

static struct pair build_variables(struct unit *unit, LLVMTypeRef type)
{
    struct pair variables;
    for (int half = 0; half < HALVES; half++)
        variables.of[half] = LLVMBuildAlloca(unit->builder, type, "");
    return variables;
}

static bool is_common(const struct router *router, const struct node *node, LLVMValueRef phi)
{
    return router->stops[node->index].is_joint && !lanes_differ(router->pairer, phi);
}

static void add_variables(struct router *router, const struct node *node)
{
    struct stop *stop = &router->stops[node->index];
    bool is_awaited = stop->is_joint ? !keeps_company(router, node)
                                     : !router->pairer->agreement[node->index].arrives;
    if (router->stops[node->parent->index].is_joint && is_awaited)
        stop->comes = build_variables(router->unit, int_type(router->unit, 1));
    FOR_PHIS (phi, node->block) {
        struct pair variables = build_variables(router->unit, LLVMTypeOf(phi));
        MAP_PUT(&router->variables[LOWER], phi, variables.of[LOWER]);
        MAP_PUT(&router->variables[UPPER], phi,
                variables.of[is_common(router, node, phi) ? LOWER : UPPER]);
    }
}

static LLVMValueRef build_read(struct unit *unit, LLVMValueRef variable)
{
    return LLVMBuildLoad2(unit->builder, LLVMGetAllocatedType(variable), variable, "");
}

static struct pair build_pair_read(struct unit *unit, struct pair variables)
{
    struct pair values = {0};
    for (int half = 0; half < HALVES && variables.of[half]; half++)
        values.of[half] = build_read(unit, variables.of[half]);
    return values;
}

static void build_write(struct unit *unit, LLVMValueRef variable, LLVMValueRef value,
                        LLVMValueRef active)
{
    LLVMBuildStore(unit->builder, build_if_active(unit, active, value, build_read(unit, variable)),
                   variable);
}

/* No lane has come to `node` yet. This also keeps old values from looking alive round a loop. */
static void await_lanes(struct router *router, const struct node *node)
{
    LLVMBuilderRef builder = router->unit->builder;
    for (int half = 0; half < HALVES; half++) {
        LLVMValueRef comes = router->stops[node->index].comes.of[half];
        if (comes)
            LLVMBuildStore(builder, const_int(router->unit, 1, 0), comes);
        FOR_PHIS (phi, node->block)
            LLVMBuildStore(builder, LLVMGetUndef(LLVMTypeOf(phi)),
                           map_get(&router->variables[half], phi));
    }
}

/* Notes that the lanes `going` take an edge. With `others_wait`, more may be there already. */
static void hand_over(struct router *router, const struct node *from, const struct node *to,
                      struct pair going, bool others_wait)
{
    struct unit *unit = router->unit;
    LLVMValueRef yes = const_int(unit, 1, 1);
    for (int half = 0; half < HALVES; half++) {
        if (!going.of[half])
            continue;
        LLVMValueRef comes = router->stops[to->index].comes.of[half];
        if (comes)
            build_write(unit, comes, yes, going.of[half]);
        FOR_PHIS (phi, to->block) {
            ASSERT(!is_common(router, to, phi) || !runs_alone(going));
            build_write(unit, map_get(&router->variables[half], phi),
                        lane_value(router->pairer, incoming_value(phi, from->block), half),
                        others_wait && !is_common(router, to, phi) ? going.of[half] : yes);
        }
    }
}

/* The whole company takes the edge. */
static void follow_edge(struct router *router, const struct node *from, const struct node *to,
                        const struct company *company)
{
    bool is_inside = subtree_holds(company->root, to);
    hand_over(router, from, to, company->active, !is_inside);
    bool needs_vote = to == company->root && !runs_alone(company->active);
    LLVMBuildBr(router->unit->builder,
                is_inside && !needs_vote ? router->stops[to->index].start : company->done);
}

static void copy_agreed_branch(struct router *router, const struct node *node,
                               LLVMValueRef condition, const struct company *company)
{
    struct unit *unit = router->unit;
    LLVMBasicBlockRef edges[] = {build_block(unit, "then"), build_block(unit, "else")};
    condition = lane_value(router->pairer, condition, company->active.of[LOWER] ? LOWER : UPPER);
    LLVMBuildCondBr(unit->builder, condition, edges[0], edges[1]);
    for (size_t i = 0; i < COUNT_OF(edges); i++) {
        LLVMPositionBuilderAtEnd(unit->builder, edges[i]);
        follow_edge(router, node, node->successors.items[i], company);
    }
}

/* Leaves the builder's block open. */
static void copy_parting_branch(struct router *router, const struct node *node,
                                LLVMValueRef condition, struct pair active)
{
    struct unit *unit = router->unit;
    for (size_t i = 0; i < node->successors.count; i++) {
        struct pair going = pair_value(router->pairer, condition);
        for (int half = 0; half < HALVES; half++) {
            LLVMValueRef takes = going.of[half];
            takes = i == 0 ? takes : LLVMBuildNot(unit->builder, takes, "");
            going.of[half] = build_if_active(unit, active.of[half], takes, const_int(unit, 1, 0));
        }
        hand_over(router, node, node->successors.items[i], going, true);
    }
}

static void copy_return(struct router *router, LLVMValueRef end, const struct company *company)
{
    for (int half = 0; half < HALVES && router->result.of[half]; half++)
        if (company->active.of[half])
            build_write(router->unit, router->result.of[half],
                        lane_value(router->pairer, LLVMGetOperand(end, 0), half),
                        company->active.of[half]);
    LLVMBuildBr(router->unit->builder, company->done);
}

static void copy_end(struct router *router, const struct node *node, const struct company *company)
{
    LLVMValueRef end = LLVMGetBasicBlockTerminator(node->block);
    if (LLVMIsAReturnInst(end)) {
        copy_return(router, end, company);
    } else if (LLVMIsAUnreachableInst(end)) {
        /* Threads with no active lane wait here for the others' trap. */
        if (!runs_alone(company->active))
            build_warp_sync(router->unit, all_lanes(router->unit));
        LLVMBuildUnreachable(router->unit->builder);
    } else if (!LLVMIsConditional(end)) {
        follow_edge(router, node, node->successors.items[0], company);
    } else if (runs_alone(company->active) || !lanes_differ(router->pairer, end)) {
        copy_agreed_branch(router, node, LLVMGetCondition(end), company);
    } else {
        copy_parting_branch(router, node, LLVMGetCondition(end), company->active);
    }
}

static void copy_node(struct router *router, const struct node *node, const struct company *company)
{
    FOR_PHIS (phi, node->block)
        for (int half = 0; half < HALVES; half++)
            if (company->active.of[half])
                MAP_PUT(&router->pairer->copies[half], phi,
                        build_read(router->unit, map_get(&router->variables[half], phi)));
    pair_block(router->pairer, node->block, company->active);
    copy_end(router, node, company);
}

/* Moves the builder to `block`, and lets its present one fall into that if it is still open. */
static void go_on_at(struct unit *unit, LLVMBasicBlockRef block)
{
    if (!LLVMGetBasicBlockTerminator(LLVMGetInsertBlock(unit->builder)))
        LLVMBuildBr(unit->builder, block);
    LLVMMoveBasicBlockAfter(block, LLVMGetInsertBlock(unit->builder));
    LLVMPositionBuilderAtEnd(unit->builder, block);
}

static void copy_for_lane(struct router *router, const struct node *root, int half,
                          LLVMValueRef comes)
{
    struct unit *unit = router->unit;
    struct company alone = {root, .done = build_block(unit, "done")};
    alone.active.of[half] = const_int(unit, 1, 1);
    for (unsigned i = root->index; i < root->end; i++)
        router->stops[i].start = build_block(unit, half == LOWER ? "lower" : "upper");
    LLVMBuildCondBr(unit->builder, comes, router->stops[root->index].start, alone.done);
    for (unsigned i = root->index; i < root->end; i++) {
        go_on_at(unit, router->stops[i].start);
        copy_node(router, router->pairer->flow.nodes[i], &alone);
    }
    go_on_at(unit, alone.done);
}

static void visit(struct router *router, const struct node *node, const struct company *company);

static void enter(struct router *router, const struct node *node, const struct company *company)
{
    struct node *const *nodes = router->pairer->flow.nodes;
    for (unsigned i = node->index + 1; i < node->end; i = nodes[i]->end) {
        router->stops[i].start = build_block(router->unit, "joint");
        await_lanes(router, nodes[i]);
    }
    copy_node(router, node, company);
    for (unsigned i = node->index + 1; i < node->end; i = nodes[i]->end)
        visit(router, nodes[i], company);
}

/* Whether the warp may as well pass through when no lane comes. */
static bool is_cheaper_than_vote(const struct node *node)
{
    if (node->successors.count != 1 || node->end != node->index + 1 || node_is_header(node))
        return false;
    FOR_BLOCK (instruction, node->block)
        if (!LLVMIsAPHINode(instruction) && !is_harmless(instruction))
            return false;
    return true;
}

/* A loop that lanes leave at different times forms a new company each time round. */
static void enter_apart(struct router *router, const struct node *node, struct pair active)
{
    struct unit *unit = router->unit;
    const struct stop *stop = &router->stops[node->index];
    LLVMBasicBlockRef after = build_block(unit, "after");
    struct company company = {node, active, node_is_header(node) ? stop->start : after};
    for (int half = 0; half < HALVES; half++)
        LLVMBuildStore(unit->builder, const_int(unit, 1, 0), stop->comes.of[half]);
    if (!is_cheaper_than_vote(node)) {
        LLVMValueRef either = LLVMBuildOr(unit->builder, active.of[LOWER], active.of[UPPER], "");
        LLVMValueRef coming = build_vote(unit, all_lanes(unit), either);
        LLVMBasicBlockRef some = build_block(unit, "some");
        LLVMBuildCondBr(unit->builder, LLVMBuildIsNotNull(unit->builder, coming, ""), some, after);
        go_on_at(unit, some);
    }
    enter(router, node, &company);
    if (!LLVMGetBasicBlockTerminator(LLVMGetInsertBlock(unit->builder)))
        LLVMBuildBr(unit->builder, company.done);
    go_on_at(unit, after);
}

static void visit(struct router *router, const struct node *node, const struct company *company)
{
    const struct stop *stop = &router->stops[node->index];
    go_on_at(router->unit, stop->start);
    struct pair active =
        stop->comes.of[LOWER] ? build_pair_read(router->unit, stop->comes) : company->active;
    if (!stop->is_joint) {
        for (int half = 0; half < HALVES; half++)
            copy_for_lane(router, node, half, active.of[half]);
    } else if (keeps_company(router, node)) {
        enter(router, node, company);
    } else {
        enter_apart(router, node, active);
    }
}

struct pair pair_body(struct pairer *pairer, struct pair active)
{
    struct unit *unit = pairer->unit;
    const struct node *root = pairer->flow.nodes[0];
    struct router router = {pairer, unit, .stops = ALLOCATE(struct stop, pairer->flow.count)};
    choose_joint_nodes(&router);
    pair_variables(pairer);
    for (unsigned i = 1; i < pairer->flow.count; i++)
        add_variables(&router, pairer->flow.nodes[i]);
    LLVMValueRef original = LLVMGetBasicBlockParent(root->block);
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(original));
    if (!is_void(result))
        router.result = build_variables(unit, result);

    struct company company = {root, active, build_block(unit, "end")};
    enter(&router, root, &company);
    go_on_at(unit, company.done);
    for (int half = 0; half < HALVES; half++)
        map_free(&router.variables[half]);
    free(router.stops);
    return build_pair_read(unit, router.result);
}
