// A sparse matrix times a vector, a thread for each row: gathers, and loops of unequal length.
__global__ void spmv(GLOBAL float *out, GLOBAL const int *starts, GLOBAL const int *columns,
                     GLOBAL const float *values, GLOBAL const float *in, int rows)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows)
        return;
    float sum = 0.0f;
    int end = starts[row + 1];
    for (int at = starts[row]; at < end; at++)
        sum += values[at] * in[columns[at]];
    out[row] = sum;
}
