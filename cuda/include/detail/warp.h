/* Votes, shuffles, matches and reductions among the lanes that a mask names. */
#ifndef ROSEHIP_CUDA_DETAIL_WARP_H
#define ROSEHIP_CUDA_DETAIL_WARP_H

#include "ids.h"

/* clang-format off */
__ROSEHIP_DEVICE unsigned __activemask() { return __nvvm_activemask(); }
__ROSEHIP_DEVICE void __syncwarp(unsigned mask = 0xffffffff) { __nvvm_bar_warp_sync(mask); }
__ROSEHIP_DEVICE int __all_sync(unsigned mask, int predicate) { return __nvvm_vote_all_sync(mask, predicate); }
__ROSEHIP_DEVICE int __any_sync(unsigned mask, int predicate) { return __nvvm_vote_any_sync(mask, predicate); }
__ROSEHIP_DEVICE int __uni_sync(unsigned mask, int predicate) { return __nvvm_vote_uni_sync(mask, predicate); }
__ROSEHIP_DEVICE unsigned __ballot_sync(unsigned mask, int predicate) { return __nvvm_vote_ballot_sync(mask, predicate); }

/* The forms without a mask, of chips before sm_70, join the active lanes. */
__ROSEHIP_OPTIONAL __ROSEHIP_DEVICE int __all(int predicate) { return __all_sync(__activemask(), predicate); }
__ROSEHIP_OPTIONAL __ROSEHIP_DEVICE int __any(int predicate) { return __any_sync(__activemask(), predicate); }
__ROSEHIP_OPTIONAL __ROSEHIP_DEVICE unsigned __ballot(int predicate) { return __ballot_sync(__activemask(), predicate); }
__ROSEHIP_OPTIONAL __ROSEHIP_DEVICE bool all(bool predicate) { return __all(predicate); }
__ROSEHIP_OPTIONAL __ROSEHIP_DEVICE bool any(bool predicate) { return __any(predicate); }
__ROSEHIP_OPTIONAL __ROSEHIP_DEVICE unsigned ballot(bool predicate) { return __ballot(predicate); }
/* clang-format on */

/* Lanes that only receive often pass a variable that they never set, hence maybe_undef. */
#define __ROSEHIP_SHUFFLE(T, name, Selector, ...)                                                  \
    __ROSEHIP_DEVICE T name##_sync(unsigned mask, __attribute__((maybe_undef)) T value,            \
                                   Selector selector, int width = warpSize)                        \
    {                                                                                              \
        return __VA_ARGS__;                                                                        \
    }                                                                                              \
    __ROSEHIP_OPTIONAL __ROSEHIP_DEVICE T name(__attribute__((maybe_undef)) T value,               \
                                               Selector selector, int width = warpSize)            \
    {                                                                                              \
        return name##_sync(__activemask(), value, selector, width);                                \
    }

#define __ROSEHIP_EACH_SHUFFLE(define, T)                                                          \
    define(T, __shfl, int) define(T, __shfl_up, unsigned) define(T, __shfl_down, unsigned)         \
        define(T, __shfl_xor, int)

/* The instruction's last operand holds the bits that a segment's lanes share, and the last lane
 * that may be read. */
#define __ROSEHIP_SHUFFLE_INT(name, Selector, mode, limit)                                         \
    __ROSEHIP_SHUFFLE(int, name, Selector,                                                         \
                      __nvvm_shfl_sync_##mode##_i32(mask, value, int(selector),                    \
                                                    (warpSize - width) << 8 | limit))
__ROSEHIP_SHUFFLE_INT(__shfl, int, idx, 31)
__ROSEHIP_SHUFFLE_INT(__shfl_up, unsigned, up, 0)
__ROSEHIP_SHUFFLE_INT(__shfl_down, unsigned, down, 31)
__ROSEHIP_SHUFFLE_INT(__shfl_xor, int, bfly, 31)
#undef __ROSEHIP_SHUFFLE_INT

