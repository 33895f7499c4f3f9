/* Allocating and freeing, and what the runtime knows about a pointer. */
// env: ROSEHIP_CPU_DEVICES=2
#include "support.h"

#include <pthread.h>
#include <unistd.h>

static size_t free_bytes(void)
{
    size_t available;
    CHECK_HIP(hipMemGetInfo(&available, NULL));
    return available;
}

static void check_range(const char *inside, const char *base, size_t size)
{
    void *found_base = NULL;
    size_t found_size = 0;
    CHECK_EQ(hipMemGetAddressRange(&found_base, &found_size, (void *)inside), hipSuccess);
    CHECK_EQ(found_base, base);
    CHECK_EQ(found_size, size);
}

/* Sizes from a byte to megabytes come and go, and every one stays found, apart and intact. */
static void *churn(void *first_mark)
{
    enum { SLOTS = 200, ROUNDS = 4000 };
    char *bases[SLOTS] = {0};
    size_t sizes[SLOTS] = {0};
    for (size_t round = 0; round < ROUNDS + SLOTS; round++) {
        size_t slot = round < ROUNDS ? pick(SLOTS) : round - ROUNDS;
        int mark = ((int)slot + *(int *)first_mark) & 0xff;
        char *base = bases[slot];
        if (base) {
            unsigned char ends[2];
            check_range(base + pick(sizes[slot]), base, sizes[slot]);
            CHECK_EQ(attributes_of(base + sizes[slot]).type, hipMemoryTypeUnregistered);
            CHECK_HIP(hipMemcpy(&ends[0], base, 1, hipMemcpyDeviceToHost));
            CHECK_HIP(hipMemcpy(&ends[1], base + sizes[slot] - 1, 1, hipMemcpyDeviceToHost));
            CHECK(ends[0] == mark && ends[1] == mark);
            CHECK_HIP(hipFree(base));
            bases[slot] = NULL;
        } else if (round < ROUNDS) {
            sizes[slot] = 1 + pick((size_t)1 << pick(23));
            bases[slot] = base = device_bytes(sizes[slot]);
            CHECK_EQ((uintptr_t)base % 256, 0);
            CHECK_HIP(hipMemset(base, mark, 1));
            CHECK_HIP(hipMemset(base + sizes[slot] - 1, mark, 1));
        }
    }
    return NULL;
}

static void allocations_stay_apart_on_many_threads(void)
{
    size_t before = free_bytes();
    pthread_t threads[3];
    int first_marks[3] = {0, 85, 170};
    for (int i = 0; i < 3; i++)
        REQUIRE(pthread_create(&threads[i], NULL, churn, &first_marks[i]) == 0);
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
    CHECK(on_nvidia() || free_bytes() == before); /* the driver keeps some for itself */
}

static void large_arrays_do_not_alias(void)
{
    enum { ARRAYS = 8 };
    void *arrays[ARRAYS];
    for (int i = 0; i < ARRAYS; i++) {
        arrays[i] = device_bytes(4 * MIB);
        for (int j = 0; j < i; j++)
            CHECK(((uintptr_t)arrays[i] - (uintptr_t)arrays[j]) % 4096 != 0);
    }
    for (int i = 0; i < ARRAYS; i++)
        CHECK_HIP(hipFree(arrays[i]));
}

static void reads_just_outside_are_harmless(void)
{
    for (size_t size = 4096; size <= 4 * MIB; size *= 2) {
        volatile char *memory;
        CHECK_HIP(hipHostMalloc((void **)&memory, size, 0));
        CHECK_EQ((uintptr_t)memory % (on_nvidia() ? 4096 : getpagesize()), 0);
        (void)memory[-256];
        (void)memory[size + 255];
        CHECK_HIP(hipHostFree((void *)memory));
    }
}

static void bad_requests_change_nothing(void)
{
    size_t total;
    size_t pitch;
    void *memory = &total;
    CHECK_HIP(hipMemGetInfo(NULL, &total));
    size_t before = free_bytes();
    CHECK_ERROR(hipMalloc(NULL, 1), hipErrorInvalidValue);
    CHECK_ERROR(hipMalloc(&memory, total + 1), hipErrorOutOfMemory);
    CHECK_EQ(memory, NULL);
    CHECK_ERROR(hipMalloc(&memory, SIZE_MAX), hipErrorOutOfMemory);
    CHECK_ERROR(hipHostMalloc(&memory, SIZE_MAX - 100, 0), hipErrorOutOfMemory);
    CHECK_ERROR(hipMallocPitch(&memory, &pitch, (size_t)1 << 40, (size_t)1 << 40),
                hipErrorOutOfMemory);
    CHECK_ERROR(hipMallocManaged(&memory, 0, hipMemAttachGlobal), hipErrorInvalidValue);
    CHECK_ERROR(hipHostMalloc(&memory, 1, hipHostMallocCoherent | hipHostMallocNonCoherent),
                hipErrorInvalidValue);
    CHECK_EQ(free_bytes(), before);

    CHECK_HIP(hipMalloc(&memory, 0));
    CHECK_EQ(memory, NULL);
    CHECK_HIP(hipFree(NULL));
    memory = device_bytes(100);
    CHECK_ERROR(hipFree((char *)memory + 1), hipErrorInvalidValue);
    CHECK_ERROR(hipFree(&total), hipErrorInvalidValue);
    CHECK_HIP(hipFree(memory));
    CHECK_ERROR(hipFree(memory), hipErrorInvalidValue);
    CHECK_ERROR(hipMemcpy(memory, &total, 1, hipMemcpyHostToDevice), hipErrorInvalidValue);
    CHECK_ERROR(hipMemset(memory, 0, 1), hipErrorInvalidValue);
}

