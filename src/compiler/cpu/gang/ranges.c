#include "compiler/cpu/gang/ranges.h"

#include "compiler/cpu/analysis/steps.h"
#include "compiler/cpu/gang/choice.h"
#include "compiler/cpu/gang/mask.h"
#include "compiler/cpu/gang/operation.h"
#include "compiler/cpu/gang/values.h"
#include "compiler/ir/inspect.h"

/* Of the lanes' values from the first lane's. */
struct distances {
    int64_t lowest, highest;
};

/* Those of one part, or with `steps` of all. */
static struct distances distances_of(const struct widener *w, LLVMValueRef value,
                                     const int64_t *steps)
{
    const int64_t *offsets = shape(w, value).offsets;
    struct distances range = {0};
    for (unsigned part = 0; part < (steps ? w->plan->parts : 1); part++) {
        for (unsigned lane = 0; lane < w->plan->lanes; lane++) {
            int64_t distance = (steps ? steps[part] : 0) + (offsets ? offsets[lane] : 0);
            range.lowest = distance < range.lowest ? distance : range.lowest;
            range.highest = distance > range.highest ? distance : range.highest;
        }
    }
    return range;
}

static LLVMValueRef both(struct widener *w, LLVMValueRef a, LLVMValueRef b)
{
    return a ? LLVMBuildAnd(w->builder, a, b, "") : b;
}

static bool is_same_in_part(const struct widener *w, LLVMValueRef value)
{
    return shape(w, value).level < LEVEL_LANE && !shape(w, value).offsets;
}

static LLVMValueRef room_below(struct widener *w, LLVMValueRef limit, LLVMValueRef taken)
{
    return build_intrinsic(w->unit, "llvm.usub.sat", TYPES(LLVMTypeOf(limit)),
                           VALUES(limit, taken));
}

/* Whether offset < limit in every lane, active or not, of an offset below LEVEL_LANE. */
static LLVMValueRef compare_ends(struct widener *w, LLVMValueRef offset, LLVMValueRef limit)
{
    const int64_t *steps = parts_agree(w->analysis, limit) ? steps_of(w->analysis, offset) : NULL;
    struct distances range = distances_of(w, offset, steps);
    LLVMValueRef all = NULL, span = int_like(LLVMTypeOf(offset), range.highest - range.lowest);
    for (unsigned part = 0; part < (steps ? 1 : w->plan->parts); part++) {
        LLVMValueRef room = room_below(w, get_scalar(w, limit, part), span);
        LLVMValueRef lowest = build_step(w, get_scalar(w, offset, part), range.lowest);
        all = both(w, all, LLVMBuildICmp(w->builder, LLVMIntULT, lowest, room, ""));
    }
    return all;
}

/* Compares the index of an offset that is start + (index << shift), in vectors of half the width.
 * A negative start or index fails. Returns NULL for any other offset. */
static LLVMValueRef compare_indices(struct widener *w, LLVMValueRef offset, LLVMValueRef limit)
{
    struct unit *unit = w->unit;
    LLVMValueRef start = const_int(unit, 64, 0), index = offset, below[MAX_PARTS];
    for (unsigned i = 0; i < 2 && opcode_of(offset) == LLVMAdd; i++) {
        if (is_same_in_part(w, LLVMGetOperand(offset, i))) {
            start = LLVMGetOperand(offset, i);
            index = LLVMGetOperand(offset, !i);
        }
    }
    int64_t shift = 0;
    if (opcode_of(index) == LLVMShl && integer_constant(LLVMGetOperand(index, 1), &shift))
        index = LLVMGetOperand(index, 0);
    if ((opcode_of(index) != LLVMSExt && opcode_of(index) != LLVMZExt) || (uint64_t)shift >= 32 ||
        LLVMTypeOf(LLVMGetOperand(index, 0)) != int_type(unit, 32))
        return NULL;
    FOR_PARTS (p, w) {
        LLVMValueRef room = room_below(w, get_scalar(w, limit, p), get_scalar(w, start, p));
        room = build_by(unit, build_by(unit, room, LLVMAdd, (1LL << shift) - 1), LLVMLShr, shift);
        room = build_intrinsic(unit, "llvm.umin", TYPES(LLVMTypeOf(room)),
                               VALUES(room, const_int(unit, 64, INT32_MAX)));
        room = splat(w, LLVMBuildTrunc(w->builder, room, int_type(unit, 32), ""));
        below[p] = LLVMBuildICmp(w->builder, LLVMIntULT, get_vector(w, LLVMGetOperand(index, 0), p),
                                 room, "");
    }
    return holds_in_active_lanes(w, below);
}

/* A test that passes only if the condition holds. */
struct quick_test {
    LLVMValueRef passes; /* NULL if there is none */
    bool is_exact;       /* it fails only if the condition does */
};

static struct quick_test test_comparison(struct widener *w, LLVMValueRef comparison)
{
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
    bool is_turned = predicate == LLVMIntUGT;
    LLVMValueRef offset = LLVMGetOperand(comparison, is_turned);
    LLVMValueRef limit = LLVMGetOperand(comparison, !is_turned);
    if ((predicate != LLVMIntULT && !is_turned) || !is_same_in_part(w, limit) ||
        !is_integer(LLVMTypeOf(offset)) || LLVMGetIntTypeWidth(LLVMTypeOf(offset)) < 32)
        return (struct quick_test){0};
    if (has_small_offsets(w->plan, shape(w, offset)))
        return (struct quick_test){compare_ends(w, offset, limit), w->mask.full};
    return (struct quick_test){compare_indices(w, offset, limit), false};
}

static struct quick_test test_quickly(struct widener *w, LLVMValueRef condition)
{
    if (is_uniform(shape(w, condition)))
        return (struct quick_test){get_scalar(w, condition, 0), true};
    /* LLVM takes the test of alignment out of the limit again. */
    if (opcode_of(condition) == LLVMAnd ||
        (LLVMIsASelectInst(condition) && LLVMIsNull(LLVMGetOperand(condition, 2)))) {
        struct quick_test a = test_quickly(w, LLVMGetOperand(condition, 0));
        struct quick_test b = test_quickly(w, LLVMGetOperand(condition, 1));
        if (!a.passes || !b.passes)
            return (struct quick_test){0};
        return (struct quick_test){both(w, a.passes, b.passes), a.is_exact && b.is_exact};
    }
    struct quick_test test =
        LLVMIsAICmpInst(condition) ? test_comparison(w, condition) : (struct quick_test){0};
    if (test.passes || shape(w, condition).level == LEVEL_LANE)
        return test;
    FOR_PARTS (p, w)
        test.passes = both(w, test.passes, get_scalar(w, condition, p));
    return (struct quick_test){test.passes, w->mask.full};
}

LLVMValueRef test_holds(struct widener *w, LLVMValueRef condition)
{
    struct quick_test quick = test_quickly(w, condition);
    if (quick.passes && quick.is_exact)
        return quick.passes;
    LLVMValueRef vectors[MAX_PARTS];
    FOR_PARTS (p, w)
        vectors[p] = get_vector(w, condition, p);
    if (!quick.passes)
        return holds_in_active_lanes(w, vectors);
    struct choice sure = choice_begin(w, LLVMBuildFreeze(w->builder, quick.passes, ""));
    choice_expect(w, &sure, true);
    LLVMValueRef all = const_int(w->unit, 1, 1);
    choice_else(w, &sure);
    LLVMValueRef active = holds_in_active_lanes(w, vectors);
    choice_end(w, &sure, &all, &active, 1);
    return all;
}
