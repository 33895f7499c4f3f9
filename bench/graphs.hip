// How the cost of a graph grows with its size, and what a launch costs beside plain launches.
//
//   build/bin/hipcc bench/graphs.hip -o graphs && ./graphs
#include "../tests/support/check.h"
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
    CHECK_HIP(hipGraphCreate(&graph, 0));
    for (size_t i = 0; i < count; i++) {
        before.clear();
        for (size_t j = 0; i >= shape.width && j < shape.fan_in; j++)
            before.push_back(nodes[(i / shape.width - 1) * shape.width + (i + j) % shape.width]);
        CHECK_HIP(
            hipGraphAddKernelNode(&nodes[i], graph, before.data(), before.size(), &parameters));
    }
    return graph;
}

static double instantiation_per_node(const Shape &shape, size_t count)
{
    hipGraph_t graph = build(shape, count);
    const double time = best_time([&] {
        hipGraphExec_t exec;
        CHECK_HIP(hipGraphInstantiateWithFlags(&exec, graph, 0));
        CHECK_HIP(hipGraphExecDestroy(exec));
    });
    CHECK_HIP(hipGraphDestroy(graph));
    return time / (double)count;
}

static double launch_per_node(const Shape &shape, size_t count, hipStream_t stream)
{
    hipGraph_t graph = build(shape, count);
    hipGraphExec_t exec;
    CHECK_HIP(hipGraphInstantiateWithFlags(&exec, graph, 0));
    const double time = best_time([&] {
        CHECK_HIP(hipGraphLaunch(exec, stream));
        CHECK_HIP(hipStreamSynchronize(stream));
    });
    CHECK_HIP(hipGraphExecDestroy(exec));
    CHECK_HIP(hipGraphDestroy(graph));
    return time / (double)count;
}

int main()
{
    const size_t launched = 2000;
    hipStream_t stream;
    CHECK_HIP(hipStreamCreate(&stream));
    const double plain = best_time([&] {
                             for (size_t i = 0; i < launched; i++)
                                 nothing<<<1, 1, 0, stream>>>();
                             CHECK_HIP(hipStreamSynchronize(stream));
                         }) /
                         (double)launched;
    printf("a plain launch takes %.0f ns; below, ns a node\n", plain);
    printf("%-12s  instantiate 10,000  100,000  400,000  launch  to plain\n", "shape");
    for (const Shape &shape :
         {Shape{"chain", 1, 1}, Shape{"independent", SIZE_MAX, 0}, Shape{"layers of 8", 8, 4}}) {
        printf("%-24s", shape.name);
        for (size_t count : {10000, 100000, 400000})
            printf("%8.0f ", instantiation_per_node(shape, count));
        const double launch = launch_per_node(shape, launched, stream);
        printf("%7.0f %9.2f\n", launch, launch / plain);
    }
    return 0;
}
