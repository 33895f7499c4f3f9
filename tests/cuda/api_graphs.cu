/* Graphs that are built node by node. */
#include "cuda_check.h"

__device__ int word;

__global__ void add(int *sum, int amount)
{
    atomicAdd(sum, amount);
}

constexpr cudaMemcpyKind ACROSS = cudaMemcpyDeviceToDevice;

static cudaGraph_t graph;
static cudaGraphExec_t exec;
static cudaGraphNode_t node;
static int *device;

static void start()
{
    const int numbers[] = {0, 1, 2, 3};
    CHECK_CUDA(cudaGraphCreate(&graph, 0));
    CHECK_CUDA(cudaMemcpy(device, numbers, sizeof numbers, cudaMemcpyHostToDevice));
}

static void instantiate()
{
    CHECK_CUDA(cudaGraphInstantiate(&exec, graph, nullptr, nullptr, 0));
}

/* Gives device[0] after a launch. */
static int run()
{
    int value;
    CHECK_CUDA(cudaGraphLaunch(exec, nullptr));
    CHECK_CUDA(cudaMemcpy(&value, device, sizeof value, cudaMemcpyDeviceToHost));
    return value;
}

static void test_kernel_nodes()
{
    int amount = 1;
    void *arguments[] = {&device, &amount};
    cudaKernelNodeParams kernel = {(void *)add, 2, 3, 0, arguments}, found;
    cudaKernelNodeAttrValue value = {};
    cudaGraphNode_t other;
    cudaGraphExecUpdateResultInfo info;
    unsigned enabled;
    start();
    CHECK_CUDA(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &kernel));
    CHECK_CUDA(cudaGraphKernelNodeGetParams(node, &found));
    CHECK(found.gridDim.x == 2 && found.blockDim.x == 3 && found.func == (void *)add);
    amount = 10;
    CHECK_CUDA(cudaGraphKernelNodeSetParams(node, &kernel));
    instantiate();
    CHECK_EQ(run(), 60);
    amount = 100;
    CHECK_CUDA(cudaGraphExecKernelNodeSetParams(exec, node, &kernel));
    CHECK_EQ(run(), 660);
    CHECK_CUDA(cudaGraphExecUpdate(exec, graph, &info));
    CHECK_EQ(run(), 720);
    CHECK_CUDA(cudaGraphNodeSetEnabled(exec, node, 0));
    CHECK_CUDA(cudaGraphNodeGetEnabled(exec, node, &enabled));
    CHECK_EQ(enabled, 0);
    CHECK_EQ(run(), 720);

    CHECK_CUDA(cudaGraphAddKernelNode(&other, graph, &node, 1, &kernel));
    CHECK_FAILS(cudaGraphExecUpdate(exec, graph, &info), cudaErrorGraphExecUpdateFailure);
    CHECK_EQ(info.result, cudaGraphExecUpdateErrorTopologyChanged);
    value.accessPolicyWindow = {device, 16, 1, cudaAccessPropertyPersisting};
    CHECK_CUDA(
        cudaGraphKernelNodeSetAttribute(node, cudaKernelNodeAttributeAccessPolicyWindow, &value));
    CHECK_CUDA(cudaGraphKernelNodeCopyAttributes(other, node));
    value = {};
    CHECK_CUDA(
        cudaGraphKernelNodeGetAttribute(other, cudaKernelNodeAttributeAccessPolicyWindow, &value));
    CHECK_EQ(value.accessPolicyWindow.hitProp, cudaAccessPropertyPersisting);
    CHECK_CUDA(cudaGraphExecDestroy(exec));
    CHECK_CUDA(cudaGraphDestroy(graph));
}

static void test_copy_nodes()
{
    const size_t size = sizeof(int);
    auto at = [&](int index) { return make_cudaPitchedPtr(device + index, size, size, 1); };
    cudaMemcpy3DParms copy = {nullptr, {}, at(1), nullptr, {}, at(0), {size, 1, 1}, ACROSS}, found;
    start();
    CHECK_CUDA(cudaGraphAddMemcpyNode(&node, graph, nullptr, 0, &copy));
    copy.srcPtr = at(2);
    CHECK_CUDA(cudaGraphMemcpyNodeSetParams(node, &copy));
    CHECK_CUDA(cudaGraphMemcpyNodeGetParams(node, &found));
    CHECK_EQ(found.srcPtr.ptr, device + 2);
    instantiate();
    copy.srcPtr = at(3);
    CHECK_CUDA(cudaGraphExecMemcpyNodeSetParams(exec, node, &copy));
    CHECK_EQ(run(), 3);

    cudaGraphNode_t in, out;
    start();
    CHECK_CUDA(
        cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, device, device + 1, size, ACROSS));
    CHECK_CUDA(cudaGraphAddMemcpyNodeToSymbol(&in, graph, &node, 1, word, device, size, 0, ACROSS));
    CHECK_CUDA(
        cudaGraphAddMemcpyNodeFromSymbol(&out, graph, &in, 1, device, word, size, 0, ACROSS));
    CHECK_CUDA(cudaGraphMemcpyNodeSetParams1D(node, device + 1, device + 2, size, ACROSS));
    CHECK_CUDA(cudaGraphMemcpyNodeSetParamsToSymbol(in, word, device + 1, size, 0, ACROSS));
    CHECK_CUDA(cudaGraphMemcpyNodeSetParamsFromSymbol(out, device, word, size, 0, ACROSS));
    instantiate();
    CHECK_EQ(run(), 2);
    CHECK_CUDA(
        cudaGraphExecMemcpyNodeSetParams1D(exec, node, device + 2, device + 3, size, ACROSS));
    CHECK_CUDA(
        cudaGraphExecMemcpyNodeSetParamsToSymbol(exec, in, word, device + 2, size, 0, ACROSS));
    CHECK_CUDA(
        cudaGraphExecMemcpyNodeSetParamsFromSymbol(exec, out, device, word, size, 0, ACROSS));
    CHECK_EQ(run(), 3);
}

