/* The integer intrinsics that HIP and CUDA have in common. */
#ifndef ROSEHIP_DEVICE_COMMON_INTEGERS_H
#define ROSEHIP_DEVICE_COMMON_INTEGERS_H

#include <rosehip/device/traits.h>

/* clang-format off */
__ROSEHIP_DEVICE int __clz(int x) { return __builtin_clzg(unsigned(x), 32); }
__ROSEHIP_DEVICE int __clzll(long long x) { return __builtin_clzg((unsigned long long)x, 64); }
__ROSEHIP_DEVICE int __ffs(int x) { return __builtin_ffs(x); }
__ROSEHIP_DEVICE int __ffsll(long long x) { return __builtin_ffsll(x); }
__ROSEHIP_DEVICE unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
__ROSEHIP_DEVICE unsigned long long __brevll(unsigned long long x) { return __builtin_bitreverse64(x); }

/* Halved sums that cannot overflow, rounded down or (with r) up. */
__ROSEHIP_DEVICE int __hadd(int x, int y) { return (x & y) + ((x ^ y) >> 1); }
__ROSEHIP_DEVICE int __rhadd(int x, int y) { return (x | y) - ((x ^ y) >> 1); }
__ROSEHIP_DEVICE unsigned __uhadd(unsigned x, unsigned y) { return (x & y) + ((x ^ y) >> 1); }
__ROSEHIP_DEVICE unsigned __urhadd(unsigned x, unsigned y) { return (x | y) - ((x ^ y) >> 1); }
/* clang-format on */

/* The low 32 bits of the product of the low 24 bits. */
__ROSEHIP_DEVICE int __mul24(int x, int y)
{
    return int(unsigned(int(unsigned(x) << 8) >> 8) * unsigned(int(unsigned(y) << 8) >> 8));
}

__ROSEHIP_DEVICE unsigned __umul24(unsigned x, unsigned y)
{
    return (x & 0xffffff) * (y & 0xffffff);
}

#define __ROSEHIP_HIGH_PRODUCT(name, T, Wide)                                                      \
    __ROSEHIP_DEVICE T name(T x, T y)                                                              \
    {                                                                                              \
        return (T)((Wide)x * y >> 8 * sizeof(T));                                                  \
    }
__ROSEHIP_HIGH_PRODUCT(__mulhi, int, long long)
__ROSEHIP_HIGH_PRODUCT(__umulhi, unsigned, unsigned long long)
#undef __ROSEHIP_HIGH_PRODUCT

/* From 32-bit pieces, which have vector instructions; a 128-bit product has none. */
__ROSEHIP_DEVICE unsigned long long __umul64hi(unsigned long long x, unsigned long long y)
{
    const unsigned long long low = 0xffffffff;
    const unsigned long long cross = (x >> 32) * (y & low) + ((x & low) * (y & low) >> 32);
    const unsigned long long middle = (x & low) * (y >> 32) + (cross & low);
    return (x >> 32) * (y >> 32) + (cross >> 32) + (middle >> 32);
}

__ROSEHIP_DEVICE long long __mul64hi(long long x, long long y)
{
    const unsigned long long a = (unsigned long long)x, b = (unsigned long long)y;
    return (long long)(__umul64hi(a, b) - (x < 0 ? b : 0) - (y < 0 ? a : 0));
}

/* |x - y| + z */
__ROSEHIP_DEVICE unsigned __sad(int x, int y, unsigned z)
{
    return (x > y ? unsigned(x) - unsigned(y) : unsigned(y) - unsigned(x)) + z;
}

__ROSEHIP_DEVICE unsigned __usad(unsigned x, unsigned y, unsigned z)
{
    return (x > y ? x - y : y - x) + z;
}

/* Shifts of the pair hi:lo. The count wraps at 32, or with c stops there. */
__ROSEHIP_DEVICE unsigned __funnelshift_l(unsigned lo, unsigned hi, unsigned shift)
{
    return __builtin_elementwise_fshl(hi, lo, shift);
}

__ROSEHIP_DEVICE unsigned __funnelshift_r(unsigned lo, unsigned hi, unsigned shift)
{
    return __builtin_elementwise_fshr(hi, lo, shift);
}

__ROSEHIP_DEVICE unsigned __funnelshift_lc(unsigned lo, unsigned hi, unsigned shift)
{
    return shift < 32 ? __funnelshift_l(lo, hi, shift) : lo;
}

__ROSEHIP_DEVICE unsigned __funnelshift_rc(unsigned lo, unsigned hi, unsigned shift)
{
    return shift < 32 ? __funnelshift_r(lo, hi, shift) : hi;
}

namespace __rosehip
{

__ROSEHIP_DEVICE unsigned count_bits(unsigned long long bits)
{
    return unsigned(__builtin_popcountll(bits));
}

/* The position of set bit number `n`, from 0, which must exist. The search has a fixed length, so
 * that lanes with different arguments stay together. */
__ROSEHIP_DEVICE int nth_set_bit(unsigned long long bits, unsigned n)
{
    int position = 0;
#pragma unroll
    for (int step = 32; step != 0; step /= 2)
        position += count_bits(bits & ((1ULL << (position + step)) - 1)) <= n ? step : 0;
    return position;
}

/* The position of the offset-th set bit from `base` upwards, or downwards if `offset` is negative,
 * counting `base` itself; -1 if there is none. An offset of 0 asks for `base` alone. */
__ROSEHIP_DEVICE int find_set_bit(unsigned long long mask, unsigned base, int offset)
{
    const unsigned long long at_base = 1ULL << base % 64;
    if (offset == 0)
        return (mask & at_base) != 0 ? int(base) : -1;
    mask &= offset > 0 ? ~(at_base - 1) : at_base | (at_base - 1);
    const unsigned n = offset > 0 ? unsigned(offset) - 1 : count_bits(mask) + unsigned(offset);
    return n < count_bits(mask) ? nth_set_bit(mask, n) : -1;
}

} // namespace __rosehip

#endif
