/* Judges a load or store of the host by the stamps of the work that the host has not waited for.
 * That work is first left to finish, so that the verdict does not depend on timing. */
#ifndef ROSEHIP_RUNTIME_CHECK_HOST_RACE_H
#define ROSEHIP_RUNTIME_CHECK_HOST_RACE_H

#include "base/machine/traps.h"
#include "runtime/check/objects.h"
#include "runtime/check/operation.h"

struct host_access {
    uint64_t address; /* of its first byte, which is all that is known of it */
    const void *instruction;
    struct trap_access kind;
};

/* Has copies of all that it names, which may be gone by the time it is reported. */
struct host_race {
    struct host_access access;
    struct origin origin;
    struct operation other;
    uint64_t stamp;
    struct object object;
};

/* How many host functions are running in streams. */
extern atomic_uint running_host_functions;

/* Whether there is work that the host has not waited for. */
bool host_is_behind(void);

/* Lets that work finish, unless it seems to be waiting for the host. */
void host_await_work(void);
bool host_ran_out_of_patience(const struct operation *unfinished);

/* Returns whether the access races. If so it fills in those that are given: what the other side
 * has replaced, if that is a small transfer that has finished; and the race, but for its origin. */
bool host_find_race(const struct host_access *access, struct replaced_bytes *out_replaced,
                    struct host_race *out_race);

/* The access does not race. Lowers the guard of as many as `most_pages` from its own on, if none
 * like it could race there. Returns how many. */
size_t host_clear_pages(const struct host_access *access, size_t most_pages);

#endif
