/* What reduce and the scans of cooperative groups share: the operators, and the walk along a
 * group's lanes. hip_cooperative_groups.h leaves these names out, since programs written before
 * ROCm had them define their own, or use the namespace beside std. */
#ifndef ROSEHIP_DEVICE_GROUP_FOLDS_H
#define ROSEHIP_DEVICE_GROUP_FOLDS_H

#include <hip/hip_cooperative_groups.h>
#include <rosehip/device/group_operators.h>

namespace cooperative_groups
{

__ROSEHIP_GROUP_OPERATOR(less, a < b ? a : b)

} // namespace cooperative_groups

namespace __rosehip
{

/* The size of a tile, or 0 for a coalesced group. */
template <class Group> struct tile_size {
    static_assert(__is_same(Group, cooperative_groups::coalesced_group),
                  "reduce and the scans take a thread_block_tile or a coalesced_group");
    static constexpr int value = 0;
};
template <unsigned Size, class Parent>
struct tile_size<cooperative_groups::thread_block_tile<Size, Parent>> {
    static constexpr int value = Size;
};

/* Whether every member is there, at a place that the compiler knows. The whole wave agrees. */
template <class Group> __ROSEHIP_DEVICE bool is_full_tile(const Group &)
{
    return tile_size<Group>::value != 0 && __ballot(1) == whole_wave;
}

template <class T, class Operator> __ROSEHIP_DEVICE T combine(Operator &op, T a, T b)
{
    static_assert(__is_trivially_copyable(T), "the values must be trivially copyable");
    auto result = op(a, b);
    static_assert(__is_same(decltype(result), T), "the operator must give the values' own type");
    return result;
}

constexpr int no_lane = -1;

/* The `value` of that lane, or this lane's own. */
template <class T> __ROSEHIP_DEVICE T from_lane_if_any(T value, int lane)
{
    return from_lane(value, lane == no_lane ? int(__lane_id()) : lane);
}

/* Each lane names the `next` of a chain, and gets its own value combined with all that follow. A
 * round doubles the stretch that a lane has covered, and every lane goes through all rounds. */
template <class T, class Operator> __ROSEHIP_DEVICE T fold_chain(T value, int next, Operator &op)
{
    while (__ballot(next != no_lane) != 0) {
        const T rest = from_lane_if_any(value, next);
        const int beyond = from_lane_if_any(next, next);
        if (next != no_lane)
            value = __rosehip::combine(op, value, rest);
        next = beyond;
    }
    return value;
}

} // namespace __rosehip

#endif
