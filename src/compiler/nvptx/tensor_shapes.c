/* The forms of mma.sync, and the numbers that they take. */
#include "compiler/nvptx/tensor.h"

#include "base/invariant.h"
#include "compiler/ir/build.h"

#include <stdio.h>

enum { WORD_BITS = 32, MOST_TILES = 2, MOST_DEPTH = 2 };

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
    return form.kind == KIND_DENSE && form.size >= MOST_TILES * TILE_LINES &&
           (form.a != NUMBER_F32 || form.is_xf32) && find_shape(unit, form, 1);
}

static LLVMTypeRef pair_of_halves(const struct unit *unit)
{
    return LLVMVectorType(LLVMHalfTypeInContext(unit->context), 2);
}

/* As build_flushed_word, in a third of the instructions or fewer. */
static LLVMValueRef build_flushed(struct unit *unit, enum number_type type, LLVMValueRef word)
{
    if (type == NUMBER_F16) {
        LLVMTypeRef pair = pair_of_halves(unit);
        LLVMValueRef same = build_intrinsic(
            unit, "llvm.nvvm.fma.rn.ftz.f16x2", NONE,
            VALUES(reinterpret(unit, word, pair), real_like(pair, 1), real_like(pair, -0.0)));
        return reinterpret(unit, same, LLVMTypeOf(word));
    }
    /* Any exponent but 0 carries into its sign, which prmt then spreads over the number. */
    enum { EXPONENTS = 0x7f807f80, SPREAD_SIGNS = 0xbb99 };
    LLVMValueRef signs =
        build_by(unit, build_by(unit, word, LLVMAnd, EXPONENTS), LLVMAdd, EXPONENTS);
    LLVMValueRef kept = build_intrinsic(unit, "llvm.nvvm.prmt", NONE,
                                        VALUES(signs, signs, const_int(unit, 32, SPREAD_SIGNS)));
    return LLVMBuildAnd(unit->builder, word, kept, "");
}

/* The lower or upper half of a word's numbers, each with twice the bits. */
static LLVMValueRef build_widened(struct unit *unit, enum number_type type, LLVMValueRef word,
                                  unsigned half)
{
    unsigned count = WORD_BITS / number_bits(mma_type(type));
    bool is_whole = is_whole_number(type);
    LLVMTypeRef wide = is_whole ? LLVMVectorType(int_type(unit, 8), count) : pair_of_halves(unit);
    LLVMValueRef numbers = LLVMGetPoison(type_like(wide, working_type(unit, type)));
    for (unsigned i = 0; i < count; i++)
        numbers = LLVMBuildInsertElement(unit->builder, numbers,
                                         build_number(unit, type, &word, half * count + i),
                                         const_int(unit, 32, i), "");
    numbers = LLVMBuildCast(unit->builder, is_whole ? LLVMTrunc : LLVMFPTrunc, numbers, wide, "");
    return reinterpret(unit, numbers, LLVMTypeOf(word));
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
            PUSH(&made, build_widened(unit, type, item, 0));
            PUSH(&made, build_widened(unit, type, item, 1));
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
    LLVMValueRef operands[(MOST_TILES + 1) * MOST_DEPTH + MOST_TILES * TILE_SUMS];
    LLVMValueRef *places[MOST_TILES * TILE_SUMS];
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
