/* Clocks and sleep. */
#include "devlib/cuda/cuda.h"

uint32_t __nvvm_read_ptx_sreg_clock(void) { return (uint32_t)__builtin_readcyclecounter(); }
uint64_t __nvvm_read_ptx_sreg_clock64(void) { return __builtin_readcyclecounter(); }

uint64_t __nvvm_read_ptx_sreg_globaltimer(void) { return __builtin_readsteadycounter(); }

/* CUDA promises only to sleep for no more than twice the time. */
void __nvvm_nanosleep(uint32_t nanoseconds)
{
    (void)nanoseconds;
    __builtin_amdgcn_s_sleep(1);
}
