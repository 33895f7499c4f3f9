/* A micro-kernel first unpacks each input into a *panel*: for each depth, the numbers of all lines
 * side by side. Then it takes the sums a *tile* at a time into registers, and goes down the panels
 * with a few vectors of B and single numbers of A.
 *
 * A vector of NVIDIA's sums has a row in each quad. There the panels keep the lanes' order: for
 * each slot of a line, the quads of all lines. A number of A is then spread over its own quad. */
#include "compiler/cpu/gang/matrix_kernel.h"

#include "base/invariant.h"
#include "compiler/cpu/gang/choice.h"
#include "compiler/cpu/gang/mask.h"
#include "compiler/ir/inspect.h"

#include <llvm-c/Target.h>

/* Eight vectors keep two multipliers busy, and leave registers for the factors. */
enum { TILE_VECTORS = 8, TILE_SLOTS = 4, TILE_PARTS = 2, UNROLLED_DEPTH = 8 };
enum { SHORT_BITS = 16, WORD_BITS = 32, WORD_BYTES = 4 };

struct kernel {
    struct widener *w;
    struct unit *unit;
    LLVMValueRef function;
    struct matrix_form form;
    LLVMTypeRef vector; /* of sums */
    unsigned slots;     /* of sums */
    unsigned packed;    /* the numbers in each element of a panel: 1, 2 shorts or 4 bytes */
    LLVMValueRef panels[INPUT_COUNT];

    /* The tile in hand. */
    unsigned tile_slots, tile_parts;
    struct matrix_lines corner;
    LLVMValueRef running[TILE_VECTORS][TILE_PARTS]; /* variables */
};

// NOLINTBEGIN(bugprone-macro-parentheses): the first arguments name variables.
#define FOR_TILE(slot, part, k)                                                                    \
    for (unsigned slot = 0; slot < (k)->tile_slots; slot++)                                        \
        for (unsigned part = 0; part < (k)->tile_parts; part++)
// NOLINTEND(bugprone-macro-parentheses)

static LLVMValueRef number(const struct kernel *k, unsigned value)
{
    return const_int(k->unit, 32, value);
}

static LLVMValueRef build_local(struct kernel *k, LLVMTypeRef type)
{
    struct position position = move_to_end_of(k->w, LLVMGetEntryBasicBlock(k->function));
    LLVMValueRef local = LLVMBuildAlloca(k->unit->builder, type, "");
    LLVMSetAlignment(local, CACHE_LINE);
    move_back(k->w, position);
    return local;
}

/* The address of array[variable + constant]. */
static LLVMValueRef build_at(struct kernel *k, LLVMTypeRef type, LLVMValueRef array,
                             LLVMValueRef variable, unsigned constant)
{
    LLVMBuilderRef builder = k->unit->builder;
    variable = LLVMBuildZExt(builder, variable, int_type(k->unit, 64), "");
    array = LLVMBuildInBoundsGEP2(builder, type, array, &variable, 1, "");
    return LLVMBuildInBoundsGEP2(builder, type, array, VALUES(number(k, constant)), "");
}

static LLVMValueRef build_load(struct kernel *k, LLVMTypeRef type, LLVMValueRef address)
{
    LLVMValueRef load = LLVMBuildLoad2(k->unit->builder, type, address, "");
    LLVMSetAlignment(load, sizeof(uint32_t));
    return load;
}

static LLVMValueRef build_panel_vector(struct kernel *k, const struct matrix_layout *layout,
                                       const LLVMValueRef *words, unsigned slot)
{
    if (k->packed == 1)
        return build_number(k->unit, layout->type, words, slot);
    unsigned bits = WORD_BITS / k->packed;
    if (number_bits(layout->type) == bits)
        return words[slot / k->packed];
    LLVMValueRef word = LLVMConstNull(LLVMTypeOf(words[0]));
    for (unsigned i = 0; i < k->packed; i++) {
        LLVMValueRef field = build_number(k->unit, layout->type, words, slot + i);
        field = build_by(k->unit, field, LLVMAnd, (1 << bits) - 1);
        word = LLVMBuildOr(k->unit->builder, build_by(k->unit, field, LLVMShl, (int64_t)i * bits),
                           word, "");
    }
    return word;
}

