#include "compiler/ptx/syntax.h"

#include "base/text.h"
#include "compiler/ir/inspect.h"
#include "compiler/ptx/scanner.h"

#include <ctype.h>
#include <string.h>

struct parser {
    struct scanner scanner;
    struct ptx_syntax syntax;
    struct ptx_line *line;                     /* that is being read */
    struct ptx_line **labels[PTX_DEEPEST + 1]; /* the head of each open scope's list */
    unsigned depth;
};

/* ---- Operands ---- */

typedef struct ptx_operand operand_parser(struct scanner *scanner);

/* One or more, with commas between them. */
static struct ptx_operand parse_list(struct scanner *scanner, operand_parser *parse, size_t most)
{
    ARRAY(struct ptx_operand) items = {0};
    do {
        if (items.count == most)
            scan_fail(scanner, "a list has more than %zu items", most);
        struct ptx_operand item = parse(scanner);
        PUSH(&items, item);
    } while (scan_sign(scanner, ","));
    return (struct ptx_operand){PTX_LIST, .items = items.items, .count = (unsigned)items.count};
}

/* A name, a sink or a number. */
static struct ptx_operand parse_simple(struct scanner *scanner)
{
    const char *start = scanner->at;
    struct ptx_operand operand = {PTX_NAME, .is_inverted = scan_sign(scanner, "!")};
    operand.is_negated = scan_sign(scanner, "-");
    operand.name = scan_name(scanner);
    if (!operand.name || !strcmp(operand.name, WARP_SIZE_NAME)) {
        scanner->at = start;
        return scan_expression(scanner);
    }
    if (!strcmp(operand.name, "_"))
        return (struct ptx_operand){.kind = PTX_SINK};
    operand.part = scan_modifier(scanner);
    if (!operand.part && scan_sign(scanner, "+"))
        operand.bits = scan_integer(scanner);
    return operand;
}

static struct ptx_operand parse_address(struct scanner *scanner)
{
    struct ptx_operand address = {PTX_ADDRESS, .name = scan_name(scanner)};
    char next = scan_peek(scanner);
    if (!address.name || next == '+' || next == '-')
        address.bits = scan_integer(scanner);
    scan_expect(scanner, "]");
    return address;
}

static struct ptx_operand parse_operand(struct scanner *scanner)
{
    if (scan_sign(scanner, "["))
        return parse_address(scanner);
    if (scan_sign(scanner, "{")) {
        struct ptx_operand list = parse_list(scanner, parse_simple, PTX_MOST_ITEMS);
        scan_expect(scanner, "}");
        return list;
    }
    struct ptx_operand first = parse_simple(scanner);
    if (!scan_sign(scanner, "|"))
        return first;
    struct ptx_operand pair = {PTX_PAIR, .items = ALLOCATE(struct ptx_operand, 2), .count = 2};
    pair.items[0] = first;
    pair.items[1] = parse_simple(scanner);
    return pair;
}

static struct ptx_operand parse_declared(struct scanner *scanner)
{
    struct ptx_operand declared = {PTX_NAME, .name = scan_name(scanner)};
    if (!declared.name)
        scan_fail(scanner, "a register's name is missing");
    if (!scan_sign(scanner, "<"))
        return declared;
    scan_peek(scanner);
    char *end;
    declared.bits = strtoull(scanner->at, &end, 0);
    if (!declared.bits || declared.bits > INT32_MAX)
        scan_fail(scanner, "a range has 1 to %d registers", INT32_MAX);
    scanner->at = end;
    scan_expect(scanner, ">");
    return declared;
}

/* ---- Lines ---- */

static void parse_modifiers(struct scanner *scanner, struct ptx_line *line)
{
    line->modifiers = ALLOCATE(const char *, PTX_MOST_MODIFIERS);
    for (const char *modifier; (modifier = scan_modifier(scanner));) {
        if (line->modifier_count == PTX_MOST_MODIFIERS)
            scan_fail(scanner, "it has more than %d modifiers", PTX_MOST_MODIFIERS);
        line->modifiers[line->modifier_count++] = modifier;
    }
}

static void parse_rest(struct scanner *scanner, struct ptx_line *line, operand_parser *parse,
                       size_t most)
{
    parse_modifiers(scanner, line);
    if (scan_sign(scanner, ";"))
        return;
    struct ptx_operand list = parse_list(scanner, parse, most);
    line->operands = list.items;
    line->operand_count = list.count;
    scan_expect(scanner, ";");
}

