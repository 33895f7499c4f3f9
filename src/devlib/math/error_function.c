/* The error function, the normal distribution and their inverses. */
#include "devlib/math/exponential.h"

/* factor * erfcx(a) for a >= 0, after Shepherd and Laframboise: (1 + 2a) erfcx(a) is nearly flat.
 */
INLINE real times_erfcx(real factor, real a)
{
    real t = a / (a + 3);
    return mad(t * POLYNOMIAL(t - R(0.5), ERFCX), factor, factor) / mad(a, 2, 1);
}

#define ERFC_VANISHES PICK(11, 28)

INLINE real erfc_of_magnitude(real x)
{
    real a = at_most(fabs(x), ERFC_VANISHES);
    return times_erfcx(exp_of_pair(exact_product(a, -a), 0), a);
}

real OCML(erfc)(real x)
{
    real tail = erfc_of_magnitude(x);
    return x < 0 ? 2 - tail : tail;
}

real OCML(erf)(real x)
{
    real a = at_most(fabs(x), PICK(4, 6)), near = mad(a, POLYNOMIAL(a * a, ERF_NEAR), a);
#if REAL_BITS == 32
    real power = POLYNOMIAL(a - 1, ERF_FAR), rounded = power + (ROUNDER + BIAS);
    real far = mad(-POLYNOMIAL(power - (rounded - (ROUNDER + BIAS)), 1, EXP2),
                   from_bits(to_bits(rounded) << FRACTION_BITS), 1);
    return copy_sign(a < 1 ? near : far, x);
#else
    return copy_sign(a < 1 ? near : 1 - erfc_of_magnitude(a), x);
#endif
}

real OCML(erfcx)(real x)
{
    real a = fabs(x), tail = times_erfcx(1, a);
    if (RARELY(a > PICK(0x1p13, 0x1p28)))
        tail = R(0x1.20dd750429b6dp-1) / a;
    return x < 0 ? exp_of_pair(exact_product(a, a), 1) - tail : tail;
}

real OCML(ncdf)(real x)
{
    real a = at_most(fabs(x), 2 * ERFC_VANISHES);
    real tail = times_erfcx(exp_of_pair(exact_product(a, R(-0.5) * a), -1), a * SQRT_HALF);
    return x > 0 ? 1 - tail : tail;
}

/* erfinv x, given also 1 - x^2. After Giles, erfinv(x) / x is smooth in w = -log(1 - x^2). */
INLINE real inverse(real x, real complement)
{
    real w = -OCML(log)(complement);
    if (!RARELY(w > R(6.25)))
        return x * POLYNOMIAL(w - R(3.125), ERFINV_CENTRE);
    real s = sqrt(w), rest;
    if (s < 4)
        rest = POLYNOMIAL(s - R(3.25), ERFINV_TAIL1);
#if REAL_BITS == 64
    else if (s > 10.5)
        rest = POLYNOMIAL(s - 19, ERFINV_TAIL3);
#endif
    else
        rest = POLYNOMIAL(s - R(7.25), ERFINV_TAIL2);
    return x * (s == INF ? s : s + rest);
}

real OCML(erfinv)(real x) { return inverse(x, fma(-x, x, 1)); }
real OCML(erfcinv)(real y) { return inverse(1 - y, y * (2 - y)); }
real OCML(ncdfinv)(real p) { return 0 - 2 * SQRT_HALF * OCML(erfcinv)(2 * p); }
