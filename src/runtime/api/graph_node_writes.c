/* Each kind of node is described in one way, and the description is then added to a graph, set on
 * a node, or patched into an executable graph. */
#include "runtime/api/api.h"
#include "runtime/core/graph/exec.h"
#include "runtime/core/graph/memory.h"

static hipError_t add_locked(hipGraphNode_t *out_node, struct graph *graph,
                             const hipGraphNode_t *dependencies, size_t count,
                             struct description made)
{
    if (!out_node || !graph)
        return hipErrorInvalidValue;
    TRY(made.error);
    struct node *node;
    TRY(graph_add_node(graph, made.action, dependencies, count, &node));
    *out_node = node->handle;
    return hipSuccess;
}

static hipError_t check_change(const struct node *node, struct description made)
{
    if (!node)
        return hipErrorInvalidValue;
    TRY(made.error);
    return node->action->type == made.action->type ? hipSuccess : hipErrorInvalidValue;
}

static hipError_t set_locked(struct node *node, struct description made)
{
    TRY(check_change(node, made));
    return node_set_action(node, made.action);
}

static hipError_t patch_locked(hipGraphExec_t handle, hipGraphNode_t original,
                               struct description made)
{
    struct exec *exec = exec_find(handle);
    struct node *node = exec_find_node(exec, original);
    TRY(check_change(node, made));
    return exec_set_action(exec, node, made.action);
}

static hipError_t add(hipGraphNode_t *out_node, hipGraph_t graph,
                      const hipGraphNode_t *dependencies, size_t count, struct description made)
{
    graph_lock();
    hipError_t result = add_locked(out_node, graph_find(graph), dependencies, count, made);
    action_release(made.action);
    graph_unlock();
    return result;
}

static hipError_t set(hipGraphNode_t node, struct description made)
{
    graph_lock();
    hipError_t result = set_locked(node_find(node), made);
    action_release(made.action);
    graph_unlock();
    return result;
}

static hipError_t patch(hipGraphExec_t exec, hipGraphNode_t node, struct description made)
{
    graph_lock();
    hipError_t result = patch_locked(exec, node, made);
    action_release(made.action);
    graph_unlock();
    return result;
}

/* ROCm gives one code for most faults in a copy that is patched in. */
static struct description with_plain_error(struct description made)
{
    if (made.error != hipSuccess && made.error != hipErrorOutOfMemory &&
        made.error != hipErrorInvalidSymbol)
        made.error = hipErrorInvalidValue;
    return made;
}

/* ROCm lets a node that copies memory onto itself be added, but not set. */
static struct description action_of_moving_copy(void *to, const void *from, size_t size,
                                                hipMemcpyKind kind)
{
    return to == from ? description_of_error(hipErrorInvalidValue)
                      : action_of_linear_copy(to, from, size, kind);
}

static struct description action_of_driver_fill(const HIP_MEMSET_NODE_PARAMS *p)
{
    if (!p)
        return description_of_error(hipErrorInvalidValue);
    return action_of_fill(
        &(hipMemsetParams){p->dst, p->elementSize, p->height, p->pitch, p->value, p->width});
}

/* Memory nodes can only be added, so add_any describes those. */
static struct description action_of_any(const hipGraphNodeParams *p)
{
    switch (p ? p->type : hipGraphNodeTypeCount) {
    case hipGraphNodeTypeKernel: return action_of_kernel(&p->kernel);
    case hipGraphNodeTypeMemcpy: return action_of_copy(&p->memcpy.copyParams);
    case hipGraphNodeTypeMemset: return action_of_fill(&p->memset);
    case hipGraphNodeTypeHost: return action_of_host(&p->host);
    case hipGraphNodeTypeGraph: return action_of_child(graph_find(p->graph.graph));
    case hipGraphNodeTypeEmpty: return action_of_type(hipGraphNodeTypeEmpty, 0);
    case hipGraphNodeTypeWaitEvent: return action_of_event(COMMAND_EVENT_WAIT, p->eventWait.event);
    case hipGraphNodeTypeEventRecord:
        return action_of_event(COMMAND_EVENT_RECORD, p->eventRecord.event);
    case hipGraphNodeTypeExtSemaphoreSignal:
    case hipGraphNodeTypeExtSemaphoreWait:
    case hipGraphNodeTypeMemAlloc:
    case hipGraphNodeTypeMemFree: return description_of_error(hipErrorNotSupported);
    default: return description_of_error(hipErrorInvalidValue);
    }
}

static hipError_t add_allocation(hipGraphNode_t *out_node, hipGraph_t graph,
                                 const hipGraphNode_t *dependencies, size_t count,
                                 hipMemAllocNodeParams *parameters)
{
    struct description made = action_of_allocation(parameters);
    void *address = made.action ? made.action->parameters.allocation.dptr : NULL;
    hipError_t error = add(out_node, graph, dependencies, count, made);
    if (parameters)
        parameters->dptr = error == hipSuccess ? address : NULL;
    return error;
}

