#include "harness.h"

void workload()
{
    const int width = scaled(3100, 16100), height = scaled(2900, 15900, 68);
    auto in = random_floats(width * height, 0, 1), out = poisoned<float>(width * height);
    const dim3 block(16, 16), grid(ceil_div(width, 16), ceil_div(height, 16));
    measure(KERNEL(stencil2d, grid, block, out.device, in.device, width, height), out);
    verify(out, [&](int i) {
        const int x = i % width, y = i / width;
        if (x == 0 || x == width - 1 || y == 0 || y == height - 1)
            return out[i] == in[i];
        const double around = double(in[i - 1]) + in[i + 1] + in[i - width] + in[i + width];
        return near(out[i], 0.6 * in[i] + 0.1 * around, 1e-6);
    });
}
