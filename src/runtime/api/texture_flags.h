/* The driver-style calls pack three settings of a texture into flags. */
#ifndef ROSEHIP_RUNTIME_API_TEXTURE_FLAGS_H
#define ROSEHIP_RUNTIME_API_TEXTURE_FLAGS_H

#include "runtime/core/runtime.h"

static inline unsigned texture_flags_pack(hipTextureReadMode read_mode, int normalized, int srgb)
{
    return (read_mode == hipReadModeElementType ? HIP_TRSF_READ_AS_INTEGER : 0) |
           (normalized ? HIP_TRSF_NORMALIZED_COORDINATES : 0) | (srgb ? HIP_TRSF_SRGB : 0);
}

static inline void texture_flags_unpack(unsigned flags, hipTextureReadMode *out_read_mode,
                                        int *out_normalized, int *out_srgb)
{
    *out_read_mode =
        flags & HIP_TRSF_READ_AS_INTEGER ? hipReadModeElementType : hipReadModeNormalizedFloat;
    *out_normalized = (flags & HIP_TRSF_NORMALIZED_COORDINATES) != 0;
    *out_srgb = (flags & HIP_TRSF_SRGB) != 0;
}

#endif
