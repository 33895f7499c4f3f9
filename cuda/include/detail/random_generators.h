/* The device API's pseudo-random generators: seeding, skipping and integers. */
#ifndef ROSEHIP_CUDA_DETAIL_RANDOM_GENERATORS_H
#define ROSEHIP_CUDA_DETAIL_RANDOM_GENERATORS_H

template <class State> __ROSEHIP_RAND void __curand_forget_spares(State *state)
{
    state->boxmuller_flag = state->boxmuller_flag_double = 0;
    state->boxmuller_extra = 0;
    state->boxmuller_extra_double = 0;
}

/* ---- XORWOW ---- */

__ROSEHIP_RAND __rosehip_xorwow __curand_load(const curandStateXORWOW *state)
{
    return {{state->v[0], state->v[1], state->v[2], state->v[3], state->v[4]}, state->d};
}

__ROSEHIP_RAND void __curand_store(curandStateXORWOW *state, const __rosehip_xorwow &engine)
{
    state->d = engine.counter;
    for (int i = 0; i < __ROSEHIP_XORWOW_WORDS; i++)
        state->v[i] = engine.x[i];
}

__ROSEHIP_RAND unsigned int curand(curandStateXORWOW *state)
{
    __rosehip_xorwow engine = __curand_load(state);
    unsigned int bits = __rosehip_xorwow_next(&engine);
    __curand_store(state, engine);
    return bits;
}

#define __CURAND_SKIP(name, State, Engine, skip)                                                   \
    __ROSEHIP_RAND void name(unsigned long long n, State *state)                                   \
    {                                                                                              \
        Engine engine = __curand_load(state);                                                      \
        skip(&engine, n);                                                                          \
        __curand_store(state, engine);                                                             \
    }
__CURAND_SKIP(skipahead, curandStateXORWOW, __rosehip_xorwow, __rosehip_xorwow_skip)
__CURAND_SKIP(skipahead_sequence, curandStateXORWOW, __rosehip_xorwow,
              __rosehip_xorwow_skip_subsequences)

/* The offset goes first: it is often the same in all threads, and then they share the work. */
__ROSEHIP_RAND void curand_init(unsigned long long seed, unsigned long long subsequence,
                                unsigned long long offset, curandStateXORWOW *state)
{
    __rosehip_xorwow engine = __curand_xorwow_seed(seed);
    __rosehip_xorwow_skip(&engine, offset);
    __rosehip_xorwow_skip_subsequences(&engine, subsequence);
    __curand_store(state, engine);
    __curand_forget_spares(state);
}

/* ---- MRG32k3a ---- */

__ROSEHIP_RAND __rosehip_mrg __curand_load(const curandStateMRG32k3a *state)
{
    return {{state->s1[0], state->s1[1], state->s1[2]}, {state->s2[0], state->s2[1], state->s2[2]}};
}

__ROSEHIP_RAND void __curand_store(curandStateMRG32k3a *state, const __rosehip_mrg &engine)
{
    for (int i = 0; i < __ROSEHIP_MRG_ORDER; i++) {
        state->s1[i] = engine.first[i];
        state->s2[i] = engine.second[i];
    }
}

__ROSEHIP_RAND unsigned int __curand_term(curandStateMRG32k3a *state)
{
    __rosehip_mrg engine = __curand_load(state);
    unsigned int term = __rosehip_mrg_next(&engine);
    __curand_store(state, engine);
    return term;
}

__ROSEHIP_RAND double curand_MRG32k3a(curandStateMRG32k3a *state)
{
    return __curand_term(state);
}

__ROSEHIP_RAND unsigned int curand(curandStateMRG32k3a *state)
{
    return __curand_mrg_bits(__curand_term(state));
}

__CURAND_SKIP(skipahead, curandStateMRG32k3a, __rosehip_mrg, __rosehip_mrg_skip)
__CURAND_SKIP(skipahead_subsequence, curandStateMRG32k3a, __rosehip_mrg,
              __rosehip_mrg_skip_subsequences)
