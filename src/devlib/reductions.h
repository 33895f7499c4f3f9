/* The arithmetic of a warp's reductions, for both back ends. */
#ifndef ROSEHIP_DEVLIB_REDUCTIONS_H
#define ROSEHIP_DEVLIB_REDUCTIONS_H

#include "abi/primitives.h"

static inline __attribute__((always_inline)) uint32_t reduce_two(enum warp_reduction kind,
                                                                 uint32_t a, uint32_t b)
{
    switch (kind) {
    case REDUCE_ADD: return a + b;
    case REDUCE_MIN: return (int32_t)a < (int32_t)b ? a : b;
    case REDUCE_MAX: return (int32_t)a > (int32_t)b ? a : b;
    case REDUCE_UNSIGNED_MIN: return a < b ? a : b;
    case REDUCE_UNSIGNED_MAX: return a > b ? a : b;
    case REDUCE_AND: return a & b;
    case REDUCE_OR: return a | b;
    default: return a ^ b;
    }
}

#endif
