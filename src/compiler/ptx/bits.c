/* Logic, shifts, and fields of bits. */
#include "compiler/ptx/instruction.h"

enum { WORD_BITS = 32 };

/* ---- Logic ---- */

static void lower_logic(struct ptx_instruction *in)
{
    struct ptx_type type = ptx_take_type(in, PTX_WORDS " pred");
    ptx_expect_operands(in, 3, 3);
    LLVMValueRef a = ptx_read(in, 1, type.llvm), b = ptx_read(in, 2, type.llvm);
    ptx_write(in, 0, LLVMBuildBinOp(in->builder, (LLVMOpcode)in->variant, a, b, ""));
}

static void lower_not(struct ptx_instruction *in)
{
    struct ptx_type type = ptx_take_type(in, PTX_WORDS " pred");
    ptx_expect_operands(in, 2, 2);
    ptx_write(in, 0, LLVMBuildNot(in->builder, ptx_read(in, 1, type.llvm), ""));
}

static void lower_is_zero(struct ptx_instruction *in)
{
    struct ptx_type type = ptx_take_type(in, PTX_WORDS);
    ptx_expect_operands(in, 2, 2);
    LLVMValueRef is_zero = ptx_test(in, ptx_read(in, 1, type.llvm), LLVMIntEQ, 0);
    ptx_write(in, 0, ptx_resize(in, is_zero, type.bits, false));
}

/* The function of `count` inputs that has this truth table. The first input chooses its half. */
static LLVMValueRef build_table(struct ptx_instruction *in, unsigned table,
                                const LLVMValueRef *inputs, unsigned count)
{
    LLVMBuilderRef builder = in->builder;
    if (!count)
        return const_int(in->unit, WORD_BITS, table & 1 ? -1 : 0);
    unsigned rows = 1U << (count - 1), all = (1U << rows) - 1;
    unsigned clear = table & all, set = table >> rows & all;
    LLVMValueRef if_clear = build_table(in, clear, inputs + 1, count - 1);
    if (set == clear)
        return if_clear;
    if (set == (clear ^ all))
        return LLVMBuildXor(builder, if_clear, inputs[0], "");
    LLVMValueRef if_set = build_table(in, set, inputs + 1, count - 1);
    if_set = LLVMBuildAnd(builder, if_set, inputs[0], "");
    if (clear & ~set)
        if_clear = LLVMBuildAnd(builder, if_clear, LLVMBuildNot(builder, inputs[0], ""), "");
    return LLVMBuildOr(builder, if_set, if_clear, "");
}

static void lower_table(struct ptx_instruction *in)
{
    int joining = ptx_take_choice(in, "and or");
    unsigned count = joining == PTX_ABSENT ? 5 : 6;
    ptx_take_type(in, "b32");
    ptx_expect_operands(in, count, count);
    LLVMValueRef inputs[] = {ptx_read_word(in, 1), ptx_read_word(in, 2), ptx_read_word(in, 3)};
    LLVMValueRef result = build_table(in, (unsigned)ptx_read_constant(in, 4), inputs, 3);
    if (joining == PTX_ABSENT) {
        ptx_write(in, 0, result);
        return;
    }
    LLVMValueRef any = ptx_test(in, result, LLVMIntNE, 0);
    ptx_write_pair(in, result,
                   LLVMBuildBinOp(in->builder, joining ? LLVMOr : LLVMAnd, any,
                                  ptx_read_predicate(in, 5), ""));
}

/* ---- Shifts. The count is a word, and one that is too large shifts everything out. ---- */

static LLVMValueRef shift(struct ptx_instruction *in, LLVMValueRef value, LLVMOpcode opcode,
                          LLVMValueRef count)
{
    unsigned bits = LLVMGetIntTypeWidth(LLVMTypeOf(value));
    LLVMValueRef fits = ptx_test(in, count, LLVMIntULT, bits);
    if (opcode == LLVMAShr)
        count = ptx_at_most(in, count, bits - 1);
    LLVMValueRef shifted =
        LLVMBuildBinOp(in->builder, opcode, value, ptx_resize(in, count, bits, false), "");
    return opcode == LLVMAShr ? shifted
                              : ptx_select(in, fits, shifted, LLVMConstNull(LLVMTypeOf(value)));
}

static void lower_shift(struct ptx_instruction *in)
{
    LLVMOpcode opcode = (LLVMOpcode)in->variant;
    struct ptx_type type =
        ptx_take_type(in, opcode == LLVMShl ? PTX_WORDS : PTX_WORDS " " PTX_INTEGERS);
    ptx_expect_operands(in, 3, 3);
    LLVMValueRef value = ptx_read(in, 1, type.llvm), count = ptx_read_word(in, 2);
    ptx_write(in, 0, shift(in, value, type.class == PTX_SIGNED ? LLVMAShr : opcode, count));
}

