/* All that a HIP program needs: the host API, the vector types and, when the compiler is in HIP
 * mode, the device language. */
#ifndef ROSEHIP_HIP_RUNTIME_H
#define ROSEHIP_HIP_RUNTIME_H

#include <hip/hip_version.h>
#include <hip/hip_common.h>

#ifndef __HIPCC_RTC__
/* ROCm's header brings these in, and many programs count on it. */
#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef __cplusplus
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <thread>
#endif

#include <hip/hip_runtime_api.h>
#endif

#include <hip/hip_vector_types.h>
#include <hip/device/features.h>

#if defined(__clang__) && defined(__HIP__)
#include <hip/device_functions.h>
#include <hip/device/surfaces.h>
#include <hip/device/textures.h>
#include <hip/math_functions.h>
#ifndef __HIPCC_RTC__
#include <hip/device/launch.h>
#endif
#endif

#endif
