/* The operators of the 16-bit floating types, written over their functions. */
#ifndef ROSEHIP_DEVICE_FLOAT16_OPERATORS_H
#define ROSEHIP_DEVICE_FLOAT16_OPERATORS_H

#include <hip/amd_detail/host_defines.h>

/* `result` is an expression in a and b. */
#define __ROSEHIP_ARITHMETIC_OPERATOR(T, op, result)                                               \
    __ROSEHIP_HOST_DEVICE T operator op(const T &a, const T &b)                                    \
    {                                                                                              \
        return result;                                                                             \
    }                                                                                              \
    __ROSEHIP_HOST_DEVICE T &operator op## = (T & a, const T &b)                                   \
    {                                                                                              \
        return a = result;                                                                         \
    }

#define __ROSEHIP_STEP_OPERATOR(T, op, step, one)                                                  \
    __ROSEHIP_HOST_DEVICE T &operator op(T &a)                                                     \
    {                                                                                              \
        return a step one;                                                                         \
    }                                                                                              \
    __ROSEHIP_HOST_DEVICE T operator op(T &a, int)                                                 \
    {                                                                                              \
        const T before = a;                                                                        \
        a step one;                                                                                \
        return before;                                                                             \
    }

/* `negated` is an expression in a. */
#define __ROSEHIP_UNARY_OPERATORS(T, negated, one)                                                 \
    __ROSEHIP_HOST_DEVICE T operator+(const T &a)                                                  \
    {                                                                                              \
        return a;                                                                                  \
    }                                                                                              \
    __ROSEHIP_HOST_DEVICE T operator-(const T &a)                                                  \
    {                                                                                              \
        return negated;                                                                            \
    }                                                                                              \
    __ROSEHIP_STEP_OPERATOR(T, ++, +=, one)                                                        \
    __ROSEHIP_STEP_OPERATOR(T, --, -=, one)

#define __ROSEHIP_COMPARISON_OPERATOR(T, op, result)                                               \
    __ROSEHIP_HOST_DEVICE bool operator op(const T &a, const T &b)                                 \
    {                                                                                              \
        return result;                                                                             \
    }

#define __ROSEHIP_FLOAT16_ARITHMETIC(H, H2, op, function)                                          \
    __ROSEHIP_ARITHMETIC_OPERATOR(H, op, function(a, b))                                           \
    __ROSEHIP_ARITHMETIC_OPERATOR(H2, op, H2(a.x op b.x, a.y op b.y))

/* Two pairs compare true when both halves do, and differ when either does. */
#define __ROSEHIP_FLOAT16_COMPARISON(H, H2, op, function, join)                                    \
    __ROSEHIP_COMPARISON_OPERATOR(H, op, function(a, b))                                           \
    __ROSEHIP_COMPARISON_OPERATOR(H2, op, a.x op b.x join a.y op b.y)

#define __ROSEHIP_FLOAT16_OPERATORS(H, H2, one)                                                    \
    __ROSEHIP_FLOAT16_ARITHMETIC(H, H2, +, __hadd)                                                 \
    __ROSEHIP_FLOAT16_ARITHMETIC(H, H2, -, __hsub)                                                 \
    __ROSEHIP_FLOAT16_ARITHMETIC(H, H2, *, __hmul)                                                 \
    __ROSEHIP_FLOAT16_ARITHMETIC(H, H2, /, __hdiv)                                                 \
    __ROSEHIP_UNARY_OPERATORS(H, __hneg(a), one)                                                   \
    __ROSEHIP_UNARY_OPERATORS(H2, __hneg2(a), H2(one, one))                                        \
    __ROSEHIP_FLOAT16_COMPARISON(H, H2, ==, __heq, &&)                                             \
    __ROSEHIP_FLOAT16_COMPARISON(H, H2, !=, __hne, ||)                                             \
    __ROSEHIP_FLOAT16_COMPARISON(H, H2, <, __hlt, &&)                                              \
    __ROSEHIP_FLOAT16_COMPARISON(H, H2, <=, __hle, &&)                                             \
    __ROSEHIP_FLOAT16_COMPARISON(H, H2, >, __hgt, &&)                                              \
    __ROSEHIP_FLOAT16_COMPARISON(H, H2, >=, __hge, &&)

#endif
