/* cuRAND's device API. It needs no library, and works in host code too. The states have NVIDIA's
 * layouts, since programs store them and set their members. */
#ifndef CURAND_KERNEL_H_
#define CURAND_KERNEL_H_

#include "curand.h"
#include "detail/random.h"

/* Programs count on these. */
#include <stdlib.h>
#include <string.h>

/* Normal numbers come in pairs, so a state keeps the second, and which function made it. */
#define EXTRA_FLAG_NORMAL 1
#define EXTRA_FLAG_LOG_NORMAL 2
#define __CURAND_SPARES                                                                            \
    int boxmuller_flag, boxmuller_flag_double;                                                     \
    float boxmuller_extra;                                                                         \
    double boxmuller_extra_double

typedef struct curandStateXORWOW {
    unsigned int d, v[5];
    __CURAND_SPARES;
} curandStateXORWOW_t, curandState_t, curandState;

typedef struct curandStateMRG32k3a {
    unsigned int s1[3], s2[3];
    __CURAND_SPARES;
} curandStateMRG32k3a_t;

typedef struct curandStatePhilox4_32_10 {
    uint4 ctr, output; /* a counter, and its hash */
    uint2 key;
    unsigned int STATE; /* how many words of that are used */
    __CURAND_SPARES;
} curandStatePhilox4_32_10_t;

/* `x` is point `i` of the sequence, scrambled by `c`. */
#define __CURAND_SOBOL_STATE(name, Word)                                                           \
    typedef struct name {                                                                          \
        Word i, x, c, direction_vectors[8 * sizeof(Word)];                                         \
    } name##_t
__CURAND_SOBOL_STATE(curandStateSobol32, unsigned int);
__CURAND_SOBOL_STATE(curandStateScrambledSobol32, unsigned int);
__CURAND_SOBOL_STATE(curandStateSobol64, unsigned long long);
__CURAND_SOBOL_STATE(curandStateScrambledSobol64, unsigned long long);

#ifdef __cplusplus
#include "detail/random_distributions.h"
#include "detail/random_generators.h"
#include "detail/random_sobol.h"
#endif

#endif
