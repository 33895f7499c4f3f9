void openmp(int *out, const int *in, int n)
{
#pragma omp parallel for
    for (int begin = 0; begin < n; begin += 256) {
        int end = begin + 256 < n ? begin + 256 : n;
        int sum = 0;
        for (int i = begin; i < end; ++i)
            out[i] = sum += in[i];
    }
}
