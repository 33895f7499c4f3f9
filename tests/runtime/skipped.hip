// A kernel that we cannot run fails the next wait, and the program's own mistakes do not.
// waves: 32
// devices: cpu
// env: ROSEHIP_DEVICE=cpu ROSEHIP_CPU_DEVICES=2
#include <hip/hip_runtime.h>

#include "check.h"

__global__ void sound(int *out)
{
    *out = 1;
}

__global__ void doomed(int *out)
{
    *out = 2;
}

static const hipError_t failure = hipErrorNoBinaryForGpu;
static int *value;
static hipStream_t stream, other;

static void skip(hipStream_t where)
{
    doomed<<<1, 1, 0, where>>>(value);
}

static void each_kind_of_wait()
{
    int copy;
    skip(nullptr);
    CHECK_EQ(hipDeviceSynchronize(), failure);
    skip(stream);
    CHECK_EQ(hipGetLastError(), failure);
    CHECK_EQ(hipStreamQuery(stream), failure);
    CHECK_EQ(hipStreamSynchronize(stream), failure);
    skip(stream);
    CHECK_EQ(hipMemcpy(&copy, value, sizeof copy, hipMemcpyDeviceToHost), failure);
    CHECK_HIP(hipDeviceSynchronize());

    hipEvent_t before, after;
    CHECK_HIP(hipEventCreate(&before));
    CHECK_HIP(hipEventCreate(&after));
    CHECK_HIP(hipEventRecord(before, stream));
    skip(stream);
    CHECK_HIP(hipEventRecord(after, stream));
    CHECK_HIP(hipEventSynchronize(before));
    CHECK_EQ(hipEventSynchronize(after), failure);
    CHECK_HIP(hipDeviceSynchronize());
}

static void another_wait_does_not_use_it_up()
{
    skip(stream);
    CHECK_EQ(hipStreamSynchronize(other), failure);
    CHECK_HIP(hipStreamSynchronize(other));
    CHECK_EQ(hipStreamSynchronize(stream), failure);

    hipEvent_t event;
    CHECK_HIP(hipEventCreate(&event));
    skip(stream);
    CHECK_HIP(hipEventRecord(event, stream));
    CHECK_HIP(hipSetDevice(1));
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_HIP(hipStreamWaitEvent(nullptr, event, 0));
    CHECK_EQ(hipDeviceSynchronize(), failure);
    CHECK_HIP(hipSetDevice(0));
    CHECK_EQ(hipDeviceSynchronize(), failure);
}

static void in_a_graph()
{
    hipGraph_t graph;
    hipGraphExec_t exec;
    CHECK_HIP(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    skip(stream);
    CHECK_HIP(hipStreamEndCapture(stream, &graph));
    CHECK_HIP(hipGraphInstantiate(&exec, graph, nullptr, nullptr, 0));
    for (int round = 0; round < 2; round++) {
        CHECK_EQ(hipGraphLaunch(exec, other), failure);
        CHECK_EQ(hipStreamSynchronize(other), failure);
    }
    CHECK_HIP(hipDeviceSynchronize());
}

static void own_mistakes()
{
    sound<<<1, 4096>>>(value);
    CHECK_EQ(hipGetLastError(), hipErrorInvalidConfiguration);
    CHECK_EQ(hipLaunchKernel(&stream, 1, 1, nullptr, 0, nullptr), hipErrorInvalidDeviceFunction);
    CHECK_HIP(hipDeviceSynchronize());
}

int main()
{
    CHECK_HIP(hipMallocManaged(&value, sizeof *value));
    CHECK_HIP(hipStreamCreate(&stream));
    CHECK_HIP(hipStreamCreateWithFlags(&other, hipStreamNonBlocking));
    sound<<<1, 1>>>(value);
    setenv("ROSEHIP_CPU", "no-such-cpu", 1);
    each_kind_of_wait();
    another_wait_does_not_use_it_up();
    in_a_graph();
    own_mistakes();
    CHECK_EQ(*value, 1);
    return check_status();
}
