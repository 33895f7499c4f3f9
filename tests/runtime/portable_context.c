/* The <ucontext.h> way of changing stacks, which x86-64 builds do not otherwise run. */
// devices: cpu
#define ROSEHIP_PORTABLE_CONTEXT
#include "check.h"
#include "runtime/cpu/context.c" // NOLINT(bugprone-suspicious-include)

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

int main(void)
{
    REQUIRE(stack_reserve(&stacks[0], 1) && stack_reserve(&stacks[1], 1));
    context_run_kernel(&(struct cpu_launch){.dynamic_shared = 5},
                       &(struct cpu_thread){.block = {6}}, 7, 8, &(struct cpu_kernel){.run = run},
                       &stacks[0]);
    CHECK_EQ(steps, 12345);
    return check_status();
}
