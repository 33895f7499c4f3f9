#include "harness.h"

void workload()
{
    const int n = scaled(4'000'003, 256'000'003, 100'003);
    auto in = random_integers<int>(n, 1000), out = poisoned<int>(n);
    measure(KERNEL(scan, ceil_div(n, 256), 256, out.device, in.device, n), out);
    verify(out, [&](int i) {
        int sum = 0;
        for (int j = i - i % 256; j <= i; ++j)
            sum += in[j];
        return out[i] == sum;
    });
}
