#include "runtime/cpu/listener.h"

#include "runtime/cpu/queue.h"

#include <signal.h>
#include <unistd.h>

/* The process that has a listener: a fork's child has none. */
static _Atomic pid_t listening;

static bool has_work(void)
{
    for (int i = 0; i < device_count; i++)
        if (queue_set_is_busy(devices[i].native))
            return true;
    return false;
}

static void *listen_during_work(void *unused)
{
    enum { NAP_NS = 100000000 };
    do {
        while (has_work())
            sleep_ns(NAP_NS);
        atomic_exchange(&listening, 0); /* sees the work of a thread that found it listening */
    } while (has_work() && !atomic_exchange(&listening, getpid()));
    return unused;
}

void listener_take_over(void)
{
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    if (sigismember(&blocked, SIGTERM) || !has_work() ||
        atomic_exchange(&listening, getpid()) == getpid())
        return;
    pthread_t thread;
    if (pthread_create(&thread, NULL, listen_during_work, NULL) == 0)
        pthread_detach(thread);
    else
        listening = 0;
}
