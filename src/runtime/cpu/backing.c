#include "runtime/cpu/backing.h"

#include "base/pages.h"
#include "runtime/core/runtime.h"

#include <stdlib.h>
#include <unistd.h>

/* The crowded page that takes the next small allocation, and the holders of all. */
static struct {
    pthread_mutex_t lock;
    struct backing *open;
    size_t used;
} crowd = {.lock = PTHREAD_MUTEX_INITIALIZER};

__attribute__((constructor)) static void register_lock(void)
{
    hold_across_fork(&crowd.lock, RANK_BACKEND);
}

struct backing *backing_new(void)
{
    struct backing *backing = malloc(sizeof *backing);
    if (backing)
        *backing = (struct backing){.file = -1};
    return backing;
}

void backing_delete(struct backing *backing)
{
    if (backing && backing->file >= 0)
        close(backing->file);
    free(backing);
}

static void *allocate_alone(size_t size, size_t alignment, struct backing **out_backing)
{
    struct backing *backing = backing_new();
    void *start = backing ? heap_allocate(size, alignment, &backing->span) : NULL;
    if (start)
        *out_backing = backing;
    else
        backing_delete(backing);
    return start;
}

/* The room that the smallest pages would give, so that a stray store does no more harm, and a
 * little more, so that starts fall into different sets of a cache. */
static size_t room_for(size_t size)
{
    return (size + HEAP_SLACK + PAGE_SMALLEST - 1) / PAGE_SMALLEST * PAGE_SMALLEST + HEAP_SLACK;
}

/* With the lock held. A page that is full stays until its last allocation is freed. */
static void *allocate_in_crowd(size_t room, struct backing **out_backing)
{
    size_t page = page_size();
    if (!crowd.open || crowd.used + room > page) {
        if (!allocate_alone(page - HEAP_SLACK, page, &crowd.open))
            return NULL;
        crowd.open->is_crowded = true;
        crowd.used = 0;
    }
    char *start = crowd.open->span.base + crowd.used;
    crowd.used += room;
    crowd.open->holders++;
    *out_backing = crowd.open;
    return start;
}

void *backing_allocate(size_t size, size_t alignment, bool may_crowd, struct backing **out_backing)
{
    size_t half = page_size() / 2;
    if (!may_crowd || alignment > HEAP_SLACK || size > half || room_for(size) > half)
        return allocate_alone(size, alignment, out_backing);
    pthread_mutex_lock(&crowd.lock);
    void *start = allocate_in_crowd(room_for(size), out_backing);
    pthread_mutex_unlock(&crowd.lock);
    return start;
}

bool backing_leave(struct backing *backing)
{
    if (!backing->is_crowded)
        return true;
    pthread_mutex_lock(&crowd.lock);
    bool is_last = --backing->holders == 0;
    if (is_last && crowd.open == backing)
        crowd.open = NULL;
    pthread_mutex_unlock(&crowd.lock);
    return is_last;
}

void backing_close(struct backing *backing)
{
    pthread_mutex_lock(&crowd.lock);
    if (crowd.open == backing)
        crowd.open = NULL;
    pthread_mutex_unlock(&crowd.lock);
}
