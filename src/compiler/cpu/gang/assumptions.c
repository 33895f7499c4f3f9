#include "compiler/cpu/gang/assumptions.h"

#include "compiler/cpu/analysis/steps.h"
#include "compiler/cpu/gang/ranges.h"
#include "compiler/cpu/gang/operation.h"
#include "compiler/cpu/gang/values.h"
#include "compiler/ir/inspect.h"

/* The test of one part, or of the whole gang. */
struct test {
    struct widener *w;
    const struct assumption *assumption;
    LLVMValueRef first, other; /* the first lane's index; the divisor, bound or condition */
    LLVMValueRef factor;       /* of a prepared division */
    unsigned part;
    LLVMValueRef holds;
};

/* The code that computed it may be code that would not have run. */
static LLVMValueRef frozen(struct widener *w, LLVMValueRef value, unsigned part)
{
    LLVMValueRef scalar = get_scalar(w, value, part);
    return LLVMIsAConstantInt(scalar) ? scalar : LLVMBuildFreeze(w->builder, scalar, "");
}

static void require(struct test *test, LLVMIntPredicate predicate, LLVMValueRef a, LLVMValueRef b)
{
    LLVMBuilderRef builder = test->w->builder;
    test->holds =
        LLVMBuildAnd(builder, test->holds, LLVMBuildICmp(builder, predicate, a, b, ""), "");
}

static LLVMValueRef lowest_index(const struct test *test)
{
    return build_step(test->w, test->first, test->assumption->lowest);
}

static LLVMValueRef highest_index(const struct test *test)
{
    return build_step(test->w, test->first, test->assumption->highest);
}

static int64_t span(const struct test *test)
{
    return test->assumption->highest - test->assumption->lowest;
}

static void require_no_wrap(struct test *test, bool is_signed)
{
    LLVMTypeRef type = LLVMTypeOf(test->first);
    int64_t largest = !is_signed ? -1 : LLVMGetIntTypeWidth(type) == 32 ? INT32_MAX : INT64_MAX;
    require(test, is_signed ? LLVMIntSLE : LLVMIntULE, lowest_index(test),
            int_like(type, largest - span(test)));
}

static bool is_same_in_all_lanes(const struct test *test, LLVMValueRef value)
{
    return !shape(test->w, value).offsets &&
           (test->assumption->by_part || parts_agree(test->w->analysis, value));
}

/* A sum that is promised not to wrap is made in 64 bits. Only its term that differs among the lanes
 * is then tested, and the accesses of a stencil all share that. */
static LLVMValueRef widened_index(struct test *test, LLVMValueRef index, int depth)
{
    enum { DEEPEST = 4 };
    struct widener *w = test->w;
    LLVMValueRef cast = test->assumption->instruction;
    bool is_signed = opcode_of(cast) == LLVMSExt;
    bool is_sum =
        depth < DEEPEST && opcode_of(index) == LLVMAdd && promises_no_wrap(index, is_signed);
    for (unsigned i = 0; is_sum && i < 2; i++) {
        LLVMValueRef shared = LLVMGetOperand(index, i), rest = LLVMGetOperand(index, !i);
        if (!is_same_in_all_lanes(test, shared))
            continue;
        shared = LLVMBuildIntCast2(w->builder, frozen(w, shared, test->part), LLVMTypeOf(cast),
                                   is_signed, "");
        return LLVMBuildAdd(w->builder, widened_index(test, rest, depth + 1), shared, "");
    }
    test->first = frozen(w, index, test->part);
    require_no_wrap(test, is_signed);
    return LLVMBuildIntCast2(w->builder, test->first, LLVMTypeOf(cast), is_signed, "");
}

static LLVMValueRef signed_maximum(struct widener *w, LLVMValueRef value, int64_t least)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    return build_intrinsic(w->unit, "llvm.smax", TYPES(type), VALUES(value, int_like(type, least)));
}

/* Multiplies the next number by 2^64 / divisor, rounded down, which LLVM computes outside the
 * loops. The answer is never too large, and is too small only where dividend * divisor nears 2^64
 * or the dividend 2^50. The divisor is positive. */
static LLVMValueRef estimate_quotient(struct widener *w, LLVMValueRef dividend,
                                      LLVMValueRef divisor)
{
    LLVMBuilderRef builder = w->builder;
    LLVMTypeRef type = LLVMTypeOf(dividend), twice = int_type(w->unit, 128);
    LLVMTypeRef real = LLVMDoubleTypeInContext(w->unit->context);
    LLVMValueRef factor = LLVMBuildFDiv(builder, real_like(real, 0x1p64 * (1 - 0x1p-51)),
                                        LLVMBuildSIToFP(builder, divisor, real, ""), "");
    factor = LLVMBuildZExt(builder, LLVMBuildFPToUI(builder, factor, type, ""), twice, "");
    LLVMValueRef next = LLVMBuildZExt(builder, build_step(w, dividend, 1), twice, "");
    LLVMValueRef product = LLVMBuildMul(builder, next, factor, "");
    return LLVMBuildTrunc(builder, LLVMBuildLShr(builder, product, int_like(twice, 64), ""), type,
                          "");
}

