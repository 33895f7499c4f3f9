#include "harness.h"

void workload()
{
    const int nx = scaled(250, 700), ny = scaled(200, 600, 40), nz = scaled(150, 500, 22),
              plane = nx * ny;
    auto in = random_floats(plane * nz, 0, 1), out = random_floats(plane * nz, 2, 3);
    const std::vector<float> before = out.host;
    const dim3 block(8, 8, 4), grid(ceil_div(nx, 8), ceil_div(ny, 8), ceil_div(nz, 4));
    measure(KERNEL(stencil3d, grid, block, out.device, in.device, nx, ny, nz), out);
    verify(out, [&](int i) {
        const int x = i % nx, y = i / nx % ny, z = i / plane;
        if (x == 0 || x == nx - 1 || y == 0 || y == ny - 1 || z == 0 || z == nz - 1)
            return out[i] == before[i];
        const double around =
            double(in[i - 1]) + in[i + 1] + in[i - nx] + in[i + nx] + in[i - plane] + in[i + plane];
        return near(out[i], 0.4 * in[i] + 0.1 * around, 1e-6);
    });
}
