/* The device API's quasi-random generators: Sobol's sequence in the order of Gray's code, for the
 * direction vectors that a program gives. Each number takes one point. */
#ifndef ROSEHIP_CUDA_DETAIL_RANDOM_SOBOL_H
#define ROSEHIP_CUDA_DETAIL_RANDOM_SOBOL_H

#include "random_distributions.h"

__ROSEHIP_RAND unsigned int __curand_top_word(unsigned int point)
{
    return point;
}

__ROSEHIP_RAND unsigned int __curand_top_word(unsigned long long point)
{
    return static_cast<unsigned int>(point >> 32);
}

__ROSEHIP_RAND double __curand_unit_of_point(unsigned int point)
{
    return __curand_unit_of_word(point);
}

__ROSEHIP_RAND double __curand_unit_of_point(unsigned long long point)
{
    return __curand_unit_of_53_bits(point >> 11);
}

#ifdef __CUDACC__
/* The normal number with the rank of `point` among those of `bits` bits. The upper half mirrors the
 * lower, where the argument is the more exact. */
template <class Real, class Word>
__device__ inline Real __curand_normal_of_rank(Word point, int bits)
{
    const Real root_of_2 = static_cast<Real>(1.41421356237309504880);
    Word middle = static_cast<Word>(1) << (bits - 1);
    bool is_upper = point > middle;
    Real twice_tail =
        (static_cast<Real>(is_upper ? 2 * middle - 1 - point : point) + static_cast<Real>(0.5)) /
        static_cast<Real>(middle);
    Real size = sizeof(Real) == sizeof(float)
                    ? erfcinvf(static_cast<float>(twice_tail))
                    : static_cast<Real>(erfcinv(static_cast<double>(twice_tail)));
    return (is_upper ? root_of_2 : -root_of_2) * size;
}

__device__ inline double __curand_normal_of_point(unsigned int point)
{
    return __curand_normal_of_rank<double>(point, 32);
}

__device__ inline double __curand_normal_of_point(unsigned long long point)
{
    return __curand_normal_of_rank<double>(point >> 11, 53);
}

/* The least count whose distribution function reaches the point. */
template <class Word>
__device__ inline unsigned int __curand_poisson_of_point(Word point, double lambda)
{
    const double too_many_terms = 1000;
    if (lambda >= too_many_terms)
        return __rosehip_poisson_of_normal(__curand_normal_of_point(point), lambda);
    /* The terms are scaled by e^(lambda / 2), so that neither the first nor the sum leaves the
     * range. */
    double unit = (__curand_top_word(point) + 0.5) * CURAND_2POW32_INV_DOUBLE;
    double term = exp(-lambda / 2), sum = term, wanted = unit / term;
    unsigned int count = 0;
    while (sum < wanted && term > 0)
        sum += term *= lambda / ++count;
    return count;
}

#define __CURAND_SOBOL_NORMALS(State)                                                              \
    __device__ inline float curand_normal(State *state)                                            \
    {                                                                                              \
        return __curand_normal_of_rank<float>(__curand_top_word(curand(state)), 32);               \
    }                                                                                              \
    __device__ inline double curand_normal_double(State *state)                                    \
    {                                                                                              \
        return __curand_normal_of_point(curand(state));                                            \
    }                                                                                              \
    __device__ inline float curand_log_normal(State *state, float mean, float stddev)              \
    {                                                                                              \
        return expf(mean + stddev * curand_normal(state));                                         \
    }                                                                                              \
    __device__ inline double curand_log_normal_double(State *state, double mean, double stddev)    \
    {                                                                                              \
        return exp(mean + stddev * curand_normal_double(state));                                   \
    }                                                                                              \
    __device__ inline unsigned int curand_poisson(State *state, double lambda)                     \
    {                                                                                              \
        return __curand_poisson_of_point(curand(state), lambda);                                   \
    }
#else
#define __CURAND_SOBOL_NORMALS(State)
#endif

template <class State, class Word> __ROSEHIP_RAND void __curand_seek(State *state, Word index)
{
    Word gray = index ^ index >> 1, point = state->c;
    for (unsigned int bit = 0; bit < 8 * sizeof(Word); bit++)
        point ^= gray >> bit & 1 ? state->direction_vectors[bit] : 0;
    state->i = index;
    state->x = point;
}

template <class State, class Word>
__ROSEHIP_RAND void __curand_start(State *state, const Word *vectors, Word scramble, Word offset)
{
    for (unsigned int bit = 0; bit < 8 * sizeof(Word); bit++)
        state->direction_vectors[bit] = vectors[bit];
    state->c = scramble;
    __curand_seek(state, offset);
}

/* The code changes in the index's lowest zero, or in its top bit when it wraps. */
#define __CURAND_SOBOL(State, Word)                                                                \
    __ROSEHIP_RAND Word curand(State *state)                                                       \
    {                                                                                              \
        const Word top = ~(~static_cast<Word>(0) >> 1);                                            \
        Word point = state->x;                                                                     \
        state->x ^= state->direction_vectors[__builtin_ctzll(~state->i++ | top)];                  \
        return point;                                                                              \
    }                                                                                              \
    __ROSEHIP_RAND void skipahead(Word n, State *state)                                            \
    {                                                                                              \
        __curand_seek(state, state->i + n);                                                        \
    }                                                                                              \
    __ROSEHIP_RAND float curand_uniform(State *state)                                              \
    {                                                                                              \
        return __curand_unit_float(__curand_top_word(curand(state)));                              \
    }                                                                                              \
    __ROSEHIP_RAND double curand_uniform_double(State *state)                                      \
    {                                                                                              \
        return __curand_unit_of_point(curand(state));                                              \
    }                                                                                              \
    __ROSEHIP_RAND unsigned int curand_discrete(State *state, curandDiscreteDistribution_t from)   \
    {                                                                                              \
        return __curand_draw(__curand_top_word(curand(state)), from);                              \
    }                                                                                              \
    __CURAND_SOBOL_NORMALS(State)

#define __CURAND_BOTH_SOBOLS(bits, Word)                                                           \
    __CURAND_SOBOL(curandStateSobol##bits, Word)                                                   \
    __CURAND_SOBOL(curandStateScrambledSobol##bits, Word)                                          \
    __ROSEHIP_RAND void curand_init(const Word *vectors, Word offset,                              \
                                    curandStateSobol##bits *state)                                 \
    {                                                                                              \
        __curand_start(state, vectors, static_cast<Word>(0), offset);                              \
    }                                                                                              \
    __ROSEHIP_RAND void curand_init(const Word *vectors, Word scramble, Word offset,               \
                                    curandStateScrambledSobol##bits *state)                        \
    {                                                                                              \
        __curand_start(state, vectors, scramble, offset);                                          \
    }

__CURAND_BOTH_SOBOLS(32, unsigned int)
__CURAND_BOTH_SOBOLS(64, unsigned long long)

#endif
