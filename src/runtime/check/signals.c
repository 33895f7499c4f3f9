/* Ordering by fences and atomics. A fence covers what precedes it, and a later atomic or volatile
 * write releases that through its address. Reading the address acquires it; the reader needs no
 * fence, as in the idioms that programs inherit from CUDA.
 *
 * A plain store just after a fence counts as such a write too, and so does one to a word that the
 * wave has *watched*: read with an atomic or in a waiting loop. Since the writes to one word have
 * one order, watching it also puts the flags and atomics on it so far before what the wave does
 * next.
 *
 * Vector clocks over every wave would be too large. Instead each release gets a number in one
 * sequence, and a wave knows the highest that it has acquired and a hash of the addresses that it
 * came through. That may take an access for ordered when it is not, but never the reverse.
 *
 * In one of CUDA's warps, the lanes that release speak only for themselves and for those that they
 * have met. Likewise only the lanes that acquire learn something, and those that meet them. */
#include "runtime/check/block.h"

#include "base/machine/sharing.h"
#include "runtime/check/flags.h"
#include "runtime/check/times.h"

enum { SLOT_BITS = 16, THROUGH_BITS = 6 };
/* Of the plain stores that follow a fence, so many may be flags. */
enum { FLAG_STORES = 2 };

struct release {
    uint64_t sequence, through;
    uint64_t wave; /* as in a stamp */
    uint64_t now[SPACE_COUNT];
    struct cover in_block[SPACE_COUNT], in_device;
    uint32_t lanes; /* whose accesses it covers; the others' only before `met` */
    uint64_t met[SPACE_COUNT];
};
typedef ARRAY(struct release) release_list;

/* Guards all that follows, and each operation's releases. Slots are read without it. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct slot {
    _Atomic uint64_t sequence, through;
} slots[1 << SLOT_BITS];
static _Atomic uint64_t latest_sequence, forgotten_sequence;

static struct slot *slot_of(uint64_t address)
{
    return &slots[hash_address(address) >> (64 - SLOT_BITS)];
}

/* Moves the block to a new stretch of global time. If none is left, it takes all its own accesses
 * for ordered from then on. */
static void extend(const struct block *block, struct view *view)
{
    struct extension more =
        times_extend(block->operation, block->number, time_of(view->block_span));
    if (more.first_time == more.end_time) {
        view->epoch_span = view->block_span;
        return;
    }
    view->now = view->block = more.first_time << TIME_SHIFT;
    view->block_span = (more.end_time - more.first_time) << TIME_SHIFT;
    view->epoch_span = 0;
}

uint64_t signals_tick(struct block *block, enum space space)
{
    struct view *view = &block->views[space];
    if (view->stamped && is_of_block(view, view->now + TICK))
        view->now += TICK;
    else if (view->stamped && space == IN_GLOBAL && view->epoch_span != view->block_span)
        extend(block, view);
    view->stamped = false;
    return view->epoch_span == view->block_span ? view->block + view->block_span : view->now;
}

GANG_SERVICE(serve_fence)
{
    (void)mask, (void)lanes;
    struct block *block = this_block;
    struct wave *wave = wave_of(block, thread);
    for (int space = 0; space < SPACE_COUNT; space++) {
        uint64_t now = signals_tick(block, space);
        uint64_t named = block->has_named_barriers ? block->named.latest[space] : 0;
        wave->in_block[space] = (struct cover){later(block->views[space].barrier, named), now};
    }
    bool reaches_device = site;
    if (reaches_device) {
        wave->in_device = wave->in_block[IN_GLOBAL];
        wave->flag_stores = FLAG_STORES;
    }
    wave->released = wave->released_lanes = 0;
    wave->has_fenced = block->signalled = true;
    return 0;
}

static void learn(struct knowledge *knowledge, struct knowledge more)
{
    knowledge->sequence = later(knowledge->sequence, more.sequence);
    knowledge->through |= more.through;
}

void signals_share(struct block *block)
{
    if (!block->signalled)
        return;
    struct knowledge knowledge = {0};
    uint64_t fenced = 0;
    for (int i = 0; i < MOST_WAVES; i++) {
        learn(&knowledge, block->waves[i].knowledge);
        fenced = later(fenced, block->waves[i].in_device.wave);
    }
    for (struct wave *wave = block->waves; wave < block->waves + MOST_WAVES; wave++) {
        wave->knowledge = knowledge;
        wave->uninformed = 0;
        if (wave->in_device.block < fenced) {
            wave->in_device = (struct cover){fenced, fenced};
            wave->has_fenced = true;
            wave->flag_stores = FLAG_STORES;
            wave->released = 0;
        }
    }
}

