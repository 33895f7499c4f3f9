/* Exponentials, logarithms, powers and the hyperbolic functions. */
#include "devlib/math/exponential.h"

#define LOG10E R(0x1.bcb7b1526e50ep-2)
#define LOG10E_LO PICK(-0x1.5b235ep-27, 0x1.95355baaafad3p-57)
#define LN10 R(0x1.26bb1bbb55516p+1)
#define LN10_LO PICK(-0x1.12aabap-25, -0x1.f48ad494ea3e9p-53)
/* From here on, e^-x is lost in rounding beside e^x, and 1 beside x squared. */
#define ONE_SIDED PICK(10, 20)
#define HUGE_ROOT PICK(0x1p13, 0x1p28)

/* e^x / 2^n */
INLINE real exp_unscaled(struct exp_parts parts)
{
    return POLYNOMIAL(mad(parts.rounded - EXPONENT_ROUNDER, -LN2_LO, parts.head), 1, 1, EXP);
}

real OCML(exp)(real x)
{
    struct exp_parts parts = exp_parts(at_most(x, EXP_OVERFLOWS));
    return scale_unless(x < EXP_VANISHES, exp_unscaled(parts), parts.rounded);
}

real OCML(exp2)(real x)
{
    real bounded = at_most(x, BIAS + 2), rounded = bounded + EXPONENT_ROUNDER;
    real unscaled = POLYNOMIAL(bounded - (rounded - EXPONENT_ROUNDER), 1, EXP2);
    return scale_unless(x < -(BIAS + FRACTION_BITS + 1), unscaled, rounded);
}

real OCML(exp10)(real x) { return exp_of_pair(pair_times((struct pair){LN10, LN10_LO}, x), 0); }

/* For |x| up to 2 ONE_SIDED. */
INLINE real expm1_moderate(real x)
{
    struct exp_parts parts = exp_parts(x);
    real scale = normal_scale(parts.rounded);
    struct pair start = exact_sum(scale, -1), sum = ordered_sum(start.hi, scale * parts.head);
    return sum.hi + mad(scale, exp_rest(parts), sum.lo + start.lo);
}

real OCML(expm1)(real x)
{
    if (RARELY(x > 2 * ONE_SIDED))
        return OCML(exp)(x);
    return copy_sign(expm1_moderate(at_least(x, -2 * ONE_SIDED)), x);
}

/* log(1 + f) - f. In double a division is cheaper than the long polynomial that it saves. */
INLINE real log_rest(real f)
{
#if REAL_BITS == 32
    return f * f * POLYNOMIAL(f, LOG);
#else
    real s = f / (2 + f), z = s * s;
    return s * mad(z, POLYNOMIAL(z, ATANH), -f);
#endif
}

INLINE real natural_log(struct log_parts parts)
{
#if REAL_BITS == 32
    return mad(parts.exponent, LN2, mad(parts.f * parts.f, POLYNOMIAL(parts.f, LOG), parts.f));
#else
    return fma(parts.exponent, LN2, parts.f + mad(parts.exponent, LN2_LO, log_rest(parts.f)));
#endif
}

INLINE real binary_log(struct log_parts parts)
{
    real rest = mad(log_rest(parts.f), LOG2E, parts.f * LOG2E_LO);
    return parts.exponent + fma(parts.f, LOG2E, rest);
}

INLINE real logarithm(real x, real (*of_parts)(struct log_parts))
{
    real result = of_parts(log_parts_of_bits(to_bits(x)));
    if (RARELY(!is_positive_normal(x)))
        result = of_parts(log_parts_of_abnormal(x));
    return result;
}

real OCML(log)(real x) { return logarithm(x, natural_log); }
real OCML(log2)(real x) { return logarithm(x, binary_log); }

real OCML(log10)(real x)
{
    struct log_parts parts = log_parts(x);
    struct pair product = pair_product(log_as_pair(parts), (struct pair){LOG10E, LOG10E_LO});
    return fabs(parts.exponent) < INF ? product.hi + product.lo : parts.exponent;
}

real OCML(log1p)(real x)
{
    struct pair sum = exact_sum(1, x);
    struct log_parts parts = log_parts(sum.hi);
    real rest = mad(parts.exponent, LN2_LO, sum.lo / sum.hi) + log_rest(parts.f);
    real head = fma(parts.exponent, LN2, parts.f);
    real result = head + ((fma(parts.exponent, LN2, -head) + parts.f) + rest);
    return fabs(parts.exponent) < INF ? copy_sign(result, x) : parts.exponent;
}

/* |x|^y where x is zero or either is not finite. */
INLINE real extreme_power(real magnitude, real y)
{
    if (magnitude == 1 || y == 0)
        return 1;
    if (is_nan(magnitude) || is_nan(y))
        return magnitude + y;
    return (magnitude > 1) == (y > 0) ? INF : 0;
}

