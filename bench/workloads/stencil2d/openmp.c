#include <string.h>

void openmp(float *out, const float *in, int width, int height)
{
    int last_row = (height - 1) * width;
    memcpy(out, in, width * sizeof *in);
    memcpy(out + last_row, in + last_row, width * sizeof *in);
#pragma omp parallel for
    for (int y = 1; y < height - 1; ++y) {
        int first = y * width, last = first + width - 1;
        out[first] = in[first];
        for (int i = first + 1; i < last; ++i)
            out[i] = 0.6f * in[i] + 0.1f * (in[i - 1] + in[i + 1] + in[i - width] + in[i + width]);
        out[last] = in[last];
    }
}
