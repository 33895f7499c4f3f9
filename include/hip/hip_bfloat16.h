/* hip_bfloat16, the older bfloat16 type that ROCm's libraries use. Outside HIP mode it is only the
 * bits. */
#ifndef ROSEHIP_HIP_BFLOAT16_H
#define ROSEHIP_HIP_BFLOAT16_H

#if !defined(__clang__) || !defined(__HIP__)

typedef struct hip_bfloat16 {
    unsigned short data;
} hip_bfloat16;

#else

#include <hip/hip_runtime.h>
#include <rosehip/device/bfloat16_bits.h>
#include <hip/device/float16_operators.h>

struct hip_bfloat16 {
    unsigned short data;

    enum truncate_t { truncate };

    hip_bfloat16() = default;
    __ROSEHIP_HOST_DEVICE explicit hip_bfloat16(float x) : data(__rosehip::bfloat16_nearest(x)) {}
    __ROSEHIP_HOST_DEVICE explicit hip_bfloat16(float x, truncate_t)
        : data(__rosehip::bfloat16_cut(__rosehip::bit_cast<unsigned>(x), 0))
    {
    }
    __ROSEHIP_HOST_DEVICE operator float() const { return __rosehip::bfloat16_value(data); }
    __ROSEHIP_HOST_DEVICE hip_bfloat16 &operator=(const float &x)
    {
        return *this = hip_bfloat16(x);
    }

    static __ROSEHIP_HOST_DEVICE hip_bfloat16 round_to_bfloat16(float x) { return hip_bfloat16(x); }
    static __ROSEHIP_HOST_DEVICE hip_bfloat16 round_to_bfloat16(float x, truncate_t)
    {
        return hip_bfloat16(x, truncate);
    }

    __ROSEHIP_ARITHMETIC_OPERATORS(hip_bfloat16, __ROSEHIP_APPLY_AS_FLOAT, hip_bfloat16(-float(a)),
                                   hip_bfloat16(1))
    __ROSEHIP_COMPARISON_OPERATORS(hip_bfloat16, __ROSEHIP_TEST_AS_FLOAT)
};

/* NOLINTBEGIN(bugprone-std-namespace-modification): ROCm puts these here. */
namespace std
{

__ROSEHIP_HOST_DEVICE constexpr bool isinf(hip_bfloat16 a)
{
    return (a.data & 0x7fff) == 0x7f80;
}

__ROSEHIP_HOST_DEVICE constexpr bool isnan(hip_bfloat16 a)
{
    return (a.data & 0x7fff) > 0x7f80;
}

__ROSEHIP_HOST_DEVICE constexpr bool iszero(hip_bfloat16 a)
{
    return (a.data & 0x7fff) == 0;
}

} // namespace std
/* NOLINTEND(bugprone-std-namespace-modification) */

#ifndef __HIPCC_RTC__
#include <ostream>

inline std::ostream &operator<<(std::ostream &stream, const hip_bfloat16 &a)
{
    return stream << float(a);
}
#endif

#endif

#endif
