/* Every call that uses a stream. api_per_thread.cu is the same with the other default stream. */
#include "cuda_check.h"

#include <atomic>

__device__ int words[4];

__global__ void add(int *sum, int amount)
{
    *sum += amount;
}

constexpr cudaMemcpyKind UP = cudaMemcpyHostToDevice, DOWN = cudaMemcpyDeviceToHost;
constexpr cudaMemcpyKind ACROSS = cudaMemcpyDeviceToDevice;

static int read(const void *device)
{
    int value;
    CHECK_CUDA(cudaMemcpy(&value, device, sizeof value, DOWN));
    return value;
}

static void test_properties()
{
    cudaStream_t stream, other;
    int least, greatest, number;
    unsigned flags;
    unsigned long long id, other_id;
    CHECK_CUDA(cudaDeviceGetStreamPriorityRange(&least, &greatest));
    CHECK(least == 0 && greatest < 0);
    CHECK_CUDA(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, -100));
    CHECK_CUDA(cudaStreamCreateWithPriority(&other, cudaStreamDefault, 100));
    CHECK_CUDA(cudaStreamGetPriority(stream, &number));
    CHECK_EQ(number, greatest);
    CHECK_CUDA(cudaStreamGetPriority(other, &number));
    CHECK_EQ(number, least);
    CHECK_CUDA(cudaStreamGetFlags(stream, &flags));
    CHECK_EQ(flags, cudaStreamNonBlocking);
    CHECK_CUDA(cudaStreamGetFlags(nullptr, &flags));
    CHECK_EQ(flags, cudaStreamDefault);
    CHECK_CUDA(cudaStreamGetDevice(stream, &number));
    CHECK_EQ(number, 0);
    CHECK_CUDA(cudaStreamGetId(nullptr, &id));
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
    CHECK_CUDA(cudaStreamGetId(cudaStreamPerThread, &other_id));
#else
    CHECK_CUDA(cudaStreamGetId(cudaStreamLegacy, &other_id));
#endif
    CHECK_EQ(id, other_id);

    cudaStreamAttrValue value = {}, found;
    value.accessPolicyWindow = {nullptr, 256, 0.5f, cudaAccessPropertyPersisting,
                                cudaAccessPropertyStreaming};
    CHECK_CUDA(cudaMalloc(&value.accessPolicyWindow.base_ptr, 256));
    CHECK_CUDA(cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &value));
    CHECK_CUDA(cudaStreamCopyAttributes(other, stream));
    CHECK_CUDA(cudaStreamGetAttribute(other, cudaStreamAttributeAccessPolicyWindow, &found));
    CHECK_EQ(found.accessPolicyWindow.hitProp, cudaAccessPropertyPersisting);
    value.memSyncDomain = cudaLaunchMemSyncDomainRemote;
    CHECK_CUDA(cudaStreamSetAttribute(stream, cudaStreamAttributeMemSyncDomain, &value));
    CHECK_CUDA(cudaStreamGetAttribute(stream, cudaStreamAttributeMemSyncDomain, &found));
    CHECK_EQ(found.memSyncDomain, cudaLaunchMemSyncDomainRemote);
    value.syncPolicy = cudaSyncPolicyYield;
    CHECK_CUDA(cudaStreamSetAttribute(stream, cudaStreamAttributeSynchronizationPolicy, &value));
    CHECK_CUDA(cudaStreamGetAttribute(stream, cudaStreamAttributeSynchronizationPolicy, &found));
    CHECK_EQ(found.syncPolicy, cudaSyncPolicyYield);
    CHECK_CUDA(cudaStreamDestroy(stream));
    CHECK_FAILS(cudaStreamDestroy(nullptr), cudaErrorInvalidResourceHandle);
}

