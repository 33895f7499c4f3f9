// How the cost of a graph grows with its size, and what a launch costs beside plain launches.
#include "timing.h"

#include <hip/hip_runtime.h>

#include <vector>

__global__ void nothing() {}

// Each node depends on up to `fan_in` nodes of the layer before it.
struct Shape {
    const char *name;
    size_t width, fan_in;
};

static hipGraph_t build(const Shape &shape, size_t count)
{
    const hipKernelNodeParams parameters = {dim3(1), nullptr, (void *)nothing, dim3(1), nullptr, 0};
    std::vector<hipGraphNode_t> nodes(count), before;
    hipGraph_t graph;
    CHECK_CALL(hipGraphCreate(&graph, 0));
    for (size_t i = 0; i < count; i++) {
        before.clear();
        for (size_t j = 0; i >= shape.width && j < shape.fan_in; j++)
            before.push_back(nodes[(i / shape.width - 1) * shape.width + (i + j) % shape.width]);
        CHECK_CALL(
            hipGraphAddKernelNode(&nodes[i], graph, before.data(), before.size(), &parameters));
    }
    return graph;
}

static double instantiation_per_node(const Shape &shape, size_t count)
{
    hipGraph_t graph = build(shape, count);
    const double time = best_time([&] {
        hipGraphExec_t exec;
        CHECK_CALL(hipGraphInstantiateWithFlags(&exec, graph, 0));
        CHECK_CALL(hipGraphExecDestroy(exec));
    });
    CHECK_CALL(hipGraphDestroy(graph));
    return time / (double)count;
}

static double launch_per_node(const Shape &shape, size_t count, hipStream_t stream)
{
    hipGraph_t graph = build(shape, count);
    hipGraphExec_t exec;
    CHECK_CALL(hipGraphInstantiateWithFlags(&exec, graph, 0));
    const double time = best_time([&] {
        CHECK_CALL(hipGraphLaunch(exec, stream));
        CHECK_CALL(hipStreamSynchronize(stream));
    });
    CHECK_CALL(hipGraphExecDestroy(exec));
    CHECK_CALL(hipGraphDestroy(graph));
    return time / (double)count;
}

int main()
{
    const int launched = repeats(2000);
    hipStream_t stream;
    CHECK_CALL(hipStreamCreate(&stream));
    const double plain = best_time([&] {
        for (int i = 0; i < launched; i++)
            nothing<<<1, 1, 0, stream>>>();
        CHECK_CALL(hipStreamSynchronize(stream));
    });
    puts("| Shape | Instantiate and destroy 10,000 nodes, ns a node | 100,000 | 400,000 "
         "| Launch 2,000 nodes, time over plain launches |\n|---|--:|--:|--:|--:|");
    for (const Shape &shape : {Shape{"a chain", 1, 1}, Shape{"no edges", SIZE_MAX, 0},
                               Shape{"layers of 8, four edges a node", 8, 4}}) {
        printf("| %s |", shape.name);
        for (const int count : {10000, 100000, 400000})
            printf(" %.0f |", instantiation_per_node(shape, repeats(count)));
        printf(" %.2f |\n", launch_per_node(shape, launched, stream) / (plain / launched));
    }
}
