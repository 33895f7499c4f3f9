/* The functions whose results are exact: taking numbers apart, rounding and remainders. */
#include "devlib/math/real.h"

#define UNARY(name, builtin)                                                                       \
    real OCML(name)(real x) { return __builtin_elementwise_##builtin(x); }
#define BINARY(name, builtin)                                                                      \
    real OCML(name)(real x, real y) { return __builtin_elementwise_##builtin(x, y); }

UNARY(ceil, ceil)
UNARY(fabs, abs)
UNARY(floor, floor)
UNARY(nearbyint, rint)
UNARY(rint, rint)
UNARY(round, round)
UNARY(trunc, trunc)
BINARY(copysign, copysign)
BINARY(fmax, maxnum)
BINARY(fmin, minnum)

real OCML(fma)(real a, real b, real c) { return fma(a, b, c); }
real OCML(fdim)(real x, real y) { return x <= y ? 0 : x - y; }
real OCML(canonicalize)(real x)
{
    return is_nan(x) ? from_bits(to_bits(x) | to_bits(NOT_A_NUMBER)) : x;
}
int OCML(isfinite)(real x) { return fabs(x) < INF; }
int OCML(isinf)(real x) { return fabs(x) == INF; }
int OCML(isnan)(real x) { return is_nan(x); }
int OCML(signbit)(real x) { return has_sign(x); }

real OCML(maximum)(real x, real y)
{
    return x == y ? from_bits(to_bits(x) & to_bits(y)) : is_nan(y) ? y : at_least(x, y);
}

real OCML(minimum)(real x, real y) { return -OCML(maximum)(-x, -y); }

real OCML(median)(real a, real b, real c)
{
    real low = OCML(fmin)(a, b), high = OCML(fmax)(a, b);
    return is_nan(a) || is_nan(b) || is_nan(c) ? OCML(fmin)(low, c)
                                               : OCML(fmax)(low, OCML(fmin)(high, c));
}

/* `kinds` has a bit for each class, in the order of llvm.is.fpclass. */
int OCML(class)(real x, int kinds)
{
    real a = fabs(x);
    int size = (a != 0) + (a >= LEAST_NORMAL) + (a == INF);
    int kind = is_nan(x)     ? (int)(to_bits(x) >> (FRACTION_BITS - 1) & 1)
               : has_sign(x) ? 5 - size
                             : 6 + size;
    return kinds >> kind & 1;
}

real OCML(native_fract)(real x) { return at_most(x - floor(x), from_bits(to_bits(1) - 1)); }
real OCML(modf_fraction)(real x) { return copy_sign(fabs(x) == INF ? 0 : x - trunc(x), x); }

real OCML(modf)(real x, PRIVATE real *whole)
{
    *whole = trunc(x);
    return OCML(modf_fraction)(x);
}

real OCML(frexp_mant)(real x) { return split(x).mantissa; }
int OCML(frexp_exp)(real x) { return split(x).exponent; }

real OCML(frexp)(real x, PRIVATE int *exponent)
{
    *exponent = split(x).exponent;
    return split(x).mantissa;
}

int OCML(ilogb)(real x)
{
    return is_finite_nonzero(x) ? split(x).exponent - 1 : fabs(x) == INF ? INT32_MAX : INT32_MIN;
}

real OCML(logb)(real x)
{
    return is_finite_nonzero(x) ? (real)(split(x).exponent - 1) : x == 0 ? -INF : fabs(x);
}

INLINE int clamp(int n, int limit) { return n < -limit ? -limit : n > limit ? limit : n; }

real OCML(ldexp)(real x, int n)
{
    if (RARELY(n <= -BIAS || n > BIAS)) {
        struct split parts = split(x);
        return scale_biased(
            parts.mantissa,
            (word)(clamp(parts.exponent + clamp(n, 4 * BIAS), 2 * BIAS - 2) + 2 * BIAS));
    }
    return x * power_of_two(n);
}

#if REAL_BITS == 32
real __devlib_scale(real x, real n, word biased) { return (void)n, scale_biased(x, biased); }
#endif

real OCML(scalbn)(real x, int n) { return OCML(ldexp)(x, n); }

real OCML(scalb)(real x, real n)
{
    if (!(fabs(n) < INF))
        return n > 0 ? x * n : x / -n;
    return OCML(ldexp)(x, (int)at_most(at_least(n, -4 * BIAS), 4 * BIAS));
}

real OCML(nextafter)(real x, real y)
{
    word step = (x < y) != has_sign(x) ? 1 : (word)-1;
    real next = x == 0 ? copy_sign(from_bits(1), y) : from_bits(to_bits(x) + step);
    return is_nan(x) || is_nan(y) ? x + y : x == y ? y : next;
}

struct division {
    real rest;
    uint32_t quotient; /* its low bits */
};

/* For a quotient below INTEGERS_FROM. Rounding can make it too large by one, and never too small.
 */
INLINE struct division divide_once(real a, real b)
{
    real quotient = trunc(a / b), rest = fma(-quotient, b, a);
    uint32_t bits = (uint32_t)(to_bits(quotient + INTEGERS_FROM) - to_bits(INTEGERS_FROM));
    return (struct division){rest < 0 ? rest + b : rest, bits - (rest < 0)};
}

/* Long division of magnitudes, nearly a mantissa of quotient at a time. */
INLINE struct division divide(real a, real b)
{
    bool valid = (a < INF) & (b > 0);
    uint32_t quotient = 0;
    while (RARELY(valid & (a / b >= INTEGERS_FROM))) {
        int shift = split(a).exponent - split(b).exponent - (FRACTION_BITS - 2);
        struct division step = divide_once(a, OCML(ldexp)(b, shift));
        a = step.rest;
        quotient += shift < 32 ? step.quotient << shift : 0;
    }
    struct division last = divide_once(a, b);
    return (struct division){!valid     ? NOT_A_NUMBER
                             : b == INF ? a
                                        : last.rest,
                             quotient + last.quotient};
}

INLINE struct division divide_to_nearest(real x, real y)
{
    real b = fabs(y);
    struct division d = divide(fabs(x), b);
    real over = b - d.rest;
    bool up = (d.rest > over) | ((d.rest == over) & (d.quotient & 1));
    return (struct division){flip_sign(up ? -over : d.rest, to_bits(x)), d.quotient + up};
}

real OCML(fmod)(real x, real y) { return copy_sign(divide(fabs(x), fabs(y)).rest, x); }
real OCML(remainder)(real x, real y) { return divide_to_nearest(x, y).rest; }

real OCML(remquo)(real x, real y, PRIVATE int *quotient)
{
    struct division d = divide_to_nearest(x, y);
    int low_bits = is_nan(d.rest) ? 0 : (int)(d.quotient & 127);
    *quotient = has_sign(x) != has_sign(y) ? -low_bits : low_bits;
    return d.rest;
}
