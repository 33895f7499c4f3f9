/* Arithmetic on integers. */
#include "compiler/ptx/instruction.h"

#define PAIRS " s16x2 u16x2"

/* An opcode's variant. */
enum { SUBTRACTS = 1, TAKES_CARRY = 2, ADDS = 4, HAS_24_BITS = 8 };

/* ---- Sums ---- */

/* Gives the carry too if the instruction has .cc. The chip subtracts by adding the complement, so
 * the flag is then the opposite of a borrow. */
static LLVMValueRef add_in_chain(struct ptx_instruction *in, LLVMValueRef a, LLVMValueRef b)
{
    LLVMBuilderRef builder = in->builder;
    bool subtracts = in->variant & SUBTRACTS;
    LLVMOpcode opcode = subtracts ? LLVMSub : LLVMAdd;
    LLVMValueRef sum = LLVMBuildBinOp(builder, opcode, a, b, "");
    LLVMValueRef wraps = LLVMBuildICmp(builder, LLVMIntULT, subtracts ? a : sum, b, "");
    if (in->variant & TAKES_CARRY) {
        LLVMValueRef carry = ptx_read_carry(in), before = sum;
        carry = subtracts ? LLVMBuildNot(builder, carry, "") : carry;
        carry = LLVMBuildZExt(builder, carry, LLVMTypeOf(a), "");
        sum = LLVMBuildBinOp(builder, opcode, before, carry, "");
        LLVMValueRef again =
            LLVMBuildICmp(builder, LLVMIntULT, subtracts ? before : sum, carry, "");
        wraps = LLVMBuildOr(builder, wraps, again, "");
    }
    if (ptx_take(in, "cc"))
        ptx_write_carry(in, subtracts ? LLVMBuildNot(builder, wraps, "") : wraps);
    return sum;
}

static LLVMValueRef add(struct ptx_instruction *in, struct ptx_type type, LLVMValueRef a,
                        LLVMValueRef b)
{
    bool subtracts = in->variant & SUBTRACTS;
    if (!is_vector(type.llvm) && (in->variant & TAKES_CARRY || ptx_has(in->line, "cc")))
        return add_in_chain(in, a, b);
    if (type.class == PTX_SIGNED && ptx_take(in, "sat"))
        return ptx_intrinsic(in, subtracts ? "llvm.ssub.sat" : "llvm.sadd.sat", VALUES(a, b));
    return LLVMBuildBinOp(in->builder, subtracts ? LLVMSub : LLVMAdd, a, b, "");
}

static void lower_sum(struct ptx_instruction *in)
{
    struct ptx_type type = ptx_take_type(in, in->variant ? PTX_INTEGERS : PTX_INTEGERS PAIRS);
    ptx_expect_operands(in, 3, 3);
    LLVMValueRef a = ptx_read(in, 1, type.llvm), b = ptx_read(in, 2, type.llvm);
    ptx_write(in, 0, add(in, type, a, b));
}

/* ---- Products ---- */

enum part { LOW, HIGH, WIDE };

static LLVMValueRef read_factor(struct ptx_instruction *in, unsigned index, struct ptx_type type,
                                unsigned bits)
{
    enum { UNUSED_BITS = 32 - 24 };
    bool is_signed = type.class == PTX_SIGNED;
    LLVMValueRef factor = ptx_read(in, index, type.llvm);
    if (in->variant & HAS_24_BITS)
        factor = build_by(in->unit, build_by(in->unit, factor, LLVMShl, UNUSED_BITS),
                          is_signed ? LLVMAShr : LLVMLShr, UNUSED_BITS);
    return ptx_resize(in, factor, bits, is_signed);
}

static void lower_product(struct ptx_instruction *in)
{
    enum { HIGH_OF_48_BITS = 16 };
    bool is_short = in->variant & HAS_24_BITS;
    unsigned count = in->variant & ADDS ? 4 : 3;
    enum part part = ptx_need_choice(in, is_short ? "lo hi" : "lo hi wide");
    struct ptx_type type = ptx_take_type(in, is_short       ? "s32 u32"
                                             : part == WIDE ? "s16 u16 s32 u32"
                                                            : PTX_INTEGERS);
    ptx_expect_operands(in, count, count);
    unsigned bits = part == LOW ? type.bits : 2 * type.bits;
    LLVMValueRef a = read_factor(in, 1, type, bits), b = read_factor(in, 2, type, bits);
    LLVMValueRef result = LLVMBuildMul(in->builder, a, b, "");
    if (part == HIGH) {
        result = build_by(in->unit, result, LLVMLShr, is_short ? HIGH_OF_48_BITS : type.bits);
        result = ptx_resize(in, result, type.bits, false);
    }
    if (in->variant & ADDS)
        result = add(in, type, result, ptx_read(in, 3, LLVMTypeOf(result)));
    ptx_write(in, 0, result);
}

static bool takes_signed_word(struct ptx_instruction *in)
{
    return ptx_take_type(in, "s32 u32").class == PTX_SIGNED;
}

static void lower_dot_of_four(struct ptx_instruction *in)
{
    struct unit *unit = in->unit;
    bool a_is_signed = takes_signed_word(in), b_is_signed = takes_signed_word(in);
    ptx_expect_operands(in, 4, 4);
    LLVMValueRef a = ptx_read_word(in, 1), b = ptx_read_word(in, 2), sum = ptx_read_word(in, 3);
    LLVMValueRef clamps = const_int(unit, 1, false);
    if (a_is_signed == b_is_signed)
        sum = build_intrinsic(unit, a_is_signed ? "llvm.amdgcn.sdot4" : "llvm.amdgcn.udot4", NONE,
                              VALUES(a, b, sum, clamps));
    else
        sum = build_intrinsic(unit, "llvm.amdgcn.sudot4", NONE,
                              VALUES(const_int(unit, 1, a_is_signed), a,
                                     const_int(unit, 1, b_is_signed), b, sum, clamps));
    ptx_write(in, 0, sum);
}

