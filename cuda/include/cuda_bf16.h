/* __nv_bfloat16, __nv_bfloat162 and their functions. C gets the raw types alone. */
#ifndef ROSEHIP_CUDA_BF16_H
#define ROSEHIP_CUDA_BF16_H

/* Programs test NVIDIA's name for this file's guard. */
#define __CUDA_BF16_H__

#include "cuda_fp16.h"

typedef struct {
    unsigned short x;
} __nv_bfloat16_raw;

typedef struct __align__(4) {
    unsigned short x, y;
} __nv_bfloat162_raw;

#ifdef __cplusplus

#include <rosehip/device/bfloat16_bits.h>

#define __CUDA_BF16_TYPES_EXIST__

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)

struct __nv_bfloat16 {
    __ROSEHIP_RAW_MEMBERS(__nv_bfloat16)

#ifndef __CUDA_NO_BFLOAT16_CONVERSIONS__
    __ROSEHIP_NUMBER_MEMBERS(__nv_bfloat16)
    __ROSEHIP_HOST_DEVICE explicit __nv_bfloat16(__half other) : __nv_bfloat16(other.__value()) {}
#endif

    /* Kernels use the compiler's own type, for which NVIDIA's chips have instructions. */
    static __ROSEHIP_HOST_DEVICE __nv_bfloat16 __nearest(float x)
    {
#ifdef __CUDA_ARCH__
        return __rosehip::bit_cast<__nv_bfloat16>(__bf16(x));
#else
        return __nv_bfloat16_raw{__rosehip::bfloat16_nearest(x)};
#endif
    }
    __ROSEHIP_HOST_DEVICE float __value() const
    {
#ifdef __CUDA_ARCH__
        return float(__rosehip::bit_cast<__bf16>(__x));
#else
        return __rosehip::bfloat16_value(__x);
#endif
    }

  protected:
    unsigned short __x;
};

__ROSEHIP_PAIR_CLASS(__nv_bfloat16, __nv_bfloat162)

#ifndef CUDA_NO_BFLOAT16
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
#endif

__ROSEHIP_HOST_DEVICE float __bfloat162float(__nv_bfloat16 x)
{
    return x.__value();
}

__ROSEHIP_HOST_DEVICE __nv_bfloat16 __float2bfloat16(float x)
{
    return __nv_bfloat16::__nearest(x);
}

__ROSEHIP_HOST_DEVICE __nv_bfloat162 __bfloat162bfloat162(__nv_bfloat16 x)
{
    return {x, x};
}

#ifdef __CUDA__
__ROSEHIP_DEVICE __nv_bfloat16 __hfma(__nv_bfloat16 x, __nv_bfloat16 y, __nv_bfloat16 z)
{
    return __rosehip::bfloat16_fma(x, y, z);
}
#endif

#define __ROSEHIP_H __nv_bfloat16
#define __ROSEHIP_H2 __nv_bfloat162
#define __ROSEHIP_NATIVE __bf16
#define __ROSEHIP_NAME(before, after) before##bfloat16##after
#define __ROSEHIP_INFINITY_BITS 0x7f80
#define __ROSEHIP_OWN_FUNCTIONS <detail/float16_functions.h>
#include <rosehip/device/float16_functions.h>

#ifndef __CUDA_NO_BFLOAT16_OPERATORS__
__ROSEHIP_OPERATORS(__nv_bfloat16, , , CUDART_ONE_BF16)
#endif
#ifndef __CUDA_NO_BFLOAT162_OPERATORS__
__ROSEHIP_OPERATORS(__nv_bfloat162, b, 2, __bfloat162bfloat162(CUDART_ONE_BF16))
#endif

#endif

#endif
