/* Graphs built by hand: their order, editing, updates, memory nodes and user objects. */
#include "support.h"

#include "base/file.h"

#include <stdatomic.h>
#include <unistd.h>

static hipStream_t stream;

enum { MOST_TASKS = 120 };

/* A host node that checks that each task before it has run in this launch, and no later one. */
struct task {
    atomic_int runs;
    struct task *before[MOST_TASKS];
    int before_count;
};

static void run_task(void *data)
{
    struct task *task = data;
    for (int i = 0; i < task->before_count; i++)
        CHECK_EQ(task->before[i]->runs, task->runs + 1);
    task->runs++;
}

/* Runs the task by way of a plain node, a child graph, or a child with an empty node first. */
static hipGraphNode_t add_task(hipGraph_t graph, struct task *task, int form)
{
    if (form > 1)
        return add_host(graph, NULL, run_task, task);
    hipGraph_t child = new_graph();
    hipGraphNode_t node = NULL;
    if (form)
        CHECK_HIP(hipGraphAddEmptyNode(&node, child, NULL, 0));
    add_host(child, node, run_task, task);
    CHECK_HIP(hipGraphAddChildGraphNode(&node, graph, NULL, 0, child));
    CHECK_HIP(hipGraphDestroy(child));
    return node;
}

static void test_random_graph_keeps_its_order(unsigned seed)
{
    static struct task tasks[MOST_TASKS];
    hipGraphNode_t nodes[MOST_TASKS];
    memset(tasks, 0, sizeof tasks);
    int count = 1 + rand_r(&seed) % MOST_TASKS, rarity = 2 + rand_r(&seed) % 60;
    hipGraph_t graph = new_graph();
    for (int i = count; i-- > 0;)
        nodes[i] = add_task(graph, &tasks[i], rand_r(&seed) % 8);
    for (int i = 0; i < count; i++) {
        for (int j = 0; j < i; j++) {
            if (rand_r(&seed) % rarity)
                continue;
            tasks[i].before[tasks[i].before_count++] = &tasks[j];
            CHECK_HIP(hipGraphAddDependencies(graph, &nodes[j], &nodes[i], 1));
        }
    }
    hipGraphExec_t exec = instantiate(graph);
    CHECK_HIP(hipGraphDestroy(graph));
    for (int launch = 0; launch < 3; launch++)
        CHECK_HIP(hipGraphLaunch(exec, stream));
    CHECK_HIP(hipGraphExecDestroy(exec));
    CHECK_HIP(hipStreamSynchronize(stream));
    for (int i = 0; i < count; i++)
        CHECK_EQ(tasks[i].runs, 3);
}

enum { MEETING_SIZE = 8 };

static void meet(void *arrived)
{
    ++*(atomic_int *)arrived;
    while (*(atomic_int *)arrived < MEETING_SIZE)
        usleep(100);
}

/* It hangs unless all the branches run at once. */
static void test_independent_nodes_run_side_by_side(void)
{
    atomic_int arrived = 0;
    int roots = 0;
    hipGraph_t graph = new_graph();
    hipGraphNode_t root = add_host(graph, NULL, increment, &roots);
    for (int i = 0; i < MEETING_SIZE; i++)
        add_host(graph, i % 2 ? root : NULL, meet, &arrived);
    run_and_destroy(graph, stream);
    CHECK_EQ(arrived, MEETING_SIZE);
}

static void test_bad_edits_change_nothing(void)
{
    int runs = 0;
    hipGraph_t graph = new_graph(), other = new_graph();
    hipGraphNode_t a = add_host(graph, NULL, increment, &runs),
                   b = add_host(graph, a, increment, &runs);
    hipGraphNode_t c = add_host(graph, NULL, increment, &runs),
                   foreign = add_host(other, NULL, increment, &runs), node;
    CHECK_ERROR(hipGraphAddEmptyNode(&node, graph, (hipGraphNode_t[]){a, a}, 2),
                hipErrorInvalidValue);
    CHECK_ERROR(hipGraphAddEmptyNode(&node, graph, (hipGraphNode_t[]){a, foreign}, 2),
                hipErrorInvalidValue);
    CHECK_ERROR(
        hipGraphAddDependencies(graph, (hipGraphNode_t[]){b, a}, (hipGraphNode_t[]){c, b}, 2),
        hipErrorInvalidValue);
    CHECK_ERROR(
        hipGraphRemoveDependencies(graph, (hipGraphNode_t[]){a, a}, (hipGraphNode_t[]){b, c}, 2),
        hipErrorInvalidValue);
    CHECK_ERROR(hipGraphEventRecordNodeSetEvent(a, NULL), hipErrorInvalidValue);
    CHECK_ERROR(hipGraphMemsetNodeGetParams(a, &(hipMemsetParams){0}), hipErrorInvalidValue);
    CHECK_EQ(count_nodes(graph), 3);
    CHECK_EQ(count_edges(graph), 1);

    hipGraphExec_t exec;
    CHECK_HIP(hipGraphAddDependencies(graph, &b, &a, 1));
    CHECK_ERROR(hipGraphInstantiateWithFlags(&exec, graph, 0), hipErrorInvalidValue);
    CHECK_HIP(hipGraphDestroyNode(b));
    CHECK_EQ(count_edges(graph), 0);
    CHECK_ERROR(hipGraphDestroyNode(b), hipErrorInvalidValue);

    hipGraphNode_t roots[3] = {c, c, c};
    size_t count = 3;
    CHECK_HIP(hipGraphGetRootNodes(graph, roots, &count));
    CHECK(count == 2 && roots[0] == a && roots[1] == c && !roots[2]);

    run_and_destroy(graph, stream);
    CHECK_EQ(runs, 2);
    CHECK_ERROR(hipGraphDestroy(graph), hipErrorIllegalState);
    CHECK_ERROR(hipGraphLaunch((hipGraphExec_t)other, stream), hipErrorInvalidValue);
    CHECK_HIP(hipGraphDestroy(other));
    CHECK_ERROR(hipGraphDestroyNode(foreign), hipErrorInvalidValue);
}

