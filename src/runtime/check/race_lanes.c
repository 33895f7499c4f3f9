/* Lockstep orders a wave's instructions, but not the lanes within one. Of those that store to one
 * address, the chip keeps any one's value. */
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
 * also be finding out which of them wins. */
static bool loses_a_store(const struct check_site *about, const struct check_lanes *lanes,
                          uint64_t lane, uint64_t other)
{
    const char *values = (const char *)lanes->values, *own = values + lane * about->size;
    if (memcmp(own, values + other * about->size, about->size) != 0)
        return about->adds || about->action != ACTION_VOLATILE_WRITE;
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

GANG_SERVICE(race_check_lanes)
{
    struct block *block = this_block;
    const struct check_site *about = &block->table->sites[site];
    uint8_t slots[1 << SLOT_BITS];
    memset(slots, NO_LANE, sizeof slots);
    FOR_LANES (lane, mask) {
        uint64_t other = first_at_address(slots, lanes, lane);
        if (other == lane || !loses_a_store(about, lanes, lane, other))
            continue;
        struct run run = {.address = lanes->addresses[lane],
                          .size = about->size,
                          .thread = thread + (uint32_t)lane,
                          .element_shift = ONE_THREAD,
                          .site = site,
                          .action = about->action};
        report_lanes(block, run, thread + (uint32_t)other);
        break;
    }
    return 0;
}
