/* Instructions on integers, bits and predicates. */
#include "machine.h"

enum { LESS = 1, EQUAL = 2, GREATER = 4, AND_THIRD = 8, OR_THIRD = 16 };
enum { SUBTRACTS = 1, TAKES_CARRY = 2, GIVES_CARRY = 4 };

/* A value of the instruction's type, in a type that holds those of either sign. */
static __int128 exact(uint64_t value, struct type type)
{
    value = extend(value, type);
    return type.kind == KIND_SIGNED ? (__int128)(int64_t)value : (__int128)value;
}

static __int128 smaller(__int128 a, __int128 b)
{
    return a < b ? a : b;
}

static __int128 larger(__int128 a, __int128 b)
{
    return a > b ? a : b;
}

static uint64_t extract_field(__int128 value, struct type type, unsigned start, unsigned length)
{
    if (length == 0)
        return 0;
    return extend(value >> smaller(start, 64), (struct type){type.kind, smaller(length, 64), 0});
}

static uint64_t insert_field(uint64_t field, uint64_t into, unsigned start, unsigned length)
{
    uint64_t mask = low_bits(UINT64_MAX, length);
    return start < 64 ? (into & ~(mask << start)) | (field & mask) << start : into;
}

static uint64_t reverse(uint64_t value, unsigned bits)
{
    uint64_t reversed = 0;
    for (unsigned i = 0; i < bits; i++)
        reversed = reversed << 1 | (value >> i & 1);
    return reversed;
}

static unsigned bit_length(uint64_t value)
{
    return value ? 64 - __builtin_clzll(value) : 0;
}

/* The top bit of a selector asks for the byte's sign. */
static uint64_t permute(uint64_t bytes, uint64_t selectors)
{
    uint64_t result = 0;
    for (unsigned i = 0; i < 4; i++, selectors >>= 4) {
        int8_t byte = (int8_t)(bytes >> 8 * (selectors & 7));
        result |= (uint64_t)(uint8_t)(selectors & 8 ? byte >> 7 : byte) << 8 * i;
    }
    return result;
}

/* Of the elements of `a`, which have `bits` each, and as many low bytes of `b`. */
static uint64_t dot_product(const struct instruction *in, uint64_t a, uint64_t b, unsigned bits)
{
    struct type left = {in->types[0].kind, bits, false}, right = {in->types[1].kind, 8, false};
    uint64_t sum = 0;
    for (unsigned i = 0; i < 32 / bits; i++)
        sum += extend(a >> i * bits, left) * extend(b >> i * 8, right);
    return sum;
}

static uint64_t byte_distances(uint64_t a, uint64_t b)
{
    uint64_t distances = 0;
    for (unsigned shift = 0; shift < 32; shift += 8)
        distances |= (uint64_t)abs((uint8_t)(a >> shift) - (uint8_t)(b >> shift)) << shift;
    return distances;
}

static uint64_t convert(const struct instruction *in, uint64_t source)
{
    struct type to = in->types[0];
    __int128 value = exact(source, in->types[1]);
    __int128 most = low_bits(UINT64_MAX, to.bits - (to.kind == KIND_SIGNED));
    if (in->flags & SATURATES)
        value = larger(smaller(value, most), to.kind == KIND_SIGNED ? -most - 1 : 0);
    return extend(value, to);
}

static bool compare(unsigned test, __int128 a, __int128 b, bool third)
{
    bool holds = test & (a < b ? LESS : a > b ? GREATER : EQUAL);
    return test & AND_THIRD ? holds && third : test & OR_THIRD ? holds || third : holds;
}

