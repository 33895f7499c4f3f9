/* An AMD wave runs each block once, with all the lanes that reach it. NVIDIA's lanes run apart and
 * meet only at instructions that name them. This pass works out those names.
 *
 * A subtree of the flow tree runs under a mask of lanes. Where only some of them may enter a child,
 * all of them first pass through a station: a block that votes on where each is going, and sends it
 * on. A loop that lanes may leave at different times has a station on its back edge. Subtrees that
 * do nothing with the wave keep their branches, and so do whole kernels.
 *
 * A barrier counts waves on AMD and threads on NVIDIA. So lanes that would sit one out escort the
 * others: they go through the subtree's stations, round its loops and into its barriers, and run
 * none of its blocks. Only lanes with nothing left to do but return need not. The same goes for
 * readlane, which reads the registers of inactive lanes, and for calls that lead to either.
 *
 * CUDA source names its own lanes, and promises no lockstep. There this pass serves only the
 * primitives that stand for instructions of a whole warp, such as its matrix products. */
#include "compiler/nvptx/passes.h"

#include "compiler/ir/build.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/inspect.h"

struct edge {
    LLVMValueRef branch;
    unsigned successor;
    const struct node *target;
};
typedef ARRAY(struct edge) edge_list;

enum { NEEDS_LANES = 1, NEEDS_WARP = 2 };

/* The functions that do something with the active lanes, and those that need the others too. */
struct needy {
    bool is_cuda;
    struct map lanes, warp;
};

struct lockstep {
    struct unit *unit;
    const struct needy *needy;
    struct flow flow;
    struct agreement *agreement;
    unsigned char *needs; /* of each subtree */
    bool may_retire;      /* lanes may end before the others */
};

static bool needs_warp(const struct needy *needy, LLVMValueRef instruction)
{
    if (needy->is_cuda)
        return false;
    return is_barrier(instruction) || calls_primitive(instruction, PRIMITIVE_READ_LANE) ||
           map_get(&needy->warp, callee_of(instruction));
}

static bool needs_lanes(const struct needy *needy, LLVMValueRef instruction)
{
    return counts_on_lockstep(instruction) || map_get(&needy->lanes, callee_of(instruction)) ||
           (!needy->is_cuda && (orders_lanes(instruction) || is_barrier(instruction)));
}

static void pass_lanes(LLVMValueRef call, LLVMValueRef lanes)
{
    LLVMSetOperand(call, LLVMGetNumArgOperands(call) - 1, lanes);
}

static bool may_touch_memory(LLVMValueRef instruction)
{
    LLVMValueRef address = address_of(instruction);
    return address ? !LLVMIsAAllocaInst(address) : LLVMIsACallInst(instruction) != NULL;
}

/* Puts a warp sync on each side of an access or fence that orders lanes, but never two in a row. */
static void keep_in_step(struct unit *unit, LLVMValueRef instruction, LLVMValueRef lanes,
                         bool in_step)
{
    if (!in_step)
        build_warp_sync(unit, lanes);
    build_before(unit, LLVMGetNextInstruction(instruction));
    if (!LLVMIsAFenceInst(instruction) || !is_block_scoped(instruction))
        build_warp_sync(unit, lanes);
}

static void name_lanes(struct lockstep *pass, LLVMBasicBlockRef block, LLVMValueRef lanes)
{
    struct unit *unit = pass->unit;
    bool in_step =
        false; /* nothing has touched memory since the lanes last waited for each other */
    for (LLVMValueRef i = LLVMGetFirstInstruction(block), next; i; i = next) {
        next = LLVMGetNextInstruction(i);
        bool wave_barrier = calls_primitive(i, PRIMITIVE_WAVE_BARRIER);
        bool orders = !unit->is_cuda && orders_lanes(i);
        bool waits = wave_barrier || is_barrier(i) || orders;
        bool in_step_after = waits || (in_step && !may_touch_memory(i));
        build_before(unit, i);
        if (orders)
            keep_in_step(unit, i, lanes, in_step);
        else if (wave_barrier && in_step)
            LLVMInstructionEraseFromParent(i);
        else if (counts_on_lockstep(i))
            lower_primitive(unit, i, lanes);
        else if (map_get(&pass->needy->lanes, callee_of(i)))
            pass_lanes(i, lanes);
        in_step = in_step_after;
    }
}

