/* The order that comes of CUDA's barriers for some of a block's warps. Each barrier and each warp
 * has a vector clock. A warp that arrives adds its own to the barrier's, and those that wait get
 * the sum as the barrier opens: later, the first to go on may have arrived again. */
#include "runtime/check/block.h"

#include "runtime/check/check.h"

#include <string.h>

static void join(struct warp_clock *clock, const struct warp_clock *other)
{
    for (int space = 0; space < SPACE_COUNT; space++)
        for (int warp = 0; warp < MOST_WAVES; warp++)
            clock->times[space][warp] = later(clock->times[space][warp], other->times[space][warp]);
}

static struct named_barrier *barrier_of(struct block *block, uint64_t mask,
                                        const struct check_lanes *lanes)
{
    if (!block->has_named_barriers)
        memset(&block->named, 0, sizeof block->named);
    block->has_named_barriers = true;
    return &block->named.barriers[lanes->values[__builtin_ctzll(mask)] % BLOCK_BARRIERS];
}

static void open_barrier(struct block *block, struct named_barrier *barrier)
{
    FOR_LANES (warp, barrier->waiting)
        join(&block->named.known[warp], &barrier->clock);
    barrier->waiting = barrier->threads = 0;
    block->named.openings++;
    signals_share(block);
}

GANG_SERVICE(serve_arrival)
{
    struct block *block = this_block;
    uint32_t first = (uint32_t)__builtin_ctzll(mask), warp = thread / WARP_LANES;
    bool waits = lanes->taints[first];
    if (waits)
        masks_check_barrier(block, thread, site, (uint32_t)mask);
    if (!(active_checks & CHECK_RACE))
        return 0;
    struct named_barrier *barrier = barrier_of(block, mask, lanes);
    if (waits)
        warp_order_lanes(block, thread, warp_of(block, thread)->lanes, true);
    join(&barrier->clock, &block->named.known[warp]);
    for (int space = 0; space < SPACE_COUNT; space++)
        block->named.latest[space] = barrier->clock.times[space][warp] = signals_tick(block, space);
    /* Its lanes may come from several lines. */
    if (!(barrier->waiting >> warp & 1))
        barrier->threads += WARP_LANES;
    barrier->waiting |= (uint32_t)waits << warp;
    if (barrier->threads >= lanes->sizes[first])
        open_barrier(block, barrier);
    return 0;
}

GANG_SERVICE(serve_departure)
{
    (void)site;
    struct block *block = this_block;
    struct named_barrier *barrier = barrier_of(block, mask, lanes);
    /* It has opened for fewer than it was meant for. */
    if (barrier->waiting >> thread / WARP_LANES & 1)
        open_barrier(block, barrier);
    return 0;
}

bool named_barriers_order(const struct block *block, enum space space, uint64_t stamp, uint64_t own)
{
    const struct warp_clock *known = &block->named.known[thread_of(own) / WARP_LANES];
    return block->has_named_barriers && stamp < known->times[space][thread_of(stamp) / WARP_LANES];
}
