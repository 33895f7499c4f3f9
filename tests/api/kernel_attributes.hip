// A kernel's name, attributes and occupancy, asked by its address and by its handle.
// waves: 32
#include "check.h"

#include <hip/hip_runtime.h>

constexpr int kMostThreads = 256, kSharedBytes = 4096, kAllSharedBytes = 65536;

__constant__ int table[10] = {1};

extern "C" __global__ void __launch_bounds__(kMostThreads) bounded(int *out)
{
    __shared__ volatile int tile[kSharedBytes / sizeof(int)];
    tile[4 * threadIdx.x] = table[threadIdx.x % 10];
    __syncthreads();
    *out = tile[*out];
}

template <int N> __device__ int shuffled(const int *data)
{
    int copy[N] = {};
    for (int i = 0; i < N; i++)
        copy[data[i] % N] = i;
    return copy[*data];
}

template <int N> __global__ void indexed(int *data)
{
    *data = shuffled<N>(data);
}

__global__ void unrolled(int *data)
{
    int copy[24];
#pragma unroll
    for (int i = 0; i < 24; i++)
        copy[i] = data[i];
#pragma unroll
    for (int i = 0; i < 24; i++)
        data[i] = copy[23 - i];
}

static const void *const kernel = (void *)bounded;
static hipFunction_t function;

static int attribute(hipFunction_attribute which)
{
    int value;
    CHECK_HIP(hipFuncGetAttribute(&value, which, function));
    return value;
}

static void test_names()
{
    CHECK_STR(hipKernelNameRef(function), "bounded");
    CHECK_STR(hipKernelNameRefByPtr(kernel, nullptr), "bounded");
    CHECK_EQ(hipKernelNameRef(nullptr), nullptr);
    CHECK_EQ(hipKernelNameRefByPtr(table, nullptr), nullptr);
}

static void test_attributes_come_from_the_source()
{
    hipFuncAttributes all;
    int value;
    CHECK_HIP(hipFuncGetAttributes(&all, kernel));
    CHECK_EQ(all.maxThreadsPerBlock, kMostThreads);
    CHECK_EQ(all.sharedSizeBytes, kSharedBytes);
    CHECK_EQ(all.constSizeBytes, sizeof table);
    CHECK_EQ(all.maxDynamicSharedSizeBytes, kAllSharedBytes - kSharedBytes);
    CHECK_EQ(attribute(HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK), kMostThreads);
    CHECK_EQ(attribute(HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES), kSharedBytes);
    CHECK_EQ(attribute(HIP_FUNC_ATTRIBUTE_BINARY_VERSION), all.binaryVersion);

    CHECK_ERROR(hipFuncGetAttributes(&all, table), hipErrorInvalidDeviceFunction);
    CHECK_ERROR(hipFuncGetAttributes(nullptr, kernel), hipErrorInvalidValue);
    CHECK_ERROR(hipFuncGetAttribute(&value, HIP_FUNC_ATTRIBUTE_MAX, function),
                hipErrorInvalidValue);
    CHECK_ERROR(hipFuncGetAttribute(&value, HIP_FUNC_ATTRIBUTE_NUM_REGS, nullptr),
                hipErrorInvalidHandle);
}

static size_t local_size(void (*of)(int *))
{
    hipFuncAttributes all;
    hipFunction_t handle;
    int size;
    CHECK_HIP(hipFuncGetAttributes(&all, (void *)of));
    CHECK_HIP(hipGetFuncBySymbol(&handle, (void *)of));
    CHECK_HIP(hipFuncGetAttribute(&size, HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, handle));
    CHECK_EQ(all.localSizeBytes, size);
    return all.localSizeBytes;
}

static void test_local_size_is_what_registers_cannot_hold()
{
    CHECK_EQ(local_size(bounded), 0);
    CHECK_EQ(local_size(unrolled), 0);
    CHECK_EQ(local_size(indexed<300>), 300 * sizeof(int));
    if (!on_nvidia())
        CHECK_EQ(local_size(indexed<8>), 0);
}

static int resident(int threads, size_t shared_bytes)
{
    int blocks[4];
    CHECK_HIP(
        hipOccupancyMaxActiveBlocksPerMultiprocessor(&blocks[0], kernel, threads, shared_bytes));
    CHECK_HIP(hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
        &blocks[1], kernel, threads, shared_bytes, hipOccupancyDefault));
    CHECK_HIP(hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(&blocks[2], function, threads,
                                                                 shared_bytes));
    CHECK_HIP(hipModuleOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
        &blocks[3], function, threads, shared_bytes, hipOccupancyDisableCachingOverride));
    CHECK(blocks[1] == blocks[0] && blocks[2] == blocks[0] && blocks[3] == blocks[0]);
    return blocks[0];
}

