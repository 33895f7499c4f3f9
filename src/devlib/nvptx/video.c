/* The functions of devlib/video.c for which LLVM would take each word apart. Where there is no
 * instruction, the low seven bits of all bytes are computed at once, so that no carry leaves a
 * byte, and then the top bits. */
#include <stdint.h>

static const uint32_t tops = 0x80808080, rests = 0x7f7f7f7f;

/* Copies the top bit of each byte through it. */
static uint32_t fill(uint32_t word)
{
    const int signs_of_all_bytes = 0xba98;
    return (uint32_t)__nvvm_prmt((int)word, 0, signs_of_all_bytes);
}

static uint32_t choose(uint32_t mask, uint32_t if_set, uint32_t if_clear)
{
    return (mask & if_set) | (~mask & if_clear);
}

static uint32_t add_rests(uint32_t a, uint32_t b) { return (a & rests) + (b & rests); }
static uint32_t subtract_rests(uint32_t a, uint32_t b) { return (a | tops) - (b & rests); }

#define VIDEO(name) uint32_t __rosehip_video_##name(uint32_t a, uint32_t b)

VIDEO(add_u4) { return add_rests(a, b) ^ ((a ^ b) & tops); }
VIDEO(subtract_u4) { return subtract_rests(a, b) ^ (~(a ^ b) & tops); }
VIDEO(equal_u4) { return fill(~(add_rests(a ^ b, rests) | (a ^ b))); }

VIDEO(less_u4) { return fill(choose(a ^ b, b, ~subtract_rests(a, b))); }
VIDEO(less_s4) { return fill(choose(a ^ b, a, ~subtract_rests(a, b))); }
VIDEO(min_u4) { return choose(__rosehip_video_less_u4(a, b), a, b); }
VIDEO(min_s4) { return choose(__rosehip_video_less_s4(a, b), a, b); }
VIDEO(max_u4) { return choose(__rosehip_video_less_u4(a, b), b, a); }
VIDEO(max_s4) { return choose(__rosehip_video_less_s4(a, b), b, a); }

VIDEO(add_saturated_u4)
{
    return __rosehip_video_add_u4(a, b) | fill(choose(a ^ b, add_rests(a, b), a));
}

VIDEO(subtract_saturated_u4)
{
    return __rosehip_video_subtract_u4(a, b) & ~__rosehip_video_less_u4(a, b);
}

/* A result overflows towards the sign of a. */
VIDEO(add_saturated_s4)
{
    uint32_t sum = __rosehip_video_add_u4(a, b);
    return choose(fill(~(a ^ b) & (a ^ sum)), fill(a) ^ rests, sum);
}

VIDEO(subtract_saturated_s4)
{
    uint32_t difference = __rosehip_video_subtract_u4(a, b);
    return choose(fill((a ^ b) & (a ^ difference)), fill(a) ^ rests, difference);
}

VIDEO(distance_u4)
{
    uint32_t distances;
    __asm__("vabsdiff4.u32.u32.u32 %0, %1, %2, %3;" : "=r"(distances) : "r"(a), "r"(b), "r"(0));
    return distances;
}

#define DOT(type, types)                                                                           \
    uint32_t __rosehip_video_dot_##type(uint32_t a, uint32_t b, uint32_t sum)                      \
    {                                                                                              \
        __asm__("dp2a.lo." types " %0, %1, %2, %3;" : "=r"(sum) : "r"(a), "r"(b), "r"(sum));       \
        return sum;                                                                                \
    }

DOT(s2, "s32.s32")
DOT(u2, "u32.u32")

uint32_t __rosehip_video_permute(uint32_t low, uint32_t high, uint32_t selectors)
{
    return (uint32_t)__nvvm_prmt((int)low, (int)high, (int)selectors);
}
