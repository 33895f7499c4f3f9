/* The text of one statement of inline PTX, as a list of lines. A line is what PTX calls a
 * statement: it need not end with the text's line. Parsing takes time in proportion to the text. */
#ifndef ROSEHIP_COMPILER_PTX_SYNTAX_H
#define ROSEHIP_COMPILER_PTX_SYNTAX_H

#include "base/array.h"

#include <stdint.h>

enum {
    PTX_LONGEST_TEXT = 1 << 20,
    PTX_DEEPEST = 64, /* scopes, and the parts of an expression */
    PTX_MOST_MODIFIERS = 16,
    PTX_MOST_ITEMS = 256, /* operands of an instruction, and elements of one */
};

enum ptx_operand_kind {
    PTX_NAME,    /* of a register, a variable or a label. The asm's operands are %0, %1, ... */
    PTX_INTEGER, /* each kind of number has its bits in `bits` */
    PTX_FLOAT,
    PTX_DOUBLE,
    PTX_ADDRESS, /* [name + bits], where the name may be NULL */
    PTX_LIST,    /* {items} */
    PTX_PAIR,    /* two items: a|p */
    PTX_SINK,    /* _ */
};

struct ptx_operand {
    enum ptx_operand_kind kind;
    const char *name;
    const char *part;             /* what follows the name's dot, or NULL */
    bool is_negated, is_inverted; /* -name, !name */
    bool is_unsigned;
    uint64_t bits; /* of a name, the N of name+N, or of name<N> in a declaration */
    struct ptx_operand *items;
    unsigned count;
};

enum ptx_line_kind {
    PTX_INSTRUCTION,
    PTX_DECLARATION, /* .reg: its operands are the names */
    PTX_LABEL,
    PTX_OPEN,
    PTX_CLOSE,
    PTX_MISTAKE, /* ends the list */
};

struct ptx_line {
    enum ptx_line_kind kind;
    const char *text; /* where it starts */
    const char *name; /* the opcode or the label; of a mistake, the opcode or NULL */
    const char *mistake;
    const struct ptx_operand *guard; /* or NULL */
    const char **modifiers;          /* without their dots */
    unsigned modifier_count;
    struct ptx_operand *operands;
    unsigned operand_count;
    /* Of a brace that opens, its scope's first label; of a label, the scope's next. */
    struct ptx_line *label;
};

struct ptx_syntax {
    ARRAY(struct ptx_line *) lines;
    struct ptx_line *label; /* the first outside the text's own braces */
    bool has_labels;
};

/* The lines point into the text. */
struct ptx_syntax ptx_parse(const char *text);

/* The line as one quotes it in a message. */
const char *ptx_quote(const struct ptx_line *line);

/* Where `word` stands among `words`, which have spaces between them; -1 if it is none of them. */
int ptx_word_number(const char *words, const char *word);

#endif
