/* What inline PTX does beyond one instruction: state that passes between statements and functions,
 * names with one %, ways to leave and to wait. And the estimates, which no table can hold. */
#include "cuda_check.h"

#include <cmath>

typedef unsigned long long Word;
constexpr int kThreads = 96;

#define LINK(name, instruction)                                                                    \
    __device__ __forceinline__ unsigned name(unsigned a, unsigned b)                               \
    {                                                                                              \
        asm volatile(instruction " %0, %0, %1;" : "+r"(a) : "r"(b));                               \
        return a;                                                                                  \
    }
LINK(add_first, "add.cc.u32")
LINK(add_next, "addc.cc.u32")

__device__ unsigned add_link(int index, unsigned a, unsigned b)
{
    return index ? add_next(a, b) : add_first(a, b);
}

__device__ __forceinline__ void open_scope(unsigned x)
{
    asm volatile("{ .reg .pred %odd; .reg .b32 %r<12>;");
    asm volatile("and.b32 %r11, %0, 1; setp.ne.u32 %odd, %r11, 0; mov.b32 %r10, 0;" ::"r"(x));
}

__device__ __forceinline__ void leave_if(bool leaves)
{
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; @p exit; }" ::"r"(unsigned(leaves)));
}

extern "C" {
__device__ unsigned named[2] = {11, 22};
}

struct Seen {
    unsigned sum[4], counted, steps, lane, variable, neighbour, stayed;
    Word wide[2];
};

__global__ void run(Seen *all, int links)
{
    const unsigned t = threadIdx.x;
    Seen &seen = all[t];
    for (int i = 0; i < links; i++)
        seen.sum[i] = add_link(i, i < 2 ? ~0U : 5, i ? 0 : t % 2);

    open_scope(t);
    for (unsigned i = 0; i < t; i++)
        asm volatile("@%odd add.u32 %r10, %r10, 3;");
    asm volatile("mov.b32 %0, %r10; }" : "=r"(seen.counted));

    /* The steps of Collatz's sequence. */
    asm("{\r\n .reg .pred p; .reg .u32 n, half; // a comment; with a semicolon\r\n"
        "mov.u32 n, %1; mov.u32 %0, 0; bra TEST%=;"
        "STEP%=: /* } */ shr.u32 half, n, 1; and.b32 %1, n, 1; setp.eq.u32 p, %1, 0;"
        "mad.lo.u32 n, n, %2, 1; @p mov.u32 n, half; add.u32 %0, %0, 1;"
        "TEST%=: .pragma \"nounroll\"; setp.gt.u32 p, n, 1; @p bra.uni STEP%=; }"
        : "=&r"(seen.steps), "+r"(seen.lane = t + 1)
        : "n"(3));
    asm("mov.u32 %0, %laneid;" : "=r"(seen.lane));
    asm volatile("{ .reg .u64 at; mov.u64 at, named+8; ld.global.u32 %0, [at+-4]; }"
                 : "=r"(seen.variable));
    asm("mov.b128 {%0, %1}, %2;"
        : "=l"(seen.wide[0]), "=l"(seen.wide[1])
        : "q"((__int128)t << 64 | 7));

    /* Each thread waits at a barrier in memory for the one that is a warp away. */
    __shared__ Word barrier;
    __shared__ unsigned values[kThreads];
    const unsigned address = __cvta_generic_to_shared(&barrier);
    if (t == 0)
        asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(address), "n"(kThreads) : "memory");
    __syncthreads();
    values[t] = t * t;
    asm volatile(
        "{ .reg .b64 state; .reg .pred over; mbarrier.arrive.shared.b64 state, [%0];"
        "WAIT: mbarrier.test_wait.shared.b64 over, [%0], state; @!over bra WAIT; }" ::"r"(address)
        : "memory");
    seen.neighbour = values[(t + 32) % kThreads];

    leave_if(t % 3 == 0);
    seen.stayed = 1;
}

static unsigned collatz_steps(unsigned n)
{
    return n == 1 ? 0 : 1 + collatz_steps(n % 2 ? 3 * n + 1 : n / 2);
}

