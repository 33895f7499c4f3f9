/* The cores of exp and log, on which powers and the special functions build. */
#ifndef ROSEHIP_DEVLIB_MATH_EXPONENTIAL_H
#define ROSEHIP_DEVLIB_MATH_EXPONENTIAL_H

#include "devlib/math/real.h"

/* Adding this leaves an exponent in the form that scale_biased takes. */
#define EXPONENT_ROUNDER (ROUNDER + 2 * BIAS)
#define EXP_VANISHES PICK(-104, -746)
#define EXP_OVERFLOWS PICK(89, 710)

/* x * 2^n, where `rounded` is n + EXPONENT_ROUNDER. A result that `vanishes` is not computed, which
 * spares the processor its slow path for underflow. */
INLINE real scale_unless(bool vanishes, real x, real rounded)
{
    word biased = vanishes ? 0 : to_bits(rounded);
#if REAL_BITS == 32
    real scaled = __devlib_scale(x, rounded - EXPONENT_ROUNDER, biased);
#else
    real scaled = scale_biased(x, biased);
#endif
    return vanishes ? 0 : scaled;
}

/* 2^n for an n in the normal range. */
INLINE real normal_scale(real rounded)
{
    return from_bits((to_bits(rounded) - BIAS) << FRACTION_BITS);
}

/* x = n ln 2 + head + tail, where head is exact and at most ln 2 / 2. */
struct exp_parts {
    real head, tail;
    real rounded; /* n + EXPONENT_ROUNDER */
};

INLINE struct exp_parts exp_parts(real x)
{
    real rounded = mad(x, LOG2E, EXPONENT_ROUNDER), n = rounded - EXPONENT_ROUNDER;
    return (struct exp_parts){fma(n, -LN2, x), n * -LN2_LO, rounded};
}

/* e^(head + tail) - 1 - head */
INLINE real exp_rest(struct exp_parts parts)
{
    real r = parts.head + parts.tail;
    return mad(r * r, POLYNOMIAL(r, EXP), parts.tail);
}

/* e^x * 2^shift, for a shift of up to BIAS / 2 either way. */
INLINE real exp_of_pair(struct pair x, int shift)
{
    real limit = EXP_OVERFLOWS - R(shift) * LN2;
    struct exp_parts parts = exp_parts(at_most(x.hi, limit));
    parts.tail += limit < x.hi ? 0 : x.lo;
    real rounded = shift ? parts.rounded + R(shift) : parts.rounded;
    return scale_unless(x.hi < EXP_VANISHES - R(shift) * LN2, 1 + (parts.head + exp_rest(parts)),
                        rounded);
}

/* x = 2^exponent * (1 + f), with 1 + f within a factor of the root of 2 from 1. The logarithm of
 * zero, infinity or a negative number is put in `exponent`, from where it reaches every result. */
struct log_parts {
    real exponent, f;
};

INLINE struct log_parts log_parts_of_bits(word bits)
{
    word offset = bits - to_bits(SQRT_HALF);
    return (struct log_parts){(real)(int)((signed_word)offset >> FRACTION_BITS),
                              from_bits((offset & FRACTION_MASK) + to_bits(SQRT_HALF)) - 1};
}

INLINE bool is_positive_normal(real x)
{
    return to_bits(x) - to_bits(LEAST_NORMAL) < to_bits(INF) - to_bits(LEAST_NORMAL);
}

INLINE struct log_parts log_parts_of_abnormal(real x)
{
    struct log_parts parts = log_parts_of_bits(to_bits(x * INTEGERS_FROM));
    real beyond = x == 0 ? -INF : x < 0 ? NOT_A_NUMBER : x;
    parts.exponent = x > 0 && x < INF ? parts.exponent - FRACTION_BITS : beyond;
    return parts;
}

INLINE struct log_parts log_parts(real x)
{
    struct log_parts parts = log_parts_of_bits(to_bits(x));
    if (RARELY(!is_positive_normal(x)))
        parts = log_parts_of_abnormal(x);
    return parts;
}

/* log x to 6 (float) or 11 (double) bits beyond the precision, as 2 atanh(s) with s = f / (2 + f).
 * Only for a finite, positive x. */
INLINE struct pair log_as_pair(struct log_parts parts)
{
    real f = parts.f, s = f / (2 + f), z = s * s;
    real twice_s_lo = fma(-s, f, mad(s, -2, f)) * (1 - s);
#if REAL_BITS == 32
    struct pair series = {2 * s, mad(z, mad(s, POLYNOMIAL(z, ATANH), twice_s_lo), twice_s_lo)};
#else
    struct pair factor = ordered_sum(2.0 / 3, mad(z, POLYNOMIAL(z, ATANH_REST), 0x1p-53 / 3));
    struct pair cubic = pair_product(pair_times(exact_product(s, s), s), factor);
    struct pair series = ordered_sum(2 * s, cubic.hi);
    series.lo += mad(twice_s_lo, mad(z, z, z + 1), cubic.lo);
#endif
    /* This part of ln 2 is short enough for its product with any exponent to be exact. */
    const real ln2_short = PICK(0x1.62e4p-1, 0x1.62e42fefa38p-1);
    const real ln2_rest = PICK(0x1.7f7d1cp-20, 0x1.ef35793c7673p-45);
    struct pair sum = ordered_sum(parts.exponent * ln2_short, series.hi);
    return ordered_sum(sum.hi, mad(parts.exponent, ln2_rest, sum.lo + series.lo));
}

#endif
