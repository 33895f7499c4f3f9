#include "harness.h"

void workload()
{
    const int n = scaled(6'000'003, 256'000'003, 200'003), blocks = ceil_div(n, 256);
    auto in = random_floats(n, 0, 1), sums = poisoned<float>(blocks);
    measure(KERNEL(reduce_shuffle, blocks, 256, sums.device, in.device, n), sums);
    verify(sums, [&](int block) {
        double sum = 0;
        for (int i = block * 256; i < std::min(n, block * 256 + 256); ++i)
            sum += in[i];
        return near(sums[block], sum, 1e-5);
    });
}
