/* The shape of each value across the lanes (Kandiah and others, Parsimony, CGO 2023).
 *
 * Every rule below keeps one promise: a value below LEVEL_LANE is what the same instruction gives
 * for the first lane's operands, plus the offsets, in wrapping arithmetic. The widener can then
 * run the scalar instruction once for each part. */
#include "compiler/cpu/analysis/analysis.h"

#include "compiler/ir/effects.h"
#include "compiler/ir/inspect.h"

#include <string.h>

enum { WIDEST_PART = 32 }; /* that of analyse_tiles */

static const struct shape varying = {.level = LEVEL_LANE, .stride = NO_STRIDE};

static uint64_t low_mask(unsigned bits)
{
    return bits >= 64 ? UINT64_MAX : (1ULL << bits) - 1;
}

static unsigned least(unsigned a, unsigned b)
{
    return a < b ? a : b;
}

unsigned trailing_zeros(struct shape shape)
{
    return shape.low ? least(shape.known, (unsigned)__builtin_ctzll(shape.low)) : shape.known;
}

static uint64_t offset(struct shape shape, unsigned lane)
{
    return shape.offsets ? (uint64_t)shape.offsets[lane] : 0;
}

static struct shape with_low_bits(struct shape shape, unsigned known, uint64_t low)
{
    shape.known = least(known, 64);
    shape.low = low & low_mask(known);
    return shape;
}

/* `values` are the lanes' values, or their low bits, in `bits`-bit arithmetic. */
static struct shape with_offsets(const struct plan *plan, struct shape shape,
                                 const uint64_t *values, unsigned bits)
{
    int64_t offsets[WIDEST_PART] = {0};
    bool any = false, linear = true;
    for (unsigned lane = 1; lane < plan->lanes; lane++) {
        offsets[lane] = (int64_t)((values[lane] - values[0]) << (64 - bits)) >> (64 - bits);
        any |= offsets[lane] != 0;
        linear &= (uint64_t)offsets[lane] == (uint64_t)offsets[1] * lane;
    }
    shape.offsets = any ? memcpy(allocate(1, sizeof offsets), offsets, sizeof offsets) : NULL;
    shape.stride = linear ? offsets[1] : NO_STRIDE;
    return shape;
}

static struct shape stepping(const struct plan *plan, uint64_t step)
{
    uint64_t values[WIDEST_PART] = {0};
    for (unsigned lane = 0; lane < plan->lanes; lane++)
        values[lane] = lane * step;
    return with_offsets(plan, (struct shape){.level = LEVEL_PART}, values, 64);
}

struct shape shape_of(const struct analysis *analysis, LLVMValueRef value)
{
    int64_t number;
    struct shape shape = {.level = LEVEL_BLOCK};
    if (analysis->is_one_thread && !LLVMIsConstant(value))
        return (struct shape){.level = LEVEL_GANG};
    if (LLVMIsAInstruction(value)) {
        const struct shape *found = NULL;
        for (; analysis && !found; analysis = analysis->outer)
            found = map_get(&analysis->shapes, value);
        return found ? *found : (struct shape){0};
    }
    if (LLVMIsAArgument(value) && !is_kernel(analysis->function))
        return varying;
    if (integer_constant(value, &number))
        return with_low_bits(shape, LLVMGetIntTypeWidth(LLVMTypeOf(value)), (uint64_t)number);
    return shape;
}

static bool same_offsets(const struct plan *plan, struct shape a, struct shape b)
{
    for (unsigned lane = 0; lane < plan->lanes; lane++)
        if (offset(a, lane) != offset(b, lane))
            return false;
    return true;
}

bool same_shape(const struct plan *plan, struct shape a, struct shape b)
{
    return a.level == b.level && a.known == b.known && a.low == b.low && a.stride == b.stride &&
           same_offsets(plan, a, b);
}

struct shape merge_shapes(const struct plan *plan, struct shape a, struct shape b)
{
    if (a.level == LEVEL_NONE || b.level == LEVEL_NONE)
        return a.level == LEVEL_NONE ? b : a;
    a.level = wider(a.level, b.level);
    if (a.level == LEVEL_LANE || !same_offsets(plan, a, b))
        return (struct shape){.level = LEVEL_LANE, .stride = merge_strides(a.stride, b.stride)};
    struct shape difference = {.known = least(a.known, b.known), .low = a.low ^ b.low};
    return with_low_bits(a, trailing_zeros(difference), a.low);
}

