/* Cuts a wave's access into runs of neighbouring bytes, and keeps track of which were written. */
#include "runtime/check/block.h"

#include "base/machine/sharing.h"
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

static inline bool is_inside_and_written(const struct shadow *shadow, uint64_t address,
                                         uint64_t size)
{
    return shadow_holds(shadow, address) && size <= shadow->end - address &&
           are_written(shadow, address, size);
}

static void mark_written(struct block *block, const struct shadow *shadow, const struct run *run)
{
    uint64_t offset = run->address - shadow->base;
    memset(shadow->states + offset, BYTE_WRITTEN, run->size);
    if (!shadow->is_shared)
        machine_keep_order(); /* the states before the bytes: see pattern.c */
    else if (offset <=
             shadow->sound) /* it starts afresh in each block, and mostly fills in order */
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

/* Lanes whose elements lie apart, and which of them a plain look will do for. */
struct scattered {
    const struct shadow *shadow;
    uint64_t lanes;
    struct lane_order order;
    bool ascends; /* in that order */
};

/* A wave with several rows of its block may have neighbouring elements in each column. */
static uint64_t lanes_between_neighbours(const struct block *block, uint64_t mask, uint64_t size,
                                         const uint64_t *addresses)
{
    uint64_t row = block->launch->block[0], first = (uint64_t)__builtin_ctzll(mask);
    bool by_columns = first + row < CHECK_MOST_LANES && (mask & lane_bit(first + row)) &&
                      addresses[first + row] == addresses[first] + size;
    return by_columns ? row : 1;
}

/* Takes the lanes of `mask` that are aligned and written, and in the first one's object. */
static void find_scattered(struct block *block, uint32_t site, uint64_t mask,
                           const uint64_t *addresses, struct scattered *out)
{
    uint64_t first = (uint64_t)__builtin_ctzll(mask), size = block->table->sites[site].size;
    const struct shadow *shadow = out->shadow = find_shadow(block, site, addresses[first]);
    if (!shadow)
        return;
    uint64_t base = shadow->base, end = CHECK_MOST_LANES - (uint64_t)__builtin_clzll(mask);
    uint64_t sound = (shadow->states ? shadow->sound : shadow->end - base) & -size;
    uint64_t step = lanes_between_neighbours(block, mask, size, addresses), previous = 0;
    unsigned count = 0;
    bool ascends = true;
    for (uint64_t column = first; column < first + step; column++) {
        for (uint64_t lane = column; lane < end; lane += step) {
            uint64_t address = addresses[lane], offset = address - base;
            if (!(mask & lane_bit(lane)))
                continue;
            if (unlikely((offset & (size - 1)) ||
                         (offset >= sound && !is_inside_and_written(shadow, address, size)))) {
                mask &= ~lane_bit(lane);
                continue;
            }
            out->order.lanes[count++] = (uint8_t)lane;
            ascends &= previous < address;
            previous = address;
        }
    }
    out->lanes = mask;
    out->order.count = count;
    out->ascends = ascends;
}

/* `run` is lane 0's, but for its address. Returns the lanes that need a closer look. */
static uint64_t check_scattered(struct block *block, struct run *run,
                                const struct scattered *scattered, const struct check_lanes *lanes)
{
    run->address = lanes->addresses[scattered->order.lanes[0]];
    run->bytes = block->table->sites[run->site].has_value ? (const char *)lanes->values : NULL;
    if (!may_race(block, scattered->shadow, run))
        return 0;
    return race_try_lanes(block, scattered->shadow, run, &scattered->order, lanes->addresses);
}

/* `starts` are the first lanes of a store's runs. */
static void prefetch_later_runs(const struct block *block, uint32_t site, uint64_t starts,
                                const struct check_lanes *lanes)
{
    const struct shadow *likeliest = block->site_shadows[site % CACHED_SITES];
    FOR_LANES (lane, !likeliest->is_shared && likeliest->lines ? starts & (starts - 1) : 0)
        if (shadow_holds(likeliest, lanes->addresses[lane]))
            race_prefetch(likeliest, lanes->addresses[lane]);
}

static __attribute__((noinline)) uint64_t check_runs(uint32_t thread, uint32_t site, uint64_t mask,
                                                     struct check_lanes *lanes,
                                                     enum check_action action)
{
    struct block *block = this_block;
    const struct check_site *about = &block->table->sites[site];
    uint64_t size = about->size, tainted = 0;
    bool reads = is_read(about->action), is_power = !(size & (size - 1));
    bool apart = block->views[IN_GLOBAL].lanes_apart;
    if (apart && is_store(action) && !ascend(mask, lanes))
        mask &= ~race_check_lanes(thread, site, mask, lanes);
    /* Of neighbours with one address, the first stands for all in a read, and the last in a write.
     */
    uint64_t repeats = lanes->repeats & mask & mask << 1;
    /* Where lanes can race with each other, each is a run. Of two readers, one is not the writer.
     */
    bool together = !block->table->lanes_part;
    if (!together)
        repeats &= reads ? repeats << 1 : 0;
    /* In a warp the first and the last stay, as the likeliest not to meet. */
    if (apart)
        repeats &= repeats >> 1;
    uint64_t left = mask & ~(reads || apart ? repeats : repeats >> 1);
    uint64_t continuing = is_power && together ? lanes->follows & left & left << 1 : 0;
    struct run run = {.element_shift = is_power ? (unsigned)__builtin_ctzll(size) : ONE_THREAD,
                      .site = site,
                      .action = action};
    uint64_t alone = left & ~continuing & ~(continuing >> 1) & ~lanes->tainted;
    struct scattered scattered;
    scattered.lanes = 0;
    if (is_power && size <= sizeof *lanes->values && alone)
        find_scattered(block, site, alone, lanes->addresses, &scattered);
    bool may_clash = is_store(action) && about->has_value && (active_checks & CHECK_RACE) && mask;
    if (may_clash && !apart && !(scattered.lanes == mask ? scattered.ascends : ascend(mask, lanes)))
        race_check_lanes(thread, site, mask, lanes);
    if (scattered.lanes) {
        run.thread = thread;
        run.size = size;
        left = (left & ~scattered.lanes) | check_scattered(block, &run, &scattered, lanes);
        run.size = 0;
    }
    if (!reads)
        prefetch_later_runs(block, site, left & ~continuing, lanes);
    while (left) {
        uint64_t first = (uint64_t)__builtin_ctzll(left), address = lanes->addresses[first];
        uint64_t count = 1 + (uint64_t)__builtin_ctzll(~(continuing >> first >> 1));
        const struct shadow *shadow = find_shadow(block, site, address);
        if (shadow && count * size > shadow->end - address)
            count = 1;
        uint64_t run_lanes = UINT64_MAX >> (64 - count) << first;
        left &= ~run_lanes;
        bool again = together && !apart && reads && !tainted && address == run.address &&
                     count * size == run.size;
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
            sources[thread + lane] = lanes->addresses[lane];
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
        signals_release(block, thread, flags, lanes->addresses[lane]);
    bool is_plain = action == ACTION_WRITE;
    uint64_t tainted =
        check_runs(thread, site, flags, lanes, is_plain ? ACTION_FENCED_WRITE : action);
    if (is_plain)
        tainted |= check_runs(thread, site, mask & ~flags, lanes, ACTION_WRITE);
    machine_keep_order(); /* whoever sees the flag finds its release and its stamps */
    return tainted;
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

GANG_SERVICE(serve_access)
{
    struct block *block = this_block;
    const struct check_site *about = &block->table->sites[site];
    if (unlikely(async_is_pending(block)) && is_read(about->action))
        FOR_LANES (lane, mask)
            async_check_read(block, thread + (uint32_t)lane, site, lanes->addresses[lane],
                             about->size);
    bool is_plain_row = lanes->follows == UINT64_MAX && !(lanes->tainted & mask) &&
                        !block->signalled && !block->table->lanes_part;
    if (is_plain_row && about->size == WORD_BYTES &&
        check_row_of_words(block, thread, site, mask, lanes))
        return 0;
    if (unlikely(block->signalled) && !is_read(about->action))
        return check_signalling_write(thread, site, mask, lanes);
    return check_runs(thread, site, mask, lanes, about->action);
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
