/* Conversions to and from narrow formats. Those of floats are of one element:
 * compiler/builtins/conversions.c makes AMD's builtins of them. */
#include "devlib/bits.h"
#include "devlib/small_floats.h"

#define HALF ((struct small_format){5, 10, 15, SPECIALS_IEEE})
#define BFLOAT ((struct small_format){8, 7, FLOAT_BIAS, SPECIALS_IEEE})

/* Adds the top bits of `random` just below the last place that is kept, and truncates. */
INLINE uint32_t round_at_random(struct small_format format, uint32_t magnitude, uint32_t random)
{
    uint32_t dropped = dropped_bits(format), rebias = small_rebias(format);
    uint32_t aligned = magnitude - rebias;
    if (rebias && magnitude < rebias + HIDDEN_BIT) {
        uint32_t shortfall = rebias / HIDDEN_BIT + 1 - magnitude / HIDDEN_BIT;
        aligned = (magnitude % HIDDEN_BIT + HIDDEN_BIT) >> (shortfall < 31 ? shortfall : 31);
    }
    return (aligned + (random >> (32 - dropped))) >> dropped;
}

/* What is too large becomes infinity, or else a NaN, or else the largest number. So does a NaN,
 * where there is none. */
INLINE uint32_t finish_code(struct small_format format, float x, uint32_t rounded)
{
    uint32_t top = small_largest(format) + (format.specials != SPECIALS_NONE);
    uint32_t code = rounded < top ? rounded : top;
    if (format.specials == SPECIALS_IEEE && __builtin_isnan(x))
        code = small_sign(format) - 1;
    bool has_sign = (int32_t)bits_of_float(x) < 0 && (code || format.specials != SPECIALS_FNUZ);
    return has_sign ? code | small_sign(format) : code;
}

#define AT_RANDOM(name, format)                                                                    \
    uint32_t __devlib_to_##name##_at_random(float x, uint32_t random)                              \
    {                                                                                              \
        return finish_code(format, x, round_at_random(format, magnitude_of(x), random));           \
    }

#define CONVERSIONS(name, format)                                                                  \
    float __devlib_from_##name(uint32_t code) { return small_to_float(format, code); }             \
    uint32_t __devlib_to_##name(float x)                                                           \
    {                                                                                              \
        return finish_code(format, x, round_to_nearest(format, magnitude_of(x)));                  \
    }                                                                                              \
    AT_RANDOM(name, format)

CONVERSIONS(fp8, E4M3)
CONVERSIONS(bf8, E5M2)
CONVERSIONS(fp8_fnuz, E4M3_FNUZ)
CONVERSIONS(bf8_fnuz, E5M2_FNUZ)
CONVERSIONS(fp6, E2M3)
CONVERSIONS(bf6, E3M2)
CONVERSIONS(fp4, E2M1)
AT_RANDOM(f16, HALF)
AT_RANDOM(bf16, BFLOAT)

/* For HIP's bfloat16 classes. A NaN keeps its upper half, and stays a NaN. */
uint32_t __rosehip_bfloat16_nearest(float x)
{
    uint32_t bits = bits_of_float(x), upper = bits >> 16;
    uint32_t rounded = (bits + 0x7fff + (upper & 1)) >> 16, nan = upper | ((bits & 0xffff) != 0);
    return (bits & 0x7fffffff) > 0x7f800000 ? nan : rounded;
}

/* Rounding to float may land halfway between two results. What that rounding lost then decides. */
uint32_t __rosehip_bfloat16_fma(uint32_t x, uint32_t y, uint32_t z)
{
    float a = float_of_bits(x << 16), b = float_of_bits(y << 16), c = float_of_bits(z << 16);
    float sum = __builtin_fmaf(a, b, c);
    float lost = __builtin_fabsf(a * b) > __builtin_fabsf(c) ? __builtin_fmaf(a, b, -sum) + c
                                                             : __builtin_fmaf(a, b, c - sum);
    uint32_t bits = bits_of_float(sum);
    int upwards = (lost > 0) - (lost < 0);
    int step = (bits & 0xffff) != 0x8000 ? 0 : bits >> 31 ? -upwards : upwards;
    return __rosehip_bfloat16_nearest(float_of_bits(bits + (uint32_t)step));
}