static LLVMValueRef number_of(const struct lockstep *pass, const struct node *node)
{
    return const_int(pass->unit, 32, node->index);
}

static LLVMBasicBlockRef add_block(struct lockstep *pass, const char *name)
{
    LLVMValueRef function = LLVMGetBasicBlockParent(pass->flow.nodes[0]->block);
    return LLVMAppendBasicBlockInContext(pass->unit->context, function, name);
}

/* Adds the edges from `node` to blocks outside `within`; NULL keeps them all. */
static void add_edges(const struct node *node, const struct node *within, edge_list *edges)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(node->block);
    for (unsigned i = 0; i < node->successors.count; i++)
        if (!within || !subtree_holds(within, node->successors.items[i]))
            PUSH(edges, (struct edge){branch, i, node->successors.items[i]});
}

/* Removes the edges to `target`, which stay as they are from now on, and returns them. */
static edge_list take_edges(edge_list *edges, const struct node *target)
{
    edge_list taken = {0};
    for (size_t i = edges->count; i-- > 0;) {
        if (edges->items[i].target == target) {
            PUSH(&taken, edges->items[i]);
            array_swap_remove(edges, i);
        }
    }
    return taken;
}

static void drop_edges(edge_list *edges, const struct node *target)
{
    edge_list taken = take_edges(edges, target);
    array_free(&taken);
}

/* Leads `edges` into a new block, and moves the builder there. Returns each lane's target. */
static LLVMValueRef gather(struct lockstep *pass, const edge_list *edges)
{
    LLVMBuilderRef builder = pass->unit->builder;
    LLVMBasicBlockRef station = add_block(pass, "station");
    LLVMPositionBuilderAtEnd(builder, station);
    LLVMValueRef target = LLVMBuildPhi(builder, int_type(pass->unit, 32), "target");
    for (size_t i = 0; i < edges->count; i++) {
        LLVMBasicBlockRef via = add_block(pass, "via");
        LLVMValueRef number = number_of(pass, edges->items[i].target);
        LLVMSetSuccessor(edges->items[i].branch, edges->items[i].successor, via);
        LLVMPositionBuilderAtEnd(builder, via);
        LLVMBuildBr(builder, station);
        LLVMAddIncoming(target, &number, &via, 1);
    }
    LLVMPositionBuilderAtEnd(builder, station);
    return target;
}

/* Ends the builder's block by sending each lane to its target. `edges` gives the possible targets,
 * and is replaced by the new edges to them. */
static void scatter(struct lockstep *pass, LLVMValueRef target, edge_list *edges)
{
    edge_list sent = {0};
    LLVMValueRef choice = NULL;
    if (!edges->count)
        LLVMBuildUnreachable(pass->unit->builder);
    while (edges->count) {
        const struct node *node = edges->items[0].target;
        if (choice)
            LLVMAddCase(choice, number_of(pass, node), node->block);
        else
            choice = LLVMBuildSwitch(pass->unit->builder, target, node->block, 0);
        struct edge edge = {choice, (unsigned)sent.count, node};
        PUSH(&sent, edge);
        drop_edges(edges, node);
    }
    array_free(edges);
    *edges = sent;
}

static LLVMValueRef build_heads_for(struct lockstep *pass, LLVMValueRef target,
                                    const struct node *node)
{
    return LLVMBuildICmp(pass->unit->builder, LLVMIntEQ, target, number_of(pass, node), "");
}

