#include "harness.h"

void workload()
{
    const int n = scaled(624, 4000, 144);
    auto a = random_integers<int>(n * n, 100), b = random_integers<int>(n * n, 100);
    auto c = poisoned<int>(n * n);
    const dim3 block(16, 16), grid(ceil_div(n, 16), ceil_div(n, 16));
    measure(KERNEL(matmul_naive, grid, block, c.device, a.device, b.device, n), c);
    verify(c, [&](int i) {
        const int row = i / n, col = i % n;
        int sum = 0;
        for (int k = 0; k < n; ++k)
            sum += a[row * n + k] * b[k * n + col];
        return c[i] == sum;
    });
}
