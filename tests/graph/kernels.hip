// Kernel nodes: their arguments, attributes and devices.
// waves: 32
// env: ROSEHIP_CPU_DEVICES=2
#include "support.h"

#include <hip/hip_runtime.h>

__device__ int counter;

__global__ void add(int *to, char small, long large)
{
    atomicAdd(to, (int)(small * large));
}

__global__ void count(int *out)
{
    *out = ++counter;
}

__global__ void shake_hands(int *mine, int *other)
{
    atomicExch(mine, 1);
    while (atomicAdd(other, 0) == 0) {
    }
}

static hipGraphNode_t add_kernel(hipGraph_t graph, hipGraphNode_t after, void *kernel,
                                 void **arguments, unsigned threads = 1)
{
    hipGraphNode_t node;
    const hipKernelNodeParams parameters = {dim3(threads), nullptr, kernel, dim3(1), arguments, 0};
    CHECK_HIP(hipGraphAddKernelNode(&node, graph, &after, after != nullptr, &parameters));
    return node;
}

static void test_arguments_are_copied(hipStream_t stream, int *cells)
{
    char small = 2;
    long large = 3;
    void *arguments[] = {&cells, &small, &large};
    hipGraph_t graph = new_graph();
    hipGraphNode_t node = add_kernel(graph, nullptr, (void *)add, arguments, 10);
    small = 0;
    hipGraphExec_t exec = instantiate(graph);

    hipKernelNodeParams parameters;
    CHECK_HIP(hipGraphKernelNodeGetParams(node, &parameters));
    CHECK(parameters.func == (void *)add && parameters.blockDim.x == 10);
    CHECK_EQ(*(char *)parameters.kernelParams[1], 2);
    *(long *)parameters.kernelParams[2] = 50;
    CHECK_HIP(hipGraphKernelNodeSetParams(node, &parameters));

    // A change reaches the launches after it, and not those in flight.
    CHECK_HIP(hipGraphLaunch(exec, stream));
    CHECK_HIP(hipGraphExecKernelNodeSetParams(exec, node, &parameters));
    run(exec, stream);
    CHECK_EQ(cells[0], 60 + 1000);

    parameters.blockDim.x = 2048;
    CHECK(hipGraphKernelNodeSetParams(node, &parameters) != hipSuccess);
    run_and_destroy(graph, stream);
    CHECK_EQ(cells[0], 60 + 2000);
    CHECK_HIP(hipGraphExecDestroy(exec));
}

static void test_kernels_run_side_by_side(hipStream_t stream, int *left)
{
    int *right = left + 1;
    void *one_way[] = {&left, &right}, *other_way[] = {&right, &left};
    hipGraph_t graph = new_graph();
    add_kernel(graph, nullptr, (void *)shake_hands, one_way);
    add_kernel(graph, nullptr, (void *)shake_hands, other_way);
    run_and_destroy(graph, stream);
    CHECK(*left == 1 && *right == 1);
}

// Each device has its own counter, so the results show where the nodes ran.
static void test_nodes_keep_their_device(hipStream_t stream, int *cells)
{
    int device_count;
    CHECK_HIP(hipGetDeviceCount(&device_count));
    hipGraph_t graph = new_graph();
    hipGraphNode_t node;
    for (int device = 0; device < device_count && device < 2; device++) {
        const int start = 100 * (device + 1);
        int *out = cells + device;
        void *arguments[] = {&out};
        cells[2 + device] = start;
        CHECK_HIP(hipSetDevice(device));
        CHECK_HIP(hipGraphAddMemcpyNodeToSymbol(&node, graph, nullptr, 0, &counter,
                                                cells + 2 + device, sizeof start, 0,
                                                hipMemcpyHostToDevice));
        add_kernel(graph, node, (void *)count, arguments);
    }
    CHECK_HIP(hipSetDevice(0));
    run_and_destroy(graph, stream);
    CHECK_EQ(cells[0], 101);
    CHECK_EQ(cells[1], device_count > 1 ? 201 : 0);
}

