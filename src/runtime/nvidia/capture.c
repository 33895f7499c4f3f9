/* A library's call becomes nodes by being captured from a stream of our own.
 *
 * While any stream captures, the driver fails a wait for the whole context, and the capture with
 * it. So such a wait lets a capture end first. A capture cannot do the same, as the wait may be for
 * work that needs the capturing thread to go on: it gives up instead. */
#include "base/array.h"
#include "runtime/nvidia/graph_nodes.h"

static pthread_mutex_t captor_lock = PTHREAD_MUTEX_INITIALIZER; /* guards each GPU's `captor` */
static pthread_rwlock_t exclusion = PTHREAD_RWLOCK_INITIALIZER; /* waits read, a capture writes */

hipError_t gpu_outside_captures(hipError_t (*function)(void *data), void *data)
{
    pthread_rwlock_rdlock(&exclusion);
    hipError_t result = function(data);
    pthread_rwlock_unlock(&exclusion);
    return result;
}

/* A library that is being captured takes its workspace from stream-ordered memory. */
bool gpu_can_capture(const struct device *device)
{
    return driver.cuStreamBeginCaptureToGraph && gpu_of(device)->has_pools;
}

typedef ARRAY(void *) handle_list;

/* The driver's list lasts only as long as the capture. */
static hipError_t enqueue_and_list_ends(const struct native_call *call, void *stream,
                                        handle_list *out_ends)
{
    int status;
    void *const *ends;
    const void *edges;
    size_t count;
    TRY(call->routine->enqueue(call->arguments, stream));
    TRY(DRIVER(cuStreamGetCaptureInfo, stream, &status, NULL, NULL, &ends, &edges, &count));
    if (status != CU_STREAM_CAPTURE_STATUS_ACTIVE)
        return hipErrorStreamCaptureInvalidated;
    for (size_t i = 0; i < count; i++)
        if (!array_push(out_ends, ends[i]))
            return hipErrorOutOfMemory;
    return hipSuccess;
}

static hipError_t capture(struct gpu *gpu, struct gpu_node_place place,
                          const struct native_call *call, handle_list *out_ends)
{
    if (!gpu->captor)
        TRY(DRIVER(cuStreamCreateWithPriority, &gpu->captor, CU_STREAM_NON_BLOCKING, 0));
    TRY(DRIVER(cuStreamBeginCaptureToGraph, gpu->captor, *place.graph, place.after, NULL,
               place.after_count, CU_STREAM_CAPTURE_MODE_RELAXED));
    hipError_t result = enqueue_and_list_ends(call, gpu->captor, out_ends);
    *place.graph = NULL;
    hipError_t ended = DRIVER(cuStreamEndCapture, gpu->captor, place.graph);
    return result == hipSuccess ? ended : result;
}

hipError_t gpu_capture(struct device *device, struct gpu_node_place place,
                       const struct native_call *call, void **out_end)
{
    handle_list ends = {0};
    hipError_t result = hipErrorNotReady;
    pthread_mutex_lock(&captor_lock);
    if (pthread_rwlock_trywrlock(&exclusion) == 0) {
        result = capture(gpu_of(device), place, call, &ends);
        pthread_rwlock_unlock(&exclusion);
    }
    pthread_mutex_unlock(&captor_lock);
    if (result == hipSuccess && ends.count == 1)
        *out_end = ends.items[0];
    else if (result == hipSuccess)
        result = DRIVER(cuGraphAddEmptyNode, out_end, *place.graph, ends.items, ends.count);
    array_free(&ends);
    return result;
}
