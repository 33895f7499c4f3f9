/* What Clang's host code calls to convert to and from __bf16. ROCm links compiler-rt for these;
 * libgcc has every other such helper, and has these only from GCC 13 on. */
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* GCC 12 has no __bf16, but passes this type in the same register. */
typedef _Float16 bfloat16;

enum {
    DROPPED_BITS = 16,
    BELOW_HALF = (1 << (DROPPED_BITS - 1)) - 1, /* of the last place that is kept */
    QUIET_BIT = 0x40,
};

static uint32_t bits_of(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static float float_of(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the compiler chooses the names. */

float __extendbfsf2(bfloat16 value)
{
    uint16_t bits;
    memcpy(&bits, &value, sizeof bits);
    return float_of((uint32_t)bits << DROPPED_BITS);
}

bfloat16 __truncsfbf2(float value)
{
    uint32_t bits = bits_of(value), kept = bits >> DROPPED_BITS;
    uint16_t rounded =
        __builtin_isnan(value) ? kept | QUIET_BIT : (bits + BELOW_HALF + kept % 2) >> DROPPED_BITS;
    bfloat16 result;
    memcpy(&result, &rounded, sizeof result);
    return result;
}

/* A value between two floats goes by way of the one whose last bit is set, which rounds as the
 * value itself does. */
#define DEFINE_TRUNCATION(name, Wide)                                                              \
    bfloat16 name(Wide value)                                                                      \
    {                                                                                              \
        float near = (float)value;                                                                 \
        if (near == value || __builtin_isnan(near))                                                \
            return __truncsfbf2(near);                                                             \
        bool overshoots = value < 0 ? near < value : near > value;                                 \
        return __truncsfbf2(float_of((bits_of(near) - overshoots) | 1));                           \
    }

DEFINE_TRUNCATION(__truncdfbf2, double)
DEFINE_TRUNCATION(__truncxfbf2, long double)
#ifdef __SIZEOF_FLOAT128__
DEFINE_TRUNCATION(__trunctfbf2, __float128)
#else
DEFINE_TRUNCATION(__trunctfbf2, long double)
#endif

/* NOLINTEND(bugprone-reserved-identifier) */
