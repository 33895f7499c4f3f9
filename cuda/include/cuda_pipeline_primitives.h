/* Copies from global to shared memory that a thread starts, commits in batches and waits for later.
 * Before sm_80 they are plain copies. Empty outside a CUDA compilation. */
#ifndef ROSEHIP_CUDA_PIPELINE_PRIMITIVES_H
#define ROSEHIP_CUDA_PIPELINE_PRIMITIVES_H

#if defined(__clang__) && defined(__CUDA__)

#include "cuda_awbarrier_primitives.h"

#if __CUDA_ARCH__ >= 800

/* `size` is 4, 8 or 16, and both addresses are multiples of it. The last `zeros` bytes are not
 * read.
 */
__ROSEHIP_DEVICE void __pipeline_memcpy_async(void *__restrict__ to, const void *__restrict__ from,
                                              size_t size, size_t zeros = 0)
{
    auto target = (__attribute__((address_space(3))) void *)to;
    auto source = (const __attribute__((address_space(1))) void *)from;
#define __ROSEHIP_COPY(bytes, builtin)                                                             \
    case bytes: return zeros ? builtin(target, source, int(bytes - zeros)) : builtin(target, source)
    switch (size) {
        __ROSEHIP_COPY(4, __nvvm_cp_async_ca_shared_global_4);
        __ROSEHIP_COPY(8, __nvvm_cp_async_ca_shared_global_8);
        __ROSEHIP_COPY(16, __nvvm_cp_async_cg_shared_global_16);
    default: __trap();
    }
#undef __ROSEHIP_COPY
}

__ROSEHIP_DEVICE void __pipeline_commit()
{
    __nvvm_cp_async_commit_group();
}

/* Waits for all batches but the last `pending`, of which at most 8 count. */
__ROSEHIP_DEVICE void __pipeline_wait_prior(size_t pending)
{
    switch (pending) {
    case 0: return __nvvm_cp_async_wait_group(0);
    case 1: return __nvvm_cp_async_wait_group(1);
    case 2: return __nvvm_cp_async_wait_group(2);
    case 3: return __nvvm_cp_async_wait_group(3);
    case 4: return __nvvm_cp_async_wait_group(4);
    case 5: return __nvvm_cp_async_wait_group(5);
    case 6: return __nvvm_cp_async_wait_group(6);
    case 7: return __nvvm_cp_async_wait_group(7);
    default: return __nvvm_cp_async_wait_group(8);
    }
}

#else

__ROSEHIP_DEVICE void __pipeline_memcpy_async(void *__restrict__ to, const void *__restrict__ from,
                                              size_t size, size_t zeros = 0)
{
    __builtin_memcpy(__builtin_assume_aligned(to, 4), __builtin_assume_aligned(from, 4),
                     size - zeros);
    __builtin_memset(static_cast<char *>(to) + size - zeros, 0, zeros);
}

__ROSEHIP_DEVICE void __pipeline_commit() {}

__ROSEHIP_DEVICE void __pipeline_wait_prior(size_t) {}

#endif

/* Keeps the barrier's phase from ending before this thread's copies have. */
__ROSEHIP_DEVICE void __pipeline_arrive_on(__mbarrier_t *barrier)
{
    asm volatile("cp.async.mbarrier.arrive.b64 [%0];" ::"l"(barrier) : "memory");
}

namespace __rosehip
{

/* Copies one piece of any size: asynchronously if it can be done so. */
template <size_t Size> __ROSEHIP_DEVICE void copy_piece(void *to, const void *from)
{
    if (Size >= 4 && __isShared(to) && __isGlobal(from))
        __pipeline_memcpy_async(to, from, Size);
    else
        __builtin_memcpy(__builtin_assume_aligned(to, Size), __builtin_assume_aligned(from, Size),
                         Size);
}

} // namespace __rosehip

#endif

#endif