/* A pragma only advises NVIDIA's assembler. */
static bool skip_pragma(struct scanner *scanner)
{
    if (!scan_sign(scanner, ".pragma"))
        return false;
    do {
        scan_expect(scanner, "\"");
        scanner->at += strcspn(scanner->at, "\"");
        scan_expect(scanner, "\"");
    } while (scan_sign(scanner, ","));
    scan_expect(scanner, ";");
    return true;
}

/* Returns false if it is no brace. One may close a scope that another statement has opened. */
static bool parse_brace(struct parser *parser, struct ptx_line *line)
{
    if (scan_sign(&parser->scanner, "}")) {
        line->kind = PTX_CLOSE;
        parser->depth -= parser->depth > 0;
        return true;
    }
    if (!scan_sign(&parser->scanner, "{"))
        return false;
    if (parser->depth == PTX_DEEPEST)
        scan_fail(&parser->scanner, "scopes are nested more than %d deep", PTX_DEEPEST);
    line->kind = PTX_OPEN;
    parser->labels[++parser->depth] = &line->label;
    return true;
}

static void parse_line(struct parser *parser, struct ptx_line *line)
{
    struct scanner *scanner = &parser->scanner;
    if (parse_brace(parser, line))
        return;
    const char *directive = scan_modifier(scanner);
    if (directive) {
        if (strcmp(directive, "reg") != 0)
            scan_fail(scanner, "the directive '.%s' is not supported", directive);
        line->kind = PTX_DECLARATION;
        parse_rest(scanner, line, parse_declared, PTX_LONGEST_TEXT);
        return;
    }
    if (scan_sign(scanner, "@")) {
        struct ptx_operand *guard = ALLOCATE(struct ptx_operand, 1);
        *guard = parse_simple(scanner);
        line->guard = guard;
    }
    line->name = scan_name(scanner);
    if (!line->name)
        scan_fail(scanner, "an instruction is missing");
    if (line->guard || !scan_sign(scanner, ":")) {
        parse_rest(scanner, line, parse_operand, PTX_MOST_ITEMS);
        return;
    }
    line->kind = PTX_LABEL;
    line->label = *parser->labels[parser->depth];
    *parser->labels[parser->depth] = line;
    parser->syntax.has_labels = true;
}

static void parse_lines(struct parser *parser)
{
    struct scanner *scanner = &parser->scanner;
    for (;;) {
        parser->line = ALLOCATE(struct ptx_line, 1);
        parser->line->text = scanner->at;
        if (!parser->syntax.lines.count && strlen(scanner->at) > PTX_LONGEST_TEXT)
            scan_fail(scanner, "the statement is longer than %d bytes", PTX_LONGEST_TEXT);
        while (scan_sign(scanner, ";") || skip_pragma(scanner))
            continue;
        if (!scan_peek(scanner))
            return;
        parser->line->text = scanner->at;
        parse_line(parser, parser->line);
        PUSH(&parser->syntax.lines, parser->line);
    }
}

struct ptx_syntax ptx_parse(const char *text)
{
    struct parser *parser = ALLOCATE(struct parser, 1);
    parser->scanner.at = text;
    parser->labels[0] = &parser->syntax.label;
    if (setjmp(parser->scanner.abandon)) {
        parser->line->kind = PTX_MISTAKE;
        parser->line->mistake = parser->scanner.mistake;
        PUSH(&parser->syntax.lines, parser->line);
    } else {
        parse_lines(parser);
    }
    struct ptx_syntax syntax = parser->syntax;
    free(parser);
    return syntax;
}

const char *ptx_quote(const struct ptx_line *line)
{
    enum { LONGEST_QUOTE = 120 };
    struct text quote = {0};
    for (const char *c = line->text; *c && *c != ';'; c++) {
        if (quote.size == LONGEST_QUOTE) {
            text_add(&quote, "...");
            break;
        }
        if (isgraph((unsigned char)*c))
            text_append(&quote, c, 1);
        else if (quote.size && isgraph((unsigned char)c[1]))
            text_add(&quote, " ");
    }
    return text_string(&quote);
}

int ptx_word_number(const char *words, const char *word)
{
    for (int number = 0; *words; number++) {
        size_t length = strcspn(words, " ");
        if (!strncmp(words, word, length) && !word[length])
            return number;
        words += length + (words[length] == ' ');
    }
    return -1;
}
