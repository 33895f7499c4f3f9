/* Whether the threads of a block agree about its barriers: see compiler/cpu/check/barriers.c. */
#include "runtime/check/block.h"

#include "runtime/check/describe.h"

#define NOT_COUNTED UINT32_MAX

/* `strayed` is at its site without having passed the block's barrier with its count. */
static void disagree(struct block *block, struct passage strayed)
{
    bool is_kept =
        strayed.count < block->barriers && block->barriers - strayed.count <= KEPT_BARRIERS;
    uint32_t missed = is_kept ? strayed.count : block->barriers - 1;
    block->barriers_disagree = true;
    describe_barrier(block, block->latest_barriers[missed % KEPT_BARRIERS], strayed);
}

static uint64_t lanes_to_compare(uint64_t mask, const struct check_lanes *lanes)
{
    return lanes->repeats ? mask & -mask : mask;
}

GANG_SERVICE(serve_barrier)
{
    struct block *block = this_block;
    uint32_t number = wave_of(block, thread)->barriers++;
    struct passage *first = &block->latest_barriers[number % KEPT_BARRIERS];
    uint32_t lowest = (uint32_t)__builtin_ctzll(mask);
    if (number == block->barriers) {
        block->barriers++;
        block->agreeing_waves = 0;
        *first = (struct passage){site, thread + lowest, number};
        signals_pass_barrier(block);
    }
    if (block->barriers_disagree || lanes->taints[lowest] == NOT_COUNTED)
        return 0;
    if (site != first->site) {
        disagree(block, (struct passage){site, thread + lowest, number});
        return 0;
    }
    FOR_LANES (lane, lanes_to_compare(mask, lanes))
        if (lanes->taints[lane] != number && !block->barriers_disagree)
            disagree(block, (struct passage){site, thread + (uint32_t)lane, lanes->taints[lane]});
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
        disagree(block, own.count < first->count ? own : *first);
    }
    return 0;
}
