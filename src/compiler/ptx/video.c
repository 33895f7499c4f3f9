/* The video instructions. They widen parts of two words until nothing can overflow, compute, and
 * then clamp, accumulate or merge. */
#include "compiler/ptx/instruction.h"

#include <string.h>

/* A variant is an operation, and for SIMD ones TWO or FOUR. */
enum operation { ADD, SUBTRACT, AVERAGE, DISTANCE, MIN, MAX, SET, LEFT, RIGHT, OPERATIONS = 15 };
enum { TWO = 2 << 4, FOUR = 4 << 4, LANES_SHIFT = 4, WORD_BITS = 32, WIDE_BITS = 64 };

struct signs {
    bool result, a, b;
};

static bool takes_signed(struct ptx_instruction *in)
{
    return ptx_take_type(in, "s32 u32").class == PTX_SIGNED;
}

static struct signs take_signs(struct ptx_instruction *in)
{
    struct signs signs = {.result = (in->variant & OPERATIONS) != SET && takes_signed(in)};
    signs.a = takes_signed(in);
    signs.b = takes_signed(in);
    return signs;
}

/* Without its selector and its sign. */
static struct ptx_operand whole_operand(struct ptx_instruction *in, unsigned index)
{
    struct ptx_operand operand = *ptx_operand(in, index);
    operand.part = NULL;
    if (!strcmp(in->line->name, "vmad"))
        operand.is_negated = false;
    return operand;
}

static LLVMValueRef read_whole(struct ptx_instruction *in, unsigned index)
{
    struct ptx_operand operand = whole_operand(in, index);
    return ptx_read_operand(in, &operand, int_type(in->unit, WORD_BITS), PTX_EXACT);
}

static void write_whole(struct ptx_instruction *in, LLVMValueRef value)
{
    struct ptx_operand operand = whole_operand(in, 0);
    ptx_write_operand(in, &operand, value, PTX_EXACT);
}

static LLVMValueRef shift_count(struct ptx_instruction *in, LLVMValueRef count)
{
    return ptx_need_choice(in, "wrap clamp") ? ptx_at_most(in, count, WORD_BITS)
                                             : build_by(in->unit, count, LLVMAnd, WORD_BITS - 1);
}

static LLVMValueRef compute(struct ptx_instruction *in, LLVMValueRef a, LLVMValueRef b)
{
    LLVMBuilderRef builder = in->builder;
    LLVMTypeRef type = LLVMTypeOf(a);
    switch (in->variant & OPERATIONS) {
    case ADD: return LLVMBuildAdd(builder, a, b, "");
    case SUBTRACT: return LLVMBuildSub(builder, a, b, "");
    case AVERAGE: { /* a half goes away from zero */
        LLVMValueRef sum = LLVMBuildAdd(builder, a, b, "");
        LLVMValueRef up = LLVMBuildZExt(builder, ptx_test(in, sum, LLVMIntSGE, 0), type, "");
        return build_by(in->unit, LLVMBuildAdd(builder, sum, up, ""), LLVMAShr, 1);
    }
    case DISTANCE:
        return ptx_intrinsic(
            in, "llvm.abs", VALUES(LLVMBuildSub(builder, a, b, ""), const_int(in->unit, 1, false)));
    case MIN: return ptx_intrinsic(in, "llvm.smin", VALUES(a, b));
    case MAX: return ptx_intrinsic(in, "llvm.smax", VALUES(a, b));
    case SET:
        return LLVMBuildZExt(builder, LLVMBuildICmp(builder, ptx_take_relation(in, true), a, b, ""),
                             type, "");
    case LEFT: return LLVMBuildShl(builder, a, shift_count(in, b), "");
    default: return LLVMBuildAShr(builder, a, shift_count(in, b), "");
    }
}

/* `value` in the bits of `mask`, and the last operand in the others. */
static LLVMValueRef merge(struct ptx_instruction *in, LLVMValueRef value, uint32_t mask)
{
    LLVMValueRef rest = build_by(in->unit, ptx_read_word(in, 3), LLVMAnd, ~mask);
    return LLVMBuildOr(in->builder, build_by(in->unit, value, LLVMAnd, mask), rest, "");
}

