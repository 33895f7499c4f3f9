#include "base/prefix.h"

#include "base/text.h"

#include <limits.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char folder[PATH_MAX];

/* Unlike dladdr, the kernel's list gives a path that is absolute and free of links, for programs
 * and libraries alike, wherever the process has moved since it loaded them. */
static void find_own_file(void)
{
    FILE *maps = fopen("/proc/self/maps", "re");
    if (!maps)
        return;
    uintptr_t here = (uintptr_t)find_own_file;
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, maps) > 0) {
        char *rest;
        uintptr_t start = strtoull(line, &rest, 16), end = strtoull(rest + 1, NULL, 16);
        const char *path = strchr(line, '/');
        if (start <= here && here < end && path) {
            snprintf(folder, sizeof folder, "%s", path);
            break;
        }
    }
    free(line);
    fclose(maps);
}

static void drop_last_name(void)
{
    char *slash = strrchr(folder, '/');
    if (slash)
        *slash = '\0';
}

/* Our files lie in bin/, lib/ and lib/rosehip/. */
static void find_prefix(void)
{
    find_own_file();
    drop_last_name();
    if (string_ends_with(folder, "/lib/rosehip"))
        drop_last_name();
    drop_last_name();
}

const char *prefix_folder(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_prefix);
    return folder[0] ? folder : NULL;
}

char *prefix_file(const char *relative)
{
    const char *prefix = prefix_folder();
    return prefix ? string_format("%s/%s", prefix, relative) : NULL;
}
