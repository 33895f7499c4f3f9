/* The operators of the 16-bit floating types. The macros go inside the class: as friends, the
 * operators are found only for an operand of that type, and never for one that merely converts. */
#ifndef ROSEHIP_DEVICE_FLOAT16_OPERATORS_H
#define ROSEHIP_DEVICE_FLOAT16_OPERATORS_H

#include <hip/amd_detail/host_defines.h>
#include <rosehip/device/traits.h>

/* Takes a class that converts to a number, and has no way of its own to
 * the type. ROCm's constructors from float and double do that; a template would not. */
#define __ROSEHIP_IF_NUMBER_CLASS(T, Real)                                                         \
    typename __rosehip::enable_if<__is_class(T) && !__is_base_of(Real, T),                         \
                                  int>::type = 0,                                                  \
                                  __rosehip::if_convertible<const T &, double> = 0,                \
                                  typename __rosehip::enable_if <                                  \
                                          !__rosehip::converts<const T &, Real>::value &&          \
                                      !__rosehip::converts<const T &, Real##_raw>::value,          \
                                  int > ::type = 0
#define __ROSEHIP_FROM_NUMBER_CLASSES(Real)                                                        \
    template <class T, __ROSEHIP_IF_NUMBER_CLASS(T, Real)>                                         \
    __ROSEHIP_HOST_DEVICE explicit Real(const T &number) : Real(static_cast<double>(number))       \
    {                                                                                              \
    }                                                                                              \
    template <class T, __ROSEHIP_IF_NUMBER_CLASS(T, Real)>                                         \
    __ROSEHIP_HOST_DEVICE Real &operator=(const T &number)                                         \
    {                                                                                              \
        return *this = Real(number);                                                               \
    }

#define __ROSEHIP_BINARY_OPERATOR(Result, T, op, result)                                           \
    friend __ROSEHIP_HOST_DEVICE Result operator op(const T &a, const T &b)                        \
    {                                                                                              \
        return result;                                                                             \
    }

#define __ROSEHIP_ARITHMETIC_OPERATOR(T, op, apply)                                                \
    __ROSEHIP_BINARY_OPERATOR(T, T, op, apply(T, op))                                              \
    friend __ROSEHIP_HOST_DEVICE T &operator op## = (T & a, const T &b)                            \
    {                                                                                              \
        return a = a op b;                                                                         \
    }

#define __ROSEHIP_STEP_OPERATOR(T, op, step, one)                                                  \
    friend __ROSEHIP_HOST_DEVICE T &operator op(T &a)                                              \
    {                                                                                              \
        return a step one;                                                                         \
    }                                                                                              \
    friend __ROSEHIP_HOST_DEVICE T operator op(T &a, int)                                          \
    {                                                                                              \
        const T before = a;                                                                        \
        a step one;                                                                                \
        return before;                                                                             \
    }

/* apply(T, op) is `a op b` as a T, and `negated` is -a. */
#define __ROSEHIP_ARITHMETIC_OPERATORS(T, apply, negated, one)                                     \
    __ROSEHIP_ARITHMETIC_OPERATOR(T, +, apply)                                                     \
    __ROSEHIP_ARITHMETIC_OPERATOR(T, -, apply)                                                     \
    __ROSEHIP_ARITHMETIC_OPERATOR(T, *, apply)                                                     \
    __ROSEHIP_ARITHMETIC_OPERATOR(T, /, apply)                                                     \
    __ROSEHIP_STEP_OPERATOR(T, ++, +=, one)                                                        \
    __ROSEHIP_STEP_OPERATOR(T, --, -=, one)                                                        \
    friend __ROSEHIP_HOST_DEVICE T operator+(const T &a)                                           \
    {                                                                                              \
        return a;                                                                                  \
    }                                                                                              \
    friend __ROSEHIP_HOST_DEVICE T operator-(const T &a)                                           \
    {                                                                                              \
        return negated;                                                                            \
    }

/* test(op) is `a op b`. Only != is true of a NaN. */
#define __ROSEHIP_COMPARISON_OPERATORS(T, test)                                                    \
    __ROSEHIP_BINARY_OPERATOR(bool, T, ==, test(==))                                               \
    __ROSEHIP_BINARY_OPERATOR(bool, T, !=, !(a == b))                                              \
    __ROSEHIP_BINARY_OPERATOR(bool, T, <, test(<))                                                 \
    __ROSEHIP_BINARY_OPERATOR(bool, T, >, b < a)                                                   \
    __ROSEHIP_BINARY_OPERATOR(bool, T, <=, test(<=))                                               \
    __ROSEHIP_BINARY_OPERATOR(bool, T, >=, b <= a)

/* Choices for `apply` and `test`. */
#define __ROSEHIP_APPLY_AS_FLOAT(T, op) T(float(a) op float(b))
#define __ROSEHIP_TEST_AS_FLOAT(op) (float(a) op float(b))
#define __ROSEHIP_APPLY_TO_DATA(T, op)                                                             \
    __half_raw                                                                                     \
    {                                                                                              \
        {                                                                                          \
            __rosehip::to_half(__rosehip::half_operand(a.data) op __rosehip::half_operand(b.data)) \
        }                                                                                          \
    }
#define __ROSEHIP_TEST_DATA(op) (__rosehip::half_operand(a.data) op __rosehip::half_operand(b.data))
#define __ROSEHIP_APPLY_TO_HALVES(T, op) T(a.x op b.x, a.y op b.y)
#define __ROSEHIP_TEST_BOTH_HALVES(op) (a.x op b.x && a.y op b.y)

#endif
