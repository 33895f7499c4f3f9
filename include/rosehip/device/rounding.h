/* Conversions with a chosen rounding. Kernels always round to nearest, so the other modes take that
 * result and, if it fell on the wrong side, its neighbour. */
#ifndef ROSEHIP_DEVICE_ROUNDING_H
#define ROSEHIP_DEVICE_ROUNDING_H

#include <rosehip/device/traits.h>

namespace __rosehip
{

/* To nearest, towards zero, down and up, as the intrinsics' names end. */
enum class rounding { rn, rz, rd, ru };

/* What to add to the bits of the nearest float. `excess` has the sign of nearest - exact. */
__ROSEHIP_HOST_DEVICE int rounding_step(rounding mode, bool negative, int excess)
{
    const int overshoot = negative ? -excess : excess;
    if (mode == rounding::rn)
        return 0;
    if (mode == (negative ? rounding::rd : rounding::ru))
        return overshoot < 0;
    return -(overshoot > 0);
}

/* The sign of `rounded` - `exact`, where `rounded` is `exact` in a narrower type. */
template <class Float, class T> __ROSEHIP_HOST_DEVICE int excess_over(Float rounded, T exact)
{
    const bool is_integer = T(1) / T(2) == T(0), is_signed = T(-1) < T(1);
    if (is_integer) {
        /* Rounding may have left T's range, where converting back would not be exact. */
        const Float half_range = Float(1ULL << (8 * sizeof(T) - 1) % 64);
        if (rounded >= (is_signed ? half_range : 2 * half_range))
            return 1;
        if (is_signed && rounded < -half_range)
            return -1;
    }
    return (T(rounded) > exact) - (T(rounded) < exact);
}

/* `Bits` is the integer type of Float's size. */
template <class Float, class Bits, class T>
__ROSEHIP_HOST_DEVICE Float round_to(rounding mode, T exact)
{
    const Float nearest = Float(exact);
    const Bits bits = bit_cast<Bits>(nearest);
    return bit_cast<Float>(Bits(bits + rounding_step(mode, bits < 0, excess_over(nearest, exact))));
}

/* A float that any narrower format rounds, in any mode, as it would round `exact`: where `exact`
 * falls between two floats, the one whose last bit is set. */
template <class T> __ROSEHIP_HOST_DEVICE float round_to_odd(T exact)
{
    const float truncated = round_to<float, int>(rounding::rz, exact);
    return bit_cast<float>(bit_cast<int>(truncated) | int(excess_over(truncated, exact) != 0));
}

__ROSEHIP_HOST_DEVICE float round_to_odd(float exact)
{
    return exact;
}

__ROSEHIP_HOST_DEVICE float round_to_odd(bool exact)
{
    return exact;
}

/* Truncates and saturates, on the host too. NaN gives 0. */
template <class T> __ROSEHIP_HOST_DEVICE T to_integer(float x)
{
    const bool is_signed = T(-1) < T(1);
    const T most = T(~0ULL >> (64 - 8 * sizeof(T) + is_signed)), least = T(~most);
    return x >= float(most) ? most : x > float(least) ? T(x) : x < 0 ? least : T(0);
}

} // namespace __rosehip

/* In a class that converts to float, the conversion to the integer type T. */
#define __ROSEHIP_INTEGER_CONVERSION(T)                                                            \
    __ROSEHIP_HOST_DEVICE operator T() const                                                       \
    {                                                                                              \
        return __rosehip::to_integer<T>(operator float());                                         \
    }

/* Expands `define` once for each rounding, with the function that rounds so to a whole number. */
#define __ROSEHIP_EACH_ROUNDING(define, ...)                                                       \
    define(rn, rint, __VA_ARGS__) define(rz, trunc, __VA_ARGS__) define(rd, floor, __VA_ARGS__)    \
        define(ru, ceil, __VA_ARGS__)

#endif
