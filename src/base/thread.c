#include "base/thread.h"

#include "base/array.h"

#include <signal.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

bool thread_start(void *(*thread_main)(void *), void *data, const char *name, pthread_t *out_thread)
{
    static const int own_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT, SIGPROF};
    sigset_t blocked, earlier;
    sigfillset(&blocked);
    for (size_t i = 0; i < COUNT_OF(own_signals); i++)
        sigdelset(&blocked, own_signals[i]);
    pthread_t thread;
    pthread_sigmask(SIG_SETMASK, &blocked, &earlier);
    bool started = pthread_create(&thread, NULL, thread_main, data) == 0;
    pthread_sigmask(SIG_SETMASK, &earlier, NULL);
    if (!started)
        return false;
    pthread_setname_np(thread, name);
    if (out_thread)
        *out_thread = thread;
    else
        pthread_detach(thread);
    return true;
}

pid_t thread_number(void)
{
    return (pid_t)syscall(SYS_gettid);
}

bool thread_is_alone(void)
{
    enum { LINKS_OF_EMPTY_FOLDER = 2 };
    struct stat tasks;
    return thread_is_surely_alone() ||
           (stat("/proc/self/task", &tasks) == 0 && tasks.st_nlink == LINKS_OF_EMPTY_FOLDER + 1);
}
