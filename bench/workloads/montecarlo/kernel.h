// Particles that walk until they are absorbed or leave a slab: a random generator in integers,
// a logarithm, a divergent loop and one global atomic a thread.
__device__ float uniform(unsigned state)
{
    return (float)(int)((state >> 8) + 1) * (1.0f / 16777216.0f);
}

__device__ unsigned advance(unsigned state)
{
    state ^= state << 13;
    state ^= state >> 17;
    return state ^ (state << 5);
}

__global__ void montecarlo(GLOBAL int *escaped, GLOBAL int *total, GLOBAL const unsigned *seeds,
                           float thickness, int particles)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned state = seeds[i] | 1u;
    int through = 0;
    for (int particle = 0; particle < particles; particle++) {
        float depth = 0.0f, direction = 1.0f;
        for (;;) {
            state = advance(state);
            depth -= direction * logf(uniform(state));
            if (depth > thickness)
                through++;
            state = advance(state);
            if (depth < 0.0f || depth > thickness || uniform(state) < 0.2f)
                break;
            state = advance(state);
            direction = 2.0f * uniform(state) - 1.0f;
        }
    }
    escaped[i] = through;
    atomicAdd(&total[0], through);
}
