#include "runtime/check/objects.h"

#include "base/pages.h"
#include "runtime/check/block.h"
#include "runtime/check/check.h"
#include "runtime/check/describe.h"
#include "runtime/check/host_pages.h"
#include "runtime/check/host_watch.h"

#include <string.h>
#include <sys/mman.h>

enum {
    HEAP_MARGIN = 16,
    QUARANTINE_COUNT = 1 << 14,
    QUARANTINES_IN_ADDRESS_SPACE = 16,
};
#define QUARANTINE_BYTES ((size_t)256 << 30) /* of addresses */
#define HEAP_QUARANTINE_BYTES ((size_t)32 << 20)

/* Freed memory whose addresses are not to be used again yet. */
struct quarantine {
    struct held {
        const char *address;
        struct heap_span span;
    } items[QUARANTINE_COUNT];
    size_t first, count, bytes;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct range_map objects;
static struct object *dying, **dying_end = &dying; /* running operations may still use these */
static struct quarantine freed_pages, freed_heap;

void objects_start(void)
{
    hold_across_fork(&lock, RANK_CHECK);
    heap_spread_out(); /* so that a shifted pointer lands in no other object */
}

static struct object *starting_at(const void *address)
{
    struct object *object = (struct object *)range_map_find(&objects, address);
    return object && object->range.base == address ? object : NULL;
}

static void await_operations(struct object *object)
{
    object->unused_from = next_serial;
    if (object->dying)
        return;
    object->dying = true;
    object->next_dying = NULL;
    *dying_end = object;
    dying_end = &object->next_dying;
}

static void drop(struct object *object)
{
    range_map_remove(&objects, &object->range);
    object->dropped = true;
    await_operations(object);
}

void objects_collect(uint64_t serial)
{
    pthread_mutex_lock(&lock);
    while (dying && dying->unused_from <= serial) {
        struct object *object = dying;
        dying = object->next_dying;
        object->dying = false;
        shadow_free(&object->shadow);
        free(object->pattern.lifted);
        object->pattern.lifted = NULL;
        if (!object->dropped)
            continue;
        if (object->later)
            object->later->earlier = object->earlier;
        if (object->earlier)
            object->earlier->later = object->later;
        free(object);
    }
    if (!dying)
        dying_end = &dying;
    pthread_mutex_unlock(&lock);
}

static void add(struct object *object, char *base, size_t size)
{
    object->range = (struct range){.base = base, .size = size + 1};
    object->size = size;
    object->alive = (struct check_bounds){(uintptr_t)base, size, BOUNDS_ALLOCATION, object};
    object->inner = object->alive;
    object->dead = (struct check_bounds){(uintptr_t)base, 0, BOUNDS_ALLOCATION, object};
    object->died = UINT64_MAX;
    /* The host writes to every other kind unseen. */
    shadow_create(&object->shadow, size, object->kind == MEMORY_DEVICE, false);
    object->shadow.base = (uintptr_t)base / WORD_BYTES * WORD_BYTES;
    object->shadow.end = (uintptr_t)base + size;

    pthread_mutex_lock(&lock);
    object->born = next_serial;
    struct object *earlier = starting_at(base);
    if (earlier && earlier->died != UINT64_MAX) {
        drop(earlier);
        object->earlier = earlier;
        earlier->later = object;
        if (object->range.size < earlier->range.size)
            object->range.size = earlier->range.size;
    }
    check_need(range_map_insert(&objects, &object->range));
    pthread_mutex_unlock(&lock);
}

/* A pool hands out a block while the work that precedes its hipFreeAsync may still be using it. */
static void give_pattern(struct object *object, const struct range *range)
{
    pthread_mutex_lock(&lock);
    const struct object *earlier = starting_at(range->base);
    bool is_filled = earlier && earlier->is_freed_in_stream;
    pthread_mutex_unlock(&lock);
    if (!is_filled)
        pattern_fill(range->base, range->size, !earlier);
    object->pattern.stage = PATTERN_KEPT;
}

static bool is_watched(const struct object *object)
{
    return object->kind != MEMORY_DEVICE && object_is_on_host(object) &&
           (active_checks & CHECK_RACE);
}

void object_list_allocation(const struct allocation *allocation)
{
    host_watch_pause();
    struct object *object = calloc(1, sizeof *object);
    check_need(object != NULL);
    object->kind = allocation->kind;
    object->internal = allocation->owner && !allocation->owner->take_back;
    object->is_coherent = allocation->kind == MEMORY_DEVICE && allocation->flags;
    object->allocated = origin_capture();
    if (object->kind == MEMORY_DEVICE && !object->internal && (active_checks & CHECK_INIT))
        give_pattern(object, &allocation->range);
    add(object, allocation->range.base, allocation->range.size);
    if (is_watched(object))
        host_pages_add(object);
}

void object_unlist_allocation(const struct allocation *allocation)
{
    host_watch_pause();
    const struct range *range = &allocation->range;
    struct origin origin = origin_capture();
    pthread_mutex_lock(&lock);
    /* Registered ranges may overlap. */
    struct object *object =
        (struct object *)range_map_starting_at(&objects, range->base, range->size + 1, NULL)
            ?: starting_at(range->base);
    pthread_mutex_unlock(&lock);
    if (!object)
        return;
    if (is_watched(object))
        host_pages_remove(object);
    pthread_mutex_lock(&lock);
    object->freed = origin;
    object->died = next_serial;
    /* The addresses of the later kinds are the program's to use again. */
    if (object->kind >= MEMORY_REGISTERED)
        drop(object);
    else
        await_operations(object);
    pthread_mutex_unlock(&lock);
}

static void forget_freed(const void *address)
{
    struct object *object = starting_at(address);
    if (object)
        drop(object);
}

/* Returns a span that must leave to make room, or one with no base. */
static struct heap_span make_room(struct quarantine *quarantine, size_t limit)
{
    if (quarantine->count < QUARANTINE_COUNT && quarantine->bytes <= limit)
        return (struct heap_span){0};
    struct held oldest = quarantine->items[quarantine->first];
    quarantine->first = (quarantine->first + 1) % QUARANTINE_COUNT;
    quarantine->count--;
    quarantine->bytes -= oldest.span.size;
    forget_freed(oldest.address);
    return oldest.span;
}

static void hold(struct quarantine *quarantine, struct held held, size_t limit,
                 void (*release)(struct heap_span))
{
    pthread_mutex_lock(&lock);
    for (struct heap_span oldest; (oldest = make_room(quarantine, limit)).base;) {
        pthread_mutex_unlock(&lock);
        release(oldest);
        pthread_mutex_lock(&lock);
    }
    quarantine->items[(quarantine->first + quarantine->count++) % QUARANTINE_COUNT] = held;
    quarantine->bytes += held.span.size;
    pthread_mutex_unlock(&lock);
}

static size_t quarantine_bytes(void)
{
    size_t share = address_space_size() / QUARANTINES_IN_ADDRESS_SPACE;
    return share < QUARANTINE_BYTES ? share : QUARANTINE_BYTES;
}

static void release_pages(struct heap_span span)
{
    heap_free(span, false);
}

static void release_heap_block(struct heap_span span)
{
    free(span.base);
}

void object_release_pages(const struct allocation *allocation, struct heap_span span, bool remapped)
{
    /* Fresh pages in place of the old give the memory back, and end any sharing. */
    bool emptied = remapped || span.size >= PATTERN_MAPPED_SIZE
                       ? heap_map_over(span.base, span.size, PROT_READ | PROT_WRITE)
                       : madvise(span.base, span.size, MADV_DONTNEED) == 0;
    if (emptied) {
        hold(&freed_pages, (struct held){allocation->range.base, span}, quarantine_bytes(),
             release_pages);
        return;
    }
    pthread_mutex_lock(&lock);
    forget_freed(allocation->range.base);
    pthread_mutex_unlock(&lock);
    heap_free(span, true);
}

void *object_kernel_malloc(size_t size)
{
    struct object *object = calloc(1, sizeof *object);
    char *memory = object && size && size < PTRDIFF_MAX / 2 ? malloc(size + HEAP_MARGIN) : NULL;
    if (!memory) {
        free(object);
        return NULL;
    }
    object->kind = MEMORY_DEVICE;
    object->on_heap = true;
    add(object, memory, size);
    return memory;
}

void object_kernel_free(void *address)
{
    pthread_mutex_lock(&lock);
    struct object *object = starting_at(address);
    size_t size = object && object->on_heap ? object->alive.size : 0;
    if (size) {
        object->alive.size = object->inner.size = 0;
        object->shadow.end = object->shadow.base;
        object->died = next_serial;
        await_operations(object);
    }
    pthread_mutex_unlock(&lock);
    if (size)
        hold(&freed_heap, (struct held){address, {address, size}}, HEAP_QUARANTINE_BYTES,
             release_heap_block);
    else if (active_checks & CHECK_MEMORY)
        describe_bad_free(this_block, (uintptr_t)address);
}

struct object *object_find(uint64_t address, uint64_t serial)
{
    pthread_mutex_lock(&lock);
    struct object *object = (struct object *)range_map_find(&objects, (void *)(uintptr_t)address);
    while (object && object->born > serial && object->earlier)
        object = object->earlier;
    pthread_mutex_unlock(&lock);
    return object;
}

void object_share(const void *address)
{
    pthread_mutex_lock(&lock);
    const struct object *object = starting_at(address);
    if (object && object->shadow.states)
        pattern_give_up(&object->shadow);
    pthread_mutex_unlock(&lock);
}

void object_free_in_stream(const void *address)
{
    pthread_mutex_lock(&lock);
    struct object *object = starting_at(address);
    if (object)
        object->is_freed_in_stream = true;
    pthread_mutex_unlock(&lock);
}

static void forget_accesses(struct range *range, void *unused)
{
    (void)unused;
    const struct object *object = (struct object *)range;
    shadow_forget_accesses(&object->shadow, object->size);
}

void objects_forget_accesses(void)
{
    pthread_mutex_lock(&lock);
    range_map_each(&objects, forget_accesses, NULL);
    pthread_mutex_unlock(&lock);
}

typedef ARRAY(struct object) object_list;

static void note_leak(struct range *range, void *list)
{
    const struct object *object = (struct object *)range;
    if (object->died == UINT64_MAX && !object->internal && object->kind != MEMORY_REGISTERED)
        check_need(array_push((object_list *)list, *object));
}

void objects_report_leaks(void)
{
    object_list leaks = {0};
    pthread_mutex_lock(&lock);
    range_map_each(&objects, note_leak, &leaks);
    pthread_mutex_unlock(&lock);
    for (size_t i = 0; i < leaks.count; i++)
        describe_leak(&leaks.items[i]);
    array_free(&leaks);
}
