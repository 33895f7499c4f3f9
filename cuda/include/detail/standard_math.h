/* The device's overloads of <cmath>. They come before that header, or Clang would give the device
 * its constexpr overloads, which call the C library. Each function reaches the kernel compiler as
 * HIP's does: as one of LLVM's intrinsics, or as a call of the device library. */
#ifndef ROSEHIP_CUDA_DETAIL_STANDARD_MATH_H
#define ROSEHIP_CUDA_DETAIL_STANDARD_MATH_H

/* Clang allows such overloads only in a system header. */
#pragma clang system_header

#include <rosehip/device/traits.h>

/* Static, since many overload C functions. */
#define __ROSEHIP_MATH(Result, name, parameters, ...)                                              \
    static __ROSEHIP_DEVICE Result name parameters                                                 \
    {                                                                                              \
        return __VA_ARGS__;                                                                        \
    }

/* Declares a function of the device library that depends on its arguments alone. */
#define __ROSEHIP_PURE extern "C" __attribute__((device, const, noconvergent, nothrow))

#define __ROSEHIP_DECLARE_1(name)                                                                  \
    __ROSEHIP_PURE float __ocml_##name##_f32(float);                                               \
    __ROSEHIP_PURE double __ocml_##name##_f64(double);
#define __ROSEHIP_DECLARE_2(name)                                                                  \
    __ROSEHIP_PURE float __ocml_##name##_f32(float, float);                                        \
    __ROSEHIP_PURE double __ocml_##name##_f64(double, double);

__ROSEHIP_PURE float __ocml_native_cos_f32(float);
__ROSEHIP_PURE float __ocml_native_exp_f32(float);
__ROSEHIP_PURE float __ocml_native_exp10_f32(float);
__ROSEHIP_PURE float __ocml_native_exp2_f32(float);
__ROSEHIP_PURE float __ocml_native_log_f32(float);
__ROSEHIP_PURE float __ocml_native_log10_f32(float);
__ROSEHIP_PURE float __ocml_native_log2_f32(float);
__ROSEHIP_PURE float __ocml_native_pow_f32(float, float);
__ROSEHIP_PURE float __ocml_native_sin_f32(float);
__ROSEHIP_PURE float __ocml_native_divide_f32(float, float);

/* The fast intrinsics. */
/* clang-format off */
__ROSEHIP_MATH(float, __cosf, (float x), __ocml_native_cos_f32(x))
__ROSEHIP_MATH(float, __sinf, (float x), __ocml_native_sin_f32(x))
__ROSEHIP_MATH(float, __expf, (float x), __ocml_native_exp_f32(x))
__ROSEHIP_MATH(float, __exp10f, (float x), __ocml_native_exp10_f32(x))
__ROSEHIP_MATH(float, __logf, (float x), __ocml_native_log_f32(x))
__ROSEHIP_MATH(float, __log10f, (float x), __ocml_native_log10_f32(x))
__ROSEHIP_MATH(float, __log2f, (float x), __ocml_native_log2_f32(x))
__ROSEHIP_MATH(float, __powf, (float x, float y), __ocml_native_exp2_f32(y * __log2f(x)))
__ROSEHIP_MATH(float, __fdividef, (float x, float y), __ocml_native_divide_f32(x, y))
__ROSEHIP_MATH(float, __tanf, (float x), __fdividef(__sinf(x), __cosf(x)))
/* clang-format on */

/* What -use_fast_math substitutes. */
#ifdef __ROSEHIP_FAST_MATH__
#define __ROSEHIP_IF_FAST(fast, exact) fast
#else
#define __ROSEHIP_IF_FAST(fast, exact) exact
#endif

#define __ROSEHIP_STANDARD(name)                                                                   \
    namespace std                                                                                  \
    {                                                                                              \
    using ::name;                                                                                  \
    }

/* The overloads for float, double and the integers, which count as doubles, and the C name for
 * float. Result(T) is the type of the result. `more` and `passed` are any further parameters. */
