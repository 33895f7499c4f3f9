/* Memory of all kinds, advice, pools, arrays, and texture and surface objects. */
#include "cuda_check.h"

#include <unistd.h>

__constant__ int table[4] = {1, 2, 3, 4};

static cudaPointerAttributes describe(const void *address)
{
    cudaPointerAttributes found = {};
    CHECK_EQ(cudaPointerGetAttributes(&found, address), cudaSuccess);
    return found;
}

static void test_kinds()
{
    static int plain[2048];
    int *device, *pinned, *managed, *mapped;
    size_t available, total, pitch;
    unsigned flags;
    CHECK_CUDA(cudaMalloc(&device, 64));
    CHECK_CUDA(cudaHostAlloc(&pinned, 64, cudaHostAllocMapped));
    CHECK_CUDA(cudaMallocManaged(&managed, 64));
    CHECK_EQ(describe(device + 1).type, cudaMemoryTypeDevice);
    CHECK_EQ(describe(device + 1).devicePointer, device + 1);
    CHECK_EQ(describe(device).hostPointer, nullptr);
    CHECK_EQ(describe(pinned).type, cudaMemoryTypeHost);
    CHECK_EQ(describe(managed).type, cudaMemoryTypeManaged);
    CHECK_EQ(describe(plain).type, cudaMemoryTypeUnregistered);
    CHECK_EQ(describe(plain).hostPointer, plain);
    CHECK_EQ(describe(plain).device, cudaInvalidDeviceId);
    CHECK_EQ(describe(nullptr).type, cudaMemoryTypeUnregistered);
    CHECK_CUDA(cudaHostGetFlags(&flags, pinned));
    CHECK_EQ(flags, cudaHostAllocMapped);
    CHECK_CUDA(cudaHostGetDevicePointer(&mapped, pinned, 0));
    CHECK_EQ(mapped, pinned);
    CHECK_FAILS(cudaFree(pinned), cudaErrorInvalidValue);
    CHECK_FAILS(cudaFreeHost(device), cudaErrorInvalidValue);
    CHECK_FAILS(cudaFree(device + 1), cudaErrorInvalidValue);
    CHECK_FAILS(cudaMemcpy(plain, device, 4, (cudaMemcpyKind)9), cudaErrorInvalidMemcpyDirection);
    CHECK_FAILS(cudaMemcpy(plain, device, 68, cudaMemcpyDeviceToHost), cudaErrorInvalidValue);
    CHECK_FAILS(cudaMemcpy(plain, device, 4, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
    CHECK_FAILS(cudaMemset(plain, 0, 4), cudaErrorInvalidValue);
    CHECK_CUDA(cudaFree(device));
    CHECK_FAILS(cudaFree(device), cudaErrorInvalidValue);
    CHECK_CUDA(cudaFree(managed));
    CHECK_CUDA(cudaFreeHost(pinned));

    CHECK_CUDA(cudaMalloc(&device, 0));
    CHECK_CUDA(cudaMallocManaged(&managed, 0));
    CHECK_CUDA(cudaMallocHost(&pinned, 0));
    CHECK(!device && !managed && !pinned);
    CHECK_FAILS(cudaMalloc(&device, size_t(1) << 50), cudaErrorMemoryAllocation);
    CHECK_CUDA(cudaMallocPitch(&device, &pitch, 100, 3));
    CHECK(pitch >= 100 && pitch % 128 == 0);
    CHECK_CUDA(cudaMemGetInfo(&available, &total));
    CHECK(available > 0 && available <= total);

    CHECK_CUDA(cudaHostRegister(plain, sizeof plain, cudaHostRegisterDefault));
    CHECK_FAILS(cudaHostRegister(plain, sizeof plain, 0), cudaErrorHostMemoryAlreadyRegistered);
    CHECK_EQ(describe(plain).type, cudaMemoryTypeHost);
    CHECK_CUDA(cudaHostUnregister(plain));
    CHECK_FAILS(cudaHostUnregister(plain), cudaErrorHostMemoryNotRegistered);

    void *address;
    CHECK_CUDA(cudaGetSymbolAddress(&address, table));
    CHECK_CUDA(cudaMemcpy(plain, address, sizeof table, cudaMemcpyDeviceToHost));
    CHECK_EQ(plain[3], 4);
    CHECK_CUDA(cudaGetSymbolSize(&total, table));
    CHECK_EQ(total, sizeof table);
    CHECK_FAILS(cudaGetSymbolSize(&total, plain), cudaErrorInvalidSymbol);
}

static void test_advice()
{
    constexpr size_t size = 1 << 16;
    char *managed = managed_array<char>(size);
    int values[2] = {};
    void *places[] = {&values[0], &values[1]};
    size_t sizes[] = {sizeof(int), sizeof(int)};
    cudaMemRangeAttribute asked[] = {cudaMemRangeAttributePreferredLocationType,
                                     cudaMemRangeAttributePreferredLocationId};
    const cudaMemLocation device = {cudaMemLocationTypeDevice, 0};
    CHECK_CUDA(cudaMemAdvise(managed, size, cudaMemAdviseSetPreferredLocation, device));
    CHECK_CUDA(cudaMemRangeGetAttributes(places, sizes, asked, 2, managed, size));
    CHECK(values[0] == cudaMemLocationTypeDevice && values[1] == 0);
#if CUDART_VERSION < 13000
    CHECK_CUDA(cudaMemAdvise(managed, size, cudaMemAdviseSetPreferredLocation, cudaCpuDeviceId));
    CHECK_CUDA(cudaMemRangeGetAttribute(values, sizeof(int), asked[0], managed, size));
    CHECK_EQ(values[0], cudaMemLocationTypeHost);
#endif
}

static void test_pools()
{
    cudaMemPoolProps properties = {cudaMemAllocationTypePinned,
                                   cudaMemHandleTypePosixFileDescriptor,
                                   {cudaMemLocationTypeDevice, 0}};
    cudaMemPool_t usual, own, current;
    cudaMemAccessDesc access = {properties.location, cudaMemAccessFlagsProtReadWrite};
    cudaMemAccessFlags flags;
    cudaMemPoolPtrExportData exported;
    unsigned long long bytes = 1 << 20;
    int *memory, descriptor;
    CHECK_CUDA(cudaDeviceGetDefaultMemPool(&usual, 0));
    CHECK_CUDA(cudaMemPoolCreate(&own, &properties));
    CHECK_CUDA(cudaDeviceSetMemPool(0, own));
    CHECK_CUDA(cudaDeviceGetMemPool(&current, 0));
    CHECK(current == own && own != usual);
    CHECK_CUDA(cudaMemPoolSetAttribute(own, cudaMemPoolAttrReleaseThreshold, &bytes));
    CHECK_CUDA(cudaMemPoolSetAccess(own, &access, 1));
    CHECK_CUDA(cudaMemPoolGetAccess(&flags, own, &access.location));
    CHECK_EQ(flags, cudaMemAccessFlagsProtReadWrite);
    CHECK_CUDA(cudaMallocAsync(&memory, 4096, nullptr));
    CHECK_CUDA(cudaMemPoolGetAttribute(own, cudaMemPoolAttrUsedMemCurrent, &bytes));
    CHECK_EQ(bytes, 4096);
    CHECK_CUDA(cudaMemPoolExportToShareableHandle(&descriptor, own, properties.handleTypes, 0));
    if (!on_nvidia()) {
        CHECK_CUDA(cudaMemPoolExportPointer(&exported, memory));
        CHECK_CUDA(cudaMemPoolImportFromShareableHandle(&current, (void *)(long)descriptor,
                                                        properties.handleTypes, 0));
        void *imported;
        CHECK_FAILS(cudaMemPoolImportPointer(&imported, usual, &exported), cudaErrorInvalidValue);
        CHECK_CUDA(cudaMemPoolImportPointer(&imported, current, &exported));
        CHECK_CUDA(cudaFree(imported));
    }
    close(descriptor);
    CHECK_CUDA(cudaFreeAsync(memory, nullptr));
    CHECK_CUDA(cudaFreeAsync(nullptr, nullptr));
    CHECK_CUDA(cudaDeviceSynchronize());
    CHECK_CUDA(cudaMemPoolTrimTo(own, 0));
    CHECK_CUDA(cudaMemPoolDestroy(own));
}

/* tests/memory has the tests with two processes. */
static void test_sharing()
{
    void *memory, *opened;
    cudaIpcMemHandle_t handle;
    cudaIpcEventHandle_t event_handle;
    cudaEvent_t event;
    CHECK_CUDA(cudaMalloc(&memory, 64));
    CHECK_CUDA(cudaIpcGetMemHandle(&handle, memory));
    CHECK_FAILS(cudaIpcOpenMemHandle(&opened, handle, cudaIpcMemLazyEnablePeerAccess),
                cudaErrorDeviceUninitialized);
    CHECK_FAILS(cudaIpcCloseMemHandle(memory), cudaErrorInvalidValue);
    CHECK_CUDA(cudaEventCreate(&event, cudaEventInterprocess | cudaEventDisableTiming));
    CHECK_CUDA(cudaIpcGetEventHandle(&event_handle, event));
    CHECK_FAILS(cudaIpcOpenEventHandle(&event, event_handle), cudaErrorDeviceUninitialized);
}

static void test_arrays()
{
    const cudaChannelFormatDesc pair = cudaCreateChannelDesc<ushort2>();
    cudaChannelFormatDesc format = cudaCreateChannelDesc(8, 8, 8, 0, cudaChannelFormatKindSigned);
    cudaArray_t array;
    cudaMipmappedArray_t mipmap;
    cudaExtent extent;
    unsigned flags;
    size_t width;
    CHECK_FAILS(cudaMallocArray(&array, &format, 8), cudaErrorInvalidChannelDescriptor);
    CHECK_CUDA(cudaMalloc3DArray(&array, &pair, make_cudaExtent(4, 3, 2), cudaArrayLayered));
    CHECK_CUDA(cudaArrayGetInfo(&format, &extent, &flags, array));
    CHECK(format.y == 16 && format.z == 0 && extent.depth == 2 && flags == cudaArrayLayered);
    CHECK_CUDA(cudaFreeArray(array));
    CHECK_CUDA(cudaFreeArray(nullptr));
    CHECK_CUDA(cudaMallocMipmappedArray(&mipmap, &pair, make_cudaExtent(8, 4, 0), 100));
    CHECK_CUDA(cudaGetMipmappedArrayLevel(&array, mipmap, 3));
    CHECK_CUDA(cudaGetChannelDesc(&format, array));
    CHECK_EQ(format.f, cudaChannelFormatKindUnsigned);
    CHECK_FAILS(cudaGetMipmappedArrayLevel(&array, mipmap, 4), cudaErrorInvalidValue);
    CHECK_CUDA(cudaFreeMipmappedArray(mipmap));
    CHECK_CUDA(cudaDeviceGetTexture1DLinearMaxWidth(&width, &pair, 0));
    CHECK(width >= 1 << 27);
}

static void test_objects()
{
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
    cudaResourceDesc resource = {cudaResourceTypeArray}, found;
    cudaResourceViewDesc view = {cudaResViewFormatUnsignedInt1, 8, 8};
    cudaTextureDesc sampling = {};
    cudaTextureObject_t texture;
    cudaSurfaceObject_t surface;
    cudaArray_t &array = resource.res.array.array;
    CHECK_CUDA(cudaMallocArray(&array, &format, 8, 8, cudaArraySurfaceLoadStore));
    sampling.filterMode = cudaFilterModeLinear;
    CHECK_FAILS(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr),
                cudaErrorInvalidFilterSetting);
    sampling = {};
    sampling.readMode = cudaReadModeNormalizedFloat;
    CHECK_FAILS(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr),
                cudaErrorInvalidNormSetting);
    sampling = {{cudaAddressModeBorder}};
    sampling.maxAnisotropy = 4;
    CHECK_CUDA(cudaCreateTextureObject(&texture, &resource, &sampling, &view));
    CHECK_CUDA(cudaGetTextureObjectResourceDesc(&found, texture));
    CHECK_EQ(found.res.array.array, array);
    CHECK_CUDA(cudaGetTextureObjectTextureDesc(&sampling, texture));
    CHECK_EQ(sampling.addressMode[0], cudaAddressModeBorder);
    CHECK_CUDA(cudaGetTextureObjectResourceViewDesc(&view, texture));
    CHECK_EQ(view.format, cudaResViewFormatUnsignedInt1);
    CHECK_CUDA(cudaDestroyTextureObject(texture));
    CHECK_CUDA(cudaCreateSurfaceObject(&surface, &resource));
    CHECK_CUDA(cudaGetSurfaceObjectResourceDesc(&found, surface));
    CHECK_EQ(found.res.array.array, array);
    CHECK_CUDA(cudaDestroySurfaceObject(surface));

    /* Rows need only a pitch of 32. */
    resource = {cudaResourceTypePitch2D};
    resource.res.pitch2D = {nullptr, cudaCreateChannelDesc<float>(), 8, 8, 32};
    CHECK_CUDA(cudaMalloc(&resource.res.pitch2D.devPtr, 8 * 32));
    sampling = {};
    CHECK_CUDA(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
    sampling.readMode = cudaReadModeNormalizedFloat;
    CHECK_FAILS(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr),
                cudaErrorInvalidNormSetting);
}

int main()
{
    test_kinds();
    test_advice();
    test_pools();
    test_sharing();
    test_arrays();
    test_objects();
    return check_status();
}
