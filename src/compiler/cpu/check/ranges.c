/* Widens the question whether a bounds test holds for the whole gang. Where the lanes' offsets lie
 * at known distances, one comparison of scalars answers for all of them. */
#include "compiler/cpu/check/check.h"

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

/* Whether offset < limit in every lane, active or not. Returns NULL if scalars cannot tell. */
static LLVMValueRef compare_ends(struct widener *w, LLVMValueRef offset, LLVMValueRef limit)
{
    LLVMTypeRef type = LLVMTypeOf(offset);
    if (type != int_type(w->unit, 64) || !has_small_offsets(w->plan, shape(w, offset)) ||
        shape(w, limit).level == LEVEL_LANE || shape(w, limit).offsets)
        return NULL;
    const int64_t *steps = parts_agree(w->analysis, limit) ? steps_of(w->analysis, offset) : NULL;
    struct distances range = distances_of(w, offset, steps);
    LLVMValueRef all = NULL;
    for (unsigned part = 0; part < (steps ? 1 : w->plan->parts); part++) {
        LLVMValueRef room = build_intrinsic(
            w->unit, "llvm.usub.sat", TYPES(type),
            VALUES(get_scalar(w, limit, part), int_like(type, range.highest - range.lowest)));
        LLVMValueRef lowest = build_step(w, get_scalar(w, offset, part), range.lowest);
        all = both(w, all, LLVMBuildICmp(w->builder, LLVMIntULT, lowest, room, ""));
    }
    return all;
}

static LLVMValueRef test_scalars(struct widener *w, LLVMValueRef condition)
{
    if (LLVMIsAICmpInst(condition)) {
        LLVMIntPredicate predicate = LLVMGetICmpPredicate(condition);
        bool is_turned = predicate == LLVMIntUGT;
        LLVMValueRef all = predicate == LLVMIntULT || is_turned
                               ? compare_ends(w, LLVMGetOperand(condition, is_turned),
                                              LLVMGetOperand(condition, !is_turned))
                               : NULL;
        if (all)
            return all;
    }
    if (shape(w, condition).level == LEVEL_LANE)
        return NULL;
    LLVMValueRef all = NULL;
    FOR_PARTS (p, w)
        all = both(w, all, get_scalar(w, condition, p));
    return all;
}

static LLVMValueRef test_all(struct widener *w, LLVMValueRef condition)
{
    if (is_uniform(shape(w, condition)))
        return get_scalar(w, condition, 0);
    LLVMValueRef quick = test_scalars(w, condition), vectors[MAX_PARTS];
    if (quick && w->mask.full)
        return quick;
    FOR_PARTS (p, w)
        vectors[p] = get_vector(w, condition, p);
    if (!quick)
        return holds_in_active_lanes(w, vectors);
    /* Lanes that are not active may well lie outside. */
    struct choice sure = choice_begin(w, LLVMBuildFreeze(w->builder, quick, ""));
    choice_expect(w, &sure, true);
    LLVMValueRef all = const_int(w->unit, 1, 1);
    choice_else(w, &sure);
    LLVMValueRef active = holds_in_active_lanes(w, vectors);
    choice_end(w, &sure, &all, &active, 1);
    return all;
}

void widen_check_holds(struct widener *w, LLVMValueRef call)
{
    LLVMValueRef all = test_all(w, LLVMGetOperand(call, 0));
    set_items(w, call, &all);
}
