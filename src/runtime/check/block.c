/* Starting a block. */
#include "runtime/check/block.h"

#include "abi/primitives.h"
#include "base/machine/sharing.h"
#include "runtime/check/check.h"
#include "runtime/cpu/executor.h"

#include <string.h>

/* In shared memory a block has all the times that it could use. They start again from 0 while that
 * many are still left. */
#define SHARED_TIME_SPAN (UINT64_MAX / 2 + 1)
#define SHARED_TIME_RESTART (UINT64_MAX / 4)

FAST_THREAD_LOCAL struct block *this_block;

static pthread_key_t block_key;

static void destroy_block(void *data)
{
    struct block *block = data;
    shadow_free(&block->shared);
    map_free(&block->watched);
    map_free(&block->agreements);
    async_free(block);
    free(block);
    this_block = NULL;
}

static void create_key(void)
{
    check_need(pthread_key_create(&block_key, destroy_block) == 0);
}

static struct block *create_block(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_key);
    struct block *block = calloc(1, sizeof *block);
    check_need(block && pthread_setspecific(block_key, block) == 0);
    shadow_create(&block->shared, SHARED_SHADOW_SIZE, true, true);
    block->views[IN_SHARED].now = TICK;
    return block;
}

static void enter_number(struct block *block, uint64_t number)
{
    struct view *view = &block->views[IN_GLOBAL];
    block->number = number;
    view->block_span = TICK << block->operation->tick_bits;
    view->now = view->barrier = view->block = view->launch + number * view->block_span;
    view->epoch_span = 0;
    view->stamped = false;
}

/* `launch` and `table` are a kernel's. */
static struct block *enter(struct operation *operation, const struct cpu_launch *launch,
                           const struct check_table *table)
{
    struct block *block = this_block ? this_block : (this_block = create_block());
    block->launch = launch;
    block->table = table;
    if (block->serial != operation->serial) {
        block->serial = operation->serial;
        block->operation = operation;
        block->unordered.span = block->heard_time = block->latest_poll = 0;
        for (size_t i = 0; i < CACHED_SITES; i++)
            block->site_shadows[i] = &block->shared;
        memset((void *)block->cached, 0, sizeof block->cached);
        block->views[IN_GLOBAL] = (struct view){
            .horizon = operation->horizon_time << TIME_SHIFT,
            .dead = operation->dead_time << TIME_SHIFT,
            .launch = operation->first_time << TIME_SHIFT,
            .launch_span = (operation->end_time - operation->first_time) << TIME_SHIFT,
        };
        quiet_begin(block);
    }
    block->shared.base = block->shared.end = 0;
    block->waves[0] = (struct wave){0};
    signals_forget_watches(block);
    enter_number(block, 0);
    return block;
}

struct block *block_enter(struct operation *operation)
{
    return enter(operation, NULL, NULL);
}

static void begin(const struct cpu_launch *launch, const struct check_table *table, char *shared)
{
    struct block *block = enter(launch->check, launch, table);
    atomic_store_explicit(&block->operation->table, table, memory_order_relaxed);
    machine_keep_order(); /* for those who read its stamps with no lock */
    block->wave_shift = (unsigned)__builtin_ctz(table->wave_size);
    bool lanes_apart = table->is_cuda && (active_checks & CHECK_RACE);
    for (int space = 0; space < SPACE_COUNT; space++) {
        bool by_thread = lanes_apart || (space == IN_GLOBAL && table->lanes_part);
        block->views[space].wave_mask = wave_mask_for(by_thread ? 1 : table->wave_size);
        block->views[space].lanes_apart = lanes_apart;
    }

    uint64_t base = (uintptr_t)shared;
    uint64_t dynamic = table->has_dynamic_shared ? launch->dynamic_shared : 0;
    uint64_t size = table->static_shared + dynamic;
    block->shared.base = base;
    block->shared.end = base + (size < SHARED_SHADOW_SIZE ? size : SHARED_SHADOW_SIZE);
    block->all_shared = (struct check_bounds){base, size, BOUNDS_ALL_SHARED, NULL};
    block->dynamic_shared = (struct check_bounds){0, dynamic, BOUNDS_DYNAMIC_SHARED, NULL};
    block->arguments = (struct check_bounds){
        (uintptr_t)launch->args, block->operation->command.kernel.function->kernel->args_size,
        BOUNDS_ARGUMENT, NULL};
    block->grid_state = (struct check_bounds){(uintptr_t)launch->grid_state,
                                              launch->grid_state ? sizeof(struct device_grid) : 0,
                                              BOUNDS_ARGUMENT, NULL};
}

static void begin_block(void)
{
    struct block *block = this_block;
    const uint32_t *index = this_executor->thread.block, *grid = block->launch->grid;
    const uint32_t *shape = block->launch->block;
    enter_number(block, index[0] + grid[0] * (index[1] + (uint64_t)grid[1] * index[2]));
    size_t waves = ((shape[0] * shape[1] * shape[2] - 1) >> block->wave_shift) + 1;
    if (block->signalled)
        memset(block->waves, 0, sizeof block->waves);
    signals_forget_watches(block);
    for (size_t i = 0; i < waves; i++)
        block->waves[i].barriers = 0;
    block->signalled = block->barriers_disagree = block->has_named_barriers = false;
    block->barriers = block->agreeing_waves = 0;
    block->tails_seen = 0;
    quiet_begin_block(block);
    async_forget(block);
    if (block->table->is_cuda)
        warps_begin_block(block);

    struct view *view = &block->views[IN_SHARED];
    if (view->now > SHARED_TIME_RESTART) {
        shadow_forget_accesses(&block->shared, SHARED_SHADOW_SIZE);
        view->now = 0;
    }
    view->now += TICK;
    view->dead = view->horizon = view->launch = view->barrier = view->block = view->now;
    view->launch_span = view->block_span = SHARED_TIME_SPAN;
    if (block->shared.states)
        memset(block->shared.states, BYTE_UNWRITTEN, block->shared.end - block->shared.base);
}

const struct check_services check_services = {
    .begin = begin,
    .begin_block = begin_block,
    .find = bounds_find,
    .dynamic_shared = bounds_of_dynamic_shared,
    .quiet_roots = quiet_roots,
    .gang = {[CHECK_FIND] = serve_find,
             [CHECK_FAULT] = serve_fault,
             [CHECK_ACCESS] = serve_access,
             [CHECK_ACQUIRE] = serve_acquire,
             [CHECK_COPY] = serve_copy,
             [CHECK_FILL] = serve_fill,
             [CHECK_USE] = serve_use,
             [CHECK_FENCE] = serve_fence,
             [CHECK_BARRIER] = serve_barrier,
             [CHECK_TAIL] = serve_tail,
             [CHECK_PART_OF_WAVE] = serve_part_of_wave,
             [CHECK_MEETING] = serve_meeting,
             [CHECK_ARRIVAL] = serve_arrival,
             [CHECK_DEPARTURE] = serve_departure,
             [CHECK_ASYNC_START] = serve_async_start,
             [CHECK_ASYNC_COMMIT] = serve_async_commit,
             [CHECK_ASYNC_WAIT] = serve_async_wait},
};
