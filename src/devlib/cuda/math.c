/* The math functions that CUDA's headers cannot reach directly, under libdevice's names. */
#include "devlib/device.h"

#define PRIVATE __attribute__((address_space(5)))

/* The device library writes a second result to the stack. */
#define SINE_AND_COSINE(real, name, library)                                                       \
    real library(real x, PRIVATE real *cosine);                                                    \
    void __nv_##name(real x, real *sine, real *cosine)                                             \
    {                                                                                              \
        real second;                                                                               \
        *sine = library(x, (PRIVATE real *)&second);                                               \
        *cosine = second;                                                                          \
    }
SINE_AND_COSINE(float, sincosf, __ocml_sincos_f32)
SINE_AND_COSINE(double, sincos, __ocml_sincos_f64)
SINE_AND_COSINE(float, sincospif, __ocml_sincospi_f32)
SINE_AND_COSINE(double, sincospi, __ocml_sincospi_f64)

#define REMAINDER_AND_QUOTIENT(real, name, library)                                                \
    real library(real x, real y, PRIVATE int *quotient);                                           \
    real __nv_##name(real x, real y, int *quotient)                                                \
    {                                                                                              \
        int second;                                                                                \
        real remainder = library(x, y, (PRIVATE int *)&second);                                    \
        *quotient = second;                                                                        \
        return remainder;                                                                          \
    }
REMAINDER_AND_QUOTIENT(float, remquof, __ocml_remquo_f32)
REMAINDER_AND_QUOTIENT(double, remquo, __ocml_remquo_f64)

PURE double __ocml_j0_f64(double x);
PURE double __ocml_j1_f64(double x);
PURE double __ocml_y0_f64(double x);
PURE double __ocml_y1_f64(double x);

/* The Bessel function of order n, from those of orders 0 and 1. An infinity stays. */
INLINE double recur_upwards(int n, double x, double below, double at)
{
    for (int order = 1; order < n && __builtin_isfinite(at); order++) {
        double above = 2.0 * order / x * at - below;
        below = at;
        at = above;
    }
    return n < 0 ? __builtin_nan("") : n == 0 ? below : at;
}

/* Past the order |x| that loses all accuracy for J. Miller's method comes down from so far above
 * that any start will do, and takes its scale from the larger of J0 and J1. */
INLINE double recur_downwards(int n, double x, double j0, double j1)
{
    const double large = 0x1p100, least_steps = 16, steps_per_root = 10;
    double above = 0, at = 1, wanted = 0;
    int64_t start =
        n + (int64_t)(least_steps + steps_per_root * __builtin_elementwise_sqrt(n * 1.0));
    for (int64_t order = start; order > 0; order--) {
        wanted = order == n ? at : wanted;
        double below = 2.0 * (double)order * at - x * above;
        double scale = __builtin_fabs(below) > large       ? 1 / large
                       : __builtin_fabs(below) < 1 / large ? large
                                                           : 1;
        /* All three carry the factor x, so that a tiny x is never divided by. */
        above = at * x * scale;
        wanted *= x * scale;
        at = below * scale;
    }
    return __builtin_fabs(j0) > __builtin_fabs(j1) ? wanted / at * j0 : wanted / above * j1;
}

double __nv_jn(int n, double x)
{
    double j0 = __ocml_j0_f64(x), j1 = __ocml_j1_f64(x);
    return n > 1 && __builtin_fabs(x) < n ? recur_downwards(n, x, j0, j1)
                                          : recur_upwards(n, x, j0, j1);
}

double __nv_yn(int n, double x) { return recur_upwards(n, x, __ocml_y0_f64(x), __ocml_y1_f64(x)); }
