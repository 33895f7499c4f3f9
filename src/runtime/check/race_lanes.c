/* Lockstep orders a wave's instructions, but not the lanes within one. Of those that store to one
 * address, the chip keeps any one's value. In one of CUDA's warps, the first of them is stamped for
 * all. */
#include "runtime/check/block.h"

#include "runtime/check/describe.h"

#include <string.h>

/* Twice as many as lanes, so that a search is short. */
enum { SLOT_BITS = 7, NO_LANE = UINT8_MAX };

/* Returns the first lane that had this one's address, which may be itself. */
static uint64_t first_at_address(uint8_t *slots, const struct check_lanes *lanes, uint64_t lane)
{
    uint64_t address = lanes->addresses[lane];
    uint64_t slot = hash_address(address) >> (64 - SLOT_BITS);
    while (slots[slot] != NO_LANE && lanes->addresses[slots[slot]] != address)
        slot = (slot + 1) % (1 << SLOT_BITS);
    if (slots[slot] == NO_LANE)
        slots[slot] = (uint8_t)lane;
    return slots[slot];
}

/* Lanes may agree on a value, unless each has added its share to get it. With volatile, they may
 * also be finding out which of them wins, or be setting a flag. */
static bool loses_a_store(const struct check_site *about, const struct check_lanes *lanes,
                          uint64_t lane, uint64_t other, bool excuses_volatile)
{
    const char *values = (const char *)lanes->values, *own = values + lane * about->size;
    if (memcmp(own, values + other * about->size, about->size) != 0)
        return about->adds || about->action != ACTION_VOLATILE_WRITE || !excuses_volatile;
    return about->adds && memcmp(own, (void *)(uintptr_t)lanes->addresses[lane], about->size) != 0;
}

static void report_lanes(struct block *block, struct run run, uint32_t other_thread)
{
    const struct shadow *shadow = block_find_shadow(block, run.address);
    if (!shadow)
        return;
    const struct view *view = &block->views[space_of(shadow)];
    uint64_t own = race_stamp(view, &run);
    run.thread = other_thread;
    describe_race(block, run.address, own, block->operation, race_stamp(view, &run));
}

/* The lanes that store where an earlier one does. */
struct twins {
    uint64_t firsts;
    uint32_t of_first[WARP_LANES];
};

static void add_twin(struct twins *twins, uint64_t first, uint64_t lane)
{
    if (!(twins->firsts & lane_bit(first)))
        twins->of_first[first] = 0;
    twins->firsts |= lane_bit(first);
    twins->of_first[first] |= 1U << lane;
}

/* Returns them all. With a `size` of 0, each lane has its own. */
static uint64_t note_agreements(struct block *block, uint32_t thread, const struct twins *twins,
                                const struct check_lanes *lanes, uint64_t size)
{
    uint64_t all = 0;
    FOR_LANES (first, twins->firsts) {
        warp_note_agreement(block, thread, twins->of_first[first] | 1U << first,
                            lanes->addresses[first], size ?: lanes->sizes[first]);
        all |= twins->of_first[first];
    }
    return all;
}

GANG_SERVICE(race_check_lanes)
{
    struct block *block = this_block;
    const struct check_site *about = &block->table->sites[site];
    bool apart = block->views[IN_GLOBAL].lanes_apart, is_sound = true;
    uint8_t slots[1 << SLOT_BITS];
    memset(slots, NO_LANE, sizeof slots);
    struct twins twins;
    twins.firsts = 0;
    FOR_LANES (lane, mask) {
        uint64_t other = first_at_address(slots, lanes, lane);
        if (other == lane)
            continue;
        if (apart)
            add_twin(&twins, other, lane);
        bool excuses_volatile = !apart || !shadow_holds(&block->shared, lanes->addresses[lane]);
        if (!is_sound || !about->has_value ||
            !loses_a_store(about, lanes, lane, other, excuses_volatile))
            continue;
        struct run run = {.address = lanes->addresses[lane],
                          .size = about->size,
                          .thread = thread + (uint32_t)lane,
                          .element_shift = ONE_THREAD,
                          .site = site,
                          .action = about->action};
        report_lanes(block, run, thread + (uint32_t)other);
        is_sound = false;
    }
    return note_agreements(block, thread, &twins, lanes, about->size);
}

/* A fill's values are its bytes, and a copy's their addresses. */
static bool moves_same_bytes(const struct check_lanes *lanes, uint64_t lane, uint64_t other,
                             bool copies)
{
    uint64_t size = lanes->sizes[lane], own = lanes->values[lane], others = lanes->values[other];
    return size == lanes->sizes[other] &&
           (own == others ||
            (copies && !memcmp((void *)(uintptr_t)own, (void *)(uintptr_t)others, size)));
}

uint64_t race_find_twins(struct block *block, uint32_t thread, uint64_t mask,
                         const struct check_lanes *lanes, bool copies)
{
    if (!block->views[IN_GLOBAL].lanes_apart)
        return 0;
    uint8_t slots[1 << SLOT_BITS];
    memset(slots, NO_LANE, sizeof slots);
    struct twins twins;
    twins.firsts = 0;
    FOR_LANES (lane, mask) {
        uint64_t other = lanes->addresses[lane] ? first_at_address(slots, lanes, lane) : lane;
        if (other != lane && moves_same_bytes(lanes, lane, other, copies))
            add_twin(&twins, other, lane);
    }
    return note_agreements(block, thread, &twins, lanes, 0);
}
