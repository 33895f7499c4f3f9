/* The driver API, beside the runtime API. */
// flags: -lcuda
// env: ROSEHIP_CPU_DEVICES=2
#include "cuda_check.h"

#include <cudaTypedefs.h>
#include <unistd.h>

__global__ void add(int *sum, int amount)
{
    *sum += amount;
}

static int read_word(CUdeviceptr address)
{
    int value;
    CHECK_CUDA(cuMemcpyDtoH(&value, address, sizeof value));
    return value;
}

static void test_errors()
{
    const char *text;
    CUdevice device;
    CHECK_EQ(cuDeviceGet(&device, 99), CUDA_ERROR_INVALID_DEVICE);
    CHECK_EQ(cudaGetLastError(), cudaSuccess);
    CHECK_CUDA(cuGetErrorName(CUDA_ERROR_OUT_OF_MEMORY, &text));
    CHECK_STR(text, "CUDA_ERROR_OUT_OF_MEMORY");
    CHECK_CUDA(cuGetErrorString(CUDA_ERROR_OUT_OF_MEMORY, &text));
    CHECK_STR(text, "out of memory");
    CHECK_EQ(cuGetErrorName((CUresult)9, &text), CUDA_ERROR_INVALID_VALUE);
    CHECK_EQ(text, nullptr);
}

static void test_devices()
{
    cudaDeviceProp chip;
    CUdevice device;
    CUuuid uuid;
    char text[256];
    size_t bytes;
    int number, minor;
    CHECK_CUDA(cudaGetDeviceProperties(&chip, 0));
    CHECK_CUDA(cuDriverGetVersion(&number));
    CHECK(number >= CUDA_VERSION);
    CHECK_CUDA(cuDeviceGetName(text, sizeof text, 0));
    CHECK_STR(text, chip.name);
    CHECK_CUDA(cuDeviceGetUuid(&uuid, 0));
    CHECK_EQ(memcmp(&uuid, &chip.uuid, sizeof uuid), 0);
    CHECK_CUDA(cuDeviceTotalMem(&bytes, 0));
    CHECK_EQ(bytes, chip.totalGlobalMem);
    CHECK_CUDA(cuDeviceComputeCapability(&number, &minor, 0));
    CHECK(number == chip.major && minor == chip.minor);
    CHECK_CUDA(cuDeviceGetPCIBusId(text, sizeof text, 0));
    CHECK_CUDA(cuDeviceGetByPCIBusId(&device, text));
    CHECK_EQ(device, 0);
    CHECK_CUDA(cuDeviceGetAttribute(&number, CU_DEVICE_ATTRIBUTE_WARP_SIZE, 0));
    CHECK_EQ(number, 32);
    CHECK_CUDA(
        cuDeviceGetAttribute(&number, CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED, 0));
    CHECK_EQ(number, 1);
}

static void test_contexts()
{
    CUcontext primary, made, current;
    CUdevice device;
    unsigned flags;
    int count, active, least, greatest, can;
    size_t limit;
    CHECK_CUDA(cuDevicePrimaryCtxSetFlags(0, CU_CTX_SCHED_YIELD));
    CHECK_CUDA(cuDevicePrimaryCtxRetain(&primary, 0));
    CHECK_CUDA(cuDevicePrimaryCtxGetState(0, &flags, &active));
    CHECK(active && flags == CU_CTX_SCHED_YIELD);
    CHECK_CUDA(cuCtxSetCurrent(primary));
    CHECK_CUDA(cuCtxGetFlags(&flags));
    CHECK_EQ(flags & CU_CTX_SCHED_MASK, CU_CTX_SCHED_YIELD);
    CHECK_CUDA(cuCtxGetApiVersion(primary, &flags));
    CHECK_EQ(flags, 3020);
    CHECK_CUDA(cuCtxSetLimit(CU_LIMIT_STACK_SIZE, 2048));
    CHECK_CUDA(cuCtxGetLimit(&limit, CU_LIMIT_STACK_SIZE));
    CHECK_EQ(limit, 2048);
    CHECK_CUDA(cuCtxGetStreamPriorityRange(&least, &greatest));
    CHECK(greatest < least);

    CHECK_CUDA(cuDeviceGetCount(&count));
    CHECK_CUDA(cuCtxCreate(&made, nullptr, 0, count - 1));
    CHECK_CUDA(cudaGetDevice(&device));
    CHECK_EQ(device, count - 1);
    CHECK_CUDA(cuDeviceCanAccessPeer(&can, device, 0));
    if (can) {
        CHECK_CUDA(cuCtxEnablePeerAccess(primary, 0));
        CHECK_CUDA(cuCtxDisablePeerAccess(primary));
    }
    CHECK_CUDA(cuCtxPopCurrent(&current));
    CHECK_EQ(current, made);
    CHECK_CUDA(cuCtxPushCurrent(made));
    CHECK_CUDA(cuCtxDestroy(made));
    CHECK_CUDA(cuCtxGetCurrent(&current));
    CHECK_CUDA(cuCtxGetDevice(&device));
    CHECK(current == primary && device == 0);
    CHECK_CUDA(cuDevicePrimaryCtxRelease(0));
}