/* The fewest low bits outside which all lanes of a part agree, or more than 64 if none is known. */
static unsigned differing_bits(const struct plan *plan, struct shape shape)
{
    for (unsigned bits = 0; bits <= least(shape.known, 62); bits++) {
        unsigned lane = 0;
        while (lane < plan->lanes &&
               (shape.low & low_mask(bits)) + offset(shape, lane) <= low_mask(bits))
            lane++;
        if (lane == plan->lanes)
            return bits;
    }
    return 65;
}

bool cannot_wrap(const struct plan *plan, struct shape shape, unsigned bits)
{
    return shape.level < LEVEL_LANE && differing_bits(plan, shape) < bits;
}

bool has_small_offsets(const struct plan *plan, struct shape shape)
{
    for (unsigned lane = 0; shape.offsets && lane < plan->lanes; lane++)
        if (shape.offsets[lane] > SMALL_OFFSET || shape.offsets[lane] < -SMALL_OFFSET)
            return false;
    return shape.level < LEVEL_LANE;
}

bool promises_no_wrap(LLVMValueRef value, bool is_signed)
{
    int64_t number;
    switch (LLVMGetInstructionOpcode(value)) {
    case LLVMOr: return LLVMGetIsDisjoint(value);
    case LLVMMul:
    case LLVMShl:
        if (!integer_constant(LLVMGetOperand(value, 1), &number) || (number < 0 && !is_signed))
            return false;
        __attribute__((fallthrough));
    case LLVMAdd:
    case LLVMSub: return is_signed ? LLVMGetNSW(value) : LLVMGetNUW(value);
    default: return false;
    }
}

static bool is_exact(const struct analysis *analysis, LLVMValueRef value, bool is_signed, int depth)
{
    enum { DEEPEST = 8 };
    struct shape form = shape_of(analysis, value);
    unsigned bits = LLVMGetIntTypeWidth(LLVMTypeOf(value));
    if (cannot_wrap(analysis->plan, form, bits))
        return true;
    return depth < DEEPEST && bits == 32 && has_small_offsets(analysis->plan, form) &&
           promises_no_wrap(value, is_signed) &&
           is_exact(analysis, LLVMGetOperand(value, 0), is_signed, depth + 1) &&
           is_exact(analysis, LLVMGetOperand(value, 1), is_signed, depth + 1);
}

bool widens_exactly(const struct analysis *analysis, LLVMValueRef value, bool is_signed)
{
    return is_exact(analysis, value, is_signed, 0);
}

/* Offsets are followed only in integers of 2 to 64 bits and in pointers. */
static unsigned bits_of(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    return is_pointer(type) ? 64 : is_integer(type) ? LLVMGetIntTypeWidth(type) : UINT32_MAX;
}

static uint64_t apply(LLVMOpcode opcode, uint64_t a, uint64_t b)
{
    switch (opcode) {
    case LLVMAdd: return a + b;
    case LLVMSub: return a - b;
    case LLVMAnd: return a & b;
    case LLVMOr: return a | b;
    default: return a ^ b;
    }
}

static struct shape sum_shape(const struct plan *plan, LLVMOpcode opcode, struct shape a,
                              struct shape b, unsigned bits)
{
    uint64_t values[WIDEST_PART] = {0};
    for (unsigned lane = 0; lane < plan->lanes; lane++)
        values[lane] = apply(opcode, offset(a, lane), offset(b, lane));
    a.level = wider(a.level, b.level);
    a = with_low_bits(a, least(a.known, b.known), apply(opcode, a.low, b.low));
    return with_offsets(plan, a, values, bits);
}

