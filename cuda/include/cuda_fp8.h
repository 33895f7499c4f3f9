/* The 8-bit floating formats, alone, in twos and in fours. They are for storage, and have no
 * arithmetic. C gets the types of their bits alone. */
#ifndef ROSEHIP_CUDA_FP8_H
#define ROSEHIP_CUDA_FP8_H

/* Programs test NVIDIA's name for this file's guard. */
#define __CUDA_FP8_H__

#include "cuda_bf16.h"

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;

/* What becomes of a value that is too large: infinity (NaN if there is none), or the largest. */
typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;

typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;

#ifdef __cplusplus

#include <rosehip/device/small_floats.h>

#define __CUDA_FP8_TYPES_EXIST__

namespace __rosehip
{

__ROSEHIP_HOST_DEVICE constexpr small_format cuda_fp8_format(__nv_fp8_interpretation_t kind)
{
    return kind == __NV_E4M3 ? small_format(4, 3, 1, false) : small_format(5, 2, 4, false);
}

__ROSEHIP_HOST_DEVICE float fp8_value(unsigned bits, __nv_fp8_interpretation_t kind)
{
    return cuda_fp8_format(kind).decode(__nv_fp8_storage_t(bits));
}

} // namespace __rosehip

#define __ROSEHIP_TO_FP8(name, T, as_float, Pair)                                                  \
    __ROSEHIP_HOST_DEVICE __nv_fp8_storage_t __nv_cvt_##name##_to_fp8(                             \
        T x, __nv_saturation_t saturation, __nv_fp8_interpretation_t kind)                         \
    {                                                                                              \
        return __rosehip::cuda_fp8_format(kind).encode(as_float(x), saturation == __NV_SATFINITE); \
    }                                                                                              \
    __ROSEHIP_HOST_DEVICE __nv_fp8x2_storage_t __nv_cvt_##name##2_to_fp8x2(                        \
        Pair pair, __nv_saturation_t saturation, __nv_fp8_interpretation_t kind)                   \
    {                                                                                              \
        return __nv_fp8x2_storage_t(__nv_cvt_##name##_to_fp8(T{pair.x}, saturation, kind) |        \
                                    __nv_cvt_##name##_to_fp8(T{pair.y}, saturation, kind) << 8);   \
    }
__ROSEHIP_TO_FP8(float, float, float, float2)
__ROSEHIP_TO_FP8(double, double, __rosehip::round_to_odd, double2)
__ROSEHIP_TO_FP8(halfraw, __half_raw, __half2float, __half2_raw)
__ROSEHIP_TO_FP8(bfloat16raw, __nv_bfloat16_raw, __bfloat162float, __nv_bfloat162_raw)
#undef __ROSEHIP_TO_FP8

__ROSEHIP_HOST_DEVICE __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t bits,
                                                         __nv_fp8_interpretation_t kind)
{
    return __float2half(__rosehip::fp8_value(bits, kind));
}

__ROSEHIP_HOST_DEVICE __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t bits,
                                                             __nv_fp8_interpretation_t kind)
{
    return __floats2half2_rn(__rosehip::fp8_value(bits, kind),
                             __rosehip::fp8_value(bits >> 8, kind));
}

/* The classes' conversions are explicit, and saturate. */

#ifdef __CUDA_NO_FP8_CONVERSIONS__
#define __ROSEHIP_FROM(Class, parameters, ...)
#else
#define __ROSEHIP_FROM(Class, parameters, ...)                                                     \
    __ROSEHIP_HOST_DEVICE explicit Class parameters : __x(__VA_ARGS__) {}
#endif

#if defined(__CUDA_NO_FP8_CONVERSIONS__) || defined(__CUDA_NO_FP8_CONVERSION_OPERATORS__)
#define __ROSEHIP_TO(T, ...)
#else
#define __ROSEHIP_TO(T, ...)                                                                       \
    __ROSEHIP_HOST_DEVICE explicit operator T() const                                              \
    {                                                                                              \
        return __VA_ARGS__;                                                                        \
    }
#endif

/* Within a class: a value's bits, and the value of element number `index`. */
#define __ROSEHIP_ENCODE(name, value) __nv_cvt_##name(value, __NV_SATFINITE, __kind)
#define __ROSEHIP_DECODE(index) __rosehip::fp8_value(unsigned(__x) >> 8 * index, __kind)

#define __ROSEHIP_FROM_WHOLE(Class, T)                                                             \
    __ROSEHIP_FROM(Class, (T x), __ROSEHIP_ENCODE(float_to_fp8, float(x)))
#define __ROSEHIP_TO_WHOLE(T) __ROSEHIP_TO(T, __rosehip::to_cuda_integer<T>(__ROSEHIP_DECODE(0)))
#define __ROSEHIP_FROM_PAIRS(Class, parameters, name, low, high)                                   \
    __ROSEHIP_FROM(Class, parameters,                                                              \
                   __ROSEHIP_ENCODE(name, low) | unsigned(__ROSEHIP_ENCODE(name, high)) << 16)

