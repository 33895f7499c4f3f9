/* mma.sync and wmma.mma. */
#include "compiler/builtins/tensors.h"

#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/primitive.h"

enum { TF32_LOST_BITS = 13, HALF_BITS = 16, MOST_SUMS = 8 };

static LLVMTypeRef half_type(const struct unit *unit)
{
    return LLVMHalfTypeInContext(unit->context);
}

static LLVMValueRef build_pick(struct unit *unit, LLVMValueRef vector, unsigned index)
{
    return LLVMBuildExtractElement(unit->builder, vector, const_int(unit, 32, index), "");
}

static LLVMValueRef build_put(struct unit *unit, LLVMValueRef vector, unsigned index,
                              LLVMValueRef element)
{
    return LLVMBuildInsertElement(unit->builder, vector, element, const_int(unit, 32, index), "");
}

/* Number `index` of the sums that start at operand `first`. Halves become floats. */
static LLVMValueRef take_sum(struct unit *unit, LLVMValueRef call, unsigned first, unsigned index)
{
    if (!is_vector(LLVMTypeOf(LLVMGetOperand(call, first))))
        return LLVMGetOperand(call, first + index);
    LLVMValueRef half = build_pick(unit, LLVMGetOperand(call, first + index / 2), index % 2);
    return LLVMBuildFPExt(unit->builder, half, working_type(unit, NUMBER_F16), "");
}

static void replace_by_sums(struct unit *unit, LLVMValueRef call, LLVMValueRef *sums)
{
    LLVMTypeRef type = result_item_type(call);
    for (unsigned i = 0; is_vector(type) && i < result_count(call); i++) {
        LLVMValueRef pair = LLVMGetPoison(type);
        for (unsigned j = 0; j < 2; j++)
            pair = build_put(unit, pair, j,
                             LLVMBuildFPTrunc(unit->builder, sums[2 * i + j], half_type(unit), ""));
        sums[i] = pair;
    }
    replace_by_items(unit, call, sums);
}

/* Puts A or B among the primitive's words. Returns the number of the operand after it. */
static unsigned take_factor(struct unit *unit, LLVMValueRef call, unsigned first,
                            enum fragment_use use, struct matrix_form form, LLVMValueRef *words)
{
    struct tensor_instruction in = tensor_instruction_of(call);
    struct fragment_shape shape = shape_of_fragment(&in, use);
    struct matrix_layout layout = matrix_layout(form, shape.use == USE_A ? INPUT_A : INPUT_B);
    unsigned items = shape.tiles * shape.stretches, each = layout.words / items;
    LLVMTypeRef word = int_type(unit, ITEM_BITS);
    for (unsigned i = 0; i < items; i++) {
        struct item_place place = place_of_run(shape, i);
        LLVMValueRef item = LLVMGetOperand(call, first + i);
        LLVMValueRef *own =
            &words[layout.first_word + (place.tile * shape.stretches + place.stretch) * each];
        for (unsigned j = 0; j < each; j++)
            own[j] = each == 1 ? reinterpret(unit, item, word)
                               : build_pick(unit, as_vector_of(unit, item, word), j);
        if (layout.type == NUMBER_F32)
            *own = build_by(unit, *own, LLVMAnd, -(1 << TF32_LOST_BITS));
    }
    return first + items_of_factor(&in, use);
}

static unsigned slot_of_sum(struct fragment_shape shape, unsigned index)
{
    struct item_place place = place_of_run(shape, index / TILE_SUMS);
    return (place.stretch * shape.tiles + place.tile) * TILE_SUMS + index % TILE_SUMS;
}

void rewrite_tensor_product(struct library *library, LLVMValueRef call)
{
    struct unit *unit = library->unit;
    struct tensor_instruction in = tensor_instruction_of(call);
    struct fragment_shape shape = shape_of_fragment(&in, USE_SUMS);
    struct matrix_form form = {.family = FAMILY_NVIDIA,
                               .size = (uint8_t)(shape.tiles * TILE_LINES),
                               .tiles_across = shape.stretches,
                               .depth = (uint8_t)in.depth,
                               .products = 1,
                               .a = in.types[is_transposed(&in)],
                               .b = in.types[!is_transposed(&in)]};
    LLVMValueRef words[MOST_MATRIX_WORDS], sums[MOST_SUMS] = {0};
    unsigned first = take_factor(unit, call, 0, USE_A, form, words);
    first = take_factor(unit, call, first, USE_B, form, words);

    unsigned count = matrix_sum_slots(form);
    LLVMValueRef slots = LLVMConstNull(LLVMVectorType(working_type(unit, form.a), count));
    for (unsigned i = 0; i < count && !in.saturates; i++)
        slots = build_put(unit, slots, slot_of_sum(shape, i), take_sum(unit, call, first, i));
    slots = build_matrix_call(unit, form, slots, words);
    for (unsigned i = 0; i < count; i++) {
        sums[i] = build_pick(unit, slots, slot_of_sum(shape, i));
        if (in.saturates)
            sums[i] = build_intrinsic(unit, "llvm.sadd.sat", TYPES(LLVMTypeOf(sums[i])),
                                      VALUES(take_sum(unit, call, first, i), sums[i]));
    }
    replace_by_sums(unit, call, sums);
}

