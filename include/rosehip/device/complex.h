/* Complex numbers as pairs, for C and C++ on the host and the device. The language declares the
 * vector types and <math.h>, and then expands __ROSEHIP_COMPLEX_FUNCTIONS with its prefix. */
#ifndef ROSEHIP_DEVICE_COMPLEX_H
#define ROSEHIP_DEVICE_COMPLEX_H

#include <rosehip/device/inline.h>

/* `f` is the suffix of the functions' names. Parts between 1 / `limit` and `limit` can be squared
 * and multiplied; magnitude and division scale others first. */
#define __ROSEHIP_COMPLEX(prefix, Complex, Real, f, limit)                                         \
    __ROSEHIP_HOST_DEVICE Real __##prefix##_larger_part##f(Complex z)                              \
    {                                                                                              \
        const Real x = __builtin_fabs##f(z.x), y = __builtin_fabs##f(z.y);                         \
        return x > y ? x : y;                                                                      \
    }                                                                                              \
    __ROSEHIP_HOST_DEVICE int __##prefix##_is_extreme##f(Complex z)                                \
    {                                                                                              \
        const Real size = __##prefix##_larger_part##f(z);                                          \
        return size > (limit) || (size < 1 / (limit) && size > 0);                                 \
    }                                                                                              \
    __ROSEHIP_HOST_DEVICE Complex make_##Complex(Real real, Real imaginary)                        \
    {                                                                                              \
        return make_##Real##2(real, imaginary);                                                    \
    }                                                                                              \
    __ROSEHIP_HOST_DEVICE Real prefix##Creal##f(Complex z)                                         \
    {                                                                                              \
        return z.x;                                                                                \
    }                                                                                              \
    __ROSEHIP_HOST_DEVICE Real prefix##Cimag##f(Complex z)                                         \
    {                                                                                              \
        return z.y;                                                                                \
    }                                                                                              \
    __ROSEHIP_HOST_DEVICE Complex prefix##Conj##f(Complex z)                                       \
    {                                                                                              \
        return make_##Complex(z.x, -z.y);                                                          \
    }                                                                                              \
    __ROSEHIP_HOST_DEVICE Real prefix##Csqabs##f(Complex z)                                        \
    {                                                                                              \
        return z.x * z.x + z.y * z.y;                                                              \
    }                                                                                              \
    __ROSEHIP_HOST_DEVICE Real prefix##Cabs##f(Complex z)                                          \
    {                                                                                              \
        return __##prefix##_is_extreme##f(z) ? hypot##f(z.x, z.y) : sqrt##f(prefix##Csqabs##f(z)); \
    }                                                                                              \
    __ROSEHIP_HOST_DEVICE Complex prefix##Cadd##f(Complex a, Complex b)                            \
    {                                                                                              \
        return make_##Complex(a.x + b.x, a.y + b.y);                                               \
    }                                                                                              \
    __ROSEHIP_HOST_DEVICE Complex prefix##Csub##f(Complex a, Complex b)                            \
    {                                                                                              \
        return make_##Complex(a.x - b.x, a.y - b.y);                                               \
    }                                                                                              \
    __ROSEHIP_HOST_DEVICE Complex prefix##Cmul##f(Complex a, Complex b)                            \
    {                                                                                              \
        return make_##Complex(a.x * b.x - a.y * b.y, a.y * b.x + a.x * b.y);                       \
    }                                                                                              \
    __ROSEHIP_HOST_DEVICE Complex prefix##Cdiv##f(Complex a, Complex b)                            \
    {                                                                                              \
        if (__##prefix##_is_extreme##f(a) || __##prefix##_is_extreme##f(b)) {                      \
            const Real unit = __##prefix##_larger_part##f(b);                                      \
            a = make_##Complex(a.x / unit, a.y / unit);                                            \
            b = make_##Complex(b.x / unit, b.y / unit);                                            \
        }                                                                                          \
        const Complex scaled = prefix##Cmul##f(a, prefix##Conj##f(b));                             \
        const Real scale = prefix##Csqabs##f(b);                                                   \
        return make_##Complex(scaled.x / scale, scaled.y / scale);                                 \
    }                                                                                              \
    __ROSEHIP_HOST_DEVICE Complex prefix##Cfma##f(Complex a, Complex b, Complex c)                 \
    {                                                                                              \
        return make_##Complex(a.x * b.x + c.x - a.y * b.y, a.y * b.x + c.y + a.x * b.y);           \
    }

#define __ROSEHIP_COMPLEX_FUNCTIONS(prefix)                                                        \
    typedef float2 prefix##FloatComplex;                                                           \
    typedef double2 prefix##DoubleComplex;                                                         \
    typedef prefix##FloatComplex prefix##Complex;                                                  \
    __ROSEHIP_COMPLEX(prefix, prefix##FloatComplex, float, f, 1e18F)                               \
    __ROSEHIP_COMPLEX(prefix, prefix##DoubleComplex, double, , 1e150)                              \
    __ROSEHIP_HOST_DEVICE prefix##Complex make_##prefix##Complex(float real, float imaginary)      \
    {                                                                                              \
        return make_float2(real, imaginary);                                                       \
    }                                                                                              \
    __ROSEHIP_HOST_DEVICE prefix##FloatComplex prefix##ComplexDoubleToFloat(                       \
        prefix##DoubleComplex z)                                                                   \
    {                                                                                              \
        return make_float2((float)z.x, (float)z.y);                                                \
    }                                                                                              \
    __ROSEHIP_HOST_DEVICE prefix##DoubleComplex prefix##ComplexFloatToDouble(                      \
        prefix##FloatComplex z)                                                                    \
    {                                                                                              \
        return make_double2((double)z.x, (double)z.y);                                             \
    }

#endif
