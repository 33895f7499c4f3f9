/* The race detector's rules for a line's entries. In global memory the line's lock is held. */
#ifndef ROSEHIP_RUNTIME_CHECK_RACE_LINE_H
#define ROSEHIP_RUNTIME_CHECK_RACE_LINE_H

#include "base/invariant.h"
#include "runtime/check/shadow.h"
#include "runtime/check/stamp.h"

static inline int entry_cell(const struct line *line, unsigned i)
{
    return is_store(kind_of(line->entries[i].stamp)) ? WRITE_CELL : FIRST_CELL;
}

/* What a cell would hold for one of the entry's words. */
static inline uint64_t entry_stamp(const struct line *line, unsigned i, uint64_t word)
{
    uint64_t stamp = line->entries[i].stamp;
    uint64_t threads_before = (word - line->origins[i]) * WORD_BYTES >> (stamp & STAMP_BYTES);
    return (stamp | STAMP_BYTES) + (threads_before << THREAD_SHIFT);
}

/* race.c */
void wait_for_lock(atomic_bool *lock);

/* For an access that is made now. */
ALWAYS_INLINE void take_line(struct line *line, const struct view *view, enum space space)
{
    if (space == IN_GLOBAL && atomic_exchange_explicit(&line->lock, true, memory_order_acquire))
        wait_for_lock(&line->lock);
    if (line->latest < view->dead) {
        line->in_cells = line->in_entries = 0;
        line->count = 0;
    }
    if (line->latest < view->now)
        line->latest = view->now;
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

ALWAYS_INLINE void entry_drop_words(struct line *line, unsigned i, uint64_t words)
{
    line->entries[i].words &= ~words;
    if (line->entries[i].words)
        return;
    line->count--;
    line->entries[i] = line->entries[line->count];
    line->origins[i] = line->origins[line->count];
}

/* As plainly_precedes, for all the words that an access has in common with an entry. */
ALWAYS_INLINE bool entry_precedes(const struct line *line, unsigned i, const struct view *view,
                                  enum space space, uint64_t words, uint64_t own, uint64_t shift)
{
    uint64_t stamp = line->entries[i].stamp;
    if (!view->lanes_apart)
        return plainly_precedes(view, space, stamp, own);
    uint64_t common = line->entries[i].words & words, word = (uint64_t)__builtin_ctzll(common);
    bool keeps_step = (stamp & STAMP_BYTES) == shift || !(common & (common - 1));
    stamp = entry_stamp(line, i, word);
    own += (word - (uint64_t)__builtin_ctzll(words)) * WORD_BYTES >> shift << THREAD_SHIFT;
    uint64_t of_another_lane = (own & ~LANE_BITS) | (~stamp & LANE_BITS);
    return plainly_precedes(view, space, stamp, keeps_step ? own : of_another_lane);
}

/* Gives an entry to an access of words that are not in cells. `own` is the first word's stamp.
 * Returns false if there is no room, or another entry is in the way. Either way, it drops those
 * that the access supersedes. */
ALWAYS_INLINE bool line_enter(struct line *line, const struct view *view, enum space space,
                              uint64_t words, uint64_t own, unsigned element_shift)
{
    bool stores = is_store(kind_of(own));
    uint64_t shift = element_shift < STAMP_BYTES ? element_shift : STAMP_BYTES;
    for (unsigned i = line->in_entries & words ? line->count : 0; i-- > 0;) {
        uint64_t stamp = line->entries[i].stamp;
        if (!(line->entries[i].words & words))
            continue;
        if (!entry_precedes(line, i, view, space, words, own, shift))
            return false;
        if (!stores && is_store(kind_of(stamp)))
            continue;
        if (!stores && kind_of(stamp) != kind_of(own) && !is_expired(view, stamp))
            return false;
        entry_drop_words(line, i, words);
    }
    if (line->count == LINE_ENTRIES)
        return false;
    line->entries[line->count] = (struct entry){words, (own & ~(uint64_t)STAMP_BYTES) | shift};
    line->origins[line->count++] = (uint8_t)__builtin_ctzll(words);
    line->in_entries |= words;
    return true;
}

/* Moves what the entries know of some words to their cells. `start` is the line's first word. */
static inline void line_spill(struct line *line, const struct shadow *shadow, size_t start,
                              uint64_t words)
{
    for (unsigned i = line->in_entries & words ? line->count : 0; i-- > 0;) {
        uint64_t *cells = shadow->cells[entry_cell(line, i)] + start;
        for (uint64_t left = line->entries[i].words & words; left; left &= left - 1)
            cells[__builtin_ctzll(left)] = entry_stamp(line, i, (uint64_t)__builtin_ctzll(left));
        entry_drop_words(line, i, words);
    }
    line->in_entries &= ~words;
    line->in_cells |= words;
}

#endif
