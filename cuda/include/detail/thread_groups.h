/* thread_group, and the cooperative groups of a block or more. */
#ifndef ROSEHIP_CUDA_DETAIL_THREAD_GROUPS_H
#define ROSEHIP_CUDA_DETAIL_THREAD_GROUPS_H

#include "group_barrier.h"

#include <rosehip/device/grid_state.h>

#define __ROSEHIP_NO_CLUSTERS                                                                      \
    __attribute__((unavailable("Rosehip does not implement thread block clusters")))

namespace __rosehip
{

struct partitions; /* makes the groups within a block, and sees their lanes */

/* Stands for a cuda::thread_scope, whose header is slow to read. */
template <int Number> struct scope_number {
    template <class Scope> constexpr operator Scope() const { return Scope(Number); }
};
typedef scope_number<0> system_scope;
typedef scope_number<1> device_scope;
typedef scope_number<2> block_scope;

__ROSEHIP_DEVICE unsigned lane_number()
{
    return unsigned(__nvvm_read_ptx_sreg_laneid());
}

__ROSEHIP_DEVICE unsigned lower_lanes()
{
    return unsigned(__nvvm_read_ptx_sreg_lanemask_lt());
}

} // namespace __rosehip

namespace cooperative_groups
{

namespace details
{
constexpr unsigned coalesced_group_id = 1, multi_grid_group_id = 2, grid_group_id = 3,
                   thread_block_id = 4;
}

/* Any group. It holds all the state of the classes derived from it, so copying one into it loses
 * nothing. Their own members are the same functions without the test of the type. */
class thread_group
{
  public:
    static constexpr __rosehip::device_scope thread_scope = {};

    __ROSEHIP_DEVICE unsigned get_type() const { return type_; }
    __ROSEHIP_DEVICE unsigned long long size() const;
    __ROSEHIP_DEVICE unsigned long long num_threads() const { return size(); }
    __ROSEHIP_DEVICE unsigned long long thread_rank() const;
    __ROSEHIP_DEVICE void sync() const;

  protected:
    friend __rosehip::partitions;

    __ROSEHIP_DEVICE explicit thread_group(unsigned type, unsigned lanes = 0,
                                           unsigned meta_rank = 0, unsigned meta_size = 1)
        : type_(type), lanes_(lanes), meta_rank_(meta_rank), meta_size_(meta_size)
    {
    }

    __ROSEHIP_DEVICE unsigned lane_count() const { return __popc(lanes_); }
    __ROSEHIP_DEVICE unsigned lane_rank() const
    {
        return __popc(lanes_ & __rosehip::lower_lanes());
    }

    unsigned type_;
    /* For a group within a warp: its members, and its place among the parts of its parent. */
    unsigned lanes_, meta_rank_, meta_size_;
};

class thread_block : public thread_group
{
  public:
    static constexpr __rosehip::block_scope thread_scope = {};
    struct arrival_token {
    };

    __ROSEHIP_DEVICE thread_block() : thread_group(details::thread_block_id) {}

    static __ROSEHIP_DEVICE dim3 group_index() { return blockIdx; }
    static __ROSEHIP_DEVICE dim3 thread_index() { return threadIdx; }
    static __ROSEHIP_DEVICE dim3 group_dim() { return blockDim; }
    static __ROSEHIP_DEVICE dim3 dim_threads() { return blockDim; }
    static __ROSEHIP_DEVICE unsigned size() { return blockDim.x * blockDim.y * blockDim.z; }
    static __ROSEHIP_DEVICE unsigned num_threads() { return size(); }
    static __ROSEHIP_DEVICE unsigned thread_rank()
    {
        return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    }

    static __ROSEHIP_DEVICE void sync() { __barrier_sync(0); }
    __ROSEHIP_DEVICE arrival_token barrier_arrive() const { return {}; }
    __ROSEHIP_DEVICE void barrier_wait(arrival_token &&) const { sync(); }
};

/* Only a cooperative launch makes it valid, and only then may it sync. */
class grid_group : public thread_group
{
  public:
    typedef unsigned arrival_token;

    __ROSEHIP_DEVICE grid_group() : thread_group(details::grid_group_id) {}

    static __ROSEHIP_DEVICE dim3 group_dim() { return gridDim; }
    static __ROSEHIP_DEVICE dim3 dim_blocks() { return gridDim; }
    static __ROSEHIP_DEVICE dim3 block_index() { return blockIdx; }
    static __ROSEHIP_DEVICE dim3 dim_threads()
    {
        return dim3(gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z);
    }
    static __ROSEHIP_DEVICE dim3 thread_index()
    {
        return dim3(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                    blockIdx.z * blockDim.z + threadIdx.z);
    }

