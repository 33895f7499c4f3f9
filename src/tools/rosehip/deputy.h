/* Runs a program so that whoever started this tool can hardly tell it from the program itself. */
#ifndef ROSEHIP_TOOLS_DEPUTY_H
#define ROSEHIP_TOOLS_DEPUTY_H

#include "base/process.h"

/* The program has this process's streams, process group and signal settings, gets the signals that
 * are sent to this process, and is killed with it. Afterwards those signals stay blocked. */
struct process_result deputy_run(const char *const *argv, const char *const *environment);

/* Ends this process as the program ended. */
_Noreturn void deputy_end(struct process_result result);

#endif
