#include "harness.h"

void workload()
{
    const int n = scaled(8'000'003, 1'000'000'003, 400'003);
    auto in = random_integers<unsigned char>(n, 256);
    auto bins = random_integers<unsigned>(256, 1000); // added to, so random rather than poisoned
    std::vector<unsigned> want = bins.host;
    measure(KERNEL(histogram, ceil_div(n, 256 * 64), 256, bins.device, in.device, n), bins);
    for (const unsigned char byte : in.host)
        ++want[byte];
    verify(bins, [&](int i) { return bins[i] == want[i]; });
}