/* The remainder proves the estimate right. A negative number, or a divisor of 0, fails the test. */
static LLVMValueRef divided_index(struct test *test)
{
    struct widener *w = test->w;
    LLVMBuilderRef builder = w->builder;
    LLVMOpcode opcode = opcode_of(test->assumption->instruction);
    LLVMTypeRef type = LLVMTypeOf(test->first), wide = int_type(w->unit, 64);
    bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
    int64_t largest = type == wide ? INT64_MAX : is_signed ? INT32_MAX : UINT32_MAX;
    LLVMValueRef dividend = LLVMBuildZExtOrBitCast(builder, lowest_index(test), wide, "");
    LLVMValueRef divisor = LLVMBuildIntCast2(builder, test->other, wide, is_signed, "");
    LLVMValueRef quotient, whole;
    if (test->assumption->is_near) {
        /* Then a dividend below twice the divisor is in range, and needs no test of its own. */
        LLVMValueRef fits =
            LLVMBuildICmp(builder, LLVMIntULE, divisor, int_like(wide, largest / 2), "");
        divisor = LLVMBuildSelect(builder, fits, divisor, LLVMConstNull(wide), "");
        LLVMValueRef beyond = LLVMBuildICmp(builder, LLVMIntUGE, dividend, divisor, "");
        quotient = LLVMBuildZExt(builder, beyond, wide, "");
        whole = LLVMBuildSelect(builder, beyond, divisor, LLVMConstNull(wide), "");
    } else {
        require(test, LLVMIntULE, lowest_index(test), int_like(type, largest - span(test)));
        quotient = estimate_quotient(w, dividend, signed_maximum(w, divisor, 1));
        whole = LLVMBuildMul(builder, quotient, divisor, "");
    }
    LLVMValueRef remainder = LLVMBuildSub(builder, dividend, whole, "");
    require(test, LLVMIntULT, remainder,
            build_step(w, signed_maximum(w, divisor, span(test)), -span(test)));
    LLVMValueRef result = opcode == LLVMUDiv || opcode == LLVMSDiv
                              ? quotient
                              : build_step(w, remainder, -test->assumption->lowest);
    return LLVMBuildTruncOrBitCast(builder, result, type, "");
}

static LLVMValueRef masked_index(struct test *test)
{
    struct widener *w = test->w;
    LLVMBuilderRef builder = w->builder;
    LLVMValueRef mask = test->other, zero = LLVMConstNull(LLVMTypeOf(mask));
    LLVMValueRef low = LLVMBuildAnd(builder, lowest_index(test), mask, "");
    require(test, LLVMIntEQ, LLVMBuildAnd(builder, mask, build_step(w, mask, 1), ""), zero);
    require(test, LLVMIntUGE, LLVMBuildSub(builder, mask, low, ""),
            int_like(LLVMTypeOf(mask), span(test)));
    return build_step(w, low, -test->assumption->lowest);
}

/* Ends that wrap round differ in their top bit, which no shift loses. */
static LLVMValueRef shift_both(struct test *test, LLVMValueRef lowest, LLVMValueRef highest)
{
    LLVMBuilderRef builder = test->w->builder;
    LLVMOpcode opcode = opcode_of(test->assumption->instruction);
    LLVMTypeRef type = LLVMTypeOf(lowest);
    LLVMValueRef most = int_like(type, LLVMGetIntTypeWidth(type) - 1);
    LLVMValueRef count = LLVMBuildAnd(builder, test->other, most, "");
    LLVMValueRef result = LLVMBuildBinOp(builder, opcode, lowest, count, "");
    require(test, LLVMIntEQ, result, LLVMBuildBinOp(builder, opcode, highest, count, ""));
    require(test, LLVMIntULE, test->other, most);
    return result;
}

static LLVMValueRef compare_with_bound(const struct test *test, LLVMValueRef index)
{
    LLVMValueRef operands[2] = {test->other, test->other};
    operands[test->assumption->index] = index;
    return LLVMBuildICmp(test->w->builder, LLVMGetICmpPredicate(test->assumption->instruction),
                         operands[0], operands[1], "");
}

static LLVMValueRef compared_index(struct test *test)
{
    struct widener *w = test->w;
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(test->assumption->instruction);
    if (!span(test))
        return compare_with_bound(test, test->first);
    if (predicate == LLVMIntEQ || predicate == LLVMIntNE) {
        require(test, LLVMIntUGT, LLVMBuildSub(w->builder, test->other, lowest_index(test), ""),
                int_like(LLVMTypeOf(test->first), span(test)));
        return const_int(w->unit, 1, predicate == LLVMIntNE);
    }
    require_no_wrap(test, predicate == LLVMIntSGT || predicate == LLVMIntSGE ||
                              predicate == LLVMIntSLT || predicate == LLVMIntSLE);
    /* The answer changes either just before the bound or just after it. */
    bool strict_below = predicate == LLVMIntSLT || predicate == LLVMIntULT ||
                        predicate == LLVMIntSGE || predicate == LLVMIntUGE;
    bool changes_before = strict_below == (test->assumption->index == 0);
    LLVMValueRef room = LLVMBuildSub(w->builder, test->other, lowest_index(test), "");
    require(test, LLVMIntUGE, build_step(w, room, -(int64_t)changes_before),
            int_like(LLVMTypeOf(room), span(test)));
    return compare_with_bound(test, lowest_index(test));
}

