/* Making streams and events, and the calls about events that name no stream. */
#include "runtime/cuda/face.h"

cudaError_t cudaStreamCreate(cudaStream_t *stream)
{
    return CUDA(hipStreamCreate(stream), stream);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned int flags)
{
    return CUDA(hipStreamCreateWithFlags(stream, flags), stream, flags);
}

/* No priority is lower than the usual one. */
cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned int flags, int priority)
{
    return CUDA(hipStreamCreateWithPriority(stream, flags, priority < 0 ? priority : 0), stream,
                flags, priority);
}

hipError_t cuda_get_priority_range(int *out_least, int *out_greatest)
{
    if (out_least)
        *out_least = 0;
    return hipDeviceGetStreamPriorityRange(NULL, out_greatest);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest)
{
    return CUDA(cuda_get_priority_range(least, greatest), least, greatest);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    return CUDA(hipStreamDestroy(stream), stream);
}

cudaError_t cudaEventCreate(cudaEvent_t *event)
{
    return CUDA(hipEventCreate(event), event);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned int flags)
{
    return CUDA(flags >= 2 * cudaEventInterprocess ? hipErrorInvalidValue
                                                   : hipEventCreateWithFlags(event, flags),
                event, flags);
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    return CUDA(hipEventDestroy(event), event);
}

cudaError_t cudaEventQuery(cudaEvent_t event)
{
    return CUDA(hipEventQuery(event), event);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    return CUDA(hipEventSynchronize(event), event);
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t stop)
{
    return CUDA(hipEventElapsedTime(milliseconds, start, stop), milliseconds, start, stop);
}
