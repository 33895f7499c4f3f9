/* What one thread of one of the library's kernels does. This is both C and HIP: a host generator
 * runs the same threads in a loop. */
#ifndef ROSEHIP_LIBRARIES_RAND_STEP_H
#define ROSEHIP_LIBRARIES_RAND_STEP_H

#include "libraries/rand/draw.h"

#include <rocrand/detail/engines.h>

enum {
    BLOCK_THREADS = 256,
    /* XORWOW and MRG32k3a deal groups from this many subsequences in turn, as rocRAND does. */
    ENGINE_COUNT = 1 << 17,
    STATE_WORDS = 6,
};

/* The generator's memory holds word 0 of all its engines, then word 1, and so on. */
union state {
    struct __rosehip_xorwow xorwow;
    struct __rosehip_mrg mrg;
    uint32_t words[STATE_WORDS];
};

struct step {
    uint32_t threads;
    unsigned char *output;
    /* If not 0, there is one group, and only so many of its bytes are stored. */
    uint32_t partial_bytes;
    struct parameters parameters;

    /* Thread t has engine `first_engine` + t, and makes groups t, t + ENGINE_COUNT and so on. */
    uint32_t *states;
    uint32_t first_engine;
    uint64_t groups;
    /* In seeding: engine 0 starts so, and those before `first_engine` are one output ahead. */
    union state origin;

    /* Philox has no states. Thread t makes 16 bytes of the four words that follow the first `used`
     * of block `counter` + t. */
    uint64_t key, counter;
    uint32_t used;

    /* Only cuRAND's has a choice of how many engines take turns. */
    uint32_t engines;
    /* Its Sobol makes `groups` points from `counter` on, and `states` are its direction vectors. */
    uint32_t dimensions;
    bool is_wide, is_scrambled;
};

/* In HIP: a kernel whose threads each do `work`. */
#define STEP_KERNEL(name, work, ...)                                                               \
    extern "C" __global__ __launch_bounds__(BLOCK_THREADS) void name(struct step step)             \
    {                                                                                              \
        uint32_t thread = blockIdx.x * blockDim.x + threadIdx.x;                                   \
        if (thread < step.threads)                                                                 \
            work(__VA_ARGS__, &step, thread);                                                      \
    }

SHARED void save_state(const struct step *step, uint32_t engine, const union state *state)
{
    for (uint32_t word = 0; word < STATE_WORDS; word++)
        step->states[word * ENGINE_COUNT + engine] = state->words[word];
}

SHARED void seed_thread(enum algorithm algorithm, const struct step *step, uint32_t engine)
{
    union state state = step->origin;
    if (algorithm == XORWOW) {
        __rosehip_xorwow_skip_subsequences(&state.xorwow, engine);
        if (engine < step->first_engine)
            __rosehip_xorwow_next(&state.xorwow);
    } else {
        __rosehip_mrg_skip_subsequences(&state.mrg, engine);
        __rosehip_mrg_skip(&state.mrg, engine < step->first_engine);
    }
    save_state(step, engine, &state);
}

/* A whole group is aligned to its size. */
SHARED void store_group(const struct step *step, uint64_t index, const uint32_t *words,
                        unsigned bytes)
{
    if (!step->partial_bytes) {
        if (bytes == MOST_GROUP_BYTES)
            __builtin_memcpy(
                __builtin_assume_aligned(step->output + index * bytes, MOST_GROUP_BYTES), words,
                bytes);
        else
            __builtin_memcpy(__builtin_assume_aligned(step->output + index * bytes, sizeof *words),
                             words, bytes);
        return;
    }
    for (unsigned i = 0; i < bytes; i++)
        if (i < step->partial_bytes)
            step->output[i] = (unsigned char)(words[i / sizeof *words] >> i % sizeof *words * 8);
}

SHARED void engine_thread(enum algorithm algorithm, enum kind kind, const struct step *step,
                          uint32_t thread)
{
    uint32_t engine = step->first_engine + thread;
    union state state;
    for (uint32_t word = 0; word < STATE_WORDS; word++)
        state.words[word] = step->states[word * ENGINE_COUNT + engine];
    for (uint64_t index = thread; index < step->groups; index += ENGINE_COUNT) {
        uint32_t inputs[MOST_INPUTS] = {0}, group[MOST_INPUTS] = {0};
        for (unsigned i = 0; i < group_inputs(algorithm, kind); i++)
            inputs[i] = algorithm == XORWOW ? __rosehip_xorwow_next(&state.xorwow)
                                            : __rosehip_mrg_next(&state.mrg);
        draw(algorithm, kind, inputs, &step->parameters, group);
        store_group(step, index, group, group_bytes(kind));
    }
    save_state(step, engine, &state);
}

SHARED void philox_thread(enum kind kind, const struct step *step, uint32_t thread)
{
    uint64_t counter = step->counter + thread;
    struct __rosehip_philox_block block = __rosehip_philox_hash(step->key, counter, 0);
    if (step->used)
        block = __rosehip_philox_straddle(block, __rosehip_philox_hash(step->key, counter + 1, 0),
                                          step->used);
    uint32_t inputs[MOST_INPUTS] = {block.x, block.y, block.z, block.w}, groups[MOST_INPUTS];
    for (unsigned i = 0; i < MOST_INPUTS; i += group_inputs(PHILOX, kind))
        draw(PHILOX, kind, inputs + i, &step->parameters, groups + i);
    store_group(step, thread, groups, sizeof groups);
}

SHARED void fill_thread(enum algorithm algorithm, enum kind kind, const struct step *step,
                        uint32_t thread)
{
    if (algorithm == PHILOX)
        philox_thread(kind, step, thread);
    else
        engine_thread(algorithm, kind, step, thread);
}

#endif
