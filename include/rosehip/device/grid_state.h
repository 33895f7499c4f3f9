/* The state of a cooperative launch. The language declares __device__ and threadIdx first. */
#ifndef ROSEHIP_DEVICE_GRID_STATE_H
#define ROSEHIP_DEVICE_GRID_STATE_H

#include <rosehip/device/c_library.h>

namespace __rosehip
{

/* struct device_barrier and struct device_grid of src/abi/primitives.h. */
struct barrier_state {
    unsigned arrived, generation;
};

struct grid_state {
    barrier_state barrier;
    barrier_state *all_grids;
    unsigned grid_rank, grid_count;
    unsigned long long threads_before, threads_in_all;
};

/* Null unless the launch is cooperative. */
extern "C" __device__ __attribute__((const, noconvergent)) grid_state *__rosehip_grid_state();

__ROSEHIP_DEVICE grid_state *cooperative_grid()
{
    grid_state *grid = __rosehip_grid_state();
    if (grid == nullptr)
        __assert_fail("grid sync needs a cooperative launch", __FILE__, __LINE__, __func__);
    return grid;
}

__ROSEHIP_DEVICE bool leads_block()
{
    return (threadIdx.x | threadIdx.y | threadIdx.z) == 0;
}

} // namespace __rosehip

#endif
