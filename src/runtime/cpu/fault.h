/* A kernel that faults ends the program, as on ROCm, after naming itself and its block. A CUDA
 * kernel only ends itself, and fails its device, unless it runs under the checker. A signal from
 * any other code goes to the handler that the program had. */
#ifndef ROSEHIP_RUNTIME_CPU_FAULT_H
#define ROSEHIP_RUNTIME_CPU_FAULT_H

#include "base/machine/stack.h"

#include <signal.h>

/* Installs the handlers, the first time. Gives the calling thread a signal stack, kept in `stack`,
 * unless it has one: a kernel may have run off the end of its own. */
void fault_attach_thread(struct stack *stack);
void fault_detach_thread(struct stack *stack);

/* For the kernel that the calling thread is running. `cause` completes "kernel NAME ...". */
_Noreturn void fault_abort(const char *cause);

/* Between these two, a thread that writes to read-only memory waits, and then tries again. */
void fault_hold_writers(void);
void fault_release_writers(void);

/* Puts a handler of ours before the signal's present one, which calls fault_filter with that one as
 * `next`. Only SIGSEGV, SIGTRAP and SIGSYS get one even if they had none. For any other signal,
 * `info` and `context` are as good as `next` asks for. */
void fault_stand_first(int signal);

typedef void fault_handler(int signal, siginfo_t *info, void *context,
                           const struct sigaction *next);
extern fault_handler *_Atomic fault_filter;
/* Does what `next` says. It is the first filter. */
fault_handler fault_go_on;

/* Whether the action has no handler. */
bool fault_is_default(const struct sigaction *action);

#endif
