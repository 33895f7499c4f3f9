/* Gives protection keys to the pages of managed, pinned and registered memory while there is work
 * that the host has not waited for. A key binds only the threads that choose so, and no other
 * process. A thread calls these while the keys do not bind it. */
#ifndef ROSEHIP_RUNTIME_CHECK_HOST_PAGES_H
#define ROSEHIP_RUNTIME_CHECK_HOST_PAGES_H

#include "runtime/check/objects.h"

/* Which accesses to a page are trapped. */
enum guard { GUARD_NONE, GUARD_WRITES, GUARD_ALL, GUARD_COUNT };

/* By guard. All are 0 if there are none to be had. */
extern int host_keys[GUARD_COUNT];

/* The process has one thread, whose rights all others will inherit. */
bool host_pages_take_keys(void);

void host_pages_add(const struct object *object);
void host_pages_remove(const struct object *object);
bool host_pages_exist(void);

/* Guards every page fully, unless it has been since the latest operation was made. */
void host_pages_guard(void);
/* No work is left that the host has not waited for. */
void host_pages_relax(void);

/* The object that holds an address, if any; it may be gone by the time this returns. */
bool host_pages_hold(uint64_t address);
/* Calls `visit` for each object with bytes in the range, which cannot be freed meanwhile. */
void host_pages_visit(uint64_t start, uint64_t end,
                      void (*visit)(const struct object *object, uint64_t start, uint64_t end,
                                    void *data),
                      void *data);
/* Until the next operation, gives a lesser guard to those pages of the range that are the object's.
 * `address` lies in the object. */
void host_pages_lower(uint64_t address, uint64_t start, uint64_t end, enum guard guard);

#endif
