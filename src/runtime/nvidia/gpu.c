/* Contexts, and the rule that a host function must not call the driver. */
#include "runtime/nvidia/gpu.h"

#include <stdlib.h>

_Static_assert(hipDeviceScheduleSpin == CU_CTX_SCHED_SPIN &&
                   hipDeviceScheduleYield == CU_CTX_SCHED_YIELD &&
                   hipDeviceScheduleBlockingSync == CU_CTX_SCHED_BLOCKING_SYNC,
               "the flags pass unchanged");

struct leftover {
    struct leftover *next;
    struct device *device;
    int (*destroy)(void *handle);
    void *handle;
};

static FAST_THREAD_LOCAL bool in_host_function;
static _Atomic(struct leftover *) leftovers;

/* Threads that race each retain the same context, which is never released. */
static hipError_t make_current(struct device *device)
{
    struct gpu *gpu = gpu_of(device);
    void *context = atomic_load_explicit(&gpu->context, memory_order_acquire), *current = NULL;
    if (unlikely(!context)) {
        unsigned schedule = device->flags & hipDeviceScheduleMask;
        if (schedule)
            TRY(DRIVER(cuDevicePrimaryCtxSetFlags, gpu->id, schedule));
        TRY(DRIVER(cuDevicePrimaryCtxRetain, &context, gpu->id));
        gpu->context = context;
    }
    /* A CUDA library in the same process may have changed it since our last call. */
    TRY(DRIVER(cuCtxGetCurrent, &current));
    return likely(current == context) ? hipSuccess : DRIVER(cuCtxSetCurrent, context);
}

static void clear_leftovers(void)
{
    for (struct leftover *item = atomic_exchange(&leftovers, NULL), *next; item; item = next) {
        next = item->next;
        if (make_current(item->device) == hipSuccess)
            item->destroy(item->handle);
        free(item);
    }
}

hipError_t gpu_enter(struct device *device)
{
    return unlikely(in_host_function) ? hipErrorNotSupported : make_current(device);
}

void gpu_dispose(struct device *device, int (*destroy)(void *handle), void *handle)
{
    if (!handle)
        return;
    if (!in_host_function) {
        if (make_current(device) == hipSuccess)
            destroy(handle);
        return;
    }
    struct leftover *item = malloc(sizeof *item);
    if (!item)
        return;
    *item = (struct leftover){leftovers, device, destroy, handle};
    while (!atomic_compare_exchange_weak(&leftovers, &item->next, item))
        continue;
}

void gpu_collect(void)
{
    if (unlikely(atomic_load_explicit(&leftovers, memory_order_relaxed)) && !in_host_function)
        clear_leftovers();
}

static void run_host_function(void *data)
{
    struct host_command command = *(struct host_command *)data;
    free(data);
    in_host_function = true;
    command.function(command.data);
    in_host_function = false;
}

hipError_t gpu_add_host_function(void *stream, struct host_command command)
{
    struct host_command *kept = malloc(sizeof *kept);
    if (!kept)
        return hipErrorOutOfMemory;
    *kept = command;
    hipError_t result = DRIVER(cuLaunchHostFunc, stream, run_host_function, kept);
    if (result != hipSuccess)
        free(kept);
    return result;
}

hipError_t gpu_after_wait(struct device *device, hipError_t result)
{
    struct mailbox *mailbox = atomic_load_explicit(&gpu_of(device)->mailbox, memory_order_acquire);
    return mailbox ? mailbox_drain(mailbox, result) : result;
}
