/* CUDA's warps, whose lanes are not in lockstep. They *meet* at __syncwarp, at a shuffle or at any
 * other operation with a mask. */
#ifndef ROSEHIP_RUNTIME_CHECK_WARP_H
#define ROSEHIP_RUNTIME_CHECK_WARP_H

#include "abi/primitives.h"
#include "runtime/check/stamp.h"

enum { MOST_WAVES = 32 };
#define ALL_LANES UINT32_MAX

/* By lane: the times before which its accesses precede what some other lane does next. */
struct acquaintance {
    uint32_t stores[SPACE_COUNT][WARP_LANES], others[SPACE_COUNT][WARP_LANES];
};

/* The meetings of one kind and mask, while some lanes have been to more of them than others. */
struct round {
    uint32_t mask;
    bool is_memory_barrier;
    uint32_t site, thread; /* of the first to come to the latest */
    uint32_t most, counts[WARP_LANES];
};

enum { MOST_ROUNDS = 32 };

struct warp {
    uint32_t lanes;        /* that the block has */
    uint32_t past_barrier; /* those that have gone on from its latest barrier */

    /* warp_order.c's */
    struct meetings plain[SPACE_COUNT];
    uint32_t tile_size;             /* of those; 0 if there were none */
    uint64_t latest[SPACE_COUNT];   /* the time of the latest meeting of any */
    bool has_parted;                /* some have met in other ways, so these two are in use */
    uint32_t companies[WARP_LANES]; /* by lane: the mask of its latest such meeting */
    struct acquaintance acquaintances[WARP_LANES];

    /* warp_masks.c's */
    bool has_lost_count;
    unsigned round_count;
    struct round rounds[MOST_ROUNDS];
};

/* By warp: the times before which its accesses are ordered. */
struct warp_clock {
    uint64_t times[SPACE_COUNT][MOST_WAVES];
};

struct named_barriers {
    struct named_barrier {
        uint32_t threads; /* that have arrived */
        uint32_t waiting; /* a bit for each warp */
        struct warp_clock clock;
    } barriers[BLOCK_BARRIERS];
    struct warp_clock known[MOST_WAVES];
    uint64_t latest[SPACE_COUNT]; /* the time of the latest arrival */
    uint32_t openings;
};

#endif
