/* The driver runs one host function at a time in the whole process, so one that waited for another
 * would hang. Here each stream that has some to run gets a thread, its usher. The stream writes a
 * function's ticket when it comes to it, and waits until the usher has written that ticket too. */
#include "runtime/nvidia/gpu.h"

#include "base/pages.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { MOST_USHERS = 4096, EAGER_POLLS = 200, SHORTEST_NAP_NS = 10000, LONGEST_NAP_NS = 200000 };

struct call {
    struct call *next;
    struct host_command command;
    uint32_t ticket;
    atomic_bool withdrawn; /* the stream will never come to it */
};

/* Tickets go on counting when it passes to another stream, so a late reader is still let go. */
struct usher {
    _Atomic uint32_t reached, finished;
    uint32_t last_ticket;
    uint64_t queue;            /* whose calls these are */
    struct call *first, *last; /* it has a thread as long as there are any */
};

/* Guards every usher but for its atomic fields, and each GPU's table of them. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static atomic_size_t unfinished_calls;

bool any_host_function_unfinished(void)
{
    return unfinished_calls > 0;
}

static void end_call(struct call *call)
{
    unfinished_calls--;
    free(call);
}

static void await_stream(const struct usher *usher, const struct call *call)
{
    long nap = SHORTEST_NAP_NS;
    for (unsigned polls = 0; usher->reached != call->ticket && !call->withdrawn; polls++) {
        if (polls < EAGER_POLLS) {
            sched_yield();
            continue;
        }
        nanosleep(&(struct timespec){.tv_nsec = nap}, NULL);
        if (nap < LONGEST_NAP_NS)
            nap += SHORTEST_NAP_NS;
    }
}

static void *run_usher(void *data)
{
    struct usher *usher = data;
    pthread_mutex_lock(&lock);
    for (struct call *call; (call = usher->first); end_call(call)) {
        pthread_mutex_unlock(&lock);
        await_stream(usher, call);
        if (!call->withdrawn)
            gpu_run_host_function(call->command);
        usher->finished = call->ticket;
        pthread_mutex_lock(&lock);
        usher->first = call->next;
    }
    pthread_mutex_unlock(&lock);
    return NULL;
}

/* The table is our own memory, so that it can still be polled after the context has been reset. */
static hipError_t open_table(struct gpu *gpu)
{
    size_t page = page_size(); /* the driver pins whole ones */
    size_t size = (MOST_USHERS * sizeof *gpu->ushers + page - 1) / page * page;
    struct usher *table = aligned_alloc(page, size);
    if (!table)
        return hipErrorOutOfMemory;
    memset(table, 0, size);
    hipError_t result = DRIVER(cuMemHostRegister, table, size, CU_MEMHOSTREGISTER_DEVICEMAP);
    if (result == hipSuccess)
        gpu->ushers = table;
    else
        free(table);
    return result;
}

/* The queue's own, or else an idle one. */
static struct usher *find_usher(struct gpu *gpu, uint64_t queue)
{
    struct usher *idle = NULL;
    for (struct usher *usher = gpu->ushers; usher < gpu->ushers + gpu->ushers_used; usher++) {
        if (usher->queue == queue)
            return usher;
        if (!usher->first)
            idle = usher;
    }
    return idle || gpu->ushers_used == MOST_USHERS ? idle : &gpu->ushers[gpu->ushers_used++];
}

static hipError_t hand_over(struct gpu *gpu, uint64_t queue, struct call *call,
                            struct usher **out_usher)
{
    if (!gpu->ushers)
        TRY(open_table(gpu));
    struct usher *usher = *out_usher = find_usher(gpu, queue);
    if (!usher)
        return hipErrorOutOfMemory;
    if (!usher->first)
        TRY(gpu_start_thread(run_usher, usher));
    usher->queue = queue;
    call->ticket = ++usher->last_ticket;
    *(usher->first ? &usher->last->next : &usher->first) = call;
    usher->last = call;
    return hipSuccess;
}

/* As one batch, so that no other thread's command comes between the two. */
static hipError_t enqueue_pause(void *stream, struct usher *usher, uint32_t ticket)
{
    char *mapped;
    TRY(DRIVER(cuMemHostGetDevicePointer, (void **)&mapped, usher, 0));
    struct driver_value_step steps[] = {
        {.operation = CU_STREAM_MEM_OP_WRITE_VALUE_32,
         .address = mapped + offsetof(struct usher, reached),
         .value = ticket},
        {.operation = CU_STREAM_MEM_OP_WAIT_VALUE_32,
         .address = mapped + offsetof(struct usher, finished),
         .value = ticket,
         .flags = CU_STREAM_WAIT_VALUE_GEQ},
    };
    return DRIVER(cuStreamBatchMemOp, stream, COUNT_OF(steps), steps, 0);
}

static hipError_t submit_to_usher(struct gpu *gpu, uint64_t queue, void *stream, struct call *call)
{
    struct usher *usher;
    pthread_mutex_lock(&lock);
    hipError_t result = hand_over(gpu, queue, call, &usher);
    uint32_t ticket = call->ticket;
    pthread_mutex_unlock(&lock);
    if (result != hipSuccess) {
        end_call(call);
        return result;
    }
    result = enqueue_pause(stream, usher, ticket);
    if (result != hipSuccess)
        call->withdrawn = true;
    return result;
}

static void run_for_driver(void *data)
{
    struct call *call = data;
    gpu_run_host_function(call->command);
    end_call(call);
}

hipError_t submit_host_function(struct device *device, uint64_t queue, void *stream,
                                struct host_command command)
{
    struct call *call = calloc(1, sizeof *call);
    if (!call)
        return hipErrorOutOfMemory;
    call->command = command;
    unfinished_calls++;
    if (device->properties.concurrentManagedAccess)
        return submit_to_usher(gpu_of(device), queue, stream, call);
    /* Such a card lets only the driver's own host functions touch managed memory. */
    hipError_t result = DRIVER(cuLaunchHostFunc, stream, run_for_driver, call);
    if (result != hipSuccess)
        end_call(call);
    return result;
}
