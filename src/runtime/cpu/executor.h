/* The state of a thread that runs kernels: a worker, or a thread of the program. Kernels run on a
 * stack of the executor's, so it does not matter how small the thread's own is. */
#ifndef ROSEHIP_RUNTIME_CPU_EXECUTOR_H
#define ROSEHIP_RUNTIME_CPU_EXECUTOR_H

#include "base/machine/context.h"
#include "runtime/core/module/module.h"
#include "runtime/cpu/tuning.h"

struct block_waves;

struct executor {
    struct cpu_thread thread;       /* first: the services get a pointer to it */
    const struct function *running; /* NULL between kernels */
    bool has_faulted, has_compute_unit;
    bool has_asserted; /* the running kernel has, and is about to trap */
    void **escape;     /* for __builtin_longjmp, if a fault ends only the running kernel */
    uint32_t compute_unit;
    struct stack stack, signal_stack;
    struct block_waves *waves; /* while in run_waves */
    struct stack wave_stacks[CPU_MAX_WAVES];

    /* For the scheduler. */
    uint32_t home;     /* the share of a task that it prefers */
    bool holds_core;   /* is counted among the busy cores */
    bool cooperative;  /* the running kernel's blocks are sure to wait for each other */
    struct task *task; /* of the running block, if that may wait */
    uint64_t first_yield_ns, latest_yield_ns; /* of the running block; 0 before it yields */
    bool has_offered_core;                    /* that block has, to any thread or process */
    uint64_t heard, answered;                 /* the latest roll calls: see stall.c */
};

extern FAST_THREAD_LOCAL struct executor *this_executor;

struct executor *executor_prepare(size_t stack_size);

static inline size_t kernel_stack_size(const struct cpu_kernel *code)
{
    return code->stack_bytes + KERNEL_STACK_MARGIN;
}

/* The calling thread's executor, with a stack of that size, or NULL when out of memory. */
static inline struct executor *executor_get(size_t stack_size)
{
    struct executor *executor = this_executor;
    return likely(executor && executor->stack.size >= stack_size) ? executor
                                                                  : executor_prepare(stack_size);
}

/* True only for a signal handler that has interrupted the work, or left it for good. */
static inline bool executor_is_at_work(void)
{
    const struct executor *executor = this_executor;
    return executor && (executor->running || executor->holds_core || executor->has_faulted);
}

/* Runs a kernel that executor_stop may end, unless its device has faulted. */
void executor_run_stoppable(struct executor *executor, const struct cpu_kernel *code,
                            const struct cpu_launch *launch, uint64_t first, uint64_t count);

/* Leaves the running kernel, whose `escape` is set, and all the blocks that it was given. */
_Noreturn void executor_stop(struct executor *executor);

static inline void executor_run(struct executor *executor, const struct function *function,
                                const struct cpu_kernel *code, const struct cpu_launch *launch,
                                uint64_t first, uint64_t count)
{
    float_state saved = float_state_enter();
    if (unlikely(code->flags & CPU_KERNEL_FLUSHES))
        float_state_flush();
    executor->running = function;
    /* The checker could not go on from the middle of a block. */
    if (function && function->module->is_cuda && !launch->check)
        executor_run_stoppable(executor, code, launch, first, count);
    else
        context_run_kernel(launch, &executor->thread, first, count, code, &executor->stack);
    executor->running = NULL;
    float_state_leave(saved);
}

#endif
