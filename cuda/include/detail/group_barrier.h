/* A barrier in one word of memory, for the groups that the hardware has none for. The arrivals of a
 * round add up to the word's top bit, so the last one flips that and leaves the rest at zero. */
#ifndef ROSEHIP_CUDA_DETAIL_GROUP_BARRIER_H
#define ROSEHIP_CUDA_DETAIL_GROUP_BARRIER_H

#include "../device_functions.h"

namespace __rosehip
{

constexpr unsigned round_bit = 1U << 31;

/* One thread of each party calls `arrive`, and then `wait` with what that gave. Exactly one party
 * is the first. Until a party arrives, `round` gives it 0 or 1 in turn. */
#define __ROSEHIP_BARRIER(scope)                                                                   \
    struct scope##_barrier {                                                                       \
        static __ROSEHIP_DEVICE unsigned arrive(unsigned *word, unsigned parties, bool is_first)   \
        {                                                                                          \
            return __atomic_fetch_add(__ROSEHIP_IN_SCOPE(scope, unsigned, word),                   \
                                      is_first ? round_bit - (parties - 1) : 1, __ATOMIC_RELEASE); \
        }                                                                                          \
        static __ROSEHIP_DEVICE unsigned round(unsigned *word)                                     \
        {                                                                                          \
            return __atomic_load_n(__ROSEHIP_IN_SCOPE(scope, unsigned, word), __ATOMIC_RELAXED) /  \
                   round_bit;                                                                      \
        }                                                                                          \
        static __ROSEHIP_DEVICE void wait(unsigned *word, unsigned before)                         \
        {                                                                                          \
            while (                                                                                \
                ((__atomic_load_n(__ROSEHIP_IN_SCOPE(scope, unsigned, word), __ATOMIC_ACQUIRE) ^   \
                  before) &                                                                        \
                 round_bit) == 0) {                                                                \
            }                                                                                      \
        }                                                                                          \
    };
__ROSEHIP_BARRIER(block)
__ROSEHIP_BARRIER(device)
__ROSEHIP_BARRIER(system)
#undef __ROSEHIP_BARRIER

} // namespace __rosehip

#endif
