/* The kinds of node: adding one, and reading or changing what it does. The parameters of kernels
 * and fills are in another order than HIP's. */
#include "runtime/cuda/face.h"

/* Each of these three fills in `out` and returns it, or returns NULL if it is given that. */

static hipKernelNodeParams *kernel_of(const cudaKernelNodeParams *in, hipKernelNodeParams *out)
{
    if (!in)
        return NULL;
    *out = (hipKernelNodeParams){.func = in->func,
                                 .gridDim = in->gridDim,
                                 .blockDim = in->blockDim,
                                 .sharedMemBytes = in->sharedMemBytes,
                                 .kernelParams = in->kernelParams,
                                 .extra = in->extra};
    return out;
}

static hipMemsetParams *fill_of(const cudaMemsetParams *in, hipMemsetParams *out)
{
    if (!in)
        return NULL;
    *out = (hipMemsetParams){.dst = in->dst,
                             .pitch = in->pitch,
                             .value = in->value,
                             .elementSize = in->elementSize,
                             .width = in->width,
                             .height = in->height};
    return out;
}

static hipGraphNodeParams *node_of(const cudaGraphNodeParams *in, hipGraphNodeParams *out)
{
    if (!in)
        return NULL;
    *out = AS(hipGraphNodeParams, *in);
    if (in->type == cudaGraphNodeTypeKernel)
        kernel_of(&in->kernel, &out->kernel);
    else if (in->type == cudaGraphNodeTypeMemset)
        fill_of(&in->memset, &out->memset);
    return in->type <= cudaGraphNodeTypeMemFree ? out : NULL;
}

#define KERNEL(params) kernel_of(params, &(hipKernelNodeParams){0})
#define FILL(params) fill_of(params, &(hipMemsetParams){0})
#define NODE(params) node_of(params, &(hipGraphNodeParams){0})

/* ---- Any kind ---- */

static hipError_t add_node(cudaGraphNode_t *out_node, cudaGraph_t graph,
                           const cudaGraphNode_t *dependencies, size_t count,
                           cudaGraphNodeParams *parameters)
{
    hipGraphNodeParams twin = {0};
    TRY(hipGraphAddNode(out_node, graph, dependencies, count, node_of(parameters, &twin)));
    if (parameters->type == cudaGraphNodeTypeMemAlloc)
        parameters->alloc.dptr = twin.alloc.dptr;
    return hipSuccess;
}

cudaError_t cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph,
                             const cudaGraphNode_t *dependencies, size_t count,
                             cudaGraphNodeParams *params)
{
    return CUDA(add_node(node, graph, dependencies, count, params), node, graph, dependencies,
                count, params);
}

cudaError_t cudaGraphAddNode_v2(cudaGraphNode_t *node, cudaGraph_t graph,
                                const cudaGraphNode_t *dependencies, const cudaGraphEdgeData *edges,
                                size_t count, cudaGraphNodeParams *params)
{
    return CUDA(cuda_check_edges(edges, count)
                    ?: add_node(node, graph, dependencies, count, params),
                node, graph, dependencies, edges, count, params);
}

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams *params)
{
    return CUDA(hipGraphNodeSetParams(node, NODE(params)), node, params);
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                       cudaGraphNodeParams *params)
{
    return CUDA(hipGraphExecNodeSetParams(exec, node, NODE(params)), exec, node, params);
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType *type)
{
    return CUDA(hipGraphNodeGetType(node, TWIN(type)), node, type);
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                  const cudaGraphNode_t *dependencies, size_t count)
{
    return CUDA(hipGraphAddEmptyNode(node, graph, dependencies, count), node, graph, dependencies,
                count);
}

/* ---- Kernels ---- */

static hipError_t read_kernel(cudaGraphNode_t node, cudaKernelNodeParams *out)
{
    hipKernelNodeParams in;
    TRY(hipGraphKernelNodeGetParams(node, &in));
    return API_STORE(out, ((cudaKernelNodeParams){in.func, in.gridDim, in.blockDim,
                                                  in.sharedMemBytes, in.kernelParams, in.extra}));
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *dependencies, size_t count,
                                   const cudaKernelNodeParams *params)
{
    return CUDA(hipGraphAddKernelNode(node, graph, dependencies, count, KERNEL(params)), node,
                graph, dependencies, count, params);
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams *params)
{
    return CUDA(read_kernel(node, params), node, params);
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams *params)
{
    return CUDA(hipGraphKernelNodeSetParams(node, KERNEL(params)), node, params);
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const cudaKernelNodeParams *params)
{
    return CUDA(hipGraphExecKernelNodeSetParams(exec, node, KERNEL(params)), exec, node, params);
}

