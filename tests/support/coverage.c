/* Linked into every program of `make coverage`, with the linker's --wrap for each function here. A
 * process writes its counts at exit, so these save them before it ends in another way. */
#include <stdlib.h>

void __gcov_dump(void);

_Noreturn void __real_abort(void);
int __real_raise(int signal);
int __real_execvp(const char *file, char *const argv[]);

_Noreturn void __wrap_abort(void)
{
    __gcov_dump();
    __real_abort();
}

_Noreturn void __wrap__exit(int status)
{
    __gcov_dump();
    /* librosehip defines _exit with no version, so a reference to it would be wrapped in turn. */
    _Exit(status);
}

int __wrap_raise(int signal)
{
    __gcov_dump();
    return __real_raise(signal);
}

int __wrap_execvp(const char *file, char *const argv[])
{
    __gcov_dump();
    return __real_execvp(file, argv);
}