static void test_copies()
{
    CUdeviceptr device, later;
    CUstream stream;
    int *host, value = 9;
    CHECK_CUDA(cuStreamCreate(&stream, CU_STREAM_DEFAULT));
    CHECK_CUDA(cuMemAlloc(&device, 32));
    CHECK_CUDA(cuMemAllocAsync(&later, 4, stream));
    CHECK_CUDA(cuMemAllocHost((void **)&host, 4));
    CHECK_CUDA(cuMemcpyHtoD(device, &value, 4));
    CHECK_CUDA(cuMemcpyDtoD(device + 4, device, 4));
    CHECK_CUDA(cuMemcpy(device + 8, device + 4, 4));
    CHECK_CUDA(cuMemcpyAsync(device + 12, device + 8, 4, stream));
    CHECK_CUDA(cuMemcpyDtoDAsync(later, device + 12, 4, stream));
    CHECK_CUDA(cuMemcpyDtoHAsync(host, later, 4, stream));
    CHECK_CUDA(cuMemcpyHtoDAsync(device + 16, host, 4, stream));
    CHECK_CUDA(cuMemFreeAsync(later, stream));
    CHECK_EQ(read_word(device + 16), 9);
    CUcontext context;
    CHECK_CUDA(cuCtxGetCurrent(&context));
    CHECK_CUDA(cuMemcpyPeer(device + 20, context, device + 16, context, 4));
    CHECK_CUDA(cuMemcpyPeerAsync(device + 24, context, device + 20, context, 4, stream));
    CUDA_MEMCPY2D rows = {24, 0, CU_MEMORYTYPE_UNIFIED, nullptr, device, nullptr, 32,
                          28, 0, CU_MEMORYTYPE_DEVICE,  nullptr, device, nullptr, 32,
                          4,  1};
    CHECK_CUDA(cuMemcpy2DAsync(&rows, stream));
    rows.srcXInBytes = 28;
    rows.dstXInBytes = value = 0;
    rows.dstMemoryType = CU_MEMORYTYPE_HOST;
    rows.dstHost = &value;
    CHECK_CUDA(cuMemcpy2D(&rows));
    CHECK_EQ(value, 9);
    CHECK_CUDA(cuMemsetD32(device, 0x11223344, 2));
    CHECK_CUDA(cuMemsetD16(device, 0x5566, 1));
    CHECK_CUDA(cuMemsetD8(device, 0x77, 1));
    CHECK_EQ(read_word(device), 0x11225577);
    CHECK_CUDA(cuMemsetD32Async(device, 0x01020304, 2, stream));
    CHECK_CUDA(cuMemsetD16Async(device, 0x0506, 1, stream));
    CHECK_CUDA(cuMemsetD8Async(device, 0x07, 1, stream));
    CHECK_EQ(read_word(device), 0x01020507);
    CHECK_CUDA(cuMemFree(device));
    CHECK_CUDA(cuMemFreeHost(host));
    CHECK_EQ(cuMemAlloc(&device, 0), CUDA_ERROR_INVALID_VALUE);
}

