/* Changing stacks, the floating-point state, and what the CPU says of itself. */
// devices: cpu
// flags: -O2 -frounding-math
#include "check.h"

#include "base/machine/context.h"
#include "base/machine/halves.h"

#include <execinfo.h>
#include <fenv.h>
#include <float.h>
#include <sched.h>

static struct stack stacks[2];
static struct context kernel_context, fiber_context;
static long steps;

static bool is_on(const struct stack *stack)
{
    return (size_t)(stack->top - (char *)__builtin_frame_address(0)) < stack->size;
}

#define TWELVE(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11)

/* Holds more values across the switch than there are registers that a call preserves. */
static void switch_with_full_registers(struct context *from, struct context *to, long first)
{
    volatile long whole = first;
    volatile double real = (double)first;
#define HOLD(n)                                                                                    \
    long whole##n = whole++;                                                                       \
    double real##n = real++;
    TWELVE(HOLD)
    context_switch(from, to);
#define COMPARE(n) CHECK(whole##n == first + (n) && real##n == (double)(first + (n)));
    TWELVE(COMPARE)
}

static struct context *fiber(void *data)
{
    CHECK(is_on(data));
    void *frames[16];
    CHECK(backtrace(frames, 16) <= 3); /* it ends where the stack does */
    steps = 10 * steps + 2;
    switch_with_full_registers(&fiber_context, &kernel_context, 100);
    steps = 10 * steps + 4;
    return &kernel_context;
}

static void *caller_of_main;

static void run(const struct cpu_launch *launch, struct cpu_thread *thread, uint64_t first,
                uint64_t count)
{
    CHECK(is_on(&stacks[0]));
    CHECK(launch->dynamic_shared == 5 && thread->block[0] == 6 && first == 7 && count == 8);
    void *frames[16];
    bool reaches_main = false;
    for (int i = backtrace(frames, 16); i--;)
        reaches_main |= frames[i] == caller_of_main;
    CHECK(reaches_main);
    steps = 1;
    context_start(&stacks[1], fiber, &kernel_context, &stacks[1]);
    steps = 10 * steps + 3;
    switch_with_full_registers(&kernel_context, &fiber_context, 200);
    steps = 10 * steps + 5;
}

static void stacks_change(void)
{
    REQUIRE(stack_reserve(&stacks[0], 1) && stack_reserve(&stacks[1], 1));
    context_run_kernel(&(struct cpu_launch){.dynamic_shared = 5},
                       &(struct cpu_thread){.block = {6}}, 7, 8, &(struct cpu_kernel){.run = run},
                       &stacks[0]);
    CHECK_EQ(steps, 12345);
}

static bool keeps_subnormals(void)
{
    volatile float narrow = FLT_MIN;
    volatile double wide = DBL_MIN;
    narrow /= 2;
    wide /= 2;
    CHECK_EQ(narrow != 0, wide != 0);
    return narrow != 0;
}

static void kernels_have_their_own_float_state(void)
{
    fesetround(FE_UPWARD);
    feclearexcept(FE_ALL_EXCEPT);
    float_state saved = float_state_enter();
    volatile float one = 1;
    CHECK(one + FLT_MIN == 1);
    CHECK(keeps_subnormals());
    float_state_flush();
    CHECK(!keeps_subnormals());
    float_state_leave(saved);
    CHECK_EQ(fetestexcept(FE_ALL_EXCEPT), 0);
    CHECK(one + FLT_MIN > 1);
    CHECK(keeps_subnormals());
    fesetround(FE_TONEAREST);
}

/* One value alone takes the scalar way. */
static void halves_convert_alike_in_vectors(void)
{
    enum { HALVES = 1 << 16 };
    static uint16_t halves[HALVES], narrowed[HALVES];
    static float floats[HALVES];
    for (int i = 0; i < HALVES; i++)
        halves[i] = (uint16_t)i;
    floats_from_halves(floats, halves, HALVES);
    for (int i = 0; i < HALVES; i++) {
        float alone;
        floats_from_halves(&alone, &halves[i], 1);
        CHECK(alone == floats[i] || (alone != alone && floats[i] != floats[i]));
        floats[i] *= 1 + 0x1p-11F; /* a tie for each power of two */
    }
    halves_from_floats(narrowed, floats, HALVES);
    for (int i = 0; i < HALVES; i++) {
        uint16_t alone;
        halves_from_floats(&alone, &floats[i], 1);
        CHECK_EQ(narrowed[i], alone);
    }
    CHECK_EQ(narrowed[0x3c00], 0x3c00);
    CHECK_EQ(narrowed[0x3c01], 0x3c02);
}

static void every_core_has_one_identity(void)
{
    struct machine_identity first = machine_identity();
    for (int core = 0; core < CPU_SETSIZE; core++) {
        cpu_set_t only = {0};
        CPU_SET(core, &only);
        if (sched_setaffinity(0, sizeof only, &only) != 0)
            continue;
        struct machine_identity here = machine_identity();
        CHECK(memcmp(&here, &first, sizeof first) == 0);
    }
}

int main(void)
{
    caller_of_main = __builtin_return_address(0);
    stacks_change();
    kernels_have_their_own_float_state();
    halves_convert_alike_in_vectors();
    every_core_has_one_identity();
    return check_status();
}
