/* Finds races by happens-before, with three stamps for each word: the latest write, and two other
 * accesses. Two readers are enough where work forks and joins in a tree, as launches, blocks and
 * waves do, if they are the two that lie furthest apart (Mellor-Crummey, On-the-fly detection of
 * data races for programs with nested fork-join parallelism, 1991).
 *
 * Whole words whose history is plain are done 16 at a time, in loops that the compiler vectorises.
 * Anything else goes word by word. */
#include "runtime/check/block.h"

#include "base/machine/machine.h"
#include "runtime/check/describe.h"

#include <sched.h>
#include <string.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))

enum { WRITE_CELL, FIRST_CELL, SECOND_CELL };
enum { STAMP_SHAPE = STAMP_KIND | STAMP_BYTES };

static inline uint64_t kind_of(uint64_t stamp)
{
    return (stamp & STAMP_KIND) >> KIND_SHIFT;
}

/* These are written without branches, for the vector loops. */
ALWAYS_INLINE bool plainly_precedes(const struct view *view, enum space space, uint64_t stamp,
                                    uint64_t own)
{
    bool old = stamp < view->horizon, same_wave = ((stamp ^ own) & view->wave_mask) == 0;
    if (space == IN_SHARED)
        return old | same_wave;
    uint64_t in_block = stamp - view->block;
    return old | (in_block < view->epoch_span) | ((in_block < view->block_span) & same_wave) |
           (stamp - view->known < view->known_span);
}

/* Whether an access takes the second cell from another that it is not ordered with. */
ALWAYS_INLINE bool lies_further(const struct view *view, uint64_t first, uint64_t second)
{
    return ((first ^ second) < view->block_span) & (first - view->block >= view->block_span);
}

/* ---- Word by word ---- */

struct history {
    uint64_t stamps[CELLS];
    bool ordered[CELLS];
};

/* Returns NULL if the stamp's operation precedes this one. */
static struct operation *unordered_operation(struct block *block, uint64_t stamp)
{
    struct view *view = &block->views[IN_GLOBAL];
    if (stamp - view->launch < view->launch_span)
        return block->operation;
    if (stamp - block->unordered.start < block->unordered.span)
        return block->unordered.operation;
    pthread_mutex_lock(&order_lock);
    struct operation *other = operation_at_time(stamp >> TIME_SHIFT);
    if (other) {
        uint64_t start = other->first_time << TIME_SHIFT;
        uint64_t span = (other->end_time << TIME_SHIFT) - start;
        if (operation_precedes(other, block->operation)) {
            view->known = start;
            view->known_span = span;
            other = NULL;
        } else {
            block->unordered = (struct other_operation){start, span, other};
        }
    }
    pthread_mutex_unlock(&order_lock);
    return other;
}

static bool precedes(struct block *block, enum space space, uint64_t stamp, uint64_t own)
{
    if (plainly_precedes(&block->views[space], space, stamp, own))
        return true;
    struct operation *other =
        space == IN_SHARED ? block->operation : unordered_operation(block, stamp);
    struct wave *wave = wave_of(block, own >> THREAD_SHIFT & (STAMP_THREADS - 1));
    return !other || (wave->knowledge.sequence && signals_order(block, wave, other, space, stamp));
}

static bool is_atomic(unsigned kind)
{
    return kind >= ACTION_ATOMIC_READ && kind <= ACTION_ATOMIC_WRITE;
}

static bool is_store(unsigned kind)
{
    return kind >= ACTION_VOLATILE_WRITE;
}

static bool is_polled(const struct view *view, const struct history *history)
{
    for (int cell = 0; cell < CELLS; cell++)
        if (history->stamps[cell] >= view->horizon && is_atomic(kind_of(history->stamps[cell])))
            return true;
    return false;
}

static uint32_t wave_bit(const struct block *block, uint64_t stamp)
{
    return 1U << ((stamp >> THREAD_SHIFT & (STAMP_THREADS - 1)) >> block->wave_shift);
}

