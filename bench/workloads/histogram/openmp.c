void openmp(unsigned *bins, const unsigned char *in, int n)
{
#pragma omp parallel for reduction(+ : bins[ : 256])
    for (int i = 0; i < n; ++i)
        ++bins[in[i]];
}