/* Only the exponent of a scale counts. */
float __devlib_apply_scale(float x, uint32_t scale)
{
    return x * e8m0_to_float(scale >> FLOAT_FRACTION_BITS);
}

/* The sign is kept by hand, since a NaN's shows in the formats that have none. */
float __devlib_remove_scale(float x, uint32_t scale)
{
    float inverse = e8m0_to_float(2 * FLOAT_BIAS - (scale >> FLOAT_FRACTION_BITS));
    return __builtin_copysignf(x * inverse, x);
}

/* One step of a shift register with linear feedback. */
uint32_t __amdgcn_prng_b32(uint32_t state)
{
    enum { TAPS = 197 };
    return state << 1 ^ ((int32_t)state < 0 ? TAPS : 0);
}

float __amdgcn_cvt_off_f32_i4(uint32_t word) { return (float)field(word, 0, 4, true) / 16; }

INLINE uint32_t pair_of(uint32_t low, uint32_t high, uint32_t width)
{
    uint32_t mask = (1U << width) - 1;
    return (low & mask) | (high & mask) << width;
}

INLINE uint32_t saturated(int32_t x, int32_t least, int32_t most)
{
    return (uint32_t)__builtin_elementwise_min(__builtin_elementwise_max(x, least), most);
}

uint32_t __amdgcn_cvt_pk_i16(int32_t a, int32_t b)
{
    return pair_of(saturated(a, INT16_MIN, INT16_MAX), saturated(b, INT16_MIN, INT16_MAX), 16);
}

uint32_t __amdgcn_cvt_pk_u16(uint32_t a, uint32_t b)
{
    return pair_of(a < UINT16_MAX ? a : UINT16_MAX, b < UINT16_MAX ? b : UINT16_MAX, 16);
}

INLINE uint32_t shift_to_bytes(int32_t a, int32_t b, uint32_t shift, int32_t least, int32_t most)
{
    return pair_of(saturated(a >> shift % 32, least, most), saturated(b >> shift % 32, least, most),
                   8);
}

uint32_t __amdgcn_ashr_pk_i8_i32(int32_t a, int32_t b, uint32_t shift)
{
    return shift_to_bytes(a, b, shift, INT8_MIN, INT8_MAX);
}

uint32_t __amdgcn_ashr_pk_u8_i32(int32_t a, int32_t b, uint32_t shift)
{
    return shift_to_bytes(a, b, shift, 0, UINT8_MAX);
}

/* Its low 16 bits are the integer nearest to `factor` times x, once x is clamped. A NaN gives 0. */
INLINE uint32_t quantized(float x, float least, float most, float factor)
{
    const float rounder = 0x1.8p23F;
    float clamped = x > most ? most : x >= least ? x : x < least ? least : 0;
    return bits_of_float(__builtin_fmaf(clamped, factor, rounder));
}

uint32_t __amdgcn_cvt_pknorm_i16(float a, float b)
{
    return pair_of(quantized(a, -1, 1, INT16_MAX), quantized(b, -1, 1, INT16_MAX), 16);
}

uint32_t __amdgcn_cvt_pknorm_u16(float a, float b)
{
    return pair_of(quantized(a, 0, 1, UINT16_MAX), quantized(b, 0, 1, UINT16_MAX), 16);
}

uint32_t __amdgcn_cvt_pk_u8_f32(float x, uint32_t place, uint32_t old)
{
    uint32_t shift = place % 4 * 8, byte = quantized(x, 0, UINT8_MAX, 1) & UINT8_MAX;
    return (old & ~((uint32_t)UINT8_MAX << shift)) | byte << shift;
}
