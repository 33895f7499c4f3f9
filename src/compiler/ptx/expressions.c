/* Constant expressions. They have C's operators, on integers of 64 bits and on doubles. */
#include "compiler/ptx/scanner.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

enum { WARP_SIZE = 32, FLOAT_DIGITS = 8, DOUBLE_DIGITS = 16, WORD_BITS = 64 };

static struct ptx_operand integer(uint64_t bits, bool is_unsigned)
{
    return (struct ptx_operand){PTX_INTEGER, .bits = bits, .is_unsigned = is_unsigned};
}

static struct ptx_operand truth(bool holds)
{
    return integer(holds ? 1 : 0, false);
}

static struct ptx_operand real(double value)
{
    struct ptx_operand number = {.kind = PTX_DOUBLE};
    memcpy(&number.bits, &value, sizeof value);
    return number;
}

static double real_value(struct scanner *scanner, struct ptx_operand number)
{
    if (number.kind != PTX_DOUBLE)
        scan_fail(scanner, "an expression mixes kinds of numbers");
    double value;
    memcpy(&value, &number.bits, sizeof value);
    return value;
}

static uint64_t integer_value(struct scanner *scanner, struct ptx_operand number)
{
    if (number.kind != PTX_INTEGER)
        scan_fail(scanner, "an integer is needed");
    return number.bits;
}

/* ---- Numbers ---- */

static uint64_t scan_digits(struct scanner *scanner, unsigned base)
{
    static const char digits[] = "0123456789abcdef";
    const char *start = scanner->at;
    uint64_t value = 0;
    for (const char *digit; (digit = memchr(digits, tolower((unsigned char)*scanner->at), base));) {
        if (__builtin_mul_overflow(value, base, &value) ||
            __builtin_add_overflow(value, digit - digits, &value))
            scan_fail(scanner, "a number has more than 64 bits");
        scanner->at++;
    }
    if (scanner->at == start)
        scan_fail(scanner, "an operand or a digit is missing");
    return value;
}

/* 0f3f800000 and 0d3ff0000000000000. */
static struct ptx_operand scan_real_bits(struct scanner *scanner, bool is_float)
{
    const char *start = scanner->at;
    uint64_t bits = scan_digits(scanner, 16);
    if (scanner->at - start != (is_float ? FLOAT_DIGITS : DOUBLE_DIGITS))
        scan_fail(scanner, "0f takes %d digits, and 0d takes %d", FLOAT_DIGITS, DOUBLE_DIGITS);
    return (struct ptx_operand){is_float ? PTX_FLOAT : PTX_DOUBLE, .bits = bits};
}

static struct ptx_operand scan_number(struct scanner *scanner)
{
    const char *start = scanner->at;
    char after_digits = start[strspn(start, "0123456789")], *end;
    if (after_digits == '.' || (isdigit((unsigned char)*start) && tolower(after_digits) == 'e')) {
        double value = strtod(start, &end);
        if (end == start)
            scan_fail(scanner, "an operand or a digit is missing");
        scanner->at = end;
        return real(value);
    }
    int letter = *start == '0' ? tolower((unsigned char)start[1]) : 0;
    if (letter && strchr("xbfd", letter))
        scanner->at += 2;
    if (letter == 'f' || letter == 'd')
        return scan_real_bits(scanner, letter == 'f');
    unsigned base = letter == 'x' ? 16 : letter == 'b' ? 2 : *start == '0' ? 8 : 10;
    uint64_t bits = scan_digits(scanner, base);
    bool has_suffix = *scanner->at == 'U';
    scanner->at += has_suffix;
    return integer(bits, has_suffix || bits > INT64_MAX);
}

/* ---- Operators ---- */

enum operation {
    EITHER,
    BOTH,
    OR,
    XOR,
    AND,
    SAME,
    OTHER,
    LEFT,
    RIGHT,
    AT_MOST,
    AT_LEAST,
    LESS,
    MORE,
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    REMAINDER
};

/* A sign stands before any that it starts with. */
static const struct binary {
    const char *sign;
    unsigned binding;
} binaries[] = {
    [EITHER] = {"||", 1}, [BOTH] = {"&&", 2},      [OR] = {"|", 3},        [XOR] = {"^", 4},
    [AND] = {"&", 5},     [SAME] = {"==", 6},      [OTHER] = {"!=", 6},    [LEFT] = {"<<", 8},
    [RIGHT] = {">>", 8},  [AT_MOST] = {"<=", 7},   [AT_LEAST] = {">=", 7}, [LESS] = {"<", 7},
    [MORE] = {">", 7},    [ADD] = {"+", 9},        [SUBTRACT] = {"-", 9},  [MULTIPLY] = {"*", 10},
    [DIVIDE] = {"/", 10}, [REMAINDER] = {"%", 10},
};

static struct ptx_operand compare(struct scanner *scanner, enum operation operation, bool less,
                                  bool same, bool more)
{
    switch (operation) {
    case SAME: return truth(same);
    case OTHER: return truth(!same);
    case LESS: return truth(less);
    case MORE: return truth(more);
    case AT_MOST: return truth(less || same);
    case AT_LEAST: return truth(more || same);
    default: scan_fail(scanner, "'%s' takes integers", binaries[operation].sign);
    }
}

