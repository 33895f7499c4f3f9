/* The portable form of PRIMITIVE_MATRIX: each lane fetches the lines of its own sums from the lanes
 * that hold them, and multiplies them out. It takes a few numbers of each line at a time, in a
 * loop: written out, the deepest products would have tens of thousands of instructions. */
#include "compiler/front/front.h"

#include "base/invariant.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/matrix.h"
#include "compiler/ir/primitive.h"

enum { WORD_BITS = 32, MOST_AT_A_TIME = 4, SPARSENESS = SPARSE_GROUP / SPARSE_KEPT };

struct product {
    struct unit *unit;
    LLVMValueRef call;
    struct matrix_form form;
    unsigned slots;
    struct matrix_lines lines[MOST_SLOTS]; /* of each sum */
};

/* Neighbouring numbers of one line of an input, all in one run. */
struct numbers {
    LLVMValueRef at[SPARSENESS * MOST_AT_A_TIME];
};

static LLVMValueRef build_word_at(const struct product *p, const struct matrix_layout *layout,
                                  LLVMValueRef index)
{
    LLVMBuilderRef builder = p->unit->builder;
    LLVMValueRef word = matrix_word(p->call, layout, 0);
    for (unsigned i = 1; i < layout->words; i++)
        word = LLVMBuildSelect(
            builder, LLVMBuildICmp(builder, LLVMIntEQ, index, const_int(p->unit, 32, i), ""),
            matrix_word(p->call, layout, i), word, "");
    return word;
}

/* A word that starts with `count` bits of this lane's input, from bit `first` on. */
static LLVMValueRef build_bits(const struct product *p, const struct matrix_layout *layout,
                               LLVMValueRef first, unsigned count)
{
    struct unit *unit = p->unit;
    LLVMValueRef index = build_by(unit, first, LLVMUDiv, WORD_BITS);
    LLVMValueRef low = build_word_at(p, layout, index);
    if (count >= WORD_BITS)
        return low;
    LLVMValueRef shift = build_by(unit, first, LLVMURem, WORD_BITS);
    if (WORD_BITS % count == 0)
        return LLVMBuildLShr(unit->builder, low, shift, "");
    LLVMValueRef high = build_word_at(p, layout, build_by(unit, index, LLVMAdd, 1));
    return build_intrinsic(unit, "llvm.fshr", TYPES(LLVMTypeOf(low)), VALUES(high, low, shift));
}

/* What this lane has ready for those that want `count` numbers at some depth. */
struct offer {
    enum number_type type;
    unsigned count, word_count;
    LLVMValueRef words[MOST_INPUT_WORDS];
    LLVMValueRef first_lane; /* of the group that holds this depth */
    bool is_in_quads;
};

static struct offer build_offer(const struct product *p, enum matrix_input input, unsigned tile,
                                LLVMValueRef depth, unsigned count)
{
    struct unit *unit = p->unit;
    struct matrix_layout layout = matrix_layout(p->form, input);
    if (!layout.slots)
        return (struct offer){0};
    ASSERT(layout.run % count == 0);
    LLVMValueRef run = build_by(unit, depth, LLVMUDiv, layout.run);
    LLVMValueRef group = build_by(unit, run, LLVMURem, layout.groups);
    LLVMValueRef slot = LLVMBuildAdd(
        unit->builder,
        build_by(unit, build_by(unit, run, LLVMUDiv, layout.groups), LLVMMul, layout.run),
        build_by(unit, depth, LLVMURem, layout.run), "");
    if (tile)
        slot = build_by(unit, slot, LLVMAdd, (int64_t)tile * layout.slots / layout.tiles);
    unsigned bits = count * number_bits(layout.type);
    LLVMValueRef first = build_by(unit, slot, LLVMMul, number_bits(layout.type));
    struct offer offer = {layout.type, count, .is_in_quads = p->form.family == FAMILY_NVIDIA};
    offer.first_lane = offer.is_in_quads ? group : build_by(unit, group, LLVMMul, layout.lines);
    for (unsigned done = 0; done < bits; done += WORD_BITS) {
        LLVMValueRef word = build_bits(p, &layout, build_by(unit, first, LLVMAdd, done), bits);
        offer.words[offer.word_count++] =
            p->form.flushes ? build_flushed_word(unit, layout.type, word) : word;
    }
    return offer;
}

