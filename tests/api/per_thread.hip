// With a default stream for each thread, every call on the null stream is the _spt form of itself.
// Another blocking stream is held throughout, so a call that went to the legacy stream would hang.
// waves: 32
// flags: -fgpu-default-stream=per-thread
#include "canvas.h"

#include <hip/hip_runtime.h>

__device__ char word[4];

__global__ void stamp(char *canvas, char mark)
{
    canvas[blockIdx.x * SIDE + threadIdx.x] = mark;
}

static hipError_t finished(hipError_t queued)
{
    return queued == hipSuccess ? hipStreamSynchronize(nullptr) : queued;
}

static void test_copies()
{
    const hipMemcpyKind kind = hipMemcpyDeviceToHost;
    const char *run = "bcde f... .... ....", *square = "bc.. fg.. .... ....";
    char *to = host_canvas, *from = device_letters + 1;
    CHECK_DRAWS(to, run, hipMemcpy(to, from, 5, kind));
    CHECK_DRAWS(to, run, finished(hipMemcpyAsync(to, from, 5, kind)));
    CHECK_DRAWS(to, run, hipMemcpyFromArray(to, array_letters, 1, 0, 5, kind));
    CHECK_DRAWS(to, square, hipMemcpy2D(to, SIDE, from, SIDE, 2, 2, kind));
    CHECK_DRAWS(to, square, finished(hipMemcpy2DAsync(to, SIDE, from, SIDE, 2, 2, kind)));
    CHECK_DRAWS(to, square, hipMemcpy2DFromArray(to, SIDE, array_letters, 1, 0, 2, 2, kind));
    CHECK_DRAWS(to, square,
                finished(hipMemcpy2DFromArrayAsync(to, SIDE, array_letters, 1, 0, 2, 2, kind)));
    CHECK_DRAWS(array_canvas, square,
                hipMemcpy2DToArray(array_canvas, 0, 0, from, SIDE, 2, 2, hipMemcpyDefault));
    CHECK_DRAWS(array_canvas, square,
                hipMemcpy2DToArrayAsync(array_canvas, 0, 0, from, SIDE, 2, 2, hipMemcpyDefault));

    hipMemcpy3DParms box = {};
    box.srcPtr = slices_of(device_letters);
    box.dstPtr = slices_of(to);
    box.extent = {2, 1, 2};
    box.kind = kind;
    CHECK_DRAWS(to, "ab.. .... ij.. ....", hipMemcpy3D(&box));
    CHECK_DRAWS(to, "ab.. .... ij.. ....", finished(hipMemcpy3DAsync(&box)));
}

static void test_symbols()
{
    const void *symbol = word;
    CHECK_HIP(hipMemcpyToSymbol(symbol, host_letters, 4));
    CHECK_HIP(hipMemcpyToSymbolAsync(symbol, host_letters + 8, 2, 1, hipMemcpyHostToDevice));
    CHECK_DRAWS(host_canvas, "aijd .... .... ....", hipMemcpyFromSymbol(host_canvas, symbol, 4));
    CHECK_DRAWS(
        host_canvas, "jd.. .... .... ....",
        finished(hipMemcpyFromSymbolAsync(host_canvas, symbol, 2, 2, hipMemcpyDeviceToHost)));
}

static void test_fills()
{
    char *to = device_canvas;
    CHECK_DRAWS(to, "xxxx x... .... ....", hipMemset(to, 'x', 5));
    CHECK_DRAWS(to, "xxxx x... .... ....", hipMemsetAsync(to, 'x', 5));
    CHECK_DRAWS(to, "xx.. xx.. xx.. ....", hipMemset2D(to, SIDE, 'x', 2, 3));
    CHECK_DRAWS(to, "xx.. xx.. xx.. ....", hipMemset2DAsync(to, SIDE, 'x', 2, 3));
    CHECK_DRAWS(to, "xxx. .... xxx. ....", hipMemset3D(slices_of(to), 'x', {3, 1, 2}));
    CHECK_DRAWS(to, "xxx. .... xxx. ....", hipMemset3DAsync(slices_of(to), 'x', {3, 1, 2}));
}

