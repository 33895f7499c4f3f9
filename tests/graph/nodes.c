/* Host, child, event and batch nodes, and the calls that take any kind. Each node is read back,
 * changed in its graph and patched in an executable graph. Neither change reaches the other graph.
 */
#include "support.h"

#include <stdbool.h>
#include <stdint.h>

/* Which one a launch raised shows which parameters it had. */
enum { FIRST, SET, PATCHED, CELLS };
static int *cells;

static void check_raised(hipError_t launch, int wanted)
{
    CHECK_EQ(launch, hipSuccess);
    for (int i = 0; i < CELLS; i++)
        CHECK_MSG(cells[i] == (i == wanted), "cell %d is %d, and cell %d was wanted", i, cells[i],
                  wanted);
    memset(cells, 0, CELLS * sizeof *cells);
}

static void check_both_and_destroy(hipGraph_t graph, hipGraphExec_t exec)
{
    check_raised(launched(exec), PATCHED);
    check_raised(launched_afresh(graph), SET);
    CHECK_HIP(hipGraphExecDestroy(exec));
    CHECK_HIP(hipGraphDestroy(graph));
}

static void test_host_nodes(void)
{
    hipGraph_t graph = new_graph();
    hipGraphNode_t node = add_host(graph, NULL, increment, cells + FIRST);
    hipGraphExec_t exec = instantiate(graph);
    hipHostNodeParams call;
    CHECK_HIP(hipGraphHostNodeGetParams(node, &call));
    CHECK(call.fn == increment && call.userData == cells + FIRST);
    CHECK_EQ(type_of(node), hipGraphNodeTypeHost);

    call.userData = cells + SET;
    CHECK_HIP(hipGraphHostNodeSetParams(node, &call));
    check_raised(launched(exec), FIRST);
    call.userData = cells + PATCHED;
    CHECK_HIP(hipGraphExecHostNodeSetParams(exec, node, &call));
    call.fn = NULL;
    CHECK_ERROR(hipGraphHostNodeSetParams(node, &call), hipErrorInvalidValue);
    CHECK_ERROR(hipGraphExecHostNodeSetParams(exec, node, &call), hipErrorInvalidValue);
    check_both_and_destroy(graph, exec);
}

static hipGraph_t graph_that_raises(int cell)
{
    hipGraph_t graph = new_graph();
    add_host(graph, NULL, increment, cells + cell);
    return graph;
}

static void test_child_nodes(void)
{
    hipGraph_t graph = new_graph(), first = graph_that_raises(FIRST),
               patch = graph_that_raises(PATCHED), child;
    hipGraphNode_t node, inner;
    CHECK_HIP(hipGraphAddChildGraphNode(&node, graph, NULL, 0, first));
    CHECK_EQ(type_of(node), hipGraphNodeTypeGraph);
    hipGraphExec_t exec = instantiate(graph);

    /* The child is the node's own copy. */
    CHECK_HIP(hipGraphChildGraphNodeGetGraph(node, &child));
    CHECK_HIP(hipGraphGetNodes(child, &inner, &(size_t){1}));
    CHECK_HIP(hipGraphHostNodeSetParams(inner, &(hipHostNodeParams){increment, cells + SET}));
    CHECK_ERROR(hipGraphDestroy(child), hipErrorInvalidValue);
    CHECK_ERROR(hipGraphChildGraphNodeGetGraph(inner, &child), hipErrorInvalidValue);
    check_raised(launched_afresh(first), FIRST);
    check_raised(launched(exec), FIRST);

    CHECK_HIP(hipGraphExecChildGraphNodeSetParams(exec, node, patch));
    add_host(first, NULL, increment, cells + FIRST);
    CHECK(hipGraphExecChildGraphNodeSetParams(exec, node, first) != hipSuccess);
    CHECK_HIP(hipGraphDestroy(first));
    CHECK_HIP(hipGraphDestroy(patch));
    check_both_and_destroy(graph, exec);
}

static void test_batch_nodes(void)
{
    hipGraph_t graph = new_graph();
    hipGraphNode_t node;
    hipStreamBatchMemOpParams write = {.writeValue = {.operation = hipStreamMemOpWriteValue32,
                                                      .address = cells + FIRST,
                                                      .value = 1}};
    hipBatchMemOpNodeParams batch = {NULL, 1, &write, 0}, got;
    CHECK_HIP(hipGraphAddBatchMemOpNode(&node, graph, NULL, 0, &batch));
    hipGraphExec_t exec = instantiate(graph);
    write.writeValue.address = cells + SET;
    CHECK_HIP(hipGraphBatchMemOpNodeSetParams(node, &batch));
    check_raised(launched(exec), FIRST);
    write.writeValue.address = cells + PATCHED;
    CHECK_HIP(hipGraphExecBatchMemOpNodeSetParams(exec, node, &batch));

    write.writeValue.address = NULL;
    CHECK_ERROR(hipGraphBatchMemOpNodeSetParams(node, &batch), hipErrorInvalidValue);
    CHECK_ERROR(hipGraphExecBatchMemOpNodeSetParams(exec, node, NULL), hipErrorInvalidValue);
    CHECK_HIP(hipGraphBatchMemOpNodeGetParams(node, &got));
    CHECK(got.count == 1 && got.paramArray[0].writeValue.address == cells + SET);
    check_both_and_destroy(graph, exec);
}

static bool was_recorded(hipEvent_t event)
{
    return hipEventElapsedTime(&(float){0}, event, event) == hipSuccess;
}

