/* A kernel that faults ends the program, as on ROCm, after naming itself and its block. A signal
 * from any other code goes to the handler that the program had. */
#ifndef ROSEHIP_RUNTIME_CPU_FAULT_H
#define ROSEHIP_RUNTIME_CPU_FAULT_H

#include "base/machine/stack.h"

/* Installs the handlers, the first time. Gives the calling thread a signal stack, kept in `stack`,
 * unless it has one: a kernel may have run off the end of its own. */
void fault_attach_thread(struct stack *stack);
void fault_detach_thread(struct stack *stack);

/* For the kernel that the calling thread is running. `cause` completes "kernel NAME ...". */
_Noreturn void fault_abort(const char *cause);

/* Between these two, a thread that writes to read-only memory waits, and then tries again. */
void fault_hold_writers(void);
void fault_release_writers(void);

#endif
