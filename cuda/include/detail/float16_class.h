/* What the classes of half precision and bfloat16 are made of. They have the very overloads that
 * NVIDIA's have, so that a program's calls resolve as they do there. */
#ifndef ROSEHIP_CUDA_DETAIL_FLOAT16_CLASS_H
#define ROSEHIP_CUDA_DETAIL_FLOAT16_CLASS_H

#include "../device_functions.h"

#include <rosehip/device/rounding.h>

namespace __rosehip
{

/* Truncates and saturates. A NaN gives 0, or the top bit alone in 64 bits. */
template <class Integer> __ROSEHIP_HOST_DEVICE Integer to_cuda_integer(float x)
{
#ifdef __CUDA_ARCH__
    if (sizeof(Integer) == sizeof(int))
        return Integer(x);
#endif
    return sizeof(Integer) == sizeof(long long) && x != x ? Integer(1ULL << 63)
                                                          : to_integer<Integer>(x);
}

} // namespace __rosehip

/* The members that copy the bits in __x. */
#define __ROSEHIP_RAW_MEMBERS(Real)                                                                \
    Real() = default;                                                                              \
    __ROSEHIP_HOST_DEVICE constexpr Real(const Real##_raw &raw) : __x(raw.x) {}                    \
    __ROSEHIP_HOST_DEVICE Real &operator=(const Real##_raw &raw)                                   \
    {                                                                                              \
        return *this = Real(raw);                                                                  \
    }                                                                                              \
    __ROSEHIP_OPTIONAL __ROSEHIP_HOST_DEVICE volatile Real &operator=(                             \
        const Real##_raw &raw) volatile                                                            \
    {                                                                                              \
        __x = raw.x;                                                                               \
        return *this;                                                                              \
    }                                                                                              \
    __ROSEHIP_OPTIONAL __ROSEHIP_HOST_DEVICE volatile Real &operator=(                             \
        const volatile Real##_raw &raw) volatile                                                   \
    {                                                                                              \
        __x = raw.x;                                                                               \
        return *this;                                                                              \
    }                                                                                              \
    __ROSEHIP_HOST_DEVICE operator Real##_raw() const                                              \
    {                                                                                              \
        return {__x};                                                                              \
    }                                                                                              \
    __ROSEHIP_HOST_DEVICE operator Real##_raw() const volatile                                     \
    {                                                                                              \
        return {__x};                                                                              \
    }

#define __ROSEHIP_FROM_NUMBER(Real, T)                                                             \
    __ROSEHIP_HOST_DEVICE Real(T value) : Real(__nearest(__rosehip::round_to_odd(value))) {}
#define __ROSEHIP_ASSIGN_NUMBER(Real, T)                                                           \
    __ROSEHIP_FROM_NUMBER(Real, T)                                                                 \
    __ROSEHIP_HOST_DEVICE Real &operator=(T value)                                                 \
    {                                                                                              \
        return *this = Real(value);                                                                \
    }
#define __ROSEHIP_AS_INTEGER(T)                                                                    \
    __ROSEHIP_HOST_DEVICE operator T() const                                                       \
    {                                                                                              \
        return __rosehip::to_cuda_integer<T>(__value());                                           \
    }

#if defined(__CUDACC__) ||                                                                         \
    !defined(__CUDA_FP16_DISABLE_IMPLICIT_INTEGER_CONVERTS_FOR_HOST_COMPILERS__)
#define __ROSEHIP_INTEGER_MEMBERS(Real)                                                            \
    __ROSEHIP_ASSIGN_NUMBER(Real, short)                                                           \
    __ROSEHIP_ASSIGN_NUMBER(Real, unsigned short)                                                  \
    __ROSEHIP_ASSIGN_NUMBER(Real, int)                                                             \
    __ROSEHIP_ASSIGN_NUMBER(Real, unsigned)                                                        \
    __ROSEHIP_ASSIGN_NUMBER(Real, long)                                                            \
    __ROSEHIP_ASSIGN_NUMBER(Real, unsigned long)                                                   \
    __ROSEHIP_ASSIGN_NUMBER(Real, long long)                                                       \
    __ROSEHIP_ASSIGN_NUMBER(Real, unsigned long long)                                              \
    __ROSEHIP_EACH_INTEGER(__ROSEHIP_AS_INTEGER)                                                   \
    __ROSEHIP_HOST_DEVICE constexpr operator bool() const                                          \
    {                                                                                              \
        return (__x & 0x7fff) != 0;                                                                \
    }
#else
#define __ROSEHIP_INTEGER_MEMBERS(Real)
#endif

/* The conversions to and from numbers, over the class's __nearest(float) and __value(). */
#define __ROSEHIP_NUMBER_MEMBERS(Real)                                                             \
    __ROSEHIP_ASSIGN_NUMBER(Real, float)                                                           \
    __ROSEHIP_ASSIGN_NUMBER(Real, double)                                                          \
    __ROSEHIP_HOST_DEVICE operator float() const                                                   \
    {                                                                                              \
        return __value();                                                                          \
    }                                                                                              \
    __ROSEHIP_INTEGER_MEMBERS(Real)

#define __ROSEHIP_PAIR_CLASS(Real, Pair)                                                           \
    struct __align__(4) Pair {                                                                     \
        Real x, y;                                                                                 \
        Pair() = default;                                                                          \
        __ROSEHIP_HOST_DEVICE constexpr Pair(const Real &low, const Real &high)                    \
            : x(low), y(high) {}                                                                   \
        __ROSEHIP_HOST_DEVICE constexpr Pair(const Pair##_raw &raw)                                \
            : x(Real##_raw{raw.x}), y(Real##_raw{raw.y})                                           \
        {                                                                                          \
        }                                                                                          \
        __ROSEHIP_HOST_DEVICE operator Pair##_raw() const                                          \
        {                                                                                          \
            return __rosehip::bit_cast<Pair##_raw>(*this);                                         \
        }                                                                                          \
    };

/* The operators give way to a program's own, which it may have for older chips. */
#define __ROSEHIP_OPERATOR(Result, op, parameters, ...)                                            \
    __ROSEHIP_OPTIONAL __ROSEHIP_HOST_DEVICE Result operator op parameters                         \
    {                                                                                              \
        return __VA_ARGS__;                                                                        \
    }
#define __ROSEHIP_ARITHMETIC_OPERATOR(T, op, assignment, function)                                 \
    __ROSEHIP_OPERATOR(T, op, (const T &a, const T &b), function(a, b))                            \
    __ROSEHIP_OPERATOR(T &, assignment, (T & a, const T &b), a = function(a, b))
#define __ROSEHIP_STEP_OPERATOR(T, op, function, one)                                              \
    __ROSEHIP_OPERATOR(T &, op, (T & a), a = function(a, one))                                     \
    __ROSEHIP_OPTIONAL __ROSEHIP_HOST_DEVICE T operator op(T &a, int)                              \
    {                                                                                              \
        const T before = a;                                                                        \
        a = function(a, one);                                                                      \
        return before;                                                                             \
    }
#define __ROSEHIP_TEST_OPERATOR(T, op, function)                                                   \
    __ROSEHIP_OPERATOR(bool, op, (const T &a, const T &b), function(a, b))

/* For a pair, `both` is b and `n` is 2: a comparison, even !=, must hold of both halves. */
#define __ROSEHIP_OPERATORS(T, both, n, one)                                                       \
    __ROSEHIP_ARITHMETIC_OPERATOR(T, +, +=, __hadd##n)                                             \
    __ROSEHIP_ARITHMETIC_OPERATOR(T, -, -=, __hsub##n)                                             \
    __ROSEHIP_ARITHMETIC_OPERATOR(T, *, *=, __hmul##n)                                             \
    __ROSEHIP_ARITHMETIC_OPERATOR(T, /, /=, __h##n##div)                                           \
    __ROSEHIP_STEP_OPERATOR(T, ++, __hadd##n, one)                                                 \
    __ROSEHIP_STEP_OPERATOR(T, --, __hsub##n, one)                                                 \
    __ROSEHIP_OPERATOR(T, +, (const T &a), a)                                                      \
    __ROSEHIP_OPERATOR(T, -, (const T &a), __hneg##n(a))                                           \
    __ROSEHIP_TEST_OPERATOR(T, ==, __h##both##eq##n)                                               \
    __ROSEHIP_TEST_OPERATOR(T, !=, __h##both##neu##n)                                              \
    __ROSEHIP_TEST_OPERATOR(T, <, __h##both##lt##n)                                                \
    __ROSEHIP_TEST_OPERATOR(T, <=, __h##both##le##n)                                               \
    __ROSEHIP_TEST_OPERATOR(T, >, __h##both##gt##n)                                                \
    __ROSEHIP_TEST_OPERATOR(T, >=, __h##both##ge##n)

#endif
