/* What the declarations of the host APIs are made with. */
#ifndef ROSEHIP_CUDA_DETAIL_API_H
#define ROSEHIP_CUDA_DETAIL_API_H

#include <limits.h>
#include <stddef.h>

/* Rosehip's own sources include HIP's API first, and then take dim3 from there. */
#ifndef ROSEHIP_API_HANDLES_H
#include "../host_defines.h"
#include "../vector_types.h"
#endif

/* Declarations have C linkage and stay visible under -fvisibility=hidden. __dv gives a parameter a
 * default in C++. */
// clang-format off
#ifdef __cplusplus
#define __CUDA_BEGIN_API _Pragma("GCC visibility push(default)") extern "C" {
#define __CUDA_END_API } _Pragma("GCC visibility pop")
#define __dv(value) = value
#else
#define __CUDA_BEGIN_API _Pragma("GCC visibility push(default)")
#define __CUDA_END_API _Pragma("GCC visibility pop")
#define __dv(value)
#endif
// clang-format on

#if defined(__cplusplus) || __STDC_VERSION__ > 201710L
#define __CUDA_ANY_ARGUMENTS ...
#else
#define __CUDA_ANY_ARGUMENTS
#endif

/* Declares a function whose call is an error at build time, unless it is in code that is never
 * used. */
#define __CUDA_REFUSED(status_type, name, what)                                                    \
    status_type name(__CUDA_ANY_ARGUMENTS)                                                         \
        __attribute__((__error__("Rosehip does not implement " what)));

#ifndef CUDARTAPI
#define CUDARTAPI
#endif
#define CUDART_CB

#define CU_UUID_HAS_BEEN_DEFINED
typedef struct CUuuid_st {
    char bytes[16];
} CUuuid;

#endif
