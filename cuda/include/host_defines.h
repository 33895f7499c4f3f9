/* CUDA's qualifiers. Outside a CUDA compilation they mean nothing, so that any C or C++ compiler
 * can read code that uses them. */
#ifndef ROSEHIP_CUDA_HOST_DEFINES_H
#define ROSEHIP_CUDA_HOST_DEFINES_H

/* Programs test NVIDIA's name for this file's guard. */
#define __HOST_DEFINES_H__

#include <rosehip/device/inline.h>

#if defined(__clang__) && defined(__CUDA__)

#define __location__(place) __attribute__((place))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __cluster_dims__(...)                                                                      \
    __attribute__((unavailable("Rosehip does not implement thread block clusters")))

#undef __host__
#undef __device__
#undef __global__
#undef __shared__
#undef __constant__
#undef __grid_constant__

/* Clang ignores its own attribute here. nvcc knows such variables by this section. */
#undef __managed__
#define __managed__ __attribute__((device, section(".rosehip.managed")))

#else

#define __location__(place)
#ifndef __managed__
#define __managed__
#endif
#ifndef __cluster_dims__
#define __cluster_dims__(...)
#endif

#endif

#ifndef __host__
#define __host__ __location__(host)
#endif
#ifndef __device__
#define __device__ __location__(device)
#endif
#ifndef __global__
#define __global__ __location__(global)
#endif
#ifndef __shared__
#define __shared__ __location__(shared)
#endif
#ifndef __constant__
#define __constant__ __location__(constant)
#endif
#ifndef __grid_constant__
#define __grid_constant__ __location__(grid_constant)
#endif

/* __noinline__ is no macro, since libstdc++ spells an attribute that way. Clang has the keyword. */
#undef __forceinline__
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __no_return__ __attribute__((noreturn))
#ifndef __align__
#define __align__(bytes) __attribute__((aligned(bytes)))
#endif
#define __builtin_align__(bytes) __align__(bytes)

/* Hints, and marks that only NVIDIA's compiler reads. */
#define __inline_hint__
#define __maxnreg__(registers)
#define __nv_pure__
#define __device_builtin__
#define __cudart_builtin__

#define CUDARTAPI
#define CUDARTAPI_CDECL

/* These must come before any header of the C++ library, and this is the first of CUDA's. */
#if defined(__clang__) && defined(__CUDA__)
#include "detail/heap.h"
#include "detail/standard_math.h"
#endif

#endif
