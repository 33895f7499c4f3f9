#include "base/prefix.h"

#include "base/file.h"

#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Unlike dladdr, the kernel's list gives a path that is absolute and free of links, for programs
 * and libraries alike, wherever the process has moved since it loaded them. */
static char *find_own_file(void)
{
    struct text maps = {0};
    char *path = NULL, *others;
    uintptr_t here = (uintptr_t)find_own_file;
    /* The process's own list is empty once its first thread has left. */
    bool has_list = file_read("/proc/thread-self/maps", FILE_NO_LIMIT, &maps) == 0 && maps.size;
    for (char *line = has_list ? strtok_r(maps.data, "\n", &others) : NULL; line && !path;
         line = strtok_r(NULL, "\n", &others)) {
        char *rest;
        uintptr_t start = strtoull(line, &rest, 16), end = strtoull(rest + 1, NULL, 16);
        if (start <= here && here < end && strchr(line, '/'))
            path = strdup(strchr(line, '/'));
    }
    text_free(&maps);
    return path;
}

static void drop_last_name(char *path)
{
    char *slash = strrchr(path, '/');
    if (slash)
        *slash = '\0';
}

/* Our files lie in bin/, cuda/bin/, lib/ and lib/rosehip/. A failure may pass, so it is not kept.
 */
const char *prefix_folder(void)
{
    static _Atomic(char *) known;
    char *folder = known ? NULL : find_own_file(), *none = NULL;
    if (!folder)
        return known;
    bool is_nvcc = string_ends_with(folder, "/" PREFIX_NVCC);
    drop_last_name(folder);
    if (is_nvcc || string_ends_with(folder, "/lib/rosehip"))
        drop_last_name(folder);
    drop_last_name(folder);
    if (!atomic_compare_exchange_strong(&known, &none, folder))
        free(folder);
    return known;
}

char *prefix_file(const char *relative)
{
    const char *prefix = prefix_folder();
    return prefix ? string_format("%s/%s", prefix, relative) : NULL;
}

bool is_toolchain_header(const char *path)
{
    return strstr(path, "include/hip/") || strstr(path, "include/rosehip/") ||
           strstr(path, "cuda/include/") || strstr(path, "lib/clang/") ||
           strstr(path, "include/c++/");
}
