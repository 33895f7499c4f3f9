/* Floats of 4, 6 and 8 bits, and their exact values as floats. A format is always a constant, so
 * what is left of each function after inlining is a few operations with no branch. */
#ifndef ROSEHIP_DEVLIB_SMALL_FLOATS_H
#define ROSEHIP_DEVLIB_SMALL_FLOATS_H

#include "devlib/device.h"

enum { FLOAT_FRACTION_BITS = 23, FLOAT_BIAS = 127 };

/* Which codes of a format are no finite numbers. */
enum specials {
    SPECIALS_NONE,
    SPECIALS_IEEE, /* those of the top exponent: the infinities and the NaNs */
    SPECIALS_NAN,  /* the top magnitude, a NaN of either sign */
    SPECIALS_FNUZ, /* the code of -0, the only NaN */
};

/* A sign, then the exponent, then the fraction. */
struct small_format {
    uint32_t exponent_bits, fraction_bits, bias;
    enum specials specials;
};

/* AMD calls them fp8, bf8, fp6, bf6 and fp4. */
#define E4M3 ((struct small_format){4, 3, 7, SPECIALS_NAN})
#define E5M2 ((struct small_format){5, 2, 15, SPECIALS_IEEE})
#define E2M3 ((struct small_format){2, 3, 1, SPECIALS_NONE})
#define E3M2 ((struct small_format){3, 2, 3, SPECIALS_NONE})
#define E2M1 ((struct small_format){2, 1, 1, SPECIALS_NONE})
/* The fp8 and bf8 of gfx942. */
#define E4M3_FNUZ ((struct small_format){4, 3, 8, SPECIALS_FNUZ})
#define E5M2_FNUZ ((struct small_format){5, 2, 16, SPECIALS_FNUZ})

INLINE uint32_t bits_of_float(float x) { return __builtin_bit_cast(uint32_t, x); }
INLINE float float_of_bits(uint32_t bits) { return __builtin_bit_cast(float, bits); }

INLINE uint32_t small_width(struct small_format format)
{
    return 1 + format.exponent_bits + format.fraction_bits;
}

INLINE uint32_t small_sign(struct small_format format) { return 1U << (small_width(format) - 1); }

/* The code of the largest finite number. */
INLINE uint32_t small_largest(struct small_format format)
{
    uint32_t special = format.specials == SPECIALS_IEEE  ? 1U << format.fraction_bits
                       : format.specials == SPECIALS_NAN ? 1
                                                         : 0;
    return small_sign(format) - 1 - special;
}

/* What a float's bits exceed a normal code by, once their fractions are lined up. */
INLINE uint32_t small_rebias(struct small_format format)
{
    return (FLOAT_BIAS - format.bias) << FLOAT_FRACTION_BITS;
}

/* Reads the low bits of `code`, and ignores the rest. No step meets a subnormal float, so it is
 * right in a kernel that flushes those. */
INLINE float small_to_float(struct small_format format, uint32_t code)
{
    uint32_t sign = code & small_sign(format), magnitude = code & (small_sign(format) - 1);
    uint32_t rebias = small_rebias(format);
    float normal =
        float_of_bits((magnitude << (FLOAT_FRACTION_BITS - format.fraction_bits)) + rebias);
    /* A subnormal code was read as (1 + fraction) / 2 least normal numbers. */
    float least_normal = float_of_bits(rebias + (1U << FLOAT_FRACTION_BITS));
    float value = normal < least_normal ? (normal + normal) - least_normal : normal;
    if (magnitude > small_largest(format))
        value = format.specials == SPECIALS_IEEE && magnitude == small_largest(format) + 1
                    ? __builtin_inff()
                    : __builtin_nanf("");
    if (format.specials == SPECIALS_FNUZ && sign && !magnitude)
        value = __builtin_nanf("");
    return float_of_bits(bits_of_float(value) | sign << (32 - small_width(format)));
}

INLINE uint32_t magnitude_of(float x) { return bits_of_float(__builtin_fabsf(x)); }

enum { HIDDEN_BIT = 1 << FLOAT_FRACTION_BITS };

INLINE uint32_t dropped_bits(struct small_format format)
{
    return FLOAT_FRACTION_BITS - format.fraction_bits;
}

/* A rounding takes a float's bits without the sign, and gives a code without one, which may be
 * beyond the format's range. A carry out of the fraction lands in the exponent, where it belongs.
 */
INLINE uint32_t round_to_nearest(struct small_format format, uint32_t magnitude)
{
    uint32_t dropped = dropped_bits(format), rebias = small_rebias(format);
    uint32_t under_half = (1U << (dropped - 1)) - 1, is_odd = magnitude >> dropped & 1;
    uint32_t normal = (magnitude - rebias + under_half + is_odd) >> dropped;
    /* The last place of this float is worth the format's least number, so adding it rounds. */
    uint32_t rounder = rebias + (dropped + 1) * HIDDEN_BIT;
    uint32_t subnormal = bits_of_float(float_of_bits(magnitude) + float_of_bits(rounder)) - rounder;
    return magnitude < rebias + HIDDEN_BIT ? subnormal : normal;
}

/* The scale of a block, in the low byte of `code`: 2^(code - 127), or a NaN for 255. The least is a
 * subnormal float. */
INLINE float e8m0_to_float(uint32_t code)
{
    enum { NOT_A_NUMBER = 0xff, TOP_FRACTION_BIT = 1 << (FLOAT_FRACTION_BITS - 1) };
    code &= 0xff;
    bool has_fraction = code == 0 || code == NOT_A_NUMBER;
    return float_of_bits(code << FLOAT_FRACTION_BITS | (has_fraction ? TOP_FRACTION_BIT : 0));
}

#endif