static void test_threads_and_shared_memory_limit_occupancy()
{
    int blocks;
    if (!on_nvidia()) {
        CHECK_EQ(resident(kMostThreads, 0), 2048 / kMostThreads);
        CHECK_EQ(resident(kMostThreads, kAllSharedBytes / 2 - kSharedBytes), 2);
    }
    CHECK(resident(kMostThreads, 0) > resident(kMostThreads, kAllSharedBytes / 2));
    CHECK_EQ(resident(2048, 0), 0);
    CHECK_EQ(resident(64, kAllSharedBytes + 1), 0);
    CHECK_ERROR(hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, kernel, 64, 0, 2),
                hipErrorInvalidValue);
    CHECK_ERROR(
        hipModuleOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, function, 0, 0, 0),
        hipErrorInvalidValue);
}

static void check_best_block(int limit, int wanted)
{
    int grid[3], block[3], multiprocessors;
    CHECK_HIP(hipDeviceGetAttribute(&multiprocessors, hipDeviceAttributeMultiprocessorCount, 0));
    CHECK_HIP(hipOccupancyMaxPotentialBlockSize(&grid[0], &block[0], kernel, 0, limit));
    CHECK_HIP(hipModuleOccupancyMaxPotentialBlockSize(&grid[1], &block[1], function, 0, limit));
    CHECK_HIP(hipModuleOccupancyMaxPotentialBlockSizeWithFlags(&grid[2], &block[2], function, 0,
                                                               limit, 0));
    for (int i = 0; i < 3; i++) {
        CHECK_EQ(block[i], wanted);
        CHECK_EQ(grid[i], resident(wanted, 0) * multiprocessors);
    }
}

static void test_the_best_block_is_whole_waves()
{
    int size;
    check_best_block(0, kMostThreads);
    check_best_block(100, 96);
    CHECK_ERROR(hipOccupancyMaxPotentialBlockSize(nullptr, &size, kernel, 0, 0),
                hipErrorInvalidValue);
    CHECK_ERROR(hipModuleOccupancyMaxPotentialBlockSize(&size, &size, nullptr, 0, 0),
                hipErrorInvalidValue);
}

static void test_hints_are_at_most_read_back()
{
    const hipFuncAttribute most_shared = hipFuncAttributeMaxDynamicSharedMemorySize;
    const hipFuncAttribute carveout = hipFuncAttributePreferredSharedMemoryCarveout;
    int before = resident(64, 1000);
    CHECK_HIP(hipFuncSetAttribute(kernel, most_shared, 100));
    CHECK_HIP(hipFuncSetAttribute(kernel, carveout, 25));
    CHECK_HIP(hipFuncSetCacheConfig(kernel, hipFuncCachePreferL1));
    CHECK_HIP(hipFuncSetSharedMemConfig(kernel, hipSharedMemBankSizeEightByte));
    CHECK_ERROR(hipFuncSetAttribute(kernel, most_shared, kAllSharedBytes), hipErrorInvalidValue);
    CHECK_ERROR(hipFuncSetAttribute(kernel, carveout, 101), hipErrorInvalidValue);
    CHECK_ERROR(hipFuncSetCacheConfig(table, hipFuncCachePreferL1), hipErrorInvalidDeviceFunction);
    CHECK_ERROR(hipFuncSetSharedMemConfig(kernel, hipSharedMemConfig(3)), hipErrorInvalidValue);
    CHECK_EQ(attribute(HIP_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES), 100);
    CHECK_EQ(attribute(HIP_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT), 25);
    CHECK(on_nvidia() ? resident(64, 1000) < before : resident(64, 1000) == before);

    int *out;
    CHECK_HIP(hipHostMalloc(&out, sizeof *out));
    *out = 0;
    bounded<<<1, 1, 1000>>>(out);
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_EQ(*out, 1);
}

int main()
{
    CHECK_HIP(hipGetFuncBySymbol(&function, kernel));
    test_names();
    test_attributes_come_from_the_source();
    test_local_size_is_what_registers_cannot_hold();
    test_threads_and_shared_memory_limit_occupancy();
    test_the_best_block_is_whole_waves();
    test_hints_are_at_most_read_back();
    return check_status();
}
