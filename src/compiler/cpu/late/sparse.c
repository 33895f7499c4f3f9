/* Code under a test such as threadIdx.x % warpSize == 0 runs with a mask that turns out constant
 * and nearly empty. A gather or scatter takes as long for one lane as for all. */
#include "compiler/cpu/late/late.h"

#include "compiler/cpu/target/options.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

static bool is_active(LLVMValueRef mask, unsigned lane)
{
    LLVMValueRef bit = LLVMGetAggregateElement(mask, lane);
    return !LLVMIsUndef(bit) && !LLVMIsNull(bit);
}

static bool is_sparse(const struct unit *unit, LLVMValueRef mask)
{
    if (!LLVMIsAConstantVector(mask))
        return false;
    unsigned count = 0;
    for (unsigned lane = 0; lane < LLVMGetVectorSize(LLVMTypeOf(mask)); lane++)
        count += is_active(mask, lane);
    return count <= options_of(unit)->target.costs.sparse_lanes;
}

/* The operands are (pointers, mask, what inactive lanes get), or (values, pointers, mask). */
static bool scalarize(struct unit *unit, LLVMValueRef call)
{
    LLVMBuilderRef builder = unit->builder;
    bool stores = calls(call, "llvm.masked.scatter");
    if (!stores && !calls(call, "llvm.masked.gather"))
        return false;
    LLVMValueRef values = LLVMGetOperand(call, stores ? 0 : 2);
    LLVMValueRef pointers = LLVMGetOperand(call, stores ? 1 : 0);
    LLVMValueRef mask = LLVMGetOperand(call, stores ? 2 : 1);
    if (!is_sparse(unit, mask))
        return false;
    build_before(unit, call);
    for (unsigned lane = 0; lane < LLVMGetVectorSize(LLVMTypeOf(mask)); lane++) {
        if (!is_active(mask, lane))
            continue;
        LLVMValueRef index = const_int(unit, 32, lane);
        LLVMValueRef pointer = LLVMBuildExtractElement(builder, pointers, index, "");
        if (stores) {
            LLVMValueRef value = LLVMBuildExtractElement(builder, values, index, "");
            LLVMSetAlignment(LLVMBuildStore(builder, value, pointer), 1);
        } else {
            LLVMValueRef load =
                LLVMBuildLoad2(builder, scalar_type(LLVMTypeOf(values)), pointer, "");
            LLVMSetAlignment(load, 1);
            values = LLVMBuildInsertElement(builder, values, load, index, "");
        }
    }
    replace_instruction(call, values);
    return true;
}

bool scalarize_sparse_accesses(struct unit *unit)
{
    bool any = false;
    FOR_FUNCTIONS (function, unit->module)
        FOR_INSTRUCTIONS (instruction, function)
            any |= scalarize(unit, instruction);
    return any;
}
