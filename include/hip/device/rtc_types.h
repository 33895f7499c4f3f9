/* What a hiprtc program gets in place of the C library's headers. */
#ifndef ROSEHIP_DEVICE_RTC_TYPES_H
#define ROSEHIP_DEVICE_RTC_TYPES_H

#include <hip/amd_detail/host_defines.h>

typedef __SIZE_TYPE__ size_t;
#if __HIPRTC_PTRDIFF_T_IS_LONG_LONG__
typedef long long ptrdiff_t;
#else
typedef __PTRDIFF_TYPE__ ptrdiff_t;
#endif
typedef long clock_t;

#if !__HIP_NO_STD_DEFS__
typedef int int32_t;
typedef unsigned int uint32_t;
typedef long long int64_t;
typedef unsigned long long uint64_t;

namespace std
{
using ::int32_t;
using ::int64_t;
using ::ptrdiff_t;
using ::size_t;
using ::uint32_t;
using ::uint64_t;
} // namespace std
#endif

#ifndef NULL
#define NULL __null
#endif

#endif
