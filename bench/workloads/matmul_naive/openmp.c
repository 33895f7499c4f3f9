void openmp(int *c, const int *a, const int *b, int n)
{
#pragma omp parallel for firstprivate(n)
    for (int row = 0; row < n; ++row) {
        for (int col = 0; col < n; ++col)
            c[row * n + col] = 0;
        for (int k = 0; k < n; ++k) {
            int scale = a[row * n + k];
            for (int col = 0; col < n; ++col)
                c[row * n + col] += scale * b[k * n + col];
        }
    }
}
