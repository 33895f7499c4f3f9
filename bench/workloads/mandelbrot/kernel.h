// Escape times: a loop whose length differs from thread to thread.
__global__ void mandelbrot(GLOBAL int *out, int size, float step, int limit)
{
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (col >= size || row >= size)
        return;
    float cx = col * step - 2.0f, cy = row * step - 1.25f;
    float x = 0.0f, y = 0.0f;
    int count = 0;
    while (count < limit && x * x + y * y <= 4.0f) {
        float next_x = x * x - y * y + cx;
        y = 2.0f * x * y + cy;
        x = next_x;
        ++count;
    }
    out[row * size + col] = count;
}
