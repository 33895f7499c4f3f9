/* As many threads work at once as there are cores, and a thread of the program that waits for the
 * device is one of them. A thread gives up its core while it runs a host function, or a block that
 * keeps yielding, and a new worker is started if no idle one can take it: so every stream and every
 * resident block makes progress. No thread exists until one is needed, and all sleep when there is
 * no work, and then end.
 *
 * This file keeps the lists of ready tasks. The others are:
 *
 *   queue.c    decides when a task is ready, and retires it
 *   recruit.c  wakes and starts threads
 *   shift.c    one thread's work on one task
 *   stall.c    gives more threads to a kernel whose blocks all wait, and takes them back
 *   waiter.c   a thread of the program, while it waits
 *   worker.c   a thread of the runtime
 *   monitor.c  catches what the eager rules leave
 *
 * A thread chooses its next step under the lock, releases the lock, takes the step, and ends it
 * under the lock again. These invariants hold whenever the lock is free:
 *
 * 1. A task with units is on for_cores exactly when it has started, is not exhausted and has
 *    fewer threads than max_threads. Its wanted_threads is from 1 to max_threads.
 * 2. A task without units is on for_host from its start until one worker takes it, unless
 *    starting finished it.
 * 3. A task is done only when it is on no list and no thread is in it. One with units is
 *    finished by the last thread to leave it exhausted.
 * 4. busy_cores counts the executors whose holds_core is set; an idle worker's is not. It passes
 *    core_count only for a task that has no thread: a waiter always takes that, and the monitor
 *    grants an overdraft.
 * 5. A worker is on the idle list exactly while it is not WORKER_CALLED. Whoever takes it off,
 *    or asks for a new one, adds one to `called`, and the worker takes that away when it
 *    arrives.
 * 6. No work is forgotten: while for_cores has a task, or for_host has more than there are
 *    workers called, the monitor is ticking, or could not be started.
 * 7. A queue retires its tasks in order. The head of a queue that has tasks has started and is
 *    not done, and the queue is on its set's list of busy ones. An event wait is for an older
 *    task, so following waits from any point leads to a task that is not one.
 *
 * A debug build checks the lists at every release of the lock, and the rest where it changes. */
#include "runtime/cpu/scheduler_state.h"
#include "runtime/cpu/stall.h"

#include <sched.h>
#include <string.h>

struct scheduler scheduler;
_Thread_local enum thread_role thread_role;

static void note_change(void)
{
    unsigned changes = atomic_load_explicit(&scheduler.changes, memory_order_relaxed);
    atomic_store_explicit(&scheduler.changes, changes + 1, memory_order_release);
}

static void list_add(struct ready_list *list, struct task *task, bool at_front)
{
    ASSERT(holds_lock);
    ASSERT(!task_is_listed(task));
    struct task *next = list->first ? list->first : task;
    struct task *previous = list->first ? list->first->ready_previous : task;
    task->ready_next = next;
    task->ready_previous = previous;
    next->ready_previous = task;
    previous->ready_next = task;
    if (!list->first || at_front)
        list->first = task;
    list->count++;
}

static void list_remove(struct ready_list *list, struct task *task)
{
    ASSERT(holds_lock);
    task->ready_previous->ready_next = task->ready_next;
    task->ready_next->ready_previous = task->ready_previous;
    if (list->first == task)
        list->first = list->count > 1 ? task->ready_next : NULL;
    task->ready_previous = task->ready_next = NULL;
    list->count--;
}

static bool can_use_another_thread(const struct task *task)
{
    return !task->exhausted && task->threads < task->max_threads;
}

void scheduler_relist(struct task *task)
{
    if (task_is_listed(task))
        list_remove(&scheduler.for_cores, task);
    if (can_use_another_thread(task))
        list_add(&scheduler.for_cores, task, task->queue->urgent);
}

struct task *scheduler_take_host_task(void)
{
    struct task *task = scheduler.for_host.first;
    list_remove(&scheduler.for_host, task);
    return task;
}

void scheduler_add(struct task *task)
{
    if (task->units) {
        task_share_out(task);
        list_add(&scheduler.for_cores, task, task->queue->urgent);
    } else {
        list_add(&scheduler.for_host, task, false);
    }
    scheduler.additions++;
    note_change();
}

void scheduler_release_sleepers(struct task *task)
{
    for (struct sleeper *sleeper = task->sleepers, *next; sleeper; sleeper = next) {
        next = sleeper->next;
        atomic_store_explicit(&sleeper->asleep, false, memory_order_release);
        wake_later(&sleeper->asleep);
    }
    note_change();
}

void scheduler_yield(struct executor *executor)
{
    ASSERT(executor->task->in_order);
    if (executor->escape && executor->running->module->device->has_faulted)
        executor_stop(executor); /* what it waits for may never come */
    uint64_t now = now_ns();
    if (!executor->first_yield_ns)
        executor->first_yield_ns = executor->latest_yield_ns = now;
    bool has_stalled = executor->cooperative || now - executor->first_yield_ns > STALL_NS ||
                       executor->task->stall.growing;
    if (has_stalled && executor->holds_core) {
        lock();
        give_up_core(executor);
        scheduler_give_all_cores();
        unlock();
    }
    if (executor->cooperative || now - executor->latest_yield_ns > STALLED_YIELD_NS) {
        if (has_stalled)
            stall_pass_time(executor, now);
        else
            sched_yield();
        executor->has_offered_core = true;
        executor->latest_yield_ns = now_ns();
    }
}

bool scheduler_owns_thread(void)
{
    return thread_role == THREAD_WORKER;
}

void scheduler_forget_threads(void)
{
    recruit_cancel();
    scheduler.idle = NULL;
    scheduler.idle_count = 0;
    scheduler.called = 0;
    scheduler.busy_cores = 0;
    memset(scheduler.homes_taken, 0, sizeof scheduler.homes_taken);
    scheduler.spinning_workers = 0;
    scheduler.monitor = MONITOR_LOST;
}

/* ---- The invariants ---- */

static void verify_list(const struct ready_list *list, bool has_units)
{
    const struct task *task = list->first;
    REQUIRE((task != NULL) == (list->count > 0));
    for (uint32_t left = list->count; left > 0; left--, task = task->ready_next) {
        REQUIRE(task->ready_next->ready_previous == task);
        REQUIRE((task->ready_next == list->first) == (left == 1));
        REQUIRE(task->id && !task->done);
        REQUIRE((task->units > 0) == has_units);
        if (has_units) {
            REQUIRE(can_use_another_thread(task));
            REQUIRE(task->wanted_threads >= 1 && task->wanted_threads <= task->max_threads);
        }
    }
}

static void verify_idle_workers(void)
{
    uint32_t count = 0;
    for (const struct worker *worker = scheduler.idle; worker; worker = worker->next_idle) {
        REQUIRE(worker->state != WORKER_CALLED);
        count++;
    }
    REQUIRE(count == scheduler.idle_count);
}

void scheduler_verify(void)
{
    REQUIRE(holds_lock);
    verify_list(&scheduler.for_cores, true);
    verify_list(&scheduler.for_host, false);
    verify_idle_workers();
    if (needs_monitor())
        REQUIRE(scheduler.monitor == MONITOR_TICKING || scheduler.monitor == MONITOR_LOST);
}
