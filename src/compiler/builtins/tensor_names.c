#include "compiler/builtins/tensor_names.h"

#include "base/array.h"
#include "base/text.h"
#include "compiler/ir/primitive.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NAME = 96, VOLTA = 70, XAVIER = 72, TURING = 75, AMPERE = 80, ADA = 89 };
/* Turing's mma gives a lane at most this much of each line. */
enum { TURING_LINE_BITS = 128, WORD_BITS = 32 };

static const struct type_name {
    const char *name;
    enum number_type type;
    unsigned oldest_chip; /* 0 if it is the type of sums too */
} type_names[] = {
    {"f16", NUMBER_F16, 0},          {"f32", NUMBER_F32, 0},       {"s32", NUMBER_XOR_BITS, 0},
    {"bf16", NUMBER_BF16, AMPERE},   {"tf32", NUMBER_F32, AMPERE}, {"f64", NUMBER_F64, AMPERE},
    {"s8", NUMBER_I8, XAVIER},       {"u8", NUMBER_U8, XAVIER},    {"s4", NUMBER_I4, TURING},
    {"u4", NUMBER_U4, TURING},       {"e4m3", NUMBER_E4M3, ADA},   {"e5m2", NUMBER_E5M2, ADA},
    {"b1", NUMBER_XOR_BITS, TURING},
};

struct reading {
    struct tensor_instruction *out;
    unsigned layouts, types;
    bool counts_both, has_bits;
};

static bool is_among(const char *word, const char *spaced_words)
{
    char spaced[LONGEST_NAME + 2];
    snprintf(spaced, sizeof spaced, " %s ", word);
    return strstr(spaced_words, spaced) != NULL;
}

static void need_chip(struct tensor_instruction *out, unsigned chip)
{
    out->oldest_chip = chip > out->oldest_chip ? chip : out->oldest_chip;
}

/* A product that names only the types of its sums multiplies halves. */
static bool read_type(struct reading *r, const char *word)
{
    struct tensor_instruction *out = r->out;
    for (const struct type_name *t = type_names; t < type_names + COUNT_OF(type_names); t++) {
        if (strcmp(word, t->name) != 0)
            continue;
        if (out->operation == TENSOR_PRODUCT && !t->oldest_chip) {
            out->has_half_sums |= t->type == NUMBER_F16;
            return true;
        }
        if (!r->types++)
            out->types[0] = t->type;
        out->types[1] = t->type;
        r->has_bits = !strcmp(word, "b1");
        need_chip(out, t->oldest_chip);
        return true;
    }
    return false;
}

static bool read_shape(struct tensor_instruction *out, const char *word)
{
    unsigned *sizes[] = {&out->rows, &out->columns, &out->depth};
    char *rest = (char *)word;
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        if (*rest != "mnk"[i] || !isdigit((unsigned char)rest[1]))
            return false;
        *sizes[i] = (unsigned)strtoul(rest + 1, &rest, 10);
    }
    return !*rest;
}

static bool read_word(struct reading *r, const char *word)
{
    struct tensor_instruction *out = r->out;
    if (is_among(word, " row col ") && r->layouts < COUNT_OF(out->by_columns))
        out->by_columns[r->layouts++] = *word == 'c';
    else if (is_among(word, " load store "))
        out->operation = *word == 'l' ? TENSOR_LOAD : TENSOR_STORE;
    else if (is_among(word, " a b c d "))
        out->use = *word == 'a' ? USE_A : *word == 'b' ? USE_B : USE_SUMS;
    else if (is_among(word, " x1 x2 x4 4 8 16 "))
        out->count = (unsigned)strtoul(word + (*word == 'x'), NULL, 10);
    else if (is_among(word, " stride s "))
        out->has_stride = true;
    else if (!strcmp(word, "satfinite"))
        out->saturates = true;
    else if (!strcmp(word, "trans"))
        out->transposes = true;
    else if (!strcmp(word, "and"))
        r->counts_both = true;
    else
        return read_type(r, word) || read_shape(out, word) ||
               (*word == 'p' && is_type_name(word)) ||
               is_among(word, " mma xor popc rn b16 shared global ");
    return true;
}

/* Hopper's larger products of doubles are left out, and so is the saturation of floats. */
static bool settle_product(struct tensor_instruction *out)
{
    bool is_short = out->rows == TILE_LINES;
    unsigned line_bits = out->depth * number_bits(out->types[0]);
    if (!out->is_wmma && is_whole_number(out->types[0]))
        need_chip(out, is_short ? TURING : AMPERE);
    if (!out->is_wmma && !is_short)
        need_chip(out, line_bits > TURING_LINE_BITS ? AMPERE : TURING);
    return (out->types[0] != NUMBER_F64 || is_short) &&
           (!out->saturates || is_whole_number(out->types[0]));
}

static const struct family {
    const char *prefix;
    enum tensor_operation operation;
    unsigned oldest_chip;
} families[] = {
    {"wmma.", TENSOR_PRODUCT, VOLTA},
    {"mma.", TENSOR_PRODUCT, VOLTA},
    {"ldmatrix.sync.aligned.m8n8.", TENSOR_LOAD_ROWS, TURING},
    {"cp.async.ca.", TENSOR_COPY, AMPERE},
    {"cp.async.cg.", TENSOR_COPY, AMPERE},
    {"cp.async.commit.group", TENSOR_COMMIT, AMPERE},
    {"cp.async.wait.group", TENSOR_WAIT, AMPERE},
    {"cp.async.wait.all", TENSOR_WAIT, AMPERE},
};

static bool read_words(const char *text, struct tensor_instruction *out)
{
    char words[LONGEST_NAME], *rest;
    if (snprintf(words, sizeof words, "%s", text) >= (int)sizeof words)
        return false;
    struct reading reading = {.out = out};
    for (char *word = strtok_r(words, ".", &rest); word; word = strtok_r(NULL, ".", &rest))
        if (!read_word(&reading, word))
            return false;
    if (reading.has_bits)
        out->depth /= WORD_BITS;
    if (reading.counts_both) {
        out->types[0] = out->types[1] = NUMBER_AND_BITS;
        need_chip(out, AMPERE);
    }
    return out->operation != TENSOR_PRODUCT || settle_product(out);
}

bool parse_tensor_name(const char *name, struct tensor_instruction *out)
{
    name = string_after(name, "llvm.nvvm.");
    for (size_t i = 0; name && i < COUNT_OF(families); i++) {
        const char *rest = string_after(name, families[i].prefix);
        if (!rest)
            continue;
        *out = (struct tensor_instruction){.operation = families[i].operation,
                                           .is_wmma = *name == 'w',
                                           .types = {NUMBER_F16, NUMBER_F16},
                                           .oldest_chip = families[i].oldest_chip};
        return read_words(rest, out);
    }
    return false;
}
