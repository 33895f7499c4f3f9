/* An operation is a command that touches memory, or that the host can learn from. Vector clocks
 * over the streams say which operations HIP's rules put before which, however they really ran. */
#ifndef ROSEHIP_RUNTIME_CHECK_OPERATION_H
#define ROSEHIP_RUNTIME_CHECK_OPERATION_H

#include "abi/cpu_check.h"
#include "base/array.h"
#include "base/map.h"
#include "runtime/check/origin.h"
#include "runtime/core/stream.h"

/* The checker cannot go on without memory: this says so and aborts. */
void check_need(bool obtained);

struct clock_entry {
    uint64_t stream, serial; /* the stream's operations up to this one */
};

/* A set of operations. A zeroed one is empty. */
struct clock {
    uint64_t horizon; /* it holds every serial below this */
    ARRAY(struct clock_entry) entries;
    uint64_t value_wait; /* the latest wait for a value in it; 0 if none */
    bool has_exchange;   /* a library's call that waits for other devices, such as a collective */
};

/* What memory held before a transfer that is small enough to set a flag. */
struct replaced_bytes {
    void *address;
    size_t size; /* 0 if it is no such transfer */
    uint64_t value;
};

struct operation {
    const struct check_services *services; /* first, for the kernel */
    uint64_t serial, stream;
    const struct device *legacy_device; /* if the stream takes part in its null stream's rules */
    int device;
    bool in_null_stream;
    /* It follows a wait for a value that has not ended, and so it may follow anything. */
    bool blind;
    struct clock before;
    /* flags.c's: what its polls have shown to precede the rest of it; whether it has polled, and
     * memory of the host's at that; whether the host could have seen a flag of its. */
    struct clock heard;
    atomic_bool polls, polls_host, has_told_host, has_shown_start;
    struct replaced_bytes replaced;
    /* Each block starts with 1 << tick_bits times, from first_time on, unless none were left. */
    uint64_t first_time, end_time, horizon_time, dead_time;
    unsigned tick_bits;
    struct command command; /* without a kernel's arguments */
    struct origin origin;   /* of a copy, fill or native call */
    bool is_refused;        /* a native call that would leave its bounds */
    _Atomic(const struct check_table *) table;
    struct map releases;           /* signals.c's */
    uint64_t grid_arrivals;        /* signals.c's too */
    atomic_bool has_block_atomics; /* in global memory, so far */
    struct map lifted;             /* pattern.c's */
    /* quiet.c's, from when the operation starts. */
    atomic_bool is_planned;
    bool is_solitary, names_all_writes;
    atomic_bool done;
};

/* times.c: the number of the block that has this time. */
uint64_t operation_block_at(const struct operation *operation, uint64_t time);

/* Held for all below, and for every clock. */
extern pthread_mutex_t order_lock;

/* All that some thread of the program has waited for. Threads are taken to tell each other. */
extern struct clock host_clock;

void clock_join(struct clock *clock, const struct clock *other);
void clock_add(struct clock *clock, const struct operation *operation);
void clock_free(struct clock *clock);

/* The operation lives until it is done and everything that may yet run is known to follow it. */
struct operation *operation_create(const struct stream *stream, const struct command *command,
                                   const struct clock *before);
/* NULL if it has gone. */
struct operation *operation_at_time(uint64_t time);
struct operation *operation_with_serial(uint64_t serial);
bool operation_precedes(const struct operation *earlier, const struct operation *later);
bool operation_precedes_host(const struct operation *operation);
/* All below this serial are done. */
uint64_t operations_first_unfinished(void);
/* Tells the host of every operation that is done. */
void operations_learn_finished(void);
/* Frees what is no longer needed, and returns whether all are done. */
bool operations_collect(void);

/* That the next operation will have; needs no lock. */
extern _Atomic uint64_t next_serial;

#endif
