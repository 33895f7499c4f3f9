/* The three generators, and their subsequences. This is C, so that both languages' device APIs, the
 * libraries' kernels and their host generators all share it. */
#ifndef ROSEHIP_RANDOM_ENGINES_H
#define ROSEHIP_RANDOM_ENGINES_H

#include <rosehip/random/common.h>

/* For each value of each digit of a distance, the polynomial that jumps so far: the state after the
 * jump is the sum of the next few states, each times its coefficient. */
#include <rosehip/random/jumps.h>

/* Which row of such a table serves the lowest digit of `rest`, the `place`th of a distance. */
__ROSEHIP_RAND unsigned int __rosehip_jump_row(unsigned long long rest, unsigned int place,
                                               unsigned int digit_bits)
{
    return place << digit_bits | ((unsigned int)rest & ((1U << digit_bits) - 1));
}

/* ---- XORWOW: Marsaglia's xorshift of five words, plus a counter ---- */

enum { __ROSEHIP_XORWOW_WORDS = 5, __ROSEHIP_XORWOW_INCREMENT = 362437 };

struct __rosehip_xorwow {
    unsigned int x[__ROSEHIP_XORWOW_WORDS], counter;
};

__ROSEHIP_RAND void __rosehip_xorshift(unsigned int *x)
{
    unsigned int t = x[0] ^ x[0] >> 2;
    x[0] = x[1];
    x[1] = x[2];
    x[2] = x[3];
    x[3] = x[4];
    x[4] ^= x[4] << 4 ^ t ^ t << 1;
}

__ROSEHIP_RAND unsigned int __rosehip_xorwow_next(struct __rosehip_xorwow *state)
{
    __rosehip_xorshift(state->x);
    state->counter += __ROSEHIP_XORWOW_INCREMENT;
    return state->counter + state->x[4];
}

/* No branch and few loads depend on the distance, so the threads of a wave jump together. */
__ROSEHIP_RAND void __rosehip_xorshift_jump(unsigned int *x, unsigned long long distance,
                                            const unsigned int *table, unsigned int digit_bits)
{
    for (unsigned int place = 0; distance; place++, distance >>= digit_bits) {
        unsigned int row = __rosehip_jump_row(distance, place, digit_bits);
        unsigned int sum[__ROSEHIP_XORWOW_WORDS] = {0, 0, 0, 0, 0};
        for (unsigned int word = 0; word < __ROSEHIP_XORWOW_WORDS; word++) {
            unsigned int coefficients = table[row * __ROSEHIP_XORWOW_WORDS + word];
            for (int bit = 0; bit < 32; bit++) {
                unsigned int mask = 0 - (coefficients >> bit & 1);
                for (int i = 0; i < __ROSEHIP_XORWOW_WORDS; i++)
                    sum[i] ^= x[i] & mask;
                __rosehip_xorshift(x);
            }
        }
        for (int i = 0; i < __ROSEHIP_XORWOW_WORDS; i++)
            x[i] = sum[i];
    }
}

__ROSEHIP_RAND void __rosehip_xorwow_skip(struct __rosehip_xorwow *state, unsigned long long count)
{
    const unsigned int cheaper_than_a_jump = 400;
    state->counter += (unsigned int)count * __ROSEHIP_XORWOW_INCREMENT;
    if (count < cheaper_than_a_jump) {
        for (unsigned int i = 0; i < (unsigned int)count; i++)
            __rosehip_xorshift(state->x);
    } else {
        __rosehip_xorshift_jump(state->x, count, __rosehip_xorwow_steps(), __ROSEHIP_SHORT_DIGIT);
    }
}

/* Each is 2^67 steps, which bring the counter back to where it was. */
__ROSEHIP_RAND void __rosehip_xorwow_skip_subsequences(struct __rosehip_xorwow *state,
                                                       unsigned long long count)
{
    __rosehip_xorshift_jump(state->x, count, __rosehip_xorwow_subsequences(), __ROSEHIP_LONG_DIGIT);
}

