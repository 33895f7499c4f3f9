/* bfloat16 is the upper half of a float. Rounding is integer code, because the instructions for it
 * flush subnormals and the C library may have no routine. */
#ifndef ROSEHIP_DEVICE_BFLOAT16_BITS_H
#define ROSEHIP_DEVICE_BFLOAT16_BITS_H

#include <rosehip/device/traits.h>

#if defined(__clang__) && (defined(__HIP__) || defined(__CUDA__))
/* src/devlib/conversions.c defines these, and a back end may have instructions for them. */
extern "C" {
__attribute__((device, const, noconvergent)) unsigned __rosehip_bfloat16_nearest(float x);
__attribute__((device, const, noconvergent)) unsigned __rosehip_bfloat16_fma(unsigned x, unsigned y,
                                                                             unsigned z);
}

namespace __rosehip
{
template <class Value> __ROSEHIP_DEVICE Value bfloat16_fma(Value x, Value y, Value z)
{
    return bit_cast<Value>((unsigned short)__rosehip_bfloat16_fma(
        bit_cast<unsigned short>(x), bit_cast<unsigned short>(y), bit_cast<unsigned short>(z)));
}
} // namespace __rosehip
#endif

namespace __rosehip
{

__ROSEHIP_HOST_DEVICE float bfloat16_value(unsigned short bits)
{
    return bit_cast<float>(unsigned(bits) << 16);
}

/* Adds `bias` to the float's bits and keeps the upper half. A NaN stays one. */
__ROSEHIP_HOST_DEVICE unsigned short bfloat16_cut(unsigned bits, unsigned bias)
{
    const bool is_nan = (bits & 0x7fffffff) > 0x7f800000;
    return (unsigned short)(is_nan ? bits >> 16 | unsigned((bits & 0xffff) != 0)
                                   : (bits + bias) >> 16);
}

__ROSEHIP_HOST_DEVICE unsigned short bfloat16_nearest(float x)
{
#if defined(__ROSEHIP_DEVICE_PASS) && defined(__AMDGCN__)
    return (unsigned short)__rosehip_bfloat16_nearest(x);
#else
    const unsigned bits = bit_cast<unsigned>(x);
    return bfloat16_cut(bits, 0x7fff + (bits >> 16 & 1));
#endif
}

} // namespace __rosehip

#endif
