/* Shorthands for the graph tests. Each ends the test if a call fails. */
#ifndef ROSEHIP_TESTS_GRAPH_SUPPORT_H
#define ROSEHIP_TESTS_GRAPH_SUPPORT_H

#include "check.h"

#include <hip/hip_runtime_api.h>

static inline hipGraph_t new_graph(void)
{
    hipGraph_t graph;
    CHECK_HIP(hipGraphCreate(&graph, 0));
    return graph;
}

static inline hipStream_t new_stream(void)
{
    hipStream_t stream;
    CHECK_HIP(hipStreamCreate(&stream));
    return stream;
}

static inline hipEvent_t new_event(void)
{
    hipEvent_t event;
    CHECK_HIP(hipEventCreate(&event));
    return event;
}

/* Zeroed, and reachable from both sides. */
static inline int *new_cells(size_t count)
{
    void *cells;
    CHECK_HIP(hipHostMalloc(&cells, count * sizeof(int), 0));
    return (int *)memset(cells, 0, count * sizeof(int));
}

/* `after` may be NULL. */
static inline hipGraphNode_t add_host(hipGraph_t graph, hipGraphNode_t after, hipHostFn_t function,
                                      void *data)
{
    hipGraphNode_t node;
    const hipHostNodeParams parameters = {function, data};
    CHECK_HIP(hipGraphAddHostNode(&node, graph, &after, after != NULL, &parameters));
    return node;
}

static inline hipGraphExec_t instantiate(hipGraph_t graph)
{
    hipGraphExec_t exec;
    CHECK_HIP(hipGraphInstantiateWithFlags(&exec, graph, 0));
    return exec;
}

static inline void update(hipGraphExec_t exec, hipGraph_t graph)
{
    hipGraphNode_t culprit;
    hipGraphExecUpdateResult result;
    CHECK_HIP(hipGraphExecUpdate(exec, graph, &culprit, &result));
}

static inline void run(hipGraphExec_t exec, hipStream_t stream)
{
    CHECK_HIP(hipGraphLaunch(exec, stream));
    CHECK_HIP(hipStreamSynchronize(stream));
}

/* These two return the first error, for use with CHECK_DRAWS. */
static inline hipError_t launched(hipGraphExec_t exec)
{
    hipError_t error = hipGraphLaunch(exec, NULL);
    return error == hipSuccess ? hipStreamSynchronize(NULL) : error;
}

static inline hipError_t launched_afresh(hipGraph_t graph)
{
    hipGraphExec_t exec = instantiate(graph);
    hipError_t error = launched(exec);
    CHECK_HIP(hipGraphExecDestroy(exec));
    return error;
}

static inline hipGraphNodeType type_of(hipGraphNode_t node)
{
    hipGraphNodeType type;
    CHECK_HIP(hipGraphNodeGetType(node, &type));
    return type;
}

static inline void run_and_destroy(hipGraph_t graph, hipStream_t stream)
{
    hipGraphExec_t exec = instantiate(graph);
    CHECK_HIP(hipGraphDestroy(graph));
    run(exec, stream);
    CHECK_HIP(hipGraphExecDestroy(exec));
}

static inline size_t count_nodes(hipGraph_t graph)
{
    size_t count;
    CHECK_HIP(hipGraphGetNodes(graph, NULL, &count));
    return count;
}

static inline size_t count_edges(hipGraph_t graph)
{
    size_t count;
    CHECK_HIP(hipGraphGetEdges(graph, NULL, NULL, &count));
    return count;
}

static inline void increment(void *cell)
{
    __atomic_fetch_add((int *)cell, 1, __ATOMIC_SEQ_CST);
}

#ifdef __cplusplus
template <class Work> hipGraph_t captured(hipStream_t stream, Work work)
{
    hipGraph_t graph;
    CHECK_HIP(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    work();
    CHECK_HIP(hipStreamEndCapture(stream, &graph));
    return graph;
}

// Each round captures the work anew and updates one executable graph with it.
template <class Work, class Check>
void in_rounds(hipStream_t stream, int rounds, Work work, Check check)
{
    hipGraphExec_t exec = nullptr;
    for (int round = 0; round < rounds; round++) {
        hipGraph_t graph = captured(stream, [&] { work(round); });
        if (exec)
            update(exec, graph);
        else
            exec = instantiate(graph);
        CHECK_HIP(hipGraphDestroy(graph));
        run(exec, stream);
        check(round);
    }
    CHECK_HIP(hipGraphExecDestroy(exec));
}
#endif

#endif
