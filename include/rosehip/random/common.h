/* What the generators of both languages are declared with. */
#ifndef ROSEHIP_RANDOM_COMMON_H
#define ROSEHIP_RANDOM_COMMON_H

#include <rosehip/device/inline.h>

#ifndef __HIPCC_RTC__
#include <math.h>
#endif

#ifdef __cplusplus
#define __ROSEHIP_RAND __ROSEHIP_ANYWHERE inline
#else
#define __ROSEHIP_RAND static inline
#endif

#define __ROSEHIP_MRG_M1 4294967087U
#define __ROSEHIP_MRG_M2 4294944443U

#endif
