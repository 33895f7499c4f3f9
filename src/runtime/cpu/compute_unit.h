/* What __smid gives. The device has a multiprocessor for each core. A thread takes one when a block
 * first asks, and shares it only if more blocks are running than there are cores. */
#ifndef ROSEHIP_RUNTIME_CPU_COMPUTE_UNIT_H
#define ROSEHIP_RUNTIME_CPU_COMPUTE_UNIT_H

#include "runtime/cpu/executor.h"

uint32_t compute_unit_get(struct executor *executor);

/* Once the blocks that the executor has claimed have ended, if it has one. */
void compute_unit_release(struct executor *executor);

#endif
