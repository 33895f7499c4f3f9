/* Contexts, and the rule that a host function must not call the driver. */
#include "runtime/nvidia/gpu.h"

#include "base/descriptor.h"

#include <signal.h>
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

/* A CUDA library in the same process has its own idea of the thread's current context. */
static FAST_THREAD_LOCAL struct {
    void *theirs, *ours; /* `ours` is NULL unless it stands in for `theirs` */
} swap;

static void restore_context(void)
{
    void *current = NULL;
    if (swap.ours && driver.cuCtxGetCurrent(&current) == CUDA_SUCCESS && current == swap.ours)
        driver.cuCtxSetCurrent(swap.theirs);
    swap.ours = NULL;
}

/* A thread that has none may keep the first GPU's, which CUDA's runtime would give it too. */
static hipError_t swap_context(const struct gpu *gpu)
{
    void *context = gpu->context, *current = NULL;
    TRY(DRIVER(cuCtxGetCurrent, &current));
    if (current == context)
        return hipSuccess;
    TRY(DRIVER(cuCtxSetCurrent, context));
    if (!current && gpu->id == 0)
        return hipSuccess;
    if (!swap.ours || current != swap.ours)
        swap.theirs = current;
    swap.ours = context;
    this_thread.at_return = restore_context;
    return hipSuccess;
}

/* Only a HIP call says this, since a program may well end with a reset. */
static void report_reset(void)
{
    static atomic_bool reported;
    restore_context();
    if (!atomic_exchange(&reported, true))
        report("CUDA code in this process has reset the GPU, and with it all of HIP's memory, "
               "streams and modules there");
}

static bool was_reset(const struct gpu *gpu, void *context)
{
    uint64_t id = 0;
    int result = driver.cuCtxGetId(context, &id);
    if (likely(result == CUDA_SUCCESS))
        return id != gpu->context_id;
    return result == CUDA_ERROR_CONTEXT_IS_DESTROYED || result == CUDA_ERROR_INVALID_CONTEXT;
}

/* Threads that race each retain the same context, which is never released. */
static hipError_t retain_context(struct device *device)
{
    struct gpu *gpu = gpu_of(device);
    unsigned schedule = device->flags & hipDeviceScheduleMask;
    void *context;
    uint64_t id = 0;
    if (schedule)
        TRY(DRIVER(cuDevicePrimaryCtxSetFlags, gpu->id, schedule));
    unsigned plugs = descriptors_plug(); /* the driver opens its device files here */
    hipError_t retained = DRIVER(cuDevicePrimaryCtxRetain, &context, gpu->id);
    descriptors_unplug(plugs);
    TRY(retained);
    TRY(DRIVER(cuCtxGetId, context, &id));
    gpu->context_id = id;
    gpu->context = context;
    return hipSuccess;
}

static hipError_t make_current(struct device *device)
{
    struct gpu *gpu = gpu_of(device);
    if (unlikely(!gpu->context))
        TRY(retain_context(device));
    if (unlikely(was_reset(gpu, gpu->context))) {
        this_thread.at_return = report_reset;
        return hipErrorContextIsDestroyed;
    }
    return swap_context(gpu);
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

hipError_t gpu_load_own_kernel(_Atomic(void *) *kernel, const char *ptx, const char *name)
{
    if (*kernel)
        return hipSuccess;
    void *module, *function;
    TRY(DRIVER(cuModuleLoadDataEx, &module, ptx, 0, NULL, NULL));
    TRY(DRIVER(cuModuleGetFunction, &function, module, name));
    *kernel = function;
    return hipSuccess;
}

void gpu_dispose(struct device *device, int (*destroy)(void *handle), void *handle)
{
    if (!handle)
        return;
    if (in_host_function) {
        gpu_dispose_later(device, destroy, handle);
        return;
    }
    bool swapped = swap.ours;
    if (make_current(device) == hipSuccess)
        destroy(handle);
    if (!swapped) /* no HIP call need be running: a library may be closing */
        restore_context();
}

void gpu_dispose_later(struct device *device, int (*destroy)(void *handle), void *handle)
{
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

void gpu_run_host_function(struct host_command command)
{
    in_host_function = true;
    command.function(command.data);
    in_host_function = false;
}

hipError_t gpu_start_thread(void *(*run)(void *), void *data)
{
    sigset_t all, before;
    pthread_t thread;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int error = pthread_create(&thread, NULL, run, data);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (error)
        return hipErrorOutOfMemory;
    pthread_detach(thread);
    return hipSuccess;
}

hipError_t gpu_after_wait(struct device *device, hipError_t result)
{
    struct mailbox *mailbox = atomic_load_explicit(&gpu_of(device)->mailbox, memory_order_acquire);
    return mailbox ? mailbox_drain(mailbox, result) : result;
}
