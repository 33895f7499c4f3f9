#include "harness.h"

void workload()
{
    const int rows = scaled(2500, 12100, 100), columns = scaled(2300, 11900);
    auto in = random_floats(rows * columns, 0, 1), out = random_floats(rows * columns, 3, 4);
    const std::vector<float> before = out.host;
    const dim3 block(16, 16), grid(ceil_div(rows, 16), ceil_div(columns, 16));
    measure(KERNEL(gradient, grid, block, out.device, in.device, rows, columns), out);
    verify(out, [&](int i) {
        if (i / columns == rows - 1 || i % columns == columns - 1)
            return out[i] == before[i];
        const double across = in[i + 1] - in[i], down = in[i + columns] - in[i];
        return near(out[i], across * across + down * down, 1e-6);
    });
}
