/* Memory seen at two addresses: virtual memory, and handles passed to another process. */
#include "support.h"

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static const hipMemLocation device_zero = {hipMemLocationTypeDevice, 0};
static int channel;

static void tell(const hipIpcMemHandle_t *handle)
{
    REQUIRE(write(channel, handle, sizeof *handle) == sizeof *handle);
}

static hipIpcMemHandle_t hear(void)
{
    hipIpcMemHandle_t handle;
    REQUIRE(read(channel, &handle, sizeof handle) == sizeof handle);
    return handle;
}

/* NVIDIA's handles have no room for an offset. */
static size_t export_offset(void)
{
    return on_nvidia() ? 0 : 1;
}

static void exporter(size_t size)
{
    hipIpcMemHandle_t handle;
    void *opened;
    int *memory = device_bytes(size);
    int *neighbour = device_bytes(size);
    CHECK_HIP(hipMemsetD32(memory, 1, size / 4));
    CHECK_HIP(hipMemsetD32(neighbour, 2, size / 4));
    CHECK_HIP(hipDeviceSynchronize()); /* a fill of device memory does not wait */
    CHECK_HIP(hipIpcGetMemHandle(&handle, memory + export_offset()));
    CHECK_ERROR(hipIpcOpenMemHandle(&opened, handle, hipIpcMemLazyEnablePeerAccess),
                hipErrorInvalidContext);
    CHECK_ERROR(hipIpcCloseMemHandle(memory), hipErrorInvalidValue);
    tell(&handle);
    (void)hear();
    CHECK_EQ(read_word(memory), export_offset() ? 1 : 3);
    CHECK_EQ(read_word(memory + size / 4 - 1), 3);
    CHECK_EQ(read_word(neighbour), 2);
    CHECK_HIP(hipFree(memory));
    CHECK_HIP(hipFree(neighbour));

    /* The same pages and descriptor now serve another allocation. */
    memory = device_bytes(size);
    CHECK_HIP(hipIpcGetMemHandle(&handle, memory));
    tell(&handle);
    (void)hear();
    CHECK_HIP(hipFree(memory));
}

static void importer(size_t size)
{
    hipIpcMemHandle_t handle = hear();
    void *memory;
    void *again;
    CHECK_HIP(hipIpcOpenMemHandle(&memory, handle, hipIpcMemLazyEnablePeerAccess));
    CHECK_HIP(hipIpcOpenMemHandle(&again, handle, hipIpcMemLazyEnablePeerAccess));
    CHECK_EQ(again, memory);
    CHECK_HIP(hipIpcCloseMemHandle(again));
    CHECK_EQ(read_word(memory), 1);
    CHECK_ERROR(hipMemsetD32(memory, 3, size / 4 - export_offset() + 1), hipErrorInvalidValue);
    CHECK_HIP(hipMemsetD32(memory, 3, size / 4 - export_offset()));
    CHECK_ERROR(hipFree(memory), hipErrorInvalidValue);
    CHECK_HIP(hipIpcCloseMemHandle(memory));
    CHECK_ERROR(hipIpcCloseMemHandle(memory), hipErrorInvalidValue);
    tell(&handle);

    (void)hear();
    if (!on_nvidia()) /* whose driver cannot tell a stale handle while its pages are in use */
        CHECK_ERROR(hipIpcOpenMemHandle(&memory, handle, hipIpcMemLazyEnablePeerAccess),
                    hipErrorInvalidDevicePointer);
    CHECK_ERROR(hipIpcOpenMemHandle(&memory, (hipIpcMemHandle_t){0}, hipIpcMemLazyEnablePeerAccess),
                hipErrorInvalidValue);
    tell(&handle);
}

static void processes_share_an_allocation(void)
{
    int ends[2];
    int status;
    REQUIRE(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends) == 0);
    pid_t child = fork();
    REQUIRE(child >= 0);
    channel = ends[child == 0];
    close(ends[child != 0]);
    for (size_t size = 48; size <= 3 * MIB; size <<= 16)
        (child ? exporter : importer)(size);
    if (child == 0)
        exit(check_status());
    REQUIRE(waitpid(child, &status, 0) == child);
    CHECK_EQ(status, 0);
}

static unsigned long long access_at(void *address)
{
    unsigned long long access;
    CHECK_HIP(hipMemGetAccess(&access, &device_zero, address));
    return access;
}

