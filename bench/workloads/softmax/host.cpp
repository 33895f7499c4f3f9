#include "harness.h"

void workload()
{
    const int rows = scaled(4000, 200'000, 64), columns = 1000, count = rows * columns;
    auto in = random_floats(count, -4, 4), out = poisoned<float>(count);
    measure(KERNEL(softmax, rows, 128, out.device, in.device, columns), out);
    std::vector<double> sums(rows);
    for (int i = 0; i < count; i++)
        sums[i / columns] += exp(double(in[i]));
    verify(out,
           [&](int i) { return near(out[i] * sums[i / columns] / exp(double(in[i])), 1, 1e-5); });
}
