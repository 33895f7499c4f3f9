/* The layouts of AMD's waves and of mma, and the moves from any one to any other.
 *
 * A shuffle takes one item from each thread, so a change of layout needs one for each item, and no
 * more. Where a meaning passes from the threads to the items, another passes back: they *cross*.
 * The threads that have the first's bit set swap their items along the second's. Each round of
 * shuffles then has one item for every thread, and a like swap afterwards puts them in order. */
#include "compiler/nvptx/tensor.h"

#include "abi/nvidia_kernel.h"
#include "base/invariant.h"
#include "compiler/ir/build.h"

#include <string.h>

/* A meaning is one of these plus the value of the bit. */
enum axis { ROW = 0x100, COLUMN = 0x200, DEPTH = 0x300, PRODUCT = 0x400, COPY = 0x500 };
enum { AXIS_MASK = 0xf00, PADDING = 0xf0, QUAD_BITS = 2, WORD_BITS = 32 };

static const char *const move_names[] = {"rosehip.move.i32", "rosehip.move.i64"};

static void add_bit(struct layout *layout, unsigned meaning)
{
    ASSERT(layout->bits < COUNT_OF(layout->meanings));
    layout->meanings[layout->bits++] = meaning;
}

static void add_bits(struct layout *layout, enum axis axis, unsigned first, unsigned end)
{
    for (unsigned value = first; value < end; value *= 2)
        add_bit(layout, axis + value);
}

static unsigned place_of(const struct layout *layout, unsigned meaning)
{
    unsigned place = 0;
    while (place < layout->bits && layout->meanings[place] != meaning)
        place++;
    return place;
}

static unsigned meaning_of_sum(struct unit *unit, struct matrix_form form, unsigned lane,
                               unsigned slot)
{
    struct matrix_lines lines =
        build_lines_of_sum(unit, form, const_int(unit, 32, lane), const_int(unit, 32, slot));
    unsigned row = (unsigned)LLVMConstIntGetZExtValue(lines.row);
    unsigned column = (unsigned)LLVMConstIntGetZExtValue(lines.column);
    if (row % form.size)
        return ROW + row % form.size;
    return column % form.size ? COLUMN + column % form.size : PRODUCT + row / form.size;
}

struct layout wave_layout_of_sums(struct unit *unit, struct matrix_form form)
{
    struct layout layout = {0};
    for (unsigned lane = 1; lane < NVIDIA_WARP_SIZE; lane *= 2)
        add_bit(&layout, meaning_of_sum(unit, form, lane, 0));
    for (unsigned slot = 1; slot < matrix_sum_slots(form); slot *= 2)
        add_bit(&layout, meaning_of_sum(unit, form, 0, slot));
    if (matrix_wave_size(form) > NVIDIA_WARP_SIZE)
        add_bit(&layout, meaning_of_sum(unit, form, NVIDIA_WARP_SIZE, 0));
    return layout;
}

struct layout mma_layout_of_sums(struct matrix_form form)
{
    struct layout layout = {0};
    add_bits(&layout, COLUMN, TILE_SUMS, TILE_LINES);
    add_bits(&layout, ROW, 1, TILE_LINES);
    add_bits(&layout, COLUMN, 1, TILE_SUMS);
    add_bits(&layout, COLUMN, TILE_LINES, form.size);
    add_bits(&layout, ROW, TILE_LINES, form.size);
    add_bits(&layout, PRODUCT, 1, form.products);
    return layout;
}

/* A and B are alike to mma, so the lines of both count as rows. */
static unsigned meaning_of_lane(struct matrix_form form, const struct matrix_layout *held,
                                unsigned lane)
{
    if (lane < form.size)
        return ROW + lane;
    if (lane >= held->lines)
        return DEPTH + matrix_depth(held, lane / held->lines, 0);
    return form.products > 1 ? PRODUCT + lane / form.size : COPY;
}

static unsigned numbers_in_item(enum number_type type)
{
    return number_bits(type) < WORD_BITS ? WORD_BITS / number_bits(type) : 1;
}

struct layout wave_layout_of_input(struct matrix_form form, enum matrix_input input)
{
    struct matrix_layout held = matrix_layout(form, input);
    struct layout layout = {0};
    for (unsigned lane = 1; lane < NVIDIA_WARP_SIZE; lane *= 2)
        add_bit(&layout, meaning_of_lane(form, &held, lane));
    for (unsigned slot = numbers_in_item(held.type); slot < held.slots; slot *= 2)
        add_bit(&layout, DEPTH + matrix_depth(&held, 0, slot));
    if (matrix_wave_size(form) > NVIDIA_WARP_SIZE)
        add_bit(&layout, meaning_of_lane(form, &held, NVIDIA_WARP_SIZE));
    return layout;
}

bool fills_quad(struct matrix_form form)
{
    return form.depth >= numbers_in_item(form.a) << QUAD_BITS;
}

static LLVMValueRef build_thread_bit(struct unit *unit, unsigned place)
{
    LLVMValueRef bit = build_by(unit, build_register(unit, "laneid"), LLVMAnd, 1 << place);
    return LLVMBuildIsNotNull(unit->builder, bit, "");
}

/* The threads that have one bit set swap the items that differ in another. */
static void build_swap(struct unit *unit, struct fragment *fragment, unsigned thread_place,
                       unsigned item_place)
{
    LLVMValueRef swaps = build_thread_bit(unit, thread_place), old[MOST_ITEMS];
    memcpy((void *)old, (void *)fragment->items, sizeof old);
    for (unsigned i = 0; i < item_count(&fragment->layout); i++)
        fragment->items[i] = LLVMBuildSelect(unit->builder, swaps,
                                             old[i ^ 1U << (item_place - THREAD_BITS)], old[i], "");
}

