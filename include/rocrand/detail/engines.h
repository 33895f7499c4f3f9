/* The three generators, seeded as rocRAND's are. */
#ifndef ROSEHIP_ROCRAND_DETAIL_ENGINES_H
#define ROSEHIP_ROCRAND_DETAIL_ENGINES_H

#include <rocrand/rocrand_common.h>
#include <rosehip/random/engines.h>

__ROSEHIP_RAND struct __rosehip_xorwow __rosehip_xorwow_seed(unsigned long long seed)
{
    return __rosehip_xorwow_start(((unsigned int)seed ^ 0x2c7f967fU) * 1228688033U,
                                  ((unsigned int)(seed >> 32) ^ 0xa03697cbU) * 2073658381U);
}

/* The product modulo `modulus` if the seed is small. A large one wraps, as in rocRAND. */
__ROSEHIP_RAND unsigned int __rosehip_mrg_mix(unsigned int factor, unsigned long long seed,
                                              unsigned int modulus)
{
    const int low_bits = 17;
    unsigned long long high = __rosehip_mrg_reduce((factor >> low_bits) * seed, modulus);
    unsigned long long low =
        __rosehip_mrg_reduce((factor & ((1U << low_bits) - 1)) * seed, modulus);
    return (unsigned int)__rosehip_mrg_reduce((high << low_bits) + low, modulus);
}

__ROSEHIP_RAND struct __rosehip_mrg __rosehip_mrg_seed(unsigned long long seed)
{
    const unsigned int m1 = ROCRAND_MRG32K3A_M1, m2 = ROCRAND_MRG32K3A_M2;
    if (seed == 0)
        seed = ROCRAND_MRG32K3A_DEFAULT_SEED;
    unsigned int low = (unsigned int)seed ^ 0x55555555U;
    unsigned int high = (unsigned int)(seed >> 32) ^ 0xAAAAAAAAU;
    unsigned int first_ends = __rosehip_mrg_mix(low, seed, m1);
    unsigned int second_ends = __rosehip_mrg_mix(high, seed, m2);
    struct __rosehip_mrg state = {{first_ends, __rosehip_mrg_mix(high, seed, m1), first_ends},
                                  {second_ends, __rosehip_mrg_mix(low, seed, m2), second_ends}};
    return state;
}

#endif
