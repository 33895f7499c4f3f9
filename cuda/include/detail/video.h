/* Arithmetic on each byte or each half of a word: the SIMD video intrinsics and the DPX functions.
 * They are written on short vectors, which the kernel compiler keeps whole. */
#ifndef ROSEHIP_CUDA_DETAIL_VIDEO_H
#define ROSEHIP_CUDA_DETAIL_VIDEO_H

#include "integers.h"

namespace __rosehip
{
typedef signed char s4 __attribute__((vector_size(4)));
typedef unsigned char u4 __attribute__((vector_size(4)));
typedef short s2 __attribute__((vector_size(4)));
typedef unsigned short u2 __attribute__((vector_size(4)));
} // namespace __rosehip

#define __ROSEHIP_MIN __builtin_elementwise_min
#define __ROSEHIP_MAX __builtin_elementwise_max

/* `result` is computed from the vectors a and b. */
#define __ROSEHIP_UNARY(name, Vector, result)                                                      \
    __ROSEHIP_DEVICE unsigned name(unsigned x)                                                     \
    {                                                                                              \
        const __rosehip::Vector a = (__rosehip::Vector)x, zero = {};                               \
        return (unsigned)(result);                                                                 \
    }
#define __ROSEHIP_BINARY(name, Vector, result)                                                     \
    __ROSEHIP_DEVICE unsigned name(unsigned x, unsigned y)                                         \
    {                                                                                              \
        const __rosehip::Vector a = (__rosehip::Vector)x, b = (__rosehip::Vector)y;                \
        return (unsigned)(result);                                                                 \
    }

