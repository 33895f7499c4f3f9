/* Deferred float sums. Adding the operands up first would round as no order of the atomics does. So
 * they wait in a batch for their address, and one compare-and-swap adds them in turn. */
#ifndef ROSEHIP_COMPILER_CPU_MEMORY_SUMS_H
#define ROSEHIP_COMPILER_CPU_MEMORY_SUMS_H

#include "compiler/cpu/memory/pending.h"

enum { BATCH_COUNT = 64, BATCH_LENGTH = 256 };

/* The layout that the emitted code uses. All before the operands starts as zeros. */
struct sums {
    void *addresses[BATCH_COUNT];
    uint32_t lengths[BATCH_COUNT];
    uint64_t operands[BATCH_COUNT][BATCH_LENGTH + 1]; /* staggered over the cache's sets */
};

struct table_functions make_sum_functions(struct widener *w, const struct pending_table *table);

#endif
