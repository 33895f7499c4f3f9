// This release of hipCUB does not compile in the GNU dialects, where __int128 counts as integral.
// flags: -std=c++17
#if __has_include(<hipcub/hipcub.hpp>)
#include <hipcub/hipcub.hpp>

#include "samples.h"

__global__ __launch_bounds__(block_size) void small_levels(const int *input, Results *out)
{
    using WarpSort = hipcub::WarpMergeSort<int, 1, warpSize>;
    __shared__ hipcub::WarpReduce<int>::TempStorage reducing[block_size / warpSize];
    __shared__ hipcub::WarpScan<int>::TempStorage scanning[block_size / warpSize];
    __shared__ WarpSort::TempStorage sorting[block_size / warpSize];
    int thread = blockIdx.x * block_size + threadIdx.x, wave = threadIdx.x / warpSize;
    int value[1] = {input[thread]}, total = hipcub::WarpReduce<int>(reducing[wave]).Sum(value[0]);
    if (thread % warpSize == 0)
        out->warp_sum[thread / warpSize] = total;
    hipcub::WarpScan<int>(scanning[wave]).InclusiveSum(value[0], out->warp_scan[thread]);
    WarpSort(sorting[wave]).Sort(value, [](int a, int b) { return a < b; });
    out->warp_sort[thread] = value[0];

    int items[per_thread], sums[per_thread], classes[per_thread];
    hipcub::LoadDirectBlocked(thread, input, items);
    for (int i = 0; i < per_thread; i++)
        classes[i] = items[i] / bin_width;
    total = hipcub::BlockReduce<int, block_size>().Sum(items);
    if (threadIdx.x == 0)
        out->sum[blockIdx.x] = total;
    hipcub::BlockScan<int, block_size>().InclusiveSum(items, sums);
    hipcub::BlockHistogram<int, block_size, per_thread, bins>().Histogram(
        classes, &out->histogram[blockIdx.x * bins]);
    hipcub::BlockRadixSort<int, block_size, per_thread>().Sort(items);
    hipcub::StoreDirectBlocked(thread, out->scan, sums);
    hipcub::StoreDirectBlocked(thread, out->sort, items);
}

int main()
{
    using namespace hipcub;
    constexpr int n = device_count;
    int *input = samples(n), *small = samples(n, 100), *out = managed(n), *kept = managed(1);
    Results *results = managed<Results>(1);
    small_levels<<<Results::tiles, block_size>>>(input, results);
    results->check(input);

    with_scratch([&](void *p, size_t &size) { return DeviceReduce::Sum(p, size, small, out, n); });
    expect("device reduce", out, small, n, n, summed);
    with_scratch(
        [&](void *p, size_t &size) { return DeviceScan::InclusiveSum(p, size, small, out, n); });
    expect("device scan", out, small, n, n, scanned);
    with_scratch(
        [&](void *p, size_t &size) { return DeviceRadixSort::SortKeys(p, size, input, out, n); });
    expect("device radix sort", out, input, n, n, sorted);
    with_scratch([&](void *p, size_t &size) {
        return DeviceSelect::If(p, size, input, out, kept, n, IsOdd());
    });
    expect("device select", out, input, n, n, odd_ones);
    CHECK_EQ(*kept, std::count_if(input, input + n, IsOdd()));
    with_scratch([&](void *p, size_t &size) {
        return DeviceHistogram::HistogramEven(p, size, input, out, bins + 1, 0, value_limit, n);
    });
    expect("device histogram", out, input, n, n, counted);
    return check_status();
}
#else
int main()
{
    return 77;
}
#endif
