// Thrust has only the device level, and makes a histogram by searching sorted values.
#if __has_include(<thrust/rocthrust_version.hpp>)
#include <thrust/adjacent_difference.h>
#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>

#include "samples.h"

int main()
{
    constexpr int n = device_count;
    int *input = samples(n), *small = samples(n, 100), *out = managed(n);
    thrust::device_vector<int> values(input, input + n), limits(bins);

    out[0] = thrust::reduce(thrust::device, small, small + n);
    expect("reduce", out, small, n, n, summed);
    thrust::inclusive_scan(thrust::device, small, small + n, out);
    expect("scan", out, small, n, n, scanned);
    int *end = thrust::copy_if(thrust::device, input, input + n, out, IsOdd());
    expect("select", out, input, n, n, odd_ones);
    CHECK_EQ(end - out, std::count_if(input, input + n, IsOdd()));
    thrust::sort(values.begin(), values.end());
    thrust::copy(values.begin(), values.end(), out);
    expect("sort", out, input, n, n, sorted);

    thrust::sequence(limits.begin(), limits.end(), bin_width, bin_width);
    thrust::lower_bound(thrust::device, values.begin(), values.end(), limits.begin(), limits.end(),
                        out);
    thrust::adjacent_difference(thrust::device, out, out + bins, out);
    expect("histogram", out, input, n, n, counted);
    return check_status();
}
#else
int main()
{
    return 77;
}
#endif
