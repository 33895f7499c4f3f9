// Input, and the right answers, for the tests of the parallel-primitive libraries. The libraries
// are not part of Rosehip: a test is skipped unless CPLUS_INCLUDE_PATH leads to its headers.
#pragma once

#include <hip/hip_runtime.h>

#include "check.h"
#include "random.h"

#include <numeric>
#include <vector>

constexpr int block_size = 256, per_thread = 4, tile = block_size * per_thread;
constexpr int bins = 64, value_limit = 1 << 16, bin_width = value_limit / bins;
constexpr int device_count = 300007; // enough for the many-block paths, and no multiple of a tile

using Values = std::vector<int>;

struct IsOdd {
    __host__ __device__ bool operator()(int value) const { return value & 1; }
};

template <typename T = int> T *managed(size_t count)
{
    T *memory;
    CHECK_HIP(hipMallocManaged(&memory, count * sizeof(T)));
    std::fill_n(memory, count, T());
    return memory;
}

inline int *samples(size_t count, int limit = value_limit)
{
    uint64_t seed = count;
    int *values = managed(count);
    std::generate_n(values, count, [&] { return int(random_below(&seed, limit)); });
    return values;
}

// Calls `work` on each group of `size` values in turn, and joins what it returns.
template <typename Work> Values by_group(const int *values, int count, int size, Work work)
{
    Values all;
    for (const int *group = values; group < values + count; group += size)
        for (int result : work(Values(group, group + size)))
            all.push_back(result);
    return all;
}

inline Values summed(const Values &values)
{
    return {std::accumulate(values.begin(), values.end(), 0)};
}

inline Values scanned(Values values)
{
    std::partial_sum(values.begin(), values.end(), values.begin());
    return values;
}

inline Values sorted(Values values)
{
    std::sort(values.begin(), values.end());
    return values;
}

inline Values odd_ones(const Values &values)
{
    Values odd;
    std::copy_if(values.begin(), values.end(), std::back_inserter(odd), IsOdd());
    return odd;
}

inline Values counted(const Values &values)
{
    Values counts(bins);
    for (int value : values)
        counts[value / bin_width]++;
    return counts;
}

template <typename Work>
void expect(const char *what, const int *got, const int *input, int count, int group, Work work)
{
    CHECK_HIP(hipGetLastError());
    CHECK_HIP(hipDeviceSynchronize());
    Values wanted = by_group(input, count, group, work);
    size_t at = std::mismatch(wanted.begin(), wanted.end(), got).first - wanted.begin();
    CHECK_MSG(at == wanted.size(), "%s differs at %zu", what, at);
}

// Device-level calls first say how much scratch memory they need.
template <typename Call> void with_scratch(Call call)
{
    void *scratch = nullptr;
    size_t size = 0;
    CHECK_HIP(call(scratch, size));
    CHECK_HIP(hipMalloc(&scratch, size));
    CHECK_HIP(call(scratch, size));
    CHECK_HIP(hipFree(scratch));
}

// What the warp-level and block-level kernels write, for `tiles` blocks.
struct Results {
    static constexpr int tiles = 3, threads = tiles * block_size, count = tiles * tile;
    int warp_sum[threads], warp_scan[threads], warp_sort[threads];
    int sum[tiles], scan[count], sort[count], histogram[tiles * bins];

    void check(const int *input) const
    {
        expect("warp reduce", warp_sum, input, threads, warpSize, summed);
        expect("warp scan", warp_scan, input, threads, warpSize, scanned);
        expect("warp sort", warp_sort, input, threads, warpSize, sorted);
        expect("block reduce", sum, input, count, tile, summed);
        expect("block scan", scan, input, count, tile, scanned);
        expect("block radix sort", sort, input, count, tile, sorted);
        expect("block histogram", histogram, input, count, tile, counted);
    }
};
