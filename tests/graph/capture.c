/* Stream capture: the graphs that it makes, its modes and its errors. */
#include "support.h"

#include <pthread.h>

static hipStream_t origin, side;
static hipEvent_t event;
static int runs;

static hipStreamCaptureStatus status_of(hipStream_t stream)
{
    hipStreamCaptureStatus status;
    CHECK_HIP(hipStreamIsCapturing(stream, &status));
    return status;
}

static void order(hipStream_t first, hipStream_t second)
{
    CHECK_HIP(hipEventRecord(event, first));
    CHECK_HIP(hipStreamWaitEvent(second, event, 0));
}

static void begin(hipStreamCaptureMode mode)
{
    runs = 0;
    CHECK_HIP(hipStreamBeginCapture(origin, mode));
    CHECK_HIP(hipLaunchHostFunc(origin, increment, &runs));
}

static hipGraph_t end(void)
{
    hipGraph_t graph;
    CHECK_HIP(hipStreamEndCapture(origin, &graph));
    return graph;
}

static void end_with(hipError_t error)
{
    hipGraph_t graph = (hipGraph_t)&graph;
    CHECK_ERROR(hipStreamEndCapture(origin, &graph), error);
    CHECK_EQ(graph, NULL);
    CHECK_EQ(status_of(origin), hipStreamCaptureStatusNone);
    CHECK_EQ(status_of(side), hipStreamCaptureStatusNone);
    CHECK_EQ(runs, 0);
}

static void test_fork_join_and_memory(void)
{
    int source = 1, result = 0;
    void *block;
    begin(hipStreamCaptureModeGlobal);
    CHECK_HIP(hipMallocAsync(&block, 64, origin));
    order(origin, side);
    CHECK_EQ(status_of(side), hipStreamCaptureStatusActive);
    CHECK_HIP(hipMemcpyAsync(block, &source, sizeof source, hipMemcpyHostToDevice, side));
    CHECK_HIP(hipLaunchHostFunc(origin, increment, &runs));
    order(side, origin);
    CHECK_HIP(hipMemcpyAsync(&result, block, sizeof result, hipMemcpyDeviceToHost, origin));
    CHECK_HIP(hipFreeAsync(block, origin));
    hipGraph_t graph = end();
    CHECK(runs == 0 && count_nodes(graph) == 6 && count_edges(graph) == 6);

    /* A graph reads pageable memory when it runs, not when it is captured, and has written it when
     * the launch returns. */
    hipGraphExec_t exec = instantiate(graph);
    for (source = 5; source < 8; source++) {
        CHECK_HIP(hipGraphLaunch(exec, side));
        CHECK_EQ(result, source);
    }
    CHECK_HIP(hipStreamSynchronize(side));
    CHECK_EQ(runs, 6);
    CHECK_HIP(hipGraphExecDestroy(exec));
    CHECK_HIP(hipGraphDestroy(graph));
}

static void test_a_captured_loop_reuses_its_memory(void)
{
    int *results = new_cells(3);
    void *blocks[3], *beside;
    begin(hipStreamCaptureModeGlobal);
    order(origin, side);
    for (int i = 0; i < 3; i++) {
        CHECK_HIP(hipMallocAsync(&blocks[i], 64, origin));
        CHECK_HIP(hipMemsetD32Async(blocks[i], i + 1, 1, origin));
        CHECK_HIP(
            hipMemcpyAsync(results + i, blocks[i], sizeof *results, hipMemcpyDefault, origin));
        CHECK_HIP(hipFreeAsync(blocks[i], origin));
    }
    CHECK_ERROR(hipFreeAsync(blocks[2], origin), hipErrorInvalidValue);
    CHECK_HIP(hipMallocAsync(&beside, 64, side));
    CHECK_HIP(hipFreeAsync(beside, side));
    order(side, origin);
    CHECK(blocks[1] == blocks[0] && blocks[2] == blocks[0] && beside != blocks[0]);
    run_and_destroy(end(), origin);
    CHECK(results[0] == 1 && results[1] == 2 && results[2] == 3);
    CHECK_HIP(hipHostFree(results));
}