#define __ROSEHIP_SHUFFLE_WORD(T, name, Selector)                                                  \
    __ROSEHIP_SHUFFLE(                                                                             \
        T, name, Selector,                                                                         \
        __builtin_bit_cast(T, name##_sync(mask, __builtin_bit_cast(int, value), selector, width)))
__ROSEHIP_EACH_SHUFFLE(__ROSEHIP_SHUFFLE_WORD, unsigned)
__ROSEHIP_EACH_SHUFFLE(__ROSEHIP_SHUFFLE_WORD, float)

namespace __rosehip
{
struct two_words {
    int low, high;
};
} // namespace __rosehip

#define __ROSEHIP_MOVE_WORD(name, word)                                                            \
    name##_sync(mask, __builtin_bit_cast(__rosehip::two_words, value).word, selector, width)
#define __ROSEHIP_SHUFFLE_WORDS(T, name, Selector)                                                 \
    __ROSEHIP_SHUFFLE(                                                                             \
        T, name, Selector,                                                                         \
        __builtin_bit_cast(T, (__rosehip::two_words{__ROSEHIP_MOVE_WORD(name, low),                \
                                                    __ROSEHIP_MOVE_WORD(name, high)})))
__ROSEHIP_EACH_SHUFFLE(__ROSEHIP_SHUFFLE_WORDS, long)
__ROSEHIP_EACH_SHUFFLE(__ROSEHIP_SHUFFLE_WORDS, unsigned long)
__ROSEHIP_EACH_SHUFFLE(__ROSEHIP_SHUFFLE_WORDS, long long)
__ROSEHIP_EACH_SHUFFLE(__ROSEHIP_SHUFFLE_WORDS, unsigned long long)
__ROSEHIP_EACH_SHUFFLE(__ROSEHIP_SHUFFLE_WORDS, double)
#undef __ROSEHIP_SHUFFLE_WORDS
#undef __ROSEHIP_MOVE_WORD

/* Values match if their bits do. */
#define __ROSEHIP_MATCHES(T, bits)                                                                 \
    __ROSEHIP_OPTIONAL __ROSEHIP_DEVICE unsigned __match_any_sync(unsigned mask, T value)          \
    {                                                                                              \
        return __nvvm_match_any_sync_i##bits(mask,                                                 \
                                             __builtin_bit_cast(__INT##bits##_TYPE__, value));     \
    }                                                                                              \
    __ROSEHIP_OPTIONAL __ROSEHIP_DEVICE unsigned __match_all_sync(unsigned mask, T value,          \
                                                                  int *all_match)                  \
    {                                                                                              \
        return __nvvm_match_all_sync_i##bits##p(                                                   \
            mask, __builtin_bit_cast(__INT##bits##_TYPE__, value), all_match);                     \
    }
__ROSEHIP_MATCHES(int, 32)
__ROSEHIP_MATCHES(unsigned, 32)
__ROSEHIP_MATCHES(float, 32)
__ROSEHIP_MATCHES(long, 64)
__ROSEHIP_MATCHES(unsigned long, 64)
__ROSEHIP_MATCHES(long long, 64)
__ROSEHIP_MATCHES(unsigned long long, 64)
__ROSEHIP_MATCHES(double, 64)
#undef __ROSEHIP_MATCHES

#define __ROSEHIP_REDUCE(T, name, operation)                                                       \
    __ROSEHIP_OPTIONAL __ROSEHIP_DEVICE T __reduce_##name##_sync(unsigned mask, T value)           \
    {                                                                                              \
        return T(__nvvm_redux_sync_##operation(value, mask));                                      \
    }
__ROSEHIP_REDUCE(int, add, add)
__ROSEHIP_REDUCE(int, min, min)
__ROSEHIP_REDUCE(int, max, max)
__ROSEHIP_REDUCE(unsigned, add, add)
__ROSEHIP_REDUCE(unsigned, min, umin)
__ROSEHIP_REDUCE(unsigned, max, umax)
__ROSEHIP_REDUCE(unsigned, and, and)
__ROSEHIP_REDUCE(unsigned, or, or)
__ROSEHIP_REDUCE(unsigned, xor, xor)
#undef __ROSEHIP_REDUCE

#endif
