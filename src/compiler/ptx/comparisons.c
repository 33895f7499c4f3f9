/* Comparisons, and the choice between two values. */
#include "compiler/ptx/instruction.h"

#include <float.h>
#include <math.h>

#define COMPARED PTX_SCALARS " " PTX_HALVES

/* Of operands 1 and 2. Pairs of halves give a vector. */
static LLVMValueRef compare(struct ptx_instruction *in, struct ptx_type type)
{
    static const LLVMRealPredicate relations[] = {
        LLVMRealOEQ, LLVMRealONE, LLVMRealOLT, LLVMRealOLE, LLVMRealOGT, LLVMRealOGE, LLVMRealUEQ,
        LLVMRealUNE, LLVMRealULT, LLVMRealULE, LLVMRealUGT, LLVMRealUGE, LLVMRealORD, LLVMRealUNO};
    LLVMValueRef a = ptx_read(in, 1, type.llvm), b = ptx_read(in, 2, type.llvm);
    if (type.class != PTX_REAL)
        return LLVMBuildICmp(in->builder, ptx_take_relation(in, type.class == PTX_SIGNED), a, b,
                             "");
    if (ptx_take(in, "ftz")) {
        a = ptx_flush(in, a);
        b = ptx_flush(in, b);
    }
    int relation = ptx_need_choice(in, "eq ne lt le gt ge equ neu ltu leu gtu geu num nan");
    return LLVMBuildFCmp(in->builder, relations[relation], a, b, "");
}

/* What .and, .or or .xor joins to the comparison. Without one it changes nothing. */
struct joined {
    LLVMOpcode opcode;
    LLVMValueRef predicate;
};

static struct joined take_joined(struct ptx_instruction *in)
{
    static const LLVMOpcode opcodes[] = {LLVMAnd, LLVMOr, LLVMXor};
    int choice = ptx_take_choice(in, "and or xor");
    unsigned count = choice == PTX_ABSENT ? 3 : 4;
    ptx_expect_operands(in, count, count);
    return choice == PTX_ABSENT ? (struct joined){0}
                                : (struct joined){opcodes[choice], ptx_read_predicate(in, 3)};
}

static LLVMValueRef join(struct ptx_instruction *in, struct joined joined, LLVMValueRef truth)
{
    if (!joined.predicate)
        return truth;
    LLVMValueRef other = is_vector(LLVMTypeOf(truth)) ? build_splat(in->unit, joined.predicate, 2)
                                                      : joined.predicate;
    return LLVMBuildBinOp(in->builder, joined.opcode, truth, other, "");
}

static void lower_set_predicate(struct ptx_instruction *in)
{
    struct ptx_type type = ptx_take_type(in, COMPARED);
    struct joined joined = take_joined(in);
    LLVMValueRef truth = compare(in, type), second;
    if (is_vector(type.llvm)) {
        second = LLVMBuildExtractElement(in->builder, truth, const_int(in->unit, 32, 1), "");
        truth = LLVMBuildExtractElement(in->builder, truth, const_int(in->unit, 32, 0), "");
    } else {
        second = LLVMBuildNot(in->builder, truth, "");
    }
    truth = join(in, joined, truth);
    ptx_write_pair(in, truth, join(in, joined, second));
}

/* True is 1 as a real, and all ones as an integer. */
static void lower_set(struct ptx_instruction *in)
{
    struct ptx_type result = ptx_take_type(in, COMPARED), type = ptx_take_type(in, COMPARED);
    struct joined joined = take_joined(in);
    LLVMValueRef truth = join(in, joined, compare(in, type));
    bool is_pair = is_vector(type.llvm);
    if (result.class != PTX_REAL) {
        ptx_write(in, 0, ptx_resize(in, truth, is_pair ? result.bits / 2 : result.bits, true));
        return;
    }
    if (is_pair != is_vector(result.llvm))
        ptx_refuse(in, "only one of its types is a pair");
    ptx_write(in, 0, ptx_select(in, truth, real_like(result.llvm, 1), LLVMConstNull(result.llvm)));
}

static void choose(struct ptx_instruction *in, struct ptx_type type, LLVMValueRef condition)
{
    ptx_expect_operands(in, 4, 4);
    LLVMValueRef a = ptx_read(in, 1, type.llvm), b = ptx_read(in, 2, type.llvm);
    ptx_write(in, 0, ptx_select(in, condition, a, b));
}

static void lower_select(struct ptx_instruction *in)
{
    choose(in, ptx_take_type(in, PTX_SCALARS), ptx_read_predicate(in, 3));
}

static void lower_select_by_sign(struct ptx_instruction *in)
{
    struct ptx_type type = ptx_take_type(in, PTX_SCALARS), sign = ptx_take_type(in, "s32 f32");
    LLVMValueRef c = ptx_read(in, 3, sign.llvm);
    if (sign.class != PTX_REAL) {
        choose(in, type, ptx_test(in, c, LLVMIntSGE, 0));
        return;
    }
    c = ptx_take(in, "ftz") ? ptx_flush(in, c) : c;
    choose(in, type, LLVMBuildFCmp(in->builder, LLVMRealOGE, c, LLVMConstNull(sign.llvm), ""));
}

/* Each class is a range of the bits without the sign. PTX calls zero normal. */
static void lower_test(struct ptx_instruction *in)
{
    enum class { FINITE, INFINITE, NUMBER, NOT_A_NUMBER, NORMAL, SUBNORMAL };
    LLVMBuilderRef builder = in->builder;
    enum class class = ptx_need_choice(in, "finite infinite number notanumber normal subnormal");
    struct ptx_type type = ptx_take_type(in, "f32 f64");
    ptx_expect_operands(in, 2, 2);
    LLVMValueRef size =
        ptx_bits_of(in, ptx_intrinsic(in, "llvm.fabs", VALUES(ptx_read(in, 1, type.llvm))));
    LLVMValueRef infinity = ptx_bits_of(in, real_like(type.llvm, INFINITY));
    LLVMValueRef least = ptx_bits_of(in, real_like(type.llvm, type.bits == 32 ? FLT_MIN : DBL_MIN));
    static const LLVMIntPredicate relations[] = {LLVMIntULT, LLVMIntEQ,  LLVMIntULE,
                                                 LLVMIntUGT, LLVMIntULT, LLVMIntULT};
    LLVMValueRef truth = LLVMBuildICmp(builder, relations[class], size, infinity, "");
    if (class >= NORMAL) {
        LLVMValueRef is_subnormal =
            LLVMBuildAnd(builder, ptx_test(in, size, LLVMIntNE, 0),
                         LLVMBuildICmp(builder, LLVMIntULT, size, least, ""), "");
        truth = class == SUBNORMAL ? is_subnormal : LLVMBuildXor(builder, truth, is_subnormal, "");
    }
    ptx_write(in, 0, truth);
}

const struct ptx_opcode ptx_comparisons[] = {
    {"setp", .lower = lower_set_predicate}, {"set", .lower = lower_set},
    {"selp", .lower = lower_select},        {"slct", .lower = lower_select_by_sign},
    {"testp", .lower = lower_test},         {0},
};
