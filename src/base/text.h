/* A growable buffer of text or bytes. A zeroed one is empty. Running out of memory sets `failed`
 * and makes later additions do nothing, so a writer need check only once, at the end. */
#ifndef ROSEHIP_BASE_TEXT_H
#define ROSEHIP_BASE_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

struct text {
    char *data; /* NUL-terminated once anything has been added */
    size_t size, capacity;
    bool failed;
};

void text_append(struct text *text, const void *bytes, size_t size);
void text_add(struct text *text, const char *string);
void text_printf(struct text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
void text_vprintf(struct text *text, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

/* As a JSON string, with its quotes. A byte that is not UTF-8 is read as Latin-1. */
void text_add_json(struct text *text, const char *string);

/* A C++ name as the source spells it, if the process has a C++ library; any other as it is. */
void text_add_demangled(struct text *text, const char *name);

/* Never NULL. */
const char *text_string(const struct text *text);

void text_free(struct text *text);

/* Prints "rosehip: ", the message and a newline on stderr, in one write. */
void text_report(const char *format, va_list arguments) __attribute__((format(printf, 1, 0)));

/* Returns a string that the caller frees, or NULL when out of memory. */
char *string_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Returns what follows `prefix` in `string`, or NULL if it does not start so. */
const char *string_after(const char *string, const char *prefix);

bool string_ends_with(const char *string, const char *suffix);

/* Cuts off white space at the end, and returns what follows that at the start. */
char *string_trim(char *string);

/* Skips a UTF-8 byte order mark. */
const char *without_bom(const char *text);

#endif
