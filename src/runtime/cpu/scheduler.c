/* As many threads work at once as there are cores, and a thread of the program that waits for the
 * device is one of them. A thread gives up its core while it runs a host function, or a block that
 * keeps yielding, and a new worker is started if no idle one can take it: so every stream and every
 * resident block makes progress. A monitor thread catches what the eager rules leave: a core kept
 * for a caller that never came, and a stream starved by long blocks. No thread exists until one is
 * needed, and all sleep when there is no work. */
#include "runtime/cpu/scheduler.h"

#include "runtime/cpu/host.h"

#include <sched.h>
#include <signal.h>

enum worker_state { WORKER_CALLED, WORKER_SPINNING, WORKER_ASLEEP };
enum monitor_state { MONITOR_ABSENT, MONITOR_TICKING, MONITOR_ASLEEP };

struct worker {
    _Alignas(CACHE_LINE) atomic_uint state;
    struct worker *next_idle;
};

/* A ring with no sentinel. */
struct ready_list {
    struct task *first;
    uint32_t count;
};

static struct {
    struct ready_list for_cores; /* tasks that one more thread could join */
    struct ready_list for_host;
    uint32_t busy_cores;
    uint32_t called; /* workers on their way to look for work */
    uint32_t idle_count;
    atomic_uint worker_count;
    struct worker *idle;              /* the latest first: it is the likeliest to be spinning */
    bool reserving;                   /* one core is kept for a submitting thread */
    bool overdraft;                   /* one more thread may work although no core is free */
    uint64_t reservations, additions; /* counted, so that the monitor can tell what is new */
    atomic_int submitter_cpu;         /* where the program last asked for workers */
    atomic_uint monitor;
    atomic_uint spinning_workers;
    _Alignas(CACHE_LINE) atomic_uint changes; /* what a waiting thread spins on */
} pool;

static _Thread_local bool is_worker, is_monitor;

static void note_change(void)
{
    unsigned changes = atomic_load_explicit(&pool.changes, memory_order_relaxed);
    atomic_store_explicit(&pool.changes, changes + 1, memory_order_release);
}

static void list_add(struct ready_list *list, struct task *task, bool at_front)
{
    struct task *first = list->first;
    task->ready_next = first ? first : task;
    task->ready_previous = first ? first->ready_previous : task;
    task->ready_next->ready_previous = task;
    task->ready_previous->ready_next = task;
    if (!first || at_front)
        list->first = task;
    list->count++;
}

static void list_remove(struct ready_list *list, struct task *task)
{
    task->ready_previous->ready_next = task->ready_next;
    task->ready_next->ready_previous = task->ready_previous;
    if (list->first == task)
        list->first = list->count > 1 ? task->ready_next : NULL;
    task->ready_previous = task->ready_next = NULL;
    list->count--;
}

/* Moves the task to the back of the list, or off it if it can use no more threads. */
static void relist(struct task *task)
{
    if (task->ready_next)
        list_remove(&pool.for_cores, task);
    if (!task->exhausted && task->threads < task->max_threads)
        list_add(&pool.for_cores, task, task->queue->urgent);
}

void scheduler_add(struct task *task, bool urgent)
{
    if (task->units)
        task_share_out(task);
    list_add(task->units ? &pool.for_cores : &pool.for_host, task, urgent && task->units);
    pool.additions++;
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

/* ---- Calling for threads ---- */

static void *worker_main(void *unused);
static void *monitor_main(void *unused);

/* The program's signals are left to the program's threads. */
static bool start_thread(void *(*thread_main)(void *), const char *name)
{
    static const int own_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT, SIGPROF};
    sigset_t blocked, earlier;
    sigfillset(&blocked);
    for (size_t i = 0; i < COUNT_OF(own_signals); i++)
        sigdelset(&blocked, own_signals[i]);
    unlock();
    pthread_t thread;
    pthread_sigmask(SIG_SETMASK, &blocked, &earlier);
    bool started = pthread_create(&thread, NULL, thread_main, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &earlier, NULL);
    if (started) {
        pthread_setname_np(thread, name);
        pthread_detach(thread);
    }
    lock();
    return started;
}

static uint32_t free_cores(void)
{
    uint32_t usable = core_count - pool.reserving + pool.overdraft;
    return usable > pool.busy_cores ? usable - pool.busy_cores : 0;
}

static uint32_t threads_needed(void)
{
    enum { MOST_FOR_HOST = 2 }; /* host functions are mostly short, and each worker calls more */
    uint32_t room = free_cores(), wanted = 0;
    const struct task *task = pool.for_cores.first;
    for (uint32_t i = 0; i < pool.for_cores.count && wanted < room; i++, task = task->ready_next)
        if (task->wanted_threads > task->threads)
            wanted += task->wanted_threads - task->threads;
    return (wanted < room ? wanted : room) +
           (pool.for_host.count < MOST_FOR_HOST ? pool.for_host.count : MOST_FOR_HOST);
}

static void wake_monitor(void)
{
    if (atomic_exchange(&pool.monitor, MONITOR_TICKING) == MONITOR_ASLEEP)
        wake_later(&pool.monitor);
    else if (!start_thread(monitor_main, "rosehip-monitor"))
        pool.monitor = MONITOR_ABSENT;
}

