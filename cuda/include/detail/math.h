/* The math functions that CUDA has beyond <cmath>, with min and max. */
#ifndef ROSEHIP_CUDA_DETAIL_MATH_H
#define ROSEHIP_CUDA_DETAIL_MATH_H

#include "../host_defines.h"

#include <math.h>
#include <stdlib.h>

#include "host_math.h"

/* The C name for float, and the overloads. */
#define __ROSEHIP_UNARY(name, library)                                                             \
    __ROSEHIP_DECLARE_1(library)                                                                   \
    __ROSEHIP_MATH(float, name##f, (float x), __ocml_##library##_f32(x))                           \
    __ROSEHIP_MATH(float, name, (float x), __ocml_##library##_f32(x))                              \
    __ROSEHIP_MATH(double, name, (double x), __ocml_##library##_f64(x))

__ROSEHIP_UNARY(cospi, cospi)
__ROSEHIP_UNARY(cyl_bessel_i0, i0)
__ROSEHIP_UNARY(cyl_bessel_i1, i1)
__ROSEHIP_UNARY(erfcinv, erfcinv)
__ROSEHIP_UNARY(erfcx, erfcx)
__ROSEHIP_UNARY(erfinv, erfinv)
__ROSEHIP_UNARY(j0, j0)
__ROSEHIP_UNARY(j1, j1)
__ROSEHIP_UNARY(normcdf, ncdf)
__ROSEHIP_UNARY(normcdfinv, ncdfinv)
__ROSEHIP_UNARY(rcbrt, rcbrt)
__ROSEHIP_UNARY(rsqrt, rsqrt)
__ROSEHIP_UNARY(sinpi, sinpi)
__ROSEHIP_UNARY(y0, y0)
__ROSEHIP_UNARY(y1, y1)
#undef __ROSEHIP_UNARY

/* clang-format off */
__ROSEHIP_DECLARE_1(exp10)
__ROSEHIP_MATH(float, exp10f, (float x), __ROSEHIP_IF_FAST(__exp10f, __builtin_elementwise_exp10)(x))
__ROSEHIP_MATH(float, exp10, (float x), exp10f(x))
__ROSEHIP_MATH(double, exp10, (double x), __ocml_exp10_f64(x))

__ROSEHIP_OPTIONAL __ROSEHIP_MATH(float, fdividef, (float x, float y), __ROSEHIP_IF_FAST(__fdividef(x, y), x / y))
__ROSEHIP_OPTIONAL __ROSEHIP_MATH(double, fdivide, (double x, double y), x / y)
__ROSEHIP_MATH(float, __tanhf, (float x), tanhf(x))
__ROSEHIP_MATH(float, __saturatef, (float x), fminf(fmaxf(x, 0), 1))

__ROSEHIP_MATH(int, __finitef, (float x), __builtin_isfinite(x))
__ROSEHIP_MATH(int, __finite, (double x), __builtin_isfinite(x))
__ROSEHIP_MATH(int, __isinff, (float x), __builtin_isinf(x))
__ROSEHIP_MATH(int, __isinf, (double x), __builtin_isinf(x))
__ROSEHIP_MATH(int, __isnanf, (float x), __builtin_isnan(x))
__ROSEHIP_MATH(int, __isnan, (double x), __builtin_isnan(x))
__ROSEHIP_MATH(int, __signbitf, (float x), __builtin_signbit(x))
__ROSEHIP_MATH(int, __signbit, (double x), __builtin_signbit(x))
/* clang-format on */

/* src/devlib/cuda/math.c defines the __nv_ functions. */
#define __ROSEHIP_IMPORTED extern "C" __device__ __attribute__((noconvergent, nothrow))

                                            static __ROSEHIP_DEVICE
    void __sincosf(float x, float *sine, float *cosine)
{
    *sine = __sinf(x);
    *cosine = __cosf(x);
}

#define __ROSEHIP_SINE_AND_COSINE(name, of_float)                                                  \
    __ROSEHIP_IMPORTED void __nv_##name##f(float, float *, float *);                               \
    __ROSEHIP_IMPORTED void __nv_##name(double, double *, double *);                               \
    __ROSEHIP_MATH(void, name##f, (float x, float *s, float *c), of_float(x, s, c))                \
    __ROSEHIP_MATH(void, name, (float x, float *s, float *c), of_float(x, s, c))                   \
    __ROSEHIP_MATH(void, name, (double x, double *s, double *c), __nv_##name(x, s, c))
__ROSEHIP_SINE_AND_COSINE(sincos, __ROSEHIP_IF_FAST(__sincosf, __nv_sincosf))
__ROSEHIP_SINE_AND_COSINE(sincospi, __nv_sincospif)
#undef __ROSEHIP_SINE_AND_COSINE

#define __ROSEHIP_BESSEL(name)                                                                     \
    __ROSEHIP_IMPORTED double __nv_##name(int, double);                                            \
    __ROSEHIP_MATH(float, name##f, (int n, float x), float(__nv_##name(n, x)))                     \
    __ROSEHIP_MATH(float, name, (int n, float x), float(__nv_##name(n, x)))                        \
    __ROSEHIP_MATH(double, name, (int n, double x), __nv_##name(n, x))
__ROSEHIP_BESSEL(jn)
__ROSEHIP_BESSEL(yn)
#undef __ROSEHIP_BESSEL

/* Lengths of vectors, and with r their reciprocals. `f` ends the names of one precision. */
#define __ROSEHIP_LENGTH(T, name, library, parameters, arguments)                                  \
    __ROSEHIP_PURE T library parameters;                                                           \
    __ROSEHIP_MATH(T, name, parameters, library arguments)
#define __ROSEHIP_LENGTHS(T, f, bits)                                                              \
    __ROSEHIP_LENGTH(T, rhypot##f, __ocml_rhypot_##bits, (T x, T y), (x, y))                       \
    __ROSEHIP_LENGTH(T, norm3d##f, __ocml_len3_##bits, (T x, T y, T z), (x, y, z))                 \
    __ROSEHIP_LENGTH(T, rnorm3d##f, __ocml_rlen3_##bits, (T x, T y, T z), (x, y, z))               \
    __ROSEHIP_LENGTH(T, norm4d##f, __ocml_len4_##bits, (T x, T y, T z, T w), (x, y, z, w))         \
    __ROSEHIP_LENGTH(T, rnorm4d##f, __ocml_rlen4_##bits, (T x, T y, T z, T w), (x, y, z, w))       \
    static __ROSEHIP_DEVICE T norm##f(int count, const T *parts)                                   \
    {                                                                                              \
        T length = 0;                                                                              \
        for (int i = 0; i < count; i++)                                                            \
            length = hypot(length, parts[i]);                                                      \
        return length;                                                                             \
    }                                                                                              \
    __ROSEHIP_MATH(T, rnorm##f, (int count, const T *parts), 1 / norm##f(count, parts))
__ROSEHIP_LENGTHS(float, f, f32)
__ROSEHIP_LENGTHS(double, , f64)
#undef __ROSEHIP_LENGTHS
#undef __ROSEHIP_LENGTH

/* min and max of two types give the unsigned or the wider one, and ignore a NaN. */
#define __ROSEHIP_BOUND(T, name, A, B, result)                                                     \
    __ROSEHIP_OPTIONAL __ROSEHIP_HOST_DEVICE T name(A a, B b)                                      \
    {                                                                                              \
        return result;                                                                             \
    }
#define __ROSEHIP_INTEGER_BOUNDS(prefix, T, A, B)                                                  \
    __ROSEHIP_BOUND(T, prefix##min, A, B, __builtin_elementwise_min((T)a, (T)b))                   \
    __ROSEHIP_BOUND(T, prefix##max, A, B, __builtin_elementwise_max((T)a, (T)b))
#define __ROSEHIP_BOUNDS_OF_WIDTH(T)                                                               \
    __ROSEHIP_INTEGER_BOUNDS(, T, T, T)                                                            \
    __ROSEHIP_INTEGER_BOUNDS(, unsigned T, unsigned T, unsigned T)                                 \
    __ROSEHIP_INTEGER_BOUNDS(, unsigned T, T, unsigned T)                                          \
    __ROSEHIP_INTEGER_BOUNDS(, unsigned T, unsigned T, T)
#define __ROSEHIP_REAL_BOUNDS(T, f, A, B)                                                          \
    __ROSEHIP_BOUND(T, min, A, B, __builtin_fmin##f(a, b))                                         \
    __ROSEHIP_BOUND(T, max, A, B, __builtin_fmax##f(a, b))

__ROSEHIP_BOUNDS_OF_WIDTH(int)
__ROSEHIP_BOUNDS_OF_WIDTH(long)
__ROSEHIP_BOUNDS_OF_WIDTH(long long)
__ROSEHIP_INTEGER_BOUNDS(u, unsigned, unsigned, unsigned)
__ROSEHIP_INTEGER_BOUNDS(ll, long long, long long, long long)
__ROSEHIP_INTEGER_BOUNDS(ull, unsigned long long, unsigned long long, unsigned long long)
__ROSEHIP_REAL_BOUNDS(float, f, float, float)
__ROSEHIP_REAL_BOUNDS(double, , double, double)
__ROSEHIP_REAL_BOUNDS(double, , float, double)
__ROSEHIP_REAL_BOUNDS(double, , double, float)

#undef __ROSEHIP_REAL_BOUNDS
#undef __ROSEHIP_BOUNDS_OF_WIDTH
#undef __ROSEHIP_INTEGER_BOUNDS
#undef __ROSEHIP_BOUND

/* Clang's routines for the product and quotient of complex numbers, and what they call. */
__ROSEHIP_MATH(float, __nv_logbf, (float x), logbf(x))
__ROSEHIP_MATH(double, __nv_logb, (double x), logb(x))
__ROSEHIP_MATH(float, __nv_scalbnf, (float x, int n), scalbnf(x, n))
__ROSEHIP_MATH(double, __nv_scalbn, (double x, int n), scalbn(x, n))
#include <__clang_cuda_complex_builtins.h>

#endif
