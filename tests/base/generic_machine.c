/* The code for a CPU family with no files of its own, which other builds do not otherwise run. */
// devices: cpu
#define ROSEHIP_GENERIC_MACHINE
#include "check.h"
#include "base/machine/generic.c" // NOLINT(bugprone-suspicious-include)

static struct stack stacks[2];
static struct context kernel_context, fiber_context;
static long steps;

static bool is_on(const struct stack *stack)
{
    return (size_t)(stack->top - (char *)__builtin_frame_address(0)) < stack->size;
}

static struct context *fiber(void *data)
{
    CHECK(is_on(data));
    steps = 10 * steps + 2;
    context_switch(&fiber_context, &kernel_context);
    steps = 10 * steps + 4;
    return &kernel_context;
}

static void run(const struct cpu_launch *launch, struct cpu_thread *thread, uint64_t first,
                uint64_t count)
{
    CHECK(is_on(&stacks[0]));
    CHECK(launch->dynamic_shared == 5 && thread->block[0] == 6 && first == 7 && count == 8);
    steps = 1;
    context_start(&stacks[1], fiber, &kernel_context, &stacks[1]);
    steps = 10 * steps + 3;
    context_switch(&kernel_context, &fiber_context);
    steps = 10 * steps + 5;
}

static void kernels_get_the_default_rounding(void)
{
    fesetround(FE_UPWARD);
    float_state saved = float_state_enter();
    CHECK_EQ(fegetround(), FE_TONEAREST);
    float_state_leave(saved);
    CHECK_EQ(fegetround(), FE_UPWARD);
}

int main(void)
{
    kernels_get_the_default_rounding();
    REQUIRE(stack_reserve(&stacks[0], 1) && stack_reserve(&stacks[1], 1));
    context_run_kernel(&(struct cpu_launch){.dynamic_shared = 5},
                       &(struct cpu_thread){.block = {6}}, 7, 8, &(struct cpu_kernel){.run = run},
                       &stacks[0]);
    CHECK_EQ(steps, 12345);
    return check_status();
}
