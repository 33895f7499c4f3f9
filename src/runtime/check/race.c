/* Finds races by happens-before, with three stamps for each word: the latest write, and two other
 * accesses. Two readers are enough where work forks and joins in a tree, as launches, blocks and
 * waves do, if they are the two that lie furthest apart (Mellor-Crummey, On-the-fly detection of
 * data races for programs with nested fork-join parallelism, 1991).
 *
 * This file cuts a run into groups of words. race_group.h deals with a group at once if its history
 * is plain, and race_word.c with anything else. These invariants hold, and a debug build asserts
 * the first five:
 *
 * 1. Times nest. `now` lies in the block's stretch, the first of which lies in the launch's, and
 * epoch_span is no longer than block_span. A global stretch starts at a multiple of its length, a
 * power of two, so the high bits of a stamp name its block.
 * 2. The horizon is above 0, so an empty cell has expired. In global memory it is no later than
 *    the launch's start. In shared memory, where each barrier moves it, it is no later than
 *    `now`.
 * 3. A cell is empty, or has a stamp for at least one byte. The write cell holds only stores. No
 *    stamp of the running block is later than `now`.
 * 4. A run is not empty, lies in one shadow, and belongs to one wave.
 * 5. Cells of global memory change only under the lock of their LOCKED_WORDS words, and a thread
 *    holds one such lock at a time. They are read without it only to find that nothing need
 *    change. Shared memory has no locks, since its shadow is one thread's.
 * 6. An operation is kept for as long as one that is unfinished may not follow it. So a stamp
 *    whose operation has gone precedes all that runs.
 * 7. Where the detector cannot tell whether two accesses are ordered, it takes them to be. So
 *    running out of cells or of times hides races rather than making them up. */
#include "runtime/check/block.h"

#include "base/invariant.h"
#include "base/machine/machine.h"
#include "runtime/check/race_group.h"
#include "runtime/check/race_word.h"

#include <sched.h>
#include <string.h>

/* The words from `low` up to `high`, among those from `start` on. */
ALWAYS_INLINE struct group group_at(const struct scan *scan, size_t start, size_t low, size_t high)
{
    const struct shadow *shadow = scan->shadow;
    const struct run *run = scan->run;
    return (struct group){.write = shadow->cells[WRITE_CELL] + start,
                          .first = shadow->cells[FIRST_CELL] + start,
                          .second = shadow->cells[SECOND_CELL] + start,
                          .low = low - start,
                          .high = high - start,
                          .own = scan->model | (uint64_t)run->thread << THREAD_SHIFT,
                          .start = shadow->base + start * WORD_BYTES - run->address,
                          .shift = run->element_shift};
}

ALWAYS_INLINE bool needs_nothing(const struct scan *scan, enum space space, struct group group,
                                 size_t count)
{
    const struct view *view = &scan->block->views[space];
    return !is_expired(view, group.second[group.low]) && !is_store(scan->run->action) &&
           !scan->block->signalled && is_settled(view, space, group, count);
}

/* Returns false, and changes nothing, if the words need a closer look. */
ALWAYS_INLINE bool try_group(const struct scan *scan, enum space space, struct group group,
                             size_t count)
{
    const struct view *view = &scan->block->views[space];
    bool stores = is_store(scan->run->action);
    if (is_expired(view, group.second[group.low]) && claim_group(view, space, group, count, stores))
        return true;
    if (stores)
        return store_group(view, space, group, count) != DOUBTFUL;
    uint64_t concurrent_span = scan->has_acquired ? 0 : view->launch_span;
    return share_group(view, space, group, count, concurrent_span) != DOUBTFUL;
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
    ASSERT(*lock);
    atomic_store_explicit(lock, false, memory_order_release);
}

/* The next store here compares its value with memory, maybe before the kernel's own has landed. */
static void store_early(const struct run *run, uint64_t address, uint64_t end)
{
    if (run->action >= ACTION_FENCED_WRITE && run->bytes)
        memcpy((void *)(uintptr_t)address, run->bytes + (address - run->address), end - address);
}

static void report_any(struct block *block, enum space space, const struct verdict *verdict)
{
    if (unlikely(verdict->own))
        race_report(block, space, verdict);
}

/* The bytes' lock is held. */
static void judge_global_bytes(const struct scan *scan, uint64_t address, uint64_t end,
                               struct verdict *out_verdict)
{
    race_judge_words(scan, address, end, out_verdict);
    if (!out_verdict->own)
        store_early(scan->run, address, end);
}

static void check_shared_bytes(const struct scan *scan, uint64_t address, uint64_t end)
{
    struct verdict verdict;
    race_judge_words(scan, address, end, &verdict);
    report_any(scan->block, IN_SHARED, &verdict);
}

/* Words of one aligned group, which other threads may be at too. */
ALWAYS_INLINE void check_global_words(const struct scan *scan, size_t low, size_t high,
                                      size_t count)
{
    const struct shadow *shadow = scan->shadow;
    ASSERT(low / LOCKED_WORDS == (high - 1) / LOCKED_WORDS);
    struct group group = group_at(scan, low - low % count, low, high);
    if (needs_nothing(scan, IN_GLOBAL, group, count))
        return;
    atomic_bool *lock = &shadow->locks[low / LOCKED_WORDS];
    uint64_t address = shadow->base + low * WORD_BYTES, end = shadow->base + high * WORD_BYTES;
    take_lock(lock);
    if (likely(try_group(scan, IN_GLOBAL, group, count))) {
        store_early(scan->run, address, end);
        release_lock(lock);
        return;
    }
    struct verdict verdict;
    judge_global_bytes(scan, address, end, &verdict);
    release_lock(lock);
    report_any(scan->block, IN_GLOBAL, &verdict);
}