static void test_launches()
{
    const void *kernel = (void *)stamp;
    char mark = 'x';
    void *arguments[] = {&device_canvas, &mark};
    CHECK_DRAWS(device_canvas, "xxx. xxx. .... ....", hipLaunchKernel(kernel, 2, 3, arguments));
    CHECK_DRAWS(device_canvas, "xxx. xxx. .... ....",
                hipLaunchCooperativeKernel(kernel, 2, 3, arguments, 0));
    wipe_canvases();
    stamp<<<1, 3>>>(device_canvas, 'y');
    CHECK_STR(picture_of(device_canvas), "yyy. .... .... ....");
}

static void test_order()
{
    int held = 1, priority = 9, calls = 0;
    unsigned flags = 9;
    hipStream_t other;
    hipEvent_t before, after;
    CHECK_HIP(hipStreamGetPriority(nullptr, &priority));
    CHECK_HIP(hipStreamGetFlags(nullptr, &flags));
    CHECK(priority == 0 && flags == hipStreamDefault);

    CHECK_HIP(hipStreamCreate(&other));
    CHECK_HIP(hipEventCreate(&before));
    CHECK_HIP(hipEventCreate(&after));
    CHECK_HIP(hipLaunchHostFunc(other, wait_while_set, &held));
    CHECK_HIP(hipEventRecord(before, other));
    CHECK_HIP(hipStreamWaitEvent(nullptr, before));
    CHECK_HIP(hipLaunchHostFunc(nullptr, [](void *count) { *(int *)count += 1; }, &calls));
    CHECK_HIP(hipStreamAddCallback(
        nullptr, [](hipStream_t, hipError_t, void *count) { *(int *)count *= 10; }, &calls, 0));
    CHECK_HIP(hipEventRecord(after));
    CHECK_ERROR(hipStreamQuery(nullptr), hipErrorNotReady);
    CHECK_ERROR(hipEventQuery(after), hipErrorNotReady);
    __atomic_store_n(&held, 0, __ATOMIC_RELEASE);
    CHECK_HIP(hipEventSynchronize(after));
    CHECK_EQ(calls, 10);
    CHECK_HIP(hipStreamSynchronize(nullptr));
    CHECK_HIP(hipStreamQuery(nullptr));
}

// The legacy stream cannot be captured.
static void test_capture()
{
    hipStreamCaptureStatus status[3] = {};
    unsigned long long id[2] = {1, 2};
    hipGraph_t growing, graph;
    hipGraphExec_t exec;
    size_t count;
    CHECK_HIP(hipStreamBeginCapture(nullptr, hipStreamCaptureModeGlobal));
    CHECK_HIP(hipMemsetAsync(device_canvas, 'x', 2));
    CHECK_HIP(hipStreamIsCapturing(nullptr, &status[0]));
    CHECK_HIP(hipStreamGetCaptureInfo(nullptr, &status[1], &id[0]));
    CHECK_HIP(hipStreamGetCaptureInfo_v2(nullptr, &status[2], &id[1], &growing, nullptr, &count));
    CHECK_HIP(hipStreamEndCapture(nullptr, &graph));
    for (hipStreamCaptureStatus each : status)
        CHECK_EQ(each, hipStreamCaptureStatusActive);
    CHECK(id[0] == id[1] && growing == graph && count == 1);
    CHECK_HIP(hipGraphInstantiateWithFlags(&exec, graph, 0));
    CHECK_DRAWS(device_canvas, "xx.. .... .... ....", hipGraphLaunch(exec, nullptr));
}

int main()
{
    int held = !on_nvidia(); // whose driver runs one host function at a time
    hipStream_t blocking;
    make_canvases();
    CHECK_HIP(hipStreamCreate(&blocking));
    CHECK_HIP(hipLaunchHostFunc(blocking, wait_while_set, &held));
    test_copies();
    test_symbols();
    test_fills();
    test_launches();
    test_order();
    test_capture();
    __atomic_store_n(&held, 0, __ATOMIC_RELEASE);
    CHECK_HIP(hipDeviceSynchronize());
    return check_status();
}
