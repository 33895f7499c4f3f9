#include "runtime/cpu/executor.h"

#include "runtime/cpu/fault.h"
#include "runtime/cpu/listener.h"
#include "runtime/cpu/services.h"
#include "runtime/cpu/waves.h"

#include <stdlib.h>

FAST_THREAD_LOCAL struct executor *this_executor;

static const struct cpu_services services = {
    .lane = serve_lane,
    .clock = now_ns,
    .run_waves = waves_run,
    .barrier = waves_barrier,
    .named_barrier = waves_named_barrier,
    .yield = waves_yield,
};

static pthread_key_t thread_end;

static void executor_free(void *data)
{
    struct executor *executor = data;
    this_executor = NULL;
    fault_detach_thread(&executor->signal_stack);
    for (size_t i = 0; i < CPU_MAX_WAVES; i++)
        stack_free(&executor->wave_stacks[i]);
    stack_free(&executor->stack);
    free(executor);
    listener_take_over();
}

static void create_key(void)
{
    pthread_key_create(&thread_end, executor_free);
}

struct executor *executor_prepare(size_t stack_size)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    struct executor *executor = this_executor;
    if (!executor) {
        executor = calloc(1, sizeof *executor);
        if (!executor)
            return NULL;
        executor->thread.services = &services;
        pthread_once(&once, create_key);
        pthread_setspecific(thread_end, executor);
        this_executor = executor;
    }
    if (stack_size > executor->stack.size) {
        fault_attach_thread(&executor->signal_stack);
        /* With room to spare, or each slightly larger kernel would need a new one. */
        if (!stack_reserve(&executor->stack, 2 * stack_size) &&
            !stack_reserve(&executor->stack, stack_size))
            return NULL;
    }
    return executor;
}

void executor_run_stoppable(struct executor *executor, const struct cpu_kernel *code,
                            const struct cpu_launch *launch, uint64_t first, uint64_t count)
{
    enum { JUMP_WORDS = 5 };
    void *escape[JUMP_WORDS];
    if (unlikely(executor->running->module->device->has_faulted))
        return;
    executor->escape = escape;
    if (!__builtin_setjmp(escape))
        context_run_kernel(launch, &executor->thread, first, count, code, &executor->stack);
    executor->escape = NULL;
}

void executor_stop(struct executor *executor)
{
    executor->waves = NULL;
    executor->has_asserted = false;
    __builtin_longjmp(executor->escape, 1);
}