ALWAYS_INLINE void check_shared_words(const struct scan *scan, size_t low, size_t high,
                                      size_t count)
{
    uint64_t base = scan->shadow->base;
    struct group group = group_at(scan, low, low, high);
    if (!needs_nothing(scan, IN_SHARED, group, count) && !try_group(scan, IN_SHARED, group, count))
        check_shared_bytes(scan, base + low * WORD_BYTES, base + high * WORD_BYTES);
}

FOR_EACH_VECTOR_WIDTH static void check_global_groups(const struct scan *scan, size_t word,
                                                      size_t end)
{
    while (word < end) {
        size_t start = word / GROUP_WORDS * GROUP_WORDS, stop = start + GROUP_WORDS;
        if (word == start && stop <= end) /* apart, so that the masks are constants */
            check_global_words(scan, start, stop, GROUP_WORDS);
        else
            check_global_words(scan, word, stop < end ? stop : end, GROUP_WORDS);
        word = stop;
    }
}

FOR_EACH_VECTOR_WIDTH static void check_shared_groups(const struct scan *scan, size_t word,
                                                      size_t end)
{
    for (; word + GROUP_WORDS <= end; word += GROUP_WORDS)
        check_shared_words(scan, word, word + GROUP_WORDS, GROUP_WORDS);
    if (word < end)
        check_shared_words(scan, word, end, GROUP_WORDS);
}

/* Bytes of one word. */
static void check_part(const struct scan *scan, uint64_t address, uint64_t end)
{
    const struct shadow *shadow = scan->shadow;
    if (space_of(shadow) == IN_SHARED) {
        check_shared_bytes(scan, address, end);
        return;
    }
    atomic_bool *lock = &shadow->locks[(address - shadow->base) / WORD_BYTES / LOCKED_WORDS];
    take_lock(lock);
    struct verdict verdict;
    judge_global_bytes(scan, address, end, &verdict);
    release_lock(lock);
    report_any(scan->block, IN_GLOBAL, &verdict);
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

static void verify_view(const struct view *view, enum space space)
{
    REQUIRE(is_of_block(view, view->now) && view->block >= view->launch);
    REQUIRE(view->epoch_span <= view->block_span);
    REQUIRE(view->horizon > 0);
    if (space == IN_SHARED) {
        REQUIRE(view->horizon <= view->now);
        return;
    }
    REQUIRE(view->horizon <= view->launch);
    REQUIRE(__builtin_popcountll(view->block_span) == 1 && view->block % view->block_span == 0);
}

/* The end of a global shadow is not compared, since a kernel's free may move it at any time. */
static void verify_run(const struct block *block, const struct shadow *shadow,
                       const struct run *run)
{
    uint64_t end = run->address + run->size, last_thread = run_thread_at(run, end - 1);
    REQUIRE(run->size > 0 && run->address >= shadow->base);
    REQUIRE(space_of(shadow) == IN_GLOBAL || (shadow == &block->shared && end <= shadow->end));
    REQUIRE(last_thread < STAMP_THREADS);
    REQUIRE(last_thread >> block->wave_shift == run->thread >> block->wave_shift);
}

static uint64_t model_stamp(const struct view *view, const struct run *run)
{
    enum { WORD_SHIFT = 2 };
    uint64_t site = run->site < STAMP_SITES ? run->site : 0;
    uint64_t packed = run->element_shift < WORD_SHIFT ? STAMP_PACKED : 0;
    return view->now | site << SITE_SHIFT | packed | run->action << KIND_SHIFT | STAMP_BYTES;
}

uint64_t race_stamp(const struct view *view, const struct run *run)
{
    return model_stamp(view, run) | (uint64_t)run->thread << THREAD_SHIFT;
}

void race_check(struct block *block, const struct shadow *shadow, const struct run *run)
{
    enum space space = space_of(shadow);
    struct view *view = &block->views[space];
    if (unlikely(!view->launch_span)) /* the times have run out */
        return;
    if (DEBUG_BUILD) {
        verify_view(view, space);
        verify_run(block, shadow, run);
    }
    view->stamped = true;
    struct scan scan = {block, shadow, run, .model = model_stamp(view, run),
                        .has_acquired =
                            block->signalled && wave_of(block, run->thread)->knowledge.sequence};

    /* The whole words are those from `low` up to `high`. */
    uint64_t start = run->address - shadow->base, end = start + run->size;
    size_t low = (start + WORD_BYTES - 1) / WORD_BYTES, high = end / WORD_BYTES;
    bool is_within_a_word = high < low;
    if (unlikely(start % WORD_BYTES))
        check_part(&scan, run->address, shadow->base + (is_within_a_word ? end : low * WORD_BYTES));
    if (high == low + 1 && space == IN_SHARED)
        check_shared_words(&scan, low, high, 1);
    else if (high == low + 1)
        check_global_words(&scan, low, high, 1);
    else if (space == IN_SHARED)
        check_shared_groups(&scan, low, high);
    else
        check_global_groups(&scan, low, high);
    if (unlikely(end % WORD_BYTES) && !is_within_a_word)
        check_part(&scan, shadow->base + high * WORD_BYTES, shadow->base + end);
}
