/* The wave functions that take a mask of lanes, and the others that came with them. Programs
 * written before ROCm had them define their own, as functions or as macros. So each is a template,
 * which gives way to a function, with its name in parentheses, which no macro call matches. */
#ifndef ROSEHIP_DEVICE_WARP_SYNC_H
#define ROSEHIP_DEVICE_WARP_SYNC_H

#include <hip/device/barriers.h>
#include <hip/device/warp_groups.h>

namespace __rosehip
{

template <class Mask> __ROSEHIP_DEVICE lane_mask named_lanes(Mask mask)
{
    static_assert(__is_integral(Mask) && sizeof(Mask) == 8,
                  "the mask of a _sync function must be a 64-bit integer: a narrower one would "
                  "leave out half of a wave of 64");
    return lane_mask(mask) & whole_wave;
}

} // namespace __rosehip

__ROSEHIP_OPTIONAL __ROSEHIP_DEVICE unsigned long long(__activemask)()
{
    return __ballot(1);
}

#ifndef __syncwarp
__ROSEHIP_OPTIONAL __ROSEHIP_DEVICE void __syncwarp(unsigned long long = ~0ULL)
{
    __rosehip::sync_wave();
}
#endif

template <class Mask> __ROSEHIP_DEVICE unsigned long long(__ballot_sync)(Mask mask, int predicate)
{
    return __ballot(predicate) & __rosehip::named_lanes(mask);
}

template <class Mask> __ROSEHIP_DEVICE int(__any_sync)(Mask mask, int predicate)
{
    return (__ballot_sync)(mask, predicate) != 0;
}

template <class Mask> __ROSEHIP_DEVICE int(__all_sync)(Mask mask, int predicate)
{
    return (__ballot_sync)(mask, !predicate) == 0;
}

template <class T> __ROSEHIP_DEVICE unsigned long long(__match_any)(T value)
{
    return __rosehip::lanes_matching(value);
}

template <class Mask, class T>
__ROSEHIP_DEVICE unsigned long long(__match_any_sync)(Mask mask, T value)
{
    return __rosehip::lanes_matching(value) & __rosehip::named_lanes(mask);
}

template <class Mask, class T>
__ROSEHIP_DEVICE unsigned long long(__match_all_sync)(Mask mask, T value, int *all_same)
{
    const __rosehip::lane_mask lanes = __rosehip::named_lanes(mask);
    const bool same = (__match_any_sync)(lanes, value) == lanes;
    *all_same = same;
    return same ? lanes : 0;
}

template <class T> __ROSEHIP_DEVICE unsigned long long(__match_all)(T value, int *all_same)
{
    return (__match_all_sync)(__ballot(1), value, all_same);
}

#define __ROSEHIP_SHUFFLE_SYNC(name, shuffle, Selector)                                            \
    template <class Mask, class T>                                                                 \
    __ROSEHIP_DEVICE T(name)(Mask mask, __attribute__((maybe_undef)) T value, Selector selector,   \
                             int width = warpSize)                                                 \
    {                                                                                              \
        __rosehip::named_lanes(mask);                                                              \
        return shuffle(value, selector, width);                                                    \
    }
__ROSEHIP_SHUFFLE_SYNC(__shfl_sync, __shfl, int)
__ROSEHIP_SHUFFLE_SYNC(__shfl_up_sync, __shfl_up, unsigned)
__ROSEHIP_SHUFFLE_SYNC(__shfl_down_sync, __shfl_down, unsigned)
__ROSEHIP_SHUFFLE_SYNC(__shfl_xor_sync, __shfl_xor, int)
#undef __ROSEHIP_SHUFFLE_SYNC

#define __ROSEHIP_REDUCE_SYNC(name, expression)                                                    \
    namespace __rosehip                                                                            \
    {                                                                                              \
    struct reduce_##name {                                                                         \
        template <class T> __ROSEHIP_DEVICE T operator()(T a, T b) const { return expression; }    \
    };                                                                                             \
    }                                                                                              \
    template <class Mask, class T> __ROSEHIP_DEVICE T(__reduce_##name##_sync)(Mask mask, T value)  \
    {                                                                                              \
        return __rosehip::reduce_lanes(__rosehip::named_lanes(mask), value,                        \
                                       __rosehip::reduce_##name());                                \
    }
__ROSEHIP_REDUCE_SYNC(add, a + b)
__ROSEHIP_REDUCE_SYNC(min, b < a ? b : a)
__ROSEHIP_REDUCE_SYNC(max, a < b ? b : a)
__ROSEHIP_REDUCE_SYNC(and, a &b)
__ROSEHIP_REDUCE_SYNC(or, a | b)
__ROSEHIP_REDUCE_SYNC(xor, a ^ b)
#undef __ROSEHIP_REDUCE_SYNC

#endif
