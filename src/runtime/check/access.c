/* Cuts a wave's access into runs of neighbouring bytes, and keeps track of which were written. */
#include "runtime/check/block.h"

#include "runtime/check/check.h"
#include "runtime/check/describe.h"
#include "runtime/check/flags.h"

#include <string.h>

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

static inline bool are_written(const struct shadow *shadow, uint64_t address, uint64_t size)
{
    uint64_t offset = address - shadow->base;
    return offset + size <= atomic_load_explicit(&shadow->sound, memory_order_relaxed) ||
           !shadow->states || all_written(shadow->states + offset, size);
}

static void mark_written(struct block *block, const struct shadow *shadow, const struct run *run)
{
    uint64_t offset = run->address - shadow->base;
    memset(shadow->states + offset, BYTE_WRITTEN, run->size);
    /* Shared memory starts afresh in each block, and is mostly filled in order. */
    if (shadow->is_shared && offset <= shadow->sound)
        atomic_store_explicit(&block->shared.sound, offset + run->size, memory_order_relaxed);
}

/* Whether the run must be looked at for races. */
static inline bool may_race(struct block *block, const struct shadow *shadow, const struct run *run)
{
    const struct check_site *about = &block->table->sites[run->site];
    if (shadow->is_shared)
        return !(about->root && quiet_read_shared(block, about, run->address)) && shadow->lines;
    if (shadow->lines)
        flags_check(block, shadow, run);
    return race_matters(block, shadow);
}

/* The run is that of the lanes from `first` on. Returns those that read a taint. */
static inline uint64_t check_states(struct block *block, const struct shadow *shadow,
                                    const struct run *run, uint64_t first, uint64_t run_lanes,
                                    struct check_lanes *lanes)
{
    uint64_t tainted = 0;
    if (!are_written(shadow, run->address, run->size)) {
        if (run->action <= ACTION_ATOMIC_UPDATE)
            tainted = follow_taints(block, shadow, run, first, run_lanes, lanes);
        else if (run->action == ACTION_ATOMIC_WRITE) /* an exchange reads too */
            unwritten_prepare_read(block, shadow, run);
        if (run->action >= ACTION_ATOMIC_UPDATE)
            mark_written(block, shadow, run);
    }
    if (unlikely(lanes->tainted & run_lanes))
        follow_taints(block, shadow, run, first, lanes->tainted & run_lanes, lanes);
    return tainted;
}

/* Lanes whose elements lie apart. `run` is that of lane 0, but for its address
 * and bytes. Returns those that need more than a plain look. */
static uint64_t check_scattered(struct block *block, struct run run, uint64_t mask,
                                const struct check_lanes *lanes)
{
    const struct check_site *about = &block->table->sites[run.site];
    uint64_t left = 0;
    run.address = lanes->addresses[__builtin_ctzll(mask)];
    const struct shadow *shadow = find_shadow(block, run.site, run.address);
    if (!shadow)
        return mask;
    uint64_t sound = shadow->states ? shadow->sound : shadow->end - shadow->base;
    uint64_t plain_end = sound & -run.size;
    FOR_LANES (lane, mask) {
        uint64_t address = lanes->addresses[lane], offset = address - shadow->base;
        bool is_plain = offset < plain_end ||
                        (shadow_holds(shadow, address) && run.size <= shadow->end - address &&
                         are_written(shadow, address, run.size));
        if (!is_plain || (offset & (run.size - 1)))
            left |= lane_bit(lane);
    }
    if (left == mask || !may_race(block, shadow, &run))
        return left;
    run.bytes = about->has_value ? (const char *)lanes->values : NULL;
    return left | race_try_lanes(block, shadow, &run, mask & ~left, lanes->addresses);
}

static __attribute__((noinline)) uint64_t check_runs(uint32_t thread, uint32_t site, uint64_t mask,
                                                     struct check_lanes *lanes,
                                                     enum check_action action)
{
    struct block *block = this_block;
    const struct check_site *about = &block->table->sites[site];
    uint64_t size = about->size, tainted = 0;
    bool reads = is_read(about->action), is_power = !(size & (size - 1));
    /* Of neighbours with one address, the first stands for all in a read, and the last in a write.
     */
    uint64_t repeats = lanes->repeats & mask & mask << 1;
    /* Where lanes can race with each other, each is a run. Of two readers, one is not the writer.
     */
    bool together = !block->table->lanes_part;
    if (!together)
        repeats &= reads ? repeats << 1 : 0;
    uint64_t left = mask & ~(reads ? repeats : repeats >> 1);
    uint64_t continuing = is_power && together ? lanes->follows & left & left << 1 : 0;
    struct run run = {.element_shift = is_power ? (unsigned)__builtin_ctzll(size) : ONE_THREAD,
                      .site = site,
                      .action = action};
    uint64_t alone = left & ~continuing & ~(continuing >> 1) & ~lanes->tainted;
    if (is_power && size <= sizeof *lanes->values && alone) {
        run.thread = thread;
        run.size = size;
        left = (left & ~alone) | check_scattered(block, run, alone, lanes);
    }
    const struct shadow *likeliest = block->site_shadows[site % CACHED_SITES];
    uint64_t starts = left & ~continuing;
    FOR_LANES (lane,
               !reads && !likeliest->is_shared && likeliest->lines ? starts & (starts - 1) : 0)
        if (shadow_holds(likeliest, lanes->addresses[lane]))
            race_prefetch(likeliest, lanes->addresses[lane]);
    while (left) {
        uint64_t first = (uint64_t)__builtin_ctzll(left), address = lanes->addresses[first];
        uint64_t count = 1 + (uint64_t)__builtin_ctzll(~(continuing >> first >> 1));
        const struct shadow *shadow = find_shadow(block, site, address);
        if (shadow && count * size > shadow->end - address)
            count = 1;
        uint64_t run_lanes = UINT64_MAX >> (64 - count) << first;
        left &= ~run_lanes;
        bool again =
            together && reads && !tainted && address == run.address && count * size == run.size;
        if (!shadow || again || size > shadow->end - address)
            continue;
        run.address = address;
        run.size = count * size;
        run.thread = thread + (uint32_t)first;
        run.bytes = about->has_value ? (const char *)lanes->values + first * size : NULL;
        if (may_race(block, shadow, &run))
            race_check(block, shadow, &run);
        tainted |= check_states(block, shadow, &run, first, run_lanes, lanes);
    }
    if (unlikely(tainted)) {
        FOR_LANES (lane, repeats) {
            uint64_t *sources = block->taint_sources[site % KEPT_SOURCES];
            lanes->taints[lane] = lanes->taints[lane - 1];
            sources[(thread + lane) % CHECK_MOST_LANES] = lanes->addresses[lane];
            tainted |= tainted << 1 & lane_bit(lane);
        }
    }
    return tainted;
}