static hipMemsetParams fill_of(void *cell, unsigned value)
{
    return (hipMemsetParams){
        .dst = cell, .elementSize = 4, .height = 1, .value = value, .width = 1};
}

static void test_clones_and_updates_are_independent(void)
{
    int *cells = new_cells(2);
    hipGraph_t graph = new_graph(), clone;
    hipGraphNode_t fill, copy, cloned_fill, culprit;
    hipMemsetParams one = fill_of(cells, 1), two = fill_of(cells, 2), three = fill_of(cells, 3);
    CHECK_HIP(hipGraphAddMemsetNode(&fill, graph, NULL, 0, &one));
    CHECK_HIP(
        hipGraphAddMemcpyNode1D(&copy, graph, &fill, 1, cells + 1, cells, 4, hipMemcpyDefault));
    hipGraphExec_t exec = instantiate(graph);
    CHECK_HIP(hipGraphClone(&clone, graph));
    CHECK_HIP(hipGraphNodeFindInClone(&cloned_fill, fill, clone));
    CHECK_HIP(hipGraphMemsetNodeSetParams(cloned_fill, &two));
    run(exec, stream);
    CHECK_EQ(cells[1], 1);

    hipGraphExecUpdateResult result;
    CHECK_HIP(hipGraphExecUpdate(exec, clone, &culprit, &result));
    run(exec, stream);
    CHECK_EQ(cells[1], 2);

    CHECK_ERROR(hipGraphExecMemsetNodeSetParams(exec, cloned_fill, &three), hipErrorInvalidValue);
    CHECK_HIP(hipGraphExecMemsetNodeSetParams(exec, fill, &three));
    CHECK_HIP(hipGraphNodeSetEnabled(exec, copy, 0));
    run(exec, stream);
    CHECK(cells[0] == 3 && cells[1] == 2);

    /* The first node would fit, and must not be taken alone. */
    CHECK_HIP(hipGraphRemoveDependencies(graph, &fill, &copy, 1));
    CHECK_ERROR(hipGraphExecUpdate(exec, graph, &culprit, &result), hipErrorGraphExecUpdateFailure);
    CHECK(result == hipGraphExecUpdateErrorTopologyChanged && culprit == copy);
    CHECK_HIP(hipGraphNodeSetEnabled(exec, copy, 1));
    run(exec, stream);
    CHECK_EQ(cells[1], 3);

    CHECK_HIP(hipGraphExecDestroy(exec));
    CHECK_HIP(hipGraphDestroy(graph));
    CHECK_HIP(hipGraphDestroy(clone));
    CHECK_HIP(hipHostFree(cells));
}

static uint64_t graph_memory_in_use(void)
{
    uint64_t bytes;
    CHECK_HIP(hipDeviceGetGraphMemAttribute(0, hipGraphMemAttrUsedMemCurrent, &bytes));
    return bytes;
}

