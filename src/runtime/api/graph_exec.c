/* Instantiating, updating and launching graphs, and the memory that launches hold. */
#include "runtime/api/api.h"
#include "runtime/core/graph/exec.h"
#include "runtime/core/graph/memory.h"

enum {
    PLAIN_FLAGS = hipGraphInstantiateFlagAutoFreeOnLaunch | hipGraphInstantiateFlagUseNodePriority,
    ALL_FLAGS = PLAIN_FLAGS | hipGraphInstantiateFlagUpload | hipGraphInstantiateFlagDeviceLaunch,
};

/* ROCm takes one flag at a time, and CUDA any number. */
static hipError_t create(hipGraphExec_t *out_exec, hipGraph_t handle, unsigned long long flags,
                         unsigned long long allowed)
{
    struct graph *graph = graph_find(handle);
    bool has_several = flags & (flags - 1);
    if (!out_exec || !graph || (flags & ~allowed) || (has_several && !this_thread.in_cuda_call))
        return hipErrorInvalidValue;
    struct exec *exec;
    TRY(exec_create(graph, flags, &exec));
    *out_exec = exec->handle;
    return hipSuccess;
}

/* Whatever fails in the upload is tried again by the first launch, which can report it. */
static hipError_t instantiate(hipGraphExec_t *out_exec, hipGraph_t graph, unsigned long long flags,
                              unsigned long long allowed, struct stream *upload_stream)
{
    TRY(WITH_GRAPH_LOCK(create(out_exec, graph, flags, allowed)));
    (void)exec_upload(*out_exec, upload_stream);
    return hipSuccess;
}

static hipError_t instantiate_with_log(hipGraphExec_t *out_exec, hipGraph_t graph,
                                       hipGraphNode_t *out_error_node, char *log, size_t log_size)
{
    if (out_error_node)
        *out_error_node = NULL;
    if (log && log_size)
        log[0] = '\0';
    return instantiate(out_exec, graph, 0, 0, NULL);
}

hipError_t hipGraphInstantiate(hipGraphExec_t *exec, hipGraph_t graph, hipGraphNode_t *errorNode,
                               char *log, size_t logSize)
{
    return API(instantiate_with_log(exec, graph, errorNode, log, logSize), exec, graph, errorNode,
               log, logSize);
}

hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t *exec, hipGraph_t graph,
                                        unsigned long long flags)
{
    return API(instantiate(exec, graph, flags, PLAIN_FLAGS, NULL), exec, graph, flags);
}

static hipError_t upload(hipGraphExec_t exec, hipStream_t handle)
{
    struct stream *stream;
    TRY(stream_find(handle, &stream));
    return exec_upload(exec, stream);
}

hipError_t hipGraphUpload(hipGraphExec_t exec, hipStream_t stream)
{
    return API(upload(exec, stream), exec, stream);
}

static hipError_t instantiate_with(hipGraphExec_t *out_exec, hipGraph_t graph,
                                   hipGraphInstantiateParams *parameters)
{
    if (!parameters)
        return hipErrorInvalidValue;
    parameters->errNode_out = NULL;
    parameters->result_out = hipGraphInstantiateError;
    struct stream *stream = NULL;
    if (parameters->flags & hipGraphInstantiateFlagUpload)
        TRY(stream_find(parameters->uploadStream, &stream));
    TRY(instantiate(out_exec, graph, parameters->flags, ALL_FLAGS, stream));
    parameters->result_out = hipGraphInstantiateSuccess;
    return hipSuccess;
}

hipError_t hipGraphInstantiateWithParams(hipGraphExec_t *exec, hipGraph_t graph,
                                         hipGraphInstantiateParams *params)
{
    return API(instantiate_with(exec, graph, params), exec, graph, params);
}

static hipError_t destroy(struct exec *exec)
{
    if (!exec)
        return hipErrorInvalidValue;
    exec_destroy(exec);
    return hipSuccess;
}

hipError_t hipGraphExecDestroy(hipGraphExec_t exec)
{
    return API(WITH_GRAPH_LOCK(destroy(exec_find(exec))), exec);
}

static hipError_t get_flags(const struct exec *exec, unsigned long long *out_flags)
{
    if (!exec || !out_flags)
        return hipErrorInvalidValue;
    *out_flags = exec->flags;
    return hipSuccess;
}

