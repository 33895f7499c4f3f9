/* Whether the masks of CUDA's warp functions are right. Each lane must be in its own mask, and
 * every other that is in it must come with the same mask, unless it has returned.
 *
 * Lanes may come from different lines, and so one after another. Hence each lane's meetings are
 * counted, by mask and kind. One that is behind has gone astray once it waits for something else.
 */
#include "runtime/check/block.h"

#include "runtime/check/describe.h"

/* Those that the mask names, and that have been to fewer of its meetings than others have. */
static uint32_t lanes_behind(const struct warp *warp, const struct round *round)
{
    uint32_t behind = 0;
    FOR_LANES (lane, round->mask & warp->lanes)
        behind |= (uint32_t)(round->counts[lane] < round->most) << lane;
    return behind;
}

/* What follows one such fault would only repeat it. */
static void report_absence(struct block *block, const struct round *round, uint32_t thread,
                           uint32_t absent, uint32_t site)
{
    warp_of(block, thread)->has_lost_count = true;
    describe_absent_lane(block, (struct masked){round->site, round->thread, round->mask},
                         thread + (uint32_t)__builtin_ctz(absent), site);
}

/* The `lanes` now wait at `site` for those that `mask` names, unless that is a meeting of `own`. */
static void look_for_strays(struct block *block, uint32_t thread, uint32_t site, uint32_t lanes,
                            uint32_t mask, const struct round *own)
{
    const struct warp *warp = warp_of(block, thread);
    for (unsigned i = 0; i < warp->round_count && !warp->has_lost_count; i++) {
        const struct round *round = &warp->rounds[i];
        uint32_t behind = lanes_behind(warp, round);
        if (round != own && (lanes & behind) && (mask & round->mask & warp->lanes & ~behind))
            report_absence(block, round, thread, lanes & behind, site);
    }
}

/* NULL if there are too many. */
static struct round *find_round(struct warp *warp, const struct arrival *arrival)
{
    uint32_t named = arrival->mask & warp->lanes;
    for (struct round *round = warp->rounds; round < warp->rounds + warp->round_count; round++)
        if ((round->mask & warp->lanes) == named &&
            round->is_memory_barrier == arrival->is_memory_barrier)
            return round;
    if (warp->round_count == MOST_ROUNDS)
        return NULL;
    warp->rounds[warp->round_count] =
        (struct round){.mask = arrival->mask, .is_memory_barrier = arrival->is_memory_barrier};
    return &warp->rounds[warp->round_count++];
}

static void count_arrival(struct block *block, const struct arrival *arrival)
{
    struct warp *warp = warp_of(block, arrival->thread);
    struct round *round = find_round(warp, arrival);
    if (!round) {
        warp->has_lost_count = true;
        return;
    }
    uint32_t behind = lanes_behind(warp, round) & arrival->lanes;
    if (behind && behind != arrival->lanes) {
        report_absence(block, round, arrival->thread, behind, arrival->site);
        return;
    }
    if (!behind) {
        look_for_strays(block, arrival->thread, arrival->site, arrival->lanes, arrival->mask,
                        round);
        round->most++;
        round->site = arrival->site;
        round->thread = arrival->thread + (uint32_t)__builtin_ctz(arrival->lanes);
    }
    FOR_LANES (lane, arrival->lanes)
        round->counts[lane]++;
    if (!lanes_behind(warp, round))
        *round = warp->rounds[--warp->round_count];
}

void masks_check_meeting(struct block *block, const struct arrival *arrival, uint32_t active,
                         const uint32_t *masks)
{
    struct warp *warp = warp_of(block, arrival->thread);
    uint32_t unnamed = arrival->lanes & ~arrival->mask;
    uint32_t dissenting = active & ~arrival->lanes & arrival->mask;
    bool is_complete = (arrival->mask & warp->lanes) == arrival->lanes;
    if (warp->has_lost_count || (is_complete && !warp->round_count))
        return;
    uint32_t first = (uint32_t)__builtin_ctz(unnamed ?: arrival->lanes);
    struct masked call = {arrival->site, arrival->thread + first, arrival->mask};
    if (unnamed) {
        describe_unnamed_lane(block, call);
    } else if (dissenting) {
        uint32_t other = (uint32_t)__builtin_ctz(dissenting);
        describe_dissenting_lane(block, call, arrival->thread + other, masks[other]);
    } else {
        count_arrival(block, arrival);
        return;
    }
    warp->has_lost_count = true;
}

void masks_check_barrier(struct block *block, uint32_t thread, uint32_t site, uint32_t lanes)
{
    look_for_strays(block, thread, site, lanes, ALL_LANES, NULL);
}
