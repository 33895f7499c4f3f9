/* The chips that Rosehip can behave as: AMD's for HIP, with the generic targets that stand for
 * several, and NVIDIA's for CUDA source. */
#ifndef ROSEHIP_BASE_ARCH_H
#define ROSEHIP_BASE_ARCH_H

#include <stdbool.h>
#include <stdint.h>

#define ARCH_DEFAULT "gfx1030"
#define ARCH_CUDA_DEFAULT "sm_80"

/* hipcc defines this string in a program that it links with --offload-arch, as the first arch
 * given. The runtime reads it through a weak reference. */
#define ARCH_PROGRAM_SYMBOL "__rosehip_program_arch"

struct arch {
    const char *name;
    uint32_t shared_bytes;   /* the most that a block may have */
    uint32_t lane_registers; /* a lane's part of a SIMD's register file, which its waves divide */
    uint32_t major, minor;   /* as in hipDeviceProp_t: gfx90a is 9.0 and gfx1030 is 10.3 */
    uint32_t wave_size;
    const char *generic; /* the generic target of its family, or NULL */
    bool lacks_images;   /* it has no texture units, so Clang defines __HIP_NO_IMAGE_SUPPORT */
    bool has_xnack;      /* a process may ask it to retry after a page fault */
    bool is_cuda;        /* one of NVIDIA's: major and minor are its compute capability */
};

/* Each ends with a NULL name. */
extern const struct arch arch_table[], arch_cuda_table[];

/* No fewer than the largest chip of the arch keeps resident at once. */
uint32_t arch_resident_waves(const struct arch *arch);

/* Ignores target features, as in "gfx90a:xnack-". Returns NULL for an unknown name. */
const struct arch *arch_find(const char *name);

/* The same, but for a generic target it gives the family's first chip: no device is generic. */
const struct arch *arch_find_chip(const char *name);

/* How well code built for `target` suits the chip. Later is better. */
enum arch_fit { ARCH_FIT_NONE, ARCH_FIT_GENERIC, ARCH_FIT_EXACT };
enum arch_fit arch_fit(const char *target, const struct arch *chip);

/* Code runs on any of its language's chips with its wave size, so a block may be given this much
 * shared memory. */
uint32_t arch_most_shared(uint32_t wave_size, bool is_cuda);

/* 86 for sm_86. */
static inline uint32_t arch_version(const struct arch *arch)
{
    return 10 * arch->major + arch->minor;
}

#endif
