/* Targets whose hooks are plain IR, for any CPU. */
#include "compiler/cpu/target/families.h"

#include "compiler/ir/build.h"

bool is_same_in_all_lanes(LLVMValueRef vector)
{
    bool same = LLVMIsAShuffleVectorInst(vector) || LLVMIsAConstantDataVector(vector);
    for (unsigned i = 0; same && i < LLVMGetVectorSize(LLVMTypeOf(vector)); i++)
        same = LLVMIsConstant(vector)
                   ? LLVMGetAggregateElement(vector, i) == LLVMGetAggregateElement(vector, 0)
                   : LLVMGetMaskValue(vector, i) == 0;
    return same;
}

static LLVMValueRef permute_elements(struct unit *unit, const LLVMValueRef *table, unsigned count,
                                     LLVMValueRef indices)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef type = LLVMTypeOf(indices);
    unsigned lanes = LLVMGetVectorSize(type);
    LLVMValueRef whole = table[0], result = LLVMGetPoison(type);
    if (count == 2) {
        LLVMValueRef both[2 * MAX_LANES];
        for (unsigned i = 0; i < 2 * lanes; i++)
            both[i] = const_int(unit, 32, i);
        whole = LLVMBuildShuffleVector(builder, table[0], table[1],
                                       LLVMConstVector(both, 2 * lanes), "");
    }
    indices = LLVMBuildAnd(builder, indices, int_like(type, count * lanes - 1), "");
    for (unsigned i = 0; i < lanes; i++) {
        LLVMValueRef lane = const_int(unit, 32, i);
        LLVMValueRef index = LLVMBuildExtractElement(builder, indices, lane, "");
        LLVMValueRef element = LLVMBuildExtractElement(builder, whole, index, "");
        result = LLVMBuildInsertElement(builder, result, element, lane, "");
    }
    return result;
}

static LLVMValueRef divide_by_root(struct unit *unit, LLVMValueRef x)
{
    LLVMTypeRef type = LLVMTypeOf(x);
    LLVMValueRef root = build_intrinsic(unit, "llvm.sqrt", TYPES(type), VALUES(x));
    return LLVMBuildFDiv(unit->builder, real_like(type, 1), root, "");
}

static void drain_by_fence(struct unit *unit)
{
    LLVMBuildFence(unit->builder, LLVMAtomicOrderingSequentiallyConsistent, false, "");
}

const struct target generic_8 = {
    .cpu = "generic",
    .features = "",
    .lanes = 8,
    .registers = 16,
    .permuted = 1,
    .costs = {COSTS_OF_8, .largest_table = 0, .gathered_lane = 3.5},
    .permute = permute_elements,
};

const struct target generic_16 = {
    .cpu = "generic",
    .features = "",
    ALL_CAPABILITIES,
    .costs = {COSTS_OF_16, .largest_table = 4},
    .permute = permute_elements,
    .estimate_reciprocal_root = divide_by_root,
    .drain_stores = drain_by_fence,
};
