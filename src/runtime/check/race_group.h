/* The race detector's rules for words whose history is plain, in loops that the compiler
 * vectorises. Hence they select where other code would branch, and `count` is a constant wherever
 * they are used. Each either deals with all the words, or changes nothing. */
#ifndef ROSEHIP_RUNTIME_CHECK_RACE_GROUP_H
#define ROSEHIP_RUNTIME_CHECK_RACE_GROUP_H

#include "runtime/check/shadow.h"
#include "runtime/check/stamp.h"

#include <string.h>

enum { STAMP_SHAPE = STAMP_KIND | STAMP_BYTES };

/* The number of the lowest, which must exist. */
ALWAYS_INLINE size_t lowest(uint64_t words)
{
    return (size_t)__builtin_ctzll(words);
}

/* Some of the words that the cells point to. */
struct group {
    uint64_t *restrict write, *restrict first, *restrict second;
    uint64_t words; /* a bit for each */
    uint64_t own;   /* the stamp of the run's first thread */
    uint64_t start; /* word 0's distance into the run */
    uint64_t shift; /* the run's element_shift */
};

/* Bits, gathered over the words. */
enum outcome { SETTLED, FIRST_CHANGES = 1, SECOND_CHANGES = 2, DOUBTFUL = 4 };

ALWAYS_INLINE struct group cells_at(const struct shadow *shadow, size_t start, uint64_t words,
                                    uint64_t own)
{
    return (struct group){.write = shadow->cells[WRITE_CELL] + start,
                          .first = shadow->cells[FIRST_CELL] + start,
                          .second = shadow->cells[SECOND_CELL] + start,
                          .words = words,
                          .own = own};
}

ALWAYS_INLINE bool is_inside(const struct group *group, uint64_t i)
{
    /* The compiler makes no vectors of a shift by `i`. */
    static const uint64_t bits[GROUP_WORDS] = {0x1, 0x2, 0x4, 0x8, 0x10, 0x20, 0x40, 0x80};
    return group->words & bits[i];
}

ALWAYS_INLINE uint64_t own_stamp(const struct group *group, uint64_t i)
{
    uint64_t threads_before = (group->start + i * WORD_BYTES) >> group->shift;
    return group->own + (threads_before << THREAD_SHIFT);
}

