/* Memory fences and the barriers of a block. */
#ifndef ROSEHIP_DEVICE_BARRIERS_H
#define ROSEHIP_DEVICE_BARRIERS_H

#include <hip/device/warp.h>

__ROSEHIP_DEVICE void __threadfence_block()
{
    __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
}

__ROSEHIP_DEVICE void __threadfence()
{
    __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent");
}

__ROSEHIP_DEVICE void __threadfence_system()
{
    __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "");
}

__ROSEHIP_DEVICE void __syncthreads()
{
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

/* Any thread may have returned already, so each wave's first live lane does the work. The first
 * barrier keeps the reset away from waves that are still reading the previous count. */
__ROSEHIP_DEVICE int __syncthreads_count(int predicate)
{
    __shared__ int count;
    const int in_wave = __builtin_popcountll(__ballot(predicate));
    const bool leads = __lane_id() == unsigned(__builtin_ctzll(__ballot(1)));
    __syncthreads();
    if (leads)
        count = 0;
    __syncthreads();
    if (leads)
        __hip_atomic_fetch_add(&count, in_wave, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP);
    __syncthreads();
    return count;
}

__ROSEHIP_DEVICE int __syncthreads_and(int predicate)
{
    return __syncthreads_count(!predicate) == 0;
}

__ROSEHIP_DEVICE int __syncthreads_or(int predicate)
{
    return __syncthreads_count(predicate) != 0;
}

namespace __rosehip
{

/* A wave's lanes run in lockstep, so this only orders their memory accesses. */
__ROSEHIP_DEVICE void sync_wave()
{
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

} // namespace __rosehip

#endif