#define __ROSEHIP_REAL(T) T
#define __ROSEHIP_INT(T) int
#define __ROSEHIP_LONG(T) long
#define __ROSEHIP_LONG_LONG(T) long long
#define __ROSEHIP_LIST(...) __VA_ARGS__
#define __ROSEHIP_OVERLOADS(Result, name, of_float, of_double, more, passed)                       \
    __ROSEHIP_MATH(Result(float), name##f, (float x __ROSEHIP_LIST more), of_float)                \
    __ROSEHIP_MATH(Result(float), name, (float x __ROSEHIP_LIST more), of_float)                   \
    __ROSEHIP_MATH(Result(double), name, (double x __ROSEHIP_LIST more), of_double)                \
    template <class T, __rosehip::if_built_in_integer<T> = 0>                                      \
    __ROSEHIP_MATH(Result(double), name, (T x __ROSEHIP_LIST more),                                \
                   name(double(x) __ROSEHIP_LIST passed))                                          \
    __ROSEHIP_STANDARD(name) __ROSEHIP_STANDARD(name##f)

#define __ROSEHIP_UNARY(name, of_float, of_double)                                                 \
    __ROSEHIP_OVERLOADS(__ROSEHIP_REAL, name, of_float(x), of_double(x), (), ())

/* Arguments of two types count as doubles. */
#define __ROSEHIP_MIXED(Result, name)                                                              \
    template <class T, class U, __rosehip::if_number<T> = 0, __rosehip::if_number<U> = 0>          \
    __ROSEHIP_MATH(Result, name, (T x, U y), name(double(x), double(y)))

#define __ROSEHIP_BINARY(name, of_float, of_double)                                                \
    __ROSEHIP_MATH(float, name##f, (float x, float y), of_float(x, y))                             \
    __ROSEHIP_MATH(float, name, (float x, float y), of_float(x, y))                                \
    __ROSEHIP_MATH(double, name, (double x, double y), of_double(x, y))                            \
    __ROSEHIP_MIXED(double, name) __ROSEHIP_STANDARD(name) __ROSEHIP_STANDARD(name##f)

#define __ROSEHIP_BUILT_IN_1(name) __ROSEHIP_UNARY(name, __builtin_##name##f, __builtin_##name)
#define __ROSEHIP_BUILT_IN_2(name) __ROSEHIP_BINARY(name, __builtin_##name##f, __builtin_##name)
#define __ROSEHIP_LIBRARY_1(name)                                                                  \
    __ROSEHIP_DECLARE_1(name) __ROSEHIP_UNARY(name, __ocml_##name##_f32, __ocml_##name##_f64)
#define __ROSEHIP_LIBRARY_2(name)                                                                  \
    __ROSEHIP_DECLARE_2(name) __ROSEHIP_BINARY(name, __ocml_##name##_f32, __ocml_##name##_f64)
#define __ROSEHIP_WITH_FAST(name, fast, exact)                                                     \
    __ROSEHIP_DECLARE_1(name)                                                                      \
    __ROSEHIP_UNARY(name, __ROSEHIP_IF_FAST(fast, exact), __ocml_##name##_f64)
#define __ROSEHIP_TO_WHOLE(Result, name, rounding)                                                 \
    __ROSEHIP_OVERLOADS(Result, name, (Result())rounding(x), (Result())rounding(x), (), ())

namespace __rosehip
{
template <class T> using if_built_in_integer = typename enable_if<__is_integral(T), int>::type;
template <class T> using if_number = typename enable_if<__is_arithmetic(T), int>::type;

__ROSEHIP_DEVICE int clamp_to_int(long n)
{
    return n > __INT_MAX__ ? __INT_MAX__ : n < -__INT_MAX__ ? -__INT_MAX__ : int(n);
}

/* Accurate enough for a double up to the fourth power, and for a float at any. */
__ROSEHIP_DEVICE double multiply_out(double x, int n)
{
    double power = 1;
    for (unsigned left = n < 0 ? -unsigned(n) : unsigned(n); left; left >>= 1, x *= x)
        power *= left & 1 ? x : 1;
    return n < 0 ? 1 / power : power;
}
} // namespace __rosehip

/* clang-format off */
__ROSEHIP_BUILT_IN_1(ceil)
__ROSEHIP_BUILT_IN_1(fabs)
__ROSEHIP_BUILT_IN_1(floor)
__ROSEHIP_BUILT_IN_1(nearbyint)
__ROSEHIP_BUILT_IN_1(rint)
__ROSEHIP_BUILT_IN_1(round)
__ROSEHIP_BUILT_IN_1(sqrt)
__ROSEHIP_BUILT_IN_1(trunc)
__ROSEHIP_BUILT_IN_2(copysign)
__ROSEHIP_BUILT_IN_2(fmax)
__ROSEHIP_BUILT_IN_2(fmin)

__ROSEHIP_LIBRARY_1(acos)
__ROSEHIP_LIBRARY_1(acosh)
__ROSEHIP_LIBRARY_1(asin)
__ROSEHIP_LIBRARY_1(asinh)
__ROSEHIP_LIBRARY_1(atan)
__ROSEHIP_LIBRARY_1(atanh)
__ROSEHIP_LIBRARY_1(cbrt)
__ROSEHIP_LIBRARY_1(cosh)
__ROSEHIP_LIBRARY_1(erf)
__ROSEHIP_LIBRARY_1(erfc)
__ROSEHIP_LIBRARY_1(expm1)
__ROSEHIP_LIBRARY_1(lgamma)
__ROSEHIP_LIBRARY_1(log1p)
__ROSEHIP_LIBRARY_1(logb)
__ROSEHIP_LIBRARY_1(sinh)
__ROSEHIP_LIBRARY_1(tanh)
__ROSEHIP_LIBRARY_1(tgamma)
__ROSEHIP_LIBRARY_2(atan2)
__ROSEHIP_LIBRARY_2(fdim)
__ROSEHIP_LIBRARY_2(fmod)
__ROSEHIP_LIBRARY_2(hypot)
__ROSEHIP_LIBRARY_2(nextafter)
__ROSEHIP_LIBRARY_2(remainder)

__ROSEHIP_WITH_FAST(cos, __cosf, __ocml_cos_f32)
__ROSEHIP_WITH_FAST(sin, __sinf, __ocml_sin_f32)
__ROSEHIP_WITH_FAST(tan, __tanf, __ocml_tan_f32)
__ROSEHIP_WITH_FAST(exp, __expf, __builtin_expf)
__ROSEHIP_WITH_FAST(exp2, __ocml_native_exp2_f32, __builtin_exp2f)
__ROSEHIP_WITH_FAST(log, __logf, __builtin_logf)
__ROSEHIP_WITH_FAST(log10, __log10f, __builtin_log10f)
__ROSEHIP_WITH_FAST(log2, __log2f, __builtin_log2f)

/* As in C++, a whole exponent makes the result a double. */
__ROSEHIP_DECLARE_2(pow)
template <class T, __rosehip::if_number<T> = 0>
__ROSEHIP_MATH(double, pow, (T x, int n), __is_same(T, float) || unsigned(n) <= 4 ? __rosehip::multiply_out(double(x), n) : __ocml_pow_f64(double(x), n))
__ROSEHIP_BINARY(pow, __ROSEHIP_IF_FAST(__ocml_native_pow_f32, __ocml_pow_f32), __ocml_pow_f64)

__ROSEHIP_TO_WHOLE(__ROSEHIP_LONG, lrint, rint)
__ROSEHIP_TO_WHOLE(__ROSEHIP_LONG, lround, round)
__ROSEHIP_TO_WHOLE(__ROSEHIP_LONG_LONG, llrint, rint)
__ROSEHIP_TO_WHOLE(__ROSEHIP_LONG_LONG, llround, round)

__ROSEHIP_PURE int __ocml_ilogb_f32(float);
__ROSEHIP_PURE int __ocml_ilogb_f64(double);
__ROSEHIP_OVERLOADS(__ROSEHIP_INT, ilogb, __ocml_ilogb_f32(x), __ocml_ilogb_f64(x), (), ())
__ROSEHIP_OVERLOADS(__ROSEHIP_REAL, frexp, __builtin_frexpf(x, n), __builtin_frexp(x, n), (, int *n), (, n))
__ROSEHIP_OVERLOADS(__ROSEHIP_REAL, ldexp, __builtin_ldexpf(x, n), __builtin_ldexp(x, n), (, int n), (, n))
__ROSEHIP_OVERLOADS(__ROSEHIP_REAL, scalbn, ldexp(x, n), ldexp(x, n), (, int n), (, n))
__ROSEHIP_OVERLOADS(__ROSEHIP_REAL, scalbln, ldexp(x, __rosehip::clamp_to_int(n)), ldexp(x, __rosehip::clamp_to_int(n)), (, long n), (, n))

__ROSEHIP_MATH(float, modff, (float x, float *whole), __builtin_modff(x, whole))
__ROSEHIP_MATH(float, modf, (float x, float *whole), __builtin_modff(x, whole))
__ROSEHIP_MATH(double, modf, (double x, double *whole), __builtin_modf(x, whole))

/* src/devlib/cuda/math.c defines these. */
extern "C" __device__ __attribute__((noconvergent)) float __nv_remquof(float, float, int *);
extern "C" __device__ __attribute__((noconvergent)) double __nv_remquo(double, double, int *);
__ROSEHIP_MATH(float, remquof, (float x, float y, int *quotient), __nv_remquof(x, y, quotient))
__ROSEHIP_MATH(float, remquo, (float x, float y, int *quotient), __nv_remquof(x, y, quotient))
__ROSEHIP_MATH(double, remquo, (double x, double y, int *quotient), __nv_remquo(x, y, quotient))
template <class T, class U, __rosehip::if_number<T> = 0, __rosehip::if_number<U> = 0>
__ROSEHIP_MATH(double, remquo, (T x, U y, int *quotient), __nv_remquo(x, y, quotient))

__ROSEHIP_MATH(float, fmaf, (float x, float y, float z), __builtin_fmaf(x, y, z))
__ROSEHIP_MATH(float, fma, (float x, float y, float z), __builtin_fmaf(x, y, z))
__ROSEHIP_MATH(double, fma, (double x, double y, double z), __builtin_fma(x, y, z))
template <class T, class U, class V, __rosehip::if_number<T> = 0, __rosehip::if_number<U> = 0, __rosehip::if_number<V> = 0>
__ROSEHIP_MATH(double, fma, (T x, U y, V z), __builtin_fma(x, y, z))

__ROSEHIP_MATH(float, nanf, (const char *), __builtin_nanf(""))
__ROSEHIP_MATH(double, nan, (const char *), __builtin_nan(""))

/* The least integer is its own absolute value. */
__ROSEHIP_MATH(int, abs, (int x), __builtin_elementwise_abs(x))
__ROSEHIP_MATH(long, abs, (long x), __builtin_elementwise_abs(x))
__ROSEHIP_MATH(long, labs, (long x), __builtin_elementwise_abs(x))
__ROSEHIP_MATH(long long, abs, (long long x), __builtin_elementwise_abs(x))
__ROSEHIP_MATH(long long, llabs, (long long x), __builtin_elementwise_abs(x))
__ROSEHIP_MATH(float, abs, (float x), __builtin_fabsf(x))
__ROSEHIP_MATH(double, abs, (double x), __builtin_fabs(x))

__ROSEHIP_STANDARD(abs) __ROSEHIP_STANDARD(labs) __ROSEHIP_STANDARD(llabs)
__ROSEHIP_STANDARD(fma) __ROSEHIP_STANDARD(fmaf) __ROSEHIP_STANDARD(modf) __ROSEHIP_STANDARD(modff)
__ROSEHIP_STANDARD(nan) __ROSEHIP_STANDARD(nanf) __ROSEHIP_STANDARD(remquo) __ROSEHIP_STANDARD(remquof)
/* clang-format on */

/* isnan, signbit, isless and their kin need nothing: <cmath> has them as constexpr functions over
 * builtins that make no call. */

#undef __ROSEHIP_TO_WHOLE
#undef __ROSEHIP_WITH_FAST
#undef __ROSEHIP_LIBRARY_2
#undef __ROSEHIP_LIBRARY_1
#undef __ROSEHIP_BUILT_IN_2
#undef __ROSEHIP_BUILT_IN_1
#undef __ROSEHIP_BINARY
#undef __ROSEHIP_MIXED
#undef __ROSEHIP_UNARY
#undef __ROSEHIP_OVERLOADS
#undef __ROSEHIP_LIST
#undef __ROSEHIP_LONG_LONG
#undef __ROSEHIP_LONG
#undef __ROSEHIP_INT
#undef __ROSEHIP_REAL

#endif
