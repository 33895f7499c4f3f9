/* The library's kernels. The build compiles them into a code object, which threads.c holds. */
#define __ROSEHIP_RAND_PORTABLE
#include "libraries/rand/step.h"

#define FILL_KERNEL(kind, kind_name, algorithm, name)                                              \
    STEP_KERNEL(rocrand_##name##_##kind_name, fill_thread, algorithm, kind)

STEP_KERNEL(rocrand_xorwow_seed, seed_thread, XORWOW)
STEP_KERNEL(rocrand_mrg32k3a_seed, seed_thread, MRG32K3A)
KINDS(FILL_KERNEL, XORWOW, xorwow)
KINDS(FILL_KERNEL, MRG32K3A, mrg32k3a)
KINDS(FILL_KERNEL, PHILOX, philox)
