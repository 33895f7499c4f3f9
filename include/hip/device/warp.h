/* Votes and shuffles among the active lanes of a wave. */
#ifndef ROSEHIP_DEVICE_WARP_H
#define ROSEHIP_DEVICE_WARP_H

#include <hip/device/ids.h>

__ROSEHIP_DEVICE unsigned long long __ballot(int predicate)
{
    return __builtin_amdgcn_ballot_w64(predicate != 0);
}

__ROSEHIP_DEVICE unsigned long long __ballot64(int predicate)
{
    return __ballot(predicate);
}

__ROSEHIP_DEVICE int __any(int predicate)
{
    return __ballot(predicate) != 0;
}

__ROSEHIP_DEVICE int __all(int predicate)
{
    return __ballot(!predicate) == 0;
}

__ROSEHIP_DEVICE __UINT64_TYPE__ __lanemask_eq()
{
    return 1ULL << __lane_id();
}

/* Unlike CUDA's, these two hold active lanes only. */
__ROSEHIP_DEVICE __UINT64_TYPE__ __lanemask_lt()
{
    return __ballot(1) & (__lanemask_eq() - 1);
}

__ROSEHIP_DEVICE __UINT64_TYPE__ __lanemask_gt()
{
    return __ballot(1) & (~1ULL << __lane_id());
}

namespace __rosehip
{

/* The `value` of another lane, for any trivially copyable type. */
template <class T>
__ROSEHIP_DEVICE typename enable_if<sizeof(T) == 4, T>::type from_lane(T value, int lane)
{
    return bit_cast<T>(__builtin_amdgcn_ds_bpermute(lane * 4, bit_cast<int>(value)));
}

/* No loop, so that the words are values from the start, which the checker can follow. */
template <unsigned Count> __ROSEHIP_DEVICE void words_from_lane(int *words, int lane)
{
    words_from_lane<Count / 2>(words, lane);
    words_from_lane<Count - Count / 2>(words + Count / 2, lane);
}

template <> __ROSEHIP_DEVICE void words_from_lane<1>(int *words, int lane)
{
    *words = from_lane(*words, lane);
}

template <class T>
__ROSEHIP_DEVICE typename enable_if<sizeof(T) != 4, T>::type from_lane(T value, int lane)
{
    int words[(sizeof(T) + 3) / 4] = {};
    __builtin_memcpy(words, &value, sizeof(T));
    words_from_lane<(sizeof(T) + 3) / 4>(words, lane);
    __builtin_memcpy(static_cast<void *>(&value), words, sizeof(T));
    return value;
}

/* For each kind of shuffle, the lane that this one reads. The wave is cut into segments of `width`
 * lanes, and a lane whose source would lie beyond its segment reads itself. */
__ROSEHIP_DEVICE int lane_at(int source, int width)
{
    return (int(__lane_id()) & -width) + (source & (width - 1));
}

__ROSEHIP_DEVICE int lane_below(unsigned delta, int width)
{
    const int self = int(__lane_id()), source = int(__lane_id() - delta);
    return source < (self & -width) ? self : source;
}

__ROSEHIP_DEVICE int lane_above(unsigned delta, int width)
{
    const int self = int(__lane_id());
    return int(unsigned(self & (width - 1)) + delta) >= width ? self : int(__lane_id() + delta);
}

__ROSEHIP_DEVICE int lane_across(int mask, int width)
{
    const int self = int(__lane_id()), source = self ^ mask;
    return source >= ((self + width) & -width) ? self : source;
}

} // namespace __rosehip

/* Lanes that only receive often pass a variable that they never set, hence maybe_undef. */
#define __ROSEHIP_SHUFFLE(T, name, Selector, source)                                               \
    __ROSEHIP_DEVICE T name(__attribute__((maybe_undef)) T value, Selector selector,               \
                            int width = warpSize)                                                  \
    {                                                                                              \
        return __rosehip::from_lane(value, __rosehip::source(selector, width));                    \
    }

#define __ROSEHIP_SHUFFLES(T)                                                                      \
    __ROSEHIP_SHUFFLE(T, __shfl, int, lane_at)                                                     \
    __ROSEHIP_SHUFFLE(T, __shfl_up, unsigned, lane_below)                                          \
    __ROSEHIP_SHUFFLE(T, __shfl_down, unsigned, lane_above)                                        \
    __ROSEHIP_SHUFFLE(T, __shfl_xor, int, lane_across)

__ROSEHIP_SHUFFLES(int)
__ROSEHIP_SHUFFLES(unsigned)
__ROSEHIP_SHUFFLES(long)
__ROSEHIP_SHUFFLES(unsigned long)
__ROSEHIP_SHUFFLES(long long)
__ROSEHIP_SHUFFLES(unsigned long long)
__ROSEHIP_SHUFFLES(float)
__ROSEHIP_SHUFFLES(double)

/* HIP's names for AMD's own lane instructions. */

#define __ROSEHIP_PERMUTE(T, name, builtin)                                                        \
    __ROSEHIP_DEVICE T name(int byte_index, T value)                                               \
    {                                                                                              \
        return __builtin_bit_cast(T, builtin(byte_index, __builtin_bit_cast(int, value)));         \
    }
__ROSEHIP_PERMUTE(unsigned, __hip_ds_bpermute, __builtin_amdgcn_ds_bpermute)
__ROSEHIP_PERMUTE(float, __hip_ds_bpermutef, __builtin_amdgcn_ds_bpermute)
__ROSEHIP_PERMUTE(unsigned, __hip_ds_permute, __builtin_amdgcn_ds_permute)
__ROSEHIP_PERMUTE(float, __hip_ds_permutef, __builtin_amdgcn_ds_permute)
#undef __ROSEHIP_PERMUTE

template <int Pattern> __ROSEHIP_DEVICE unsigned __hip_ds_swizzle_N(unsigned value)
{
    return unsigned(__builtin_amdgcn_ds_swizzle(int(value), Pattern));
}

template <int Pattern> __ROSEHIP_DEVICE float __hip_ds_swizzlef_N(float value)
{
    return __builtin_bit_cast(float,
                              __hip_ds_swizzle_N<Pattern>(__builtin_bit_cast(unsigned, value)));
}

template <int Control, int RowMask, int BankMask, bool BoundControl>
__ROSEHIP_DEVICE int __hip_move_dpp_N(int value)
{
    return __builtin_amdgcn_mov_dpp(value, Control, RowMask, BankMask, BoundControl);
}

#define __hip_ds_swizzle(value, pattern) __hip_ds_swizzle_N<(pattern)>(value)
#define __hip_ds_swizzlef(value, pattern) __hip_ds_swizzlef_N<(pattern)>(value)
#define __hip_move_dpp(value, control, row_mask, bank_mask, bound_control)                         \
    __hip_move_dpp_N<(control), (row_mask), (bank_mask), (bound_control)>(value)

__ROSEHIP_DEVICE unsigned __mbcnt_lo(unsigned mask, unsigned addend)
{
    return __builtin_amdgcn_mbcnt_lo(mask, addend);
}

__ROSEHIP_DEVICE unsigned __mbcnt_hi(unsigned mask, unsigned addend)
{
    return __builtin_amdgcn_mbcnt_hi(mask, addend);
}

#endif