/* For a block that has fenced or acquired. The release comes first, since a store that has been
 * checked may be in memory already. */
static __attribute__((noinline)) GANG_SERVICE(check_signalling_write)
{
    struct block *block = this_block;
    enum check_action action = block->table->sites[site].action;
    uint64_t flags = action == ACTION_WRITE ? signals_flag_lanes(block, thread, mask, lanes) : mask;
    FOR_LANES (lane, flags & ~(lanes->repeats & flags << 1))
        signals_release(block, thread, lanes->addresses[lane]);
    if (action != ACTION_WRITE)
        return check_runs(thread, site, mask, lanes, action);
    return check_runs(thread, site, flags, lanes, ACTION_FENCED_WRITE) |
           check_runs(thread, site, mask & ~flags, lanes, ACTION_WRITE);
}

/* For words in lane order, though some lanes may be idle. Returns false unless it has checked all.
 */
static bool check_row_of_words(struct block *block, uint32_t thread, uint32_t site, uint64_t mask,
                               const struct check_lanes *lanes)
{
    const struct check_site *about = &block->table->sites[site];
    uint64_t first = (uint64_t)__builtin_ctzll(mask);
    uint64_t last = CHECK_MOST_LANES - 1 - (uint64_t)__builtin_clzll(mask);
    struct run run = {.address = lanes->addresses[first],
                      .size = (last + 1 - first) * WORD_BYTES,
                      .thread = thread + (uint32_t)first,
                      .element_shift = WORD_SHIFT,
                      .site = site,
                      .action = about->action,
                      .bytes = about->has_value ? (const char *)lanes->values + first * WORD_BYTES
                                                : NULL,
                      .gaps = (~mask & (lane_bit(last) - 1)) >> first};
    const struct shadow *shadow = find_shadow(block, site, run.address);
    if (!shadow || run.address % WORD_BYTES || run.size > shadow->end - run.address)
        return false;
    if (!are_written(shadow, run.address, run.size)) {
        if (run.gaps || !is_store(run.action))
            return false;
        mark_written(block, shadow, &run);
    }
    if (may_race(block, shadow, &run))
        race_check(block, shadow, &run);
    return true;
}

/* Whether each lane's address is above that of the one before. */
static bool ascend(uint64_t mask, const struct check_lanes *lanes)
{
    uint64_t previous = 0, continuing = lanes->follows & mask & mask << 1;
    FOR_LANES (lane, mask & ~continuing) {
        if (lanes->addresses[lane] <= previous)
            return false;
        previous = lanes->addresses[lane + (uint64_t)__builtin_ctzll(~(continuing >> lane >> 1))];
    }
    return true;
}

static __attribute__((noinline)) GANG_SERVICE(check_any_lanes)
{
    const struct block *block = this_block;
    const struct check_site *about = &block->table->sites[site];
    if (about->has_value && is_store(about->action) && !ascend(mask, lanes) &&
        (active_checks & CHECK_RACE))
        race_check_lanes(thread, site, mask, lanes);
    if (unlikely(block->signalled) && !is_read(about->action))
        return check_signalling_write(thread, site, mask, lanes);
    return check_runs(thread, site, mask, lanes, about->action);
}

GANG_SERVICE(serve_access)
{
    struct block *block = this_block;
    bool is_plain_row = lanes->follows == UINT64_MAX && !(lanes->tainted & mask) &&
                        !block->signalled && !block->table->lanes_part;
    if (is_plain_row && block->table->sites[site].size == WORD_BYTES &&
        check_row_of_words(block, thread, site, mask, lanes))
        return 0;
    return check_any_lanes(thread, site, mask, lanes);
}

GANG_SERVICE(serve_part_of_wave)
{
    (void)lanes;
    describe_part_of_wave(this_block, thread, site, mask);
    return 0;
}

GANG_SERVICE(serve_use)
{
    FOR_LANES (lane, mask)
        describe_use(this_block, thread + (uint32_t)lane, site, lanes->taints[lane]);
    return 0;
}
