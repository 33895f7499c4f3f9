/* Starting, ending and asking about stream capture. */
#include "runtime/api/api.h"
#include "runtime/core/graph/capture.h"

static hipError_t begin(hipStream_t handle, hipStreamCaptureMode mode)
{
    struct stream *stream;
    TRY(stream_find(handle, &stream));
    return WITH_GRAPH_LOCK(capture_begin(stream, mode, NULL, NULL, 0));
}

hipError_t hipStreamBeginCapture(hipStream_t stream, hipStreamCaptureMode mode)
{
    return API(begin(stream, mode), stream, mode);
}

hipError_t hipStreamBeginCapture_spt(hipStream_t stream, hipStreamCaptureMode mode)
{
    return API(begin(per_thread_default(stream), mode), stream, mode);
}

static hipError_t begin_to_graph(hipStream_t handle, hipGraph_t graph,
                                 const hipGraphNode_t *dependencies, const hipGraphEdgeData *edges,
                                 size_t count, hipStreamCaptureMode mode)
{
    if (edges)
        return hipErrorNotSupported;
    struct graph *target = graph_find(graph);
    if (!target || !dependencies != !count)
        return hipErrorInvalidValue;
    struct stream *stream;
    TRY(stream_find(handle, &stream));
    return WITH_GRAPH_LOCK(capture_begin(stream, mode, target, dependencies, count));
}

hipError_t hipStreamBeginCaptureToGraph(hipStream_t stream, hipGraph_t graph,
                                        const hipGraphNode_t *dependencies,
                                        const hipGraphEdgeData *edges, size_t count,
                                        hipStreamCaptureMode mode)
{
    return API(begin_to_graph(stream, graph, dependencies, edges, count, mode), stream, graph,
               dependencies, edges, count, mode);
}

static hipError_t end(hipStream_t handle, hipGraph_t *out_graph)
{
    if (!out_graph)
        return hipErrorInvalidValue;
    struct stream *stream;
    TRY(stream_find(handle, &stream));
    return WITH_GRAPH_LOCK(capture_end(stream, out_graph));
}

hipError_t hipStreamEndCapture(hipStream_t stream, hipGraph_t *graph)
{
    return API(end(stream, graph), stream, graph);
}

hipError_t hipStreamEndCapture_spt(hipStream_t stream, hipGraph_t *graph)
{
    return API(end(per_thread_default(stream), graph), stream, graph);
}

static hipError_t get_info(hipStream_t handle, hipStreamCaptureStatus *out_status,
                           unsigned long long *out_id, hipGraph_t *out_graph,
                           const hipGraphNode_t **out_dependencies, size_t *out_count)
{
    if (!out_status)
        return hipErrorInvalidValue;
    struct stream *stream;
    TRY(stream_find(handle, &stream));
    /* Libraries ask before every call, so the usual answer takes no lock. */
    struct capture_info info = {.status = hipStreamCaptureStatusNone};
    if (capture_count)
        TRY(WITH_GRAPH_LOCK(capture_describe(stream, &info)));
    *out_status = info.status;
    if (info.status != hipStreamCaptureStatusActive)
        return hipSuccess;
    if (out_id)
        *out_id = info.id;
    if (out_graph)
        *out_graph = info.graph;
    if (out_dependencies)
        *out_dependencies = info.dependencies;
    if (out_count)
        *out_count = info.dependency_count;
    return hipSuccess;
}

hipError_t hipStreamIsCapturing(hipStream_t stream, hipStreamCaptureStatus *status)
{
    return API(get_info(stream, status, NULL, NULL, NULL, NULL), stream, status);
}

hipError_t hipStreamIsCapturing_spt(hipStream_t stream, hipStreamCaptureStatus *status)
{
    return API(get_info(per_thread_default(stream), status, NULL, NULL, NULL, NULL), stream,
               status);
}

hipError_t hipStreamGetCaptureInfo(hipStream_t stream, hipStreamCaptureStatus *status,
                                   unsigned long long *id)
{
    return API(get_info(stream, status, id, NULL, NULL, NULL), stream, status, id);
}

hipError_t hipStreamGetCaptureInfo_spt(hipStream_t stream, hipStreamCaptureStatus *status,
                                       unsigned long long *id)
{
    return API(get_info(per_thread_default(stream), status, id, NULL, NULL, NULL), stream, status,
               id);
}

hipError_t hipStreamGetCaptureInfo_v2(hipStream_t stream, hipStreamCaptureStatus *status,
                                      unsigned long long *id, hipGraph_t *graph,
                                      const hipGraphNode_t **dependencies, size_t *count)
{
    return API(get_info(stream, status, id, graph, dependencies, count), stream, status, id, graph,
               dependencies, count);
}

hipError_t hipStreamGetCaptureInfo_v2_spt(hipStream_t stream, hipStreamCaptureStatus *status,
                                          unsigned long long *id, hipGraph_t *graph,
                                          const hipGraphNode_t **dependencies, size_t *count)
{
    return API(get_info(per_thread_default(stream), status, id, graph, dependencies, count), stream,
               status, id, graph, dependencies, count);
}

static hipError_t update_dependencies(hipStream_t handle, const hipGraphNode_t *nodes, size_t count,
                                      unsigned flags)
{
    struct stream *stream;
    TRY(stream_find(handle, &stream));
    if (flags > hipStreamSetCaptureDependencies)
        return hipErrorInvalidValue;
    return WITH_GRAPH_LOCK(
        capture_set_dependencies(stream, nodes, count, flags == hipStreamSetCaptureDependencies));
}

hipError_t hipStreamUpdateCaptureDependencies(hipStream_t stream, hipGraphNode_t *dependencies,
                                              size_t count, unsigned int flags)
{
    return API(update_dependencies(stream, dependencies, count, flags), stream, dependencies, count,
               flags);
}

static hipError_t exchange_mode(hipStreamCaptureMode *mode)
{
    if (!mode || (unsigned)*mode > hipStreamCaptureModeRelaxed)
        return hipErrorInvalidValue;
    *mode = capture_exchange_mode(*mode);
    return hipSuccess;
}

hipError_t hipThreadExchangeStreamCaptureMode(hipStreamCaptureMode *mode)
{
    return API(exchange_mode(mode), mode);
}
