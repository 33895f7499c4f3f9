/* Any CPU family, through the C library alone. */
#include "base/machine/context.h"

#ifdef MACHINE_GENERIC

#include <sys/auxv.h>

struct machine_name machine_name(void)
{
    return (struct machine_name){0};
}

struct machine_identity machine_identity(void)
{
    return (struct machine_identity){{getauxval(AT_HWCAP), getauxval(AT_HWCAP2)}, {0}};
}

const char *machine_vector_width(void)
{
    return "128 bits";
}

/* ---- Changing stacks ---- */

/* makecontext passes only ints, so the call travels here. */
static _Thread_local struct start {
    struct context *(*entry)(void *data);
    void *data;
} starting;

static void begin(void)
{
    setcontext(&starting.entry(starting.data)->state);
}

void context_start(void *data, struct context *(*entry)(void *data), struct context *from,
                   const struct stack *stack)
{
    ucontext_t fresh;
    getcontext(&fresh);
    fresh.uc_stack = (stack_t){.ss_sp = stack->top - stack->size, .ss_size = stack->size};
    fresh.uc_link = NULL;
    makecontext(&fresh, begin, 0);
    starting = (struct start){entry, data};
    swapcontext(&from->state, &fresh);
}

void context_switch(struct context *from, struct context *to)
{
    swapcontext(&from->state, &to->state);
}

struct kernel_call {
    const struct cpu_kernel *kernel;
    const struct cpu_launch *launch;
    struct cpu_thread *thread;
    uint64_t first, count;
    struct context *caller;
};

static struct context *call_kernel(void *data)
{
    struct kernel_call *call = data;
    call->kernel->run(call->launch, call->thread, call->first, call->count);
    return call->caller;
}

void context_run_kernel(const struct cpu_launch *launch, struct cpu_thread *thread, uint64_t first,
                        uint64_t count, const struct cpu_kernel *kernel, const struct stack *stack)
{
    struct context caller;
    struct kernel_call call = {kernel, launch, thread, first, count, &caller};
    context_start(&call, call_kernel, &caller, stack);
}

#endif
