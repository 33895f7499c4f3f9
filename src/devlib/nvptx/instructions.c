/* What NVIDIA has an instruction for. A function named as one of the device library replaces it. */
#include "devlib/reductions.h"

#include <stdbool.h>
#include <stdint.h>

/* AMD's approximate instructions, which flush float denormals too. */
float __nvptx_rcp_f32(float x) { return __nvvm_rcp_approx_ftz_f(x); }
float __nvptx_rsq_f32(float x) { return __nvvm_rsqrt_approx_ftz_f(x); }
float __nvptx_sqrt_f32(float x) { return __nvvm_sqrt_approx_ftz_f(x); }
double __nvptx_rcp_f64(double x) { return __nvvm_rcp_rn_d(x); }
double __nvptx_rsq_f64(double x) { return __nvvm_rsqrt_approx_d(x); }
double __nvptx_sqrt_f64(double x) { return __nvvm_sqrt_rn_d(x); }

/* rsqrtf keeps them. libdevice's is used where there is one. */
float __ocml_rsqrt_f32(float x) { return __nvvm_rsqrt_approx_f(x); }

float __ocml_native_divide_f32(float x, float y) { return __nvvm_div_approx_f(x, y); }

static const float log2_e = 0x1.715476p+0F, log2_10 = 0x1.a934f0p+1F;
static const float ln_2 = 0x1.62e430p-1F, log10_2 = 0x1.344136p-2F;

float __ocml_native_exp2_f32(float x) { return __nvvm_ex2_approx_ftz_f(x); }
float __ocml_native_exp_f32(float x) { return __nvvm_ex2_approx_ftz_f(x * log2_e); }
float __ocml_native_exp10_f32(float x) { return __nvvm_ex2_approx_ftz_f(x * log2_10); }
float __ocml_native_log2_f32(float x) { return __nvvm_lg2_approx_ftz_f(x); }
float __ocml_native_log_f32(float x) { return __nvvm_lg2_approx_f(x) * ln_2; }
float __ocml_native_log10_f32(float x) { return __nvvm_lg2_approx_f(x) * log10_2; }
float __ocml_native_sin_f32(float x) { return __nvvm_sin_approx_f(x); }
float __ocml_native_cos_f32(float x) { return __nvvm_cos_approx_f(x); }

/* What depends on the exponent alone can leave a loop. */
float __ocml_native_pow_f32(float x, float y)
{
    float size = __nvvm_ex2_approx_ftz_f(y * __nvvm_lg2_approx_ftz_f(__builtin_fabsf(x)));
    bool is_whole = __builtin_elementwise_trunc(y) == y;
    bool is_even = __builtin_elementwise_trunc(y / 2) == y / 2;
    float sign_if_negative = is_even ? 1 : is_whole ? -1 : __builtin_nanf("");
    return y == 0 ? 1 : x < 0 ? size * sign_if_negative : size;
}

/* The instruction gives all NaNs the same bits, where HIP keeps their upper half. */
uint32_t __rosehip_bfloat16_nearest(float x)
{
    uint32_t bits = __builtin_bit_cast(uint32_t, x), nan = bits >> 16 | ((bits & 0xffff) != 0);
    uint32_t rounded = __builtin_bit_cast(uint16_t, (__bf16)x);
    return x != x ? nan : rounded;
}

static __bf16 bfloat_of(uint32_t bits) { return __builtin_bit_cast(__bf16, (uint16_t)bits); }

uint32_t __rosehip_bfloat16_fma(uint32_t x, uint32_t y, uint32_t z)
{
    __bf16 sum = __builtin_elementwise_fma(bfloat_of(x), bfloat_of(y), bfloat_of(z));
    return __builtin_bit_cast(uint16_t, sum);
}

#define ROUNDED_IN(mode, ptx, real, bits, letter)                                                  \
    real __ocml_add_##mode##_f##bits(real a, real b) { return __nvvm_add_##ptx##_##letter(a, b); } \
    real __ocml_sub_##mode##_f##bits(real a, real b)                                               \
    {                                                                                              \
        return __nvvm_add_##ptx##_##letter(a, -b);                                                 \
    }                                                                                              \
    real __ocml_mul_##mode##_f##bits(real a, real b) { return __nvvm_mul_##ptx##_##letter(a, b); } \
    real __ocml_div_##mode##_f##bits(real a, real b) { return __nvvm_div_##ptx##_##letter(a, b); } \
    real __ocml_sqrt_##mode##_f##bits(real a) { return __nvvm_sqrt_##ptx##_##letter(a); }          \
    real __ocml_fma_##mode##_f##bits(real a, real b, real c)                                       \
    {                                                                                              \
        return __nvvm_fma_##ptx##_##letter(a, b, c);                                               \
    }
#define ROUNDED(mode, ptx) ROUNDED_IN(mode, ptx, float, 32, f) ROUNDED_IN(mode, ptx, double, 64, d)

ROUNDED(rtn, rm)
ROUNDED(rtp, rp)
ROUNDED(rtz, rz)

