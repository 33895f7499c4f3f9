/* How findings become the exit status, however the process ends. */
#ifndef ROSEHIP_RUNTIME_CHECK_OUTCOME_H
#define ROSEHIP_RUNTIME_CHECK_OUTCOME_H

#include <stdint.h>

/* The checker is starting in this process. */
void outcome_start(void);

void outcome_note_finding(void);

/* The same in all processes under one `rosehip check`, or else in a process and its forks. */
uint64_t outcome_run(void);

#endif
