/* How the host API turns a few of an engine's outputs into a group of numbers. This is both C and
 * HIP. Kernels name the engine and the kind by constants, so only their own case is compiled. */
#ifndef ROSEHIP_LIBRARIES_RAND_DRAW_H
#define ROSEHIP_LIBRARIES_RAND_DRAW_H

#include <rocrand/detail/mappings.h>

#include <stdbool.h>

#define SHARED static inline __attribute__((always_inline)) __host__ __device__

enum algorithm { XORWOW, MRG32K3A, PHILOX, SOBOL /* only cuRAND's */, ALGORITHM_COUNT };

/* X(constant, name, arguments...). BITS serves integers of every width, and each normal kind serves
 * log-normal numbers too. */
#define KINDS(X, ...)                                                                              \
    X(BITS, bits, __VA_ARGS__)                                                                     \
    X(UNIFORM_HALF, uniform_half, __VA_ARGS__)                                                     \
    X(UNIFORM_FLOAT, uniform_float, __VA_ARGS__)                                                   \
    X(UNIFORM_DOUBLE, uniform_double, __VA_ARGS__)                                                 \
    X(NORMAL_HALF, normal_half, __VA_ARGS__)                                                       \
    X(NORMAL_FLOAT, normal_float, __VA_ARGS__)                                                     \
    X(NORMAL_DOUBLE, normal_double, __VA_ARGS__)                                                   \
    X(POISSON, poisson, __VA_ARGS__)                                                               \
    X(POISSON_LARGE, poisson_large, __VA_ARGS__)

#define KIND_CONSTANT(constant, ...) constant,
enum kind { KINDS(KIND_CONSTANT, ) KIND_COUNT };

enum { MOST_INPUTS = 4, MOST_GROUP_BYTES = 16 };

struct parameters {
    double mean, stddev; /* Poisson's lambda is its mean */
    bool is_log_normal;
    /* For POISSON: an alias table over the `size` integers from `least` on. */
    uint32_t size, least;
    const double *probability;
    const unsigned *alias;
};

SHARED unsigned group_bytes(enum kind kind)
{
    if (kind == NORMAL_DOUBLE)
        return 2 * sizeof(double);
    return kind == UNIFORM_DOUBLE || kind == NORMAL_FLOAT ? sizeof(double) : sizeof(uint32_t);
}

/* One for each 32 bits of the group, but MRG32k3a makes a double of one. */
SHARED unsigned group_inputs(enum algorithm algorithm, enum kind kind)
{
    bool is_double = kind == UNIFORM_DOUBLE || kind == NORMAL_DOUBLE;
    return group_bytes(kind) /
           (algorithm == MRG32K3A && is_double ? sizeof(double) : sizeof(float));
}

SHARED float unit_of_16_bits(uint32_t bits)
{
    return (float)(bits + 1) * ROCRAND_2POW16_INV;
}

/* rocRAND's kernels round each step of a half's arithmetic. Its host generators round the last. */
SHARED float half_step(float value)
{
#ifdef __HIP_DEVICE_COMPILE__
    return (_Float16)value;
#else
    return value;
#endif
}

SHARED _Float16 shape_half(float normal, const struct parameters *parameters)
{
    float value = fmaf(half_step(normal), (float)parameters->stddev, (float)parameters->mean);
    return (_Float16)(parameters->is_log_normal ? expf(half_step(value)) : value);
}

SHARED void draw_normal_halves(uint32_t bits, const struct parameters *parameters, void *group)
{
    float unit = half_step(unit_of_16_bits(bits & UINT16_MAX));
    float angle = half_step(unit_of_16_bits(bits >> 16) * ROCRAND_2PI);
    float radius = half_step(sqrtf(-2.0f * half_step(logf(unit))));
    _Float16 pair[] = {shape_half(half_step(sinf(angle)) * radius, parameters),
                       shape_half(half_step(cosf(angle)) * radius, parameters)};
    __builtin_memcpy(group, pair, sizeof pair);
}