/* Marsaglia's starting values, disturbed by a hash of each half of a seed. */
__ROSEHIP_RAND struct __rosehip_xorwow __rosehip_xorwow_start(unsigned int low, unsigned int high)
{
    struct __rosehip_xorwow state = {
        {123456789U + low, 362436069U ^ low, 521288629U + high, 88675123U ^ high, 5783321U + low},
        6615241U + low + high};
    return state;
}

/* ---- Philox 4x32-10, of Salmon, Moraes, Dror and Shaw: a keyed hash of a 128-bit counter ---- */

struct __rosehip_philox_block {
    unsigned int x, y, z, w;
};

__ROSEHIP_RAND struct __rosehip_philox_block
__rosehip_philox_hash(unsigned long long key, unsigned long long low, unsigned long long high)
{
    struct __rosehip_philox_block block = {(unsigned int)low, (unsigned int)(low >> 32),
                                           (unsigned int)high, (unsigned int)(high >> 32)};
    for (unsigned int round = 0; round < 10; round++) {
        unsigned long long first = 0xD2511F53ULL * block.x, second = 0xCD9E8D57ULL * block.z;
        unsigned int first_key = (unsigned int)key + round * 0x9E3779B9U;
        unsigned int second_key = (unsigned int)(key >> 32) + round * 0xBB67AE85U;
        block.x = (unsigned int)(second >> 32) ^ block.y ^ first_key;
        block.y = (unsigned int)second;
        block.z = (unsigned int)(first >> 32) ^ block.w ^ second_key;
        block.w = (unsigned int)first;
    }
    return block;
}

/* Word `index`, of 0 to 3, of a block. Selects keep the block in registers, as indexing does not.
 */
__ROSEHIP_RAND unsigned int __rosehip_philox_word(struct __rosehip_philox_block block,
                                                  unsigned int index)
{
    unsigned int of_first_half = index & 1 ? block.y : block.x;
    unsigned int of_second_half = index & 1 ? block.w : block.z;
    return index & 2 ? of_second_half : of_first_half;
}

/* The four words that follow the `used` first ones of `block`, where `next` comes after it. */
__ROSEHIP_RAND struct __rosehip_philox_block
__rosehip_philox_straddle(struct __rosehip_philox_block block, struct __rosehip_philox_block next,
                          unsigned int used)
{
    if (used & 2) {
        struct __rosehip_philox_block moved = {block.z, block.w, next.x, next.y};
        block = moved;
        next.x = next.z;
    }
    if (used & 1) {
        struct __rosehip_philox_block moved = {block.y, block.z, block.w, next.x};
        block = moved;
    }
    return block;
}

/* ---- L'Ecuyer's MRG32k3a: the difference of two recurrences of order 3 ---- */

enum { __ROSEHIP_MRG_ORDER = 3 };

struct __rosehip_mrg {
    unsigned int first[__ROSEHIP_MRG_ORDER], second[__ROSEHIP_MRG_ORDER];
};

/* A smaller number with the same remainder. Each modulus is just under 2^32. */
__ROSEHIP_RAND unsigned long long __rosehip_mrg_fold(unsigned long long value, unsigned int modulus)
{
    return (value >> 32) * (0 - modulus) + (unsigned int)value;
}

__ROSEHIP_RAND unsigned long long __rosehip_mrg_trim(unsigned long long value, unsigned int modulus)
{
    return value >= modulus ? value - modulus : value;
}

/* The remainder: by the first modulus only of a value below 2^56, since rocRAND's seeds depend on
 * what one fold leaves of a larger one. */
__ROSEHIP_RAND unsigned long long __rosehip_mrg_reduce(unsigned long long value,
                                                       unsigned int modulus)
{
    if (modulus == __ROSEHIP_MRG_M2)
        value = __rosehip_mrg_fold(value, modulus);
    return __rosehip_mrg_trim(__rosehip_mrg_fold(value, modulus), modulus);
}