static void test_attributes_are_kept_and_copied(hipStream_t stream, int *cell)
{
    char small = 1;
    long large = 1;
    void *arguments[] = {&cell, &small, &large};
    hipGraph_t graph = new_graph();
    hipGraphNode_t first = add_kernel(graph, nullptr, (void *)add, arguments);
    hipGraphNode_t second = add_kernel(graph, first, (void *)add, arguments, 2);
    hipKernelNodeAttrValue value = {};
    value.cooperative = 1;
    CHECK_HIP(hipGraphKernelNodeSetAttribute(first, hipKernelNodeAttributeCooperative, &value));
    value.priority = -1;
    CHECK_HIP(hipGraphKernelNodeSetAttribute(first, hipKernelNodeAttributePriority, &value));
    value.priority = 2;
    CHECK_ERROR(hipGraphKernelNodeSetAttribute(first, hipKernelNodeAttributePriority, &value),
                hipErrorInvalidValue);
    value.accessPolicyWindow = {cell, hipAccessPropertyPersisting, 0.5F, hipAccessPropertyStreaming,
                                0};
    CHECK_HIP(
        hipGraphKernelNodeSetAttribute(first, hipKernelNodeAttributeAccessPolicyWindow, &value));
    value.accessPolicyWindow.hitRatio = 2;
    CHECK_ERROR(
        hipGraphKernelNodeSetAttribute(first, hipKernelNodeAttributeAccessPolicyWindow, &value),
        hipErrorInvalidValue);

    CHECK_HIP(hipGraphKernelNodeGetAttribute(second, hipKernelNodeAttributeCooperative, &value));
    CHECK_EQ(value.cooperative, 0);
    CHECK_HIP(hipGraphKernelNodeCopyAttributes(first, second));
    CHECK_ERROR(hipGraphKernelNodeCopyAttributes(first, nullptr), hipErrorInvalidValue);
    CHECK_HIP(hipGraphKernelNodeGetAttribute(second, hipKernelNodeAttributeCooperative, &value));
    CHECK_EQ(value.cooperative, 1);
    CHECK_HIP(hipGraphKernelNodeGetAttribute(second, hipKernelNodeAttributePriority, &value));
    CHECK_EQ(value.priority, -1);
    CHECK_HIP(
        hipGraphKernelNodeGetAttribute(second, hipKernelNodeAttributeAccessPolicyWindow, &value));
    CHECK(value.accessPolicyWindow.base_ptr == cell && value.accessPolicyWindow.hitRatio == 0.5F);
    run_and_destroy(graph, stream);
    CHECK_EQ(*cell, 3);
}

// Its blocks would wait for ever for those that have no room.
static void test_a_cooperative_grid_must_fit(int *cell)
{
    void *arguments[] = {&cell};
    hipKernelNodeParams parameters = {};
    parameters.func = (void *)count;
    parameters.gridDim = dim3(1 << 20);
    parameters.blockDim = dim3(64);
    parameters.kernelParams = arguments;
    hipGraph_t graph = new_graph();
    hipGraphNode_t node;
    CHECK_HIP(hipGraphAddKernelNode(&node, graph, nullptr, 0, &parameters));
    hipKernelNodeAttrValue value = {};
    value.cooperative = 1;
    CHECK_HIP(hipGraphKernelNodeSetAttribute(node, hipKernelNodeAttributeCooperative, &value));
    hipGraphExec_t executable;
    CHECK_ERROR(hipGraphInstantiate(&executable, graph, nullptr, nullptr, 0),
                hipErrorCooperativeLaunchTooLarge);
    CHECK_HIP(hipGraphDestroy(graph));
}

int main()
{
    hipStream_t stream = new_stream();
    int *cells = new_cells(8);
    test_arguments_are_copied(stream, cells);
    test_kernels_run_side_by_side(stream, cells + 1);
    test_nodes_keep_their_device(stream, cells + 4);
    test_attributes_are_kept_and_copied(stream, cells + 3);
    test_a_cooperative_grid_must_fit(cells);
    CHECK_HIP(hipHostFree(cells));
    CHECK_HIP(hipStreamDestroy(stream));
    return check_status();
}
