/* Macros that every other header builds on. */
#ifndef ROSEHIP_HIP_COMMON_H
#define ROSEHIP_HIP_COMMON_H

#ifndef __HIPCC_RTC__
#include <limits.h>
#include <stddef.h>
#include <stdint.h>
#endif

/* Programs see AMD's platform whichever device runs them. */
#ifndef __HIP_PLATFORM_AMD__
#define __HIP_PLATFORM_AMD__
#endif

#include <hip/amd_detail/host_defines.h>

#define HIP_PUBLIC_API __attribute__((visibility("default")))
#define HIP_INTERNAL_EXPORTED_API HIP_PUBLIC_API
#define HIP_DEPRECATED(message) __attribute__((deprecated(message)))

/* API declarations have C linkage and stay visible under -fvisibility=hidden. __dparm gives a
 * parameter a default in C++. */
// clang-format off
#ifdef __cplusplus
#define __HIP_BEGIN_API _Pragma("GCC visibility push(default)") extern "C" {
#define __HIP_END_API } _Pragma("GCC visibility pop")
#define __dparm(value) = value
#else
#define __HIP_BEGIN_API _Pragma("GCC visibility push(default)")
#define __HIP_END_API _Pragma("GCC visibility pop")
#define __dparm(value)
#endif
// clang-format on

#endif
