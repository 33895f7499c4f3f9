/* The direction vectors of Sobol's sequence. */
#ifndef ROSEHIP_LIBRARIES_CURAND_SOBOL_H
#define ROSEHIP_LIBRARIES_CURAND_SOBOL_H

#include "libraries/common/cuda.h"

#include <curand.h>

enum { SOBOL_DIMENSIONS = 20000 };

/* Those of the first `count` dimensions, to be freed. NULL when out of memory. */
curandDirectionVectors64_t *sobol_directions(size_t count);

#endif
