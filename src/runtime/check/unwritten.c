/* Accesses to bytes that are not all written, and stores of values that came from such bytes. */
#include "runtime/check/block.h"

#include "runtime/check/describe.h"

static uint32_t read_taint(struct block *block, const struct shadow *shadow,
                           const struct run *element)
{
    uint64_t address = element->address;
    uint32_t site = element->site;
    uint32_t size = block->table->sites[site].size, bytes = 0, earlier = 0;
    for (uint32_t i = 0; i < size && i < TAINT_MOST_BYTES; i++) {
        uint64_t offset = address - shadow->base + i;
        bytes |= (uint32_t)(shadow->states[offset] != BYTE_WRITTEN) << i;
        if (shadow->states[offset] == BYTE_TAINTED)
            earlier = shadow->taints[offset / WORD_BYTES] & ~(uint32_t)TAINT_BYTES;
    }
    if (!bytes || earlier)
        return earlier | bytes;
    block->taint_sources[site % KEPT_SOURCES][element->thread] = address;
    return (site < TAINT_SITES ? site : 0) << TAINT_SITE_SHIFT | bytes;
}

/* Shared memory is scratch space, where a computed taint may yet go unused. */
static void write_taint(struct block *block, const struct shadow *shadow, const struct run *element,
                        uint32_t taint)
{
    bool computed = taint & TAINT_COMPUTED;
    if (computed && !(shadow->states && shadow->taints)) {
        describe_use(block, element->thread, element->site, taint);
        return;
    }
    if (!shadow->states)
        return;
    quiet_spoil(block, shadow, element->address);
    enum byte_state state = shadow->taints
                                ? BYTE_TAINTED
                                : pattern_spoil(block, shadow, element->address, element->size);
    for (uint32_t i = 0; i < element->size && i < TAINT_MOST_BYTES; i++) {
        uint64_t offset = element->address - shadow->base + i;
        if (!(taint >> i & 1))
            continue;
        shadow->states[offset] = state;
        if (shadow->taints)
            shadow->taints[offset / WORD_BYTES] = taint;
    }
}

void unwritten_prepare_read(struct block *block, const struct shadow *shadow, const struct run *run)
{
    if (!shadow->taints)
        pattern_lift(block, shadow, run->address, run->size);
}

uint64_t follow_taints(struct block *block, const struct shadow *shadow, const struct run *run,
                       uint64_t first, uint64_t run_lanes, struct check_lanes *lanes)
{
    uint64_t tainted = 0;
    if (run->action <= ACTION_ATOMIC_UPDATE)
        unwritten_prepare_read(block, shadow, run);
    FOR_LANES (lane, run_lanes) {
        struct run element = {.address = lanes->addresses[lane],
                              .size = block->table->sites[run->site].size,
                              .thread = run->thread + (uint32_t)(lane - first),
                              .site = run->site};
        if (run->action > ACTION_ATOMIC_UPDATE) {
            write_taint(block, shadow, &element, lanes->taints[lane]);
            continue;
        }
        uint32_t taint = lanes->taints[lane] = read_taint(block, shadow, &element);
        if (taint && run->action == ACTION_ATOMIC_UPDATE)
            describe_use(block, element.thread, run->site, taint);
        else if (taint)
            tainted |= lane_bit(lane);
    }
    return tainted;
}
