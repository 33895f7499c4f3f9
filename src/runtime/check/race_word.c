#include "runtime/check/race_word.h"

#include "base/invariant.h"
#include "runtime/check/describe.h"
#include "runtime/check/flags.h"
#include "runtime/check/times.h"

#include <string.h>

/* A word's stamps, and whether each precedes the access that is being checked. */
struct history {
    uint64_t stamps[CELLS];
    bool ordered[CELLS];
};

/* The operation that made a stamp, or NULL if it precedes the block's own. */
static struct operation *rival_operation(struct block *block, enum space space, uint64_t stamp)
{
    struct view *view = &block->views[IN_GLOBAL];
    if (space == IN_SHARED || is_of_launch(view, stamp))
        return block->operation;
    if (stamp - block->unordered.start < block->unordered.span)
        return block->unordered.operation;
    pthread_mutex_lock(&order_lock);
    struct operation *other = operation_at_time(time_of(stamp));
    if (other) {
        struct extension times = {other->first_time, other->end_time, 0, 0};
        if (time_of(stamp) >= other->end_time)
            times = times_extension_at(time_of(stamp));
        uint64_t start = times.first_time << TIME_SHIFT;
        uint64_t span = (times.end_time << TIME_SHIFT) - start;
        if (other != block->operation && operation_precedes(other, block->operation)) {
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

/* Whether the block made a stamp of its own operation before it moved to its latest stretch. */
static bool is_of_earlier_stretch(const struct block *block, const struct view *view,
                                  uint64_t stamp)
{
    return !is_of_launch(view, view->block) && stamp < view->block &&
           operation_block_at(block->operation, time_of(stamp)) == block->number;
}

/* For a stamp of the block's own operation. */
static bool is_of_own_block(const struct block *block, const struct view *view, uint64_t stamp)
{
    return is_of_block(view, stamp) || is_of_earlier_stretch(block, view, stamp);
}

/* Whether a meeting of lanes or of warps lies between the two, in a CUDA kernel. */
static bool have_met(struct block *block, enum space space, uint64_t stamp, uint64_t own)
{
    const struct view *view = &block->views[space];
    if (!view->lanes_apart)
        return false;
    bool is_ordered = is_of_one_warp(stamp, own) ? warp_orders(block, space, stamp, own)
                                                 : named_barriers_order(block, space, stamp, own);
    return is_ordered && is_of_own_block(block, view, stamp);
}

static bool precedes(struct block *block, enum space space, uint64_t stamp, uint64_t own)
{
    const struct view *view = &block->views[space];
    if (plainly_precedes(view, space, stamp, own))
        return true;
    struct operation *other = rival_operation(block, space, stamp);
    if (!other)
        return true;
    if (other == block->operation && is_of_earlier_stretch(block, view, stamp) &&
        (stamp < view->barrier || !((stamp ^ own) & view->wave_mask)))
        return true;
    if (other == block->operation && have_met(block, space, stamp, own))
        return true;
    return wave_of(block, thread_of(own))->knowledge.sequence &&
           signals_order(block, other, space, stamp, own);
}

/* ---- Conflicts ---- */

static bool is_polled(const struct view *view, const struct history *history)
{
    for (int cell = 0; cell < CELLS; cell++)
        if (!is_expired(view, history->stamps[cell]) && is_atomic(kind_of(history->stamps[cell])))
            return true;
    return false;
}

static uint32_t wave_bit(const struct block *block, uint64_t stamp)
{
    return 1U << (thread_of(stamp) >> block->wave_shift);
}

static bool shares_bytes(uint64_t stamp, uint64_t other)
{
    return stamp & other & STAMP_BYTES;
}

/* Older code signals with volatile stores, or with plain ones after a fence. */
static bool may_signal(uint64_t kind)
{
    return is_atomic(kind) || kind == ACTION_VOLATILE_WRITE || kind == ACTION_FENCED_WRITE;
}

/* Whether `stamp` is a flag or an atomic, and the wave has read the word since. Half of a long one
 * may lie at `address`. */
static bool was_seen(const struct block *block, uint64_t stamp, uint64_t own, uint64_t address)
{
    if (!block->watched.count || !may_signal(kind_of(stamp)) || is_atomic(kind_of(own)))
        return false;
    uint64_t size = block->table->sites[site_of(own)].size;
    return signals_has_watched(block, thread_of(own), address) ||
           (size == sizeof(uint64_t) &&
            signals_has_watched(block, thread_of(own), address - address % size));
}

/* Whether `stamp` is a read that went before the flag in `write`, as in `*turn = *turn + 1`. */
static bool led_to_flag(const struct view *view, uint64_t stamp, uint64_t write)
{
    return kind_of(stamp) == ACTION_READ && !((stamp ^ write) & (-TICK | view->wave_mask));
}

/* Whether `own` reads a value that its lane has stored too, beside the one that `stamp` names. */
static bool reads_own_store(const struct block *block, const struct view *view, uint64_t stamp,
                            uint64_t own, uint64_t address)
{
    return block->agreements.count && is_read(kind_of(own)) && is_store(kind_of(stamp)) &&
           warp_agreed(block, stamp, own, address) && is_of_one_warp(stamp, own) &&
           is_of_own_block(block, view, stamp);
}

/* Whether a plain store may undo an atomic that counts, and is not just there to poll a flag. */
static bool undoes_count(const struct block *block, const struct view *view, uint64_t store,
                         uint64_t atomic)
{
    if (kind_of(store) != ACTION_FENCED_WRITE || !is_atomic(kind_of(atomic)) ||
        !is_of_launch(view, atomic))
        return false;
    const struct check_site *site = &block->table->sites[site_of(atomic)];
    return site->adds && !site->polls;
}

/* Whether one of the two is an atomic for its own block, and the other is of another. */
static bool leaves_scope(const struct block *block, const struct view *view, uint64_t earlier,
                         uint64_t own)
{
    if (!view->lanes_apart || !is_of_launch(view, earlier))
        return false;
    const struct check_site *sites = block->table->sites;
    return (sites[site_of(earlier)].stays_in_block || sites[site_of(own)].stays_in_block) &&
           !is_of_own_block(block, view, earlier);
}

/* Whether two accesses that are not ordered make a race. */
static bool conflicts(const struct block *block, enum space space, const struct history *history,
                      int cell, uint64_t own)
{
    const struct view *view = &block->views[space];
    uint64_t earlier = history->stamps[cell];
    uint64_t earlier_kind = kind_of(earlier), own_kind = kind_of(own);
    if (!shares_bytes(earlier, own) || (is_read(earlier_kind) && is_read(own_kind)))
        return false;
    /* The reader may be one of the writers, which is known only within a block. */
    if (earlier_kind == KIND_SAME_WRITE && is_read(own_kind))
        return own_kind == ACTION_READ && is_of_block(view, earlier) &&
               !(block->agreeing_waves & wave_bit(block, own));
    if (!may_signal(earlier_kind) || !may_signal(own_kind) ||
        leaves_scope(block, view, earlier, own) || undoes_count(block, view, earlier, own) ||
        undoes_count(block, view, own, earlier))
        return true;
    if (!is_store(earlier_kind) || !is_store(own_kind) || is_polled(view, history))
        return false;
    /* The first to poll a flag in global memory may be the host, or may come much later. */
    return space == IN_SHARED || earlier_kind != ACTION_VOLATILE_WRITE ||
           own_kind != ACTION_VOLATILE_WRITE;
}

/* Whether a cell holds a store to the same bytes that `own` is not ordered with. One that several
 * made alike stands for them all, so only a barrier is sure to order it. */
static bool is_rival_store(const struct view *view, const struct history *history, int cell,
                           uint64_t own)
{
    uint64_t stamp = history->stamps[cell];
    if (is_expired(view, stamp) || !is_store(kind_of(stamp)) || !shares_bytes(stamp, own))
        return false;
    return !history->ordered[cell] ||
           (kind_of(stamp) == KIND_SAME_WRITE && !is_before_barrier(view, stamp));
}

/* Whether a store only puts back what another, not ordered with it, has put there. */
static bool repeats_store(const struct view *view, const struct history *history, uint64_t own,
                          uint64_t address, const struct run *run)
{
    bool has_rival = false;
    for (int cell = 0; cell < CELLS && !has_rival; cell++)
        has_rival = is_rival_store(view, history, cell, own);
    size_t size = (size_t)__builtin_popcountll(own & STAMP_BYTES);
    return has_rival && run->bytes &&
           !memcmp((void *)(uintptr_t)address, run->bytes + (address - run->address), size);
}

/* ---- Which stamp makes room ---- */

/* Why a stamp could give its cell to a new one, from the most that is lost to the least. */
enum dispensability {
    INDISPENSABLE,
    ORDERED_STORE, /* it precedes the new one, but others may yet race with it */
    OUTWEIGHED,    /* concurrent, but the new one is a store, or the first is of another launch */
    NEARER,        /* the new one differs more from the first cell */
    ORDERED_READ,  /* or an ordered atomic */
    EXPIRED,       /* it precedes the whole launch */
    SUPERSEDED,    /* the new one takes its part, for all of its bytes */
};

/* For a read or an atomic that is concurrent with the stamp in the second cell. */
static enum dispensability second_dispensability(const struct view *view,
                                                 const struct history *history, uint64_t own)
{
    uint64_t first = history->stamps[FIRST_CELL], second = history->stamps[SECOND_CELL];
    if (is_store(kind_of(second)) || !is_of_launch(view, second))
        return is_of_launch(view, first) ? INDISPENSABLE : OUTWEIGHED;
    bool adds_kind = kind_of(own) != kind_of(first) && kind_of(second) == kind_of(first);
    bool adds_bytes = own & ~(first | second) & STAMP_BYTES;
    return adds_kind || adds_bytes || lies_further(view, IN_GLOBAL, first, second, own)
               ? NEARER
               : INDISPENSABLE;
}

static enum dispensability dispensability(const struct view *view, const struct history *history,
                                          int cell, uint64_t own)
{
    uint64_t stamp = history->stamps[cell];
    bool covered = !(stamp & ~own & STAMP_BYTES), alike = kind_of(stamp) == kind_of(own);
    bool stored = is_store(kind_of(stamp)), stores = is_store(kind_of(own));
    if (history->ordered[cell] && covered && (alike || stores))
        return SUPERSEDED;
    if (is_expired(view, stamp))
        return EXPIRED;
    if (history->ordered[cell])
        return stored ? ORDERED_STORE : ORDERED_READ;
    if (stores)
        return stored && covered ? SUPERSEDED : OUTWEIGHED;
    return cell == SECOND_CELL ? second_dispensability(view, history, own) : INDISPENSABLE;
}

/* Whether `stamp` is what the same wave did at the same time to other bytes of the word. */
static bool is_sibling(const struct view *view, uint64_t stamp, uint64_t own)
{
    bool loses_threads = view->lanes_apart && (own & STAMP_PACKED);
    return !((stamp ^ own) & sibling_bits(view)) && !loses_threads && (stamp & ~own & STAMP_BYTES);
}

static void remember(const struct view *view, const struct shadow *shadow, size_t word,
                     const struct history *history, uint64_t own)
{
    bool stores = is_store(kind_of(own));
    if (stores && (own & STAMP_BYTES) == STAMP_BYTES) {
        shadow->cells[WRITE_CELL][word] = own;
        return;
    }
    int chosen = 0;
    enum dispensability best = INDISPENSABLE;
    for (int cell = stores ? WRITE_CELL : FIRST_CELL; cell < CELLS; cell++) {
        if (is_sibling(view, history->stamps[cell], own)) {
            shadow->cells[cell][word] |= own & STAMP_BYTES;
            return;
        }
        enum dispensability found = dispensability(view, history, cell, own);
        /* Of stores to other bytes, the older ones have been open to a race for longer. */
        if (found > best || (found == best && found == OUTWEIGHED && stores)) {
            best = found;
            chosen = cell;
        }
    }
    if (best != INDISPENSABLE)
        shadow->cells[chosen][word] = own;
}

/* ---- One word ---- */

/* Of the run's bytes from `address` to the end of that word. */
static uint64_t own_stamp(const struct scan *scan, uint64_t address)
{
    const struct run *run = scan->run;
    uint64_t skipped = address % WORD_BYTES, left = run->address + run->size - address;
    uint64_t count = left < WORD_BYTES - skipped ? left : WORD_BYTES - skipped;
    uint64_t bytes = ((1U << count) - 1) << skipped;
    uint64_t thread = run_thread_at(run, address);
    return (scan->model & ~(uint64_t)STAMP_BYTES) | thread << THREAD_SHIFT | bytes;
}

static bool is_possible(const struct view *view, int cell, uint64_t stamp)
{
    if (!stamp)
        return true;
    bool is_from_the_future = is_of_block(view, stamp) && time_of(stamp) > time_of(view->now);
    return (stamp & STAMP_BYTES) && !is_from_the_future &&
           (cell != WRITE_CELL || is_store(kind_of(stamp)));
}

/* Returns the stamp for a store that has repeated another. */
static uint64_t note_agreement(struct block *block, const struct view *view,
                               const struct history *history, uint64_t own)
{
    block->agreeing_waves |= wave_bit(block, own);
    if (is_of_block(view, history->stamps[WRITE_CELL]))
        block->agreeing_waves |= wave_bit(block, history->stamps[WRITE_CELL]);
    if (kind_of(own) == ACTION_VOLATILE_WRITE)
        return own;
    return (own & ~(uint64_t)STAMP_KIND) | KIND_SAME_WRITE << KIND_SHIFT;
}

void race_judge_word(const struct scan *scan, uint64_t address, struct verdict *verdict)
{
    struct block *block = scan->block;
    const struct shadow *shadow = scan->shadow;
    enum space space = space_of(shadow);
    const struct view *view = &block->views[space];
    uint64_t own = own_stamp(scan, address);
    size_t word = (address - shadow->base) / WORD_BYTES;
    ASSERT(space == IN_SHARED || shadow->lines[word / LINE_WORDS].lock);

    struct history history;
    uint64_t write = shadow->cells[WRITE_CELL][word];
    bool saw_write = was_seen(block, write, own, address);
    for (int cell = 0; cell < CELLS; cell++) {
        history.stamps[cell] = shadow->cells[cell][word];
        ASSERT(is_possible(view, cell, history.stamps[cell]));
        history.ordered[cell] = precedes(block, space, history.stamps[cell], own) ||
                                was_seen(block, history.stamps[cell], own, address) ||
                                reads_own_store(block, view, history.stamps[cell], own, address) ||
                                (saw_write && led_to_flag(view, history.stamps[cell], write));
    }
    if (is_store(scan->run->action) && repeats_store(view, &history, own, address, scan->run)) {
        own = note_agreement(block, view, &history, own);
    } else if (!verdict->own) {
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

void race_report(struct block *block, enum space space, const struct verdict *verdict)
{
    flags_catch_up(block);
    for (int cell = 0; cell < CELLS; cell++) {
        uint64_t stamp = verdict->stamps[cell];
        if (!stamp)
            continue;
        struct operation *other = rival_operation(block, space, stamp);
        if (other && !flags_excuse(block->operation, verdict->own, other, stamp))
            describe_race(block, verdict->address, verdict->own, other, stamp);
    }
}
