/* Stamps, and how a block sees them in time. */
#ifndef ROSEHIP_RUNTIME_CHECK_STAMP_H
#define ROSEHIP_RUNTIME_CHECK_STAMP_H

#include "abi/cpu_check.h"

#include <stdbool.h>

/* For what the vector loops call. Such functions are written without branches. */
#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* A stamp is one access to a word. From the top: the time, the thread in its block, the site,
 * whether each element of the word was the next thread's, the kind, and a bit for each byte. */
enum {
    STAMP_BYTES = 0xf,
    KIND_SHIFT = 4,
    STAMP_KIND = 7 << KIND_SHIFT,
    STAMP_PACKED = 1 << 7,
    SITE_SHIFT = 8,
    STAMP_SITES = CHECK_RACE_SITES,
    THREAD_SHIFT = 22,
    STAMP_THREADS = 1 << 10,
    TIME_SHIFT = 32,
};
#define TICK (UINT64_C(1) << TIME_SHIFT)
#define TIME_END (UINT64_C(1) << (64 - TIME_SHIFT))

/* A kind is an enum check_action up to ACTION_WRITE, or a write that several made alike. */
enum { KIND_SAME_WRITE = ACTION_WRITE + 1 };

ALWAYS_INLINE uint64_t kind_of(uint64_t stamp)
{
    return (stamp & STAMP_KIND) >> KIND_SHIFT;
}

static inline uint32_t site_of(uint64_t stamp)
{
    return (stamp >> SITE_SHIFT) & (STAMP_SITES - 1);
}

static inline uint32_t thread_of(uint64_t stamp)
{
    return (stamp >> THREAD_SHIFT) & (STAMP_THREADS - 1);
}

static inline uint64_t time_of(uint64_t stamp)
{
    return stamp >> TIME_SHIFT;
}

/* The bits of a stamp that tell waves of this size apart. */
static inline uint64_t wave_mask_for(uint32_t wave_size)
{
    return (uint64_t)(STAMP_THREADS - wave_size) << THREAD_SHIFT;
}

enum { WARP_LANES = 32 };
#define LANE_BITS ((uint64_t)(WARP_LANES - 1) << THREAD_SHIFT)

ALWAYS_INLINE bool is_of_one_warp(uint64_t stamp, uint64_t other)
{
    return ((stamp ^ other) & wave_mask_for(WARP_LANES)) == 0;
}

static inline uint32_t lane_of(uint64_t stamp)
{
    return thread_of(stamp) % WARP_LANES;
}

/* The lanes of a warp that may have made it. */
static inline uint32_t lanes_of(uint64_t stamp)
{
    return (stamp & STAMP_PACKED ? STAMP_BYTES : 1U) << lane_of(stamp);
}

/* The thread that touched this byte of the word. */
static inline uint32_t thread_at_byte(uint64_t stamp, const struct check_site *site, uint64_t byte)
{
    uint64_t first_byte = (uint64_t)__builtin_ctzll(stamp & STAMP_BYTES);
    bool is_anothers = (stamp & STAMP_PACKED) && site->size && byte > first_byte;
    return thread_of(stamp) + (is_anothers ? (uint32_t)(byte - first_byte) / site->size : 0);
}

ALWAYS_INLINE uint64_t later(uint64_t time, uint64_t other)
{
    return time > other ? time : other;
}

static inline bool is_read(uint64_t kind)
{
    return kind <= ACTION_ATOMIC_READ;
}

static inline bool is_atomic(uint64_t kind)
{
    return kind >= ACTION_ATOMIC_READ && kind <= ACTION_ATOMIC_WRITE;
}

/* A write that is not atomic. */
static inline bool is_store(uint64_t kind)
{
    return kind >= ACTION_VOLATILE_WRITE;
}

enum space { IN_GLOBAL, IN_SHARED, SPACE_COUNT };

/* The times before which a meeting of lanes has ordered their accesses: see warp_order.c. */
struct met {
    uint64_t stores, others;
};

ALWAYS_INLINE uint64_t time_met(struct met met, uint64_t stamp)
{
    uint64_t if_store = -(uint64_t)is_store(kind_of(stamp));
    return (met.stores & if_store) | (met.others & ~if_store);
}

