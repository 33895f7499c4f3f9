/* What the command-line tools share. They are short-lived, so they exit on an error and leave
 * their small allocations to the end of the process. */
#ifndef ROSEHIP_TOOLS_TOOL_H
#define ROSEHIP_TOOLS_TOOL_H

#include "base/array.h"
#include "base/text.h"

#include <string.h>

/* Prints "PROGRAM: error: ..." and exits with status 1. */
_Noreturn void die(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Exits unless `allocated`. */
void need(bool allocated);

char *formatted(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

/* PREFIX/relative; "" gives the prefix itself. */
const char *installed(const char *relative);

/* The file's name without its folder and extension. */
char *stem_of(const char *path);

/* What precedes the file's name, or ".". */
char *folder_of(const char *path);

/* The first file of this name in the folders that the variable lists, or NULL. */
char *find_in_path(const char *variable, const char *name);

struct text read_or_die(const char *path);
void write_or_die(const char *path, const void *bytes, size_t size);

static inline bool equal(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

static inline bool asks_for_help(const char *word)
{
    return equal(word, "--help") || equal(word, "-h");
}

/* A list of borrowed strings. Unless it is empty, a NULL follows the last, as in argv. */
struct strings {
    const char **items;
    size_t count, capacity;
};

void strings_add(struct strings *list, const char *string);
void strings_add_all(struct strings *list, const struct strings *more);
void strings_add_array(struct strings *list, const char *const *items, size_t count);
bool strings_contain(const struct strings *list, const char *string);

#define STRINGS_ADD(list, ...)                                                                     \
    strings_add_array(list, (const char *const[]){__VA_ARGS__},                                    \
                      COUNT_OF(((const char *const[]){__VA_ARGS__})))

/* Splits `text` at white space, with quotes and backslashes as in a compiler's response file. */
void strings_add_words(struct strings *list, const char *text);

/* Appends `word` so that a POSIX shell reads it back as one word. */
void text_add_quoted(struct text *text, const char *word);

/* The number of cores that this process may run on. */
unsigned usable_cores(void);

#endif
