/* The functions that half precision and bfloat16 have in common, in HIP and CUDA alike. The header
 * of each type includes this once, having defined the conversions to and from float, __hfma, and:
 *
 *   __ROSEHIP_H, __ROSEHIP_H2       the type, and the pair of it
 *   __ROSEHIP_NAME(before, after)   a name with "half" or "bfloat16" in the middle
 *   __ROSEHIP_INFINITY_BITS         the bits of infinity
 *   __ROSEHIP_OWN_FUNCTIONS         a header with the language's own, which may use the macros here
 *
 * Arithmetic goes through float. That has over twice the precision of either type, so rounding
 * twice gives a correctly rounded sum, product, quotient or root. */

#define __ROSEHIP_WIDEN __ROSEHIP_NAME(__, 2float)
#define __ROSEHIP_NARROW __ROSEHIP_NAME(__float2, )
#define __ROSEHIP_BITS __ROSEHIP_NAME(__, _as_ushort)
#define __ROSEHIP_FROM_BITS __ROSEHIP_NAME(__ushort_as_, )

/* A function that returns `result`. The second form is for one that some toolkits lack. */
#define __ROSEHIP_DEFINE(Result, name, parameters, ...)                                            \
    __ROSEHIP_HOST_DEVICE Result name parameters                                                   \
    {                                                                                              \
        return __VA_ARGS__;                                                                        \
    }
#define __ROSEHIP_OFFER(...) __ROSEHIP_OPTIONAL __ROSEHIP_DEFINE(__VA_ARGS__)

#pragma push_macro("H")
#pragma push_macro("H2")
#undef H
#undef H2
#define H __ROSEHIP_H
#define H2 __ROSEHIP_H2

/* clang-format off */

/* Bits. */
__ROSEHIP_DEFINE(unsigned short, __ROSEHIP_BITS, (H a), __rosehip::bit_cast<unsigned short>(a))
__ROSEHIP_DEFINE(H, __ROSEHIP_FROM_BITS, (unsigned short a), __rosehip::bit_cast<H>(a))
__ROSEHIP_DEFINE(short, __ROSEHIP_NAME(__, _as_short), (H a), __rosehip::bit_cast<short>(a))
__ROSEHIP_DEFINE(H, __ROSEHIP_NAME(__short_as_, ), (short a), __rosehip::bit_cast<H>(a))

/* Making pairs and taking them apart. */
__ROSEHIP_OFFER(H2, __ROSEHIP_NAME(make_, 2), (H low, H high), H2(low, high))
__ROSEHIP_DEFINE(H2, __ROSEHIP_NAME(__halves2, 2), (H low, H high), H2(low, high))
__ROSEHIP_DEFINE(H, __ROSEHIP_NAME(__low2, ), (H2 a), a.x)
__ROSEHIP_DEFINE(H, __ROSEHIP_NAME(__high2, ), (H2 a), a.y)
__ROSEHIP_DEFINE(H2, __ROSEHIP_NAME(__low2, 2), (H2 a), H2(a.x, a.x))
__ROSEHIP_DEFINE(H2, __ROSEHIP_NAME(__high2, 2), (H2 a), H2(a.y, a.y))
__ROSEHIP_DEFINE(H2, __ROSEHIP_NAME(__lows2, 2), (H2 a, H2 b), H2(a.x, b.x))
__ROSEHIP_DEFINE(H2, __ROSEHIP_NAME(__highs2, 2), (H2 a, H2 b), H2(a.y, b.y))
__ROSEHIP_DEFINE(H2, __lowhigh2highlow, (H2 a), H2(a.y, a.x))

/* Pairs and floats. */
__ROSEHIP_DEFINE(float, __low2float, (H2 a), __ROSEHIP_WIDEN(a.x))
__ROSEHIP_DEFINE(float, __high2float, (H2 a), __ROSEHIP_WIDEN(a.y))
__ROSEHIP_DEFINE(float2, __ROSEHIP_NAME(__, 22float2), (H2 a), make_float2(__low2float(a), __high2float(a)))
__ROSEHIP_DEFINE(H2, __ROSEHIP_NAME(__float22, 2_rn), (float2 a), H2(__ROSEHIP_NARROW(a.x), __ROSEHIP_NARROW(a.y)))
__ROSEHIP_OFFER(H2, __ROSEHIP_NAME(__floats2, 2_rn), (float a, float b), H2(__ROSEHIP_NARROW(a), __ROSEHIP_NARROW(b)))
__ROSEHIP_OFFER(H2, __ROSEHIP_NAME(__float2, 2_rn), (float a), H2(__ROSEHIP_NARROW(a), __ROSEHIP_NARROW(a)))
__ROSEHIP_OFFER(H, __ROSEHIP_NAME(__double2, ), (double a), __ROSEHIP_NARROW(__rosehip::round_to_odd(a)))

/* clang-format on */

/* Conversions with a named rounding. */