static bool takes_clamp(struct ptx_instruction *in)
{
    return ptx_need_choice(in, "wrap clamp") != 0;
}

static void lower_funnel(struct ptx_instruction *in)
{
    bool goes_right = ptx_need_choice(in, "l r"), clamps = takes_clamp(in);
    ptx_take_type(in, "b32");
    ptx_expect_operands(in, 4, 4);
    LLVMValueRef low = ptx_read_word(in, 1), high = ptx_read_word(in, 2),
                 count = ptx_read_word(in, 3);
    LLVMValueRef result =
        ptx_intrinsic(in, goes_right ? "llvm.fshr" : "llvm.fshl", VALUES(high, low, count));
    if (clamps)
        result = ptx_select(in, ptx_test(in, count, LLVMIntULT, WORD_BITS), result,
                            goes_right ? high : low);
    ptx_write(in, 0, result);
}

/* ---- Fields ---- */

/* `length` ones, at the bottom. */
static LLVMValueRef low_ones(struct ptx_instruction *in, LLVMTypeRef type, LLVMValueRef length)
{
    return LLVMBuildNot(in->builder, shift(in, LLVMConstAllOnes(type), LLVMShl, length), "");
}

static LLVMValueRef keep_low_bits(struct ptx_instruction *in, struct ptx_type type,
                                  LLVMValueRef value, LLVMValueRef length)
{
    if (type.class != PTX_SIGNED)
        return LLVMBuildAnd(in->builder, value, low_ones(in, type.llvm, length), "");
    LLVMValueRef spare = LLVMBuildSub(in->builder, const_int(in->unit, WORD_BITS, type.bits),
                                      ptx_at_most(in, length, type.bits), "");
    return shift(in, shift(in, value, LLVMShl, spare), LLVMAShr, spare);
}

/* A field's start or length. The chip reads only the low byte, but all of it for 64 bits. */
static LLVMValueRef read_place(struct ptx_instruction *in, unsigned index, struct ptx_type type)
{
    LLVMValueRef place = ptx_read_word(in, index);
    return type.bits > WORD_BITS ? place : build_by(in->unit, place, LLVMAnd, UINT8_MAX);
}

static void lower_extract(struct ptx_instruction *in)
{
    struct ptx_type type = ptx_take_type(in, "s32 u32 s64 u64");
    ptx_expect_operands(in, 4, 4);
    LLVMValueRef value = ptx_read(in, 1, type.llvm);
    value =
        shift(in, value, type.class == PTX_SIGNED ? LLVMAShr : LLVMLShr, read_place(in, 2, type));
    ptx_write(in, 0, keep_low_bits(in, type, value, read_place(in, 3, type)));
}

static void lower_insert(struct ptx_instruction *in)
{
    LLVMBuilderRef builder = in->builder;
    struct ptx_type type = ptx_take_type(in, "b32 b64");
    ptx_expect_operands(in, 5, 5);
    LLVMValueRef field = ptx_read(in, 1, type.llvm), rest = ptx_read(in, 2, type.llvm);
    LLVMValueRef start = read_place(in, 3, type);
    LLVMValueRef mask = shift(in, low_ones(in, type.llvm, read_place(in, 4, type)), LLVMShl, start);
    field = LLVMBuildAnd(builder, shift(in, field, LLVMShl, start), mask, "");
    rest = LLVMBuildAnd(builder, rest, LLVMBuildNot(builder, mask, ""), "");
    ptx_write(in, 0, LLVMBuildOr(builder, field, rest, ""));
}

static LLVMValueRef read_count(struct ptx_instruction *in, unsigned index, bool clamps)
{
    LLVMValueRef count = ptx_read_word(in, index);
    return clamps ? count : build_by(in->unit, count, LLVMAnd, WORD_BITS - 1);
}

static void lower_extend(struct ptx_instruction *in)
{
    bool clamps = takes_clamp(in);
    struct ptx_type type = ptx_take_type(in, "s32 u32");
    ptx_expect_operands(in, 3, 3);
    LLVMValueRef value = ptx_read_word(in, 1);
    ptx_write(in, 0, keep_low_bits(in, type, value, read_count(in, 2, clamps)));
}

static void lower_mask(struct ptx_instruction *in)
{
    bool clamps = takes_clamp(in);
    struct ptx_type type = ptx_take_type(in, "b32");
    ptx_expect_operands(in, 3, 3);
    LLVMValueRef ones = low_ones(in, type.llvm, read_count(in, 2, clamps));
    ptx_write(in, 0, shift(in, ones, LLVMShl, read_count(in, 1, clamps)));
}

