/* What is decided for a kernel as a whole before it is widened. The analyses fill it in, in the
 * order of its fields, and the widener only reads it.
 *
 * A *gang* is the threads that run together under one mask. It is a wave wherever a program could
 * tell, and otherwise whatever size runs best. A gang is made of *parts*, each one machine vector
 * of `lanes` threads. */
#ifndef ROSEHIP_COMPILER_CPU_ANALYSIS_PLAN_H
#define ROSEHIP_COMPILER_CPU_ANALYSIS_PLAN_H

#include "abi/cpu_kernel.h"
#include "base/array.h"
#include "base/bundle.h"
#include "base/map.h"
#include "compiler/cpu/target/options.h"

enum { MAX_PARTS = 8, MOST_GANG_LANES = 64 };

/* A kernel that makes shared pointers from numbers has its shared memory aligned to this many bits.
 * Those bits of a flat address are then its offset, as they are on the chip. */
enum { SHARED_WINDOW_BITS = 20 };

/* Bytes on each side of shared memory. Reading a little outside it is harmless on the chip. */
enum { SHARED_MARGIN = 256 };
/* In checked code, so that a shifted pointer to a local array is not taken for a shared one. */
enum { CHECKED_SHARED_MARGIN = 64 << 10 };

struct streaming {
    uint64_t thread_bytes; /* in arrays that the threads walk through side by side */
    struct map read;       /* the objects that the kernel reads */
    unsigned ways;         /* how many stretches of blocks take turns */
    bool bypass;           /* stores may bypass the cache */
};

struct pending_table;

struct plan {
    const struct unit *unit;
    const struct cpu_options *options;
    const struct target *target; /* the options' */
    LLVMTargetDataRef layout;    /* the unit's */

    bool is_of_tiles; /* it is analyse_tiles' own, and no code is made from it */
    bool is_outdated; /* a pass has changed the kernel since */

    /* layout.c */
    unsigned lanes;
    struct bundle_arg *arguments;
    struct map shared; /* shared variable -> its offset, a uint64_t */
    uint64_t shared_bytes, shared_align;

    /* divergence.c, waits.c */
    struct map analyses; /* function -> struct analysis */
    bool may_wait;
    bool may_poll; /* a loop's end may hang on a plain load of what the host can write */

    /* lockstep.c */
    bool needs_lockstep; /* lanes of a wave may meet in global memory */
    ARRAY(struct apart_pointer)
    apart; /* else they do not, provided that these arguments are apart */

    /* gangs.c */
    unsigned parts;
    bool has_barriers, observes_wave;
    bool coroutines; /* each wave is one; otherwise the code loops over the gangs */

    /* rows.c */
    unsigned wanted_strip; /* the threads of one, if the kernel is to be cut into strips */
    unsigned block_axis;   /* along which blocks follow each other, though their threads stay put */
    unsigned wanted_axis;  /* the one that is to change places with x, or 0 */
    unsigned gangs_in_turn; /* that a block runs before its neighbour has a turn; 0 for all */

    /* records.c, streaming.c, deferral.c */
    struct map records; /* load or store -> the struct record that it is a member of */
    struct streaming streaming;
    struct map deferred; /* atomic -> its table, which is one of `pending` */
    ARRAY(struct pending_table *) pending;

    /* regions.c */
    struct map regions;      /* node -> the struct region that starts there */
    bool regions_need_apart; /* the lanes of one might meet if the arguments were not `apart` */
    bool trusts_lanes;       /* those of one might meet anyway, which is for the checker to find */
};

static inline unsigned gang_size(const struct plan *plan)
{
    return plan->lanes * plan->parts;
}

/* Whether the lanes of a wave may run one after another. */
static inline bool splits_waves(const struct plan *plan)
{
    unsigned threads = block_threads(plan->options) ?: MAX_THREADS;
    return is_regrouped(plan->options) ||
           (gang_size(plan) < plan->unit->wave_size && gang_size(plan) < threads);
}

static inline unsigned most_gangs(const struct plan *plan)
{
    unsigned threads = block_threads(plan->options) ?: MAX_THREADS;
    return (threads + gang_size(plan) - 1) / gang_size(plan);
}

/* Whether it is the pointer to offset 0 of shared memory, which LLVM spells as null. */
bool is_shared_start(LLVMValueRef value);

/* How many neighbouring parts always lie in the same row of the block. */
unsigned parts_in_row(const struct plan *plan);

/* The analyses, which fill in unit->plan. */
void plan_layout(const struct unit *unit);
void plan_shapes(const struct unit *unit);
void plan_waits(const struct unit *unit);
void plan_lockstep(const struct unit *unit);
void plan_gangs(const struct unit *unit);
void plan_rows(const struct unit *unit);
void plan_records(const struct unit *unit);
void plan_streaming(const struct unit *unit);
void plan_deferral(const struct unit *unit);
void plan_fast_paths(const struct unit *unit);
void plan_clusters(const struct unit *unit);
void plan_regions(const struct unit *unit);

#endif
