/* The race detector for lanes whose elements lie apart, where each word gets its cells at once. */
#include "runtime/check/block.h"

#include "runtime/check/race_group.h"
#include "runtime/check/race_line.h"

/* What the loop reads, where its stores cannot reach, so that it stays in registers. */
struct scatter {
    struct view view;
    struct shadow shadow;
    bool signalled, has_acquired;
};

/* The line is taken. Returns false, with no stamp made, if the word needs a closer look. */
ALWAYS_INLINE bool try_word(const struct scatter *scatter, const struct shadow *shadow,
                            enum space space, size_t word, struct group group)
{
    struct line *line = &scatter->shadow.lines[word / LINE_WORDS];
    uint64_t bit = lane_bit(word % LINE_WORDS);
    if (!((line->in_cells | line->in_entries) & bit)) {
        line->in_cells |= bit;
        *(is_store(kind_of(group.own)) ? group.write : group.first) = group.own;
        return true;
    }
    if (line->in_entries & bit)
        line_spill(line, shadow, word - word % LINE_WORDS, bit);
    if ((group.own & STAMP_BYTES) != STAMP_BYTES)
        return try_part(&scatter->view, space, group);
    return try_group(&scatter->view, space, group, 1, scatter->has_acquired);
}

/* Each lock waits for the stores before it, so their misses would not overlap. */
static void prefetch_stores(const struct shadow *shadow, const struct lane_order *order,
                            const uint64_t *addresses)
{
    enum { NEAR = GROUP_WORDS * WORD_BYTES };
    uint64_t latest = 0;
    for (unsigned i = 0; i < order->count; i++) {
        uint64_t address = addresses[order->lanes[i]];
        if (address - latest < NEAR)
            continue;
        size_t word = (address - shadow->base) / WORD_BYTES;
        __builtin_prefetch(&shadow->lines[word / LINE_WORDS], 1);
        __builtin_prefetch(&shadow->cells[WRITE_CELL][word], 1);
        __builtin_prefetch((void *)(uintptr_t)address, 1);
        latest = address;
    }
}

/* The arguments from `space` on are constants wherever that pays. */
ALWAYS_INLINE uint64_t try_lanes(struct block *block, const struct shadow *shadow,
                                 const struct run *run, const struct lane_order *order,
                                 const uint64_t *addresses, enum space space, bool lanes_apart,
                                 uint64_t size, enum check_action action)
{
    const struct scatter scatter = {view_by_rules(&block->views[space], lanes_apart),
                                    {.base = shadow->base,
                                     .lines = shadow->lines,
                                     .cells = {shadow->cells[WRITE_CELL], shadow->cells[FIRST_CELL],
                                               shadow->cells[SECOND_CELL]}},
                                    block->signalled,
                                    has_acquired(block, run->thread)};
    uint64_t model =
        race_stamp(&block->views[space], run) & ~(uint64_t)(STAMP_SHAPE | STAMP_PACKED);
    uint64_t bytes = size < WORD_BYTES ? (1U << size) - 1 : STAMP_BYTES, left = 0;
    const char *values = run->bytes;
    struct line *taken = NULL;
    for (unsigned i = 0, count = order->count; i < count; i++) {
        uint64_t lane = order->lanes[i], address = addresses[lane];
        uint64_t own = (model + (lane << THREAD_SHIFT)) | action << KIND_SHIFT |
                       (size < WORD_BYTES ? bytes << address % WORD_BYTES : bytes);
        size_t word = (address - scatter.shadow.base) / WORD_BYTES;
        struct line *line = &scatter.shadow.lines[word / LINE_WORDS];
        bool is_plain = true;
        for (size_t half = 0; half * WORD_BYTES < size && is_plain; half++) {
            struct group group = cells_at(&scatter.shadow, word + half, 1, own);
            if (!is_store(action) && !scatter.signalled &&
                (line->in_cells & lane_bit((word + half) % LINE_WORDS)) &&
                needs_nothing(&scatter.view, space, group, 1))
                continue;
            if (line != taken && taken)
                release_line(taken, space);
            if (line != taken)
                take_line(taken = line, &scatter.view, space);
            is_plain = try_word(&scatter, shadow, space, word + half, group);
        }
        if (!is_plain)
            left |= lane_bit(lane);
        else if (stores_early(space, action, values))
            memcpy((void *)(uintptr_t)address, values + lane * size, size);
    }
    if (taken)
        release_line(taken, space);
    return left;
}

ALWAYS_INLINE uint64_t try_in_space(struct block *block, const struct shadow *shadow,
                                    const struct run *run, const struct lane_order *order,
                                    const uint64_t *addresses, enum space space, bool lanes_apart)
{
    block->views[space].stamped = true;
    if (run->size == WORD_BYTES && run->action == ACTION_WRITE)
        return try_lanes(block, shadow, run, order, addresses, space, lanes_apart, WORD_BYTES,
                         ACTION_WRITE);
    if (run->size == WORD_BYTES && run->action == ACTION_READ)
        return try_lanes(block, shadow, run, order, addresses, space, lanes_apart, WORD_BYTES,
                         ACTION_READ);
    if (run->size == WORD_BYTES)
        return try_lanes(block, shadow, run, order, addresses, space, lanes_apart, WORD_BYTES,
                         run->action);
    return try_lanes(block, shadow, run, order, addresses, space, lanes_apart, run->size,
                     run->action);
}

static __attribute__((noinline)) uint64_t try_by_lane(struct block *block,
                                                      const struct shadow *shadow,
                                                      const struct run *run,
                                                      const struct lane_order *order,
                                                      const uint64_t *addresses)
{
    if (scopes_matter(block, shadow, run)) {
        uint64_t all = 0;
        for (unsigned i = 0; i < order->count; i++)
            all |= lane_bit(order->lanes[i]);
        return all;
    }
    warp_enter(block, run->thread, space_of(shadow));
    if (shadow->is_shared)
        return try_in_space(block, shadow, run, order, addresses, IN_SHARED, true);
    return try_in_space(block, shadow, run, order, addresses, IN_GLOBAL, true);
}

uint64_t race_try_lanes(struct block *block, const struct shadow *shadow, const struct run *run,
                        const struct lane_order *order, const uint64_t *addresses)
{
    if (!shadow->is_shared && is_store(run->action))
        prefetch_stores(shadow, order, addresses);
    if (block->views[IN_GLOBAL].lanes_apart)
        return try_by_lane(block, shadow, run, order, addresses);
    if (shadow->is_shared)
        return try_in_space(block, shadow, run, order, addresses, IN_SHARED, false);
    return try_in_space(block, shadow, run, order, addresses, IN_GLOBAL, false);
}
