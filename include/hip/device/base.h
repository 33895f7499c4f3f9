/* What every device header stands on: basic types, and the kernel compiler's primitives. */
#ifndef ROSEHIP_DEVICE_BASE_H
#define ROSEHIP_DEVICE_BASE_H

#include <hip/device/traits.h>

#ifdef __HIPCC_RTC__
#include <hip/device/rtc_types.h>
#else
#include <hip/hip_runtime_api.h>
#endif

/* hipcc defines these. The device pass of a bare Clang can tell them from the arch. */
#ifndef __AMDGCN_WAVEFRONT_SIZE
#if defined(__GFX8__) || defined(__GFX9__)
#define __AMDGCN_WAVEFRONT_SIZE 64
#else
#define __AMDGCN_WAVEFRONT_SIZE 32
#endif
#endif
#ifndef __AMDGCN_WAVEFRONT_SIZE__
#define __AMDGCN_WAVEFRONT_SIZE__ __AMDGCN_WAVEFRONT_SIZE
#endif

/* src/devlib/primitives.h is the contract for these. */
extern "C" {
__device__ __attribute__((const, noconvergent)) unsigned __rosehip_block_dim(unsigned axis);
__device__ __attribute__((const, noconvergent)) unsigned __rosehip_grid_dim(unsigned axis);
__device__ __attribute__((const, noconvergent)) unsigned __rosehip_lane_id();
__device__ __attribute__((const, noconvergent)) unsigned __rosehip_dynamic_shared_size();
__device__ __UINT64_TYPE__ __rosehip_service(unsigned id, __UINT64_TYPE__ a, __UINT64_TYPE__ b,
                                             __UINT64_TYPE__ c);
}

#if __HIP_DEVICE_COMPILE__
#define __HIP_ARCH_HAS_GLOBAL_INT32_ATOMICS__ (1)
#define __HIP_ARCH_HAS_GLOBAL_FLOAT_ATOMIC_EXCH__ (1)
#define __HIP_ARCH_HAS_SHARED_INT32_ATOMICS__ (1)
#define __HIP_ARCH_HAS_SHARED_FLOAT_ATOMIC_EXCH__ (1)
#define __HIP_ARCH_HAS_FLOAT_ATOMIC_ADD__ (1)
#define __HIP_ARCH_HAS_GLOBAL_INT64_ATOMICS__ (1)
#define __HIP_ARCH_HAS_SHARED_INT64_ATOMICS__ (1)
#define __HIP_ARCH_HAS_DOUBLES__ (1)
#define __HIP_ARCH_HAS_WARP_VOTE__ (1)
#define __HIP_ARCH_HAS_WARP_BALLOT__ (1)
#define __HIP_ARCH_HAS_WARP_SHUFFLE__ (1)
#define __HIP_ARCH_HAS_WARP_FUNNEL_SHIFT__ (0)
#define __HIP_ARCH_HAS_THREAD_FENCE_SYSTEM__ (1)
#define __HIP_ARCH_HAS_SYNC_THREAD_EXT__ (0)
#define __HIP_ARCH_HAS_SURFACE_FUNCS__ (0)
#define __HIP_ARCH_HAS_3DGRID__ (1)
#define __HIP_ARCH_HAS_DYNAMIC_PARALLEL__ (0)
#endif

#endif
