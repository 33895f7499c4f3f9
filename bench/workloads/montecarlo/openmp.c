#include <math.h>

extern int grid_blocks;

static float draw(unsigned *state)
{
    *state ^= *state << 13;
    *state ^= *state >> 17;
    *state ^= *state << 5;
    return (float)(int)((*state >> 8) + 1) * (1.0f / 16777216.0f);
}

void openmp(int *escaped, int *total, const unsigned *seeds, float thickness, int particles)
{
    int sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < grid_blocks * 256; i++) {
        unsigned state = seeds[i] | 1u;
        int through = 0;
        for (int particle = 0; particle < particles; particle++) {
            for (float depth = 0, direction = 1;; direction = 2 * draw(&state) - 1) {
                depth -= direction * logf(draw(&state));
                through += depth > thickness;
                if (draw(&state) < 0.2f || depth < 0 || depth > thickness)
                    break;
            }
        }
        escaped[i] = through;
        sum += through;
    }
    *total += sum;
}
