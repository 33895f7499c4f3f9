/* The AMD chips that Rosehip can behave as. */
#ifndef ROSEHIP_BASE_ARCH_H
#define ROSEHIP_BASE_ARCH_H

#include <stdint.h>

#define ARCH_DEFAULT "gfx1030"

/* hipcc defines this string in a program that it links with --offload-arch, as the first arch
 * given. The runtime reads it through a weak reference. */
#define ARCH_PROGRAM_SYMBOL "__rosehip_program_arch"

struct arch {
    const char *name;
    uint32_t major, minor; /* as in hipDeviceProp_t: gfx90a is 9.0 and gfx1030 is 10.3 */
    uint32_t wave_size;
};

/* Ends with a NULL name. */
extern const struct arch arch_table[];

/* No fewer than the largest chip of the arch keeps resident at once. */
uint32_t arch_resident_waves(const struct arch *arch);

/* Ignores target features, as in "gfx90a:xnack-". Returns NULL for an unknown name. */
const struct arch *arch_find(const char *name);

#endif
