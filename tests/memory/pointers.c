/* The kind of memory that each allocator gives, as each of the queries about a pointer tells it. */
#include "support.h"

enum { SIZE = 1000 };

static size_t size_of(void *memory)
{
    size_t size;
    CHECK_HIP(hipMemPtrGetInfo(memory, &size));
    return size;
}

/* Frees it too. */
static void check_pinned(int *memory, unsigned wanted_flags)
{
    unsigned flags;
    void *mapped;
    CHECK_EQ(attributes_of(memory).type, hipMemoryTypeHost);
    CHECK_EQ(size_of(memory), SIZE);
    CHECK_HIP(hipHostGetFlags(&flags, memory));
    CHECK_EQ(flags, wanted_flags);
    CHECK_HIP(hipHostGetDevicePointer(&mapped, memory + 1, 0));
    CHECK_HIP(hipMemsetD32(mapped, 77, 1));
    CHECK_EQ(memory[1], 77);
    CHECK_ERROR(hipHostGetDevicePointer(&mapped, memory, 1), hipErrorInvalidValue);

    CHECK_HIP(hipFreeHost(memory));
    CHECK_ERROR(hipHostGetFlags(&flags, memory), hipErrorInvalidValue);
    CHECK_ERROR(hipHostGetDevicePointer(&mapped, memory, 0), hipErrorInvalidValue);
    CHECK_ERROR(hipFreeHost(memory), hipErrorInvalidValue);
}

static void host_allocators(void)
{
    void *memory;
    CHECK_HIP(hipMallocHost(&memory, SIZE));
    check_pinned(memory, 0);
    CHECK_HIP(hipMemAllocHost(&memory, SIZE));
    check_pinned(memory, 0);
    CHECK_HIP(hipHostAlloc(&memory, SIZE, hipHostMallocPortable | hipHostMallocMapped));
    check_pinned(memory, hipHostMallocPortable | hipHostMallocMapped);
    CHECK_HIP(hipExtHostAlloc(&memory, SIZE, hipHostMallocCoherent));
    check_pinned(memory, hipHostMallocCoherent);
    CHECK_ERROR(hipHostAlloc(&memory, SIZE, hipHostMallocCoherent), hipErrorInvalidValue);
    CHECK_ERROR(hipMallocHost(NULL, SIZE), hipErrorInvalidValue);
}

static void device_allocators(void)
{
    static const unsigned kinds[] = {hipDeviceMallocDefault, hipDeviceMallocFinegrained,
                                     hipDeviceMallocUncached};
    void *memory;
    unsigned flags;
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        CHECK_HIP(hipExtMallocWithFlags(&memory, SIZE, kinds[i]));
        CHECK_EQ(attributes_of(memory).type, hipMemoryTypeDevice);
        CHECK_EQ(attributes_of(memory).allocationFlags, kinds[i]);
        CHECK_EQ(size_of(memory), SIZE);
        CHECK_ERROR(hipHostGetFlags(&flags, memory), hipErrorInvalidValue);
        CHECK_HIP(hipFree(memory));
    }
    CHECK_ERROR(hipExtMallocWithFlags(&memory, SIZE, 0x80), hipErrorInvalidValue);
    CHECK_ERROR(hipExtMallocWithFlags(&memory, SIZE, hipMallocSignalMemory), hipErrorInvalidValue);

    CHECK_HIP(hipExtMallocWithFlags(&memory, sizeof(uint64_t), hipMallocSignalMemory));
    CHECK_HIP(hipStreamWriteValue64(NULL, memory, 5, 0));
    CHECK_HIP(hipStreamSynchronize(NULL));
    CHECK_EQ(*(uint64_t *)memory, 5);
    CHECK_HIP(hipFree(memory));
}

static void pitched_allocators(void)
{
    void *memory;
    size_t pitch;
    CHECK_HIP(hipMallocPitch(&memory, &pitch, 257, 3));
    CHECK(pitch == 512 && size_of(memory) == 3 * pitch);
    CHECK_HIP(hipFree(memory));
    CHECK_HIP(hipMemAllocPitch(&memory, &pitch, 256, 5, 4));
    CHECK(pitch == 256 && size_of(memory) == 5 * pitch);
    CHECK_HIP(hipFree(memory));
    CHECK_ERROR(hipMemAllocPitch(&memory, &pitch, 256, 5, 3), hipErrorInvalidValue);
    CHECK_ERROR(hipMemAllocPitch(&memory, NULL, 256, 5, 4), hipErrorInvalidValue);

    hipPitchedPtr box;
    const hipExtent extent = {300, 2, 3};
    CHECK_HIP(hipMalloc3D(&box, extent));
    CHECK(box.pitch == 512 && box.xsize == 300 && box.ysize == 2);
    CHECK_EQ(size_of(box.ptr), 6 * box.pitch);
    CHECK_HIP(hipMemset3D(box, 1, extent));
    CHECK_EQ(read_word((char *)box.ptr + 5 * box.pitch + 296), 0x01010101);
    CHECK_HIP(hipFree(box.ptr));
    CHECK_ERROR(hipMalloc3D(NULL, extent), hipErrorInvalidValue);
    CHECK_ERROR(hipMemPtrGetInfo(box.ptr, &pitch), hipErrorInvalidValue);
}

/* The narrower attributes fill the low bytes. */
static uint64_t attribute(hipPointer_attribute which, void *pointer)
{
    uint64_t value = 0;
    CHECK_HIP(hipPointerGetAttribute(&value, which, pointer));
    return value;
}

