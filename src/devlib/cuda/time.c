/* Clocks and sleep. */
#include "devlib/cuda/cuda.h"

uint32_t __nvvm_read_ptx_sreg_clock(void) { return (uint32_t)__builtin_readcyclecounter(); }
uint64_t __nvvm_read_ptx_sreg_clock64(void) { return __builtin_readcyclecounter(); }

uint64_t __nvvm_read_ptx_sreg_globaltimer(void) { return __builtin_readsteadycounter(); }

void __ockl_pause(uint32_t nanoseconds);

/* The first call marks the loop as one that waits. The second takes the time, on a GPU. */
void __nvvm_nanosleep(uint32_t nanoseconds)
{
    __builtin_amdgcn_s_sleep(0);
    __ockl_pause(nanoseconds);
}