static struct ptx_operand apply_to_reals(struct scanner *scanner, enum operation operation,
                                         double a, double b)
{
    switch (operation) {
    case ADD: return real(a + b);
    case SUBTRACT: return real(a - b);
    case MULTIPLY: return real(a * b);
    case DIVIDE: return real(a / b);
    default: return compare(scanner, operation, a < b, a == b, b < a);
    }
}

static struct ptx_operand apply(struct scanner *scanner, enum operation operation,
                                struct ptx_operand left, struct ptx_operand right)
{
    if (left.kind != PTX_INTEGER || right.kind != PTX_INTEGER)
        return apply_to_reals(scanner, operation, real_value(scanner, left),
                              real_value(scanner, right));
    uint64_t a = left.bits, b = right.bits, shift = b % WORD_BITS;
    bool is_unsigned = left.is_unsigned || right.is_unsigned;
    bool less = is_unsigned ? a < b : (int64_t)a < (int64_t)b;
    if (!b && (operation == DIVIDE || operation == REMAINDER))
        scan_fail(scanner, "an expression divides by zero");
    switch (operation) {
    case EITHER: return truth(a || b);
    case BOTH: return truth(a && b);
    case OR: return integer(a | b, is_unsigned);
    case XOR: return integer(a ^ b, is_unsigned);
    case AND: return integer(a & b, is_unsigned);
    case LEFT: return integer(a << shift, left.is_unsigned);
    case RIGHT:
        return integer(left.is_unsigned ? a >> shift : (uint64_t)((int64_t)a >> shift),
                       left.is_unsigned);
    case ADD: return integer(a + b, is_unsigned);
    case SUBTRACT: return integer(a - b, is_unsigned);
    case MULTIPLY: return integer(a * b, is_unsigned);
    case DIVIDE:
        if (is_unsigned)
            return integer(a / b, true);
        return integer(b == UINT64_MAX ? -a : (uint64_t)((int64_t)a / (int64_t)b), false);
    case REMAINDER: return integer(a % b, true);
    default: return compare(scanner, operation, less, a == b, !less && a != b);
    }
}

static struct ptx_operand scan_choice(struct scanner *scanner, unsigned depth);

static struct ptx_operand negate(struct ptx_operand number)
{
    if (number.kind == PTX_INTEGER)
        number.bits = -number.bits;
    else
        number.bits ^= number.kind == PTX_FLOAT ? 1ULL << 31 : 1ULL << 63;
    return number;
}

static struct ptx_operand scan_unary(struct scanner *scanner, unsigned depth)
{
    if (depth++ > PTX_DEEPEST)
        scan_fail(scanner, "an expression is nested more than %d deep", PTX_DEEPEST);
    if (scan_sign(scanner, "+"))
        return scan_unary(scanner, depth);
    if (scan_sign(scanner, "-"))
        return negate(scan_unary(scanner, depth));
    if (scan_sign(scanner, "!"))
        return truth(!integer_value(scanner, scan_unary(scanner, depth)));
    if (scan_sign(scanner, "~"))
        return integer(~integer_value(scanner, scan_unary(scanner, depth)), true);
    if (scan_sign(scanner, WARP_SIZE_NAME))
        return integer(WARP_SIZE, false);
    if (!scan_sign(scanner, "("))
        return scan_number(scanner);
    bool to_unsigned = scan_sign(scanner, ".u64");
    if (to_unsigned || scan_sign(scanner, ".s64")) {
        scan_expect(scanner, ")");
        return integer(integer_value(scanner, scan_unary(scanner, depth)), to_unsigned);
    }
    struct ptx_operand inner = scan_choice(scanner, depth);
    scan_expect(scanner, ")");
    return inner;
}

/* Takes the operators that bind more tightly than `binding`. */
static struct ptx_operand scan_binary(struct scanner *scanner, unsigned depth, unsigned binding)
{
    struct ptx_operand left = scan_unary(scanner, depth);
    for (;;) {
        scan_peek(scanner);
        size_t next = 0;
        while (next < COUNT_OF(binaries) && !string_after(scanner->at, binaries[next].sign))
            next++;
        if (next == COUNT_OF(binaries) || binaries[next].binding <= binding)
            return left;
        scan_expect(scanner, binaries[next].sign);
        left = apply(scanner, (enum operation)next, left,
                     scan_binary(scanner, depth, binaries[next].binding));
    }
}

static struct ptx_operand scan_choice(struct scanner *scanner, unsigned depth)
{
    struct ptx_operand condition = scan_binary(scanner, depth, 0);
    if (!scan_sign(scanner, "?"))
        return condition;
    struct ptx_operand first = scan_choice(scanner, depth + 1);
    scan_expect(scanner, ":");
    struct ptx_operand second = scan_choice(scanner, depth + 1);
    return integer_value(scanner, condition) ? first : second;
}

struct ptx_operand scan_expression(struct scanner *scanner)
{
    return scan_choice(scanner, 0);
}

uint64_t scan_integer(struct scanner *scanner)
{
    return integer_value(scanner, scan_expression(scanner));
}