/* Every worker that finds work calls this in turn, so no one thread pays for many system calls. */
static void recruit(void)
{
    enum { MOST_SYSTEM_CALLS = 2 };
    if (!pool.for_cores.first && !pool.for_host.first)
        return;
    uint32_t needed = threads_needed();
    if (!is_worker && !is_monitor && pool.called < needed)
        atomic_store_explicit(&pool.submitter_cpu, sched_getcpu(), memory_order_relaxed);
    for (int calls = 0; pool.called < needed && calls < MOST_SYSTEM_CALLS;) {
        struct worker *worker = pool.idle;
        pool.called++;
        if (!worker) {
            calls++;
            pool.called -= !start_thread(worker_main, "rosehip-worker");
            needed = threads_needed();
            continue;
        }
        pool.idle = worker->next_idle;
        pool.idle_count--;
        if (atomic_exchange(&worker->state, WORKER_CALLED) == WORKER_ASLEEP) {
            calls++;
            wake_later(&worker->state);
        }
    }
    if (atomic_load_explicit(&pool.monitor, memory_order_relaxed) != MONITOR_TICKING &&
        (pool.for_cores.first || pool.for_host.count > pool.called))
        wake_monitor();
}

void scheduler_kick(void)
{
    if (!pool.reserving && pool.busy_cores == 0) {
        pool.reserving = true;
        pool.reservations++;
    }
    recruit();
}

void scheduler_give_all_cores(void)
{
    pool.reserving = false;
    recruit();
}

/* ---- Working ---- */

static void take_core(struct executor *executor)
{
    pool.busy_cores += !executor->holds_core;
    executor->holds_core = true;
}

static void give_up_core(struct executor *executor)
{
    pool.busy_cores -= executor->holds_core;
    executor->holds_core = false;
}

void scheduler_yield(struct executor *executor)
{
    uint64_t now = now_ns();
    if (!executor->first_yield_ns)
        executor->first_yield_ns = executor->latest_yield_ns = now;
    if (executor->holds_core &&
        (executor->cooperative || now - executor->first_yield_ns > STALL_NS)) {
        lock();
        give_up_core(executor);
        scheduler_give_all_cores();
        unlock();
    }
    if (executor->cooperative || now - executor->latest_yield_ns > STALLED_YIELD_NS) {
        sched_yield();
        executor->latest_yield_ns = now_ns();
    }
}

/* After a block that stalled. */
static bool regain_core(struct executor *executor)
{
    lock();
    if (pool.busy_cores < core_count)
        take_core(executor);
    unlock();
    return executor->holds_core;
}

static void want_all_threads(struct task *task)
{
    task->wanted_threads = task->max_threads;
}

/* Joins the task and runs its units until none is left, or until it has lost its core. */
static void work_on(struct task *task, struct executor *executor)
{
    take_core(executor);
    task->threads++;
    task->touched_ns = 0;
    relist(task);
    uint32_t share = task_choose_share(task, executor->home);
    bool thought_short = task->wanted_threads < task->max_threads;
    recruit();
    unlock();

    uint64_t start_ns = now_ns(), first, count;
    while ((count = task_claim(task, &share, &first))) {
        task_run_units(task, first, count);
        if (!executor->holds_core && !regain_core(executor))
            break;
        if (thought_short && now_ns() - start_ns > UINT64_C(2) * QUICK_NS) {
            thought_short = false;
            lock();
            want_all_threads(task);
            recruit();
            unlock();
        }
    }
    uint64_t busy_ns = now_ns() - start_ns;

    lock();
    give_up_core(executor);
    task->busy_ns += busy_ns;
    task->threads--;
    task->exhausted |= count == 0 || (task->in_order && task->whole.next == task->units);
    relist(task);
    if (task->exhausted && task->threads == 0)
        queue_finish(task);
}

static struct task *task_for_waiter(struct point point, const struct queue_set *set,
                                    uint64_t set_id)
{
    struct task *task = queue_obstacle(point);
    if (task->ready_next && task->units)
        return task->threads == 0 || pool.busy_cores < core_count ? task : NULL;
    task = pool.for_cores.first;
    return task && task->queue->set == set && task->id <= set_id && pool.busy_cores < core_count
               ? task
               : NULL;
}

/* Returns false when it is time to sleep. */
static bool spin_for_change(struct executor *executor, uint64_t since_ns)
{
    if (pool.for_cores.first || pool.busy_cores >= core_count || core_count == 1)
        return false;
    unsigned changes = atomic_load_explicit(&pool.changes, memory_order_relaxed);
    take_core(executor);
    recruit();
    unlock();
    bool changed = spin_while(&pool.changes, changes, since_ns) && now_ns() - since_ns < SPIN_NS;
    lock();
    give_up_core(executor);
    return changed;
}

static void sleep_until(struct point point)
{
    scheduler_give_all_cores();
    if (point_reached(point))
        return;
    struct sleeper sleeper = {true, point.task->sleepers};
    point.task->sleepers = &sleeper;
    unlock();
    sleep_while(&sleeper.asleep, true);
    lock();
}

