/* Cast intrinsics: conversions with a named rounding, and bit-for-bit casts. */
#ifndef ROSEHIP_DEVICE_CASTS_H
#define ROSEHIP_DEVICE_CASTS_H

#include <rosehip/device/rounding.h>

/* Out of range, these give what a plain conversion gives on the device. */
#define __ROSEHIP_TO_INTEGER(mode, whole, name, From, To)                                          \
    __ROSEHIP_DEVICE To name##_##mode(From x)                                                      \
    {                                                                                              \
        return (To)__builtin_elementwise_##whole(x);                                               \
    }

#define __ROSEHIP_TO_FLOAT(mode, whole, name, From, To, Bits)                                      \
    __ROSEHIP_DEVICE To name##_##mode(From x)                                                      \
    {                                                                                              \
        return __rosehip::round_to<To, Bits>(__rosehip::rounding::mode, x);                        \
    }

#define __ROSEHIP_INTEGER_CASTS(name, T)                                                           \
    __ROSEHIP_EACH_ROUNDING(__ROSEHIP_TO_INTEGER, __float2##name, float, T)                        \
    __ROSEHIP_EACH_ROUNDING(__ROSEHIP_TO_INTEGER, __double2##name, double, T)                      \
    __ROSEHIP_EACH_ROUNDING(__ROSEHIP_TO_FLOAT, __##name##2float, T, float, int)

__ROSEHIP_INTEGER_CASTS(int, int)
__ROSEHIP_INTEGER_CASTS(uint, unsigned)
__ROSEHIP_INTEGER_CASTS(ll, long long)
__ROSEHIP_INTEGER_CASTS(ull, unsigned long long)
__ROSEHIP_EACH_ROUNDING(__ROSEHIP_TO_FLOAT, __ll2double, long long, double, long long)
__ROSEHIP_EACH_ROUNDING(__ROSEHIP_TO_FLOAT, __ull2double, unsigned long long, double, long long)
__ROSEHIP_EACH_ROUNDING(__ROSEHIP_TO_FLOAT, __double2float, double, float, int)

#undef __ROSEHIP_INTEGER_CASTS
#undef __ROSEHIP_TO_FLOAT
#undef __ROSEHIP_TO_INTEGER

/* clang-format off */
__ROSEHIP_DEVICE double __int2double_rn(int x) { return x; }
__ROSEHIP_DEVICE double __uint2double_rn(unsigned x) { return x; }

__ROSEHIP_DEVICE int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
__ROSEHIP_DEVICE unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
__ROSEHIP_DEVICE float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
__ROSEHIP_DEVICE float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
__ROSEHIP_DEVICE long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
__ROSEHIP_DEVICE double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }
__ROSEHIP_DEVICE int __double2hiint(double x) { return int(__double_as_longlong(x) >> 32); }
__ROSEHIP_DEVICE int __double2loint(double x) { return int(__double_as_longlong(x)); }
/* clang-format on */

__ROSEHIP_DEVICE double __hiloint2double(int hi, int lo)
{
    return __builtin_bit_cast(double, (unsigned long long)unsigned(hi) << 32 | unsigned(lo));
}

#endif
