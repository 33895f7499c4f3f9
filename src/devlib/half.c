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
