void openmp(int *out, int size, float step, int limit)
{
#pragma omp parallel for schedule(dynamic)
    for (int row = 0; row < size; ++row)
        for (int col = 0; col < size; ++col) {
            float cx = col * step - 2.0f, cy = row * step - 1.25f;
            float x = 0, y = 0;
            int count = 0;
            for (; count < limit && x * x + y * y <= 4; ++count) {
                float next_x = x * x - y * y + cx;
                y = 2 * x * y + cy;
                x = next_x;
            }
            out[row * size + col] = count;
        }
}
