/* Reports the races of the host's accesses, but for the polls of a flag that a small copy sets.
 *
 * Reading such a word once is a race, and reading it until it changes is not. The copy has finished
 * by the time the read is judged, so the read is shown the word as it was before, as it could have
 * been. If the same instruction comes back for more, it polls. Until then the race is *doubtful*.
 * All of these act for the calling thread. */
#ifndef ROSEHIP_RUNTIME_CHECK_HOST_REPORTS_H
#define ROSEHIP_RUNTIME_CHECK_HOST_REPORTS_H

#include "runtime/check/host_race.h"

/* Returns whether the access races. It needs little stack, and allocates nothing. */
bool host_reports_before_step(const struct host_access *access);
/* If it did. The handler that calls this has interrupted `next_instruction`. */
void host_reports_after_step(const struct host_access *access, const void *next_instruction);

/* The thread has gone on to other things, so its doubtful races are real. */
void host_reports_flush(void);
/* There will be no telling. */
void host_reports_drop_doubtful(void);

#endif
