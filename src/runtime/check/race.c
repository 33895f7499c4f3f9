/* Finds races by happens-before, with three stamps for each word: the latest write, and two other
 * accesses. Two readers are enough where work forks and joins in a tree, as launches, blocks and
 * waves do, if they are the two that lie furthest apart (Mellor-Crummey, On-the-fly detection of
 * data races for programs with nested fork-join parallelism, 1991).
 *
 * This file cuts a run into lines. race_line.h deals with a whole row of words as one, as long as
 * waves keep to their own. Else each word gets its cells: race_group.h deals with a group of those
 * at once if its history is plain, and race_word.c with anything else. These invariants hold, and a
 * debug build asserts the first five:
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
 * 5. Cells of global memory change only under the lock of their line, and a thread
 *    holds one such lock at a time. They are read without it only to find that nothing need
 *    change. Shared memory has no locks, since its shadow is one thread's.
 * 6. An operation is kept for as long as one that is unfinished may not follow it. So a stamp
 *    whose operation has gone precedes all that runs.
 * 7. Where the detector cannot tell whether two accesses are ordered, it takes them to be. So
 *    running out of cells hides races rather than making them up. */
#include "runtime/check/block.h"

#include "base/invariant.h"
#include "base/machine/machine.h"
#include "runtime/check/race_group.h"
#include "runtime/check/race_line.h"
#include "runtime/check/race_word.h"

#include <sched.h>
#include <string.h>

enum { GROUP_MASK = (1 << GROUP_WORDS) - 1 };

/* The number of the lowest, which must exist. */
ALWAYS_INLINE size_t lowest(uint64_t words)
{
    return (size_t)__builtin_ctzll(words);
}

ALWAYS_INLINE struct group cells_at(const struct shadow *shadow, size_t start, uint64_t words,
                                    uint64_t own)
{
    return (struct group){.write = shadow->cells[WRITE_CELL] + start,
                          .first = shadow->cells[FIRST_CELL] + start,
                          .second = shadow->cells[SECOND_CELL] + start,
                          .words = words,
                          .own = own};
}

/* Those of a line's `words` that are in one group with the lowest. */
ALWAYS_INLINE struct group next_group(const struct scan *scan, size_t line_start, uint64_t words)
{
    const struct run *run = scan->run;
    size_t offset = lowest(words) / GROUP_WORDS * GROUP_WORDS, start = line_start + offset;
    struct group group = cells_at(scan->shadow, start, words >> offset & GROUP_MASK,
                                  scan->model | (uint64_t)run->thread << THREAD_SHIFT);
    group.start = scan->shadow->base + start * WORD_BYTES - run->address;
    group.shift = run->element_shift;
    return group;
}

ALWAYS_INLINE uint64_t after_group(uint64_t words)
{
    return words & ~((uint64_t)GROUP_MASK << lowest(words) / GROUP_WORDS * GROUP_WORDS);
}

ALWAYS_INLINE bool needs_nothing(const struct block *block, enum space space, struct group group,
                                 size_t count)
{
    const struct view *view = &block->views[space];
    return !is_store(kind_of(group.own)) && !block->signalled &&
           !is_expired(view, group.second[lowest(group.words)]) &&
           is_settled(view, space, group, count);
}

/* Returns false, and changes nothing, if the words need a closer look. */
ALWAYS_INLINE bool try_group(struct block *block, enum space space, struct group group,
                             size_t count)
{
    const struct view *view = &block->views[space];
    bool stores = is_store(kind_of(group.own));
    if (is_expired(view, group.second[lowest(group.words)]) &&
        claim_group(view, space, group, count, stores))
        return true;
    if (stores)
        return store_group(view, space, group, count) != DOUBTFUL;
    /* Until the wave has acquired, what is of this launch and not plainly ordered is concurrent. */
    bool has_acquired =
        block->signalled && wave_of(block, thread_of(group.own))->knowledge.sequence;
    return share_group(view, space, group, count, has_acquired ? 0 : view->launch_span) != DOUBTFUL;
}

static __attribute__((noinline)) void wait_for_lock(atomic_bool *lock)
{
    enum { SPINS = 200 };
    do {
        for (int spins = 0; atomic_load_explicit(lock, memory_order_relaxed); spins++)
            if (spins > SPINS)
                sched_yield();
    } while (atomic_exchange_explicit(lock, true, memory_order_acquire));
}

