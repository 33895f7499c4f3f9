/* Waits, caches and prefetches, and what compiler/builtins/accesses.c needs to know of a wave. */
#include "devlib/device.h"

/* A signal that follows has its own order, so a wait need only hold the compiler back. */
#define WAIT(name)                                                                                 \
    void __amdgcn_##name(void) { __atomic_signal_fence(__ATOMIC_SEQ_CST); }
WAIT(s_waitcnt)
WAIT(s_wait_dscnt)
WAIT(s_wait_kmcnt)
WAIT(s_wait_loadcnt)
WAIT(s_wait_storecnt)

#define CACHE(name, order)                                                                         \
    void __amdgcn_##name(void) { __atomic_thread_fence(order); }
CACHE(buffer_wbinvl1, __ATOMIC_ACQUIRE)
CACHE(buffer_wbinvl1_vol, __ATOMIC_ACQUIRE)
CACHE(s_dcache_inv, __ATOMIC_ACQUIRE)
CACHE(s_dcache_inv_vol, __ATOMIC_ACQUIRE)
CACHE(s_dcache_wb, __ATOMIC_RELEASE)
CACHE(s_dcache_wb_vol, __ATOMIC_RELEASE)

/* These fill the scalar cache, and the back ends choose their own prefetches. */
void __amdgcn_s_prefetch_data(void) {}
void __amdgcn_s_buffer_prefetch_data(void) {}

/* The number of active lanes in the first of them, and 0 in the others. */
__attribute__((convergent)) uint32_t __amdgcn_wave_step(void)
{
    uint64_t active = ballot(true);
    bool is_first = __rosehip_lane_id() == (uint32_t)__builtin_ctzll(active);
    return is_first ? (uint32_t)__builtin_popcountll(active) : 0;
}

/* Any one wave may be the first to signal a barrier. */
bool __amdgcn_is_first_wave(void)
{
    return __ockl_get_local_linear_id() < __builtin_amdgcn_wavefrontsize();
}

/* CUDA promises only to sleep for no more than twice the time. */
void __ockl_pause(uint32_t nanoseconds) { (void)nanoseconds; }