/* A mode has four selectors, of which the operand's low two bits choose one. */
static void lower_permute(struct ptx_instruction *in)
{
    static const int64_t modes[] = {0x6543543243213210, 0x0123701267015670, 0x3333222211110000,
                                    0x3333322232113210, 0x3210221011100000, 0x3232101032321010};
    struct unit *unit = in->unit;
    int mode = ptx_take_choice(in, "f4e b4e rc8 ecl ecr rc16");
    ptx_take_type(in, "b32");
    ptx_expect_operands(in, 4, 4);
    LLVMValueRef low = ptx_read_word(in, 1), high = ptx_read_word(in, 2),
                 selector = ptx_read_word(in, 3);
    if (mode != PTX_ABSENT) {
        LLVMValueRef start = build_by(unit, build_by(unit, selector, LLVMAnd, 3), LLVMMul, 16);
        selector = shift(in, const_int(unit, 64, modes[mode]), LLVMLShr, start);
        selector = ptx_resize(in, selector, WORD_BITS, false);
    }
    ptx_write(in, 0, ptx_builtin(in, VALUES(low, high, selector), "prmt"));
}

/* ---- Counting and finding ---- */

static LLVMValueRef leading_zeros(struct ptx_instruction *in, LLVMValueRef value)
{
    LLVMValueRef count =
        ptx_intrinsic(in, "llvm.ctlz", VALUES(value, const_int(in->unit, 1, false)));
    return ptx_resize(in, count, WORD_BITS, false);
}

enum { LEADING_ZEROS, ONES, REVERSED };

static void lower_unary(struct ptx_instruction *in)
{
    struct ptx_type type = ptx_take_type(in, "b32 b64");
    ptx_expect_operands(in, 2, 2);
    LLVMValueRef value = ptx_read(in, 1, type.llvm);
    if (in->variant == LEADING_ZEROS)
        value = leading_zeros(in, value);
    else if (in->variant == ONES)
        value = ptx_resize(in, ptx_intrinsic(in, "llvm.ctpop", VALUES(value)), WORD_BITS, false);
    else
        value = ptx_intrinsic(in, "llvm.bitreverse", VALUES(value));
    ptx_write(in, 0, value);
}

/* The highest bit that is no sign; all ones if there is none. */
static void lower_find(struct ptx_instruction *in)
{
    struct unit *unit = in->unit;
    struct ptx_type type = ptx_take_type(in, "s32 u32 s64 u64");
    ptx_expect_operands(in, 2, 2);
    LLVMValueRef value = ptx_read(in, 1, type.llvm);
    if (type.class == PTX_SIGNED)
        value =
            LLVMBuildXor(in->builder, value, build_by(unit, value, LLVMAShr, type.bits - 1), "");
    LLVMValueRef zeros = leading_zeros(in, value);
    ptx_write(
        in, 0,
        ptx_take(in, "shiftamt")
            ? ptx_select(in, ptx_test(in, value, LLVMIntEQ, 0), const_int(unit, WORD_BITS, -1),
                         zeros)
            : LLVMBuildSub(in->builder, const_int(unit, WORD_BITS, type.bits - 1), zeros, ""));
}

static void lower_find_nth(struct ptx_instruction *in)
{
    ptx_take_type(in, "b32");
    ptx_expect_operands(in, 4, 4);
    LLVMValueRef operands[] = {ptx_read_word(in, 1), ptx_read_word(in, 2), ptx_read_word(in, 3)};
    ptx_write(in, 0, ptx_builtin(in, operands, 3, "fns"));
}

const struct ptx_opcode ptx_bits[] = {
    {"and", lower_logic, .variant = LLVMAnd},
    {"or", lower_logic, .variant = LLVMOr},
    {"xor", lower_logic, .variant = LLVMXor},
    {"not", .lower = lower_not},
    {"cnot", .lower = lower_is_zero},
    {"lop3", .lower = lower_table},
    {"shl", lower_shift, .variant = LLVMShl},
    {"shr", lower_shift, .variant = LLVMLShr},
    {"shf", .lower = lower_funnel},
    {"bfe", .lower = lower_extract},
    {"bfi", .lower = lower_insert},
    {"szext", .lower = lower_extend},
    {"bmsk", .lower = lower_mask},
    {"prmt", .lower = lower_permute},
    {"clz", lower_unary, .variant = LEADING_ZEROS},
    {"popc", lower_unary, .variant = ONES},
    {"brev", lower_unary, .variant = REVERSED},
    {"bfind", .lower = lower_find},
    {"fns", .lower = lower_find_nth},
    {0},
};
