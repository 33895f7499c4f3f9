/* The four 8-bit floating formats. */
#ifndef ROSEHIP_DEVICE_FP8_FORMATS_H
#define ROSEHIP_DEVICE_FP8_FORMATS_H

#include <hip/amd_detail/host_defines.h>
#include <rosehip/device/small_floats.h>

/* FNUZ formats have no infinity and no negative zero, whose bits are their one NaN. */
enum __hip_fp8_interpretation_t {
    __HIP_E4M3 = 0,
    __HIP_E5M2 = 1,
    __HIP_E4M3_FNUZ = 2,
    __HIP_E5M2_FNUZ = 3,
};

/* What becomes of a value that is too large: infinity (NaN if there is none), or the largest. */
enum __hip_saturation_t {
    __HIP_NOSAT = 0,
    __HIP_SATFINITE = 1,
};

namespace __rosehip
{

__ROSEHIP_HOST_DEVICE constexpr small_format fp8_format(__hip_fp8_interpretation_t kind)
{
    return kind == __HIP_E4M3        ? small_format(4, 3, 1, false)
           : kind == __HIP_E5M2      ? small_format(5, 2, 4, false)
           : kind == __HIP_E4M3_FNUZ ? small_format(4, 3, 0, true)
                                     : small_format(5, 2, 0, true);
}

} // namespace __rosehip

#endif
