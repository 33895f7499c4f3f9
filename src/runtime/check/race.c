/* Finds races by happens-before, with three stamps for each word: the latest write, and two other
 * accesses. Two readers are enough where work forks and joins in a tree, as launches, blocks and
 * waves do, if they are the two that lie furthest apart (Mellor-Crummey, On-the-fly detection of
 * data races for programs with nested fork-join parallelism, 1991).
 *
 * This file cuts a run into lines. race_line.h deals with a whole row of words as one, as long as
 * waves keep to their own. Else each word gets its cells: race_group.h deals with a group of those
 * at once if its history is plain, and race_word.c with anything else. race_scatter.c is a short
 * cut for lanes that lie apart. These invariants hold, and a debug build asserts the first five:
 *
 * 1. Times nest. `now` lies in the block's stretch, the first of which lies in the launch's, and
 *    epoch_span is no longer than block_span. A global stretch starts at a multiple of its length,
 *    a power of two, so the high bits of a stamp name its block.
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
#include "base/machine/sharing.h"
#include "runtime/check/race_group.h"
#include "runtime/check/race_line.h"
#include "runtime/check/race_word.h"

#include <sched.h>
#include <string.h>

enum { GROUP_MASK = (1 << GROUP_WORDS) - 1 };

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

void wait_for_lock(atomic_bool *lock)
{
    enum { SPINS = 200 };
    do {
        for (int spins = 0; atomic_load_explicit(lock, memory_order_relaxed); spins++)
            if (spins > SPINS)
                sched_yield();
    } while (atomic_exchange_explicit(lock, true, memory_order_acquire));
}

/* Whoever polls a flag, be it a kernel's or a transfer's, then reads its stamps with no lock. */
static void store_bytes(const struct run *run, uint64_t address, uint64_t size)
{
    if (run->action == ACTION_FENCED_WRITE || run->element_shift == ONE_THREAD)
        machine_keep_order();
    memcpy((void *)(uintptr_t)address, run->bytes + (address - run->address), size);
}

static void store_words(const struct run *run, uint64_t line_address, uint64_t words)
{
    while (words) {
        uint64_t rest = words & (words + (words & -words));
        store_bytes(run, line_address + lowest(words) * WORD_BYTES,
                    (LINE_WORDS - lowest(words) - (size_t)__builtin_clzll(words ^ rest)) *
                        WORD_BYTES);
        words = rest;
    }
}

/* Words of one line, in their cells. The first race goes to `verdict`. */
ALWAYS_INLINE void check_cells(const struct scan *scan, enum space space, bool lanes_apart,
                               size_t start, uint64_t words, struct verdict *verdict)
{
    bool acquired = has_acquired(scan->block, scan->run->thread);
    for (; words; words = after_group(words)) {
        struct group group = next_group(scan, start, words);
        struct view view = view_by_rules(&scan->block->views[space], lanes_apart);
        if ((!scan->block->signalled && needs_nothing(&view, space, group, GROUP_WORDS)) ||
            try_group(&view, space, group, GROUP_WORDS, acquired))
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
        check_cells(scan, IN_SHARED, false, start, words, verdict);
    else
        check_cells(scan, IN_GLOBAL, false, start, words, verdict);
}

FOR_EACH_VECTOR_WIDTH static void check_cells_by_lane(const struct scan *scan, size_t start,
                                                      uint64_t words, struct verdict *verdict)
{
    if (scan->shadow->is_shared)
        check_cells(scan, IN_SHARED, true, start, words, verdict);
    else
        check_cells(scan, IN_GLOBAL, true, start, words, verdict);
}

/* Of global memory, without the lock. */
FOR_EACH_VECTOR_WIDTH static bool are_all_settled(const struct scan *scan, size_t start,
                                                  uint64_t words)
{
    const struct view *view = &scan->block->views[IN_GLOBAL];
    while (words && !scan->block->signalled &&
           needs_nothing(view, IN_GLOBAL, next_group(scan, start, words), GROUP_WORDS))
        words = after_group(words);
    return !words;
}

/* For words of a line that has been taken, and can give them no entry. Releases it. */
static __attribute__((noinline)) void finish_in_cells(const struct scan *scan, size_t start,
                                                      uint64_t words)
{
    const struct shadow *shadow = scan->shadow;
    enum space space = space_of(shadow);
    struct line *line = &shadow->lines[start / LINE_WORDS];
    struct verdict verdict = {0};
    line_spill(line, shadow, start, words);
    if (scan->block->views[space].lanes_apart)
        check_cells_by_lane(scan, start, words, &verdict);
    else
        check_cells_of(scan, start, words, &verdict);
    if (stores_early(space, scan->run->action, scan->run->bytes) && !verdict.own)
        store_words(scan->run, shadow->base + start * WORD_BYTES, words);
    release_line(line, space);
    if (unlikely(verdict.own))
        race_report(scan->block, space, &verdict);
}

/* `start` is the line's first word. */
ALWAYS_INLINE void check_line(const struct scan *scan, enum space space, bool lanes_apart,
                              size_t start, uint64_t words)
{
    const struct run *run = scan->run;
    const struct view *view = &scan->block->views[space];
    struct line *line = &scan->shadow->lines[start / LINE_WORDS];
    if (space == IN_GLOBAL && !is_store(run->action) && !(words & ~line->in_cells) &&
        are_all_settled(scan, start, words))
        return;
    uint64_t address = scan->shadow->base + start * WORD_BYTES;
    uint64_t thread = run_thread_at(run, address + lowest(words) * WORD_BYTES);
    take_line(line, view, space);
    struct view rules = view_by_rules(view, lanes_apart);
    if (unlikely((line->in_cells & words) ||
                 !line_enter(line, &rules, space, words, scan->model | thread << THREAD_SHIFT,
                             run->element_shift))) {
        finish_in_cells(scan, start, words);
        return;
    }
    if (stores_early(space, run->action, run->bytes))
        store_words(run, address, words);
    release_line(line, space);
}

/* The whole words from `low` up to `high`. */
ALWAYS_INLINE void check_words(const struct scan *scan, enum space space, bool lanes_apart,
                               size_t low, size_t high)
{
    uint64_t gaps = scan->run->gaps;
    while (low < high) {
        size_t skipped = low % LINE_WORDS, room = LINE_WORDS - skipped;
        size_t count = high - low < room ? high - low : room;
        uint64_t words = (UINT64_MAX >> (LINE_WORDS - count) & ~gaps) << skipped;
        if (words)
            check_line(scan, space, lanes_apart, low - skipped, words);
        gaps = gaps >> (count - 1) >> 1;
        low += count;
    }
}

/* Bytes of one word. */
static __attribute__((noinline)) void check_part(const struct scan *scan, uint64_t address,
                                                 uint64_t end)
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

ALWAYS_INLINE void check_run(struct block *block, const struct shadow *shadow,
                             const struct run *run, bool lanes_apart)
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
        check_words(&scan, IN_SHARED, lanes_apart, low, high);
    else
        check_words(&scan, IN_GLOBAL, lanes_apart, low, high);
    if (unlikely(end % WORD_BYTES) && !is_within_a_word)
        check_part(&scan, shadow->base + high * WORD_BYTES, shadow->base + end);
}

