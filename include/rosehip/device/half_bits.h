/* Conversions to and from IEEE half precision. Host code for x86-64 without F16C, which is the
 * default, would call libgcc's software floating point for each one, at ten times the cost. */
#ifndef ROSEHIP_DEVICE_HALF_BITS_H
#define ROSEHIP_DEVICE_HALF_BITS_H

#include <rosehip/device/half_type.h>
#include <rosehip/device/traits.h>

namespace __rosehip
{

template <class Value> __ROSEHIP_HOST_DEVICE constexpr _Float16 to_half(Value value)
{
    return _Float16(value);
}

#if defined(__ROSEHIP_DEVICE_PASS) || !defined(__x86_64__) || defined(__F16C__)

/* A half as an operand of arithmetic. */
__ROSEHIP_HOST_DEVICE constexpr _Float16 half_operand(_Float16 value)
{
    return value;
}

#else

/* The exponent biases differ by 112, and a float has 13 more bits of fraction. */
__ROSEHIP_HOST_DEVICE float half_value(unsigned bits)
{
    const unsigned size = bits & 0x7fff, sign = (bits & 0x8000) << 16;
    if (__builtin_expect(size >= 0x0400 && size < 0x7c00, 1))
        return bit_cast<float>(sign | ((size << 13) + (112U << 23)));
    if (size < 0x0400)
        return bit_cast<float>(sign | bit_cast<unsigned>(float(size) / float(1 << 24)));
    return bit_cast<float>(sign | size << 13 | (size > 0x7c00 ? 0x7fc00000 : 0x7f800000));
}

__ROSEHIP_HOST_DEVICE unsigned short half_nearest(float value)
{
    const unsigned bits = bit_cast<unsigned>(value), size = bits & 0x7fffffff;
    unsigned result = 0x7c00;
    if (__builtin_expect(size >= 113U << 23 && size < 143U << 23, 1))
        result = (size - (112U << 23) + 0xfff + (size >> 13 & 1)) >> 13;
    else if (size < 113U << 23) /* floats from 0.5 on are as far apart as subnormal halves */
        result = bit_cast<unsigned>(bit_cast<float>(size) + 0.5F) & 0x7ff;
    else if (size > 0x7f800000)
        result = 0x7e00 | (size >> 13 & 0x3ff);
    return (unsigned short)((bits >> 16 & 0x8000) | result);
}

__ROSEHIP_HOST_DEVICE constexpr _Float16 to_half(float value)
{
    return __builtin_is_constant_evaluated() ? _Float16(value)
                                             : bit_cast<_Float16>(half_nearest(value));
}

/* Float has over twice the precision, so rounding its sum, product or quotient gives the half's. */
__ROSEHIP_HOST_DEVICE constexpr float half_operand(_Float16 value)
{
    return __builtin_is_constant_evaluated() ? float(value)
                                             : half_value(bit_cast<unsigned short>(value));
}

#endif

template <class Value> __ROSEHIP_HOST_DEVICE constexpr Value from_half(_Float16 value)
{
    return Value(half_operand(value));
}

template <> __ROSEHIP_HOST_DEVICE constexpr _Float16 from_half<_Float16>(_Float16 value)
{
    return value;
}

} // namespace __rosehip

#endif
