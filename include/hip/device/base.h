/* What every device header stands on: basic types, and the kernel compiler's primitives. */
#ifndef ROSEHIP_DEVICE_BASE_H
#define ROSEHIP_DEVICE_BASE_H

#include <hip/amd_detail/host_defines.h>
#include <rosehip/device/primitives.h>
#include <rosehip/device/traits.h>

#ifdef __HIPCC_RTC__
#include <hip/library_types.h>
#include <hip/texture_types.h>
#else
#include <hip/hip_runtime_api.h>
#endif

/* ROCm's headers define these, and programs use them. */
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
typedef unsigned long long ullong;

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

#endif
