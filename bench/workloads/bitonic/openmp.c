#include <string.h>

extern int grid_blocks;

/* The kernel's network, with each step as runs of neighbouring pairs. */
static void sort_block(int *keys)
{
    for (int run = 2; run <= 256; run *= 2)
        for (int gap = run / 2; gap > 0; gap /= 2)
            for (int first = 0; first < 256; first += 2 * gap)
                for (int t = first; t < first + gap; t++) {
                    int mine = keys[t], other = keys[t + gap];
                    int low = mine < other ? mine : other, high = mine < other ? other : mine;
                    keys[t] = first & run ? high : low;
                    keys[t + gap] = first & run ? low : high;
                }
}

void openmp(int *out, const int *in)
{
#pragma omp parallel for
    for (int block = 0; block < grid_blocks; block++)
        sort_block(memcpy(out + block * 256, in + block * 256, 256 * sizeof *in));
}
