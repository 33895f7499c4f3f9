/* The host's versions of the math functions that CUDA has and the C library may lack. They are
 * computed in long double, and give way to the C library's. */
#ifndef ROSEHIP_CUDA_DETAIL_HOST_MATH_H
#define ROSEHIP_CUDA_DETAIL_HOST_MATH_H

#include <math.h>
#include <rosehip/device/traits.h>

namespace __rosehip
{
namespace host_math
{

typedef long double real;
constexpr real pi = 3.14159265358979323846264338327950288L;
constexpr real root_of_pi = 1.77245385090551602729816748334114518L;
constexpr real root_of_two = 1.41421356237309504880168872420969808L;

inline real rcbrt(real x)
{
    return 1 / cbrtl(x);
}

inline real sinpi(real x)
{
    const real turn = remainderl(x, 2), size = fabsl(turn);
    const real sine = sinl(pi * (size > 0.5L ? 1 - size : size));
    return copysignl(sine, sine == 0 ? x : turn);
}

inline real cospi(real x)
{
    return sinl(pi * (0.5L - fabsl(remainderl(x, 2))));
}

inline real normcdf(real x)
{
    return erfcl(-x / root_of_two) / 2;
}

/* From `far` on erfc underflows, and six terms of the asymptotic series are enough. */
inline real erfcx(real x)
{
    const real far = 100;
    if (!(x > far))
        return expl(x * x) * erfcl(x);
    real series = 1;
    for (int odd = 9; odd > 0; odd -= 2)
        series = 1 - series * odd / (2 * x * x);
    return series / (x * root_of_pi);
}

constexpr int newton_steps = 12;

/* Newton's method on erf, for a size of up to a half. */
inline real small_erfinv(real y)
{
    real x = y;
    for (int step = 0; step < newton_steps && x != 0; step++)
        x -= (erfl(x) - y) * expl(x * x) * root_of_pi / 2;
    return x;
}

/* The same on the logarithm of erfc, which is concave, from a start above the root. */
inline real erfcinv(real y)
{
    if (y > 1.5L)
        return -erfcinv(2 - y);
    if (y >= 0.5L)
        return small_erfinv(1 - y);
    real x = sqrtl(-logl(y));
    for (int step = 0; step < newton_steps && y > 0; step++)
        x += logl(erfcl(x) / y) * erfcx(x) * root_of_pi / 2;
    return x;
}

inline real erfinv(real y)
{
    return fabsl(y) <= 0.5L ? small_erfinv(y) : copysignl(erfcinv(1 - fabsl(y)), y);
}

inline real normcdfinv(real y)
{
    return 0 - root_of_two * erfcinv(2 * y);
}

} // namespace host_math
} // namespace __rosehip

#define __ROSEHIP_ON_HOST(T, name, parameters, ...)                                                \
    __ROSEHIP_OPTIONAL inline T name parameters                                                    \
    {                                                                                              \
        return T(__VA_ARGS__);                                                                     \
    }
#define __ROSEHIP_UNARY(name)                                                                      \
    __ROSEHIP_ON_HOST(float, name##f, (float x), __rosehip::host_math::name(x))                    \
    __ROSEHIP_ON_HOST(float, name, (float x), __rosehip::host_math::name(x))                       \
    __ROSEHIP_ON_HOST(double, name, (double x), __rosehip::host_math::name(x))

__ROSEHIP_UNARY(cospi)
__ROSEHIP_UNARY(erfcinv)
__ROSEHIP_UNARY(erfcx)
__ROSEHIP_UNARY(erfinv)
__ROSEHIP_UNARY(normcdf)
__ROSEHIP_UNARY(normcdfinv)
__ROSEHIP_UNARY(rcbrt)
__ROSEHIP_UNARY(sinpi)

/* clang-format off */
__ROSEHIP_ON_HOST(double, rsqrt, (double x), 1 / sqrt(x))
__ROSEHIP_ON_HOST(float, rsqrtf, (float x), 1 / sqrt(double(x)))
__ROSEHIP_ON_HOST(float, rsqrt, (float x), 1 / sqrt(double(x)))
__ROSEHIP_ON_HOST(void, sincospi, (double x, double *s, double *c), (*s = sinpi(x), *c = cospi(x)))
__ROSEHIP_ON_HOST(void, sincospif, (float x, float *s, float *c), (*s = sinpif(x), *c = cospif(x)))
__ROSEHIP_ON_HOST(void, sincospi, (float x, float *s, float *c), sincospif(x, s, c))

/* The C library has these only under its name for float. */
__ROSEHIP_ON_HOST(void, sincos, (float x, float *s, float *c), sincosf(x, s, c))
__ROSEHIP_ON_HOST(float, exp10, (float x), exp10f(x))
__ROSEHIP_ON_HOST(float, j0, (float x), j0f(x))
__ROSEHIP_ON_HOST(float, j1, (float x), j1f(x))
__ROSEHIP_ON_HOST(float, jn, (int n, float x), jnf(n, x))
__ROSEHIP_ON_HOST(float, y0, (float x), y0f(x))
__ROSEHIP_ON_HOST(float, y1, (float x), y1f(x))
__ROSEHIP_ON_HOST(float, yn, (int n, float x), ynf(n, x))
/* clang-format on */

#undef __ROSEHIP_UNARY
#undef __ROSEHIP_ON_HOST

#endif
