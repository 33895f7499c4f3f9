/* Advice about memory is read back as it was given, and leaves the contents alone. */
#include "support.h"

#include <unistd.h>

#define PAGE ((size_t)getpagesize())
#define SIZE (2 * PAGE)

static int coherency_of(const void *memory, size_t size)
{
    int mode;
    CHECK_HIP(hipMemRangeGetAttribute(&mode, sizeof mode, hipMemRangeAttributeCoherencyMode, memory,
                                      size));
    return mode;
}

static void advice_is_given_and_withdrawn(char *managed)
{
    int read_mostly, preferred, accessors[3];
    void *answers[] = {&read_mostly, &preferred, accessors};
    size_t sizes[] = {sizeof read_mostly, sizeof preferred, sizeof accessors};
    hipMemRangeAttribute which[] = {hipMemRangeAttributeReadMostly,
                                    hipMemRangeAttributePreferredLocation,
                                    hipMemRangeAttributeAccessedBy};
    CHECK_HIP(hipMemAdvise(managed, SIZE, hipMemAdviseSetReadMostly, 0));
    CHECK_HIP(hipMemAdvise(managed, SIZE, hipMemAdviseSetPreferredLocation, 0));
    CHECK_HIP(hipMemAdvise(managed, SIZE, hipMemAdviseSetAccessedBy, 0));
    CHECK_HIP(hipMemAdvise(managed, SIZE, hipMemAdviseSetAccessedBy, hipCpuDeviceId));
    CHECK_HIP(hipMemRangeGetAttributes(answers, sizes, which, 3, managed, SIZE));
    CHECK(read_mostly == 1 && preferred == 0);
    CHECK(accessors[0] == 0 && accessors[1] == hipCpuDeviceId &&
          accessors[2] == hipInvalidDeviceId);

    CHECK_HIP(hipMemAdvise(managed, SIZE, hipMemAdviseUnsetReadMostly, 0));
    CHECK_HIP(hipMemAdvise(managed, SIZE, hipMemAdviseUnsetPreferredLocation, 0));
    CHECK_HIP(hipMemAdvise(managed, SIZE, hipMemAdviseUnsetAccessedBy, 0));
    CHECK_HIP(hipMemRangeGetAttributes(answers, sizes, which, 3, managed, SIZE));
    CHECK(read_mostly == 0 && preferred == hipInvalidDeviceId);
    CHECK(accessors[0] == hipCpuDeviceId && accessors[1] == hipInvalidDeviceId);

    CHECK_ERROR(hipMemAdvise(managed, SIZE, (hipMemoryAdvise)55, 0), hipErrorInvalidValue);
    CHECK_ERROR(hipMemAdvise(managed, SIZE, hipMemAdviseSetAccessedBy, 99), hipErrorInvalidDevice);
    CHECK_ERROR(hipMemRangeGetAttributes(answers, sizes, which, 0, managed, SIZE),
                hipErrorInvalidValue);
    CHECK_ERROR(hipMemRangeGetAttributes(answers, sizes, which, 3, managed, SIZE + 1),
                hipErrorInvalidValue);
    sizes[1] = 1;
    CHECK_ERROR(hipMemRangeGetAttributes(answers, sizes, which, 3, managed, SIZE),
                hipErrorInvalidValue);
}

static int location_of(const void *memory, hipMemRangeAttribute attribute)
{
    int id;
    CHECK_HIP(hipMemRangeGetAttribute(&id, sizeof id, attribute, memory, SIZE));
    return id;
}

