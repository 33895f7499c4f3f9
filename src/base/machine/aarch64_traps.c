/* An Arm program cannot ask for a trap after each instruction: only a debugger can. So protection
 * keys are of no use to us, even on the few CPUs that have them. */
#include "base/machine/traps.h"

#ifdef MACHINE_AARCH64

#include <stdlib.h>

bool traps_are_known(void)
{
    return false;
}

// NOLINTBEGIN(misc-unused-parameters): nothing calls these.
#pragma GCC diagnostic ignored "-Wunused-parameter"

const void *trap_instruction(const void *context)
{
    abort();
}

struct trap_access trap_access(const void *context)
{
    abort();
}

void trap_set_rights(void *context, int key, unsigned rights)
{
    abort();
}

void trap_set_stepping(void *context, bool steps)
{
    abort();
}

void trap_call_arguments(const void *context, long out_arguments[TRAP_CALL_ARGUMENTS])
{
    abort();
}

void trap_finish_call(void *context, long result)
{
    abort();
}

void trap_repeat_call(void *context, long number)
{
    abort();
}

struct trap_return trap_return_of(const struct sigaction *action)
{
    abort();
}
// NOLINTEND(misc-unused-parameters)

#endif
