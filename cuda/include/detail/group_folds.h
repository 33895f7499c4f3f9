/* Reductions and scans over each kind of group. They combine values in the order of NVIDIA's, so
 * that float sums round alike. */
#ifndef ROSEHIP_CUDA_DETAIL_GROUP_FOLDS_H
#define ROSEHIP_CUDA_DETAIL_GROUP_FOLDS_H

#include "../cooperative_groups.h"

#include <rosehip/device/group_operators.h>

namespace cooperative_groups
{
__ROSEHIP_GROUP_OPERATOR(less, b < a ? b : a)
}

namespace __rosehip
{
namespace folds
{

using namespace cooperative_groups;

template <unsigned Size, class T, class Operator>
__ROSEHIP_DEVICE T scan_up_to(const narrow_tile<Size> &tile, T value, Operator &op)
{
#pragma unroll
    for (unsigned distance = 1; distance < Size; distance *= 2) {
        T earlier = tile.shfl_up(value, distance);
        if (tile.thread_rank() >= distance)
            value = op(value, earlier);
    }
    return value;
}

/* Each round doubles the distance to the lane that a member reads. */
template <class T, class Operator>
__ROSEHIP_DEVICE T scan_up_to(const coalesced_group &group, T value, Operator &op)
{
    const unsigned lanes = partitions::lanes_of(group), before = lanes & lower_lanes();
    unsigned source = before ? warpSize - 1 - __builtin_clz(before) : lane_number();
    for (unsigned distance = 1; distance < group.size(); distance *= 2) {
        T earlier = __rosehip::shfl_bytes(lanes, value, source, warpSize);
        source = __shfl_sync(lanes, source, source);
        if (group.thread_rank() >= distance)
            value = op(value, earlier);
    }
    return value;
}

/* What the members up to this one give, and those before it. The first has T() for the latter. */
template <class T> struct scanned {
    T inclusive, exclusive;
};

template <class Group, class T, class Operator>
__ROSEHIP_DEVICE T scan_before(const Group &group, T inclusive, T, Operator &)
{
    const T before = group.shfl_up(inclusive, 1);
    return group.thread_rank() == 0 ? T() : before;
}

template <class Group, class T,
          typename enable_if<__is_integral(T) && sizeof(T) >= 4, int>::type = 0>
__ROSEHIP_DEVICE T scan_before(const Group &, T inclusive, T own, plus<T> &)
{
    return inclusive - own;
}

template <bool WantsExclusive, class Group, class T, class Operator>
__ROSEHIP_DEVICE scanned<T> scan(const lane_group<Group> &members, T value, Operator &op)
{
    const Group &group = static_cast<const Group &>(members);
    const T inclusive = folds::scan_up_to(group, value, op);
    return {inclusive, WantsExclusive ? folds::scan_before(group, inclusive, value, op) : value};
}

template <bool WantsExclusive, unsigned Size, class T, class Operator>
__ROSEHIP_DEVICE scanned<T> scan(const wide_tile<Size> &tile, T value, Operator &op)
{
    const narrow_tile<wide_tile<Size>::warps> warps;
    scanned<T> own = folds::scan<WantsExclusive>(warp_tile(), value, op);
    const T totals = folds::scan_up_to(warps, tile.of_each_warp(own.inclusive), op);
    const unsigned warp = tile.thread_rank() / warpSize;
    T earlier = warps.shfl(totals, warp - 1);
    if (warp == 0)
        return own;
    own.inclusive = op(own.inclusive, earlier);
    if (WantsExclusive)
        own.exclusive = warp_tile::thread_rank() == 0 ? earlier : T(op(own.exclusive, earlier));
    return own;
}

/* Over each `Count` neighbouring members. */
template <unsigned Count, class Tile, class T, class Operator>
__ROSEHIP_DEVICE T butterfly(const Tile &tile, T value, Operator &op)
{
#pragma unroll
    for (unsigned distance = Count / 2; distance != 0; distance /= 2) {
        T other = tile.shfl_xor(value, distance);
        value = op(value, other);
    }
    return value;
}

template <unsigned Size, class T, class Operator>
__ROSEHIP_DEVICE T reduce(const narrow_tile<Size> &tile, T value, Operator &op)
{
    return folds::butterfly<Size>(tile, value, op);
}

template <class T, class Operator>
__ROSEHIP_DEVICE T reduce(const coalesced_group &group, T value, Operator &op)
{
    const unsigned lanes = partitions::lanes_of(group);
    if (lanes == whole_warp)
        return folds::reduce(warp_tile(), value, op);
    return __rosehip::shfl_bytes(lanes, folds::scan_up_to(group, value, op),
                                 warpSize - 1 - __builtin_clz(lanes), warpSize);
}

/* From sm_80 on, these have an instruction. It is slower than shuffles for a part of a warp. */
#if __CUDA_ARCH__ >= 800
#define __ROSEHIP_REDUCE_WITH(T, Operand, Operator, function)                                      \
    __ROSEHIP_DEVICE T reduce(const warp_tile &, T value, Operator<T> &)                           \
    {                                                                                              \
        return T(function(whole_warp, Operand(value)));                                            \
    }                                                                                              \
    __ROSEHIP_DEVICE T reduce(const coalesced_group &group, T value, Operator<T> &)                \
    {                                                                                              \
        return T(function(partitions::lanes_of(group), Operand(value)));                           \
    }
#define __ROSEHIP_REDUCTIONS(T)                                                                    \
    __ROSEHIP_REDUCE_WITH(T, T, plus, __reduce_add_sync)                                           \
    __ROSEHIP_REDUCE_WITH(T, T, less, __reduce_min_sync)                                           \
    __ROSEHIP_REDUCE_WITH(T, T, greater, __reduce_max_sync)                                        \
    __ROSEHIP_REDUCE_WITH(T, unsigned, bit_and, __reduce_and_sync)                                 \
    __ROSEHIP_REDUCE_WITH(T, unsigned, bit_or, __reduce_or_sync)                                   \
    __ROSEHIP_REDUCE_WITH(T, unsigned, bit_xor, __reduce_xor_sync)
__ROSEHIP_REDUCTIONS(int)
__ROSEHIP_REDUCTIONS(unsigned)
#undef __ROSEHIP_REDUCTIONS
#undef __ROSEHIP_REDUCE_WITH
#endif

template <unsigned Size, class T, class Operator>
__ROSEHIP_DEVICE T reduce(const wide_tile<Size> &tile, T value, Operator &op)
{
    return folds::butterfly<wide_tile<Size>::warps>(
        warp_tile(), tile.of_each_warp(folds::reduce(warp_tile(), value, op)), op);
}

/* Combines `value` into a cuda::atomic or atomic_ref, and gives what that held. `{}` is the relaxed
 * order. */
template <class Atomic, class T, class Operator>
__ROSEHIP_DEVICE T update(Atomic &atomic, T value, Operator &op)
{
    T old = atomic.load({});
    while (!atomic.compare_exchange_weak(old, op(old, value), {}, {})) {
    }
    return old;
}

#define __ROSEHIP_UPDATE_WITH(Operator, member)                                                    \
    template <class Atomic, class T, typename enable_if<__is_integral(T), int>::type = 0>          \
    __ROSEHIP_DEVICE T update(Atomic &atomic, T value, Operator<T> &)                              \
    {                                                                                              \
        return atomic.member(value, {});                                                           \
    }
__ROSEHIP_UPDATE_WITH(plus, fetch_add)
__ROSEHIP_UPDATE_WITH(less, fetch_min)
__ROSEHIP_UPDATE_WITH(greater, fetch_max)
__ROSEHIP_UPDATE_WITH(bit_and, fetch_and)
__ROSEHIP_UPDATE_WITH(bit_or, fetch_or)
__ROSEHIP_UPDATE_WITH(bit_xor, fetch_xor)
#undef __ROSEHIP_UPDATE_WITH

/* The last member combines the group's total into `atomic`, and all get what that held. */
template <class Group, class Atomic, class T, class Operator>
__ROSEHIP_DEVICE T update_once(const Group &group, Atomic &atomic, T inclusive, Operator &op)
{
    if (group.thread_rank() == group.size() - 1)
        inclusive = folds::update(atomic, inclusive, op);
    return group.shfl(inclusive, group.size() - 1);
}

} // namespace folds
} // namespace __rosehip

#endif
