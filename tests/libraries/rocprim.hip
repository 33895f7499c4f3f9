#if __has_include(<rocprim/rocprim.hpp>)
#include <rocprim/rocprim.hpp>

#include "samples.h"

__global__ __launch_bounds__(block_size) void small_levels(const int *input, Results *out)
{
    using WarpReduce = rocprim::warp_reduce<int, warpSize>;
    using WarpScan = rocprim::warp_scan<int, warpSize>;
    __shared__ WarpReduce::storage_type reducing[block_size / warpSize];
    __shared__ WarpScan::storage_type scanning[block_size / warpSize];
    int thread = blockIdx.x * block_size + threadIdx.x, wave = threadIdx.x / warpSize;
    int value = input[thread], total;
    WarpReduce().reduce(value, total, reducing[wave]);
    if (thread % warpSize == 0)
        out->warp_sum[thread / warpSize] = total;
    WarpScan().inclusive_scan(value, out->warp_scan[thread], scanning[wave]);
    rocprim::warp_sort<int, warpSize>().sort(value);
    out->warp_sort[thread] = value;

    int items[per_thread], sums[per_thread], classes[per_thread];
    for (int i = 0; i < per_thread; i++) {
        items[i] = input[thread * per_thread + i];
        classes[i] = items[i] / bin_width;
    }
    rocprim::block_reduce<int, block_size>().reduce(items, total);
    if (threadIdx.x == 0)
        out->sum[blockIdx.x] = total;
    rocprim::block_scan<int, block_size>().inclusive_scan(items, sums);
    rocprim::block_histogram<int, block_size, per_thread, bins>().histogram(
        classes, &out->histogram[blockIdx.x * bins]);
    rocprim::block_radix_sort<int, block_size, per_thread>().sort(items);
    for (int i = 0; i < per_thread; i++) {
        out->scan[thread * per_thread + i] = sums[i];
        out->sort[thread * per_thread + i] = items[i];
    }
}

int main()
{
    constexpr int n = device_count;
    int *input = samples(n), *small = samples(n, 100), *out = managed(n), *kept = managed(1);
    Results *results = managed<Results>(1);
    small_levels<<<Results::tiles, block_size>>>(input, results);
    results->check(input);

    with_scratch([&](void *p, size_t &size) { return rocprim::reduce(p, size, small, out, n); });
    expect("device reduce", out, small, n, n, summed);
    with_scratch(
        [&](void *p, size_t &size) { return rocprim::inclusive_scan(p, size, small, out, n); });
    expect("device scan", out, small, n, n, scanned);
    with_scratch(
        [&](void *p, size_t &size) { return rocprim::radix_sort_keys(p, size, input, out, n); });
    expect("device radix sort", out, input, n, n, sorted);
    with_scratch([&](void *p, size_t &size) {
        return rocprim::select(p, size, input, out, kept, n, IsOdd());
    });
    expect("device select", out, input, n, n, odd_ones);
    CHECK_EQ(*kept, std::count_if(input, input + n, IsOdd()));
    with_scratch([&](void *p, size_t &size) {
        return rocprim::histogram_even(p, size, input, n, out, bins + 1, 0, value_limit);
    });
    expect("device histogram", out, input, n, n, counted);

    // From about a million keys on, the sort switches from merging to its one-sweep algorithm.
    constexpr int many = 1100003;
    int *keys = samples(many), *ordered = managed(many);
    with_scratch([&](void *p, size_t &size) {
        return rocprim::radix_sort_keys(p, size, keys, ordered, many);
    });
    expect("one-sweep radix sort", ordered, keys, many, many, sorted);
    return check_status();
}
#else
int main()
{
    return 77;
}
#endif
