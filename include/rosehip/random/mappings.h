/* The ways from uniform numbers to others that both languages have. This is C, as engines.h is. */
#ifndef ROSEHIP_RANDOM_MAPPINGS_H
#define ROSEHIP_RANDOM_MAPPINGS_H

#include <rosehip/random/common.h>

/* Box and Muller's transform makes two normal numbers of two uniform ones. */

struct __rosehip_floats {
    float x, y;
};

struct __rosehip_doubles {
    double x, y;
};

/* The libraries' own kernels ask for a sine that is the same on every device. */
#if defined(__ROSEHIP_DEVICE_PASS) && !defined(__ROSEHIP_RAND_PORTABLE)
#define __ROSEHIP_RAND_SINE __sinf
#define __ROSEHIP_RAND_COSINE __cosf
#else
#define __ROSEHIP_RAND_SINE sinf
#define __ROSEHIP_RAND_COSINE cosf
#endif

__ROSEHIP_RAND struct __rosehip_floats __rosehip_box_muller(float unit, float angle)
{
    float radius = sqrtf(-2.0f * logf(unit));
    struct __rosehip_floats pair = {__ROSEHIP_RAND_SINE(angle) * radius,
                                    __ROSEHIP_RAND_COSINE(angle) * radius};
    return pair;
}

__ROSEHIP_RAND struct __rosehip_doubles __rosehip_box_muller_double(double unit, double turns)
{
    double radius = sqrt(-2.0 * log(unit));
    struct __rosehip_doubles pair;
#ifdef __ROSEHIP_DEVICE_PASS
    sincospi(2.0 * turns, &pair.x, &pair.y);
#else
    pair.x = sin(2.0 * turns * 3.14159265358979323846);
    pair.y = cos(2.0 * turns * 3.14159265358979323846);
#endif
    pair.x *= radius;
    pair.y *= radius;
    return pair;
}

/* An index into an alias table of `size` entries, with the probability that the table gives it. */
__ROSEHIP_RAND unsigned int __rosehip_draw_alias(unsigned int bits, unsigned int size,
                                                 const double *probability,
                                                 const unsigned int *alias)
{
    double place = size * (bits * (1.0 / 4294967296.0)), whole = floor(place);
    unsigned int index = (unsigned int)whole;
    return place - whole < probability[index] ? index : alias[index];
}

/* Above this mean, Poisson's distribution is taken to be normal. */
#define __ROSEHIP_POISSON_IS_NORMAL 4000.0

__ROSEHIP_RAND unsigned int __rosehip_poisson_of_normal(double normal, double lambda)
{
    return (unsigned int)fmin(round(fma(sqrt(lambda), normal, lambda)), 4294967295.0);
}

#endif
