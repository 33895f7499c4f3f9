/* IEEE half precision: __half, __half2 and their functions. C gets the raw types alone. */
#ifndef ROSEHIP_HIP_FP16_H
#define ROSEHIP_HIP_FP16_H

#include <hip/hip_vector_types.h>
#include <rosehip/device/half_type.h>

#ifdef __clang__
typedef _Float16 _Float16_2 __attribute__((ext_vector_type(2)));
#else
__extension__ typedef _Float16 _Float16_2 __attribute__((vector_size(4)));
#endif

typedef struct __half_raw {
    __extension__ union {
        _Float16 data;
        unsigned short x;
    };
} __half_raw;

typedef struct __half2_raw {
    __extension__ union {
        __extension__ struct {
            __half_raw x, y;
        };
        _Float16_2 data;
    };
} __half2_raw;

#ifdef __cplusplus

#include <hip/device_functions.h>
#include <hip/device/float16_operators.h>
#include <rosehip/device/half_bits.h>
#include <rosehip/device/rounding.h>

namespace __rosehip
{
__ROSEHIP_ARITHMETIC(_Float16)
}

struct __half {
    __half() = default;
    __ROSEHIP_HOST_DEVICE constexpr __half(const __half_raw &raw) : data(raw.data) {}
    __ROSEHIP_HOST_DEVICE operator __half_raw() const { return {{data}}; }
    __ROSEHIP_HOST_DEVICE operator __half_raw() const volatile { return {{data}}; }

    /* Templates, so that `= {}` takes the copy assignment. */
    __ROSEHIP_OPTIONAL __ROSEHIP_HOST_DEVICE __half &operator=(const volatile __half_raw &raw)
    {
        data = raw.data;
        return *this;
    }
    __ROSEHIP_OPTIONAL __ROSEHIP_HOST_DEVICE __half &operator=(const volatile __half_raw &&raw)
    {
        return *this = raw;
    }
    __ROSEHIP_OPTIONAL __ROSEHIP_HOST_DEVICE volatile __half &operator=(__half_raw raw) volatile
    {
        data = raw.data;
        return *this;
    }

#ifndef __HIP_NO_HALF_CONVERSIONS__
    template <class T, __rosehip::if_arithmetic<T> = 0>
    __ROSEHIP_HOST_DEVICE constexpr __half(T value) : data(__rosehip::to_half(value))
    {
    }
    template <class T, __rosehip::if_arithmetic<T> = 0>
    __ROSEHIP_HOST_DEVICE constexpr operator T() const
    {
        return __rosehip::from_half<T>(data);
    }
    __ROSEHIP_FROM_NUMBER_CLASSES(__half)
#endif

#ifndef __HIP_NO_HALF_OPERATORS__
    __ROSEHIP_ARITHMETIC_OPERATORS(__half, __ROSEHIP_APPLY_TO_DATA, __half_raw{{-a.data}},
                                   __half_raw{{1}})
    __ROSEHIP_COMPARISON_OPERATORS(__half, __ROSEHIP_TEST_DATA)
#endif

  protected:
    __extension__ union {
        _Float16 data;
        unsigned short __x;
    };
};

struct __align__(4) __half2 {
#ifdef __clang__
    __extension__ union {
        __extension__ struct {
            __half x, y;
        };
        _Float16_2 data;
    };
#else
    __half x, y; /* GCC allows no constructors in an anonymous struct */
#endif

    __half2() = default;
    __ROSEHIP_HOST_DEVICE constexpr __half2(const __half &low, const __half &high) : x(low), y(high)
    {
    }
    __ROSEHIP_HOST_DEVICE __half2(const __half2_raw &raw) : x(raw.x), y(raw.y) {}
    __ROSEHIP_HOST_DEVICE __half2(_Float16_2 pair)
        : x(__half_raw{{pair[0]}}), y(__half_raw{{pair[1]}})
    {
    }
    __ROSEHIP_HOST_DEVICE operator __half2_raw() const
    {
        return __rosehip::bit_cast<__half2_raw>(*this);
    }
    __ROSEHIP_HOST_DEVICE operator _Float16_2() const
    {
        return __rosehip::bit_cast<_Float16_2>(*this);
    }

#ifndef __HIP_NO_HALF_OPERATORS__
    __ROSEHIP_ARITHMETIC_OPERATORS(__half2, __ROSEHIP_APPLY_TO_HALVES, __half2(-a.x, -a.y),
                                   (_Float16_2{1, 1}))
    __ROSEHIP_COMPARISON_OPERATORS(__half2, __ROSEHIP_TEST_BOTH_HALVES)
#endif
};

