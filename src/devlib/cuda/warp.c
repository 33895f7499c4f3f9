/* The functions of a warp, for lanes that come to them together. */
#include "devlib/cuda/cuda.h"

uint32_t __nvvm_activemask(void) { return vote(true); }

void __nvvm_bar_warp_sync(uint32_t mask)
{
    (void)mask;
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

uint32_t __nvvm_vote_ballot_sync(uint32_t mask, bool condition) { return vote(condition) & mask; }
bool __nvvm_vote_any_sync(uint32_t mask, bool condition) { return vote(condition) & mask; }
bool __nvvm_vote_all_sync(uint32_t mask, bool condition) { return !(vote(!condition) & mask); }

bool __nvvm_vote_uni_sync(uint32_t mask, bool condition)
{
    uint32_t for_it = vote(condition) & mask, against = vote(!condition) & mask;
    return !for_it || !against;
}

enum shuffle { BY_INDEX, UP, DOWN, BUTTERFLY };

/* `limits` has the bits of a lane's number that choose its segment, above the bound within it. */
INLINE result_pair shuffle(enum shuffle kind, uint32_t value, uint32_t selector, uint32_t limits)
{
    enum { LANE_BITS = WARP_SIZE - 1, SEGMENT_SHIFT = 8 };
    int32_t lane = (int32_t)__rosehip_lane_id(), by = (int32_t)(selector & LANE_BITS);
    int32_t segment = (int32_t)(limits >> SEGMENT_SHIFT & LANE_BITS);
    int32_t first = lane & segment, bound = first | ((int32_t)limits & LANE_BITS & ~segment);
    int32_t source = kind == UP          ? lane - by
                     : kind == DOWN      ? lane + by
                     : kind == BUTTERFLY ? lane ^ by
                                         : first | (by & ~segment);
    bool is_inside = kind == UP ? source >= bound : source <= bound;
    return (result_pair){read_from((uint32_t)(is_inside ? source : lane), value), is_inside};
}

#define SHUFFLE(name, kind)                                                                        \
    result_pair __nvvm_shfl_sync_##name##p(uint32_t mask, uint32_t value, uint32_t selector,       \
                                           uint32_t limits)                                        \
    {                                                                                              \
        (void)mask;                                                                                \
        return shuffle(kind, value, selector, limits);                                             \
    }                                                                                              \
    uint32_t __nvvm_shfl_sync_##name(uint32_t mask, uint32_t value, uint32_t selector,             \
                                     uint32_t limits)                                              \
    {                                                                                              \
        return __nvvm_shfl_sync_##name##p(mask, value, selector, limits).x;                        \
    }
#define SHUFFLES(name, kind) SHUFFLE(name##_i32, kind) SHUFFLE(name##_f32, kind)

SHUFFLES(idx, BY_INDEX)
SHUFFLES(up, UP)
SHUFFLES(down, DOWN)
SHUFFLES(bfly, BUTTERFLY)
