/* What orders the lanes of one of CUDA's warps, beside all that orders any two threads.
 *
 * __syncwarp orders every access of the lanes that it names. Any other meeting makes them wait for
 * each other, but is no memory barrier. It orders reads and atomics, whose results it may be
 * passing on, and only those stores that a fence has followed.
 *
 * Meetings of the whole warp need one time for all lanes, and so do those of all its equal tiles.
 * The view holds these for the vector loops. After any other meeting, each lane has a vector clock.
 */
#include "runtime/check/block.h"

#include "runtime/check/check.h"

#include <string.h>

void warps_begin_block(struct block *block)
{
    const uint32_t *shape = block->launch->block;
    uint32_t threads = shape[0] * shape[1] * shape[2];
    for (uint32_t first = 0; first < threads; first += WARP_LANES) {
        struct warp *warp = warp_of(block, first);
        memset(warp, 0, offsetof(struct warp, companies));
        warp->lanes = threads - first < WARP_LANES ? (1U << (threads - first)) - 1 : ALL_LANES;
        warp->has_lost_count = false;
        warp->round_count = 0;
    }
    if (block->agreements.count) {
        map_free(&block->agreements);
        block->agreements = (struct map){0};
    }
}

/* ---- Meetings ---- */

static void keep_later(uint32_t *times, const uint32_t *others)
{
    for (int lane = 0; lane < WARP_LANES; lane++)
        times[lane] = times[lane] > others[lane] ? times[lane] : others[lane];
}

/* Whether the same lanes were at their latest meeting, and nothing has happened since. */
static bool is_repeat(const struct warp *warp, uint32_t lanes, const struct met *met)
{
    FOR_LANES (lane, lanes)
        if (warp->companies[lane] != lanes)
            return false;
    int first = __builtin_ctz(lanes);
    const struct acquaintance *known = &warp->acquaintances[first];
    for (int space = 0; space < SPACE_COUNT; space++)
        if (known->stores[space][first] < time_of(met[space].stores) ||
            known->others[space][first] < time_of(met[space].others))
            return false;
    return true;
}

static void meet_apart(struct warp *warp, uint32_t lanes, const struct met *met)
{
    if (is_repeat(warp, lanes, met))
        return;
    struct acquaintance joint = {0};
    for (int space = 0; space < SPACE_COUNT; space++) {
        FOR_LANES (lane, lanes) {
            joint.stores[space][lane] = (uint32_t)time_of(met[space].stores);
            joint.others[space][lane] = (uint32_t)time_of(met[space].others);
        }
        FOR_LANES (lane, lanes) {
            keep_later(joint.stores[space], warp->acquaintances[lane].stores[space]);
            keep_later(joint.others[space], warp->acquaintances[lane].others[space]);
        }
    }
    FOR_LANES (lane, lanes) {
        warp->acquaintances[lane] = joint;
        warp->companies[lane] = lanes;
    }
}

static uint32_t tile_of(uint32_t lane, uint32_t size)
{
    return ALL_LANES >> (WARP_LANES - size) << (lane & -size);
}

static void meet_apart_in_tiles(struct warp *warp, uint32_t size, const struct met *met)
{
    for (uint32_t first = 0; size && first < WARP_LANES; first += size)
        meet_apart(warp, tile_of(first, size), met);
}

static void start_clocks(struct warp *warp)
{
    if (warp->has_parted)
        return;
    memset(warp->companies, 0, sizeof warp->companies);
    memset(warp->acquaintances, 0, sizeof warp->acquaintances);
    warp->has_parted = true;
    const struct met tiled[] = {warp->plain[IN_GLOBAL].tiled, warp->plain[IN_SHARED].tiled};
    meet_apart_in_tiles(warp, warp->tile_size, tiled);
}

static void advance(struct met *met, struct met other)
{
    *met = (struct met){later(met->stores, other.stores), later(met->others, other.others)};
}

/* A time that all stamps so far lie before. Shuffles are too many to use up a block's global time
 * for, so after half of it they are taken to follow the reads of the present time as well. */
static uint64_t time_of_exchange(struct block *block, enum space space)
{
    const struct view *view = &block->views[space];
    bool has_time = !view->stamped || view->now - view->block < view->block_span / 2;
    return has_time ? signals_tick(block, space) : view->now + TICK;
}

/* Fills in `met` for a meeting that is held now. */
static void take_times(struct block *block, uint32_t thread, bool is_memory_barrier,
                       struct met *met)
{
    struct warp *warp = warp_of(block, thread);
    for (int space = 0; space < SPACE_COUNT; space++) {
        uint64_t now =
            is_memory_barrier ? signals_tick(block, space) : time_of_exchange(block, space);
        uint64_t fenced = wave_of(block, thread)->in_block[space].wave;
        met[space] = (struct met){is_memory_barrier ? now : fenced, now};
        warp->latest[space] = later(warp->latest[space], now);
    }
}

void warp_order_lanes(struct block *block, uint32_t thread, uint32_t lanes, bool is_memory_barrier)
{
    struct warp *warp = warp_of(block, thread);
    struct met met[SPACE_COUNT];
    take_times(block, thread, is_memory_barrier, met);
    signals_meet(wave_of(block, thread), lanes);
    if (lanes != warp->lanes) {
        start_clocks(warp);
        meet_apart(warp, lanes, met);
        return;
    }
    for (int space = 0; space < SPACE_COUNT; space++)
        advance(&warp->plain[space].whole, met[space]);
    if (is_memory_barrier)
        warp->has_parted = false;
}