static void test_pointers()
{
    static char plain[8192];
    CUdeviceptr pitched, managed, mapped, base;
    size_t pitch, size, total;
    void *host;
    unsigned type = ~0U, is_managed = ~0U, on = 1;
    CUpointer_attribute asked[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                   CU_POINTER_ATTRIBUTE_IS_MANAGED};
    void *places[] = {&type, &is_managed};
    CHECK_CUDA(cuMemAllocPitch(&pitched, &pitch, 100, 2, 4));
    CHECK_CUDA(cuMemGetAddressRange(&base, &size, pitched + 8));
    CHECK(base == pitched && size == 2 * pitch);
    size = ~0UL;
    CHECK_CUDA(cuPointerGetAttribute(&size, CU_POINTER_ATTRIBUTE_RANGE_SIZE, pitched));
    CHECK_EQ(size, 2 * pitch);
    CHECK_EQ(cuPointerGetAttribute(&host, CU_POINTER_ATTRIBUTE_HOST_POINTER, pitched),
             CUDA_ERROR_INVALID_VALUE);
    CHECK_CUDA(cuPointerSetAttribute(&on, CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, pitched));
    CHECK_CUDA(cuMemAllocManaged(&managed, 64, CU_MEM_ATTACH_GLOBAL));
    CHECK_CUDA(cuPointerGetAttributes(2, asked, places, managed));
    CHECK(type == CU_MEMORYTYPE_DEVICE && is_managed == 1);
    CHECK_CUDA(cuPointerGetAttributes(2, asked, places, (CUdeviceptr)plain));
    CHECK(type == 0 && is_managed == 0);
#if CUDA_VERSION < 13000
    CHECK_CUDA(cuMemAdvise(managed, 64, CU_MEM_ADVISE_SET_READ_MOSTLY, 0));
    CHECK_CUDA(cuMemPrefetchAsync(managed, 64, CU_DEVICE_CPU, nullptr));
#endif
    CHECK_CUDA(cuMemHostRegister(plain, sizeof plain, CU_MEMHOSTREGISTER_DEVICEMAP));
    CHECK_CUDA(cuPointerGetAttribute(&type, asked[0], (CUdeviceptr)plain));
    CHECK_EQ(type, CU_MEMORYTYPE_HOST);
    CHECK_CUDA(cuMemHostUnregister(plain));
    CHECK_CUDA(cuMemHostAlloc(&host, 64, CU_MEMHOSTALLOC_DEVICEMAP));
    CHECK_CUDA(cuMemHostGetDevicePointer(&mapped, host, 0));
    CHECK_EQ(mapped, host);
    CHECK_CUDA(cuMemGetInfo(&size, &total));
    CHECK(size <= total);
}

