/* thread_group, and the cooperative groups that are larger than a wave. */
#ifndef ROSEHIP_DEVICE_THREAD_GROUPS_H
#define ROSEHIP_DEVICE_THREAD_GROUPS_H

#include <hip/device/grid_barrier.h>
#include <hip/device/integers.h>
#include <hip/device/warp_groups.h>

namespace cooperative_groups
{

namespace internal
{
enum group_type {
    cg_invalid,
    cg_multi_grid,
    cg_grid,
    cg_workgroup,
    cg_tiled_group,
    cg_coalesced_group,
};
}

} // namespace cooperative_groups

namespace __rosehip
{
struct partitions; /* makes the groups within a wave */
}

namespace cooperative_groups
{

/* Any group. It holds all the state of the classes derived from it, so copying one into it loses
 * nothing. Their own members are the same functions without the test of the type. */
class thread_group
{
  public:
    __ROSEHIP_DEVICE unsigned cg_type() const { return type_; }
    __ROSEHIP_DEVICE unsigned size() const;
    __ROSEHIP_DEVICE unsigned num_threads() const { return size(); }
    __ROSEHIP_DEVICE unsigned thread_rank() const;
    __ROSEHIP_DEVICE bool is_valid() const;
    __ROSEHIP_DEVICE void sync() const;

  protected:
    friend __rosehip::partitions;

    __ROSEHIP_DEVICE explicit thread_group(internal::group_type type,
                                           __rosehip::lane_mask lanes = 0, unsigned meta_rank = 0,
                                           unsigned meta_size = 1)
        : type_(type), meta_rank_(meta_rank), meta_size_(meta_size), lanes_(lanes)
    {
    }

    __ROSEHIP_DEVICE unsigned lane_count() const { return __popcll(lanes_); }
    __ROSEHIP_DEVICE unsigned lane_rank() const { return __popcll(lanes_ & (__lanemask_eq() - 1)); }

    internal::group_type type_;
    /* For a group within a wave: its place among the parts of its parent, and its members. */
    unsigned meta_rank_, meta_size_;
    __rosehip::lane_mask lanes_;
};

class thread_block : public thread_group
{
  public:
    __ROSEHIP_DEVICE thread_block() : thread_group(internal::cg_workgroup) {}

    static __ROSEHIP_DEVICE dim3 group_index() { return blockIdx; }
    static __ROSEHIP_DEVICE dim3 thread_index() { return threadIdx; }
    static __ROSEHIP_DEVICE dim3 group_dim() { return blockDim; }
    static __ROSEHIP_DEVICE dim3 dim_threads() { return blockDim; }
    static __ROSEHIP_DEVICE unsigned size() { return blockDim.x * blockDim.y * blockDim.z; }
    static __ROSEHIP_DEVICE unsigned thread_rank()
    {
        return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    }
    static __ROSEHIP_DEVICE bool is_valid() { return true; }
    static __ROSEHIP_DEVICE void sync() { __syncthreads(); }
};

/* Only a cooperative launch makes it valid, and only then may it sync. */
class grid_group : public thread_group
{
  public:
    __ROSEHIP_DEVICE grid_group() : thread_group(internal::cg_grid) {}

    static __ROSEHIP_DEVICE dim3 group_dim() { return gridDim; }
    static __ROSEHIP_DEVICE unsigned num_blocks() { return gridDim.x * gridDim.y * gridDim.z; }
    static __ROSEHIP_DEVICE unsigned block_rank()
    {
        return (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    }
    static __ROSEHIP_DEVICE unsigned size() { return num_blocks() * thread_block::size(); }
    static __ROSEHIP_DEVICE unsigned thread_rank()
    {
        return block_rank() * thread_block::size() + thread_block::thread_rank();
    }
    static __ROSEHIP_DEVICE bool is_valid() { return __rosehip::__rosehip_grid_state() != nullptr; }
    static __ROSEHIP_DEVICE void sync() { __rosehip::sync_grid(); }
};

/* The grids of a launch on several devices. In any other launch it is the one grid. */
class multi_grid_group : public thread_group
{
  public:
    __ROSEHIP_DEVICE multi_grid_group() : thread_group(internal::cg_multi_grid) {}

    static __ROSEHIP_DEVICE unsigned num_grids() { return is_valid() ? state()->grid_count : 1; }
    static __ROSEHIP_DEVICE unsigned grid_rank() { return is_valid() ? state()->grid_rank : 0; }
    static __ROSEHIP_DEVICE unsigned size()
    {
        return is_valid() ? unsigned(state()->threads_in_all) : grid_group::size();
    }
    static __ROSEHIP_DEVICE unsigned thread_rank()
    {
        return (is_valid() ? unsigned(state()->threads_before) : 0) + grid_group::thread_rank();
    }
    static __ROSEHIP_DEVICE bool is_valid()
    {
        return state() != nullptr && state()->all_grids != nullptr;
    }
    static __ROSEHIP_DEVICE void sync() { __rosehip::sync_all_grids(); }

  private:
    static __ROSEHIP_DEVICE __rosehip::grid_state *state()
    {
        return __rosehip::__rosehip_grid_state();
    }
};

#define __ROSEHIP_BY_TYPE(Result, member, within_wave)                                             \
    __ROSEHIP_DEVICE Result thread_group::member() const                                           \
    {                                                                                              \
        switch (type_) {                                                                           \
        case internal::cg_multi_grid: return multi_grid_group::member();                           \
        case internal::cg_grid: return grid_group::member();                                       \
        case internal::cg_workgroup: return thread_block::member();                                \
        default: return within_wave;                                                               \
        }                                                                                          \
    }
__ROSEHIP_BY_TYPE(unsigned, size, lane_count())
__ROSEHIP_BY_TYPE(unsigned, thread_rank, lane_rank())
__ROSEHIP_BY_TYPE(bool, is_valid, true)
__ROSEHIP_BY_TYPE(void, sync, __rosehip::sync_wave())
#undef __ROSEHIP_BY_TYPE

} // namespace cooperative_groups

#endif
