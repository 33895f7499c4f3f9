/* The one lock over every queue, task and worker. It is held for well under a microsecond, or for
 * one tiny command, so it spins, and releasing it is a plain store. Its holder takes no other lock
 * of the runtime and leaves system calls until it has let go (but see remap.c, and the checker's
 * work_finished). The function that takes it is the one that releases it. */
#ifndef ROSEHIP_RUNTIME_CPU_LOCK_H
#define ROSEHIP_RUNTIME_CPU_LOCK_H

#include "base/invariant.h"
#include "base/machine/sharing.h"
#include "base/thread.h"
#include "runtime/core/runtime.h"

enum { CACHE_LINE = MACHINE_CACHE_LINE, MAX_DEFERRED_WAKES = 14, NS_PER_SECOND = 1000000000 };

extern struct scheduler_lock {
    _Alignas(CACHE_LINE) atomic_bool held;
    bool has_deferred; /* a wake or the errand */
    uint32_t wake_count;
    void (*errand)(void);
    atomic_uint *wakes[MAX_DEFERRED_WAKES];
} scheduler_lock;

/* For assertions: only a debug build keeps it. */
extern _Thread_local bool holds_lock;

/* Aborts unless the invariants that scheduler.c lists hold. */
void scheduler_verify(void);

void lock_contended(void);
void unlock_and_do_deferred(void);

/* The lock is taken between any two commands, and between the program's own stores and a command.
 * A kernel that is running elsewhere sees those in order, as on a GPU, though it takes no lock. */
static inline void lock(void)
{
    if (thread_is_surely_alone())
        atomic_store_explicit(&scheduler_lock.held, true, memory_order_relaxed);
    else if (unlikely(atomic_exchange_explicit(&scheduler_lock.held, true, memory_order_acquire)))
        lock_contended();
    machine_keep_order();
    if (DEBUG_BUILD)
        holds_lock = true;
}

static inline void unlock(void)
{
    if (DEBUG_BUILD) {
        scheduler_verify();
        holds_lock = false;
    }
    if (unlikely(scheduler_lock.has_deferred))
        unlock_and_do_deferred();
    else
        atomic_store_explicit(&scheduler_lock.held, false, memory_order_release);
}

/* Wakes the thread that sleeps on `word` once the lock is released. The word may be gone by then,
 * which at worst wakes some other sleeper for nothing. */
void wake_later(atomic_uint *word);

/* Calls `errand` once the lock is released, after the wakes. There is room for one, and asking for
 * it again changes nothing. */
void call_later(void (*errand)(void));

/* All below are called without the lock. */

/* Returns when `word` no longer holds `value`. */
void sleep_while(atomic_uint *word, unsigned value);
/* Or after about `ns`, or a signal. */
void sleep_a_while(atomic_uint *word, unsigned value, uint64_t ns);
void sleep_ns(uint64_t ns);

/* Spins until `word` no longer holds `value`, or SPIN_NS after `since`, when it returns false. */
bool spin_while(const atomic_uint *word, unsigned value, uint64_t since_ns);

#endif
