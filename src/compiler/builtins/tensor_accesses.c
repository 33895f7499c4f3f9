/* wmma's loads and stores, and ldmatrix. Each lane accesses what it holds, but for 16-bit numbers
 * that lie the other way round: those are loaded in squares, and transposed. */
#include "compiler/builtins/tensors.h"

#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/primitive.h"

enum { HALF_BITS = 16, ITEM_BYTES = ITEM_BITS / 8 };

LLVMValueRef build_transposed_square(struct unit *unit, LLVMValueRef word, shuffler *shuffle)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef lane = build_lane_number(unit), line = build_by(unit, lane, LLVMUDiv, QUAD);
    LLVMValueRef first = build_by(unit, build_by(unit, lane, LLVMURem, QUAD), LLVMMul, 2L * QUAD);
    first = LLVMBuildAdd(builder, first, build_by(unit, line, LLVMUDiv, 2), "");
    LLVMValueRef shift = build_by(unit, build_by(unit, line, LLVMURem, 2), LLVMMul, HALF_BITS);
    LLVMValueRef low = LLVMBuildLShr(builder, shuffle(unit, word, first), shift, "");
    LLVMValueRef high = LLVMBuildLShr(
        builder, shuffle(unit, word, build_by(unit, first, LLVMAdd, QUAD)), shift, "");
    return LLVMBuildOr(builder, build_by(unit, low, LLVMAnd, UINT16_MAX),
                       build_by(unit, high, LLVMShl, HALF_BITS), "");
}

/* The lanes of a warp wait for each other at these instructions, so they pass no value unordered.
 */
static void build_meeting(const struct library *library)
{
    struct unit *unit = library->unit;
    if (library->is_checked) {
        mark_lane_call(build_call(unit, primitive_name(PRIMITIVE_WARP_SYNC), void_type(unit),
                                  VALUES(const_int(unit, 32, -1))));
        return;
    }
    build_compiler_fence(unit);
    build_intrinsic(unit, primitive_name(PRIMITIVE_WAVE_BARRIER), NONE, NONE);
}

/* `row` is the same for a quad, whose lanes load the four words there. */
static LLVMValueRef load_quad(struct unit *unit, LLVMValueRef row, LLVMTypeRef type)
{
    LLVMValueRef place = build_by(unit, build_lane_number(unit), LLVMURem, QUAD);
    LLVMValueRef load =
        LLVMBuildLoad2(unit->builder, type, build_element(unit, row, ITEM_BYTES, place), "");
    set_metadata(unit, load, METADATA_QUADS, NONE);
    return load;
}

void rewrite_load_of_rows(struct library *library, LLVMValueRef call)
{
    struct unit *unit = library->unit;
    struct tensor_instruction in = tensor_instruction_of(call);
    LLVMTypeRef word = int_type(unit, ITEM_BITS);
    LLVMTypeRef shared = LLVMPointerTypeInContext(unit->context, SPACE_SHARED);
    LLVMValueRef own = LLVMBuildPointerCast(unit->builder, LLVMGetOperand(call, 0), shared, "");
    LLVMValueRef number = LLVMBuildPtrToInt(unit->builder, own, word, "");
    LLVMValueRef line = build_by(unit, build_lane_number(unit), LLVMUDiv, QUAD);
    LLVMValueRef items[MOST_FRAGMENT_ITEMS];
    build_meeting(library);
    for (unsigned i = 0; i < in.count; i++) {
        LLVMValueRef row =
            build_from_lane(unit, number, build_by(unit, line, LLVMAdd, (int64_t)i * TILE_LINES));
        items[i] = load_quad(unit, LLVMBuildIntToPtr(unit->builder, row, shared, ""), word);
        if (in.transposes)
            items[i] = build_transposed_square(unit, items[i], build_from_lane);
    }
    build_meeting(library);
    replace_by_items(unit, call, items);
}

/* A fragment in memory, which has a *row* for each of its lines, or else for each place in them. */
struct stored_fragment {
    struct unit *unit;
    struct fragment_shape shape;
    unsigned bits; /* of a number */
    bool has_lines_in_rows;
    LLVMValueRef start, row_bytes;
    LLVMValueRef quad, group; /* the lane's, as i64 */
};

static struct stored_fragment describe(struct unit *unit, LLVMValueRef call)
{
    struct tensor_instruction in = tensor_instruction_of(call);
    bool lines_are_columns = in.use == USE_B || (in.use == USE_SUMS && is_transposed(&in));
    struct stored_fragment f = {.unit = unit,
                                .shape = shape_of_fragment(&in, in.use),
                                .bits = number_bits(in.types[0]),
                                .has_lines_in_rows = lines_are_columns == in.by_columns[0],
                                .start = LLVMGetOperand(call, 0)};
    LLVMTypeRef wide = int_type(unit, 64);
    unsigned length =
        f.has_lines_in_rows ? f.shape.stretches * QUAD * f.shape.run : f.shape.tiles * TILE_LINES;
    f.row_bytes = const_int(unit, 64, (int64_t)length * f.bits / 8);
    if (in.has_stride) {
        bool counts_bits = in.use != USE_SUMS && in.types[0] == NUMBER_XOR_BITS;
        unsigned bits = counts_bits ? 1 : f.bits;
        LLVMValueRef stride =
            LLVMBuildZExt(unit->builder, LLVMGetOperand(call, operand_count(call) - 1), wide, "");
        f.row_bytes = bits < 8 ? build_by(unit, stride, LLVMUDiv, 8 / bits)
                               : build_by(unit, stride, LLVMMul, bits / 8);
    }
    LLVMValueRef lane = LLVMBuildZExt(unit->builder, build_lane_number(unit), wide, "");
    f.quad = build_by(unit, lane, LLVMUDiv, QUAD);
    f.group = build_by(unit, lane, LLVMURem, QUAD);
    return f;
}

