/* Gives threads to the tasks that are ready. waiter.h is how a thread of the program joins in. */
#ifndef ROSEHIP_RUNTIME_CPU_SCHEDULER_H
#define ROSEHIP_RUNTIME_CPU_SCHEDULER_H

#include "runtime/cpu/queue.h"

/* ---- With the lock held ---- */

/* For the queues: the task has started, and needs a thread. */
void scheduler_add(struct task *task);
/* For the queues: the task is being retired. */
void scheduler_release_sleepers(struct task *task);

/* After a submit that does not wait: starts workers, but keeps one core for the caller for a
 * moment, since it will probably come to wait. */
void scheduler_kick(void);

/* After a poll that found work unfinished: the caller is not going to help. */
void scheduler_give_all_cores(void);

/* In the child of a fork, which has none of the parent's threads. */
void scheduler_forget_threads(void);

/* ---- Without it ---- */

/* All the running waves of the executor's block have yielded once more. */
void scheduler_yield(struct executor *executor);

/* Whether the caller is a worker, which means that it is in a host function. */
bool scheduler_owns_thread(void);

#endif