/* ---- On one part of each word ---- */

struct part {
    unsigned number, bits;
};

static struct part part_of(struct ptx_instruction *in, unsigned index)
{
    enum { BYTES = 4 };
    const char *name = ptx_operand(in, index)->part;
    if (!name)
        return (struct part){0, WORD_BITS};
    int choice = ptx_word_number("b0 b1 b2 b3 h0 h1", name);
    if (choice < 0)
        ptx_refuse(in, "'.%s' is no byte or half of a word", name);
    return (struct part){(unsigned)choice % BYTES, choice < BYTES ? 8 : 16};
}

static LLVMValueRef read_part(struct ptx_instruction *in, unsigned index, bool is_signed,
                              unsigned bits)
{
    struct part part = part_of(in, index);
    return ptx_resize(in, ptx_field(in, read_whole(in, index), part.number, part.bits, is_signed),
                      bits, is_signed);
}

static void lower_scalar(struct ptx_instruction *in)
{
    enum secondary { SUM, LEAST, MOST };
    struct signs signs = take_signs(in);
    struct part target = part_of(in, 0);
    bool merges = target.bits < WORD_BITS;
    int secondary = merges ? PTX_ABSENT : ptx_take_choice(in, "add min max");
    unsigned count = merges || secondary != PTX_ABSENT ? 4 : 3;
    ptx_expect_operands(in, count, count);
    LLVMValueRef a = read_part(in, 1, signs.a, WIDE_BITS), b = read_part(in, 2, signs.b, WIDE_BITS);
    LLVMValueRef result = compute(in, a, b);
    if (ptx_take(in, "sat"))
        result = ptx_clamp(in, result, target.bits, signs.result);
    if (secondary != PTX_ABSENT) {
        LLVMValueRef c = ptx_resize(in, ptx_read_word(in, 3), WIDE_BITS, signs.result);
        result = secondary == SUM
                     ? LLVMBuildAdd(in->builder, result, c, "")
                     : ptx_intrinsic(in, secondary == LEAST ? "llvm.smin" : "llvm.smax",
                                     VALUES(result, c));
    }
    result = ptx_resize(in, result, WORD_BITS, false);
    if (merges) {
        unsigned start = target.number * target.bits;
        result = merge(in, build_by(in->unit, result, LLVMShl, start),
                       ((1U << target.bits) - 1) << start);
    }
    write_whole(in, result);
}

static void lower_multiply_add(struct ptx_instruction *in)
{
    LLVMBuilderRef builder = in->builder;
    struct signs signs = take_signs(in);
    ptx_expect_operands(in, 4, 4);
    bool negates_product = ptx_operand(in, 1)->is_negated != ptx_operand(in, 2)->is_negated;
    bool negates_c = ptx_operand(in, 3)->is_negated;
    bool is_signed = signs.a || signs.b || negates_product || negates_c;
    LLVMValueRef a = read_part(in, 1, signs.a, WIDE_BITS), b = read_part(in, 2, signs.b, WIDE_BITS);
    LLVMValueRef c = read_part(in, 3, is_signed, WIDE_BITS),
                 result = LLVMBuildMul(builder, a, b, "");
    result = negates_product ? LLVMBuildNeg(builder, result, "") : result;
    result = LLVMBuildBinOp(builder, negates_c ? LLVMSub : LLVMAdd, result, c, "");
    result = build_by(in->unit, result, LLVMAdd, ptx_take(in, "po"));
    int scale = ptx_take_choice(in, "shr7 shr15");
    if (scale != PTX_ABSENT)
        result = build_by(in->unit, result, is_signed ? LLVMAShr : LLVMLShr, scale ? 15 : 7);
    if (ptx_take(in, "sat"))
        result = is_signed ? ptx_clamp(in, result, WORD_BITS, true)
                           : ptx_at_most(in, result, UINT32_MAX);
    ptx_write(in, 0, ptx_resize(in, result, WORD_BITS, false));
}

/* ---- On all halves or bytes ---- */

