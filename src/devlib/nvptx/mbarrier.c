/* The functions of devlib/cuda/mbarrier.c, with the instructions of sm_80. */
#include <stdint.h>

typedef __attribute__((address_space(3))) uint64_t *barrier_pointer;

#define ADDRESS(barrier) "r"((uint32_t)(uintptr_t)(barrier))

void __nvptx_mbarrier_init(barrier_pointer barrier, uint32_t count)
{
    __asm__ volatile("mbarrier.init.shared.b64 [%0], %1;" ::ADDRESS(barrier), "r"(count)
                     : "memory");
}

uint32_t __nvptx_mbarrier_pending(uint64_t state)
{
    uint32_t count;
    __asm__("mbarrier.pending_count.b64 %0, %1;" : "=r"(count) : "l"(state));
    return count;
}

/* Only an arrival that cannot end the phase takes a count. */
#define ARRIVAL(verb)                                                                              \
    uint64_t __nvptx_mbarrier_##verb(barrier_pointer barrier, uint32_t count)                      \
    {                                                                                              \
        uint64_t first = 0, last;                                                                  \
        if (count > 1)                                                                             \
            __asm__ volatile("mbarrier." #verb ".noComplete.shared.b64 %0, [%1], %2;"              \
                             : "=l"(first)                                                         \
                             : ADDRESS(barrier), "r"(count - 1)                                    \
                             : "memory");                                                          \
        __asm__ volatile("mbarrier." #verb ".shared.b64 %0, [%1];"                                 \
                         : "=l"(last)                                                              \
                         : ADDRESS(barrier)                                                        \
                         : "memory");                                                              \
        return count > 1 ? first : last;                                                           \
    }
ARRIVAL(arrive)
ARRIVAL(arrive_drop)

#define TEST(name, modifier, type, constraint)                                                     \
    uint32_t __nvptx_mbarrier_##name(barrier_pointer barrier, type phase)                          \
    {                                                                                              \
        uint32_t is_over;                                                                          \
        __asm__ volatile("{ .reg .pred over; mbarrier.test_wait" modifier                          \
                         ".shared.b64 over, [%1], %2; selp.b32 %0, 1, 0, over; }"                  \
                         : "=r"(is_over)                                                           \
                         : ADDRESS(barrier), constraint(phase)                                     \
                         : "memory");                                                              \
        return is_over;                                                                            \
    }
TEST(test, "", uint64_t, "l")
TEST(test_parity, ".parity", uint32_t, "r")

void __nvptx_mbarrier_follow_copies(barrier_pointer barrier)
{
    __asm__ volatile("cp.async.mbarrier.arrive.shared.b64 [%0];" ::ADDRESS(barrier) : "memory");
}

void __nvptx_mbarrier_arrive_after_copies(barrier_pointer barrier)
{
    __asm__ volatile("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];" ::ADDRESS(barrier)
                     : "memory");
}
