// Under -ftz, a kernel that leaves the flushing to the CPU's mode agrees with one that spells it
// out, since it also keeps a double.
// flags: -ftz=true
// devices: cpu
#include "cuda_check.h"

#include <cfloat>

// clang-format off
#define FUNCTIONS(X)                                                                               \
    X(x + y) X(x * y) X(x / y) X(fmaf(x, y, x)) X(fmaxf(x, y)) X(fminf(x, y)) X(sqrtf(x))          \
    X(rsqrtf(x)) X(cbrtf(x)) X(ceilf(x)) X(floorf(x)) X(expf(x)) X(exp2f(x)) X(expm1f(x))          \
    X(logf(x)) X(log2f(x)) X(log1pf(x)) X(powf(x, y)) X(sinf(x)) X(tanf(x)) X(tanhf(x))            \
    X(atanf(x)) X(atan2f(x, y)) X(asinf(x)) X(erff(x)) X(hypotf(x, y)) X(fmodf(x, y))              \
    X(ldexpf(x, -20)) X(ldexpf(x, 20)) X(logbf(x)) X(__expf(x)) X(__logf(x))                       \
    X(__fdividef(x, y)) X(__frcp_rn(x)) X(__saturatef(x)) X(__fmul_ru(x, y)) X(__fadd_rd(x, y))
// clang-format on
#define NAME(...) #__VA_ARGS__,
#define STORE(...) *out++ = __VA_ARGS__;

constexpr const char *names[] = {FUNCTIONS(NAME)};
constexpr float numbers[] = {0,      1e-40F, -1e-40F, FLT_MIN, -3 * FLT_MIN, 1e-35F,
                             1e-20F, 0.3F,   -1,      -95,     -140,         3e38F};
constexpr int functions = sizeof names / sizeof *names, count = sizeof numbers / sizeof *numbers;

__managed__ float in[count], by_mode[count * count * functions], by_code[count * count * functions];
__managed__ double kept;

template <bool keeps_double> __global__ void compute(float *out)
{
    const float x = in[blockIdx.x], y = in[threadIdx.x];
    out += (blockIdx.x * count + threadIdx.x) * functions;
    FUNCTIONS(STORE)
    if constexpr (keeps_double)
        kept = 1;
}

int main()
{
    memcpy(in, numbers, sizeof numbers);
    compute<false><<<count, count>>>(by_mode);
    compute<true><<<count, count>>>(by_code);
    CHECK_CUDA(cudaDeviceSynchronize());
    for (int i = 0; i < count * count * functions; i++) {
        const float got = by_mode[i], wanted = by_code[i];
#ifdef __aarch64__
        // Arm's mode flushes before it rounds, and so a result that would round up to FLT_MIN.
        if (got == 0 && wanted == FLT_MIN && !strcmp(names[i % functions], "fmaf(x, y, x)"))
            continue;
#endif
        CHECK_MSG(got == wanted || (isnan(got) && isnan(wanted)), "%s of %g and %g is %a, not %a",
                  names[i % functions], in[i / functions / count], in[i / functions % count], got,
                  wanted);
    }
    return check_status();
}