/* The digits of a selector such as .b3210, each below `limit`; NULL without one. */
static const char *selector_digits(struct ptx_instruction *in, unsigned index, unsigned lanes,
                                   unsigned limit)
{
    const char *name = ptx_operand(in, index)->part;
    if (!name)
        return NULL;
    bool is_valid =
        *name == (lanes == 2 ? 'h' : 'b') && name[1] && (!index || strlen(name + 1) == lanes);
    for (const char *digit = name + 1; *digit; digit++)
        is_valid &= (unsigned)(*digit - '0') < limit;
    if (!is_valid)
        ptx_refuse(in, "'.%s' selects nothing here", name);
    return name + 1;
}

/* A selector picks from the lanes of both sources. */
static LLVMValueRef read_lanes(struct ptx_instruction *in, unsigned index, unsigned lanes,
                               bool is_signed)
{
    struct unit *unit = in->unit;
    LLVMTypeRef element = int_type(unit, WORD_BITS / lanes);
    const char *digits = selector_digits(in, index, lanes, 2 * lanes);
    LLVMValueRef picked = as_vector_of(unit, read_whole(in, digits ? 1 : index), element);
    if (digits) {
        LLVMValueRef order[4], second = as_vector_of(unit, read_whole(in, 2), element);
        for (unsigned i = 0; i < lanes; i++)
            order[i] = const_int(unit, 32, digits[lanes - 1 - i] - '0');
        picked =
            LLVMBuildShuffleVector(in->builder, picked, second, LLVMConstVector(order, lanes), "");
    }
    return ptx_resize(in, picked, 2 * WORD_BITS / lanes, is_signed);
}

static void lower_simd(struct ptx_instruction *in)
{
    struct unit *unit = in->unit;
    unsigned lanes = (unsigned)in->variant >> LANES_SHIFT, bits = WORD_BITS / lanes;
    struct signs signs = take_signs(in);
    ptx_expect_operands(in, 4, 4);
    const char *written = selector_digits(in, 0, lanes, lanes);
    LLVMValueRef a = read_lanes(in, 1, lanes, signs.a), b = read_lanes(in, 2, lanes, signs.b);
    LLVMValueRef results = compute(in, a, b),
                 sum = ptx_take(in, "add") ? ptx_read_word(in, 3) : NULL;
    uint32_t mask = 0;
    for (unsigned i = 0; i < lanes; i++) {
        if (written && !strchr(written, (int)('0' + i)))
            continue;
        mask |= ((1U << bits) - 1) << i * bits;
        if (sum) {
            LLVMValueRef one =
                LLVMBuildExtractElement(in->builder, results, const_int(unit, 32, i), "");
            sum = LLVMBuildAdd(in->builder, sum, ptx_resize(in, one, WORD_BITS, true), "");
        }
    }
    if (sum) {
        write_whole(in, sum);
        return;
    }
    if (ptx_take(in, "sat"))
        results = ptx_clamp(in, results, bits, signs.result);
    results = reinterpret(unit, ptx_resize(in, results, bits, false), int_type(unit, WORD_BITS));
    write_whole(in, merge(in, results, mask));
}

#define SIMD(name, operation)                                                                      \
    {name "2", lower_simd, .variant = (operation) | TWO},                                          \
    {                                                                                              \
        name "4", lower_simd, .variant = (operation) | FOUR                                        \
    }
#define ALL_WIDTHS(name, operation)                                                                \
    {name, lower_scalar, .variant = (operation)}, SIMD(name, operation)

const struct ptx_opcode ptx_video[] = {
    ALL_WIDTHS("vadd", ADD),
    ALL_WIDTHS("vsub", SUBTRACT),
    ALL_WIDTHS("vabsdiff", DISTANCE),
    ALL_WIDTHS("vmin", MIN),
    ALL_WIDTHS("vmax", MAX),
    ALL_WIDTHS("vset", SET),
    SIMD("vavrg", AVERAGE),
    {"vshl", lower_scalar, .variant = LEFT},
    {"vshr", lower_scalar, .variant = RIGHT},
    {"vmad", .lower = lower_multiply_add},
    {0},
};
