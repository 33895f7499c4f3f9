/* Correctly rounded division and square root, in three parts for compiler/nvptx/divisions.c:
 *
 *   guess    refines the hardware's estimate by Markstein's method, with no branch
 *   is_sure  says that no step overflowed or met a denormal, and then the guess is right
 *   mend     gives the right result in any case
 *
 * The steps are those that the driver's compiler takes for div.rn, rcp.rn and sqrt.rn, which round
 * correctly with the estimates of every chip. A division that fails leaves a NaN, or a guess near
 * 0. */
#include <stdbool.h>

#define fabsf __builtin_fabsf
#define fmaf __builtin_fmaf

/* A remainder has bits down to 2^-48 of the float that is divided, or whose root is taken. */
static const float least_dividend = 0x1p-76F, least_result = 0x1p-125F;

float __nvptx_invert_guess_f32(float y)
{
    float estimate = __nvvm_rcp_approx_ftz_f(y);
    return fmaf(estimate, fmaf(-y, estimate, 1), estimate);
}

bool __nvptx_invert_is_sure_f32(float guess, float y)
{
    (void)y;
    return fabsf(guess) >= least_result;
}

float __nvptx_invert_mend_f32(float guess, float y)
{
    return __nvptx_invert_is_sure_f32(guess, y) ? guess : 1 / y;
}

float __nvptx_divide_guess_f32(float x, float y)
{
    float inverse = __nvptx_invert_guess_f32(y), quotient = x * inverse;
    return fmaf(inverse, fmaf(-y, quotient, x), quotient);
}

bool __nvptx_divide_is_sure_f32(float guess, float x, float y)
{
    (void)y;
    return fabsf(guess) >= least_result && fabsf(x) >= least_dividend;
}

/* Zeros are common dividends, and the guess then lacks only its sign. */
float __nvptx_divide_mend_f32(float guess, float x, float y)
{
    bool is_zero = x == 0 && guess == 0;
    if (is_zero || __nvptx_divide_is_sure_f32(guess, x, y))
        return is_zero ? x * y : guess;
    return x / y;
}

float __nvptx_root_guess_f32(float x)
{
    float estimate = __nvvm_rsqrt_approx_ftz_f(x), root = x * estimate;
    return fmaf(fmaf(-root, root, x), estimate * 0.5F, root);
}

bool __nvptx_root_is_sure_f32(float guess, float x)
{
    (void)guess;
    return x >= least_dividend && x < __builtin_inff();
}

float __nvptx_root_mend_f32(float guess, float x)
{
    if (x == 0 || __nvptx_root_is_sure_f32(guess, x))
        return x == 0 ? x * 0.5F : guess;
    return __builtin_elementwise_sqrt(x);
}