static struct shape product_shape(const struct plan *plan, struct shape a, struct shape b,
                                  unsigned bits)
{
    if (b.offsets && !a.offsets)
        return product_shape(plan, b, a, bits);
    if (a.offsets && (b.offsets || b.known < bits))
        return varying;
    uint64_t values[WIDEST_PART] = {0};
    for (unsigned lane = 0; lane < plan->lanes; lane++)
        values[lane] = offset(a, lane) * b.low;
    unsigned known = least(a.known + trailing_zeros(b), b.known + trailing_zeros(a));
    a.level = wider(a.level, b.level);
    return with_offsets(plan, with_low_bits(a, least(known, bits), a.low * b.low), values, bits);
}

static struct shape bitwise_shape(const struct plan *plan, LLVMOpcode opcode, struct shape a,
                                  struct shape b, unsigned bits)
{
    unsigned known = least(a.known, b.known);
    bool only_known_bits =
        opcode == LLVMAnd && !b.offsets && b.known == bits && b.low <= low_mask(a.known);
    if (!only_known_bits && (differing_bits(plan, a) > known || differing_bits(plan, b) > known))
        return varying;
    uint64_t values[WIDEST_PART] = {0};
    for (unsigned lane = 0; lane < plan->lanes; lane++)
        values[lane] =
            apply(opcode, a.low + offset(a, lane), b.low + offset(b, lane)) & low_mask(known);
    struct shape result = {.level = wider(a.level, b.level)};
    result = with_low_bits(result, only_known_bits ? bits : known, values[0]);
    if (opcode == LLVMAnd && trailing_zeros(b) > result.known)
        result = with_low_bits(result, trailing_zeros(b), 0);
    return with_offsets(plan, result, values, bits);
}

static struct shape shift_shape(const struct plan *plan, LLVMOpcode opcode, struct shape a,
                                struct shape b, unsigned bits)
{
    struct shape result = {.level = wider(a.level, b.level)};
    if (b.offsets || b.known < bits || b.low >= bits) {
        if (a.offsets || b.offsets)
            return varying;
        return with_low_bits(result, opcode == LLVMShl ? trailing_zeros(a) : 0, 0);
    }
    unsigned count = (unsigned)b.low;
    if (opcode == LLVMShl)
        return product_shape(plan, a, with_low_bits(b, bits, 1ULL << count), bits);
    if (!cannot_wrap(plan, a, bits))
        return varying;
    uint64_t values[WIDEST_PART] = {0};
    for (unsigned lane = 0; lane < plan->lanes; lane++)
        values[lane] = (a.low + offset(a, lane)) >> count;
    result = with_low_bits(result, a.known > count ? a.known - count : 0, values[0]);
    return with_offsets(plan, result, values, bits);
}

/* A divisor that is a multiple of a part's span never falls between its lanes. */
static struct shape quotient_shape(const struct plan *plan, LLVMOpcode opcode, struct shape a,
                                   struct shape b)
{
    if (b.offsets || differing_bits(plan, a) > trailing_zeros(b))
        return varying;
    a.level = wider(a.level, b.level);
    if (opcode == LLVMUDiv)
        return (struct shape){.level = a.level};
    return with_low_bits(a, least(a.known, trailing_zeros(b)), a.low);
}

/* Nor does such a bound. */
static struct shape comparison_shape(const struct plan *plan, LLVMIntPredicate predicate,
                                     struct shape a, struct shape b, unsigned bits)
{
    bool below = predicate == LLVMIntULT || predicate == LLVMIntSLT || predicate == LLVMIntUGE ||
                 predicate == LLVMIntSGE;
    if (!a.offsets) {
        struct shape swapped = a;
        a = b, b = swapped, below = !below;
    }
    unsigned span = differing_bits(plan, a);
    if (predicate == LLVMIntEQ || predicate == LLVMIntNE || b.offsets || span >= bits ||
        span > b.known || (b.low & low_mask(span)) != (below ? 0 : low_mask(span)))
        return varying;
    return (struct shape){.level = LEVEL_PART};
}

static struct shape cast_shape(const struct plan *plan, struct shape a, unsigned from, unsigned to)
{
    if (to > from && !cannot_wrap(plan, a, from))
        return varying;
    uint64_t values[WIDEST_PART] = {0};
    for (unsigned lane = 0; lane < plan->lanes; lane++)
        values[lane] = offset(a, lane);
    return with_offsets(plan, with_low_bits(a, least(a.known, to), a.low), values, to);
}

