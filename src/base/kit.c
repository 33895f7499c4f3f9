#include "base/kit.h"

#include "base/file.h"
#include "base/prefix.h"

#include <stdlib.h>

char *kit_program(const char *name)
{
    const char *prefix = prefix_folder();
    char *path = prefix ? string_format("%s/" PREFIX_KIT "/bin/%s", prefix, name) : NULL;
    if (path && file_exists(path))
        return path;
    free(path);
    return NULL;
}

const char *kit_clang(void)
{
    return kit_program(SYSTEM_CLANG) ?: SYSTEM_CLANG;
}

const char *kit_linker(void)
{
    return kit_program("ld.lld") ?: SYSTEM_LINKER;
}