void scheduler_wait(struct point point, const struct queue_set *set, uint64_t set_id)
{
    struct executor *executor = executor_get(0);
    uint64_t idle_since_ns = 0;
    pool.reserving = false;
    while (!point_reached(point)) {
        struct task *task = executor ? task_for_waiter(point, set, set_id) : NULL;
        if (task) {
            work_on(task, executor);
            idle_since_ns = 0;
            continue;
        }
        if (!idle_since_ns)
            idle_since_ns = now_ns();
        if (!executor || !spin_for_change(executor, idle_since_ns))
            sleep_until(point);
    }
    scheduler_kick();
}

/* ---- Workers ---- */

static struct task *task_for_worker(void)
{
    struct task *task = pool.for_cores.first;
    if (free_cores() == 0)
        return NULL;
    for (uint32_t i = 0; i < pool.for_cores.count; i++, task = task->ready_next) {
        if (task->threads < (pool.overdraft ? 1 : task->wanted_threads)) {
            pool.overdraft = false;
            return task;
        }
    }
    if (!pool.overdraft)
        return NULL;
    pool.overdraft = false;
    return task_for_worker();
}

static void run_host_task(void)
{
    struct task *task = pool.for_host.first;
    list_remove(&pool.for_host, task);
    recruit();
    unlock();
    task_run_on_host(task);
    lock();
    queue_finish(task);
}

/* One core is left unspun, for the program's own thread. */
static void idle(struct worker *self, uint32_t home)
{
    self->state = WORKER_SPINNING;
    self->next_idle = pool.idle;
    pool.idle = self;
    pool.idle_count++;
    bool may_spin = pool.busy_cores + pool.spinning_workers++ + !pool.busy_cores < core_count;
    unlock();
    if (may_spin)
        spin_while(&self->state, WORKER_SPINNING, now_ns());
    pool.spinning_workers--;
    unsigned spinning = WORKER_SPINNING;
    if (atomic_compare_exchange_strong(&self->state, &spinning, WORKER_ASLEEP)) {
        host_keep_apart(home, pool.submitter_cpu);
        sleep_while(&self->state, WORKER_ASLEEP);
        host_claim_cores();
    }
    lock();
    pool.called--;
}

static void *worker_main(void *unused)
{
    struct worker self;
    struct executor *executor = executor_get(0);
    is_worker = true;
    if (executor) {
        executor->home = ++pool.worker_count; /* 0 is the waiting thread's */
        host_keep_apart(executor->home, pool.submitter_cpu);
    }
    host_claim_cores();
    lock();
    pool.called--;
    while (executor) {
        struct task *task = NULL;
        if (pool.for_host.first)
            run_host_task();
        else if ((task = task_for_worker()))
            work_on(task, executor);
        else if (pool.idle_count < core_count + SPARE_WORKERS)
            idle(&self, executor->home);
        else
            break;
    }
    unlock();
    return unused;
}

bool scheduler_owns_thread(void)
{
    return is_worker;
}

/* ---- The monitor ---- */

static void relieve_starvation(uint64_t now)
{
    struct task *task = pool.for_cores.first;
    for (uint32_t i = 0; i < pool.for_cores.count; i++, task = task->ready_next) {
        if (task->threads > 0) {
            want_all_threads(task); /* it has outlasted any guess that it is short */
            continue;
        }
        if (!task->touched_ns)
            task->touched_ns = now;
        pool.overdraft |=
            now - task->touched_ns > STARVATION_NS && pool.busy_cores < 2 * core_count;
        break;
    }
}

static void *monitor_main(void *unused)
{
    is_monitor = true;
    uint64_t reservations = 0, additions = 0, reserved_ns = 0, active_ns = now_ns();
    lock();
    for (;;) {
        uint64_t now = now_ns();
        bool has_work = pool.for_cores.first || pool.for_host.first;
        if (has_work || additions != pool.additions)
            active_ns = now;
        if (reservations != pool.reservations)
            reserved_ns = now;
        additions = pool.additions;
        reservations = pool.reservations;
        if (now - reserved_ns > RESERVATION_NS)
            pool.reserving = false;
        relieve_starvation(now);
        recruit();

        bool rests = now - active_ns > MONITOR_LINGER_NS && additions == pool.additions;
        uint64_t tick = !pool.reserving                  ? LONG_TICK_NS
                        : has_work && reserved_ns == now ? RESERVATION_NS
                                                         : SHORT_TICK_NS;
        if (rests)
            pool.monitor = MONITOR_ASLEEP;
        unlock();
        if (rests) {
            sleep_while(&pool.monitor, MONITOR_ASLEEP);
            active_ns = now_ns();
        } else {
            sleep_ns(tick);
        }
        lock();
    }
    return unused;
}

void scheduler_forget_threads(void)
{
    pool.idle = NULL;
    pool.busy_cores = pool.called = pool.idle_count = pool.worker_count = 0;
    pool.spinning_workers = 0;
    pool.monitor = MONITOR_ABSENT;
}