/* The number of a 32-bit pointer is not its address on the CPU, but steps as that does. */
static struct shape address_cast_shape(const struct plan *plan, LLVMValueRef cast, struct shape a)
{
    LLVMValueRef operand = LLVMGetOperand(cast, 0);
    struct shape result = cast_shape(plan, a, bits_of(operand), bits_of(cast));
    if (!is_short_pointer(LLVMTypeOf(cast)) && !is_short_pointer(LLVMTypeOf(operand)))
        return result;
    /* An inactive first lane might have the null pointer's number, which is odd. */
    bool may_be_null = is_pointer(LLVMTypeOf(cast)) && !trailing_zeros(a);
    bool widens = is_integer(LLVMTypeOf(cast)) && bits_of(cast) > SHORT_POINTER_BITS;
    if (a.offsets && (may_be_null || widens || !has_small_offsets(plan, a)))
        return varying;
    return with_low_bits(cast_shape(plan, a, 64, least(bits_of(cast), SHORT_POINTER_BITS)), 0, 0);
}

static struct shape gep_shape(const struct analysis *analysis, LLVMValueRef gep)
{
    const struct plan *plan = analysis->plan;
    struct shape sum = shape_of(analysis, LLVMGetOperand(gep, 0));
    struct gep terms = gep_terms(plan->layout, gep);
    for (unsigned i = 0; i < terms.count; i++) {
        struct shape index = shape_of(analysis, terms.terms[i].index);
        unsigned bits = bits_of(terms.terms[i].index);
        /* After wrap-short-offsets, an active lane's index into such memory is far from wrapping.
         */
        bool small =
            is_short_pointer(LLVMTypeOf(gep)) && bits == 32 && has_small_offsets(plan, index);
        if (bits < 64 && !small && !cannot_wrap(plan, index, bits))
            return varying;
        struct shape scale = {.known = 64, .low = (uint64_t)terms.terms[i].scale};
        sum = sum_shape(plan, LLVMAdd, sum, product_shape(plan, index, scale, 64), 64);
    }
    return with_low_bits(sum, 0, 0);
}

/* For operands below LEVEL_LANE. Returns a shape of LEVEL_NONE where no rule applies. */
static struct shape integer_shape(const struct analysis *analysis, LLVMValueRef instruction)
{
    const struct plan *plan = analysis->plan;
    LLVMOpcode opcode = opcode_of(instruction);
    LLVMValueRef first = LLVMGetOperand(instruction, 0);
    unsigned bits = bits_of(instruction), from = bits_of(first);
    struct shape none = {0}, a = shape_of(analysis, first), b = none;
    if (LLVMGetNumOperands(instruction) > 1)
        b = shape_of(analysis, LLVMGetOperand(instruction, 1));
    if (opcode == LLVMICmp && (a.offsets || b.offsets))
        return comparison_shape(plan, LLVMGetICmpPredicate(instruction), a, b, from);
    if (bits < 2 || bits > 64 || from > 64)
        return none;
    if (opcode == LLVMOr && LLVMGetIsDisjoint(instruction))
        opcode = LLVMAdd;
    switch (opcode) {
    case LLVMAdd:
    case LLVMSub: return sum_shape(plan, opcode, a, b, bits);
    case LLVMMul: return product_shape(plan, a, b, bits);
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor:
        if (opcode == LLVMXor && !b.offsets && b.known == bits && b.low == low_mask(bits))
            return sum_shape(plan, LLVMSub, b, a, bits);
        return bitwise_shape(plan, opcode, a, b, bits);
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr: return shift_shape(plan, opcode, a, b, bits);
    case LLVMUDiv:
    case LLVMURem: return quotient_shape(plan, opcode, a, b);
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt:
    case LLVMAddrSpaceCast:
    case LLVMFreeze: return cast_shape(plan, a, from, bits);
    case LLVMPtrToInt:
    case LLVMIntToPtr: return address_cast_shape(plan, instruction, a);
    case LLVMGetElementPtr: return gep_shape(analysis, instruction);
    case LLVMSelect:
        b = merge_shapes(plan, b, shape_of(analysis, LLVMGetOperand(instruction, 2)));
        b.level = wider(b.level, a.level);
        return b;
    default: return none;
    }
}

