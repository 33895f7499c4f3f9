/* Floating-point instructions. They compute in double, which is wide enough that rounding again to
 * a narrower type does no harm, under the rounding mode that the caller has set. */
#include "machine.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };
enum { BFLOAT_DIGITS = 8, BFLOAT_SHIFT = 16 };

__extension__ typedef _Float16 half;

union real {
    uint64_t bits;
    half f16;
    float f32;
    double f64;
};

static uint64_t sign_bit(struct type type)
{
    return UINT64_C(1) << (type.bits - 1);
}

static uint64_t flushed(uint64_t bits, struct type type)
{
    bool is_half = type.bits == 16 && type.kind == KIND_FLOAT;
    double smallest = type.bits == 64 ? DBL_MIN : is_half ? 0x1p-14 : FLT_MIN;
    return fabs(decode_real(bits, type, false)) < smallest ? bits & sign_bit(type) : bits;
}

double decode_real(uint64_t bits, struct type type, bool flush)
{
    union real real = {flush ? flushed(bits, type) : bits};
    if (type.kind == KIND_BFLOAT)
        return (union real){real.bits << BFLOAT_SHIFT}.f32;
    return type.bits == 32 ? real.f32 : type.bits == 64 ? real.f64 : (double)real.f16;
}

static uint64_t encode_bfloat(double value)
{
    int exponent;
    frexp(value, &exponent);
    int last_place = (exponent > FLT_MIN_EXP ? exponent : FLT_MIN_EXP) - BFLOAT_DIGITS;
    union real real = {.f32 = (float)ldexp(nearbyint(ldexp(value, -last_place)), last_place)};
    return (uint32_t)real.bits >> BFLOAT_SHIFT;
}

uint64_t encode_real(double value, struct type type, bool flush)
{
    union real real = {0};
    if (type.bits == 64)
        real.f64 = value;
    else if (isnan(value))
        real.bits = sign_bit(type) - 1;
    else if (type.bits == 32)
        real.f32 = (float)value;
    else if (type.kind == KIND_BFLOAT)
        real.bits = encode_bfloat(value);
    else
        real.f16 = (half)value;
    real.bits = low_bits(real.bits, type.bits);
    return flush ? flushed(real.bits, type) : real.bits;
}

static uint64_t finish(const struct instruction *in, double value)
{
    if (in->flags & SATURATES)
        value = value > 0 ? fmin(value, 1) : 0;
    return encode_real(value, in->types[0], in->flags & FLUSHES);
}

/* -0 is below 0, and a NaN loses to a number. */
static double least(double a, double b)
{
    return a == b ? (signbit(a) ? a : b) : a < b || isnan(b) ? a : b;
}

static bool compare(unsigned test, double a, double b)
{
    return test & (a < b ? LESS : a > b ? GREATER : a == b ? EQUAL : UNORDERED);
}

/* A NaN becomes 0, or the top bit alone if either type has 64 bits. */
static uint64_t to_integer(const struct instruction *in, double value)
{
    struct type to = in->types[0];
    if (isnan(value))
        return to.bits == 64 || in->types[1].bits == 64 ? extend(sign_bit(to), to) : 0;
    bool is_signed = to.kind == KIND_SIGNED;
    double limit = ldexp(1, to.bits - is_signed);
    if (value >= limit)
        return low_bits(UINT64_MAX, to.bits - is_signed);
    return is_signed ? (uint64_t)(int64_t)fmax(value, -limit) : (uint64_t)fmax(value, 0);
}

/* Through double, a 64-bit integer would be rounded twice. */
static double from_integer(const struct instruction *in, uint64_t source)
{
    source = extend(source, in->types[1]);
    long double value = in->types[1].kind == KIND_SIGNED ? (long double)(int64_t)source : source;
    return in->types[0].bits == 32 ? (float)value : (double)value;
}

