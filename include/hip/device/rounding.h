/* Conversions with a chosen rounding. Kernels always round to nearest, so the other modes take that
 * result and, if it fell on the wrong side, its neighbour. */
#ifndef ROSEHIP_DEVICE_ROUNDING_H
#define ROSEHIP_DEVICE_ROUNDING_H

#include <hip/device/traits.h>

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
        const Float half_range = Float(1ULL << (8 * sizeof(T) - 1));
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

} // namespace __rosehip

/* Expands `define` once for each rounding, with the function that rounds so to a whole number. */
#define __ROSEHIP_EACH_ROUNDING(define, ...)                                                       \
    define(rn, rint, __VA_ARGS__) define(rz, trunc, __VA_ARGS__) define(rd, floor, __VA_ARGS__)    \
        define(ru, ceil, __VA_ARGS__)

#endif
