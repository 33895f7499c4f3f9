// Each inexact math function is the one that its name says, on the device and on the host.
// tests/devlib measures their accuracy.
#include "cuda_check.h"

#include <cmath>

// A row is a call in the precision of x and y, and what it should give in long double.
// clang-format off
#define ROWS_OF(f)                                                                                 \
    NAMED(acos, f, x) NAMED(acosh, f, y) NAMED(asin, f, x) NAMED(asinh, f, y) NAMED(atan, f, y)    \
    NAMED(atanh, f, x) NAMED(cbrt, f, y) NAMED(cos, f, x) NAMED(cosh, f, y) NAMED(erf, f, x)       \
    NAMED(erfc, f, y) NAMED(exp, f, y) NAMED(exp10, f, x) NAMED(exp2, f, y) NAMED(expm1, f, x)     \
    NAMED(j0, f, y) NAMED(j1, f, y) NAMED(lgamma, f, y) NAMED(log, f, y) NAMED(log10, f, y)        \
    NAMED(log1p, f, x) NAMED(log2, f, y) NAMED(sin, f, y) NAMED(sinh, f, y) NAMED(tan, f, x)       \
    NAMED(tanh, f, x) NAMED(tgamma, f, y) NAMED(y0, f, y) NAMED(y1, f, y) NAMED(atan2, f, x, y)    \
    NAMED(hypot, f, x, y) NAMED(pow, f, y, x) NAMED(jn, f, 2, y) NAMED(yn, f, 3, y)                \
    ROW(jn##f(9, x) * 1e12, jnl(9, x) * 1e12) ROW(jn##f(40, 8 * y), jnl(40, 8 * y))                \
    ROW(jn##f(3, 0 * x), 0) ROW(rhypot##f(x, y), 1 / hypotl(x, y))                                 \
    ROW(norm3d##f(x, y, y), hypotl(x, hypotl(y, y)))                                               \
    ROW(rnorm4d##f(x, x, y, y), 1 / hypotl(hypotl(x, x), hypotl(y, y)))                            \
    ROW(rnorm##f(2, both), 1 / hypotl(x, y)) ROW(cyl_bessel_i0##f(y), std::cyl_bessel_il(0, y))    \
    ROW(cyl_bessel_i1##f(y), std::cyl_bessel_il(1, y))                                             \
    ROW((sincos##f(y, &first, &second), first + 2 * second), sinl(y) + 2 * cosl(y))                \
    ROW((first = modf##f(y, &second), first + 2 * second), y + truncl(y))                          \
    ROW((first = frexp##f(y, &whole), first + whole), ldexpl(y, -1 - ilogbl(y)) + 1 + ilogbl(y))   \
    ROW((first = remquo##f(y, 0 * y + 1, &whole), first + 2 * whole), y + rintl(y))                \
    ROWS_FOR_HOST_TOO(f)
#define NAMED(name, f, ...) ROW(name##f(__VA_ARGS__), name##l(__VA_ARGS__))

#define ROWS_FOR_HOST_TOO(f)                                                                       \
    ROW(rsqrt##f(y), 1 / sqrtl(y)) ROW(rcbrt##f(x), 1 / cbrtl(x))                                  \
    ROW(sinpi##f(y), sinl(M_PIl * y)) ROW(cospi##f(y), cosl(M_PIl * y))                            \
    ROW((sincospi##f(x, &first, &second), first + 2 * second),                                     \
        sinl(M_PIl * x) + 2 * cosl(M_PIl * x))                                                     \
    ROW(erf##f(erfinv##f(x)), x) ROW(erfc##f(erfcinv##f(1 + x)), 1 + x)                            \
    ROW(normcdf##f(y), erfcl(-y / sqrtl(2)) / 2) ROW(normcdf##f(normcdfinv##f(y / 8)), y / 8)      \
    ROW(erfcx##f(y), expl(y * y) * erfcl(y))                                                       \
    ROW(erfcx##f(0 * x + 1024) * 1024, 0.5641893145215835L)

#define FAST_ROWS                                                                                  \
    ROW(__sinf(x), sinl(x)) ROW(__cosf(x), cosl(x)) ROW(__tanf(x), tanl(x))                        \
    ROW(__expf(y), expl(y)) ROW(__exp10f(x), exp10l(x)) ROW(__logf(y), logl(y))                    \
    ROW(__log2f(y), log2l(y)) ROW(__log10f(y), log10l(y)) ROW(__powf(y, x), powl(y, x))            \
    ROW(__fdividef(x, y), x / y) ROW(isnan(__powf(-y, 2)), 1)                                      \
    ROW((__sincosf(x, &first, &second), first + 2 * second), sinl(x) + 2 * cosl(x))
// clang-format on

#define FLOAT_ROWS ROWS_OF(f) FAST_ROWS
#define DOUBLE_ROWS ROWS_OF()

constexpr int points = 4, most_rows = 128;

#define VARIABLES(T)                                                                               \
    const T x = T(point) / 2 - T(0.625), y = T(point) * T(1.25) + T(1.125);                        \
    [[maybe_unused]] const T both[] = {x, y};                                                      \
    [[maybe_unused]] T first, second;                                                              \
    [[maybe_unused]] int whole;

#define ROW(call, wanted) *out++ = call;
#define KERNEL(T, rows)                                                                            \
    __global__ void compute_##T(double *out)                                                       \
    {                                                                                              \
        const int point = threadIdx.x;                                                             \
        VARIABLES(T)                                                                               \
        out += point * most_rows;                                                                  \
        rows                                                                                       \
    }
KERNEL(float, FLOAT_ROWS)
KERNEL(double, DOUBLE_ROWS)
#undef ROW

static void compare(const char *call, double got, long double wanted, double tolerance)
{
    CHECK_MSG(fabsl(got - wanted) <= tolerance * fmaxl(1, fabsl(wanted)), "%s is %.17g, not %.17Lg",
              call, got, wanted);
}

#define ROW(call, wanted) compare(#call, *seen++, wanted, tolerance);
#define CHECK_DEVICE(T, rows)                                                                      \
    compute_##T<<<1, points>>>(out);                                                               \
    CHECK_KERNELS();                                                                               \
    for (int point = 0; point < points; point++) {                                                 \
        VARIABLES(T)                                                                               \
        const double *seen = out + point * most_rows;                                              \
        rows                                                                                       \
    }

static void check_floats(double *out, double tolerance)
{
    CHECK_DEVICE(float, FLOAT_ROWS)
}
static void check_doubles(double *out, double tolerance){CHECK_DEVICE(double, DOUBLE_ROWS)}
#undef ROW

#define ROW(call, wanted) compare("the host's " #call, call, wanted, tolerance);
#define CHECK_HOST(T, f)                                                                           \
    for (int point = 0; point < points; point++) {                                                 \
        VARIABLES(T)                                                                               \
        ROWS_FOR_HOST_TOO(f)                                                                       \
    }

static void check_host_floats(double tolerance)
{
    CHECK_HOST(float, f)
}
static void check_host_doubles(double tolerance)
{
    CHECK_HOST(double, )
}

int main()
{
    const double for_float = 2e-6, for_double = 1e-11;
    double *out = managed_array<double>(points * most_rows);
    check_floats(out, for_float);
    check_doubles(out, for_double);
    check_host_floats(for_float);
    check_host_doubles(for_double);
    CHECK(erfinv(1.0) == INFINITY && erfcinv(2.0) == -INFINITY && isnan(erfinv(1.5)));
    CHECK_NEAR(erfc(erfcinv(1e-300)) * 1e300, 1, 1e-12);
    return check_status();
}