#ifndef HIP_NO_HALF
typedef __half half;
typedef __half2 half2;
#endif

__ROSEHIP_HOST_DEVICE float __half2float(__half x)
{
    return __rosehip::from_half<float>(__rosehip::bit_cast<_Float16>(x));
}

__ROSEHIP_HOST_DEVICE __half __float2half(float x)
{
    return __half_raw{{__rosehip::to_half(x)}};
}

__ROSEHIP_HOST_DEVICE __half2 __half2half2(__half x)
{
    return {x, x};
}

#ifdef __HIP__

/* Not through float, which would round twice. */
__ROSEHIP_DEVICE __half __hfma(__half x, __half y, __half z)
{
    return __half_raw{{__builtin_elementwise_fma(__rosehip::bit_cast<_Float16>(x),
                                                 __rosehip::bit_cast<_Float16>(y),
                                                 __rosehip::bit_cast<_Float16>(z))}};
}

__ROSEHIP_OPTIONAL __ROSEHIP_DEVICE __half unsafeAtomicAdd(__half *address, __half value)
{
    return __half_raw{{__hip_atomic_fetch_add(reinterpret_cast<_Float16 *>(address),
                                              __rosehip::bit_cast<_Float16>(value),
                                              __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT)}};
}

/* The last argument asks for saturation, which has no effect on this instruction of the chip. */
__ROSEHIP_DEVICE float amd_mixed_dot(__half2 a, __half2 b, float addend, bool)
{
    const float low = __builtin_fmaf(__half2float(a.x), __half2float(b.x), addend);
    return __builtin_fmaf(__half2float(a.y), __half2float(b.y), low);
}

__ROSEHIP_SHUFFLES(__half)
__ROSEHIP_SHUFFLES(__half2)

#endif

#define __ROSEHIP_H __half
#define __ROSEHIP_H2 __half2
#define __ROSEHIP_NAME(before, after) before##half##after
#define __ROSEHIP_INFINITY_BITS 0x7c00
#define __ROSEHIP_OWN_FUNCTIONS <hip/device/float16_functions.h>
#include <rosehip/device/float16_functions.h>

/* An integer that a float cannot hold is far beyond the halves, so a float may stand for it. */
#define __ROSEHIP_INTEGER_CASTS(mode, whole, name, T)                                              \
    __ROSEHIP_HOST_DEVICE T __half2##name##_##mode(__half x)                                       \
    {                                                                                              \
        return __rosehip::to_integer<T>(__builtin_##whole##f(__half2float(x)));                    \
    }                                                                                              \
    __ROSEHIP_HOST_DEVICE __half __##name##2half_##mode(T x)                                       \
    {                                                                                              \
        return __float2half_##mode(float(x));                                                      \
    }
__ROSEHIP_EACH_ROUNDING(__ROSEHIP_INTEGER_CASTS, short, short)
__ROSEHIP_EACH_ROUNDING(__ROSEHIP_INTEGER_CASTS, ushort, unsigned short)
__ROSEHIP_EACH_ROUNDING(__ROSEHIP_INTEGER_CASTS, int, int)
__ROSEHIP_EACH_ROUNDING(__ROSEHIP_INTEGER_CASTS, uint, unsigned)
__ROSEHIP_EACH_ROUNDING(__ROSEHIP_INTEGER_CASTS, ll, long long)
__ROSEHIP_EACH_ROUNDING(__ROSEHIP_INTEGER_CASTS, ull, unsigned long long)
#undef __ROSEHIP_INTEGER_CASTS

#endif

#endif