static bool conflicts(const struct block *block, enum space space, const struct history *history,
                      int cell, uint64_t own)
{
    const struct view *view = &block->views[space];
    uint64_t earlier = history->stamps[cell];
    unsigned a = kind_of(earlier), b = kind_of(own);
    if (!(earlier & own & STAMP_BYTES) || (a <= ACTION_ATOMIC_READ && b <= ACTION_ATOMIC_READ))
        return false;
    /* The reader may be one of the writers, which is known only within a block. */
    if (a == KIND_SAME_WRITE && b <= ACTION_ATOMIC_READ)
        return b == ACTION_READ && earlier - view->block < view->block_span &&
               !(block->agreeing_waves & wave_bit(block, own));
    /* Older code signals with volatile stores. */
    if (a == ACTION_VOLATILE_WRITE && b == ACTION_VOLATILE_WRITE)
        return space == IN_SHARED && !is_polled(view, history);
    return !((is_atomic(a) || a == ACTION_VOLATILE_WRITE) &&
             (is_atomic(b) || b == ACTION_VOLATILE_WRITE));
}

/* Whether a store only puts back what another, not ordered with it, has put there. */
static bool repeats_store(const struct view *view, const struct history *history, uint64_t own,
                          uint64_t address, const struct run *run)
{
    bool repeated = false;
    for (int cell = 0; cell < CELLS; cell++) {
        uint64_t stamp = history->stamps[cell];
        repeated |=
            stamp >= view->horizon && is_store(kind_of(stamp)) && (stamp & own & STAMP_BYTES) &&
            (!history->ordered[cell] ||
             (kind_of(stamp) == KIND_SAME_WRITE && stamp - view->block >= view->epoch_span));
    }
    size_t size = (size_t)__builtin_popcountll(own & STAMP_BYTES);
    return repeated && run->bytes &&
           !memcmp((void *)(uintptr_t)address, run->bytes + (address - run->address), size);
}

/* How little is lost if `own` takes the place of a stamp. 0: it should not. */
static unsigned dispensability(const struct view *view, const struct history *history, int cell,
                               uint64_t own)
{
    uint64_t stamp = history->stamps[cell], first = history->stamps[FIRST_CELL];
    bool covered = !(stamp & ~own & STAMP_BYTES), alike = kind_of(stamp) == kind_of(own);
    if (history->ordered[cell] && covered && (alike || is_store(kind_of(own))))
        return 6;
    if (stamp < view->horizon)
        return 5;
    if (history->ordered[cell])
        return is_store(kind_of(stamp)) ? 1 : 4;
    if (is_store(kind_of(own)))
        return is_store(kind_of(stamp)) && covered ? 6 : 2;
    if (cell != SECOND_CELL || is_store(kind_of(stamp)) ||
        stamp - view->launch >= view->launch_span)
        return cell == SECOND_CELL && first - view->launch >= view->launch_span ? 2 : 0;
    bool adds_kind = kind_of(own) != kind_of(first) && kind_of(stamp) == kind_of(first);
    bool adds_bytes = own & ~(first | stamp) & STAMP_BYTES;
    return adds_kind || adds_bytes || lies_further(view, first, stamp) ? 3 : 0;
}

static void remember(const struct view *view, const struct shadow *shadow, size_t word,
                     const struct history *history, uint64_t own)
{
    int chosen = -1;
    unsigned best = 0;
    bool stores = is_store(kind_of(own));
    if (stores && (own & STAMP_BYTES) == STAMP_BYTES) {
        shadow->cells[WRITE_CELL][word] = own;
        return;
    }
    for (int cell = stores ? WRITE_CELL : FIRST_CELL; cell < CELLS; cell++) {
        uint64_t differences = history->stamps[cell] ^ own;
        if (differences < TICK && !(differences & (view->wave_mask | STAMP_KIND)) &&
            (history->stamps[cell] & ~own & STAMP_BYTES)) {
            shadow->cells[cell][word] |= own & STAMP_BYTES; /* more bytes for the same wave */
            return;
        }
        unsigned score = dispensability(view, history, cell, own);
        if (score > best)
            best = score, chosen = cell;
    }
    if (chosen >= 0)
        shadow->cells[chosen][word] = own;
}

static uint64_t thread_bits(const struct run *run, uint64_t address)
{
    return (run->thread + ((address - run->address) >> run->element_shift)) << THREAD_SHIFT;
}