/* A store that plainly follows all that is known of each word. */
ALWAYS_INLINE enum outcome store_group(const struct view *view, enum space space,
                                       struct group group, uint64_t count)
{
    uint64_t doubtful = 0, writes[GROUP_WORDS];
    for (uint64_t i = 0; i < count; i++) {
        uint64_t write = group.write[i], own = own_stamp(&group, i);
        bool inside = is_inside(&group, i);
        bool shared_value = !is_expired(view, write) & (kind_of(write) == KIND_SAME_WRITE);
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

/* Whether a read or an atomic can simply leave a stamp beside its own, or replace it. */
ALWAYS_INLINE bool is_companion(const struct view *view, enum space space, uint64_t stamp,
                                uint64_t own, bool precedes, uint64_t concurrent_span)
{
    bool same_shape = ((stamp ^ own) & STAMP_SHAPE) == 0;
    bool concurrent =
        space == IN_SHARED ? stamp < concurrent_span : stamp - view->launch < concurrent_span;
    return is_expired(view, stamp) | (same_shape & (precedes | concurrent));
}

/* A read or an atomic that plainly follows each word's store, and meets only its like. */
ALWAYS_INLINE enum outcome share_group(const struct view *view, enum space space,
                                       struct group group, uint64_t count, uint64_t concurrent_span)
{
    uint64_t outcome = SETTLED, firsts[GROUP_WORDS], seconds[GROUP_WORDS];
    for (uint64_t i = 0; i < count; i++) {
        uint64_t first = group.first[i], second = group.second[i], own = own_stamp(&group, i);
        bool inside = is_inside(&group, i);
        bool free_first = plainly_precedes(view, space, first, own);
        bool free_second = plainly_precedes(view, space, second, own);
        bool plain = plainly_precedes(view, space, group.write[i], own) &
                     is_companion(view, space, first, group.own, free_first, concurrent_span) &
                     is_companion(view, space, second, group.own, free_second, concurrent_span);
        bool further = lies_further(view, space, first, second, own);
        bool to_first = inside & free_first;
        bool to_second = inside & !free_first & (free_second | further);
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
    uint64_t block_mask = space == IN_GLOBAL ? -view->block_span : 0;
    uint64_t who = block_mask | view->wave_mask;
    /* The bits in which a cell must agree with the new stamp. */
    uint64_t write_mask = stores ? who | STAMP_KIND : who;
    uint64_t first_mask = stores ? who : who | STAMP_SHAPE;
    uint64_t others = 0;
    for (uint64_t i = 0; i < count; i++) {
        uint64_t horizon = is_inside(&group, i) ? view->horizon : UINT64_MAX;
        uint64_t write = group.write[i], first = group.first[i], second = group.second[i];
        uint64_t own = own_stamp(&group, i);
        others |= (write < horizon ? 0 : (write ^ own) & write_mask) |
                  (first < horizon ? 0 : (first ^ own) & first_mask) |
                  (second < horizon ? 0 : second);
    }
    if (others)
        return false;
    uint64_t *cells = stores ? group.write : group.first;
    for (uint64_t i = 0; i < count; i++) {
        uint64_t inside = is_inside(&group, i) ? UINT64_MAX : 0;
        cells[i] ^= (cells[i] ^ own_stamp(&group, i)) & inside;
    }
    return true;
}

/* Some bytes of one word, whose other bytes the wave has just touched in the same way. */
ALWAYS_INLINE bool try_part(const struct view *view, enum space space, struct group word)
{
    bool stores = is_store(kind_of(word.own));
    uint64_t *cell = stores ? word.write : word.first, other = stores ? *word.first : *word.write;
    bool is_own = !((*cell ^ word.own) & sibling_bits(view));
    /* A store over the same bytes gets a stamp of its own, which names its line. */
    bool is_news = !stores || !(*cell & word.own & STAMP_BYTES);
    if (!is_own || !is_news || !plainly_precedes(view, space, other, word.own) ||
        !is_expired(view, *word.second))
        return false;
    *cell |= word.own & STAMP_BYTES;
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
        uint64_t doubts =
            ((first ^ group.own) | (second ^ group.own)) & (STAMP_KIND | (group.own & STAMP_BYTES));
        doubts = group.write[i] < view->horizon ? doubts : 1;
        doubts = earlier >= (space == IN_GLOBAL ? view->launch : view->horizon) ? doubts : 1;
        if (space == IN_GLOBAL) {
            doubts = later < view->launch + view->launch_span ? doubts : 1;
            doubts = (first ^ second) >= view->block_span ? doubts : 1;
        } else if (view->lanes_apart) {
            doubts = is_of_one_warp(first, second) ? 1 : doubts;
        }
        unsettled |= is_inside(&group, i) ? doubts : 0;
    }
    return !unsettled;
}

ALWAYS_INLINE bool needs_nothing(const struct view *view, enum space space, struct group group,
                                 uint64_t count)
{
    return !is_store(kind_of(group.own)) && !is_expired(view, group.second[lowest(group.words)]) &&
           is_settled(view, space, group, count);
}

/* Returns false, and changes nothing, if the words need a closer look. Until a wave has acquired,
 * what is of its launch and not plainly ordered is concurrent with it. */
ALWAYS_INLINE bool try_group(const struct view *view, enum space space, struct group group,
                             uint64_t count, bool has_acquired)
{
    bool stores = is_store(kind_of(group.own));
    if (is_expired(view, group.second[lowest(group.words)]) &&
        claim_group(view, space, group, count, stores))
        return true;
    if (stores)
        return store_group(view, space, group, count) != DOUBTFUL;
    return share_group(view, space, group, count, has_acquired ? 0 : view->launch_span) != DOUBTFUL;
}

#endif
