// What goes on while a launch is held up. Most of these hang if something waits that must not.
// waves: 32
#include "support.h"

#include <hip/hip_runtime.h>

#include <thread>
#include <vector>

static hipStream_t stream, other;

__global__ void add(int *to, int amount)
{
    atomicAdd(to, amount);
}

__global__ void move(int *to, const int *from)
{
    *to = *from;
}

__global__ void await_flag(volatile int *flag)
{
    while (!*flag) {
    }
}

// Holds a stream until it is opened.
struct Gate {
    int *flag;
    Gate(hipStream_t held, int *cell) : flag(cell)
    {
        *flag = 0;
        CHECK_HIP(hipStreamWaitValue32(held, flag, 1, hipStreamWaitValueEq, ~0U));
    }
    void open() const { increment(flag); }
};

static hipGraph_t two_additions(int *to, int amount)
{
    return captured(stream, [&] {
        add<<<1, 1, 0, stream>>>(to, amount);
        add<<<1, 1, 0, stream>>>(to, amount);
    });
}

template <class Work> static hipGraphExec_t instantiate_work(Work work)
{
    hipGraph_t graph = captured(stream, work);
    hipGraphExec_t exec = instantiate(graph);
    CHECK_HIP(hipGraphDestroy(graph));
    return exec;
}

static void test_changes_leave_queued_launches_alone(int *cells)
{
    const Gate gate(stream, cells);
    hipGraphExec_t exec = instantiate(two_additions(cells + 1, 0));
    for (int amount = 1; amount <= 10; amount++) {
        update(exec, two_additions(cells + 1, amount));
        CHECK_HIP(hipGraphLaunch(exec, stream));
    }
    CHECK_HIP(hipGraphExecDestroy(exec));
    CHECK_EQ(cells[1], 0);
    gate.open();
    CHECK_HIP(hipStreamSynchronize(stream));
    CHECK_EQ(cells[1], 110);
}

static void test_a_launch_overtakes_one_in_another_stream(int *cells)
{
    hipGraphExec_t exec = instantiate(two_additions(cells + 1, 1));
    const Gate gate(stream, cells);
    CHECK_HIP(hipGraphLaunch(exec, stream));
    update(exec, two_additions(cells + 1, 10));
    run(exec, other);
    CHECK_EQ(cells[1], 20);
    CHECK_HIP(hipGraphLaunch(exec, stream));
    gate.open();
    CHECK_HIP(hipStreamSynchronize(stream));
    CHECK_EQ(cells[1], 42);
    CHECK_HIP(hipGraphExecDestroy(exec));
}

static void test_threads_share_a_graph(int *cells)
{
    enum { THREADS = 4, LAUNCHES = 50 };
    hipGraphExec_t exec = instantiate(two_additions(cells, 1));
    std::vector<std::thread> threads(THREADS);
    for (std::thread &thread : threads)
        thread = std::thread([&] {
            for (int i = 0; i < LAUNCHES; i++)
                CHECK_HIP(hipGraphLaunch(exec, i % 5 ? hipStreamPerThread : nullptr));
        });
    for (std::thread &thread : threads)
        thread.join();
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_EQ(cells[0], 2 * THREADS * LAUNCHES);
    CHECK_HIP(hipGraphExecDestroy(exec));
}

static void test_a_copy_reads_pageable_memory_when_it_runs(int *cells)
{
    int pageable = 1, *device;
    CHECK_HIP(hipMalloc(&device, sizeof *device));
    hipGraphExec_t exec = instantiate_work([&] {
        CHECK_HIP(hipLaunchHostFunc(stream, increment, &pageable));
        CHECK_HIP(hipMemcpyAsync(device, &pageable, sizeof pageable, hipMemcpyDefault, stream));
    });
    const Gate gate(stream, cells);
    CHECK_HIP(hipGraphLaunch(exec, stream));
    move<<<1, 1, 0, stream>>>(cells + 1, device);
    pageable = 10;
    gate.open();
    CHECK_HIP(hipStreamSynchronize(stream));
    CHECK_EQ(cells[1], 11);
    CHECK_HIP(hipGraphExecDestroy(exec));
    CHECK_HIP(hipFree(device));
}