static void test_fill_nodes()
{
    cudaMemsetParams fill = {device, 0, 5, 4, 1, 1}, found;
    start();
    CHECK_CUDA(cudaGraphAddMemsetNode(&node, graph, nullptr, 0, &fill));
    fill.value = 6;
    CHECK_CUDA(cudaGraphMemsetNodeSetParams(node, &fill));
    CHECK_CUDA(cudaGraphMemsetNodeGetParams(node, &found));
    CHECK(found.value == 6 && found.elementSize == 4 && found.width == 1);
    instantiate();
    fill.value = 7;
    CHECK_CUDA(cudaGraphExecMemsetNodeSetParams(exec, node, &fill));
    CHECK_EQ(run(), 7);

    cudaGraphNodeParams any = {cudaGraphNodeTypeMemset};
    cudaGraphNodeType type;
    any.memset = {device, 0, 8, 4, 1, 1};
    start();
    CHECK_CUDA(cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &any));
    CHECK_CUDA(cudaGraphNodeGetType(node, &type));
    CHECK_EQ(type, cudaGraphNodeTypeMemset);
    any.memset.value = 9;
    CHECK_CUDA(cudaGraphNodeSetParams(node, &any));
    instantiate();
    CHECK_EQ(run(), 9);
    any.memset.value = 10;
    CHECK_CUDA(cudaGraphExecNodeSetParams(exec, node, &any));
    CHECK_EQ(run(), 10);
}

static void test_other_nodes()
{
    static int calls[3];
    cudaHostNodeParams host = {[](void *count) { ++*(int *)count; }, &calls[0]};
    cudaGraphNode_t record, wait, nested;
    cudaEvent_t event, other, found;
    cudaGraph_t child, held;
    CHECK_CUDA(cudaEventCreate(&event));
    CHECK_CUDA(cudaEventCreate(&other));
    CHECK_CUDA(cudaGraphCreate(&child, 0));
    start();
    CHECK_CUDA(cudaGraphAddHostNode(&node, graph, nullptr, 0, &host));
    host.userData = &calls[1];
    CHECK_CUDA(cudaGraphHostNodeSetParams(node, &host));
    CHECK_CUDA(cudaGraphHostNodeGetParams(node, &host));
    CHECK_EQ(host.userData, &calls[1]);
    CHECK_CUDA(cudaGraphAddEventRecordNode(&record, graph, &node, 1, event));
    CHECK_CUDA(cudaGraphEventRecordNodeSetEvent(record, other));
    CHECK_CUDA(cudaGraphEventRecordNodeGetEvent(record, &found));
    CHECK_EQ(found, other);
    CHECK_CUDA(cudaGraphAddEventWaitNode(&wait, graph, &record, 1, event));
    CHECK_CUDA(cudaGraphEventWaitNodeSetEvent(wait, other));
    CHECK_CUDA(cudaGraphEventWaitNodeGetEvent(wait, &found));
    CHECK_EQ(found, other);
    CHECK_CUDA(cudaGraphAddChildGraphNode(&nested, graph, &wait, 1, child));
    CHECK_CUDA(cudaGraphChildGraphNodeGetGraph(nested, &held));
    CHECK(held != child);
    instantiate();
    host.userData = &calls[2];
    CHECK_CUDA(cudaGraphExecHostNodeSetParams(exec, node, &host));
    CHECK_CUDA(cudaGraphExecEventRecordNodeSetEvent(exec, record, event));
    CHECK_CUDA(cudaGraphExecEventWaitNodeSetEvent(exec, wait, event));
    CHECK_CUDA(cudaGraphExecChildGraphNodeSetParams(exec, nested, child));
    run();
    CHECK(calls[0] == 0 && calls[1] == 0 && calls[2] == 1);
}

