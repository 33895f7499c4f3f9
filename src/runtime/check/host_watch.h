/* Traps the loads and stores that a thread of the program makes to managed, pinned and registered
 * memory, from a HIP call that leaves work unawaited until the host has waited for all of it. */
#ifndef ROSEHIP_RUNTIME_CHECK_HOST_WATCH_H
#define ROSEHIP_RUNTIME_CHECK_HOST_WATCH_H

#include <stdbool.h>

/* While the runtime starts, with CHECK_RACE. */
void host_watch_start(void);

/* The thread's current HIP call is about to run work, or take a lock of the checker. The thread is
 * not watched until that call returns. */
void host_watch_pause(void);

/* False if it is known that no thread can be watched. */
bool host_watch_works(void);

#endif
