/* Linked into every program of `make coverage`, with the linker's --wrap for each function here. A
 * process writes its counts at exit, so these save them before it ends in another way. */

void __gcov_dump(void);

_Noreturn void __real_abort(void);
_Noreturn void __real__exit(int status);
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
    __real__exit(status);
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
