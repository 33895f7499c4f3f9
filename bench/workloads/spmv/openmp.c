void openmp(float *out, const int *starts, const int *columns, const float *values, const float *in,
            int rows)
{
#pragma omp parallel for
    for (int row = 0; row < rows; row++) {
        float sum = 0;
        for (int at = starts[row]; at < starts[row + 1]; at++)
            sum += values[at] * in[columns[at]];
        out[row] = sum;
    }
}