/* What is the same for all lanes comes first. */
static LLVMValueRef build_address(const struct stored_fragment *f, unsigned row, unsigned byte,
                                  LLVMValueRef more_rows)
{
    struct unit *unit = f->unit;
    LLVMValueRef offset = build_by(unit, build_by(unit, f->row_bytes, LLVMMul, row), LLVMAdd, byte);
    return build_byte_offset(unit, build_byte_offset(unit, f->start, offset),
                             LLVMBuildMul(unit->builder, more_rows, f->row_bytes, ""));
}

/* Of number `index` in one of the lane's runs. */
static LLVMValueRef build_address_of_number(const struct stored_fragment *f,
                                            struct item_place place, unsigned index)
{
    struct unit *unit = f->unit;
    unsigned bytes = f->bits / 8, line = place.tile * TILE_LINES;
    unsigned depth = place.stretch * QUAD * f->shape.run + index;
    LLVMValueRef deeper = build_by(unit, f->group, LLVMMul, f->shape.run);
    if (f->has_lines_in_rows)
        return build_element(unit, build_address(f, line, depth * bytes, f->quad), bytes, deeper);
    return build_element(unit, build_address(f, depth, line * bytes, deeper), bytes, f->quad);
}

static unsigned numbers_in_item(const struct stored_fragment *f)
{
    return f->bits < ITEM_BITS ? ITEM_BITS / f->bits : 1;
}

static LLVMValueRef load_item(const struct stored_fragment *f, unsigned item, LLVMTypeRef type)
{
    struct unit *unit = f->unit;
    unsigned first = item * numbers_in_item(f), row_bytes = QUAD * ITEM_BYTES;
    struct item_place place = place_of_run(f->shape, first / f->shape.run);
    LLVMTypeRef word = int_type(unit, ITEM_BITS);
    if (f->has_lines_in_rows && f->shape.run * f->bits == ITEM_BITS)
        return load_quad(
            unit, build_address(f, place.tile * TILE_LINES, place.stretch * row_bytes, f->quad),
            word);
    if (f->bits == HALF_BITS) {
        LLVMValueRef row =
            build_address(f, place.stretch * TILE_LINES, place.tile * row_bytes, f->quad);
        return build_transposed_square(unit, load_quad(unit, row, word), build_from_lane);
    }
    if (f->bits >= ITEM_BITS)
        return LLVMBuildLoad2(unit->builder, type,
                              build_address_of_number(f, place, first % f->shape.run), "");
    LLVMValueRef bytes = LLVMConstNull(word);
    for (unsigned i = 0; i < f->shape.run; i++) {
        LLVMValueRef byte = LLVMBuildLoad2(unit->builder, int_type(unit, f->bits),
                                           build_address_of_number(f, place, i), "");
        byte = build_by(unit, reinterpret(unit, byte, word), LLVMShl, (int64_t)i * f->bits);
        bytes = LLVMBuildOr(unit->builder, byte, bytes, "");
    }
    return bytes;
}

static void store_item(const struct stored_fragment *f, unsigned item, LLVMValueRef value)
{
    struct unit *unit = f->unit;
    for (unsigned i = 0; i < numbers_in_item(f); i++) {
        unsigned index = item * numbers_in_item(f) + i;
        struct item_place place = place_of_run(f->shape, index / f->shape.run);
        LLVMValueRef number =
            is_vector(LLVMTypeOf(value))
                ? LLVMBuildExtractElement(unit->builder, value, const_int(unit, 32, i), "")
                : value;
        LLVMBuildStore(unit->builder, number,
                       build_address_of_number(f, place, index % f->shape.run));
    }
}

void rewrite_fragment_access(struct library *library, LLVMValueRef call)
{
    struct stored_fragment f = describe(library->unit, call);
    unsigned count = f.shape.tiles * f.shape.stretches * f.shape.run / numbers_in_item(&f);
    bool stores = is_void(LLVMTypeOf(call));
    LLVMValueRef items[MOST_FRAGMENT_ITEMS] = {0};
    build_meeting(library);
    for (unsigned i = 0; stores && i < count; i++)
        store_item(&f, i, LLVMGetOperand(call, 1 + i));
    for (unsigned i = 0; !stores && i < result_count(call); i++)
        items[i] = i < count ? load_item(&f, i, result_item_type(call)) : items[i - count];
    build_meeting(library);
    if (stores)
        replace_instruction(call, NULL);
    else
        replace_by_items(library->unit, call, items);
}
