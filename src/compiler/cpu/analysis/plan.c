#include "compiler/cpu/analysis/plan.h"

#include "abi/cpu_check.h"
#include "compiler/cpu/analysis/analysis.h"
#include "compiler/ir/build.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/inspect.h"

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
            align = LLVMGetAlignment(global) > align ? LLVMGetAlignment(global) : align;
            plan->shared_align = align > plan->shared_align ? align : plan->shared_align;
            end = align_up(end, align);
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

/* Addresses and masks mostly need none. */
static unsigned registers_for(const struct analysis *analysis, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    if (shape_of(analysis, value).level != LEVEL_LANE || is_pointer(type))
        return 0;
    return (unsigned)(LLVMSizeOfTypeInBits(analysis->plan->layout, type) + 24) / 32;
}

/* How many vectors of one part are live at once, at most, taking the nodes in their order. */
static unsigned register_pressure(const struct analysis *analysis)
{
    struct map live = {0};
    unsigned now = 0, most = 0;
    for (unsigned i = analysis->flow.count; i-- > 0;) {
        LLVMBasicBlockRef block = analysis->flow.nodes[i]->block;
        for (LLVMValueRef user = LLVMGetLastInstruction(block); user;
             user = LLVMGetPreviousInstruction(user)) {
            if (map_remove(&live, user))
                now -= registers_for(analysis, user);
            for (unsigned o = 0; !LLVMIsAPHINode(user) && o < (unsigned)LLVMGetNumOperands(user);
                 o++) {
                LLVMValueRef operand = LLVMGetOperand(user, o);
                if (LLVMIsAInstruction(operand) && !map_get(&live, operand)) {
                    MAP_PUT(&live, operand, operand);
                    now += registers_for(analysis, operand);
                }
            }
            most = now > most ? now : most;
        }
    }
    map_free(&live);
    return most;
}

/* More parts hide latency and share scalar work. They also spill sooner, take longer to compile,
 * and wait for the slowest of more lanes in a loop. */
static unsigned preferred_parts(const struct analysis *analysis)
{
    enum { LONG_KERNEL = 600, HUGE_KERNEL = 2500 };
    unsigned registers = analysis->plan->target.avx512 ? 32 : 16,
             pressure = register_pressure(analysis), size = 0;
    bool uneven = false;
    for (unsigned i = 0; i < analysis->flow.count; i++) {
        const struct node *node = analysis->flow.nodes[i];
        uneven |= node_is_header(node) && analysis->courses[i].guard == LEVEL_LANE;
        FOR_BLOCK (instruction, node->block)
            size++;
    }
    if (pressure >= registers || size > HUGE_KERNEL)
        return 1;
    return uneven || size > LONG_KERNEL || 4 * pressure > registers + registers / 2 ? 2 : 4;
}

static unsigned choose_parts(const struct plan *plan, bool observes)
{
    unsigned wave = plan->unit->wave_size / plan->lanes;
    if (observes || plan->coroutines || (plan->checks & ~CHECK_MEMORY))
        return wave;
    unsigned parts = preferred_parts(map_get(&plan->analyses, plan->unit->kernel));
    /* Lanes that share memory may count on lockstep without saying so. */
    if (plan->shared_bytes && parts < wave)
        parts = wave;
    if (plan->checks && parts * plan->lanes > CHECK_MOST_LANES)
        parts = CHECK_MOST_LANES / plan->lanes;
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
    plan_deferral(plan);
}
