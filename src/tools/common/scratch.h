/* A tool's temporary folder and its children, neither of which outlives it: not after an error,
 * and not after SIGINT, SIGTERM or SIGHUP. */
#ifndef ROSEHIP_TOOLS_SCRATCH_H
#define ROSEHIP_TOOLS_SCRATCH_H

#include "base/process.h"

enum { SCRATCH_MAX_JOBS = 256 };

/* Call once, before starting threads. From then on a signal is passed on to the children, and
 * takes effect when the tool exits. */
void scratch_start(void);

/* A path that no other call returns, ending in `name`. The first call makes the folder. */
char *scratch_path(const char *name);

/* Removes the folder now, for a tool that sees to signals itself and needs no scratch_start. */
void scratch_remove(void);

/* Runs a child, or gives PROCESS_SIGNALLED at once after a signal. Threads that run children at
 * the same time use different values of `job`, below SCRATCH_MAX_JOBS. */
struct process_result scratch_run(struct process process, unsigned job);

/* Sends SIGTERM to the child that is running as `job`. Returns false if there is none. */
bool scratch_stop(unsigned job);

bool scratch_interrupted(void);

#endif