void signals_pass_barrier(struct block *block)
{
    struct view *global = &block->views[IN_GLOBAL], *shared = &block->views[IN_SHARED];
    global->barrier = signals_tick(block, IN_GLOBAL);
    global->epoch_span = global->barrier - global->block;
    shared->dead = shared->horizon = signals_tick(block, IN_SHARED);
    signals_share(block);
}

void signals_meet(struct wave *wave, uint32_t lanes)
{
    if (lanes & ~wave->uninformed)
        wave->uninformed &= ~lanes;
}

static const void *key_of(uint64_t number)
{
    return (const void *)(uintptr_t)(number + 1);
}

static void keep_release(struct block *block, uint32_t thread, uint64_t sequence, uint64_t through)
{
    const struct wave *wave = wave_of(block, thread);
    const struct warp *warp = warp_of(block, thread);
    release_list *list = map_get(&block->operation->releases, key_of(block->number));
    if (!list) {
        list = calloc(1, sizeof *list);
        check_need(list && map_put(&block->operation->releases, key_of(block->number), list));
    }
    struct release release = {sequence,
                              through,
                              (uint64_t)thread << THREAD_SHIFT,
                              {block->views[IN_GLOBAL].now, block->views[IN_SHARED].now},
                              {wave->in_block[IN_GLOBAL], wave->in_block[IN_SHARED]},
                              wave->in_device,
                              wave->released_lanes,
                              {warp->latest[IN_GLOBAL], warp->latest[IN_SHARED]}};
    check_need(array_push(list, release));
}

/* Those of a wave for which a release by `lanes` speaks. */
static uint32_t lanes_spoken_for(struct block *block, uint32_t thread, uint64_t lanes)
{
    if (!block->views[IN_GLOBAL].lanes_apart)
        return ALL_LANES;
    for (int space = 0; space < SPACE_COUNT; space++)
        if (warp_of(block, thread)->latest[space] < wave_of(block, thread)->in_block[space].wave)
            return (uint32_t)lanes;
    return ALL_LANES;
}

/* CUDA's grid barrier has one word, which the blocks add to and poll. What they release through it
 * is held back until all have come, or a slow one would acquire another's next arrival. */
static bool is_early_at_grid_barrier(const struct block *block, uint64_t address)
{
    struct operation *operation = block->operation;
    return block->table->is_cuda && address == block->grid_state.base &&
           ++operation->grid_arrivals % block_count(&operation->command.kernel) != 0;
}

void signals_release(struct block *block, uint32_t thread, uint64_t lanes, uint64_t address)
{
    struct wave *wave = wave_of(block, thread);
    if (!wave->has_fenced && !wave->knowledge.sequence)
        return;
    uint32_t more_lanes = lanes_spoken_for(block, thread, lanes) & ~wave->released_lanes;
    if (more_lanes)
        wave->released = 0;
    wave->released_lanes |= more_lanes;
    struct slot *slot = slot_of(address);
    uint64_t through = UINT64_C(1) << (hash_address(address) >> (64 - THROUGH_BITS));
    pthread_mutex_lock(&lock);
    uint64_t sequence = ++latest_sequence;
    if (wave->has_fenced && !(wave->released & through))
        keep_release(block, thread, sequence, through);
    wave->released |= through;
    slot->through = (slot->sequence > forgotten_sequence ? slot->through : 0) | through |
                    wave->knowledge.through;
    if (!is_early_at_grid_barrier(block, address))
        slot->sequence = sequence;
    else if (slot->sequence <= forgotten_sequence)
        slot->sequence = forgotten_sequence + 1;
    pthread_mutex_unlock(&lock);
}

static uint32_t barriers_so_far(const struct block *block)
{
    return block->barriers + (block->has_named_barriers ? block->named.openings : 0);
}

/* A value of block.watched has a bit for each wave that knows, below the count of barriers then. */
static uint64_t watchers_of(const struct block *block, uint64_t address)
{
    uint64_t entry = (uintptr_t)map_get(&block->watched, key_of(address / WORD_BYTES));
    return entry && entry >> MOST_WAVES != barriers_so_far(block) ? UINT32_MAX : entry & UINT32_MAX;
}

bool signals_has_watched(const struct block *block, uint32_t thread, uint64_t address)
{
    return watchers_of(block, address) >> (thread >> block->wave_shift) & 1;
}

static void watch(struct block *block, uint32_t thread, uint64_t address)
{
    uint64_t entry = (uint64_t)barriers_so_far(block) << MOST_WAVES | watchers_of(block, address) |
                     UINT64_C(1) << (thread >> block->wave_shift);
    check_need(map_put(&block->watched, key_of(address / WORD_BYTES), (void *)(uintptr_t)entry));
}