/* One piece of memory at two addresses. */
static void test_virtual_memory()
{
    const CUmemAllocationHandleType type = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
    CUmemAllocationProp properties = {CU_MEM_ALLOCATION_TYPE_PINNED,
                                      type,
                                      {CU_MEM_LOCATION_TYPE_DEVICE, 0}},
                        found;
    const CUmemAccessDesc access = {properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    CUmemGenericAllocationHandle memory, imported, retained;
    CUdeviceptr base;
    size_t size;
    unsigned long long flags;
    int descriptor;
    CHECK_CUDA(cuMemGetAllocationGranularity(&size, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
    CHECK_CUDA(cuMemAddressReserve(&base, 2 * size, 0, 0, 0));
    CHECK_CUDA(cuMemCreate(&memory, size, &properties, 0));
    CHECK_CUDA(cuMemExportToShareableHandle(&descriptor, memory, type, 0));
    CHECK_CUDA(cuMemImportFromShareableHandle(&imported, (void *)(long)descriptor, type));
    close(descriptor);
    CHECK_CUDA(cuMemMap(base, size, 0, memory, 0));
    CHECK_CUDA(cuMemMap(base + size, size, 0, imported, 0));
    CHECK_CUDA(cuMemSetAccess(base, 2 * size, &access, 1));
    CHECK_CUDA(cuMemGetAccess(&flags, &access.location, base));
    CHECK_EQ(flags & 0xff, access.flags);
    CHECK_CUDA(cuMemsetD32(base, 5, 1));
    CHECK_EQ(read_word(base + size), 5);
    CHECK_CUDA(cuMemRetainAllocationHandle(&retained, (void *)base));
    CHECK_CUDA(cuMemGetAllocationPropertiesFromHandle(&found, retained));
    CHECK_EQ(found.requestedHandleTypes, type);
    CHECK_CUDA(cuMemRelease(retained));
    CHECK_CUDA(cuMemRelease(memory));
    CHECK_CUDA(cuMemRelease(imported));
    CHECK_CUDA(cuMemUnmap(base, 2 * size));
    CHECK_CUDA(cuMemAddressFree(base, 2 * size));
}

static void test_streams()
{
    static int calls;
    CUstream stream;
    CUevent start, stop;
    CUcontext context, current;
    CUdeviceptr word;
    unsigned flags;
    int priority;
    float milliseconds = -1;
    CHECK_CUDA(cuStreamCreateWithPriority(&stream, CU_STREAM_NON_BLOCKING, -1));
    CHECK_CUDA(cuStreamGetPriority(stream, &priority));
    CHECK_CUDA(cuStreamGetFlags(stream, &flags));
    CHECK(priority == -1 && flags == CU_STREAM_NON_BLOCKING);
    CHECK_CUDA(cuStreamGetCtx(stream, &context));
    CHECK_CUDA(cuCtxGetCurrent(&current));
    CHECK_EQ(context, current);
    CHECK_CUDA(cuEventCreate(&start, CU_EVENT_DEFAULT));
    CHECK_CUDA(cuEventCreate(&stop, CU_EVENT_BLOCKING_SYNC));
    CHECK_CUDA(cuMemAlloc(&word, 8));
    CHECK_CUDA(cuStreamWriteValue64(nullptr, word, 1, 0));
    CHECK_CUDA(cuEventRecord(start, nullptr));
    CHECK_CUDA(cuStreamWaitEvent(stream, start, 0));
    CHECK_CUDA(cuStreamWaitValue64(stream, word, 1, CU_STREAM_WAIT_VALUE_EQ));
    CHECK_CUDA(cuStreamWriteValue32(stream, word, 2, 0));
    CHECK_CUDA(cuStreamWaitValue32(stream, word, 2, CU_STREAM_WAIT_VALUE_GEQ));
    CHECK_CUDA(cuLaunchHostFunc(stream, [](void *) { calls++; }, nullptr));
    CHECK_CUDA(
        cuStreamAddCallback(stream, [](CUstream, CUresult, void *) { calls++; }, nullptr, 0));
    CHECK_CUDA(cuEventRecord(stop, stream));
    CHECK_CUDA(cuEventSynchronize(stop));
    CHECK_CUDA(cuEventQuery(stop));
    CHECK_CUDA(cuEventElapsedTime(&milliseconds, start, stop));
    CHECK(calls == 2 && milliseconds >= 0 && read_word(word) == 2);
    CHECK_CUDA(cuStreamSynchronize(stream));
    CHECK_CUDA(cuStreamQuery(stream));
    CHECK_CUDA(cuEventDestroy(stop));
    CHECK_CUDA(cuStreamDestroy(stream));
}

static void test_kernels()
{
    struct {
        int *sum, amount;
    } arguments = {managed_array<int>(1), 3};
    size_t size = sizeof(int *) + sizeof(int);
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &arguments, CU_LAUNCH_PARAM_BUFFER_SIZE, &size,
                     CU_LAUNCH_PARAM_END};
    const CUfunction_attribute shared = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
    CUfunction function;
    int number;
    CHECK_CUDA(cudaGetFuncBySymbol(&function, (void *)add));
    CHECK_CUDA(cuFuncSetAttribute(function, shared, 100));
    CHECK_CUDA(cuFuncGetAttribute(&number, shared, function));
    CHECK_EQ(number, 100);
    CHECK_CUDA(cuOccupancyMaxActiveBlocksPerMultiprocessor(&number, function, 32, 0));
    CHECK(number > 0);
    CHECK_EQ(cuLaunchKernel(function, 0, 1, 1, 1, 1, 1, 0, nullptr, nullptr, extra),
             CUDA_ERROR_INVALID_VALUE);
    CHECK_CUDA(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, extra));
    CHECK_CUDA(cuCtxSynchronize());
    CHECK_EQ(*arguments.sum, 3);
}

static void test_names()
{
    PFN_cuDeviceGetCount_v2000 get_count;
    CUdriverProcAddressQueryResult status;
    void *address;
    int count = 0;
    CHECK_CUDA(cuGetProcAddress("cuDeviceGetCount", (void **)&get_count, 12000, 0, &status));
    CHECK_CUDA(get_count(&count));
    CHECK(count > 0);
    CHECK_CUDA(cudaGetDriverEntryPoint("cuInit", &address, cudaEnableDefault));
    CHECK(address == (void *)cuInit);
    CHECK_CUDA(cudaGetDriverEntryPointByVersion("cuNothing", &address, 12000, cudaEnableDefault));
    CHECK_EQ(address, nullptr);
}

int main()
{
    CHECK_CUDA(cuInit(0));
    CHECK_CUDA(cudaSetDevice(0));
    test_errors();
    test_devices();
    test_contexts();
    test_copies();
    test_pointers();
    test_virtual_memory();
    test_streams();
    test_kernels();
    test_names();
    CHECK_CUDA(cuDevicePrimaryCtxReset(0));
    return check_status();
}