    static __ROSEHIP_DEVICE unsigned long long num_blocks()
    {
        return (unsigned long long)gridDim.x * (gridDim.y * gridDim.z);
    }
    static __ROSEHIP_DEVICE unsigned long long block_rank()
    {
        return (unsigned long long)(blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    }
    static __ROSEHIP_DEVICE unsigned long long size()
    {
        return num_blocks() * thread_block::size();
    }
    static __ROSEHIP_DEVICE unsigned long long num_threads() { return size(); }
    static __ROSEHIP_DEVICE unsigned long long thread_rank()
    {
        return block_rank() * thread_block::size() + thread_block::thread_rank();
    }

    static __ROSEHIP_DEVICE unsigned cluster_rank() __ROSEHIP_NO_CLUSTERS;
    static __ROSEHIP_DEVICE unsigned num_clusters() __ROSEHIP_NO_CLUSTERS;
    static __ROSEHIP_DEVICE dim3 cluster_index() __ROSEHIP_NO_CLUSTERS;
    static __ROSEHIP_DEVICE dim3 dim_clusters() __ROSEHIP_NO_CLUSTERS;

    static __ROSEHIP_DEVICE bool is_valid() { return __rosehip::__rosehip_grid_state() != nullptr; }
    static __ROSEHIP_DEVICE void sync() { barrier_wait(barrier_arrive()); }

    static __ROSEHIP_DEVICE arrival_token barrier_arrive()
    {
        unsigned *word = &__rosehip::cooperative_grid()->barrier.arrived;
        thread_block::sync();
        if (!__rosehip::leads_block())
            return 0;
        return __rosehip::device_barrier::arrive(word, unsigned(num_blocks()), block_rank() == 0);
    }
    static __ROSEHIP_DEVICE void barrier_wait(arrival_token &&token)
    {
        if (__rosehip::leads_block())
            __rosehip::device_barrier::wait(&__rosehip::__rosehip_grid_state()->barrier.arrived,
                                            token);
        thread_block::sync();
    }
};

/* The grids of a launch on several devices. In any other launch it is the one grid. */
class multi_grid_group : public thread_group
{
  public:
    static constexpr __rosehip::system_scope thread_scope = {};

    __ROSEHIP_DEVICE multi_grid_group() : thread_group(details::multi_grid_group_id) {}

    static __ROSEHIP_DEVICE unsigned num_grids() { return is_valid() ? state()->grid_count : 1; }
    static __ROSEHIP_DEVICE unsigned grid_rank() { return is_valid() ? state()->grid_rank : 0; }
    static __ROSEHIP_DEVICE unsigned long long size()
    {
        return is_valid() ? state()->threads_in_all : grid_group::size();
    }
    static __ROSEHIP_DEVICE unsigned long long num_threads() { return size(); }
    static __ROSEHIP_DEVICE unsigned long long thread_rank()
    {
        return (is_valid() ? state()->threads_before : 0) + grid_group::thread_rank();
    }
    static __ROSEHIP_DEVICE bool is_valid()
    {
        return state() != nullptr && state()->all_grids != nullptr;
    }
    static __ROSEHIP_DEVICE void sync()
    {
        typedef __rosehip::system_barrier barrier;
        grid_group::sync();
        if (is_valid() && grid_group::thread_rank() == 0) {
            unsigned *word = &state()->all_grids->arrived;
            barrier::wait(word, barrier::arrive(word, num_grids(), grid_rank() == 0));
        }
        grid_group::sync();
    }

  private:
    static __ROSEHIP_DEVICE __rosehip::grid_state *state()
    {
        return __rosehip::__rosehip_grid_state();
    }
};

class __ROSEHIP_NO_CLUSTERS cluster_group;

#define __ROSEHIP_BY_TYPE(Result, member, within_warp)                                             \
    __ROSEHIP_DEVICE Result thread_group::member() const                                           \
    {                                                                                              \
        switch (type_) {                                                                           \
        case details::multi_grid_group_id: return multi_grid_group::member();                      \
        case details::grid_group_id: return grid_group::member();                                  \
        case details::thread_block_id: return thread_block::member();                              \
        default: return within_warp;                                                               \
        }                                                                                          \
    }
__ROSEHIP_BY_TYPE(unsigned long long, size, lane_count())
__ROSEHIP_BY_TYPE(unsigned long long, thread_rank, lane_rank())
__ROSEHIP_BY_TYPE(void, sync, __syncwarp(lanes_))
#undef __ROSEHIP_BY_TYPE

} // namespace cooperative_groups

#endif
