/* The four 8-bit floating formats, and the conversion of any small format to and from float. */
#ifndef ROSEHIP_DEVICE_FP8_FORMATS_H
#define ROSEHIP_DEVICE_FP8_FORMATS_H

#include <hip/amd_detail/host_defines.h>
#include <rosehip/device/traits.h>

/* FNUZ formats have no infinity and no negative zero, whose bits are their one NaN. */
enum __hip_fp8_interpretation_t {
    __HIP_E4M3 = 0,
    __HIP_E5M2 = 1,
    __HIP_E4M3_FNUZ = 2,
    __HIP_E5M2_FNUZ = 3,
};

/* What becomes of a value that is too large: infinity (NaN if there is none), or the largest. */
enum __hip_saturation_t {
    __HIP_NOSAT = 0,
    __HIP_SATFINITE = 1,
};

namespace __rosehip
{

/* A format of up to 8 bits. Its top `specials` magnitudes are NaNs, but for the first of four,
 * which is infinity. */
struct small_format {
    bool fnuz;
    unsigned fraction_bits, bias;
    unsigned sign_bit; /* its number */
    unsigned largest;  /* the code of the largest number */

    __ROSEHIP_HOST_DEVICE constexpr small_format(unsigned exponent, unsigned fraction,
                                                 unsigned specials, bool is_fnuz)
        : fnuz(is_fnuz), fraction_bits(fraction), bias((1U << (exponent - 1)) - 1 + is_fnuz),
          sign_bit(exponent + fraction), largest((1U << sign_bit) - 1 - specials)
    {
    }

    /* Rounds to nearest even. */
    __ROSEHIP_HOST_DEVICE unsigned char encode(float x, __hip_saturation_t saturation) const
    {
        const unsigned sign = bit_cast<unsigned>(x) >> 31 << sign_bit;
        const unsigned magnitude = bit_cast<unsigned>(x) & 0x7fffffff;
        /* As on gfx942, which has the FNUZ formats, saturation does not clip an infinity there. */
        if (magnitude > 0x7f800000 || (fnuz && magnitude == 0x7f800000))
            return (unsigned char)(fnuz ? 0x80 : sign | ((1U << sign_bit) - 1));

        /* Shifts the significand, hidden bit and all, further for a subnormal result. A carry out
         * of it lands in the exponent, where it belongs. */
        const unsigned exponent = magnitude >> 23, least_normal = 128 - bias;
        const unsigned below = exponent < least_normal ? least_normal - exponent : 0;
        const unsigned shift = 23 - fraction_bits + (below < 8 ? below : 8);
        const unsigned significand = (magnitude & 0x7fffff) | 0x800000;
        const unsigned half_way = (1U << (shift - 1)) - 1 + (significand >> shift & 1);
        unsigned code = ((exponent + below - least_normal) << fraction_bits) +
                        ((significand + half_way) >> shift);
        if (code > largest)
            code = saturation == __HIP_SATFINITE ? largest : largest + 1;
        return (unsigned char)(fnuz && code == 0 ? 0 : sign | code);
    }

    __ROSEHIP_HOST_DEVICE float decode(unsigned char bits) const
    {
        const unsigned sign = unsigned(bits) >> sign_bit << 31;
        const unsigned code = bits & ((1U << sign_bit) - 1);
        unsigned magnitude = (code << (23 - fraction_bits)) + ((127 - bias) << 23);
        if (code >> fraction_bits == 0) {
            const float unit = bit_cast<float>((128 - bias - fraction_bits) << 23);
            magnitude = bit_cast<unsigned>(float(int(code)) * unit);
        }
        if (fnuz ? bits == 0x80 : code > largest)
            magnitude = code == 0x7c ? 0x7f800000 : 0x7fc00000;
        return bit_cast<float>(sign | magnitude);
    }
};

__ROSEHIP_HOST_DEVICE constexpr small_format fp8_format(__hip_fp8_interpretation_t kind)
{
    return kind == __HIP_E4M3        ? small_format(4, 3, 1, false)
           : kind == __HIP_E5M2      ? small_format(5, 2, 4, false)
           : kind == __HIP_E4M3_FNUZ ? small_format(4, 3, 0, true)
                                     : small_format(5, 2, 0, true);
}

} // namespace __rosehip

#endif