static hipError_t add_any(hipGraphNode_t *out_node, hipGraph_t graph,
                          const hipGraphNode_t *dependencies, size_t count, hipGraphNodeParams *p)
{
    if (p && p->type == hipGraphNodeTypeMemAlloc)
        return add_allocation(out_node, graph, dependencies, count, &p->alloc);
    bool frees = p && p->type == hipGraphNodeTypeMemFree;
    return add(out_node, graph, dependencies, count,
               frees ? action_of_free(p->free.dptr) : action_of_any(p));
}

hipError_t hipGraphAddNode(hipGraphNode_t *node, hipGraph_t graph,
                           const hipGraphNode_t *dependencies, size_t count,
                           hipGraphNodeParams *params)
{
    return API(add_any(node, graph, dependencies, count, params), node, graph, dependencies, count,
               params);
}

hipError_t hipGraphNodeSetParams(hipGraphNode_t node, hipGraphNodeParams *params)
{
    return API(set(node, action_of_any(params)), node, params);
}

hipError_t hipGraphExecNodeSetParams(hipGraphExec_t exec, hipGraphNode_t node,
                                     hipGraphNodeParams *params)
{
    return API(patch(exec, node, action_of_any(params)), exec, node, params);
}

hipError_t hipGraphAddEmptyNode(hipGraphNode_t *node, hipGraph_t graph,
                                const hipGraphNode_t *dependencies, size_t count)
{
    return API(add(node, graph, dependencies, count, action_of_type(hipGraphNodeTypeEmpty, 0)),
               node, graph, dependencies, count);
}

hipError_t hipGraphAddKernelNode(hipGraphNode_t *node, hipGraph_t graph,
                                 const hipGraphNode_t *dependencies, size_t count,
                                 const hipKernelNodeParams *params)
{
    return API(add(node, graph, dependencies, count, action_of_kernel(params)), node, graph,
               dependencies, count, params);
}

hipError_t hipGraphKernelNodeSetParams(hipGraphNode_t node, const hipKernelNodeParams *params)
{
    return API(set(node, action_of_kernel(params)), node, params);
}

hipError_t hipGraphExecKernelNodeSetParams(hipGraphExec_t exec, hipGraphNode_t node,
                                           const hipKernelNodeParams *params)
{
    return API(patch(exec, node, action_of_kernel(params)), exec, node, params);
}

hipError_t hipGraphAddMemcpyNode(hipGraphNode_t *node, hipGraph_t graph,
                                 const hipGraphNode_t *dependencies, size_t count,
                                 const hipMemcpy3DParms *params)
{
    return API(add(node, graph, dependencies, count, action_of_copy(params)), node, graph,
               dependencies, count, params);
}

hipError_t hipGraphMemcpyNodeSetParams(hipGraphNode_t node, const hipMemcpy3DParms *params)
{
    return API(set(node, action_of_copy(params)), node, params);
}

hipError_t hipGraphExecMemcpyNodeSetParams(hipGraphExec_t exec, hipGraphNode_t node,
                                           const hipMemcpy3DParms *params)
{
    return API(patch(exec, node, with_plain_error(action_of_copy(params))), exec, node, params);
}

hipError_t hipGraphAddMemcpyNode1D(hipGraphNode_t *node, hipGraph_t graph,
                                   const hipGraphNode_t *dependencies, size_t count, void *dst,
                                   const void *src, size_t size, hipMemcpyKind kind)
{
    return API(add(node, graph, dependencies, count, action_of_linear_copy(dst, src, size, kind)),
               node, graph, dependencies, count, dst, src, size, kind);
}

hipError_t hipGraphMemcpyNodeSetParams1D(hipGraphNode_t node, void *dst, const void *src,
                                         size_t size, hipMemcpyKind kind)
{
    return API(set(node, action_of_moving_copy(dst, src, size, kind)), node, dst, src, size, kind);
}

hipError_t hipGraphExecMemcpyNodeSetParams1D(hipGraphExec_t exec, hipGraphNode_t node, void *dst,
                                             const void *src, size_t size, hipMemcpyKind kind)
{
    return API(patch(exec, node, with_plain_error(action_of_moving_copy(dst, src, size, kind))),
               exec, node, dst, src, size, kind);
}

hipError_t hipGraphAddMemcpyNodeToSymbol(hipGraphNode_t *node, hipGraph_t graph,
                                         const hipGraphNode_t *dependencies, size_t count,
                                         const void *symbol, const void *src, size_t size,
                                         size_t offset, hipMemcpyKind kind)
{
    return API(add(node, graph, dependencies, count,
                   action_of_copy_to_symbol(symbol, src, size, offset, kind)),
               node, graph, dependencies, count, symbol, src, size, offset, kind);
}