static void test_events()
{
    static std::atomic<int> gate, calls;
    cudaStream_t stream;
    cudaEvent_t start, stop, untimed;
    float milliseconds = -1;
    CHECK_CUDA(cudaStreamCreate(&stream));
    CHECK_CUDA(cudaEventCreate(&start));
    CHECK_CUDA(cudaEventCreate(&stop));
    CHECK_CUDA(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
    CHECK_FAILS(cudaEventElapsedTime(&milliseconds, start, stop), cudaErrorInvalidResourceHandle);
    CHECK_CUDA(cudaEventRecord(start));
    gate = on_simulator();
    CHECK_CUDA(cudaLaunchHostFunc(
        nullptr,
        [](void *) {
            while (!gate) {
            }
        },
        nullptr));
    CHECK_CUDA(cudaEventRecordWithFlags(stop));
    if (!gate) {
        CHECK_EQ(cudaEventQuery(stop), cudaErrorNotReady);
        CHECK_EQ(cudaStreamQuery(nullptr), cudaErrorNotReady);
        CHECK_EQ(cudaEventElapsedTime(&milliseconds, start, stop), cudaErrorNotReady);
        CHECK_EQ(cudaGetLastError(), cudaSuccess);
    }
    CHECK_CUDA(cudaStreamWaitEvent(stream, stop));
    CHECK_CUDA(cudaStreamAddCallback(
        stream, [](cudaStream_t, cudaError_t status, void *) { calls += gate && !status; }, nullptr,
        0));
    gate = 1;
    CHECK_CUDA(cudaStreamSynchronize(stream));
    CHECK_EQ(calls, 1);
    CHECK_CUDA(cudaEventSynchronize(stop));
    CHECK_CUDA(cudaEventElapsedTime(&milliseconds, start, stop));
    CHECK(milliseconds >= 0);
    CHECK_CUDA(cudaStreamWaitEvent(stream, untimed));
    CHECK_CUDA(cudaEventDestroy(untimed));
}

/* One value goes through every form of copy. */
static void test_linear_copies()
{
    int *device, *pinned, value = 42;
    const size_t size = sizeof value;
    CHECK_CUDA(cudaMallocAsync(&device, 16 * size, nullptr));
    CHECK_CUDA(cudaMallocHost(&pinned, size));
    CHECK_CUDA(cudaMemcpyAsync(device, &value, size, UP));
    CHECK_CUDA(cudaMemcpyPeerAsync(device + 1, 0, device, 0, size));
    CHECK_CUDA(cudaMemcpyPeer(device + 2, 0, device + 1, 0, size));
    CHECK_CUDA(cudaMemcpyToSymbol(words, device + 2, size, size, ACROSS));
    CHECK_CUDA(cudaMemcpyFromSymbol(pinned, words, size, size));
    CHECK_CUDA(cudaMemcpyToSymbolAsync(words, pinned, size));
    CHECK_CUDA(cudaMemcpyFromSymbolAsync(device + 3, words, size, 0, ACROSS));
    CHECK_CUDA(cudaMemcpy2D(device + 4, size, device + 3, size, size, 1, ACROSS));
    CHECK_CUDA(cudaMemcpy2DAsync(device + 5, size, device + 4, size, size, 1, ACROSS));
    auto at = [&](int index) { return make_cudaPitchedPtr(device + index, size, size, 1); };
    const cudaExtent one = make_cudaExtent(size, 1, 1);
    const cudaPos origin = make_cudaPos(0, 0, 0);
    cudaMemcpy3DParms box = {nullptr, origin, at(5), nullptr, origin, at(6), one, ACROSS};
    CHECK_CUDA(cudaMemcpy3D(&box));
    box.srcPtr = at(6), box.dstPtr = at(7);
    CHECK_CUDA(cudaMemcpy3DAsync(&box));
    cudaMemcpy3DPeerParms peers = {nullptr, origin, at(7), 0, nullptr, origin, at(8), 0, one};
    CHECK_CUDA(cudaMemcpy3DPeer(&peers));
    peers.srcPtr = at(8), peers.dstPtr = at(9);
    CHECK_CUDA(cudaMemcpy3DPeerAsync(&peers));
    CHECK_EQ(read(device + 9), 42);

    void *to = device + 10;
    const void *from = device + 9;
    size_t first = 0;
    cudaMemcpyAttributes in_order = {cudaMemcpySrcAccessOrderStream};
    CHECK_CUDA(
        cudaMemcpyBatchAsync(&to, &from, &size, 1, &in_order, &first, 1, cudaStreamPerThread));
    CHECK_EQ(read(to), 42);
    CHECK_FAILS(cudaMemcpy2D(device, 2, device + 1, 2, size, 2, ACROSS),
                cudaErrorInvalidPitchValue);
    CHECK_FAILS(cudaMemcpyToSymbol(words, &value, size, sizeof words), cudaErrorInvalidValue);
    CHECK_CUDA(cudaFreeAsync(device, nullptr));
}

static void test_array_copies()
{
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
    const int given[] = {1, 2, 3, 4};
    const size_t row = 2 * sizeof(int);
    int first[4] = {}, second[4] = {}, third[4] = {}, last[4] = {};
    cudaArray_t array, other;
    CHECK_CUDA(cudaMallocArray(&array, &format, 2, 2));
    CHECK_CUDA(cudaMallocArray(&other, &format, 2, 2));
    CHECK_CUDA(cudaMemcpyToArray(array, 0, 0, given, sizeof given, UP));
    CHECK_CUDA(cudaMemcpy2DFromArray(first, row, array, 0, 0, row, 2, DOWN));
    CHECK_CUDA(cudaMemcpy2DToArray(other, 0, 0, first, row, row, 2, UP));
    CHECK_CUDA(cudaMemcpyFromArrayAsync(second, other, 0, 0, sizeof given, DOWN));
    CHECK_CUDA(cudaMemcpyToArrayAsync(array, 0, 1, second, row, UP));
    CHECK_CUDA(cudaMemcpy2DFromArrayAsync(third, row, array, 0, 1, row, 1, DOWN));
    CHECK_CUDA(cudaMemcpy2DToArrayAsync(other, 0, 1, third, row, row, 1, UP));
    CHECK_CUDA(cudaMemcpy2DArrayToArray(array, 0, 0, other, sizeof(int), 1, sizeof(int), 1));
    CHECK_CUDA(cudaMemcpyFromArray(last, array, 0, 0, sizeof last, DOWN));
    CHECK(last[0] == 2 && last[1] == 2 && last[2] == 1 && last[3] == 2);
}

static void test_fills()
{
    cudaPitchedPtr box;
    CHECK_CUDA(cudaMalloc3D(&box, make_cudaExtent(4, 2, 2)));
    const char *last_row = (char *)box.ptr + 3 * box.pitch;
    CHECK_CUDA(cudaMemset3D(box, 1, make_cudaExtent(4, 2, 2)));
    CHECK_CUDA(cudaMemset3DAsync(box, 2, make_cudaExtent(3, 2, 2)));
    CHECK_CUDA(cudaMemset2D(box.ptr, box.pitch, 3, 2, 4));
    CHECK_CUDA(cudaMemset2DAsync(box.ptr, box.pitch, 4, 1, 4));
    CHECK_EQ(read(last_row), 0x01020304);
    CHECK_CUDA(cudaMemset(box.ptr, 5, 4));
    CHECK_CUDA(cudaMemsetAsync(box.ptr, 6, 2));
    CHECK_EQ(read(box.ptr), 0x05050606);
}

static void test_launches()
{
    int *sum = managed_array<int>(1), amount = 2, place;
    void *arguments[] = {&sum, &amount};
    cudaMemPool_t pool;
    void *memory;
    cudaLaunchConfig_t config = {1, 1};
    CHECK_CUDA(cudaStreamAttachMemAsync(nullptr, sum, 0, cudaMemAttachGlobal));
#if CUDART_VERSION < 13000
    CHECK_CUDA(cudaMemPrefetchAsync(sum, sizeof *sum, cudaCpuDeviceId));
    CHECK_FAILS(cudaLaunchCooperativeKernelMultiDevice(nullptr, 0), cudaErrorInvalidValue);
#endif
    CHECK_CUDA(cudaMemPrefetchAsync(sum, sizeof *sum, {cudaMemLocationTypeDevice, 0}, 0));
    add<<<1, 1>>>(sum, 1);
    CHECK_CUDA(cudaLaunchKernel(add, 1, 1, arguments));
    CHECK_CUDA(cudaLaunchCooperativeKernel(add, 1, 1, arguments));
    CHECK_CUDA(cudaLaunchKernelEx(&config, add, sum, 4.5));
    CHECK_CUDA(cudaStreamSynchronize(nullptr));
    CHECK_EQ(*sum, 9);
    CHECK_CUDA(cudaMemRangeGetAttribute(
        &place, sizeof place, cudaMemRangeAttributeLastPrefetchLocation, sum, sizeof *sum));
    CHECK_EQ(place, 0);
    CHECK_CUDA(cudaDeviceGetDefaultMemPool(&pool, 0));
    CHECK_CUDA(cudaMallocFromPoolAsync(&memory, 4, pool, nullptr));
    CHECK_CUDA(cudaFree(memory));
}

static void test_capture()
{
    cudaStream_t stream = nullptr;
#ifndef CUDA_API_PER_THREAD_DEFAULT_STREAM
    CHECK_FAILS(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal),
                cudaErrorStreamCaptureUnsupported);
    CHECK_CUDA(cudaStreamCreate(&stream));
#endif
    int *sum = managed_array<int>(1);
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    cudaStreamCaptureStatus status;
    const cudaGraphNode_t *tips;
    const cudaGraphEdgeData *edges;
    size_t count;
    CHECK_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    add<<<1, 1, 0, stream>>>(sum, 1);
    CHECK_CUDA(cudaStreamIsCapturing(stream, &status));
    CHECK_EQ(status, cudaStreamCaptureStatusActive);
    CHECK_CUDA(cudaStreamGetCaptureInfo(stream, &status));
    CHECK_CUDA(cudaStreamGetCaptureInfo(stream, &status, nullptr, &graph, &tips, &edges, &count));
    CHECK_EQ(count, 1);
    cudaGraphNode_t first = tips[0];
    CHECK_CUDA(cudaStreamUpdateCaptureDependencies(stream, &first, nullptr, 1,
                                                   cudaStreamSetCaptureDependencies));
#if CUDART_VERSION < 13000
    CHECK_CUDA(cudaStreamUpdateCaptureDependencies(stream, &first, 1));
#endif
    CHECK_CUDA(cudaStreamEndCapture(stream, &graph));
    CHECK_CUDA(cudaStreamBeginCaptureToGraph(stream, graph, &first, nullptr, 1,
                                             cudaStreamCaptureModeRelaxed));
    add<<<1, 1, 0, stream>>>(sum, 10);
    CHECK_CUDA(cudaStreamEndCapture(stream, &graph));
    CHECK_EQ(*sum, 0);
    CHECK_CUDA(cudaGraphInstantiate(&exec, graph));
    CHECK_CUDA(cudaGraphUpload(exec, stream));
    CHECK_CUDA(cudaGraphLaunch(exec, stream));
    CHECK_CUDA(cudaStreamSynchronize(stream));
    CHECK_EQ(*sum, 11);

    /* A stream that does not block is no concern of the null stream. */
    int value;
    CHECK_CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    CHECK_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
    CHECK_EQ(cudaMemcpy(&value, sum, sizeof value, DOWN), cudaSuccess);
    CHECK_EQ(cudaStreamEndCapture(stream, &graph), cudaSuccess);
    CHECK_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    CHECK_EQ(cudaMemcpy(&value, sum, sizeof value, DOWN), cudaSuccess);
    CHECK_FAILS(cudaMalloc(&sum, 4), cudaErrorStreamCaptureUnsupported);
    CHECK_FAILS(cudaStreamEndCapture(stream, &graph), cudaErrorStreamCaptureInvalidated);
}

int main()
{
    test_properties();
    test_events();
    test_linear_copies();
    test_array_copies();
    test_fills();
    test_launches();
    test_capture();
    return check_status();
}