#define __ROSEHIP_STORAGE(Class, Bits, kind)                                                       \
    static constexpr __nv_fp8_interpretation_t __kind = kind;                                      \
    Bits __x;                                                                                      \
    Class() = default;

#define __ROSEHIP_FP8_CLASSES(One, Two, Four, kind)                                                \
    struct One {                                                                                   \
        __ROSEHIP_STORAGE(One, __nv_fp8_storage_t, kind)                                           \
        __ROSEHIP_FROM(One, (__half x), __ROSEHIP_ENCODE(halfraw_to_fp8, x))                       \
        __ROSEHIP_FROM(One, (__nv_bfloat16 x), __ROSEHIP_ENCODE(bfloat16raw_to_fp8, x))            \
        __ROSEHIP_FROM(One, (float x), __ROSEHIP_ENCODE(float_to_fp8, x))                          \
        __ROSEHIP_FROM(One, (double x), __ROSEHIP_ENCODE(double_to_fp8, x))                        \
        __ROSEHIP_FROM_WHOLE(One, short)                                                           \
        __ROSEHIP_FROM_WHOLE(One, unsigned short)                                                  \
        __ROSEHIP_FROM_WHOLE(One, int)                                                             \
        __ROSEHIP_FROM_WHOLE(One, unsigned)                                                        \
        __ROSEHIP_FROM_WHOLE(One, long)                                                            \
        __ROSEHIP_FROM_WHOLE(One, unsigned long)                                                   \
        __ROSEHIP_FROM_WHOLE(One, long long)                                                       \
        __ROSEHIP_FROM_WHOLE(One, unsigned long long)                                              \
        __ROSEHIP_TO(__half, __float2half(__ROSEHIP_DECODE(0)))                                    \
        __ROSEHIP_TO(__nv_bfloat16, __float2bfloat16(__ROSEHIP_DECODE(0)))                         \
        __ROSEHIP_TO(float, __ROSEHIP_DECODE(0))                                                   \
        __ROSEHIP_TO(double, __ROSEHIP_DECODE(0))                                                  \
        __ROSEHIP_TO(bool, (__x & 0x7f) != 0)                                                      \
        __ROSEHIP_EACH_INTEGER(__ROSEHIP_TO_WHOLE)                                                 \
    };                                                                                             \
    struct Two {                                                                                   \
        __ROSEHIP_STORAGE(Two, __nv_fp8x2_storage_t, kind)                                         \
        __ROSEHIP_FROM(Two, (__half2 x), __ROSEHIP_ENCODE(halfraw2_to_fp8x2, x))                   \
        __ROSEHIP_FROM(Two, (__nv_bfloat162 x), __ROSEHIP_ENCODE(bfloat16raw2_to_fp8x2, x))        \
        __ROSEHIP_FROM(Two, (float2 x), __ROSEHIP_ENCODE(float2_to_fp8x2, x))                      \
        __ROSEHIP_FROM(Two, (double2 x), __ROSEHIP_ENCODE(double2_to_fp8x2, x))                    \
        __ROSEHIP_TO(__half2, __floats2half2_rn(__ROSEHIP_DECODE(0), __ROSEHIP_DECODE(1)))         \
        __ROSEHIP_TO(float2, make_float2(__ROSEHIP_DECODE(0), __ROSEHIP_DECODE(1)))                \
    };                                                                                             \
    struct Four {                                                                                  \
        __ROSEHIP_STORAGE(Four, __nv_fp8x4_storage_t, kind)                                        \
        __ROSEHIP_FROM_PAIRS(Four, (__half2 a, __half2 b), halfraw2_to_fp8x2, a, b)                \
        __ROSEHIP_FROM_PAIRS(Four, (__nv_bfloat162 a, __nv_bfloat162 b), bfloat16raw2_to_fp8x2, a, \
                             b)                                                                    \
        __ROSEHIP_FROM_PAIRS(Four, (float4 v), float2_to_fp8x2, make_float2(v.x, v.y),             \
                             make_float2(v.z, v.w))                                                \
        __ROSEHIP_FROM_PAIRS(Four, (double4 v), double2_to_fp8x2, make_double2(v.x, v.y),          \
                             make_double2(v.z, v.w))                                               \
        __ROSEHIP_TO(float4, make_float4(__ROSEHIP_DECODE(0), __ROSEHIP_DECODE(1),                 \
                                         __ROSEHIP_DECODE(2), __ROSEHIP_DECODE(3)))                \
    };

__ROSEHIP_FP8_CLASSES(__nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3, __NV_E4M3)
__ROSEHIP_FP8_CLASSES(__nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2, __NV_E5M2)

#undef __ROSEHIP_FP8_CLASSES
#undef __ROSEHIP_STORAGE
#undef __ROSEHIP_FROM_PAIRS
#undef __ROSEHIP_TO_WHOLE
#undef __ROSEHIP_FROM_WHOLE
#undef __ROSEHIP_DECODE
#undef __ROSEHIP_ENCODE
#undef __ROSEHIP_TO
#undef __ROSEHIP_FROM

#endif

#endif
