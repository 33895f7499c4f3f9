/* What a signal handler may learn of the instruction that it has interrupted, and change. `context`
 * is the handler's third argument. */
#ifndef ROSEHIP_BASE_MACHINE_TRAPS_H
#define ROSEHIP_BASE_MACHINE_TRAPS_H

#include "base/machine/machine.h"

#include <signal.h>
#include <stdbool.h>

/* The others may be called only if this holds, and the CPU has protection keys. */
bool traps_are_known(void);

const void *trap_instruction(const void *context);

/* Of a faulting access. */
struct trap_access {
    bool writes, is_atomic_update;
};
struct trap_access trap_access(const void *context);

/* As pkey_set, from the handler's return on. */
void trap_set_rights(void *context, int key, unsigned rights);
/* Whether each instruction is to be followed by a SIGTRAP, with the code TRAP_TRACE. */
void trap_set_stepping(void *context, bool steps);

/* The rest is for a system call that has been turned into a SIGSYS. */

enum { TRAP_CALL_ARGUMENTS = 6 };
void trap_call_arguments(const void *context, long out_arguments[TRAP_CALL_ARGUMENTS]);
/* `result` is as Linux gives it: an error is its negated number. */
void trap_finish_call(void *context, long result);
/* Lets the thread make the call itself, once the handler has returned. */
void trap_repeat_call(void *context, long number);

/* The code through which the handler of an installed action returns. */
struct trap_return {
    uintptr_t start, size;
};
struct trap_return trap_return_of(const struct sigaction *action);

#endif
