// A captured graph with a node of most kinds, as the lists of its edges and as a Graphviz file.
// waves: 32
#include "support.h"

#include <hip/hip_runtime.h>

#include <fstream>
#include <sstream>

extern "C" __global__ void idle() {}

static int *cells;

// kernel -> {fill, copy} -> write -> host -> allocation -> free -> child
static hipGraph_t capture_a_diamond()
{
    hipStream_t origin = new_stream(), side = new_stream();
    hipEvent_t event = new_event();
    hipGraph_t graph = new_graph();
    hipGraphNode_t empty;
    void *device, *block;
    CHECK_HIP(hipMalloc(&device, 8));
    CHECK_HIP(hipGraphAddEmptyNode(&empty, graph, nullptr, 0));
    hipGraphExec_t child = instantiate(graph);

    CHECK_HIP(hipStreamBeginCapture(origin, hipStreamCaptureModeGlobal));
    idle<<<dim3(2, 3), 4, 16, origin>>>();
    CHECK_HIP(hipEventRecord(event, origin));
    CHECK_HIP(hipStreamWaitEvent(side, event, 0));
    CHECK_HIP(hipMemsetD16Async(cells, 5, 2, origin));
    CHECK_HIP(hipMemcpyAsync(device, cells + 1, 4, hipMemcpyHostToDevice, side));

    hipStreamCaptureStatus status;
    unsigned long long ids[] = {1, 2};
    CHECK_HIP(hipStreamGetCaptureInfo(origin, &status, &ids[0]));
    CHECK_HIP(hipStreamGetCaptureInfo(side, &status, &ids[1]));
    CHECK(status == hipStreamCaptureStatusActive && ids[0] == ids[1]);
    CHECK_ERROR(hipStreamGetCaptureInfo(side, nullptr, ids), hipErrorInvalidValue);

    CHECK_HIP(hipEventRecord(event, side));
    CHECK_HIP(hipStreamWaitEvent(origin, event, 0));
    CHECK_HIP(hipStreamWriteValue32(origin, cells + 2, 8, 0));
    CHECK_HIP(hipLaunchHostFunc(origin, increment, cells + 2));
    CHECK_HIP(hipMallocAsync(&block, 100, origin));
    CHECK_HIP(hipFreeAsync(block, origin));
    CHECK_HIP(hipGraphLaunch(child, origin));
    CHECK_HIP(hipStreamEndCapture(origin, &graph));
    return graph;
}

static void test_edges_are_listed_from_both_ends(hipGraph_t graph)
{
    hipGraphNode_t root, middle[3], join, back[2];
    size_t count = 1;
    CHECK_HIP(hipGraphGetRootNodes(graph, &root, &count));
    CHECK_EQ(type_of(root), hipGraphNodeTypeKernel);
    CHECK_HIP(hipGraphNodeGetDependencies(root, nullptr, &count));
    CHECK_EQ(count, 0);

    count = 3;
    CHECK_HIP(hipGraphNodeGetDependentNodes(root, middle, &count));
    REQUIRE(count == 2 && !middle[2]);
    CHECK(type_of(middle[0]) == hipGraphNodeTypeMemset &&
          type_of(middle[1]) == hipGraphNodeTypeMemcpy);
    count = 1;
    CHECK_HIP(hipGraphNodeGetDependentNodes(middle[1], &join, &count));
    CHECK_EQ(type_of(join), hipGraphNodeTypeBatchMemOp);
    count = 2;
    CHECK_HIP(hipGraphNodeGetDependencies(join, back, &count));
    CHECK(count == 2 && back[0] == middle[0] && back[1] == middle[1]);

    hipGraphNode_t from[2], to[2];
    CHECK_HIP(hipGraphGetEdges(graph, from, to, &count));
    CHECK(from[0] == root && from[1] == root && to[0] == middle[0] && to[1] == middle[1]);
    CHECK_EQ(count_edges(graph), 8);
    CHECK_ERROR(hipGraphGetEdges(graph, from, nullptr, &count), hipErrorInvalidValue);
    CHECK_ERROR(hipGraphNodeGetDependencies(nullptr, back, &count), hipErrorInvalidValue);
    CHECK_ERROR(hipGraphNodeGetDependentNodes(root, back, nullptr), hipErrorInvalidValue);
}

static std::string dot_of(hipGraph_t graph, unsigned flags)
{
    std::stringstream text;
    CHECK_HIP(hipGraphDebugDotPrint(graph, "graph.dot", flags));
    text << std::ifstream("graph.dot").rdbuf();
    return text.str();
}

static void test_flags_add_detail_to_the_picture(hipGraph_t graph)
{
    const std::string plain = dot_of(graph, 0),
                      verbose = dot_of(graph, hipGraphDebugDotFlagsVerbose);
    for (const char *label :
         {"KERNEL\\nidle\"", "MEMSET\\n2 x 1 elements of 2 bytes\"",
          "MEMCPY\\nHtoD, 4 x 1 x 1 bytes\"", "BATCH_MEM_OP\\n1 op", "HOST\"",
          "MEM_ALLOC\\n100 bytes", "MEM_FREE", "GRAPH\\ngraph_1", "graph_1_node_0 [label=\"EMPTY"})
        CHECK_CONTAINS(plain.c_str(), label);
    for (const char *detail :
         {"<<<(2,3,1), (4,1,1), 16>>>", "cooperative 0", "0x5 to 0x", "\\nfrom 0x"})
        CHECK_CONTAINS(verbose.c_str(), detail);
    CHECK_ERROR(hipGraphDebugDotPrint(nullptr, "graph.dot", 0), hipErrorInvalidValue);
}

int main()
{
    cells = new_cells(3);
    hipGraph_t graph = capture_a_diamond();
    test_edges_are_listed_from_both_ends(graph);
    test_flags_add_detail_to_the_picture(graph);
    run_and_destroy(graph, nullptr);
    CHECK(cells[0] == 0x00050005 && cells[2] == 9);
    return check_status();
}
