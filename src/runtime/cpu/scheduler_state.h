/* What the files of the scheduler share. scheduler.c lists them, and the invariants. */
#ifndef ROSEHIP_RUNTIME_CPU_SCHEDULER_STATE_H
#define ROSEHIP_RUNTIME_CPU_SCHEDULER_STATE_H

#include "runtime/cpu/host.h"
#include "runtime/cpu/scheduler.h"

enum worker_state { WORKER_CALLED, WORKER_SPINNING, WORKER_ASLEEP };

/* What other threads see of a worker. It lies on that worker's stack. */
struct worker {
    _Alignas(CACHE_LINE) atomic_uint state;
    struct worker *next_idle;
};

enum monitor_state {
    MONITOR_UNBORN, /* or has ended */
    MONITOR_TICKING,
    MONITOR_ASLEEP,
    MONITOR_LOST, /* it could not be started, or stayed behind in a fork's parent */
};

/* A ring with no sentinel. */
struct ready_list {
    struct task *first;
    uint32_t count;
};

/* The lock guards all that is not atomic. */
extern struct scheduler {
    struct ready_list for_cores; /* tasks that one more thread could join */
    struct ready_list for_host;  /* host functions and waits for a value, which no worker has yet */
    uint32_t busy_cores;
    uint32_t called; /* workers on their way to look for work */
    uint32_t idle_count;
    struct worker *idle;              /* the latest first: it is the likeliest to be spinning */
    bool reserving;                   /* one core is kept for a submitting thread */
    bool overdraft;                   /* one more thread may work although no core is free */
    uint64_t reservations, additions; /* counted, so that the monitor can tell what is new */
    atomic_int submitter_cpu;         /* where the program last asked for workers */
    atomic_uint monitor;
    atomic_uint spinning_workers;
    _Alignas(CACHE_LINE) atomic_uint changes;                /* what a waiting thread spins on */
    _Alignas(CACHE_LINE) atomic_bool homes_taken[MAX_CORES]; /* by workers */
} scheduler;

extern _Thread_local enum thread_role {
    THREAD_OF_PROGRAM,
    THREAD_WORKER,
    THREAD_MONITOR
} thread_role;

void *worker_main(void *unused);
void *monitor_main(void *unused);

/* All that follows needs the lock. */

static inline bool has_ready_tasks(void)
{
    return scheduler.for_cores.first || scheduler.for_host.first;
}

/* Whether a task is ready that no worker is sure to come for. */
static inline bool needs_monitor(void)
{
    return scheduler.for_cores.first || scheduler.for_host.count > scheduler.called;
}

/* For a thread of the program, which may have the core that is kept. */
static inline bool has_unused_core(void)
{
    return scheduler.busy_cores < core_count;
}

/* How many more workers may work. */
static inline uint32_t cores_for_workers(void)
{
    uint32_t usable = core_count;
    if (scheduler.reserving)
        usable--;
    if (scheduler.overdraft)
        usable++;
    return usable > scheduler.busy_cores ? usable - scheduler.busy_cores : 0;
}

static inline void take_core(struct executor *executor)
{
    ASSERT(holds_lock);
    if (executor->holds_core) /* a signal handler has left a kernel for good */
        return;
    executor->holds_core = true;
    scheduler.busy_cores++;
}

static inline void give_up_core(struct executor *executor)
{
    ASSERT(holds_lock);
    if (!executor->holds_core) /* its block has stalled */
        return;
    ASSERT(scheduler.busy_cores > 0);
    executor->holds_core = false;
    scheduler.busy_cores--;
}

/* scheduler.c */

/* Moves the task to the back of for_cores (the front, if it is urgent), or off that list if it can
 * use no more threads. */
void scheduler_relist(struct task *task);
/* The oldest of for_host, which it leaves. */
struct task *scheduler_take_host_task(void);

/* recruit.c */

/* Calls for the workers that the ready tasks need. */
void recruit_workers(void);
/* Sets the monitor ticking, if it is needed. */
void recruit_monitor(void);
/* Drops the requests for threads that have not been started yet. */
void recruit_cancel(void);

static inline void recruit(void)
{
    if (!has_ready_tasks())
        return;
    recruit_workers();
    recruit_monitor();
}

#endif
