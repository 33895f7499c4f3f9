#include "compiler/cpu/gang/permute.h"

#include "base/invariant.h"

static LLVMValueRef has_bit(struct widener *w, LLVMValueRef indices, unsigned bit)
{
    return LLVMBuildIsNotNull(
        w->builder, LLVMBuildAnd(w->builder, indices, int_like(LLVMTypeOf(indices), bit), ""), "");
}

LLVMValueRef permute(struct widener *w, const LLVMValueRef *table, unsigned count,
                     LLVMValueRef indices)
{
    const struct target *target = w->plan->target;
    ASSERT(count && !(count & (count - 1)));
    if (count <= target->permuted)
        return target->permute(w->unit, table, count, indices);
    unsigned half = count / 2;
    LLVMValueRef low = permute(w, table, half, indices);
    LLVMValueRef high = permute(w, table + half, half, indices);
    return LLVMBuildSelect(w->builder, has_bit(w, indices, half * w->plan->lanes), high, low, "");
}
