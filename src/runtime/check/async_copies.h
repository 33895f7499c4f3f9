/* The copies that a block's threads have started with cp.async, and not yet waited for. */
#ifndef ROSEHIP_RUNTIME_CHECK_ASYNC_COPIES_H
#define ROSEHIP_RUNTIME_CHECK_ASYNC_COPIES_H

#include "base/array.h"
#include "runtime/check/stamp.h"
#include "runtime/check/warp.h"

struct async_copy {
    uint32_t word; /* the first of its target, in shared memory */
    uint32_t site, thread;
    uint32_t group; /* how many its thread had committed before */
};

/* Of a word that is the target of a pending copy. */
struct async_claim {
    uint32_t site;
    uint16_t thread;
    bool is_pending;
    bool is_shared; /* another thread's copy went there too */
};

struct async_copies {
    size_t count;
    ARRAY(struct async_copy) by_warp[STAMP_THREADS / WARP_LANES];
    uint32_t groups[STAMP_THREADS]; /* committed, by thread; only differences count */
    struct async_claim claims[];
};

#endif
