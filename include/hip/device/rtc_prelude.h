/* What a hiprtc program may use without including anything, as on ROCm. */
#ifndef ROSEHIP_DEVICE_RTC_PRELUDE_H
#define ROSEHIP_DEVICE_RTC_PRELUDE_H

#include <hip/hip_runtime.h>
#include <hip/hip_bfloat16.h>
#include <hip/hip_complex.h>
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_fp16.h>
#include <hip/hip_math_constants.h>

#endif
