/* Turns MFMA and WMMA intrinsics into PRIMITIVE_MATRIX. Their modifiers become plain code around
 * it, which the back ends and the checker know already. */
#include "compiler/builtins/library.h"

#include "compiler/builtins/matrix_table.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/primitive.h"

#include <string.h>

enum { WORD_BITS = 32, XF32_LOST_BITS = 13, SCALE_OF_ONE = 127 };
enum { BLGP_COUNT = 8 };
/* With doubles, the bits of blgp ask for negations. */
enum { NEGATES_A = 1, NEGATES_B = 2, NEGATES_SUMS = 4 };

struct product {
    struct library *library;
    struct unit *unit;
    LLVMValueRef call;
    enum matrix_signature signature;
    unsigned taken; /* operands of the call */
    struct matrix_form form;
    LLVMValueRef inputs[INPUT_COUNT], sums;
};

static LLVMValueRef take(struct product *p)
{
    return LLVMGetOperand(p->call, p->taken++);
}

static void require(const struct product *p, bool holds, const char *modifier)
{
    if (!holds)
        fail_unsupported(p->library, p->call, modifier, name_of(callee_of(p->call)));
}

static unsigned take_number(struct product *p)
{
    LLVMValueRef number = take(p);
    require(p, LLVMIsAConstantInt(number) != NULL, "a modifier that is no constant in");
    return (unsigned)LLVMConstIntGetZExtValue(number);
}

static LLVMValueRef build_word(struct unit *unit, LLVMValueRef value, unsigned word)
{
    if (type_bits(unit, LLVMTypeOf(value)) <= WORD_BITS)
        return reinterpret(unit, value, int_type(unit, WORD_BITS));
    return LLVMBuildExtractElement(unit->builder,
                                   as_vector_of(unit, value, int_type(unit, WORD_BITS)),
                                   const_int(unit, 32, word), "");
}

/* Each lane takes the input of lane (its own number + added) & kept | set. */
struct lane_move {
    unsigned added, kept, set;
};

static void move_lanes(struct product *p, enum matrix_input input, struct lane_move move)
{
    struct unit *unit = p->unit;
    LLVMValueRef lane = build_by(unit, build_lane_number(unit), LLVMAdd, move.added);
    lane = build_by(unit, build_by(unit, lane, LLVMAnd, move.kept), LLVMOr, move.set);
    unsigned count = matrix_layout(p->form, input).words;
    LLVMValueRef moved = LLVMGetPoison(LLVMVectorType(int_type(unit, WORD_BITS), count));
    for (unsigned word = 0; word < count; word++) {
        LLVMValueRef other = build_from_lane(unit, build_word(unit, p->inputs[input], word), lane);
        moved = LLVMBuildInsertElement(unit->builder, moved, other, const_int(unit, 32, word), "");
    }
    p->inputs[input] = moved;
}

/* Among every 2^cbsz products, all get the A of number abid. */
static void share_a(struct product *p, unsigned cbsz, unsigned abid)
{
    if (!cbsz)
        return;
    require(p, p->form.a != NUMBER_F64 && cbsz < WORD_BITS && 1U << cbsz <= p->form.products,
            "this cbsz of");
    require(p, abid < 1U << cbsz, "this abid of");
    unsigned chosen = ((1U << cbsz) - 1) * p->form.size;
    move_lanes(p, INPUT_A, (struct lane_move){0, ~chosen, abid * p->form.size});
}

static bool is_before_gfx942(const struct unit *unit)
{
    return !strcmp(unit->chip, "gfx908") || !strcmp(unit->chip, "gfx90a");
}

static void move_b(struct product *p, unsigned blgp)
{
    static const struct lane_move moves[BLGP_COUNT] = {
        [1] = {0, 31, 0},  [2] = {0, 31, 32}, [3] = {16, 63, 0}, [4] = {0, 15, 0},
        [5] = {0, 15, 16}, [6] = {0, 15, 32}, [7] = {0, 15, 48},
    };
    move_lanes(p, INPUT_B, moves[blgp]);
}

static void negate(struct product *p, unsigned which)
{
    LLVMBuilderRef builder = p->unit->builder;
    if (which & NEGATES_A)
        p->inputs[INPUT_A] = LLVMBuildFNeg(builder, p->inputs[INPUT_A], "");
    if (which & NEGATES_B)
        p->inputs[INPUT_B] = LLVMBuildFNeg(builder, p->inputs[INPUT_B], "");
    if (which & NEGATES_SUMS)
        p->sums = LLVMBuildFNeg(builder, p->sums, "");
}

static bool has_blgp(const struct product *p)
{
    if (is_before_gfx942(p->unit))
        return p->form.a != NUMBER_F64;
    bool has_whole_floats = number_bits(p->form.a) >= WORD_BITS && p->signature == SIGNATURE_MFMA;
    return has_whole_floats || p->form.products > 1;
}

