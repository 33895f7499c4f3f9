/* Complex numbers as pairs, for C and C++ on the host and the device. */
#ifndef ROSEHIP_CUDA_COMPLEX_H
#define ROSEHIP_CUDA_COMPLEX_H

/* Programs test NVIDIA's name for this file's guard. */
#define CU_COMPLEX_H_

#include "vector_functions.h"

#include <math.h>
#include <rosehip/device/complex.h>

__ROSEHIP_COMPLEX_FUNCTIONS(cu)

#endif
