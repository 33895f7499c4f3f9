/* Makes random kernels that are free of races and undefined behaviour, and always end. */
#ifndef ROSEHIP_TESTS_DIFFERENTIAL_GENERATE_H
#define ROSEHIP_TESTS_DIFFERENTIAL_GENERATE_H

#include "program.h"

#define FEATURES(X)                                                                                \
    X(barriers)                                                                                    \
    X(waves)           /* votes and shuffles */                                                    \
    X(divergent_waves) /* those under divergence, too */                                           \
    X(atomics)                                                                                     \
    X(calls)                                                                                       \
    X(recursion)                                                                                   \
    X(indirect_calls)                                                                              \
    X(gotos)                                                                                       \
    X(returns)                                                                                     \
    X(private_arrays)                                                                              \
    X(waits) /* fences, sleeps and traps that are never reached */                                 \
    X(pointers)                                                                                    \
    X(int128)                                                                                      \
    X(reloads)  /* of global memory that the thread may have stored to */                          \
    X(lockstep) /* lanes exchange values through memory with no barrier */                         \
    X(misaligned)                                                                                  \
    X(wrapping) /* indices whose 32-bit terms wrap */                                              \
    X(dynamic_shared)                                                                              \
    X(handovers) /* a wave waits for a flag of another wave */                                     \
    X(large_grids)                                                                                 \
    X(levels) /* of optimisation: these change the flags, and not the kernels */

struct features {
#define FIELD(name) bool name;
    FEATURES(FIELD)
#undef FIELD
};

/* Each kernel takes a random part of the features that are not `excluded`. */
void generate(struct program *program, uint64_t seed, struct features excluded);

/* The same, but with only what has one right result in CUDA. */
void generate_cuda(struct program *program, uint64_t seed, struct features excluded);

#endif
