/* The barriers of a cooperative launch. */
#ifndef ROSEHIP_DEVICE_GRID_BARRIER_H
#define ROSEHIP_DEVICE_GRID_BARRIER_H

#include <hip/device/barriers.h>
#include <hip/device/services.h>
#include <rosehip/device/grid_state.h>

namespace __rosehip
{

/* Called by one thread for each of `count` parties. The generation cannot change between a party's
 * reading it and its arriving, since the change needs that arrival. */
template <int Scope> __ROSEHIP_DEVICE void arrive_and_wait(barrier_state *barrier, unsigned count)
{
    const unsigned generation = __hip_atomic_load(&barrier->generation, __ATOMIC_RELAXED, Scope);
    if (__hip_atomic_fetch_add(&barrier->arrived, 1U, __ATOMIC_ACQ_REL, Scope) == count - 1) {
        __hip_atomic_store(&barrier->arrived, 0U, __ATOMIC_RELAXED, Scope);
        __hip_atomic_store(&barrier->generation, generation + 1, __ATOMIC_RELEASE, Scope);
        return;
    }
    while (__hip_atomic_load(&barrier->generation, __ATOMIC_ACQUIRE, Scope) == generation)
        __builtin_amdgcn_s_sleep(1);
}

__ROSEHIP_DEVICE void sync_grid()
{
    grid_state *grid = cooperative_grid();
    __threadfence();
    __syncthreads();
    if (leads_block())
        arrive_and_wait<__HIP_MEMORY_SCOPE_AGENT>(&grid->barrier,
                                                  gridDim.x * gridDim.y * gridDim.z);
    __syncthreads();
}

__ROSEHIP_DEVICE void sync_all_grids()
{
    __threadfence_system();
    sync_grid();
    grid_state *grid = __rosehip_grid_state();
    if (grid->all_grids == nullptr)
        return;
    if (leads_block() && (blockIdx.x | blockIdx.y | blockIdx.z) == 0)
        arrive_and_wait<__HIP_MEMORY_SCOPE_SYSTEM>(grid->all_grids, grid->grid_count);
    sync_grid();
}

} // namespace __rosehip

#endif