hipError_t hipGraphExecGetFlags(hipGraphExec_t exec, unsigned long long *flags)
{
    return API(WITH_GRAPH_LOCK(get_flags(exec_find(exec), flags)), exec, flags);
}

static hipError_t update(struct exec *exec, struct graph *graph, hipGraphNode_t *out_node,
                         hipGraphExecUpdateResult *out_result)
{
    if (!exec || !graph || !out_node || !out_result)
        return hipErrorInvalidValue;
    *out_result = exec_update(exec, graph, out_node);
    return *out_result == hipGraphExecUpdateSuccess ? hipSuccess : hipErrorGraphExecUpdateFailure;
}

hipError_t hipGraphExecUpdate(hipGraphExec_t exec, hipGraph_t graph, hipGraphNode_t *errorNode,
                              hipGraphExecUpdateResult *result)
{
    return API(WITH_GRAPH_LOCK(update(exec_find(exec), graph_find(graph), errorNode, result)), exec,
               graph, errorNode, result);
}

/* NULL unless the node is of a kind that can be disabled. */
static struct node *switchable_node(const struct exec *exec, hipGraphNode_t original)
{
    struct node *node = exec_find_node(exec, original);
    hipGraphNodeType type = node ? node->action->type : hipGraphNodeTypeEmpty;
    return type == hipGraphNodeTypeKernel || type == hipGraphNodeTypeMemcpy ||
                   type == hipGraphNodeTypeMemset
               ? node
               : NULL;
}

static hipError_t set_enabled(struct exec *exec, hipGraphNode_t original, unsigned enabled)
{
    struct node *node = switchable_node(exec, original);
    if (!node)
        return hipErrorInvalidValue;
    exec_set_enabled(exec, node, enabled);
    return hipSuccess;
}

hipError_t hipGraphNodeSetEnabled(hipGraphExec_t exec, hipGraphNode_t node, unsigned int enabled)
{
    return API(WITH_GRAPH_LOCK(set_enabled(exec_find(exec), node, enabled)), exec, node, enabled);
}

static hipError_t get_enabled(const struct exec *exec, hipGraphNode_t original,
                              unsigned *out_enabled)
{
    const struct node *node = switchable_node(exec, original);
    if (!node || !out_enabled)
        return hipErrorInvalidValue;
    *out_enabled = !node->disabled;
    return hipSuccess;
}

hipError_t hipGraphNodeGetEnabled(hipGraphExec_t exec, hipGraphNode_t node, unsigned int *enabled)
{
    return API(WITH_GRAPH_LOCK(get_enabled(exec_find(exec), node, enabled)), exec, node, enabled);
}

static hipError_t launch(hipGraphExec_t exec, hipStream_t handle)
{
    if (!exec_find(exec))
        return hipErrorInvalidValue;
    struct stream *stream;
    TRY(stream_find(handle, &stream));
    return exec_launch(exec, stream);
}

hipError_t hipGraphLaunch(hipGraphExec_t exec, hipStream_t stream)
{
    return API(launch(exec, stream), exec, stream);
}

hipError_t hipGraphLaunch_spt(hipGraphExec_t exec, hipStream_t stream)
{
    return API(launch(exec, per_thread_default(stream)), exec, stream);
}

static hipError_t get_usage(const struct device *device, hipGraphMemAttributeType attribute,
                            uint64_t *out_bytes)
{
    if (!device)
        return hipErrorInvalidDevice;
    return out_bytes ? graph_memory_get(device, attribute, out_bytes) : hipErrorInvalidValue;
}

hipError_t hipDeviceGetGraphMemAttribute(int device, hipGraphMemAttributeType attribute,
                                         void *value)
{
    return API(WITH_GRAPH_LOCK(get_usage(device_find(device), attribute, value)), device, attribute,
               value);
}

static hipError_t set_usage(const struct device *device, hipGraphMemAttributeType attribute,
                            const uint64_t *bytes)
{
    return device ? graph_memory_set(device, attribute, bytes) : hipErrorInvalidDevice;
}

hipError_t hipDeviceSetGraphMemAttribute(int device, hipGraphMemAttributeType attribute,
                                         void *value)
{
    return API(WITH_GRAPH_LOCK(set_usage(device_find(device), attribute, value)), device, attribute,
               value);
}

/* Graph memory is released with the last graph that refers to it, so there is never any to trim. */
hipError_t hipDeviceGraphMemTrim(int device)
{
    return API(device_find(device) ? hipSuccess : hipErrorInvalidDevice, device);
}
