/* In which order the threads of neighbouring blocks run. Block by block, a kernel goes through
 * memory in small tiles, where hand-written loops would stream long rows. With no barrier and no
 * shared memory nothing ties a block's waves together, so the same row of many blocks can go first.
 *
 * Where waves may part as well, and the block's rows are shorter than a gang, prepare/strips.c
 * puts threads of several blocks into one gang. If memory follows the block's columns instead,
 * swap-axes makes rows of those. */
#include "compiler/cpu/analysis/plan.h"

#include "abi/check_list.h"
#include "compiler/cpu/analysis/analysis.h"
#include "compiler/cpu/analysis/axes.h"
#include "compiler/cpu/analysis/deferral.h"
#include "compiler/cpu/analysis/indices.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/inspect.h"

/* The vectors in a strip. */
enum { STRIP_PARTS = 4 };

struct survey {
    struct map by_column; /* the values that are computed from threadIdx.x or blockIdx.x */
    bool walks_rows;      /* neighbours in a row touch neighbouring memory */
    bool needs_tiles; /* a column, or a loop, gains from what the rest of its block has fetched */
    bool has_services, has_atomics, sums_floats;
};

static bool is_repeated(const struct analysis *analysis, LLVMValueRef instruction)
{
    const struct node *node = flow_node(&analysis->flow, LLVMGetInstructionParent(instruction));
    for (const struct node *loop = node->loop; loop; loop = loop->outer)
        if (!strides_over_grid(loop))
            return true;
    return false;
}

static void survey_access(struct survey *survey, const struct analysis *analysis,
                          LLVMValueRef access)
{
    LLVMValueRef pointer = address_of(access);
    if (is_block_memory(pointer) || !map_get(&survey->by_column, pointer))
        return;
    int64_t stride = shape_of(analysis, pointer).stride;
    bool is_near = stride >= -CACHE_LINE && stride <= CACHE_LINE;
    survey->walks_rows |= is_near && stride != 0;
    survey->needs_tiles |= !is_near || is_repeated(analysis, access);
}

static struct survey survey_kernel(const struct plan *plan)
{
    const struct analysis *analysis = map_get(&plan->analyses, plan->unit->kernel);
    struct survey survey = {0};
    mark_computed_from_axis(&survey.by_column, analysis->function, 0);
    FOR_FUNCTIONS (function, plan->unit->module) {
        FOR_INSTRUCTIONS (instruction, function) {
            survey.has_services |= has_effect(instruction, EFFECT_SERVICE);
            survey.has_atomics |= LLVMIsAAtomicRMWInst(instruction) != NULL;
            survey.sums_floats |= rounds(operation_of(instruction));
            if (address_of(instruction))
                survey_access(&survey, analysis, instruction);
        }
    }
    map_free(&survey.by_column);
    return survey;
}

/* What a kernel prints is easier to read block by block. */
static bool blocks_have_no_order(const struct plan *plan, const struct survey *survey)
{
    return block_threads(plan->options) && !plan->coroutines && !plan->may_poll &&
           !survey->has_services;
}

static bool blocks_may_interleave(const struct plan *plan, const struct survey *survey)
{
    return blocks_have_no_order(plan, survey) && !(plan->options->checks & ~CHECK_MEMORY) &&
           !plan->has_barriers && !plan->shared_bytes;
}

static bool may_regroup(const struct plan *plan, const struct survey *survey)
{
    bool needs_waves = plan->needs_lockstep && block_threads(plan->options) > 1;
    return !needs_waves && !plan->options->checks && !plan->options->arguments_overlap &&
           !survey->sums_floats && !plan->observes_wave && !callee_reads_index(plan->unit);
}

/* In a strip, blockIdx.x differs from lane to lane. Shapes follow that through sums if the block's
 * width is a power of two, but a loop or an atomic that hangs on it would be no longer uniform. */
static bool strips_stay_regular(const struct plan *plan, const struct survey *survey)
{
    const struct analysis *analysis = map_get(&plan->analyses, plan->unit->kernel);
    unsigned width = plan->options->block[0];
    return reads_only_grid_index(analysis->function, 0, width) ||
           (!(width & (width - 1)) && !flow_has_loop(&analysis->flow) && !survey->has_atomics);
}

/* With loops, a few tiny blocks may be work enough for every core. */
static bool is_tiny_row(const struct plan *plan, const struct survey *survey)
{
    const struct analysis *analysis = map_get(&plan->analyses, plan->unit->kernel);
    return plan->options->block[0] < 2 * plan->target->lanes && !flow_has_loop(&analysis->flow) &&
           (survey->walks_rows || plan->options->block[0] == 1) &&
           reads_index(analysis->function, PRIMITIVE_BLOCK_INDEX, 0);
}

/* The fewest gangs that hold a row, or fewer if those do not divide the block. */
static unsigned gangs_in_turn(const struct plan *plan)
{
    unsigned gangs = (plan->options->block[0] + gang_size(plan) - 1) / gang_size(plan);
    while (most_gangs(plan) % gangs)
        gangs--;
    return gangs;
}

static unsigned choose_axis(const struct plan *plan)
{
    const struct cpu_options *options = plan->options;
    if (is_forced(options, STRATEGY_COLUMNS))
        return options->block[2] > 1 ? 2 : options->block[1] > 1 ? 1 : 0;
    if (is_forced(options, STRATEGY_ROWS) || is_forced(options, STRATEGY_STRIPS))
        return 0;
    return best_lane_axis(plan);
}

void plan_rows(const struct unit *unit)
{
    struct plan *plan = unit->plan;
    const struct cpu_options *options = plan->options;
    const struct survey survey = survey_kernel(plan);
    /* Checked threads keep their waves, but their blocks can still follow the memory. */
    if (options->checks && blocks_have_no_order(plan, &survey))
        plan->block_axis = best_lane_axis(plan);
    if (plan->block_axis || runs_in_strips(options) || !blocks_may_interleave(plan, &survey))
        return;
    if (!options->lane_axis && may_regroup(plan, &survey))
        plan->wanted_axis = choose_axis(plan);
    if (plan->wanted_axis)
        return;
    bool rows_pay = !block_is_one_row(options) && survey.walks_rows && !survey.needs_tiles;
    unsigned strip = STRIP_PARTS * plan->target->lanes;
    bool strips_pay = (block_is_one_row(options) ? is_tiny_row(plan, &survey) : rows_pay) &&
                      options->block[0] % strip && strips_stay_regular(plan, &survey);
    bool forces_rows = is_forced(options, STRATEGY_ROWS);
    if ((is_forced(options, STRATEGY_STRIPS) || (strips_pay && !forces_rows)) &&
        may_regroup(plan, &survey))
        plan->wanted_strip = strip;
    else if ((rows_pay || forces_rows) && gangs_in_turn(plan) < most_gangs(plan))
        plan->gangs_in_turn = gangs_in_turn(plan);
}