ALWAYS_INLINE void take_line(struct line *line, const struct view *view, enum space space)
{
    if (space == IN_GLOBAL && atomic_exchange_explicit(&line->lock, true, memory_order_acquire))
        wait_for_lock(&line->lock);
    line_open(line, view);
}

ALWAYS_INLINE void release_line(struct line *line, enum space space)
{
    ASSERT(space == IN_SHARED || line->lock);
    if (space == IN_GLOBAL)
        atomic_store_explicit(&line->lock, false, memory_order_release);
}

/* The next store here compares its value with memory, maybe before the kernel's own has landed. */
ALWAYS_INLINE bool stores_early(enum space space, uint64_t kind, const char *bytes)
{
    return space == IN_GLOBAL && kind >= ACTION_FENCED_WRITE && bytes;
}

static void store_bytes(const struct run *run, uint64_t address, uint64_t size)
{
    memcpy((void *)(uintptr_t)address, run->bytes + (address - run->address), size);
}

static void store_words(const struct run *run, uint64_t line_address, uint64_t words)
{
    while (words) {
        uint64_t rest = words & (words + (words & -words));
        store_bytes(run, line_address + lowest(words) * WORD_BYTES,
                    (uint64_t)__builtin_popcountll(words ^ rest) * WORD_BYTES);
        words = rest;
    }
}

/* Words of one line, in their cells. The first race goes to `verdict`. */
ALWAYS_INLINE void check_cells(const struct scan *scan, enum space space, size_t start,
                               uint64_t words, struct verdict *verdict)
{
    for (; words; words = after_group(words)) {
        struct group group = next_group(scan, start, words);
        if (needs_nothing(scan->block, space, group, GROUP_WORDS) ||
            try_group(scan->block, space, group, GROUP_WORDS))
            continue;
        for (uint64_t left = words ^ after_group(words); left; left &= left - 1)
            race_judge_word(scan, scan->shadow->base + (start + lowest(left)) * WORD_BYTES,
                            verdict);
    }
}

FOR_EACH_VECTOR_WIDTH static void check_cells_of(const struct scan *scan, size_t start,
                                                 uint64_t words, struct verdict *verdict)
{
    if (scan->shadow->is_shared)
        check_cells(scan, IN_SHARED, start, words, verdict);
    else
        check_cells(scan, IN_GLOBAL, start, words, verdict);
}

/* Of global memory, without the lock. */
FOR_EACH_VECTOR_WIDTH static bool are_all_settled(const struct scan *scan, size_t start,
                                                  uint64_t words)
{
    while (words &&
           needs_nothing(scan->block, IN_GLOBAL, next_group(scan, start, words), GROUP_WORDS))
        words = after_group(words);
    return !words;
}

/* `start` is the line's first word. */
ALWAYS_INLINE void check_line(const struct scan *scan, enum space space, size_t start,
                              uint64_t words)
{
    const struct shadow *shadow = scan->shadow;
    const struct run *run = scan->run;
    const struct view *view = &scan->block->views[space];
    struct line *line = &shadow->lines[start / LINE_WORDS];
    if (space == IN_GLOBAL && !is_store(run->action) && !(words & ~line->in_cells) &&
        are_all_settled(scan, start, words))
        return;
    uint64_t address = shadow->base + start * WORD_BYTES;
    uint64_t thread = run_thread_at(run, address + lowest(words) * WORD_BYTES);
    struct verdict verdict;
    verdict.own = 0;
    take_line(line, view, space);
    if (unlikely((line->in_cells & words) ||
                 !line_enter(line, view, space, words, scan->model | thread << THREAD_SHIFT,
                             run->element_shift))) {
        line_spill(line, shadow, start, words);
        verdict = (struct verdict){0};
        check_cells_of(scan, start, words, &verdict);
    }
    if (stores_early(space, run->action, run->bytes) && !verdict.own)
        store_words(run, address, words);
    release_line(line, space);
    if (unlikely(verdict.own))
        race_report(scan->block, space, &verdict);
}

