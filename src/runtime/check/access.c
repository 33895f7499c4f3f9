/* Cuts a wave's access into runs of neighbouring bytes, and keeps track of which were written. */
#include "runtime/check/block.h"

#include "runtime/check/check.h"
#include "runtime/check/describe.h"

#include <string.h>

static uint64_t lane_bit(uint64_t lane)
{
    return UINT64_C(1) << lane;
}

static inline bool all_written(const uint8_t *states, size_t size)
{
    typedef uint64_t chunk __attribute__((vector_size(16), aligned(1), may_alias));
    if (size == WORD_BYTES) {
        uint32_t word;
        memcpy(&word, states, sizeof word);
        return word == UINT32_MAX;
    }
    if (size < sizeof(chunk)) {
        uint8_t all = BYTE_WRITTEN;
        while (size--)
            all &= states[size];
        return all == BYTE_WRITTEN;
    }
    chunk all = *(const chunk *)(states + size - sizeof all);
    for (size_t i = 0; i + sizeof all < size; i += sizeof all)
        all &= *(const chunk *)(states + i);
    return (all[0] & all[1]) == UINT64_MAX;
}

static inline bool shadow_holds(const struct shadow *shadow, uint64_t address)
{
    return address - shadow->base < shadow->end - shadow->base;
}

static inline const struct shadow *find_shadow(struct block *block, uint32_t site, uint64_t address)
{
    const struct shadow **latest = &block->site_shadows[site % CACHED_SITES];
    if (likely(shadow_holds(*latest, address)))
        return *latest;
    const struct shadow *shadow = block_find_shadow(block, address);
    if (shadow)
        *latest = shadow;
    return shadow;
}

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
    block->taint_sources[site % KEPT_SOURCES][element->thread % CHECK_MOST_LANES] = address;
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
    for (uint32_t i = 0; shadow->states && i < element->size && i < TAINT_MOST_BYTES; i++) {
        uint64_t offset = element->address - shadow->base + i;
        if (!(taint >> i & 1))
            continue;
        shadow->states[offset] = shadow->taints ? BYTE_TAINTED : BYTE_UNWRITTEN;
        if (shadow->taints)
            shadow->taints[offset / WORD_BYTES] = taint;
    }
}

