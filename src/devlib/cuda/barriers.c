/* The barriers of a block. */
#include "devlib/cuda/cuda.h"

static __attribute__((address_space(3), loader_uninitialized)) uint32_t count;

void __nvvm_barrier_cta_sync_aligned_all(uint32_t barrier)
{
    (void)barrier;
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

void __nvvm_barrier_cta_sync_all(uint32_t barrier) { __nvvm_barrier_cta_sync_aligned_all(barrier); }

/* Any thread may have returned already, so each warp's first live lane does the work. The first
 * barrier keeps the reset away from warps that are still reading the previous count. */
uint32_t __nvvm_barrier_cta_red_popc_aligned_all(uint32_t barrier, bool condition)
{
    uint32_t in_warp = (uint32_t)__builtin_popcount(vote(condition));
    bool leads = __rosehip_lane_id() == (uint32_t)__builtin_ctz(vote(true));
    __nvvm_barrier_cta_sync_aligned_all(barrier);
    if (leads)
        count = 0;
    __nvvm_barrier_cta_sync_aligned_all(barrier);
    if (leads)
        __scoped_atomic_fetch_add(&count, in_warp, __ATOMIC_RELAXED, __MEMORY_SCOPE_WRKGRP);
    __nvvm_barrier_cta_sync_aligned_all(barrier);
    return count;
}

bool __nvvm_barrier_cta_red_and_aligned_all(uint32_t barrier, bool condition)
{
    return __nvvm_barrier_cta_red_popc_aligned_all(barrier, !condition) == 0;
}

bool __nvvm_barrier_cta_red_or_aligned_all(uint32_t barrier, bool condition)
{
    return __nvvm_barrier_cta_red_popc_aligned_all(barrier, condition) != 0;
}
