#include "harness.h"

void workload()
{
    const int n = 256 * scaled(24, 528, 3);
    const float softening = 0.01f;
    auto bodies = generate(n, [&] {
        const float x = random_float(-1, 1), y = random_float(-1, 1), z = random_float(-1, 1);
        return make_float4(x, y, z, random_float(0.5f, 1.5f) / n);
    });
    auto out = poisoned<float4>(n);
    measure(KERNEL(nbody, n / 256, 256, out.device, bodies.device, softening, n), out);
    verify(out, [&](int i) {
        double ax = 0, ay = 0, az = 0;
        for (const float4 &other : bodies.host) {
            const double dx = other.x - bodies[i].x, dy = other.y - bodies[i].y,
                         dz = other.z - bodies[i].z;
            const double squared = dx * dx + dy * dy + dz * dz + softening;
            const double pull = other.w / (squared * sqrt(squared));
            ax += dx * pull;
            ay += dy * pull;
            az += dz * pull;
        }
        const double tolerance = options.on_gpu ? 1e-4 : 2e-5;
        return near(out[i].x, ax, tolerance) && near(out[i].y, ay, tolerance) &&
               near(out[i].z, az, tolerance) && out[i].w == 0;
    });
}
