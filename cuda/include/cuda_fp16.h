/* IEEE half precision: __half, __half2 and their functions. C gets the raw types alone. */
#ifndef ROSEHIP_CUDA_FP16_H
#define ROSEHIP_CUDA_FP16_H

/* Programs test NVIDIA's name for this file's guard. */
#define __CUDA_FP16_H__

#include "vector_functions.h"

typedef struct {
    unsigned short x;
} __half_raw;

typedef struct __align__(4) {
    unsigned short x, y;
} __half2_raw;

#ifdef __cplusplus

#include "detail/float16_class.h"

#include <rosehip/device/half_bits.h>

#define __CUDA_FP16_TYPES_EXIST__

#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)

struct __nv_bfloat16;

struct __half {
    __ROSEHIP_RAW_MEMBERS(__half)

#ifndef __CUDA_NO_HALF_CONVERSIONS__
    __ROSEHIP_NUMBER_MEMBERS(__half)

    /* A template, so that it needs cuda_bf16.h only where it is used. */
    template <class Value,
              typename __rosehip::enable_if<__is_same(Value, __nv_bfloat16), int>::type = 0>
    __ROSEHIP_HOST_DEVICE explicit __half(const Value &other) : __half(other.__value())
    {
    }
#endif

    static __ROSEHIP_HOST_DEVICE __half __nearest(float x)
    {
        return __rosehip::bit_cast<__half>(__rosehip::to_half(x));
    }
    __ROSEHIP_HOST_DEVICE float __value() const
    {
        return __rosehip::from_half<float>(__rosehip::bit_cast<_Float16>(__x));
    }

  protected:
    unsigned short __x;
};

__ROSEHIP_PAIR_CLASS(__half, __half2)

#ifndef CUDA_NO_HALF
typedef __half half, nv_half, __nv_half;
typedef __half2 half2, nv_half2, __nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;
#endif

__ROSEHIP_HOST_DEVICE float __half2float(__half x)
{
    return x.__value();
}

__ROSEHIP_HOST_DEVICE __half __float2half(float x)
{
    return __half::__nearest(x);
}

__ROSEHIP_HOST_DEVICE __half2 __half2half2(__half x)
{
    return {x, x};
}

#ifdef __CUDA__
/* Not through float, which would round twice. */
__ROSEHIP_DEVICE __half __hfma(__half x, __half y, __half z)
{
    using __rosehip::bit_cast;
    return bit_cast<__half>(__builtin_elementwise_fma(bit_cast<_Float16>(x), bit_cast<_Float16>(y),
                                                      bit_cast<_Float16>(z)));
}
#endif

#define __ROSEHIP_H __half
#define __ROSEHIP_H2 __half2
#define __ROSEHIP_NATIVE _Float16
#define __ROSEHIP_NAME(before, after) before##half##after
#define __ROSEHIP_INFINITY_BITS 0x7c00
#define __ROSEHIP_OWN_FUNCTIONS <detail/float16_functions.h>
#include <rosehip/device/float16_functions.h>

#ifndef __CUDA_NO_HALF_OPERATORS__
__ROSEHIP_OPERATORS(__half, , , CUDART_ONE_FP16)
#endif
#ifndef __CUDA_NO_HALF2_OPERATORS__
__ROSEHIP_OPERATORS(__half2, b, 2, __half2half2(CUDART_ONE_FP16))
#endif

#endif

#endif
