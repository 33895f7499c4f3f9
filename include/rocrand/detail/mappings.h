/* How the generators' integers become numbers of each distribution, as in rocRAND. This is C, as
 * engines.h is. Every fused multiply-add that can round is written out, so that no flag moves one.
 */
#ifndef ROSEHIP_ROCRAND_DETAIL_MAPPINGS_H
#define ROSEHIP_ROCRAND_DETAIL_MAPPINGS_H

#include <rocrand/rocrand_common.h>
#include <rosehip/random/mappings.h>

/* Every uniform number is above 0 and at most 1. */

__ROSEHIP_RAND float __rosehip_unit_float(unsigned int bits)
{
    return ((float)bits + 1.0f) * ROCRAND_2POW32_INV;
}

__ROSEHIP_RAND double __rosehip_unit_double(unsigned long long bits_53)
{
    return ((double)(long long)bits_53 + 1.0) * ROCRAND_2POW53_INV_DOUBLE;
}

__ROSEHIP_RAND double __rosehip_uniform_double(unsigned int low, unsigned int high)
{
    return __rosehip_unit_double((unsigned long long)(high >> 11) << 32 | low);
}

/* MRG32k3a's terms fall just short of 32 bits, so they have scales of their own. */

__ROSEHIP_RAND unsigned int __rosehip_mrg_bits(unsigned int term)
{
    return (unsigned int)((term - 1) * (4294967295.0 / (ROCRAND_MRG32K3A_M1 - 1)));
}

__ROSEHIP_RAND double __rosehip_mrg_unit(unsigned int term)
{
    return term * (1.0 / ROCRAND_MRG32K3A_M1);
}

__ROSEHIP_RAND struct __rosehip_floats __rosehip_normal_floats(unsigned int a, unsigned int b)
{
    float angle = fmaf((float)b, ROCRAND_2POW32_INV_2PI, ROCRAND_2POW32_INV_2PI);
    return __rosehip_box_muller(__rosehip_unit_float(a), angle);
}

__ROSEHIP_RAND struct __rosehip_doubles __rosehip_normal_doubles(unsigned int a, unsigned int b,
                                                                 unsigned int c, unsigned int d)
{
    return __rosehip_box_muller_double(__rosehip_unit_double(a ^ (unsigned long long)b << 21),
                                       __rosehip_unit_double(c ^ (unsigned long long)d << 21));
}

__ROSEHIP_RAND struct __rosehip_floats __rosehip_mrg_normal_floats(unsigned int a, unsigned int b)
{
    return __rosehip_box_muller((float)__rosehip_mrg_unit(a),
                                (float)__rosehip_mrg_unit(b) * ROCRAND_2PI);
}

/* rocRAND passes these through float. */
__ROSEHIP_RAND struct __rosehip_doubles __rosehip_mrg_normal_doubles(unsigned int a, unsigned int b)
{
    return __rosehip_box_muller_double((float)__rosehip_mrg_unit(a), (float)__rosehip_mrg_unit(b));
}

#endif
