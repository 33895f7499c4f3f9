// Libraries' calls in a graph, which the driver captures once if they allow it.
// devices: nvidia
#include "../graph/support.h"
#include "abi/native_call.h"

#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>

enum { CALLS = 3, LAUNCHES = 4, SPOILER = 99 };

static hipStream_t stream;
static int *cells, enqueued;
static int (*write_value)(void *stream, void *address, uint32_t value, unsigned flags);
static int (*query)(void *stream);

/* With a value of 0 it gives the stream nothing, and with one below 0 it fails. */
static hipError_t enqueue(const void *arguments, void *driver_stream)
{
    int value = *(const int *)arguments;
    enqueued++;
    if (value < 0)
        return hipErrorInvalidValue;
    if (value == SPOILER)
        query(driver_stream);
    for (int i = 0; value && i < 2; i++)
        if (write_value(driver_stream, cells + i, (uint32_t)value, 0) != 0)
            return hipErrorUnknown;
    return hipSuccess;
}

static hipGraph_t capture_calls(uint32_t flags, int last_value)
{
    static const struct native_routine routine = {.enqueue = enqueue};
    const int values[CALLS] = {0, 1, last_value};
    hipGraph_t graph;
    CHECK_HIP(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    for (int i = 0; i < CALLS; i++) {
        struct native_call call = {&routine, "write", NULL, &values[i], sizeof(int), flags, 1, 0};
        CHECK_HIP(rosehip_submit_native(stream, &call));
    }
    CHECK_HIP(hipStreamEndCapture(stream, &graph));
    enqueued = 0;
    return graph;
}

static void check_launches(hipGraphExec_t exec, int value)
{
    for (int i = 0; i < LAUNCHES; i++) {
        cells[0] = cells[1] = 0;
        run(exec, stream);
        CHECK(cells[0] == value && cells[1] == value);
    }
}

static void test_other_calls_are_replayed(void)
{
    check_launches(instantiate(capture_calls(0, 7)), 7);
    CHECK_EQ(enqueued, CALLS * LAUNCHES);
}

static void test_a_call_is_captured_until_it_changes(void)
{
    hipGraphExec_t exec = instantiate(capture_calls(NATIVE_REPEATABLE, 7));
    check_launches(exec, 7);
    CHECK_EQ(enqueued, CALLS);
    update(exec, capture_calls(NATIVE_REPEATABLE, 7));
    check_launches(exec, 7);
    CHECK_EQ(enqueued, 0);
    update(exec, capture_calls(NATIVE_REPEATABLE, 8));
    check_launches(exec, 8);
    CHECK_EQ(enqueued, CALLS - 1 + LAUNCHES);
    update(exec, capture_calls(NATIVE_REPEATABLE, 9));
    check_launches(exec, 9);
    CHECK_EQ(enqueued, LAUNCHES);
}

static void test_a_call_is_disabled(void)
{
    hipGraphNode_t nodes[CALLS];
    size_t count = CALLS;
    hipGraph_t graph = capture_calls(NATIVE_REPEATABLE, 7);
    hipGraphExec_t exec = instantiate(graph);
    CHECK_HIP(hipGraphGetNodes(graph, nodes, &count));
    CHECK_HIP(hipGraphNodeSetEnabled(exec, nodes[CALLS - 1], 0));
    check_launches(exec, 1);
    CHECK_HIP(hipGraphNodeSetEnabled(exec, nodes[CALLS - 1], 1));
    check_launches(exec, 7);
}

static void *wait_for_device(void *unused)
{
    CHECK_HIP(hipDeviceSynchronize());
    return unused;
}

/* The other thread's wait ends only after the launches. */
static void test_another_thread_waits_for_the_device(void)
{
    enum { HEAD_START_US = 20000 };
    pthread_t thread;
    CHECK_HIP(hipStreamWaitValue32(new_stream(), cells + 2, 1, hipStreamWaitValueEq, UINT32_MAX));
    REQUIRE(pthread_create(&thread, NULL, wait_for_device, NULL) == 0);
    usleep(HEAD_START_US);
    check_launches(instantiate(capture_calls(NATIVE_REPEATABLE, 7)), 7);
    increment(cells + 2);
    REQUIRE(pthread_join(thread, NULL) == 0);
}

static void test_a_spoilt_capture_leaves_replay(void)
{
    hipGraphExec_t exec = instantiate(capture_calls(NATIVE_REPEATABLE, SPOILER));
    check_launches(exec, SPOILER);
    CHECK_HIP(hipGraphExecDestroy(exec));
}

static void test_a_call_fails_at_the_launch(void)
{
    hipGraphExec_t exec = instantiate(capture_calls(NATIVE_REPEATABLE, -1));
    CHECK_ERROR(hipGraphLaunch(exec, stream), hipErrorInvalidValue);
    CHECK_ERROR(hipStreamSynchronize(stream), hipErrorInvalidValue);
    CHECK_EQ(cells[0], 1);
}

int main(void)
{
    stream = new_stream();
    cells = new_cells(3);
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    *(void **)&write_value = dlsym(driver, "cuStreamWriteValue32_v2");
    *(void **)&query = dlsym(driver, "cuStreamQuery");
    REQUIRE(write_value && query);
    test_other_calls_are_replayed();
    test_a_call_is_captured_until_it_changes();
    test_a_call_is_disabled();
    test_another_thread_waits_for_the_device();
    test_a_spoilt_capture_leaves_replay();
    test_a_call_fails_at_the_launch();
    return check_status();
}