static hipError_t get_attribute(cudaGraphNode_t node, cudaKernelNodeAttrID attribute,
                                cudaKernelNodeAttrValue *out)
{
    TRY(hipGraphKernelNodeGetAttribute(node, attribute, TWIN(out)));
    if (attribute == cudaKernelNodeAttributeAccessPolicyWindow)
        out->accessPolicyWindow = cuda_window(AS(hipAccessPolicyWindow, out->accessPolicyWindow));
    return hipSuccess;
}

static hipError_t set_attribute(cudaGraphNode_t node, cudaKernelNodeAttrID attribute,
                                const cudaKernelNodeAttrValue *value)
{
    hipKernelNodeAttrValue twin = {0};
    if (!value)
        return hipErrorInvalidValue;
    if (attribute == cudaKernelNodeAttributeAccessPolicyWindow)
        twin.accessPolicyWindow = hip_window(value->accessPolicyWindow);
    else if (attribute == cudaKernelNodeAttributePriority)
        twin.priority = value->priority < 0 ? -1 : 0;
    else
        twin.cooperative = value->cooperative;
    return hipGraphKernelNodeSetAttribute(node, attribute, &twin);
}

cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID attribute,
                                            cudaKernelNodeAttrValue *value)
{
    return CUDA(get_attribute(node, attribute, value), node, attribute, value);
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID attribute,
                                            const cudaKernelNodeAttrValue *value)
{
    return CUDA(set_attribute(node, attribute, value), node, attribute, value);
}

cudaError_t cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t dst, cudaGraphNode_t src)
{
    return CUDA(hipGraphKernelNodeCopyAttributes(src, dst), dst, src);
}

/* ---- Copies and fills ---- */

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *dependencies, size_t count,
                                   const cudaMemcpy3DParms *params)
{
    return CUDA(hipGraphAddMemcpyNode(node, graph, dependencies, count, TWIN(params)), node, graph,
                dependencies, count, params);
}

cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms *params)
{
    return CUDA(hipGraphMemcpyNodeGetParams(node, TWIN(params)), node, params);
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node, const cudaMemcpy3DParms *params)
{
    return CUDA(hipGraphMemcpyNodeSetParams(node, TWIN(params)), node, params);
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const cudaMemcpy3DParms *params)
{
    return CUDA(hipGraphExecMemcpyNodeSetParams(exec, node, TWIN(params)), exec, node, params);
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t *node, cudaGraph_t graph,
                                     const cudaGraphNode_t *dependencies, size_t count, void *dst,
                                     const void *src, size_t size, cudaMemcpyKind kind)
{
    return CUDA(hipGraphAddMemcpyNode1D(node, graph, dependencies, count, dst, src, size, kind),
                node, graph, dependencies, count, dst, src, size, kind);
}

cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void *dst, const void *src,
                                           size_t size, cudaMemcpyKind kind)
{
    return CUDA(hipGraphMemcpyNodeSetParams1D(node, dst, src, size, kind), node, dst, src, size,
                kind);
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t exec, cudaGraphNode_t node,
                                               void *dst, const void *src, size_t size,
                                               cudaMemcpyKind kind)
{
    return CUDA(hipGraphExecMemcpyNodeSetParams1D(exec, node, dst, src, size, kind), exec, node,
                dst, src, size, kind);
}

cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
                                           const cudaGraphNode_t *dependencies, size_t count,
                                           const void *symbol, const void *src, size_t size,
                                           size_t offset, cudaMemcpyKind kind)
{
    return CUDA(hipGraphAddMemcpyNodeToSymbol(node, graph, dependencies, count, symbol, src, size,
                                              offset, kind),
                node, graph, dependencies, count, symbol, src, size, offset, kind);
}

cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const void *symbol,
                                                 const void *src, size_t size, size_t offset,
                                                 cudaMemcpyKind kind)
{
    return CUDA(hipGraphMemcpyNodeSetParamsToSymbol(node, symbol, src, size, offset, kind), node,
                symbol, src, size, offset, kind);
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                     const void *symbol, const void *src,
                                                     size_t size, size_t offset,
                                                     cudaMemcpyKind kind)
{
    return CUDA(
        hipGraphExecMemcpyNodeSetParamsToSymbol(exec, node, symbol, src, size, offset, kind), exec,
        node, symbol, src, size, offset, kind);
}

cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
                                             const cudaGraphNode_t *dependencies, size_t count,
                                             void *dst, const void *symbol, size_t size,
                                             size_t offset, cudaMemcpyKind kind)
{
    return CUDA(hipGraphAddMemcpyNodeFromSymbol(node, graph, dependencies, count, dst, symbol, size,
                                                offset, kind),
                node, graph, dependencies, count, dst, symbol, size, offset, kind);
}

cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void *dst,
                                                   const void *symbol, size_t size, size_t offset,
                                                   cudaMemcpyKind kind)
{
    return CUDA(hipGraphMemcpyNodeSetParamsFromSymbol(node, dst, symbol, size, offset, kind), node,
                dst, symbol, size, offset, kind);
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                       void *dst, const void *symbol, size_t size,
                                                       size_t offset, cudaMemcpyKind kind)
{
    return CUDA(
        hipGraphExecMemcpyNodeSetParamsFromSymbol(exec, node, dst, symbol, size, offset, kind),
        exec, node, dst, symbol, size, offset, kind);
}

static hipError_t read_fill(cudaGraphNode_t node, cudaMemsetParams *out)
{
    hipMemsetParams in;
    TRY(hipGraphMemsetNodeGetParams(node, &in));
    return API_STORE(
        out, ((cudaMemsetParams){in.dst, in.pitch, in.value, in.elementSize, in.width, in.height}));
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *dependencies, size_t count,
                                   const cudaMemsetParams *params)
{
    return CUDA(hipGraphAddMemsetNode(node, graph, dependencies, count, FILL(params)), node, graph,
                dependencies, count, params);
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams *params)
{
    return CUDA(read_fill(node, params), node, params);
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams *params)
{
    return CUDA(hipGraphMemsetNodeSetParams(node, FILL(params)), node, params);
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const cudaMemsetParams *params)
{
    return CUDA(hipGraphExecMemsetNodeSetParams(exec, node, FILL(params)), exec, node, params);
}

/* ---- The other kinds ---- */

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                 const cudaGraphNode_t *dependencies, size_t count,
                                 const cudaHostNodeParams *params)
{
    return CUDA(hipGraphAddHostNode(node, graph, dependencies, count, TWIN(params)), node, graph,
                dependencies, count, params);
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams *params)
{
    return CUDA(hipGraphHostNodeGetParams(node, TWIN(params)), node, params);
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams *params)
{
    return CUDA(hipGraphHostNodeSetParams(node, TWIN(params)), node, params);
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                           const cudaHostNodeParams *params)
{
    return CUDA(hipGraphExecHostNodeSetParams(exec, node, TWIN(params)), exec, node, params);
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                       const cudaGraphNode_t *dependencies, size_t count,
                                       cudaGraph_t child)
{
    return CUDA(hipGraphAddChildGraphNode(node, graph, dependencies, count, child), node, graph,
                dependencies, count, child);
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t *child)
{
    return CUDA(hipGraphChildGraphNodeGetGraph(node, child), node, child);
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                 cudaGraph_t child)
{
    return CUDA(hipGraphExecChildGraphNodeSetParams(exec, node, child), exec, node, child);
}

cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                        const cudaGraphNode_t *dependencies, size_t count,
                                        cudaEvent_t event)
{
    return CUDA(hipGraphAddEventRecordNode(node, graph, dependencies, count, event), node, graph,
                dependencies, count, event);
}

cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t *event)
{
    return CUDA(hipGraphEventRecordNodeGetEvent(node, event), node, event);
}

cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event)
{
    return CUDA(hipGraphEventRecordNodeSetEvent(node, event), node, event);
}

cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                 cudaEvent_t event)
{
    return CUDA(hipGraphExecEventRecordNodeSetEvent(exec, node, event), exec, node, event);
}

cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                      const cudaGraphNode_t *dependencies, size_t count,
                                      cudaEvent_t event)
{
    return CUDA(hipGraphAddEventWaitNode(node, graph, dependencies, count, event), node, graph,
                dependencies, count, event);
}

cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t *event)
{
    return CUDA(hipGraphEventWaitNodeGetEvent(node, event), node, event);
}

cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event)
{
    return CUDA(hipGraphEventWaitNodeSetEvent(node, event), node, event);
}

cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t exec, cudaGraphNode_t node,
                                               cudaEvent_t event)
{
    return CUDA(hipGraphExecEventWaitNodeSetEvent(exec, node, event), exec, node, event);
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                     const cudaGraphNode_t *dependencies, size_t count,
                                     cudaMemAllocNodeParams *params)
{
    return CUDA(hipGraphAddMemAllocNode(node, graph, dependencies, count, TWIN(params)), node,
                graph, dependencies, count, params);
}

cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node, cudaMemAllocNodeParams *params)
{
    return CUDA(hipGraphMemAllocNodeGetParams(node, TWIN(params)), node, params);
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                    const cudaGraphNode_t *dependencies, size_t count, void *ptr)
{
    return CUDA(hipGraphAddMemFreeNode(node, graph, dependencies, count, ptr), node, graph,
                dependencies, count, ptr);
}

cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void *result)
{
    return CUDA(hipGraphMemFreeNodeGetParams(node, result), node, result);
}
