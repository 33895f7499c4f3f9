#include <math.h>

extern int grid_blocks;

void openmp(float *out, const float *in, int columns)
{
#pragma omp parallel for
    for (int first = 0; first < grid_blocks * columns; first += columns) {
        float largest = -1e30f, sum = 0;
#pragma omp simd reduction(max : largest)
        for (int i = first; i < first + columns; i++)
            largest = in[i] > largest ? in[i] : largest;
        for (int i = first; i < first + columns; i++)
            sum += out[i] = expf(in[i] - largest);
        float scale = 1 / sum;
        for (int i = first; i < first + columns; i++)
            out[i] *= scale;
    }
}
