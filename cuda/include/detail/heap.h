/* malloc and free in device code. Clang's wrapper of <new> builds new and delete on them. */
#ifndef ROSEHIP_CUDA_DETAIL_HEAP_H
#define ROSEHIP_CUDA_DETAIL_HEAP_H

#include <rosehip/device/inline.h>

extern "C" {
__device__ unsigned long long __ockl_dm_alloc(unsigned long long size);
__device__ void __ockl_dm_dealloc(unsigned long long address);
}

/* Static, since they overload C functions. */
static __ROSEHIP_DEVICE void *malloc(__SIZE_TYPE__ size)
{
    return reinterpret_cast<void *>(__ockl_dm_alloc(size));
}

static __ROSEHIP_DEVICE void free(void *address)
{
    __ockl_dm_dealloc(reinterpret_cast<unsigned long long>(address));
}

#endif