/* A race that is described once no lock is held. */
struct verdict {
    uint64_t stamps[CELLS], own, address;
};

/* `address` is that of the run's first byte in the word. */
static void check_word(struct block *block, const struct shadow *shadow, const struct run *run,
                       uint64_t model, uint64_t address, struct verdict *verdict)
{
    enum space space = space_of(shadow);
    const struct view *view = &block->views[space];
    uint64_t skipped = address % WORD_BYTES, left = run->address + run->size - address;
    uint64_t count = left < WORD_BYTES - skipped ? left : WORD_BYTES - skipped;
    uint64_t own = (model & ~(uint64_t)STAMP_BYTES) | thread_bits(run, address) |
                   ((1U << count) - 1) << skipped;
    size_t word = (address - shadow->base) / WORD_BYTES;
    struct history history;
    for (int cell = 0; cell < CELLS; cell++) {
        history.stamps[cell] = shadow->cells[cell][word];
        history.ordered[cell] = precedes(block, space, history.stamps[cell], own);
    }
    if (is_store(run->action) && repeats_store(view, &history, own, address, run)) {
        block->agreeing_waves |= wave_bit(block, own);
        if (history.stamps[WRITE_CELL] - view->block < view->block_span)
            block->agreeing_waves |= wave_bit(block, history.stamps[WRITE_CELL]);
        if (run->action == ACTION_WRITE)
            own = (own & ~(uint64_t)STAMP_KIND) | KIND_SAME_WRITE << KIND_SHIFT;
    } else if (!verdict->own || verdict->address == address) {
        for (int cell = 0; cell < CELLS; cell++) {
            if (history.ordered[cell] || !conflicts(block, space, &history, cell, own))
                continue;
            verdict->stamps[cell] = history.stamps[cell];
            verdict->own = own;
            verdict->address = address;
        }
    }
    remember(view, shadow, word, &history, own);
}

/* ---- Many words at once ---- */

/* What stays the same along a run. */
struct pass {
    struct block *block;
    const struct shadow *shadow;
    const struct run *run;
    uint64_t model; /* the stamp of a whole word, but for its thread */
    /* Without it, an access of this launch that is not plainly ordered is known to be concurrent.
     */
    bool has_acquired;
};

/* Words `low` up to `high` of those that the cells point to. */
struct group {
    uint64_t *restrict write, *restrict first, *restrict second;
    uint64_t low, high;
    uint64_t own;   /* the stamp of the run's first thread */
    uint64_t start; /* word 0's distance into the run */
    uint64_t shift;
};

enum outcome { SETTLED, FIRST_CHANGES = 1, SECOND_CHANGES = 2, DOUBTFUL = 4 };

ALWAYS_INLINE uint64_t own_stamp(const struct group *group, uint64_t i)
{
    return group->own + ((group->start + i * WORD_BYTES) >> group->shift << THREAD_SHIFT);
}

ALWAYS_INLINE enum outcome store_group(const struct view *view, enum space space,
                                       struct group group, uint64_t count)
{
    uint64_t doubtful = 0, writes[GROUP_WORDS];
    for (uint64_t i = 0; i < count; i++) {
        uint64_t write = group.write[i], own = own_stamp(&group, i);
        bool inside = i - group.low < group.high - group.low;
        bool shared_value = (write >= view->horizon) & (kind_of(write) == KIND_SAME_WRITE);
        bool plain = plainly_precedes(view, space, write, own) & !shared_value &
                     plainly_precedes(view, space, group.first[i], own) &
                     plainly_precedes(view, space, group.second[i], own);
        doubtful |= inside & !plain ? DOUBTFUL : 0;
        writes[i] = inside ? own : write;
    }
    if (!doubtful)
        memcpy(group.write, writes, count * sizeof *writes);
    return doubtful;
}

/* Whether a read or an atomic can leave a stamp beside its own, or replace it, without a thought.
 */