hipError_t hipGraphMemcpyNodeSetParamsToSymbol(hipGraphNode_t node, const void *symbol,
                                               const void *src, size_t size, size_t offset,
                                               hipMemcpyKind kind)
{
    return API(set(node, action_of_copy_to_symbol(symbol, src, size, offset, kind)), node, symbol,
               src, size, offset, kind);
}

hipError_t hipGraphExecMemcpyNodeSetParamsToSymbol(hipGraphExec_t exec, hipGraphNode_t node,
                                                   const void *symbol, const void *src, size_t size,
                                                   size_t offset, hipMemcpyKind kind)
{
    return API(patch(exec, node,
                     with_plain_error(action_of_copy_to_symbol(symbol, src, size, offset, kind))),
               exec, node, symbol, src, size, offset, kind);
}

hipError_t hipGraphAddMemcpyNodeFromSymbol(hipGraphNode_t *node, hipGraph_t graph,
                                           const hipGraphNode_t *dependencies, size_t count,
                                           void *dst, const void *symbol, size_t size,
                                           size_t offset, hipMemcpyKind kind)
{
    return API(add(node, graph, dependencies, count,
                   action_of_copy_from_symbol(dst, symbol, size, offset, kind)),
               node, graph, dependencies, count, dst, symbol, size, offset, kind);
}

hipError_t hipGraphMemcpyNodeSetParamsFromSymbol(hipGraphNode_t node, void *dst, const void *symbol,
                                                 size_t size, size_t offset, hipMemcpyKind kind)
{
    return API(set(node, action_of_copy_from_symbol(dst, symbol, size, offset, kind)), node, dst,
               symbol, size, offset, kind);
}

hipError_t hipGraphExecMemcpyNodeSetParamsFromSymbol(hipGraphExec_t exec, hipGraphNode_t node,
                                                     void *dst, const void *symbol, size_t size,
                                                     size_t offset, hipMemcpyKind kind)
{
    return API(patch(exec, node,
                     with_plain_error(action_of_copy_from_symbol(dst, symbol, size, offset, kind))),
               exec, node, dst, symbol, size, offset, kind);
}

hipError_t hipDrvGraphAddMemcpyNode(hipGraphNode_t *node, hipGraph_t graph,
                                    const hipGraphNode_t *dependencies, size_t count,
                                    const HIP_MEMCPY3D *params, hipCtx_t context)
{
    return API(
        add(node, graph, dependencies, count, action_of_driver_copy(context ? params : NULL)), node,
        graph, dependencies, count, params, context);
}

hipError_t hipDrvGraphMemcpyNodeSetParams(hipGraphNode_t node, const HIP_MEMCPY3D *params)
{
    return API(set(node, action_of_driver_copy(params)), node, params);
}

hipError_t hipDrvGraphExecMemcpyNodeSetParams(hipGraphExec_t exec, hipGraphNode_t node,
                                              const HIP_MEMCPY3D *params, hipCtx_t context)
{
    return API(patch(exec, node, with_plain_error(action_of_driver_copy(params))), exec, node,
               params, context);
}

hipError_t hipGraphAddMemsetNode(hipGraphNode_t *node, hipGraph_t graph,
                                 const hipGraphNode_t *dependencies, size_t count,
                                 const hipMemsetParams *params)
{
    return API(add(node, graph, dependencies, count, action_of_fill(params)), node, graph,
               dependencies, count, params);
}

hipError_t hipGraphMemsetNodeSetParams(hipGraphNode_t node, const hipMemsetParams *params)
{
    return API(set(node, action_of_fill(params)), node, params);
}

hipError_t hipGraphExecMemsetNodeSetParams(hipGraphExec_t exec, hipGraphNode_t node,
                                           const hipMemsetParams *params)
{
    return API(patch(exec, node, action_of_fill(params)), exec, node, params);
}

hipError_t hipDrvGraphAddMemsetNode(hipGraphNode_t *node, hipGraph_t graph,
                                    const hipGraphNode_t *dependencies, size_t count,
                                    const HIP_MEMSET_NODE_PARAMS *params, hipCtx_t context)
{
    return API(add(node, graph, dependencies, count, action_of_driver_fill(params)), node, graph,
               dependencies, count, params, context);
}

hipError_t hipDrvGraphExecMemsetNodeSetParams(hipGraphExec_t exec, hipGraphNode_t node,
                                              const HIP_MEMSET_NODE_PARAMS *params,
                                              hipCtx_t context)
{
    return API(patch(exec, node, action_of_driver_fill(params)), exec, node, params, context);
}

