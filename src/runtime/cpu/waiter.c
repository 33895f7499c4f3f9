#include "runtime/cpu/waiter.h"

#include "runtime/cpu/scheduler_state.h"

static bool is_awaited(const struct waiter *waiter, const struct task *task)
{
    return task->queue->set == waiter->set && task->id <= waiter->set_id;
}

static struct task *find_task(const struct waiter *waiter)
{
    struct task *obstacle = queue_obstacle(waiter->point);
    if (obstacle->units && task_is_listed(obstacle))
        return obstacle->threads == 0 || has_unused_core() ? obstacle : NULL;
    struct task *first = scheduler.for_cores.first;
    return first && is_awaited(waiter, first) && has_unused_core() ? first : NULL;
}

/* Only on a core that no other thread has a use for. */
static bool may_spin(void)
{
    return !scheduler.for_cores.first && has_unused_core() && core_count > 1;
}

static void begin_spin(struct waiter *waiter)
{
    waiter->changes_seen = atomic_load_explicit(&scheduler.changes, memory_order_relaxed);
    take_core(waiter->executor);
    recruit();
}

static void spin(struct waiter *waiter)
{
    bool changed = spin_while(&scheduler.changes, waiter->changes_seen, waiter->idle_since_ns);
    waiter->tired = !changed || now_ns() - waiter->idle_since_ns >= SPIN_NS;
}

static void begin_sleep(struct waiter *waiter)
{
    struct task *task = waiter->point.task;
    waiter->sleeper = (struct sleeper){.asleep = true, .next = task->sleepers};
    task->sleepers = &waiter->sleeper;
    scheduler_give_all_cores();
}

static enum waiter_step begin_step(struct waiter *waiter)
{
    if (point_reached(waiter->point)) {
        scheduler_kick();
        return WAITER_DONE;
    }
    if (waiter->executor && !waiter->tired) {
        struct task *task = find_task(waiter);
        if (task) {
            waiter->idle_since_ns = 0;
            shift_begin(&waiter->shift, task, waiter->executor);
            return WAITER_WORKS;
        }
        if (!waiter->idle_since_ns)
            waiter->idle_since_ns = now_ns();
        if (may_spin()) {
            begin_spin(waiter);
            return WAITER_SPINS;
        }
    }
    begin_sleep(waiter);
    return WAITER_SLEEPS;
}

static void take_step(struct waiter *waiter)
{
    if (waiter->step == WAITER_WORKS)
        shift_run(&waiter->shift);
    else if (waiter->step == WAITER_SPINS)
        spin(waiter);
    else
        sleep_while(&waiter->sleeper.asleep, true);
}

static void end_step(struct waiter *waiter)
{
    if (waiter->step == WAITER_WORKS)
        shift_end(&waiter->shift);
    else if (waiter->step == WAITER_SPINS)
        give_up_core(waiter->executor);
    else
        ASSERT(point_reached(waiter->point));
}

ON_LAUNCH_PATH void waiter_begin(struct waiter *waiter, struct point point,
                                 const struct queue_set *set, uint64_t set_id)
{
    ASSERT(holds_lock);
    waiter->point = point;
    waiter->set = set;
    waiter->set_id = set_id;
    waiter->executor = executor_get(0);
    waiter->idle_since_ns = 0;
    waiter->tired = false;
    scheduler.reserving = false;
    waiter->step = begin_step(waiter);
}

ON_LAUNCH_PATH void waiter_finish(struct waiter *waiter)
{
    ASSERT(!holds_lock);
    while (waiter->step != WAITER_DONE) {
        take_step(waiter);
        lock();
        end_step(waiter);
        waiter->step = begin_step(waiter);
        unlock();
    }
}