__CURAND_SKIP(skipahead_sequence, curandStateMRG32k3a, __rosehip_mrg, __rosehip_mrg_skip_sequences)

__ROSEHIP_RAND void curand_init(unsigned long long seed, unsigned long long subsequence,
                                unsigned long long offset, curandStateMRG32k3a *state)
{
    __rosehip_mrg engine = __curand_mrg_seed(seed);
    __rosehip_mrg_skip(&engine, offset);
    __rosehip_mrg_skip_subsequences(&engine, subsequence);
    __curand_store(state, engine);
    __curand_forget_spares(state);
}

/* ---- Philox 4x32-10 ---- */

__ROSEHIP_RAND unsigned long long __curand_join(unsigned int low, unsigned int high)
{
    return static_cast<unsigned long long>(high) << 32 | low;
}

__ROSEHIP_RAND uint4 curand_Philox4x32_10(uint4 counter, uint2 key)
{
    __rosehip_philox_block block =
        __rosehip_philox_hash(__curand_join(key.x, key.y), __curand_join(counter.x, counter.y),
                              __curand_join(counter.z, counter.w));
    return make_uint4(block.x, block.y, block.z, block.w);
}

/* Adds to the two halves of the counter. */
__ROSEHIP_RAND void __curand_advance(curandStatePhilox4_32_10 *state, unsigned long long blocks,
                                     unsigned long long subsequences)
{
    unsigned long long low = __curand_join(state->ctr.x, state->ctr.y) + blocks;
    unsigned long long high =
        __curand_join(state->ctr.z, state->ctr.w) + subsequences + (low < blocks);
    state->ctr = make_uint4(static_cast<unsigned int>(low), static_cast<unsigned int>(low >> 32),
                            static_cast<unsigned int>(high), static_cast<unsigned int>(high >> 32));
    state->output = curand_Philox4x32_10(state->ctr, state->key);
}

__ROSEHIP_RAND __rosehip_philox_block __curand_block(const curandStatePhilox4_32_10 *state)
{
    return {state->output.x, state->output.y, state->output.z, state->output.w};
}

__ROSEHIP_RAND unsigned int curand(curandStatePhilox4_32_10 *state)
{
    unsigned int word = __rosehip_philox_word(__curand_block(state), state->STATE);
    state->STATE = (state->STATE + 1) % 4;
    if (state->STATE == 0)
        __curand_advance(state, 1, 0);
    return word;
}

__ROSEHIP_RAND uint4 curand4(curandStatePhilox4_32_10 *state)
{
    __rosehip_philox_block before = __curand_block(state);
    __curand_advance(state, 1, 0);
    __rosehip_philox_block words =
        __rosehip_philox_straddle(before, __curand_block(state), state->STATE);
    return make_uint4(words.x, words.y, words.z, words.w);
}

__ROSEHIP_RAND void skipahead(unsigned long long n, curandStatePhilox4_32_10 *state)
{
    unsigned int words = state->STATE + static_cast<unsigned int>(n % 4);
    state->STATE = words % 4;
    __curand_advance(state, n / 4 + words / 4, 0);
}

__ROSEHIP_RAND void skipahead_sequence(unsigned long long n, curandStatePhilox4_32_10 *state)
{
    __curand_advance(state, 0, n);
}

__ROSEHIP_RAND void curand_init(unsigned long long seed, unsigned long long subsequence,
                                unsigned long long offset, curandStatePhilox4_32_10 *state)
{
    state->ctr = make_uint4(0, 0, 0, 0);
    state->key = make_uint2(static_cast<unsigned int>(seed), static_cast<unsigned int>(seed >> 32));
    state->STATE = offset % 4;
    __curand_advance(state, offset / 4, subsequence);
    __curand_forget_spares(state);
}

#endif