static void registered_ranges_may_nest(void)
{
    char *pages = aligned_alloc(4096, 8192);
    CHECK_HIP(hipHostRegister(pages, 8192, 0));
    CHECK_HIP(hipHostRegister(pages + 100, 10, 0));
    check_range(pages + 105, pages + 100, 10);
    check_range(pages + 110, pages, 8192);
    CHECK_ERROR(hipHostFree(pages), hipErrorInvalidValue);
    CHECK_ERROR(hipHostUnregister(pages + 1), hipErrorHostMemoryNotRegistered);
    CHECK_HIP(hipHostUnregister(pages));
    CHECK_EQ(attributes_of(pages + 105).type, hipMemoryTypeHost);
    CHECK_HIP(hipHostUnregister(pages + 100));
    CHECK_EQ(attributes_of(pages + 105).type, hipMemoryTypeUnregistered);
    CHECK_ERROR(hipHostRegister(pages, SIZE_MAX / 2, 0), hipErrorInvalidValue);
    free(pages);
}

static int range_attribute(hipMemRangeAttribute attribute, const void *address, size_t size)
{
    int value;
    CHECK_HIP(hipMemRangeGetAttribute(&value, sizeof value, attribute, address, size));
    return value;
}

static void advice_is_kept_by_page(void)
{
    const size_t page = (size_t)getpagesize();
    char *memory;
    CHECK_HIP(hipMallocManaged((void **)&memory, 3 * page, hipMemAttachGlobal));
    CHECK_EQ(attributes_of(memory + 1).type, hipMemoryTypeManaged);
    CHECK_HIP(hipMemAdvise(memory + 10, page, hipMemAdviseSetReadMostly, 0));
    CHECK_EQ(range_attribute(hipMemRangeAttributeReadMostly, memory, 2 * page), 1);
    CHECK_EQ(range_attribute(hipMemRangeAttributeReadMostly, memory, 3 * page), 0);
    CHECK_HIP(hipMemAdvise(memory, page, hipMemAdviseSetPreferredLocation, hipCpuDeviceId));
    CHECK_EQ(range_attribute(hipMemRangeAttributePreferredLocation, memory, 1), hipCpuDeviceId);
    CHECK_EQ(range_attribute(hipMemRangeAttributePreferredLocation, memory, page + 1),
             hipInvalidDeviceId);
    CHECK_HIP(hipMemAdvise(memory, page, hipMemAdviseSetAccessedBy, 0));
    CHECK_EQ(range_attribute(hipMemRangeAttributeAccessedBy, memory, page), 0);
    CHECK_HIP(hipMemPrefetchAsync(memory, 3 * page, 0, NULL));
    CHECK_EQ(range_attribute(hipMemRangeAttributeLastPrefetchLocation, memory, 3 * page), 0);
    CHECK_ERROR(hipMemAdvise(memory, 3 * page + 1, hipMemAdviseSetReadMostly, 0),
                hipErrorInvalidValue);
    CHECK_ERROR(hipMemPrefetchAsync(memory, 1, 99, NULL), hipErrorInvalidDevice);
    CHECK_HIP(hipFree(memory));
}

static void reset_frees_its_own_device(void)
{
    int last;
    CHECK_HIP(hipGetDeviceCount(&last));
    CHECK_HIP(hipSetDevice(--last));
    void *other = device_bytes(100);
    CHECK_EQ(attributes_of(other).device, last);
    CHECK_HIP(hipSetDevice(0));

    size_t before = free_bytes();
    void *plain = device_bytes(MIB);
    void *pooled;
    hipArray_t array;
    hipTextureObject_t texture;
    hipChannelFormatDesc format = {32, 0, 0, 0, hipChannelFormatKindFloat};
    CHECK_HIP(hipMallocAsync(&pooled, MIB, NULL));
    CHECK_HIP(hipMallocArray(&array, &format, 512, 512, 0));
    hipResourceDesc resource = {.resType = hipResourceTypeArray, .res.array.array = array};
    CHECK_HIP(hipCreateTextureObject(&texture, &resource, &(hipTextureDesc){0}, NULL));
    CHECK(free_bytes() < before);
    CHECK_HIP(hipDeviceReset());
    CHECK(free_bytes() >= before);
    CHECK_ERROR(hipFree(plain), hipErrorInvalidValue);
    CHECK_ERROR(hipFree(pooled), hipErrorInvalidValue);
    CHECK_ERROR(hipFreeArray(array), hipErrorContextIsDestroyed);
    CHECK_ERROR(hipDestroyTextureObject(texture), hipErrorInvalidValue);
    CHECK_EQ(hipFree(other), last ? hipSuccess : hipErrorInvalidValue);
}

int main(void)
{
    allocations_stay_apart_on_many_threads();
    if (!on_nvidia()) {
        large_arrays_do_not_alias();
        reads_just_outside_are_harmless();
        registered_ranges_may_nest();
    }
    bad_requests_change_nothing();
    advice_is_kept_by_page();
    reset_frees_its_own_device();
    return check_status();
}
