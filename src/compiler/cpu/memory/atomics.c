/* A block runs on one thread, so its shared memory needs no locked instruction. In global memory,
 * lanes that agree on the address make one atomic between them. */
#include "base/invariant.h"
#include "compiler/cpu/analysis/linear.h"
#include "compiler/cpu/analysis/records.h"
#include "compiler/cpu/gang/choice.h"
#include "compiler/cpu/gang/explain.h"
#include "compiler/cpu/gang/lanes.h"
#include "compiler/cpu/gang/mask.h"
#include "compiler/cpu/gang/values.h"
#include "compiler/cpu/memory/address.h"
#include "compiler/cpu/memory/memory.h"
#include "compiler/cpu/memory/ordering.h"
#include "compiler/cpu/memory/pending.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/inspect.h"

#include <llvm-c/Target.h>

void widen_fence(struct widener *w, LLVMValueRef fence)
{
    if (!is_block_scoped(fence))
        LLVMBuildFence(w->builder, LLVMGetOrdering(fence), false, "");
    else if (w->plan->may_wait)
        build_compiler_fence(w->unit);
}

static LLVMValueRef compute(struct widener *w, const struct operation *operation, LLVMOpcode opcode,
                            LLVMValueRef a, LLVMValueRef b)
{
    if (opcode)
        return LLVMBuildBinOp(w->builder, opcode, a, b, "");
    return build_intrinsic(w->unit, operation->intrinsic, TYPES(LLVMTypeOf(a)), VALUES(a, b));
}

LLVMValueRef combine_operands(struct widener *w, const struct operation *operation, LLVMValueRef a,
                              LLVMValueRef b)
{
    return compute(w, operation, operation->combine, a, b);
}

static LLVMValueRef plain_load(struct widener *w, LLVMTypeRef type, LLVMValueRef pointer)
{
    LLVMValueRef load = LLVMBuildLoad2(w->builder, type, pointer, "");
    LLVMSetAlignment(load, 1);
    return load;
}

static LLVMValueRef update_plainly(struct widener *w, const struct operation *operation,
                                   LLVMValueRef pointer, LLVMValueRef value)
{
    LLVMValueRef old = plain_load(w, LLVMTypeOf(value), pointer);
    LLVMSetAlignment(
        LLVMBuildStore(w->builder, compute(w, operation, operation->apply, old, value), pointer),
        1);
    return old;
}

static LLVMValueRef exchange_plainly(struct widener *w, LLVMValueRef pointer, LLVMValueRef expected,
                                     LLVMValueRef value)
{
    LLVMBuilderRef builder = w->builder;
    LLVMValueRef old = plain_load(w, LLVMTypeOf(value), pointer);
    LLVMValueRef same = LLVMBuildICmp(builder, LLVMIntEQ, old, expected, "");
    LLVMSetAlignment(
        LLVMBuildStore(builder, LLVMBuildSelect(builder, same, value, old, ""), pointer), 1);
    LLVMTypeRef pair =
        LLVMStructTypeInContext(w->unit->context, TYPES(LLVMTypeOf(old), LLVMTypeOf(same)), false);
    return LLVMBuildInsertValue(
        builder, LLVMBuildInsertValue(builder, LLVMGetPoison(pair), old, 0, ""), same, 1, "");
}

static LLVMValueRef build_atomic(struct widener *w, LLVMValueRef atomic, LLVMValueRef *operands)
{
    const struct operation *operation = operation_of(atomic);
    const struct pending_table *table = map_get(&w->plan->deferred, atomic);
    if (table) {
        build_deferred_atomic(w, table, operands[0], operands[1]);
        return LLVMGetPoison(table->type);
    }
    if (operation && is_block_memory(address_of(atomic)))
        return update_plainly(w, operation, operands[0], operands[1]);
    if (LLVMIsAAtomicCmpXchgInst(atomic) && is_block_memory(address_of(atomic)))
        return exchange_plainly(w, operands[0], operands[1], operands[2]);
    if (LLVMIsAAtomicRMWInst(atomic))
        return LLVMBuildAtomicRMW(w->builder, LLVMGetAtomicRMWBinOp(atomic), operands[0],
                                  operands[1], order_of_update(w, atomic), false);
    return LLVMBuildAtomicCmpXchg(w->builder, operands[0], operands[1], operands[2],
                                  order_of_update(w, atomic), order_of_failed_swap(w, atomic),
                                  false);
}

/* With a `context`, the address is a base plus the lane's entry in an array of indices. */
struct indexed {
    LLVMValueRef base, indices;
    LLVMTypeRef index_type, step;
};

