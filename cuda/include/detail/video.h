/* Arithmetic on each byte or each half of a word: the SIMD video intrinsics and the DPX functions.
 */
#ifndef ROSEHIP_CUDA_DETAIL_VIDEO_H
#define ROSEHIP_CUDA_DETAIL_VIDEO_H

#include "integers.h"

#define __ROSEHIP_UNARY(name, result)                                                              \
    __ROSEHIP_DEVICE unsigned name(unsigned a)                                                     \
    {                                                                                              \
        return result;                                                                             \
    }
#define __ROSEHIP_BINARY(name, result)                                                             \
    __ROSEHIP_DEVICE unsigned name(unsigned a, unsigned b)                                         \
    {                                                                                              \
        return result;                                                                             \
    }

/* src/devlib/video.c defines these operations. */
#define __ROSEHIP_LIBRARY(name, operation)                                                         \
    __ROSEHIP_PURE unsigned __rosehip_video_##operation(unsigned, unsigned);                       \
    __ROSEHIP_BINARY(name, __rosehip_video_##operation(a, b))

/* The lowest bit of each of `n` elements. */
#define __ROSEHIP_ONES(n) (n == 4 ? 0x01010101U : 0x00010001U)

/* A true element has all its bits set, or with "set" is 1. */
#define __ROSEHIP_SET(name, n)                                                                     \
    __ROSEHIP_BINARY(__vset##name##n, __vcmp##name##n(a, b) & __ROSEHIP_ONES(n))
#define __ROSEHIP_COMPARISON(name, n, result)                                                      \
    __ROSEHIP_BINARY(__vcmp##name##n, result) __ROSEHIP_SET(name, n)

/* `sign` is s or u, and `saturated` ss or us. */
#define __ROSEHIP_OF_SIGN(sign, saturated, n)                                                      \
    __ROSEHIP_LIBRARY(__vadd##saturated##n, add_saturated_##sign##n)                               \
    __ROSEHIP_LIBRARY(__vsub##saturated##n, subtract_saturated_##sign##n)                          \
    __ROSEHIP_LIBRARY(__vmin##sign##n, min_##sign##n)                                              \
    __ROSEHIP_LIBRARY(__vmax##sign##n, max_##sign##n)                                              \
    __ROSEHIP_LIBRARY(__vcmplt##sign##n, less_##sign##n)                                           \
    __ROSEHIP_SET(lt##sign, n)                                                                     \
    __ROSEHIP_COMPARISON(gt##sign, n, __vcmplt##sign##n(b, a))                                     \
    __ROSEHIP_COMPARISON(le##sign, n, ~__vcmplt##sign##n(b, a))                                    \
    __ROSEHIP_COMPARISON(ge##sign, n, ~__vcmplt##sign##n(a, b))

#define __ROSEHIP_TOTAL(n, word)                                                                   \
    (n == 4 ? __dp4a(word, 0x01010101U, 0U) : (word >> 16) + (word & 0xffff))
#define __ROSEHIP_HALF_OF_ODD_BITS(n) (((a ^ b) & ~__ROSEHIP_ONES(n)) >> 1)
#define __ROSEHIP_TOPS(n) (__ROSEHIP_ONES(n) << (32 / n - 1))

/* An average rounds away from zero, and a halved sum down. */
#define __ROSEHIP_VIDEO(n)                                                                         \
    __ROSEHIP_OF_SIGN(s, ss, n)                                                                    \
    __ROSEHIP_OF_SIGN(u, us, n)                                                                    \
    __ROSEHIP_LIBRARY(__vadd##n, add_u##n)                                                         \
    __ROSEHIP_LIBRARY(__vsub##n, subtract_u##n)                                                    \
    __ROSEHIP_LIBRARY(__vcmpeq##n, equal_u##n)                                                     \
    __ROSEHIP_SET(eq, n)                                                                           \
    __ROSEHIP_COMPARISON(ne, n, ~__vcmpeq##n(a, b))                                                \
    __ROSEHIP_LIBRARY(__vabsdiffu##n, distance_u##n)                                               \
    __ROSEHIP_BINARY(__vabsdiffs##n, __vabsdiffu##n(a ^ __ROSEHIP_TOPS(n), b ^ __ROSEHIP_TOPS(n))) \
    __ROSEHIP_BINARY(__vsadu##n, __ROSEHIP_TOTAL(n, __vabsdiffu##n(a, b)))                         \
    __ROSEHIP_BINARY(__vsads##n, __ROSEHIP_TOTAL(n, __vabsdiffs##n(a, b)))                         \
    __ROSEHIP_BINARY(__vhaddu##n, (a & b) + __ROSEHIP_HALF_OF_ODD_BITS(n))                         \
    __ROSEHIP_BINARY(__vavgu##n, (a | b) - __ROSEHIP_HALF_OF_ODD_BITS(n))                          \
    __ROSEHIP_DEVICE unsigned __vavgs##n(unsigned a, unsigned b)                                   \
    {                                                                                              \
        const unsigned tops = __ROSEHIP_TOPS(n), biased = __vhaddu##n(a ^ tops, b ^ tops);         \
        return (biased + ((a ^ b) & biased >> (32 / n - 1) & __ROSEHIP_ONES(n))) ^ tops;           \
    }                                                                                              \
    __ROSEHIP_UNARY(__vneg##n, __vsub##n(0, a))                                                    \
    __ROSEHIP_UNARY(__vnegss##n, __vsubss##n(0, a))                                                \
    __ROSEHIP_UNARY(__vabs##n, __vabsdiffs##n(a, 0))                                               \
    __ROSEHIP_UNARY(__vabsss##n, __vmaxs##n(a, __vnegss##n(a)))

__ROSEHIP_VIDEO(2)
__ROSEHIP_VIDEO(4)

namespace __rosehip
{
typedef short s2 __attribute__((vector_size(4)));
typedef unsigned short u2 __attribute__((vector_size(4)));
} // namespace __rosehip

#define __ROSEHIP_MIN __builtin_elementwise_min
#define __ROSEHIP_MAX __builtin_elementwise_max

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
#undef __ROSEHIP_MAX
#undef __ROSEHIP_MIN
#undef __ROSEHIP_VIDEO
#undef __ROSEHIP_TOPS
#undef __ROSEHIP_HALF_OF_ODD_BITS
#undef __ROSEHIP_TOTAL
#undef __ROSEHIP_OF_SIGN
#undef __ROSEHIP_COMPARISON
#undef __ROSEHIP_SET
#undef __ROSEHIP_ONES
#undef __ROSEHIP_LIBRARY
#undef __ROSEHIP_BINARY
#undef __ROSEHIP_UNARY

#endif
