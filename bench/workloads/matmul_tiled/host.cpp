#include "harness.h"

void workload()
{
    const int n = scaled(624, 4000, 144);
    auto a = random_floats(n * n, -1, 1), b = random_floats(n * n, -1, 1),
         c = poisoned<float>(n * n);
    const dim3 block(16, 16), grid(n / 16, n / 16);
    measure(KERNEL(matmul_tiled, grid, block, c.device, a.device, b.device, n), c);
    verify(c, [&](int i) {
        const int row = i / n, col = i % n;
        double sum = 0;
        for (int k = 0; k < n; ++k)
            sum += double(a[row * n + k]) * b[k * n + col];
        return near(c[i], sum, 2e-7 * n);
    });
}