void signals_forget_watches(struct block *block)
{
    if (!block->watched.count)
        return;
    map_free(&block->watched);
    block->watched = (struct map){0};
}

uint64_t signals_flag_lanes(struct block *block, uint32_t thread, uint64_t mask,
                            const struct check_lanes *lanes)
{
    struct wave *wave = wave_of(block, thread);
    if (wave->flag_stores &&
        !shadow_holds(&block->shared, lanes->addresses[__builtin_ctzll(mask)])) {
        wave->flag_stores--;
        return mask;
    }
    uint64_t flags = 0;
    FOR_LANES (lane, wave->has_fenced && block->watched.count ? mask : 0)
        if (signals_has_watched(block, thread, lanes->addresses[lane]))
            flags |= lane_bit(lane);
    return flags;
}

/* Before some lanes of a warp acquire. */
static void leave_others_behind(struct wave *wave, uint32_t lanes)
{
    if (~wave->uninformed & ~lanes)
        wave->earlier = wave->knowledge;
    wave->uninformed = ~lanes;
}

GANG_SERVICE(serve_acquire)
{
    machine_keep_order(); /* the flag is read before what its writer has left here */
    flags_acquire(this_block, mask, lanes);
    /* What is drawn after a fence is a ticket, whatever becomes of it. */
    bool watches = site || wave_of(this_block, thread)->has_fenced;
    uint64_t latest = 0;
    FOR_LANES (lane, watches ? mask : 0) {
        if (lanes->addresses[lane] != latest)
            watch(this_block, thread, lanes->addresses[lane]);
        latest = lanes->addresses[lane];
    }
    uint64_t forgotten = forgotten_sequence;
    if (latest_sequence == forgotten)
        return 0;
    FOR_LANES (lane, mask) {
        const struct slot *slot = slot_of(lanes->addresses[lane]);
        uint64_t sequence = slot->sequence;
        if (sequence <= forgotten)
            continue;
        if (this_block->views[IN_GLOBAL].lanes_apart)
            leave_others_behind(wave_of(this_block, thread), (uint32_t)mask);
        learn(&wave_of(this_block, thread)->knowledge, (struct knowledge){sequence, slot->through});
        this_block->signalled = true;
    }
    return 0;
}

static bool has_seen(const struct knowledge *knowledge, const struct release *release)
{
    return release->sequence <= knowledge->sequence && (release->through & knowledge->through);
}

/* The lanes of the stamp's wave whose accesses at its time a release covers. */
static uint32_t covered_lanes(const struct release *release, struct cover cover, enum space space,
                              uint64_t stamp, bool same_wave)
{
    if (stamp < cover.block)
        return ALL_LANES;
    if (!same_wave || stamp >= cover.wave)
        return 0;
    return stamp < release->met[space] ? ALL_LANES : release->lanes;
}

bool signals_order(struct block *block, struct operation *operation, enum space space,
                   uint64_t stamp, uint64_t own)
{
    struct wave *wave = wave_of(block, thread_of(own));
    const struct view *view = &block->views[space];
    const struct check_table *table = operation->table;
    if (!table)
        return false;
    uint64_t wave_mask = wave_mask_for(table->wave_size);
    uint64_t identity = stamp & (-TICK | wave_mask);
    if (identity == wave->ordered[space])
        return true;
    uint64_t number =
        is_of_block(view, stamp) ? block->number : operation_block_at(operation, time_of(stamp));
    bool own_block = operation == block->operation && number == block->number;
    bool is_informed = !wave->uninformed || (lanes_of(own) & ~wave->uninformed);
    uint32_t covered = 0;
    pthread_mutex_lock(&lock);
    const release_list *list = map_get(&operation->releases, key_of(number));
    for (size_t i = list ? list->count : 0; i > 0 && !(covered & lanes_of(stamp)); i--) {
        const struct release *release = &list->items[i - 1];
        if (time_of(release->now[space]) < time_of(stamp))
            break;
        struct cover cover = own_block ? release->in_block[space] : release->in_device;
        bool same_wave = !((stamp ^ release->wave) & wave_mask);
        if (has_seen(is_informed ? &wave->knowledge : &wave->earlier, release))
            covered |= covered_lanes(release, cover, space, stamp, same_wave);
    }
    pthread_mutex_unlock(&lock);
    if (covered == ALL_LANES && !wave->uninformed)
        wave->ordered[space] = identity;
    return covered & lanes_of(stamp);
}

void signals_free(struct operation *operation)
{
    for (struct map_entry *entry = NULL; (entry = map_next(&operation->releases, entry));) {
        array_free((release_list *)entry->value);
        free(entry->value);
    }
    map_free(&operation->releases);
}

void signals_forget(void)
{
    forgotten_sequence = latest_sequence;
}
