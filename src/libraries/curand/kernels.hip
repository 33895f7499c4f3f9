/* cuRAND's kernels. The build compiles them into a code object, which threads.c holds. */
#define __ROSEHIP_RAND_PORTABLE
#include "libraries/curand/step.h"

#define FILL_KERNEL(kind, kind_name, algorithm, name)                                              \
    STEP_KERNEL(curand_##name##_##kind_name, turn_thread, algorithm, kind)
#define KERNELS(algorithm, name)                                                                   \
    STEP_KERNEL(curand_##name##_seed, start_thread, algorithm)                                     \
    CURAND_KINDS(FILL_KERNEL, algorithm, name)

KERNELS(XORWOW, xorwow)
KERNELS(MRG32K3A, mrg32k3a)
KERNELS(PHILOX, philox)

#define SOBOL_KERNEL(kind, kind_name, ...) STEP_KERNEL(curand_sobol_##kind_name, sobol_thread, kind)
CURAND_KINDS(SOBOL_KERNEL, )
