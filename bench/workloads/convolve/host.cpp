#include "harness.h"

void workload()
{
    const int width = scaled(1500, 12000), height = scaled(1100, 9000, 44), radius = 2, side = 5;
    const int pixels = width * height, taps = side * side;
    auto in = random_floats(pixels, 0, 1), weights = random_floats(taps, -1, 1);
    auto out = poisoned<float>(pixels);
    const dim3 block(32, 8), grid(ceil_div(width, 32), ceil_div(height, 8));
    measure(
        KERNEL(convolve, grid, block, out.device, in.device, weights.device, width, height, radius),
        out);
    verify(out, [&](int i) {
        double sum = 0;
        for (int tap = 0; tap < taps; tap++) {
            const int row = std::clamp(i / width + tap / side - radius, 0, height - 1);
            const int column = std::clamp(i % width + tap % side - radius, 0, width - 1);
            sum += double(weights[tap]) * in[row * width + column];
        }
        return near(out[i], sum, 1e-5);
    });
}