ALWAYS_INLINE bool is_companion(const struct view *view, enum space space, uint64_t stamp,
                                uint64_t own, bool precedes, uint64_t concurrent_span)
{
    bool concurrent =
        space == IN_SHARED ? stamp < concurrent_span : stamp - view->launch < concurrent_span;
    return (stamp < view->horizon) |
           ((((stamp ^ own) & STAMP_SHAPE) == 0) & (precedes | concurrent));
}

ALWAYS_INLINE enum outcome share_group(const struct view *view, enum space space,
                                       struct group group, uint64_t count, uint64_t concurrent_span)
{
    uint64_t outcome = SETTLED, firsts[GROUP_WORDS], seconds[GROUP_WORDS];
    for (uint64_t i = 0; i < count; i++) {
        uint64_t first = group.first[i], second = group.second[i], own = own_stamp(&group, i);
        bool inside = i - group.low < group.high - group.low;
        bool free_first = plainly_precedes(view, space, first, group.own);
        bool free_second = plainly_precedes(view, space, second, group.own);
        bool plain = plainly_precedes(view, space, group.write[i], group.own) &
                     is_companion(view, space, first, group.own, free_first, concurrent_span) &
                     is_companion(view, space, second, group.own, free_second, concurrent_span);
        bool further = (space == IN_GLOBAL) & lies_further(view, first, second);
        bool to_first = inside & free_first,
             to_second = inside & !free_first & (free_second | further);
        firsts[i] = to_first ? own : first;
        seconds[i] = to_second ? own : second;
        uint64_t change = to_first ? FIRST_CHANGES : to_second ? SECOND_CHANGES : SETTLED;
        outcome |= inside & !plain ? DOUBTFUL : change;
    }
    if (outcome & DOUBTFUL)
        return DOUBTFUL;
    /* A second cell that stays empty takes no memory. */
    if (space == IN_SHARED || (outcome & FIRST_CHANGES))
        memcpy(group.first, firsts, count * sizeof *firsts);
    if (space == IN_SHARED || (outcome & SECOND_CHANGES))
        memcpy(group.second, seconds, count * sizeof *seconds);
    return outcome;
}

/* The usual case, and the cheapest: no other wave has been here since the horizon. */
ALWAYS_INLINE bool claim_group(const struct view *view, enum space space, struct group group,
                               uint64_t count, bool stores)
{
    uint64_t who = view->wave_mask | (space == IN_GLOBAL ? -view->block_span : 0), others = 0;
    uint64_t write_mask = who | (stores ? STAMP_KIND : 0),
             first_mask = who | (stores ? 0 : STAMP_SHAPE);
    for (uint64_t i = 0; i < count; i++) {
        uint64_t horizon = i - group.low < group.high - group.low ? view->horizon : UINT64_MAX;
        uint64_t write = group.write[i], first = group.first[i], second = group.second[i];
        others |= (write < horizon ? 0 : (write ^ group.own) & write_mask) |
                  (first < horizon ? 0 : (first ^ group.own) & first_mask) |
                  (second < horizon ? 0 : second);
    }
    if (others)
        return false;
    uint64_t *cells = stores ? group.write : group.first;
    for (uint64_t i = 0; i < count; i++) {
        uint64_t inside = i - group.low < group.high - group.low ? UINT64_MAX : 0;
        cells[i] ^= (cells[i] ^ own_stamp(&group, i)) & inside;
    }
    return true;
}

/* Whether nobody has written since the horizon, and two readers are known already that lie as far
 * apart as any in this launch can. What many read soon gets there, and then needs no lock. */
ALWAYS_INLINE bool is_settled(const struct view *view, enum space space, struct group group,
                              uint64_t count)
{
    uint64_t unsettled = 0;
    for (uint64_t i = 0; i < count; i++) {
        uint64_t first = group.first[i], second = group.second[i];
        uint64_t earlier = first < second ? first : second, later = first < second ? second : first;
        uint64_t doubts = ((first ^ group.own) | (second ^ group.own)) & STAMP_SHAPE;
        doubts = group.write[i] < view->horizon ? doubts : 1;
        doubts = earlier >= (space == IN_GLOBAL ? view->launch : view->horizon) ? doubts : 1;
        if (space == IN_GLOBAL) {
            doubts = later < view->launch + view->launch_span ? doubts : 1;
            doubts = (first ^ second) >= view->block_span ? doubts : 1;
        }
        unsettled |= i - group.low < group.high - group.low ? doubts : 0;
    }
    return !unsettled;
}

