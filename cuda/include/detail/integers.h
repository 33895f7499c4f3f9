/* The integer intrinsics that HIP lacks, or gives other types. */
#ifndef ROSEHIP_CUDA_DETAIL_INTEGERS_H
#define ROSEHIP_CUDA_DETAIL_INTEGERS_H

#include "../vector_types.h"

#include <rosehip/device/integers.h>

/* src/devlib/cuda/packed.c defines these. */
__ROSEHIP_PURE unsigned __nv_byte_perm(unsigned, unsigned, unsigned);
__ROSEHIP_PURE int __nv_dp4a_signed(int, int, int);
__ROSEHIP_PURE unsigned __nv_dp4a_unsigned(unsigned, unsigned, unsigned);

/* clang-format off */
__ROSEHIP_DEVICE int __popc(unsigned x) { return __builtin_popcount(x); }
__ROSEHIP_DEVICE int __popcll(unsigned long long x) { return __builtin_popcountll(x); }

/* Each of the four low nibbles of `selector` picks a byte of y:x. */
__ROSEHIP_DEVICE unsigned __byte_perm(unsigned x, unsigned y, unsigned selector) { return __nv_byte_perm(x, y, selector); }

__ROSEHIP_DEVICE unsigned __fns(unsigned mask, unsigned base, int offset) { return unsigned(__rosehip::find_set_bit(mask, base, offset)); }
/* clang-format on */

/* `sum` plus the products of four pairs of bytes, or of two shorts and the low or high two bytes.
 */
#define __ROSEHIP_DOT(T, name, A, B, ...)                                                          \
    __ROSEHIP_OPTIONAL __ROSEHIP_DEVICE T name(A a, B b, T sum)                                    \
    {                                                                                              \
        return T(__VA_ARGS__);                                                                     \
    }
#define __ROSEHIP_AS(T, value) __builtin_bit_cast(T, value)
#define __ROSEHIP_DOTS(T, Shorts, Bytes, four)                                                     \
    __ROSEHIP_DOT(T, __dp4a, T, T, four(a, b, sum))                                                \
    __ROSEHIP_DOT(T, __dp4a, Bytes, Bytes, four(__ROSEHIP_AS(T, a), __ROSEHIP_AS(T, b), sum))      \
    __ROSEHIP_DOT(T, __dp2a_lo, Shorts, Bytes, unsigned(a.x * b.x + a.y * b.y) + unsigned(sum))    \
    __ROSEHIP_DOT(T, __dp2a_hi, Shorts, Bytes, unsigned(a.x * b.z + a.y * b.w) + unsigned(sum))    \
    __ROSEHIP_DOT(T, __dp2a_lo, T, T,                                                              \
                  __dp2a_lo(__ROSEHIP_AS(Shorts, a), __ROSEHIP_AS(Bytes, b), sum))                 \
    __ROSEHIP_DOT(T, __dp2a_hi, T, T,                                                              \
                  __dp2a_hi(__ROSEHIP_AS(Shorts, a), __ROSEHIP_AS(Bytes, b), sum))
__ROSEHIP_DOTS(int, short2, char4, __nv_dp4a_signed)
__ROSEHIP_DOTS(unsigned, ushort2, uchar4, __nv_dp4a_unsigned)
#undef __ROSEHIP_DOTS
#undef __ROSEHIP_AS
#undef __ROSEHIP_DOT

#endif
