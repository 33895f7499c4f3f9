/* Ordering by fences and atomics. A fence covers what precedes it, and a later atomic or volatile
 * write releases that through its address. Reading the address acquires it; the reader needs no
 * fence, as in the idioms that programs inherit from CUDA.
 *
 * Vector clocks over every wave would be too large. Instead each release gets a number in one
 * sequence, and a wave knows the highest that it has acquired and a hash of the addresses that it
 * came through. That may take an access for ordered when it is not, but never the reverse. */
#include "runtime/check/block.h"

enum { SLOT_BITS = 16, THROUGH_BITS = 6 };

struct release {
    uint64_t sequence, through;
    uint64_t wave; /* as in a stamp */
    uint64_t now[SPACE_COUNT];
    struct cover in_block[SPACE_COUNT], in_device;
};
typedef ARRAY(struct release) release_list;

/* Guards all that follows, and each operation's releases. Slots are read without it. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct slot {
    _Atomic uint64_t sequence, through;
} slots[1 << SLOT_BITS];
static _Atomic uint64_t latest_sequence, forgotten_sequence;

static uint64_t hash_address(uint64_t address)
{
    return address / WORD_BYTES * UINT64_C(0x9e3779b97f4a7c15);
}

static struct slot *slot_of(uint64_t address)
{
    return &slots[hash_address(address) >> (64 - SLOT_BITS)];
}

static uint64_t later(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

/* Returns the time that all stamps so far lie before. A block that has used up its times takes
 * all its own accesses for ordered from then on. */
static uint64_t tick(struct view *view)
{
    if (view->stamped && is_of_block(view, view->now + TICK)) {
        view->now += TICK;
        view->stamped = false;
    } else if (view->stamped) {
        view->epoch_span = view->block_span;
    }
    return view->epoch_span == view->block_span ? view->block + view->block_span : view->now;
}

GANG_SERVICE(serve_fence)
{
    (void)mask, (void)lanes;
    struct block *block = this_block;
    struct wave *wave = wave_of(block, thread);
    for (int space = 0; space < SPACE_COUNT; space++) {
        struct view *view = &block->views[space];
        uint64_t now = tick(view);
        wave->in_block[space] = (struct cover){view->block + view->epoch_span, now};
    }
    bool reaches_device = site;
    if (reaches_device)
        wave->in_device = wave->in_block[IN_GLOBAL];
    wave->released = 0;
    wave->has_fenced = block->signalled = true;
    return 0;
}

static void learn(struct knowledge *knowledge, struct knowledge more)
{
    knowledge->sequence = later(knowledge->sequence, more.sequence);
    knowledge->through |= more.through;
}

void signals_pass_barrier(struct block *block)
{
    struct view *global = &block->views[IN_GLOBAL], *shared = &block->views[IN_SHARED];
    global->epoch_span = tick(global) - global->block;
    shared->horizon = tick(shared);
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
        if (wave->in_device.block < fenced) {
            wave->in_device = (struct cover){fenced, fenced};
            wave->has_fenced = true;
            wave->released = 0;
        }
    }
}

static const void *key_of(uint64_t block_number)
{
    return (const void *)(uintptr_t)(block_number + 1);
}

static void keep_release(struct block *block, uint32_t thread, uint64_t sequence, uint64_t through)
{
    const struct wave *wave = wave_of(block, thread);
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
                              wave->in_device};
    check_need(array_push(list, release));
}

void signals_release(struct block *block, uint32_t thread, uint64_t address)
{
    struct wave *wave = wave_of(block, thread);
    if (!wave->has_fenced && !wave->knowledge.sequence)
        return;
    struct slot *slot = slot_of(address);
    uint64_t through = UINT64_C(1) << (hash_address(address) >> (64 - THROUGH_BITS));
    pthread_mutex_lock(&lock);
    uint64_t sequence = ++latest_sequence;
    if (wave->has_fenced && !(wave->released & through))
        keep_release(block, thread, sequence, through);
    wave->released |= through;
    slot->through = (slot->sequence > forgotten_sequence ? slot->through : 0) | through |
                    wave->knowledge.through;
    slot->sequence = sequence;
    pthread_mutex_unlock(&lock);
}

GANG_SERVICE(serve_acquire)
{
    (void)site;
    uint64_t forgotten = forgotten_sequence;
    if (latest_sequence == forgotten)
        return 0;
    FOR_LANES (lane, mask) {
        const struct slot *slot = slot_of(lanes->addresses[lane]);
        uint64_t sequence = slot->sequence;
        if (sequence > forgotten) {
            learn(&wave_of(this_block, thread)->knowledge,
                  (struct knowledge){sequence, slot->through});
            this_block->signalled = true;
        }
    }
    return 0;
}

static bool has_seen(const struct knowledge *knowledge, const struct release *release)
{
    return release->sequence <= knowledge->sequence && (release->through & knowledge->through);
}

bool signals_order(struct block *block, struct wave *wave, struct operation *operation,
                   enum space space, uint64_t stamp)
{
    const struct view *view = &block->views[space];
    const struct check_table *table = operation->table;
    if (!table)
        return false;
    uint64_t wave_mask = wave_mask_for(table->wave_size);
    uint64_t identity = stamp & (-TICK | wave_mask);
    if (identity == wave->ordered[space])
        return true;
    bool own_block = is_of_block(view, stamp);
    uint64_t number = own_block ? block->number : operation_block_at(operation, time_of(stamp));
    bool ordered = false;
    pthread_mutex_lock(&lock);
    const release_list *list = map_get(&operation->releases, key_of(number));
    for (size_t i = list ? list->count : 0; i > 0 && !ordered; i--) {
        const struct release *release = &list->items[i - 1];
        if (time_of(release->now[space]) < time_of(stamp))
            break;
        struct cover cover = own_block ? release->in_block[space] : release->in_device;
        bool same_wave = !((stamp ^ release->wave) & wave_mask);
        ordered =
            has_seen(&wave->knowledge, release) && stamp < (same_wave ? cover.wave : cover.block);
    }
    pthread_mutex_unlock(&lock);
    if (ordered)
        wave->ordered[space] = identity;
    return ordered;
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
