/* Arithmetic and conversions with a named rounding. None of these fuses with another operation, and
 * no switch of nvcc makes one an estimate. */
#ifndef ROSEHIP_CUDA_DETAIL_ROUNDED_H
#define ROSEHIP_CUDA_DETAIL_ROUNDED_H

#include "../device_types.h"
#include "math.h"

#include <rosehip/device/casts.h>

#define __ROSEHIP_IN_MODE(T, name, library, parameters, arguments)                                 \
    __ROSEHIP_PURE T library parameters;                                                           \
    __ROSEHIP_MATH(T, name, parameters, library arguments)

#define __ROSEHIP_DIRECTED(T, name, operation, bits, ...)                                          \
    __ROSEHIP_IN_MODE(T, name##_rd, __ocml_##operation##_rtn_##bits, __VA_ARGS__)                  \
    __ROSEHIP_IN_MODE(T, name##_ru, __ocml_##operation##_rtp_##bits, __VA_ARGS__)                  \
    __ROSEHIP_IN_MODE(T, name##_rz, __ocml_##operation##_rtz_##bits, __VA_ARGS__)

#define __ROSEHIP_ROUNDED(T, name, operation, bits, ...)                                           \
    __ROSEHIP_DIRECTED(T, name, operation, bits, __VA_ARGS__)                                      \
    __ROSEHIP_IN_MODE(T, name##_rn, __ocml_##operation##_rte_##bits, __VA_ARGS__)

#define __ROSEHIP_RECIPROCAL(mode, whole, T, prefix)                                               \
    __ROSEHIP_MATH(T, prefix##rcp_##mode, (T x), prefix##div_##mode(1, x))

#define __ROSEHIP_ALL_ROUNDED(T, prefix, fused, bits)                                              \
    __ROSEHIP_ROUNDED(T, prefix##add, add, bits, (T x, T y), (x, y))                               \
    __ROSEHIP_ROUNDED(T, prefix##sub, sub, bits, (T x, T y), (x, y))                               \
    __ROSEHIP_ROUNDED(T, prefix##mul, mul, bits, (T x, T y), (x, y))                               \
    __ROSEHIP_ROUNDED(T, prefix##div, div, bits, (T x, T y), (x, y))                               \
    __ROSEHIP_ROUNDED(T, prefix##sqrt, sqrt, bits, (T x), (x))                                     \
    __ROSEHIP_EACH_ROUNDING(__ROSEHIP_RECIPROCAL, T, prefix)                                       \
    __ROSEHIP_DIRECTED(T, fused, fma, bits, (T x, T y, T z), (x, y, z))                            \
    __ROSEHIP_MATH(T, fused##_rn, (T x, T y, T z), fma(x, y, z))

__ROSEHIP_ALL_ROUNDED(float, __f, __fmaf, f32)
__ROSEHIP_ALL_ROUNDED(double, __d, __fma, f64)

#define __ROSEHIP_IEEE_FMA(mode, whole, unused)                                                    \
    __ROSEHIP_MATH(float, __fmaf_ieee_##mode, (float x, float y, float z), __fmaf_##mode(x, y, z))
__ROSEHIP_EACH_ROUNDING(__ROSEHIP_IEEE_FMA, )

/* The estimate y misses by e in 1 - x y y, which fma finds exactly. Two terms of the series for
 * 1 / sqrt(1 - e) then round correctly. */
static __ROSEHIP_DEVICE float __frsqrt_rn(float x)
{
    const float y = rsqrtf(x), root = __fmul_rn(x, y);
    const float e = fmaf(-fmaf(x, y, -root), y, fmaf(-root, y, 1));
    return e == e ? fmaf(fmaf(e, 0.375F, 0.5F), __fmul_rn(y, e), y) : y;
}

/* The forms that take their rounding as an argument. */
#define __ROSEHIP_BY_MODE(Result, name, usual, arguments, ...)                                     \
    __ROSEHIP_OPTIONAL __ROSEHIP_MATH(Result, name, (__VA_ARGS__, cudaRoundMode mode usual),       \
                                      mode == cudaRoundZero     ? __##name##_rz arguments          \
                                      : mode == cudaRoundPosInf ? __##name##_ru arguments          \
                                      : mode == cudaRoundMinInf ? __##name##_rd arguments          \
                                                                : __##name##_rn arguments)

/* clang-format off */
__ROSEHIP_BY_MODE(double, fma, , (x, y, z), double x, double y, double z)
__ROSEHIP_BY_MODE(double, dadd, = cudaRoundNearest, (x, y), double x, double y)
__ROSEHIP_BY_MODE(double, dsub, = cudaRoundNearest, (x, y), double x, double y)
__ROSEHIP_BY_MODE(double, dmul, = cudaRoundNearest, (x, y), double x, double y)
__ROSEHIP_BY_MODE(int, double2int, = cudaRoundZero, (x), double x)
__ROSEHIP_BY_MODE(unsigned, double2uint, = cudaRoundZero, (x), double x)
__ROSEHIP_BY_MODE(long long, double2ll, = cudaRoundZero, (x), double x)
__ROSEHIP_BY_MODE(unsigned long long, double2ull, = cudaRoundZero, (x), double x)
__ROSEHIP_BY_MODE(double, ll2double, = cudaRoundNearest, (x), long long x)
__ROSEHIP_BY_MODE(double, ull2double, = cudaRoundNearest, (x), unsigned long long x)
__ROSEHIP_OPTIONAL __ROSEHIP_MATH(double, int2double, (int x, cudaRoundMode = cudaRoundNearest), x)
__ROSEHIP_OPTIONAL __ROSEHIP_MATH(double, uint2double, (unsigned x, cudaRoundMode = cudaRoundNearest), x)
__ROSEHIP_OPTIONAL __ROSEHIP_MATH(double, float2double, (float x, cudaRoundMode = cudaRoundNearest), x)
/* clang-format on */

#undef __ROSEHIP_BY_MODE
#undef __ROSEHIP_IEEE_FMA
#undef __ROSEHIP_ALL_ROUNDED
#undef __ROSEHIP_RECIPROCAL
#undef __ROSEHIP_ROUNDED
#undef __ROSEHIP_DIRECTED
#undef __ROSEHIP_IN_MODE

#endif
