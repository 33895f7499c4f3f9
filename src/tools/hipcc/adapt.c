/* Clang 22 refuses two things that ROCm 6.3's Clang accepts, and no flag allows them. A pass that
 * meets one is run again on its preprocessed text, rewritten so:
 *
 * - A launch in a function that is declared __host__ __device__. Clang allows it where the two
 *   attributes are implied, so they give way to the pragma that implies them. No name changes, and
 *   device code that reaches the launch is still an error.
 * - A deduction guide for one side only. It loses its attribute, and so serves both.
 *
 * Lines stay where they are, for diagnostics and debug information. */
#include "tools/hipcc/job.h"

#include <ctype.h>

#define HOST_ATTRIBUTE "__attribute__((host))"
#define DEVICE_ATTRIBUTE "__attribute__((device))"
#define IMPLY_BEGIN "_Pragma(\"clang force_cuda_host_device begin\")"
#define IMPLY_END "_Pragma(\"clang force_cuda_host_device end\")"

struct token {
    const char *start;
    size_t size;
};

/* Puts `text` in the place of a token. */
struct edit {
    struct token old;
    const char *text;
};

/* What stands between the end of one declaration or statement and a brace or semicolon. */
struct head {
    struct token host, device; /* the attributes, if it has them */
    struct token callee;       /* what precedes its last outermost parentheses */
    int depth;                 /* of parentheses */
};

struct scanner {
    struct head head;
    ARRAY(struct head) open; /* the heads of the braces around this place */
    ARRAY(struct edit) edits;
};

bool adapt_would_help(const char *diagnostics)
{
    return strstr(diagnostics, "device-side kernel call/launch is not supported") ||
           strstr(diagnostics, "deduction guides may only be annotated with");
}

static bool is(struct token token, const char *text)
{
    return token.size == strlen(text) && memcmp(token.start, text, token.size) == 0;
}

static bool is_in_word(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static const char *end_of_quotation(const char *quote)
{
    const char *next = quote + 1;
    while (*next && *next != *quote && *next != '\n')
        next += next[0] == '\\' && next[1] ? 2 : 1;
    return *next ? next + 1 : next;
}

/* Of a name, a number with its digit separators, or a raw string. */
static const char *end_of_word(const char *start)
{
    const char *next = start;
    while (is_in_word(*next) || (*next == '\'' && isdigit((unsigned char)*start)))
        next++;
    if (*next != '"' || next[-1] != 'R')
        return next;
    const char *closing = formatted(")%.*s\"", (int)strcspn(next + 1, "("), next + 1);
    const char *end = strstr(next, closing);
    return end ? end + strlen(closing) : next;
}

/* A directive is one token. At the end of the text, the size is 0. */
static struct token token_after(struct token before)
{
    static const char *const long_tokens[] = {HOST_ATTRIBUTE, DEVICE_ATTRIBUTE, "<<<", "->"};
    const char *start = before.start + before.size;
    start += strspn(start, " \t\r\n");
    for (size_t i = 0; i < COUNT_OF(long_tokens); i++)
        if (string_after(start, long_tokens[i]))
            return (struct token){start, strlen(long_tokens[i])};
    const char *end = *start ? start + 1 : start;
    if (*start == '#')
        end = strchrnul(start, '\n');
    else if (*start == '"' || *start == '\'')
        end = end_of_quotation(start);
    else if (is_in_word(*start))
        end = end_of_word(start);
    return (struct token){start, end - start};
}

static void replace(struct scanner *scanner, struct token old, const char *text)
{
    if (old.size)
        need(array_push(&scanner->edits, (struct edit){old, text}));
}

static void drop_attributes(struct scanner *scanner, struct head *head, const char *instead)
{
    replace(scanner, head->host, instead);
    replace(scanner, head->device, "");
    head->host = head->device = (struct token){0};
}

static void allow_launch(struct scanner *scanner, struct token chevrons)
{
    const char *text = "<<<";
    for (size_t i = 0; i < scanner->open.count; i++) {
        struct head *head = &scanner->open.items[i];
        if (head->host.size && head->device.size) {
            drop_attributes(scanner, head, IMPLY_BEGIN);
            text = formatted(" " IMPLY_END "%s", text);
        }
    }
    replace(scanner, chevrons, text);
}

/* `#pragma unroll SIZE` comes through preprocessing as it is, but its macro is then gone. Such a
 * hint changes no result. */
static bool is_hint_with_name(struct token directive)
{
    const char *count = string_after(directive.start, "#pragma unroll");
    if (count)
        return count[strspn(count, " (0123456789)")] != '\n';
    return string_after(directive.start, "#pragma clang loop");
}

/* A head goes on after the braces of a default argument or of a member's initializer. */
static void close_brace(struct scanner *scanner, struct token next)
{
    if (!scanner->open.count)
        return;
    scanner->head = scanner->open.items[--scanner->open.count];
    if (!scanner->head.depth && !is(next, ",") && !is(next, "{"))
        scanner->head = (struct head){0};
}

static void scan(struct scanner *scanner, struct token before, struct token token,
                 struct token next)
{
    struct head *head = &scanner->head;
    if (is(token, HOST_ATTRIBUTE)) {
        head->host = token;
    } else if (is(token, DEVICE_ATTRIBUTE)) {
        head->device = token;
    } else if (is(token, "(")) {
        if (head->depth++ == 0)
            head->callee = before;
    } else if (is(token, ")")) {
        head->depth--;
    } else if (is(token, ";")) {
        *head = (struct head){.depth = head->depth};
    } else if (is(token, "{")) {
        need(array_push(&scanner->open, *head));
        *head = (struct head){0};
    } else if (is(token, "}")) {
        close_brace(scanner, next);
    } else if (is(token, "<<<") && is(before, "operator")) {
        replace(scanner, token, "<< <"); /* two tokens that -E has run together */
    } else if (is(token, "<<<")) {
        allow_launch(scanner, token);
    } else if (is(token, "->") && head->callee.size == next.size && next.size &&
               memcmp(head->callee.start, next.start, next.size) == 0) {
        drop_attributes(scanner, head, "");
    } else if (is_hint_with_name(token)) {
        replace(scanner, token, "");
    }
}

static int compare_edits(const void *first, const void *second)
{
    const struct edit *a = first, *b = second;
    return (a->old.start > b->old.start) - (a->old.start < b->old.start);
}

struct text adapt_source(const struct text *source)
{
    struct scanner scanner = {0};
    const char *copied = text_string(source);
    struct token before = {copied, 0}, token = token_after(before);
    while (token.size) {
        struct token next = token_after(token);
        scan(&scanner, before, token, next);
        before = token;
        token = next;
    }
    if (scanner.edits.count)
        qsort(scanner.edits.items, scanner.edits.count, sizeof(struct edit), compare_edits);

    struct text adapted = {0};
    for (size_t i = 0; i < scanner.edits.count; i++) {
        const struct edit *edit = &scanner.edits.items[i];
        text_append(&adapted, copied, edit->old.start - copied);
        text_add(&adapted, edit->text);
        copied = edit->old.start + edit->old.size;
    }
    text_add(&adapted, copied);
    need(!adapted.failed);
    array_free(&scanner.open);
    array_free(&scanner.edits);
    return adapted;
}
