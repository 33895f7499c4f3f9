void openmp(int *counts)
{
#pragma omp parallel for
    for (int i = 0; i < 64; ++i)
        counts[i] += 1;
}
