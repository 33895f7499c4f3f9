#include "runtime/check/host_pages.h"

#include "base/file.h"
#include "base/pages.h"
#include "runtime/check/operation.h"

#include <string.h>
#include <sys/mman.h>

enum {
    /* Each may split a mapping in three, and Linux allows a process some 65,000. */
    MOST_OBJECTS = 8192,
    /* Keys come off when the host has waited, so that not even a signal handler which we have not
     * seen can meet one. Once that has cost this many calls, they stay on. */
    RELAXING_CALLS = 8192,
    BYTES_PER_CALL = 256 << 10,
    CALLS_PER_MAPS = 64,
};

struct pages {
    const struct object *object;
    uint64_t start, end;
    enum { BARE, LOWERED, GUARDED } state;
};

int host_keys[GUARD_COUNT];

/* After order_lock. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ARRAY(struct pages) all;
static atomic_bool any_exist;
static bool are_all_bare = true, are_all_guarded;
static uint64_t guarded_serial, calls;

bool host_pages_take_keys(void)
{
    int for_writes = pkey_alloc(0, 0), for_all = pkey_alloc(0, 0);
    if (for_all < 0)
        return false;
    host_keys[GUARD_WRITES] = for_writes;
    host_keys[GUARD_ALL] = for_all;
    hold_across_fork(&lock, RANK_CHECK);
    return true;
}

/* A key is set along with the protection. The program may have registered read-only memory, or
 * unmapped what it registered. `maps` is read if it is empty. */
static bool is_plain_memory(const struct pages *pages, struct text *maps)
{
    if (pages->object->kind != MEMORY_REGISTERED)
        return true;
    if (!maps->size) {
        file_read("/proc/thread-self/maps", FILE_NO_LIMIT, maps);
        calls += CALLS_PER_MAPS;
    }
    uint64_t reached = pages->start;
    for (char *line = maps->data; line && reached < pages->end; line = strchr(line, '\n')) {
        uint64_t start = strtoull(line, &line, 16), end = *line ? strtoull(line + 1, &line, 16) : 0;
        if (start <= reached && reached < end && string_after(line, " rw-"))
            reached = end;
    }
    return reached >= pages->end;
}

static void set_guard(uint64_t start, uint64_t end, enum guard guard)
{
    /* A page that keeps its guard only costs time, and one that gets none hides races. */
    pkey_mprotect((void *)(uintptr_t)start, end - start, PROT_READ | PROT_WRITE, host_keys[guard]);
    calls += 1 + (end - start) / BYTES_PER_CALL;
}

static void set_whole_guard(struct pages *pages, enum guard guard, struct text *maps)
{
    if (pages->state != (guard == GUARD_NONE ? BARE : GUARDED) && is_plain_memory(pages, maps))
        set_guard(pages->start, pages->end, guard);
    pages->state = guard == GUARD_NONE ? BARE : GUARDED;
}

static void set_every_guard(enum guard guard)
{
    struct text maps = {0};
    for (size_t i = 0; i < all.count; i++)
        set_whole_guard(&all.items[i], guard, &maps);
    text_free(&maps);
    are_all_bare = guard == GUARD_NONE;
    are_all_guarded = !are_all_bare;
}

static bool is_on_own_stack(const void *address)
{
    pthread_attr_t attributes;
    void *stack;
    size_t size;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0)
        return true;
    pthread_attr_getstack(&attributes, &stack, &size);
    pthread_attr_destroy(&attributes);
    return (uintptr_t)address - (uintptr_t)stack < size;
}

void host_pages_add(const struct object *object)
{
    uint64_t page = page_size(), start = object->alive.base, end = start + object->size;
    /* Signal handlers run on the pages that such an array shares with the rest of the stack. */
    bool shrinks = object->kind == MEMORY_REGISTERED && is_on_own_stack(object->range.base);
    struct pages pages = {object, (start + (shrinks ? page - 1 : 0)) / page * page,
                          (end + (shrinks ? 0 : page - 1)) / page * page, BARE};
    pthread_mutex_lock(&lock);
    if (pages.start < pages.end && all.count < MOST_OBJECTS)
        check_need(array_push(&all, pages));
    any_exist = all.count;
    are_all_guarded = false;
    pthread_mutex_unlock(&lock);
}

/* The next guard is to be set afresh on all that share a page with the range. */
static void note_lowered(uint64_t start, uint64_t end)
{
    for (struct pages *pages = all.items; pages < all.items + all.count; pages++)
        if (pages->state == GUARDED && pages->start < end && start < pages->end)
            pages->state = LOWERED;
    are_all_guarded = false;
}

void host_pages_remove(const struct object *object)
{
    struct text maps = {0};
    pthread_mutex_lock(&lock);
    for (size_t i = all.count; i-- > 0;) {
        struct pages *pages = &all.items[i];
        if (pages->object != object)
            continue;
        set_whole_guard(pages, GUARD_NONE, &maps);
        note_lowered(pages->start, pages->end);
        array_swap_remove(&all, i);
        break;
    }
    any_exist = all.count;
    pthread_mutex_unlock(&lock);
    text_free(&maps);
}

bool host_pages_exist(void)
{
    return any_exist;
}

void host_pages_guard(void)
{
    pthread_mutex_lock(&lock);
    if (are_all_bare || (!are_all_guarded && guarded_serial != next_serial))
        set_every_guard(GUARD_ALL);
    guarded_serial = next_serial;
    pthread_mutex_unlock(&lock);
}

void host_pages_relax(void)
{
    pthread_mutex_lock(&lock);
    if (!are_all_bare && calls < RELAXING_CALLS)
        set_every_guard(GUARD_NONE);
    pthread_mutex_unlock(&lock);
}

static const struct pages *pages_at(uint64_t address)
{
    for (const struct pages *pages = all.items; pages < all.items + all.count; pages++)
        if (address - pages->object->alive.base < pages->object->size)
            return pages;
    return NULL;
}

bool host_pages_hold(uint64_t address)
{
    pthread_mutex_lock(&lock);
    bool holds = pages_at(address);
    pthread_mutex_unlock(&lock);
    return holds;
}

void host_pages_visit(uint64_t start, uint64_t end,
                      void (*visit)(const struct object *object, uint64_t start, uint64_t end,
                                    void *data),
                      void *data)
{
    pthread_mutex_lock(&lock);
    for (const struct pages *pages = all.items; pages < all.items + all.count; pages++) {
        uint64_t base = pages->object->alive.base, top = base + pages->object->size;
        if (base < end && start < top)
            visit(pages->object, start > base ? start : base, end < top ? end : top, data);
    }
    pthread_mutex_unlock(&lock);
}

void host_pages_lower(uint64_t address, uint64_t start, uint64_t end, enum guard guard)
{
    pthread_mutex_lock(&lock);
    const struct pages *pages = pages_at(address);
    if (pages) {
        start = start > pages->start ? start : pages->start;
        end = end < pages->end ? end : pages->end;
    }
    if (pages && start < end) {
        set_guard(start, end, guard);
        note_lowered(start, end);
    }
    pthread_mutex_unlock(&lock);
}
