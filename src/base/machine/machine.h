/* All that depends on the host's CPU family. A family has a source file, which defines the
 * functions declared here and in context.h, and a header, which defines:
 *
 *   struct context          what context_switch saves
 *   float_state             what a thread has chosen for its floating-point arithmetic
 *   FOR_EACH_VECTOR_WIDTH   an attribute: the function is built for each width of vector that CPUs
 *                           of the family may have, and the loader chooses
 *
 * and the three inline functions below. A family without files of its own gets the generic ones. */
#ifndef ROSEHIP_BASE_MACHINE_MACHINE_H
#define ROSEHIP_BASE_MACHINE_MACHINE_H

#include <stddef.h>
#include <stdint.h>

#if defined(__x86_64__) && !defined(ROSEHIP_GENERIC_MACHINE)
#define MACHINE_X86_64
#include "base/machine/x86_64.h"
#else
#define MACHINE_GENERIC
#include "base/machine/generic.h"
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