/* ---- Volta's m8n8k4 of halves ----
 *
 * A quad and the one 16 lanes further make a product of their own. The first has lines 0 to 3. */

enum { UPPER_LANES = 16, QUAD_BITS = 0xc, HALF_SUM_ITEMS = 4 };

static LLVMValueRef build_or(struct unit *unit, LLVMValueRef a, LLVMValueRef b)
{
    return LLVMBuildOr(unit->builder, a, b, "");
}

/* The lane of this product that is at `place` in the quad which has `line`. */
static LLVMValueRef build_holder(struct unit *unit, LLVMValueRef line, LLVMValueRef place)
{
    LLVMValueRef quad = build_by(unit, build_lane_number(unit), LLVMAnd, QUAD_BITS);
    LLVMValueRef side = build_by(unit, build_by(unit, line, LLVMUDiv, QUAD), LLVMMul, UPPER_LANES);
    return build_or(unit, build_or(unit, quad, side), place);
}

/* Half number `index` of that lane's `count` operands from `first` on, as a float. */
static LLVMValueRef fetch_half(struct unit *unit, LLVMValueRef call, unsigned first, unsigned count,
                               LLVMValueRef lane, LLVMValueRef index)
{
    LLVMValueRef word = NULL, wanted = build_by(unit, index, LLVMUDiv, 2);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef own = reinterpret(unit, LLVMGetOperand(call, first + i), LLVMTypeOf(lane));
        LLVMValueRef theirs = build_from_lane(unit, own, lane);
        LLVMValueRef is_it =
            LLVMBuildICmp(unit->builder, LLVMIntEQ, wanted, const_int(unit, 32, i), "");
        word = word ? LLVMBuildSelect(unit->builder, is_it, theirs, word, "") : theirs;
    }
    LLVMValueRef shift = build_by(unit, build_by(unit, index, LLVMAnd, 1), LLVMMul, HALF_BITS);
    word = LLVMBuildLShr(unit->builder, word, shift, "");
    return build_number(unit, NUMBER_F16, &word, 0);
}

/* A lane holds either a whole line, or one depth of four lines. */
static LLVMValueRef fetch_factor(struct unit *unit, LLVMValueRef call, unsigned first,
                                 bool holds_line, LLVMValueRef line, unsigned depth)
{
    LLVMValueRef across = build_by(unit, line, LLVMURem, QUAD), along = const_int(unit, 32, depth);
    return fetch_half(unit, call, first, QUAD_PAIR_ITEMS,
                      build_holder(unit, line, holds_line ? across : along),
                      holds_line ? along : across);
}

static struct matrix_lines build_lines_in_pair(struct unit *unit, bool of_halves, unsigned index)
{
    LLVMValueRef lane = build_lane_number(unit);
    LLVMValueRef side = build_by(unit, build_by(unit, lane, LLVMUDiv, UPPER_LANES), LLVMMul, QUAD);
    if (of_halves)
        return (struct matrix_lines){build_or(unit, side, build_by(unit, lane, LLVMURem, QUAD)),
                                     const_int(unit, 32, index)};
    LLVMValueRef row = build_by(unit, build_by(unit, lane, LLVMAnd, 1), LLVMOr, index & 2);
    return (struct matrix_lines){
        build_or(unit, side, row),
        build_by(unit, build_by(unit, lane, LLVMAnd, 2), LLVMOr, index & ~2U)};
}

void rewrite_quad_pair_product(struct library *library, LLVMValueRef call)
{
    enum { FIRST_SUM = 2 * QUAD_PAIR_ITEMS };
    struct unit *unit = library->unit;
    struct tensor_instruction in = tensor_instruction_of(call);
    bool gives_halves = is_vector(result_item_type(call));
    LLVMValueRef sums[MOST_SUMS];
    for (unsigned i = 0; i < MOST_SUMS; i++) {
        struct matrix_lines lines = build_lines_in_pair(unit, gives_halves, i);
        if (in.has_half_sums && !gives_halves) {
            LLVMValueRef place = build_by(unit, lines.row, LLVMURem, QUAD);
            sums[i] = fetch_half(unit, call, FIRST_SUM, HALF_SUM_ITEMS,
                                 build_holder(unit, lines.row, place), lines.column);
        } else {
            sums[i] = take_sum(unit, call, FIRST_SUM, i);
        }
        for (unsigned depth = 0; depth < in.depth; depth++) {
            LLVMValueRef a = fetch_factor(unit, call, 0, !in.by_columns[0], lines.row, depth);
            LLVMValueRef b =
                fetch_factor(unit, call, QUAD_PAIR_ITEMS, in.by_columns[1], lines.column, depth);
            sums[i] = build_product_step(unit, NUMBER_F16, sums[i], a, b);
        }
    }
    replace_by_sums(unit, call, sums);
}
