// Launches the graph that its argument names, for a driver that prints what it is asked.
#include "../../graph/support.h"

#include <hip/hip_runtime.h>

#include <atomic>
#include <thread>
#include <vector>

static hipStream_t stream;
static int *cell;

extern "C" __global__ void add(int *to, int amount)
{
    atomicAdd(to, amount);
}

// Two branches of two kernels, between two more.
static void diamond(bool with_host_node)
{
    hipStream_t side = new_stream();
    hipEvent_t event = new_event();
    add<<<1, 1, 0, stream>>>(cell, 1);
    CHECK_HIP(hipEventRecord(event, stream));
    CHECK_HIP(hipStreamWaitEvent(side, event, 0));
    for (hipStream_t branch : {stream, stream, side, side})
        add<<<1, 1, 0, branch>>>(cell, 1);
    if (with_host_node)
        CHECK_HIP(hipLaunchHostFunc(side, increment, cell));
    CHECK_HIP(hipEventRecord(event, side));
    CHECK_HIP(hipStreamWaitEvent(stream, event, 0));
    add<<<1, 1, 0, stream>>>(cell, 1);
}

static hipGraph_t chain(int middle)
{
    return captured(stream, [&] {
        for (const int amount : {1, middle, 1})
            add<<<1, 1, 0, stream>>>(cell, amount);
    });
}

static hipGraphNode_t first_node(hipGraph_t graph)
{
    hipGraphNode_t node;
    size_t count = 1;
    CHECK_HIP(hipGraphGetNodes(graph, &node, &count));
    return node;
}

static void set_kernel(hipGraphExec_t exec, hipGraphNode_t node, void *kernel, int amount)
{
    void *arguments[] = {&cell, &amount};
    const hipKernelNodeParams parameters = {dim3(1), nullptr, kernel, dim3(1), arguments, 0};
    CHECK_HIP(hipGraphExecKernelNodeSetParams(exec, node, &parameters));
}

static void change()
{
    hipGraph_t graph = chain(1);
    hipGraphExec_t exec = instantiate(graph);
    CHECK_HIP(hipGraphUpload(exec, stream));
    update(exec, chain(10));
    run(exec, stream);
    set_kernel(exec, first_node(graph), (void *)add, 100);
    run(exec, nullptr);
    CHECK_HIP(hipGraphNodeSetEnabled(exec, first_node(graph), 0));
    run(exec, stream);
    CHECK_HIP(hipGraphExecDestroy(exec));
}

static void unload(const char *code_object)
{
    hipModule_t module;
    hipFunction_t function;
    CHECK_HIP(hipModuleLoad(&module, code_object));
    CHECK_HIP(hipModuleGetFunction(&function, module, "add"));
    hipGraph_t graph = chain(1);
    hipGraphExec_t exec = instantiate(graph);
    set_kernel(exec, first_node(graph), function, 10);
    run(exec, stream);
    CHECK_HIP(hipModuleUnload(module));
    CHECK_ERROR(hipGraphLaunch(exec, stream), hipErrorInvalidDeviceFunction);
    CHECK_ERROR(hipStreamSynchronize(stream), hipErrorInvalidDeviceFunction);
    CHECK_HIP(hipGraphNodeSetEnabled(exec, first_node(graph), 0));
    run(exec, stream);
    set_kernel(exec, first_node(graph), (void *)add, 100);
    CHECK_HIP(hipGraphNodeSetEnabled(exec, first_node(graph), 1));
    run(exec, stream);
}

static void around_a_host_node(hipGraphExec_t child)
{
    diamond(false);
    CHECK_HIP(hipLaunchHostFunc(stream, increment, cell));
    CHECK_HIP(hipGraphLaunch(child, stream));
}

static std::atomic<bool> is_held, is_let_go;

static void hold(void *)
{
    for (is_held = true; !is_let_go;)
        std::this_thread::yield();
}

// Sums every other int of pageable memory, by a copy made while a host function is unfinished.
static void copy_in_turn(size_t rows)
{
    std::vector<int> pageable(2 * rows);
    int *out = new_cells(rows);
    for (size_t i = 0; i < rows; i++)
        pageable[2 * i] = 1;
    hipGraphExec_t exec = instantiate(captured(stream, [&] {
        CHECK_HIP(hipMemcpy2DAsync(out, sizeof(int), pageable.data(), 2 * sizeof(int), sizeof(int),
                                   rows, hipMemcpyHostToDevice, stream));
    }));
    std::thread holder([] { CHECK_HIP(hipLaunchHostFunc(new_stream(), hold, nullptr)); });
    while (!is_held)
        std::this_thread::yield();
    run(exec, stream);
    is_let_go = true;
    holder.join();
    for (size_t i = 0; i < rows; i++)
        *cell += out[i];
}

int main(int argc, char **argv)
{
    auto asked = [&](const char *name) { return argc > 1 && strcmp(argv[1], name) == 0; };
    stream = new_stream();
    cell = new_cells(1);
    if (asked("change")) {
        change();
    } else if (asked("unload")) {
        unload(argv[2]);
    } else if (asked("copy")) {
        copy_in_turn(strtoul(argv[2], nullptr, 10));
    } else if (asked("single")) {
        run(instantiate(captured(stream, [] { add<<<1, 1, 0, stream>>>(cell, 1); })), stream);
    } else if (asked("child")) {
        hipGraphExec_t child = instantiate(chain(1));
        run(instantiate(captured(stream, [&] { around_a_host_node(child); })), stream);
    } else {
        run(instantiate(captured(stream, [&] { diamond(asked("host")); })), stream);
    }
    printf("sum %d\n", *cell);
    return check_status();
}
