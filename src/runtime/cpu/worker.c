/* A worker takes host functions first, and then tasks that want more threads while there is a core
 * for it. With neither it idles until it is called, and ends if many others are idle or no call
 * comes. */
#include "runtime/cpu/scheduler_state.h"
#include "runtime/cpu/shift.h"

enum step { STEP_ARRIVE, STEP_HOST_TASK, STEP_SHIFT, STEP_IDLE, STEP_END };

struct self {
    struct worker worker;
    struct executor *executor; /* NULL when out of memory */
    enum step step;
    union { /* by step */
        struct task *host_task;
        struct shift shift;
        bool spins_first;
    };
};

static bool has_no_thread(const struct task *task)
{
    return task->threads == 0;
}

static bool wants_more_threads(const struct task *task)
{
    return task->threads < task->wanted_threads;
}

static struct task *first_ready(bool (*suits)(const struct task *task))
{
    struct task *task = scheduler.for_cores.first;
    for (uint32_t i = 0; i < scheduler.for_cores.count; i++, task = task->ready_next)
        if (suits(task))
            return task;
    return NULL;
}

/* An overdraft is good for one look, and only for a task that has no thread. */
static struct task *find_task(void)
{
    if (scheduler.overdraft && cores_for_workers() > 0) {
        scheduler.overdraft = false;
        struct task *starved = first_ready(has_no_thread);
        if (starved)
            return starved;
    }
    return cores_for_workers() > 0 ? first_ready(wants_more_threads) : NULL;
}

static void begin_idling(struct self *self)
{
    self->worker.state = WORKER_SPINNING;
    self->worker.next_idle = scheduler.idle;
    scheduler.idle = &self->worker;
    scheduler.idle_count++;
    /* Even when no core is busy, one is left for the program's own thread. */
    uint32_t working = scheduler.busy_cores ? scheduler.busy_cores : 1;
    uint32_t spinning = atomic_fetch_add(&scheduler.spinning_workers, 1);
    self->spins_first = working + spinning < core_count;
}

static void idle(struct self *self)
{
    atomic_uint *state = &self->worker.state;
    ASSERT(!self->executor->holds_core);
    if (self->spins_first)
        spin_while(state, WORKER_SPINNING, now_ns());
    scheduler.spinning_workers--;
    unsigned uncalled = WORKER_SPINNING;
    if (!atomic_compare_exchange_strong(state, &uncalled, WORKER_ASLEEP))
        return;
    host_keep_apart(self->executor->home, scheduler.submitter_cpu);
    sleep_a_while(state, WORKER_ASLEEP, RETIREMENT_NS);
    host_claim_cores();
}

static enum step begin_step(struct self *self)
{
    if (self->executor && scheduler.for_host.first) {
        self->host_task = scheduler_take_host_task();
        recruit();
        return STEP_HOST_TASK;
    }
    struct task *task = self->executor ? find_task() : NULL;
    if (task) {
        shift_begin(&self->shift, task, self->executor);
        return STEP_SHIFT;
    }
    /* Its last step may have made a task ready for which there is no core. */
    recruit_monitor();
    if (!self->executor || scheduler.idle_count >= core_count + SPARE_WORKERS)
        return STEP_END;
    begin_idling(self);
    return STEP_IDLE;
}

static void take_step(struct self *self)
{
    if (self->step == STEP_HOST_TASK)
        task_run_on_host(self->host_task);
    else if (self->step == STEP_SHIFT)
        shift_run(&self->shift);
    else if (self->step == STEP_IDLE)
        idle(self);
}

static void end_step(struct self *self)
{
    if (self->step == STEP_HOST_TASK) {
        queue_finish(self->host_task);
    } else if (self->step == STEP_SHIFT) {
        shift_end(&self->shift);
    } else {
        ASSERT(self->worker.state == WORKER_CALLED && scheduler.called > 0);
        scheduler.called--;
    }
}

/* With the lock held. Returns whether it has slept its time out, and so left the idle list. */
static bool retire_if_uncalled(struct worker *worker)
{
    if (worker->state == WORKER_CALLED)
        return false;
    struct worker **link = &scheduler.idle;
    while (*link != worker)
        link = &(*link)->next_idle;
    *link = worker->next_idle;
    scheduler.idle_count--;
    return true;
}

/* Home 0 is the waiting thread's, and core_count stands for none. */
static uint32_t take_home(void)
{
    uint32_t home = 1;
    while (home < core_count && atomic_exchange(&scheduler.homes_taken[home], true))
        home++;
    return home;
}

void *worker_main(void *unused)
{
    struct self self = {
        .worker.state = WORKER_CALLED, .executor = executor_get(0), .step = STEP_ARRIVE};
    thread_role = THREAD_WORKER;
    uint32_t home = take_home();
    if (self.executor) {
        self.executor->home = home;
        host_keep_apart(home, scheduler.submitter_cpu);
    }
    host_claim_cores();
    while (self.step != STEP_END) {
        lock();
        if (self.step == STEP_IDLE && retire_if_uncalled(&self.worker)) {
            self.step = STEP_END;
        } else {
            end_step(&self);
            self.step = begin_step(&self);
        }
        unlock();
        take_step(&self);
    }
    if (home < core_count)
        scheduler.homes_taken[home] = false;
    thread_role = THREAD_OF_PROGRAM; /* the last thread to end runs the exit handlers */
    return unused;
}