static void lower_dot_of_two(struct ptx_instruction *in)
{
    unsigned first = ptx_need_choice(in, "lo hi") == HIGH ? 2 : 0;
    bool a_is_signed = takes_signed_word(in), b_is_signed = takes_signed_word(in);
    ptx_expect_operands(in, 4, 4);
    LLVMValueRef a = ptx_read_word(in, 1), b = ptx_read_word(in, 2), sum = ptx_read_word(in, 3);
    for (unsigned i = 0; i < 2; i++) {
        LLVMValueRef left = ptx_field(in, a, i, 16, a_is_signed);
        LLVMValueRef right = ptx_field(in, b, first + i, 8, b_is_signed);
        sum = LLVMBuildAdd(in->builder, sum, LLVMBuildMul(in->builder, left, right, ""), "");
    }
    ptx_write(in, 0, sum);
}

/* ---- The rest ---- */

/* The chip gives all ones where the divisor is 0, and no division traps. */
static void lower_division(struct ptx_instruction *in)
{
    LLVMBuilderRef builder = in->builder;
    struct ptx_type type = ptx_take_type(in, PTX_INTEGERS);
    ptx_expect_operands(in, 3, 3);
    LLVMValueRef a = ptx_read(in, 1, type.llvm), b = ptx_read(in, 2, type.llvm);
    LLVMValueRef by_zero = ptx_test(in, b, LLVMIntEQ, 0), is_undefined = by_zero;
    LLVMOpcode opcode = (LLVMOpcode)in->variant;
    if (type.class == PTX_SIGNED) {
        LLVMValueRef is_least = ptx_test(in, a, LLVMIntEQ, (int64_t)(1ULL << (type.bits - 1)));
        is_undefined =
            LLVMBuildOr(builder, by_zero,
                        LLVMBuildAnd(builder, is_least, ptx_test(in, b, LLVMIntEQ, -1), ""), "");
        opcode = opcode == LLVMUDiv ? LLVMSDiv : LLVMSRem;
    }
    b = ptx_select(in, is_undefined, int_like(type.llvm, 1), b);
    ptx_write(in, 0,
              ptx_select(in, by_zero, int_like(type.llvm, -1),
                         LLVMBuildBinOp(builder, opcode, a, b, "")));
}

static LLVMValueRef extreme(struct ptx_instruction *in, struct ptx_type type, bool is_greater,
                            LLVMValueRef a, LLVMValueRef b)
{
    static const char *const names[2][2] = {{"llvm.umin", "llvm.umax"}, {"llvm.smin", "llvm.smax"}};
    return ptx_intrinsic(in, names[type.class == PTX_SIGNED][is_greater], VALUES(a, b));
}

static void lower_extreme(struct ptx_instruction *in)
{
    struct ptx_type type = ptx_take_type(in, PTX_INTEGERS PAIRS);
    ptx_expect_operands(in, 3, 3);
    LLVMValueRef a = ptx_read(in, 1, type.llvm), b = ptx_read(in, 2, type.llvm);
    LLVMValueRef result = extreme(in, type, in->variant, a, b);
    if (type.class == PTX_SIGNED && ptx_take(in, "relu"))
        result = extreme(in, type, true, result, LLVMConstNull(type.llvm));
    ptx_write(in, 0, result);
}

static void lower_distance(struct ptx_instruction *in)
{
    struct ptx_type type = ptx_take_type(in, PTX_INTEGERS);
    ptx_expect_operands(in, 4, 4);
    LLVMValueRef a = ptx_read(in, 1, type.llvm), b = ptx_read(in, 2, type.llvm);
    LLVMValueRef greater = extreme(in, type, true, a, b), lesser = extreme(in, type, false, a, b);
    LLVMValueRef distance = LLVMBuildSub(in->builder, greater, lesser, "");
    ptx_write(in, 0, LLVMBuildAdd(in->builder, distance, ptx_read(in, 3, type.llvm), ""));
}

static void lower_sign(struct ptx_instruction *in)
{
    struct ptx_type type = ptx_take_type(in, "s16 s32 s64");
    ptx_expect_operands(in, 2, 2);
    LLVMValueRef a = ptx_read(in, 1, type.llvm);
    ptx_write(in, 0,
              in->variant & SUBTRACTS
                  ? LLVMBuildNeg(in->builder, a, "")
                  : ptx_intrinsic(in, "llvm.abs", VALUES(a, const_int(in->unit, 1, false))));
}

const struct ptx_opcode ptx_integers[] = {
    {"add", .lower = lower_sum},
    {"addc", lower_sum, .variant = TAKES_CARRY},
    {"sub", lower_sum, .variant = SUBTRACTS},
    {"subc", lower_sum, .variant = SUBTRACTS | TAKES_CARRY},
    {"mul", .lower = lower_product},
    {"mul24", lower_product, .variant = HAS_24_BITS},
    {"mad", lower_product, .variant = ADDS},
    {"madc", lower_product, .variant = ADDS | TAKES_CARRY},
    {"mad24", lower_product, .variant = ADDS | HAS_24_BITS},
    {"dp4a", .lower = lower_dot_of_four},
    {"dp2a", .lower = lower_dot_of_two},
    {"div", lower_division, .variant = LLVMUDiv},
    {"rem", lower_division, .variant = LLVMURem},
    {"min", lower_extreme, .variant = false},
    {"max", lower_extreme, .variant = true},
    {"sad", .lower = lower_distance},
    {"abs", .lower = lower_sign},
    {"neg", lower_sign, .variant = SUBTRACTS},
    {0},
};