static LLVMValueRef run_lane(struct widener *w, LLVMValueRef atomic, LLVMValueRef *operands,
                             void *context)
{
    const struct indexed *indexed = context;
    if (indexed) {
        LLVMValueRef index = read_lane(w, indexed->indices, indexed->index_type, w->lane);
        operands[0] = LLVMBuildGEP2(w->builder, indexed->step, indexed->base, &index, 1, "");
    }
    return build_atomic(w, atomic, operands);
}

static LLVMValueRef neutral_element(const struct operation *operation, LLVMTypeRef type)
{
    if (!is_integer(scalar_type(type)))
        return real_like(type, operation->combine ? -0.0 : __builtin_nan(""));
    int64_t lowest = (int64_t)(UINT64_MAX << (LLVMGetIntTypeWidth(scalar_type(type)) - 1));
    switch (operation->kind) {
    case LLVMAtomicRMWBinOpAnd:
    case LLVMAtomicRMWBinOpUMin: return int_like(type, -1);
    case LLVMAtomicRMWBinOpMax: return int_like(type, lowest);
    case LLVMAtomicRMWBinOpMin: return int_like(type, ~lowest);
    default: return int_like(type, 0);
    }
}

/* Moves every lane `distance` up, and fills in from `low`. */
static LLVMValueRef shift_lanes(struct widener *w, LLVMValueRef low, LLVMValueRef vector,
                                unsigned distance)
{
    int64_t sources[MAX_LANES];
    for (unsigned lane = 0; lane < MAX_LANES; lane++)
        sources[lane] = w->plan->lanes + lane - distance;
    return LLVMBuildShuffleVector(w->builder, low, vector,
                                  const_lanes(w, int_type(w->unit, 32), sources), "");
}

static LLVMValueRef running_totals(struct widener *w, const struct operation *operation,
                                   LLVMValueRef vector)
{
    LLVMValueRef neutral = neutral_element(operation, LLVMTypeOf(vector));
    for (unsigned distance = 1; distance < w->plan->lanes; distance *= 2)
        vector = combine_operands(w, operation, shift_lanes(w, neutral, vector, distance), vector);
    return vector;
}

static LLVMValueRef last_lane(struct widener *w, LLVMValueRef vector)
{
    return LLVMBuildExtractElement(w->builder, vector, const_int(w->unit, 32, w->plan->lanes - 1),
                                   "");
}

/* One atomic for each wave that has an active lane. Nobody reads the result. */
static void widen_float_sum(struct widener *w, LLVMValueRef atomic,
                            const struct operation *operation, LLVMValueRef pointer)
{
    ASSERT(!splits_waves(w->plan) && !LLVMGetFirstUse(atomic));
    LLVMValueRef neutral = neutral_element(operation, vector_type(w, LLVMTypeOf(atomic)));
    unsigned parts = w->plan->parts, in_wave = w->unit->wave_size / w->plan->lanes;
    LLVMValueRef operands[MAX_PARTS] = {0};
    FOR_PARTS (p, w)
        operands[p] = blend(w, p, get_vector(w, LLVMGetOperand(atomic, 1), p), neutral);
    for (unsigned first = 0; first < parts; first += in_wave) {
        LLVMValueRef sums = operands[first], active = w->mask.part[first];
        for (unsigned p = first + 1; p < first + in_wave && p < parts; p++) {
            sums = combine_operands(w, operation, sums, operands[p]);
            active = LLVMBuildOr(w->builder, active, w->mask.part[p], "");
        }
        struct choice some = choice_begin(w, vector_any(w, active));
        LLVMValueRef sum = last_lane(w, running_totals(w, operation, sums));
        build_atomic(w, atomic, (LLVMValueRef[]){pointer, sum, NULL});
        choice_end(w, &some, NULL, NULL, 0);
    }
}

