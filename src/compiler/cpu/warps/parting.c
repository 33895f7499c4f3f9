/* Finds the branches that may keep a lane from those that wait for it.
 *
 * For each sort of waiting, the lanes that a branch has parted are followed through the nodes in
 * the order of lockstep. Those that can come to nothing that a lane of that sort waits for drop
 * out. If some come to such a wait while others are pending elsewhere, the branch is one of ours,
 * unless the mask there shows that it names only lanes that went the same way. */
#include "compiler/cpu/warps/zones.h"

#include "abi/primitives.h"
#include "compiler/cpu/analysis/analysis.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/waits.h"

#include <string.h>

enum { WARP_BITS = 5, WARP_LANES = 1 << WARP_BITS, DEEPEST = 6, KINDS_OF_PRIMITIVE = 16 };

struct survey {
    const struct unit *unit;
    LLVMValueRef function;
    const struct flow *flow;
    const struct analysis *tiles[WARP_BITS + 1]; /* by the logarithm of their size, once needed */
    bool *spins;                                 /* by node */
    struct map found;
    struct parting parting;
};

/* Meetings of one kind that have the same constant mask, or none; barriers; or spins. */
struct sort {
    enum { SORT_MEETING, SORT_BARRIER, SORT_SPIN } of;
    unsigned kind;
    LLVMValueRef mask;
};

unsigned kind_of(LLVMValueRef instruction)
{
    if (!mask_of(instruction) && !is_barrier(instruction))
        return NO_KIND;
    enum primitive_id id = primitive_of(instruction)->id;
    unsigned first = id * KINDS_OF_PRIMITIVE;
    switch (id) {
    case PRIMITIVE_WARP_SHUFFLE:
        return first + required_constant(instruction, SHUFFLED_MODE, SHUFFLE_MODES);
    case PRIMITIVE_WARP_REDUCE:
        return first + required_constant(instruction, REDUCED_KIND, REDUCTIONS);
    case PRIMITIVE_NAMED_BARRIER: return first + (barrier_flags(instruction) & ~BARRIER_ALIGNED);
    default: return first;
    }
}

bool may_signal(LLVMValueRef instruction)
{
    LLVMValueRef target =
        LLVMIsAMemIntrinsic(instruction) ? LLVMGetOperand(instruction, 0) : address_of(instruction);
    if (target)
        return !LLVMIsALoadInst(instruction) && !LLVMIsAAllocaInst(base_object(target));
    return callee_of(instruction) && !LLVMIsDeclaration(callee_of(instruction));
}

void spread_backwards(const struct flow *flow, bool *marks, const bool *block)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (unsigned i = flow->count; i-- > 0;) {
            const struct node *node = flow->nodes[i];
            for (size_t s = 0; !marks[i] && !block[i] && s < node->successors.count; s++)
                if (marks[node->successors.items[s]->index])
                    changed = marks[i] = true;
        }
    }
}

/* ---- What a mask shows ---- */

static const struct analysis *tiles_of(struct survey *survey, unsigned bits)
{
    if (!survey->tiles[bits])
        survey->tiles[bits] = analyse_tiles(survey->unit, survey->function, 1U << bits);
    return survey->tiles[bits];
}

static const struct node *node_of(const struct survey *survey, LLVMValueRef instruction)
{
    return flow_node(survey->flow, LLVMGetInstructionParent(instruction));
}

/* The logarithm of the smallest aligned tile that holds all of them. */
static unsigned tile_around(uint32_t lanes)
{
    unsigned bits = 1;
    while (lanes && __builtin_ctz(lanes) >> bits != (WARP_LANES - 1 - __builtin_clz(lanes)) >> bits)
        bits++;
    return bits;
}

static bool is_multiple(struct survey *survey, LLVMValueRef number, unsigned bits)
{
    struct shape shape = shape_of(tiles_of(survey, bits), number);
    return shape.level < LEVEL_LANE && !shape.offsets && trailing_zeros(shape) >= bits;
}

/* The same for a mask that is not constant. A lane is in its own mask, and so in that tile. */
static unsigned tile_of(struct survey *survey, LLVMValueRef mask, int depth)
{
    int64_t lanes;
    if (integer_constant(mask, &lanes))
        return tile_around((uint32_t)lanes);
    LLVMOpcode opcode = opcode_of(mask);
    if (depth == DEEPEST)
        return WARP_BITS;
    if (opcode == LLVMShl) {
        unsigned bits = tile_of(survey, LLVMGetOperand(mask, 0), depth + 1);
        while (bits < WARP_BITS && !is_multiple(survey, LLVMGetOperand(mask, 1), bits))
            bits++;
        return bits;
    }
    if (opcode != LLVMSelect)
        return WARP_BITS;
    unsigned first = tile_of(survey, LLVMGetOperand(mask, 1), depth + 1);
    unsigned second = tile_of(survey, LLVMGetOperand(mask, 2), depth + 1);
    return first > second ? first : second;
}