static void a_mapping_reports_its_memory_and_access(void)
{
    hipMemAllocationProp properties = {.type = hipMemAllocationTypePinned,
                                       .requestedHandleType = hipMemHandleTypePosixFileDescriptor,
                                       .location = device_zero},
                         got;
    hipMemGenericAllocationHandle_t handle;
    size_t unit;
    void *base;
    CHECK_HIP(
        hipMemGetAllocationGranularity(&unit, &properties, hipMemAllocationGranularityRecommended));
    CHECK_ERROR(hipMemCreate(&handle, unit + 1, &properties, 0), hipErrorInvalidValue);
    CHECK_HIP(hipMemCreate(&handle, unit, &properties, 0));
    CHECK_HIP(hipMemGetAllocationPropertiesFromHandle(&got, handle));
    CHECK(got.type == properties.type && got.requestedHandleType == properties.requestedHandleType);
    CHECK(got.location.type == hipMemLocationTypeDevice && got.location.id == 0);

    CHECK_HIP(hipMemAddressReserve(&base, unit, 0, NULL, 0));
    CHECK_ERROR(hipMemGetAccess(&(unsigned long long){0}, &device_zero, base),
                hipErrorInvalidValue);
    CHECK_HIP(hipMemMap(base, unit, 0, handle, 0));
    CHECK_EQ(access_at(base), hipMemAccessFlagsProtNone);
    CHECK_HIP(hipMemSetAccess(base, unit,
                              &(hipMemAccessDesc){device_zero, hipMemAccessFlagsProtReadWrite}, 1));
    CHECK_EQ(access_at(base), hipMemAccessFlagsProtReadWrite);
    CHECK_HIP(hipMemsetD32(base, 6, 1));
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_HIP(hipMemSetAccess(base, unit,
                              &(hipMemAccessDesc){device_zero, hipMemAccessFlagsProtRead}, 1));
    CHECK_EQ(access_at(base), hipMemAccessFlagsProtRead);
    CHECK(hipMemsetD32(base, 7, 1) != hipSuccess);
    CHECK_EQ(read_word(base), 6);

    CHECK_HIP(hipMemUnmap(base, unit));
    CHECK_HIP(hipMemAddressFree(base, unit));
    CHECK_HIP(hipMemRelease(handle));
    CHECK_ERROR(hipMemGetAllocationPropertiesFromHandle(&got, handle), hipErrorInvalidValue);
}

static void mappings_share_physical_memory(void)
{
    hipMemAllocationProp properties = {.type = hipMemAllocationTypePinned,
                                       .requestedHandleType = hipMemHandleTypePosixFileDescriptor,
                                       .location = device_zero};
    hipMemAccessDesc access = {device_zero, hipMemAccessFlagsProtReadWrite};
    hipMemGenericAllocationHandle_t handle;
    hipMemGenericAllocationHandle_t imported;
    size_t unit;
    int descriptor;
    char *base;
    CHECK_HIP(
        hipMemGetAllocationGranularity(&unit, &properties, hipMemAllocationGranularityMinimum));
    CHECK_HIP(hipMemAddressReserve((void **)&base, 3 * unit, 4 * MIB, NULL, 0));
    CHECK_EQ((uintptr_t)base % (4 * MIB), 0);
    CHECK_HIP(hipMemCreate(&handle, unit, &properties, 0));
    CHECK_HIP(
        hipMemExportToShareableHandle(&descriptor, handle, properties.requestedHandleType, 0));
    CHECK_HIP(
        hipMemImportFromShareableHandle(&imported, &descriptor, properties.requestedHandleType));
    close(descriptor);
    CHECK_ERROR(
        hipMemImportFromShareableHandle(&imported, &descriptor, properties.requestedHandleType),
        hipErrorInvalidValue);

    CHECK_HIP(hipMemMap(base, unit, 0, handle, 0));
    CHECK_ERROR(hipMemMap(base, unit, 0, imported, 0), hipErrorInvalidValue);
    CHECK_ERROR(hipMemMap(base + 3 * unit, unit, 0, imported, 0), hipErrorInvalidValue);
    CHECK_HIP(hipMemMap(base + unit, unit, 0, imported, 0));
    CHECK_HIP(hipMemRelease(handle));
    CHECK_HIP(hipMemRelease(imported));
    CHECK_ERROR(hipMemRelease(handle), hipErrorInvalidValue);
    CHECK(hipMemset(base, 0, 1) != hipSuccess);
    CHECK_ERROR(hipMemSetAccess(base, 3 * unit, &access, 1), hipErrorInvalidValue);
    CHECK_HIP(hipMemSetAccess(base, 2 * unit, &access, 1));

    CHECK_HIP(hipMemcpy(base + unit - 4, (int[]){7, 8}, 8, hipMemcpyHostToDevice));
    CHECK_EQ(read_word(base), 8);
    CHECK_EQ(read_word(base + 2 * unit - 4), 7);
    CHECK_ERROR(hipMemset(base, 0, 2 * unit + 1), hipErrorInvalidValue);
    CHECK_ERROR(hipFree(base), hipErrorInvalidValue);

    CHECK_HIP(hipMemRetainAllocationHandle(&handle, base + 1));
    CHECK_HIP(hipMemUnmap(base, 2 * unit));
    CHECK_ERROR(hipMemUnmap(base, unit), hipErrorInvalidValue);
    CHECK_HIP(hipMemMap(base + 2 * unit, unit, 0, handle, 0));
    CHECK_HIP(hipMemSetAccess(base + 2 * unit, unit, &access, 1));
    CHECK_EQ(read_word(base + 2 * unit), 8);
    CHECK_HIP(hipMemRelease(handle));
    CHECK_HIP(hipMemAddressFree(base, 3 * unit));
    CHECK_ERROR(hipMemAddressFree(base, 3 * unit), hipErrorInvalidValue);
}

int main(void)
{
    processes_share_an_allocation();
    a_mapping_reports_its_memory_and_access();
    mappings_share_physical_memory();
    return check_status();
}