static LLVMValueRef build_any(struct lockstep *pass, LLVMValueRef lanes)
{
    return LLVMBuildIsNotNull(pass->unit->builder, lanes, "");
}

/* If `node` is an instruction that needs the warp, has all of `lanes` run it here, unless none is
 * `going`. The rest of such a node only loads its operands and stores its result. */
static void run_for_warp(struct lockstep *pass, const struct node *node, LLVMValueRef lanes,
                         LLVMValueRef going)
{
    struct unit *unit = pass->unit;
    LLVMValueRef call = LLVMGetFirstInstruction(node->block);
    while (LLVMIsALoadInst(call))
        call = LLVMGetNextInstruction(call);
    if (!needs_warp(pass->needy, call))
        return;
    LLVMValueRef end =
        is_barrier(call) ? LLVMGetNextInstruction(call) : LLVMGetBasicBlockTerminator(node->block);
    LLVMBasicBlockRef wait = add_block(pass, "wait"), after = add_block(pass, "waited");
    LLVMBuildCondBr(unit->builder, build_any(pass, going), wait, after);
    LLVMPositionBuilderAtEnd(unit->builder, wait);
    for (LLVMValueRef moved; (moved = LLVMGetFirstInstruction(node->block)) != end;)
        build_moved(unit, moved);
    LLVMBuildBr(unit->builder, after);
    if (has_effect(call, EFFECT_LANES))
        lower_primitive(unit, call, lanes);
    else if (!is_barrier(call))
        pass_lanes(call, going);
    LLVMPositionBuilderAtEnd(unit->builder, after);
}

/* Returns the lanes that go to `node`, whose only edge is then the last of `edges`. */
static LLVMValueRef add_station(struct lockstep *pass, const struct node *node, LLVMValueRef lanes,
                                edge_list *edges, bool escorting)
{
    LLVMBuilderRef builder = pass->unit->builder;
    LLVMValueRef target = gather(pass, edges), goes = build_heads_for(pass, target, node);
    LLVMValueRef going = build_vote(pass->unit, lanes, goes);
    if (escorting)
        run_for_warp(pass, node, lanes, going);
    LLVMBasicBlockRef others = add_block(pass, "others");
    LLVMValueRef branch = LLVMBuildCondBr(builder, goes, node->block, others);
    LLVMPositionBuilderAtEnd(builder, others);
    drop_edges(edges, node);
    scatter(pass, target, edges);
    PUSH(edges, (struct edge){branch, 0, node});
    return going;
}

static void add_incoming(LLVMValueRef phi, LLVMValueRef value, LLVMValueRef branch)
{
    LLVMBasicBlockRef block = LLVMGetInstructionParent(branch);
    LLVMAddIncoming(phi, &value, &block, 1);
}

static void visit(struct lockstep *pass, const struct node *node, LLVMValueRef lanes,
                  edge_list *edges, bool escorting);

static void visit_children(struct lockstep *pass, const struct node *node, LLVMValueRef lanes,
                           edge_list *edges, bool escorting)
{
    add_edges(node, NULL, edges);
    for (unsigned i = node->index + 1; i < node->end; i = pass->flow.nodes[i]->end)
        visit(pass, pass->flow.nodes[i], lanes, edges, escorting);
}

/* Exactly `lanes` enter the subtree. */
static void enter(struct lockstep *pass, const struct node *node, LLVMValueRef lanes,
                  edge_list *edges)
{
    edge_list entering = take_edges(edges, node), inside = {0};
    bool shrinks = node_is_header(node) && !pass->agreement[node->index].leaves;
    if (shrinks) {
        build_before(pass->unit, LLVMGetFirstInstruction(node->block));
        LLVMValueRef phi = LLVMBuildPhi(pass->unit->builder, LLVMTypeOf(lanes), "lanes");
        for (size_t i = 0; i < entering.count; i++)
            add_incoming(phi, lanes, entering.items[i].branch);
        lanes = phi;
    }
    name_lanes(pass, node->block, lanes);
    visit_children(pass, node, lanes, &inside, false);
    if (shrinks) {
        LLVMValueRef staying = add_station(pass, node, lanes, &inside, false);
        add_incoming(lanes, staying, inside.items[inside.count - 1].branch);
    }
    drop_edges(&inside, node);
    for (size_t i = 0; i < inside.count; i++)
        PUSH(edges, inside.items[i]);
    array_free(&entering);
    array_free(&inside);
}

