/* Complex numbers as pairs, for C and C++ on the host and the device. */
#ifndef ROSEHIP_HIP_COMPLEX_H
#define ROSEHIP_HIP_COMPLEX_H

#include <hip/hip_vector_types.h>
#include <rosehip/device/complex.h>

#ifndef __HIPCC_RTC__
#include <math.h>
#endif

__ROSEHIP_COMPLEX_FUNCTIONS(hip)

#endif
