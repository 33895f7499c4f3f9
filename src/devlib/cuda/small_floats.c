/* One element of PTX's conversions to and from the floats of 8 bits. */
#include "devlib/small_floats.h"

/* What is too large becomes the largest number, and a NaN loses its sign. */
INLINE uint32_t to_finite(struct small_format format, float x)
{
    uint32_t code = round_to_nearest(format, magnitude_of(x)), largest = small_largest(format);
    uint32_t sign = (int32_t)bits_of_float(x) < 0 ? small_sign(format) : 0;
    return __builtin_isnan(x) ? small_sign(format) - 1 : sign | (code < largest ? code : largest);
}

uint32_t __ptx_to_e4m3(float x) { return to_finite(E4M3, x); }
uint32_t __ptx_to_e5m2(float x) { return to_finite(E5M2, x); }
float __ptx_from_e4m3(uint32_t code) { return small_to_float(E4M3, code); }
float __ptx_from_e5m2(uint32_t code) { return small_to_float(E5M2, code); }
