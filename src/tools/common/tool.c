#include "tools/common/tool.h"

#include "base/file.h"
#include "base/prefix.h"

#include <ctype.h>
#include <errno.h>
#include <sched.h>
#include <stdio.h>
#include <sys/stat.h>

void die(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    fprintf(stderr, "%s: error: ", program_invocation_short_name);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(1);
}

void need(bool allocated)
{
    if (!allocated)
        die("out of memory");
}

char *formatted(const char *format, ...)
{
    struct text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    need(!text.failed);
    return text.data;
}

const char *installed(const char *relative)
{
    const char *prefix = prefix_folder();
    if (!prefix)
        die("cannot tell where Rosehip is installed: is /proc mounted?");
    return *relative ? formatted("%s/%s", prefix, relative) : prefix;
}

char *stem_of(const char *path)
{
    return formatted("%.*s", (int)(path_extension(path) - path_name(path)), path_name(path));
}

char *folder_of(const char *path)
{
    int length = (int)(path_name(path) - path);
    return length ? formatted("%.*s", length > 1 ? length - 1 : 1, path) : formatted(".");
}

char *find_in_path(const char *variable, const char *name)
{
    const char *folders = getenv(variable);
    for (char *rest = folders ? formatted("%s", folders) : NULL, *folder;
         (folder = strsep(&rest, ":"));) {
        char *path = formatted("%s/%s", *folder ? folder : ".", name);
        struct stat status;
        if (stat(path, &status) == 0 && S_ISREG(status.st_mode))
            return path;
    }
    return NULL;
}

struct text read_or_die(const char *path)
{
    struct text text = {0};
    int error = file_read(path, FILE_NO_LIMIT, &text);
    if (error)
        die("cannot read %s: %s", path, strerror(error));
    return text;
}

void write_or_die(const char *path, const void *bytes, size_t size)
{
    int error = file_write(path, bytes, size);
    if (error)
        die("cannot write %s: %s", path, strerror(error));
}

void strings_add(struct strings *list, const char *string)
{
    need(array_reserve(list, list->count + 2));
    list->items[list->count++] = string;
    list->items[list->count] = NULL;
}

void strings_add_array(struct strings *list, const char *const *items, size_t count)
{
    for (size_t i = 0; i < count; i++)
        strings_add(list, items[i]);
}

void strings_add_all(struct strings *list, const struct strings *more)
{
    strings_add_array(list, more->items, more->count);
}

bool strings_contain(const struct strings *list, const char *string)
{
    for (size_t i = 0; i < list->count; i++)
        if (equal(list->items[i], string))
            return true;
    return false;
}

void strings_add_words(struct strings *list, const char *text)
{
    for (const char *next = text; *next;) {
        if (isspace((unsigned char)*next)) {
            next++;
            continue;
        }
        struct text word = {0};
        for (char quote = 0; *next && (quote || !isspace((unsigned char)*next)); next++) {
            if (*next == '\\' && next[1])
                text_append(&word, ++next, 1);
            else if (*next == quote)
                quote = 0;
            else if (!quote && (*next == '"' || *next == '\''))
                quote = *next;
            else
                text_append(&word, next, 1);
        }
        need(!word.failed);
        strings_add(list, text_string(&word));
    }
}

void text_add_quoted(struct text *text, const char *word)
{
    bool plain = *word;
    for (const char *c = word; *c; c++)
        plain &= isalnum((unsigned char)*c) || strchr("%+,-./:=@_", *c);
    if (plain) {
        text_add(text, word);
        return;
    }
    text_add(text, "'");
    for (const char *c = word; *c; c++)
        text_append(text, *c == '\'' ? "'\\''" : c, *c == '\'' ? 4 : 1);
    text_add(text, "'");
}

unsigned usable_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (unsigned)CPU_COUNT(&cores) : 1;
}
