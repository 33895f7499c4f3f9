/* Memory fences and the barriers of a block. __syncthreads is a builtin of Clang's. */
#ifndef ROSEHIP_CUDA_DETAIL_BARRIERS_H
#define ROSEHIP_CUDA_DETAIL_BARRIERS_H

#include "../host_defines.h"

/* clang-format off */
__ROSEHIP_DEVICE void __threadfence_block() { __nvvm_membar_cta(); }
__ROSEHIP_DEVICE void __threadfence() { __nvvm_membar_gl(); }
__ROSEHIP_DEVICE void __threadfence_system() { __nvvm_membar_sys(); }

__ROSEHIP_DEVICE int __syncthreads_count(int predicate) { return __nvvm_bar0_popc(predicate); }
__ROSEHIP_DEVICE int __syncthreads_and(int predicate) { return __nvvm_bar0_and(predicate); }
__ROSEHIP_DEVICE int __syncthreads_or(int predicate) { return __nvvm_bar0_or(predicate); }
__ROSEHIP_OPTIONAL __ROSEHIP_DEVICE int syncthreads_count(bool predicate) { return __syncthreads_count(predicate); }
__ROSEHIP_OPTIONAL __ROSEHIP_DEVICE bool syncthreads_and(bool predicate) { return __syncthreads_and(predicate); }
__ROSEHIP_OPTIONAL __ROSEHIP_DEVICE bool syncthreads_or(bool predicate) { return __syncthreads_or(predicate); }

__ROSEHIP_DEVICE void __barrier_sync(unsigned id) { __nvvm_barrier_sync(id); }
__ROSEHIP_DEVICE void __barrier_sync_count(unsigned id, unsigned threads) { __nvvm_barrier_sync_cnt(id, threads); }
/* clang-format on */

#endif
