/* The race detector's rules in full, applied word by word. */
#ifndef ROSEHIP_RUNTIME_CHECK_RACE_WORD_H
#define ROSEHIP_RUNTIME_CHECK_RACE_WORD_H

#include "runtime/check/block.h"

/* What stays the same along a run. */
struct scan {
    struct block *block;
    const struct shadow *shadow;
    const struct run *run;
    uint64_t model; /* the stamp of a whole word, but for its thread */
    /* Without it, an access of this launch that is not plainly ordered is concurrent. */
    bool has_acquired;
};

/* The first race that a scan found in some words. */
struct verdict {
    uint64_t own; /* 0 if there was none */
    uint64_t address;
    uint64_t stamps[CELLS]; /* by cell: what `own` races with, or 0 */
};

/* Checks and stamps the run's bytes from `address` up to `end`. In global memory they lie under one
 * lock, which is held. */
void race_judge_words(const struct scan *scan, uint64_t address, uint64_t end,
                      struct verdict *out_verdict);

/* There was a race. No lock is held. */
void race_report(struct block *block, enum space space, const struct verdict *verdict);

#endif
