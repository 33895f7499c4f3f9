/* Finds races by happens-before, with three stamps for each word: the latest write, and two other
 * accesses. Two readers are enough where work forks and joins in a tree, as launches, blocks and
 * waves do, if they are the two that lie furthest apart (Mellor-Crummey, On-the-fly detection of
 * data races for programs with nested fork-join parallelism, 1991).
 *
 * Whole words whose history is plain are done 16 at a time, in loops that the compiler vectorises.
 * Anything else goes word by word. */
#include "runtime/check/block.h"

#include "runtime/check/describe.h"

#include <sched.h>
#include <string.h>

/* The loader chooses a clone before ThreadSanitizer is ready for it. */
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__)
#define FOR_EACH_CPU __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define FOR_EACH_CPU
#endif
#define ALWAYS_INLINE static inline __attribute__((always_inline))

enum { WRITE_CELL, FIRST_CELL, SECOND_CELL };
enum { STAMP_SHAPE = STAMP_KIND | STAMP_BYTES };

static unsigned kind_of(uint64_t stamp)
{
    return (stamp & STAMP_KIND) >> KIND_SHIFT;
}

/* Truth is 1 or 0 in a uint64_t, which keeps the vector loops in one element size. */
ALWAYS_INLINE uint64_t plainly_precedes(const struct view *view, uint64_t stamp, uint64_t own)
{
    uint64_t in_block = stamp - view->block;
    return (uint64_t)(stamp < view->horizon) | (in_block < view->epoch_span) |
           ((in_block < view->block_span) & !((stamp ^ own) & view->wave_mask)) |
           (stamp - view->known < view->known_span);
}

/* Whether an access takes the second cell from another that it is not ordered with. */
ALWAYS_INLINE uint64_t lies_further(const struct view *view, uint64_t first, uint64_t second)
{
    return (uint64_t)((first ^ second) < view->block_span) &
           (first - view->block >= view->block_span);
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
    if (plainly_precedes(&block->views[space], stamp, own))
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

static bool conflicts(const struct view *view, enum space space, uint64_t earlier, uint64_t own)
{
    unsigned a = kind_of(earlier), b = kind_of(own);
    if (!(earlier & own & STAMP_BYTES) || (a <= ACTION_ATOMIC_READ && b <= ACTION_ATOMIC_READ))
        return false;
    /* The reader may be one of the writers. Within a block it would be the latest of them. */
    if (a == KIND_SAME_WRITE && b <= ACTION_ATOMIC_READ)
        return b == ACTION_READ && earlier - view->block < view->block_span;
    /* Older code signals with volatile stores. */
    if (a == ACTION_VOLATILE_WRITE && b == ACTION_VOLATILE_WRITE)
        return space == IN_SHARED;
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
        if (run->action == ACTION_WRITE)
            own = (own & ~(uint64_t)STAMP_KIND) | KIND_SAME_WRITE << KIND_SHIFT;
    } else if (!verdict->own || verdict->address == address) {
        for (int cell = 0; cell < CELLS; cell++) {
            if (history.ordered[cell] || !conflicts(view, space, history.stamps[cell], own))
                continue;
            verdict->stamps[cell] = history.stamps[cell];
            verdict->own = own;
            verdict->address = address;
        }
    }
    remember(view, shadow, word, &history, own);
}

/* ---- Many words at once ---- */

/* Words `low` up to `high` of the `count` that the cells point to. */
struct group {
    uint64_t *restrict write, *restrict first, *restrict second;
    uint64_t low, high;
    uint64_t model, start; /* the stamp but for its thread; word 0's distance into the run */
    uint64_t thread, shift;
};

enum outcome { SETTLED, CHANGED = 1, DOUBTFUL = 2 };

ALWAYS_INLINE uint64_t own_stamp(const struct group *group, uint64_t i)
{
    return group->model | (group->thread + ((group->start + i * WORD_BYTES) >> group->shift))
                              << THREAD_SHIFT;
}

