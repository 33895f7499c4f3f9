/* Whether the threads of a block agree about its barriers: see compiler/cpu/check/barriers.c. */
#include "runtime/check/block.h"

#include "base/invariant.h"
#include "runtime/check/describe.h"

#define NOT_COUNTED UINT32_MAX

/* Where the thread's wave passed its barrier of that number, if that is one of its latest. */
static struct passage *passage_of(struct block *block, uint32_t thread, uint32_t number)
{
    return &block->latest_barriers[thread >> block->wave_shift][number % KEPT_BARRIERS];
}

/* `strayed` is at its site, and has passed fewer barriers than the wave of the thread `ahead`. If
 * the two have been out of step for a while, the barrier to name is where that began. */
static void disagree(struct block *block, uint32_t ahead, struct passage strayed)
{
    uint32_t passed = wave_of(block, ahead)->barriers;
    REQUIRE(strayed.count < passed);
    uint32_t oldest = passed > KEPT_BARRIERS ? passed - KEPT_BARRIERS : 0;
    uint32_t missed = strayed.count > oldest ? strayed.count : oldest;
    while (missed > oldest && passage_of(block, ahead, missed - 1)->site !=
                                  passage_of(block, strayed.thread, missed - 1)->site)
        missed--;
    block->barriers_disagree = true;
    describe_barrier(block, *passage_of(block, ahead, missed), strayed);
}

static uint64_t lanes_to_compare(uint64_t mask, const struct check_lanes *lanes)
{
    return lanes->repeats ? mask & -mask : mask;
}

/* A warp may pass one barrier from several lines, and its lanes then come here in turn. */
static bool is_rest_of_warp(struct warp *warp, uint32_t lanes)
{
    bool is_rest = warp->past_barrier && !(warp->past_barrier & lanes);
    warp->past_barrier = is_rest ? warp->past_barrier | lanes : lanes;
    return is_rest;
}

/* Whether two parts of a warp are on different lines, and one of those is a __syncthreads. */
static bool is_split(const struct block *block, struct passage one, struct passage other)
{
    const struct check_site *sites = block->table->sites;
    return one.site != other.site && (sites[one.site].action != ACTION_UNALIGNED_BARRIER ||
                                      sites[other.site].action != ACTION_UNALIGNED_BARRIER);
}

GANG_SERVICE(serve_barrier)
{
    struct block *block = this_block;
    uint32_t lowest = (uint32_t)__builtin_ctzll(mask);
    bool is_rest = block->table->is_cuda && is_rest_of_warp(warp_of(block, thread), (uint32_t)mask);
    if (block->table->is_cuda)
        masks_check_barrier(block, thread, site, (uint32_t)mask);
    if (is_rest)
        wave_of(block, thread)->barriers--;
    uint32_t number = wave_of(block, thread)->barriers++;
    if (number == block->barriers) {
        block->barriers++;
        block->agreeing_waves = 0;
        signals_pass_barrier(block);
    }
    if (block->barriers_disagree || lanes->taints[lowest] == NOT_COUNTED)
        return 0;
    struct passage own = {site, thread + lowest, number}, *kept = passage_of(block, thread, number);
    if (is_rest && is_split(block, *kept, own)) {
        block->barriers_disagree = true;
        describe_barrier(block, *kept, own);
    }
    *kept = own;
    FOR_LANES (lane, lanes_to_compare(mask, lanes))
        if (lanes->taints[lane] != number && !block->barriers_disagree)
            disagree(block, thread,
                     (struct passage){site, thread + (uint32_t)lane, lanes->taints[lane]});
    return 0;
}

GANG_SERVICE(serve_tail)
{
    struct block *block = this_block;
    uint32_t lowest = (uint32_t)__builtin_ctzll(mask);
    uint64_t tail = lanes->values[lowest];
    struct passage *first = &block->tails[tail];
    if (!(block->tails_seen >> tail & 1))
        *first = (struct passage){site, thread + lowest, lanes->taints[lowest]};
    block->tails_seen |= UINT64_C(1) << tail;
    FOR_LANES (lane, lanes_to_compare(mask, lanes)) {
        if (lanes->taints[lane] == first->count || block->barriers_disagree)
            continue;
        struct passage own = {site, thread + (uint32_t)lane, lanes->taints[lane]};
        if (own.count < first->count)
            disagree(block, first->thread, own);
        else
            disagree(block, own.thread, *first);
    }
    return 0;
}
