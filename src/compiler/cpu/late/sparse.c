/* Code under a test such as threadIdx.x % warpSize == 0 runs with a mask that turns out constant
 * and nearly empty. A gather or scatter takes as long for one lane as for all. */
#include "compiler/cpu/analysis/plan.h"

#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

enum { MOST_LANES = 2 };

static bool is_active(LLVMValueRef mask, unsigned lane)
{
    LLVMValueRef bit = LLVMGetAggregateElement(mask, lane);
    return !LLVMIsUndef(bit) && !LLVMIsNull(bit);
}

static bool is_sparse(const struct plan *plan, LLVMValueRef mask)
{
    if (!LLVMIsAConstantVector(mask))
        return false;
    unsigned count = 0;
    for (unsigned lane = 0; lane < plan->lanes; lane++)
        count += is_active(mask, lane);
    return count <= MOST_LANES;
}

static bool scalarize(struct plan *plan, LLVMValueRef call)
{
    struct unit *unit = plan->unit;
    bool stores = calls(call, "llvm.masked.scatter");
    if ((!stores && !calls(call, "llvm.masked.gather")) ||
        !is_sparse(plan, LLVMGetOperand(call, stores + 1)))
        return false;
    LLVMValueRef values = LLVMGetOperand(call, stores ? 0 : 2);
    build_before(unit, call);
    for (unsigned lane = 0; lane < plan->lanes; lane++) {
        if (!is_active(LLVMGetOperand(call, stores + 1), lane))
            continue;
        LLVMValueRef index = const_int(unit, 32, lane);
        LLVMValueRef pointer =
            LLVMBuildExtractElement(unit->builder, LLVMGetOperand(call, stores), index, "");
        LLVMValueRef access =
            stores
                ? LLVMBuildStore(unit->builder,
                                 LLVMBuildExtractElement(unit->builder, values, index, ""), pointer)
                : LLVMBuildLoad2(unit->builder, scalar_type(LLVMTypeOf(values)), pointer, "");
        LLVMSetAlignment(access, 1);
        if (!stores)
            values = LLVMBuildInsertElement(unit->builder, values, access, index, "");
    }
    replace_instruction(call, values);
    return true;
}

void scalarize_sparse_accesses(struct plan *plan)
{
    bool any = false;
    FOR_FUNCTIONS (function, plan->unit->module)
        FOR_INSTRUCTIONS (instruction, function)
            any |= scalarize(plan, instruction);
    if (any)
        unit_run_llvm(plan->unit, "function(instcombine<no-verify-fixpoint>,early-cse<memssa>)");
}
