/* The ways to instantiate a graph, disabled nodes, and the updates that are refused. */
#include "support.h"

static int *cells;

static hipGraphNode_t add_fill(hipGraph_t graph, int value)
{
    hipGraphNode_t node;
    hipMemsetParams fill = {
        .dst = cells, .elementSize = 4, .height = 1, .value = value, .width = 1};
    CHECK_HIP(hipGraphAddMemsetNode(&node, graph, NULL, 0, &fill));
    return node;
}

static void check_runs_and_destroy(hipGraphExec_t exec, unsigned long long wanted_flags)
{
    unsigned long long flags = 99;
    CHECK_HIP(hipGraphExecGetFlags(exec, &flags));
    CHECK_EQ(flags, wanted_flags);
    *cells = 0;
    CHECK_HIP(hipGraphUpload(exec, NULL));
    CHECK_HIP(hipStreamSynchronize(NULL));
    CHECK_EQ(*cells, 0);
    CHECK_HIP(launched(exec));
    CHECK_EQ(*cells, 7);
    CHECK_HIP(hipGraphExecDestroy(exec));
    CHECK_ERROR(hipGraphExecGetFlags(exec, &flags), hipErrorInvalidValue);
    CHECK_ERROR(hipGraphUpload(exec, NULL), hipErrorInvalidValue);
    CHECK_ERROR(hipGraphExecDestroy(exec), hipErrorInvalidValue);
}

static void test_each_way_to_instantiate(void)
{
    hipGraph_t graph = new_graph();
    hipGraphNode_t culprit = add_fill(graph, 7);
    hipGraphExec_t exec;
    char log[] = "stale";
    CHECK_HIP(hipGraphInstantiate(&exec, graph, &culprit, log, sizeof log));
    CHECK(!culprit && !*log);
    check_runs_and_destroy(exec, 0);
    CHECK_ERROR(hipGraphInstantiate(&exec, NULL, NULL, NULL, 0), hipErrorInvalidValue);

    CHECK_HIP(hipGraphInstantiateWithFlags(&exec, graph, hipGraphInstantiateFlagUseNodePriority));
    check_runs_and_destroy(exec, hipGraphInstantiateFlagUseNodePriority);
    CHECK_ERROR(hipGraphInstantiateWithFlags(&exec, graph, hipGraphInstantiateFlagUpload),
                hipErrorInvalidValue);

    hipGraphInstantiateParams parameters = {.flags = hipGraphInstantiateFlagUpload,
                                            .result_out = hipGraphInstantiateError};
    CHECK_HIP(hipGraphInstantiateWithParams(&exec, graph, &parameters));
    CHECK_EQ(parameters.result_out, hipGraphInstantiateSuccess);
    check_runs_and_destroy(exec, hipGraphInstantiateFlagUpload);
    parameters.flags = 0x100;
    CHECK_ERROR(hipGraphInstantiateWithParams(&exec, graph, &parameters), hipErrorInvalidValue);
    CHECK_EQ(parameters.result_out, hipGraphInstantiateError);
    CHECK_ERROR(hipGraphInstantiateWithParams(&exec, graph, NULL), hipErrorInvalidValue);
    CHECK_HIP(hipGraphDestroy(graph));
}

static void test_a_disabled_node_lets_its_dependents_run(void)
{
    hipGraph_t graph = new_graph();
    hipGraphNode_t fill = add_fill(graph, 10), host = add_host(graph, fill, increment, cells);
    hipGraphExec_t exec = instantiate(graph);
    for (unsigned wanted = 0; wanted < 2; wanted++) {
        unsigned enabled = 9;
        *cells = 0;
        CHECK_HIP(hipGraphNodeSetEnabled(exec, fill, wanted));
        CHECK_HIP(hipGraphNodeGetEnabled(exec, fill, &enabled));
        CHECK_EQ(enabled, wanted);
        CHECK_HIP(launched(exec));
        CHECK_EQ(*cells, 10 * wanted + 1);
    }
    CHECK_ERROR(hipGraphNodeSetEnabled(exec, host, 0), hipErrorInvalidValue);
    CHECK_ERROR(hipGraphNodeGetEnabled(exec, host, &(unsigned){0}), hipErrorInvalidValue);
}

static void check_update_fails(hipGraphExec_t exec, hipGraph_t graph, hipGraphExecUpdateResult why,
                               hipGraphNode_t wanted_culprit)
{
    hipGraphNode_t culprit;
    hipGraphExecUpdateResult result;
    CHECK_ERROR(hipGraphExecUpdate(exec, graph, &culprit, &result), hipErrorGraphExecUpdateFailure);
    CHECK_EQ(result, why);
    CHECK_EQ(culprit, wanted_culprit);
    CHECK_HIP(hipGraphDestroy(graph));
}

static void test_a_refused_update_says_why(void)
{
    hipGraph_t graph = new_graph();
    hipGraphNode_t node;
    void *device;
    CHECK_HIP(hipMalloc(&device, 4));
    CHECK_HIP(hipMemsetD32(device, 3, 1));
    CHECK_HIP(
        hipGraphAddMemcpyNode1D(&node, graph, NULL, 0, cells, device, 4, hipMemcpyDeviceToHost));
    hipGraphExec_t exec = instantiate(graph);
    CHECK_ERROR(hipGraphExecUpdate(exec, graph, NULL, NULL), hipErrorInvalidValue);

    CHECK_HIP(hipGraphMemcpyNodeSetParams1D(node, device, cells, 4, hipMemcpyHostToDevice));
    check_update_fails(exec, graph, hipGraphExecUpdateErrorParametersChanged, node);
    graph = new_graph();
    node = add_fill(graph, 1);
    check_update_fails(exec, graph, hipGraphExecUpdateErrorNodeTypeChanged, node);
    check_update_fails(exec, new_graph(), hipGraphExecUpdateErrorTopologyChanged, NULL);
    CHECK_HIP(launched(exec));
    CHECK_EQ(*cells, 3);
}

int main(void)
{
    cells = new_cells(1);
    test_each_way_to_instantiate();
    test_a_disabled_node_lets_its_dependents_run();
    test_a_refused_update_says_why();
    return check_status();
}
