/* Runs a launch. Again and again it picks a warp and one of its lanes at random, and runs that lane
 * for a random stretch, along with the lanes that are at the same instruction. Lanes that part at a
 * branch go on apart until they wait for each other, or happen to meet between stretches. */
#include "machine.h"
#include "random.h"

#include <fenv.h>
#include <stdio.h>
#include <string.h>

enum { GARBAGE_BYTES = 1 << 14, SHORT_STRETCH = 32, LONG_STRETCH = 1 << 14, MOST_SHOWN = 40 };

struct scheduler {
    struct launch *launch;
    struct block *blocks;
    struct warp *warps;
    size_t block_count, warp_count; /* that run at a time */
    uint64_t started, total;        /* blocks */
};

static uint64_t seed, garbage[2 * GARBAGE_BYTES / sizeof(uint64_t)];
static bool lanes_run_alone;

__attribute__((constructor)) static void read_settings(void)
{
    const char *number = getenv("SIMULATOR_SEED"), *alone = getenv("SIMULATOR_ALONE");
    uint64_t state = seed = number ? strtoull(number, NULL, 0) : 0;
    lanes_run_alone = alone && !strcmp(alone, "1");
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

static void compute(struct thread *thread, const struct instruction *in)
{
    const struct operand *sources = in->operands + in->first_count;
    uint64_t a = value_of(thread, sources[0]), b = value_of(thread, sources[1]);
    uint64_t c = value_of(thread, sources[2]), d = value_of(thread, sources[3]);
    uint64_t result = in->opcode->compute(in, a, b, c, d);
    if (in->types[0].is_pair) {
        unsigned bits = in->types[0].bits;
        uint64_t high = in->opcode->compute(in, a >> bits, b >> bits, c >> bits, d >> bits);
        if (in->first_count > 1)
            set(thread, 1, high);
        result = high << bits | low_bits(result, bits);
    }
    set(thread, 0, result);
}

static void step(struct warp *warp, uint32_t lanes, const struct instruction *in)
{
    const struct opcode *opcode = in->opcode;
    if (in->rounding != FE_TONEAREST)
        fesetround(in->rounding);
    FOR_LANES (lane, lanes) {
        struct thread *thread = &warp->threads[lane];
        thread->next = in + 1;
        if (!(value_of(thread, in->guard) & 1))
            continue;
        if (opcode->compute)
            compute(thread, in);
        else if (opcode->execute)
            opcode->execute(thread, in);
        else
            arrive(thread);
    }
    if (in->rounding != FE_TONEAREST)
        fesetround(FE_TONEAREST);
}

/* Those of `lanes` that are where `leader` is. */
static uint32_t companions(const struct warp *warp, uint32_t lanes, const struct thread *leader)
{
    uint32_t found = 0;
    FOR_LANES (lane, lanes)
        found |= (uint32_t)(warp->threads[lane].next == leader->next) << lane;
    return found;
}

/* Most stretches end only where the lanes wait, which gives them the greatest lead. */
static void run_stretch(struct launch *launch, struct warp *warp)
{
    uint32_t lanes = warp->ready;
    for (uint64_t skipped = random_below(&launch->random, __builtin_popcount(lanes)); skipped--;)
        lanes &= lanes - 1;
    const struct thread *leader = &warp->threads[__builtin_ctz(lanes)];
    uint32_t self = 1U << leader->lane;
    uint64_t left = random_below(&launch->random, 4)
                        ? LONG_STRETCH
                        : 1 + random_below(&launch->random, SHORT_STRETCH);
    lanes = lanes_run_alone ? self : companions(warp, warp->ready, leader);
    for (warp->polls = 0; left-- && warp->ready & self && warp->polls < MOST_POLLS;) {
        const struct instruction *in = leader->next;
        step(warp, lanes, in);
        if (in->opcode->meet && !lanes_run_alone)
            lanes = warp->ready;
        if (!in->opcode->compute)
            lanes = companions(warp, lanes & warp->ready, leader);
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
