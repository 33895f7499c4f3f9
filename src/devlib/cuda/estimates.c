/* PTX's instructions with .approx. The chips' own flush denormals, as AMD's do, and the forms
 * without .ftz scale those out of the way. */
#include "devlib/device.h"

PURE float __ocml_native_exp2_f32(float x);
PURE float __ocml_native_sin_f32(float x);
PURE float __ocml_native_cos_f32(float x);
PURE float __ocml_rsqrt_f32(float x);
PURE double __ocml_rsqrt_f64(double x);

#define LEAST_NORMAL 0x1p-126F
#define LIFT 0x1p24F /* makes a denormal normal */

INLINE bool is_tiny(float x) { return __builtin_fabsf(x) < LEAST_NORMAL; }
INLINE float flush(float x) { return is_tiny(x) ? __builtin_copysignf(0, x) : x; }

INLINE double flush_double(double x)
{
    return __builtin_fabs(x) < __DBL_MIN__ ? __builtin_copysign(0, x) : x;
}

/* Brings a divisor to where it and its reciprocal are both normal. */
INLINE float scale_for(float y)
{
    return is_tiny(y) ? LIFT : __builtin_fabsf(y) > 1 / LEAST_NORMAL ? 0.25F : 1;
}

float __ptx_rcp_approx_ftz_f32(float x) { return __builtin_amdgcn_rcpf(x); }
float __ptx_rcp_approx_f32(float x)
{
    return __builtin_amdgcn_rcpf(x * scale_for(x)) * scale_for(x);
}
double __ptx_rcp_approx_f64(double x) { return 1 / x; }
double __ptx_rcp_approx_ftz_f64(double x) { return flush_double(1 / flush_double(x)); }

float __ptx_div_approx_ftz_f32(float x, float y)
{
    return flush(flush(x) * __builtin_amdgcn_rcpf(y));
}

float __ptx_div_approx_f32(float x, float y)
{
    float scale = is_tiny(y) ? LIFT : 1;
    return x * scale * __builtin_amdgcn_rcpf(y * scale);
}

float __ptx_div_full_f32(float x, float y)
{
    return x * scale_for(y) * __builtin_amdgcn_rcpf(y * scale_for(y));
}
float __ptx_div_full_ftz_f32(float x, float y)
{
    return flush(__ptx_div_full_f32(flush(x), flush(y)));
}

float __ptx_sqrt_approx_ftz_f32(float x) { return __builtin_amdgcn_sqrtf(x); }

float __ptx_sqrt_approx_f32(float x)
{
    return __builtin_amdgcn_sqrtf(is_tiny(x) ? x * LIFT : x) * (is_tiny(x) ? 0x1p-12F : 1);
}

float __ptx_rsqrt_approx_ftz_f32(float x) { return __builtin_amdgcn_rsqf(x); }
float __ptx_rsqrt_approx_f32(float x) { return __ocml_rsqrt_f32(x); }
double __ptx_rsqrt_approx_f64(double x) { return __ocml_rsqrt_f64(x); }
double __ptx_rsqrt_approx_ftz_f64(double x) { return __ocml_rsqrt_f64(flush_double(x)); }

/* Their error is far larger than a denormal. */
float __ptx_sin_approx_f32(float x) { return __ocml_native_sin_f32(x); }
float __ptx_sin_approx_ftz_f32(float x) { return __ocml_native_sin_f32(x); }
float __ptx_cos_approx_f32(float x) { return __ocml_native_cos_f32(x); }
float __ptx_cos_approx_ftz_f32(float x) { return __ocml_native_cos_f32(x); }

float __ptx_lg2_approx_ftz_f32(float x) { return __builtin_amdgcn_logf(x); }

float __ptx_lg2_approx_f32(float x)
{
    return __builtin_amdgcn_logf(is_tiny(x) ? x * LIFT : x) - (is_tiny(x) ? 24.0F : 0);
}

float __ptx_ex2_approx_ftz_f32(float x) { return __ocml_native_exp2_f32(x); }

float __ptx_ex2_approx_f32(float x)
{
    bool is_low = x < -126;
    float power = __ocml_native_exp2_f32(is_low ? x / 2 : x);
    return is_low ? power * power : power;
}

/* Near 0 the difference would lose the 11 bits that the instruction promises. */
float __ptx_tanh_approx_f32(float x)
{
    const float twice_log2_e = 0x1.715476p+1F, small = 0x1p-4F;
    float size = __builtin_fabsf(x);
    float large = 1 - 2 * __builtin_amdgcn_rcpf(__ocml_native_exp2_f32(size * twice_log2_e) + 1);
    return __builtin_copysignf(size < small ? size * (1 - size * size * (1.0F / 3)) : large, x);
}