static void add_exits(struct lockstep *pass, const struct node *node, edge_list *edges)
{
    for (unsigned i = node->index; i < node->end; i++)
        add_edges(pass->flow.nodes[i], node, edges);
}

/* All of `lanes` go through the subtree, wherever they are heading. */
static void escort(struct lockstep *pass, const struct node *node, LLVMValueRef lanes,
                   edge_list *edges)
{
    LLVMBuilderRef builder = pass->unit->builder;
    LLVMValueRef target = NULL;
    if (node_is_header(node)) {
        target = gather(pass, edges);
        add_exits(pass, node, edges);
        scatter(pass, target, edges);
    }
    name_lanes(pass, node->block, add_station(pass, node, lanes, edges, true));
    drop_edges(edges, node);
    visit_children(pass, node, lanes, edges, true);
    if (target) {
        LLVMValueRef next = gather(pass, edges);
        LLVMValueRef staying = build_vote(pass->unit, lanes, build_heads_for(pass, next, node));
        LLVMBasicBlockRef done = add_block(pass, "done");
        add_incoming(target, next,
                     LLVMBuildCondBr(builder, build_any(pass, staying),
                                     LLVMGetInstructionParent(target), done));
        LLVMPositionBuilderAtEnd(builder, done);
        drop_edges(edges, node);
        scatter(pass, next, edges);
    }
}

/* `edges` are those that the lanes of `lanes` may be on. Afterwards none of them enters the
 * subtree, and those that leave it have been added. */
static void visit(struct lockstep *pass, const struct node *node, LLVMValueRef lanes,
                  edge_list *edges, bool escorting)
{
    struct agreement agreement = pass->agreement[node->index];
    bool arrives = agreement.arrives && !escorting;
    /* NVIDIA's barrier does not wait for a thread that has ended. */
    bool others_retire = agreement.others_return && pass->may_retire && !escorting;
    bool intact = (arrives || others_retire) && (!node_is_header(node) || agreement.leaves);
    if (!pass->needs[node->index]) {
        drop_edges(edges, node);
        add_exits(pass, node, edges);
    } else if (pass->needs[node->index] & NEEDS_WARP && !intact) {
        escort(pass, node, lanes, edges);
    } else {
        enter(pass, node, arrives ? lanes : add_station(pass, node, lanes, edges, false), edges);
    }
}

static void summarize(struct lockstep *pass)
{
    pass->needs = ALLOCATE(unsigned char, pass->flow.count);
    for (unsigned i = pass->flow.count; i-- > 0;) {
        const struct node *node = pass->flow.nodes[i];
        FOR_BLOCK (instruction, node->block)
            pass->needs[i] |= (needs_lanes(pass->needy, instruction) ? NEEDS_LANES : 0) |
                              (needs_warp(pass->needy, instruction) ? NEEDS_WARP : 0);
        if (node->parent)
            pass->needs[node->parent->index] |= pass->needs[i];
    }
}

/* The whole warp calls such a function, and the lanes that are not named return at once. Returns
 * the lanes that enter it. */
