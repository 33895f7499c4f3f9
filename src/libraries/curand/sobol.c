/* Each dimension after the first has the next primitive polynomial over the field of two elements,
 * by degree and then by value. Its first vectors are free, and the polynomial's recurrence gives
 * the rest. Any odd starting numbers give a sequence of the same guaranteed quality. */
#include "libraries/curand/sobol.h"

#include "libraries/curand/step.h"

#include <pthread.h>
#include <stdlib.h>

enum { MOST_CHOSEN_DEGREE = 7, NARROW_BITS = 32 };

/* The starting numbers that Joe and Kuo chose (2008), and cuRAND has. A hash gives the later ones.
 */
static const uint8_t chosen[][MOST_CHOSEN_DEGREE] = {{1},
                                                     {1, 3},
                                                     {1, 3, 1},
                                                     {1, 1, 1},
                                                     {1, 1, 3, 3},
                                                     {1, 3, 5, 13},
                                                     {1, 1, 5, 5, 17},
                                                     {1, 1, 5, 5, 5},
                                                     {1, 1, 7, 11, 19},
                                                     {1, 1, 5, 1, 1},
                                                     {1, 1, 1, 3, 11},
                                                     {1, 3, 5, 5, 31},
                                                     {1, 3, 3, 9, 7, 49},
                                                     {1, 1, 1, 15, 21, 21},
                                                     {1, 3, 1, 13, 27, 49},
                                                     {1, 1, 1, 15, 7, 5},
                                                     {1, 3, 1, 15, 13, 25},
                                                     {1, 1, 5, 5, 19, 61},
                                                     {1, 3, 7, 11, 23, 15, 103},
                                                     {1, 3, 7, 13, 13, 15, 69},
                                                     {1, 1, 3, 13, 7, 35, 63},
                                                     {1, 3, 5, 9, 1, 25, 53},
                                                     {1, 3, 1, 13, 9, 35, 107},
                                                     {1, 3, 1, 5, 27, 61, 31},
                                                     {1, 1, 5, 11, 19, 41, 61},
                                                     {1, 3, 5, 3, 3, 13, 69},
                                                     {1, 1, 7, 13, 1, 19, 1},
                                                     {1, 3, 7, 5, 13, 19, 59},
                                                     {1, 1, 3, 9, 25, 29, 41},
                                                     {1, 3, 5, 13, 23, 1, 55},
                                                     {1, 3, 7, 3, 13, 59, 17},
                                                     {1, 3, 1, 3, 5, 53, 69},
                                                     {1, 1, 5, 5, 23, 33, 13},
                                                     {1, 1, 7, 7, 1, 61, 123},
                                                     {1, 1, 7, 9, 13, 61, 49},
                                                     {1, 3, 3, 5, 3, 55, 33}};

/* ---- Polynomials, as the bits of their coefficients ---- */

static int degree_of(uint32_t polynomial)
{
    return NARROW_BITS - 1 - __builtin_clz(polynomial);
}

static uint32_t multiply(uint32_t a, uint32_t b, uint32_t modulus)
{
    uint32_t product = 0, top = 1U << degree_of(modulus);
    for (; b; b >>= 1) {
        product ^= b & 1 ? a : 0;
        a = a << 1 ^ (a << 1 & top ? modulus : 0);
    }
    return product;
}

static uint32_t power_of_x(uint32_t exponent, uint32_t modulus)
{
    uint32_t power = 1;
    for (int bit = degree_of(exponent); bit >= 0; bit--) {
        power = multiply(power, power, modulus);
        if (exponent >> bit & 1)
            power = multiply(power, 2, modulus);
    }
    return power;
}

/* Whether the powers of x take in every remainder but zero. */
static bool is_primitive(uint32_t polynomial)
{
    uint32_t order = (1U << degree_of(polynomial)) - 1;
    if (order > 1 && (!__builtin_parity(polynomial) || power_of_x(order, polynomial) != 1))
        return false;
    for (uint32_t factor = 3; factor * factor <= order; factor += 2)
        if (order % factor == 0 &&
            (power_of_x(factor, polynomial) == 1 || power_of_x(order / factor, polynomial) == 1))
            return false;
    return true;
}