/* Equal operands give equal results. */
static struct shape plain_shape(const struct analysis *analysis, LLVMValueRef instruction)
{
    struct shape result = {.level = LEVEL_BLOCK};
    bool offsets = false, composite = is_composite(LLVMTypeOf(instruction));
    unsigned count = (unsigned)LLVMGetNumOperands(instruction);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        struct shape shape = shape_of(analysis, operand);
        result.level = wider(result.level, shape.level);
        offsets |= shape.offsets != NULL;
        composite |= is_composite(LLVMTypeOf(operand));
    }
    if (result.level == LEVEL_LANE || (composite && result.level == LEVEL_PART))
        return varying;
    if (count && !composite) {
        struct shape exact = integer_shape(analysis, instruction);
        if (exact.level != LEVEL_NONE)
            return exact;
    }
    return offsets ? varying : result;
}

/* The product of the block's sizes from axis `first` up to `end`; 0 if one is not known. */
static unsigned extent(const struct plan *plan, unsigned first, unsigned end)
{
    return first == end ? 1 : plan->options->block[first] * extent(plan, first + 1, end);
}

bool thread_index_is_regular(const struct plan *plan, unsigned axis)
{
    unsigned row = extent(plan, 0, axis);
    if (row == 1 && extent(plan, axis + 1, 3) == 1)
        return true;
    row = row == 1 ? plan->options->block[axis] : row;
    return row && row % plan->lanes == 0;
}

static struct shape lane_numbers(const struct plan *plan)
{
    return with_low_bits(stepping(plan, 1), (unsigned)__builtin_ctz(plan->lanes), 0);
}

/* For a part that holds several whole rows or planes of the block; LEVEL_NONE for any other. */
static struct shape folded_index_shape(const struct plan *plan, unsigned axis)
{
    unsigned step = extent(plan, 0, axis), size = plan->options->block[axis];
    if (!step || !size || step >= plan->lanes || plan->lanes % step)
        return (struct shape){0};
    unsigned span = plan->lanes / step;
    bool repeats = span % size == 0;
    if (!repeats && size % span && extent(plan, axis + 1, 3) != 1)
        return (struct shape){0};
    uint64_t values[WIDEST_PART] = {0};
    for (unsigned lane = 0; lane < plan->lanes; lane++)
        values[lane] = repeats ? lane / step % size : lane / step;
    struct shape shape = with_offsets(plan, (struct shape){.level = LEVEL_PART}, values, 64);
    return with_low_bits(shape, repeats ? 32 : (unsigned)__builtin_ctz(span), 0);
}

static struct shape thread_index_shape(const struct plan *plan, unsigned axis)
{
    struct shape folded = plan->is_of_tiles ? folded_index_shape(plan, axis) : (struct shape){0};
    if (folded.level != LEVEL_NONE)
        return folded;
    bool moves_fastest = extent(plan, 0, axis) == 1 && plan->options->block[axis] != 1;
    if (!thread_index_is_regular(plan, axis))
        return (struct shape){.level = LEVEL_LANE, .stride = moves_fastest ? 1 : 0};
    return moves_fastest ? lane_numbers(plan) : (struct shape){.level = LEVEL_PART};
}

/* For a call that is made once for a gang, and so has no result for each part. */
static struct shape gang_call_shape(const struct analysis *analysis, LLVMValueRef call)
{
    struct shape result = {.level = LEVEL_BLOCK};
    for (unsigned i = 0; i < operand_count(call); i++)
        result.level = wider(result.level, shape_of(analysis, LLVMGetOperand(call, i)).level);
    return is_uniform(result) ? result : varying;
}

/* For a call that gives lanes the same result if they have the same `key`. Only a meeting, which
 * is never widened, can have one for each part. */
