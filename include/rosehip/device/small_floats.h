/* The conversion of any floating format of up to 8 bits to and from float. */
#ifndef ROSEHIP_DEVICE_SMALL_FLOATS_H
#define ROSEHIP_DEVICE_SMALL_FLOATS_H

#include <rosehip/device/traits.h>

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
    __ROSEHIP_HOST_DEVICE unsigned char encode(float x, bool saturates) const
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
            code = saturates ? largest : largest + 1;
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

} // namespace __rosehip

#endif