static void modify_mfma(struct product *p)
{
    unsigned cbsz = take_number(p), abid = take_number(p), blgp = take_number(p);
    share_a(p, cbsz, abid);
    if (!blgp)
        return;
    require(p, has_blgp(p) && blgp < BLGP_COUNT, "this blgp of");
    if (p->form.a == NUMBER_F64)
        negate(p, blgp);
    else
        move_b(p, blgp);
}

static void cut_to_xf32(struct product *p, enum matrix_input input)
{
    LLVMValueRef words = as_vector_of(p->unit, p->inputs[input], int_type(p->unit, WORD_BITS));
    p->inputs[input] = build_by(p->unit, words, LLVMAnd, -(1 << XF32_LOST_BITS));
}

static uint8_t take_small_type(struct product *p)
{
    unsigned code = take_number(p);
    require(p, code <= NUMBER_E2M1, "this type of number in");
    return (uint8_t)code;
}

/* Where both words of scales are the constant 0, AMD's compiler takes the instruction that has no
 * scales. That may show only after inlining. */
static void take_scales(struct product *p)
{
    struct unit *unit = p->unit;
    p->form.a = take_small_type(p);
    p->form.b = take_small_type(p);
    LLVMValueRef is_unscaled = const_int(unit, 1, 1);
    for (int input = INPUT_A_SCALES; input <= INPUT_B_SCALES; input++) {
        unsigned byte = take_number(p) % sizeof(uint32_t);
        LLVMValueRef word = take(p);
        LLVMValueRef is_constant =
            build_intrinsic(unit, "llvm.is.constant", TYPES(LLVMTypeOf(word)), VALUES(word));
        is_unscaled = LLVMBuildAnd(unit->builder, is_unscaled, is_constant, "");
        is_unscaled =
            LLVMBuildAnd(unit->builder, is_unscaled, LLVMBuildIsNull(unit->builder, word, ""), "");
        p->inputs[input] =
            build_by(unit, build_by(unit, word, LLVMLShr, 8 * (int64_t)byte), LLVMAnd, UINT8_MAX);
    }
    for (int input = INPUT_A_SCALES; input <= INPUT_B_SCALES; input++)
        p->inputs[input] = LLVMBuildSelect(unit->builder, is_unscaled,
                                           const_int(unit, 32, SCALE_OF_ONE), p->inputs[input], "");
}

/* A word holds up to four sets of positions. abid chooses one, unless cbsz is set. */
static void take_set_of_positions(struct product *p)
{
    LLVMValueRef word = take(p);
    unsigned cbsz = take_number(p) % SPARSE_GROUP, abid = take_number(p);
    struct matrix_layout layout = matrix_layout(p->form, INPUT_POSITIONS);
    unsigned bits = layout.slots * number_bits(layout.type);
    p->inputs[INPUT_POSITIONS] =
        build_by(p->unit, word, LLVMLShr, cbsz ? 0 : abid * bits % WORD_BITS);
}

static LLVMValueRef build_product(struct product *p, LLVMValueRef sums)
{
    LLVMValueRef words[MOST_MATRIX_WORDS];
    for (int input = 0; input < INPUT_COUNT; input++) {
        struct matrix_layout layout = matrix_layout(p->form, input);
        for (unsigned word = 0; word < layout.words; word++)
            words[layout.first_word + word] = build_word(p->unit, p->inputs[input], word);
    }
    LLVMTypeRef slots = LLVMVectorType(working_type(p->unit, p->form.a), matrix_sum_slots(p->form));
    LLVMValueRef result = build_matrix_call(
        p->unit, p->form, LLVMBuildBitCast(p->unit->builder, sums, slots, ""), words);
    return LLVMBuildBitCast(p->unit->builder, result, LLVMTypeOf(sums), "");
}

static LLVMValueRef build_saturated_product(struct product *p)
{
    LLVMTypeRef type = LLVMTypeOf(p->sums);
    return build_intrinsic(p->unit, "llvm.sadd.sat", TYPES(type),
                           VALUES(p->sums, build_product(p, LLVMConstNull(type))));
}

/* The sums are made in floats, and rounded once. On gfx11 each has a word, whose other half stays.
 */