ALWAYS_INLINE enum outcome store_group(const struct view *view, struct group group, uint64_t count)
{
    uint64_t doubtful = 0, model = group.model | group.thread << THREAD_SHIFT;
    for (uint64_t i = 0; i < count; i++) {
        uint64_t write = group.write[i];
        uint64_t plain =
            plainly_precedes(view, write, model) &
            ((write < view->horizon) | ((write & STAMP_KIND) != KIND_SAME_WRITE << KIND_SHIFT)) &
            plainly_precedes(view, group.first[i], model) &
            plainly_precedes(view, group.second[i], model);
        doubtful |= (plain ^ 1) & (i - group.low < group.high - group.low);
    }
    if (doubtful)
        return DOUBTFUL;
    for (uint64_t i = 0; i < count; i++) {
        uint64_t taken = -(uint64_t)(i - group.low < group.high - group.low);
        group.write[i] = (own_stamp(&group, i) & taken) | (group.write[i] & ~taken);
    }
    return CHANGED;
}

/* Reads and atomics. Where a cell is not plainly ordered it must be `concurrent`: within
 * `concurrent_span` of the launch's start. */
ALWAYS_INLINE enum outcome share_group(const struct view *view, struct group group, uint64_t count,
                                       uint64_t concurrent_span, bool may_change)
{
    uint64_t model = group.model | group.thread << THREAD_SHIFT, outcome = SETTLED;
    uint64_t firsts[GROUP_WORDS], seconds[GROUP_WORDS];
    for (uint64_t i = 0; i < count; i++) {
        uint64_t first = group.first[i], second = group.second[i], own = own_stamp(&group, i);
        uint64_t inside = i - group.low < group.high - group.low;
        uint64_t free_first = plainly_precedes(view, first, model);
        uint64_t free_second = plainly_precedes(view, second, model);
        uint64_t plain =
            plainly_precedes(view, group.write[i], model) &
            ((first < view->horizon) | ((((first ^ model) & STAMP_SHAPE) == 0) &
                                        (free_first | (first - view->launch < concurrent_span)))) &
            ((second < view->horizon) |
             ((((second ^ model) & STAMP_SHAPE) == 0) &
              (free_second | (second - view->launch < concurrent_span))));
        uint64_t to_first = inside & free_first;
        uint64_t to_second =
            inside & (free_first ^ 1) & (free_second | lies_further(view, first, second));
        firsts[i] = (own & -to_first) | (first & (to_first - 1));
        seconds[i] = (own & -to_second) | (second & (to_second - 1));
        outcome |= (inside & (plain ^ 1)) << 1 | to_first | to_second << 2;
    }
    if (outcome & DOUBTFUL)
        return DOUBTFUL;
    /* A second cell that stays empty takes no memory. */
    if (may_change && (outcome & 1))
        memcpy(group.first, firsts, count * sizeof *firsts);
    if (may_change && (outcome & 4))
        memcpy(group.second, seconds, count * sizeof *seconds);
    return outcome ? CHANGED : SETTLED;
}

ALWAYS_INLINE struct group group_at(const struct shadow *shadow, const struct run *run,
                                    uint64_t model, size_t word, size_t low, size_t high)
{
    return (struct group){shadow->cells[WRITE_CELL] + word,
                          shadow->cells[FIRST_CELL] + word,
                          shadow->cells[SECOND_CELL] + word,
                          low,
                          high,
                          model,
                          shadow->base + word * WORD_BYTES - run->address,
                          run->thread,
                          run->element_shift};
}

struct pass {
    const struct view *view;
    uint64_t model, concurrent_span;
    bool stores;
};

/* Whole words from `word` up to `end`, which lie in one group. */
ALWAYS_INLINE enum outcome try_words(const struct pass *pass, const struct shadow *shadow,
                                     const struct run *run, size_t word, size_t end,
                                     bool may_change)
{
    if (end - word == 1) {
        struct group one = group_at(shadow, run, pass->model, word, 0, 1);
        return pass->stores ? store_group(pass->view, one, 1)
                            : share_group(pass->view, one, 1, pass->concurrent_span, may_change);
    }
    size_t start = word - word % GROUP_WORDS;
    struct group group = group_at(shadow, run, pass->model, start, word - start, end - start);
    const struct view view = *pass->view;
    return pass->stores ? store_group(&view, group, GROUP_WORDS)
                        : share_group(&view, group, GROUP_WORDS, pass->concurrent_span, may_change);
}