static void test_event_nodes_order_two_graphs(int *cells)
{
    hipEvent_t event = new_event();
    hipGraphExec_t writer = instantiate_work([&] {
        add<<<1, 1, 0, stream>>>(cells + 1, 1);
        CHECK_HIP(hipEventRecordWithFlags(event, stream, hipEventRecordExternal));
    });
    hipGraphExec_t reader = instantiate_work([&] {
        CHECK_HIP(hipStreamWaitEvent(stream, event, hipEventWaitExternal));
        move<<<1, 1, 0, stream>>>(cells + 2, cells + 1);
    });
    run(reader, other); // the event has no record yet
    const Gate gate(stream, cells);
    CHECK_HIP(hipGraphLaunch(writer, stream));
    CHECK_ERROR(hipEventQuery(event), hipErrorNotReady);
    CHECK_HIP(hipGraphLaunch(reader, other));
    CHECK_ERROR(hipStreamQuery(other), hipErrorNotReady);
    CHECK_HIP(hipEventDestroy(event));
    CHECK_HIP(hipGraphExecDestroy(writer));
    gate.open();
    CHECK_HIP(hipStreamSynchronize(other));
    CHECK_EQ(cells[2], 1);
    run(reader, other);
    CHECK_HIP(hipGraphExecDestroy(reader));
}

// After a common start, the first branch waits for the second to raise a flag, and then they join.
template <class Wait, class Raise>
static void check_branches_meet(int *cell, Wait wait, Raise raise)
{
    hipEvent_t event = new_event();
    hipGraphExec_t exec = instantiate_work([&] {
        add<<<1, 1, 0, stream>>>(cell, 1);
        CHECK_HIP(hipEventRecord(event, stream));
        CHECK_HIP(hipStreamWaitEvent(other, event, 0));
        wait();
        add<<<1, 1, 0, stream>>>(cell, 1);
        add<<<1, 1, 0, other>>>(cell, 1);
        add<<<1, 1, 0, other>>>(cell, 1);
        raise();
        CHECK_HIP(hipEventRecord(event, other));
        CHECK_HIP(hipStreamWaitEvent(stream, event, 0));
        add<<<1, 1, 0, stream>>>(cell, 1);
    });
    run(exec, stream);
    CHECK_EQ(*cell, 5);
    CHECK_HIP(hipGraphExecDestroy(exec));
    CHECK_HIP(hipEventDestroy(event));
}

static void test_a_kernel_waits_for_a_host_node_beside_it(int *cells)
{
    check_branches_meet(
        cells, [&] { await_flag<<<1, 1, 0, stream>>>(cells + 1); },
        [&] { CHECK_HIP(hipLaunchHostFunc(other, increment, cells + 1)); });
}

static void test_a_wait_for_a_value_meets_its_write(int *cells)
{
    for (const unsigned condition : {hipStreamWaitValueEq, hipStreamWaitValueGte}) {
        cells[0] = cells[1] = 0;
        check_branches_meet(
            cells, [&] { CHECK_HIP(hipStreamWaitValue32(stream, cells + 1, 3, condition, ~0U)); },
            [&] { CHECK_HIP(hipStreamWriteValue32(other, cells + 1, 3, 0)); });
    }
}

int main()
{
    stream = new_stream(), other = new_stream();
    test_threads_share_a_graph(new_cells(1));
    test_changes_leave_queued_launches_alone(new_cells(2));
    test_a_launch_overtakes_one_in_another_stream(new_cells(2));
    test_a_copy_reads_pageable_memory_when_it_runs(new_cells(2));
    test_event_nodes_order_two_graphs(new_cells(3));
    test_a_kernel_waits_for_a_host_node_beside_it(new_cells(2));
    test_a_wait_for_a_value_meets_its_write(new_cells(2));
    return check_status();
}
