/* PTX's barriers in shared memory. One word holds the arrivals that the phase still waits for,
 * those that each phase expects, and the parity of the phase. What an arrival returns is that word.
 */
#include "devlib/device.h"

typedef __attribute__((address_space(3))) uint64_t *barrier_pointer;

enum { EXPECTED_SHIFT = 32, PHASE_SHIFT = 63, MOST_ARRIVALS = (1 << 20) - 1 };

void __ptx_mbarrier_init(barrier_pointer barrier, uint32_t count)
{
    __scoped_atomic_store_n(barrier, (uint64_t)count << EXPECTED_SHIFT | count, __ATOMIC_RELAXED,
                            __MEMORY_SCOPE_WRKGRP);
}

uint32_t __ptx_mbarrier_pending(uint64_t state) { return (uint32_t)state; }

/* Nobody may arrive for the next phase before the last arrival has started it. */
INLINE uint64_t arrive(barrier_pointer barrier, uint64_t step)
{
    uint64_t before =
        __scoped_atomic_fetch_sub(barrier, step, __ATOMIC_ACQ_REL, __MEMORY_SCOPE_WRKGRP);
    uint64_t after = before - step, expected = after >> EXPECTED_SHIFT & MOST_ARRIVALS;
    if (!__ptx_mbarrier_pending(after))
        __scoped_atomic_fetch_add(barrier, 1ULL << PHASE_SHIFT | expected, __ATOMIC_RELEASE,
                                  __MEMORY_SCOPE_WRKGRP);
    return before;
}

uint64_t __ptx_mbarrier_arrive(barrier_pointer barrier, uint32_t count)
{
    return arrive(barrier, count);
}

uint64_t __ptx_mbarrier_arrive_drop(barrier_pointer barrier, uint32_t count)
{
    return arrive(barrier, (uint64_t)count << EXPECTED_SHIFT | count);
}

/* Whether the phase is over. */
uint32_t __ptx_mbarrier_test_parity(barrier_pointer barrier, uint32_t parity)
{
    uint64_t now = __scoped_atomic_load_n(barrier, __ATOMIC_ACQUIRE, __MEMORY_SCOPE_WRKGRP);
    return (now >> PHASE_SHIFT ^ parity) & 1;
}

uint32_t __ptx_mbarrier_test(barrier_pointer barrier, uint64_t state)
{
    return __ptx_mbarrier_test_parity(barrier, (uint32_t)(state >> PHASE_SHIFT));
}

void wait_for_copies(void) __asm__("llvm.nvvm.cp.async.wait.all");

/* The phase must not end before the thread's copies have, so the thread waits for them. */
void __ptx_mbarrier_follow_copies(barrier_pointer barrier)
{
    (void)barrier;
    wait_for_copies();
}

void __ptx_mbarrier_arrive_after_copies(barrier_pointer barrier)
{
    wait_for_copies();
    arrive(barrier, 1);
}