/* The words from `low` up to `high`, among those from `start` on. */
ALWAYS_INLINE struct group group_at(const struct pass *pass, size_t start, size_t low, size_t high)
{
    const struct shadow *shadow = pass->shadow;
    const struct run *run = pass->run;
    return (struct group){shadow->cells[WRITE_CELL] + start,
                          shadow->cells[FIRST_CELL] + start,
                          shadow->cells[SECOND_CELL] + start,
                          low - start,
                          high - start,
                          pass->model | (uint64_t)run->thread << THREAD_SHIFT,
                          shadow->base + start * WORD_BYTES - run->address,
                          run->element_shift};
}

ALWAYS_INLINE bool needs_nothing(const struct pass *pass, enum space space, struct group group,
                                 size_t count)
{
    const struct view *view = &pass->block->views[space];
    return group.second[group.low] >= view->horizon && !is_store(pass->run->action) &&
           !pass->block->signalled && is_settled(view, space, group, count);
}

/* Returns false, and changes nothing, if the words need a closer look. */
ALWAYS_INLINE bool try_group(const struct pass *pass, enum space space, struct group group,
                             size_t count)
{
    const struct view *view = &pass->block->views[space];
    bool stores = is_store(pass->run->action);
    if (group.second[group.low] < view->horizon && claim_group(view, space, group, count, stores))
        return true;
    uint64_t concurrent_span = pass->has_acquired ? 0 : view->launch_span;
    return (stores ? store_group(view, space, group, count)
                   : share_group(view, space, group, count, concurrent_span)) != DOUBTFUL;
}

static void take_lock(atomic_bool *lock)
{
    enum { SPINS = 200 };
    while (atomic_exchange_explicit(lock, true, memory_order_acquire))
        for (int spins = 0; atomic_load_explicit(lock, memory_order_relaxed); spins++)
            if (spins > SPINS)
                sched_yield();
}

static void release_lock(atomic_bool *lock)
{
    atomic_store_explicit(lock, false, memory_order_release);
}

/* The next store here compares its value with memory, maybe before the kernel's own has landed. */
static void store_early(const struct run *run, uint64_t address, uint64_t end)
{
    if (run->action == ACTION_WRITE && run->bytes)
        memcpy((void *)(uintptr_t)address, run->bytes + (address - run->address), end - address);
}

/* The bytes from `address` up to `end`. Releases `lock`, if there is one. */
static __attribute__((noinline)) void check_words(struct pass pass, uint64_t address, uint64_t end,
                                                  atomic_bool *lock)
{
    struct block *block = pass.block;
    struct verdict verdict = {0};
    for (uint64_t next = address; next < end; next += WORD_BYTES - next % WORD_BYTES)
        check_word(block, pass.shadow, pass.run, pass.model, next, &verdict);
    if (lock && !verdict.own)
        store_early(pass.run, address, end);
    if (lock)
        release_lock(lock);
    for (int cell = 0; cell < CELLS && verdict.own; cell++) {
        uint64_t stamp = verdict.stamps[cell];
        const struct operation *other =
            stamp && lock ? unordered_operation(block, stamp) : block->operation;
        if (stamp && other)
            describe_race(block, verdict.address, verdict.own, other, stamp);
    }
}

/* Words of one aligned group, which other threads may be at too. */
ALWAYS_INLINE void check_global_words(const struct pass *pass, size_t low, size_t high,
                                      size_t count)
{
    const struct shadow *shadow = pass->shadow;
    struct group group = group_at(pass, low - low % count, low, high);
    if (needs_nothing(pass, IN_GLOBAL, group, count))
        return;
    atomic_bool *lock = &shadow->locks[low / LOCKED_WORDS];
    uint64_t address = shadow->base + low * WORD_BYTES, end = shadow->base + high * WORD_BYTES;
    take_lock(lock);
    if (unlikely(!try_group(pass, IN_GLOBAL, group, count))) {
        check_words(*pass, address, end, lock);
        return;
    }
    store_early(pass->run, address, end);
    release_lock(lock);
}

