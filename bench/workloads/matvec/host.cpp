#include "harness.h"

void workload()
{
    const int rows = scaled(10'007, 400'007, 1'007), columns = 301;
    auto matrix = random_floats(rows * columns, -1, 1), in = random_floats(columns, -1, 1);
    auto out = poisoned<float>(rows);
    measure(KERNEL(matvec, ceil_div(rows, 256), 256, out.device, matrix.device, in.device, rows,
                   columns),
            out);
    verify(out, [&](int row) {
        double sum = 0;
        for (int column = 0; column < columns; column++)
            sum += double(matrix[row * columns + column]) * in[column];
        return near(out[row], sum, 1e-4);
    });
}