/* Of B, the four numbers that a quad of sums wants become neighbours. */
static LLVMValueRef build_regrouped(struct kernel *k, LLVMValueRef words)
{
    LLVMValueRef sources[TILE_LINES * QUAD];
    for (unsigned i = 0; i < COUNT_OF(sources); i++) {
        unsigned line = i % QUAD * TILE_SUMS + i / QUAD % TILE_SUMS;
        sources[i] = number(k, line * QUAD + i / TILE_LINES);
    }
    return LLVMBuildShuffleVector(k->unit->builder, words, words,
                                  LLVMConstVector(sources, COUNT_OF(sources)), "");
}

static void unpack_quads(struct kernel *k, enum matrix_input input,
                         const struct matrix_layout *layout)
{
    LLVMTypeRef word = int_type(k->unit, 32);
    unsigned wave = k->unit->wave_size, in_tile = layout->slots / layout->tiles;
    LLVMValueRef words[MOST_INPUT_WORDS];
    for (unsigned i = 0; i < layout->words; i++) {
        words[i] = build_load(k, LLVMVectorType(word, wave),
                              build_at(k, word, LLVMGetParam(k->function, KERNEL_WORDS),
                                       number(k, 0), (layout->first_word + i) * wave));
        if (input == INPUT_B)
            words[i] = build_regrouped(k, words[i]);
    }
    for (unsigned slot = 0; slot < layout->slots; slot += k->packed) {
        unsigned place = slot % in_tile / k->packed * layout->tiles + slot / in_tile;
        LLVMValueRef store =
            LLVMBuildStore(k->unit->builder, build_panel_vector(k, layout, words, slot),
                           build_at(k, working_type(k->unit, layout->type), k->panels[input],
                                    number(k, 0), place * wave));
        LLVMSetAlignment(store, CACHE_LINE);
    }
}

static void unpack(struct kernel *k, enum matrix_input input)
{
    struct unit *unit = k->unit;
    struct matrix_layout layout = matrix_layout(k->form, input);
    if (!layout.slots)
        return;
    LLVMTypeRef element = working_type(unit, layout.type), word = int_type(unit, 32);
    unsigned wave = unit->wave_size;
    k->panels[input] =
        build_local(k, LLVMArrayType2(element, (uint64_t)layout.slots / k->packed * wave));
    if (k->form.family == FAMILY_NVIDIA) {
        unpack_quads(k, input, &layout);
        return;
    }

    struct counted_loop parts = build_loop(unit, number(k, 0));
    LLVMValueRef lane = build_by(unit, parts.index, LLVMMul, k->w->plan->lanes);
    LLVMValueRef words[MOST_INPUT_WORDS];
    for (unsigned i = 0; i < layout.words; i++) {
        words[i] = build_load(k, vector_type(k->w, word),
                              build_at(k, word, LLVMGetParam(k->function, KERNEL_WORDS), lane,
                                       (layout.first_word + i) * wave));
        if (k->form.flushes)
            words[i] = build_flushed_word(unit, layout.type, words[i]);
    }
    LLVMValueRef group = build_by(unit, lane, LLVMUDiv, layout.lines);
    LLVMValueRef start =
        LLVMBuildAdd(unit->builder,
                     build_by(unit, group, LLVMMul, (int64_t)layout.run / k->packed * layout.lines),
                     build_by(unit, lane, LLVMURem, layout.lines), "");
    for (unsigned slot = 0; slot < layout.slots; slot += k->packed) {
        unsigned depth = matrix_depth(&layout, 0, slot) / k->packed;
        LLVMBuildStore(unit->builder, build_panel_vector(k, &layout, words, slot),
                       build_at(k, element, k->panels[input], start, depth * layout.lines));
    }
    build_loop_end(unit, parts, number(k, k->w->plan->parts));
}

/* How far the line for a sum of the tile lies from that for its first. */
static unsigned line_in_tile(struct kernel *k, enum matrix_input input, unsigned slot,
                             unsigned lane)
{
    struct matrix_lines lines =
        build_lines_of_sum(k->unit, k->form, number(k, lane), number(k, slot));
    return (unsigned)LLVMConstIntGetZExtValue(has_rows(input) ? lines.row : lines.column);
}