static void test_record_nodes(void)
{
    hipEvent_t events[] = {new_event(), new_event(), new_event()}, got;
    hipGraph_t graph = new_graph();
    hipGraphNode_t node;
    CHECK_HIP(hipGraphAddEventRecordNode(&node, graph, NULL, 0, events[FIRST]));
    hipGraphExec_t exec = instantiate(graph);
    CHECK_HIP(hipGraphEventRecordNodeSetEvent(node, events[SET]));
    CHECK_HIP(hipGraphExecEventRecordNodeSetEvent(exec, node, events[PATCHED]));
    CHECK_ERROR(hipGraphExecEventRecordNodeSetEvent(exec, node, NULL), hipErrorInvalidValue);
    CHECK_ERROR(hipGraphEventWaitNodeSetEvent(node, events[FIRST]), hipErrorInvalidValue);
    CHECK_HIP(hipGraphEventRecordNodeGetEvent(node, &got));
    CHECK_EQ(got, events[SET]);

    CHECK_HIP(launched(exec));
    CHECK(was_recorded(events[PATCHED]) && !was_recorded(events[SET]));
    CHECK_HIP(launched_afresh(graph));
    CHECK(was_recorded(events[SET]) && !was_recorded(events[FIRST]));
}

/* Holds back a record of the event, and sees whether that holds back the launch. */
static void check_waits_for(hipGraphExec_t exec, hipEvent_t event)
{
    hipStream_t recorder = new_stream(), launcher = new_stream();
    int *open = new_cells(1);
    CHECK_HIP(hipStreamWaitValue32(recorder, open, 1, hipStreamWaitValueEq, UINT32_MAX));
    CHECK_HIP(hipEventRecord(event, recorder));
    CHECK_HIP(hipGraphLaunch(exec, launcher));
    CHECK_ERROR(hipStreamQuery(launcher), hipErrorNotReady);
    increment(open);
    CHECK_HIP(hipDeviceSynchronize());
}

static void test_wait_nodes(void)
{
    hipEvent_t events[] = {new_event(), new_event(), new_event()};
    hipGraph_t graph = new_graph();
    hipGraphNode_t node;
    CHECK_HIP(hipGraphAddEventWaitNode(&node, graph, NULL, 0, events[FIRST]));
    hipGraphExec_t exec = instantiate(graph);
    CHECK_HIP(hipGraphEventWaitNodeSetEvent(node, events[SET]));
    check_waits_for(exec, events[FIRST]);
    CHECK_HIP(hipGraphExecEventWaitNodeSetEvent(exec, node, events[PATCHED]));
    CHECK_ERROR(hipGraphExecEventWaitNodeSetEvent(exec, node, NULL), hipErrorInvalidValue);
    check_waits_for(exec, events[PATCHED]);
    check_waits_for(instantiate(graph), events[SET]);
}

/* A node of the type that raises the cell. */
static hipGraphNodeParams raising(hipGraphNodeType type, int cell)
{
    static int one = 1;
    hipGraphNodeParams any = {.type = type};
    if (type == hipGraphNodeTypeHost)
        any.host = (hipHostNodeParams){increment, cells + cell};
    else if (type == hipGraphNodeTypeGraph)
        any.graph.graph = graph_that_raises(cell);
    else if (type == hipGraphNodeTypeMemset)
        any.memset = (hipMemsetParams){
            .dst = cells + cell, .elementSize = 4, .height = 1, .value = 1, .width = 1};
    else
        any.memcpy.copyParams = (hipMemcpy3DParms){.srcPtr = {&one, 4, 4, 1},
                                                   .dstPtr = {cells + cell, 4, 4, 1},
                                                   .extent = {4, 1, 1},
                                                   .kind = hipMemcpyHostToHost};
    return any;
}

static void test_calls_for_any_kind(hipGraphNodeType type)
{
    hipGraph_t graph = new_graph();
    hipGraphNode_t node;
    hipGraphNodeParams any[] = {raising(type, FIRST), raising(type, SET), raising(type, PATCHED)};
    hipGraphNodeParams empty = {.type = hipGraphNodeTypeEmpty};
    CHECK_HIP(hipGraphAddNode(&node, graph, NULL, 0, &any[FIRST]));
    CHECK_EQ(type_of(node), type);
    hipGraphExec_t exec = instantiate(graph);
    CHECK_HIP(hipGraphNodeSetParams(node, &any[SET]));
    check_raised(launched(exec), FIRST);
    CHECK_HIP(hipGraphExecNodeSetParams(exec, node, &any[PATCHED]));

    CHECK_ERROR(hipGraphNodeSetParams(node, &empty), hipErrorInvalidValue);
    CHECK_ERROR(hipGraphExecNodeSetParams(exec, node, &empty), hipErrorInvalidValue);
    CHECK_ERROR(hipGraphAddNode(&node, graph, NULL, 0, NULL), hipErrorInvalidValue);
    CHECK_ERROR(hipGraphNodeGetType(NULL, &type), hipErrorInvalidValue);
    check_both_and_destroy(graph, exec);
}

int main(void)
{
    cells = new_cells(CELLS);
    test_host_nodes();
    test_child_nodes();
    test_batch_nodes();
    test_record_nodes();
    test_wait_nodes();
    test_calls_for_any_kind(hipGraphNodeTypeHost);
    test_calls_for_any_kind(hipGraphNodeTypeGraph);
    test_calls_for_any_kind(hipGraphNodeTypeMemset);
    test_calls_for_any_kind(hipGraphNodeTypeMemcpy);
    return check_status();
}
