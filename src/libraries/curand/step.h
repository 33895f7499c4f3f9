/* What one thread of one of cuRAND's kernels does. This is both C and HIP: a host generator runs
 * the same threads in a loop.
 *
 * The engines are the first subsequences of a generator, and take turns. In a turn one makes a
 * group: one number or a pair of normal ones, or with Philox always four. */
#ifndef ROSEHIP_LIBRARIES_CURAND_STEP_H
#define ROSEHIP_LIBRARIES_CURAND_STEP_H

#include "libraries/rand/step.h"

#include <detail/random.h>

#define CURAND_KINDS(X, ...)                                                                       \
    X(BITS, bits, __VA_ARGS__)                                                                     \
    X(UNIFORM_FLOAT, uniform_float, __VA_ARGS__)                                                   \
    X(UNIFORM_DOUBLE, uniform_double, __VA_ARGS__)                                                 \
    X(NORMAL_FLOAT, normal_float, __VA_ARGS__)                                                     \
    X(NORMAL_DOUBLE, normal_double, __VA_ARGS__)                                                   \
    X(POISSON, poisson, __VA_ARGS__)

enum { PHILOX_GROUP = 4, MOST_WORDS = 2 * PHILOX_GROUP };

SHARED bool is_normal(enum kind kind)
{
    return kind == NORMAL_FLOAT || kind == NORMAL_DOUBLE;
}

SHARED unsigned number_bytes(enum kind kind)
{
    return kind == UNIFORM_DOUBLE || kind == NORMAL_DOUBLE ? sizeof(double) : sizeof(float);
}

SHARED unsigned group_numbers(enum algorithm algorithm, enum kind kind)
{
    return algorithm == PHILOX ? PHILOX_GROUP : 1 + is_normal(kind);
}

/* One for each 32 bits of a number, but MRG32k3a makes a double of one. */
SHARED unsigned number_inputs(enum algorithm algorithm, enum kind kind)
{
    return algorithm == MRG32K3A ? 1 : number_bytes(kind) / sizeof(uint32_t);
}

/* Philox's state is the low half of its counter. */
SHARED unsigned state_words(enum algorithm algorithm)
{
    return algorithm == PHILOX ? 2 : STATE_WORDS;
}

/* The states lie word by word, with room for so many. As a constant, it shows the compiler that
 * each thread keeps to its own. */
SHARED uint32_t most_engines(enum algorithm algorithm)
{
    enum { XORWOW_ENGINES = 4096, MRG_ENGINES = 81920, PHILOX_ENGINES = 65536 };
    if (algorithm == PHILOX)
        return PHILOX_ENGINES;
    return algorithm == XORWOW ? XORWOW_ENGINES : MRG_ENGINES;
}

SHARED void keep_state(enum algorithm algorithm, const struct step *step, uint32_t engine,
                       const union state *state)
{
    for (uint32_t word = 0; word < state_words(algorithm); word++)
        step->states[word * most_engines(algorithm) + engine] = state->words[word];
}

/* Engine 0 starts at the origin, and those before `first_engine` are one turn ahead. */
SHARED void start_thread(enum algorithm algorithm, const struct step *step, uint32_t engine)
{
    union state state = step->origin;
    bool is_ahead = engine < step->first_engine;
    if (algorithm == XORWOW) {
        __rosehip_xorwow_skip_subsequences(&state.xorwow, engine);
        __rosehip_xorwow_skip(&state.xorwow, is_ahead);
    } else if (algorithm == MRG32K3A) {
        __rosehip_mrg_skip_subsequences(&state.mrg, engine);
        __rosehip_mrg_skip(&state.mrg, is_ahead);
    } else {
        state.words[0] = (uint32_t)(step->counter + is_ahead);
        state.words[1] = (uint32_t)((step->counter + is_ahead) >> 32);
    }
    keep_state(algorithm, step, engine, &state);
}

SHARED void next_inputs(enum algorithm algorithm, const struct step *step, uint32_t engine,
                        union state *state, uint32_t *inputs, unsigned count)
{
    for (unsigned i = 0; algorithm != PHILOX && i < count; i++)
        inputs[i] = algorithm == XORWOW ? __rosehip_xorwow_next(&state->xorwow)
                                        : __rosehip_mrg_next(&state->mrg);
    for (unsigned i = 0; algorithm == PHILOX && i < count; i += PHILOX_GROUP) {
        uint64_t counter = (uint64_t)state->words[1] << 32 | state->words[0];
        struct __rosehip_philox_block block = __rosehip_philox_hash(step->key, counter, engine);
        __builtin_memcpy(inputs + i, &block, sizeof block);
        state->words[1] += ++state->words[0] == 0;
    }
}