static struct numbers fetch(struct unit *unit, const struct offer *offer, LLVMValueRef line)
{
    struct numbers numbers = {0};
    if (!offer->count)
        return numbers;
    LLVMValueRef words[MOST_INPUT_WORDS];
    if (offer->is_in_quads)
        line = build_by(unit, build_by(unit, line, LLVMURem, TILE_LINES), LLVMMul, QUAD);
    LLVMValueRef lane = LLVMBuildAdd(unit->builder, offer->first_lane, line, "");
    for (unsigned i = 0; i < offer->word_count; i++)
        words[i] = build_from_lane(unit, offer->words[i], lane);
    for (unsigned i = 0; i < offer->count; i++)
        numbers.at[i] = build_number(unit, offer->type, words, i);
    return numbers;
}

/* The one of a `group` of B's numbers that meets a number of a sparse A. */
static LLVMValueRef build_partner(struct unit *unit, const LLVMValueRef *group,
                                  LLVMValueRef position)
{
    LLVMValueRef partner = group[0];
    for (unsigned i = 1; i < SPARSE_GROUP; i++) {
        LLVMValueRef is_there =
            LLVMBuildICmp(unit->builder, LLVMIntEQ, position, const_int(unit, 32, i), "");
        partner = LLVMBuildSelect(unit->builder, is_there, group[i], partner, "");
    }
    return partner;
}

static void add_products_of_tiles(const struct product *p, LLVMValueRef *sums, LLVMValueRef depth,
                                  unsigned count)
{
    struct unit *unit = p->unit;
    for (unsigned slot = 0; slot < p->slots; slot++) {
        struct offer rows =
            build_offer(p, INPUT_A, matrix_tile_of_sum(p->form, INPUT_A, slot), depth, count);
        struct offer columns =
            build_offer(p, INPUT_B, matrix_tile_of_sum(p->form, INPUT_B, slot), depth, count);
        struct numbers a = fetch(unit, &rows, p->lines[slot].row);
        struct numbers b = fetch(unit, &columns, p->lines[slot].column);
        for (unsigned i = 0; i < count; i++)
            sums[slot] = build_product_step(unit, p->form.a, sums[slot], a.at[i], b.at[i]);
    }
}

/* Adds the products of `count` numbers of A, from `depth` on. */
static void add_products(const struct product *p, LLVMValueRef *sums, LLVMValueRef depth,
                         unsigned count)
{
    if (p->form.family == FAMILY_NVIDIA) {
        add_products_of_tiles(p, sums, depth, count);
        return;
    }
    struct unit *unit = p->unit;
    bool is_sparse = p->form.kind == KIND_SPARSE;
    unsigned spread = is_sparse ? SPARSENESS : 1;
    struct offer rows = build_offer(p, INPUT_A, 0, depth, count);
    struct offer places = build_offer(p, INPUT_POSITIONS, 0, depth, count);
    struct offer columns =
        build_offer(p, INPUT_B, 0, build_by(unit, depth, LLVMMul, spread), count * spread);
    unsigned slots_of_product = (p->slots - 1) / p->form.products + 1;
    struct numbers b = {0};
    for (unsigned slot = 0; slot < p->slots; slot++) {
        struct numbers a = fetch(unit, &rows, p->lines[slot].row);
        struct numbers positions = fetch(unit, &places, p->lines[slot].row);
        if (slot % slots_of_product == 0) /* a lane's sums of one product share a column */
            b = fetch(unit, &columns, p->lines[slot].column);
        for (unsigned i = 0; i < count; i++) {
            const LLVMValueRef *group = &b.at[(size_t)i / SPARSE_KEPT * SPARSE_GROUP];
            LLVMValueRef partner =
                is_sparse ? build_partner(unit, group, positions.at[i]) : b.at[i];
            sums[slot] = build_product_step(unit, p->form.a, sums[slot], a.at[i], partner);
        }
    }
}

/* A loop that carries the sums. */
struct sums_loop {
    struct counted_loop counted;
    LLVMValueRef phis[MOST_SLOTS];
};

static struct sums_loop open_loop(const struct product *p, LLVMValueRef *sums)
{
    LLVMBasicBlockRef before = LLVMGetInsertBlock(p->unit->builder);
    struct sums_loop loop = {.counted = build_loop(p->unit, const_int(p->unit, 32, 0))};
    for (unsigned slot = 0; slot < p->slots; slot++) {
        loop.phis[slot] = LLVMBuildPhi(p->unit->builder, LLVMTypeOf(sums[slot]), "sum");
        LLVMAddIncoming(loop.phis[slot], &sums[slot], &before, 1);
        sums[slot] = loop.phis[slot];
    }
    return loop;
}