/* Each lane gets what it would have if the lanes had gone in order. */
static void widen_combined(struct widener *w, LLVMValueRef atomic,
                           const struct operation *operation, LLVMValueRef pointer)
{
    if (rounds(operation)) {
        widen_float_sum(w, atomic, operation, pointer);
        return;
    }
    LLVMValueRef neutral = neutral_element(operation, vector_type(w, LLVMTypeOf(atomic)));
    LLVMValueRef before[MAX_PARTS], carried = neutral;
    bool wanted = LLVMGetFirstUse(atomic) != NULL;
    FOR_PARTS (p, w) {
        LLVMValueRef values = blend(w, p, get_vector(w, LLVMGetOperand(atomic, 1), p), neutral);
        LLVMValueRef totals = combine_operands(
            w, operation, carried, wanted ? running_totals(w, operation, values) : values);
        before[p] = shift_lanes(w, carried, totals, 1);
        carried = wanted ? splat(w, last_lane(w, totals)) : totals;
    }
    LLVMValueRef total = last_lane(w, wanted ? carried : running_totals(w, operation, carried));
    LLVMValueRef operands[] = {pointer, total, NULL};
    LLVMValueRef old = splat(w, build_atomic(w, atomic, operands));
    FOR_PARTS (p, w)
        before[p] = compute(w, operation, operation->apply, old, before[p]);
    set_items(w, atomic, before);
}

/* For lanes that probably have few addresses among them: one atomic for each. */
static void widen_by_address(struct widener *w, LLVMValueRef atomic,
                             const struct operation *operation)
{
    LLVMBuilderRef builder = w->builder;
    LLVMValueRef pointers[MAX_PARTS] = {0};
    FOR_PARTS (p, w)
        pointers[p] = LLVMBuildFreeze(builder, get_vector(w, address_of(atomic), p), "");
    LLVMValueRef array = spill_parts(w, pointers);
    const struct mask all = w->mask;
    struct counted_loop loop = build_loop(w->unit, mask_bits(w, &all));
    LLVMValueRef pointer = read_lane(w, array, pointer_type(w->unit), lowest_bit(w, loop.index));
    FOR_PARTS (p, w)
        w->mask.part[p] = LLVMBuildAnd(
            builder, LLVMBuildICmp(builder, LLVMIntEQ, pointers[p], splat(w, pointer), ""),
            all.part[p], "");
    w->mask.full = w->mask.has_whole_parts = false;
    widen_combined(w, atomic, operation, pointer);
    end_bit_loop(w, loop, mask_bits(w, &w->mask));
    w->mask = all;
}

/* Whether `value` is a load that would read the same again at `later`, and while that updates
 * shared memory. */
static bool can_be_read_again(LLVMValueRef value, LLVMValueRef later)
{
    if (!LLVMIsALoadInst(value) || observes_wave(value) ||
        space_of(address_of(value)) != SPACE_GLOBAL)
        return false;
    LLVMValueRef between = LLVMGetPreviousInstruction(later);
    while (between && between != value && is_pure(between))
        between = LLVMGetPreviousInstruction(between);
    return between == value;
}

/* A histogram's indices are better read one by one from where they lie than out of vectors. Returns
 * false if the atomic is not of that kind. */
static bool update_by_loaded_index(struct widener *w, LLVMValueRef atomic)
{
    struct unit *unit = w->unit;
    LLVMValueRef operand = LLVMGetOperand(atomic, 1);
    struct linear bin = linear_form(w->analysis, address_of(atomic));
    if (!w->mask.full || !is_block_memory(address_of(atomic)) || !is_uniform(shape(w, operand)) ||
        !is_uniform(shape(w, bin.base)) || !bin.index || bin.scale <= 0 ||
        !can_be_read_again(bin.index, atomic))
        return false;
    struct address source;
    address_find(w, address_of(bin.index), &source);
    if (!source.regular)
        return false;
    LLVMValueRef bins =
        build_byte_offset(unit, get_scalar(w, bin.base, 0), const_int(unit, 64, bin.constant));
    FOR_PARTS (p, w) {
        for (unsigned lane = 0; lane < w->plan->lanes; lane++) {
            LLVMValueRef offset = const_int(unit, 64, source.place.offsets[lane]);
            LLVMValueRef index = plain_load(w, LLVMTypeOf(bin.index),
                                            build_byte_offset(unit, source.place.base[p], offset));
            index = LLVMBuildIntCast2(w->builder, index, int_type(unit, 64),
                                      bin.extension != LLVMZExt, "");
            update_plainly(w, operation_of(atomic),
                           build_element(unit, bins, (uint64_t)bin.scale, index),
                           get_scalar(w, operand, 0));
        }
    }
    return true;
}

/* In shared memory, lanes with neighbouring elements update them as one vector. The parts go in
 * turn, since two may have the same elements. Returns false if the lanes lie otherwise. */
