#include "harness.h"

void workload()
{
    const int nx = scaled(200, 600), ny = scaled(100, 500, 20), nz = scaled(90, 400, 10),
              count = nx * ny * nz;
    auto in = generate(count, [] { return double(random_float(0, 1)); });
    auto out = poisoned<double>(count);
    measure(KERNEL(jacobi3d, ceil_div(count, 256), 256, out.device, in.device, nx, ny, nz), out);
    verify(out, [&](int i) {
        const int x = i % nx, y = i / nx % ny, z = i / nx / ny;
        const auto at = [&](int dx, int dy, int dz) {
            return in[((z + dz + nz) % nz * ny + (y + dy + ny) % ny) * nx + (x + dx + nx) % nx];
        };
        const double around =
            at(-1, 0, 0) + at(1, 0, 0) + at(0, -1, 0) + at(0, 1, 0) + at(0, 0, -1) + at(0, 0, 1);
        return near(out[i], 0.4 * in[i] + 0.1 * around, 1e-12);
    });
}