static void check_statements()
{
    Seen *seen = managed_array<Seen>(kThreads);
    run<<<1, kThreads>>>(seen, 4);
    CHECK_KERNELS();
    for (unsigned t = 0; t < kThreads; t++) {
        CHECK_EQ(seen[t].sum[1], t % 2 ? 0 : ~0U);
        CHECK_EQ(seen[t].sum[2], 5 + t % 2);
        CHECK_EQ(seen[t].sum[3], 5);
        CHECK_EQ(seen[t].counted, t % 2 * 3 * t);
        CHECK_EQ(seen[t].steps, collatz_steps(t + 1));
        CHECK_EQ(seen[t].lane, t % 32);
        CHECK_EQ(seen[t].variable, 22);
        CHECK_EQ(seen[t].wide[0], 7);
        CHECK_EQ(seen[t].wide[1], t);
        CHECK_EQ(seen[t].neighbour, (t + 32) % kThreads * ((t + 32) % kThreads));
        CHECK_EQ(seen[t].stayed, t % 3 != 0);
    }
}

/* The PTX, which takes x as %1, what it should give, and the relative error that it may have. */
#define ESTIMATES(X)                                                                               \
    X("rcp.approx.f32 %0, %1;", 1 / x, 3e-7)                                                       \
    X("sqrt.approx.f32 %0, %1;", sqrt(x), 3e-7)                                                    \
    X("sqrt.approx.ftz.f32 %0, %1;", x < 1e-38 ? 0 : sqrt(x), 3e-7)                                \
    X("rsqrt.approx.f32 %0, %1;", 1 / sqrt(x), 3e-7)                                               \
    X("lg2.approx.f32 %0, %1;", log2(x), 1e-6)                                                     \
    X("neg.f32 %0, %1; ex2.approx.f32 %0, %0;", exp2(-x), 1e-5)                                    \
    X("neg.f32 %0, %1; ex2.approx.ftz.f32 %0, %0;", x > 126 ? 0 : exp2(-x), 1e-6)                  \
    X("tanh.approx.f32 %0, %1;", tanh(x), 5e-4)                                                    \
    X("cos.approx.f32 %0, %1;", cos(x), 1e-4)                                                      \
    X("div.approx.f32 %0, 0.5, %1;", 0.5 / x, 3e-7)                                                \
    X("div.full.f32 %0, 0.5, %1;", 0.5 / x, 3e-7)                                                  \
    X("{ .reg .f64 d; cvt.f64.f32 d, %1; rsqrt.approx.f64 d, d; cvt.rn.f32.f64 %0, d; }",          \
      1 / sqrt(x), 3e-7)                                                                           \
    X("{ .reg .b32 h; .reg .b16 a; cvt.rn.bf16x2.f32 h, %1, 0.0; tanh.approx.bf16x2 h, h;"         \
      "mov.b32 {_, a}, h; mov.b32 %0, {0, a}; }",                                                  \
      tanh(x), 2e-2)

__global__ void estimate(const float *inputs, float *results)
{
    results += threadIdx.x;
#define RUN(text, wanted, error)                                                                   \
    asm(text : "=&f"(*results) : "f"(inputs[threadIdx.x]));                                        \
    results += blockDim.x;
    ESTIMATES(RUN)
}

static void check_estimates()
{
    const float values[] = {0x1.8p-127F, 1e-20F, 0.01F, 0.07F, 0.4F, 2.5F, 30, 130};
    const int count = sizeof values / sizeof *values;
    float *inputs = managed_array<float>(count), *results = managed_array<float>(16 * count);
    memcpy(inputs, values, sizeof values);
    estimate<<<1, count>>>(inputs, results);
    CHECK_KERNELS();
#define COMPARE(text, wanted, error)                                                               \
    for (double x : values)                                                                        \
        check_near(*results++, wanted, fabs(wanted) * error, text, __FILE__, __LINE__);
    ESTIMATES(COMPARE)
}

int main()
{
    check_statements();
    check_estimates();
    return check_status();
}
