/* CUDA's warps on an engine whose lanes run in lockstep. The passes are in their order. */
#ifndef ROSEHIP_COMPILER_CPU_WARPS_WARPS_H
#define ROSEHIP_COMPILER_CPU_WARPS_WARPS_H

#include "compiler/ir/unit.h"

/* Makes plain barriers of the named ones that are for all threads. It precedes the checker. */
void lower_block_barriers(struct unit *unit);

/* Lets lanes wait for each other wherever lockstep might not bring them together. Needs the normal
 * form, and leaves switches and loops that are not simplified. */
void loosen_lanes(struct unit *unit);

/* Replaces each meeting by operations on the active lanes, or a call of the device library. */
void lower_meetings(struct unit *unit);
bool calls_warp_library(const struct unit *unit);

/* Builds before and after a barrier what __syncthreads has there. */
void build_barrier_fence(struct unit *unit, LLVMAtomicOrdering order);

#endif
