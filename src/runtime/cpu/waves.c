/* A fiber runs waves one after another for as long as they run to their end. Only when a wave
 * suspends does the next get a fiber of its own, so a block that never waits changes no stack. */
#include "runtime/cpu/waves.h"

#include "abi/primitives.h"
#include "runtime/cpu/fault.h"
#include "runtime/cpu/scheduler.h"

#include <string.h>

enum { WARP_THREADS = 32 };

struct fiber {
    struct context context;
    struct fiber *previous, *next; /* a ring of the live fibers, in wave order */
};

/* A wave that waits at a named barrier. It lies on that wave's stack. */
struct waiting_wave {
    struct waiting_wave *next;
    uint32_t votes;
    bool is_woken;
};

struct named_barrier {
    uint32_t arrived; /* waves */
    uint32_t votes;
    struct waiting_wave *waves;
};

struct block_waves {
    void (*wave)(void *context, uint32_t index);
    void *context;
    size_t stack_size;
    uint32_t count, started, unfinished;
    uint32_t at_barrier, barriers_passed;
    uint32_t at_named; /* the waves that wait at any of `named` */
    bool uses_named;   /* they have been cleared */
    struct named_barrier named[BLOCK_BARRIERS];
    uint32_t yields; /* since the scheduler last heard of one */
    uint32_t fiber_count;
    struct fiber *current;
    struct context caller;
    struct fiber fibers[CPU_MAX_WAVES];
};

static void open_barrier_if_full(struct block_waves *block)
{
    if (block->at_barrier == block->unfinished) {
        block->at_barrier = 0;
        block->barriers_passed++;
    }
}

/* Returns what runs next. */
static struct context *run_fiber(void *data)
{
    struct block_waves *block = data;
    while (block->started < block->count) {
        block->wave(block->context, block->started++);
        block->unfinished--;
        open_barrier_if_full(block);
    }
    if (block->unfinished == 0)
        return &block->caller;
    struct fiber *self = block->current;
    self->previous->next = self->next;
    self->next->previous = self->previous;
    block->current = self->next;
    return &self->next->context;
}

static void start_fiber(struct executor *executor, struct context *from)
{
    enum { COLOUR_STEP = 5 * 64, COLOURS = 64 };
    struct block_waves *block = executor->waves;
    uint32_t index = block->fiber_count++;
    struct fiber *fiber = &block->fibers[index];
    fiber->previous = index ? block->current : fiber;
    fiber->next = index ? block->current->next : fiber;
    fiber->previous->next = fiber;
    fiber->next->previous = fiber;
    block->current = fiber;

    if (!stack_reserve(&executor->wave_stacks[index], block->stack_size))
        fault_abort("has no memory for its stack");
    /* Stacks that all ended on a page boundary would compete for the same cache sets. */
    struct stack stack = executor->wave_stacks[index];
    size_t colour = (size_t)(index % COLOURS) * COLOUR_STEP;
    stack.top -= colour;
    stack.size -= colour;
    context_start(block, run_fiber, from, &stack);
}

static void suspend(struct executor *executor)
{
    struct block_waves *block = executor->waves;
    struct fiber *self = block->current;
    if (block->started < block->count) {
        start_fiber(executor, &self->context);
    } else if (self->next != self) {
        block->current = self->next;
        context_switch(&self->context, &self->next->context);
    }
}

void waves_run(struct cpu_thread *thread, void (*wave)(void *context, uint32_t index),
               void *context, uint32_t count, uint64_t stack_bytes)
{
    struct executor *executor = (struct executor *)thread;
    struct block_waves block; /* too large to clear for every block */
    block.wave = wave;
    block.context = context;
    const size_t *limit = &executor->running->module->device->limits.stack_size;
    block.stack_size = stack_bytes + WAVE_STACK_MARGIN +
                       STACK_LIMIT_FACTOR * __atomic_load_n(limit, __ATOMIC_RELAXED);
    block.count = block.unfinished = count;
    block.started = block.at_barrier = block.barriers_passed = block.yields = block.fiber_count = 0;
    block.at_named = 0;
    block.uses_named = false;
    executor->waves = &block;

    const char *stack_bottom = executor->stack.top - executor->stack.size;
    if ((size_t)((char *)__builtin_frame_address(0) - stack_bottom) > block.stack_size) {
        struct fiber *first = &block.fibers[block.fiber_count++];
        block.current = first->previous = first->next = first;
        struct context *next = run_fiber(&block);
        if (next != &block.caller)
            context_switch(&block.caller, next);
    } else {
        start_fiber(executor, &block.caller);
    }
    executor->waves = NULL;
}

void waves_barrier(struct cpu_thread *thread)
{
    struct executor *executor = (struct executor *)thread;
    struct block_waves *block = executor->waves;
    uint32_t passed = block->barriers_passed;
    block->at_barrier++;
    open_barrier_if_full(block);
    /* The last to arrive suspends too, which keeps the waves in order. */
    do
        suspend(executor);
    while (block->barriers_passed == passed);
}

static void open_named_barrier(struct block_waves *block, struct named_barrier *barrier)
{
    for (struct waiting_wave *wave = barrier->waves; wave; wave = wave->next) {
        wave->votes = barrier->votes;
        wave->is_woken = true;
        block->at_named--;
    }
    *barrier = (struct named_barrier){0};
}

/* A barrier that wants more waves than are left opens once all of those have come. */
static void sleep_at(struct executor *executor, struct named_barrier *barrier,
                     const struct waiting_wave *self)
{
    struct block_waves *block = executor->waves;
    do {
        suspend(executor);
        if (self->is_woken || block->at_named + block->at_barrier < block->unfinished)
            continue;
        uint32_t here = 0;
        for (const struct waiting_wave *wave = barrier->waves; wave; wave = wave->next)
            here++;
        if (here < block->unfinished)
            fault_abort("has a deadlock: its warps wait at different barriers");
        open_named_barrier(block, barrier);
    } while (!self->is_woken);
}

uint32_t waves_named_barrier(struct cpu_thread *thread, uint32_t number, uint32_t threads,
                             uint32_t votes, uint32_t waits)
{
    struct executor *executor = (struct executor *)thread;
    struct block_waves *block = executor->waves;
    if (number >= BLOCK_BARRIERS || threads % WARP_THREADS)
        fault_abort(
            "uses a barrier above 15, or for a number of threads that is no multiple of 32");
    if (!block->uses_named)
        memset(block->named, 0, sizeof block->named);
    block->uses_named = true;

    struct named_barrier *barrier = &block->named[number];
    struct waiting_wave self = {.next = barrier->waves};
    barrier->votes += votes;
    if (waits) {
        barrier->waves = &self;
        block->at_named++;
    }
    if (++barrier->arrived >= (threads ? threads / WARP_THREADS : block->unfinished))
        open_named_barrier(block, barrier);
    if (waits)
        sleep_at(executor, barrier, &self);
    return self.votes;
}

void waves_yield(struct cpu_thread *thread)
{
    struct executor *executor = (struct executor *)thread;
    struct block_waves *block = executor->waves;
    if (!block) {
        scheduler_yield(executor);
        return;
    }
    if (++block->yields >= block->unfinished - block->at_barrier - block->at_named) {
        block->yields = 0;
        scheduler_yield(executor);
    }
    suspend(executor);
}
