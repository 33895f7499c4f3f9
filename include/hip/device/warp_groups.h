/* Matching and reducing over a set of a wave's lanes, for the _sync functions and for cooperative
 * groups. Each lane names its own set, and all the lanes of that set must be active. */
#ifndef ROSEHIP_DEVICE_WARP_GROUPS_H
#define ROSEHIP_DEVICE_WARP_GROUPS_H

#include <hip/device/warp.h>

namespace __rosehip
{

typedef unsigned long long lane_mask;

constexpr lane_mask whole_wave = ~0ULL >> (64 - warpSize);

/* The active lanes that hold the same bits as this one. Every lane goes round once for each
 * distinct value, so the loop never diverges. */
template <class T> __ROSEHIP_DEVICE lane_mask lanes_matching(T value)
{
    static_assert(sizeof(T) == 4 || sizeof(T) == 8, "lanes match on a value of 32 or 64 bits");
    lane_mask bits = 0, mine = 0;
    __builtin_memcpy(&bits, &value, sizeof(T));
    for (lane_mask left = __ballot(1); left != 0;) {
        const int lane = __builtin_ctzll(left);
        bool same = __builtin_amdgcn_readlane(int(bits), lane) == int(bits);
        if (sizeof(T) == 8)
            same &= __builtin_amdgcn_readlane(int(bits >> 32), lane) == int(bits >> 32);
        const lane_mask group = __ballot(same);
        mine = same ? group : mine;
        left &= ~group;
    }
    return mine;
}

/* Combines the values of `lanes` with an associative and commutative operation. */
template <class T, class Combine>
__ROSEHIP_DEVICE T reduce_lanes(lane_mask lanes, T value, Combine combine)
{
    if (lanes == whole_wave) {
#pragma unroll
        for (int distance = 1; distance < warpSize; distance *= 2)
            value = combine(value, from_lane(value, int(__lane_id()) ^ distance));
        return value;
    }
    T total = from_lane(value, __builtin_ctzll(lanes));
    for (lanes &= lanes - 1; lanes != 0; lanes &= lanes - 1)
        total = combine(total, from_lane(value, __builtin_ctzll(lanes)));
    return total;
}

} // namespace __rosehip

#endif
