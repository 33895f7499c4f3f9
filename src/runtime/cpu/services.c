#include "runtime/cpu/services.h"

#include "abi/primitives.h"
#include "runtime/core/printf.h"
#include "runtime/cpu/backend.h"
#include "runtime/cpu/compute_unit.h"
#include "runtime/cpu/executor.h"
#include "runtime/cpu/fault.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* As on ROCm, the heap grows past hipLimitMallocHeapSize, which is only its starting size. */
struct heap_block {
    struct heap_block *next, **link;
};

static pthread_mutex_t heap_lock = PTHREAD_MUTEX_INITIALIZER;
static struct heap_block *heaps[MAX_DEVICES];

__attribute__((constructor)) static void guard_heap_lock(void)
{
    hold_across_fork(&heap_lock, RANK_BACKEND);
}

static void *kernel_malloc(const struct device *device, size_t size)
{
    if (size == 0 || size > device->properties.totalGlobalMem)
        return NULL;
    if (unlikely(cpu_checker))
        return cpu_checker->kernel_malloc(size);
    struct heap_block *block = malloc(sizeof *block + size);
    if (!block)
        return NULL;
    pthread_mutex_lock(&heap_lock);
    block->link = &heaps[device->ordinal];
    block->next = *block->link;
    if (block->next)
        block->next->link = &block->next;
    *block->link = block;
    pthread_mutex_unlock(&heap_lock);
    return block + 1;
}

static void kernel_free(void *address)
{
    if (!address)
        return;
    if (unlikely(cpu_checker)) {
        cpu_checker->kernel_free(address);
        return;
    }
    struct heap_block *block = (struct heap_block *)address - 1;
    pthread_mutex_lock(&heap_lock);
    *block->link = block->next;
    if (block->next)
        block->next->link = block->link;
    pthread_mutex_unlock(&heap_lock);
    free(block);
}

void device_heap_clear(const struct device *device)
{
    pthread_mutex_lock(&heap_lock);
    for (struct heap_block *block = heaps[device->ordinal], *next; block; block = next) {
        next = block->next;
        free(block);
    }
    heaps[device->ordinal] = NULL;
    pthread_mutex_unlock(&heap_lock);
}

static void *pointer(uint64_t bits)
{
    return (void *)(uintptr_t)bits; // NOLINT(performance-no-int-to-ptr): the service's arguments
}

static _Noreturn void abort_for_want_of_room(uint64_t room)
{
    char cause[96];
    snprintf(cause, sizeof cause,
             "needs more than a thread's %" PRIu64 " bytes for local arrays of run-time size",
             room);
    fault_abort(cause);
}

uint64_t serve_lane(struct cpu_thread *thread, uint32_t id, uint64_t a, uint64_t b, uint64_t c)
{
    struct executor *executor = (struct executor *)thread;
    switch ((enum device_service)id) {
    case SERVICE_PRINTF_BEGIN: return (uintptr_t)message_begin();
    case SERVICE_PRINTF_VALUE: message_add_value(pointer(a), b); return a;
    case SERVICE_PRINTF_STRING: message_add_string(pointer(a), pointer(b), c); return a;
    case SERVICE_PRINTF_END: return (uint64_t)(int64_t)message_end(pointer(a));
    case SERVICE_MALLOC: return (uintptr_t)kernel_malloc(executor->running->module->device, a);
    case SERVICE_FREE: kernel_free(pointer(a)); return 0;
    case SERVICE_ASSERT:
        executor->has_asserted = true;
        report_assertion(pointer(a));
        return 0;
    case SERVICE_TRAP: fault_abort("aborted");
    case SERVICE_COMPUTE_UNIT: return compute_unit_get(executor);
    case SERVICE_WILD_CALL: fault_abort(wild_call_cause(a, b));
    case SERVICE_NO_ROOM: abort_for_want_of_room(a);
    }
    fault_abort("asked for a service that this runtime lacks");
}
