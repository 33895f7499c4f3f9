/* How the CPUs of the family share memory. Code that keeps to C11's orders needs nothing here. */
#ifndef ROSEHIP_BASE_MACHINE_SHARING_H
#define ROSEHIP_BASE_MACHINE_SHARING_H

#include <stdatomic.h>

/* Data that different threads write should lie so far apart. Apple's CPUs have the longest lines.
 */
#ifdef __x86_64__
enum { MACHINE_CACHE_LINE = 64 };
#else
enum { MACHINE_CACHE_LINE = 128 };
#endif

/* Other threads see the loads and stores before this ahead of those after it, but for a store
 * before and a load after. It is for plain accesses that race by design, as kernels' flags do, and
 * is no instruction on a CPU that keeps that order anyway. ThreadSanitizer knows no fences. */
static inline void machine_keep_order(void)
{
#ifndef __SANITIZE_THREAD__
    atomic_thread_fence(memory_order_acq_rel);
#endif
}

#endif