static struct shape shared_by(const struct analysis *analysis, LLVMValueRef call, LLVMValueRef key)
{
    struct shape shape = shape_of(analysis, key);
    if (is_uniform(shape))
        return (struct shape){.level = LEVEL_GANG};
    bool is_by_part = mask_of(call) && shape.level == LEVEL_PART && !shape.offsets;
    return is_by_part ? (struct shape){.level = LEVEL_PART} : varying;
}

static struct shape primitive_shape(const struct analysis *analysis, LLVMValueRef call)
{
    const struct shape gang = {.level = LEVEL_GANG};
    switch (primitive_of(call)->result) {
    case RESULT_BLOCK: return (struct shape){.level = LEVEL_BLOCK};
    case RESULT_WAVE:
    case RESULT_CLOCK: return gang;
    case RESULT_GANG:
        return gang_call_shape(analysis, call).level == LEVEL_BLOCK
                   ? (struct shape){.level = LEVEL_BLOCK}
                   : gang;
    case RESULT_SOURCE: return shared_by(analysis, call, source_lane(call));
    case RESULT_MASK: return shared_by(analysis, call, mask_of(call));
    case RESULT_OPERANDS:
        return is_pure(call) ? plain_shape(analysis, call) : gang_call_shape(analysis, call);
    case RESULT_THREAD_INDEX: return thread_index_shape(analysis->plan, required_axis(call));
    case RESULT_LANE_NUMBER: return lane_numbers(analysis->plan);
    case RESULT_NONE:
    case RESULT_LANE: break;
    }
    return varying;
}

bool is_interleaved(LLVMValueRef value)
{
    return LLVMIsAAllocaInst(value) &&
           LLVMGetMetadata(value, metadata_kind(value, METADATA_INTERLEAVED));
}

static struct shape alloca_shape(const struct plan *plan, LLVMValueRef alloca)
{
    LLVMValueRef interleaved = LLVMGetMetadata(alloca, metadata_kind(alloca, METADATA_INTERLEAVED));
    if (!interleaved)
        return stepping(plan, private_size(plan->layout, alloca));
    LLVMValueRef element_bytes;
    LLVMGetMDNodeOperands(interleaved, &element_bytes);
    return stepping(plan, LLVMConstIntGetZExtValue(element_bytes));
}

static struct shape load_shape(const struct analysis *analysis, LLVMValueRef load)
{
    struct shape address = shape_of(analysis, LLVMGetOperand(load, 0));
    if (address.level == LEVEL_LANE || address.offsets ||
        (address.level == LEVEL_PART && is_composite(LLVMTypeOf(load))))
        return varying;
    /* Only a load that expects other writers can give each gang something else. */
    return (struct shape){.level = wider(address.level, observes_wave(load) ? LEVEL_GANG : 0)};
}

static struct shape phi_shape(const struct analysis *analysis, LLVMValueRef phi)
{
    struct shape result = {0};
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
        if (!LLVMIsUndef(LLVMGetIncomingValue(phi, i)))
            result = merge_shapes(analysis->plan, result,
                                  shape_of(analysis, LLVMGetIncomingValue(phi, i)));
    const struct node *node = flow_node(&analysis->flow, LLVMGetInstructionParent(phi));
    enum level join = analysis->courses[node->index].join;
    if (join > LEVEL_GANG)
        return (struct shape){.level = LEVEL_LANE, .stride = result.stride};
    result.level = wider(result.level, wider(join, LEVEL_BLOCK));
    return result;
}

static struct shape exact_shape(const struct analysis *analysis, LLVMValueRef instruction)
{
    if (primitive_of(instruction))
        return primitive_shape(analysis, instruction);
    switch (opcode_of(instruction)) {
    case LLVMAlloca: return alloca_shape(analysis->plan, instruction);
    case LLVMLoad: return load_shape(analysis, instruction);

    default: return is_pure(instruction) ? plain_shape(analysis, instruction) : varying;
    }
}

struct shape infer_shape(const struct analysis *analysis, LLVMValueRef instruction)
{
    if (LLVMIsAPHINode(instruction))
        return phi_shape(analysis, instruction);
    struct shape shape = exact_shape(analysis, instruction);
    if (shape.level == LEVEL_LANE && shape.stride == NO_STRIDE)
        shape.stride = likely_stride(analysis, instruction);
    return shape;
}