SHARED void shape_floats(struct __rosehip_floats pair, const struct parameters *parameters,
                         void *group)
{
    pair.x = fmaf(pair.x, (float)parameters->stddev, (float)parameters->mean);
    pair.y = fmaf(pair.y, (float)parameters->stddev, (float)parameters->mean);
    if (parameters->is_log_normal) {
        pair.x = expf(pair.x);
        pair.y = expf(pair.y);
    }
    __builtin_memcpy(group, &pair, sizeof pair);
}

SHARED void shape_doubles(struct __rosehip_doubles pair, const struct parameters *parameters,
                          void *group)
{
    pair.x = fma(pair.x, parameters->stddev, parameters->mean);
    pair.y = fma(pair.y, parameters->stddev, parameters->mean);
    if (parameters->is_log_normal) {
        pair.x = exp(pair.x);
        pair.y = exp(pair.y);
    }
    __builtin_memcpy(group, &pair, sizeof pair);
}

/* A normal number from one input, by Winitzki's inverse of erf. It is good to 0.2%. */
SHARED double rough_normal(uint32_t bits)
{
    const double a = 0.147;
    double x = 2 * ((bits + 1.0) * ROCRAND_2POW32_INV_DOUBLE) - 1;
    if (x == 1)
        return 0;
    double logarithm = log((1 - x) * (1 + x));
    double middle = 2 / (ROCRAND_PI_DOUBLE * a) + logarithm / 2;
    double size = sqrt(sqrt(middle * middle - 1 / a * logarithm) - middle);
    return ROCRAND_SQRT2 * (x < 0 ? -size : size);
}

/* Writes group_bytes from group_inputs. */
SHARED void draw(enum algorithm algorithm, enum kind kind, const uint32_t *inputs,
                 const struct parameters *parameters, void *group)
{
    bool is_mrg = algorithm == MRG32K3A;
    uint32_t bits = is_mrg ? __rosehip_mrg_bits(inputs[0]) : inputs[0];
    switch (kind) {
    case UNIFORM_HALF: {
        _Float16 pair[] = {(_Float16)unit_of_16_bits(bits & UINT16_MAX),
                           (_Float16)unit_of_16_bits(bits >> 16)};
        __builtin_memcpy(group, pair, sizeof pair);
        return;
    }
    case UNIFORM_FLOAT: {
        float unit = is_mrg ? (float)__rosehip_mrg_unit(inputs[0]) : __rosehip_unit_float(bits);
        __builtin_memcpy(group, &unit, sizeof unit);
        return;
    }
    case UNIFORM_DOUBLE: {
        double unit =
            is_mrg ? __rosehip_mrg_unit(inputs[0]) : __rosehip_uniform_double(inputs[0], inputs[1]);
        __builtin_memcpy(group, &unit, sizeof unit);
        return;
    }
    case NORMAL_HALF: draw_normal_halves(bits, parameters, group); return;
    case NORMAL_FLOAT:
        shape_floats(is_mrg ? __rosehip_mrg_normal_floats(inputs[0], inputs[1])
                            : __rosehip_normal_floats(inputs[0], inputs[1]),
                     parameters, group);
        return;
    case NORMAL_DOUBLE:
        shape_doubles(is_mrg ? __rosehip_mrg_normal_doubles(inputs[0], inputs[1])
                             : __rosehip_normal_doubles(inputs[0], inputs[1], inputs[2], inputs[3]),
                      parameters, group);
        return;
    case POISSON:
        bits = parameters->least + __rosehip_draw_alias(bits, parameters->size,
                                                        parameters->probability, parameters->alias);
        break;
    case POISSON_LARGE:
        bits = __rosehip_poisson_of_normal(rough_normal(bits), parameters->mean);
        break;
    default: break;
    }
    __builtin_memcpy(group, &bits, sizeof bits);
}

#endif
