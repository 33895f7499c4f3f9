#include "harness.h"

static int walk(unsigned state, float thickness, int particles)
{
    const auto draw = [&] {
        state ^= state << 13;
        state ^= state >> 17;
        state ^= state << 5;
        return float((state >> 8) + 1) / 16777216.0f;
    };
    int through = 0;
    for (int particle = 0; particle < particles; particle++) {
        for (float depth = 0, direction = 1;; direction = 2 * draw() - 1) {
            depth -= direction * logf(draw());
            through += depth > thickness;
            if (draw() < 0.2f || depth < 0 || depth > thickness)
                break;
        }
    }
    return through;
}

void workload()
{
    const int blocks = scaled(128, 16'384, 4), threads = blocks * 256, particles = 16;
    const float thickness = 3;
    auto seeds = random_integers<unsigned>(threads, 1u << 31);
    auto escaped = poisoned<int>(threads), total = random_integers<int>(1, 1);
    measure(KERNEL(montecarlo, blocks, 256, escaped.device, total.device, seeds.device, thickness,
                   particles),
            escaped, total);
    // A walk that ends within rounding of the slab's face may go either way.
    verify(
        escaped, [&](int i) { return escaped[i] == walk(seeds[i] | 1u, thickness, particles); },
        0.001);
    int sum = 0;
    for (const int through : escaped.host)
        sum += through;
    verify(total, [&](int i) { return total[i] == sum; });
}
