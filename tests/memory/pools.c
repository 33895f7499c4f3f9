/* Stream-ordered allocation: when a block may be used again, and when it is released. */
#include "support.h"

static hipStream_t first, second;

static hipMemPool_t make_pool(size_t most, uint64_t threshold)
{
    hipMemPool_t pool;
    hipMemPoolProps properties = {.allocType = hipMemAllocationTypePinned,
                                  .location = {hipMemLocationTypeDevice, 0},
                                  .maxSize = most};
    CHECK_HIP(hipMemPoolCreate(&pool, &properties));
    CHECK_HIP(hipMemPoolSetAttribute(pool, hipMemPoolAttrReleaseThreshold, &threshold));
    return pool;
}

static void *take(hipMemPool_t pool, size_t size, hipStream_t stream)
{
    void *memory;
    CHECK_HIP(hipMallocFromPoolAsync(&memory, size, pool, stream));
    return memory;
}

static uint64_t count_of(hipMemPool_t pool, hipMemPoolAttr attribute)
{
    uint64_t value;
    CHECK_HIP(hipMemPoolGetAttribute(pool, attribute, &value));
    return value;
}

static void a_busy_block_goes_only_to_its_own_stream(void)
{
    hipMemPool_t pool = make_pool(0, UINT64_MAX);
    int gate;
    void *block = take(pool, MIB, first);
    close_gate(&gate, first);
    CHECK_HIP(hipFreeAsync(block, first));
    CHECK_ERROR(hipFreeAsync(block, first), hipErrorInvalidValue);
    void *other = take(pool, MIB, second);
    CHECK(other != block);
    CHECK_HIP(hipMemPoolTrimTo(pool, 0));
    CHECK_EQ(count_of(pool, hipMemPoolAttrReservedMemCurrent), 2 * MIB);
    CHECK_EQ(take(pool, MIB - 100, first), block);
    CHECK_EQ(count_of(pool, hipMemPoolAttrUsedMemCurrent), 2 * MIB - 100);
    CHECK_ERROR(hipMemsetAsync(block, 0, MIB, first), hipErrorInvalidValue);
    CHECK_HIP(hipFreeAsync(block, first));
    open_gate(&gate);
    CHECK_HIP(hipStreamSynchronize(first));
    CHECK_EQ(take(pool, MIB, second), block);

    CHECK_HIP(hipMemPoolDestroy(pool));
    CHECK_ERROR(hipMemPoolDestroy(pool), hipErrorInvalidValue);
    CHECK_HIP(hipMemsetD32(block, 9, MIB / 4));
    CHECK_EQ(read_word(block), 9);
    CHECK_HIP(hipFree(block));
    CHECK_HIP(hipFreeAsync(other, second));
}

static void an_event_passes_on_earlier_frees_only(void)
{
    hipMemPool_t pool = make_pool(2 * MIB, UINT64_MAX);
    hipEvent_t event;
    int gate;
    CHECK_HIP(hipEventCreate(&event));
    void *early = take(pool, MIB, first);
    void *late = take(pool, MIB, first);
    close_gate(&gate, first);
    CHECK_HIP(hipFreeAsync(early, first));
    CHECK_HIP(hipEventRecord(event, first));
    CHECK_HIP(hipMemsetD32Async(late, 1, MIB / 4, first));
    CHECK_HIP(hipFreeAsync(late, first));
    CHECK_HIP(hipStreamWaitEvent(second, event, 0));
    CHECK_EQ(take(pool, MIB, second), early);
    /* The pool is full, so the other block comes with a wait for its stream. */
    CHECK_EQ(take(pool, MIB, second), late);
    CHECK_HIP(hipMemsetD32Async(late, 2, 1, second));
    open_gate(&gate);
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_EQ(read_word(late), 2);
    CHECK_HIP(hipFree(early));
    CHECK_HIP(hipFree(late));
    CHECK_HIP(hipEventDestroy(event));
    CHECK_HIP(hipMemPoolDestroy(pool));
}

static void waiting_shrinks_a_pool_to_its_threshold(void)
{
    hipMemPool_t pool = make_pool(0, 2 * MIB);
    void *blocks[4];
    for (int i = 0; i < 4; i++)
        blocks[i] = take(pool, MIB, first);
    for (int i = 0; i < 4; i++)
        CHECK_HIP(hipFreeAsync(blocks[i], first));
    CHECK_HIP(hipStreamSynchronize(first));
    CHECK_EQ(count_of(pool, hipMemPoolAttrReservedMemCurrent), 2 * MIB);
    CHECK_EQ(count_of(pool, hipMemPoolAttrUsedMemHigh), 4 * MIB);
    CHECK_HIP(hipMemPoolTrimTo(pool, 0));
    CHECK_EQ(count_of(pool, hipMemPoolAttrReservedMemCurrent), 0);
    CHECK_ERROR(hipMemPoolSetAttribute(pool, hipMemPoolAttrUsedMemHigh, &(uint64_t){1}),
                hipErrorInvalidValue);
    CHECK_HIP(hipMemPoolDestroy(pool));
}

static void spare_blocks_make_way_under_a_limit(void)
{
    hipMemPool_t pool = make_pool(4 * MIB, UINT64_MAX);
    void *refused;
    void *block = take(pool, MIB, first);
    CHECK_ERROR(hipMallocFromPoolAsync(&refused, 4 * MIB, pool, first), hipErrorOutOfMemory);
    CHECK_HIP(hipFree(block));
    int gate;
    close_gate(&gate, first);
    block = take(pool, 4 * MIB, first);
    CHECK_HIP(hipFreeAsync(block, first));
    CHECK_EQ(take(pool, 100, first), block);
    open_gate(&gate);
    CHECK_HIP(hipFree(block));
    CHECK_HIP(hipMemPoolDestroy(pool));
}

static void the_current_pool_falls_back_to_the_default(void)
{
    hipMemPool_t pool = make_pool(0, 0);
    hipMemPool_t current;
    hipMemPool_t fallback;
    void *block;
    CHECK_HIP(hipDeviceSetMemPool(0, pool));
    CHECK_HIP(hipMallocAsync(&block, 10, first));
    CHECK_EQ(count_of(pool, hipMemPoolAttrUsedMemCurrent), 10);
    CHECK_HIP(hipFreeAsync(block, first));
    CHECK_HIP(hipMemPoolDestroy(pool));
    CHECK_HIP(hipDeviceGetMemPool(&current, 0));
    CHECK_HIP(hipDeviceGetDefaultMemPool(&fallback, 0));
    CHECK_EQ(current, fallback);
    CHECK_ERROR(hipMemPoolDestroy(fallback), hipErrorInvalidValue);
    CHECK_ERROR(hipMallocFromPoolAsync(&block, 1, pool, first), hipErrorInvalidValue);
    CHECK_ERROR(hipMallocAsync(&block, SIZE_MAX, first), hipErrorOutOfMemory);
}

int main(void)
{
    CHECK_HIP(hipStreamCreateWithFlags(&first, hipStreamNonBlocking));
    CHECK_HIP(hipStreamCreateWithFlags(&second, hipStreamNonBlocking));
    a_busy_block_goes_only_to_its_own_stream();
    an_event_passes_on_earlier_frees_only();
    waiting_shrinks_a_pool_to_its_threshold();
    spare_blocks_make_way_under_a_limit();
    the_current_pool_falls_back_to_the_default();
    CHECK_HIP(hipDeviceSynchronize());
    return check_status();
}
