/* A release that ran as a host function would stall the stream, and could deadlock: it waits for a
 * lock whose holder is in the driver, which waits for host functions. So the program's own threads
 * run each release, once its event has passed. */
#include "runtime/nvidia/gpu.h"

#include <stdlib.h>

struct cleanup {
    _Atomic(struct cleanup *) next;
    struct event *done;
    struct host_command release;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic(struct cleanup *) oldest;
static _Atomic(struct cleanup *) *end = &oldest;

/* Unless `all`, it stops at the first that is unfinished. */
static void run_finished(bool all)
{
    struct cleanup *finished = NULL, *item;
    pthread_mutex_lock(&lock);
    _Atomic(struct cleanup *) *link = &oldest;
    while ((item = *link)) {
        if (event_wait(item->done, WAIT_POLL) == hipSuccess) {
            *link = item->next;
            item->next = finished;
            finished = item;
        } else if (all) {
            link = &item->next;
        } else {
            break;
        }
    }
    if (!item)
        end = link;
    pthread_mutex_unlock(&lock);
    while ((item = finished)) {
        finished = item->next;
        item->release.function(item->release.data);
        event_release(item->done);
        free(item);
    }
}

hipError_t gpu_cleanup_after_event(struct event *done, struct host_command release)
{
    struct cleanup *item = malloc(sizeof *item);
    if (!item)
        return hipErrorOutOfMemory;
    event_retain(done);
    *item = (struct cleanup){.done = done, .release = release};
    pthread_mutex_lock(&lock);
    *end = item;
    end = &item->next;
    pthread_mutex_unlock(&lock);
    return hipSuccess;
}

hipError_t gpu_cleanup_after(struct stream *stream, struct host_command release)
{
    gpu_cleanup_oldest();
    struct event *done;
    TRY(event_create(stream->device, hipEventDisableTiming, &done));
    hipError_t result = event_record(done, stream);
    if (result == hipSuccess)
        result = gpu_cleanup_after_event(done, release);
    event_release(done);
    return result;
}

void gpu_cleanup_oldest(void)
{
    run_finished(false);
}

void gpu_cleanup_finished(void)
{
    if (unlikely(atomic_load_explicit(&oldest, memory_order_relaxed)))
        run_finished(true);
}
