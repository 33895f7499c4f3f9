/* Graphs as wholes: their edges, instantiating and updating them, their memory and user objects. */
#include "runtime/cuda/face.h"

#include <string.h>

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned int flags)
{
    return CUDA(hipGraphCreate(graph, flags), graph, flags);
}

cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t graph)
{
    return CUDA(hipGraphClone(clone, graph), clone, graph);
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t *found, cudaGraphNode_t original,
                                     cudaGraph_t clone)
{
    return CUDA(hipGraphNodeFindInClone(found, original, clone), found, original, clone);
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph)
{
    return CUDA(hipGraphDestroy(graph), graph);
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node)
{
    return CUDA(hipGraphDestroyNode(node), node);
}

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char *path, unsigned int flags)
{
    return CUDA(hipGraphDebugDotPrint(graph, path, flags), graph, path, flags);
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count)
{
    return CUDA(hipGraphGetNodes(graph, nodes, count), graph, nodes, count);
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count)
{
    return CUDA(hipGraphGetRootNodes(graph, nodes, count), graph, nodes, count);
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode *mode)
{
    return CUDA(hipThreadExchangeStreamCaptureMode(TWIN(mode)), mode);
}

/* ---- Edges. Each waits for the end of its first node, which is the most that any kind asks ----
 */

hipError_t cuda_check_edges(const cudaGraphEdgeData *edges, size_t count)
{
    for (size_t i = 0; edges && i < count; i++)
        if (edges[i].from_port > cudaGraphKernelNodePortLaunchCompletion || edges[i].to_port ||
            edges[i].type > cudaGraphDependencyTypeProgrammatic)
            return hipErrorInvalidValue;
    return hipSuccess;
}

/* Ends a query that has listed *count edges. */
static hipError_t with_plain_edges(hipError_t result, cudaGraphEdgeData *out_edges,
                                   const void *nodes, const size_t *count)
{
    if (result == hipSuccess && out_edges && nodes)
        memset(out_edges, 0, *count * sizeof *out_edges);
    return result;
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                     const cudaGraphNode_t *to, size_t count)
{
    return CUDA(hipGraphAddDependencies(graph, from, to, count), graph, from, to, count);
}

cudaError_t cudaGraphAddDependencies_v2(cudaGraph_t graph, const cudaGraphNode_t *from,
                                        const cudaGraphNode_t *to, const cudaGraphEdgeData *edges,
                                        size_t count)
{
    return CUDA(cuda_check_edges(edges, count) ?: hipGraphAddDependencies(graph, from, to, count),
                graph, from, to, edges, count);
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                        const cudaGraphNode_t *to, size_t count)
{
    return CUDA(hipGraphRemoveDependencies(graph, from, to, count), graph, from, to, count);
}

cudaError_t cudaGraphRemoveDependencies_v2(cudaGraph_t graph, const cudaGraphNode_t *from,
                                           const cudaGraphNode_t *to,
                                           const cudaGraphEdgeData *edges, size_t count)
{
    return CUDA(cuda_check_edges(edges, count)
                    ?: hipGraphRemoveDependencies(graph, from, to, count),
                graph, from, to, edges, count);
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
                              size_t *count)
{
    return CUDA(hipGraphGetEdges(graph, from, to, count), graph, from, to, count);
}

cudaError_t cudaGraphGetEdges_v2(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
                                 cudaGraphEdgeData *edges, size_t *count)
{
    return CUDA(
        with_plain_edges(hipGraphGetEdges(graph, from, to, count), edges, TWIN(from), count), graph,
        from, to, edges, count);
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                         size_t *count)
{
    return CUDA(hipGraphNodeGetDependencies(node, nodes, count), node, nodes, count);
}

cudaError_t cudaGraphNodeGetDependencies_v2(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                            cudaGraphEdgeData *edges, size_t *count)
{
    return CUDA(with_plain_edges(hipGraphNodeGetDependencies(node, nodes, count), edges,
                                 TWIN(nodes), count),
                node, nodes, edges, count);
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                           size_t *count)
{
    return CUDA(hipGraphNodeGetDependentNodes(node, nodes, count), node, nodes, count);
}

