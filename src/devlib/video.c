/* What CUDA's SIMD video intrinsics are made of: arithmetic on each of the 2 halves or 4 bytes of a
 * word. A name has s or u for the sign. A true comparison sets all of an element's bits. */
#include "devlib/bits.h"

typedef int8_t s4 __attribute__((vector_size(4)));
typedef uint8_t u4 __attribute__((vector_size(4)));
typedef int16_t s2 __attribute__((vector_size(4)));
typedef uint16_t u2 __attribute__((vector_size(4)));

#define VIDEO(name, type, result)                                                                  \
    uint32_t __rosehip_video_##name##_##type(uint32_t x, uint32_t y)                               \
    {                                                                                              \
        type a = (type)x, b = (type)y;                                                             \
        return (uint32_t)(result);                                                                 \
    }

#define OF_SIGN(type)                                                                              \
    VIDEO(add_saturated, type, __builtin_elementwise_add_sat(a, b))                                \
    VIDEO(subtract_saturated, type, __builtin_elementwise_sub_sat(a, b))                           \
    VIDEO(min, type, __builtin_elementwise_min(a, b))                                              \
    VIDEO(max, type, __builtin_elementwise_max(a, b))                                              \
    VIDEO(less, type, a < b)

#define OF_COUNT(count)                                                                            \
    OF_SIGN(s##count)                                                                              \
    OF_SIGN(u##count)                                                                              \
    VIDEO(add, u##count, a + b)                                                                    \
    VIDEO(subtract, u##count, a - b)                                                               \
    VIDEO(distance, u##count, __builtin_elementwise_max(a, b) - __builtin_elementwise_min(a, b))   \
    VIDEO(equal, u##count, a == b)

OF_COUNT(2)
OF_COUNT(4)

/* `sum` plus the products of the two halves of `a` and the two low bytes of `b`. */
#define DOT(type, is_signed)                                                                       \
    uint32_t __rosehip_video_dot_##type(uint32_t a, uint32_t b, uint32_t sum)                      \
    {                                                                                              \
        return sum + (uint32_t)(field(a, 0, 16, is_signed) * field(b, 0, 8, is_signed) +           \
                                field(a, 16, 16, is_signed) * field(b, 8, 8, is_signed));          \
    }

DOT(s2, true)
DOT(u2, false)

/* PTX's prmt. Each of the four low nibbles of `selectors` picks a byte of high:low, and its top bit
 * asks for that byte's sign instead. */
uint32_t __rosehip_video_permute(uint32_t low, uint32_t high, uint32_t selectors)
{
    uint32_t pairs = (selectors & 0xff) | (selectors & 0xff00) << 8;
    uint32_t spread = (pairs & 0x000f000f) | (pairs & 0x00f000f0) << 4;
    uint32_t bytes = __devlib_pick_bytes(high, low, spread & 0x07070707);
    uint32_t filled = (spread >> 3 & 0x01010101) * 0xff;
    return (bytes & ~filled) | ((bytes >> 7 & 0x01010101) * 0xff & filled);
}