hipError_t hipGraphAddHostNode(hipGraphNode_t *node, hipGraph_t graph,
                               const hipGraphNode_t *dependencies, size_t count,
                               const hipHostNodeParams *params)
{
    return API(add(node, graph, dependencies, count, action_of_host(params)), node, graph,
               dependencies, count, params);
}

hipError_t hipGraphHostNodeSetParams(hipGraphNode_t node, const hipHostNodeParams *params)
{
    return API(set(node, action_of_host(params)), node, params);
}

hipError_t hipGraphExecHostNodeSetParams(hipGraphExec_t exec, hipGraphNode_t node,
                                         const hipHostNodeParams *params)
{
    return API(patch(exec, node, action_of_host(params)), exec, node, params);
}

hipError_t hipGraphAddBatchMemOpNode(hipGraphNode_t *node, hipGraph_t graph,
                                     const hipGraphNode_t *dependencies, size_t count,
                                     const hipBatchMemOpNodeParams *params)
{
    return API(add(node, graph, dependencies, count, action_of_batch(params)), node, graph,
               dependencies, count, params);
}

hipError_t hipGraphBatchMemOpNodeSetParams(hipGraphNode_t node,
                                           const hipBatchMemOpNodeParams *params)
{
    return API(set(node, action_of_batch(params)), node, params);
}

hipError_t hipGraphExecBatchMemOpNodeSetParams(hipGraphExec_t exec, hipGraphNode_t node,
                                               const hipBatchMemOpNodeParams *params)
{
    return API(patch(exec, node, action_of_batch(params)), exec, node, params);
}

hipError_t hipGraphAddChildGraphNode(hipGraphNode_t *node, hipGraph_t graph,
                                     const hipGraphNode_t *dependencies, size_t count,
                                     hipGraph_t child)
{
    return API(add(node, graph, dependencies, count, action_of_child(graph_find(child))), node,
               graph, dependencies, count, child);
}

hipError_t hipGraphExecChildGraphNodeSetParams(hipGraphExec_t exec, hipGraphNode_t node,
                                               hipGraph_t child)
{
    return API(patch(exec, node, action_of_child(graph_find(child))), exec, node, child);
}

hipError_t hipGraphAddEventRecordNode(hipGraphNode_t *node, hipGraph_t graph,
                                      const hipGraphNode_t *dependencies, size_t count,
                                      hipEvent_t event)
{
    return API(add(node, graph, dependencies, count, action_of_event(COMMAND_EVENT_RECORD, event)),
               node, graph, dependencies, count, event);
}

hipError_t hipGraphEventRecordNodeSetEvent(hipGraphNode_t node, hipEvent_t event)
{
    return API(set(node, action_of_event(COMMAND_EVENT_RECORD, event)), node, event);
}

hipError_t hipGraphExecEventRecordNodeSetEvent(hipGraphExec_t exec, hipGraphNode_t node,
                                               hipEvent_t event)
{
    return API(patch(exec, node, action_of_event(COMMAND_EVENT_RECORD, event)), exec, node, event);
}

hipError_t hipGraphAddEventWaitNode(hipGraphNode_t *node, hipGraph_t graph,
                                    const hipGraphNode_t *dependencies, size_t count,
                                    hipEvent_t event)
{
    return API(add(node, graph, dependencies, count, action_of_event(COMMAND_EVENT_WAIT, event)),
               node, graph, dependencies, count, event);
}

hipError_t hipGraphEventWaitNodeSetEvent(hipGraphNode_t node, hipEvent_t event)
{
    return API(set(node, action_of_event(COMMAND_EVENT_WAIT, event)), node, event);
}

hipError_t hipGraphExecEventWaitNodeSetEvent(hipGraphExec_t exec, hipGraphNode_t node,
                                             hipEvent_t event)
{
    return API(patch(exec, node, action_of_event(COMMAND_EVENT_WAIT, event)), exec, node, event);
}

hipError_t hipGraphAddMemAllocNode(hipGraphNode_t *node, hipGraph_t graph,
                                   const hipGraphNode_t *dependencies, size_t count,
                                   hipMemAllocNodeParams *params)
{
    return API(add_allocation(node, graph, dependencies, count, params), node, graph, dependencies,
               count, params);
}

hipError_t hipGraphAddMemFreeNode(hipGraphNode_t *node, hipGraph_t graph,
                                  const hipGraphNode_t *dependencies, size_t count, void *ptr)
{
    return API(add(node, graph, dependencies, count, action_of_free(ptr)), node, graph,
               dependencies, count, ptr);
}

hipError_t hipDrvGraphAddMemFreeNode(hipGraphNode_t *node, hipGraph_t graph,
                                     const hipGraphNode_t *dependencies, size_t count,
                                     hipDeviceptr_t ptr)
{
    return API(add(node, graph, dependencies, count, action_of_free(ptr)), node, graph,
               dependencies, count, ptr);
}