static void test_an_allocation_outlives_its_graph_until_freed(void)
{
    hipGraph_t graph = new_graph(), clone;
    hipGraphNode_t allocate, fill;
    hipMemAllocNodeParams block = {.poolProps = {.allocType = hipMemAllocationTypePinned,
                                                 .location = {hipMemLocationTypeDevice, 0}},
                                   .bytesize = 4096};
    CHECK_HIP(hipGraphAddMemAllocNode(&allocate, graph, NULL, 0, &block));
    hipMemsetParams nine = fill_of(block.dptr, 9);
    CHECK_HIP(hipGraphAddMemsetNode(&fill, graph, &allocate, 1, &nine));
    CHECK_ERROR(hipGraphClone(&clone, graph), hipErrorNotSupported);
    hipGraphExec_t exec = instantiate(graph), second;
    CHECK_ERROR(hipGraphInstantiateWithFlags(&second, graph, 0), hipErrorNotSupported);
    CHECK_EQ(graph_memory_in_use(), 0);
    run(exec, stream);
    CHECK_EQ(graph_memory_in_use(), 4096);
    CHECK_ERROR(hipGraphLaunch(exec, stream), hipErrorInvalidValue);
    CHECK_HIP(hipFreeAsync(block.dptr, stream));
    CHECK_ERROR(hipFree(block.dptr), hipErrorInvalidValue);
    CHECK_HIP(hipGraphExecDestroy(exec));

    CHECK_HIP(hipGraphInstantiateWithFlags(&exec, graph, hipGraphInstantiateFlagAutoFreeOnLaunch));
    run(exec, stream);
    run(exec, stream);
    CHECK_HIP(hipGraphExecDestroy(exec));
    CHECK_HIP(hipGraphDestroy(graph));
    CHECK_EQ(graph_memory_in_use(), 4096);
    int value = 0;
    CHECK_HIP(hipMemcpy(&value, block.dptr, sizeof value, hipMemcpyDeviceToHost));
    CHECK_EQ(value, 9);
    CHECK_HIP(hipFree(block.dptr));
    CHECK_EQ(graph_memory_in_use(), 0);
    size_t size;
    CHECK(hipMemGetAddressRange(&block.dptr, &size, block.dptr) != hipSuccess);
}

static void test_a_launch_keeps_user_objects_alive(void)
{
    int destroyed = 0, *gate = new_cells(2);
    hipUserObject_t object;
    hipGraph_t graph = new_graph();
    CHECK_HIP(
        hipUserObjectCreate(&object, &destroyed, increment, 1, hipUserObjectNoDestructorSync));
    CHECK_HIP(hipGraphRetainUserObject(graph, object, 1, hipGraphUserObjectMove));
    hipStreamBatchMemOpParams operations[] = {
        {.waitValue = {.operation = hipStreamMemOpWaitValue32,
                       .address = gate,
                       .value = 1,
                       .flags = hipStreamWaitValueEq}},
        {.writeValue = {.operation = hipStreamMemOpWriteValue32, .address = gate + 1, .value = 5}},
    };
    hipGraphNode_t node;
    CHECK_HIP(hipGraphAddBatchMemOpNode(&node, graph, NULL, 0,
                                        &(hipBatchMemOpNodeParams){NULL, 2, operations, 0}));
    hipGraphExec_t exec = instantiate(graph);
    CHECK_HIP(hipGraphLaunch(exec, stream));
    CHECK_HIP(hipGraphDestroy(graph));
    CHECK_HIP(hipGraphExecDestroy(exec));
    CHECK_EQ(destroyed, 0);
    increment(gate);
    CHECK_HIP(hipStreamSynchronize(stream));
    CHECK_EQ(gate[1], 5);
    CHECK_EQ(destroyed, 1);
    CHECK_HIP(hipHostFree(gate));
}

static void test_event_nodes_and_dot(void)
{
    int runs = 0;
    hipEvent_t event = new_event(), read_back;
    hipGraph_t graph = new_graph();
    hipGraphNode_t record, wait, host = add_host(graph, NULL, increment, &runs);
    CHECK_HIP(hipGraphAddEventRecordNode(&record, graph, &host, 1, event));
    CHECK_HIP(hipGraphAddEventWaitNode(&wait, graph, &record, 1, event));
    CHECK_HIP(hipGraphEventWaitNodeGetEvent(wait, &read_back));
    CHECK_EQ(read_back, event);
    hipGraphExec_t exec = instantiate(graph);
    CHECK_HIP(hipGraphLaunch(exec, stream));
    CHECK_HIP(hipEventSynchronize(event));
    CHECK_EQ(runs, 1);
    CHECK_HIP(hipEventDestroy(event));
    run(exec, stream);
    CHECK_EQ(runs, 2);

    struct text dot = {0};
    CHECK_HIP(hipGraphDebugDotPrint(graph, "a graph é.dot", hipGraphDebugDotFlagsVerbose));
    CHECK_EQ(file_read("a graph é.dot", FILE_NO_LIMIT, &dot), 0);
    CHECK_CONTAINS(text_string(&dot), "graph_0_node_1 [label=\"EVENT_RECORD");
    CHECK_CONTAINS(text_string(&dot), "graph_0_node_1 -> graph_0_node_2\n");
    CHECK_ERROR(hipGraphDebugDotPrint(graph, "no such folder/graph.dot", 0),
                hipErrorOperatingSystem);
    text_free(&dot);
    CHECK_HIP(hipGraphExecDestroy(exec));
    CHECK_HIP(hipGraphDestroy(graph));
}

int main(void)
{
    stream = new_stream();
    for (unsigned seed = 1; seed <= 25; seed++)
        test_random_graph_keeps_its_order(seed);
    test_independent_nodes_run_side_by_side();
    test_bad_edits_change_nothing();
    test_clones_and_updates_are_independent();
    test_an_allocation_outlives_its_graph_until_freed();
    test_a_launch_keeps_user_objects_alive();
    test_event_nodes_and_dot();
    CHECK_HIP(hipStreamDestroy(stream));
    return check_status();
}
