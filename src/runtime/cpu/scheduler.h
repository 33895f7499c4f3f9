/* Gives threads to the tasks that are ready. Every function but the last three is called with the
 * lock held, and may release it for a while. */
#ifndef ROSEHIP_RUNTIME_CPU_SCHEDULER_H
#define ROSEHIP_RUNTIME_CPU_SCHEDULER_H

#include "runtime/cpu/queue.h"

/* For the queues; these two keep the lock. */
void scheduler_add(struct task *task, bool urgent);
void scheduler_release_sleepers(struct task *task);

/* After a submit that does not wait: starts workers, but keeps one core for the caller for a
 * moment, since it will probably come to wait. */
void scheduler_kick(void);

/* After a poll that found work unfinished: the caller is not going to help. */
void scheduler_give_all_cores(void);

/* Works on whatever holds `point` up, and sleeps when it cannot. If `set` is given, the caller is
 * waiting for all of its tasks up to `set_id`, and may work on those too. */
void scheduler_wait(struct point point, const struct queue_set *set, uint64_t set_id);

/* In the child of a fork, which has none of the parent's threads. */
void scheduler_forget_threads(void);

/* All the running waves of the executor's block have yielded once more. */
void scheduler_yield(struct executor *executor);

/* Whether the caller is a worker, which means that it is in a host function. */
bool scheduler_owns_thread(void);

#endif
