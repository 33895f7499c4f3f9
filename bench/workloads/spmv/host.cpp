#include "harness.h"

void workload()
{
    const int rows = scaled(300'007, 16'000'007, 10'007), band = 2000;
    int total = 0;
    auto starts = generate(rows + 1, [&] { return total += 4 + random_below(13); });
    int row = 0, at = 0;
    auto columns = generate(total, [&] {
        row += at++ == starts[row + 1];
        return (row + random_below(band)) % rows;
    });
    auto values = random_floats(total, -1, 1), in = random_floats(rows, -1, 1);
    auto out = poisoned<float>(rows);
    measure(KERNEL(spmv, ceil_div(rows, 256), 256, out.device, starts.device, columns.device,
                   values.device, in.device, rows),
            out);
    verify(out, [&](int i) {
        double sum = 0;
        for (int k = starts[i]; k < starts[i + 1]; k++)
            sum += double(values[k]) * in[columns[k]];
        return near(out[i], sum, 1e-5);
    });
}
