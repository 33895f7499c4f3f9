/* ROCm's stand-ins for <type_traits> and <cstdint>, which code written for hiprtc uses. */
#ifndef ROSEHIP_DEVICE_HIP_INTERNAL_H
#define ROSEHIP_DEVICE_HIP_INTERNAL_H

#include <hip/amd_detail/host_defines.h>
#include <rosehip/device/traits.h>

#define __ROSEHIP_FIXED_WIDTH(bits, T)                                                             \
    typedef signed T __hip_int##bits##_t;                                                          \
    typedef unsigned T __hip_uint##bits##_t;                                                       \
    namespace __hip_internal                                                                       \
    {                                                                                              \
    typedef signed T int##bits##_t;                                                                \
    typedef unsigned T uint##bits##_t;                                                             \
    }
__ROSEHIP_FIXED_WIDTH(8, char)
__ROSEHIP_FIXED_WIDTH(16, short)
__ROSEHIP_FIXED_WIDTH(32, int)
__ROSEHIP_FIXED_WIDTH(64, long long)
#undef __ROSEHIP_FIXED_WIDTH

namespace __hip_internal
{

using __rosehip::enable_if;

template <class T, T Value> struct integral_constant {
    static constexpr T value = Value;
    typedef T value_type;
    typedef integral_constant type;
    constexpr operator T() const { return Value; }
    constexpr T operator()() const { return Value; }
};

template <bool Value> using bool_constant = integral_constant<bool, Value>;
typedef bool_constant<true> true_type;
typedef bool_constant<false> false_type;

template <class T, class U> struct is_same : bool_constant<__is_same(T, U)> {
};
template <class T> struct is_integral : bool_constant<__is_integral(T)> {
};
template <class T> struct is_floating_point : bool_constant<__is_floating_point(T)> {
};
template <class T> struct is_arithmetic : bool_constant<__is_arithmetic(T)> {
};
template <class T> struct is_signed : bool_constant<__is_signed(T)> {
};
template <class T> struct is_standard_layout : bool_constant<__is_standard_layout(T)> {
};
template <class T> struct is_trivial : bool_constant<__is_trivial(T)> {
};

template <bool Condition, class T, class Otherwise> struct conditional {
    typedef T type;
};
template <class T, class Otherwise> struct conditional<false, T, Otherwise> {
    typedef Otherwise type;
};

} // namespace __hip_internal

#endif