/* As build_numbers. `further` goes once round the quad. */
static LLVMValueRef build_quad_numbers(struct kernel *k, enum matrix_input input, unsigned first,
                                       LLVMValueRef depth, unsigned further)
{
    struct unit *unit = k->unit;
    struct matrix_layout layout = matrix_layout(k->form, input);
    unsigned lanes = k->w->plan->lanes, run = layout.run / k->packed, group = further / run;
    bool is_a = input == INPUT_A;
    LLVMValueRef start =
        LLVMBuildNUWAdd(unit->builder, build_by(unit, depth, LLVMMul, layout.lines),
                        build_by(unit, is_a ? k->corner.row : k->corner.column, LLVMMul, QUAD), "");
    unsigned place =
        (further % run * layout.lines + first) * QUAD + (is_a ? 0 : group * TILE_LINES);
    LLVMTypeRef element = working_type(unit, layout.type);
    LLVMValueRef span = build_load(k, LLVMVectorType(element, is_a ? lanes : QUAD),
                                   build_at(k, element, k->panels[input], start, place));
    int64_t offsets[MAX_LANES];
    for (unsigned lane = 0; lane < lanes; lane++)
        offsets[lane] = is_a ? lane / QUAD * QUAD + group : lane % QUAD;
    return LLVMBuildShuffleVector(unit->builder, span, span,
                                  const_lanes(k->w, int_type(unit, 32), offsets), "");
}

/* The numbers at depth + further that meet in a vector of the tile; one, if all lanes agree. */
static LLVMValueRef build_numbers(struct kernel *k, enum matrix_input input, unsigned slot,
                                  unsigned part, LLVMValueRef depth, unsigned further)
{
    struct unit *unit = k->unit;
    struct matrix_layout layout = matrix_layout(k->form, input);
    unsigned lanes = k->w->plan->lanes, first = line_in_tile(k, input, slot, part * lanes);
    if (k->form.family == FAMILY_NVIDIA)
        return build_quad_numbers(k, input, first, depth, further);
    int64_t offsets[MAX_LANES], last = 0;
    for (unsigned lane = 0; lane < lanes; lane++) {
        offsets[lane] = line_in_tile(k, input, slot, part * lanes + lane) - first;
        last = offsets[lane] > last ? offsets[lane] : last;
    }
    LLVMTypeRef element = working_type(unit, layout.type);
    LLVMValueRef start =
        LLVMBuildNUWAdd(unit->builder, build_by(unit, depth, LLVMMul, layout.lines),
                        has_rows(input) ? k->corner.row : k->corner.column, "");
    LLVMValueRef address =
        build_at(k, element, k->panels[input], start, further * layout.lines + first);
    if (!last)
        return build_load(k, element, address);
    LLVMValueRef span = build_load(k, LLVMVectorType(element, (unsigned)last + 1), address);
    return LLVMBuildShuffleVector(unit->builder, span, span,
                                  const_lanes(k->w, int_type(unit, 32), offsets), "");
}

static LLVMValueRef build_vector(struct kernel *k, enum matrix_input input, unsigned slot,
                                 unsigned part, LLVMValueRef depth, unsigned further)
{
    LLVMValueRef numbers = build_numbers(k, input, slot, part, depth, further);
    return is_vector(LLVMTypeOf(numbers)) ? numbers : splat(k->w, numbers);
}

/* The row of B that a number of A meets. In a sparse product that depends on A's row. */
static LLVMValueRef build_partners(struct kernel *k, unsigned slot, unsigned part,
                                   LLVMValueRef depth, unsigned further)
{
    if (k->form.kind != KIND_SPARSE)
        return build_vector(k, INPUT_B, slot, part, depth, further);
    LLVMValueRef position = build_numbers(k, INPUT_POSITIONS, slot, part, depth, further);
    ASSERT(!is_vector(LLVMTypeOf(position)));
    LLVMValueRef group = build_by(k->unit, depth, LLVMMul, SPARSE_GROUP / SPARSE_KEPT);
    return build_vector(k, INPUT_B, slot, part, LLVMBuildAdd(k->unit->builder, group, position, ""),
                        further / SPARSE_KEPT * SPARSE_GROUP);
}

static LLVMValueRef build_dot(struct kernel *k, LLVMValueRef a, LLVMValueRef b)
{
    const struct target *target = k->w->plan->target;
    if (k->packed < WORD_BYTES)
        return target->dot_shorts(k->unit, a, b);
    return target->dot_any_bytes(k->unit, (struct factor){a, k->form.a != NUMBER_U8},
                                 (struct factor){b, k->form.b != NUMBER_U8});
}