INLINE struct pair log_of_magnitude(real x)
{
    word bits = to_bits(fabs(x));
    if (RARELY(fabs(x) < LEAST_NORMAL))
        bits = to_bits(fabs(x) * INTEGERS_FROM) - ((word)FRACTION_BITS << FRACTION_BITS);
    return log_as_pair(log_parts_of_bits(bits));
}

/* x^y from `result`, which is |x|^y if x is finite and not 0, and y is finite. */
INLINE real finish_power(real x, real y, real result)
{
    if (RARELY(!((x > 0) & (x < INF) & (fabs(y) < INF)))) {
        if (!is_finite_nonzero(x) || !(fabs(y) < INF))
            result = extreme_power(fabs(x), y);
        if (trunc(y) == y)
            return trunc(y / 2) == y / 2 ? result : copy_sign(result, x);
        return x < 0 && x > -INF ? NOT_A_NUMBER : result;
    }
    return result;
}

/* A square is common, and its exponent is usually a constant. */
real OCML(pow)(real x, real y)
{
    return y == 2 ? x * x : finish_power(x, y, exp_of_pair(pair_times(log_of_magnitude(x), y), 0));
}

#if REAL_BITS == 32
/* Squaring in double leaves ample bits for any power whose result is in range. */
real OCML(pown)(real x, int n)
{
    double base = x, result = 1;
    for (unsigned left = n < 0 ? -(unsigned)n : (unsigned)n; left; left >>= 1, base *= base)
        result *= left & 1 ? base : 1;
    return (real)(n < 0 ? 1 / result : result);
}
#else
real OCML(pown)(real x, int n) { return OCML(pow)(x, n); }
#endif

INLINE real half_exp(real x) { return exp_of_pair((struct pair){x, 0}, -1); }

real OCML(cosh)(real x)
{
    real rising = half_exp(fabs(x));
    return rising + R(0.25) / rising;
}

real OCML(sinh)(real x)
{
    if (RARELY(fabs(x) > ONE_SIDED))
        return copy_sign(half_exp(fabs(x)), x);
    real t = expm1_moderate(fabs(x));
    return copy_sign(R(0.5) * (t + t / (t + 1)), x);
}

real OCML(tanh)(real x)
{
    real a = at_most(fabs(x), ONE_SIDED), z = a * a;
    struct exp_parts parts = exp_parts(a + a);
    real far = 1 - 2 / mad(exp_unscaled(parts), normal_scale(parts.rounded), 1);
    real near = mad(a, z * POLYNOMIAL(z, TANH), a);
    return copy_sign(a < R(0.7) ? near : far, x);
}

real OCML(asinh)(real x)
{
    real a = fabs(x);
    if (RARELY(a > HUGE_ROOT))
        return copy_sign(OCML(log)(a) + LN2, x);
    return copy_sign(OCML(log1p)(mad(a, a / (1 + sqrt(mad(a, a, 1))), a)), x);
}

real OCML(acosh)(real x)
{
    if (RARELY(x > HUGE_ROOT))
        return OCML(log)(x) + LN2;
    real t = x < 1 ? NOT_A_NUMBER : x - 1;
    return OCML(log1p)(t + sqrt(mad(t, t, t + t)));
}

real OCML(atanh)(real x)
{
    real a = fabs(x), ratio = (a + a) / (1 - a);
    return a > 1 ? NOT_A_NUMBER
                 : copy_sign(R(0.5) * OCML(log1p)(a < R(0.5) ? mad(a, ratio, a + a) : ratio), x);
}

#if REAL_BITS == 32
/* Like the chip's instruction, this gives 0 in place of a subnormal result. */
real OCML(native_exp2)(real x)
{
    x = at_most(at_least(x, -BIAS), BIAS + 1);
    real n = floor(x);
    return POLYNOMIAL(x - n, 1, EXP2_UNIT) *
           from_bits(to_bits(n + (ROUNDER + BIAS)) << FRACTION_BITS);
}

INLINE real quick_binary_log(struct log_parts parts)
{
    return mad(parts.f, POLYNOMIAL(parts.f, LOG2_NATIVE), parts.exponent);
}

real OCML(native_log2)(real x) { return logarithm(x, quick_binary_log); }

real OCML(native_pow)(real x, real y)
{
    return y == 2 ? x * x : finish_power(x, y, OCML(exp2)(y * OCML(native_log2)(fabs(x))));
}

real OCML(native_exp)(real x) { return OCML(native_exp2)(x * LOG2E); }
real OCML(native_exp10)(real x) { return OCML(native_exp2)(x * R(0x1.a934f0979a371p+1)); }
real OCML(native_log)(real x) { return OCML(log)(x); }
real OCML(native_log10)(real x) { return OCML(log)(x) * LOG10E; }
#endif
