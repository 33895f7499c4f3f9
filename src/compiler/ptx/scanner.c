#include "compiler/ptx/scanner.h"

#include "base/text.h"
#include "compiler/ir/inspect.h"

#include <ctype.h>
#include <string.h>

void scan_fail(struct scanner *scanner, const char *format, ...)
{
    struct text mistake = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&mistake, format, arguments);
    va_end(arguments);
    scanner->mistake = text_string(&mistake);
    longjmp(scanner->abandon, 1);
}

char scan_peek(struct scanner *scanner)
{
    for (;;) {
        if (isspace((unsigned char)*scanner->at)) {
            scanner->at++;
        } else if (string_after(scanner->at, "//")) {
            scanner->at += strcspn(scanner->at, "\n");
        } else if (string_after(scanner->at, "/*")) {
            const char *end = strstr(scanner->at + 2, "*/");
            if (!end)
                scan_fail(scanner, "a comment has no end");
            scanner->at = end + 2;
        } else {
            return *scanner->at;
        }
    }
}

bool scan_sign(struct scanner *scanner, const char *sign)
{
    scan_peek(scanner);
    const char *rest = string_after(scanner->at, sign);
    if (rest)
        scanner->at = rest;
    return rest != NULL;
}

void scan_expect(struct scanner *scanner, const char *sign)
{
    if (!scan_sign(scanner, sign))
        scan_fail(scanner, "'%s' is missing", sign);
}

static bool continues_name(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '$';
}

static const char *take_until(struct scanner *scanner, const char *start, const char *end)
{
    scanner->at = end;
    return memcpy(ALLOCATE(char, (size_t)(end - start) + 1), start, (size_t)(end - start));
}

/* A statement without operands comes with its %% as it was written. */
const char *scan_name(struct scanner *scanner)
{
    scan_peek(scanner);
    const char *start = scanner->at + (string_after(scanner->at, "%%") != NULL);
    const char *end = start + (*start == '%');
    if (!continues_name(*end) || isdigit((unsigned char)*start))
        return NULL;
    while (continues_name(*end))
        end++;
    return take_until(scanner, start, end);
}

const char *scan_modifier(struct scanner *scanner)
{
    if (scan_peek(scanner) != '.' || !continues_name(scanner->at[1]))
        return NULL;
    const char *start = scanner->at + 1, *end = start;
    while (continues_name(*end) || string_after(end, "::"))
        end += *end == ':' ? 2 : 1;
    return take_until(scanner, start, end);
}
