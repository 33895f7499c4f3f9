/* Clang reads a HIP source once for each arch and once for the host, and says the same each time.
 * A diagnostic here is a warning or an error with its include stack, source lines and notes. */
#include "tools/hipcc/hipcc.h"

#include <stdio.h>

static const char *next_line(const char *line)
{
    const char *end = strchrnul(line, '\n');
    return *end ? end + 1 : end;
}

/* Quoted source lines are indented. */
static bool line_says(const char *line, const char *words)
{
    return *line != ' ' && memmem(line, next_line(line) - line, words, strlen(words));
}

static bool is_tally(const char *line)
{
    return line_says(line, " generated when compiling for ");
}

static const char *skip_include_stack(const char *line)
{
    while (string_after(line, "In file included from "))
        line = next_line(line);
    return line;
}

static const char *end_of_diagnostic(const char *start)
{
    for (const char *line = next_line(skip_include_stack(start));;) {
        const char *message = skip_include_stack(line);
        if (!*line || is_tally(line) || line_says(message, "warning: ") ||
            line_says(message, "error: "))
            return line;
        line = next_line(message);
    }
}

void diagnostics_show_new(const char *diagnostics, struct text *shown)
{
    bool any = false;
    for (const char *start = diagnostics, *end; *start; start = end) {
        end = end_of_diagnostic(start);
        const char *message = skip_include_stack(start);
        if (is_tally(start) ? any
                            : !memmem(text_string(shown), shown->size, message, end - message)) {
            fwrite(start, 1, end - start, stderr);
            any = true;
        }
    }
    text_add(shown, diagnostics);
}

bool diagnostics_start_alike(const char *coloured, const char *plain)
{
    const char *line = strstr(coloured, "error: "), *words = strstr(plain, "error: ");
    if (!line || !words)
        return false;
    words += strlen("error: ");
    return memmem(line, next_line(line) - line, words, strcspn(words, "\n"));
}
