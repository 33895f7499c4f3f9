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
};

/* The first race that a scan found in some words. */
struct verdict {
    uint64_t own; /* 0 if there was none */
    uint64_t address;
    uint64_t stamps[CELLS]; /* by cell: what `own` races with, or 0 */
};

/* Checks and stamps the run's bytes in one word, from `address` on, and notes a race unless
 * `verdict` has one. The word is in its cells, and its line is taken. */
void race_judge_word(const struct scan *scan, uint64_t address, struct verdict *verdict);

/* There was a race. No lock is held. */
void race_report(struct block *block, enum space space, const struct verdict *verdict);

#endif