#define DOT(name, types)                                                                           \
    uint32_t __devlib_dot_##name(uint32_t a, uint32_t b)                                           \
    {                                                                                              \
        uint32_t sum;                                                                              \
        __asm__("dp4a." types " %0, %1, %2, 0;" : "=r"(sum) : "r"(a), "r"(b));                     \
        return sum;                                                                                \
    }

DOT(signed, "s32.s32")
DOT(unsigned, "u32.u32")
DOT(mixed, "u32.s32")

/* These two save an addition. */
uint32_t __amdgcn_sdot4(int32_t a, int32_t b, int32_t start, bool clamp)
{
    int32_t sum;
    __asm__("dp4a.s32.s32 %0, %1, %2, %3;" : "=r"(sum) : "r"(a), "r"(b), "r"(clamp ? 0 : start));
    return (uint32_t)(clamp ? __builtin_elementwise_add_sat(sum, start) : sum);
}

uint32_t __amdgcn_udot4(uint32_t a, uint32_t b, uint32_t start, bool clamp)
{
    uint32_t sum;
    __asm__("dp4a.u32.u32 %0, %1, %2, %3;" : "=r"(sum) : "r"(a), "r"(b), "r"(clamp ? 0 : start));
    return clamp ? __builtin_elementwise_add_sat(sum, start) : sum;
}

/* The instruction takes its selectors as four nibbles. */
uint32_t __devlib_pick_bytes(uint32_t high, uint32_t low, uint32_t selectors)
{
    uint32_t bytes = selectors & 0x07070707, pairs = bytes | bytes >> 4;
    uint32_t nibbles = (pairs & 0xff) | (pairs >> 8 & 0xff00);
    return (uint32_t)__nvvm_prmt((int)low, (int)high, (int)nibbles);
}

enum { WARP_SIZE = 32, LAST_LANE = WARP_SIZE - 1 };

/* Those of `lanes` whose target is this thread. */
static uint32_t find_senders(uint32_t lanes, uint32_t target)
{
    uint32_t self = (uint32_t)__nvvm_read_ptx_sreg_laneid(), senders = lanes;
    for (uint32_t bit = 1; bit < WARP_SIZE; bit *= 2) {
        uint32_t with_bit = __nvvm_vote_ballot_sync(lanes, target & bit);
        senders &= self & bit ? with_bit : ~with_bit;
    }
    return senders;
}

static uint32_t receive(uint32_t lanes, uint32_t senders, uint32_t value)
{
    int source = senders ? LAST_LANE - __builtin_clz(senders) : __nvvm_read_ptx_sreg_laneid();
    uint32_t moved = (uint32_t)__nvvm_shfl_sync_idx_i32(lanes, (int)value, source, LAST_LANE);
    return senders ? moved : 0;
}

/* AMD's ds_permute: each lane gets the value of the highest lane that sends to it, or 0. */
uint32_t __nvptx_send(uint32_t lanes, uint32_t target, uint32_t value)
{
    return receive(lanes, find_senders(lanes, target), value);
}

static uint32_t find_senders_to_half(uint32_t half, uint32_t target)
{
    return find_senders(UINT32_MAX, target) &
           __nvvm_vote_ballot_sync(UINT32_MAX, target / WARP_SIZE == half);
}

/* The same for one half of a paired wave. An inactive lane's target lies beyond the wave. */
uint32_t __nvptx_send_paired(uint32_t half, uint32_t lower_target, uint32_t lower_value,
                             uint32_t upper_target, uint32_t upper_value)
{
    uint32_t upper_senders = find_senders_to_half(half, upper_target);
    uint32_t upper = receive(UINT32_MAX, upper_senders, upper_value);
    uint32_t lower = receive(UINT32_MAX, find_senders_to_half(half, lower_target), lower_value);
    return upper_senders ? upper : lower;
}

/* redux.sync, before sm_80. */
uint32_t __nvptx_reduce(uint32_t value, uint32_t kind, uint32_t mask)
{
    uint32_t lanes = __nvvm_vote_ballot_sync(mask, true), total = 0;
    for (uint32_t left = lanes; left; left &= left - 1) {
        uint32_t next =
            (uint32_t)__nvvm_shfl_sync_idx_i32(mask, (int)value, __builtin_ctz(left), LAST_LANE);
        total = left == lanes ? next : reduce_two(kind, total, next);
    }
    return total;
}

/* atomicAdd for a value so small that the instruction's flushing of denormals would show. */
float __nvptx_add_tiny(uint32_t *cell, float value)
{
    uint32_t seen = __atomic_load_n(cell, __ATOMIC_RELAXED), sum;
    do
        sum = __builtin_bit_cast(uint32_t, __builtin_bit_cast(float, seen) + value);
    while (sum != seen && !__atomic_compare_exchange_n(cell, &seen, sum, false, __ATOMIC_RELAXED,
                                                       __ATOMIC_RELAXED));
    return __builtin_bit_cast(float, seen);
}

/* Programs tune how long they wait before they poll again. */
void __ockl_pause(uint32_t nanoseconds) { __nvvm_nanosleep(nanoseconds); }
