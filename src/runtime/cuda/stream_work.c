/* The calls that name a stream, but for copies and launches. See per_thread.c. */
#include "runtime/cuda/face.h"

#include "runtime/core/stream.h"

cudaError_t cudaStreamQuery(cudaStream_t stream)
{
    return CUDA(hipStreamQuery(ordered(stream)), stream);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    return CUDA(hipStreamSynchronize(ordered(stream)), stream);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned int flags)
{
    return CUDA(hipStreamWaitEvent(ordered(stream), event, flags), stream, event, flags);
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    return CUDA(hipEventRecord(event, ordered(stream)), event, stream);
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned int flags)
{
    return CUDA(hipEventRecordWithFlags(event, ordered(stream), flags), event, stream, flags);
}

/* The callback is given the stream as the program named it. */
cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback,
                                  void *userData, unsigned int flags)
{
    return CUDA(hipStreamAddCallback(stream, (hipStreamCallback_t)callback, userData, flags),
                stream, callback, userData, flags);
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *userData)
{
    return CUDA(hipLaunchHostFunc(ordered(stream), function, userData), stream, function, userData);
}

/* ---- Properties ---- */

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority)
{
    return CUDA(hipStreamGetPriority(ordered(stream), priority), stream, priority);
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned int *flags)
{
    return CUDA(hipStreamGetFlags(stream ?: hipStreamLegacy, flags), stream, flags);
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long *id)
{
    return CUDA(hipStreamGetId(ordered(stream), id), stream, id);
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int *device)
{
    return CUDA(hipStreamGetDevice(ordered(stream), device), stream, device);
}

static hipError_t get_stream_attribute(hipStream_t handle, cudaStreamAttrID attribute,
                                       cudaStreamAttrValue *out)
{
    struct stream *stream;
    TRY(out ? stream_find(handle, &stream) : hipErrorInvalidValue);
    switch (attribute) {
    case cudaStreamAttributeAccessPolicyWindow:
        out->accessPolicyWindow = cuda_window(stream->hints.window);
        return hipSuccess;
    case cudaStreamAttributeMemSyncDomain:
        out->memSyncDomain = stream->hints.domain;
        return hipSuccess;
    case cudaStreamAttributeMemSyncDomainMap:
        out->memSyncDomainMap = AS(cudaLaunchMemSyncDomainMap, stream->hints.domains);
        return hipSuccess;
    default: return hipStreamGetAttribute(handle, attribute, TWIN(out));
    }
}

static hipError_t set_stream_attribute(hipStream_t handle, cudaStreamAttrID attribute,
                                       const cudaStreamAttrValue *value)
{
    struct stream *stream;
    TRY(value ? stream_find(handle, &stream) : hipErrorInvalidValue);
    switch (attribute) {
    case cudaStreamAttributeAccessPolicyWindow:
        stream->hints.window = hip_window(value->accessPolicyWindow);
        return hipSuccess;
    case cudaStreamAttributeMemSyncDomain:
        stream->hints.domain = value->memSyncDomain;
        return hipSuccess;
    case cudaStreamAttributeMemSyncDomainMap:
        stream->hints.domains = AS(hipLaunchMemSyncDomainMap, value->memSyncDomainMap);
        return hipSuccess;
    case cudaStreamAttributePriority:
        stream->priority = value->priority < 0 ? -1 : 0;
        return hipSuccess;
    default: return hipStreamSetAttribute(handle, attribute, TWIN(value));
    }
}

static hipError_t copy_stream_attributes(hipStream_t to_handle, hipStream_t from_handle)
{
    struct stream *to, *from;
    TRY(stream_find(to_handle, &to));
    TRY(stream_find(from_handle, &from));
    to->hints = from->hints;
    to->wait_policy = from->wait_policy;
    return hipSuccess;
}

cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaStreamAttrID attribute,
                                   cudaStreamAttrValue *value)
{
    return CUDA(get_stream_attribute(ordered(stream), attribute, value), stream, attribute, value);
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID attribute,
                                   const cudaStreamAttrValue *value)
{
    return CUDA(set_stream_attribute(ordered(stream), attribute, value), stream, attribute, value);
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t dst, cudaStream_t src)
{
    return CUDA(copy_stream_attributes(ordered(dst), ordered(src)), dst, src);
}

/* ---- Memory ---- */

