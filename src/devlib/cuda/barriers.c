/* The barriers of a block. */
#include "devlib/cuda/cuda.h"

INLINE uint32_t come_to(uint32_t barrier, uint32_t threads, bool condition, uint32_t flags)
{
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    uint32_t votes = __rosehip_named_barrier(barrier, threads, condition, flags);
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
    return votes;
}

/* `name` is that of the builtin, without its last part. */
#define FOR_ALL_AND_SOME(type, name, flags, vote, test)                                            \
    type __nvvm_barrier_cta_##name##_all(uint32_t barrier, bool condition)                         \
    {                                                                                              \
        return come_to(barrier, 0, vote, (flags) | BARRIER_OF_ALL) test;                           \
    }                                                                                              \
    type __nvvm_barrier_cta_##name##_count(uint32_t barrier, uint32_t threads, bool condition)     \
    {                                                                                              \
        return come_to(barrier, threads, vote, flags) test;                                        \
    }

#define BARRIERS(kind, flags)                                                                      \
    void __nvvm_barrier_cta_arrive##kind##_count(uint32_t barrier, uint32_t threads)               \
    {                                                                                              \
        come_to(barrier, threads, false, flags);                                                   \
    }                                                                                              \
    void __nvvm_barrier_cta_sync##kind##_count(uint32_t barrier, uint32_t threads)                 \
    {                                                                                              \
        come_to(barrier, threads, false, (flags) | BARRIER_WAITS);                                 \
    }                                                                                              \
    void __nvvm_barrier_cta_sync##kind##_all(uint32_t barrier)                                     \
    {                                                                                              \
        come_to(barrier, 0, false, (flags) | BARRIER_WAITS | BARRIER_OF_ALL);                      \
    }                                                                                              \
    FOR_ALL_AND_SOME(uint32_t, red_popc##kind, (flags) | VOTES, condition, )                       \
    FOR_ALL_AND_SOME(bool, red_or##kind, (flags) | VOTES, condition, != 0)                         \
    FOR_ALL_AND_SOME(bool, red_and##kind, (flags) | VOTES, !condition, == 0)

enum { VOTES = BARRIER_WAITS | BARRIER_COUNTS };

BARRIERS(, 0)
BARRIERS(_aligned, BARRIER_ALIGNED)
