/* Complex numbers as pairs, for C and C++ on the host and the device. */
#ifndef ROSEHIP_HIP_COMPLEX_H
#define ROSEHIP_HIP_COMPLEX_H

#include <hip/hip_vector_types.h>

#ifndef __HIPCC_RTC__
#include <math.h>
#endif

typedef float2 hipFloatComplex;
typedef double2 hipDoubleComplex;
typedef hipFloatComplex hipComplex;

/* `f` is the suffix of the functions' names. Parts between 1 / `limit` and `limit` can be squared
 * and multiplied; magnitude and division scale others first. */
#define __ROSEHIP_COMPLEX(Complex, Real, f, limit)                                                 \
    __ROSEHIP_HOST_DEVICE Real __rosehip_larger_part##f(Complex z)                                 \
    {                                                                                              \
        const Real x = __builtin_fabs##f(z.x), y = __builtin_fabs##f(z.y);                         \
        return x > y ? x : y;                                                                      \
    }                                                                                              \
    __ROSEHIP_HOST_DEVICE int __rosehip_is_extreme##f(Complex z)                                   \
    {                                                                                              \
        const Real size = __rosehip_larger_part##f(z);                                             \
        return size > (limit) || (size < 1 / (limit) && size > 0);                                 \
    }                                                                                              \
    __ROSEHIP_HOST_DEVICE Complex make_##Complex(Real real, Real imaginary)                        \
    {                                                                                              \
        return make_##Real##2(real, imaginary);                                                    \
    }                                                                                              \
    __ROSEHIP_HOST_DEVICE Real hipCreal##f(Complex z)                                              \
    {                                                                                              \
        return z.x;                                                                                \
    }                                                                                              \
    __ROSEHIP_HOST_DEVICE Real hipCimag##f(Complex z)                                              \
    {                                                                                              \
        return z.y;                                                                                \
    }                                                                                              \
    __ROSEHIP_HOST_DEVICE Complex hipConj##f(Complex z)                                            \
    {                                                                                              \
        return make_##Complex(z.x, -z.y);                                                          \
    }                                                                                              \
    __ROSEHIP_HOST_DEVICE Real hipCsqabs##f(Complex z)                                             \
    {                                                                                              \
        return z.x * z.x + z.y * z.y;                                                              \
    }                                                                                              \
    __ROSEHIP_HOST_DEVICE Real hipCabs##f(Complex z)                                               \
    {                                                                                              \
        return __rosehip_is_extreme##f(z) ? hypot##f(z.x, z.y) : sqrt##f(hipCsqabs##f(z));         \
    }                                                                                              \
    __ROSEHIP_HOST_DEVICE Complex hipCadd##f(Complex a, Complex b)                                 \
    {                                                                                              \
        return make_##Complex(a.x + b.x, a.y + b.y);                                               \
    }                                                                                              \
    __ROSEHIP_HOST_DEVICE Complex hipCsub##f(Complex a, Complex b)                                 \
    {                                                                                              \
        return make_##Complex(a.x - b.x, a.y - b.y);                                               \
    }                                                                                              \
    __ROSEHIP_HOST_DEVICE Complex hipCmul##f(Complex a, Complex b)                                 \
    {                                                                                              \
        return make_##Complex(a.x * b.x - a.y * b.y, a.y * b.x + a.x * b.y);                       \
    }                                                                                              \
    __ROSEHIP_HOST_DEVICE Complex hipCdiv##f(Complex a, Complex b)                                 \
    {                                                                                              \
        if (__rosehip_is_extreme##f(a) || __rosehip_is_extreme##f(b)) {                            \
            const Real unit = __rosehip_larger_part##f(b);                                         \
            a = make_##Complex(a.x / unit, a.y / unit);                                            \
            b = make_##Complex(b.x / unit, b.y / unit);                                            \
        }                                                                                          \
        const Complex scaled = hipCmul##f(a, hipConj##f(b));                                       \
        const Real scale = hipCsqabs##f(b);                                                        \
        return make_##Complex(scaled.x / scale, scaled.y / scale);                                 \
    }                                                                                              \
    __ROSEHIP_HOST_DEVICE Complex hipCfma##f(Complex a, Complex b, Complex c)                      \
    {                                                                                              \
        return make_##Complex(a.x * b.x + c.x - a.y * b.y, a.y * b.x + c.y + a.x * b.y);           \
    }

__ROSEHIP_COMPLEX(hipFloatComplex, float, f, 1e18F)
__ROSEHIP_COMPLEX(hipDoubleComplex, double, , 1e150)
#undef __ROSEHIP_COMPLEX

__ROSEHIP_HOST_DEVICE hipComplex make_hipComplex(float real, float imaginary)
{
    return make_float2(real, imaginary);
}

__ROSEHIP_HOST_DEVICE hipFloatComplex hipComplexDoubleToFloat(hipDoubleComplex z)
{
    return make_float2((float)z.x, (float)z.y);
}

__ROSEHIP_HOST_DEVICE hipDoubleComplex hipComplexFloatToDouble(hipFloatComplex z)
{
    return make_double2((double)z.x, (double)z.y);
}

#endif
