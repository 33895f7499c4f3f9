#include "runtime/core/handle.h"

#include "runtime/core/runtime.h"

#include <stdlib.h>

/* From the low bits up. With 47 in all, a handle passes wherever a user-space pointer does. The
 * generation is never 0, which keeps clear of small constants such as hipStreamPerThread. */
enum { KIND_BITS = 5, INDEX_BITS = 24, GENERATION_BITS = 18, PAGE_BITS = 12 };
enum { PAGE_SLOTS = 1 << PAGE_BITS, MAX_SLOTS = 1 << INDEX_BITS };

/* Slots wait in line before they are reused, so that a generation takes long to come round. */
enum { RESTING_SLOTS = 256 };

struct slot {
    _Atomic uintptr_t handle; /* 0 while closed */
    _Atomic(void *) object;
    uint32_t generation, next_free;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic(struct slot *) pages[MAX_SLOTS / PAGE_SLOTS];
static uint32_t slot_count, free_count, first_free, last_free;

__attribute__((constructor)) static void guard_lock(void)
{
    hold_across_fork(&lock, RANK_HANDLE);
}

static struct slot *slot_at(uint32_t index)
{
    struct slot *page = atomic_load_explicit(&pages[index / PAGE_SLOTS], memory_order_acquire);
    return page ? &page[index % PAGE_SLOTS] : NULL;
}

static uint32_t index_of(const void *handle)
{
    return ((uintptr_t)handle >> KIND_BITS) % MAX_SLOTS;
}

static struct slot *take_slot(uint32_t *out_index)
{
    if (free_count > RESTING_SLOTS || (free_count && slot_count == MAX_SLOTS)) {
        struct slot *slot = slot_at(*out_index = first_free);
        first_free = slot->next_free;
        free_count--;
        return slot;
    }
    if (slot_count == MAX_SLOTS)
        return NULL;
    if (!slot_at(slot_count))
        pages[slot_count / PAGE_SLOTS] = calloc(PAGE_SLOTS, sizeof(struct slot));
    struct slot *slot = slot_at(slot_count);
    if (slot)
        *out_index = slot_count++;
    return slot;
}

void *handle_open(enum handle_kind kind, void *object)
{
    uintptr_t handle = 0;
    uint32_t index;
    pthread_mutex_lock(&lock);
    struct slot *slot = take_slot(&index);
    if (slot) {
        slot->generation = slot->generation % ((1 << GENERATION_BITS) - 1) + 1;
        handle = ((uintptr_t)slot->generation << INDEX_BITS | index) << KIND_BITS | kind;
        atomic_store_explicit(&slot->object, object, memory_order_release);
        atomic_store_explicit(&slot->handle, handle, memory_order_release);
    }
    pthread_mutex_unlock(&lock);
    return (void *)handle; // NOLINT(performance-no-int-to-ptr): it is never dereferenced
}

void *handle_find(enum handle_kind kind, const void *handle)
{
    const struct slot *slot = slot_at(index_of(handle));
    if (!slot || (uintptr_t)handle % HANDLE_KIND_LIMIT != kind)
        return NULL;
    void *object = atomic_load_explicit(&slot->object, memory_order_acquire);
    return atomic_load_explicit(&slot->handle, memory_order_acquire) == (uintptr_t)handle ? object
                                                                                          : NULL;
}

void *handle_close(enum handle_kind kind, const void *handle)
{
    pthread_mutex_lock(&lock);
    void *object = handle_find(kind, handle);
    if (object) {
        uint32_t index = index_of(handle);
        struct slot *slot = slot_at(index);
        atomic_store_explicit(&slot->handle, 0, memory_order_release);
        atomic_store_explicit(&slot->object, NULL, memory_order_release);
        if (free_count++)
            slot_at(last_free)->next_free = index;
        else
            first_free = index;
        last_free = index;
    }
    pthread_mutex_unlock(&lock);
    return object;
}