/* A true element has all its bits set, or with "set" is 1. */
#define __ROSEHIP_COMPARISON(name, Vector, op)                                                     \
    __ROSEHIP_BINARY(__vcmp##name, Vector, a op b)                                                 \
    __ROSEHIP_BINARY(__vset##name, Vector, (a op b) & 1)

/* `sign` is s or u, `saturated` ss or us, and `n` the number of elements. */
#define __ROSEHIP_OF_SIGN(sign, saturated, n)                                                      \
    __ROSEHIP_BINARY(__vadd##saturated##n, sign##n, __builtin_elementwise_add_sat(a, b))           \
    __ROSEHIP_BINARY(__vsub##saturated##n, sign##n, __builtin_elementwise_sub_sat(a, b))           \
    __ROSEHIP_BINARY(__vmin##sign##n, sign##n, __ROSEHIP_MIN(a, b))                                \
    __ROSEHIP_BINARY(__vmax##sign##n, sign##n, __ROSEHIP_MAX(a, b))                                \
    __ROSEHIP_BINARY(__vabsdiff##sign##n, sign##n, __ROSEHIP_MAX(a, b) - __ROSEHIP_MIN(a, b))      \
    __ROSEHIP_COMPARISON(lt##sign##n, sign##n, <)                                                  \
    __ROSEHIP_COMPARISON(le##sign##n, sign##n, <=)                                                 \
    __ROSEHIP_COMPARISON(gt##sign##n, sign##n, >)                                                  \
    __ROSEHIP_COMPARISON(ge##sign##n, sign##n, >=)                                                 \
    __ROSEHIP_DEVICE unsigned __vsad##sign##n(unsigned x, unsigned y)                              \
    {                                                                                              \
        const unsigned apart = __vabsdiff##sign##n(x, y);                                          \
        return n == 4 ? __dp4a(apart, 0x01010101U, 0U) : (apart >> 16) + (apart & 0xffff);         \
    }

/* An average rounds away from zero, and a halved sum down. The saturated negation is a sum, since
 * NVIDIA's assembler takes the negation of the least short for a positive number. */
#define __ROSEHIP_VIDEO(n)                                                                         \
    __ROSEHIP_OF_SIGN(s, ss, n)                                                                    \
    __ROSEHIP_OF_SIGN(u, us, n)                                                                    \
    __ROSEHIP_COMPARISON(eq##n, u##n, ==)                                                          \
    __ROSEHIP_COMPARISON(ne##n, u##n, !=)                                                          \
    __ROSEHIP_BINARY(__vadd##n, u##n, a + b)                                                       \
    __ROSEHIP_BINARY(__vsub##n, u##n, a - b)                                                       \
    __ROSEHIP_BINARY(__vhaddu##n, u##n, (a & b) + ((a ^ b) >> 1))                                  \
    __ROSEHIP_BINARY(__vavgu##n, u##n, (a | b) - ((a ^ b) >> 1))                                   \
    __ROSEHIP_BINARY(__vavgs##n, s##n,                                                             \
                     (a & b) + ((a ^ b) >> 1) +                                                    \
                         ((a ^ b) & 1 & (__builtin_elementwise_add_sat(a, b) >= 0)))               \
    __ROSEHIP_UNARY(__vneg##n, u##n, zero - a)                                                     \
    __ROSEHIP_UNARY(__vnegss##n, s##n, __builtin_elementwise_add_sat(~a, zero + 1))                \
    __ROSEHIP_UNARY(__vabs##n, s##n, __ROSEHIP_MAX(a, zero - a))                                   \
    __ROSEHIP_UNARY(__vabsss##n, s##n,                                                             \
                    __ROSEHIP_MAX(a, __builtin_elementwise_add_sat(~a, zero + 1)))

__ROSEHIP_VIDEO(2)
__ROSEHIP_VIDEO(4)

/* DPX. `Word` is the type of the arguments, and `Parts` how they are read. With _relu, the result
 * is at least 0. Sums wrap. */
#define __ROSEHIP_DPX(Word, name, parameters, ...)                                                 \
    __ROSEHIP_OPTIONAL __ROSEHIP_HOST_DEVICE Word name parameters                                  \
    {                                                                                              \
        return (Word)(__VA_ARGS__);                                                                \
    }

#define __ROSEHIP_DPX_BOUNDS(bound, pick, type, Word, Parts, Wrapping)                             \
    __ROSEHIP_DPX(Word, __vi##bound##3_##type, (Word a, Word b, Word c),                           \
                  pick(pick((Parts)a, (Parts)b), (Parts)c))                                        \
    __ROSEHIP_DPX(Word, __viadd##bound##_##type, (Word a, Word b, Word c),                         \
                  pick((Parts)((Wrapping)a + (Wrapping)b), (Parts)c))

#define __ROSEHIP_DPX_RELU(bound, pick, type, Word, Parts)                                         \
    __ROSEHIP_DPX(Word, __vi##bound##_##type##_relu, (Word a, Word b),                             \
                  __ROSEHIP_MAX(pick((Parts)a, (Parts)b), (Parts)0))                               \
    __ROSEHIP_DPX(Word, __vi##bound##3_##type##_relu, (Word a, Word b, Word c),                    \
                  __ROSEHIP_MAX((Parts)__vi##bound##3_##type(a, b, c), (Parts)0))                  \
    __ROSEHIP_DPX(Word, __viadd##bound##_##type##_relu, (Word a, Word b, Word c),                  \
                  __ROSEHIP_MAX((Parts)__viadd##bound##_##type(a, b, c), (Parts)0))

/* These also tell whether the first argument was taken, as it is in a tie. */
#define __ROSEHIP_DPX_WHICH(bound, op, type, Word)                                                 \
    __ROSEHIP_DPX(Word, __vib##bound##_##type, (Word a, Word b, bool *is_first),                   \
                  (*is_first = a op b) ? a : b)
#define __ROSEHIP_DPX_WHICH_HALVES(bound, pick, op, type, Parts)                                   \
    __ROSEHIP_DPX(unsigned, __vib##bound##_##type,                                                 \
                  (unsigned a, unsigned b, bool *is_high_first, bool *is_low_first),               \
                  *is_high_first = ((Parts)a)[1] op((Parts)b)[1],                                  \
                  *is_low_first = ((Parts)a)[0] op((Parts)b)[0], pick((Parts)a, (Parts)b))

#define __ROSEHIP_DPX_FUNCTIONS(bound, pick, op)                                                   \
    __ROSEHIP_DPX_BOUNDS(bound, pick, s32, int, int, unsigned)                                     \
    __ROSEHIP_DPX_BOUNDS(bound, pick, u32, unsigned, unsigned, unsigned)                           \
    __ROSEHIP_DPX_BOUNDS(bound, pick, s16x2, unsigned, __rosehip::s2, __rosehip::u2)               \
    __ROSEHIP_DPX_BOUNDS(bound, pick, u16x2, unsigned, __rosehip::u2, __rosehip::u2)               \
    __ROSEHIP_DPX_RELU(bound, pick, s32, int, int)                                                 \
    __ROSEHIP_DPX_RELU(bound, pick, s16x2, unsigned, __rosehip::s2)                                \
    __ROSEHIP_DPX_WHICH(bound, op, s32, int)                                                       \
    __ROSEHIP_DPX_WHICH(bound, op, u32, unsigned)                                                  \
    __ROSEHIP_DPX_WHICH_HALVES(bound, pick, op, s16x2, __rosehip::s2)                              \
    __ROSEHIP_DPX_WHICH_HALVES(bound, pick, op, u16x2, __rosehip::u2)

__ROSEHIP_DPX_FUNCTIONS(min, __ROSEHIP_MIN, <=)
__ROSEHIP_DPX_FUNCTIONS(max, __ROSEHIP_MAX, >=)

#undef __ROSEHIP_DPX_FUNCTIONS
#undef __ROSEHIP_DPX_WHICH_HALVES
#undef __ROSEHIP_DPX_WHICH
#undef __ROSEHIP_DPX_RELU
#undef __ROSEHIP_DPX_BOUNDS
#undef __ROSEHIP_DPX
#undef __ROSEHIP_VIDEO
#undef __ROSEHIP_OF_SIGN
#undef __ROSEHIP_COMPARISON
#undef __ROSEHIP_BINARY
#undef __ROSEHIP_UNARY
#undef __ROSEHIP_MAX
#undef __ROSEHIP_MIN

#endif