/* The whole words from `low` up to `high`. */
ALWAYS_INLINE void check_words(const struct scan *scan, enum space space, size_t low, size_t high)
{
    uint64_t gaps = scan->run->gaps;
    while (low < high) {
        size_t skipped = low % LINE_WORDS, room = LINE_WORDS - skipped;
        size_t count = high - low < room ? high - low : room;
        uint64_t words = (UINT64_MAX >> (LINE_WORDS - count) & ~gaps) << skipped;
        if (words)
            check_line(scan, space, low - skipped, words);
        gaps = gaps >> (count - 1) >> 1;
        low += count;
    }
}

/* Bytes of one word. */
static void check_part(const struct scan *scan, uint64_t address, uint64_t end)
{
    const struct shadow *shadow = scan->shadow;
    enum space space = space_of(shadow);
    size_t word = (address - shadow->base) / WORD_BYTES;
    struct line *line = &shadow->lines[word / LINE_WORDS];
    struct verdict verdict = {0};
    take_line(line, &scan->block->views[space], space);
    line_spill(line, shadow, word - word % LINE_WORDS, lane_bit(word % LINE_WORDS));
    race_judge_word(scan, address, &verdict);
    if (stores_early(space, scan->run->action, scan->run->bytes) && !verdict.own)
        store_bytes(scan->run, address, end - address);
    release_line(line, space);
    if (verdict.own)
        race_report(scan->block, space, &verdict);
}

ALWAYS_INLINE bool try_word(struct block *block, const struct shadow *shadow, enum space space,
                            uint64_t address, uint64_t own, const char *bytes)
{
    size_t word = (address - shadow->base) / WORD_BYTES;
    struct line *line = &shadow->lines[word / LINE_WORDS];
    struct group group = cells_at(shadow, word, 1, own);
    uint64_t bit = lane_bit(word % LINE_WORDS);
    if ((line->in_cells & bit) && needs_nothing(block, space, group, 1))
        return true;
    take_line(line, &block->views[space], space);
    bool is_plain = !((line->in_cells | line->in_entries) & bit);
    if (is_plain)
        *(is_store(kind_of(own)) ? group.write : group.first) = own;
    line_spill(line, shadow, word - word % LINE_WORDS, bit);
    is_plain = is_plain || try_group(block, space, group, 1);
    if (is_plain && stores_early(space, kind_of(own), bytes))
        memcpy((void *)(uintptr_t)address, bytes, WORD_BYTES);
    release_line(line, space);
    return is_plain;
}

ALWAYS_INLINE uint64_t try_words(struct block *block, const struct shadow *shadow, enum space space,
                                 const struct run *run, uint64_t mask, const uint64_t *addresses)
{
    uint64_t first_own = race_stamp(&block->views[space], run), left = 0;
    block->views[space].stamped = true;
    FOR_LANES (lane, mask)
        if (!try_word(block, shadow, space, addresses[lane], first_own + (lane << THREAD_SHIFT),
                      run->bytes ? run->bytes + lane * WORD_BYTES : NULL))
            left |= lane_bit(lane);
    return left;
}

uint64_t race_try_words(struct block *block, const struct shadow *shadow, const struct run *run,
                        uint64_t mask, const uint64_t *addresses)
{
    return shadow->is_shared ? try_words(block, shadow, IN_SHARED, run, mask, addresses)
                             : try_words(block, shadow, IN_GLOBAL, run, mask, addresses);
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
    if (DEBUG_BUILD) {
        verify_view(view, space);
        verify_run(block, shadow, run);
    }
    view->stamped = true;
    struct scan scan = {block, shadow, run, model_stamp(view, run)};

    /* The whole words are those from `low` up to `high`. */
    uint64_t start = run->address - shadow->base, end = start + run->size;
    size_t low = (start + WORD_BYTES - 1) / WORD_BYTES, high = end / WORD_BYTES;
    bool is_within_a_word = high < low;
    if (unlikely(start % WORD_BYTES))
        check_part(&scan, run->address, shadow->base + (is_within_a_word ? end : low * WORD_BYTES));
    if (space == IN_SHARED)
        check_words(&scan, IN_SHARED, low, high);
    else
        check_words(&scan, IN_GLOBAL, low, high);
    if (unlikely(end % WORD_BYTES) && !is_within_a_word)
        check_part(&scan, shadow->base + high * WORD_BYTES, shadow->base + end);
}
