// The rarer ways to launch a kernel: each runs the grid that it was given, with its arguments.
// waves: 32
// env: ROSEHIP_CPU_DEVICES=2
#include "canvas.h"

#include <hip/hip_cooperative_groups.h>
#include <hip/hip_ext.h>

#include <algorithm>

__global__ void stamp(char mark, char *canvas)
{
    canvas[blockIdx.x * SIDE + threadIdx.x] = mark;
}

// Each grid fills a row with the number of grids.
__global__ void count_grids(char *canvas)
{
    auto grids = cooperative_groups::this_multi_grid();
    canvas[grids.grid_rank() * SIDE + threadIdx.x] = char('0' + grids.num_grids());
}

static char mark = 'x';
static void *arguments[] = {&mark, &device_canvas};

static hipError_t configure_and_launch(const void *kernel)
{
    CHECK_HIP(hipConfigureCall(2, 3, 0, nullptr));
    CHECK_HIP(hipSetupArgument(&device_canvas, sizeof device_canvas, alignof(char *)));
    CHECK_HIP(hipSetupArgument(&mark, sizeof mark, 0));
    CHECK_ERROR(hipSetupArgument(nullptr, 1, 0), hipErrorInvalidValue);
    return hipLaunchByPtr(kernel);
}

static void test_a_launch_in_steps()
{
    CHECK_DRAWS(device_canvas, "xxx. xxx. .... ....", configure_and_launch((void *)stamp));
    CHECK_REFUSES(device_canvas, hipErrorInvalidDeviceFunction, configure_and_launch(&mark));
    CHECK_ERROR(hipSetupArgument(&mark, 1, 0), hipErrorMissingConfiguration);
    CHECK_ERROR(hipLaunchByPtr((void *)stamp), hipErrorMissingConfiguration);
}

static char launch_another()
{
    stamp<<<3, 1>>>('i', device_canvas);
    return 'o';
}

static void test_a_launch_among_the_arguments_of_another()
{
    wipe_canvases();
    stamp<<<1, 4>>>(launch_another(), device_canvas);
    CHECK_STR(picture_of(device_canvas), "oooo i... i... ....");
}

static void check_recorded(hipEvent_t start, hipEvent_t stop)
{
    float milliseconds = -1;
    CHECK_HIP(hipEventSynchronize(stop));
    CHECK_HIP(hipEventElapsedTime(&milliseconds, start, stop));
    CHECK(milliseconds >= 0);
}

static void test_launches_between_events(hipStream_t stream, hipFunction_t function)
{
    hipEvent_t events[4];
    for (hipEvent_t &event : events)
        CHECK_HIP(hipEventCreate(&event));
    CHECK_QUEUES(
        stream, device_canvas, "xxx. xxx. .... ....",
        hipExtLaunchKernel((void *)stamp, 2, 3, arguments, 0, stream, events[0], events[1], 0));
    check_recorded(events[0], events[1]);

    // This one counts work-items, so its last block is partial.
    CHECK_QUEUES(stream, device_canvas, "xxx. xxx. x... ....",
                 hipHccModuleLaunchKernel(function, 7, 1, 1, 3, 1, 1, 0, stream, arguments, nullptr,
                                          events[2], events[3]));
    check_recorded(events[2], events[3]);

    CHECK_HIP(hipEventDestroy(events[0]));
    CHECK_REFUSES(
        device_canvas, hipErrorInvalidValue,
        hipExtLaunchKernel((void *)stamp, 2, 3, arguments, 0, nullptr, events[0], nullptr, 0));
    CHECK_REFUSES(
        device_canvas, hipErrorInvalidValue,
        hipHccModuleLaunchKernel(function, 0, 1, 1, 3, 1, 1, 0, nullptr, arguments, nullptr));
    CHECK_REFUSES(
        device_canvas, hipErrorInvalidConfiguration,
        hipHccModuleLaunchKernel(function, 7, 1, 1, 0, 1, 1, 0, nullptr, arguments, nullptr));
}

