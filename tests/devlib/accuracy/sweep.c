/* sweep CODE_OBJECT [SAMPLES [FUNCTION...]]: prints the largest error of each function of
 * functions.def as a table, and fails if one is over its limit. */
#include "references.h"

#include <check.h>
#include <fenv.h>
#include <float.h>
#include <hip/hip_runtime_api.h>
#include <stdbool.h>
#include <stdint.h>

enum measure { IN_ULPS, ABSOLUTE, ABSOLUTE_IN_RANGE };
enum { BLOCK = 64 };

struct function {
    const char *name;
    wide (*reference)(wide x, wide y, wide z);
    enum measure measure;
    bool directed;
    double limits[2], low, high;
};

#define REFERENCE(name, value)                                                                     \
    static wide reference_##name(wide x, wide y, wide z)                                           \
    {                                                                                              \
        return (void)y, (void)z, (value);                                                          \
    }
#define MATH(name, arguments, value, ...) REFERENCE(name, value)
#define FIXED_POINT MATH
#define FAST MATH
#define DIRECTED(for_float, name, arguments, value) REFERENCE(name, value)
#include "functions.def"
#undef MATH
#undef FIXED_POINT
#undef FAST
#undef DIRECTED

#define ROW(name, measure, directed, limit32, limit64, low, high)                                  \
    {#name, reference_##name, measure, directed, {limit32, limit64}, low, high},
#define MATH(name, arguments, value, ...) ROW(name, IN_ULPS, false, __VA_ARGS__)
#define FIXED_POINT(name, arguments, value, ...) ROW(name, ABSOLUTE, false, __VA_ARGS__)
#define FAST(name, arguments, value, limit, ...)                                                   \
    ROW(name, ABSOLUTE_IN_RANGE, false, limit, 0, __VA_ARGS__)
#define DIRECTED(for_float, name, arguments, value) ROW(name, IN_ULPS, true, 0, 0, -4, 4)
static const struct function functions[] = {
#include "functions.def"
};

static uint64_t random_bits(void)
{
    static uint64_t state = 88172645463325252;
    state ^= state << 13;
    state ^= state >> 7;
    return state ^= state << 17;
}

static double random_between(double low, double high)
{
    return low + (high - low) * (double)((wide)random_bits() * 0x1p-64L);
}

/* The first samples are every combination of the awkward values. */
static double sample(const struct function *f, bool is_double, size_t index, size_t argument)
{
    double least = is_double ? DBL_TRUE_MIN : FLT_TRUE_MIN, most = is_double ? DBL_MAX : FLT_MAX;
    const double awkward[] = {0,     -0.0,   1,    -1,    0.5,      2,         -3,
                              least, -least, most, -most, INFINITY, -INFINITY, NAN};
    const size_t count = sizeof awkward / sizeof *awkward;
    double x = random_between(f->low, f->high), sign = random_bits() & 1 ? -1 : 1;
    if (f->measure == ABSOLUTE_IN_RANGE)
        return x;
    if (index < count * count * count)
        return awkward[index / (argument == 0 ? 1 : argument == 1 ? count : count * count) % count];
    switch (random_bits() % 8) {
    case 0: return sign * exp2(random_between(log2(least), log2(most)));
    case 1: return sign * exp2(random_between(-30, 40));
    case 2: return sign * (1 + exp2(random_between(-54, 0)) * random_between(-1, 1));
    case 3: return x * exp2(random_between(-12, 0));
    case 4: return rint(x * 2) / 2;
    case 5: return random_between(-2, 2);
    default: return x;
    }
}

static double error_of(const struct function *f, bool is_double, wide got, wide exact)
{
    wide rounded = is_double ? (double)exact : (float)exact;
    if (isnan(got) || isnan(exact))
        return isnan(got) && isnan(exact) ? 0 : INFINITY;
    if (exact == 0 && got == 0 && f->measure == IN_ULPS)
        return !signbit(got) == !signbit(exact) ? 0 : INFINITY;
    if (isinf(rounded) || f->limits[is_double] == 0)
        return got == rounded ? 0 : INFINITY;
    if (f->measure != IN_ULPS)
        return (double)(fabsl(got - exact) / fmaxl(1, fabsl(exact)));
    int exponent = ilogbl(fmaxl(fabsl(exact), is_double ? DBL_MIN : FLT_MIN));
    return (double)ldexpl(fabsl(got - exact), (is_double ? 52 : 23) - exponent);
}

static wide element(const void *array, bool is_double, size_t index)
{
    return is_double ? ((const double *)array)[index] : ((const float *)array)[index];
}

static double largest_error(hipModule_t module, const struct function *f, bool is_double,
                            int direction, size_t samples)
{
    static const int modes[] = {FE_TONEAREST, FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO};
    void *in, *out;
    CHECK_HIP(hipHostMalloc(&in, 3 * samples * sizeof(double), 0));
    CHECK_HIP(hipHostMalloc(&out, samples * sizeof(double), 0));
    for (size_t i = 0; i < 3 * samples; i++)
        if (is_double)
            ((double *)in)[i] = sample(f, true, i / 3, i % 3);
        else
            ((float *)in)[i] = (float)sample(f, false, i / 3, i % 3);

    char name[64];
    snprintf(name, sizeof name, "%s_%d", f->name, is_double ? 64 : 32);
    hipFunction_t kernel;
    CHECK_HIP(hipModuleGetFunction(&kernel, module, name));
    CHECK_HIP(hipModuleLaunchKernel(kernel, (unsigned)(samples / BLOCK), 1, 1, BLOCK, 1, 1, 0, NULL,
                                    (void *[]){&in, &out, &direction}, NULL));
    CHECK_HIP(hipDeviceSynchronize());

    double largest = 0;
    wide worst[5] = {0};
    fesetround(modes[direction]);
    for (size_t i = 0; i < samples; i++) {
        wide x = element(in, is_double, 3 * i), y = element(in, is_double, 3 * i + 1);
        wide z = element(in, is_double, 3 * i + 2), got = element(out, is_double, i);
        wide exact = f->reference(x, y, z);
        double error = error_of(f, is_double, got, exact);
        /* Between its poles lgamma passes through 0, where HIP promises no relative error. */
        if (error > largest && !(f->reference == reference_lgamma && x > -11 && x < -2.2)) {
            largest = error;
            memcpy(worst, (wide[]){x, y, z, got, exact}, sizeof worst);
        }
    }
    fesetround(FE_TONEAREST);
    CHECK_MSG(largest <= f->limits[is_double],
              "%s (direction %d) of %.17Lg, %.17Lg, %.17Lg is %.17Lg, not %.17Lg: error %g", name,
              direction, worst[0], worst[1], worst[2], worst[3], worst[4], largest);
    CHECK_HIP(hipHostFree(in));
    CHECK_HIP(hipHostFree(out));
    return largest;
}

static void measure(hipModule_t module, const struct function *f, size_t samples)
{
    double errors[2] = {0, 0};
    bool has_double = f->measure != ABSOLUTE_IN_RANGE;
    for (int is_double = 0; is_double <= has_double; is_double++)
        for (int direction = f->directed; direction <= (f->directed ? 3 : 0); direction++)
            errors[is_double] =
                fmax(errors[is_double], largest_error(module, f, is_double, direction, samples));
    printf(has_double ? "| `%s` | %.3g | %.3g |\n" : "| `%s` | %.3g | |\n", f->name, errors[0],
           errors[1]);
}

int main(int argc, char **argv)
{
    REQUIRE(argc > 1);
    size_t samples = (argc > 2 ? strtoul(argv[2], NULL, 10) : 8192) / BLOCK * BLOCK;
    hipModule_t module;
    CHECK_HIP(hipModuleLoad(&module, argv[1]));
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
        bool chosen = argc <= 3;
        for (int named = 3; named < argc; named++)
            chosen |= !strcmp(argv[named], functions[i].name);
        if (chosen)
            measure(module, &functions[i], samples);
    }
    return check_status();
}
