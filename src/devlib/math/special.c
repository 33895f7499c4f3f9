/* The gamma and Bessel functions. Float has them by way of double. */
#include "devlib/math/exponential.h"

#if REAL_BITS == 32

#define FROM_DOUBLE(name)                                                                          \
    PURE double __ocml_##name##_f64(double x);                                                     \
    float __ocml_##name##_f32(float x) { return (float)__ocml_##name##_f64(x); }

FROM_DOUBLE(lgamma)
FROM_DOUBLE(tgamma)
FROM_DOUBLE(i0)
FROM_DOUBLE(i1)
FROM_DOUBLE(j0)
FROM_DOUBLE(j1)
FROM_DOUBLE(y0)
FROM_DOUBLE(y1)

#else

#define TWO_OVER_PI 0x1.45f306dc9c883p-1

/* For x from 8 to 2^900. */
INLINE struct pair stirling(real x)
{
    struct pair product = pair_times(log_as_pair(log_parts(x)), x - 0.5);
    struct pair sum = ordered_sum(product.hi, -x);
    real rest = 0x1.d67f1c864beb5p-1 + POLYNOMIAL(1 / (x * x), STIRLING) / x; /* log(2 pi) / 2 */
    return ordered_sum(sum.hi, sum.lo + product.lo + rest);
}

/* For 0 < x < 24: gamma x = e^logarithm * factor, and if x < 1, divided by x. */
struct gamma_parts {
    real logarithm, factor;
};

INLINE struct gamma_parts gamma_parts(real x)
{
    real factor = 1;
    while (x > 2.5)
        factor *= --x;
    real zeros = (x - 1) * (x < 1 ? x : x - 2);
    return (struct gamma_parts){zeros * POLYNOMIAL(x - (x < 1 ? 0.75 : 1.75), LGAMMA), factor};
}

INLINE real lgamma_of_positive(real x)
{
    if (x > 0x1p900)
        return x * (OCML(log)(x) - 1);
    if (x >= 8)
        return stirling(x).hi;
    struct gamma_parts parts = gamma_parts(x);
    struct pair rest = log_as_pair(log_parts(x < 1 ? x : parts.factor));
    return x < 1 ? (parts.logarithm - rest.lo) - rest.hi : (parts.logarithm + rest.lo) + rest.hi;
}

OUT_OF_LINE real OCML(lgamma)(real x)
{
    real a = fabs(x);
    if (a < 0x1p-60)
        return -OCML(log)(a);
    real result = lgamma_of_positive(a);
    if (x < 0)
        result =
            x == -INF ? INF : OCML(log)(PI / fabs(a * OCML(sinpi)(a))) - (a < 0x1p52 ? result : 0);
    return result;
}

OUT_OF_LINE real OCML(tgamma)(real x)
{
    real a = at_most(fabs(x), 200);
    if (a < 0x1p-60)
        return 1 / x;
    /* gamma(-a) = -pi / (a sin(pi a) gamma(a)) */
    real reflection = 0;
    if (x < 0)
        reflection = trunc(x) == x ? NOT_A_NUMBER : PI / (a * OCML(sinpi)(x));
    if (a < 24) {
        struct gamma_parts parts = gamma_parts(a);
        real gamma = OCML(exp)(parts.logarithm) * (a < 1 ? 1 / a : parts.factor);
        return x < 0 ? reflection / gamma : gamma;
    }
    struct pair logarithm = stirling(a);
    if (x < 0) /* scaled, so that only the last product can underflow */
        return reflection * exp_of_pair((struct pair){-logarithm.hi, -logarithm.lo}, 200) *
               0x1p-200;
    return exp_of_pair(logarithm, 0);
}

/* e^a / sqrt a * series, which is finite a little beyond where e^a overflows. */
INLINE real growing(real a, real series)
{
    return exp_of_pair((struct pair){a, 0}, -8) * (series / sqrt(at_most(a, 1000))) * 0x1p8;
}

OUT_OF_LINE real OCML(i0)(real x)
{
    real a = fabs(x);
    return a < 8 ? POLYNOMIAL(a * a, 1, I0_NEAR) : growing(a, POLYNOMIAL(1 / a, I0_FAR));
}

OUT_OF_LINE real OCML(i1)(real x)
{
    real a = fabs(x);
    return copy_sign(
        a < 8 ? a / 2 * POLYNOMIAL(a * a, 1, I1_NEAR) : growing(a, POLYNOMIAL(1 / a, I1_FAR)), x);
}

/* Hankel's form for x >= 8. `lag` is the phase in quarter turns: 0 for J0, 1 for Y0 and J1, and 2
 * for Y1. */
INLINE real oscillating(real x, int order, int lag)
{
    real r = 1 / x, z = r * r, sine = OCML(sin)(x), cosine = OCML(cos)(x);
    real p = order ? POLYNOMIAL(z, BESSEL1_P) : POLYNOMIAL(z, BESSEL0_P);
    real q = r * (order ? POLYNOMIAL(z, BESSEL1_Q) : POLYNOMIAL(z, BESSEL0_Q));
    real along = cosine + sine, across = sine - cosine;
    real wave = lag == 1 ? p * across + q * along : p * along - q * across;
    return x == INF ? 0 : (lag == 2 ? -wave : wave) / sqrt(x);
}

INLINE real j0_near(real x) { return mad(x * x, POLYNOMIAL(mad(x, x, -32), J0_NEAR), 1); }
INLINE real j1_near(real x) { return x / 2 * mad(x * x, POLYNOMIAL(mad(x, x, -32), J1_NEAR), 1); }

OUT_OF_LINE real OCML(j0)(real x) { return fabs(x) < 8 ? j0_near(x) : oscillating(fabs(x), 0, 0); }

OUT_OF_LINE real OCML(j1)(real x)
{
    return fabs(x) < 8 ? j1_near(x) : flip_sign(oscillating(fabs(x), 1, 1), to_bits(x));
}

OUT_OF_LINE real OCML(y0)(real x)
{
    if (x >= 8)
        return oscillating(x, 0, 1);
    return mad(TWO_OVER_PI * OCML(log)(x), j0_near(x), POLYNOMIAL(mad(x, x, -32), Y0_NEAR));
}

OUT_OF_LINE real OCML(y1)(real x)
{
    if (x >= 8)
        return oscillating(x, 1, 2);
    real rest =
        mad(TWO_OVER_PI * OCML(log)(x), j1_near(x), x * POLYNOMIAL(mad(x, x, -32), Y1_NEAR));
    return x == 0 ? -INF : rest - TWO_OVER_PI / x;
}

#endif