static void attributes_one_at_a_time(char *device, char *pinned, char *managed)
{
    CHECK_EQ(attribute(HIP_POINTER_ATTRIBUTE_MEMORY_TYPE, device), hipMemoryTypeDevice);
    CHECK_EQ(attribute(HIP_POINTER_ATTRIBUTE_MEMORY_TYPE, pinned), hipMemoryTypeHost);
    CHECK_EQ(attribute(HIP_POINTER_ATTRIBUTE_DEVICE_POINTER, device + 9), device + 9);
    CHECK_EQ(attribute(HIP_POINTER_ATTRIBUTE_HOST_POINTER, pinned + 9), pinned + 9);
    CHECK_EQ(attribute(HIP_POINTER_ATTRIBUTE_RANGE_START_ADDR, device + 9), device);
    CHECK_EQ(attribute(HIP_POINTER_ATTRIBUTE_RANGE_SIZE, device + 9), SIZE);
    CHECK_EQ(attribute(HIP_POINTER_ATTRIBUTE_IS_MANAGED, managed), 1);
    CHECK_EQ(attribute(HIP_POINTER_ATTRIBUTE_IS_MANAGED, pinned), 0);
    CHECK_EQ(attribute(HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL, device), 0);
    CHECK_EQ(attribute(HIP_POINTER_ATTRIBUTE_MAPPED, device), 1);
    CHECK_EQ(attribute(HIP_POINTER_ATTRIBUTE_ACCESS_FLAGS, pinned), hipHostMallocMapped);
    uint64_t id = attribute(HIP_POINTER_ATTRIBUTE_BUFFER_ID, device), value;
    CHECK_EQ(attribute(HIP_POINTER_ATTRIBUTE_BUFFER_ID, device + 9), id);
    CHECK(attribute(HIP_POINTER_ATTRIBUTE_BUFFER_ID, pinned) != id);

    CHECK_ERROR(hipPointerGetAttribute(&value, HIP_POINTER_ATTRIBUTE_HOST_POINTER, device),
                hipErrorInvalidValue);
    CHECK_ERROR(hipPointerGetAttribute(&value, HIP_POINTER_ATTRIBUTE_P2P_TOKENS, device),
                hipErrorNotSupported);
    CHECK_ERROR(hipPointerGetAttribute(&value, (hipPointer_attribute)99, device),
                hipErrorInvalidValue);
    CHECK_ERROR(hipPointerGetAttribute(&value, HIP_POINTER_ATTRIBUTE_DEVICE_POINTER, &value),
                hipErrorInvalidValue);
    CHECK_ERROR(hipPointerGetAttribute(NULL, HIP_POINTER_ATTRIBUTE_MAPPED, device),
                hipErrorInvalidValue);
}

static void attributes_together(char *device)
{
    hipPointer_attribute which[] = {HIP_POINTER_ATTRIBUTE_RANGE_START_ADDR,
                                    HIP_POINTER_ATTRIBUTE_HOST_POINTER,
                                    HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
    void *start = NULL, *host = &host;
    int ordinal = 9;
    void *answers[] = {&start, &host, &ordinal};
    CHECK_HIP(hipDrvPointerGetAttributes(3, which, answers, device + 9));
    CHECK(start == device && host == NULL && ordinal == 0);
    CHECK_HIP(hipDrvPointerGetAttributes(3, which, answers, &ordinal));
    CHECK(start == NULL && ordinal == hipInvalidDeviceId);
    CHECK_ERROR(hipDrvPointerGetAttributes(0, which, answers, device), hipErrorInvalidValue);
}

static void fills_can_be_made_to_wait(char *device)
{
    const hipPointer_attribute sync = HIP_POINTER_ATTRIBUTE_SYNC_MEMOPS;
    CHECK_EQ(attribute(sync, device), 0);
    CHECK_HIP(hipPointerSetAttribute(&(unsigned){1}, sync, device + 9));
    CHECK_EQ(attribute(sync, device), 1);

    /* The fill is behind a wait that another stream ends, and must have outlasted it. */
    hipStream_t other;
    uint32_t *flag;
    CHECK_HIP(hipHostMalloc((void **)&flag, sizeof *flag, 0));
    CHECK_HIP(hipStreamCreateWithFlags(&other, hipStreamNonBlocking));
    *flag = 0;
    CHECK_HIP(hipStreamWaitValue32(NULL, flag, 1, hipStreamWaitValueEq, UINT32_MAX));
    CHECK_HIP(hipStreamWriteValue32(other, flag, 1, 0));
    CHECK_HIP(hipMemset(device, 0, SIZE));
    CHECK_HIP(hipStreamQuery(NULL));
    CHECK_HIP(hipStreamDestroy(other));
    CHECK_HIP(hipHostFree(flag));

    CHECK_ERROR(hipPointerSetAttribute(&(unsigned){2}, sync, device), hipErrorInvalidValue);
    CHECK_ERROR(hipPointerSetAttribute(&(unsigned){1}, HIP_POINTER_ATTRIBUTE_MAPPED, device),
                hipErrorInvalidValue);
    CHECK_ERROR(hipPointerSetAttribute(&(unsigned){1}, sync, &other), hipErrorInvalidDevicePointer);
}

int main(void)
{
    host_allocators();
    device_allocators();
    pitched_allocators();

    void *device = device_bytes(SIZE), *pinned, *managed;
    CHECK_HIP(hipHostMalloc(&pinned, SIZE, hipHostMallocMapped));
    CHECK_HIP(hipMallocManaged(&managed, SIZE, hipMemAttachGlobal));
    attributes_one_at_a_time(device, pinned, managed);
    attributes_together(device);
    fills_can_be_made_to_wait(device);
    return check_status();
}