static LLVMValueRef build_short_product(struct product *p, bool in_high_halves)
{
    struct unit *unit = p->unit;
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef narrow = p->form.a == NUMBER_F16 ? LLVMHalfTypeInContext(unit->context)
                                                 : LLVMBFloatTypeInContext(unit->context);
    LLVMTypeRef wide = working_type(unit, p->form.a);
    LLVMValueRef all = as_vector_of(unit, p->sums, narrow), places[MOST_SLOTS];
    unsigned count = matrix_sum_slots(p->form), step = LLVMGetVectorSize(LLVMTypeOf(all)) / count;
    require(p, step > 1 || !in_high_halves, "opsel in");
    LLVMValueRef sums = LLVMGetPoison(LLVMVectorType(wide, count));
    for (unsigned slot = 0; slot < count; slot++) {
        places[slot] = const_int(unit, 32, slot * step + in_high_halves);
        LLVMValueRef sum = LLVMBuildExtractElement(builder, all, places[slot], "");
        sums = LLVMBuildInsertElement(builder, sums, LLVMBuildFPExt(builder, sum, wide, ""),
                                      const_int(unit, 32, slot), "");
    }
    sums = build_product(p, sums);
    for (unsigned slot = 0; slot < count; slot++) {
        LLVMValueRef sum = LLVMBuildExtractElement(builder, sums, const_int(unit, 32, slot), "");
        all = LLVMBuildInsertElement(builder, all, LLVMBuildFPTrunc(builder, sum, narrow, ""),
                                     places[slot], "");
    }
    return LLVMBuildBitCast(builder, all, LLVMTypeOf(p->sums), "");
}

static LLVMValueRef build_wmma(struct product *p)
{
    if (p->form.kind == KIND_SPARSE)
        p->inputs[INPUT_POSITIONS] = take(p);
    bool flag = p->taken < operand_count(p->call) && take_number(p);
    if (type_bits(p->unit, scalar_type(LLVMTypeOf(p->sums))) < WORD_BITS)
        return build_short_product(p, flag);
    return flag ? build_saturated_product(p) : build_product(p, p->sums);
}

static bool is_wmma(const struct matrix_instruction *instruction)
{
    return instruction->signature == SIGNATURE_WMMA || instruction->signature == SIGNATURE_SWMMAC;
}

static uint8_t take_input(struct product *p, enum matrix_input input, enum number_type type)
{
    if (p->form.family != FAMILY_CDNA && is_whole_number(type) && !take_number(p))
        type = type == NUMBER_I8 ? NUMBER_U8 : NUMBER_U4;
    else if (has_fnuz_fp8(p->unit) && (type == NUMBER_E4M3 || type == NUMBER_E5M2))
        type = type == NUMBER_E4M3 ? NUMBER_E4M3_FNUZ : NUMBER_E5M2_FNUZ;
    p->inputs[input] = take(p);
    return type;
}

static struct matrix_form form_on_chip(const struct unit *unit,
                                       const struct matrix_instruction *instruction)
{
    enum matrix_signature signature = instruction->signature;
    bool is_sparse = signature == SIGNATURE_SMFMAC || signature == SIGNATURE_SWMMAC;
    return (struct matrix_form){.family = !is_wmma(instruction)         ? FAMILY_CDNA
                                          : chip_generation(unit) == 11 ? FAMILY_RDNA3
                                                                        : FAMILY_RDNA4,
                                .kind = is_sparse                           ? KIND_SPARSE
                                        : signature == SIGNATURE_MFMA_SCALE ? KIND_SCALED
                                                                            : KIND_DENSE,
                                .size = instruction->size,
                                .depth = instruction->depth,
                                .products = instruction->products,
                                .is_xf32 = signature == SIGNATURE_MFMA_XF32,
                                .flushes = !strcmp(unit->chip, "gfx90a") &&
                                           number_bits(instruction->a) == 16};
}

void rewrite_matrix(struct library *library, LLVMValueRef call)
{
    const struct matrix_instruction *instruction = matrix_instruction_of(call);
    struct product product = {.library = library,
                              .unit = library->unit,
                              .call = call,
                              .signature = instruction->signature,
                              .form = form_on_chip(library->unit, instruction)};
    struct product *p = &product;
    require(p, p->unit->wave_size == matrix_wave_size(p->form), "at this wave size, the builtin");
    p->form.a = take_input(p, INPUT_A, instruction->a);
    p->form.b = take_input(p, INPUT_B, instruction->b);
    p->sums = take(p);
    switch (p->signature) {
    case SIGNATURE_MFMA: modify_mfma(p); break;
    case SIGNATURE_MFMA_XF32:
        modify_mfma(p);
        cut_to_xf32(p, INPUT_A);
        cut_to_xf32(p, INPUT_B);
        break;
    case SIGNATURE_MFMA_SCALE: take_scales(p); break;
    case SIGNATURE_SMFMAC: take_set_of_positions(p); break;
    case SIGNATURE_WMMA:
    case SIGNATURE_SWMMAC: replace_instruction(call, build_wmma(p)); return;
    }
    replace_instruction(call, build_product(p, p->sums));
}
