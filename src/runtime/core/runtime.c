/* Starting the runtime, and keeping it whole across fork. It is never torn down, so that calls from
 * static destructors work. */
#include "runtime/core/runtime.h"

#include "base/cache.h"
#include "base/text.h"
#include "runtime/api/api.h"
#include "runtime/core/backend.h"
#include "runtime/core/device.h"
#include "runtime/observe/observe.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

FAST_THREAD_LOCAL struct thread_state this_thread;
void (*api_observer)(const struct api_call *call);
atomic_bool api_unobserved;

static hipError_t start_result;
static atomic_bool started;

void report(const char *format, ...)
{
    struct text message = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    fprintf(stderr, "rosehip: %s\n", message.failed ? format : text_string(&message));
    text_free(&message);
}

hipError_t setting_number(const char *name, long max, long *value)
{
    const char *text = getenv(name);
    if (!text || !*text)
        return hipSuccess;
    char *rest;
    long number = strtol(text, &rest, 10);
    if (*rest || number < 1 || number > max) {
        report("%s is '%s', but must be a number from 1 to %ld", name, text, max);
        return hipErrorNotInitialized;
    }
    *value = number;
    return hipSuccess;
}

uint64_t now_ns(void)
{
    const uint64_t ns_per_second = 1000000000;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * ns_per_second + (uint64_t)now.tv_nsec;
}

/* ---- fork ---- */

enum { LOCKS_PER_RANK = 16 };

static _Atomic(pthread_mutex_t *) fork_locks[RANK_COUNT][LOCKS_PER_RANK];
static atomic_uint fork_lock_counts[RANK_COUNT];

/* What before_fork took, since more may be registered meanwhile. */
static pthread_mutex_t fork_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t *held[RANK_COUNT * LOCKS_PER_RANK];
static size_t held_count;
static bool backend_held;

void hold_across_fork(pthread_mutex_t *lock, enum lock_rank rank)
{
    unsigned index = fork_lock_counts[rank]++;
    assert(index < LOCKS_PER_RANK);
    fork_locks[rank][index] = lock;
}

static void before_fork(void)
{
    pthread_mutex_lock(&fork_lock);
    for (size_t rank = 0; rank < RANK_COUNT; rank++) {
        for (size_t i = 0; i < LOCKS_PER_RANK; i++) {
            pthread_mutex_t *lock = fork_locks[rank][i];
            if (lock)
                pthread_mutex_lock(held[held_count++] = lock);
        }
    }
    backend_held = started && backend->before_fork;
    if (backend_held)
        backend->before_fork();
}

static void after_fork(bool in_child)
{
    bool usable = backend_held ? backend->after_fork(in_child) : !started;
    if (in_child && !usable) {
        start_result = hipErrorNotInitialized;
        api_unobserved = false;
    }
    while (held_count)
        pthread_mutex_unlock(held[--held_count]);
    pthread_mutex_unlock(&fork_lock);
}

static void after_fork_in_parent(void)
{
    after_fork(false);
}

static void after_fork_in_child(void)
{
    after_fork(true);
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}

/* ---- Starting ---- */

static void start(void)
{
    if (!cache_size_is_valid())
        report("ROSEHIP_CACHE_SIZE is ignored: it must be a number, alone or with K, M or G");
    int count;
    const struct arch *arch = device_choose_arch();
    start_result = arch ? backend_choose(arch, &count) : hipErrorNoDevice;
    if (start_result == hipSuccess)
        start_result = devices_open(arch, count);
    if (start_result == hipSuccess)
        start_result = observe_start();
    started = start_result == hipSuccess;
    api_unobserved = started && !api_observer;
}

hipError_t runtime_start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
    return start_result;
}

hipError_t api_enter_slowly(uint64_t *out_start_ns)
{
    *out_start_ns = started ? now_ns() : 0;
    return runtime_start();
}