static bool update_as_vectors(struct widener *w, LLVMValueRef atomic, const struct address *address)
{
    LLVMTypeRef type = vector_type(w, LLVMTypeOf(atomic)), pointer = pointer_type(w->unit);
    const int64_t *offsets = address->place.offsets;
    int64_t size = (int64_t)LLVMStoreSizeOfType(w->plan->layout, LLVMTypeOf(atomic));
    unsigned smallest = w->plan->target->smallest_masked;
    bool is_row = address->regular && (w->mask.full || (smallest && size >= smallest));
    for (unsigned lane = 1; is_row && lane < w->plan->lanes; lane++)
        is_row = (uint64_t)offsets[lane] - (uint64_t)offsets[lane - 1] == (uint64_t)size;
    if (!is_row)
        return false;
    LLVMValueRef olds[MAX_PARTS];
    FOR_PARTS (p, w) {
        LLVMValueRef mask = w->mask.part[p];
        LLVMValueRef start =
            build_byte_offset(w->unit, address->place.base[p], const_int(w->unit, 64, offsets[0]));
        olds[p] = build_intrinsic(w->unit, "llvm.masked.load", TYPES(type, pointer),
                                  VALUES(start, mask, LLVMConstNull(type)));
        LLVMValueRef updated = compute(w, operation_of(atomic), operation_of(atomic)->apply,
                                       olds[p], get_vector(w, LLVMGetOperand(atomic, 1), p));
        build_intrinsic(w->unit, "llvm.masked.store", TYPES(type, pointer),
                        VALUES(updated, start, mask));
    }
    set_items(w, atomic, olds);
    return true;
}

static void run_lanes(struct widener *w, LLVMValueRef atomic, const struct address *address)
{
    if (!address->index[0] || address->scale <= 0 || !address->uniform_base) {
        each_lane(w, atomic, run_lane, NULL);
        return;
    }
    struct indexed indexed = {address->place.base[0], spill_parts(w, address->index),
                              scalar_type(LLVMTypeOf(address->index[0])),
                              LLVMArrayType2(int_type(w->unit, 8), (uint64_t)address->scale)};
    each_lane(w, atomic, run_lane, &indexed);
}

/* Nothing can see a deferred update that adds 0, as most of a sparse histogram's do. */
static void run_lanes_that_change(struct widener *w, LLVMValueRef atomic,
                                  const struct address *address)
{
    LLVMValueRef neutral =
        neutral_element(operation_of(atomic), vector_type(w, LLVMTypeOf(atomic)));
    const struct mask all = w->mask;
    FOR_PARTS (p, w) {
        LLVMValueRef operands = blend(w, p, get_vector(w, LLVMGetOperand(atomic, 1), p), neutral);
        w->mask.part[p] = LLVMBuildICmp(w->builder, LLVMIntNE,
                                        LLVMBuildFreeze(w->builder, operands, ""), neutral, "");
    }
    w->mask.full = w->mask.has_whole_parts = false;
    struct choice some = choice_begin(w, mask_any(w, &w->mask));
    run_lanes(w, atomic, address);
    choice_end(w, &some, NULL, NULL, 0);
    w->mask = all;
}

void widen_atomic(struct widener *w, LLVMValueRef atomic)
{
    if (is_one_thread(w)) {
        each_lane(w, atomic, run_lane, NULL);
        return;
    }
    const struct operation *operation = operation_of(atomic);
    LLVMTypeRef type = accessed_type(atomic);
    struct shape form = shape(w, address_of(atomic));
    uint64_t bits = LLVMSizeOfTypeInBits(w->plan->layout, type);
    bool wanted = LLVMGetFirstUse(atomic) != NULL;
    /* A lane that reads back a float sum must see one that the memory really held. */
    bool combines = operation && !is_composite(type) && bits <= 64 &&
                    (is_integer(type) || (!wanted && bits >= 32));
    if (combines && is_uniform(form)) {
        widen_combined(w, atomic, operation, get_scalar(w, address_of(atomic), 0));
        return;
    }
    if (combines && !wanted && form.stride == 0) {
        widen_by_address(w, atomic, operation);
        return;
    }
    struct address address;
    address_find(w, address_of(atomic), &address);
    if (operation && is_block_memory(address_of(atomic)) && fits_vector(w->plan, type) &&
        update_as_vectors(w, atomic, &address))
        return;
    explain(w, atomic, "lane by lane", "the lanes of an atomic may have different addresses");
    if (combines && !wanted && update_by_loaded_index(w, atomic))
        return;
    if (combines && is_integer(type) && map_get(&w->plan->deferred, atomic) &&
        shape(w, LLVMGetOperand(atomic, 1)).level == LEVEL_LANE)
        run_lanes_that_change(w, atomic, &address);
    else
        run_lanes(w, atomic, &address);
}