static LLVMValueRef without_not(LLVMValueRef value)
{
    bool is_not = opcode_of(value) == LLVMXor &&
                  LLVMGetOperand(value, 1) == LLVMConstAllOnes(LLVMTypeOf(value));
    return is_not ? LLVMGetOperand(value, 0) : value;
}

static bool are_opposites(LLVMIntPredicate a, LLVMIntPredicate b)
{
    static const LLVMIntPredicate pairs[][2] = {{LLVMIntEQ, LLVMIntNE},
                                                {LLVMIntULT, LLVMIntUGE},
                                                {LLVMIntULE, LLVMIntUGT},
                                                {LLVMIntSLT, LLVMIntSGE},
                                                {LLVMIntSLE, LLVMIntSGT}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if ((a == pairs[i][0] && b == pairs[i][1]) || (a == pairs[i][1] && b == pairs[i][0]))
            return true;
    return false;
}

static bool decide_alike(LLVMValueRef a, LLVMValueRef b)
{
    a = without_not(a), b = without_not(b);
    return a == b || (LLVMIsAICmpInst(a) && LLVMIsAICmpInst(b) &&
                      LLVMGetOperand(a, 0) == LLVMGetOperand(b, 0) &&
                      LLVMGetOperand(a, 1) == LLVMGetOperand(b, 1) &&
                      are_opposites(LLVMGetICmpPredicate(a), LLVMGetICmpPredicate(b)));
}

static bool is_vote(LLVMValueRef value)
{
    return calls_primitive(value, PRIMITIVE_WARP_VOTE) || calls_primitive(value, PRIMITIVE_BALLOT);
}

/* Whether a lane can pass `branch` on its way from `start` to `end`, which `start` dominates. */
static bool lies_between(const struct node *start, const struct node *branch,
                         const struct node *end)
{
    return node_dominates(start, branch) &&
           (branch->index < end->index || end->loop != start->loop);
}

/* Whether `branch` sends all the lanes of `mask` the same way, as far as `end` could tell. */
static bool keeps_together(struct survey *survey, const struct node *branch, LLVMValueRef mask,
                           const struct node *end, int depth)
{
    if (opcode_of(mask) == LLVMAnd && depth < DEEPEST)
        return keeps_together(survey, branch, LLVMGetOperand(mask, 0), end, depth + 1) ||
               keeps_together(survey, branch, LLVMGetOperand(mask, 1), end, depth + 1);
    LLVMValueRef condition = LLVMGetCondition(LLVMGetBasicBlockTerminator(branch->block));
    LLVMValueRef vote = without_not(mask);
    if (is_vote(vote) && decide_alike(LLVMGetOperand(vote, 0), condition) &&
        node_of(survey, vote)->loop == branch->loop)
        return true;
    if (is_vote(mask) || calls_primitive(mask, PRIMITIVE_WARP_MATCH) ||
        calls_primitive(mask, PRIMITIVE_ACTIVE_LANES)) {
        if (!lies_between(node_of(survey, mask), branch, end))
            return true;
        return mask_of(mask) && depth < DEEPEST &&
               keeps_together(survey, branch, mask_of(mask), end, depth + 1);
    }
    return tiles_of(survey, tile_of(survey, mask, 0))->courses[branch->index].branch < LEVEL_LANE;
}

/* ---- Following the lanes ---- */

static LLVMValueRef constant_mask(LLVMValueRef meeting)
{
    return LLVMIsAConstantInt(mask_of(meeting));
}

static bool is_awaited(struct sort sort, LLVMValueRef instruction)
{
    if (sort.of != SORT_MEETING)
        return sort.of == SORT_SPIN ? may_signal(instruction) : is_barrier(instruction);
    return kind_of(instruction) == sort.kind &&
           (!sort.mask || !constant_mask(instruction) || constant_mask(instruction) == sort.mask);
}

/* Whether a lane cannot pass it before those that wait have gone on. */
static bool holds_up(struct sort sort, LLVMValueRef instruction)
{
    if (sort.of == SORT_SPIN && mask_of(instruction))
        return mask_of(instruction) == LLVMConstAllOnes(LLVMTypeOf(mask_of(instruction)));
    return sort.of != SORT_BARRIER && is_barrier(instruction);
}

struct search {
    struct survey *survey;
    struct sort sort;
    bool *holds_up, *may_help; /* by node; the latter of a lane at its start */

    /* Of one branch. */
    const struct node *branch;
    bool *pending, *again; /* by node: on the way to it, and to a header's next round */
    unsigned count;
};

static void find_helpers(struct search *search)
{
    const struct flow *flow = search->survey->flow;
    search->holds_up = ALLOCATE(bool, flow->count);
    search->may_help = ALLOCATE(bool, flow->count);
    for (unsigned i = 0; i < flow->count; i++) {
        search->may_help[i] = search->sort.of == SORT_SPIN && search->survey->spins[i];
        FOR_BLOCK (instruction, flow->nodes[i]->block) {
            search->may_help[i] |= !search->holds_up[i] && is_awaited(search->sort, instruction);
            search->holds_up[i] |= holds_up(search->sort, instruction);
        }
    }
    spread_backwards(flow, search->may_help, search->holds_up);
}

static bool waits_for_others(struct search *search, const struct node *node)
{
    struct sort sort = search->sort;
    if (sort.of == SORT_SPIN)
        return search->survey->spins[node->index];
    FOR_BLOCK (call, node->block) {
        if (sort.of == SORT_BARRIER && is_barrier(call))
            return true;
        if (sort.of == SORT_MEETING && kind_of(call) == sort.kind &&
            constant_mask(call) == sort.mask &&
            !keeps_together(search->survey, search->branch, mask_of(call), node, 0))
            return true;
    }
    return false;
}

static void send(struct search *search, const struct node *from, const struct node *to)
{
    bool back = to->index <= from->index;
    if (!search->may_help[to->index] || (back && !subtree_holds(to, search->branch)))
        return;
    bool *slot = back ? &search->again[to->index] : &search->pending[to->index];
    search->count += !*slot;
    *slot = true;
}

/* Some lanes go round while others are elsewhere. Returns whether they may wait in it. */
static bool go_round(struct search *search, const struct node *header)
{
    search->count--;
    for (unsigned i = header->index; i < header->end; i++) {
        const struct node *node = search->survey->flow->nodes[i];
        if (waits_for_others(search, node))
            return true;
        for (size_t s = 0; s < node->successors.count; s++)
            if (!subtree_holds(header, node->successors.items[s]))
                send(search, node, node->successors.items[s]);
    }
    return false;
}

static bool may_strand_lanes(struct search *search, const struct node *branch)
{
    const struct flow *flow = search->survey->flow;
    memset(search->pending, 0, flow->count);
    memset(search->again, 0, flow->count);
    search->branch = branch;
    search->count = 0;
    for (size_t s = 0; s < branch->successors.count; s++)
        send(search, branch, branch->successors.items[s]);
    const struct node *loop = branch->loop;
    for (unsigned i = branch->index + 1; search->count > 1; i++) {
        for (; loop && loop->end == i && search->count > 1; loop = loop->outer)
            if (search->again[loop->index] && go_round(search, loop))
                return true;
        if (i == flow->count)
            break;
        if (search->count <= 1 || !search->pending[i])
            continue;
        const struct node *node = flow->nodes[i];
        if (waits_for_others(search, node))
            return true;
        search->count--;
        for (size_t s = 0; !search->holds_up[i] && s < node->successors.count; s++)
            send(search, node, node->successors.items[s]);
    }
    return false;
}

/* Returns whether there is any such branch. */
static bool find_branches(struct survey *survey, struct sort sort)
{
    const struct flow *flow = survey->flow;
    struct search search = {.survey = survey,
                            .sort = sort,
                            .pending = ALLOCATE(bool, flow->count),
                            .again = ALLOCATE(bool, flow->count)};
    find_helpers(&search);
    bool any = false;
    for (unsigned i = 0; i < flow->count; i++) {
        const struct node *node = flow->nodes[i];
        if (node->successors.count < 2 || !may_strand_lanes(&search, node) ||
            tiles_of(survey, WARP_BITS)->courses[i].branch < LEVEL_LANE)
            continue;
        any = true;
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(node->block);
        if (!map_get(&survey->found, branch))
            PUSH(&survey->parting.branches, branch);
        MAP_PUT(&survey->found, branch, branch);
    }
    return any;
}

struct parting find_parting(const struct unit *unit, LLVMValueRef function)
{
    struct flow flow;
    flow_build(&flow, function);
    struct survey survey = {
        .unit = unit, .function = function, .flow = &flow, .spins = ALLOCATE(bool, flow.count)};
    ARRAY(struct sort) sorts = {0};
    bool has_barrier = false, has_spin = false;
    for (unsigned i = 0; i < flow.count; i++) {
        survey.spins[i] = node_is_header(flow.nodes[i]) && loop_may_spin(&flow, flow.nodes[i]);
        has_spin |= survey.spins[i];
        FOR_BLOCK (call, flow.nodes[i]->block) {
            has_barrier |= is_barrier(call);
            bool is_new = mask_of(call) != NULL;
            for (size_t s = 0; is_new && s < sorts.count; s++)
                is_new = sorts.items[s].kind != kind_of(call) ||
                         sorts.items[s].mask != constant_mask(call);
            if (is_new)
                PUSH(&sorts, (struct sort){SORT_MEETING, kind_of(call), constant_mask(call)});
        }
    }
    for (size_t s = 0; s < sorts.count; s++)
        find_branches(&survey, sorts.items[s]);
    survey.parting.at_barrier =
        has_barrier && find_branches(&survey, (struct sort){.of = SORT_BARRIER});
    survey.parting.in_spin = has_spin && find_branches(&survey, (struct sort){.of = SORT_SPIN});
    array_free(&sorts);
    map_free(&survey.found);
    return survey.parting;
}