static void test_cooperative_launches(hipStream_t stream, hipFunction_t function)
{
    const void *kernel = (void *)stamp;
    CHECK_QUEUES(stream, device_canvas, "xx.. xx.. .... ....",
                 hipLaunchCooperativeKernel(kernel, 2, 2, arguments, 0, stream));
    CHECK_QUEUES(
        stream, device_canvas, "xx.. xx.. .... ....",
        hipModuleLaunchCooperativeKernel(function, 2, 1, 1, 2, 1, 1, 0, stream, arguments));
    CHECK_REFUSES(device_canvas, hipErrorCooperativeLaunchTooLarge,
                  hipLaunchCooperativeKernel(kernel, 1 << 20, 2, arguments, 0, nullptr));
}

static void test_bad_shapes()
{
    const void *kernel = (void *)stamp;
    void *missing[] = {&mark, nullptr};
    CHECK_REFUSES(device_canvas, hipErrorInvalidConfiguration,
                  hipLaunchKernel(kernel, 1, 1025, arguments, 0, nullptr));
    CHECK_REFUSES(device_canvas, hipErrorInvalidConfiguration,
                  hipLaunchKernel(kernel, 1U << 31, 2, arguments, 0, nullptr));
    CHECK_REFUSES(device_canvas, hipErrorInvalidValue,
                  hipLaunchKernel(kernel, 0, 1, arguments, 0, nullptr));
    CHECK_REFUSES(device_canvas, hipErrorInvalidValue,
                  hipLaunchKernel(kernel, 1, 1, arguments, 1 << 20, nullptr));
    CHECK_REFUSES(device_canvas, hipErrorInvalidValue,
                  hipLaunchKernel(kernel, 1, 1, missing, 0, nullptr));
}

// These calls wait for their kernels, so the host can read the canvas at once.
static void test_launches_on_several_devices()
{
    int count;
    CHECK_HIP(hipGetDeviceCount(&count));
    count = on_nvidia() ? 1 : std::min(count, 2);
    char *rows[] = {host_canvas, host_canvas + SIDE}, marks[] = "pq";
    void *of_device[2][2] = {{&marks[0], &rows[0]}, {&marks[1], &rows[1]}};
    void *shared[] = {&host_canvas};
    hipLaunchParams apart[2], together[2];
    for (int i = count - 1; i >= 0; i--) {
        hipStream_t stream;
        CHECK_HIP(hipSetDevice(i));
        CHECK_HIP(hipStreamCreate(&stream));
        apart[i] = {(void *)stamp, 1, 2 + i, of_device[i], 0, stream};
        together[i] = {(void *)count_grids, 1, 2, shared, 0, stream};
    }
    CHECK_DRAWS(host_canvas, count == 2 ? "pp.. qqq. .... ...." : "pp.. .... .... ....",
                hipExtLaunchMultiKernelMultiDevice(apart, count, 0));
    CHECK_DRAWS(host_canvas, count == 2 ? "22.. 22.. .... ...." : "11.. .... .... ....",
                hipLaunchCooperativeKernelMultiDevice(together, count, 0));

    CHECK_REFUSES(host_canvas, hipErrorInvalidValue,
                  hipExtLaunchMultiKernelMultiDevice(apart, 0, 0));
    CHECK_REFUSES(host_canvas, hipErrorInvalidValue,
                  hipLaunchCooperativeKernelMultiDevice(together, count, 8));
    together[count - 1].args = nullptr;
    CHECK_REFUSES(host_canvas, hipErrorInvalidValue,
                  hipLaunchCooperativeKernelMultiDevice(together, count, 0));
    together[0].stream = nullptr;
    CHECK_REFUSES(host_canvas, hipErrorInvalidResourceHandle,
                  hipLaunchCooperativeKernelMultiDevice(together, count, 0));
}

int main()
{
    hipStream_t stream;
    hipFunction_t function;
    make_canvases();
    CHECK_HIP(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
    CHECK_HIP(hipGetFuncBySymbol(&function, (void *)stamp));
    test_a_launch_in_steps();
    test_a_launch_among_the_arguments_of_another();
    test_launches_between_events(stream, function);
    test_cooperative_launches(stream, function);
    test_bad_shapes();
    test_launches_on_several_devices();
    return check_status();
}
