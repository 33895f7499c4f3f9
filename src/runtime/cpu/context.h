/* Changing stacks: by hand on x86-64, and through <ucontext.h> on any other CPU. */
#ifndef ROSEHIP_RUNTIME_CPU_CONTEXT_H
#define ROSEHIP_RUNTIME_CPU_CONTEXT_H

#include "abi/cpu_kernel.h"

#include <stdbool.h>
#include <stddef.h>

#if defined(__x86_64__) && !defined(ROSEHIP_PORTABLE_CONTEXT)
#define CONTEXT_BY_HAND 1
struct context {
    void *stack_pointer;
};
#else
#define CONTEXT_BY_HAND 0
#include <ucontext.h>
struct context {
    ucontext_t state;
};
#endif

/* Pages are committed when first touched, and a guard lies below. A zeroed one has no memory. */
struct stack {
    char *top;
    size_t size;
};

/* Makes the stack at least `size` bytes, dropping its contents. */
bool stack_reserve(struct stack *stack, size_t size);
void stack_free(struct stack *stack);

/* Saves the caller in `from` and calls entry(data) on `stack`. What entry returns is resumed. */
void context_start(void *data, struct context *(*entry)(void *data), struct context *from,
                   const struct stack *stack);
void context_switch(struct context *from, struct context *to);

/* Calls kernel->run with the first four arguments, on `stack`. */
void context_run_kernel(const struct cpu_launch *launch, struct cpu_thread *thread, uint64_t first,
                        uint64_t count, const struct cpu_kernel *kernel, const struct stack *stack);

#endif