ALWAYS_INLINE void check_shared_words(const struct pass *pass, size_t low, size_t high,
                                      size_t count)
{
    uint64_t base = pass->shadow->base;
    struct group group = group_at(pass, low, low, high);
    if (!needs_nothing(pass, IN_SHARED, group, count) && !try_group(pass, IN_SHARED, group, count))
        check_words(*pass, base + low * WORD_BYTES, base + high * WORD_BYTES, NULL);
}

FOR_EACH_VECTOR_WIDTH static void check_global_groups(const struct pass *pass, size_t word,
                                                      size_t end)
{
    for (size_t stop; word < end; word = stop) {
        stop = word - word % GROUP_WORDS + GROUP_WORDS;
        if (word % GROUP_WORDS == 0 && stop <= end) /* so that the masks are constants */
            check_global_words(pass, word / GROUP_WORDS * GROUP_WORDS,
                               word / GROUP_WORDS * GROUP_WORDS + GROUP_WORDS, GROUP_WORDS);
        else
            check_global_words(pass, word, stop < end ? stop : end, GROUP_WORDS);
    }
}

FOR_EACH_VECTOR_WIDTH static void check_shared_groups(const struct pass *pass, size_t word,
                                                      size_t end)
{
    for (; word + GROUP_WORDS <= end; word += GROUP_WORDS)
        check_shared_words(pass, word, word + GROUP_WORDS, GROUP_WORDS);
    if (word < end)
        check_shared_words(pass, word, end, GROUP_WORDS);
}

/* Bytes of one word. */
static void check_part(const struct pass *pass, uint64_t address, uint64_t end)
{
    const struct shadow *shadow = pass->shadow;
    atomic_bool *lock =
        shadow->locks ? &shadow->locks[(address - shadow->base) / WORD_BYTES / LOCKED_WORDS] : NULL;
    if (lock)
        take_lock(lock);
    check_words(*pass, address, end, lock);
}

bool race_is_settled(const struct block *block, const struct shadow *shadow, uint64_t address)
{
    size_t word = (address - shadow->base) / WORD_BYTES;
    struct group group = {shadow->cells[WRITE_CELL] + word, shadow->cells[FIRST_CELL] + word,
                          shadow->cells[SECOND_CELL] + word, .high = 1,
                          .own = ACTION_READ << KIND_SHIFT | STAMP_BYTES};
    return space_of(shadow) == IN_SHARED
               ? is_settled(&block->views[IN_SHARED], IN_SHARED, group, 1)
               : is_settled(&block->views[IN_GLOBAL], IN_GLOBAL, group, 1);
}

void race_check(struct block *block, const struct shadow *shadow, const struct run *run)
{
    enum space space = space_of(shadow);
    struct view *view = &block->views[space];
    if (unlikely(!view->launch_span))
        return;
    view->stamped = true;
    uint64_t site = run->site < STAMP_SITES ? run->site : 0;
    struct pass pass = {
        block, shadow, run,
        .model = view->now | site << SITE_SHIFT | (run->element_shift < 2 ? STAMP_PACKED : 0) |
                 run->action << KIND_SHIFT | STAMP_BYTES,
        .has_acquired = block->signalled && wave_of(block, run->thread)->knowledge.sequence};

    uint64_t start = run->address - shadow->base, end = start + run->size;
    size_t low = (start + WORD_BYTES - 1) / WORD_BYTES, high = end / WORD_BYTES;
    if (unlikely(start % WORD_BYTES))
        check_part(&pass, run->address, shadow->base + (high < low ? end : low * WORD_BYTES));
    if (high == low + 1 && space == IN_SHARED)
        check_shared_words(&pass, low, high, 1);
    else if (high == low + 1)
        check_global_words(&pass, low, high, 1);
    else if (space == IN_SHARED)
        check_shared_groups(&pass, low, high);
    else
        check_global_groups(&pass, low, high);
    if (unlikely(end % WORD_BYTES) && high >= low)
        check_part(&pass, shadow->base + high * WORD_BYTES, shadow->base + end);
}
