/* A worker takes host functions first, and then tasks that want more threads while there is a core
 * for it. With neither it idles until it is called, or ends if many others are idle. */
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
    sleep_while(state, WORKER_ASLEEP);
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

void *worker_main(void *unused)
{
    struct self self = {
        .worker.state = WORKER_CALLED, .executor = executor_get(0), .step = STEP_ARRIVE};
    thread_role = THREAD_WORKER;
    if (self.executor) {
        self.executor->home = ++scheduler.worker_count; /* 0 is the waiting thread's */
        host_keep_apart(self.executor->home, scheduler.submitter_cpu);
    }
    host_claim_cores();
    while (self.step != STEP_END) {
        lock();
        end_step(&self);
        self.step = begin_step(&self);
        unlock();
        take_step(&self);
    }
    return unused;
}
