#include "runtime/check/solitude.h"

#include "runtime/cpu/lock.h"

#include <time.h>

enum {
    HOLD_NS = 2000000,
    /* After a hold in vain there are none for so long, which bounds what they cost. */
    PAUSE_NS = 16 * HOLD_NS,
};

static pthread_cond_t changed;
static pthread_t submitter;
static bool has_submitter, has_several_submitters;
/* Serials. Below the first, all are waited for. Up to the second, some are not ordered with each
 * other. Below the third, none is worth holding. */
static uint64_t awaited_end, latest_crowded, polled_end;
static uint64_t pause_end_ns;

__attribute__((constructor)) static void choose_clock(void)
{
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&changed, &attributes);
    pthread_condattr_destroy(&attributes);
}

static bool is_submitter(void)
{
    return has_submitter && pthread_equal(submitter, pthread_self());
}

void solitude_note(const struct operation *operation)
{
    has_several_submitters |= has_submitter && !is_submitter();
    has_submitter = true;
    submitter = pthread_self();
    if (has_several_submitters || operation->blind ||
        operation->before.horizon < operation->serial) {
        latest_crowded = operation->serial;
        pthread_cond_broadcast(&changed);
    }
}

void solitude_await(const struct clock *clock)
{
    if (!is_submitter() || clock->horizon <= awaited_end)
        return;
    awaited_end = clock->horizon;
    pthread_cond_broadcast(&changed);
}

void solitude_poll(void)
{
    polled_end = next_serial;
    pthread_cond_broadcast(&changed);
}

bool solitude_decide(const struct operation *operation)
{
    uint64_t serial = operation->serial, end_ns = now_ns() + HOLD_NS;
    struct timespec end = {(time_t)(end_ns / NS_PER_SECOND), (long)(end_ns % NS_PER_SECOND)};
    while (serial > latest_crowded && serial >= awaited_end) {
        if (is_submitter() || serial < polled_end || now_ns() < pause_end_ns)
            return false;
        if (pthread_cond_timedwait(&changed, &order_lock, &end) != 0)
            pause_end_ns = now_ns() + PAUSE_NS;
    }
    return serial > latest_crowded;
}
