/* Runs a launch: starts its blocks in order, a few at a time, and gives their warps turns at
 * random. */
#include "machine.h"
#include "random.h"

#include <fenv.h>
#include <stdio.h>
#include <string.h>

enum { GARBAGE_BYTES = 1 << 14, MOST_SHOWN = 40 };

struct scheduler {
    struct launch *launch;
    struct block *blocks;
    struct warp *warps;
    size_t block_count, warp_count; /* that run at a time */
    uint64_t started, total;        /* blocks */
};

static uint64_t seed, garbage[2 * GARBAGE_BYTES / sizeof(uint64_t)];

__attribute__((constructor)) static void read_seed(void)
{
    const char *number = getenv("SIMULATOR_SEED");
    uint64_t state = seed = number ? strtoull(number, NULL, 0) : 0;
    for (size_t i = 0; i < COUNT_OF(garbage); i++)
        garbage[i] = random_next(&state);
}

void fill_with_garbage(struct launch *launch, void *memory, size_t size)
{
    for (size_t done = 0; done < size; done += GARBAGE_BYTES)
        memcpy((char *)memory + done,
               (char *)garbage + random_below(&launch->random, GARBAGE_BYTES),
               size - done < GARBAGE_BYTES ? size - done : GARBAGE_BYTES);
}

static void show_place(const struct thread *thread)
{
    const struct instruction *in = current(thread);
    const uint32_t *block = thread->warp->block->index, *index = thread->index;
    fprintf(stderr, "  block %u,%u,%u thread %u,%u,%u in %s, line %u: %.*s\n", block[0], block[1],
            block[2], index[0], index[1], index[2], thread->function->name, in->line,
            (int)strcspn(in->text, ";\n"), in->text);
}

void fault(const struct thread *thread, int result, const char *format, ...)
{
    struct text why = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&why, format, arguments);
    va_end(arguments);
    fprintf(stderr, "simulator: %s\n", text_string(&why));
    text_free(&why);
    show_place(thread);
    thread->launch->result = result;
    longjmp(thread->launch->on_fault, 1);
}

/* Shows one thread for each group of a warp's lanes that wait alike. */
static void report_deadlock(const struct scheduler *s)
{
    unsigned shown = 0;
    fputs("simulator: deadlock\n", stderr);
    for (const struct warp *warp = s->warps; warp < s->warps + s->warp_count; warp++) {
        for (uint32_t left = warp->live; left && shown++ < MOST_SHOWN;) {
            const struct thread *first = &warp->threads[__builtin_ctz(left)];
            bool meets = warp->meeting >> first->lane & 1;
            uint32_t alike = 0;
            FOR_LANES (lane, left)
                if (warp->threads[lane].next == first->next &&
                    (!meets || warp->threads[lane].members == first->members))
                    alike |= 1U << lane;
            show_place(first);
            if (meets)
                fprintf(stderr, "    lanes %08x wait for %08x\n", alike, first->members);
            else
                fprintf(stderr, "    lanes %08x wait for the block\n", alike);
            left &= ~alike;
        }
    }
}

static void unflatten(uint64_t number, const uint32_t sizes[3], uint32_t out_index[3])
{
    for (int axis = 0; axis < 3; number /= sizes[axis++])
        out_index[axis] = number % sizes[axis];
}

static uint32_t threads_per_block(const struct launch *launch)
{
    return launch->block[0] * launch->block[1] * launch->block[2];
}

static void start_block(struct scheduler *s, struct block *block)
{
    struct launch *launch = s->launch;
    unflatten(s->started++, launch->grid, block->index);
    block->live = threads_per_block(launch);
    memset(block->barriers, 0, sizeof block->barriers);
    block->shared.count = launch->kernel->dynamic_start + launch->dynamic_shared;
    MUST(array_reserve(&block->shared, block->shared.count));
    fill_with_garbage(launch, block->shared.items, block->shared.count);
    for (uint32_t i = 0; i < block->live; i++) {
        struct warp *warp = &block->warps[i / WARP_SIZE];
        struct thread *thread = &warp->threads[i % WARP_SIZE];
        thread->lane = i % WARP_SIZE;
        thread->warp = warp;
        thread->launch = launch;
        unflatten(i, launch->block, thread->index);
        warp->block = block;
        warp->ready = warp->live |= 1U << thread->lane;
        start_thread(thread);
    }
}

static struct warp *pick_warp(const struct scheduler *s)
{
    size_t first = random_below(&s->launch->random, s->warp_count);
    for (size_t i = 0; i < s->warp_count; i++) {
        struct warp *warp = &s->warps[(first + i) % s->warp_count];
        if (warp->ready)
            return warp;
    }
    return NULL;
}

static int run_blocks(struct scheduler *s)
{
    if (setjmp(s->launch->on_fault))
        return s->launch->result;
    for (size_t i = 0; i < s->block_count; i++)
        start_block(s, &s->blocks[i]);
    for (uint64_t finished = 0; finished < s->total;) {
        struct warp *warp = pick_warp(s);
        if (!warp) {
            report_deadlock(s);
            return CUDA_ERROR_LAUNCH_TIMEOUT;
        }
        run_stretch(s->launch, warp);
        finished += !warp->block->live;
        if (!warp->block->live && s->started < s->total)
            start_block(s, warp->block);
    }
    return CUDA_SUCCESS;
}

int run_launch(struct launch *launch)
{
    static _Atomic uint32_t launches;
    launch->random = seed << 32 | launches++;
    struct scheduler s = {launch, .block_count = MULTIPROCESSORS * BLOCKS_PER_MULTIPROCESSOR,
                          .total = (uint64_t)launch->grid[0] * launch->grid[1] * launch->grid[2]};
    if (s.total < s.block_count)
        s.block_count = s.total;
    uint32_t warps_per_block = round_up(threads_per_block(launch), WARP_SIZE) / WARP_SIZE;
    s.warp_count = s.block_count * warps_per_block;
    s.blocks = allocate(s.block_count * sizeof *s.blocks);
    s.warps = allocate(s.warp_count * sizeof *s.warps);
    for (size_t i = 0; i < s.block_count; i++)
        s.blocks[i] = (struct block){.multiprocessor = i % MULTIPROCESSORS,
                                     .warp_count = warps_per_block,
                                     .warps = s.warps + i * warps_per_block};
    fenv_t hosts;
    fegetenv(&hosts);
    fesetenv(FE_DFL_ENV);
    int result = run_blocks(&s);
    fesetenv(&hosts);
    for (size_t i = 0; i < s.warp_count; i++) {
        FOR_LANES (lane, UINT32_MAX) {
            array_free(&s.warps[i].threads[lane].register_stack);
            array_free(&s.warps[i].threads[lane].local);
        }
    }
    for (size_t i = 0; i < s.block_count; i++)
        array_free(&s.blocks[i].shared);
    free(s.blocks);
    free(s.warps);
    return result;
}
