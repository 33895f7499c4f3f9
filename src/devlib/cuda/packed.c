/* CUDA's functions on the bytes of a word, as the AMD builtins that both back ends know. */
#include "devlib/device.h"

uint32_t signed_dot(uint32_t a, uint32_t b, uint32_t sum, bool clamp) __asm__("llvm.amdgcn.sdot4");
uint32_t unsigned_dot(uint32_t a, uint32_t b, uint32_t sum,
                      bool clamp) __asm__("llvm.amdgcn.udot4");
uint32_t permute(uint32_t high, uint32_t low, uint32_t selectors) __asm__("llvm.amdgcn.perm");

uint32_t __nv_dp4a_signed(uint32_t a, uint32_t b, uint32_t sum)
{
    return signed_dot(a, b, sum, false);
}

uint32_t __nv_dp4a_unsigned(uint32_t a, uint32_t b, uint32_t sum)
{
    return unsigned_dot(a, b, sum, false);
}

/* CUDA's selectors are nibbles, and AMD's are bytes. */
uint32_t __nv_byte_perm(uint32_t low, uint32_t high, uint32_t selectors)
{
    uint32_t pairs = (selectors & 0x77) | (selectors & 0x7700) << 8;
    return permute(high, low, (pairs | pairs << 4) & 0x07070707);
}
