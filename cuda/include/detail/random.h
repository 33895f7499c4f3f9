/* How cuRAND seeds the generators, and turns their integers into other numbers. This is C, so that
 * the device API, the library's kernels and its host generators all share it. The only multiply-add
 * that can round is written out, so that no flag changes a number. */
#ifndef ROSEHIP_CUDA_DETAIL_RANDOM_H
#define ROSEHIP_CUDA_DETAIL_RANDOM_H

#include <rosehip/random/engines.h>
#include <rosehip/random/mappings.h>

#define CURAND_2POW32 4294967296.0f
#define CURAND_2POW32_DOUBLE 4294967296.0
#define CURAND_2POW32_INV (1 / CURAND_2POW32)
#define CURAND_2POW32_INV_DOUBLE (1 / CURAND_2POW32_DOUBLE)
#define CURAND_2POW53_INV_DOUBLE (1 / 9007199254740992.0)
#define CURAND_PI_DOUBLE 3.14159265358979323846
#define CURAND_2PI_DOUBLE (2 * CURAND_PI_DOUBLE)
#define CURAND_2PI 6.28318530717958647692f
#define CURAND_2POW32_INV_2PI (CURAND_2POW32_INV * CURAND_2PI)

__ROSEHIP_RAND struct __rosehip_xorwow __curand_xorwow_seed(unsigned long long seed)
{
    return __rosehip_xorwow_start(((unsigned int)seed ^ 0xaad26b49U) * 1099087573U,
                                  ((unsigned int)(seed >> 32) ^ 0xf7dcefddU) * 2591861531U);
}

__ROSEHIP_RAND struct __rosehip_mrg __curand_mrg_seed(unsigned long long seed)
{
    const unsigned long long usual = 12345;
    unsigned long long low = usual * (seed ? (unsigned int)seed ^ 0x55555555U : 1);
    unsigned long long high = usual * (seed ? (unsigned int)(seed >> 32) ^ 0xAAAAAAAAU : 1);
    struct __rosehip_mrg state;
    for (int i = 0; i < __ROSEHIP_MRG_ORDER; i++) {
        state.first[i] = (unsigned int)__rosehip_mrg_reduce(i == 1 ? high : low, __ROSEHIP_MRG_M1);
        state.second[i] = (unsigned int)__rosehip_mrg_reduce(i == 1 ? low : high, __ROSEHIP_MRG_M2);
    }
    return state;
}

/* Every uniform number is above 0 and at most 1. */

__ROSEHIP_RAND float __curand_unit_float(unsigned int bits)
{
    return ((float)bits + 0.5f) * CURAND_2POW32_INV;
}

__ROSEHIP_RAND double __curand_unit_of_word(unsigned int bits)
{
    return ((double)bits + 1) * CURAND_2POW32_INV_DOUBLE;
}

__ROSEHIP_RAND double __curand_unit_of_53_bits(unsigned long long bits)
{
    return ((double)(long long)bits + 0.5) * CURAND_2POW53_INV_DOUBLE;
}

__ROSEHIP_RAND double __curand_unit_double(unsigned int low, unsigned int high)
{
    return __curand_unit_of_53_bits(low ^ (unsigned long long)high << 21);
}

__ROSEHIP_RAND struct __rosehip_floats __curand_normal_floats(unsigned int a, unsigned int b)
{
    return __rosehip_box_muller(__curand_unit_float(a),
                                fmaf((float)b, CURAND_2POW32_INV_2PI, CURAND_2POW32_INV_2PI / 2));
}

__ROSEHIP_RAND struct __rosehip_doubles __curand_normal_doubles(unsigned int a, unsigned int b,
                                                                unsigned int c, unsigned int d)
{
    return __rosehip_box_muller_double(__curand_unit_double(a, b), __curand_unit_double(c, d));
}

/* MRG32k3a's terms fall just short of 32 bits, so they have scales of their own. */

__ROSEHIP_RAND unsigned int __curand_mrg_bits(unsigned int term)
{
    double scaled = term * 1.000000048662;
    return scaled < CURAND_2POW32_DOUBLE ? (unsigned int)scaled : 0xffffffffU;
}

__ROSEHIP_RAND double __curand_mrg_unit(unsigned int term)
{
    return term * 2.3283065498378288e-10;
}

__ROSEHIP_RAND struct __rosehip_floats __curand_mrg_normal_floats(unsigned int a, unsigned int b)
{
    return __rosehip_box_muller((float)__curand_mrg_unit(a),
                                (float)__curand_mrg_unit(b) * CURAND_2PI);
}

__ROSEHIP_RAND struct __rosehip_doubles __curand_mrg_normal_doubles(unsigned int a, unsigned int b)
{
    return __rosehip_box_muller_double(__curand_mrg_unit(a), __curand_mrg_unit(b));
}

#endif
