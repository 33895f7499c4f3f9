/* Cooperative groups: sets of threads that rank, synchronize and exchange values among themselves.
 * Empty unless the compiler is in HIP mode. */
#ifndef ROSEHIP_HIP_COOPERATIVE_GROUPS_H
#define ROSEHIP_HIP_COOPERATIVE_GROUPS_H

#if defined(__clang__) && defined(__HIP__)

#include <hip/hip_runtime.h>
#include <hip/device/lane_groups.h>

namespace cooperative_groups
{

/* clang-format off */
__ROSEHIP_DEVICE multi_grid_group this_multi_grid() { return {}; }
__ROSEHIP_DEVICE grid_group this_grid() { return {}; }
__ROSEHIP_DEVICE thread_block this_thread_block() { return {}; }
__ROSEHIP_DEVICE coalesced_group coalesced_threads() { return __rosehip::partitions::of_lanes(__ballot(1)); }
__ROSEHIP_DEVICE thread_group this_thread() { return __rosehip::partitions::of_lanes(__lanemask_eq()); }

template <class Group> __ROSEHIP_DEVICE unsigned group_size(const Group &group) { return group.size(); }
template <class Group> __ROSEHIP_DEVICE unsigned thread_rank(const Group &group) { return group.thread_rank(); }
template <class Group> __ROSEHIP_DEVICE bool is_valid(const Group &group) { return group.is_valid(); }
template <class Group> __ROSEHIP_DEVICE void sync(const Group &group) { group.sync(); }
/* clang-format on */

/* ROCm's name for a tile whose size is known only at run time. */
typedef thread_group tiled_group;

__ROSEHIP_DEVICE thread_group tiled_partition(const thread_group &parent, unsigned size)
{
    return __rosehip::partitions::tile(parent, size);
}

__ROSEHIP_DEVICE coalesced_group tiled_partition(const coalesced_group &parent, unsigned size)
{
    return __rosehip::partitions::as<coalesced_group>(__rosehip::partitions::tile(parent, size));
}

/* `parent` is a block or a tile. */
template <unsigned Size, class Parent>
__ROSEHIP_DEVICE thread_block_tile<Size, Parent> tiled_partition(const Parent &parent)
{
    static_assert(!__is_same(Parent, coalesced_group),
                  "a coalesced group takes its tile size as an argument, not as a template's");
    return __rosehip::partitions::as<thread_block_tile<Size, Parent>>(
        __rosehip::partitions::tile(parent, Size));
}

__ROSEHIP_DEVICE coalesced_group binary_partition(const __rosehip::lane_group &parent,
                                                  bool predicate)
{
    return __rosehip::partitions::agreeing(parent, predicate);
}

} // namespace cooperative_groups

#endif

#endif
