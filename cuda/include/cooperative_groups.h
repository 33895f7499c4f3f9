/* Cooperative groups: sets of threads that rank, synchronize and exchange values among themselves.
 * Empty outside a CUDA compilation. */
#ifndef ROSEHIP_CUDA_COOPERATIVE_GROUPS_H
#define ROSEHIP_CUDA_COOPERATIVE_GROUPS_H

/* Programs test NVIDIA's name for this file's guard. */
#define _COOPERATIVE_GROUPS_H_

#if defined(__clang__) && defined(__CUDA__)

#include "detail/partitions.h"

/* NVIDIA's header brings these in. */
#include <stdint.h>
#include <type_traits>

#define _CG_VERSION 1000
#define _CG_HAS_GRID_GROUP
#define _CG_HAS_MULTI_GRID_GROUP
#define _CG_HAS_MATCH_COLLECTIVE

namespace cooperative_groups
{

/* Tiles of several warps bring their own memory, so this is only a token. */
template <unsigned LargestBlock = __rosehip::largest_block> struct block_tile_memory {
};

/* clang-format off */
__ROSEHIP_DEVICE multi_grid_group this_multi_grid() { return {}; }
__ROSEHIP_DEVICE grid_group this_grid() { return {}; }
__ROSEHIP_DEVICE thread_block this_thread_block() { return {}; }
template <unsigned Size> __ROSEHIP_DEVICE thread_block this_thread_block(block_tile_memory<Size> &) { return {}; }
__ROSEHIP_DEVICE coalesced_group coalesced_threads() { return __rosehip::partitions::of_lanes(__activemask()); }
__ROSEHIP_DEVICE thread_block_tile<1> this_thread() { return __rosehip::partitions::alone(); }
__device__ thread_block this_cluster() __ROSEHIP_NO_CLUSTERS;

template <class Group> __ROSEHIP_DEVICE auto group_size(const Group &group) -> decltype(group.size()) { return group.size(); }
template <class Group> __ROSEHIP_DEVICE auto thread_rank(const Group &group) -> decltype(group.thread_rank()) { return group.thread_rank(); }
template <class Group> __ROSEHIP_DEVICE void sync(const Group &group) { group.sync(); }
/* clang-format on */

__ROSEHIP_DEVICE thread_group tiled_partition(const thread_group &parent, unsigned size)
{
    return __rosehip::partitions::tile(parent, size);
}

__ROSEHIP_DEVICE coalesced_group tiled_partition(const coalesced_group &parent, unsigned size)
{
    return __rosehip::partitions::tile(parent, size);
}

template <unsigned Size, class Parent>
__ROSEHIP_DEVICE thread_block_tile<Size, Parent> tiled_partition(const Parent &parent)
{
    static_assert(!__is_same(Parent, coalesced_group) && !__is_same(Parent, thread_group) &&
                      !__is_same(Parent, grid_group),
                  "a tile of a fixed size is cut from a block, or from another such tile");
    return __rosehip::partitions::tile<Size>(parent);
}

/* `parent` lies within a warp. */
template <class Parent, class Label>
__ROSEHIP_DEVICE coalesced_group labeled_partition(const Parent &parent, Label label)
{
    return __rosehip::partitions::labeled(__rosehip::partitions::lanes_of(parent), label);
}

template <class Parent>
__ROSEHIP_DEVICE coalesced_group binary_partition(const Parent &parent, bool predicate)
{
    return cooperative_groups::labeled_partition(parent, predicate);
}

template <class Group, class Function, class... Arguments>
__ROSEHIP_DEVICE void invoke_one(const Group &group, Function &&function, Arguments &&...arguments)
{
    if (group.thread_rank() == 0)
        static_cast<Function &&>(function)(static_cast<Arguments &&>(arguments)...);
}

template <class Group, class Function, class... Arguments>
__ROSEHIP_DEVICE auto invoke_one_broadcast(const Group &group, Function &&function,
                                           Arguments &&...arguments)
    -> decltype(group.shfl(function(static_cast<Arguments &&>(arguments)...), 0))
{
    decltype(group.shfl(function(static_cast<Arguments &&>(arguments)...), 0)) result{};
    if (group.thread_rank() == 0)
        result = static_cast<Function &&>(function)(static_cast<Arguments &&>(arguments)...);
    return group.shfl(result, 0);
}

/* The names that these had before CUDA 12. */
namespace experimental
{
template <unsigned Bytes = 8, unsigned LargestBlock = __rosehip::largest_block>
using block_tile_memory = cooperative_groups::block_tile_memory<LargestBlock>;
using cooperative_groups::this_thread_block;
using cooperative_groups::tiled_partition;
} // namespace experimental

} // namespace cooperative_groups

#endif

#endif
