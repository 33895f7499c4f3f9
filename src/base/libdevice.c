#include "base/libdevice.h"

#include "base/array.h"
#include "base/file.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define LIBDEVICE_IN_TOOLKIT "nvvm/libdevice/libdevice.10.bc"

static char *in_toolkit(const char *folder)
{
    char *path = folder && *folder ? string_format("%s/" LIBDEVICE_IN_TOOLKIT, folder) : NULL;
    if (path && file_exists(path))
        return path;
    free(path);
    return NULL;
}

char *libdevice_find(void)
{
    const char *chosen = getenv("ROSEHIP_LIBDEVICE");
    if (chosen)
        return *chosen ? strdup(chosen) : NULL;
    const char *toolkits[] = {getenv("CUDA_PATH"), "/usr/local/cuda", "/usr/lib/cuda"};
    char *path = NULL;
    for (size_t i = 0; !path && i < COUNT_OF(toolkits); i++)
        path = in_toolkit(toolkits[i]);
    return path;
}

char *libdevice_identity(void)
{
    char *path = libdevice_find();
    if (!path)
        return strdup("no libdevice");
    struct stat status = {0};
    stat(path, &status);
    char *identity =
        string_format("%s %lld %lld", path, (long long)status.st_size, (long long)status.st_mtime);
    free(path);
    return identity;
}
