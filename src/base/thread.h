/* Threads of ours in a user's process. */
#ifndef ROSEHIP_BASE_THREAD_H
#define ROSEHIP_BASE_THREAD_H

#include <pthread.h>
#include <stdbool.h>
#include <sys/types.h>

/* The program's signals are left to the program's threads. The thread is detached if `out_thread`
 * is NULL. */
bool thread_start(void *(*thread_main)(void *), void *data, const char *name,
                  pthread_t *out_thread);

/* Linux's number for the calling thread. */
pid_t thread_number(void);

/* glibc has it from 2.32 on. */
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern char __libc_single_threaded __attribute__((weak, visibility("default")));

/* True only if the process has no other thread. It is quick, and may be false even then. */
static inline bool thread_is_surely_alone(void)
{
    return &__libc_single_threaded && __libc_single_threaded;
}

/* Asks Linux, if it must. */
bool thread_is_alone(void);

#endif