#define __ROSEHIP_FROM_FLOAT(mode, whole, unused)                                                  \
    __ROSEHIP_OPTIONAL __ROSEHIP_HOST_DEVICE H __ROSEHIP_NAME(__float2, _##mode)(float a)          \
    {                                                                                              \
        const H nearest = __ROSEHIP_NARROW(a);                                                     \
        const int bits = __ROSEHIP_BITS(nearest);                                                  \
        const int excess = __rosehip::excess_over(__ROSEHIP_WIDEN(nearest), a);                    \
        const int step =                                                                           \
            __rosehip::rounding_step(__rosehip::rounding::mode, bits > 0x7fff, excess);            \
        return __ROSEHIP_FROM_BITS((unsigned short)(bits + step));                                 \
    }

__ROSEHIP_EACH_ROUNDING(__ROSEHIP_FROM_FLOAT, )

/* Comparisons. A name that ends in u is also true of a NaN. On pairs, the 2 form gives 1 or 0 in
 * each half, and the b form says whether both halves are true. */

#define __ROSEHIP_TRUTHS(low, high) H2(__ROSEHIP_NARROW(float(low)), __ROSEHIP_NARROW(float(high)))

#define __ROSEHIP_COMPARISON(name, result)                                                         \
    __ROSEHIP_HOST_DEVICE bool __h##name(H first, H second)                                        \
    {                                                                                              \
        const float a = __ROSEHIP_WIDEN(first), b = __ROSEHIP_WIDEN(second);                       \
        return result;                                                                             \
    }                                                                                              \
    __ROSEHIP_DEFINE(bool, __hb##name##2, (H2 a, H2 b),                                            \
                     __h##name(a.x, b.x) && __h##name(a.y, b.y))                                   \
    __ROSEHIP_DEFINE(H2, __h##name##2, (H2 a, H2 b),                                               \
                     __ROSEHIP_TRUTHS(__h##name(a.x, b.x), __h##name(a.y, b.y)))

__ROSEHIP_COMPARISON(eq, a == b)
__ROSEHIP_COMPARISON(ne, a<b || a> b)
__ROSEHIP_COMPARISON(lt, a < b)
__ROSEHIP_COMPARISON(le, a <= b)
__ROSEHIP_COMPARISON(gt, a > b)
__ROSEHIP_COMPARISON(ge, a >= b)
__ROSEHIP_COMPARISON(equ, !(a < b) && !(a > b))
__ROSEHIP_COMPARISON(neu, a != b)
__ROSEHIP_COMPARISON(ltu, !(a >= b))
__ROSEHIP_COMPARISON(leu, !(a > b))
__ROSEHIP_COMPARISON(gtu, !(a <= b))
__ROSEHIP_COMPARISON(geu, !(a < b))

/* Arithmetic. A _sat form clamps its result to [0, 1], and turns NaN into 0. */

#define __ROSEHIP_SATURATED(a)                                                                     \
    __ROSEHIP_NARROW(__builtin_fminf(__builtin_fmaxf(__ROSEHIP_WIDEN(a), 0), 1))

#define __ROSEHIP_BINARY(name, pair_name, op)                                                      \
    __ROSEHIP_DEFINE(H, name, (H a, H b),                                                          \
                     __ROSEHIP_NARROW(__ROSEHIP_WIDEN(a) op __ROSEHIP_WIDEN(b)))                   \
    __ROSEHIP_DEFINE(H2, pair_name, (H2 a, H2 b), H2(name(a.x, b.x), name(a.y, b.y)))

/* An _rn form never fuses with another operation. */
#ifdef __clang__
#define __ROSEHIP_UNFUSED _Pragma("clang fp contract(off)")
#else
#define __ROSEHIP_UNFUSED
#endif

#define __ROSEHIP_SATURATING(name, op)                                                             \
    __ROSEHIP_BINARY(name, name##2, op)                                                            \
    __ROSEHIP_OPTIONAL __ROSEHIP_HOST_DEVICE H name##_rn(H a, H b)                                 \
    {                                                                                              \
        __ROSEHIP_UNFUSED return __ROSEHIP_NARROW(__ROSEHIP_WIDEN(a) op __ROSEHIP_WIDEN(b));       \
    }                                                                                              \
    __ROSEHIP_OFFER(H2, name##2_rn, (H2 a, H2 b), H2(name##_rn(a.x, b.x), name##_rn(a.y, b.y)))    \
    __ROSEHIP_OFFER(H, name##_sat, (H a, H b), __ROSEHIP_SATURATED(name(a, b)))                    \
    __ROSEHIP_OFFER(H2, name##2_sat, (H2 a, H2 b), H2(name##_sat(a.x, b.x), name##_sat(a.y, b.y)))

/* The plain form ignores a NaN, and the _nan form returns it. */
#define __ROSEHIP_BOUND(name)                                                                      \
    __ROSEHIP_DEFINE(                                                                              \
        H, __h##name, (H a, H b),                                                                  \
        __ROSEHIP_NARROW(__builtin_f##name##f(__ROSEHIP_WIDEN(a), __ROSEHIP_WIDEN(b))))            \
    __ROSEHIP_OFFER(H, __h##name##_nan, (H a, H b),                                                \
                    __hisnan(a)   ? a                                                              \
                    : __hisnan(b) ? b                                                              \
                                  : __h##name(a, b))                                               \
    __ROSEHIP_OFFER(H2, __h##name##2, (H2 a, H2 b), H2(__h##name(a.x, b.x), __h##name(a.y, b.y)))

/* clang-format off */
__ROSEHIP_DEFINE(H, __hneg, (H a), __ROSEHIP_FROM_BITS(__ROSEHIP_BITS(a) ^ 0x8000))
__ROSEHIP_DEFINE(H, __habs, (H a), __ROSEHIP_FROM_BITS(__ROSEHIP_BITS(a) & 0x7fff))
__ROSEHIP_DEFINE(bool, __hisnan, (H a), __ROSEHIP_BITS(__habs(a)) > __ROSEHIP_INFINITY_BITS)
__ROSEHIP_DEFINE(H2, __hneg2, (H2 a), H2(__hneg(a.x), __hneg(a.y)))
__ROSEHIP_DEFINE(H2, __habs2, (H2 a), H2(__habs(a.x), __habs(a.y)))
__ROSEHIP_DEFINE(H2, __hisnan2, (H2 a), __ROSEHIP_TRUTHS(__hisnan(a.x), __hisnan(a.y)))
/* clang-format on */

__ROSEHIP_SATURATING(__hadd, +)
__ROSEHIP_SATURATING(__hsub, -)
__ROSEHIP_SATURATING(__hmul, *)
__ROSEHIP_BINARY(__hdiv, __h2div, /)
__ROSEHIP_BOUND(min)
__ROSEHIP_BOUND(max)

#if defined(__HIP__) || defined(__CUDA__)

__ROSEHIP_DEVICE H2 __hfma2(H2 a, H2 b, H2 c)
{
    return H2(__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y));
}

__ROSEHIP_OPTIONAL __ROSEHIP_DEVICE H __hfma_sat(H a, H b, H c)
{
    return __ROSEHIP_SATURATED(__hfma(a, b, c));
}

__ROSEHIP_OPTIONAL __ROSEHIP_DEVICE H2 __hfma2_sat(H2 a, H2 b, H2 c)
{
    return H2(__hfma_sat(a.x, b.x, c.x), __hfma_sat(a.y, b.y, c.y));
}

/* hsin and h2sin, and so on. `function` comes before a float in parentheses. */
#define __ROSEHIP_THROUGH_FLOAT(name, function)                                                    \
    __ROSEHIP_DEVICE H h##name(H a)                                                                \
    {                                                                                              \
        return __ROSEHIP_NARROW(function(__ROSEHIP_WIDEN(a)));                                     \
    }                                                                                              \
    __ROSEHIP_DEVICE H2 h2##name(H2 a)                                                             \
    {                                                                                              \
        return H2(h##name(a.x), h##name(a.y));                                                     \
    }

__ROSEHIP_THROUGH_FLOAT(ceil, ceilf)
__ROSEHIP_THROUGH_FLOAT(floor, floorf)
__ROSEHIP_THROUGH_FLOAT(rint, rintf)
__ROSEHIP_THROUGH_FLOAT(trunc, truncf)
__ROSEHIP_THROUGH_FLOAT(rcp, 1.0f /)
__ROSEHIP_THROUGH_FLOAT(sqrt, sqrtf)
__ROSEHIP_THROUGH_FLOAT(rsqrt, rsqrtf)
__ROSEHIP_THROUGH_FLOAT(sin, sinf)
__ROSEHIP_THROUGH_FLOAT(cos, cosf)
__ROSEHIP_THROUGH_FLOAT(exp, expf)
__ROSEHIP_THROUGH_FLOAT(exp2, exp2f)
__ROSEHIP_THROUGH_FLOAT(exp10, exp10f)
__ROSEHIP_THROUGH_FLOAT(log, logf)
__ROSEHIP_THROUGH_FLOAT(log2, log2f)
__ROSEHIP_THROUGH_FLOAT(log10, log10f)

#endif

#include __ROSEHIP_OWN_FUNCTIONS

#pragma pop_macro("H2")
#pragma pop_macro("H")
#undef __ROSEHIP_THROUGH_FLOAT
#undef __ROSEHIP_BOUND
#undef __ROSEHIP_SATURATED
#undef __ROSEHIP_SATURATING
#undef __ROSEHIP_UNFUSED
#undef __ROSEHIP_BINARY
#undef __ROSEHIP_COMPARISON
#undef __ROSEHIP_TRUTHS
#undef __ROSEHIP_FROM_FLOAT
#undef __ROSEHIP_OFFER
#undef __ROSEHIP_DEFINE
#undef __ROSEHIP_FROM_BITS
#undef __ROSEHIP_BITS
#undef __ROSEHIP_NARROW
#undef __ROSEHIP_WIDEN
#undef __ROSEHIP_OWN_FUNCTIONS
#undef __ROSEHIP_INFINITY_BITS
#undef __ROSEHIP_NAME
#undef __ROSEHIP_H2
#undef __ROSEHIP_H