static void test_editing_a_capture(void)
{
    hipGraph_t inner = new_graph(), graph;
    add_host(inner, NULL, increment, &runs);
    hipGraphExec_t exec = instantiate(inner);
    CHECK_HIP(hipGraphDestroy(inner));

    begin(hipStreamCaptureModeGlobal);
    hipStreamCaptureStatus status;
    const hipGraphNode_t *latest;
    size_t count;
    CHECK_HIP(hipStreamGetCaptureInfo_v2(origin, &status, NULL, &graph, &latest, &count));
    REQUIRE(count == 1);
    hipGraphNode_t manual = add_host(graph, latest[0], increment, &runs);
    CHECK_HIP(
        hipStreamUpdateCaptureDependencies(origin, &manual, 1, hipStreamSetCaptureDependencies));
    CHECK_HIP(hipGraphLaunch(exec, origin));
    CHECK_HIP(hipGraphExecDestroy(exec));
    CHECK_EQ(end(), graph);

    CHECK_HIP(
        hipStreamBeginCaptureToGraph(origin, graph, &manual, NULL, 1, hipStreamCaptureModeGlobal));
    CHECK_HIP(hipLaunchHostFunc(origin, increment, &runs));
    CHECK_EQ(end(), graph);
    CHECK(runs == 0 && count_nodes(graph) == 4 && count_edges(graph) == 3);
    run_and_destroy(graph, origin);
    CHECK_EQ(runs, 4);
}

static hipError_t try_malloc(void)
{
    void *block;
    hipError_t error = hipMalloc(&block, 4);
    return error == hipSuccess ? hipFree(block) : error;
}

static hipError_t try_stream_wait(void)
{
    return hipStreamSynchronize(origin);
}

static hipError_t try_synchronous_copy(void)
{
    return hipMemcpy(&(int){0}, &runs, sizeof runs, hipMemcpyHostToHost);
}

static hipError_t try_event_wait(void)
{
    CHECK_HIP(hipEventRecord(event, origin));
    return hipEventSynchronize(event);
}

static void test_misuse_invalidates(hipError_t (*misuse)(void), hipError_t error)
{
    begin(hipStreamCaptureModeGlobal);
    CHECK_ERROR(misuse(), error);
    CHECK_EQ(status_of(origin), hipStreamCaptureStatusInvalidated);
    CHECK_ERROR(hipLaunchHostFunc(origin, increment, &runs), hipErrorStreamCaptureInvalidated);
    end_with(hipErrorStreamCaptureInvalidated);
    CHECK_HIP(misuse());
}

static void test_the_null_stream_stays_outside(void)
{
    int outside = 0;
    begin(hipStreamCaptureModeGlobal);
    CHECK_HIP(hipLaunchHostFunc(NULL, increment, &outside));
    CHECK_HIP(hipStreamSynchronize(NULL));
    CHECK(outside == 1 && runs == 0);
    run_and_destroy(end(), origin);
    CHECK(outside == 1 && runs == 1);
}

static void test_the_null_stream_cannot_join(void)
{
    hipStreamCaptureStatus status;
    begin(hipStreamCaptureModeGlobal);
    CHECK_ERROR(hipStreamIsCapturing(NULL, &status), hipErrorStreamCaptureImplicit);
    CHECK_EQ(status_of(origin), hipStreamCaptureStatusActive);
    CHECK_HIP(hipEventRecord(event, origin));
    CHECK_ERROR(hipStreamWaitEvent(NULL, event, 0), hipErrorStreamCaptureImplicit);
    CHECK_ERROR(hipStreamWaitEvent(side, event, 0), hipErrorStreamCaptureInvalidated);
    end_with(hipErrorStreamCaptureInvalidated);
}

static void test_events_and_streams_may_leave_a_capture(void)
{
    begin(hipStreamCaptureModeRelaxed);
    CHECK_HIP(hipEventRecord(event, origin));
    CHECK_HIP(hipEventRecord(event, side));
    CHECK_HIP(hipEventSynchronize(event));
    CHECK_HIP(hipStreamWaitEvent(origin, event, 0));
    CHECK_EQ(status_of(side), hipStreamCaptureStatusNone);

    hipStream_t visitor = new_stream();
    order(origin, visitor);
    CHECK_HIP(hipLaunchHostFunc(visitor, increment, &runs));
    order(visitor, origin);
    CHECK_HIP(hipStreamDestroy(visitor));
    hipGraph_t graph = end();
    CHECK(count_nodes(graph) == 2 && count_edges(graph) == 1);
    run_and_destroy(graph, origin);
    CHECK_EQ(runs, 2);
}

static void test_another_graphs_node_is_no_dependency(void)
{
    hipGraph_t target = new_graph(), other = new_graph();
    hipGraphNode_t foreign = add_host(other, NULL, increment, &runs);
    CHECK_ERROR(
        hipStreamBeginCaptureToGraph(origin, target, &foreign, NULL, 1, hipStreamCaptureModeGlobal),
        hipErrorInvalidValue);
    CHECK_ERROR(hipStreamUpdateCaptureDependencies(origin, NULL, 0, 0), hipErrorIllegalState);
    begin(hipStreamCaptureModeGlobal);
    CHECK_ERROR(hipStreamUpdateCaptureDependencies(origin, &foreign, 1, 0), hipErrorInvalidValue);
    run_and_destroy(end(), origin);
    CHECK_EQ(runs, 1);
    CHECK_HIP(hipGraphDestroy(target));
    CHECK_HIP(hipGraphDestroy(other));
}

