/* A shift is one thread's work on one task that has units, from joining it to leaving it. */
#ifndef ROSEHIP_RUNTIME_CPU_SHIFT_H
#define ROSEHIP_RUNTIME_CPU_SHIFT_H

#include "runtime/cpu/task.h"

struct shift {
    struct task *task;
    struct executor *executor;
    uint32_t share;     /* the one that it claims from */
    bool thought_short; /* the task has not asked for all the threads that it could use */
    bool ran_out;       /* it found no unit left */
    uint64_t busy_ns;
};

/* With the lock held: takes a core, and joins a task of the scheduler's list. */
void shift_begin(struct shift *shift, struct task *task, struct executor *executor);
/* Without it: runs units until none is left, or until the thread has lost its core. */
void shift_run(struct shift *shift);
/* With it again: leaves the task, which the last thread to leave finishes. */
void shift_end(const struct shift *shift);

#endif
