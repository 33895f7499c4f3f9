/* __hip_bfloat16, __hip_bfloat162 and their functions. C gets the raw types alone. */
#ifndef ROSEHIP_HIP_BF16_H
#define ROSEHIP_HIP_BF16_H

#include <hip/hip_vector_types.h>

typedef struct {
    unsigned short x;
} __hip_bfloat16_raw;

typedef struct __align__(4) {
    unsigned short x, y;
} __hip_bfloat162_raw;

#ifdef __cplusplus

#include <hip/device_functions.h>
#include <rosehip/device/bfloat16_bits.h>
#include <hip/device/float16_operators.h>
#include <rosehip/device/rounding.h>

#define HIPRT_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define HIPRT_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define HIPRT_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define HIPRT_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define HIPRT_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define HIPRT_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define HIPRT_NAN_BF16 __ushort_as_bfloat16(0x7fff)

/* Where the compiler has a bfloat16 of its own, the classes convert to and from it. */
#if defined(__clang__) && __clang_major__ >= 17
#define __ROSEHIP_HAS_BF16 1
typedef __bf16 __bf16_2 __attribute__((ext_vector_type(2)));
#elif defined(__BFLT16_MAX__)
#define __ROSEHIP_HAS_BF16 1
typedef __bf16 __bf16_2 __attribute__((vector_size(4)));
#endif

struct __hip_bfloat16 {
    __hip_bfloat16() = default;
    __ROSEHIP_HOST_DEVICE constexpr __hip_bfloat16(const __hip_bfloat16_raw &raw) : __x(raw.x) {}
    template <class T, __rosehip::if_arithmetic<T> = 0>
    __ROSEHIP_HOST_DEVICE __hip_bfloat16(T value)
        : __x(__rosehip::bfloat16_nearest(__rosehip::round_to_odd(value)))
    {
    }
    __ROSEHIP_FROM_NUMBER_CLASSES(__hip_bfloat16)

    __ROSEHIP_OPTIONAL __ROSEHIP_HOST_DEVICE __hip_bfloat16 &operator=(__hip_bfloat16_raw raw)
    {
        __x = raw.x;
        return *this;
    }
    __ROSEHIP_OPTIONAL __ROSEHIP_HOST_DEVICE volatile __hip_bfloat16 &
    operator=(__hip_bfloat16_raw raw) volatile
    {
        __x = raw.x;
        return *this;
    }

    __ROSEHIP_HOST_DEVICE operator __hip_bfloat16_raw() const { return {__x}; }
    __ROSEHIP_HOST_DEVICE operator __hip_bfloat16_raw() const volatile { return {__x}; }
    __ROSEHIP_HOST_DEVICE operator float() const { return __rosehip::bfloat16_value(__x); }
    __ROSEHIP_HOST_DEVICE operator bool() const { return (__x & 0x7fff) != 0; }
    __ROSEHIP_EACH_INTEGER(__ROSEHIP_INTEGER_CONVERSION)

#ifdef __ROSEHIP_HAS_BF16
    __ROSEHIP_HOST_DEVICE __hip_bfloat16(__bf16 value)
        : __x(__rosehip::bit_cast<unsigned short>(value))
    {
    }
    __ROSEHIP_HOST_DEVICE operator __bf16() const { return __rosehip::bit_cast<__bf16>(__x); }
#endif

    __ROSEHIP_ARITHMETIC_OPERATORS(__hip_bfloat16, __ROSEHIP_APPLY_AS_FLOAT, -float(a), 1.0F)
    __ROSEHIP_COMPARISON_OPERATORS(__hip_bfloat16, __ROSEHIP_TEST_AS_FLOAT)

  protected:
    unsigned short __x;
};

struct __align__(4) __hip_bfloat162 {
    __hip_bfloat16 x, y;

    __hip_bfloat162() = default;
    __ROSEHIP_HOST_DEVICE constexpr __hip_bfloat162(const __hip_bfloat16 &low,
                                                    const __hip_bfloat16 &high)
        : x(low), y(high)
    {
    }
    __ROSEHIP_HOST_DEVICE constexpr __hip_bfloat162(const __hip_bfloat162_raw &raw)
        : x(__hip_bfloat16_raw{raw.x}), y(__hip_bfloat16_raw{raw.y})
    {
    }
    __ROSEHIP_HOST_DEVICE operator __hip_bfloat162_raw() const
    {
        return __rosehip::bit_cast<__hip_bfloat162_raw>(*this);
    }
    __ROSEHIP_HOST_DEVICE operator float2() const { return {float(x), float(y)}; }

#ifdef __ROSEHIP_HAS_BF16
    __ROSEHIP_HOST_DEVICE __hip_bfloat162(__bf16_2 pair) : x(pair[0]), y(pair[1]) {}
    __ROSEHIP_HOST_DEVICE operator __bf16_2() const { return __rosehip::bit_cast<__bf16_2>(*this); }
#endif

    __ROSEHIP_ARITHMETIC_OPERATORS(__hip_bfloat162, __ROSEHIP_APPLY_TO_HALVES,
                                   __hip_bfloat162(-a.x, -a.y), __hip_bfloat162(1.0F, 1.0F))
    __ROSEHIP_COMPARISON_OPERATORS(__hip_bfloat162, __ROSEHIP_TEST_BOTH_HALVES)
};

__ROSEHIP_HOST_DEVICE float __bfloat162float(__hip_bfloat16 x)
{
    return x;
}

__ROSEHIP_HOST_DEVICE __hip_bfloat16 __float2bfloat16(float x)
{
    return x;
}

__ROSEHIP_HOST_DEVICE __hip_bfloat162 __bfloat162bfloat162(__hip_bfloat16 x)
{
    return {x, x};
}

#ifdef __HIP__

__ROSEHIP_DEVICE __hip_bfloat16 __hfma(__hip_bfloat16 x, __hip_bfloat16 y, __hip_bfloat16 z)
{
    return __rosehip::bfloat16_fma(x, y, z);
}

__ROSEHIP_OPTIONAL __ROSEHIP_DEVICE __hip_bfloat16 unsafeAtomicAdd(__hip_bfloat16 *address,
                                                                   __hip_bfloat16 value)
{
    unsigned short *bits = reinterpret_cast<unsigned short *>(address);
    unsigned short seen = __hip_atomic_load(bits, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
    while (!__hip_atomic_compare_exchange_strong(
        bits, &seen, __rosehip::bfloat16_nearest(__rosehip::bfloat16_value(seen) + float(value)),
        __ATOMIC_RELAXED, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT)) {
    }
    return __hip_bfloat16_raw{seen};
}

__ROSEHIP_SHUFFLES(__hip_bfloat16)
__ROSEHIP_SHUFFLES(__hip_bfloat162)

#endif

#define __ROSEHIP_H __hip_bfloat16
#define __ROSEHIP_H2 __hip_bfloat162
#define __ROSEHIP_NAME(before, after) before##bfloat16##after
#define __ROSEHIP_INFINITY_BITS 0x7f80
#define __ROSEHIP_OWN_FUNCTIONS <hip/device/float16_functions.h>
#include <rosehip/device/float16_functions.h>

#endif

#endif
