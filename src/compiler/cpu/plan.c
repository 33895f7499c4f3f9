#include "compiler/cpu/analysis.h"

#include "compiler/front/front.h"

#include <llvm-c/Target.h>

static uint64_t align_up(uint64_t size, uint64_t align)
{
    return (size + align - 1) / align * align;
}

/* Static variables come first. Every extern one starts where they end. */
static void place_shared_variables(struct plan *plan)
{
    uint64_t end = 0;
    for (int external = 0; external < 2; external++) {
        for (LLVMValueRef global = LLVMGetFirstGlobal(plan->unit->module); global;
             global = LLVMGetNextGlobal(global)) {
            if (space_of(global) != SPACE_SHARED || !LLVMGetFirstUse(global) ||
                LLVMIsDeclaration(global) != external)
                continue;
            uint64_t size = LLVMABISizeOfType(plan->layout, LLVMGlobalGetValueType(global));
            uint64_t align = external || size >= 64 ? 64 : 16;
            end =
                align_up(end, LLVMGetAlignment(global) > align ? LLVMGetAlignment(global) : align);
            MAP_PUT(&plan->shared, global, const_int(plan->unit, 64, (int64_t)end));
            end += external ? 0 : size;
            plan->shared_bytes = end + (external ? MAX_SHARED : 0);
        }
    }
}

/* Rows of 8 are better as whole half-width vectors than mixed in full ones. */
static unsigned choose_lanes(const struct plan *plan)
{
    const unsigned *block = plan->block;
    bool rows_of_eight = block[1] * block[2] > 1 && block[0] % 16 == 8;
    return rows_of_eight ? 8 : plan->target.lanes;
}

bool has_loop(const struct analysis *analysis)
{
    for (unsigned i = 0; i < analysis->flow.count; i++)
        if (node_is_header(analysis->flow.nodes[i]))
            return true;
    return false;
}

static unsigned choose_parts(const struct plan *plan, bool observes)
{
    unsigned wave = plan->unit->wave_size / plan->lanes;
    if (observes || plan->coroutines)
        return wave;
    const struct analysis *kernel = map_get(&plan->analyses, plan->unit->kernel);
    unsigned parts = has_loop(kernel) && plan->target.avx512 ? 4 : 2;
    if (getenv("PARTS"))
        parts = (unsigned)atoi(getenv("PARTS"));
    /* Lanes that share memory may count on lockstep without saying so. */
    if (plan->shared_bytes && parts < wave)
        parts = wave;
    unsigned threads = block_threads(plan);
    while (threads && parts > 1 && threads <= parts / 2 * plan->lanes)
        parts /= 2;
    return parts;
}

void plan_kernel(struct plan *plan)
{
    place_shared_variables(plan);
    plan->lanes = choose_lanes(plan);
    interleave_private_arrays(plan);
    bool observes = false;
    FOR_FUNCTIONS (function, plan->unit->module) {
        if (LLVMIsDeclaration(function))
            continue;
        struct analysis *analysis = analyze(plan, function);
        MAP_PUT(&plan->analyses, function, analysis);
        bool barriers = analysis->courses[0].barrier_below;
        plan->has_barriers |= barriers;
        plan->may_wait |= find_waiting_loops(analysis);
        plan->coroutines |= plan->may_wait || analysis->barriers_diverge ||
                            (barriers && function != plan->unit->kernel);
        FOR_INSTRUCTIONS (instruction, function)
            observes |= observes_wave(instruction);
    }
    plan->parts = choose_parts(plan, observes);
    plan_streaming(plan);
}
