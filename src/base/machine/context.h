/* Changing stacks. */
#ifndef ROSEHIP_BASE_MACHINE_CONTEXT_H
#define ROSEHIP_BASE_MACHINE_CONTEXT_H

#include "abi/cpu_kernel.h"
#include "base/machine/machine.h"
#include "base/machine/stack.h"

/* Saves the caller in `from` and calls entry(data) on `stack`. What entry returns is resumed. */
void context_start(void *data, struct context *(*entry)(void *data), struct context *from,
                   const struct stack *stack);
void context_switch(struct context *from, struct context *to);

/* Calls kernel->run with the first four arguments, on `stack`. */
void context_run_kernel(const struct cpu_launch *launch, struct cpu_thread *thread, uint64_t first,
                        uint64_t count, const struct cpu_kernel *kernel, const struct stack *stack);

#endif
