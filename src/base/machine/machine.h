/* All that depends on the host's CPU family. A family has source files, which define the
 * functions declared here, in context.h and in traps.h, and a header, which defines:
 *
 *   struct context          what context_switch saves
 *   float_state             what a thread has chosen for its floating-point arithmetic
 *   FOR_EACH_VECTOR_WIDTH   an attribute: the function is built for each width of vector that CPUs
 *                           of the family may have, and the loader chooses
 *   MACHINE_ALWAYS_FUSES    whether host code can fuse a product and a sum on every CPU of the
 * family MACHINE_SOURCE_FLAGS    for every pass over HIP or CUDA source, so that the passes agree
 *
 * and the three inline functions below. */
#ifndef ROSEHIP_BASE_MACHINE_MACHINE_H
#define ROSEHIP_BASE_MACHINE_MACHINE_H

#include <stddef.h>
#include <stdint.h>

#if defined(__x86_64__)
#define MACHINE_X86_64
#include "base/machine/x86_64.h"
#elif defined(__AARCH64EL__)
#define MACHINE_AARCH64
#include "base/machine/aarch64.h"
#else
#error "Rosehip runs on x86-64 and on little-endian AArch64"
#endif

/* One turn of a loop that waits for another thread. */
static inline void machine_relax(void);

/* Between these two, arithmetic rounds to nearest, keeps subnormals and never traps, whatever the
 * thread has chosen. Nor does it leave exception flags behind. */
static inline float_state float_state_enter(void);
static inline void float_state_leave(float_state saved);
/* Between them, makes it take subnormals for zero. Only where the compiler's target has the mode.
 */
static inline void float_state_flush(void);

/* As rosehip-kc's --family and Clang's --target take them. */
const char *machine_family(void);
const char *machine_triple(void);

/* The CPU's name for itself, perhaps empty or with blanks around it. */
struct machine_name {
    char text[64];
};
struct machine_name machine_name(void);

/* Differs between any two CPUs whose best code may differ, and is the same on every core. */
struct machine_identity {
    unsigned long capabilities[2]; /* as Linux gives them */
    uint32_t model[8];             /* what the family can add */
};
struct machine_identity machine_identity(void);

/* In words, such as "256 bits (AVX2)". */
const char *machine_vector_width(void);

#endif
