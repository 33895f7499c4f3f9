#include "harness.h"

void workload()
{
    const long width = scaled(1500, 12000), height = scaled(1100, 9000, 76);
    auto in = generate(width * height, [] { return double(random_float(0, 1)); });
    auto out = generate(width * height, [] { return -1.0; });
    const int blocks = ceil_div(int((width - 2) * (height - 2)), 256);
    measure(KERNEL(stencil_flat, blocks, 256, out.device, in.device, width, height), out);
    verify(out, [&](int i) {
        const long x = i % width, y = i / width;
        if (x == 0 || x == width - 1 || y == 0 || y == height - 1)
            return out[i] == -1;
        const double around = in[i - 1] + in[i + 1] + in[i - width] + in[i + width];
        return near(out[i], 0.2 * (in[i] + around), 1e-12);
    });
}
