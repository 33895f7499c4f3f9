/* The functions of a warp. Those without a mask, from before sm_70, are for the active lanes. */
#include "devlib/cuda/cuda.h"

uint32_t __nvvm_activemask(void) { return __rosehip_active_lanes(); }

void __nvvm_bar_warp_sync(uint32_t mask)
{
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __rosehip_warp_sync(mask);
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

uint32_t __nvvm_vote_ballot_sync(uint32_t mask, bool condition)
{
    return __rosehip_warp_vote(condition, mask);
}

bool __nvvm_vote_any_sync(uint32_t mask, bool condition)
{
    return __rosehip_warp_vote(condition, mask);
}

bool __nvvm_vote_all_sync(uint32_t mask, bool condition)
{
    return !__rosehip_warp_vote(!condition, mask);
}

bool __nvvm_vote_uni_sync(uint32_t mask, bool condition)
{
    uint32_t for_it = __rosehip_warp_vote(condition, mask);
    uint32_t against = __rosehip_warp_vote(!condition, mask);
    return !for_it || !against;
}

#define UNMASKED_VOTE(type, name)                                                                  \
    type __nvvm_vote_##name(bool condition)                                                        \
    {                                                                                              \
        return __nvvm_vote_##name##_sync(__rosehip_active_lanes(), condition);                     \
    }
UNMASKED_VOTE(uint32_t, ballot)
UNMASKED_VOTE(bool, any)
UNMASKED_VOTE(bool, all)
UNMASKED_VOTE(bool, uni)

/* `limits` has the bits of a lane's number that choose its segment, above the bound within it. */
INLINE result_pair shuffle(enum shuffle_mode mode, uint32_t mask, uint32_t value, uint32_t selector,
                           uint32_t limits)
{
    enum { LANE_BITS = WARP_SIZE - 1, SEGMENT_SHIFT = 8 };
    int32_t lane = (int32_t)__rosehip_lane_id(), by = (int32_t)(selector & LANE_BITS);
    int32_t segment = (int32_t)(limits >> SEGMENT_SHIFT & LANE_BITS);
    int32_t first = lane & segment, bound = first | ((int32_t)limits & LANE_BITS & ~segment);
    int32_t source = mode == SHUFFLE_UP          ? lane - by
                     : mode == SHUFFLE_DOWN      ? lane + by
                     : mode == SHUFFLE_BUTTERFLY ? lane ^ by
                                                 : first | (by & ~segment);
    bool is_inside = mode == SHUFFLE_UP ? source >= bound : source <= bound;
    /* So that a broadcast is seen to have one source. */
    if (mode == SHUFFLE_INDEX)
        is_inside = (by & ~segment) <= ((int32_t)limits & LANE_BITS & ~segment);
    uint32_t read = (uint32_t)(is_inside ? source : lane);
    return (result_pair){__rosehip_warp_shuffle(value, read, mode, selector, limits, mask),
                         is_inside};
}

#define SHUFFLE(name, mode)                                                                        \
    result_pair __nvvm_shfl_sync_##name##p(uint32_t mask, uint32_t value, uint32_t selector,       \
                                           uint32_t limits)                                        \
    {                                                                                              \
        return shuffle(mode, mask, value, selector, limits);                                       \
    }                                                                                              \
    uint32_t __nvvm_shfl_sync_##name(uint32_t mask, uint32_t value, uint32_t selector,             \
                                     uint32_t limits)                                              \
    {                                                                                              \
        return shuffle(mode, mask, value, selector, limits).x;                                     \
    }                                                                                              \
    result_pair __nvvm_shfl_##name##p(uint32_t value, uint32_t selector, uint32_t limits)          \
    {                                                                                              \
        return shuffle(mode, __rosehip_active_lanes(), value, selector, limits);                   \
    }                                                                                              \
    uint32_t __nvvm_shfl_##name(uint32_t value, uint32_t selector, uint32_t limits)                \
    {                                                                                              \
        return shuffle(mode, __rosehip_active_lanes(), value, selector, limits).x;                 \
    }
#define SHUFFLES(name, mode) SHUFFLE(name##_i32, mode) SHUFFLE(name##_f32, mode)

SHUFFLES(idx, SHUFFLE_INDEX)
SHUFFLES(up, SHUFFLE_UP)
SHUFFLES(down, SHUFFLE_DOWN)
SHUFFLES(bfly, SHUFFLE_BUTTERFLY)

uint32_t __nvvm_match_any_sync_i32(uint32_t mask, uint32_t value)
{
    return __rosehip_warp_match(value, mask);
}

uint32_t __nvvm_match_any_sync_i64(uint32_t mask, uint64_t value)
{
    uint32_t in_low = __rosehip_warp_match((uint32_t)value, mask);
    return in_low & __rosehip_warp_match((uint32_t)(value >> 32), mask);
}

result_pair __nvvm_match_all_sync_i32p(uint32_t mask, uint32_t value)
{
    uint32_t lanes = __rosehip_warp_reduce(value, REDUCE_SAME, mask);
    return (result_pair){lanes, lanes != 0};
}

result_pair __nvvm_match_all_sync_i64p(uint32_t mask, uint64_t value)
{
    result_pair in_low = __nvvm_match_all_sync_i32p(mask, (uint32_t)value);
    return in_low & __nvvm_match_all_sync_i32p(mask, (uint32_t)(value >> 32));
}

#define REDUCTION(name, kind)                                                                      \
    uint32_t __nvvm_redux_sync_##name(uint32_t value, uint32_t mask)                               \
    {                                                                                              \
        return __rosehip_warp_reduce(value, kind, mask);                                           \
    }
REDUCTION(add, REDUCE_ADD)
REDUCTION(min, REDUCE_MIN)
REDUCTION(max, REDUCE_MAX)
REDUCTION(umin, REDUCE_UNSIGNED_MIN)
REDUCTION(umax, REDUCE_UNSIGNED_MAX)
REDUCTION(and, REDUCE_AND)
REDUCTION(or, REDUCE_OR)
REDUCTION(xor, REDUCE_XOR)