/* The formulas see the sources as they are in a to d, and the first two as exact values. */
#define A exact(a, in->types[0])
#define B exact(b, in->types[0])
#define BITS (in->types[0].bits)
#define BOTH (b << 32 | (uint32_t)a)
// clang-format off
#define FORMULAS(X)                                                                                \
    X(add, "add", a + b)                                                                           \
    X(sub, "sub", a - b)                                                                           \
    X(neg, "neg", -a)                                                                              \
    X(abs, "abs", larger(A, -A))                                                                   \
    X(min, "min", smaller(A, B))                                                                   \
    X(max, "max", larger(A, B))                                                                    \
    X(min_relu, "min.relu", larger(smaller(A, B), 0))                                              \
    X(max_relu, "max.relu", larger(larger(A, B), 0))                                               \
    X(mul_lo, "mul.lo", a * b)                                                                     \
    X(mad_lo, "mad.lo", a * b + c)                                                                 \
    X(mul_wide, "mul.wide", A * B)                                                                 \
    X(mad_wide, "mad.wide", A * B + c)                                                             \
    X(mul_hi, "mul.hi", (unsigned __int128)A * B >> BITS)                                          \
    X(div, "div", B ? A / B : -1)                                                                  \
    X(rem, "rem", B ? A % B : -1)                                                                  \
    X(dp4a, "dp4a", dot_product(in, a, b, 8) + c)                                                  \
    X(dp2a_lo, "dp2a.lo", dot_product(in, a, b, 16) + c)                                           \
    X(vabsdiff4, "vabsdiff4", byte_distances(a, b))                                                \
    X(and, "and", a & b)                                                                           \
    X(or, "or", a | b)                                                                             \
    X(xor, "xor", a ^ b)                                                                           \
    X(not, "not", ~a)                                                                              \
    X(shl, "shl", (uint32_t)b < BITS ? a << (uint32_t)b : 0)                                       \
    X(shr, "shr", A >> smaller((uint32_t)b, BITS))                                                 \
    X(shf_l_wrap, "shf.l.wrap", BOTH << c % 32 >> 32)                                              \
    X(shf_r_wrap, "shf.r.wrap", BOTH >> c % 32)                                                    \
    X(shf_l_clamp, "shf.l.clamp", BOTH << smaller((uint32_t)c, 32) >> 32)                          \
    X(shf_r_clamp, "shf.r.clamp", BOTH >> smaller((uint32_t)c, 32))                                \
    X(bfe, "bfe", extract_field(A, in->types[0], (uint8_t)b, (uint8_t)c))                          \
    X(bfi, "bfi", insert_field(a, b, (uint8_t)c, (uint8_t)d))                                      \
    X(brev, "brev", reverse(a, BITS))                                                              \
    X(clz, "clz", BITS - bit_length(A))                                                            \
    X(popc, "popc", __builtin_popcountll(A))                                                       \
    X(prmt, "prmt", permute(BOTH, c))                                                              \
    X(cvt, "cvt", convert(in, a))
// clang-format on

FORMULAS(DEFINE_FORMULA)
DEFINE_FORMULA(setp, , compare(in->opcode->variant, A, B, c & 1))

static void add_with_carry(struct thread *thread, const struct instruction *in)
{
    unsigned how = in->opcode->variant, bits = in->types[0].bits;
    __int128 first = low_bits(get(thread, 1), bits);
    __int128 second =
        (__int128)low_bits(get(thread, 2), bits) + (how & TAKES_CARRY && thread->carry);
    __int128 result = how & SUBTRACTS ? first - second : first + second;
    if (how & GIVES_CARRY)
        thread->carry = result >> bits != 0;
    set(thread, 0, (uint64_t)result);
}

const struct opcode integer_opcodes[] = {
    {"setp.eq", compute_setp, .variant = EQUAL},
    {"setp.ne", compute_setp, .variant = LESS | GREATER},
    {"setp.lt", compute_setp, .variant = LESS},
    {"setp.le", compute_setp, .variant = LESS | EQUAL},
    {"setp.gt", compute_setp, .variant = GREATER},
    {"setp.ge", compute_setp, .variant = GREATER | EQUAL},
    {"setp.gt.and", compute_setp, .variant = GREATER | AND_THIRD},
    {"setp.eq.or", compute_setp, .variant = EQUAL | OR_THIRD},
    {"add.cc", .execute = add_with_carry, .variant = GIVES_CARRY},
    {"addc", .execute = add_with_carry, .variant = TAKES_CARRY},
    {"addc.cc", .execute = add_with_carry, .variant = TAKES_CARRY | GIVES_CARRY},
    {"sub.cc", .execute = add_with_carry, .variant = SUBTRACTS | GIVES_CARRY},
    {"subc", .execute = add_with_carry, .variant = SUBTRACTS | TAKES_CARRY},
    {"subc.cc", .execute = add_with_carry, .variant = SUBTRACTS | TAKES_CARRY | GIVES_CARRY},
    FORMULAS(FORMULA_ROW){0},
};