/* Whether the stamps that a run leaves tell the thread of each of its bytes. */
static bool names_its_threads(const struct block *block, const struct shadow *shadow,
                              const struct run *run)
{
    uint64_t size = UINT64_C(1) << run->element_shift;
    if (run->element_shift == ONE_THREAD)
        return true;
    return !((run->address - shadow->base) & (size - 1)) &&
           (size >= WORD_BYTES ||
            (run->size > size && run->site < STAMP_SITES && block->table->sites[run->site].size));
}

static __attribute__((noinline)) void
check_elements(struct block *block, const struct shadow *shadow, const struct run *run)
{
    uint64_t size = UINT64_C(1) << run->element_shift;
    for (uint64_t done = 0; done < run->size; done += size) {
        struct run element = {.address = run->address + done,
                              .size = run->size - done < size ? run->size - done : size,
                              .thread = (uint32_t)run_thread_at(run, run->address + done),
                              .element_shift = ONE_THREAD,
                              .site = run->site,
                              .action = run->action,
                              .bytes = run->bytes ? run->bytes + done : NULL};
        if (!run->gaps || !(run->gaps & lane_bit(done / size)))
            race_check(block, shadow, &element);
    }
}

/* By the full rules, with no short cut. */
static void check_each_word(struct block *block, const struct shadow *shadow, const struct run *run)
{
    struct view *view = &block->views[space_of(shadow)];
    view->stamped = true;
    struct scan scan = {block, shadow, run, model_stamp(view, run)};
    uint64_t end = run->address + run->size, gaps = run->gaps;
    for (uint64_t address = run->address, next; address < end; address = next, gaps >>= 1) {
        next = address - address % WORD_BYTES + WORD_BYTES;
        if (!(gaps & 1))
            check_part(&scan, address, next < end ? next : end);
    }
}

static __attribute__((noinline)) void
check_by_lane(struct block *block, const struct shadow *shadow, const struct run *run)
{
    if (unlikely(!names_its_threads(block, shadow, run))) {
        check_elements(block, shadow, run);
        return;
    }
    warp_enter(block, run->thread, space_of(shadow));
    if (unlikely(scopes_matter(block, shadow, run)))
        check_each_word(block, shadow, run);
    else
        check_run(block, shadow, run, true);
}

void race_check(struct block *block, const struct shadow *shadow, const struct run *run)
{
    if (block->views[IN_GLOBAL].lanes_apart)
        check_by_lane(block, shadow, run);
    else
        check_run(block, shadow, run, false);
}