/* ---- Vectors ---- */

static void fill_dimension(unsigned long long *vectors, size_t dimension, uint32_t polynomial)
{
    int degree = degree_of(polynomial);
    for (int i = 0; i < degree; i++) {
        uint64_t start = dimension <= COUNT_OF(chosen) ? chosen[dimension - 1][i]
                                                       : sobol_hash(dimension, 1 + i) | 1;
        vectors[i] = start << (SOBOL_BITS - 1 - i);
    }
    for (int i = degree; i < SOBOL_BITS; i++) {
        vectors[i] = vectors[i - degree] >> degree;
        for (int back = 1; back <= degree; back++)
            vectors[i] ^= polynomial >> (degree - back) & 1 ? vectors[i - back] : 0;
    }
}

curandDirectionVectors64_t *sobol_directions(size_t count)
{
    ASSERT(count >= 1 && count <= SOBOL_DIMENSIONS);
    curandDirectionVectors64_t *all = malloc(count * sizeof *all);
    if (!all)
        return NULL;
    for (int i = 0; i < SOBOL_BITS; i++)
        all[0][i] = 1ULL << (SOBOL_BITS - 1 - i);
    for (uint32_t dimension = 1, polynomial = 3; dimension < count; polynomial += 2)
        if (is_primitive(polynomial)) {
            fill_dimension(all[dimension], dimension, polynomial);
            dimension++;
        }
    return all;
}

/* ---- The tables for programs' kernels ---- */

static struct {
    curandDirectionVectors64_t *wide;
    curandDirectionVectors32_t narrow[SOBOL_DIMENSIONS];
    unsigned long long wide_scrambles[SOBOL_DIMENSIONS];
    unsigned narrow_scrambles[SOBOL_DIMENSIONS];
} tables;

static void make_tables(void)
{
    tables.wide = sobol_directions(SOBOL_DIMENSIONS);
    for (uint32_t dimension = 0; tables.wide && dimension < SOBOL_DIMENSIONS; dimension++) {
        for (int i = 0; i < NARROW_BITS; i++)
            tables.narrow[dimension][i] = tables.wide[dimension][i] >> NARROW_BITS;
        tables.wide_scrambles[dimension] = sobol_hash(dimension, 0);
        tables.narrow_scrambles[dimension] = tables.wide_scrambles[dimension] >> NARROW_BITS;
    }
}

/* A scrambled sequence has the same vectors, and differs by its constants. */
#define DEFINE_TABLE(name, Item, member, is_known, ...)                                            \
    curandStatus_t name(Item **out_table __VA_OPT__(, ) __VA_ARGS__)                               \
    {                                                                                              \
        if (!out_table || !(is_known))                                                             \
            return CURAND_STATUS_OUT_OF_RANGE;                                                     \
        pthread_once(&once, make_tables);                                                          \
        *out_table = tables.member;                                                                \
        return tables.wide ? CURAND_STATUS_SUCCESS : CURAND_STATUS_ALLOCATION_FAILED;              \
    }

static pthread_once_t once = PTHREAD_ONCE_INIT;

DEFINE_TABLE(curandGetDirectionVectors32, curandDirectionVectors32_t, narrow,
             set == CURAND_DIRECTION_VECTORS_32_JOEKUO6 ||
                 set == CURAND_SCRAMBLED_DIRECTION_VECTORS_32_JOEKUO6,
             curandDirectionVectorSet_t set)
DEFINE_TABLE(curandGetDirectionVectors64, curandDirectionVectors64_t, wide,
             set == CURAND_DIRECTION_VECTORS_64_JOEKUO6 ||
                 set == CURAND_SCRAMBLED_DIRECTION_VECTORS_64_JOEKUO6,
             curandDirectionVectorSet_t set)
DEFINE_TABLE(curandGetScrambleConstants32, unsigned int, narrow_scrambles, true)
DEFINE_TABLE(curandGetScrambleConstants64, unsigned long long, wide_scrambles, true)
