void openmp(float *a, const float *b, const float *c, float s, int n)
{
#pragma omp parallel for
    for (int i = 0; i < n; ++i)
        a[i] = b[i] + s * c[i];
}
