/* What the parts of cuda.bc share. The importer links that library into CUDA programs: a call of
 * llvm.nvvm.a.b becomes one of __nvvm_a_b, and any other function that it defines is taken by its
 * name. It is written as HIP's headers are, and calls only what they may. */
#ifndef ROSEHIP_DEVLIB_CUDA_H
#define ROSEHIP_DEVLIB_CUDA_H

#include "devlib/device.h"

enum { WARP_SIZE = 32 };

/* The results of a builtin that has two. */
typedef uint32_t result_pair __attribute__((ext_vector_type(2)));

INLINE uint32_t vote(bool condition) { return (uint32_t)ballot(condition); }

uint32_t __nvvm_vote_ballot_sync(uint32_t mask, bool condition);
void __nvvm_bar_warp_sync(uint32_t mask);
uint32_t __nvvm_shfl_sync_idx_i32(uint32_t mask, uint32_t value, uint32_t selector,
                                  uint32_t limits);

#endif