static void order_tiles(struct block *block, uint32_t thread, uint32_t size, bool is_memory_barrier)
{
    struct warp *warp = warp_of(block, thread);
    struct met met[SPACE_COUNT];
    take_times(block, thread, is_memory_barrier, met);
    for (uint32_t first = 0; first < WARP_LANES; first += size)
        signals_meet(wave_of(block, thread), tile_of(first, size));
    if (warp->tile_size && warp->tile_size != size) {
        start_clocks(warp);
        warp->plain[IN_GLOBAL].tiled = warp->plain[IN_SHARED].tiled = (struct met){0};
    }
    warp->tile_size = size;
    for (int space = 0; space < SPACE_COUNT; space++) {
        advance(&warp->plain[space].tiled, met[space]);
        warp->plain[space].tile_bits = wave_mask_for(size);
    }
    if (warp->has_parted)
        meet_apart_in_tiles(warp, size, met);
}

/* If all lanes are there, and their masks cut the warp into equal tiles, their size; else 0. */
static uint32_t tile_size_of(uint64_t active, const struct check_lanes *lanes)
{
    uint32_t size = (uint32_t)__builtin_popcount(lanes->taints[0]), differences = 0;
    if (active != ALL_LANES || lanes->repeats || !size || (size & (size - 1)) || size == WARP_LANES)
        return 0;
    for (uint32_t lane = 0; lane < WARP_LANES; lane++)
        differences |= lanes->taints[lane] ^ tile_of(lane, size);
    return differences ? 0 : size;
}

/* Those of the active lanes that have the same mask as the first. */
static uint32_t lanes_alike(uint32_t active, const struct check_lanes *lanes)
{
    uint32_t alike = 0, mask = lanes->taints[__builtin_ctz(active)];
    if (lanes->repeats)
        return active;
    FOR_LANES (lane, active)
        alike |= (uint32_t)(lanes->taints[lane] == mask) << lane;
    return alike;
}

GANG_SERVICE(serve_meeting)
{
    struct block *block = this_block;
    bool is_memory_barrier = block->table->sites[site].action == ACTION_SYNC_WARP;
    uint32_t tile_size = warp_of(block, thread)->round_count ? 0 : tile_size_of(mask, lanes);
    if (tile_size && (active_checks & CHECK_RACE))
        order_tiles(block, thread, tile_size, is_memory_barrier);
    for (uint32_t left = tile_size ? 0 : (uint32_t)mask; left;) {
        struct arrival arrival = {thread, site, lanes_alike(left, lanes),
                                  lanes->taints[__builtin_ctz(left)], is_memory_barrier};
        left &= ~arrival.lanes;
        if (active_checks & CHECK_SYNC)
            masks_check_meeting(block, &arrival, (uint32_t)mask, lanes->taints);
        if (active_checks & CHECK_RACE)
            warp_order_lanes(block, thread,
                             (arrival.mask | arrival.lanes) & warp_of(block, thread)->lanes,
                             is_memory_barrier);
    }
    return 0;
}

/* ---- Two accesses ---- */

static bool lane_precedes(const struct warp *warp, enum space space, uint64_t stamp, uint32_t lane,
                          uint32_t later_lane)
{
    const struct meetings *plain = &warp->plain[space];
    if (lane == later_lane || stamp < time_met(plain->whole, stamp) ||
        ((lane ^ later_lane) < warp->tile_size && stamp < time_met(plain->tiled, stamp)))
        return true;
    const struct acquaintance *known = &warp->acquaintances[later_lane];
    const uint32_t *times = is_store(kind_of(stamp)) ? known->stores[space] : known->others[space];
    return warp->has_parted && time_of(stamp) < times[lane];
}

bool warp_orders(struct block *block, enum space space, uint64_t stamp, uint64_t own)
{
    const struct warp *warp = warp_of(block, thread_of(own));
    const struct check_site *sites = block->table->sites;
    uint64_t bytes = stamp & own & STAMP_BYTES;
    if (!bytes)
        return lane_precedes(warp, space, stamp, lane_of(stamp), lane_of(own));
    FOR_LANES (byte, bytes)
        if (!lane_precedes(warp, space, stamp,
                           thread_at_byte(stamp, &sites[site_of(stamp)], byte) % WARP_LANES,
                           thread_at_byte(own, &sites[site_of(own)], byte) % WARP_LANES))
            return false;
    return true;
}

/* ---- Lanes that store the same value ---- */

static const void *key_of(uint32_t thread, uint64_t address)
{
    return (const void *)(uintptr_t)(address / WORD_BYTES * MOST_WAVES + thread / WARP_LANES);
}

void warp_note_agreement(struct block *block, uint32_t thread, uint32_t lanes, uint64_t address,
                         uint64_t size)
{
    for (uint64_t word = address - address % WORD_BYTES; word < address + size;
         word += WORD_BYTES) {
        uintptr_t known = (uintptr_t)map_get(&block->agreements, key_of(thread, word));
        if (lanes & ~known)
            check_need(map_put(&block->agreements, key_of(thread, word), (void *)(known | lanes)));
    }
}

bool warp_agreed(const struct block *block, uint64_t stamp, uint64_t own, uint64_t address)
{
    uintptr_t lanes = (uintptr_t)map_get(&block->agreements, key_of(thread_of(own), address));
    return (lanes & lanes_of(stamp)) && (lanes & lanes_of(own));
}
