/* How many threads run together, and how the gangs of a block take turns. */
#include "compiler/cpu/analysis/plan.h"

#include "abi/cpu_check.h"
#include "base/invariant.h"
#include "compiler/cpu/analysis/analysis.h"
#include "compiler/cpu/analysis/blocking.h"
#include "compiler/cpu/analysis/deferral.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/inspect.h"

#include <llvm-c/Target.h>

enum { LANE_BYTES = 4 };
/* In scalar instructions. */
enum { LONG_KERNEL = 600, HUGE_KERNEL = 2500 };

/* Addresses and masks mostly need none. */
static unsigned registers_for(const struct analysis *analysis, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    if (shape_of(analysis, value).level != LEVEL_LANE || is_pointer(type))
        return 0;
    /* Narrow values take a whole register too, but a single bit takes none. */
    unsigned bytes = (unsigned)LLVMSizeOfTypeInBits(analysis->plan->layout, type) / 8;
    return (bytes + LANE_BYTES - 1) / LANE_BYTES;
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

/* Whether lanes may leave a loop at different times. */
static bool has_uneven_loop(const struct analysis *analysis)
{
    for (unsigned i = 0; i < analysis->flow.count; i++)
        if (node_is_header(analysis->flow.nodes[i]) && analysis->courses[i].guard == LEVEL_LANE)
            return true;
    return false;
}

/* More parts hide latency and share scalar work. They also spill sooner, take longer to compile,
 * and wait for the slowest of more lanes in a loop. */
static unsigned preferred_parts(const struct analysis *analysis)
{
    unsigned registers = analysis->plan->target->registers;
    unsigned pressure = register_pressure(analysis);
    unsigned size = instruction_count(analysis->function);
    bool may_block = MAX_PARTS * analysis->plan->lanes <= MOST_GANG_LANES;
    if (may_block && is_forced(analysis->plan->options, STRATEGY_BLOCKING))
        return MAX_PARTS;
    if (pressure >= registers || size > HUGE_KERNEL)
        return 1;
    unsigned bearable = registers + registers / 2; /* a few spills cost less than they win */
    if (4 * pressure > bearable || size > LONG_KERNEL || has_uneven_loop(analysis))
        return 2;
    return may_block && 2 * size <= LONG_KERNEL && gains_from_blocking(analysis) ? MAX_PARTS : 4;
}

static bool sums_floats_by_wave(const struct plan *plan)
{
    FOR_FUNCTIONS (function, plan->unit->module)
        FOR_INSTRUCTIONS (instruction, function)
            if (is_common_sum(map_get(&plan->analyses, function), instruction))
                return true;
    return false;
}

static unsigned choose_parts(const struct plan *plan)
{
    unsigned checks = plan->options->checks, wave = plan->unit->wave_size / plan->lanes;
    if (plan->observes_wave || plan->coroutines || (checks & ~CHECK_MEMORY))
        return wave;
    unsigned parts = preferred_parts(map_get(&plan->analyses, plan->unit->kernel));
    /* Lanes that share memory may count on lockstep without saying so. */
    bool keeps_waves_whole =
        plan->shared_bytes || plan->needs_lockstep || checks || sums_floats_by_wave(plan);
    if (keeps_waves_whole && parts < wave)
        parts = wave;
    if (checks && parts * plan->lanes > CHECK_MOST_LANES)
        parts = CHECK_MOST_LANES / plan->lanes;
    unsigned threads = block_threads(plan->options);
    while (threads && parts > 1 && threads <= parts / 2 * plan->lanes)
        parts /= 2;
    return parts;
}

static bool has_named_barrier(const struct unit *unit)
{
    LLVMValueRef barrier =
        LLVMGetNamedFunction(unit->module, primitive_name(PRIMITIVE_NAMED_BARRIER));
    return barrier && LLVMGetFirstUse(barrier);
}

void plan_gangs(const struct unit *unit)
{
    struct plan *plan = unit->plan;
    plan->observes_wave = any_observes_wave(unit);
    plan->coroutines = plan->may_wait || plan->options->debug || has_named_barrier(unit);
    FOR_FUNCTIONS (function, unit->module) {
        const struct analysis *analysis = map_get(&plan->analyses, function);
        if (!analysis || !analysis->courses[0].barrier_below)
            continue;
        plan->has_barriers = true;
        /* A loop over the gangs can end only in the kernel itself, at a barrier that all reach. */
        if (analysis->barriers_diverge || function != unit->kernel)
            plan->coroutines = true;
    }
    plan->parts = choose_parts(plan);
    ASSERT(plan->parts >= 1 && plan->parts <= MAX_PARTS);
}

unsigned parts_in_row(const struct plan *plan)
{
    unsigned row = plan->options->block[0], parts = plan->parts;
    if (block_is_one_row(plan->options))
        return parts;
    while (parts > 1 && (!row || row % (parts * plan->lanes)))
        parts /= 2;
    return parts;
}