cudaError_t cudaGraphNodeGetDependentNodes_v2(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                              cudaGraphEdgeData *edges, size_t *count)
{
    return CUDA(with_plain_edges(hipGraphNodeGetDependentNodes(node, nodes, count), edges,
                                 TWIN(nodes), count),
                node, nodes, edges, count);
}

/* ---- Executable graphs ---- */

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *exec, cudaGraph_t graph, unsigned long long flags)
{
    return CUDA(hipGraphInstantiateWithFlags(exec, graph, flags), exec, graph, flags);
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *exec, cudaGraph_t graph,
                                          unsigned long long flags)
{
    return CUDA(hipGraphInstantiateWithFlags(exec, graph, flags), exec, graph, flags);
}

static hipError_t instantiate_with(cudaGraphExec_t *out_exec, cudaGraph_t graph,
                                   cudaGraphInstantiateParams *parameters)
{
    if (!parameters)
        return hipErrorInvalidValue;
    hipGraphInstantiateParams twin = {.flags = parameters->flags,
                                      .uploadStream = parameters->uploadStream};
    hipError_t result = hipGraphInstantiateWithParams(out_exec, graph, &twin);
    parameters->errNode_out = twin.errNode_out;
    parameters->result_out = twin.result_out;
    return result;
}

cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t *exec, cudaGraph_t graph,
                                           cudaGraphInstantiateParams *params)
{
    return CUDA(instantiate_with(exec, graph, params), exec, graph, params);
}

static hipError_t update(cudaGraphExec_t exec, cudaGraph_t graph,
                         cudaGraphExecUpdateResultInfo *out_info)
{
    TRY(API_STORE(out_info, (cudaGraphExecUpdateResultInfo){.result = cudaGraphExecUpdateError}));
    return hipGraphExecUpdate(exec, graph, &out_info->errorNode, TWIN(&out_info->result));
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo *info)
{
    return CUDA(update(exec, graph, info), exec, graph, info);
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t exec, unsigned long long *flags)
{
    return CUDA(hipGraphExecGetFlags(exec, flags), exec, flags);
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node,
                                    unsigned int *enabled)
{
    return CUDA(hipGraphNodeGetEnabled(exec, node, enabled), exec, node, enabled);
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node,
                                    unsigned int enabled)
{
    return CUDA(hipGraphNodeSetEnabled(exec, node, enabled), exec, node, enabled);
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t exec)
{
    return CUDA(hipGraphExecDestroy(exec), exec);
}

/* ---- What graphs own ---- */

cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void *value)
{
    return CUDA(hipDeviceGetGraphMemAttribute(device, attribute, value), device, attribute, value);
}

cudaError_t cudaDeviceSetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void *value)
{
    return CUDA(hipDeviceSetGraphMemAttribute(device, attribute, value), device, attribute, value);
}

cudaError_t cudaDeviceGraphMemTrim(int device)
{
    return CUDA(hipDeviceGraphMemTrim(device), device);
}

cudaError_t cudaUserObjectCreate(cudaUserObject_t *object, void *ptr, cudaHostFn_t destroy,
                                 unsigned int references, unsigned int flags)
{
    return CUDA(hipUserObjectCreate(object, ptr, destroy, references, flags), object, ptr, destroy,
                references, flags);
}

cudaError_t cudaUserObjectRetain(cudaUserObject_t object, unsigned int count)
{
    return CUDA(hipUserObjectRetain(object, count), object, count);
}

cudaError_t cudaUserObjectRelease(cudaUserObject_t object, unsigned int count)
{
    return CUDA(hipUserObjectRelease(object, count), object, count);
}

cudaError_t cudaGraphRetainUserObject(cudaGraph_t graph, cudaUserObject_t object,
                                      unsigned int count, unsigned int flags)
{
    return CUDA(hipGraphRetainUserObject(graph, object, count, flags), graph, object, count, flags);
}

cudaError_t cudaGraphReleaseUserObject(cudaGraph_t graph, cudaUserObject_t object,
                                       unsigned int count)
{
    return CUDA(hipGraphReleaseUserObject(graph, object, count), graph, object, count);
}
