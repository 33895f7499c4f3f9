#include "harness.h"

void workload()
{
    const int width = scaled(3080, 16104, 776), height = scaled(2920, 15896, 328);
    auto in = random_floats(width * height, 0, 1), out = poisoned<float>(width * height);
    const dim3 block(16, 16), grid(ceil_div(width, 16), ceil_div(height, 16));
    measure(KERNEL(transpose, grid, block, out.device, in.device, width, height), out);
    verify(out, [&](int i) { return out[i] == in[i % height * width + i / height]; });
}
