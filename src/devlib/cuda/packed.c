/* CUDA's functions on the bytes of a word, as the AMD builtins that both back ends know. */
#include "devlib/device.h"

uint32_t signed_dot(uint32_t a, uint32_t b, uint32_t sum, bool clamp) __asm__("llvm.amdgcn.sdot4");
uint32_t unsigned_dot(uint32_t a, uint32_t b, uint32_t sum,
                      bool clamp) __asm__("llvm.amdgcn.udot4");
PURE uint32_t __rosehip_video_permute(uint32_t low, uint32_t high, uint32_t selectors);

uint32_t __nv_dp4a_signed(uint32_t a, uint32_t b, uint32_t sum)
{
    return signed_dot(a, b, sum, false);
}

uint32_t __nv_dp4a_unsigned(uint32_t a, uint32_t b, uint32_t sum)
{
    return unsigned_dot(a, b, sum, false);
}

uint32_t __nvvm_prmt(uint32_t low, uint32_t high, uint32_t selectors)
{
    return __rosehip_video_permute(low, high, selectors);
}

/* The place of the set bit number |offset|, counting up or down from `base`; all ones if there is
 * none. An offset of 0 asks for `base` itself. */
uint32_t __nvvm_fns(uint32_t mask, uint32_t base, int32_t offset)
{
    base &= 31;
    if (!offset)
        return mask >> base & 1 ? base : UINT32_MAX;
    uint32_t ahead = offset > 0 ? mask >> base : __builtin_bitreverse32(mask) >> (31 - base);
    uint32_t wanted = offset > 0 ? (uint32_t)offset : -(uint32_t)offset, steps = 0;
    UNROLLED
    for (uint32_t step = 16; step; step /= 2)
        if ((uint32_t)__builtin_popcount(ahead & ((1U << (steps + step)) - 1)) < wanted)
            steps += step;
    if ((uint32_t)__builtin_popcount(ahead) < wanted)
        return UINT32_MAX;
    return offset > 0 ? base + steps : base - steps;
}
