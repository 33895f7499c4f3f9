void openmp(float *sums, const float *in, int n)
{
#pragma omp parallel for
    for (int begin = 0; begin < n; begin += 256) {
        int end = begin + 256 < n ? begin + 256 : n;
        float sum = 0;
#pragma omp simd reduction(+ : sum)
        for (int i = begin; i < end; ++i)
            sum += in[i];
        sums[begin / 256] = sum;
    }
}