/* Returns the lanes that read a taint. `run` is that of the lanes from `first` on. */
static __attribute__((noinline)) uint64_t follow_taints(struct block *block,
                                                        const struct shadow *shadow,
                                                        const struct run *run, uint64_t first,
                                                        uint64_t run_lanes,
                                                        struct check_lanes *lanes)
{
    uint64_t tainted = 0;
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

static inline uint64_t check_lanes(struct block *block, const struct shadow *shadow,
                                   const struct run *run, uint64_t first, uint64_t run_lanes,
                                   struct check_lanes *lanes)
{
    if (shadow->cells[0])
        race_check(block, shadow, run);
    uint64_t tainted = 0;
    uint8_t *states = shadow->states ? shadow->states + (run->address - shadow->base) : NULL;
    if (states && !all_written(states, run->size)) {
        if (run->action <= ACTION_ATOMIC_UPDATE)
            tainted = follow_taints(block, shadow, run, first, run_lanes, lanes);
        if (run->action >= ACTION_ATOMIC_UPDATE)
            memset(states, BYTE_WRITTEN, run->size);
    }
    if (unlikely(lanes->tainted & run_lanes))
        follow_taints(block, shadow, run, first, lanes->tainted & run_lanes, lanes);
    return tainted;
}

static __attribute__((noinline)) GANG_SERVICE(check_runs)
{
    struct block *block = this_block;
    const struct check_site *about = &block->table->sites[site];
    uint64_t size = about->size, tainted = 0;
    bool reads = about->action <= ACTION_ATOMIC_READ, is_power = !(size & (size - 1));
    /* Of neighbours with one address, the first stands for all in a read, and the last in a write.
     */
    uint64_t repeats = lanes->repeats & mask & mask << 1;
    uint64_t left = mask & ~(reads ? repeats : repeats >> 1);
    uint64_t continuing = is_power ? lanes->follows & left & left << 1 : 0;
    struct run run = {.element_shift = is_power ? (unsigned)__builtin_ctzll(size) : ONE_THREAD,
                      .site = site,
                      .action = about->action};
    while (left) {
        uint64_t first = (uint64_t)__builtin_ctzll(left), address = lanes->addresses[first];
        uint64_t count = 1 + (uint64_t)__builtin_ctzll(~(continuing >> first >> 1));
        const struct shadow *shadow = find_shadow(block, site, address);
        if (shadow && count * size > shadow->end - address)
            count = 1;
        uint64_t run_lanes = UINT64_MAX >> (64 - count) << first;
        left &= ~run_lanes;
        bool again = reads && !tainted && address == run.address && count * size == run.size;
        if (!shadow || again || size > shadow->end - address)
            continue;
        run.address = address;
        run.size = count * size;
        run.thread = thread + (uint32_t)first;
        run.bytes = about->has_value ? (const char *)lanes->values + first * size : NULL;
        tainted |= check_lanes(block, shadow, &run, first, run_lanes, lanes);
    }
    if (unlikely(tainted)) {
        FOR_LANES (lane, repeats) {
            uint64_t *sources = block->taint_sources[site % KEPT_SOURCES];
            lanes->taints[lane] = lanes->taints[lane - 1];
            sources[(thread + lane) % CHECK_MOST_LANES] = lanes->addresses[lane];
            tainted |= tainted << 1 & lane_bit(lane);
        }
    }
    if (unlikely(block->signalled) && !reads && about->action != ACTION_WRITE)
        FOR_LANES (lane, mask & ~repeats)
            signals_release(block, thread, lanes->addresses[lane]);
    return tainted;
}

/* An inner loop often has a whole wave read one word that many have read before. */
GANG_SERVICE(serve_access)
{
    const struct block *block = this_block;
    const struct check_site *about = &block->table->sites[site];
    if (lanes->repeats == UINT64_MAX && about->action == ACTION_READ && about->size == WORD_BYTES) {
        const struct shadow *shadow = block->site_shadows[site % CACHED_SITES];
        uint64_t address = lanes->addresses[0];
        if (shadow_holds(shadow, address) && address % WORD_BYTES == 0 && !block->signalled &&
            (!shadow->states ||
             all_written(shadow->states + (address - shadow->base), WORD_BYTES)) &&
            (!shadow->cells[0] || race_is_settled(block, shadow, address)))
            return 0;
    }
    return check_runs(thread, site, mask, lanes);
}

GANG_SERVICE(serve_use)
{
    FOR_LANES (lane, mask)
        describe_use(this_block, thread + (uint32_t)lane, site, lanes->taints[lane]);
    return 0;
}

/* ---- Copies and fills, by kernels and by the host ---- */

/* Cuts the run short at the end of its object, and returns that object's shadow. */
static const struct shadow *check_side(struct block *block, struct run *run)
{
    const struct shadow *shadow = run->size ? block_find_shadow(block, run->address) : NULL;
    if (shadow && run->size > shadow->end - run->address)
        run->size = shadow->end - run->address;
    if (shadow && shadow->cells[0])
        race_check(block, shadow, run);
    return shadow;
}

static uint8_t *states_at(const struct shadow *shadow, uint64_t address)
{
    return shadow && shadow->states ? shadow->states + (address - shadow->base) : NULL;
}

/* The write's site is `run`'s, and the read's the next. */
static void check_copy(struct block *block, struct run to, uint64_t source)
{
    struct run from = to;
    from.address = source;
    from.site++;
    from.action = ACTION_READ;
    bool overlaps = to.address - source < to.size || source - to.address < to.size;
    to.bytes = overlaps ? NULL : (const char *)(uintptr_t)source;
    const struct shadow *from_shadow = check_side(block, &from);
    const uint8_t *from_states = states_at(from_shadow, source);
    uint8_t *to_states = states_at(check_side(block, &to), to.address);
    if (!to_states)
        return;
    size_t copied = !from_states ? 0 : from.size < to.size ? from.size : to.size;
    if (copied)
        memmove(to_states, from_states, copied);
    for (size_t i = 0; i < copied && from_shadow->taints; i++)
        to_states[i] = to_states[i] == BYTE_WRITTEN ? BYTE_WRITTEN : BYTE_UNWRITTEN;
    memset(to_states + copied, BYTE_WRITTEN, to.size - copied);
}

static void check_fill(struct block *block, struct run whole, uint32_t pattern, uint32_t width)
{
    char bytes[LOCKED_WORDS * WORD_BYTES];
    for (size_t i = 0; i < sizeof bytes && i < whole.size; i++)
        bytes[i] = (char)(pattern >> 8 * (i % width));
    for (uint64_t done = 0; done < whole.size; done += sizeof bytes) {
        struct run run = whole;
        run.address += done;
        run.size = whole.size - done < sizeof bytes ? whole.size - done : sizeof bytes;
        run.bytes = bytes;
        uint8_t *states = states_at(check_side(block, &run), run.address);
        if (states)
            memset(states, BYTE_WRITTEN, run.size);
    }
}

static struct run write_of(uint64_t address, uint64_t size, uint32_t thread, uint32_t site)
{
    return (struct run){address, size, thread, ONE_THREAD, site, ACTION_WRITE, NULL};
}

GANG_SERVICE(serve_copy)
{
    while (mask) {
        uint64_t first = (uint64_t)__builtin_ctzll(mask), size = lanes->sizes[first];
        uint64_t to = lanes->addresses[first], from = lanes->values[first];
        struct run run = write_of(to, size, thread + (uint32_t)first, site);
        mask &= mask - 1;
        for (uint64_t lane = first + 1;
             size && !(size & (size - 1)) && lane < CHECK_MOST_LANES && (mask & lane_bit(lane)) &&
             lanes->sizes[lane] == size && lanes->addresses[lane] == (to ? to + run.size : 0) &&
             lanes->values[lane] == from + run.size;
             lane++) {
            run.element_shift = (unsigned)__builtin_ctzll(size);
            run.size += size;
            mask &= mask - 1;
        }
        check_copy(this_block, run, from);
    }
    return 0;
}

GANG_SERVICE(serve_fill)
{
    FOR_LANES (lane, mask)
        check_fill(
            this_block,
            write_of(lanes->addresses[lane], lanes->sizes[lane], thread + (uint32_t)lane, site),
            (uint32_t)lanes->values[lane], 1);
    return 0;
}

static uint64_t row_address(const struct copy_side *side, size_t row, size_t height)
{
    return (uintptr_t)side->address + row / height * side->slice_pitch + row % height * side->pitch;
}

void check_transfer(struct operation *operation)
{
    struct block *block = block_enter(operation);
    const struct copy_command *copy = &operation->command.copy;
    const struct fill_command *fill = &operation->command.fill;
    const struct value_command *value = &operation->command.value;
    if (operation->command.kind == COMMAND_COPY) {
        for (size_t row = 0; row < copy->height * copy->depth; row++)
            check_copy(block,
                       write_of(row_address(&copy->to, row, copy->height), copy->width, 0, 0),
                       row_address(&copy->from, row, copy->height));
    } else if (operation->command.kind == COMMAND_WRITE_VALUE) {
        struct run run = write_of((uintptr_t)value->address, value->size, 0, 0);
        run.action = ACTION_ATOMIC_WRITE;
        uint8_t *states = states_at(check_side(block, &run), run.address);
        if (states)
            memset(states, BYTE_WRITTEN, run.size);
    } else {
        for (size_t row = 0; row < fill->height * fill->depth; row++) {
            struct run run = write_of(row_address(&fill->to, row, fill->height), fill->width, 0, 0);
            if (fill->element_size)
                check_fill(block, run, fill->pattern, fill->element_size);
            else /* hipFreeAsync */
                check_side(block, &run);
        }
    }
}
