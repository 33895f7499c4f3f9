#include "harness.h"

void workload()
{
    const int n = scaled(16'000'003, 256'000'003, 400'003);
    const float s = 3;
    auto b = random_floats(n, -1, 1), c = random_floats(n, -1, 1), a = poisoned<float>(n);
    measure(KERNEL(triad, ceil_div(n, 256), 256, a.device, b.device, c.device, s, n), a);
    verify(a, [&](int i) { return near(a[i], b[i] + double(s) * c[i], 1e-6); });
}
