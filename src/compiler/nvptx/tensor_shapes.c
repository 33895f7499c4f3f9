/* The forms of mma.sync, and the numbers that they take. */
#include "compiler/nvptx/tensor.h"

#include "base/invariant.h"
#include "compiler/ir/build.h"

#include <stdio.h>

enum { WORD_BITS = 32, MMA_TILES = 2, MOST_DEPTH = 2 };

/* For each type, the best comes first. A thread gives `depth` items to each tile of B and of A. */
static const struct shape {
    enum number_type type;
    unsigned oldest_chip, tiles_of_a, depth;
    const char *name, *types;
} shapes[] = {
    {NUMBER_F16, 80, 2, 2, "m16n8k16", "f32.f32"}, {NUMBER_F16, 75, 2, 1, "m16n8k8", "f32.f32"},
    {NUMBER_BF16, 80, 2, 2, "m16n8k16", "bf16"},   {NUMBER_BF16, 80, 2, 1, "m16n8k8", "bf16"},
    {NUMBER_F32, 80, 2, 2, "m16n8k8", "tf32"},     {NUMBER_F32, 80, 2, 1, "m16n8k4", "tf32"},
    {NUMBER_F64, 90, 2, 1, "m16n8k4", "f64"},      {NUMBER_F64, 80, 1, 1, "m8n8k4", "f64"},
    {NUMBER_I8, 80, 2, 2, "m16n8k32", NULL},       {NUMBER_I8, 80, 2, 1, "m16n8k16", NULL},
    {NUMBER_I8, 75, 1, 1, "m8n8k16", NULL},
};

/* The type of mma that holds all such numbers. Its own fp8 would add with too few bits. */
static enum number_type mma_type(enum number_type type)
{
    return is_whole_number(type) ? NUMBER_I8 : number_bits(type) <= 8 ? NUMBER_F16 : type;
}

static const struct shape *find_shape(const struct unit *unit, struct matrix_form form,
                                      unsigned depth)
{
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        if (shapes[i].type == mma_type(form.a) && shapes[i].depth <= depth &&
            shapes[i].oldest_chip <= nvptx_plan(unit)->chip)
            return &shapes[i];
    return NULL;
}

bool suits_tensor_cores(const struct unit *unit, struct matrix_form form)
{
    return form.family != FAMILY_NVIDIA && form.kind == KIND_DENSE &&
           form.size >= MMA_TILES * TILE_LINES && (form.a != NUMBER_F32 || form.is_xf32) &&
           find_shape(unit, form, 1);
}

static LLVMTypeRef pair_of_halves(const struct unit *unit)
{
    return LLVMVectorType(LLVMHalfTypeInContext(unit->context), 2);
}

/* In the following, a word is a pair of 16-bit numbers. */
enum { EACH = 0x10001, SIGN = 0x8000 };

static LLVMValueRef build_by_each(struct unit *unit, LLVMValueRef word, LLVMOpcode opcode,
                                  int64_t constant)
{
    return build_by(unit, word, opcode, constant * EACH);
}

/* Each digit of `choice` picks a byte of the word, or 0 from 4 on, or a byte's sign from 8 on. */
static LLVMValueRef build_bytes(struct unit *unit, LLVMValueRef word, unsigned choice)
{
    return build_intrinsic(unit, "llvm.nvvm.prmt", NONE,
                           VALUES(word, const_int(unit, 32, 0), const_int(unit, 32, choice)));
}

static LLVMValueRef build_spread_signs(struct unit *unit, LLVMValueRef word)
{
    enum { SIGN_OF_EACH = 0xbb99 };
    return build_bytes(unit, word, SIGN_OF_EACH);
}

/* Sets the sign of each number that has any of the bits of `field`, which ends below the sign. */
static LLVMValueRef build_has_any(struct unit *unit, LLVMValueRef word, int64_t field)
{
    return build_by_each(unit, build_by_each(unit, word, LLVMAnd, field), LLVMAdd, field);
}

