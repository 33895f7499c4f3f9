#include "runtime/nvidia/graph_nodes.h"

#include "abi/primitives.h"

/* Every function that adds a node starts with the same parameters. */
#define ADD_NODE(function, node, place, ...)                                                       \
    DRIVER(function, &(node)->handle, *(place).graph, (place).after, (place).after_count,          \
           __VA_ARGS__)

static void hold_event(struct gpu_node *node, struct event *event)
{
    event_retain(event);
    if (node->event)
        event_release(node->event);
    node->event = event;
}

static hipError_t add_cooperative(struct gpu_node *node, struct device *device,
                                  struct gpu_node_place place,
                                  const struct cooperative_launch *cooperative)
{
    const struct device_grid *start = cooperative->start;
    TRY(memory_allocate_internal(device, sizeof *start, MEMORY_ALIGNMENT, false,
                                 &node->grid_state));
    TRY(memory_upload(device, node->grid_state, start, sizeof *start));
    node->grid_threads = start->threads_in_all;
    *cooperative->state = node->grid_state;
    TRY(ADD_NODE(cuGraphAddKernelNode, node, place, &cooperative->launch));
    return DRIVER(cuGraphKernelNodeSetAttribute, node->handle, CU_LAUNCH_ATTRIBUTE_COOPERATIVE,
                  &(union driver_attribute){.number = true});
}

hipError_t gpu_node_add(struct gpu_node *node, struct device *device, struct gpu_node_place place,
                        struct operation operation)
{
    void *context = gpu_of(device)->context;
    node->kind = operation.kind;
    switch (operation.kind) {
    case OPERATION_LAUNCH: return ADD_NODE(cuGraphAddKernelNode, node, place, operation.launch);
    case OPERATION_COOPERATIVE_LAUNCH:
        return add_cooperative(node, device, place, operation.cooperative);
    case OPERATION_COPY:
        return ADD_NODE(cuGraphAddMemcpyNode, node, place, operation.copy, context);
    case OPERATION_FILL:
        return ADD_NODE(cuGraphAddMemsetNode, node, place, operation.fill, context);
    case OPERATION_VALUE:
        return ADD_NODE(cuGraphAddBatchMemOpNode, node, place,
                        &(struct driver_value_batch){context, 1, operation.value, 0});
    case OPERATION_EVENT_RECORD:
        hold_event(node, operation.event);
        return ADD_NODE(cuGraphAddEventRecordNode, node, place, operation.event->native);
    case OPERATION_EVENT_WAIT:
        hold_event(node, operation.event);
        return ADD_NODE(cuGraphAddEventWaitNode, node, place, operation.event->native);
    case OPERATION_NATIVE: return gpu_capture(device, place, operation.native, &node->handle);
    }
    return hipErrorNotSupported;
}

static hipError_t set_cooperative(const struct gpu_node *node, void *executable,
                                  const struct cooperative_launch *cooperative)
{
    if (cooperative->start->threads_in_all != node->grid_threads)
        return hipErrorGraphExecUpdateFailure;
    *cooperative->state = node->grid_state;
    return DRIVER(cuGraphExecKernelNodeSetParams, executable, node->handle, &cooperative->launch);
}

static hipError_t set_event(struct gpu_node *node, void *executable, struct event *event)
{
    TRY(node->kind == OPERATION_EVENT_RECORD
            ? DRIVER(cuGraphExecEventRecordNodeSetEvent, executable, node->handle, event->native)
            : DRIVER(cuGraphExecEventWaitNodeSetEvent, executable, node->handle, event->native));
    hold_event(node, event);
    return hipSuccess;
}

hipError_t gpu_node_set(struct gpu_node *node, struct device *device, void *executable,
                        struct operation operation)
{
    void *context = gpu_of(device)->context, *handle = node->handle;
    if (operation.kind != node->kind)
        return hipErrorGraphExecUpdateFailure;
    switch (operation.kind) {
    case OPERATION_LAUNCH:
        return DRIVER(cuGraphExecKernelNodeSetParams, executable, handle, operation.launch);
    case OPERATION_COOPERATIVE_LAUNCH:
        return set_cooperative(node, executable, operation.cooperative);
    case OPERATION_COPY:
        return DRIVER(cuGraphExecMemcpyNodeSetParams, executable, handle, operation.copy, context);
    case OPERATION_FILL:
        return DRIVER(cuGraphExecMemsetNodeSetParams, executable, handle, operation.fill, context);
    case OPERATION_VALUE:
        return DRIVER(cuGraphExecBatchMemOpNodeSetParams, executable, handle,
                      &(struct driver_value_batch){context, 1, operation.value, 0});
    case OPERATION_EVENT_RECORD:
    case OPERATION_EVENT_WAIT: return set_event(node, executable, operation.event);
    case OPERATION_NATIVE: break;
    }
    return hipErrorNotSupported;
}

hipError_t gpu_node_idle(struct gpu_node *node, struct device *device, void *executable)
{
    static const char ptx[] = ".version 8.1\n.target sm_70\n.address_size 64\n"
                              ".entry idle() { ret; }\n";
    struct gpu *gpu = gpu_of(device);
    if (node->kind != OPERATION_LAUNCH)
        return hipErrorGraphExecUpdateFailure;
    TRY(gpu_load_own_kernel(&gpu->idle_kernel, ptx, "idle"));
    struct driver_launch launch = {
        .function = gpu->idle_kernel, .grid = {1, 1, 1}, .block = {1, 1, 1}};
    return DRIVER(cuGraphExecKernelNodeSetParams, executable, node->handle, &launch);
}

void gpu_node_free(struct gpu_node *node)
{
    if (node->event)
        event_release(node->event);
    memory_free_internal(node->grid_state);
}
