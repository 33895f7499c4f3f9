#include "harness.h"

void workload()
{
    const int size = scaled(800, 16000, 200), limit = 256;
    const float step = 2.5f / size;
    auto out = poisoned<int>(size * size);
    const dim3 block(16, 16), grid(ceil_div(size, 16), ceil_div(size, 16));
    measure(KERNEL(mandelbrot, grid, block, out.device, size, step, limit), out);
    const auto is_right = [&](int i) {
        const int column = i % size, row = i / size;
        const float cx = column * step - 2.0f, cy = row * step - 1.25f;
        float x = 0, y = 0;
        int count = 0;
        for (; count < limit && x * x + y * y <= 4; ++count) {
            const float next_x = x * x - y * y + cx;
            y = 2 * x * y + cy;
            x = next_x;
        }
        return out[i] == count;
    };
    verify(out, is_right, 0.01); // on the set's edge the count depends on which operations fuse
}
