/* A thread of the program that waits for a point works on whatever holds that up, and sleeps when
 * it cannot. The wait begins under the lock that found the point, and is finished without it. */
#ifndef ROSEHIP_RUNTIME_CPU_WAITER_H
#define ROSEHIP_RUNTIME_CPU_WAITER_H

#include "runtime/cpu/queue.h"
#include "runtime/cpu/shift.h"

enum waiter_step { WAITER_DONE, WAITER_WORKS, WAITER_SPINS, WAITER_SLEEPS };

struct waiter {
    enum waiter_step step;
    struct point point;
    const struct queue_set *set;
    uint64_t set_id;
    struct executor *executor; /* NULL when out of memory: it can then only sleep */
    uint64_t idle_since_ns;    /* 0 if it has just worked */
    bool tired;                /* it has spun for as long as it may */
    union {                    /* by step */
        struct shift shift;
        unsigned changes_seen;
        struct sleeper sleeper;
    };
};

/* With the lock held. If `set` is given, the caller is waiting for all of its tasks up to `set_id`,
 * and may work on those too. */
void waiter_begin(struct waiter *waiter, struct point point, const struct queue_set *set,
                  uint64_t set_id);

/* Without it. Returns when the point has been reached. Every wait that began must be finished. */
void waiter_finish(struct waiter *waiter);

#endif
