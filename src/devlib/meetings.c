/* The longer operations of CUDA's warps, for the CPU. All the lanes that meet are active, and each
 * has its own mask. No branch here parts them. */
#include "devlib/device.h"
#include "devlib/reductions.h"

#define FOR_WARP __attribute__((convergent, always_inline))

enum { WARP_SIZE = 32 };

FOR_WARP static uint32_t lanes_with(bool condition) { return (uint32_t)ballot(condition); }

FOR_WARP static uint32_t first_of(uint32_t lanes, uint32_t value)
{
    return (uint32_t)__builtin_amdgcn_readlane((int)value, __builtin_ctz(lanes));
}

/* Goes round once for each distinct value. */
FOR_WARP uint32_t __devlib_warp_match(uint32_t value, uint32_t mask)
{
    uint32_t left = lanes_with(true), alike = 0;
    do {
        bool is_same = value == first_of(left, value);
        uint32_t group = lanes_with(is_same);
        alike = is_same ? group : alike;
        left &= ~group;
    } while (left);
    return alike & mask;
}

/* Whether they are all the lanes that share the upper bits of this one's number. */
INLINE bool is_tile(uint32_t lanes)
{
    uint32_t size = (uint32_t)__builtin_popcount(lanes);
    uint32_t tile = UINT32_MAX >> (-size % WARP_SIZE) << (__rosehip_lane_id() & -size);
    return !(size & (size - 1)) & (lanes == tile);
}

FOR_WARP static uint32_t reduce(enum warp_reduction kind, uint32_t value, uint32_t mask)
{
    uint32_t left = lanes_with(true), lanes = left & mask, self = __rosehip_lane_id();
    if (!lanes_with(!is_tile(lanes))) {
        UNROLLED
        for (uint32_t distance = 1; distance < WARP_SIZE; distance *= 2) {
            uint32_t both = reduce_two(kind, value, read_from(self ^ distance, value));
            value = (uint32_t)__builtin_popcount(lanes) > distance ? both : value;
        }
        return value;
    }
    uint32_t total = value, others = lanes & ~(1U << self);
    do {
        uint32_t both = reduce_two(kind, total, first_of(left, value));
        total = others & left & -left ? both : total;
        left &= left - 1;
    } while (left);
    return total;
}

#define REDUCTION(name, kind)                                                                      \
    FOR_WARP uint32_t __devlib_warp_##name(uint32_t value, uint32_t mask)                          \
    {                                                                                              \
        return reduce(kind, value, mask);                                                          \
    }
REDUCTION(add, REDUCE_ADD)
REDUCTION(min, REDUCE_MIN)
REDUCTION(max, REDUCE_MAX)
REDUCTION(umin, REDUCE_UNSIGNED_MIN)
REDUCTION(umax, REDUCE_UNSIGNED_MAX)
REDUCTION(and, REDUCE_AND)
REDUCTION(or, REDUCE_OR)
REDUCTION(xor, REDUCE_XOR)

FOR_WARP uint32_t __devlib_warp_same(uint32_t value, uint32_t mask)
{
    uint32_t lanes = lanes_with(true) & mask;
    uint32_t first = read_from((uint32_t)__builtin_ctzg(lanes, 0), value);
    return lanes_with(value != first) & lanes ? 0 : lanes;
}

/* Whether a parked lane may go on: see compiler/cpu/warps/dispatcher.c. It may once all of its mask
 * that are still here wait for the same. If none may, the program would hang, and those with the
 * lowest `place` go on without the others. */
FOR_WARP bool __devlib_warp_goes_on(uint32_t kind, uint32_t mask, uint32_t place)
{
    uint32_t left = lanes_with(true), missing = mask & left;
    do {
        uint32_t first_kind = first_of(left, kind), first_mask = first_of(left, mask);
        bool is_same = kind == first_kind && mask == first_mask;
        uint32_t group = lanes_with(is_same);
        missing &= is_same ? ~group : UINT32_MAX;
        left &= ~group;
    } while (left);
    if (lanes_with(!missing))
        return !missing;
    uint32_t lowest = first_of(lanes_with(true), place);
    for (uint32_t lower; (lower = lanes_with(place < lowest));)
        lowest = first_of(lower, place);
    return place == lowest;
}