static void test_ending_wrongly(void)
{
    hipGraph_t graph;
    CHECK_ERROR(hipStreamEndCapture(origin, &graph), hipErrorIllegalState);
    CHECK_ERROR(hipStreamBeginCapture(NULL, hipStreamCaptureModeGlobal),
                hipErrorStreamCaptureUnsupported);
    begin(hipStreamCaptureModeGlobal);
    CHECK_ERROR(hipStreamBeginCapture(origin, hipStreamCaptureModeGlobal), hipErrorIllegalState);
    order(origin, side);
    CHECK_HIP(hipLaunchHostFunc(side, increment, &runs));
    CHECK_ERROR(hipStreamEndCapture(side, &graph), hipErrorStreamCaptureUnmatched);
    end_with(hipErrorStreamCaptureUnjoined);

    begin(hipStreamCaptureModeGlobal);
    CHECK_HIP(hipStreamBeginCapture(side, hipStreamCaptureModeGlobal));
    CHECK_HIP(hipEventRecord(event, side));
    CHECK_ERROR(hipStreamWaitEvent(origin, event, 0), hipErrorStreamCaptureMerge);
    CHECK_HIP(hipStreamDestroy(side));
    side = new_stream();
    end_with(hipErrorStreamCaptureInvalidated);
}

static void *malloc_elsewhere(void *result)
{
    *(hipError_t *)result = try_malloc();
    return NULL;
}

static void *end_elsewhere(void *result)
{
    hipGraph_t graph;
    *(hipError_t *)result = hipStreamEndCapture(origin, &graph);
    if (*(hipError_t *)result == hipSuccess)
        CHECK_HIP(hipGraphDestroy(graph));
    return NULL;
}

static hipError_t on_another_thread(void *(*call)(void *))
{
    pthread_t thread;
    hipError_t result;
    REQUIRE(pthread_create(&thread, NULL, call, &result) == 0);
    pthread_join(thread, NULL);
    return result;
}

static void test_modes(void)
{
    begin(hipStreamCaptureModeGlobal);
    hipStreamCaptureMode mode = hipStreamCaptureModeRelaxed;
    CHECK_HIP(hipThreadExchangeStreamCaptureMode(&mode));
    CHECK_HIP(try_malloc());
    CHECK_HIP(hipThreadExchangeStreamCaptureMode(&mode));
    CHECK_ERROR(on_another_thread(malloc_elsewhere), hipErrorStreamCaptureUnsupported);
    end_with(hipErrorStreamCaptureInvalidated);

    begin(hipStreamCaptureModeThreadLocal);
    CHECK_HIP(on_another_thread(malloc_elsewhere));
    CHECK_ERROR(on_another_thread(end_elsewhere), hipErrorStreamCaptureWrongThread);
    CHECK_ERROR(try_malloc(), hipErrorStreamCaptureUnsupported);
    end_with(hipErrorStreamCaptureInvalidated);

    begin(hipStreamCaptureModeRelaxed);
    CHECK_HIP(try_malloc());
    CHECK_HIP(on_another_thread(end_elsewhere));
}

int main(void)
{
    origin = new_stream();
    side = new_stream();
    event = new_event();
    test_fork_join_and_memory();
    test_a_captured_loop_reuses_its_memory();
    test_editing_a_capture();
    test_misuse_invalidates(try_malloc, hipErrorStreamCaptureUnsupported);
    test_misuse_invalidates(try_stream_wait, hipErrorStreamCaptureUnsupported);
    test_misuse_invalidates(hipDeviceSynchronize, hipErrorStreamCaptureUnsupported);
    test_misuse_invalidates(try_synchronous_copy, hipErrorStreamCaptureImplicit);
    test_misuse_invalidates(try_event_wait, hipErrorCapturedEvent);
    test_the_null_stream_stays_outside();
    test_the_null_stream_cannot_join();
    test_events_and_streams_may_leave_a_capture();
    test_another_graphs_node_is_no_dependency();
    test_ending_wrongly();
    test_modes();
    CHECK_HIP(hipEventDestroy(event));
    CHECK_HIP(hipStreamDestroy(origin));
    CHECK_HIP(hipStreamDestroy(side));
    return check_status();
}
