#include "harness.h"

void workload()
{
    const int blocks = scaled(2000, 200'000, 40), count = blocks * 256;
    auto in = random_integers<int>(count, 1'000'000), out = poisoned<int>(count);
    measure(KERNEL(bitonic, blocks, 256, out.device, in.device), out);
    std::vector<int> sorted = in.host;
    for (auto first = sorted.begin(); first != sorted.end(); first += 256)
        std::sort(first, first + 256);
    verify(out, [&](int i) { return out[i] == sorted[i]; });
}