static LLVMValueRef limited_index(struct test *test)
{
    LLVMValueRef call = test->assumption->instruction;
    bool is_signed = !calls(call, "llvm.umin") && !calls(call, "llvm.umax");
    LLVMValueRef limit =
        calls(call, "llvm.abs") ? LLVMConstNull(LLVMTypeOf(test->first)) : test->other;
    require_no_wrap(test, is_signed);
    if (calls(call, "llvm.smin") || calls(call, "llvm.umin"))
        require(test, is_signed ? LLVMIntSLE : LLVMIntULE, highest_index(test), limit);
    else
        require(test, is_signed ? LLVMIntSGE : LLVMIntUGE, lowest_index(test), limit);
    return test->first;
}

static LLVMValueRef chosen_index(struct test *test)
{
    require(test, LLVMIntEQ, test->other,
            const_int(test->w->unit, 1, test->assumption->index == 1));
    return test->first;
}

static LLVMValueRef strided_index(struct test *test)
{
    require(test, LLVMIntEQ, test->other, int_like(LLVMTypeOf(test->other), 1));
    return test->first;
}

/* What a prepared division shifts, in 64 bits. It never falls as the index rises. */
static LLVMValueRef scaled_up(const struct test *test, LLVMValueRef index)
{
    LLVMBuilderRef builder = test->w->builder;
    LLVMValueRef high = LLVMBuildLShr(builder, LLVMBuildMul(builder, index, test->factor, ""),
                                      int_like(LLVMTypeOf(index), 32), "");
    return test->assumption->prepared.adds_dividend ? LLVMBuildAdd(builder, high, index, "") : high;
}

static LLVMValueRef prepared_quotient(struct test *test)
{
    LLVMBuilderRef builder = test->w->builder;
    LLVMTypeRef type = LLVMTypeOf(test->other), wide = LLVMTypeOf(test->first);
    LLVMValueRef lowest = scaled_up(test, lowest_index(test));
    LLVMValueRef highest = scaled_up(test, highest_index(test));
    require(test, LLVMIntULE, LLVMBuildOr(builder, highest, test->factor, ""),
            int_like(wide, UINT32_MAX));
    return shift_both(test, LLVMBuildTrunc(builder, lowest, type, ""),
                      LLVMBuildTrunc(builder, highest, type, ""));
}

static LLVMValueRef first_result(struct test *test)
{
    switch (test->assumption->kind) {
    case ASSUME_NO_WRAP: return widened_index(test, assumed_index(test->assumption), 0);
    case ASSUME_ONE_ROW: return divided_index(test);
    case ASSUME_HIGH_BITS:
        return opcode_of(test->assumption->instruction) == LLVMAnd
                   ? masked_index(test)
                   : shift_both(test, lowest_index(test), highest_index(test));
    case ASSUME_ONE_SIDE: return compared_index(test);
    case ASSUME_IN_RANGE: return limited_index(test);
    case ASSUME_UNIT_STRIDE: return strided_index(test);
    case ASSUME_PREPARED: return prepared_quotient(test);
    case ASSUME_CHOSEN:
    case ASSUME_SOUND: break;
    }
    return chosen_index(test);
}

LLVMValueRef widen_assumed(struct widener *w, const struct assumption *assumption)
{
    LLVMValueRef instruction = assumption->instruction, results[MAX_PARTS];
    if (assumption->kind == ASSUME_SOUND) {
        set_items(w, instruction, (LLVMValueRef[]){const_int(w->unit, 1, 1)});
        return LLVMBuildFreeze(w->builder, test_holds(w, LLVMGetOperand(instruction, 0)), "");
    }
    struct test test = {.w = w, .assumption = assumption, .holds = const_int(w->unit, 1, 1)};
    FOR_PARTS (p, w) {
        if (p && !assumption->by_part) {
            results[p] = build_step(w, results[0], assumption->steps ? assumption->steps[p] : 0);
            continue;
        }
        test.part = p;
        test.first = frozen(w, assumed_index(assumption), p);
        if (operand_count(instruction) > 1)
            test.other = frozen(w, LLVMGetOperand(instruction, !assumption->index), p);
        if (assumption->prepared.factor)
            test.factor = frozen(w, assumption->prepared.factor, p);
        results[p] = first_result(&test);
        if (p && is_uniform(assumption->shape))
            require(&test, LLVMIntEQ, results[p], results[0]);
    }
    set_items(w, instruction, results);
    return test.holds;
}
