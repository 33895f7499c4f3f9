static int clamp(int value, int end)
{
    return value < 0 ? 0 : value < end ? value : end - 1;
}

void openmp(float *out, const float *in, const float *weights, int width, int height, int radius)
{
#pragma omp parallel for
    for (int y = 0; y < height; y++) {
        float *restrict sums = out + y * width;
        const float *weight = weights;
        for (int x = 0; x < width; x++)
            sums[x] = 0;
        for (int dy = -radius; dy <= radius; dy++) {
            const float *row = in + clamp(y + dy, height) * width;
            for (int dx = -radius; dx <= radius; dx++) {
                float scale = *weight++;
                for (int x = 0; x < radius; x++) {
                    int mirrored = width - 1 - x;
                    sums[x] += scale * row[clamp(x + dx, width)];
                    sums[mirrored] += scale * row[clamp(mirrored + dx, width)];
                }
                for (int x = radius; x < width - radius; x++)
                    sums[x] += scale * row[x + dx];
            }
        }
    }
}