static LLVMValueRef admit_escorts(struct unit *unit, LLVMValueRef function)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMBasicBlockRef start = open_entry(unit, function);
    LLVMValueRef warp = build_present_lanes(unit);
    LLVMValueRef named =
        LLVMBuildLShr(builder, lanes_parameter(function), build_register(unit, "laneid"), "");
    LLVMBasicBlockRef idle = build_block(unit, "idle");
    LLVMBuildCondBr(builder, LLVMBuildTrunc(builder, named, int_type(unit, 1), ""), start, idle);
    LLVMPositionBuilderAtEnd(builder, idle);
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    if (is_void(result))
        LLVMBuildRetVoid(builder);
    else
        LLVMBuildRet(builder, LLVMConstNull(result));
    return warp;
}

/* What needs the warp starts a block, and has it to itself unless it is a barrier. */
static void isolate_warp_operations(struct lockstep *pass, LLVMValueRef function)
{
    value_list found = {0};
    FOR_INSTRUCTIONS (instruction, function)
        if (needs_warp(pass->needy, instruction))
            PUSH(&found, instruction);
    for (size_t i = 0; i < found.count; i++) {
        split_before(pass->unit, found.items[i]);
        if (!is_barrier(found.items[i])) {
            split_before(pass->unit, LLVMGetNextInstruction(found.items[i]));
            pass->may_retire = false;
        }
    }
    array_free(&found);
}

/* The chip takes readlane's index from the first active lane. */
static void agree_on_sources(struct lockstep *pass)
{
    for (unsigned i = 0; i < pass->flow.count; i++) {
        const struct node *node = pass->flow.nodes[i];
        if (!pass->agreement[i].source_varies)
            continue;
        LLVMValueRef call = LLVMGetFirstInstruction(node->block), lane = source_lane(call);
        build_before(pass->unit, LLVMGetBasicBlockTerminator(node->dominator->block));
        lane = build_intrinsic(pass->unit, primitive_name(PRIMITIVE_READ_FIRST_LANE),
                               TYPES(LLVMTypeOf(lane)), VALUES(lane));
        LLVMSetOperand(call, (unsigned)primitive_of(call)->source.lane, lane);
    }
}

/* LLVM keeps them, and they would cost the kernel its second entry. */
static void erase_unused_votes(LLVMValueRef function)
{
    for (bool erased = true; erased;) {
        erased = false;
        FOR_INSTRUCTIONS (instruction, function) {
            if (is_vote(instruction) && !LLVMGetFirstUse(instruction)) {
                LLVMInstructionEraseFromParent(instruction);
                erased = true;
            }
        }
    }
}

static void keep_lockstep(struct unit *unit, LLVMValueRef function, const struct needy *needy)
{
    struct lockstep pass = {.unit = unit, .needy = needy, .may_retire = is_kernel(function)};
    LLVMValueRef lanes = lanes_parameter(function);
    if (map_get(&needy->warp, function) && LLVMGetFirstUse(function))
        lanes = admit_escorts(unit, function);
    isolate_warp_operations(&pass, function);
    build_plain_flow(unit, function, &pass.flow);
    pass.agreement = find_agreement(&pass.flow, function, NULL);
    agree_on_sources(&pass);
    summarize(&pass);
    /* With every value in memory, edges can be moved freely. This adds no block. */
    unit_run_llvm_on(unit, function, "reg2mem");
    edge_list none = {0};
    enter(&pass, pass.flow.nodes[0], lanes, &none);
    array_free(&none);
    unit_run_llvm_on(unit, function, "mem2reg");
    erase_unused_votes(function);
}

void nvptx_keep_lockstep(struct unit *unit)
{
    struct needy needy = {.is_cuda = unit->is_cuda};
    FOR_FUNCTIONS (function, unit->module) {
        FOR_INSTRUCTIONS (instruction, function) {
            if (needs_warp(&needy, instruction))
                add_with_callers(&needy.warp, function);
            if (needs_lanes(&needy, instruction))
                add_with_callers(&needy.lanes, function);
        }
    }
    FOR_FUNCTIONS (function, unit->module)
        if (map_get(&needy.lanes, function))
            keep_lockstep(unit, function, &needy);
    map_free(&needy.lanes);
    map_free(&needy.warp);
}
