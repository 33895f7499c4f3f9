/* Fetches now what an access will touch a few blocks later, since a thread runs neighbouring blocks
 * one after another; or some rounds later, in a loop that takes long strides or has a barrier. The
 * CPU cannot do that itself: a tile's rows, or the rounds of a grid-stride loop, are more streams
 * than it follows. How far the address will move is its derivative by blockIdx.x, by threadIdx.y or
 * by the round. A wrong answer only wastes the prefetch. */
#include "compiler/cpu/memory/prefetch.h"

#include "compiler/cpu/gang/values.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/primitive.h"

enum { BYTES_AHEAD = 4096, MOST_BLOCKS_AHEAD = 8, ROUNDS_AHEAD = 8, MOST_STEPS = 48 };

static const struct index {
    enum primitive_id id;
    int axis;
} block_column = {PRIMITIVE_BLOCK_INDEX, 0}, thread_row = {PRIMITIVE_THREAD_INDEX, 1};

struct derivation {
    struct widener *w;
    const struct node *loop; /* NULL: by `index` */
    const struct index *index;
    int budget;
};

static void mark_users(struct map *marked, LLVMValueRef value)
{
    if (map_get(marked, value))
        return;
    MAP_PUT(marked, value, value);
    FOR_USERS (user, value)
        mark_users(marked, user);
}

static const struct node *node_of(const struct widener *w, LLVMValueRef instruction)
{
    return flow_node(&w->analysis->flow, LLVMGetInstructionParent(instruction));
}

static bool changes(const struct derivation *by, LLVMValueRef value)
{
    struct widener *w = by->w;
    const void *variable = by->loop ? (const void *)by->loop : by->index;
    struct map *marked = map_get(&w->dependents, variable);
    if (!marked) {
        marked = ALLOCATE(struct map, 1);
        MAP_PUT(&w->dependents, variable, marked);
        if (by->loop)
            FOR_PHIS (phi, by->loop->block)
                mark_users(marked, phi);
        else
            FOR_INSTRUCTIONS (instruction, w->analysis->function)
                if (axis_of(instruction, by->index->id) == by->index->axis)
                    mark_users(marked, instruction);
    }
    return map_get(marked, value) && (!by->loop || subtree_holds(by->loop, node_of(w, value)));
}

/* As an i64, or NULL if it differs within the block or is not constant itself. */
static LLVMValueRef coefficient(const struct derivation *by, LLVMValueRef value)
{
    struct widener *w = by->w;
    if (changes(by, value) || shape(w, value).level != LEVEL_BLOCK ||
        (by->loop && LLVMIsAInstruction(value) && subtree_holds(by->loop, node_of(w, value))))
        return NULL;
    return LLVMBuildIntCast2(w->builder, get_scalar(w, value, 0), int_type(w->unit, 64), true, "");
}

static LLVMValueRef derivative(struct derivation *by, LLVMValueRef value);

static LLVMValueRef add_scaled(struct derivation *by, LLVMValueRef sum, LLVMValueRef term,
                               LLVMValueRef factor)
{
    LLVMBuilderRef builder = by->w->builder;
    LLVMValueRef step = sum && factor ? derivative(by, term) : NULL;
    return step ? LLVMBuildAdd(builder, sum, LLVMBuildMul(builder, step, factor, ""), "") : NULL;
}

static LLVMValueRef phi_derivative(struct derivation *by, LLVMValueRef phi)
{
    const struct node *node = node_of(by->w, phi);
    if (!node_is_header(node))
        return NULL;
    unsigned entering = LLVMGetIncomingBlock(phi, 0) != node->parent->block;
    if (node != by->loop)
        return derivative(by, LLVMGetIncomingValue(phi, entering));
    LLVMValueRef next = LLVMGetIncomingValue(phi, !entering);
    if (LLVMIsAGetElementPtrInst(next) && LLVMGetOperand(next, 0) == phi) {
        struct gep gep = gep_terms(by->w->plan->layout, next);
        if (!gep.count)
            return const_int(by->w->unit, 64, gep.constant);
        LLVMValueRef count = coefficient(by, gep.terms[0].index);
        return count ? LLVMBuildMul(by->w->builder, count,
                                    const_int(by->w->unit, 64, gep.terms[0].scale), "")
                     : NULL;
    }
    if (opcode_of(next) != LLVMAdd)
        return NULL;
    return coefficient(by, LLVMGetOperand(next, LLVMGetOperand(next, 0) == phi));
}

/* An i64, or NULL where the value is no linear function of the variable. */
static LLVMValueRef derivative(struct derivation *by, LLVMValueRef value)
{
    struct unit *unit = by->w->unit;
    LLVMValueRef zero = const_int(unit, 64, 0), one = const_int(unit, 64, 1);
    if (!changes(by, value))
        return zero;
    if (!by->loop && axis_of(value, by->index->id) == by->index->axis)
        return one;
    if (--by->budget < 0)
        return NULL;
    LLVMValueRef a = LLVMGetOperand(value, 0);
    LLVMValueRef b = LLVMGetNumOperands(value) > 1 ? LLVMGetOperand(value, 1) : NULL;
    int64_t count;
    switch (opcode_of(value)) {
    case LLVMAdd:
    case LLVMOr: return add_scaled(by, derivative(by, a), b, one);
    case LLVMSub: return add_scaled(by, derivative(by, a), b, const_int(unit, 64, -1));
    case LLVMShl:
        if (!integer_constant(b, &count))
            return NULL;
        return add_scaled(by, zero, a, const_int(unit, 64, (int64_t)(1ULL << (count & 63))));
    case LLVMMul:
        return changes(by, a) ? add_scaled(by, zero, a, coefficient(by, b))
                              : add_scaled(by, zero, b, coefficient(by, a));
    case LLVMGetElementPtr: {
        struct gep gep = gep_terms(by->w->plan->layout, value);
        LLVMValueRef sum = derivative(by, a);
        for (unsigned i = 0; i < gep.count; i++)
            sum = add_scaled(by, sum, gep.terms[i].index, const_int(unit, 64, gep.terms[i].scale));
        return sum;
    }
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt:
    case LLVMAddrSpaceCast: return derivative(by, a);
    case LLVMPHI: return phi_derivative(by, value);
    default: return NULL;
    }
}

