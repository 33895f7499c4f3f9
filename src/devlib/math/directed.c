/* Arithmetic in the four rounding modes. The machine rounds to nearest; each operation also finds
 * on which side of that result the true one lies, and steps to the neighbour if the mode says so.
 */
#include "devlib/math/real.h"

struct rounded {
    real nearest;
    real excess; /* has the sign of (true result - nearest); 0 or NaN if there is no error */
};

INLINE real step_toward(struct rounded r, real direction)
{
    bool wrong_side = direction > 0 ? r.excess > 0 : r.excess < 0;
    word step = has_sign(r.nearest) == has_sign(direction) ? 1 : (word)-1;
    return wrong_side ? from_bits(to_bits(r.nearest) + step) : r.nearest;
}

INLINE struct rounded add(real a, real b)
{
    struct pair sum = fabs(a) > fabs(b) ? ordered_sum(a, b) : ordered_sum(b, a);
    return (struct rounded){sum.hi, sum.lo};
}

/* The residuals below are taken of mantissas, where they cannot underflow. */
INLINE struct rounded multiply(real a, real b)
{
    struct split x = split(a), y = split(b);
    real scaled = OCML(ldexp)(a * b, -x.exponent - y.exponent);
    return (struct rounded){a * b, fma(x.mantissa, y.mantissa, -scaled)};
}

INLINE struct rounded divide(real a, real b)
{
    struct split x = split(a), y = split(b);
    real scaled = OCML(ldexp)(a / b, y.exponent - x.exponent);
    return (struct rounded){a / b, flip_sign(fma(-scaled, y.mantissa, x.mantissa), to_bits(b))};
}

INLINE struct rounded square_root(real a)
{
    int shift = split(a).exponent / 2;
    real scaled = sqrt(a) * power_of_two(-shift);
    return (struct rounded){sqrt(a), fma(-scaled, scaled, OCML(ldexp)(a, -2 * shift))};
}

INLINE struct rounded fuse(real a, real b, real c)
{
    const int out_of_reach = 2 * FRACTION_BITS + 8;
    struct split x = split(a), y = split(b), z = split(c);
    real nearest = fma(a, b, c);
    struct pair product = exact_product(x.mantissa, y.mantissa);
    int exponent = x.exponent + y.exponent, gap = z.exponent - exponent;
    if (!is_finite_nonzero(product.hi) || !(fabs(c) < INF))
        return (struct rounded){nearest, 0};
    if (fabs(nearest) == INF)
        return (struct rounded){nearest, -nearest};
    if (c != 0 && gap > out_of_reach)
        return (struct rounded){nearest, product.hi};

    /* Shewchuk's expansion sum: the terms end up without overlap, so the largest gives the sign. */
    real terms[] = {product.lo, product.hi,
                    OCML(ldexp)(z.mantissa, gap < -out_of_reach ? -out_of_reach : gap),
                    -OCML(ldexp)(nearest, -exponent)};
    UNROLLED
    for (int added = 2; added < 4; added++) {
        UNROLLED
        for (int i = 0; i < added; i++) {
            struct pair sum = exact_sum(terms[added], terms[i]);
            terms[added] = sum.hi;
            terms[i] = sum.lo;
        }
    }
    real excess = terms[3] != 0   ? terms[3]
                  : terms[2] != 0 ? terms[2]
                  : terms[1] != 0 ? terms[1]
                                  : terms[0];
    return (struct rounded){nearest, excess};
}

INLINE real toward_zero(struct rounded r) { return step_toward(r, copy_sign(1, -r.nearest)); }

/* `negated` computes minus the result. Rounding that up gives an exact zero sum the sign that it
 * has when rounding down. */
#define MODES(name, parameters, operation, negated)                                                \
    real OCML(name##_rte) parameters { return (operation).nearest; }                               \
    real OCML(name##_rtp) parameters { return step_toward(operation, 1); }                         \
    real OCML(name##_rtn) parameters { return -step_toward(negated, 1); }                          \
    real OCML(name##_rtz) parameters { return toward_zero(operation); }

INLINE struct rounded negate(struct rounded r) { return (struct rounded){-r.nearest, -r.excess}; }

MODES(add, (real a, real b), add(a, b), add(-a, -b))
MODES(sub, (real a, real b), add(a, -b), add(-a, b))
MODES(mul, (real a, real b), multiply(a, b), multiply(-a, b))
MODES(div, (real a, real b), divide(a, b), divide(-a, b))
MODES(sqrt, (real a), square_root(a), negate(square_root(a)))
MODES(fma, (real a, real b, real c), fuse(a, b, c), fuse(-a, b, -c))
