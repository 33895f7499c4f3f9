/* The distributions of the device API's pseudo-random generators. */
#ifndef ROSEHIP_CUDA_DETAIL_RANDOM_DISTRIBUTIONS_H
#define ROSEHIP_CUDA_DETAIL_RANDOM_DISTRIBUTIONS_H

#include "random_generators.h"

/* ---- What differs between the generators ---- */

__ROSEHIP_RAND uint4 __curand_four_words(curandStateXORWOW *state)
{
    return uint4{curand(state), curand(state), curand(state), curand(state)};
}

__ROSEHIP_RAND uint4 __curand_four_words(curandStatePhilox4_32_10 *state)
{
    return curand4(state);
}

#define __CURAND_OF_WORDS(State)                                                                   \
    __ROSEHIP_RAND float curand_uniform(State *state)                                              \
    {                                                                                              \
        return __curand_unit_float(curand(state));                                                 \
    }                                                                                              \
    __ROSEHIP_RAND float2 curand_normal2(State *state)                                             \
    {                                                                                              \
        unsigned int first = curand(state);                                                        \
        __rosehip_floats pair = __curand_normal_floats(first, curand(state));                      \
        return make_float2(pair.x, pair.y);                                                        \
    }                                                                                              \
    __ROSEHIP_RAND double2 curand_normal2_double(State *state)                                     \
    {                                                                                              \
        uint4 words = __curand_four_words(state);                                                  \
        __rosehip_doubles pair = __curand_normal_doubles(words.x, words.y, words.z, words.w);      \
        return make_double2(pair.x, pair.y);                                                       \
    }
__CURAND_OF_WORDS(curandStateXORWOW)
__CURAND_OF_WORDS(curandStatePhilox4_32_10)

__ROSEHIP_RAND double curand_uniform_double(curandStateXORWOW *state)
{
    unsigned int low = curand(state);
    return __curand_unit_double(low, curand(state));
}

__ROSEHIP_RAND double curand_uniform_double(curandStatePhilox4_32_10 *state)
{
    return __curand_unit_of_word(curand(state));
}

__ROSEHIP_RAND double curand_uniform_double(curandStateMRG32k3a *state)
{
    return __curand_mrg_unit(__curand_term(state));
}

__ROSEHIP_RAND float curand_uniform(curandStateMRG32k3a *state)
{
    return static_cast<float>(curand_uniform_double(state));
}

__ROSEHIP_RAND float2 curand_normal2(curandStateMRG32k3a *state)
{
    unsigned int first = __curand_term(state);
    __rosehip_floats pair = __curand_mrg_normal_floats(first, __curand_term(state));
    return make_float2(pair.x, pair.y);
}

__ROSEHIP_RAND double2 curand_normal2_double(curandStateMRG32k3a *state)
{
    unsigned int first = __curand_term(state);
    __rosehip_doubles pair = __curand_mrg_normal_doubles(first, __curand_term(state));
    return make_double2(pair.x, pair.y);
}

/* ---- Poisson's distribution ---- */

/* Knuth's method: how many uniform numbers keep their product with e^lambda above 1. */
template <class State>
__ROSEHIP_RAND unsigned int __curand_poisson_by_products(State *state, float lambda)
{
    unsigned int count = 0;
    for (float product = expf(lambda) * curand_uniform(state); product > 1; count++)
        product *= curand_uniform(state);
    return count;
}

/* Rejection from the distribution function 1 / (1 + e^(slope (lambda - x) - shift))^2, with the
 * fit and the envelope that give cuRAND's counts. */
template <class State>
__ROSEHIP_RAND unsigned int __curand_poisson_by_rejection(State *state, float lambda)
{
    const float slope = 1.4324804f / sqrtf(lambda - 0.12400979f) + 0.00025361075f;
    const float shift = 0.21096735f / sqrtf(lambda - 1.9738116f) + 0.94201734f;
    const float envelope = 1.3f, least_height = 1e-20f, log_lambda = logf(lambda);
    for (;;) {
        float count = floorf(lambda - (shift + logf(1 / sqrtf(curand_uniform(state)) - 1)) / slope);
        float below = 1 + expf(slope * (lambda - count) - shift);
        float above = 1 + expf(slope * (lambda - count - 1) - shift);
        float height = envelope * (1 / (above * above) - 1 / (below * below));
        float log_factorial = static_cast<float>(lgamma(count + 1.0));
        if (curand_uniform(state) * height < expf(count * log_lambda - lambda - log_factorial) &&
            height >= least_height)
            return static_cast<unsigned int>(count);
    }
}

/* ---- What is alike in all three ---- */