/* One number, or a pair of normal ones. */
SHARED void make_numbers(enum algorithm algorithm, enum kind kind, const uint32_t *in,
                         const struct parameters *parameters, void *out)
{
    bool is_mrg = algorithm == MRG32K3A;
    uint32_t bits = is_mrg ? __curand_mrg_bits(in[0]) : in[0];
    if (kind == UNIFORM_FLOAT) {
        float unit = is_mrg ? (float)__curand_mrg_unit(in[0]) : __curand_unit_float(bits);
        __builtin_memcpy(out, &unit, sizeof unit);
    } else if (kind == UNIFORM_DOUBLE) {
        double unit = is_mrg ? __curand_mrg_unit(in[0]) : __curand_unit_double(in[0], in[1]);
        __builtin_memcpy(out, &unit, sizeof unit);
    } else if (kind == NORMAL_FLOAT) {
        shape_floats(is_mrg ? __curand_mrg_normal_floats(in[0], in[1])
                            : __curand_normal_floats(in[0], in[1]),
                     parameters, out);
    } else if (kind == NORMAL_DOUBLE) {
        shape_doubles(is_mrg ? __curand_mrg_normal_doubles(in[0], in[1])
                             : __curand_normal_doubles(in[0], in[1], in[2], in[3]),
                      parameters, out);
    } else {
        if (kind == POISSON)
            bits = parameters->least + __rosehip_draw_alias(bits, parameters->size,
                                                            parameters->probability,
                                                            parameters->alias);
        __builtin_memcpy(out, &bits, sizeof bits);
    }
}

/* A GPU stores an aligned group at once. */
SHARED void store_whole(const struct step *step, uint64_t index, const uint32_t *group,
                        unsigned words)
{
    uint32_t *to = (uint32_t *)step->output + index * words;
    if (words >= PHILOX_GROUP && (uintptr_t)step->output % MOST_GROUP_BYTES == 0)
        __builtin_memcpy(__builtin_assume_aligned(to, MOST_GROUP_BYTES), group, words * sizeof *to);
    else
        for (unsigned i = 0; i < words; i++)
            to[i] = group[i];
}

/* A part of one of Philox's groups: the bytes after its first `used` numbers. Its engine goes on
 * only once the group's last number has been given out. */
SHARED bool store_part(enum kind kind, const struct step *step, const uint32_t *group)
{
    unsigned first = step->used * number_bytes(kind) / sizeof *group;
    unsigned end = first + step->partial_bytes / sizeof *group;
    unsigned words = PHILOX_GROUP * number_bytes(kind) / sizeof *group;
    for (unsigned i = 0; i < words; i++)
        if (i >= first && i < end)
            ((uint32_t *)step->output)[i - first] = group[i];
    return end == words;
}

/* Thread t has the engine that is t after `first_engine`, and makes groups t, t + `engines` and so
 * on. */
SHARED void turn_thread(enum algorithm algorithm, enum kind kind, const struct step *step,
                        uint32_t thread)
{
    const unsigned numbers = group_numbers(algorithm, kind), each = number_inputs(algorithm, kind);
    const unsigned words = number_bytes(kind) / sizeof(uint32_t);
    uint32_t engine = step->first_engine + thread;
    union state state;
    for (uint32_t word = 0; word < state_words(algorithm); word++)
        state.words[word] = step->states[word * most_engines(algorithm) + engine];
    for (uint64_t index = thread; index < step->groups; index += step->engines) {
        union state before = state;
        uint32_t inputs[MOST_WORDS] = {0}, group[MOST_WORDS] = {0};
        next_inputs(algorithm, step, engine, &state, inputs, numbers * each);
#pragma GCC unroll 4 /* or the arrays stay in memory */
        for (size_t i = 0; i < numbers; i += 1 + is_normal(kind))
            make_numbers(algorithm, kind, inputs + i * each, &step->parameters, group + i * words);
        if (algorithm != PHILOX || !step->partial_bytes)
            store_whole(step, index, group, numbers * words);
        else if (!store_part(kind, step, group))
            state = before;
    }
    keep_state(algorithm, step, engine, &state);
}