static void test_memory_nodes()
{
    cudaMemAllocNodeParams allocation = {
        {cudaMemAllocationTypePinned, cudaMemHandleTypeNone, {cudaMemLocationTypeDevice, 0}}};
    cudaMemAllocNodeParams found;
    cudaGraphNode_t release;
    void *freed;
    unsigned long long flags =
        cudaGraphInstantiateFlagAutoFreeOnLaunch | cudaGraphInstantiateFlagUseNodePriority;
    unsigned long long bytes = 0, kept;
    allocation.bytesize = 64;
    start();
    CHECK_CUDA(cudaGraphAddMemAllocNode(&node, graph, nullptr, 0, &allocation));
    CHECK_CUDA(cudaGraphMemAllocNodeGetParams(node, &found));
    CHECK_CUDA(cudaGraphAddMemFreeNode(&release, graph, &node, 1, allocation.dptr));
    CHECK_CUDA(cudaGraphMemFreeNodeGetParams(release, &freed));
    CHECK(freed && freed == found.dptr);
    CHECK_CUDA(cudaGraphInstantiateWithFlags(&exec, graph, flags));
    CHECK_CUDA(cudaGraphExecGetFlags(exec, &kept));
    CHECK(kept & cudaGraphInstantiateFlagAutoFreeOnLaunch);
    CHECK_CUDA(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrUsedMemHigh, &bytes));
    run();
    CHECK_CUDA(cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttrUsedMemHigh, &bytes));
    CHECK(bytes >= 64);
    CHECK_CUDA(cudaDeviceGraphMemTrim(0));
}

static void test_structure()
{
    cudaGraphNode_t second, from, to, found;
    cudaGraphEdgeData edge = {};
    cudaGraph_t clone;
    cudaGraphInstantiateParams parameters = {};
    size_t count = 1;
    start();
    CHECK_CUDA(cudaGraphAddEmptyNode(&node, graph, nullptr, 0));
    CHECK_CUDA(cudaGraphAddEmptyNode(&second, graph, nullptr, 0));
    CHECK_CUDA(cudaGraphAddDependencies(graph, &node, &second, &edge, 1));
    edge.type = 1;
    CHECK_CUDA(cudaGraphGetEdges(graph, &from, &to, &edge, &count));
    CHECK(from == node && to == second && edge.type == 0);
    CHECK_CUDA(cudaGraphNodeGetDependencies(second, &found, nullptr, &count));
    CHECK_EQ(found, node);
    CHECK_CUDA(cudaGraphNodeGetDependentNodes(node, &found, nullptr, &count));
    CHECK_EQ(found, second);
    CHECK_CUDA(cudaGraphRemoveDependencies(graph, &node, &second, nullptr, 1));
    CHECK_CUDA(cudaGraphGetRootNodes(graph, nullptr, &count));
    CHECK_EQ(count, 2);
#if CUDART_VERSION < 13000
    CHECK_CUDA(cudaGraphAddDependencies(graph, &second, &node, 1));
    CHECK_CUDA(cudaGraphGetEdges(graph, nullptr, nullptr, &count));
    CHECK_CUDA(cudaGraphNodeGetDependencies(node, &from, &count));
    CHECK_CUDA(cudaGraphNodeGetDependentNodes(second, &to, &count));
    CHECK(from == second && to == node);
    CHECK_CUDA(cudaGraphRemoveDependencies(graph, &second, &node, 1));
    CHECK_FAILS(cudaGraphAddNode(&found, graph, nullptr, 0, nullptr), cudaErrorInvalidValue);
#endif
    CHECK_CUDA(cudaGraphClone(&clone, graph));
    CHECK_CUDA(cudaGraphNodeFindInClone(&found, second, clone));
    CHECK_CUDA(cudaGraphDestroyNode(found));
    CHECK_CUDA(cudaGraphGetNodes(clone, nullptr, &count));
    CHECK_EQ(count, 1);
    CHECK_CUDA(cudaGraphDebugDotPrint(clone, "clone.dot", cudaGraphDebugDotFlagsVerbose));
    parameters.result_out = cudaGraphInstantiateError;
    CHECK_CUDA(cudaGraphInstantiateWithParams(&exec, clone, &parameters));
    CHECK_EQ(parameters.result_out, cudaGraphInstantiateSuccess);

    cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    CHECK_CUDA(cudaThreadExchangeStreamCaptureMode(&mode));
    CHECK_EQ(mode, cudaStreamCaptureModeGlobal);
}

static void test_user_objects()
{
    static volatile bool is_gone;
    struct owned {
        ~owned() { is_gone = true; }
    };
    cudaUserObject_t object;
    start();
    CHECK_CUDA(cudaUserObjectCreate(&object, new owned, 1, cudaUserObjectNoDestructorSync));
    CHECK_CUDA(cudaUserObjectRetain(object));
    CHECK_CUDA(cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove));
    CHECK_CUDA(cudaUserObjectRelease(object));
    CHECK(!is_gone);
    CHECK_CUDA(cudaGraphReleaseUserObject(graph, object));
    while (!is_gone) {
    }
}

int main()
{
    CHECK_CUDA(cudaMalloc(&device, 4 * sizeof *device));
    test_kernel_nodes();
    test_copy_nodes();
    test_fill_nodes();
    test_other_nodes();
    test_memory_nodes();
    test_structure();
    test_user_objects();
    return check_status();
}
