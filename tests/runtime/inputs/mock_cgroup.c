/* Preloaded: shows the files under $MOCK_ROOT in place of the system's for control groups. */
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *redirect(const char *path, char moved[PATH_MAX])
{
    if (*path != '/' || !strstr(path, "/cgroup"))
        return path;
    snprintf(moved, PATH_MAX, "%s%s", getenv("MOCK_ROOT"), path);
    return moved;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

int open(const char *path, int flags, ...)
{
    char moved[PATH_MAX];
    va_list rest;
    va_start(rest, flags);
    mode_t mode = flags & O_CREAT ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    return openat(AT_FDCWD, redirect(path, moved), flags, mode);
}

int access(const char *path, int mode)
{
    char moved[PATH_MAX];
    return faccessat(AT_FDCWD, redirect(path, moved), mode, 0);
}

/* The machine has 64 CPUs, and the process may use them all. */

int sched_getaffinity(pid_t process, size_t size, void *mask)
{
    (void)process;
    memset(mask, 0, size);
    memset(mask, 0xff, 64 / CHAR_BIT);
    return 0;
}

long sysconf(int name)
{
    long (*real)(int) = (long (*)(int))dlsym(RTLD_NEXT, "sysconf");
    return name == _SC_NPROCESSORS_ONLN ? 64 : real(name);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