static uint64_t convert_one(const struct instruction *in, uint64_t source)
{
    if (in->types[1].kind < KIND_FLOAT)
        return finish(in, from_integer(in, source));
    double value =
        decode_real(source, in->types[1], in->flags & FLUSHES && in->types[1].bits == 32);
    if (in->flags & TO_INTEGER)
        value = nearbyint(value);
    if (in->types[0].kind < KIND_FLOAT)
        return to_integer(in, value);
    if (isnan(value) && in->types[0].bits == 32 && in->types[1].bits == 64 &&
        !(in->flags & SATURATES))
        return (union real){.f32 = (float)value}.bits; /* this one keeps its payload */
    if (in->flags & SATURATES || in->types[0].bits == 32)
        return finish(in, value);
    return encode_real(value, in->types[0], false); /* only floats are flushed */
}

static void convert(struct thread *thread, const struct instruction *in)
{
    uint64_t result = convert_one(in, get(thread, 1));
    if (in->types[0].is_pair)
        result = result << in->types[0].bits | convert_one(in, get(thread, 2));
    set(thread, 0, result);
}

/* A double that a narrower type rounds as it would the exact result: an inexact one is made odd.
 * The product of two such numbers is exact. */
static double odd_fma(double a, double b, double c)
{
    double product = a * b, sum = product + c, from_c = sum - product;
    double lost = (product - (sum - from_c)) + (c - from_c);
    bool is_even = (union real){.f64 = sum}.bits % 2 == 0;
    return fabs(lost) > 0 && is_even ? nextafter(sum, lost * INFINITY) : sum;
}

#define A decode_real(a, in->types[0], in->flags &FLUSHES)
#define B decode_real(b, in->types[0], in->flags &FLUSHES)
#define C decode_real(c, in->types[0], in->flags &FLUSHES)
#define SIGN sign_bit(in->types[0])
#define A_BITS (in->flags & FLUSHES ? flushed(a, in->types[0]) : a)
// clang-format off
#define FORMULAS(X)                                                                                \
    X(add, "add", finish(in, A + B))                                                               \
    X(sub, "sub", finish(in, A - B))                                                               \
    X(mul, "mul", finish(in, A * B))                                                               \
    X(div, "div", finish(in, A / B))                                                               \
    X(fma, "fma", finish(in, in->types[0].bits == 64 ? fma(A, B, C) : odd_fma(A, B, C)))           \
    X(min, "min", finish(in, least(A, B)))                                                         \
    X(max, "max", finish(in, -least(-A, -B)))                                                      \
    X(min_nan, "min.NaN", finish(in, isunordered(A, B) ? NAN : least(A, B)))                       \
    X(max_nan, "max.NaN", finish(in, isunordered(A, B) ? NAN : -least(-A, -B)))                    \
    X(rcp, "rcp", finish(in, 1 / A))                                                               \
    X(sqrt, "sqrt", finish(in, sqrt(A)))                                                           \
    X(rsqrt, "rsqrt", finish(in, 1 / sqrt(A)))                                                     \
    X(ex2, "ex2", finish(in, exp2(A)))                                                             \
    X(lg2, "lg2", finish(in, log2(A)))                                                             \
    X(sin, "sin", finish(in, sin(A)))                                                              \
    X(cos, "cos", finish(in, cos(A)))                                                              \
    X(neg, "neg", A_BITS ^ SIGN)                                                                   \
    X(abs, "abs", A_BITS & ~SIGN)                                                                  \
    X(copysign, "copysign", (a & SIGN) | (b & ~SIGN))
// clang-format on

FORMULAS(DEFINE_FORMULA)
DEFINE_FORMULA(setp, , compare(in->opcode->variant, A, B))

#define COMPARISON(name, test)                                                                     \
    {"setp." name, compute_setp, .variant = (test)},                                               \
    {                                                                                              \
        "setp." name "u", compute_setp, .variant = (test) | UNORDERED                              \
    }

const struct opcode real_opcodes[] = {
    COMPARISON("eq", EQUAL),
    COMPARISON("ne", LESS | GREATER),
    COMPARISON("lt", LESS),
    COMPARISON("le", LESS | EQUAL),
    COMPARISON("gt", GREATER),
    COMPARISON("ge", GREATER | EQUAL),
    {"setp.num", compute_setp, .variant = LESS | EQUAL | GREATER},
    {"setp.nan", compute_setp, .variant = UNORDERED},
    {"cvt", .execute = convert},
    FORMULAS(FORMULA_ROW){0},
};