static void add_row_of_products(struct kernel *k, LLVMValueRef depth, unsigned further)
{
    struct unit *unit = k->unit;
    FOR_TILE(slot, part, k)
    {
        LLVMValueRef a = build_vector(k, INPUT_A, slot, part, depth, further);
        LLVMValueRef b = build_partners(k, slot, part, depth, further);
        LLVMValueRef sum = build_load(k, k->vector, k->running[slot][part]);
        if (k->packed == 1)
            sum = build_product_step(unit, k->form.a, sum, a, b);
        else
            sum = LLVMBuildAdd(unit->builder, sum, build_dot(k, a, b), "");
        LLVMBuildStore(unit->builder, sum, k->running[slot][part]);
    }
}

static void add_products(struct kernel *k, unsigned first, unsigned count)
{
    unsigned unrolled = count < UNROLLED_DEPTH ? count : UNROLLED_DEPTH;
    if (k->form.family == FAMILY_NVIDIA)
        unrolled = QUAD * matrix_layout(k->form, INPUT_A).run / k->packed;
    struct counted_loop rounds = build_loop(k->unit, number(k, first / unrolled));
    LLVMValueRef depth = build_by(k->unit, rounds.index, LLVMMul, unrolled);
    for (unsigned further = 0; further < unrolled; further++)
        add_row_of_products(k, depth, further);
    build_loop_end(k->unit, rounds, number(k, (first + count) / unrolled));
}

/* `first` counts the vectors before the tile. */
static LLVMValueRef sums_at(struct kernel *k, LLVMValueRef first, unsigned slot, unsigned part)
{
    return build_at(k, k->vector, LLVMGetParam(k->function, KERNEL_SUMS), first,
                    part * k->slots + slot);
}

static void compute_scaled_tile(struct kernel *k, LLVMValueRef first)
{
    LLVMBuilderRef builder = k->unit->builder;
    for (unsigned i = 0; i < k->form.depth / SCALED_DEPTH; i++) {
        FOR_TILE(slot, part, k)
        LLVMBuildStore(builder, LLVMConstNull(k->vector), k->running[slot][part]);
        add_products(k, i * SCALED_DEPTH, SCALED_DEPTH);
        FOR_TILE(slot, part, k)
        {
            LLVMValueRef address = sums_at(k, first, slot, part);
            LLVMValueRef sum = build_load(k, k->vector, address);
            LLVMValueRef products = build_load(k, k->vector, k->running[slot][part]);
            LLVMValueRef a = build_vector(k, INPUT_A_SCALES, slot, part, number(k, 0), i);
            LLVMValueRef b = build_vector(k, INPUT_B_SCALES, slot, part, number(k, 0), i);
            LLVMBuildStore(builder, build_scaled_step(k->unit, sum, products, a, b), address);
        }
    }
}

static void compute_tile(struct kernel *k, LLVMValueRef first)
{
    LLVMBuilderRef builder = k->unit->builder;
    struct matrix_layout a = matrix_layout(k->form, INPUT_A);
    FOR_TILE(slot, part, k)
    LLVMBuildStore(builder, build_load(k, k->vector, sums_at(k, first, slot, part)),
                   k->running[slot][part]);
    add_products(k, 0, matrix_line_length(&a) / k->packed);
    FOR_TILE(slot, part, k)
    LLVMBuildStore(builder, build_load(k, k->vector, k->running[slot][part]),
                   sums_at(k, first, slot, part));
}

static void compute_tiles(struct kernel *k)
{
    struct unit *unit = k->unit;
    const struct plan *plan = k->w->plan;
    k->tile_slots = k->slots < TILE_SLOTS ? k->slots : TILE_SLOTS;
    k->tile_parts = k->form.a == NUMBER_F64 ? 1 : TILE_PARTS; /* doubles take two registers */
    if (k->form.family == FAMILY_NVIDIA && k->slots == TILE_VECTORS) { /* A's shuffles serve more */
        k->tile_slots = TILE_VECTORS;
        k->tile_parts = 1;
    }
    FOR_TILE(slot, part, k)
    k->running[slot][part] = build_local(k, k->vector);

    unsigned tiles_down = k->slots / k->tile_slots;
    struct counted_loop tiles = build_loop(unit, number(k, 0));
    LLVMValueRef part =
        build_by(unit, build_by(unit, tiles.index, LLVMUDiv, tiles_down), LLVMMul, k->tile_parts);
    LLVMValueRef slot =
        build_by(unit, build_by(unit, tiles.index, LLVMURem, tiles_down), LLVMMul, k->tile_slots);
    k->corner = build_lines_of_sum(unit, k->form, build_by(unit, part, LLVMMul, plan->lanes), slot);
    LLVMValueRef first =
        LLVMBuildAdd(unit->builder, build_by(unit, part, LLVMMul, k->slots), slot, "");
    if (k->form.kind == KIND_SCALED)
        compute_scaled_tile(k, first);
    else
        compute_tile(k, first);
    keep_rolled(unit,
                build_loop_end(unit, tiles, number(k, plan->parts / k->tile_parts * tiles_down)));
}