/* ---- Sobol's sequence ---- */

enum { SOBOL_BITS = 64, SOBOL_STRIDE_BITS = 17, SOBOL_STRIDE = 1 << SOBOL_STRIDE_BITS };

/* Index 0 gives the constant that scrambles a dimension. */
SHARED uint64_t sobol_hash(uint32_t dimension, uint32_t index)
{
    struct __rosehip_philox_block block = __rosehip_philox_hash(0, index, dimension);
    return (uint64_t)block.x << 32 | block.y;
}

/* The size of the normal number that the two tails beyond it hold so much of. */
SHARED double normal_of_tails(double tails)
{
#ifdef __HIP_DEVICE_COMPILE__
    return M_SQRT2 * erfcinv(tails);
#else
    /* Newton's method, on the logarithm, comes down from a bound. */
    enum { STEPS = 7 };
    double x = sqrt(fmax(-log(tails), 0));
    for (int i = 0; i < STEPS; i++)
        x += log(erfc(x) / tails) * erfc(x) * exp(x * x) / M_2_SQRTPI;
    return M_SQRT2 * x;
#endif
}

SHARED double normal_of_rank(uint64_t rank, int bits, const struct parameters *parameters)
{
    uint64_t middle = 1ULL << (bits - 1);
    double size = normal_of_tails(
        ((double)(int64_t)(rank > middle ? 2 * middle - 1 - rank : rank) + 0.5) / (double)middle);
    double value = fma(rank > middle ? size : -size, parameters->stddev, parameters->mean);
    return parameters->is_log_normal ? exp(value) : value;
}

/* A narrow sequence has only the upper half of `point`. */
SHARED void store_point(enum kind kind, const struct step *step, uint64_t index, uint64_t point)
{
    enum { EXACT_BITS = 53 };
    uint32_t word = (uint32_t)(point >> 32);
    uint64_t exact = point >> (SOBOL_BITS - EXACT_BITS);
    if (kind == BITS && step->is_wide)
        ((uint64_t *)step->output)[index] = point;
    else if (kind == UNIFORM_DOUBLE)
        ((double *)step->output)[index] =
            step->is_wide ? __curand_unit_of_53_bits(exact) : __curand_unit_of_word(word);
    else if (kind == NORMAL_DOUBLE)
        ((double *)step->output)[index] = normal_of_rank(
            step->is_wide ? exact : word, step->is_wide ? EXACT_BITS : 32, &step->parameters);
    else if (kind == NORMAL_FLOAT)
        ((float *)step->output)[index] = (float)normal_of_rank(word, 32, &step->parameters);
    else
        make_numbers(XORWOW, kind, &word, &step->parameters, (uint32_t *)step->output + index);
}

/* The output has all the points' first coordinates, then their second ones, and so on. In Gray's
 * code a thread's next index differs from its last in two bits: one below the stride's, and the
 * highest that the carry reaches. */
SHARED void sobol_thread(enum kind kind, const struct step *step, uint32_t thread)
{
    uint64_t top = step->is_wide ? 1ULL << (SOBOL_BITS - 1) : 1ULL << 31;
    uint64_t first = (step->counter + thread) & (2 * top - 1), gray = first ^ first >> 1;
    int bits = SOBOL_BITS - __builtin_clzll(step->counter | (step->counter + step->threads));
    for (uint32_t dimension = 0; dimension < step->dimensions; dimension++) {
        const uint64_t *vectors = (const uint64_t *)step->states + (size_t)dimension * SOBOL_BITS;
        uint64_t point = step->is_scrambled ? sobol_hash(dimension, 0) : 0;
        uint64_t below = vectors[SOBOL_STRIDE_BITS - 1];
        for (int bit = 0; bit < bits; bit++)
            point ^= vectors[bit] & (0 - (gray >> bit & 1));
        for (uint64_t i = thread; i < step->groups; i += SOBOL_STRIDE) {
            store_point(kind, step, dimension * step->groups + i, point);
            point ^=
                below ^ vectors[__builtin_ctzll(~((step->counter + i) | (SOBOL_STRIDE - 1)) | top)];
        }
    }
}

#endif
