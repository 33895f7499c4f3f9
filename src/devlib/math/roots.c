/* Roots and the lengths of vectors. */
#include "devlib/math/real.h"

real OCML(sqrt)(real x) { return sqrt(x); }

#if REAL_BITS == 32
real OCML(native_sqrt)(real x) { return __builtin_amdgcn_sqrtf(x); }
real OCML(rsqrt)(real x) { return __builtin_amdgcn_rsqf(x); }
real OCML(native_divide)(real x, real y) { return x / y; } /* CUDA's __fdividef */
#else
real OCML(rsqrt)(real x) { return 1 / sqrt(x); }
#endif

/* Never infinite. The chip's estimate takes a subnormal float for 0. */
real AMDGCN(rsq_clamp)(real x)
{
    const real largest = from_bits(to_bits(INF) - 1);
    real root = OCML(rsqrt)(REAL_BITS == 32 && fabs(x) < LEAST_NORMAL ? copy_sign(0, x) : x);
    return root < largest ? at_least(root, -largest) : largest;
}

/* |x| = reduced * 8^thirds, and `inverse` is near reduced^(-1/3): over half its bits are right. */
struct cube_root {
    real reduced, inverse;
    int thirds;
};

INLINE struct cube_root estimate_cube_root(real x)
{
    struct split parts = split(fabs(x));
    int thirds = (int)((unsigned)(parts.exponent - 1 + 3 * BIAS) / 3) - BIAS;
    real m = parts.mantissa * power_of_two(parts.exponent - 3 * thirds), y = POLYNOMIAL(m, RCBRT);
    UNROLLED
    for (int i = 0; i < REAL_BITS / 32; i++) {
        real miss = mad(-m * y, y * y, 1);
        y = mad(y * miss, mad(miss, R(2.0 / 9), R(1.0 / 3)), y);
    }
    return (struct cube_root){m, y, thirds};
}

real OCML(cbrt)(real x)
{
    struct cube_root root = estimate_cube_root(x);
    real square = root.inverse * root.inverse, y = root.reduced * square;
    struct pair cube = pair_times(exact_product(y, y), y);
    y = mad((root.reduced - cube.hi) - cube.lo, square * R(1.0 / 3), y);
    return is_finite_nonzero(x) ? copy_sign(y * power_of_two(root.thirds), x) : x;
}

real OCML(rcbrt)(real x)
{
    struct cube_root root = estimate_cube_root(x);
    real y = root.inverse;
    struct pair one = pair_product(exact_product(y, y), exact_product(y, root.reduced));
    y = mad((1 - one.hi) - one.lo, y * R(1.0 / 3), y);
    return is_finite_nonzero(x) ? copy_sign(y * power_of_two(-root.thirds), x) : 1 / x;
}

/* Scales by a power of two, so that no square overflows or vanishes. An infinity outweighs a NaN.
 */
INLINE real length(const real *parts, int count, bool reciprocal)
{
    real largest = 0;
    UNROLLED
    for (int i = 0; i < count; i++) {
        largest = at_least(largest, fabs(parts[i]));
    }
    const real far = PICK(0x1p40, 0x1p400), shrink = PICK(0x1p-90, 0x1p-700);
    real scale = largest > far ? shrink : largest < 1 / far ? 1 / shrink : 1;
    real unscale = largest > far ? 1 / shrink : largest < 1 / far ? shrink : 1;
    struct pair sum = exact_product(parts[0] * scale, parts[0] * scale);
    real plain = sum.hi;
    UNROLLED
    for (int i = 1; i < count; i++) {
        real part = parts[i] * scale;
        struct pair square = exact_product(part, part), more = exact_sum(sum.hi, square.hi);
        sum = (struct pair){more.hi, more.lo + (sum.lo + square.lo)};
        plain = mad(part, part, plain);
    }
    if (!reciprocal)
        return largest == INF ? INF : sqrt(plain) * unscale;
    real y = 1 / sqrt(sum.hi);
    struct pair one = pair_product(exact_product(y, y), sum);
    y = sum.hi == 0 ? y : mad((1 - one.hi) - one.lo, y / 2, y);
    return largest == INF ? 0 : y * scale;
}

real OCML(hypot)(real x, real y) { return length((real[]){x, y}, 2, false); }
real OCML(rhypot)(real x, real y) { return length((real[]){x, y}, 2, true); }
real OCML(len3)(real x, real y, real z) { return length((real[]){x, y, z}, 3, false); }
real OCML(rlen3)(real x, real y, real z) { return length((real[]){x, y, z}, 3, true); }
real OCML(len4)(real x, real y, real z, real w) { return length((real[]){x, y, z, w}, 4, false); }
real OCML(rlen4)(real x, real y, real z, real w) { return length((real[]){x, y, z, w}, 4, true); }
