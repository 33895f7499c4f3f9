#include "tools/hipcc/tokens.h"

#include <ctype.h>

bool is(struct token token, const char *text)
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

struct token token_after(struct token before)
{
    static const char *const long_tokens[] = {
        HOST_ATTRIBUTE, DEVICE_ATTRIBUTE, GLOBAL_ATTRIBUTE, SHARED_ATTRIBUTE, "<<<", "->"};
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

void replace(struct edits *edits, struct token old, const char *text)
{
    if (old.size)
        need(array_push(edits, (struct edit){old, text}));
}

static int compare_edits(const void *first, const void *second)
{
    const struct edit *a = first, *b = second;
    return (a->old.start > b->old.start) - (a->old.start < b->old.start);
}

struct text edits_apply(struct edits *edits, const struct text *source)
{
    if (edits->count)
        qsort(edits->items, edits->count, sizeof *edits->items, compare_edits);
    struct text edited = {0};
    const char *copied = text_string(source);
    for (const struct edit *edit = edits->items; edit < edits->items + edits->count; edit++) {
        if (edit->old.start < copied)
            continue;
        text_append(&edited, copied, edit->old.start - copied);
        text_add(&edited, edit->text);
        copied = edit->old.start + edit->old.size;
    }
    text_add(&edited, copied);
    need(!edited.failed);
    array_free(edits);
    return edited;
}
