/* An inactive lane may hold poison, so masks are combined with select and never with `and`. */
#include "compiler/cpu/gang/mask.h"

#include "base/invariant.h"
#include "compiler/cpu/gang/values.h"

struct mask mask_full(const struct widener *w)
{
    struct mask mask = {.full = true};
    FOR_PARTS (p, w)
        mask.part[p] = const_splat(const_int(w->unit, 1, 1), w->plan->lanes);
    return mask;
}

bool mask_is_well_formed(const struct widener *w, const struct mask *mask)
{
    LLVMTypeRef type = vector_type(w, int_type(w->unit, 1));
    FOR_PARTS (p, w) {
        if (!mask->part[p] || LLVMTypeOf(mask->part[p]) != type)
            return false;
        if (mask->full && mask->part[p] != LLVMConstAllOnes(type))
            return false;
    }
    return true;
}

struct mask mask_where(struct widener *w, const struct mask *mask, LLVMValueRef condition,
                       bool wanted)
{
    struct mask result = {0};
    FOR_PARTS (p, w) {
        LLVMValueRef holds = get_vector(w, condition, p);
        holds = wanted ? holds : LLVMBuildNot(w->builder, holds, "");
        result.part[p] = mask->full ? holds
                                    : LLVMBuildSelect(w->builder, mask->part[p], holds,
                                                      LLVMConstNull(LLVMTypeOf(holds)), "");
    }
    return result;
}

static LLVMValueRef vector_bits(struct widener *w, LLVMValueRef conditions)
{
    return LLVMBuildBitCast(w->builder, conditions, int_type(w->unit, w->plan->lanes), "");
}

LLVMValueRef vector_any(struct widener *w, LLVMValueRef conditions)
{
    return LLVMBuildIsNotNull(w->builder, vector_bits(w, conditions), "");
}

static LLVMValueRef fold_parts(struct widener *w, const struct mask *mask, LLVMOpcode opcode)
{
    LLVMValueRef folded = mask->part[0];
    for (unsigned p = 1; p < w->plan->parts; p++)
        folded = LLVMBuildBinOp(w->builder, opcode, folded, mask->part[p], "");
    return folded;
}

LLVMValueRef mask_any(struct widener *w, const struct mask *mask)
{
    return vector_any(w, fold_parts(w, mask, LLVMOr));
}

LLVMValueRef mask_all(struct widener *w, const struct mask *mask)
{
    LLVMValueRef bits = vector_bits(w, fold_parts(w, mask, LLVMAnd));
    return LLVMBuildICmp(w->builder, LLVMIntEQ, bits, LLVMConstAllOnes(LLVMTypeOf(bits)), "");
}

LLVMValueRef mask_bits(struct widener *w, const struct mask *mask)
{
    ASSERT(gang_size(w->plan) <= MOST_GANG_LANES);
    LLVMValueRef bits = const_int(w->unit, 64, 0);
    FOR_PARTS (p, w) {
        LLVMValueRef part =
            LLVMBuildZExt(w->builder, vector_bits(w, mask->part[p]), LLVMTypeOf(bits), "");
        part =
            LLVMBuildShl(w->builder, part, const_int(w->unit, 64, (int64_t)p * w->plan->lanes), "");
        bits = LLVMBuildOr(w->builder, part, bits, "");
    }
    return bits;
}

/* Each active lane counts as -1. */
static LLVMValueRef add_up_lanes(struct widener *w, const struct mask *mask)
{
    LLVMTypeRef type = vector_type(w, int_type(w->unit, 32));
    LLVMValueRef sums = LLVMConstNull(type);
    FOR_PARTS (p, w)
        sums =
            LLVMBuildAdd(w->builder, LLVMBuildSExt(w->builder, mask->part[p], type, ""), sums, "");
    return build_intrinsic(w->unit, "llvm.vector.reduce.add", TYPES(type), VALUES(sums));
}

LLVMValueRef mask_exceeds(struct widener *w, const struct mask *mask, unsigned lanes)
{
    if (!lanes)
        return mask_any(w, mask);
    if (w->plan->target->reads_whole_masks)
        return LLVMBuildICmp(w->builder, LLVMIntSLT, add_up_lanes(w, mask),
                             const_int(w->unit, 32, -(int64_t)lanes), "");
    LLVMValueRef count = build_intrinsic(w->unit, "llvm.ctpop", TYPES(int_type(w->unit, 64)),
                                         VALUES(mask_bits(w, mask)));
    return LLVMBuildICmp(w->builder, LLVMIntUGT, count, const_int(w->unit, 64, lanes), "");
}

/* Without mask registers, LLVM may otherwise move the bits into a vector one by one. */
static LLVMValueRef test_own_bits(struct widener *w, LLVMValueRef bits, unsigned first)
{
    enum { WORD_BITS = 32 };
    LLVMTypeRef word = int_type(w->unit, WORD_BITS);
    int64_t own[MAX_LANES];
    for (unsigned lane = 0; lane < w->plan->lanes; lane++)
        own[lane] = (int32_t)(1U << (first + lane) % WORD_BITS);
    LLVMValueRef skipped = const_int(w->unit, 64, first - first % WORD_BITS);
    bits = LLVMBuildTrunc(w->builder, LLVMBuildLShr(w->builder, bits, skipped, ""), word, "");
    return LLVMBuildIsNotNull(
        w->builder, LLVMBuildAnd(w->builder, splat(w, bits), const_lanes(w, word, own), ""), "");
}

struct mask mask_from_bits(struct widener *w, LLVMValueRef bits)
{
    struct mask mask = {0};
    FOR_PARTS (p, w) {
        if (!w->plan->target->has_mask_registers) {
            mask.part[p] = test_own_bits(w, bits, p * w->plan->lanes);
            continue;
        }
        LLVMValueRef part = LLVMBuildLShr(w->builder, bits,
                                          const_int(w->unit, 64, (int64_t)p * w->plan->lanes), "");
        part = LLVMBuildTrunc(w->builder, part, int_type(w->unit, w->plan->lanes), "");
        mask.part[p] = LLVMBuildBitCast(w->builder, part, vector_type(w, int_type(w->unit, 1)), "");
    }
    return mask;
}

LLVMValueRef blend(struct widener *w, unsigned part, LLVMValueRef active, LLVMValueRef otherwise)
{
    return w->mask.full ? active
                        : LLVMBuildSelect(w->builder, w->mask.part[part], active, otherwise, "");
}

LLVMValueRef holds_in_active_lanes(struct widener *w, const LLVMValueRef *conditions)
{
    struct mask holds = mask_full(w);
    FOR_PARTS (p, w)
        holds.part[p] = blend(w, p, conditions[p], holds.part[p]);
    return LLVMBuildFreeze(w->builder, mask_all(w, &holds), "");
}
