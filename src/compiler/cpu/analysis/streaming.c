/* Kernels that pass once over more memory than the caches hold. Two things help them: stores that
 * bypass the cache, which saves reading each line before it is overwritten, and working at several
 * places of each array at once, which keeps more of the CPU's prefetchers busy. */
#include "compiler/cpu/analysis/plan.h"

#include "abi/check_list.h"
#include "compiler/cpu/analysis/analysis.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/primitive.h"

enum { MOST_STREAMS = 12, MOST_WAYS = 4 };

/* Other threads could see stores that bypass the cache out of order. */
static bool synchronizes(LLVMValueRef instruction)
{
    LLVMValueRef callee = callee_of(instruction);
    if (address_of(instruction))
        return !is_block_memory(address_of(instruction)) &&
               (LLVMGetVolatile(instruction) || LLVMIsAtomic(instruction));
    return (LLVMIsAFenceInst(instruction) && !is_block_scoped(instruction)) ||
           (callee && !LLVMIsDeclaration(callee)) || has_effect(instruction, EFFECT_SERVICE) ||
           is_volatile_transfer(instruction);
}

/* Such a kernel mostly reads the rows around its own. Each is a stream, and should stay cached. */
static bool splits_into_rows(const struct analysis *analysis, LLVMValueRef instruction)
{
    return is_division(instruction) && !LLVMIsConstant(LLVMGetOperand(instruction, 1)) &&
           shape_of(analysis, LLVMGetOperand(instruction, 0)).offsets;
}

void plan_streaming(const struct unit *unit)
{
    struct plan *plan = unit->plan;
    const struct analysis *analysis = map_get(&plan->analyses, plan->unit->kernel);
    struct streaming *streaming = &plan->streaming;
    struct map arrays = {0};
    bool walks_rows = false;
    bool synchronized = plan->may_wait;
    FOR_INSTRUCTIONS (instruction, analysis->function) {
        synchronized |= synchronizes(instruction);
        walks_rows |= splits_into_rows(analysis, instruction);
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
    /* The race detector has just written the same bytes, and its locks wait for such stores. */
    bool is_checked = plan->options->checks & CHECK_RACE;
    streaming->bypass =
        !synchronized && !is_checked && streaming->thread_bytes && plan->target->drain_stores;
    streaming->ways = 1;
    if (!synchronized && !walks_rows && arrays.count && block_is_one_row(plan->options) &&
        !runs_in_strips(plan->options))
        while (streaming->ways < MOST_WAYS && 2 * arrays.count * streaming->ways <= MOST_STREAMS)
            streaming->ways *= 2;

    map_free(&arrays);
}