/* LLVM's own fmul of halves would flush their denormals wherever floats' are. */
static LLVMValueRef build_times(struct unit *unit, LLVMValueRef word, LLVMValueRef factors,
                                bool flushes)
{
    LLVMTypeRef pair = pair_of_halves(unit);
    LLVMValueRef product = build_intrinsic(
        unit, flushes ? "llvm.nvvm.fma.rn.ftz.f16x2" : "llvm.nvvm.fma.rn.f16x2", NONE,
        VALUES(reinterpret(unit, word, pair), reinterpret(unit, factors, pair),
               real_like(pair, -0.0)));
    return reinterpret(unit, product, LLVMTypeOf(word));
}

/* As build_flushed_word, in a third of the instructions or fewer. */
static LLVMValueRef build_flushed(struct unit *unit, enum number_type type, LLVMValueRef word)
{
    enum { BFLOAT_EXPONENT = 0x7f80 };
    if (type == NUMBER_F16)
        return build_times(unit, word, real_like(pair_of_halves(unit), 1), true);
    LLVMValueRef kept = build_spread_signs(unit, build_has_any(unit, word, BFLOAT_EXPONENT));
    return LLVMBuildAnd(unit->builder, word, kept, "");
}

/* `codes` has 8-bit floats in its upper bytes. They are read as halves, and then scaled for their
 * own bias. */
static LLVMValueRef build_halves(struct unit *unit, enum number_type type, LLVMValueRef codes)
{
    enum { MAGNITUDE = 0x7f00, TOP_OF_EXPONENT = 0x4000, ONE_HALF = 0x3800, TO_LOWEST = 4 };
    enum { E4M3_LAST_PLACE = 0x80, E4M3_FACTOR = 256, E4M3_FNUZ_FACTOR = 128 };
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef halves, factors;
    if (type == NUMBER_E5M2)
        return codes;
    if (type == NUMBER_E5M2_FNUZ) {
        /* Its greatest exponent is finite, so the large numbers are halved as integers. */
        LLVMValueRef halving = build_by(unit, build_by_each(unit, codes, LLVMAnd, TOP_OF_EXPONENT),
                                        LLVMLShr, TO_LOWEST);
        halves = LLVMBuildSub(builder, codes, halving, "");
        factors = build_by_each(unit, halving, LLVMAdd, ONE_HALF);
    } else {
        halves = build_by(unit, build_by_each(unit, codes, LLVMAnd, MAGNITUDE), LLVMLShr, 1);
        if (type == NUMBER_E4M3) { /* only the greatest magnitude carries, and that is NaN */
            LLVMValueRef next = build_by_each(unit, halves, LLVMAdd, E4M3_LAST_PLACE);
            halves = LLVMBuildOr(builder, halves,
                                 build_by_each(unit, next, LLVMAnd, TOP_OF_EXPONENT), "");
        }
        halves = LLVMBuildOr(builder, halves, build_by_each(unit, codes, LLVMAnd, SIGN), "");
        factors =
            real_like(pair_of_halves(unit), type == NUMBER_E4M3 ? E4M3_FACTOR : E4M3_FNUZ_FACTOR);
    }
    if (type != NUMBER_E4M3) { /* a sign alone is NaN */
        LLVMValueRef is_zero = LLVMBuildNot(builder, build_has_any(unit, codes, MAGNITUDE), "");
        LLVMValueRef is_nan = build_spread_signs(unit, LLVMBuildAnd(builder, codes, is_zero, ""));
        halves = LLVMBuildOr(builder, halves, is_nan, "");
    }
    return build_times(unit, halves, factors, false);
}

/* Half of a word's numbers, each with twice the bits. Any half serves, if A and B agree. */
static LLVMValueRef build_widened(struct unit *unit, enum number_type type, LLVMValueRef word,
                                  bool is_second)
{
    enum { FIRST_BYTES = 0x1404, LAST_BYTES = 0x3424, EACH_BYTE = 0x01010101 };
    enum { NIBBLE_BITS = 4, NIBBLE = 0xf, NIBBLE_SIGN = 8 };
    if (!is_whole_number(type))
        return build_halves(unit, type,
                            build_bytes(unit, word, is_second ? LAST_BYTES : FIRST_BYTES));
    LLVMValueRef bytes = build_by(unit, word, LLVMLShr, is_second ? NIBBLE_BITS : 0);
    bytes = build_by(unit, bytes, LLVMAnd, (int64_t)NIBBLE * EACH_BYTE);
    if (type == NUMBER_U4)
        return bytes;
    LLVMValueRef signs = build_by(unit, bytes, LLVMAnd, (int64_t)NIBBLE_SIGN * EACH_BYTE);
    LLVMValueRef upper = build_by(unit, signs, LLVMMul, (NIBBLE << NIBBLE_BITS) / NIBBLE_SIGN);
    return LLVMBuildOr(unit->builder, bytes, upper, "");
}

