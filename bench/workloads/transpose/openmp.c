void openmp(float *out, const float *in, int width, int height)
{
#pragma omp parallel for
    for (int x0 = 0; x0 < width; x0 += 32)
        for (int y0 = 0; y0 < height; y0 += 32)
            for (int x = x0; x < x0 + 32 && x < width; ++x)
                for (int y = y0; y < y0 + 32 && y < height; ++y)
                    out[x * height + y] = in[y * width + x];
}