/* Steps the recurrence that has this modulus, and returns its new term. */
__ROSEHIP_RAND unsigned int __rosehip_mrg_step(unsigned int *terms, unsigned int modulus)
{
    unsigned int negated = modulus - terms[0];
    unsigned long long sum = modulus == __ROSEHIP_MRG_M1
                                 ? 810728ULL * negated + 1403580ULL * terms[1]
                                 : 1370589ULL * negated + 527612ULL * terms[2];
    terms[0] = terms[1];
    terms[1] = terms[2];
    return terms[2] = (unsigned int)__rosehip_mrg_reduce(sum, modulus);
}

/* From 1 to the first modulus. */
__ROSEHIP_RAND unsigned int __rosehip_mrg_next(struct __rosehip_mrg *state)
{
    unsigned int first = __rosehip_mrg_step(state->first, __ROSEHIP_MRG_M1);
    unsigned int second = __rosehip_mrg_step(state->second, __ROSEHIP_MRG_M2);
    return first - second + (first > second ? 0 : __ROSEHIP_MRG_M1);
}

__ROSEHIP_RAND void __rosehip_mrg_jump_one(unsigned int *terms, const unsigned int *coefficients,
                                           unsigned int modulus)
{
    unsigned long long sum[__ROSEHIP_MRG_ORDER] = {0, 0, 0};
    /* A seed may leave a term above the modulus, where a step would misread it. */
    terms[0] = (unsigned int)__rosehip_mrg_trim(terms[0], modulus);
    terms[1] = (unsigned int)__rosehip_mrg_trim(terms[1], modulus);
    for (int power = 0; power < __ROSEHIP_MRG_ORDER; power++) {
        for (int i = 0; i < __ROSEHIP_MRG_ORDER; i++)
            sum[i] +=
                __rosehip_mrg_fold((unsigned long long)coefficients[power] * terms[i], modulus);
        __rosehip_mrg_step(terms, modulus);
    }
    for (int i = 0; i < __ROSEHIP_MRG_ORDER; i++)
        terms[i] = (unsigned int)__rosehip_mrg_reduce(sum[i], modulus);
}

__ROSEHIP_RAND void __rosehip_mrg_jump(struct __rosehip_mrg *state, unsigned long long distance,
                                       const unsigned int *first_table,
                                       const unsigned int *second_table)
{
    for (unsigned int place = 0; distance; place++, distance >>= __ROSEHIP_SHORT_DIGIT) {
        unsigned int at =
            __rosehip_jump_row(distance, place, __ROSEHIP_SHORT_DIGIT) * __ROSEHIP_MRG_ORDER;
        __rosehip_mrg_jump_one(state->first, first_table + at, __ROSEHIP_MRG_M1);
        __rosehip_mrg_jump_one(state->second, second_table + at, __ROSEHIP_MRG_M2);
    }
}

__ROSEHIP_RAND void __rosehip_mrg_skip(struct __rosehip_mrg *state, unsigned long long count)
{
    __rosehip_mrg_jump(state, count, __rosehip_mrg1_steps(), __rosehip_mrg2_steps());
}

/* Each is 2^76 steps. */
__ROSEHIP_RAND void __rosehip_mrg_skip_subsequences(struct __rosehip_mrg *state,
                                                    unsigned long long count)
{
    __rosehip_mrg_jump(state, count, __rosehip_mrg1_subsequences(), __rosehip_mrg2_subsequences());
}

/* Each is 2^127 steps. */
__ROSEHIP_RAND void __rosehip_mrg_skip_sequences(struct __rosehip_mrg *state,
                                                 unsigned long long count)
{
    __rosehip_mrg_jump(state, count, __rosehip_mrg1_sequences(), __rosehip_mrg2_sequences());
}

#endif