void build_mma_numbers(struct unit *unit, struct matrix_form form, enum number_type type,
                       value_list *items)
{
    value_list made = {0};
    for (size_t i = 0; i < items->count; i++) {
        LLVMValueRef item = items->items[i];
        if (number_bits(type) == number_bits(mma_type(type))) {
            PUSH(&made, form.flushes ? build_flushed(unit, type, item) : item);
        } else {
            PUSH(&made, build_widened(unit, type, item, false));
            PUSH(&made, build_widened(unit, type, item, true));
        }
    }
    array_free(items);
    *items = made;
}

static const char *name_of_bytes(enum number_type type)
{
    return type == NUMBER_U8 ? "u8" : "s8";
}

static void name_intrinsic(char *name, size_t size, const struct shape *shape,
                           struct matrix_form form)
{
    const char *a = shape->types ? shape->types : name_of_bytes(form.a);
    const char *b = shape->types ? shape->types : name_of_bytes(form.b);
    snprintf(name, size, "llvm.nvvm.mma.%s.row.col.%s%s%s", shape->name, a, a == b ? "" : ".",
             a == b ? "" : b);
}

/* One mma. `a`, `b` and `sums` point to the first of their items, and `strides` lead from the first
 * tile of A to the second. */
struct strides {
    unsigned a, sums;
};

static void build_mma(struct unit *unit, struct matrix_form form, const struct shape *shape,
                      const LLVMValueRef *a, const LLVMValueRef *b, LLVMValueRef *sums,
                      struct strides strides)
{
    LLVMTypeRef sum_type = working_type(unit, form.a);
    LLVMTypeRef item_type = shape->type == NUMBER_F16   ? pair_of_halves(unit)
                            : shape->type == NUMBER_F64 ? sum_type
                                                        : int_type(unit, WORD_BITS);
    LLVMValueRef operands[(MMA_TILES + 1) * MOST_DEPTH + MMA_TILES * TILE_SUMS];
    LLVMValueRef *places[MMA_TILES * TILE_SUMS];
    unsigned count = 0;
    for (unsigned k = 0; k < shape->depth; k++)
        for (unsigned tile = 0; tile < shape->tiles_of_a; tile++)
            operands[count++] = reinterpret(unit, a[tile * strides.a + k], item_type);
    for (unsigned k = 0; k < shape->depth; k++)
        operands[count++] = reinterpret(unit, b[k], item_type);
    for (unsigned i = 0; i < shape->tiles_of_a * TILE_SUMS; i++) {
        places[i] = &sums[i / TILE_SUMS * strides.sums + i % TILE_SUMS];
        operands[count++] = reinterpret(unit, *places[i], sum_type);
    }
    char name[64];
    name_intrinsic(name, sizeof name, shape, form);
    LLVMValueRef result = build_intrinsic(unit, name, NONE, operands, count);
    for (unsigned i = 0; i < shape->tiles_of_a * TILE_SUMS; i++)
        *places[i] = reinterpret(unit, LLVMBuildExtractValue(unit->builder, result, i, ""),
                                 LLVMTypeOf(*places[i]));
}

void build_mma_products(struct unit *unit, struct matrix_form form, const value_list *a,
                        const value_list *b, LLVMValueRef *sums)
{
    ASSERT(a->count == b->count);
    unsigned across = form.size / TILE_LINES, tiles = across * form.products;
    unsigned depth = (unsigned)a->count / tiles;
    const struct shape *shape = find_shape(unit, form, depth);
    struct strides strides = {depth, across * TILE_SUMS};
    for (unsigned k = 0; k < depth; k += shape->depth) {
        for (unsigned down = 0; down < tiles; down += shape->tiles_of_a) {
            for (unsigned i = 0; i < across; i++) {
                unsigned tile_of_b = down / across * across + i;
                build_mma(unit, form, shape, &a->items[down * depth + k],
                          &b->items[tile_of_b * depth + k],
                          &sums[down * strides.sums + i * TILE_SUMS], strides);
            }
        }
    }
}
