/* A barrier in shared memory, at which threads arrive first and wait later. Empty outside a CUDA
 * compilation. */
#ifndef ROSEHIP_CUDA_AWBARRIER_PRIMITIVES_H
#define ROSEHIP_CUDA_AWBARRIER_PRIMITIVES_H

#if defined(__clang__) && defined(__CUDA__)

#include "device_functions.h"

#include <stdint.h>

typedef uint64_t __mbarrier_t;
typedef uint64_t __mbarrier_token_t;

__ROSEHIP_HOST_DEVICE constexpr uint32_t __mbarrier_maximum_count()
{
    return (1U << 14) - 1;
}

__ROSEHIP_DEVICE void __mbarrier_init(__mbarrier_t *barrier, uint32_t arrivals)
{
    asm volatile("mbarrier.init.b64 [%0], %1;" ::"l"(barrier), "r"(arrivals) : "memory");
}

__ROSEHIP_DEVICE void __mbarrier_inval(__mbarrier_t *barrier)
{
    asm volatile("mbarrier.inval.b64 [%0];" ::"l"(barrier) : "memory");
}

#define __ROSEHIP_ARRIVAL(name, verb)                                                              \
    __ROSEHIP_DEVICE __mbarrier_token_t name(__mbarrier_t *barrier)                                \
    {                                                                                              \
        __mbarrier_token_t token;                                                                  \
        asm volatile("mbarrier." verb ".b64 %0, [%1];" : "=l"(token) : "l"(barrier) : "memory");   \
        return token;                                                                              \
    }
__ROSEHIP_ARRIVAL(__mbarrier_arrive, "arrive")
__ROSEHIP_ARRIVAL(__mbarrier_arrive_and_drop, "arrive_drop")
#undef __ROSEHIP_ARRIVAL

/* The arrivals that were missing before the token's own. */
__ROSEHIP_DEVICE uint32_t __mbarrier_token_pending_count(__mbarrier_token_t token)
{
    uint32_t count;
    asm("mbarrier.pending_count.b64 %0, %1;" : "=r"(count) : "l"(token));
    return count;
}

/* Whether the phase is over. The forms that may sleep first never do. */
#define __ROSEHIP_TEST(suffix, modifier, Phase, constraint, Operand)                               \
    __ROSEHIP_DEVICE bool __mbarrier_test_wait##suffix(__mbarrier_t *barrier, Phase phase)         \
    {                                                                                              \
        unsigned is_over;                                                                          \
        asm volatile("{ .reg .pred p; mbarrier.test_wait" modifier ".b64 p, [%1], %2;"             \
                     "selp.b32 %0, 1, 0, p; }"                                                     \
                     : "=r"(is_over)                                                               \
                     : "l"(barrier), constraint(Operand(phase))                                    \
                     : "memory");                                                                  \
        return is_over;                                                                            \
    }                                                                                              \
    __ROSEHIP_DEVICE bool __mbarrier_try_wait##suffix(__mbarrier_t *barrier, Phase phase,          \
                                                      uint32_t)                                    \
    {                                                                                              \
        return __mbarrier_test_wait##suffix(barrier, phase);                                       \
    }
__ROSEHIP_TEST(, "", __mbarrier_token_t, "l", uint64_t)
__ROSEHIP_TEST(_parity, ".parity", bool, "r", uint32_t)
#undef __ROSEHIP_TEST

#endif

#endif
