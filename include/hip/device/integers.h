/* The integer intrinsics that CUDA lacks, or gives other types. */
#ifndef ROSEHIP_DEVICE_INTEGERS_H
#define ROSEHIP_DEVICE_INTEGERS_H

#include <hip/hip_vector_types.h>
#include <hip/device/base.h>
#include <rosehip/device/integers.h>

/* clang-format off */
__ROSEHIP_DEVICE unsigned __popc(unsigned x) { return unsigned(__builtin_popcount(x)); }
__ROSEHIP_DEVICE unsigned __popcll(unsigned long long x) { return unsigned(__builtin_popcountll(x)); }
__ROSEHIP_DEVICE int __ffs(unsigned x) { return __builtin_ffs(int(x)); }
__ROSEHIP_DEVICE int __ffsll(unsigned long long x) { return __builtin_ffsll((long long)x); }
__ROSEHIP_OPTIONAL __ROSEHIP_DEVICE int __ffsll(unsigned long x) { return __builtin_ffsll((long long)x); }
__ROSEHIP_DEVICE unsigned __lastbit_u32_u64(unsigned long long x) { return unsigned(__ffsll(x) - 1); }
/* clang-format on */

/* Each of the four low nibbles of `selector` picks a byte of y:x. */
__ROSEHIP_DEVICE unsigned __byte_perm(unsigned x, unsigned y, unsigned selector)
{
    const unsigned pairs = (selector & 0x77) | (selector & 0x7700) << 8;
    return __builtin_amdgcn_perm(y, x, (pairs | pairs << 4) & 0x07070707);
}

/* Wrapping arithmetic on four bytes. */
#define __ROSEHIP_BYTEWISE(name, op)                                                               \
    __ROSEHIP_DEVICE char4 name(char4 a, char4 b)                                                  \
    {                                                                                              \
        return {a.x op b.x, a.y op b.y, a.z op b.z, a.w op b.w};                                   \
    }
__ROSEHIP_BYTEWISE(__hip_hc_add8pk, +)
__ROSEHIP_BYTEWISE(__hip_hc_sub8pk, -)
__ROSEHIP_BYTEWISE(__hip_hc_mul8pk, *)
#undef __ROSEHIP_BYTEWISE

/* Offsets and widths wrap, and so does a field that runs past the top bit. */
#define __ROSEHIP_BIT_FIELDS(T, bits)                                                              \
    __ROSEHIP_DEVICE T __bitextract_u##bits(T from, unsigned offset, unsigned width)               \
    {                                                                                              \
        const unsigned size = width % (bits);                                                      \
        return size == 0 ? 0 : from << -(offset + size) % (bits) >> ((bits) - size);               \
    }                                                                                              \
    __ROSEHIP_DEVICE T __bitinsert_u##bits(T into, T field, unsigned offset, unsigned width)       \
    {                                                                                              \
        const T mask = (((T)1 << width % (bits)) - 1) << offset % (bits);                          \
        return (into & ~mask) | (field << offset % (bits) & mask);                                 \
    }
__ROSEHIP_BIT_FIELDS(unsigned, 32)
__ROSEHIP_BIT_FIELDS(__UINT64_TYPE__, 64)
#undef __ROSEHIP_BIT_FIELDS

__ROSEHIP_DEVICE int __fns64(unsigned long long mask, unsigned base, int offset)
{
    return __rosehip::find_set_bit(mask, base, offset);
}

__ROSEHIP_DEVICE int __fns32(unsigned mask, unsigned base, int offset)
{
    return __fns64(mask, base, offset);
}

__ROSEHIP_DEVICE int __fns(unsigned mask, unsigned base, int offset)
{
    return __fns64(mask, base, offset);
}

#endif
