/* Math on half and on pairs of halves, computed in float. */
#include "devlib/device.h"

#define UNARY(name)                                                                                \
    PURE float __ocml_##name##_f32(float x);                                                       \
    half __ocml_##name##_f16(half x) { return (half)__ocml_##name##_f32(x); }                      \
    half2 __ocml_##name##_2f16(half2 x)                                                            \
    {                                                                                              \
        return (half2){__ocml_##name##_f16(x.x), __ocml_##name##_f16(x.y)};                        \
    }

UNARY(ceil)
UNARY(cos)
UNARY(exp)
UNARY(exp10)
UNARY(exp2)
UNARY(fabs)
UNARY(floor)
UNARY(log)
UNARY(log10)
UNARY(log2)
UNARY(rint)
UNARY(rsqrt)
UNARY(sin)
UNARY(sqrt)
UNARY(tanh)
UNARY(trunc)

PURE float __ocml_pown_f32(float x, int n);

half __ocml_pown_f16(half x, int n) { return (half)__ocml_pown_f32(x, n); }
half2 __ocml_pown_2f16(half2 x, short2 n)
{
    return (half2){__ocml_pown_f16(x.x, n.x), __ocml_pown_f16(x.y, n.y)};
}
half __ocml_fma_f16(half a, half b, half c) { return __builtin_elementwise_fma(a, b, c); }
half2 __ocml_fma_2f16(half2 a, half2 b, half2 c)
{
    return (half2){__ocml_fma_f16(a.x, b.x, c.x), __ocml_fma_f16(a.y, b.y, c.y)};
}
half __ocml_fmax_f16(half a, half b) { return (half)__builtin_fmaxf(a, b); }
half __ocml_fmin_f16(half a, half b) { return (half)__builtin_fminf(a, b); }
int __ocml_isinf_f16(half x) { return __builtin_isinf(x); }
int __ocml_isnan_f16(half x) { return __builtin_isnan(x); }
short2 __ocml_isinf_2f16(half2 x) { return (short2){-__builtin_isinf(x.x), -__builtin_isinf(x.y)}; }
short2 __ocml_isnan_2f16(half2 x) { return (short2){-__builtin_isnan(x.x), -__builtin_isnan(x.y)}; }

/* As a float, a subnormal half is normal and a signalling NaN is quiet. */
int __devlib_class_f16(half x, int kinds)
{
    enum { LEAST_NORMAL = 0x400, INFINITE = 0x7c00, QUIET = 0x7e00, SIGN = 0x8000 };
    int bits = __builtin_bit_cast(uint16_t, x), magnitude = bits & ~SIGN;
    int size = (magnitude != 0) + (magnitude >= LEAST_NORMAL) + (magnitude == INFINITE);
    int kind = magnitude > INFINITE ? magnitude >= QUIET : bits & SIGN ? 5 - size : 6 + size;
    return kinds >> kind & 1;
}

/* The float below 1 would round to 1. */
half __devlib_native_fract_f16(half x)
{
    const float below_one = 0x1.ffcp-1F;
    float fraction = (float)x - __builtin_floorf(x);
    return (half)(fraction > below_one ? below_one : fraction);
}

/* Rounds to nearest, and then steps to the neighbour if that went the wrong way. */
INLINE half round_magnitude(float x, bool up)
{
    half nearest = (half)x;
    float got = __builtin_fabsf(nearest), wanted = __builtin_fabsf(x);
    int step = up ? got < wanted : -(got > wanted);
    return __builtin_bit_cast(half, (uint16_t)(__builtin_bit_cast(uint16_t, nearest) + step));
}

half __ocml_cvtrtn_f16_f32(float x) { return round_magnitude(x, x < 0); }
half __ocml_cvtrtp_f16_f32(float x) { return round_magnitude(x, x > 0); }
half __ocml_cvtrtz_f16_f32(float x) { return round_magnitude(x, false); }
half2 __amdgcn_cvt_pkrtz(float x, float y)
{
    return (half2){__ocml_cvtrtz_f16_f32(x), __ocml_cvtrtz_f16_f32(y)};
}
