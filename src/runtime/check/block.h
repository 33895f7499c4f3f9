/* The state of the block, or the copy, that a thread is checking. */
#ifndef ROSEHIP_RUNTIME_CHECK_BLOCK_H
#define ROSEHIP_RUNTIME_CHECK_BLOCK_H

#include "runtime/check/async_copies.h"
#include "runtime/check/objects.h"
#include "runtime/check/operation.h"
#include "runtime/check/warp.h"

/* A wave's latest fence follows the block's accesses before one time, and its own before another.
 */
struct cover {
    uint64_t block, wave;
};

/* The releases that a wave has seen: none after `sequence`, and only through addresses that hash to
 * a bit of `through`. */
struct knowledge {
    uint64_t sequence, through;
};

struct wave {
    uint32_t barriers;
    struct cover in_block[SPACE_COUNT], in_device; /* for fences of each scope */
    bool has_fenced;
    uint8_t flag_stores; /* how many more of its plain stores may be meant as flags */
    uint64_t released;   /* the bits through which those covers have gone out */
    struct knowledge knowledge;
    /* Of a warp: the lanes for which the covers have gone out; and those that have neither acquired
     * the knowledge nor met a lane that has, with the most that they may know. */
    uint32_t released_lanes, uninformed;
    struct knowledge earlier;
    /* The latest time and wave that the knowledge was found to hold. */
    uint64_t ordered[SPACE_COUNT];
};

enum {
    CACHED_OBJECTS = 64,
    CACHED_PAGES = 16,
    CACHED_SITES = 32,
    SHARED_SHADOW_SIZE = 256 << 10,
    KEPT_BARRIERS = 64,
    KEPT_SOURCES = 32
};

struct passage {
    uint32_t site, thread, count;
};

struct block {
    struct operation *operation;
    uint64_t serial;
    const struct cpu_launch *launch; /* NULL in a copy */
    const struct check_table *table;
    uint64_t number;
    unsigned wave_shift;

    struct view views[SPACE_COUNT];
    struct shadow shared;
    struct wave waves[MOST_WAVES];
    uint32_t agreeing_waves; /* have stored what another did, since the latest barrier */
    bool signalled;          /* some wave has fenced or acquired */
    uint64_t heard_time;     /* flags.c's: of the latest flag that another operation wrote */
    uint64_t latest_poll;    /* and the address of a poll, which no acquire may follow */
    struct map watched;      /* signals.c's */

    uint32_t barriers;
    struct passage latest_barriers[MOST_WAVES][KEPT_BARRIERS], tails[CHECK_MOST_TAILS];
    uint64_t tails_seen;
    bool barriers_disagree;

    /* quiet.c's. By root: the kernel's flag, and how much of a shared variable is written. */
    uint8_t quiet[CHECK_MOST_ROOTS];
    uint32_t sound_bytes[CHECK_MOST_ROOTS];
    bool has_looked_at_shared, skips_global;

    struct pattern_use pattern_uses[1 << PATTERN_USE_BITS];
    struct object *cached[CACHED_OBJECTS];
    struct host_page {
        uint64_t serial, number;
    } host_pages[CACHED_PAGES]; /* that an operation has found to be pageable memory */
    /* The latest that each site touched, or `shared`. */
    const struct shadow *site_shadows[CACHED_SITES];
    struct other_operation {
        uint64_t start, span;
        struct operation *operation;
    } unordered; /* the latest that was found not to precede this one */
    struct check_bounds all_shared, dynamic_shared, arguments, grid_state;
    struct check_bounds stacks[CPU_MAX_WAVES + 1];
    /* By site and thread: the latest address that was read unwritten. */
    uint64_t taint_sources[KEPT_SOURCES][STAMP_THREADS];

    /* Of a CUDA kernel. By warp and word: the lanes that one store had give it the same value. */
    struct map agreements;
    struct warp warps[MOST_WAVES];
    bool has_named_barriers; /* or else the next is not in use */
    struct named_barriers named;
    struct async_copies *async; /* NULL until a kernel has started one */
};

extern FAST_THREAD_LOCAL struct block *this_block;
extern const struct check_services check_services;

/* Bytes that one thread, or neighbouring threads of a wave, touch at one site. */
struct run {
    uint64_t address, size;
    uint32_t thread;
    unsigned element_shift; /* log2 of each thread's share */
    uint32_t site;
    enum check_action action;
    const char *bytes; /* that a write stores, if they are known */
    uint64_t gaps;     /* of aligned words, each a thread's: a bit for those that it leaves out */
};
enum { ONE_THREAD = 63 }; /* an element_shift */

static inline uint64_t run_thread_at(const struct run *run, uint64_t address)
{
    return run->thread + ((address - run->address) >> run->element_shift);
}

