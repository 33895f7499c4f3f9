/* A queue is a stream's `native`. It decides when its tasks may start, and retires them in order.
 * Every function here is called with the scheduler's lock held. */
#ifndef ROSEHIP_RUNTIME_CPU_QUEUE_H
#define ROSEHIP_RUNTIME_CPU_QUEUE_H

#include "runtime/cpu/task.h"

/* A device's `native`. */
struct queue_set {
    struct queue *null;
    _Atomic(struct queue *) busy; /* those with tasks; may be tested for NULL without the lock */
    uint32_t busy_blocking;
    uint64_t latest_id, latest_blocking_id; /* of the tasks given to any queue, and to those */
};

static inline bool queue_set_is_busy(const struct queue_set *set)
{
    return atomic_load_explicit(&set->busy, memory_order_acquire) != NULL;
}

enum queue_kind { QUEUE_NULL, QUEUE_BLOCKING, QUEUE_NON_BLOCKING };

struct queue {
    struct task *head, *tail;
    struct queue_set *set;
    enum queue_kind kind;
    bool urgent; /* has a high priority */
    bool closed; /* is freed when it runs empty */
    bool to_advance;
    uint32_t length, slow_count; /* all its tasks, and those that are not quick */
    struct task *unstarted;
    struct queue *busy_previous, *busy_next, *next_to_advance;
};

/* Whether a task given to the queue now would have nothing to wait for. */
static inline bool queue_is_clear(const struct queue *queue)
{
    if (queue->head)
        return false;
    if (queue->kind == QUEUE_NULL)
        return queue->set->busy_blocking == 0;
    return queue->kind == QUEUE_NON_BLOCKING || !queue->set->null->head;
}

/* Adds the command, after any waits that the null stream's rules call for, and starts it if it may.
 * The caller then lets the scheduler act, through waiter_begin or scheduler_kick. */
hipError_t queue_push(struct queue *queue, const struct command *command, struct variant *variant,
                      struct point *out_end);

/* For the scheduler: the last thread has left the task. */
void queue_finish(struct task *task);

/* The task that `point`, which has not been reached, is held up by. */
struct task *queue_obstacle(struct point point);

/* An unfinished task, of a queue whose kind is at most `last_kind`, that is no newer than `id`. */
struct point queue_set_unfinished(const struct queue_set *set, enum queue_kind last_kind,
                                  uint64_t id);

void queue_close(struct queue *queue);

/* Makes a record in flight leave the mark alone. */
void mark_detach(struct mark *mark);

#endif