static void take_lock(atomic_bool *lock)
{
    enum { SPINS = 200 };
    while (atomic_exchange_explicit(lock, true, memory_order_acquire))
        for (int spins = 0; atomic_load_explicit(lock, memory_order_relaxed); spins++)
            if (spins > SPINS)
                sched_yield();
}

static __attribute__((noinline)) void describe_verdict(struct block *block, enum space space,
                                                       struct verdict *verdict)
{
    for (int cell = 0; cell < CELLS; cell++) {
        uint64_t stamp = verdict->stamps[cell];
        const struct operation *other = !stamp               ? NULL
                                        : space == IN_SHARED ? block->operation
                                                             : unordered_operation(block, stamp);
        if (other)
            describe_race(block, verdict->address, verdict->own, other, stamp);
    }
    *verdict = (struct verdict){0};
}

/* The bytes from `address` up to `end`, which lie under one lock. */
ALWAYS_INLINE void check_stretch(struct block *block, const struct pass *pass,
                                 const struct shadow *shadow, const struct run *run,
                                 uint64_t address, uint64_t end)
{
    atomic_bool *lock =
        shadow->locks ? &shadow->locks[(address - shadow->base) / WORD_BYTES / LOCKED_WORDS] : NULL;
    struct verdict verdict = {0};
    bool locked = false;
    for (uint64_t next = address; next < end;) {
        size_t word = (next - shadow->base) / WORD_BYTES, last = (end - shadow->base) / WORD_BYTES;
        size_t group_end = word - word % GROUP_WORDS + GROUP_WORDS;
        last = last < group_end ? last : group_end;
        bool whole = next % WORD_BYTES == 0 && last > word;
        uint64_t stop = shadow->base + (whole ? last : word + 1) * WORD_BYTES;
        /* What many blocks read soon stops changing, and then needs no lock. */
        bool unlocked = lock && !locked;
        bool looks_first = unlocked && whole && !pass->stores &&
                           shadow->cells[SECOND_CELL][word] >= pass->view->horizon;
        if (unlocked && !looks_first)
            take_lock(lock), locked = true;
        enum outcome outcome =
            whole ? try_words(pass, shadow, run, word, last, !looks_first) : DOUBTFUL;
        if (looks_first && outcome != SETTLED) {
            take_lock(lock), locked = true;
            continue;
        }
        for (; outcome == DOUBTFUL && next < stop; next += WORD_BYTES - next % WORD_BYTES)
            check_word(block, shadow, run, pass->model, next, &verdict);
        next = stop;
    }
    /* The next store here compares its value with memory, maybe before the kernel's own lands. */
    if (lock && run->action == ACTION_WRITE && run->bytes && !verdict.own)
        memcpy((void *)(uintptr_t)address, run->bytes + (address - run->address), end - address);
    if (locked)
        atomic_store_explicit(lock, false, memory_order_release);
    if (unlikely(verdict.own))
        describe_verdict(block, space_of(shadow), &verdict);
}

FOR_EACH_CPU static void check_run(struct block *block, const struct pass *pass,
                                   const struct shadow *shadow, const struct run *run)
{
    const uint64_t locked_bytes = (uint64_t)LOCKED_WORDS * WORD_BYTES;
    for (uint64_t address = run->address, end = address + run->size; address < end;) {
        uint64_t stop = address + locked_bytes - (address - shadow->base) % locked_bytes;
        stop = stop < end ? stop : end;
        check_stretch(block, pass, shadow, run, address, stop);
        address = stop;
    }
}

void race_check(struct block *block, const struct shadow *shadow, const struct run *run)
{
    struct view *view = &block->views[space_of(shadow)];
    if (!view->launch_span)
        return;
    view->stamped = true;
    bool has_acquired = block->signalled && wave_of(block, run->thread)->knowledge.sequence;
    uint64_t site = run->site < STAMP_SITES ? run->site : 0;
    struct pass pass = {
        .view = view,
        .model = view->now | site << SITE_SHIFT | (run->element_shift < 2 ? STAMP_PACKED : 0) |
                 run->action << KIND_SHIFT | STAMP_BYTES,
        .concurrent_span = has_acquired ? 0 : view->launch_span,
        .stores = is_store(run->action),
    };
    check_run(block, &pass, shadow, run);
}
