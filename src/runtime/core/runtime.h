/* What every file of the runtime needs: HIP's types and the calling thread's state. */
#ifndef ROSEHIP_RUNTIME_CORE_RUNTIME_H
#define ROSEHIP_RUNTIME_CORE_RUNTIME_H

#include "base/array.h"

#include <hip/hip_runtime_api.h>

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)

/* A short launch passes through this function, so all that it calls in its own file is inlined. */
#define ON_LAUNCH_PATH __attribute__((flatten))

/* Returns from the calling function if `call` fails. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        hipError_t try_result = (call);                                                            \
        if (unlikely(try_result != hipSuccess))                                                    \
            return try_result;                                                                     \
    } while (0)

/* One load from the thread pointer. A library opened with dlopen gets only a few hundred bytes of
 * such storage, so keep these variables small. */
#define FAST_THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))

struct thread_state {
    hipError_t last_error;    /* kept until hipGetLastError reads it */
    hipError_t latest_result; /* of the latest call, for hipExtGetLastError */
    int device;               /* the current device's ordinal */
    bool in_cuda_call;        /* the program has called CUDA's API, whose rules then hold */
    void (*at_return)(void);  /* if set, runs once as the thread's current HIP call ends */
};

extern FAST_THREAD_LOCAL struct thread_state this_thread;

/* Chooses the back end and finds the devices, the first time; later calls repeat the result. */
hipError_t runtime_start(void);

/* Names the function that runtime_start calls, which lies above all that it starts. The linker
 * makes the tie, because another library's constructor may call HIP before any of ours has run. */
#define STARTER_SECTION "rosehip_starter"
#define RUNTIME_STARTER(function)                                                                  \
    __attribute__((used, retain, section(STARTER_SECTION))) static hipError_t (*const starter)(    \
        void) = function

/* Prints "rosehip: ", the message and a newline on stderr: only for a fault whose cause an error
 * code cannot name. */
__attribute__((format(printf, 1, 2))) void report(const char *format, ...);

/* Reads a whole number from 1 to `max` from the environment, and leaves *value alone if the
 * variable is not set. Any other text is reported. */
hipError_t setting_number(const char *name, long max, long *value);

/* Monotonic nanoseconds. */
uint64_t now_ns(void);

/* Every lock that outlives a call is held across fork, so that the child finds it free and its data
 * whole. Locks are taken by rising rank, and a lock's holder may take only those of a higher one.
 * Register a lock with static storage once, from a constructor or when it is first used. */
enum lock_rank {
    RANK_GRAPH,
    RANK_MODULE,
    RANK_MEMORY,
    RANK_STREAM,
    RANK_BACKEND,
    RANK_HANDLE,
    RANK_CHECK,
    RANK_LOADER,
    RANK_COUNT
};
void hold_across_fork(pthread_mutex_t *lock, enum lock_rank rank);

/* Before a fork, and after it on both sides. */
void fork_locks_take(void);
void fork_locks_release(void);

#endif