static void close_loop(const struct product *p, const struct sums_loop *loop, LLVMValueRef *sums,
                       unsigned turns)
{
    LLVMBasicBlockRef latch = LLVMGetInsertBlock(p->unit->builder);
    for (unsigned slot = 0; slot < p->slots; slot++)
        LLVMAddIncoming(loop->phis[slot], &sums[slot], &latch, 1);
    keep_rolled(p->unit, build_loop_end(p->unit, loop->counted, const_int(p->unit, 32, turns)));
}

/* As add_products, for any `count`. */
static void add_stretch(const struct product *p, LLVMValueRef *sums, LLVMValueRef depth,
                        unsigned count)
{
    struct unit *unit = p->unit;
    unsigned run = matrix_layout(p->form, INPUT_A).run;
    unsigned step = run < MOST_AT_A_TIME ? run : MOST_AT_A_TIME;
    if (count <= MOST_AT_A_TIME) {
        for (unsigned done = 0; done < count; done += step)
            add_products(p, sums, build_by(unit, depth, LLVMAdd, done), step);
        return;
    }
    struct sums_loop loop = open_loop(p, sums);
    LLVMValueRef done = build_by(unit, loop.counted.index, LLVMMul, step);
    add_products(p, sums, LLVMBuildAdd(unit->builder, depth, done, ""), step);
    close_loop(p, &loop, sums, count / step);
}

static void add_scaled_stretches(const struct product *p, LLVMValueRef *sums)
{
    struct unit *unit = p->unit;
    struct sums_loop loop = open_loop(p, sums);
    LLVMValueRef products[MOST_SLOTS], stretch = loop.counted.index;
    for (unsigned slot = 0; slot < p->slots; slot++)
        products[slot] = LLVMConstNull(LLVMTypeOf(sums[slot]));
    add_stretch(p, products, build_by(unit, stretch, LLVMMul, SCALED_DEPTH), SCALED_DEPTH);
    struct offer rows = build_offer(p, INPUT_A_SCALES, 0, stretch, 1);
    struct offer columns = build_offer(p, INPUT_B_SCALES, 0, stretch, 1);
    LLVMValueRef b_scale = fetch(unit, &columns, p->lines[0].column).at[0];
    for (unsigned slot = 0; slot < p->slots; slot++)
        sums[slot] = build_scaled_step(unit, sums[slot], products[slot],
                                       fetch(unit, &rows, p->lines[slot].row).at[0], b_scale);
    close_loop(p, &loop, sums, p->form.depth / SCALED_DEPTH);
}

static void expand(struct unit *unit, LLVMValueRef call)
{
    LLVMBuilderRef builder = unit->builder;
    struct matrix_form form = matrix_form_of(call);
    struct product product = {unit, call, form, .slots = matrix_sum_slots(form)};
    build_before(unit, call);
    split_block_before(unit, call);
    LLVMValueRef lane = build_lane_number(unit), vector = LLVMGetOperand(call, MATRIX_SUMS);
    LLVMValueRef sums[MOST_SLOTS];
    for (unsigned slot = 0; slot < product.slots; slot++) {
        product.lines[slot] = build_lines_of_sum(unit, form, lane, const_int(unit, 32, slot));
        sums[slot] = LLVMBuildExtractElement(builder, vector, const_int(unit, 32, slot), "");
    }
    struct matrix_layout a = matrix_layout(form, INPUT_A);
    if (form.kind == KIND_SCALED)
        add_scaled_stretches(&product, sums);
    else
        add_stretch(&product, sums, const_int(unit, 32, 0), matrix_line_length(&a));
    for (unsigned slot = 0; slot < product.slots; slot++)
        vector = LLVMBuildInsertElement(builder, vector, sums[slot], const_int(unit, 32, slot), "");
    LLVMBuildBr(builder, LLVMGetInstructionParent(call));
    replace_instruction(call, vector);
}

void front_expand_matrices(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module)
        FOR_INSTRUCTIONS (instruction, function)
            if (calls_primitive(instruction, PRIMITIVE_MATRIX) &&
                matrix_form_of(instruction).step == STEP_ALL)
                expand(unit, instruction);
}
