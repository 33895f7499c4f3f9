/* Long double references for the functions that the C library lacks. */
#ifndef ROSEHIP_TESTS_DEVLIB_REFERENCES_H
#define ROSEHIP_TESTS_DEVLIB_REFERENCES_H

#include <math.h>

typedef long double wide;

static int saturated(wide x)
{
    return isnan(x) ? 0 : (int)fmaxl(fminl(x, 1e9), -1e9);
}

static wide sine_of_half_turns(wide x)
{
    wide rest = remainderl(x, 2);
    if (fabsl(rest) > 0.5)
        rest = copysignl(1, rest) - rest;
    return rest == 0 ? copysignl(0, x) : sinl(M_PIl * rest);
}

static wide cosine_of_half_turns(wide x)
{
    return sine_of_half_turns(0.5 - fabsl(remainderl(x, 2)));
}

static wide scaled_erfc(wide x)
{
    if (x < -100)
        return INFINITY;
    if (!(x > 100))
        return erfcl(x) * expl(x * x) * (1 + fmal(x, x, -(x * x)));
    wide sum = 1;
    for (int k = 8; k; k--)
        sum = 1 - (2 * k - 1) * sum / (2 * x * x);
    return sum / (x * sqrtl(M_PIl));
}

/* The second term makes up for the rounding of x / sqrt 2. */
static wide normal_distribution(wide x)
{
    wide t = -x * M_SQRT1_2l, lost = (fmal(x, x / 2, -(t * t)) - fmal(t, t, -(t * t))) / (2 * t);
    return erfcl(t) / 2 - (t > 1 && t < 100 ? lost * expl(-t * t) / sqrtl(M_PIl) : 0);
}

/* Newton's method: on log erfc for the tails, and on erf near the centre. */
static wide inverse_tail(wide tail)
{
    if (!(tail > 0))
        return tail == 0 ? INFINITY : NAN;
    wide x = sqrtl(-logl(tail));
    for (int i = 0; i < 7; i++)
        x += logl(erfcl(x) / tail) * scaled_erfc(x) / M_2_SQRTPIl;
    return x;
}

static wide inverse_erf(wide y)
{
    if (fabsl(y) > 0.5)
        return copysignl(inverse_tail(1 - fabsl(y)), y);
    wide x = y;
    for (int i = 0; i < 5; i++)
        x -= (erfl(x) - y) * expl(x * x) / M_2_SQRTPIl;
    return copysignl(x, y);
}

static wide inverse_erfc(wide y)
{
    return y < 0.5 ? inverse_tail(y) : inverse_erf(1 - y);
}

static wide modified_bessel(int order, wide x)
{
    wide term = order ? x / 2 : 1, sum = term;
    for (int k = 1; fabsl(term) > fabsl(sum) * 1e-22 && fabsl(sum) < 1e320L; k++) {
        term *= x * x / (4 * k * (k + order));
        sum += term;
    }
    return isnan(x) ? x : sum;
}

#endif
