/* The integer intrinsics that HIP lacks, or gives other types. */
#ifndef ROSEHIP_CUDA_DETAIL_INTEGERS_H
#define ROSEHIP_CUDA_DETAIL_INTEGERS_H

#include "../vector_types.h"

#include <rosehip/device/integers.h>

/* src/devlib/video.c and src/devlib/cuda/packed.c define these. */
__ROSEHIP_PURE unsigned __rosehip_video_permute(unsigned, unsigned, unsigned);
__ROSEHIP_PURE int __rosehip_video_dot_s2(int, int, int);
__ROSEHIP_PURE unsigned __rosehip_video_dot_u2(unsigned, unsigned, unsigned);
__ROSEHIP_PURE int __nv_dp4a_signed(int, int, int);
__ROSEHIP_PURE unsigned __nv_dp4a_unsigned(unsigned, unsigned, unsigned);

/* clang-format off */
__ROSEHIP_DEVICE int __popc(unsigned x) { return __builtin_popcount(x); }
__ROSEHIP_DEVICE int __popcll(unsigned long long x) { return __builtin_popcountll(x); }

/* Each of the four low nibbles of `selector` picks a byte of y:x. */
__ROSEHIP_DEVICE unsigned __byte_perm(unsigned x, unsigned y, unsigned selector) { return __rosehip_video_permute(x, y, selector & 0x7777); }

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
#define __ROSEHIP_DOTS(T, name, A, B, ...)                                                         \
    __ROSEHIP_DOT(T, name, T, T, __VA_ARGS__)                                                      \
    __ROSEHIP_DOT(T, name, A, B, name(__ROSEHIP_AS(T, a), __ROSEHIP_AS(T, b), sum))
__ROSEHIP_DOTS(int, __dp4a, char4, char4, __nv_dp4a_signed(a, b, sum))
__ROSEHIP_DOTS(int, __dp2a_lo, short2, char4, __rosehip_video_dot_s2(a, b, sum))
__ROSEHIP_DOTS(int, __dp2a_hi, short2, char4, __rosehip_video_dot_s2(a, b >> 16, sum))
__ROSEHIP_DOTS(unsigned, __dp4a, uchar4, uchar4, __nv_dp4a_unsigned(a, b, sum))
__ROSEHIP_DOTS(unsigned, __dp2a_lo, ushort2, uchar4, __rosehip_video_dot_u2(a, b, sum))
__ROSEHIP_DOTS(unsigned, __dp2a_hi, ushort2, uchar4, __rosehip_video_dot_u2(a, b >> 16, sum))
#undef __ROSEHIP_DOTS
#undef __ROSEHIP_AS
#undef __ROSEHIP_DOT

#endif