static inline uint64_t lane_bit(uint64_t lane)
{
    return UINT64_C(1) << lane;
}

/* Its high bits are the good ones. */
static inline uint64_t hash_address(uint64_t address)
{
    return address / WORD_BYTES * UINT64_C(0x9e3779b97f4a7c15);
}

static inline enum space space_of(const struct shadow *shadow)
{
    return shadow->is_shared ? IN_SHARED : IN_GLOBAL;
}

static inline struct wave *wave_of(struct block *block, uint32_t thread)
{
    return &block->waves[thread >> block->wave_shift];
}

static inline struct warp *warp_of(struct block *block, uint32_t thread)
{
    return &block->warps[thread / WARP_LANES];
}

/* Before an access of that thread's warp is checked. */
static inline void warp_enter(struct block *block, uint32_t thread, enum space space)
{
    block->views[space].meetings = warp_of(block, thread)->plain[space];
}

static inline bool has_acquired(struct block *block, uint32_t thread)
{
    return block->signalled && wave_of(block, thread)->knowledge.sequence;
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): the first argument names a variable.
#define FOR_LANES(lane, mask)                                                                      \
    for (uint64_t lane##_left = (mask), lane;                                                      \
         lane##_left && (lane = (uint64_t)__builtin_ctzll(lane##_left), true);                     \
         lane##_left &= lane##_left - 1)

#define GANG_SERVICE(name)                                                                         \
    uint64_t name(uint32_t thread, uint32_t site, uint64_t mask, struct check_lanes *lanes)

/* block.c */
/* Makes this thread's state that of the operation's first block. */
struct block *block_enter(struct operation *operation);

/* bounds.c */
const struct check_bounds *block_find_bounds(struct block *block, uint64_t address);
/* NULL if nothing is remembered of the address. */
struct shadow *block_find_shadow(struct block *block, uint64_t address);
/* Whether these bytes are the program's own memory, and the device may use that. */
bool block_reaches_pageable(struct block *block, uint64_t address, uint64_t size);
const struct check_bounds *bounds_find(uint64_t address);
const struct check_bounds *bounds_of_dynamic_shared(void);
GANG_SERVICE(serve_find);
GANG_SERVICE(serve_fault);

/* access.c */
GANG_SERVICE(serve_access);
GANG_SERVICE(serve_use);
GANG_SERVICE(serve_part_of_wave);

/* unwritten.c */
/* Before a run is read whose bytes do not all count as written: some may turn out to be. */
void unwritten_prepare_read(struct block *block, const struct shadow *shadow,
                            const struct run *run);
/* Returns the lanes that read a taint. `run` is that of the lanes from `first` on. */
uint64_t follow_taints(struct block *block, const struct shadow *shadow, const struct run *run,
                       uint64_t first, uint64_t run_lanes, struct check_lanes *lanes);

/* transfers.c */
GANG_SERVICE(serve_copy);
GANG_SERVICE(serve_fill);
/* Checks a copy, a fill, hipFreeAsync or the write of a value, and carries it out. */
void transfer_run(struct operation *operation);
/* Cuts the run short at the end of its object, and looks for races. If it `reads`, returns how many
 * of its bytes come before the first unwritten one; else its size. */
size_t transfer_check_run(struct block *block, struct run *run, bool reads);

/* native.c: checks a library's call just before it runs. */
void check_native(struct operation *operation);

/* quiet.c */
/* For the start of an operation on this thread. A kernel's launch and table are known. */
void quiet_begin(struct block *block);
void quiet_begin_block(struct block *block);
/* Whether a read from shared memory at this site cannot race. */
bool quiet_read_shared(struct block *block, const struct check_site *site, uint64_t address);
/* Bytes from `address` on are about to count as unwritten again. */
void quiet_spoil(struct block *block, const struct shadow *shadow, uint64_t address);
const uint8_t *quiet_roots(void);

/* Whether the block's accesses to this memory must be looked at for races. */
static inline bool race_matters(const struct block *block, const struct shadow *shadow)
{
    return shadow->lines &&
           (shadow->is_shared || !block->skips_global || shadow->latest_writer == block->serial);
}

/* Whether a run of a CUDA kernel is of atomics whose scopes must be compared, word by word. */
static inline bool scopes_matter(const struct block *block, const struct shadow *shadow,
                                 const struct run *run)
{
    if (!is_atomic(run->action) || shadow->is_shared)
        return false;
    if (!block->operation->has_block_atomics && block->table->sites[run->site].stays_in_block)
        block->operation->has_block_atomics = true;
    return block->operation->has_block_atomics;
}

/* race.c */
void race_check(struct block *block, const struct shadow *shadow, const struct run *run);
/* Each lock waits for the stores before it, so the misses of a wave's lines would not overlap. */
static inline void race_prefetch(const struct shadow *shadow, uint64_t address)
{
    const struct line *line = &shadow->lines[(address - shadow->base) / WORD_BYTES / LINE_WORDS];
    __builtin_prefetch(line, 1);
    __builtin_prefetch(&line->entries[LINE_ENTRIES - 1], 1);
    __builtin_prefetch((void *)(uintptr_t)address, 1);
}
/* That of a whole word which the run's first thread touches now. */
uint64_t race_stamp(const struct view *view, const struct run *run);

/* race_scatter.c */
/* Lanes, in an order that keeps those of one line together if that is plain to see. */
struct lane_order {
    unsigned count;
    uint8_t lanes[CHECK_MOST_LANES];
};
/* For lanes whose elements lie anywhere, but at a multiple of their size from the shadow's base.
 * `run` is lane 0's, but for its address. Returns those whose history is not plain, which are left
 * to race_check. */
uint64_t race_try_lanes(struct block *block, const struct shadow *shadow, const struct run *run,
                        const struct lane_order *order, const uint64_t *addresses);

/* race_lanes.c */
/* Looks for lanes of one store that undo each other's work. By CUDA's rules it returns those for
 * which an earlier lane with the same address stands. */
GANG_SERVICE(race_check_lanes);
/* Returns the same for a copy or a fill, but only the lanes that store the same bytes. */
uint64_t race_find_twins(struct block *block, uint32_t thread, uint64_t mask,
                         const struct check_lanes *lanes, bool copies);

/* warp_order.c */
void warps_begin_block(struct block *block);
GANG_SERVICE(serve_meeting);
void warp_order_lanes(struct block *block, uint32_t thread, uint32_t lanes, bool is_memory_barrier);
/* For two stamps of one warp of this block. */
bool warp_orders(struct block *block, enum space space, uint64_t stamp, uint64_t own);
/* These lanes store the same bytes at once, and one of them will be stamped for all. */
void warp_note_agreement(struct block *block, uint32_t thread, uint32_t lanes, uint64_t address,
                         uint64_t size);
bool warp_agreed(const struct block *block, uint64_t stamp, uint64_t own, uint64_t address);

/* warp_masks.c */
/* Lanes that come to a meeting together, and with the same mask. `thread` is lane 0. */
struct arrival {
    uint32_t thread, site, lanes, mask;
    bool is_memory_barrier;
};
/* `masks` are those of all the `active` lanes. */
void masks_check_meeting(struct block *block, const struct arrival *arrival, uint32_t active,
                         const uint32_t *masks);
void masks_check_barrier(struct block *block, uint32_t thread, uint32_t site, uint32_t lanes);

/* named_barriers.c */
GANG_SERVICE(serve_arrival);
GANG_SERVICE(serve_departure);
/* For two stamps of this block. */
bool named_barriers_order(const struct block *block, enum space space, uint64_t stamp,
                          uint64_t own);

/* signals.c */
GANG_SERVICE(serve_fence);
GANG_SERVICE(serve_acquire);
/* Returns the time that all stamps so far lie before. */
uint64_t signals_tick(struct block *block, enum space space);
void signals_release(struct block *block, uint32_t thread, uint64_t lanes, uint64_t address);
/* Whether the maker of `own` has acquired an access that `operation` made. */
bool signals_order(struct block *block, struct operation *operation, enum space space,
                   uint64_t stamp, uint64_t own);
/* Lanes of a warp share what they have acquired. */
void signals_meet(struct wave *wave, uint32_t lanes);
/* Whether the wave has learnt, by reading it, of the flags and atomics on the word at `address`. */
bool signals_has_watched(const struct block *block, uint32_t thread, uint64_t address);
/* Returns the lanes of a plain store whose words may be flags, so that they are to release. */
uint64_t signals_flag_lanes(struct block *block, uint32_t thread, uint64_t mask,
                            const struct check_lanes *lanes);
void signals_forget_watches(struct block *block);
/* Gives all waves what any has acquired or fenced. */
void signals_share(struct block *block);
/* All waves have met. */
void signals_pass_barrier(struct block *block);
void signals_free(struct operation *operation);
/* No operation is left. */
void signals_forget(void);

/* async_copies.c */
GANG_SERVICE(serve_async_start);
GANG_SERVICE(serve_async_commit);
GANG_SERVICE(serve_async_wait);
static inline bool async_is_pending(const struct block *block)
{
    return block->async && block->async->count;
}
/* Only while some copy is. */
void async_check_read(struct block *block, uint32_t thread, uint32_t site, uint64_t address,
                      uint64_t size);
void async_forget(struct block *block);
void async_free(struct block *block);

/* barriers.c */
GANG_SERVICE(serve_barrier);
GANG_SERVICE(serve_tail);

#endif