#define __CURAND_NORMALS(State, Real, suffix, exp)                                                 \
    __ROSEHIP_RAND Real##2 curand_log_normal2##suffix(State *state, Real mean, Real stddev)        \
    {                                                                                              \
        Real##2 pair = curand_normal2##suffix(state);                                              \
        return make_##Real##2(exp(mean + stddev * pair.x), exp(mean + stddev * pair.y));           \
    }                                                                                              \
    __ROSEHIP_RAND Real curand_normal##suffix(State *state){__CURAND_ONE_OF_PAIR(                  \
        Real, suffix, EXTRA_FLAG_NORMAL, curand_normal2##suffix(state))} __ROSEHIP_RAND Real       \
        curand_log_normal##suffix(State *state, Real mean, Real stddev)                            \
    {                                                                                              \
        __CURAND_ONE_OF_PAIR(Real, suffix, EXTRA_FLAG_LOG_NORMAL,                                  \
                             curand_log_normal2##suffix(state, mean, stddev))                      \
    }

#define __CURAND_ONE_OF_PAIR(Real, suffix, flag, new_pair)                                         \
    if (state->boxmuller_flag##suffix == (flag)) {                                                 \
        state->boxmuller_flag##suffix = 0;                                                         \
        return state->boxmuller_extra##suffix;                                                     \
    }                                                                                              \
    Real##2 pair = new_pair;                                                                       \
    state->boxmuller_flag##suffix = flag;                                                          \
    state->boxmuller_extra##suffix = pair.y;                                                       \
    return pair.x;

#define __CURAND_DISTRIBUTIONS(State)                                                              \
    __CURAND_NORMALS(State, float, , expf)                                                         \
    __CURAND_NORMALS(State, double, _double, exp)                                                  \
    __ROSEHIP_RAND unsigned int curand_poisson(State *state, double lambda)                        \
    {                                                                                              \
        const double too_many_products = 64;                                                       \
        if (lambda < too_many_products)                                                            \
            return __curand_poisson_by_products(state, static_cast<float>(lambda));                \
        if (lambda <= __ROSEHIP_POISSON_IS_NORMAL)                                                 \
            return __curand_poisson_by_rejection(state, static_cast<float>(lambda));               \
        return __rosehip_poisson_of_normal(curand_normal_double(state), lambda);                   \
    }                                                                                              \
    __ROSEHIP_RAND unsigned int curand_discrete(State *state, curandDiscreteDistribution_t from)   \
    {                                                                                              \
        return __curand_draw(curand(state), from);                                                 \
    }

__ROSEHIP_RAND unsigned int __curand_draw(unsigned int bits, curandDiscreteDistribution_t from)
{
    return from->__least +
           __rosehip_draw_alias(bits, from->__size, from->__probability, from->__alias);
}

__CURAND_DISTRIBUTIONS(curandStateXORWOW)
__CURAND_DISTRIBUTIONS(curandStateMRG32k3a)
__CURAND_DISTRIBUTIONS(curandStatePhilox4_32_10)

/* ---- The wider forms that only Philox has ---- */

__ROSEHIP_RAND float4 curand_uniform4(curandStatePhilox4_32_10 *state)
{
    uint4 words = curand4(state);
    return make_float4(__curand_unit_float(words.x), __curand_unit_float(words.y),
                       __curand_unit_float(words.z), __curand_unit_float(words.w));
}

__ROSEHIP_RAND double2 curand_uniform2_double(curandStatePhilox4_32_10 *state)
{
    uint4 words = curand4(state);
    return make_double2(__curand_unit_double(words.x, words.y),
                        __curand_unit_double(words.z, words.w));
}

__ROSEHIP_RAND double4 curand_uniform4_double(curandStatePhilox4_32_10 *state)
{
    double2 first = curand_uniform2_double(state), second = curand_uniform2_double(state);
    return make_double4(first.x, first.y, second.x, second.y);
}

__ROSEHIP_RAND float4 curand_normal4(curandStatePhilox4_32_10 *state)
{
    uint4 words = curand4(state);
    __rosehip_floats first = __curand_normal_floats(words.x, words.y);
    __rosehip_floats second = __curand_normal_floats(words.z, words.w);
    return make_float4(first.x, first.y, second.x, second.y);
}

__ROSEHIP_RAND double4 curand_normal4_double(curandStatePhilox4_32_10 *state)
{
    double2 first = curand_normal2_double(state), second = curand_normal2_double(state);
    return make_double4(first.x, first.y, second.x, second.y);
}

__ROSEHIP_RAND float4 curand_log_normal4(curandStatePhilox4_32_10 *state, float mean, float stddev)
{
    float4 normals = curand_normal4(state);
    return make_float4(expf(mean + stddev * normals.x), expf(mean + stddev * normals.y),
                       expf(mean + stddev * normals.z), expf(mean + stddev * normals.w));
}

__ROSEHIP_RAND double4 curand_log_normal4_double(curandStatePhilox4_32_10 *state, double mean,
                                                 double stddev)
{
    double2 first = curand_log_normal2_double(state, mean, stddev);
    double2 second = curand_log_normal2_double(state, mean, stddev);
    return make_double4(first.x, first.y, second.x, second.y);
}

__ROSEHIP_RAND uint4 curand_poisson4(curandStatePhilox4_32_10 *state, double lambda)
{
    if (lambda <= __ROSEHIP_POISSON_IS_NORMAL)
        return uint4{curand_poisson(state, lambda), curand_poisson(state, lambda),
                     curand_poisson(state, lambda), curand_poisson(state, lambda)};
    double4 normals = curand_normal4_double(state);
    return make_uint4(__rosehip_poisson_of_normal(normals.x, lambda),
                      __rosehip_poisson_of_normal(normals.y, lambda),
                      __rosehip_poisson_of_normal(normals.z, lambda),
                      __rosehip_poisson_of_normal(normals.w, lambda));
}

__ROSEHIP_RAND uint4 curand_discrete4(curandStatePhilox4_32_10 *state,
                                      curandDiscreteDistribution_t from)
{
    uint4 words = curand4(state);
    return make_uint4(__curand_draw(words.x, from), __curand_draw(words.y, from),
                      __curand_draw(words.z, from), __curand_draw(words.w, from));
}

#endif
