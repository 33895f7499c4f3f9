#include "base/text.h"

#include "base/array.h"

#include <ctype.h>
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

static bool make_room(struct text *text, size_t size)
{
    size_t wanted = text->size + size + 1;
    if (!text->failed && wanted > text->capacity)
        text->failed = !array_grow((void *)&text->data, &text->capacity, wanted, 1);
    return !text->failed;
}

void text_append(struct text *text, const void *bytes, size_t size)
{
    if (!make_room(text, size))
        return;
    if (size)
        memcpy(text->data + text->size, bytes, size);
    text->size += size;
    text->data[text->size] = '\0';
}

void text_add(struct text *text, const char *string)
{
    text_append(text, string, strlen(string));
}

void text_vprintf(struct text *text, const char *format, va_list arguments)
{
    char *formatted;
    int size = vasprintf(&formatted, format, arguments);
    if (size < 0) {
        text->failed = true;
        return;
    }
    text_append(text, formatted, (size_t)size);
    free(formatted);
}

void text_printf(struct text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(text, format, arguments);
    va_end(arguments);
}

/* The length of the character that starts `bytes`, or 0 if that is not well-formed UTF-8. */
static size_t utf8_length(const unsigned char *bytes)
{
    static const unsigned least_of_length[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    size_t length = 0;
    while (bytes[0] << length & 0x80)
        length++;
    if (length == 0)
        return 1;
    if (length == 1 || length > 4)
        return 0;
    unsigned code = bytes[0] & 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= least_of_length[length] && code <= 0x10ffff && !is_surrogate ? length : 0;
}

void text_add_json(struct text *text, const char *string)
{
    text_add(text, "\"");
    for (const unsigned char *next = (const unsigned char *)string; *next;) {
        size_t length = utf8_length(next);
        if (!length || *next < ' ' || *next == '"' || *next == '\\')
            text_printf(text, "\\u%04x", *next);
        else
            text_append(text, next, length);
        next += length ? length : 1;
    }
    text_add(text, "\"");
}

void text_add_demangled(struct text *text, const char *name)
{
    char *(*demangle)(const char *name, char *buffer, size_t *size, int *status);
    *(void **)&demangle = dlsym(RTLD_DEFAULT, "__cxa_demangle");
    int status;
    char *plain = demangle && string_after(name, "_Z") ? demangle(name, NULL, NULL, &status) : NULL;
    text_add(text, plain ? plain : name);
    free(plain);
}

const char *text_string(const struct text *text)
{
    return text->data ? text->data : "";
}

void text_free(struct text *text)
{
    free(text->data);
    *text = (struct text){0};
}

void text_report(const char *format, va_list arguments)
{
    struct text message = {0};
    text_vprintf(&message, format, arguments);
    fprintf(stderr, "rosehip: %s\n", message.failed ? format : text_string(&message));
    text_free(&message);
}

char *string_format(const char *format, ...)
{
    char *string;
    va_list arguments;
    va_start(arguments, format);
    int size = vasprintf(&string, format, arguments);
    va_end(arguments);
    return size < 0 ? NULL : string;
}

const char *string_after(const char *string, const char *prefix)
{
    size_t length = strlen(prefix);
    return strncmp(string, prefix, length) == 0 ? string + length : NULL;
}

bool string_ends_with(const char *string, const char *suffix)
{
    size_t length = strlen(string), suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(string + length - suffix_length, suffix) == 0;
}

char *string_trim(char *string)
{
    while (isspace((unsigned char)*string))
        string++;
    for (size_t size = strlen(string); size && isspace((unsigned char)string[size - 1]);)
        string[--size] = '\0';
    return string;
}

const char *without_bom(const char *text)
{
    const char *rest = string_after(text, "\xef\xbb\xbf");
    return rest ? rest : text;
}