cudaError_t cudaMallocAsync(void **ptr, size_t size, cudaStream_t stream)
{
    return CUDA(hipMallocAsync(ptr, size, ordered(stream)), ptr, size, stream);
}

cudaError_t cudaMallocFromPoolAsync(void **ptr, size_t size, cudaMemPool_t pool,
                                    cudaStream_t stream)
{
    return CUDA(hipMallocFromPoolAsync(ptr, size, pool, ordered(stream)), ptr, size, pool, stream);
}

cudaError_t cudaFreeAsync(void *ptr, cudaStream_t stream)
{
    return CUDA(ptr ? hipFreeAsync(ptr, ordered(stream)) : hipSuccess, ptr, stream);
}

cudaError_t cudaMemPrefetchAsync(const void *ptr, size_t size, int device, cudaStream_t stream)
{
    return CUDA(hipMemPrefetchAsync(ptr, size, device, ordered(stream)), ptr, size, device, stream);
}

cudaError_t cudaMemPrefetchAsync_v2(const void *ptr, size_t size, cudaMemLocation location,
                                    unsigned int flags, cudaStream_t stream)
{
    return CUDA(
        hipMemPrefetchAsync_v2(ptr, size, AS(hipMemLocation, location), flags, ordered(stream)),
        ptr, size, location, flags, stream);
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *ptr, size_t size,
                                     unsigned int flags)
{
    return CUDA(hipStreamAttachMemAsync(ordered(stream), ptr, size, flags), stream, ptr, size,
                flags);
}

/* ---- Capture and graphs ---- */

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode)
{
    return CUDA(hipStreamBeginCapture(ordered(stream), mode), stream, mode);
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                          const cudaGraphNode_t *dependencies,
                                          const cudaGraphEdgeData *edges, size_t count,
                                          cudaStreamCaptureMode mode)
{
    return CUDA(cuda_check_edges(edges, count)
                    ?: hipStreamBeginCaptureToGraph(ordered(stream), graph,
                                                    count ? dependencies : NULL, NULL, count, mode),
                stream, graph, dependencies, edges, count, mode);
}

/* A capture into a graph of the program's has no need to be given it. */
cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph)
{
    return CUDA(hipStreamEndCapture(stream, graph ?: &(hipGraph_t){0}), stream, graph);
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus *status)
{
    return CUDA(hipStreamIsCapturing(ordered(stream), TWIN(status)), stream, status);
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus *status,
                                     unsigned long long *id, cudaGraph_t *graph,
                                     const cudaGraphNode_t **dependencies, size_t *count)
{
    return CUDA(hipStreamGetCaptureInfo_v2(stream, TWIN(status), id, graph, dependencies, count),
                stream, status, id, graph, dependencies, count);
}

/* No list of edges stands for plain ones. */
cudaError_t cudaStreamGetCaptureInfo_v3(cudaStream_t stream, cudaStreamCaptureStatus *status,
                                        unsigned long long *id, cudaGraph_t *graph,
                                        const cudaGraphNode_t **dependencies,
                                        const cudaGraphEdgeData **edges, size_t *count)
{
    return CUDA((edges ? *edges = NULL : NULL,
                 hipStreamGetCaptureInfo_v2(stream, TWIN(status), id, graph, dependencies, count)),
                stream, status, id, graph, dependencies, edges, count);
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t *dependencies,
                                                size_t count, unsigned int flags)
{
    return CUDA(hipStreamUpdateCaptureDependencies(ordered(stream), dependencies, count, flags),
                stream, dependencies, count, flags);
}

cudaError_t cudaStreamUpdateCaptureDependencies_v2(cudaStream_t stream,
                                                   cudaGraphNode_t *dependencies,
                                                   const cudaGraphEdgeData *edges, size_t count,
                                                   unsigned int flags)
{
    return CUDA(
        cuda_check_edges(edges, count)
            ?: hipStreamUpdateCaptureDependencies(ordered(stream), dependencies, count, flags),
        stream, dependencies, edges, count, flags);
}

cudaError_t cudaGraphUpload(cudaGraphExec_t exec, cudaStream_t stream)
{
    return CUDA(hipGraphUpload(exec, ordered(stream)), exec, stream);
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t exec, cudaStream_t stream)
{
    return CUDA(hipGraphLaunch(exec, ordered(stream)), exec, stream);
}