static LLVMValueRef build_move(struct unit *unit, LLVMValueRef item, LLVMValueRef thread)
{
    if (LLVMIsConstant(item))
        return item;
    const char *name = move_names[type_bits(unit, LLVMTypeOf(item)) > WORD_BITS];
    LLVMValueRef moved = build_const_call(unit, name, LLVMTypeOf(item), VALUES(item, thread));
    add_attribute(callee_of(moved), LLVMAttributeFunctionIndex, "speculatable", 0);
    return moved;
}

void finish_moves(struct unit *unit)
{
    for (size_t i = 0; i < COUNT_OF(move_names); i++) {
        LLVMValueRef function = LLVMGetNamedFunction(unit->module, move_names[i]);
        for (LLVMUseRef use; function && (use = LLVMGetFirstUse(function));) {
            LLVMValueRef move = LLVMGetUser(use);
            build_before(unit, move);
            replace_instruction(move,
                                build_read_lane(unit, all_lanes(unit), LLVMGetOperand(move, 0),
                                                LLVMGetOperand(move, 1)));
        }
    }
}

/* Puts the items in the wanted order, where the threads' bits are right already. */
static void renumber_items(struct fragment *fragment, struct layout wanted)
{
    struct fragment old = *fragment;
    fragment->layout = wanted;
    for (unsigned i = 0; i < item_count(&wanted); i++) {
        unsigned from = 0;
        for (unsigned place = THREAD_BITS; place < wanted.bits; place++)
            if (i >> (place - THREAD_BITS) & 1)
                from |= 1U << (place_of(&old.layout, wanted.meanings[place]) - THREAD_BITS);
        fragment->items[i] = old.items[from];
    }
}

void build_rearranged(struct unit *unit, struct fragment *fragment, struct layout wanted)
{
    struct layout *layout = &fragment->layout;
    ASSERT(layout->bits == wanted.bits);
    /* For each bit of a source's number: which of the receiver's gives it, and what it crosses. */
    unsigned giver[THREAD_BITS], crossed[THREAD_BITS] = {0}, item_place = THREAD_BITS;
    LLVMValueRef source = const_int(unit, 32, 0);
    for (unsigned place = 0; place < THREAD_BITS; place++) {
        giver[place] = place_of(&wanted, layout->meanings[place]);
        if (giver[place] >= THREAD_BITS) {
            while ((giver[place] = place_of(&wanted, layout->meanings[item_place])) >= THREAD_BITS)
                item_place++;
            layout->meanings[item_place] = layout->meanings[place];
            layout->meanings[place] = wanted.meanings[giver[place]];
            crossed[place] = item_place++;
            build_swap(unit, fragment, place, crossed[place]);
        }
        LLVMValueRef bit = LLVMBuildZExt(unit->builder, build_thread_bit(unit, giver[place]),
                                         LLVMTypeOf(source), "");
        source = LLVMBuildOr(unit->builder, source, build_by(unit, bit, LLVMShl, place), "");
    }
    for (unsigned i = 0; i < item_count(layout); i++) {
        unsigned flipped = 0;
        for (unsigned place = 0; place < THREAD_BITS; place++)
            if (crossed[place])
                flipped |= (i >> (crossed[place] - THREAD_BITS) & 1) << place;
        fragment->items[i] =
            build_move(unit, fragment->items[i], build_by(unit, source, LLVMXor, flipped));
    }
    for (unsigned place = 0; place < THREAD_BITS; place++)
        if (crossed[place])
            build_swap(unit, fragment, giver[place], crossed[place]);
    renumber_items(fragment, wanted);
}

/* Where both halves of the wave hold all of an input, each keeps half of its items. */
static void share_out_copies(struct unit *unit, struct fragment *fragment)
{
    struct layout *layout = &fragment->layout;
    unsigned place = place_of(layout, COPY);
    if (place == layout->bits)
        return;
    build_swap(unit, fragment, place, layout->bits - 1);
    layout->meanings[place] = layout->meanings[--layout->bits];
}

static void pad_with_zeros(struct fragment *fragment, unsigned meaning)
{
    unsigned count = item_count(&fragment->layout);
    add_bit(&fragment->layout, meaning);
    for (unsigned i = count; i < 2 * count; i++)
        fragment->items[i] = LLVMConstNull(LLVMTypeOf(fragment->items[0]));
}

/* Adds, from `place` on, the bits of an axis that `wanted` lacks, while it has fewer than `most`.
 */
static void take_bits(struct layout *wanted, const struct layout *from, enum axis axis,
                      unsigned place, unsigned most)
{
    for (; place < from->bits && wanted->bits < most; place++) {
        unsigned meaning = from->meanings[place];
        if ((meaning & AXIS_MASK) == axis && place_of(wanted, meaning) == wanted->bits)
            add_bit(wanted, meaning);
    }
}

void build_mma_input(struct unit *unit, struct fragment *fragment, unsigned neighbours)
{
    share_out_copies(unit, fragment);
    struct layout wanted = {0}, *layout = &fragment->layout;
    take_bits(&wanted, layout, DEPTH, THREAD_BITS, (unsigned)__builtin_ctz(neighbours));
    take_bits(&wanted, layout, DEPTH, 0, QUAD_BITS);
    while (wanted.bits < QUAD_BITS) {
        pad_with_zeros(fragment, DEPTH + PADDING + wanted.bits);
        add_bit(&wanted, DEPTH + PADDING + wanted.bits);
    }
    add_bits(&wanted, ROW, 1, TILE_LINES);
    take_bits(&wanted, layout, DEPTH, 0, layout->bits);
    take_bits(&wanted, layout, ROW, 0, layout->bits);
    take_bits(&wanted, layout, PRODUCT, 0, layout->bits);
    build_rearranged(unit, fragment, wanted);
}