/* The meetings of a whole warp, and those in which it was cut into equal tiles. */
struct meetings {
    struct met whole, tiled;
    uint64_t tile_bits; /* those of a stamp that tell the tiles apart */
};

ALWAYS_INLINE bool have_plainly_met(const struct meetings *meetings, uint64_t stamp, uint64_t own)
{
    uint64_t by_whole = time_met(meetings->whole, stamp),
             by_tile = time_met(meetings->tiled, stamp);
    by_whole = is_of_one_warp(stamp, own) ? by_whole : 0;
    by_tile = (stamp ^ own) & meetings->tile_bits ? 0 : by_tile;
    return stamp < later(by_whole, by_tile);
}

/* How a block sees the stamps in one space. Times are kept shifted, as they are in a stamp. Each
 * block has a stretch of global time, and gets another when that runs out; shared memory has a time
 * of its own on each thread. */
struct view {
    uint64_t horizon;             /* all before it precedes the whole launch */
    uint64_t dead;                /* all before it also precedes whatever else may yet run */
    uint64_t launch, launch_span; /* the times of this launch */
    uint64_t block, block_span;   /* and of this block's latest stretch */
    uint64_t epoch_span;          /* how much of that lies before the latest barrier */
    uint64_t barrier;             /* the time of that barrier, in whichever stretch */
    uint64_t known, known_span;   /* another operation, which was found to precede this one */
    uint64_t now;
    uint64_t wave_mask;       /* the bits of a stamp that tell the waves apart, or the threads */
    bool stamped;             /* since the latest tick */
    bool lanes_apart;         /* by CUDA's rules. Then each stamp must name the very thread. */
    struct meetings meetings; /* of the warp that is being checked */
};

/* A copy for a loop, which then has no code for the other rules. */
ALWAYS_INLINE struct view view_by_rules(const struct view *view, bool lanes_apart)
{
    struct view copy = *view;
    copy.lanes_apart = lanes_apart;
    return copy;
}

ALWAYS_INLINE bool is_expired(const struct view *view, uint64_t stamp)
{
    return stamp < view->horizon;
}

ALWAYS_INLINE bool is_of_launch(const struct view *view, uint64_t stamp)
{
    return stamp - view->launch < view->launch_span;
}

ALWAYS_INLINE bool is_of_block(const struct view *view, uint64_t stamp)
{
    return stamp - view->block < view->block_span;
}

/* Of this block, and made before its latest barrier. */
ALWAYS_INLINE bool is_before_barrier(const struct view *view, uint64_t stamp)
{
    return stamp - view->block < view->epoch_span;
}

/* Whether the view alone shows that `stamp` precedes `own`. If not, it still may. */
ALWAYS_INLINE bool plainly_precedes(const struct view *view, enum space space, uint64_t stamp,
                                    uint64_t own)
{
    bool same_wave = ((stamp ^ own) & view->wave_mask) == 0;
    if (view->lanes_apart)
        same_wave |= have_plainly_met(&view->meetings, stamp, own);
    if (space == IN_SHARED)
        return is_expired(view, stamp) | same_wave;
    bool of_known_operation = stamp - view->known < view->known_span;
    return is_expired(view, stamp) | is_before_barrier(view, stamp) |
           (is_of_block(view, stamp) & same_wave) | of_known_operation;
}

/* Whether `own` lies further from `first` than `second` does: those two are of one block or warp,
 * and it is of another. */
ALWAYS_INLINE bool lies_further(const struct view *view, enum space space, uint64_t first,
                                uint64_t second, uint64_t own)
{
    bool of_one_block = space == IN_SHARED || (first ^ second) < view->block_span;
    bool leaves_them = (space == IN_GLOBAL) & !is_of_block(view, first);
    if (view->lanes_apart)
        leaves_them |= is_of_one_warp(first, second) & !is_of_one_warp(first, own);
    return of_one_block & leaves_them;
}

/* The bits in which two stamps must agree to be kept as one, for the bytes of both. */
ALWAYS_INLINE uint64_t sibling_bits(const struct view *view)
{
    return -TICK | view->wave_mask | STAMP_KIND | (view->lanes_apart ? STAMP_PACKED : 0);
}

#endif