/* Skips offsets within a line: one prefetch serves all fields of a struct. */
static LLVMValueRef line_pointer(const struct widener *w, LLVMValueRef pointer)
{
    while (LLVMIsAGetElementPtrInst(pointer)) {
        struct gep gep = gep_terms(w->plan->layout, pointer);
        if (gep.count || llabs(gep.constant) >= CACHE_LINE)
            break;
        pointer = LLVMGetOperand(pointer, 0);
    }
    return pointer;
}

static bool is_first_of_its_line(struct widener *w, LLVMValueRef access)
{
    enum { FURTHEST_BACK = 200 };
    LLVMValueRef line = line_pointer(w, address_of(access)), earlier = access;
    for (int i = 0; i < FURTHEST_BACK && (earlier = LLVMGetPreviousInstruction(earlier)); i++)
        if (address_of(earlier) && line_pointer(w, address_of(earlier)) == line)
            return false;
    return true;
}

/* Rows that run side by side may be short, so further along is too late for where they start. */
static LLVMValueRef distance_to_next_turn(struct widener *w, LLVMValueRef pointer, unsigned rows)
{
    LLVMValueRef step = derivative(&(struct derivation){w, NULL, &thread_row, MOST_STEPS}, pointer);
    if (!step || LLVMIsNull(step))
        return NULL;
    return LLVMBuildMul(w->builder, step, const_int(w->unit, 64, rows), "");
}

LLVMValueRef prefetch_distance(struct widener *w, LLVMValueRef access, int64_t part_bytes)
{
    LLVMValueRef pointer = address_of(access);
    if (w->plan->options->lean || is_block_memory(pointer) || w->plan->may_wait ||
        !is_first_of_its_line(w, access))
        return NULL;
    unsigned rows = w->plan->gangs_in_turn ? gang_size(w->plan) / w->plan->options->block[0] : 0;
    if (rows > 1)
        return distance_to_next_turn(w, pointer, rows);
    const struct node *loop = node_of(w, access)->loop;
    struct derivation by_round = {w, loop, NULL, MOST_STEPS};
    struct derivation by_block = {w, NULL, &block_column, MOST_STEPS};
    LLVMValueRef step = loop ? derivative(&by_round, pointer) : NULL;
    unsigned gangs = w->plan->gangs_in_turn ?: most_gangs(w->plan);
    int64_t bytes, block_bytes = part_bytes * w->plan->parts * gangs;
    if (step && w->analysis->courses[loop->index].barrier_below)
        return LLVMIsNull(step) ? NULL : step;
    /* Many rounds of the next block would not fit in the cache, unless each is short. Where there
     * is no telling what that block touches, it probably goes on where this one ends. */
    LLVMValueRef by_blocks = derivative(&by_block, pointer);
    int64_t long_step = by_blocks ? BYTES_AHEAD : block_bytes;
    if (step && block_bytes >= BYTES_AHEAD / 4 &&
        (!integer_constant(step, &bytes) || llabs(bytes) >= long_step))
        return LLVMBuildMul(w->builder, step, const_int(w->unit, 64, ROUNDS_AHEAD), "");

    step = by_blocks;
    if (!step || LLVMIsNull(step))
        return NULL;
    int64_t blocks = BYTES_AHEAD / (block_bytes * w->plan->streaming.ways);
    blocks = loop || blocks < 1 ? 1 : blocks > MOST_BLOCKS_AHEAD ? MOST_BLOCKS_AHEAD : blocks;
    return LLVMBuildMul(w->builder, step, const_int(w->unit, 64, blocks), "");
}

/* Of a stretch that straddles lines, the first has usually come with the stretch before it. */
void prefetch_part(struct widener *w, LLVMValueRef base, LLVMValueRef distance, int64_t part_bytes,
                   unsigned part)
{
    enum { READ = 0, KEEP = 3, DATA = 1 };
    struct unit *unit = w->unit;
    if (!distance || part % parts_in_row(w->plan) * part_bytes % CACHE_LINE >= part_bytes)
        return;
    int64_t step = w->plan->target->prefetch_step ?: 1;
    for (int64_t last = (part_bytes - 1) / step * step; last >= 0; last -= CACHE_LINE) {
        LLVMValueRef line = build_byte_offset(unit, build_byte_offset(unit, base, distance),
                                              const_int(unit, 64, last));
        build_intrinsic(unit, "llvm.prefetch", TYPES(pointer_type(unit)),
                        VALUES(line, const_int(unit, 32, READ), const_int(unit, 32, KEEP),
                               const_int(unit, 32, DATA)));
    }
}