static void a_location_names_a_device_or_the_host(char *managed)
{
    const hipMemoryAdvise prefer = hipMemAdviseSetPreferredLocation;
    for (int type = hipMemLocationTypeDevice; type <= hipMemLocationTypeHostNumaCurrent; type++) {
        int id = type == hipMemLocationTypeDevice ? 0 : hipCpuDeviceId;
        CHECK_HIP(hipMemAdvise_v2(managed, SIZE, prefer, (hipMemLocation){type, 0}));
        CHECK_HIP(hipMemPrefetchAsync_v2(managed, SIZE, (hipMemLocation){type, 0}, 0, NULL));
        CHECK_EQ(location_of(managed, hipMemRangeAttributePreferredLocation), id);
        CHECK_EQ(location_of(managed, hipMemRangeAttributeLastPrefetchLocation), id);
    }
    CHECK_HIP(hipStreamSynchronize(NULL));
    const hipMemLocation no_device = {hipMemLocationTypeDevice, hipCpuDeviceId}, nowhere = {0};
    CHECK_ERROR(hipMemAdvise_v2(managed, SIZE, prefer, no_device), hipErrorInvalidDevice);
    CHECK_ERROR(hipMemAdvise_v2(managed, SIZE, prefer, nowhere), hipErrorInvalidValue);
    CHECK_ERROR(hipMemPrefetchAsync_v2(managed, SIZE, no_device, 0, NULL), hipErrorInvalidDevice);
    CHECK_ERROR(hipMemPrefetchAsync_v2(managed, SIZE, no_device, 1, NULL), hipErrorInvalidValue);
}

static void the_grain_is_kept_by_page(char *managed)
{
    CHECK_EQ(coherency_of(managed, SIZE), hipMemRangeCoherencyModeFineGrain);
    CHECK_HIP(hipMemAdvise(managed, PAGE, hipMemAdviseSetCoarseGrain, 0));
    CHECK_EQ(coherency_of(managed, PAGE), hipMemRangeCoherencyModeCoarseGrain);
    CHECK_EQ(coherency_of(managed, SIZE), hipMemRangeCoherencyModeIndeterminate);
    CHECK_HIP(hipMemAdvise(managed, PAGE, hipMemAdviseUnsetCoarseGrain, 0));
    CHECK_EQ(coherency_of(managed, SIZE), hipMemRangeCoherencyModeFineGrain);
}

static void other_memory_has_only_a_grain(void)
{
    void *device = device_bytes(SIZE), *pinned;
    int value;
    CHECK_EQ(coherency_of(device, SIZE), hipMemRangeCoherencyModeCoarseGrain);
    CHECK_ERROR(hipMemAdvise(device, SIZE, hipMemAdviseSetReadMostly, 0), hipErrorInvalidValue);
    CHECK_ERROR(
        hipMemRangeGetAttribute(&value, sizeof value, hipMemRangeAttributeReadMostly, device, SIZE),
        hipErrorInvalidValue);
    CHECK_HIP(hipFree(device));

    CHECK_HIP(hipHostMalloc(&pinned, SIZE, hipHostMallocNonCoherent));
    CHECK_EQ(coherency_of(pinned, SIZE), hipMemRangeCoherencyModeCoarseGrain);
    CHECK_HIP(hipMemAdvise(pinned, PAGE, hipMemAdviseSetReadMostly, 0));
    CHECK_EQ(coherency_of(pinned, SIZE), hipMemRangeCoherencyModeCoarseGrain);
    CHECK_HIP(hipHostFree(pinned));
}

static void attached_memory_stays_open_to_all(char *managed)
{
    hipStream_t stream;
    CHECK_HIP(hipStreamCreate(&stream));
    CHECK_HIP(hipStreamAttachMemAsync(stream, managed, 0, hipMemAttachSingle));
    CHECK_HIP(hipStreamSynchronize(stream));
    CHECK_HIP(hipMemset(managed, 3, 1));
    CHECK_EQ(managed[0], 3);
    CHECK_ERROR(hipStreamAttachMemAsync(NULL, managed, 0, hipMemAttachSingle),
                hipErrorInvalidValue);
    CHECK_ERROR(hipStreamAttachMemAsync(stream, managed, PAGE, hipMemAttachGlobal),
                hipErrorInvalidValue);
    CHECK_ERROR(hipStreamAttachMemAsync(stream, NULL, 0, hipMemAttachGlobal), hipErrorInvalidValue);
    CHECK_HIP(hipStreamDestroy(stream));
}

int main(void)
{
    char *managed;
    CHECK_HIP(hipMallocManaged((void **)&managed, SIZE, hipMemAttachGlobal));
    managed[PAGE] = 42;
    advice_is_given_and_withdrawn(managed);
    a_location_names_a_device_or_the_host(managed);
    the_grain_is_kept_by_page(managed);
    other_memory_has_only_a_grain();
    attached_memory_stays_open_to_all(managed);
    CHECK_EQ(managed[PAGE], 42);
    CHECK_HIP(hipFree(managed));
    return check_status();
}
