/* HIP's qualifiers. Outside a HIP compilation they mean nothing, so that any C or C++ compiler can
 * read code that uses them. */
#ifndef ROSEHIP_AMD_DETAIL_HOST_DEFINES_H
#define ROSEHIP_AMD_DETAIL_HOST_DEFINES_H

#include <rosehip/device/inline.h>

/* rocThrust undefines __host__ and __device__ unless it sees ROCm's name for this file's guard. */
#define HIP_INCLUDE_HIP_AMD_DETAIL_HOST_DEFINES_H

#if defined(__clang__) && defined(__HIP__)

#if !defined(__host__) || !defined(__CLANG_HIP_RUNTIME_WRAPPER_INCLUDED__)
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((managed))
#endif

#define __HIP_CLANG_ONLY__ 1
#define __forceinline__ inline __attribute__((always_inline))

/* The second argument of __launch_bounds__ is a register budget, which only an AMD chip has. */
#define __ROSEHIP_MAX_THREADS(threads, ...) amdgpu_flat_work_group_size(1, threads)
#define __ROSEHIP_MIN_WAVES(threads, waves, ...) amdgpu_waves_per_eu(waves)
#define __launch_bounds__(...)                                                                     \
    __attribute__((__ROSEHIP_MAX_THREADS(__VA_ARGS__, ), __ROSEHIP_MIN_WAVES(__VA_ARGS__, 1, )))

#else

#define __HIP_CLANG_ONLY__ 0
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __forceinline__ inline

/* libstdc++ spells an attribute this way; an empty attribute is harmless. */
#define __noinline__

#endif

#ifndef __align__
#define __align__(bytes) __attribute__((aligned(bytes)))
#endif

#endif
