#include "runtime/cpu/lock.h"

#include "base/machine/machine.h"
#include "runtime/cpu/tuning.h"

#include <linux/futex.h>
#include <sched.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

struct scheduler_lock scheduler_lock;
_Thread_local bool holds_lock;

void lock_contended(void)
{
    enum { SPINS = 200, YIELDS = 20, NAP_NS = 50000 };
    for (unsigned tries = 0;; tries++) {
        if (!atomic_load_explicit(&scheduler_lock.held, memory_order_relaxed) &&
            !atomic_exchange_explicit(&scheduler_lock.held, true, memory_order_acquire))
            return;
        if (tries < SPINS)
            machine_relax();
        else if (tries < SPINS + YIELDS)
            sched_yield();
        else
            sleep_ns(NAP_NS); /* the holder is off its core, and may have a lower priority */
    }
}

static void wake(atomic_uint *word)
{
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, 1);
}

void unlock_and_do_deferred(void)
{
    atomic_uint *wakes[MAX_DEFERRED_WAKES];
    uint32_t count = scheduler_lock.wake_count;
    void (*errand)(void) = scheduler_lock.errand;
    memcpy((void *)wakes, (void *)scheduler_lock.wakes, sizeof wakes);
    scheduler_lock.has_deferred = false;
    scheduler_lock.wake_count = 0;
    scheduler_lock.errand = NULL;
    atomic_store_explicit(&scheduler_lock.held, false, memory_order_release);

    for (uint32_t i = 0; i < count; i++)
        wake(wakes[i]);
    if (errand)
        errand();
}

void wake_later(atomic_uint *word)
{
    ASSERT(holds_lock);
    if (scheduler_lock.wake_count == MAX_DEFERRED_WAKES) {
        wake(word);
        return;
    }
    scheduler_lock.wakes[scheduler_lock.wake_count++] = word;
    scheduler_lock.has_deferred = true;
}

void call_later(void (*errand)(void))
{
    ASSERT(holds_lock);
    ASSERT(!scheduler_lock.errand || scheduler_lock.errand == errand);
    scheduler_lock.errand = errand;
    scheduler_lock.has_deferred = true;
}

void sleep_while(atomic_uint *word, unsigned value)
{
    ASSERT(!holds_lock);
    while (atomic_load_explicit(word, memory_order_acquire) == value)
        syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, value, NULL);
}

static struct timespec timespec_of(uint64_t ns)
{
    return (struct timespec){(time_t)(ns / NS_PER_SECOND), (long)(ns % NS_PER_SECOND)};
}

void sleep_a_while(atomic_uint *word, unsigned value, uint64_t ns)
{
    ASSERT(!holds_lock);
    struct timespec limit = timespec_of(ns);
    while (atomic_load_explicit(word, memory_order_acquire) == value &&
           syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, value, &limit) == 0)
        continue;
}

void sleep_ns(uint64_t ns)
{
    ASSERT(!holds_lock);
    struct timespec length = timespec_of(ns);
    nanosleep(&length, NULL);
}

bool spin_while(const atomic_uint *word, unsigned value, uint64_t since_ns)
{
    enum { LOOKS_PER_CLOCK_READ = 16 };
    ASSERT(!holds_lock);
    for (;;) {
        for (int i = 0; i < LOOKS_PER_CLOCK_READ; i++) {
            if (atomic_load_explicit(word, memory_order_acquire) != value)
                return true;
            machine_relax();
        }
        uint64_t spent = now_ns() - since_ns;
        if (spent > SPIN_NS)
            return false;
        if (spent > BUSY_SPIN_NS)
            sched_yield();
    }
}
