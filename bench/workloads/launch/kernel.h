// Next to no work, but enough to show that every launch ran, one after another.
__global__ void tick(GLOBAL int *counts)
{
    counts[threadIdx.x] += 1;
}
