/* Kernels that pass once over more memory than the caches hold. Two things help them: stores that
 * bypass the cache, which saves reading each line before it is overwritten, and working at several
 * places of each array at once, which keeps more of the CPU's prefetchers busy. */
#include "compiler/cpu/widen/widen.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/primitive.h"

#include <llvm-c/Target.h>
#include <unistd.h>

enum { MOST_STREAMS = 12, MOST_WAYS = 4, SMALLEST_CACHE = 16 << 20, LARGEST_CACHE = 64 << 20 };

/* Other threads could see stores that bypass the cache out of order. */
static bool synchronizes(LLVMValueRef instruction)
{
    LLVMValueRef callee = callee_of(instruction);
    if (address_of(instruction))
        return !is_block_memory(address_of(instruction)) &&
               (LLVMGetVolatile(instruction) || LLVMIsAtomic(instruction));
    return (LLVMIsAFenceInst(instruction) && !is_block_scoped(instruction)) ||
           (callee && !LLVMIsDeclaration(callee)) || has_effect(instruction, EFFECT_SERVICE);
}

void plan_streaming(struct plan *plan)
{
    const struct analysis *analysis = map_get(&plan->analyses, plan->unit->kernel);
    struct streaming *streaming = &plan->streaming;
    struct map arrays = {0};
    bool synchronized = plan->may_wait;
    FOR_INSTRUCTIONS (instruction, analysis->function) {
        synchronized |= synchronizes(instruction);
        LLVMValueRef pointer = address_of(instruction);
        if (!pointer || is_block_memory(pointer))
            continue;
        LLVMValueRef array = base_object(pointer);
        if (!LLVMIsAStoreInst(instruction))
            MAP_PUT(&streaming->read, array, array);
        int64_t stride = shape_of(analysis, pointer).stride;
        if (stride > 0 && stride <= CACHE_LINE && !map_get(&arrays, array)) {
            MAP_PUT(&arrays, array, array);
            streaming->thread_bytes += (uint64_t)stride;
        }
    }
    streaming->bypass = !synchronized && streaming->thread_bytes && plan->target.avx2;
    streaming->ways = 1;
    if (!synchronized && arrays.count && plan->block[1] * plan->block[2] == 1)
        while (streaming->ways < MOST_WAYS && 2 * arrays.count * streaming->ways <= MOST_STREAMS)
            streaming->ways *= 2;

    map_free(&arrays);
}

static LLVMValueRef exceeds_cache(struct widener *w)
{
    struct unit *unit = w->unit;
    long cache = sysconf(_SC_LEVEL3_CACHE_SIZE);
    cache = cache < SMALLEST_CACHE ? SMALLEST_CACHE : cache > LARGEST_CACHE ? LARGEST_CACHE : cache;
    struct position position = move_to_end_of(w, w->entry);
    LLVMValueRef bytes = const_int(unit, 64, (int64_t)w->plan->streaming.thread_bytes);
    for (unsigned axis = 0; axis < 3; axis++) {
        LLVMValueRef threads =
            LLVMBuildMul(w->builder, grid_dimension(w, axis), block_dimension(w, axis), "");
        bytes = LLVMBuildMul(w->builder, bytes,
                             LLVMBuildZExt(w->builder, threads, LLVMTypeOf(bytes), ""), "");
    }
    LLVMValueRef exceeds =
        LLVMBuildICmp(w->builder, LLVMIntUGT, bytes, const_int(unit, 64, cache), "");
    move_back(w, position);
    return exceeds;
}

LLVMValueRef should_bypass_cache(struct widener *w, LLVMValueRef store,
                                 const LLVMValueRef *pointers, int64_t bytes, unsigned first,
                                 unsigned count)
{
    LLVMBuilderRef builder = w->builder;
    const struct streaming *streaming = &w->plan->streaming;
    LLVMValueRef array = base_object(address_of(store));

    bool whole_lines = bytes >= 16 && !(bytes & (bytes - 1)) && bytes * count >= CACHE_LINE;
    if (!streaming->bypass || !whole_lines || !LLVMIsAArgument(array) ||
        map_get(&streaming->read, array) ||
        flow_node(&w->analysis->flow, LLVMGetInstructionParent(store))->loop)
        return NULL;
    w->plan->bypasses_cache = true;
    LLVMValueRef misplaced = const_int(w->unit, 64, 0), active = w->mask.part[first];
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef address =
            LLVMBuildPtrToInt(builder, pointers[first + i], LLVMTypeOf(misplaced), "");
        address = LLVMBuildSub(builder, address, const_int(w->unit, 64, i * bytes), "");
        misplaced = LLVMBuildOr(builder, address, misplaced, "");
        active = LLVMBuildAnd(builder, active, w->mask.part[first + i], "");
    }
    LLVMValueRef aligned = LLVMBuildIsNull(
        builder, LLVMBuildAnd(builder, misplaced, const_int(w->unit, 64, CACHE_LINE - 1), ""), "");
    LLVMValueRef whole =
        LLVMBuildNot(builder, vector_any(w, LLVMBuildNot(builder, active, "")), "");
    return LLVMBuildFreeze(
        builder,
        LLVMBuildAnd(builder, LLVMBuildAnd(builder, exceeds_cache(w), aligned, ""), whole, ""), "");
}

void build_bypassing_store(struct widener *w, LLVMValueRef pointer, LLVMValueRef vector)
{
    LLVMContextRef context = w->unit->context;
    uint64_t bytes =
        LLVMStoreSizeOfType(LLVMGetModuleDataLayout(w->unit->module), LLVMTypeOf(vector));
    LLVMValueRef store = LLVMBuildStore(w->builder, vector, pointer);
    LLVMSetAlignment(store, bytes < CACHE_LINE ? (unsigned)bytes : CACHE_LINE);
    /* LLVM would merge it with the plain store in the other arm, and lose the hint. */
    build_compiler_fence(w->unit);
    LLVMMetadataRef one = LLVMValueAsMetadata(const_int(w->unit, 32, 1));
    LLVMSetMetadata(store, LLVMGetMDKindIDInContext(context, "nontemporal", 11),
                    LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, &one, 1)));
}

LLVMValueRef interleave_blocks(const struct plan *plan, LLVMValueRef index, LLVMValueRef count)
{
    enum { SHORTEST_WAY = 32 };
    LLVMBuilderRef builder = plan->unit->builder;
    LLVMTypeRef type = LLVMTypeOf(index);
    LLVMValueRef ways = int_like(type, plan->streaming.ways);
    if (plan->streaming.ways == 1)
        return index;
    LLVMValueRef length = LLVMBuildUDiv(builder, count, ways, "");
    length = LLVMBuildSelect(
        builder, LLVMBuildICmp(builder, LLVMIntULT, length, int_like(type, SHORTEST_WAY), ""),
        LLVMConstNull(type), length, "");
    LLVMValueRef step = LLVMBuildUDiv(builder, index, ways, "");
    LLVMValueRef moved = LLVMBuildAdd(
        builder, LLVMBuildMul(builder, LLVMBuildURem(builder, index, ways, ""), length, ""), step,
        "");
    return LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntULT, step, length, ""), moved,
                           index, "");
}