static void restore_inactive_lanes(struct kernel *k, LLVMValueRef saved)
{
    struct widener *w = k->w;
    struct mask active = mask_from_bits(w, LLVMGetParam(k->function, KERNEL_ACTIVE));
    struct counted_loop slots = build_loop(k->unit, number(k, 0));
    FOR_PARTS (p, w) {
        LLVMValueRef address = sums_at(k, slots.index, 0, p);
        LLVMValueRef before =
            build_load(k, k->vector, build_at(k, k->vector, saved, slots.index, p * k->slots));
        LLVMBuildStore(w->builder,
                       LLVMBuildSelect(w->builder, active.part[p],
                                       build_load(k, k->vector, address), before, ""),
                       address);
    }
    keep_rolled(k->unit, build_loop_end(k->unit, slots, number(k, k->slots)));
}

static void build_body(struct kernel *k)
{
    struct widener *w = k->w;
    LLVMValueRef all = const_int(k->unit, 64, (int64_t)(UINT64_MAX >> (64 - k->unit->wave_size)));
    LLVMValueRef lacks_lanes =
        LLVMBuildICmp(w->builder, LLVMIntNE, LLVMGetParam(k->function, KERNEL_ACTIVE), all, "");
    LLVMTypeRef sums = LLVMArrayType2(k->vector, (uint64_t)k->slots * w->plan->parts);
    LLVMValueRef saved = build_local(k, sums);
    struct choice saving = choice_begin(w, lacks_lanes);
    choice_expect(w, &saving, false);
    LLVMBuildMemCpy(w->builder, saved, 1, LLVMGetParam(k->function, KERNEL_SUMS), 1,
                    LLVMSizeOf(sums));
    choice_end(w, &saving, NULL, NULL, 0);

    for (int input = 0; input < INPUT_COUNT; input++)
        unpack(k, input);
    compute_tiles(k);

    struct choice restoring = choice_begin(w, lacks_lanes);
    choice_expect(w, &restoring, false);
    restore_inactive_lanes(k, saved);
    choice_end(w, &restoring, NULL, NULL, 0);
    LLVMBuildRetVoid(w->builder);
}

LLVMValueRef build_matrix_kernel(struct widener *w, struct matrix_form form)
{
    struct unit *unit = w->unit;
    bool packs = is_whole_number(form.a) && number_bits(form.a) < SHORT_BITS &&
                 form.kind == KIND_DENSE && w->plan->target->dot_shorts;
    struct kernel k = {.w = w,
                       .unit = unit,
                       .function = build_function(
                           unit, "matrix", void_type(unit),
                           TYPES(pointer_type(unit), pointer_type(unit), int_type(unit, 64))),
                       .form = form,
                       .vector = vector_type(w, working_type(unit, form.a)),
                       .slots = matrix_sum_slots(form),
                       .packed = !packs                           ? 1
                                 : w->plan->target->dot_any_bytes ? WORD_BYTES
                                                                  : 2};
    add_attribute(k.function, LLVMAttributeFunctionIndex, "noinline", 0);
    add_attribute(k.function, LLVMAttributeFunctionIndex, "willreturn", 0);
    add_attribute(k.function, LLVMAttributeFunctionIndex, "memory", ARGUMENT_MEMORY_ONLY);
    add_attribute(k.function, 1 + KERNEL_SUMS, "noalias", 0);
    add_attribute(k.function, 1 + KERNEL_SUMS, "captures", 0);
    add_attribute(k.function, 1 + KERNEL_WORDS, "readonly", 0);
    add_attribute(k.function, 1 + KERNEL_WORDS, "captures", 0);
    LLVMBasicBlockRef start = build_block(unit, "start");
    LLVMBuildBr(w->builder, start);
    LLVMPositionBuilderAtEnd(w->builder, start);
    build_body(&k);
    return k.function;
}
