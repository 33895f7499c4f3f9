/* The device language, but for math and textures. Empty unless the compiler is in HIP mode. */
#ifndef ROSEHIP_DEVICE_FUNCTIONS_H
#define ROSEHIP_DEVICE_FUNCTIONS_H

#if defined(__clang__) && defined(__HIP__)

#include <hip/hip_vector_types.h>
#include <hip/device/atomics.h>
#include <hip/device/barriers.h>
#include <rosehip/device/casts.h>
#include <hip/device/hip_internal.h>
#include <hip/device/ids.h>
#include <hip/device/integers.h>
#include <hip/device/services.h>
#include <hip/device/warp.h>
#ifndef HIP_DISABLE_WARP_SYNC_BUILTINS
#include <hip/device/warp_sync.h>
#endif

#endif

#endif
