/* The math functions that HIP has beyond those of Clang's own headers, which supply <cmath>, min,
 * max and the fast intrinsics. */
#ifndef ROSEHIP_MATH_FUNCTIONS_H
#define ROSEHIP_MATH_FUNCTIONS_H

#include <hip/hip_vector_types.h>

#if defined(__clang__) && defined(__HIP__)

/* With this macro Clang's header defines the directed roundings itself. */
#ifndef OCML_BASIC_ROUNDED_OPERATIONS

#define __ROSEHIP_DIRECTED(T, name, operation, suffix, parameters, arguments)                      \
    __ROSEHIP_DEVICE T name##_rd parameters                                                        \
    {                                                                                              \
        return __ocml_##operation##_rtn_##suffix arguments;                                        \
    }                                                                                              \
    __ROSEHIP_DEVICE T name##_ru parameters                                                        \
    {                                                                                              \
        return __ocml_##operation##_rtp_##suffix arguments;                                        \
    }                                                                                              \
    __ROSEHIP_DEVICE T name##_rz parameters                                                        \
    {                                                                                              \
        return __ocml_##operation##_rtz_##suffix arguments;                                        \
    }

#define __ROSEHIP_ALL_DIRECTED(T, prefix, fused, suffix)                                           \
    __ROSEHIP_DIRECTED(T, prefix##add, add, suffix, (T x, T y), (x, y))                            \
    __ROSEHIP_DIRECTED(T, prefix##sub, sub, suffix, (T x, T y), (x, y))                            \
    __ROSEHIP_DIRECTED(T, prefix##mul, mul, suffix, (T x, T y), (x, y))                            \
    __ROSEHIP_DIRECTED(T, prefix##div, div, suffix, (T x, T y), (x, y))                            \
    __ROSEHIP_DIRECTED(T, prefix##rcp, div, suffix, (T x), (1, x))                                 \
    __ROSEHIP_DIRECTED(T, prefix##sqrt, sqrt, suffix, (T x), (x))                                  \
    __ROSEHIP_DIRECTED(T, fused, fma, suffix, (T x, T y, T z), (x, y, z))

__ROSEHIP_ALL_DIRECTED(float, __f, __fmaf, f32)
__ROSEHIP_ALL_DIRECTED(double, __d, __fma, f64)

#undef __ROSEHIP_ALL_DIRECTED
#undef __ROSEHIP_DIRECTED
#endif

/* amd_mixed_dot: the dot product of two packed vectors, plus c. A plain integer holds 8 nibbles. */
#define __ROSEHIP_MIXED_DOT(Sum, Packed, function, Element, count)                                 \
    extern "C" __device__ __attribute__((const)) Sum function(                                     \
        Element __attribute__((ext_vector_type(count))),                                           \
        Element __attribute__((ext_vector_type(count))), Sum, bool);                               \
    __ROSEHIP_DEVICE Sum amd_mixed_dot(Packed a, Packed b, Sum c, bool saturate)                   \
    {                                                                                              \
        typedef Element Native __attribute__((ext_vector_type(count)));                            \
        return function(__builtin_bit_cast(Native, a), __builtin_bit_cast(Native, b), c,           \
                        saturate);                                                                 \
    }

__ROSEHIP_MIXED_DOT(int, short2, __ockl_sdot2, short, 2)
__ROSEHIP_MIXED_DOT(unsigned, ushort2, __ockl_udot2, unsigned short, 2)
__ROSEHIP_MIXED_DOT(int, char4, __ockl_sdot4, char, 4)
__ROSEHIP_MIXED_DOT(unsigned, uchar4, __ockl_udot4, unsigned char, 4)

#undef __ROSEHIP_MIXED_DOT

extern "C" {
__device__ __attribute__((const)) int __ockl_sdot8(int, int, int, bool);
__device__ __attribute__((const)) unsigned __ockl_udot8(unsigned, unsigned, unsigned, bool);
}

__ROSEHIP_DEVICE int amd_mixed_dot(int a, int b, int c, bool saturate)
{
    return __ockl_sdot8(a, b, c, saturate);
}

__ROSEHIP_DEVICE unsigned amd_mixed_dot(unsigned a, unsigned b, unsigned c, bool saturate)
{
    return __ockl_udot8(a, b, c, saturate);
}

#endif
#endif
